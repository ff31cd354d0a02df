from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.classifiers._linear import Plane
from steptrace.algorithms.classifiers.svm.machine import Machine
from steptrace.algorithms.common.contours import contours
from steptrace.algorithms.common.hyperplane import street
from steptrace.algorithms.common.scatter import called, row_ids
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name, sub
from steptrace.maths.terms import Term, named
from steptrace.trace.views import marks
from steptrace.trace.views.marks import Mark, Window
from steptrace.trace.views.picture import Frame, Json
from steptrace.trace.views.plot import Plot

WORKED = 12
"""How many rows a step works out."""


def _curves(machine: Machine, id: str, edges: bool) -> Callable[[Window], list[Json]]:
    cells = 48 if len(machine.alphas) < 100 else 28
    drawn: dict[Window, list[Json]] = {}

    def draw(window: Window) -> list[Json]:
        if window not in drawn:
            corner, span = (
                np.array([window.left, window.low]),
                np.array([window.right - window.left, window.high - window.low]),
            )
            grid = corner + span * np.indices((cells + 1, cells + 1)).reshape(2, -1).T / cells
            heights = np.nan_to_num(machine.surface(list(grid.T[: len(machine.task.data.features)]))).reshape(
                cells + 1, -1
            )
            drawn[window] = [
                marks.curve(
                    f"{id}:{level}:{place}",
                    *np.round(corner + span * path / cells, 4 - int(np.log10(span.min()))).T,
                    dashed=bool(level) or not edges,
                )
                for level in ((0, 1, -1) if edges else (0,))
                for place, path in enumerate(contours(heights, level))
            ]
        return drawn[window]

    return draw


def boundary_of(machine: Machine, id: str = "boundary", edges: bool = True) -> list[Mark]:
    """With the edges of its margin, or else alone and dashed."""
    if machine.margin is None:
        return []
    if machine.w is None:
        return [_curves(machine, id, edges)]
    return (
        street(machine.w, machine.b, id)
        if edges
        else [marks.boundary(id, (*machine.w, 0), machine.b, "before", dashed=True, role="muted")]
    )


@dataclass(frozen=True, eq=False)
class Scene:
    machine: Machine
    plane: Plane

    @property
    def score(self) -> str:
        return "w·x + b" if self.machine.task.linear else "f(x)"

    def called(self, rows: Sequence[int]) -> str:
        return called(self.plane.original, rows)

    def alpha(self, row: int) -> Name:
        name = self.plane.original.names[row]
        return Name("α_{}", name) if self.plane.original.named else Name("α" + sub(int(name)))

    def multiplier(self, row: int) -> Term:
        """α × y."""
        machine = self.machine
        ref = ("alpha", self.plane.original.names[row]) if row in list(machine.free)[:WORKED] else None
        return named(self.alpha(row), machine.alphas[row], ref) * machine.task.signs[row]

    def point(self, row: int) -> Vector:
        return self._points[row] if row in self._points else self._points.setdefault(row, self.plane.data.point(row))

    @cached_property
    def _points(self) -> dict[int, Vector]:
        return {}

    @cached_property
    def boundary(self) -> list[Mark]:
        return boundary_of(self.machine)

    @cached_property
    def along(self) -> Plot:
        scores = np.round(self.machine.places * self.machine.task.signs, 6)
        lines = [marks.boundary(f"level:{level}", (1, 0), -level, dashed=bool(level)) for level in (-1, 0, 1)]
        return self.plane.along(scores, self.score, lines)

    def frame(
        self,
        said: str,
        chosen: Sequence[int] = (),
        rejected: Sequence[int] = (),
        add: Sequence[Mark] = (),
        solved: bool = True,
    ) -> Frame:
        """The rows with the boundary, or along their scores where they have too many features to draw."""
        good, bad = row_ids(self.plane.data, chosen), row_ids(self.plane.data, rejected)
        if not self.plane.flat:
            return self.along.frame(said, chosen=good, rejected=bad)
        return self.plane.plot.frame(said, chosen=good, rejected=bad, add=[*self.boundary * solved, *add])
