"""The losses, and how each changes with the output layer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from steptrace.algorithms.common.activations import surprise
from steptrace.algorithms.neural._layers import Flow, Layer
from steptrace.errors import InputError
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, ln, total
from steptrace.maths.linear import Vector
from steptrace.maths.number import HALF, ONE, ZERO, Number
from steptrace.maths.words import listed

_SATURATED = 1e-6


@formula
def miss(a: V, y: Number) -> V:
    return a - y


@dataclass(frozen=True)
class Loss:
    name: str
    y: Vector
    l2: Number

    @property
    def binary(self) -> bool:
        return self.name == "cross-entropy" and len(self.y) == 1

    def cancels(self, last: Layer) -> bool:
        """Whether the activation's slope cancels against the loss's, and leaves δ = a − y."""
        if self.binary:
            return last.activation.name == "sigmoid"
        return self.name == "cross-entropy" and last.activation.name == "softmax"

    @cached_property
    def mass(self) -> Number:
        """What the targets of cross-entropy add up to, which is 1 if they are probabilities."""
        return ONE if self.binary else total(self.y)

    def cancelled(self, a: V, unit: int) -> V:
        """δ, where the slopes cancel."""
        return miss(a if self.mass == 1 else self.mass * a, self.y[unit])

    def _wanted(self, a: Sequence[V]) -> list[tuple[int, Number, V]]:
        """Cross-entropy's classes that have a share of the target: place, share and output."""
        pairs = (
            zip((self.y[0], 1 - self.y[0]), (a[0], 1 - a[0]), strict=True)
            if self.binary
            else zip(self.y, a, strict=True)
        )
        return [(place, y, output) for place, (y, output) in enumerate(pairs) if y]

    def saturated(self, last: Layer, flow: Flow) -> bool:
        """Whether an output is so near 0 or 1 that its logarithm has to be found from the sums."""
        if self.name != "cross-entropy":
            return False
        small = [output for _, _, output in self._wanted(flow.outputs) if output.f < _SATURATED]
        if small and last.activation.name == ("sigmoid" if self.binary else "softmax"):
            return True
        if any(output <= 0 for output in small) or not all(0 <= output <= 1 for output in flow.outputs):
            raise InputError(
                "cross-entropy needs probabilities, before and after each update, but the network gives"
                f" {listed(flow.outputs)}. End it with sigmoid for one output, or softmax for several",
                "loss",
            )
        return False

    def fit(self, a: Sequence[V]) -> V:
        """The loss without its penalty."""
        if self.name == "none":
            return total(a)
        if self.name == "cross-entropy":
            return -total([ln(output) if y == 1 else y * ln(output) for _, y, output in self._wanted(a)])
        squares = total([(output - y) ** 2 for output, y in zip(a, self.y, strict=True)])
        if self.name == "half-squared":
            return HALF * squares
        return squares if self.name == "squared" else squares / len(a)

    def fit_from_sums(self, flow: Flow, lift: Callable[[Number], V]) -> V:
        sums = (*flow.sums, ZERO) if self.binary else flow.sums
        z = list(map(lift, sums))
        return total([y * surprise(z, place, lift(max(sums))) for place, y, _ in self._wanted(flow.outputs)])

    def value(self, layers: Sequence[Layer], flow: Flow) -> Number:
        fit = self.fit_from_sums(flow, lambda z: z) if self.saturated(layers[-1], flow) else self.fit(flow.outputs)
        return fit + self.penalty(squared_weights(layers)) if self.l2 else fit

    def penalty(self, squares: V) -> V:
        return self.l2 * squares / 2

    def slope(self, a: Any, unit: int) -> Any:
        """∂L/∂a, from a Number or a term."""
        if self.name == "none":
            return 1
        y = self.y[unit]
        if self.binary:
            return -(1 / a) if y == 1 else 1 / (1 - a) if not y else miss(a, y) / (a * (1 - a))
        if self.name == "cross-entropy":
            return -(y / a) if y else y
        if self.name == "half-squared":
            return miss(a, y)
        return 2 * miss(a, y) if self.name == "squared" else 2 * miss(a, y) / len(self.y)


def squared_weights(layers: Sequence[Layer]) -> Number:
    return total([weight**2 for layer in layers for row in layer.weights for weight in row])
