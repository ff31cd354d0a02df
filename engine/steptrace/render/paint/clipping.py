"""Cuts lines and polygons at the axes, since TeX cannot hold a coordinate that lies far outside them."""

from collections.abc import Sequence
from itertools import pairwise

from steptrace.render.paint.shapes import Point
from steptrace.trace.views.picture import Box


def inside(point: Point, box: Box) -> bool:
    return box[0] - 0.5 <= point[0] <= box[2] + 0.5 and box[1] - 0.5 <= point[1] <= box[3] + 0.5


def _crossing(a: Point, b: Point, axis: int, edge: float) -> Point:
    if abs(b[axis] - edge) < abs(a[axis] - edge):  # Measuring from the nearer end keeps the digits.
        a, b = b, a
    other = a[1 - axis] + (b[1 - axis] - a[1 - axis]) * ((edge - a[axis]) / (b[axis] - a[axis]))
    return (other, edge) if axis else (edge, other)


def clipped(points: Sequence[Point], box: Box, closed: bool = False) -> list[list[Point]]:
    """The runs of a line that lie in the box. A closed outline stays one run, along the box where it leaves it."""
    runs = [list(points)]
    if all(inside(point, box) for point in points):
        return runs
    for axis, edge, side in ((0, box[0], 1), (1, box[1], 1), (0, box[2], -1), (1, box[3], -1)):
        cut: list[list[Point]] = []
        for run in runs:
            cut.append(run[:1] if side * (run[0][axis] - edge) >= 0 else [])
            for a, b in pairwise(run + run[:1] if closed else run):
                was_in, is_in = side * (a[axis] - edge) >= 0, side * (b[axis] - edge) >= 0
                if is_in and not was_in and not closed:
                    cut.append([])
                if is_in != was_in:
                    cut[-1].append(_crossing(a, b, axis, edge))
                if is_in:
                    cut[-1].append(b)
        runs = [run for run in cut if len(run) > 1]
    return runs
