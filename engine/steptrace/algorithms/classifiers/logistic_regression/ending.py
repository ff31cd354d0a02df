"""The step after the last update."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from steptrace.algorithms.classifiers.logistic_regression.model import Logistic
from steptrace.algorithms.classifiers.logistic_regression.pictures import Scene
from steptrace.algorithms.common.descent import Outcome
from steptrace.algorithms.common.scatter import row_ids
from steptrace.maths.calculation import apart
from steptrace.maths.number import HALF, Number
from steptrace.maths.words import plural, rows, rows_word
from steptrace.trace.step import Context, Frames, Step
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot


class Trained(Step):
    kind = "finish-training"
    outcome: Outcome
    losses: Context[Sequence[Number]]
    """Before each update, and after the last."""
    model: Context[Logistic]
    scene: Context[Scene]

    def title(self) -> str:
        return "See where training ends"

    def _wrong(self) -> list[int]:
        objective = self.scene.objective
        outputs = objective.forward(self.model)[0]
        wrong = (
            (outputs[0] > objective.settings.threshold.f) != objective.targets[0]
            if self.model.binary
            else outputs.argmax(axis=0) != objective.targets.argmax(axis=0)
        )
        return list(np.flatnonzero(wrong).tolist())

    def text(self) -> str:
        (first, last), size = apart(self.losses[0], self.losses[-1]), len(self.scene.plane.data)
        change = f"stays at {last}" if first == last else f"goes from {first} to {last}"
        wrong = len(self._wrong())
        return (
            f"Over {plural(len(self.losses) - 1, 'update')} the loss {change}, and the model gets {size - wrong} of"
            f" {rows(size)} right. {self._verdict(wrong)}"
        )

    def _verdict(self, wrong: int) -> str:
        settings = self.scene.objective.settings
        if self.outcome == "converged":
            return "The gradient is 0, and the loss is convex, so no other weights do better."
        if rises := sum(b > a for a, b in pairwise(self.losses)):
            return (
                f"The loss rose at {plural(rises, 'update')}: the steps are too long and overshoot. Use a smaller"
                " learning rate, or scale the features."
            )
        if (
            not wrong
            and not settings.l2
            and settings.threshold == HALF
            and (settings.fit_bias or not any(unit[-1] for unit in self.model.units))
        ):
            return (
                f"With no {rows_word(1)} wrong and no l2, larger weights always lower the loss, so training would never"
                " come to rest."
            )
        if self.losses[-2].f - self.losses[-1].f < 1e-6 * self.losses[-1].f:
            return "The loss has all but stopped falling."
        return "It is still falling, so more updates would improve the fit."

    def frames(self) -> Frames:
        scene = self.scene
        if scene.plane.flat:
            yield scene.plot.frame(
                "The final model, with the points that are wrong marked.",
                rejected=row_ids(scene.plane.data, self._wrong()[:100]),
                add=scene.boundary(self.model),
            )
        said = f"The loss goes from {self.losses[0]} to {self.losses[-1]}."
        places = sorted({*range(0, len(self.losses), len(self.losses) // 100 * 2 + 1), len(self.losses) - 1})
        curve = marks.curve("loss", places, [self.losses[place] for place in places])
        yield Plot(
            "loss", "The loss", said, Axis("updates", whole=True), Axis("loss", low=0), [curve], height=220
        ).frame(said)
