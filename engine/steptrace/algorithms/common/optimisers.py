"""How a gradient becomes a step. The rules and their defaults are PyTorch's."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from pydantic import Field

from steptrace.errors import InputError
from steptrace.inputs.fields import Fields, NonNegative, Probability, default
from steptrace.maths.calculation import Calculation, calc
from steptrace.maths.evaluate import evaluate
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, sqrt
from steptrace.maths.names import Name, symbol
from steptrace.maths.number import ZERO, Number
from steptrace.maths.parse import typed
from steptrace.maths.terms import Key, Term, identifier, named

type Memory = Mapping[str, Number]
"""What an optimiser carries from one update of a parameter to the next, by symbol."""


class OptimiserSettings(Fields):
    optimiser: Literal["plain", "momentum", "nesterov", "adagrad", "adadelta", "rmsprop", "adam"] = Field(
        "plain", description="How the gradient becomes a step."
    )
    momentum: Probability = default(0.9, "For momentum and nesterov: the share of the velocity that is kept.")
    rho: Probability | None = Field(None, description="The averages' decay: 0.9 for adadelta, 0.99 for rmsprop.")
    betas: tuple[Probability, Probability] | None = Field(None, description="For adam. By default, [0.9, 0.999].")
    epsilon: NonNegative | None = Field(
        None, description="Keeps a divisor from 0: 1e-10 for adagrad, 1e-6 for adadelta, and else 1e-8."
    )
    decay: NonNegative = default(0, "The rate of update t, from 0, is learning_rate/(1 + decay × t).")


class _Given(NamedTuple):
    """What a rule works from, as Numbers or as terms. `keep(symbol, value)` marks a value that has a line to itself."""

    g: Any
    old: Callable[[str], Any]
    keep: Callable[[str, Any], Any]
    setting: Callable[[str], Any]
    t: int


@formula
def stepped(x: V, rate: V, direction: V) -> V:
    return x - rate * direction


def running_average(kept: V, old: V, new: V) -> V:
    return kept * old + (1 - kept) * new


def _velocity(at: _Given) -> Any:
    return at.keep("v", at.setting("μ") * at.old("v") + at.g)


def _adagrad(at: _Given) -> Any:
    return at.g / (sqrt(at.keep("s", at.old("s") + at.g**2)) + at.setting("ε"))


def _rmsprop(at: _Given) -> Any:
    return at.g / (sqrt(at.keep("s", running_average(at.setting("ρ"), at.old("s"), at.g**2))) + at.setting("ε"))


def _adadelta(at: _Given) -> Any:
    s = at.keep("s", running_average(at.setting("ρ"), at.old("s"), at.g**2))
    change = at.keep("Δ", sqrt(at.old("u") + at.setting("ε")) / sqrt(s + at.setting("ε")) * at.g)
    at.keep("u", running_average(at.setting("ρ"), at.old("u"), change**2))
    return change


@formula
def unbiased(average: V, beta: V, t: int) -> V:
    return average / (1 - beta**t)


def _adam(at: _Given) -> Any:
    m = at.keep("m", running_average(at.setting("β₁"), at.old("m"), at.g))
    v = at.keep("v", running_average(at.setting("β₂"), at.old("v"), at.g**2))
    m, v = at.keep("m̂", unbiased(m, at.setting("β₁"), at.t)), at.keep("v̂", unbiased(v, at.setting("β₂"), at.t))
    return m / (sqrt(v) + at.setting("ε"))


_RULES: dict[str, Callable[[_Given], Any]] = {
    "plain": lambda at: at.g,
    "momentum": _velocity,
    "nesterov": lambda at: at.g + at.setting("μ") * _velocity(at),
    "adagrad": _adagrad,
    "adadelta": _adadelta,
    "rmsprop": _rmsprop,
    "adam": _adam,
}
_WHY = {
    "plain": "The gradient points uphill, so step the other way, by the learning rate times the gradient.",
    "momentum": "Momentum keeps a velocity v, which builds up where the gradients agree and cancels where they swing.",
    "nesterov": (
        "Nesterov steps by the gradient plus μ times the new velocity v, which looks ahead to where v is going."
    ),
    "adagrad": (
        "Adagrad divides each step by the root of s, the sum of all its squared gradients, so its effective learning"
        " rate, η/√s, can only shrink."
    ),
    "adadelta": "Adadelta scales the gradient by the size of recent steps, √u, over that of recent gradients, √s.",
    "rmsprop": "RMSprop divides each step by the root of s, a running average of its squared gradients.",
    "adam": "Adam averages the gradient (m) and its square (v), undoes their start from 0, and steps by m̂/√v̂.",
}


@dataclass(frozen=True)
class Optimiser:
    learning_rate: Number
    settings: OptimiserSettings | None = None
    """None is plain descent."""

    @property
    def name(self) -> str:
        return self.settings.optimiser if self.settings else "plain"

    @property
    def has_velocity(self) -> bool:
        return self.name in ("momentum", "nesterov") and bool(self.constants["μ"])

    @property
    def acts_plainly(self) -> bool:
        """Whether each step is just the rate times the gradient, as it is with a momentum of 0."""
        return self.name in ("plain", "momentum", "nesterov") and not self.has_velocity

    @property
    def why(self) -> str:
        return _WHY[self.name]

    @cached_property
    def constants(self) -> dict[str, Number]:
        if (given := self.settings) is None:
            return {}
        betas = given.betas or (typed(0.9), typed(0.999))
        if 1 in betas:
            raise InputError("each of betas must be below 1", "betas")
        epsilon = typed({"adagrad": 1e-10, "adadelta": 1e-6}.get(self.name, 1e-8))
        rho = typed(0.9 if self.name == "adadelta" else 0.99)
        return {
            "μ": given.momentum,
            "ρ": rho if given.rho is None else given.rho,
            "β₁": betas[0],
            "β₂": betas[1],
            "ε": epsilon if given.epsilon is None else given.epsilon,
        }

    def rate(self, t: int) -> Number:
        """The learning rate of update t, from 1."""
        decay = self.settings.decay if self.settings else ZERO
        return self.learning_rate / (1 + decay * (t - 1)) if decay else self.learning_rate

    def update(self, x: Number, g: Number, memory: Memory, t: int) -> tuple[Number, Memory]:
        if self.settings is None:
            return stepped(x, self.learning_rate, g), memory
        kept: dict[str, Number] = {}
        given = _Given(g, lambda name: memory.get(name, ZERO), kept.setdefault, self.constants.__getitem__, t)
        try:
            return stepped(x, self.rate(t), _RULES[self.name](given)), kept
        except ZeroDivisionError:
            raise InputError(f"with epsilon 0, update {t} divides by 0: give an epsilon above 0", "epsilon") from None

    def working(
        self, key: Key, name: Name, x: Term, g: Term, found: Number, memory: Memory, t: int, formula: bool = False
    ) -> Iterator[Calculation]:
        """The lines of one parameter's update to `found`. The last has the id `key`, and the others lie below it."""
        lines = []

        def keep(quantity: str, working: Term) -> Term:
            id, value = f"{identifier(key)}/{quantity}", evaluate(working)
            lines.append(calc(id, Name(f"{quantity}({{}})", name.text), working, value, formula=formula))
            return named(quantity, value, id)

        given = _Given(
            g, lambda old: named(old, memory.get(old, ZERO)), keep, lambda each: named(each, self.constants[each]), t
        )
        working = stepped(x, named(symbol("learning_rate", "η"), self.rate(t)), _RULES[self.name](given))
        yield from lines
        yield calc(key, name.after("new "), working, found, formula=formula, unlike=evaluate(x))
