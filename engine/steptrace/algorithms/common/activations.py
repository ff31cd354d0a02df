"""Activation functions and their slopes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, cast

import numpy as np

from steptrace.maths.evaluate import evaluate
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, at_least, exp, ln, sigmoid, tanh, total
from steptrace.maths.number import ONE, ZERO, Number
from steptrace.maths.terms import Term, term

ActivationName = Literal["sigmoid", "tanh", "relu", "leaky-relu", "step", "linear", "softmax"]
SQUASHING = ("sigmoid", "tanh")
_SAFE_EXPONENT = 30
_FAR = 7
"""Past this, a squashed value is too near its limit to subtract from it."""
_MEANINGS = {
    "sigmoid": "the sigmoid σ(z) = 1/(1 + exp(−z)), which squeezes it between 0 and 1",
    "tanh": "tanh, which squeezes it between −1 and 1",
    "relu": "ReLU, which keeps a positive z and turns a negative one into 0",
    "leaky-relu": "leaky ReLU, which keeps a positive z and multiplies a negative one by {}",
    "step": "the step function, which gives 1 where z ≥ 0 and else 0",
    "linear": "the linear function, which leaves it as it is",
    "softmax": "softmax, which turns the sums into shares that add up to 1",
}


def _by_sign(z: V, positive: Number, zero: Number, negative: Number) -> V:
    if isinstance(z, np.ndarray):
        return cast(V, np.where(z > 0, positive.f, np.where(z < 0, negative.f, zero.f)))
    value: Any = evaluate(z) if isinstance(z, Term) else z
    found = positive if value > 0 else negative if value < 0 else zero
    return cast(V, term(found) if isinstance(z, Term) else found)


@formula
def sigmoid_slope(a: V) -> V:
    return a * (1 - a)


def shift_of(z: Sequence[Number]) -> Number:
    """What softmax takes off every sum, so that no exponential overflows. It is 0 for ordinary sums."""
    top = max(z)
    return top if abs(top.f) > _SAFE_EXPONENT else ZERO


def exponentials(z: Sequence[V], shift: Number) -> list[V]:
    return [exp(each - shift if shift else each) for each in z]


def softmax(z: Sequence[Number]) -> tuple[Number, ...]:
    powers = exponentials(z, max(z) if len(set(z)) == 1 else shift_of(z))
    whole = total(powers)
    return tuple([power / whole for power in powers])


def surprise(z: Sequence[V], index: int, top: V) -> V:
    """−ln softmax(z)[index], worked from the largest sum `top` so that it holds however small the share is."""
    return top - z[index] + ln(total([exp(each - top) for each in z]))


@dataclass(frozen=True)
class Activation:
    """`value` and `slope` take Numbers, terms or columns. Softmax acts on a whole layer, so it has only `apply`."""

    name: str
    leak: Number = ZERO

    def value(self, z: V) -> V:
        match self.name:
            case "sigmoid":
                return sigmoid(z)
            case "tanh":
                return tanh(z)
            case "relu":
                return at_least(ZERO, z)
            case "leaky-relu":
                return _by_sign(z, ONE, ONE, self.leak) * z
            case "step":
                return _by_sign(z, ONE, ONE, ZERO)
        return z

    def is_far(self, z: Number) -> bool:
        return self.name in SQUASHING and abs(z.f) > _FAR

    def slope(self, z: V, a: V) -> V:
        """The derivative at z, where the value is a. At 0, a ReLU takes the slope on its left."""
        at: Any = evaluate(z) if isinstance(z, Term) else z
        if isinstance(at, Number) and self.is_far(at):
            # The same slope with no subtraction, since 1 − σ(z) = σ(−z) and tanh z = 2σ(2z) − 1.
            return sigmoid(z) * sigmoid(-z) if self.name == "sigmoid" else 4 * sigmoid(2 * z) * sigmoid(-(2 * z))
        match self.name:
            case "sigmoid" | "softmax":
                return sigmoid_slope(a)
            case "tanh":
                return 1 - a**2
            case "relu":
                return _by_sign(z, ONE, ZERO, ZERO)
            case "leaky-relu":
                return _by_sign(z, ONE, self.leak, self.leak)
            case "step":
                return _by_sign(z, ZERO, ZERO, ZERO)
        return _by_sign(z, ONE, ONE, ONE)

    def apply(self, z: Sequence[Number]) -> tuple[Number, ...]:
        return softmax(z) if self.name == "softmax" else tuple([self.value(each) for each in z])

    @property
    def title(self) -> str:
        return {"relu": "ReLU", "leaky-relu": "leaky ReLU"}.get(self.name, self.name)

    @property
    def meaning(self) -> str:
        return _MEANINGS[self.name].format(self.leak)
