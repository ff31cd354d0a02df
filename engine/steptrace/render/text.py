"""A trace as plain text."""

import textwrap
import unicodedata
from collections.abc import Iterator

from steptrace.render.frames import Grid, Scene, drawing_of
from steptrace.render.outline import Checkpoint, outline
from steptrace.trace.records import TraceRecord

_WIDTH = 110
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))} | {9: " ", 10: " "}
_SHORT = 6
"""A table with no more rows than this is printed whole whenever it changes."""
_MOST_ROWS, _WIDEST_CELL = 32, 80


def printable(text: str) -> str:
    """Anybody's text, with nothing left in it that a terminal would obey."""
    return text.translate(_CONTROLS)


def _paragraph(text: str, indent: str, later: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text), _WIDTH, initial_indent=indent, subsequent_indent=later or indent, break_on_hyphens=False
    )


def _columns(text: str) -> int:
    """How much of a terminal's line it takes."""
    seen = (char for char in text if unicodedata.category(char) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in seen)


def _lined_up(grid: Grid) -> list[str]:
    cut = [
        [text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 1] + "…" for text in row] for row in grid.texts()
    ]
    rows = [list(map(printable, row)) for row in cut]
    widths, right = [max(map(_columns, column)) for column in zip(*rows, strict=True)], grid.numeric()
    if grid.headings:
        rows.insert(1, ["─" * width for width in widths])

    def padded(text: str, width: int, flush: bool) -> str:
        space = " " * (width - _columns(text))
        return space + text if flush else text + space

    return ["  ".join(map(padded, row, widths, right, strict=True)).rstrip() for row in rows]


class _Tables:
    """Prints a table when it first shows, and after that only what is new in it."""

    def __init__(self) -> None:
        self.order: dict[str, list[str]] = {}
        self.printed: dict[str, dict[str, list[str]]] = {}

    def lines(self, scene: Scene) -> list[str]:
        grid, name, title = scene.grid(), scene.frame["view"], scene.title
        rows = {row.id: [cell.text for cell in row.cells] for row in grid.rows}
        before, printed = self.order.get(name, []), self.printed.setdefault(name, {})
        changed = [row for row in grid.rows if printed.get(row.id) != rows[row.id]]
        reordered = list(rows) != before and set(rows) == set(before)
        self.order[name] = list(rows)
        printed.update(rows)
        if not (changed or reordered) or not any(map(any, rows.values())):
            return []
        if grid.style != "matrix" and len(rows) > _SHORT and 0 < len(changed) <= len(rows) / 2:
            grid, title = grid._replace(rows=changed, note=""), f"{title} (what has changed)"
        more = len(grid.rows) - _MOST_ROWS
        lines = _lined_up(grid._replace(rows=grid.rows[:_MOST_ROWS]))
        notes = [f"… and {more} more"] * (more > 0) + [printable(grid.note)] * bool(grid.note)
        return [f"{printable(title)}:", *(f"  {line}" for line in (*lines, *notes))]


def _checkpoints(checkpoints: list[Checkpoint], indent: str) -> Iterator[str]:
    for each in checkpoints:
        yield ""
        yield from _paragraph(f"Checkpoint {each.number}. {each.prompt}", indent)


def as_text(trace: TraceRecord) -> str:
    entries, closing = outline(trace)
    lines, tables = [printable(trace["title"])], _Tables()
    for entry in entries:
        step, indent = entry.step, "   " * entry.depth
        lines += [*_checkpoints(entry.checkpoints, indent), "", indent + printable(entry.heading)]
        lines += _paragraph(step["text"], indent + "   ")
        lines += [f"{indent}     {printable(calculation['text'])}" for calculation in step["calculations"]]
        with drawing_of(step):
            for scene in entry.scenes:
                lines += (
                    [f"{indent}   {line}".rstrip() for line in tables.lines(scene)] if scene.kind == "table" else []
                )
    lines += [*_checkpoints(closing, ""), "", *_paragraph(trace["summary"], "")]
    if trace["conventions"]:
        lines += ["", "Conventions"]
        lines += [line for each in trace["conventions"] for line in _paragraph(each["text"], "- ", "  ")]
    if asked := [*(each for entry in entries for each in entry.checkpoints), *closing]:
        lines += ["", "Answers to the checkpoints"]
        lines += [line for each in asked for line in _paragraph(each.answer, f"{each.number}. ", "   ")]
    return "\n".join(lines)
