from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.common.residuals import WORKED, listing, summed
from steptrace.inputs.column import Column
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, sqrt, total
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import agree, column_name, rows, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot


@formula
def pearson(sxy: V, sxx: V, syy: V) -> V:
    return sxy / sqrt(sxx * syy)


@dataclass(frozen=True, eq=False)
class Sums:
    """How x and y vary together, and how each varies alone."""

    xy: Number
    xx: Number
    yy: Number
    terms: Sequence[Term]

    @property
    def in_range(self) -> bool:
        """Whether a float can hold Sxx × Syy."""
        return 1e-300 < self.xx.f * self.yy.f < 1e300

    @property
    def r(self) -> Number | None:
        if not (self.xx and self.yy):
            return None
        return pearson(self.xy, self.xx, self.yy) if self.in_range else self.xy / sqrt(self.xx) / sqrt(self.yy)


@dataclass(frozen=True, eq=False)
class Cloud:
    x: Column
    y: Column
    mean_x: Number
    mean_y: Number

    @cached_property
    def lines(self) -> list[Vector]:
        """x, y, their deviations, the squares of those and their product, for the pairs that are shown."""
        pairs = zip(self.x.numbers[: table.MOST_ROWS], self.y.numbers, strict=False)
        return [(x, y, a := x - self.mean_x, b := y - self.mean_y, a * a, b * b, a * b) for x, y in pairs]

    @cached_property
    def signs(self) -> list[int]:
        """Of each product of deviations."""
        found: list[int] = (np.sign(self.x.floats - self.mean_x.f) * np.sign(self.y.floats - self.mean_y.f)).tolist()
        return found

    @cached_property
    def plot(self) -> Plot:
        groups = [None if not sign else "agree" if sign > 0 else "disagree" for sign in self.signs]
        drawn: list[Mark] = [
            marks.boundary("mean-x", (1, 0), -self.mean_x, "x̄", dashed=True),
            marks.boundary("mean-y", (0, 1), -self.mean_y, "ȳ", dashed=True),
            marks.points("pairs", [f"row:{i + 1}" for i in range(len(groups))], self.x.floats, self.y.floats, groups),
        ]
        said = "The pairs as points, cut into four by the means. Those to the upper right and lower left agree."
        return Plot(
            "plot", "The pairs", said, Axis(column_name("x")), Axis(column_name("y")), drawn, ("agree", "disagree")
        )


class Means(Step):
    kind = "means"
    mean_x: Number
    mean_y: Number
    cloud: Context[Cloud]

    def title(self) -> str:
        return "Find the means"

    def text(self) -> str:
        return (
            "The question is whether y is high when x is high, and high means above its own mean. Over the"
            f" {rows(len(self.cloud.x))}, the centre is ({self.mean_x}, {self.mean_y})."
        )

    def working(self) -> Working:
        for column, label, value in ((self.cloud.x, "x̄", self.mean_x), (self.cloud.y, "ȳ", self.mean_y)):
            parts = column.numbers if len(column) <= WORKED else (column.total,)
            yield summed(f"mean-{column.name}", label, total(map(term, parts)) / len(column), value, *parts)

    def frames(self) -> Frames:
        yield self.cloud.plot.frame(self.cloud.plot.description)


class Deviations(Step):
    kind = "deviations"
    sxx: Number
    syy: Number
    sxy: Number
    cloud: Context[Cloud]

    def title(self) -> str:
        return "Make the table of deviations"

    def text(self) -> str:
        positive, negative = map(self.cloud.signs.count, (1, -1))
        return sentences(
            "Take the mean from each value. The product of a pair's deviations is positive when both lie on the same"
            " side of their means, and negative when they disagree.",
            f"Here {positive or 'none'} of the products {agree(positive or 1, 'is', 'are')} positive and"
            f" {negative or 'none'} negative, and they add up to {self.sxy}.",
            "The squares measure how much each varies by itself.",
        )

    def working(self) -> Working:
        lines = self.cloud.lines if len(self.cloud.x) <= WORKED else []
        for place, name, value in ((4, "xx", self.sxx), (5, "yy", self.syy), (6, "xy", self.sxy)):
            parts = [line[place] for line in lines] or [value]
            yield summed(f"s{name}", f"S_{name}", total(map(term, parts)), value, *parts)

    def frames(self) -> Frames:
        cloud = self.cloud
        headings = ["x", "y", "x − x̄", "y − ȳ", "(x − x̄)²", "(y − ȳ)²", "product"]
        sums = [cloud.x.total, cloud.y.total, 0, 0, self.sxx, self.syy, self.sxy]
        yield listing("deviations", "Deviations", headings, cloud.lines, sums, len(cloud.x)).frame(
            "The deviations, their squares and their products, with the totals underneath.", current=["sum"]
        )


class Covariance(Step):
    kind = "covariance"
    covariance: Number
    sample: Context[bool]
    sxy: Context[Term]
    size: Context[int]

    def title(self) -> str:
        return "Average the products"

    def text(self) -> str:
        way = "y tends to rise with x" if self.covariance > 0 else "y tends to fall as x rises"
        return sentences(
            (
                "Divide by n − 1: a sample lies closer to its own means than to the true ones, and n would understate"
                " the covariance."
                if self.sample
                else "These pairs are the whole population, so divide by n."
            ),
            (
                f"The sign says that {way}. The size depends on the units, so it cannot say how closely."
                if self.covariance
                else "The covariance is 0."
            ),
        )

    def working(self) -> Working:
        size = named("n", self.size)
        working = self.sxy / (size - 1 if self.sample else size)
        yield calc("covariance", "cov(x, y)", working, self.covariance, formula=True)


_STRENGTHS = ((0.7, "a strong"), (0.3, "a moderate"), (0.1, "a weak"), (0, "hardly any"))
"""What a trend is called, from each size of r up."""


class Correlate(Step):
    kind = "correlate"
    r: Number | None
    sums: Context[Sums]
    cloud: Context[Cloud | None]

    def title(self) -> str:
        return "Remove the units"

    def text(self) -> str:
        r = self.r
        if r is None:
            return (
                f"r divides by the spreads of x and y, but {'y' if self.sums.xx else 'x'} never varies. That is 0/0,"
                " so r is undefined: a constant cannot go up or down with anything."
            )
        way = "rising" if r > 0 else "falling"
        if abs(r) == 1:
            found = f"The points lie exactly on a {way} line" + (
                ", as any two would." if self.cloud and len(self.cloud.x) == 2 else "."
            )
        elif not r:
            found = (
                "It is 0, so no straight line helps. That does not make them unrelated: r is blind to a curve such as"
                " a U."
            )
        else:
            trend = next(words for least, words in _STRENGTHS if abs(r.f) >= least)
            found = (
                f"At {r:~} it shows {trend} {way} trend. Its square is the share of the squared spread of y that the"
                f" best straight line accounts for: {r * r:%}. No value of r shows that one causes the other."
            )
        return f"Dividing by the spread of each leaves a pure number between −1 and 1. {found}"

    def working(self) -> Working:
        if self.r is not None:
            yield calc("r", "r", pearson(*self.sums.terms) if self.sums.in_range else self.r, self.r, formula=True)

    def frames(self) -> Frames:
        if self.r is not None and self.cloud:
            cloud, slope = self.cloud, self.sums.xy / self.sums.xx
            trend = marks.boundary(
                "trend", (slope, -1), cloud.mean_y - slope * cloud.mean_x, f"r {self.r.as_decimal():=}"
            )
            yield cloud.plot.frame(
                f"The best straight line through the points. r is {self.r:~}.", add=[trend], current=["trend"]
            )
