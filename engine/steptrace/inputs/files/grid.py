"""What every format is first read into: lines of cells, with no header found and no number read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from steptrace import limits
from steptrace.errors import InputError

SPARE = 100
"""Room for titles, notes and empty columns round a table that is at a limit."""


class Line(NamedTuple):
    number: int
    cells: list[Any]
    """Trimmed, with None for an empty cell, and none of those at the end."""
    written: int
    """How many cells it had before that."""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count(None)


@dataclass
class Grid:
    lines: list[Line]
    notes: list[str] = field(default_factory=list)
    names: list[str] | None = None
    """The columns, where the format states them."""
    categorical: list[str] = field(default_factory=list)
    decimal: str | None = None
    """The decimal sign, where the format fixes it."""
    separator: str | None = None
    headed: bool = False
    """Whether the format marks the first line as the header."""


def trimmed(cell: Any) -> Any:
    return (cell.strip().strip("\ufeff\u200b").strip() or None) if isinstance(cell, str) else cell


def lines_of(rows: Iterable[tuple[int, Sequence[Any]]]) -> list[Line]:
    """Leaves out empty rows, and stops as soon as a limit is passed."""
    lines: list[Line] = []
    size = 0
    for number, row in rows:
        if not row:
            continue
        cells = list(map(trimmed, row))
        while cells and cells[-1] is None:
            cells.pop()
        if not cells:
            continue
        lines.append(Line(number, cells, len(row)))
        size += len(cells)
        for count, limit, room, what in (
            (len(cells), limits.COLUMNS, SPARE, "columns"),
            (len(lines), limits.ROWS, SPARE, "rows"),
            (size, limits.CELLS, limits.CELLS, "cells"),
        ):
            if count > limit + room:
                raise InputError(f"line {number:,}: the table is past the limit of {limit:,} {what}")
    return lines
