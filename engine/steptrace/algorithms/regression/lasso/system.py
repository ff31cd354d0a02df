"""The sums that coordinate descent works from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.regression._scene import Scene
from steptrace.maths.functions import V, at_least
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import ZERO, Number
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot


def excess(pull: V, threshold: V) -> V:
    return at_least(ZERO, abs(pull) - threshold)


def soft_threshold(pull: Number, threshold: Number) -> Number:
    return excess(pull, threshold) if pull > 0 else -excess(pull, threshold)


@dataclass(frozen=True, eq=False)
class System:
    """Terms are counted from 0 here, as there is no intercept among them."""

    spreads: Matrix
    pulls: Vector
    """How each term varies with the target."""
    first: Number
    second: Number
    scene: Scene

    @cached_property
    def threshold(self) -> Number:
        return self.scene.design.number(self.first.fraction() / 2)

    def name(self, j: int) -> str:
        return self.scene.design.name(j + 1)

    def block(self, places: Sequence[int]) -> Matrix:
        """S among some of the terms, with the squared penalty added along its diagonal."""
        return tuple([tuple([self.spreads[j][k] + self.second * int(j == k) for k in places]) for j in places])

    def pull(self, j: int, betas: Vector) -> Number:
        """How term j varies with what the other terms leave unexplained."""
        others = [
            size * beta for k, (size, beta) in enumerate(zip(self.spreads[j], betas, strict=True)) if k != j and beta
        ]
        return self.pulls[j] - sum(others, ZERO)

    @cached_property
    def plot(self) -> Plot:
        edge = self.threshold.f
        far = 1.15 * max(1.5 * edge, *(abs(pull.f) for pull in self.pulls)) or 1.0
        drawn = [
            marks.line("untouched", (-far, -far), (far, far), dashed=True),
            marks.curve("soft", (-far, -edge, edge, far), (edge - far, 0, 0, far - edge)),
        ]
        said = (
            f"What the threshold leaves of a pull: nothing within {self.threshold} of 0, and {self.threshold} less"
            f" beyond. The dashed diagonal is {'ridge' if self.second else 'least squares'}."
        )
        return Plot("threshold", "Soft thresholding", said, Axis("pull ρ"), Axis("what is left"), drawn, height=260)
