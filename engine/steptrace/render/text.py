"""A trace as plain text."""

import textwrap
from collections.abc import Iterator

from steptrace.trace.records import StepRecord, TraceRecord

_WIDTH = 110
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))} | {9: " ", 10: " "}


def printable(text: str) -> str:
    """Anybody's text, with nothing left in it that a terminal would obey."""
    return text.translate(_CONTROLS)


def _paragraph(text: str, indent: str, later: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text), _WIDTH, initial_indent=indent, subsequent_indent=later or indent, break_on_hyphens=False
    )


def _step(step: StepRecord, indent: str) -> Iterator[str]:
    yield ""
    yield f"{indent}{printable(step['id'])}. {printable(step['title'])}"
    yield from _paragraph(step["text"], indent + "   ")
    for calculation in step["calculations"]:
        yield f"{indent}     {printable(calculation['text'])}"
    for substep in step["steps"]:
        yield from _step(substep, indent + "   ")


def as_text(trace: TraceRecord) -> str:
    lines = [printable(trace["title"])]
    for step in trace["steps"]:
        lines += _step(step, "")
    lines += ["", *_paragraph(trace["summary"], "")]
    if trace["conventions"]:
        lines += ["", "Conventions"]
        lines += [line for each in trace["conventions"] for line in _paragraph(each["text"], "- ", "  ")]
    return "\n".join(lines)
