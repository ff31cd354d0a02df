"""The rows and the model, named and drawn."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.classifiers._linear import Plane, line_of
from steptrace.algorithms.classifiers.logistic_regression.model import Logistic, Objective
from steptrace.algorithms.common.scatter import row_ids
from steptrace.maths.functions import Array, ln, sigmoid
from steptrace.maths.names import sub
from steptrace.maths.words import rows
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot

_ROWS = 8


@dataclass(frozen=True, eq=False)
class Scene:
    objective: Objective
    plane: Plane

    @property
    def worked(self) -> range:
        return range(len(self.plane.data) if len(self.plane.data) <= _ROWS else 3)

    def name(self, model: Logistic, index: int) -> str:
        """A parameter's symbol: with several units, the class's number comes first."""
        unit, place = divmod(index, len(model.units[0]))
        own = [] if model.binary else [unit + 1]
        return "w" + sub(*own, place + 1) if place < len(self.plane.features) else "b" + (sub(*own) if own else "")

    @cached_property
    def plot(self) -> Plot:
        """With one feature and two classes, the rows stand at heights 0 and 1, under the curve of the probability."""
        data, classes = self.plane.data, self.objective.classes
        if data.planar or len(classes) > 2:
            return self.plane.plot
        dots = marks.points("rows", row_ids(data), data.features[0].floats, self.objective.targets[0], data.labels)
        said, y = (
            f"The {rows(len(data))}, at height 1 for {classes[0]} and else 0.",
            Axis(f"P({classes[0]})", -0.1, 1.1),
        )
        return Plot(
            "plot", "The fitted curve", said, Axis(data.features[0].heading), y, [dots], data.classes, height=240
        )

    def boundary(self, model: Logistic, before: bool = False) -> list[Mark]:
        if model.binary:
            (*w, b), threshold = model.point, self.objective.settings.threshold
            cut = (
                line_of(
                    "before" if before else "boundary",
                    w,
                    b - ln(threshold / (1 - threshold)),
                    "" if before else f"p = {threshold}",
                    before,
                )
                if 0 < threshold < 1
                else []
            )
            if len(w) > 1:
                return cut
            curve = marks.graph_of("curve" + ":before" * before, lambda x: sigmoid(w[0].f * x + b.f), dashed=before)
            return [curve] if before else [curve, *cut]

        def decide(x: Array, y: Array) -> Array:
            found: Array = (model.floats @ [*[x, y][: len(self.plane.features)], np.ones(len(x))]).argmax(axis=0)
            return found

        return (
            [] if before or not any(model.point) else [marks.regions("regions", marks.pointwise(decide), model.classes)]
        )
