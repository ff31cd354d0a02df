"""The step after the last update."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from steptrace.algorithms.classifiers.logistic_regression.model import Logistic
from steptrace.algorithms.classifiers.logistic_regression.pictures import Scene
from steptrace.algorithms.common.descent import Outcome
from steptrace.algorithms.common.scatter import row_ids
from steptrace.maths.calculation import apart
from steptrace.maths.functions import ln
from steptrace.maths.number import HALF, Number
from steptrace.maths.words import plural, rows, rows_word, sentences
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

    @cached_property
    def _misses(self) -> tuple[list[int], list[int]]:
        """The rows that are wrong, and those whose class ties with another. Scores within rounding are level."""
        objective, weights = self.scene.objective, self.model.floats
        scores, own = weights @ objective.inputs, objective.targets.astype(bool)
        if self.model.binary:
            threshold = objective.settings.threshold
            cut = math.inf if threshold == 1 else ln(threshold / (1 - threshold)).f
            scores, own = np.vstack([scores, np.full_like(scores, cut)]), np.vstack([own, ~own])
        top = scores >= scores.max(axis=0) - 1e-13 * (np.abs(weights) @ np.abs(objective.inputs)).max(axis=0)
        among = (top & own).any(axis=0)
        return np.flatnonzero(~among).tolist(), np.flatnonzero(among & (top.sum(axis=0) > 1)).tolist()

    def text(self) -> str:
        (first, last), size = apart(self.losses[0], self.losses[-1]), len(self.scene.plane.data)
        change = f"stays at {last}" if first == last else f"goes from {first} to {last}"
        wrong, tied = map(len, self._misses)
        right = size - wrong - tied
        return sentences(
            f"Over {plural(len(self.losses) - 1, 'update')} the loss {change}, and the model gets {right} of"
            f" {rows(size)} right.",
            bool(tied) and f"That leaves out {rows(tied)} exactly on the boundary, where it is a tie.",
            self._verdict(separated=right > 0 and not wrong),
        )

    def _verdict(self, separated: bool) -> str:
        settings = self.scene.objective.settings
        if self.outcome == "converged":
            return "The gradient is 0, and the loss is convex, so no other weights do better."
        if rises := sum(b > a for a, b in pairwise(self.losses)):
            return (
                f"The loss rose at {plural(rises, 'update')}: the steps are too long and overshoot. Use a smaller"
                " learning rate, or scale the features."
            )
        if (
            separated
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
                rejected=row_ids(scene.plane.data, self._misses[0][:100]),
                add=scene.boundary(self.model),
            )
        said = f"The loss goes from {self.losses[0]} to {self.losses[-1]}."
        places = sorted({*range(0, len(self.losses), len(self.losses) // 100 * 2 + 1), len(self.losses) - 1})
        curve = marks.curve("loss", places, [self.losses[place] for place in places])
        yield Plot(
            "loss", "The loss", said, Axis("updates", whole=True), Axis("loss", low=0), [curve], height=220
        ).frame(said)
