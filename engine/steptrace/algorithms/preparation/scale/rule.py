"""A fitted way of scaling one feature."""

from dataclasses import dataclass

from steptrace.algorithms.common.scaling import rescaled
from steptrace.maths.formula import formula
from steptrace.maths.functions import Base, V, log
from steptrace.maths.number import ONE, ZERO, Number
from steptrace.maths.terms import Term, named, term

_NAMES = {
    "z-score": (("μ", "mean"), ("σ", "std")),
    "mean-deviation": (("μ", "mean"), ("MAD", "deviation")),
    "min-max": (("min", None), ("range", "range")),
    "robust": (("median", "median"), ("IQR", "iqr")),
}


@formula
def stretched(share: V, low: Number, high: Number) -> V:
    """From between 0 and 1 to between `low` and `high`."""
    return share * (high - low) + low


@dataclass(frozen=True)
class Rule:
    method: str
    centre: Number = ZERO
    spread: Number = ONE
    """Where it is 0, values are divided by 1."""
    onto: tuple[Number, Number] | None = None
    base: Base = None
    fitted: bool = True
    """Whether it was found from the values, and not given."""

    def _formula(self, x: V, centre: V, spread: V) -> V:
        if self.method == "log":
            return log(x, self.base)
        if self.method == "decimal":
            return x / spread
        share = rescaled(x, centre, spread)
        return stretched(share, *self.onto) if self.onto else share

    def __call__(self, x: Number) -> Number:
        return self._formula(x, self.centre, self.spread or ONE).as_decimal()

    def working(self, x: Number) -> Term:
        centre, spread = term(self.centre), term(self.spread or ONE)
        if self.method in _NAMES:
            (first, ref), (second, other_ref) = _NAMES[self.method]
            centre = named(first, self.centre, ref)
            spread = named(second, self.spread, other_ref) if self.spread else spread
        return self._formula(named("x", x), centre, spread)
