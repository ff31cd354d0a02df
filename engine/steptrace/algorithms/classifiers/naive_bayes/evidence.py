"""What the data says about each value of the query, and the formulas that turn it into probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from steptrace.maths.formula import formula
from steptrace.maths.functions import V, exp, ln, pi, sqrt
from steptrace.maths.number import Number


@dataclass(frozen=True)
class Counted:
    """A categorical feature: how often each class has the query's value."""

    name: str
    value: str
    counts: dict[str, int]
    values: int
    """How many values the feature can take."""
    remark: str = ""
    doubt: str = ""
    """Where the table never has the query's value, which may be a slip in typing it."""


class Bell(NamedTuple):
    mean: Number
    variance: Number
    total: Number | None = None
    """The sum of the values, where they came from a table."""
    divisor: int = 1


@dataclass(frozen=True)
class Measured:
    """A numeric feature: its normal curve in each class."""

    name: str
    value: Number
    bells: dict[str, Bell]


@dataclass(frozen=True)
class Evidence:
    totals: dict[str, int]
    features: Sequence[Counted | Measured]
    left_out: Sequence[str]


def exponent(x: V, mean: V, variance: V) -> V:
    return -((x - mean) ** 2 / (2 * variance))


def spread(variance: V) -> V:
    return sqrt(2 * pi(variance) * variance)


@formula
def density(x: V, mean: V, variance: V) -> V:
    return exp(exponent(x, mean, variance)) / spread(variance)


def log_density(x: V, mean: V, variance: V) -> V:
    return exponent(x, mean, variance) - ln(spread(variance))
