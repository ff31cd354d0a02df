"""A list of numbers, with its mean, variance, median and quartiles."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import floor
from typing import Literal, TypeAlias

from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.inputs.fields import Variance
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, mean, sqrt
from steptrace.maths.linear import Vector
from steptrace.maths.names import sub
from steptrace.maths.number import HALF, Number, ratio
from steptrace.maths.terms import Term, named, term, terms
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot

Quartiles: TypeAlias = Literal["linear", "halves", "halves-inclusive"]
WORKED = 12
"""How many values get a line of working, or a term in a sum, of their own."""
_DRAWN = 200


@formula
def standard_deviation(variance: V) -> V:
    return sqrt(variance)


@formula
def in_order(values: Vector) -> Vector:
    """Floats do nearly all the sorting, and exact comparisons settle the values that they cannot tell apart."""
    return tuple(sorted(sorted(values, key=float)))


def part_way(low: V, high: V, share: Number) -> V:
    return (low + high) / 2 if share == HALF else low + (high - low) * share


def other_variance(kind: Variance) -> Variance:
    return "sample" if kind == "population" else "population"


class Sample:
    """Its statistics are exact, and are written as decimals, as measurements are."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self.values = column.numbers

    @classmethod
    def of(cls, values: Sequence[Number], name: str = "value") -> "Sample":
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
        return self.squares / (len(self) - (kind == "sample"))

    def std(self, kind: Variance) -> Number:
        return standard_deviation(self.variance(kind))

    @property
    def middle(self) -> Number:
        """The median's place among the sorted values, counted from 1."""
        return ratio(len(self) + 1, 2, True)

    @cached_property
    def median(self) -> Number:
        return self.at(self.middle)

    def quartile_places(self, rule: Quartiles) -> tuple[Number, Number]:
        size = len(self)
        half = max(1, (size + (rule == "halves-inclusive")) // 2)
        first = ratio(size + 3, 4, True) if rule == "linear" else ratio(half + 1, 2, True)
        return first, size + 1 - first

    def quartiles(self, rule: Quartiles) -> tuple[Number, Number]:
        first, third = self.quartile_places(rule)
        return self.at(first), self.at(third)

    def at(self, place: Number) -> Number:
        """The value at a place among the sorted values, which may fall between two of them."""
        whole = floor(place)
        low = self.ordered[whole - 1]
        return low if place == whole else part_way(low, self.ordered[whole], place - whole).as_decimal()

    def working_at(self, place: Number) -> Term:
        whole = floor(place)
        if place == whole:
            return named(f"x{sub(whole)}", self.ordered[whole - 1])
        return part_way(term(self.ordered[whole - 1]), term(self.ordered[whole]), place - whole)

    @cached_property
    def drawn(self) -> Sequence[int]:
        """The places in `ordered` that pictures show: of a long list, both tails and an even choice between."""
        size = len(self)
        if size <= _DRAWN:
            return range(size)
        return sorted({*range(25), *range(0, size, size // 150), *range(size - 25, size)})

    def number_line(self, name: str, title: str, more: Sequence[Mark] = (), axis: str = "") -> Plot:
        """A dot for each value, with equal ones stacked between the heights 0 and 0.5. Heights to 1.5 are free."""
        across = [self.ordered[place].f for place in self.drawn]
        counts, seen, heights = Counter(across), Counter[float](), []
        rise = min(0.16, 0.5 / max(counts.values()))
        for x in across:
            heights.append(round(seen[x] * rise, 3))
            seen[x] += 1
        drawn: list[Mark] = [*more, marks.points("values", list(map(dot_id, self.drawn)), across, heights)]
        if len(self) <= WORKED:
            for place, value in enumerate(dict.fromkeys(self.ordered)):
                drawn.append(marks.label(f"text:{place}", (value, 0), f"{value:~}", side="below"))
        some = "" if len(self) <= _DRAWN else f" It shows {len(across)} of the {len(self)}."
        said = f"A number line of the values, from {self.ordered[0]:~} to {self.ordered[-1]:~}.{some}"
        return Plot(name, title, said, Axis(axis or self.column.heading), Axis("", -0.5, 1.5, ()), drawn, height=170)

    @cached_property
    def line(self) -> Plot:
        return self.number_line(f"values:{self.column.name}", "The values")


def dot_id(place: int) -> str:
    return f"value:{place}"


def post(id: str, at: Number, text: str, top: float = 1.0) -> list[Mark]:
    """A labelled upright on a number line."""
    return [marks.line(id, (at, 0), (at, top), dashed=True), marks.label(f"{id}:text", (at, top), text, side="above")]
