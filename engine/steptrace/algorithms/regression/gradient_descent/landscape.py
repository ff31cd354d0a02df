"""The path of a descent, drawn on its curve or its contours."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from steptrace.algorithms.common.contours import contours
from steptrace.algorithms.regression.gradient_descent.surface import Surface
from steptrace.maths.functions import Array
from steptrace.maths.linear import Vector
from steptrace.trace.step import Frames
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot

_GRID = 33
_MOST_POINTS = 150


def thinned(count: int) -> list[int]:
    """The first places up to `count`, an even sample of the rest, and the last."""
    return sorted({*range(min(count, 40)), *range(0, count, -(-count // _MOST_POINTS)), count - 1})


@dataclass(eq=False)
class Landscape:
    surface: Surface
    path: list[Vector] = field(default_factory=list)
    """The start, and the point after each update."""

    @cached_property
    def spots(self) -> Array:
        """The path in the picture's coordinates, until it runs far away."""
        points = np.array([[x.f for x in point] for point in self.path])
        if points.shape[1] == 1:
            points = np.column_stack([points, self.surface.heights([points[:, 0]])])
        strides = np.abs(np.diff(points[:, : len(self.surface.keys)], axis=0)).max(axis=1, initial=0)
        wild = ~(np.abs(points) < 1e120).all(axis=1)
        wild[4:] |= strides[3:] > 20 * strides[:3].max(initial=0)
        return points[: wild.argmax()] if wild.any() else points

    def _ranges(self) -> list[Array]:
        """For each parameter: the path with room round it, and the bottom of a bowl that is not far off."""
        surface = self.surface
        points = self.spots[:, : len(surface.keys)]
        if (found := surface.curvature(surface.start)) and found[1]:
            bends = np.linalg.eigvalsh(found[0])
            if bends[0] > 1e-9 * bends[-1] > 0:
                bottom = points[0] - np.linalg.solve(found[0], surface.steepness(surface.start))
                if np.abs(bottom - points[0]).max() < 12 * np.ptp(points, axis=0).max():
                    points = np.vstack([points, bottom])
        low, high = points.min(axis=0), points.max(axis=0)
        room = np.maximum(0.45 * np.maximum(high - low, (high - low).max() / 2), 1e-6 * np.abs(points).max())
        room = room if (high - low).max() > 1e-100 else np.maximum(room, 1)
        return [np.linspace(a, b, _GRID if len(low) > 1 else 81) for a, b in zip(low - room, high + room, strict=True)]

    @cached_property
    def plot(self) -> Plot:
        surface, ranges = self.surface, self._ranges()
        axes = [Axis(str(surface.name(i)), float(each[0]), float(each[-1])) for i, each in enumerate(ranges)]
        drawn: list[Mark] = []
        if len(ranges) == 1:
            heights, reached = surface.heights(ranges), self.spots[:, 1]
            near = np.abs(heights - reached.mean()) <= 3 * (np.ptp(reached) or np.inf)
            keep = np.flatnonzero(near & (np.abs(heights) < 1e120))
            for place, run in enumerate(np.split(keep, np.flatnonzero(np.diff(keep) > 1) + 1)):
                drawn.append(marks.curve(f"curve:{place}", ranges[0][run], heights[run], role="muted"))
            said = f"The curve of {surface.symbol} against {surface.name(0)}."
            return Plot("landscape", "The path", said, axes[0], Axis(surface.symbol), drawn)
        x, y = ranges
        heights = surface.heights(np.meshgrid(x, y))
        known = np.sort(heights[np.isfinite(heights)])
        for level in sorted({known[int(share * len(known))] for share in (0.04, 0.14, 0.3, 0.52, 0.8) if len(known)}):
            for line in contours(heights, level):
                places = line.round(2) / (_GRID - 1)
                across, up = x[0] + places[:, 1] * (x[-1] - x[0]), y[0] + places[:, 0] * (y[-1] - y[0])
                drawn.append(marks.curve(f"contour:{len(drawn)}", across, up, role="muted"))
        said = f"Contours of {surface.symbol} over {surface.name(0)} and {surface.name(1)}."
        return Plot("landscape", "The path", said, axes[0], axes[1], drawn[:60])

    def frames(self, updates: int, arrow: bool = True) -> Frames:
        """The path after so many updates, with the last of them as an arrow."""
        if len(self.surface.keys) > 2 or not len(self.spots) or (arrow and updates >= len(self.spots)):
            return
        spots = self.spots[: updates + 1]
        shown = thinned(len(spots))
        x, y = spots[shown].T
        drawn = [
            marks.curve("path", x, y, dashed=True),
            marks.points("stops", [f"stop:{k}" for k in shown[:40]], x[:40], y[:40]),
            marks.label("start", spots[0], "start"),
        ]
        if arrow:
            drawn.append(marks.arrow("move", spots[-2], spots[-1]))
        else:
            drawn.append(marks.star("end", spots[-1]))
        last = (
            f"An arrow shows update {updates}." if arrow else f"A star marks the point after update {len(spots) - 1}."
        )
        gone = " After that it leaves the picture." * (len(spots) <= updates)
        yield self.plot.frame(
            f"{self.plot.description} The path is dashed. {last}{gone}", add=drawn, current=["move" if arrow else "end"]
        )
