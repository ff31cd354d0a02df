"""Simple and weighted moving averages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import mul
from random import Random
from typing import Annotated

from pydantic import Field

from steptrace.algorithms.preparation._sample import WORKED
from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.inputs.fields import Numbers, between
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, dot, total
from steptrace.maths.linear import Vector
from steptrace.maths.names import sub
from steptrace.maths.number import ONE, Number, ratio
from steptrace.maths.terms import named, terms
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, fold
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_WIDEST = 1000
_MOST_INEXACT_PRODUCTS = 100_000
_MOST_DOTS = 60


class Series(Problem):
    values: Numbers = Field(description="The series, oldest first.")
    window: Annotated[int, between(1, _WIDEST)] | None = Field(
        None, description="How many values each average covers. By default, one for each weight."
    )
    weights: Numbers | None = Field(
        None, description="A weight for each place in the window, oldest first. They are divided by their sum."
    )

    def weighting(self) -> Vector:
        weights, field = self.weights or (ONE,) * (self.window or 0), "window" if self.window else "weights"
        if not weights:
            raise InputError("window is missing: say how many values each average covers, or give weights", "window")
        if self.window not in (None, len(weights)):
            raise InputError(f"weights has length {len(weights)}, but window is {self.window}", "weights")
        if len(weights) > len(self.values):
            raise InputError(
                f"the window covers {len(weights)} values, but the series has only {len(self.values)}", field
            )
        if len(weights) > _WIDEST:
            raise InputError(f"weights is past the limit of {_WIDEST:,} numbers", "weights")
        if not total(weights):
            raise InputError("the weights add up to 0, so they cannot be divided by their sum", "weights")
        return weights


class Result(Record):
    averages: Vector


@formula
def divisor(weights: Sequence[V]) -> V:
    return total(weights)


def window_sums(values: Vector, weights: Vector) -> list[Number]:
    """Σwx for each full window, in whole numbers where the values allow it."""
    size = len(weights)
    starts = range(len(values) - size + 1)
    if (x := Column("", values, True).integers) and (w := Column("", weights, True).integers):
        return [ratio(sum(map(mul, w[0], x[0][start : start + size])), x[1] * w[1], True) for start in starts]
    if len(starts) * size > _MOST_INEXACT_PRODUCTS:
        raise InputError(
            f"with roots or very long numbers, the limit is {_MOST_INEXACT_PRODUCTS:,} products in all. Round the"
            " values, or narrow the window",
            "window",
        )
    return [dot(weights, values[start : start + size]) for start in starts]


def moving_average(problem: Series) -> Steps[Result]:
    weights = problem.weighting()
    sums, whole = window_sums(problem.values, weights), divisor(weights)
    run = Run(problem.values, weights, whole, sums, tuple([(each / whole).as_decimal() for each in sums]))
    yield SetWindow(len(weights), whole, run)
    slides = (SlideWindow(start + 1, start + len(weights), average, run) for start, average in enumerate(run.averages))
    yield from fold(
        slides, lambda skipped: MoreWindows(skipped.size, skipped.first.average, skipped.last.average), first=6
    )
    yield CompareSeries(run)
    return Result(run.averages)


@dataclass(frozen=True, eq=False)
class Run:
    values: Vector
    weights: Vector
    divisor: Number
    sums: Sequence[Number]
    averages: Vector

    @cached_property
    def plain(self) -> bool:
        return all(weight == 1 for weight in self.weights)

    @cached_property
    def plot(self) -> Plot:
        size, times = len(self.weights), range(1, len(self.values) + 1)
        drawn = [marks.curve("series", times, self.values, group="value")]
        if len(times) <= _MOST_DOTS:
            drawn.append(marks.points("values", [f"value:{t}" for t in times], times, self.values, group="value"))
            for place, (t, average) in enumerate(zip(times[size - 1 :], self.averages, strict=True)):
                drawn.append(marks.points(f"dot:{t}", [f"average:{t}"], [t], [average], group="average", since=t))
                if place:
                    drawn.append(
                        marks.line(
                            f"join:{t}", (t - 1, self.averages[place - 1]), (t, average), group="average", since=t
                        )
                    )
        else:
            drawn.append(marks.curve("averages", times[size - 1 :], self.averages, group="average", since=size))
        said = "The series, with each average drawn at the last period of its window."
        return Plot(
            "series",
            "The series and its moving average",
            said,
            Axis("period", whole=True),
            Axis("value"),
            drawn,
            ("value", "average"),
        )


class SetWindow(Step):
    kind = "set-window"
    window: int
    divisor: Number
    run: Context[Run]

    def title(self) -> str:
        return "Set up the window"

    def text(self) -> str:
        run = self.run
        heavier = "newest" if run.weights[-1] > run.weights[0] else "oldest"
        return sentences(
            f"Averaging neighbours lets chance ups and downs cancel, and leaves the trend. A window of {self.window}"
            f" fits {plural(len(run.averages), 'time')} along {plural(len(run.values), 'value')}.",
            self.window > 1 and f"It is first full at period {self.window}, so there is no average before that.",
            not run.plain
            and f"From oldest to newest, the weights are {listed(run.weights, WORKED)}. Dividing by their sum,"
            f" {self.divisor}, keeps the average on the scale of the data.",
            run.weights[-1] != run.weights[0] and f"Of the two ends, the {heavier} counts for more.",
        )

    def working(self) -> Working:
        if not self.run.plain:
            yield calc(
                "divisor",
                "Σw",
                divisor(terms(self.run.weights)) if self.window <= WORKED else self.divisor,
                self.divisor,
            )

    def frames(self) -> Frames:
        yield self.run.plot.frame(f"The series runs between {min(self.run.values)} and {max(self.run.values)}.")


class SlideWindow(Step):
    kind = "slide-window"
    first: int
    last: int
    average: Number
    run: Context[Run]

    def title(self) -> str:
        return f"Average periods {self.first} to {self.last}" if self.first < self.last else f"Take period {self.last}"

    def text(self) -> str:
        run = self.run
        if self.first == 1:
            how = (
                "Add the values in the first window, and divide by how many there are"
                if run.plain
                else "Multiply each value in the first window by its weight, add, and divide by the sum of the weights"
            )
            return f"{how}: {self.average}."
        before, out, new = run.averages[self.first - 2], run.values[self.first - 2], run.values[self.last - 1]
        change = (
            "stays at"
            if before == self.average
            else f"{'rises' if self.average > before else 'falls'} by {abs(self.average - before)} to"
        )
        also = "" if run.plain else ", while the others each take the next older weight"
        return f"Slide on by one: {out} leaves and {new} enters{also}. The average {change} {self.average}."

    def working(self) -> Working:
        run = self.run
        values, long = run.values[self.first - 1 : self.last], len(run.weights) > WORKED
        if long:
            top = named("Σx" if run.plain else "Σwx", run.sums[self.first - 1])
        else:
            top = total(terms(values)) if run.plain else dot(terms(run.weights), terms(values))
        bottom = named("k", run.divisor) if run.plain else named("Σw", run.divisor, "divisor")
        yield calc(("average", self.last), f"MA{sub(self.last)}", top / bottom, self.average, formula=long, expand=True)

    def frames(self) -> Frames:
        values = self.run.values[self.first - 1 : self.last]
        low, high, left, right = min(values), max(values), self.first - 0.3, self.last + 0.3
        drawn = [
            marks.polygon("window", [left, right, right, left], [low, low, high, high], dashed=True),
            marks.label("now", (self.last, self.average), f"{self.average:~}", side="right"),
        ]
        dots = [f"average:{self.last}"] * (len(self.run.values) <= _MOST_DOTS)
        yield self.run.plot.frame(
            f"The window covers periods {self.first} to {self.last}, and gives {self.average}.",
            stage=self.last,
            add=drawn,
            current=dots,
        )


class MoreWindows(Step):
    kind = "more-windows"
    count: int
    first: Number
    last: Number

    def title(self) -> str:
        return f"Slide on {self.count} more times"

    def text(self) -> str:
        return (
            f"The working is the same each time. These averages start at {self.first} and end at {self.last}, and the"
            " result has them all."
        )


class CompareSeries(Step):
    kind = "compare-series"
    run: Context[Run]

    def title(self) -> str:
        return "Compare the averages with the series"

    def text(self) -> str:
        run, size = self.run, len(self.run.weights)
        if size == 1:
            return "A window of 1 smooths nothing: the averages are the series itself."
        lag = (dot(run.weights, [ratio(size - 1 - place) for place in range(size)]) / run.divisor).as_decimal()
        return sentences(
            len(run.averages) > 1
            and f"The series spans {max(run.values) - min(run.values)} from lowest to highest, and the averages span"
            f" {max(run.averages) - min(run.averages)}.",
            lag > 0
            and f"The price of smoothing is delay: each average looks back, so it trails a steady trend by"
            f" {plural(lag, 'period')}.",
            f"The last average, {run.averages[-1]}, is the usual forecast for period {len(run.values) + 1}.",
        )

    def frames(self) -> Frames:
        yield self.run.plot.frame(f"All the averages, ending at {self.run.averages[-1]}.", stage=len(self.run.values))


def conventions(problem: Series, result: Result) -> Conventions:
    size = len(problem.weighting())
    centred = f" Centred, the same numbers would start at period {ratio(size + 1, 2, True)}." * (size > 1)
    yield "windows", f"Only full windows count, and each average is placed at its window's last period.{centred}"
    if weights := problem.weights:
        other = dot(weights[::-1], problem.values[:size]) / total(weights)
        differs = f" Newest first, the first average would be {other:~}." * (other != result.averages[0])
        yield "weights", f"Weights run oldest first, and are divided by their sum.{differs}"


def asks(problem: Series, result: Result) -> Iterator[Ask]:
    hint = (
        "Give the first weight to the oldest value, and mind the divisor."
        if problem.weights
        else "Use only the values inside the window."
    )
    size = len(problem.weighting())
    for last in dict.fromkeys((size, min(size + 1, len(problem.values)), len(problem.values))):
        yield Ask(("average", last), f"What is the average of the window that ends at period {last}?", hint)


def draft(random: Random) -> Draft:
    weights = random.choice((None, [1, 2, 3], [1, 1, 2], [2, 3, 5]))
    unit = sum(weights) if weights else 3
    values = [unit * random.randint(3, 12) for _ in range(6)]
    how = f", with the weights {listed(weights)} from oldest to newest" if weights else ""
    statement = f"Sales in six periods were {listed(values)}. Find the 3-period moving averages{how}."
    return Draft(statement, {"values": values, "window": 3, **({"weights": weights} if weights else {})})


MISTAKES: list[Mistake[Series]] = [
    Mistake(
        "weights-reversed",
        "That gives the first weight to the newest value. Here the weights run oldest first.",
        "slide-window",
        lambda problem: {"weights": problem.weights[::-1]} if problem.weights else None,
    ),
    Mistake(
        "weights-ignored",
        "That is the plain average. Multiply each value by its weight first.",
        "slide-window",
        lambda problem: {"weights": None, "window": len(problem.weights)} if problem.weights else None,
    ),
    Mistake(
        "divided-by-window",
        "That divides by the number of values. Divide by the sum of the weights.",
        "slide-window",
        swaps={divisor: lambda weights: weights[0] * 0 + len(weights)},
    ),
    Mistake(
        "not-divided",
        "That is the window's total. Divide it to get an average.",
        "slide-window",
        swaps={divisor: lambda weights: weights[0] * 0 + 1},
    ),
]

ALGORITHM = Algorithm(
    title="Moving average",
    summary="Smooths a series by averaging a window of values as it slides along, with or without weights.",
    formula="MAₜ = (w₁xₜ₋ₖ₊₁ + … + wₖxₜ)/(w₁ + … + wₖ)",
    terms={
        "window": "The run of consecutive values that one average covers.",
        "period": "A place in the series, counted from 1.",
        "lag": "How far the averages trail behind a trend.",
    },
    references=["Hyndman and Athanasopoulos, Forecasting: Principles and Practice, 3rd edition, OTexts, 2021"],
    examples={
        "three-periods": {"values": [12, 18, 15, 24, 21, 30, 24], "window": 3},
        "weighted": {"values": [40, 50, 30, 60, 70, 50], "weights": [2, 3, 5]},
        "spike": {"values": [10, 10, 10, 40, 10, 10, 10], "window": 3},
    },
    problem=Series,
    result=Result,
    work=moving_average,
    steps=[SetWindow, SlideWindow, MoreWindows, CompareSeries],
    conclusion=lambda _, result: (
        f"The moving {agree(len(result.averages), 'average is', 'averages are')} {listed(result.averages, WORKED)}."
    ),
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: len(set(result.averages)) == 4),
)
