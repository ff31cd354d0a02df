"""Every way to write a trace out."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pydantic_core import to_json

from steptrace.errors import InputError, quoted, suggestion
from steptrace.render.html import page, panel
from steptrace.render.markdown import as_markdown
from steptrace.render.selection import narrowed
from steptrace.render.svg import as_svg
from steptrace.render.tex import handout
from steptrace.render.text import as_text
from steptrace.trace.records import StepRecord, TraceRecord, every_step

MEDIA_TYPES = {
    "text": "text/plain",
    "json": "application/json",
    "markdown": "text/markdown",
    "latex": "application/x-latex",
    "html": "text/html",
    "svg": "image/svg+xml",
}
FORMATS = tuple(MEDIA_TYPES)


class Rendered(NamedTuple):
    text: str
    media_type: str
    files: Mapping[str, str] = frozendict()
    """What the text refers to, by paths from its own folder."""


def _found(trace: TraceRecord, id: str) -> StepRecord:
    steps = {step["id"]: step for step in every_step(trace["steps"])}
    if id not in steps:
        known = f"The steps are {', '.join(step['id'] for step in trace['steps'])}." if steps else "It has no steps."
        raise InputError(f"the trace has no step {quoted(id)}. {known}", "step")
    return steps[id]


def _last_drawn(trace: TraceRecord) -> StepRecord:
    if not (steps := every_step(trace["steps"])):
        raise InputError("the trace has no steps to draw, because it holds only the answer", "format")
    return next((step for step in reversed(steps) if step["frames"]), steps[-1])


def _only(trace: TraceRecord, step: StepRecord) -> TraceRecord:
    part, ids = narrowed(trace, [step]), {each["id"] for each in every_step([step])}
    if "questions" in trace:
        part["questions"] = [each for each in trace["questions"] if each["before_step"] in ids]
    return part


def render(trace: TraceRecord, format: str, step: str | None = None, *, images: bool = False) -> Rendered:
    """The whole trace, or one step with its substeps.

    SVG is always of one step: by default, the last with a picture. HTML holds every step, and opens at this one.
    With `images`, Markdown refers to its figures as `files`. Without, it stands alone.
    """
    if format not in MEDIA_TYPES:
        raise InputError(f"there is no format {quoted(format)}. {suggestion(format, FORMATS)}", "format")
    media_type, chosen = MEDIA_TYPES[format], None if step is None else _found(trace, step)
    if format == "svg":
        return Rendered(as_svg(trace, chosen or _last_drawn(trace)) + "\n", media_type)
    if format == "html":
        return Rendered(page(trace["title"], panel(trace, step)), media_type)
    if chosen:
        trace = _only(trace, chosen)
    if format == "markdown":
        files: dict[str, str] = {}
        return Rendered(as_markdown(trace, files if images else None), media_type, files)
    if format == "latex":
        return Rendered(handout.document(handout.body(trace)), media_type)
    text = to_json(trace, inf_nan_mode="null").decode() if format == "json" else as_text(trace)
    return Rendered(text + "\n", media_type)


def write_whole(path: Path, content: bytes) -> None:
    """If this fails, the file is left as it was."""
    if path.exists() and not path.is_file():  # A pipe or a device is written to, never replaced.
        path.write_bytes(content)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(content)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(rendered: Rendered, path: Path | str) -> None:
    """Each file is either written whole or left as it was, and the text comes after the files that it refers to."""
    path = Path(path)
    for name, text in rendered.files.items():
        write_whole(path.parent / name, text.encode())
    write_whole(path, rendered.text.encode())
