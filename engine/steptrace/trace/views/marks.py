"""Marks of a plot, in data coordinates."""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, SupportsFloat, Unpack

import numpy as np

from steptrace.maths.functions import Array
from steptrace.trace.views.picture import Json, Look, item

type Point = Sequence[SupportsFloat]
type Coordinates = Sequence[SupportsFloat] | Array
Side = Literal["above", "below", "left", "right", "on"]
type Groups = Sequence[str | None] | None


class Window(NamedTuple):
    """The ranges of the axes."""

    left: float
    right: float
    low: float
    high: float


type Late = Callable[[Window], Sequence[Json]]
"""Marks that fill whatever window the other marks need."""
type Mark = Json | Late
type Decide = Callable[[Array, Array], Array]
"""From a row of x and a column of y to each sample's place among the classes, or −1 for none."""


def floats(values: Coordinates) -> list[float]:
    return values.astype(float).tolist() if isinstance(values, np.ndarray) else list(map(float, values))


def _short(values: Array, span: float) -> Array:
    """Sampled coordinates, to no more digits than a screen can show."""
    return values.round(4 - math.floor(math.log10(span)))


def points(
    id: str, ids: Sequence[str], x: Coordinates, y: Coordinates, groups: Groups = None, **look: Unpack[Look]
) -> Json:
    fields = {"type": "points", "id": id, "ids": list(ids), "x": floats(x), "y": floats(y)}
    return item(fields if groups is None else {**fields, "classes": list(groups)}, look)


def star(id: str, at: Point, **look: Unpack[Look]) -> Json:
    """The query. Its one point has the id `id`."""
    return {**points(f"{id}:mark", [id], at[:1], at[1:2], **look), "symbol": "star"}


def crosses(
    id: str, ids: Sequence[str], x: Coordinates, y: Coordinates, groups: Groups = None, **look: Unpack[Look]
) -> Json:
    """Centres and means."""
    return {**points(id, ids, x, y, groups, **look), "symbol": "cross"}


def curve(id: str, x: Coordinates, y: Coordinates, **look: Unpack[Look]) -> Json:
    return item({"type": "curve", "id": id, "x": floats(x), "y": floats(y)}, look)


def line(id: str, start: Point, end: Point, **look: Unpack[Look]) -> Json:
    return {**curve(id, (start[0], end[0]), (start[1], end[1]), **look), "type": "line"}


def arrow(id: str, start: Point, end: Point, **look: Unpack[Look]) -> Json:
    return {**line(id, start, end, **look), "type": "arrow"}


def polygon(id: str, x: Coordinates, y: Coordinates, **look: Unpack[Look]) -> Json:
    return {**curve(id, x, y, **look), "type": "polygon"}


def circle(id: str, centre: Point, radius: SupportsFloat, **look: Unpack[Look]) -> Json:
    return item({"type": "circle", "id": id, "x": float(centre[0]), "y": float(centre[1]), "r": float(radius)}, look)


def ellipse(id: str, centre: Point, rx: float, ry: float, angle: float = 0, **look: Unpack[Look]) -> Json:
    x, y, rx, ry, angle = floats((*centre[:2], rx, ry, angle))
    return item({"type": "ellipse", "id": id, "x": x, "y": y, "rx": rx, "ry": ry, "angle": angle}, look)


def boxes(
    id: str, x: Coordinates, y: Coordinates, x2: Coordinates, y2: Coordinates, groups: Groups, **look: Unpack[Look]
) -> Json:
    """Pale rectangles behind the other marks."""
    fields = {"type": "regions", "id": id, "x": floats(x), "y": floats(y), "x2": floats(x2), "y2": floats(y2)}
    return item(fields if groups is None else {**fields, "classes": list(groups)}, look)


def bars(
    id: str, ids: Sequence[str], values: Coordinates, groups: Groups = None, across: bool = False, **look: Unpack[Look]
) -> Json:
    """Bars from 0 at the places 0, 1, 2 and so on, for an `Axis` with `names`. `across` lays them on their sides."""
    starts, ends = ([place + side for place in range(len(ids))] for side in (-0.35, 0.35))
    zeros = [0] * len(ids)
    x, y, x2, y2 = (zeros, starts, values, ends) if across else (starts, zeros, ends, values)
    return {**boxes(id, x, y, x2, y2, groups, **look), "type": "bars", "ids": list(ids)}


def label(id: str, at: Point, text: str, side: Side | None = None, **look: Unpack[Look]) -> Json:
    """Text near a point. The layout finds it a free place, on `side` if it can, or hides it."""
    look.pop("dashed", None)
    fields = {"type": "label", "id": id, "x": float(at[0]), "y": float(at[1]), "text": text}
    return item({**fields, "side": side} if side else fields, look)


def boundary(id: str, w: Point, b: SupportsFloat, text: str = "", **look: Unpack[Look]) -> Late:
    """The whole line w₁x + w₂y + b = 0, with `text` near one end. It has no length where it misses the window."""

    def draw(window: Window) -> list[Json]:
        (p, q), c = floats(w[:2]), float(b)
        left, right, low, high = window
        ends = [(x, y) for x in (left, right) if q and low <= (y := -(p * x + c) / q) <= high]
        ends += [(x, y) for y in (low, high) if p and left <= (x := -(q * y + c) / p) <= right]
        if not ends:
            return [line(id, (left, low), (left, low), **look)]
        start, end = min(ends), max(ends)
        marks = [line(id, start, end, **look)]
        if text:
            near_end = [0.15 * a + 0.85 * z for a, z in zip(start, end, strict=True)]
            marks.append(label(f"{id}:label", near_end, text, **look))
        return marks

    return draw


def graph_of(id: str, function: Callable[[Array], Array], **look: Unpack[Look]) -> Late:
    """y = function(x), across the window. It does not widen the y axis."""

    def draw(window: Window) -> list[Json]:
        x, span = np.linspace(window.left, window.right, 81), window.high - window.low
        with np.errstate(all="ignore"):
            y = np.clip(function(x), window.low - span, window.high + span)
        known = np.isfinite(y)
        return [curve(id, _short(x[known], window.right - window.left), _short(y[known], span), **look)]

    return draw


def regions(id: str, decide: Decide, classes: Sequence[str], cells: int = 40, **look: Unpack[Look]) -> Late:
    """Decision regions, sampled on a grid."""

    def draw(window: Window) -> list[Json]:
        steps = np.arange(cells + 1) / cells
        width, height = window.right - window.left, window.high - window.low
        x, y = window.left + width * steps, window.low + height * steps
        found = decide(x[None, :-1] + width / cells / 2, y[:-1, None] + height / cells / 2).ravel()
        # Each run of one class along a row of the grid is one rectangle.
        begins = np.ones(len(found) + 1, dtype=bool)
        begins[1:-1] = found[1:] != found[:-1]
        begins[::cells] = True
        edges = begins.nonzero()[0]
        classed = found[edges[:-1]] >= 0
        starts, ends = edges[:-1][classed], edges[1:][classed]
        rows, xs, ys = starts // cells, _short(x, width), _short(y, height)
        left, right = xs[starts - rows * cells], xs[ends - rows * cells]
        groups = [classes[place] for place in found[starts].tolist()]
        return [boxes(id, left, ys[rows], right, ys[rows + 1], groups, **look)]

    return draw


def pointwise(decide: Callable[[Array, Array], Array]) -> Decide:
    """For a function that needs the x and the y of every sample, as two flat arrays."""
    return lambda x, y: decide(x.repeat(y.size, axis=0).ravel(), y.repeat(x.size))
