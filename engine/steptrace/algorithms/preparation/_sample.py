"""A list of numbers, with its mean, variance, median and quartiles."""

from collections.abc import Sequence
from functools import cached_property
from math import floor
from typing import Literal

from steptrace.algorithms.common.variance import divisor_for
from steptrace.algorithms.preparation._pictures import WORKED, NumberLine
from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.inputs.fields import Variance
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, mean, sqrt
from steptrace.maths.linear import Vector
from steptrace.maths.number import HALF, ONE, Number, ratio
from steptrace.maths.terms import Term, named, term, terms

Quartiles = Literal["linear", "halves", "halves-inclusive", "n-plus-one"]


@formula
def standard_deviation(variance: V) -> V:
    return sqrt(variance)


@formula
def in_order(values: Vector) -> Vector:
    """Floats do nearly all the sorting, and exact comparisons settle the values that they cannot tell apart."""
    return tuple(sorted(sorted(values, key=float)))


def part_way(low: V, high: V, share: Number) -> V:
    return (low + high) / 2 if share == HALF else low + (high - low) * share


@formula
def fences(low: V, high: V, spread: V, factor: V) -> tuple[V, V]:
    return low - factor * spread, high + factor * spread


class Sample:
    """Its statistics are exact, and are written as decimals, as measurements are."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self.values = column.numbers

    @classmethod
    def of(cls, values: Sequence[Number], name: str = "value") -> Sample:
        return cls(Column(name, values, True))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def ordered(self) -> Vector:
        return in_order(self.values)

    @cached_property
    def mean(self) -> Number:
        return self.column.mean.as_decimal()

    def mean_working(self) -> Term:
        if len(self) > WORKED:
            return named("Σx", self.column.total) / named("n", len(self))
        return mean(terms(self.values))

    @cached_property
    def squares(self) -> Number:
        """Σ(x − μ)²."""
        return self.column.scatter(self.column).as_decimal()

    def variance(self, kind: Variance) -> Number:
        if kind == "sample" and len(self) == 1:
            raise InputError("the sample variance divides by n − 1, so it needs at least 2 values", "variance")
        return self.squares / divisor_for(len(self), kind)

    def std(self, kind: Variance) -> Number:
        return standard_deviation(self.variance(kind))

    @cached_property
    def mean_deviation(self) -> Number:
        return Sample.of([abs(x - self.mean) for x in self.values]).mean

    @property
    def middle(self) -> Number:
        """The median's place among the sorted values, counted from 1."""
        return ratio(len(self) + 1, 2, True)

    @cached_property
    def median(self) -> Number:
        return self.at(self.middle)

    def quartile_places(self, rule: Quartiles) -> tuple[Number, Number]:
        size = len(self)
        if rule == "linear":
            first = ratio(size + 3, 4, True)
        elif rule == "n-plus-one":
            first = ratio(size + 1, 4, True)
        else:
            first = ratio((size + (rule == "halves-inclusive")) // 2 + 1, 2, True)
        first = max(first, ONE)
        return first, size + 1 - first

    def quartiles(self, rule: Quartiles) -> tuple[Number, Number]:
        first, third = self.quartile_places(rule)
        return self.at(first), self.at(third)

    @cached_property
    def far(self) -> Vector:
        """The values that a box plot would show as outliers."""
        q1, q3 = self.quartiles("linear")
        lower, upper = fences(q1, q3, q3 - q1, ratio(3, 2))
        return tuple([x for x in self.ordered if not lower <= x <= upper])

    def at(self, place: Number) -> Number:
        """The value at a place among the sorted values, which may fall between two of them."""
        whole = floor(place)
        low = self.ordered[whole - 1]
        return low if place == whole else part_way(low, self.ordered[whole], place - whole).as_decimal()

    def working_at(self, place: Number) -> Term:
        whole = floor(place)
        if place == whole:
            return term(self.ordered[whole - 1])
        return part_way(term(self.ordered[whole - 1]), term(self.ordered[whole]), place - whole)

    @cached_property
    def line(self) -> NumberLine:
        return NumberLine(f"values:{self.column.name}", "The values", self.column.heading, self.ordered)
