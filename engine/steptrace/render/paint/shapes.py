"""The shapes that every picture comes down to. Units are pixels, and y runs down."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

type Point = tuple[float, float]
LARGEST = 100_000
"""No picture is wider or taller than this."""


class Pen(NamedTuple):
    """Colours are `#rrggbb`."""

    stroke: str | None = None
    fill: str | None = None
    width: float = 1
    dashed: bool = False
    opacity: float = 1
    """Of the stroke. The fill's is `opacity * cover`."""
    cover: float = 1


class Lines(NamedTuple):
    """Runs of straight pieces, painted as one."""

    runs: Sequence[Sequence[Point]]
    pen: Pen
    closed: bool = False


class Bezier(NamedTuple):
    """A cubic curve."""

    points: Sequence[Point]
    pen: Pen


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    pen: Pen
    radius: float = 0


class Disc(NamedTuple):
    x: float
    y: float
    radius: float
    pen: Pen


class Text(NamedTuple):
    """One line, whose middle is at the height y."""

    x: float
    y: float
    text: str
    colour: str
    anchor: Literal["start", "middle", "end"] = "middle"
    size: float = 12
    bold: bool = False
    struck: bool = False
    fixed: bool = False
    """In a fixed-width font, with its spaces kept."""
    halo: bool = False
    """Cleared of whatever lies behind it."""
    upright: bool = False
    """Reading upwards."""


class Group(NamedTuple):
    """Shapes moved right and down."""

    x: float
    y: float
    shapes: Sequence[Shape]


type Shape = Lines | Bezier | Rect | Disc | Text | Group


class Drawing(NamedTuple):
    width: float
    height: float
    shapes: Sequence[Shape]


def figure(value: float, places: int = 1) -> str:
    """A coordinate as it is written. Anything but a number of a sensible size raises."""
    if not abs(value) <= LARGEST:
        raise ValueError(f"{value} is not a place on a page")
    return f"{round(value, places) + 0:g}"


def arrowhead(before: Point, tip: Point, pen: Pen) -> Lines:
    angle, length = math.atan2(tip[1] - before[1], tip[0] - before[0]), 6 + 1.6 * pen.width
    wings = [(tip[0] - length * math.cos(angle + by), tip[1] - length * math.sin(angle + by)) for by in (-0.42, 0.42)]
    return Lines([[tip, *wings]], Pen(fill=pen.stroke, opacity=pen.opacity), closed=True)


def stacked(drawings: Sequence[Drawing], gap: float = 0) -> Drawing:
    """One under another, on the left."""
    groups, top = [], 0.0
    for drawing in drawings:
        groups.append(Group(0, top, drawing.shapes))
        top += drawing.height + gap
    return Drawing(max((each.width for each in drawings), default=0), max(top - gap, 0), groups)


def flowed(drawings: Sequence[Drawing], width: float, gap: float, leading: float) -> Drawing:
    """Side by side, going on to a new line at `width`."""
    lines: list[Drawing] = []
    for each in drawings:
        if not lines or lines[-1].width + gap + each.width > width:
            lines.append(each)
        else:
            left, height, shapes = lines.pop()
            moved = Group(left + gap, 0, each.shapes)
            lines.append(Drawing(left + gap + each.width, max(height, each.height), [*shapes, moved]))
    return stacked(lines, leading)
