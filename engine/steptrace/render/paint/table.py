"""Paints a table."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from steptrace.render.frames import Cell, Grid
from steptrace.render.paint.palette import ACCENT, CLASSES, FADED, HIGHLIGHT, INK, RULE, SOFT, Classes, tint
from steptrace.render.paint.shapes import Drawing, Lines, Pen, Rect, Shape, Text
from steptrace.trace.views.picture import shortened, text_width

_PADDING, _SWATCH, _WIDEST, _FIXED = 7, 14, 520, 7.3
_FILLS = {"chosen": tint(ACCENT, 0.12), "current": tint(HIGHLIGHT, 0.3)}
_OUTLINES = {"chosen": INK, "current": HIGHLIGHT}


class CellLook(NamedTuple):
    colour: str
    fill: str | None
    outline: str | None
    """Marks a role where heat has taken the fill."""
    bold: bool
    struck: bool


def look_of(cell: Cell) -> CellLook:
    role, bold, struck = cell.role or "", cell.role == "chosen", cell.role == "rejected"
    if not cell.heat:
        return CellLook(SOFT if role in FADED else INK, _FILLS.get(role), None, bold, struck)
    return CellLook(INK, tint(CLASSES[cell.heat < 0], 0.45 * abs(cell.heat)), _OUTLINES.get(role), bold, struck)


def _line(grid: Grid, cells: list[Cell], edges: list[float], right: list[bool], top: float) -> Iterator[Shape]:
    code, heading, height = grid.style == "code", cells is grid.headings, _height(grid)
    looks = list(map(look_of, cells))
    for look, left, end in zip(looks, edges, edges[1:], strict=False):
        if look.fill:
            yield Rect(left, top, end - left, height, Pen(fill=look.fill))
    for cell, look, left, end, flush in zip(cells, looks, edges, edges[1:], right, strict=False):
        if look.outline:
            yield Rect(left + 1, top + 1, end - left - 2, height - 2, Pen(look.outline, width=2))
        words = cell.text if code else shortened(cell.text, _WIDEST)
        text = Text(
            left + _PADDING, top + height / 2, words, look.colour, "start", 12, look.bold or heading, look.struck
        )
        if grid.style == "matrix":
            text = text._replace(x=(left + end) / 2, anchor="middle")
        elif flush:
            text = text._replace(x=end - _PADDING, anchor="end")
        yield text._replace(fixed=code and not heading)


def _height(grid: Grid) -> int:
    return {"code": 18, "matrix": 26}.get(grid.style, 22)


def paint(grid: Grid, classes: Classes) -> Drawing:
    widths = [
        max(len(text) * _FIXED if grid.style == "code" else min(text_width(text), _WIDEST) for text in column)
        + 2 * _PADDING
        for column in zip(*grid.texts(), strict=True)
    ]
    if grid.style == "matrix" and not grid.headings:
        widths = [max([26, *widths])] * len(widths)
    start = _SWATCH if any(classes.colour(row.group) for row in grid.rows) else 0
    edges, right, height = list(accumulate(widths, initial=float(start))), grid.numeric(), _height(grid)
    shapes: list[Shape] = list(_line(grid, grid.headings, edges, right, 0))
    first = height if grid.headings else 0
    tops = [first + place * height for place in range(len(grid.rows) + 1)]
    for row, top in zip(grid.rows, tops, strict=False):
        shapes += _line(grid, row.cells, edges, right, top)
        if row.group is not None and classes.colour(row.group):
            shapes.append(classes.swatch(row.group, 6, top + height / 2, 0.4 if row.role in FADED else 1))
    rules = [[(0.0, top), (edges[-1], top)] for top in tops]
    if grid.style == "matrix":
        shapes.append(Lines([*rules, *([(x, first), (x, tops[-1])] for x in edges)], Pen(RULE)))
    else:
        shapes.append(Lines(rules[:1], Pen(SOFT, width=0.8)))
        shapes.append(Lines([[(0, 0), (edges[-1], 0)], rules[-1]], Pen(INK, width=1.3)))
    return Drawing(edges[-1], tops[-1] + 2, shapes)
