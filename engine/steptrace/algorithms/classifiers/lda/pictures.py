import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.classifiers._linear import Plane
from steptrace.algorithms.classifiers.lda.model import Classes, Discriminant
from steptrace.algorithms.common.scatter import MOST_CLASSES, MOST_LABELS
from steptrace.maths.functions import Array
from steptrace.maths.linear import Matrix
from steptrace.maths.names import Name, sub
from steptrace.maths.number import Number
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.plot import Plot

WRITTEN = 6
"""Past this many features, matrices are shown as tables and not in lines of working."""


@dataclass(frozen=True, eq=False)
class Scene:
    model: Discriminant
    plane: Plane | None
    """None where the problem gives means in place of a table."""
    classes: Classes | None

    @cached_property
    def labels(self) -> list[str]:
        return list(self.model.means)

    @property
    def size(self) -> int:
        return len(self.model.within)

    @property
    def flat(self) -> bool:
        return self.size <= 2 and len(self.labels) <= MOST_CLASSES

    @cached_property
    def features(self) -> list[Name]:
        return self.plane.features if self.plane else [Name(f"x{sub(place + 1)}") for place in range(self.size)]

    def symbol(self, letter: str, label: str) -> str:
        return letter + sub(self.labels.index(label) + 1)

    @cached_property
    def middles(self) -> Array:
        return np.array([[each.f for each in mean] + [0.0] for mean in self.model.means.values()])[:, :2]

    @cached_property
    def crosses(self) -> list[Mark]:
        ids = [f"mean:{label}" for label in self.labels]
        names = [
            marks.label(f"label:{id}", at, self.symbol("μ", label))
            for id, at, label in zip(ids, self.middles.tolist(), self.labels, strict=True)
        ]
        return [marks.crosses("means", ids, self.middles[:, 0], self.middles[:, 1], self.labels), *names]

    @cached_property
    def plot(self) -> Plot:
        if self.plane:
            return self.plane.plot
        y = Axis("x₂") if self.size == 2 else Axis("", -1, 1, names=())
        return Plot(
            "plot", "The classes", "The plane of the features.", Axis("x₁"), y, [], self.labels, equal=self.size == 2
        )

    def frame(self, said: str, add: Sequence[Mark] = ()) -> Frame:
        return self.plot.frame(said, add=[*self.crosses, *add])

    def spread(self, label: str, matrix: Matrix, divisor: int) -> list[Mark]:
        """An ellipse one and a half standard deviations out from a class's mean."""
        if self.size != 2:
            return []
        xx, xy, yy = (each.f / divisor for each in (*matrix[0], matrix[1][1]))
        middle, reach = (xx + yy) / 2, math.hypot((xx - yy) / 2, xy)
        wide, narrow = (1.5 * math.sqrt(max(middle + way * reach, 0)) for way in (1, -1))
        angle = math.degrees(math.atan2(2 * xy, xx - yy)) / 2 % 180
        return [
            marks.ellipse(
                f"spread:{label}",
                self.middles[self.labels.index(label)].tolist(),
                wide,
                narrow,
                angle,
                group=label,
                dashed=True,
            )
        ]

    def grid(
        self, name: str, title: str, said: str, lines: Sequence[Sequence[Number]], heads: Sequence[object]
    ) -> Frame:
        """Numbers under the names of the features."""
        most = table.MOST_COLUMNS - 1
        rows = [
            table.row(str(i), [head, *line[:most]]) for i, (head, line) in enumerate(zip(heads, lines, strict=True))
        ]
        note = table.first_of(most, self.size, "features")
        return table.Table(name, title, said, ["", *self.features[:most]], rows, note=note).frame(said)

    @cached_property
    def axis(self) -> tuple[Array, Array]:
        """A point on the line of projection, and its unit direction. Only in the plane."""
        return self.middles.mean(axis=0), np.array([each.f for each in self.model.unit_direction or ()])

    def shadows(self) -> list[Mark]:
        """The line along w, and where each row falls on it."""
        assert self.plane
        (centre, unit), data = self.axis, self.plane.data
        feet = centre + np.outer((data.floats - centre) @ unit, unit)
        drawn: list[Mark] = [
            marks.boundary("axis", (-unit[1], unit[0]), unit[1] * centre[0] - unit[0] * centre[1], role="muted")
        ]
        for row in range(len(data) if len(data) <= 2 * MOST_LABELS else 0):
            drawn.append(
                marks.line(
                    f"drop:{row}", data.floats[row].tolist(), feet[row].tolist(), dashed=True, group=data.labels[row]
                )
            )
        return drawn

    @cached_property
    def projections(self) -> Array:
        assert self.plane
        found: Array = self.plane.data.floats @ [each.f for each in self.model.direction]
        return found

    @cached_property
    def along(self) -> Plot:
        centres = marks.crosses(
            "means", [f"mean:{label}" for label in self.labels], self.model.centres, [0.25, 0.75], self.labels
        )
        if self.plane:
            return self.plane.along(self.projections, "w·x", [centres])
        return Plot(
            "scores",
            "Along w·x",
            "The two means, projected.",
            Axis("w·x"),
            Axis("", names=self.labels),
            [centres],
            self.labels,
            height=180,
        )

    def cut(self) -> list[Mark]:
        return [
            marks.line("cut", (self.model.threshold, -0.6), (self.model.threshold, 1.6), dashed=True),
            marks.label("cut:label", (self.model.threshold, 1.35), f"t = {self.model.threshold}"),
        ]

    def regions(self) -> Mark:
        lines = np.array(
            [[w[0].f, w[-1].f * (self.size == 2), offset.f] for w, offset in self.model.functions.values()]
        )

        def decide(x: Array, y: Array) -> Array:
            found: Array = (lines @ [x, y, np.ones(len(x))]).argmax(axis=0)
            return found

        return marks.regions("regions", marks.pointwise(decide), self.labels, 60)
