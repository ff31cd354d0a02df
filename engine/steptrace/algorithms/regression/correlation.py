"""Covariance and Pearson's correlation."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np
from pydantic import Field

from steptrace.algorithms.common.residuals import WORKED, listing, summed, tidied
from steptrace.algorithms.regression._lessons import pleasant_points
from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.inputs.fields import Numbers, Variance, same_length
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula, original
from steptrace.maths.functions import V, sqrt, total
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named, term
from steptrace.maths.words import column_name, plural, rows, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot


class Pairs(Problem):
    x: Numbers = Field(description="The first value of each pair.")
    y: Numbers = Field(description="The second value of each pair.")
    variance: Variance = Field("sample", description="Divide by n − 1 (sample) or by n (population).")


class Result(Record):
    covariance: Number
    r: Number | None


@formula
def pearson(sxy: V, sxx: V, syy: V) -> V:
    return sxy / sqrt(sxx * syy)


def correlation(problem: Pairs) -> Steps[Result]:
    same_length("x", problem.x, "y", problem.y)
    x, y, sample = Column("x", problem.x, True), Column("y", problem.y, True), problem.variance == "sample"
    if len(x) == sample:
        raise InputError("one pair has no sample covariance, as n − 1 is 0. Give at least two", "x")
    cloud = Cloud(x, y, tidied(x.mean), tidied(y.mean))
    yield Means(cloud.mean_x, cloud.mean_y, cloud)
    sums = Deviations(x.scatter(x), y.scatter(y), x.scatter(y), cloud)
    yield sums
    covariance = sums.sxy / (len(x) - sample)
    yield Covariance(covariance, sample, sums)
    r = None
    if sums.sxx and sums.syy:
        r = pearson(sums.sxy, sums.sxx, sums.syy) if sums.in_range else sums.sxy / sqrt(sums.sxx) / sqrt(sums.syy)
    yield Correlate(r, sums)
    return Result(covariance, r)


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

    @property
    def in_range(self) -> bool:
        """Whether a float can hold Sxx × Syy."""
        return 1e-300 < self.sxx.f * self.syy.f < 1e300

    def title(self) -> str:
        return "Make the table of deviations"

    def text(self) -> str:
        signs = self.cloud.signs
        return sentences(
            "Take the mean from each value. The product of a pair's deviations is positive when both lie on the same"
            " side of their means, and negative when they disagree.",
            f"Here there {'is' if signs.count(1) == 1 else 'are'} {plural(signs.count(1), 'positive product')} and"
            f" {signs.count(-1)} negative, and they add up to {self.sxy}.",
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
    sums: Context[Deviations]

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
        size = named("n", len(self.sums.cloud.x))
        working = named("S_xy", self.sums.sxy, "sxy") / (size - 1 if self.sample else size)
        yield calc("covariance", "cov(x, y)", working, self.covariance, formula=True)


class Correlate(Step):
    kind = "correlate"
    r: Number | None
    sums: Context[Deviations]

    def title(self) -> str:
        return "Remove the units"

    def text(self) -> str:
        r = self.r
        if r is None:
            return (
                f"r divides by the spreads of x and y, but {'y' if self.sums.sxx else 'x'} never varies. That is 0/0,"
                " so r is undefined: a constant cannot go up or down with anything."
            )
        way = "rising" if r > 0 else "falling"
        if abs(r) == 1:
            found = f"The points lie exactly on a {way} line" + (
                ", as any two would." if len(self.sums.cloud.x) == 2 else "."
            )
        elif not r:
            found = (
                "It is 0, so no straight line helps. That does not make them unrelated: r is blind to a curve such as"
                " a U."
            )
        else:
            strength = "strong" if abs(r.f) >= 0.7 else "moderate" if abs(r.f) >= 0.3 else "weak"
            found = (
                f"At {r:~} it shows a {strength} {way} trend: the best straight line accounts for r² = {r * r:%} of the"
                " squared spread of y. It does not show that one causes the other."
            )
        return f"Dividing by the spread of each leaves a pure number between −1 and 1. {found}"

    def working(self) -> Working:
        if self.r is not None:
            sums = [named(f"S_{name}", getattr(self.sums, f"s{name}"), f"s{name}") for name in ("xy", "xx", "yy")]
            yield calc("r", "r", pearson(*sums) if self.sums.in_range else self.r, self.r, formula=True)

    def frames(self) -> Frames:
        if self.r is not None:
            cloud, slope = self.sums.cloud, self.sums.sxy / self.sums.sxx
            trend = marks.boundary(
                "trend", (slope, -1), cloud.mean_y - slope * cloud.mean_x, f"r {self.r.as_decimal():=}"
            )
            yield cloud.plot.frame(
                f"The best straight line through the points. r is {self.r:~}.", add=[trend], current=["trend"]
            )


def conventions(problem: Pairs, result: Result) -> Conventions:
    size, sample = len(problem.x), problem.variance == "sample"
    used, other = ("n − 1", "n") if sample else ("n", "n − 1")
    said = f"The covariance divides by {used}."
    if size > 1 and result.covariance:
        said += f" With {other} it would be {result.covariance * ratio(size - sample, size - (not sample)):~}."
    yield "variance", f"{said} r is Pearson's, and is the same either way."


def conclusion(problem: Pairs, result: Result) -> str:
    return f"The covariance is {result.covariance}, and r " + (
        "is undefined." if result.r is None else f"{result.r:=}."
    )


def asks(problem: Pairs, result: Result) -> Iterator[Ask]:
    yield Ask(
        "sxy", "What do the products of the deviations add up to?", "Take each mean away first, and keep the signs."
    )
    yield Ask(
        "covariance", f"What is the {problem.variance} covariance?", "Think whether to divide by n or by one less."
    )
    if result.r is not None:
        yield Ask("r", "What is the correlation r?", "It must lie between −1 and 1.")


MISTAKES: list[Mistake[Pairs]] = [
    Mistake(
        "wrong-variance",
        "That uses the other divisor. A sample divides by n − 1, and a population by n.",
        "covariance",
        lambda problem: {"variance": "population" if problem.variance == "sample" else "sample"},
    ),
    Mistake(
        "root-left-out",
        "That divides by Sxx × Syy. Take its square root first.",
        "correlate",
        swaps={pearson: lambda xy, xx, yy: xy / (xx * yy)},
    ),
    Mistake(
        "slope-for-r",
        "That is Sxy/Sxx, the slope. r divides by the spread of y as well.",
        "correlate",
        swaps={pearson: lambda xy, xx, _: xy / xx},
    ),
    Mistake(
        "r-squared",
        "That is r². Take the root, and give it the sign of the covariance.",
        "correlate",
        swaps={pearson: lambda *sums: original(pearson)(*sums) ** 2},
    ),
]


def draft(random: Random) -> Draft:
    x, y = map(list, zip(*pleasant_points(random)["rows"], strict=True))
    pairs = ", ".join(f"({a}, {b})" for a, b in zip(x, y, strict=True))
    return Draft(
        f"A sample holds the pairs (x, y) = {pairs}. Find the sample covariance and the correlation r.",
        {"x": x, "y": y},
    )


ALGORITHM = Algorithm(
    title="Covariance and correlation",
    summary="Measures how closely two quantities rise and fall together along a straight line.",
    formula="cov(x, y) = S_xy/(n − 1), r = S_xy/√(S_xx S_yy)",
    terms={
        "deviation": "A value less its mean.",
        "covariance": "The average product of the deviations of x and of y.",
        "correlation": "The covariance over both standard deviations: a number from −1 to 1 with no units.",
    },
    references=["Freedman, Pisani and Purves, Statistics, 4th edition, Norton, 2007, chapters 8 and 9"],
    examples={
        "five-pairs": {"x": [1, 2, 3, 4, 5], "y": [3, 7, 5, 11, 9]},
        "falling": {"x": [2, 4, 6, 8], "y": [9, 6, 7, 2], "variance": "population"},
        "curve-with-no-correlation": {"x": [-2, -1, 0, 1, 2], "y": [4, 1, 0, 1, 4]},
        "constant": {"x": [1, 2, 3], "y": [5, 5, 5]},
    },
    problem=Pairs,
    result=Result,
    work=correlation,
    steps=[Means, Deviations, Covariance, Correlate],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: result.r is not None and 0 < abs(result.r) < 1),
)
