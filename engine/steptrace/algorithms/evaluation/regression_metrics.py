"""The usual scores of numeric predictions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np
from pydantic import Field

from steptrace.algorithms.common.residuals import (
    WORKED,
    listing,
    mean_square,
    r_squared,
    r_squared_meaning,
    scoring_mistakes,
    summed,
)
from steptrace.inputs.column import Column
from steptrace.inputs.fields import Numbers, same_length
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, absolute, sqrt, total
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import rows_word, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot


class Predictions(Problem):
    actual: Numbers = Field(description="The true values.")
    predicted: Numbers = Field(description="What the model gave for each.")


class Result(Record):
    sse: Number
    mse: Number
    rmse: Number
    mae: Number
    r2: Number | None


@formula
def size_of(residual: V) -> V:
    return absolute(residual)


@formula
def root(mse: V) -> V:
    return sqrt(mse)


def regression_metrics(problem: Predictions) -> Steps[Result]:
    same_length("actual", problem.actual, "predicted", problem.predicted)
    actual, size = Column("actual", problem.actual, True), ratio(len(problem.actual))
    gaps = Column("e", [y - guess for y, guess in zip(problem.actual, problem.predicted, strict=True)], True)
    misses = Misses(actual, Column("predicted", problem.predicted, True), gaps)
    sse, distance = gaps.dot(gaps), Column("|e|", list(map(size_of, gaps.numbers)), True).total
    yield Residuals(gaps.total, distance, sse, misses)
    mae = distance / size
    yield AbsoluteError(mae, distance, misses)
    mse = mean_square(sse, size)
    rmse = root(mse)
    yield SquaredError(sse, mse, rmse, mae, misses)
    sst = actual.scatter(actual)
    r2 = r_squared(sse, sst) if sst else None
    yield Explained(sst, r2, sse, misses)
    return Result(sse, mse, rmse, mae, r2)


@dataclass(frozen=True, eq=False)
class Misses:
    actual: Column
    predicted: Column
    gaps: Column

    @cached_property
    def terms(self) -> list[Term]:
        """The residuals, if they are few enough to write out."""
        return terms(self.gaps.numbers) if len(self.gaps) <= WORKED else []

    def drops(self, to: Number | None = None) -> list[Mark]:
        """A line from each point to its prediction, or to one level."""
        pairs = zip(self.actual.numbers, self.predicted.numbers, strict=True) if len(self.gaps) <= 40 else ()
        return [
            marks.line(f"gap:{i}", (x, y), (x, x if to is None else to), dashed=True) for i, (y, x) in enumerate(pairs)
        ]

    @cached_property
    def plot(self) -> Plot:
        ids = [f"row:{i + 1}" for i in range(len(self.gaps))]
        drawn: list[Mark] = [
            marks.boundary("perfect", (1, -1), 0, "y = ŷ"),
            marks.points("rows", ids, self.predicted.floats, self.actual.floats),
        ]
        said = "Actual against predicted values. A point's height above the diagonal is its residual."
        return Plot("plot", "Actual against predicted", said, Axis("predicted"), Axis("actual"), drawn)


class Residuals(Step):
    kind = "residuals"
    total: Number
    distance: Context[Number]
    sse: Context[Number]
    misses: Context[Misses]

    def title(self) -> str:
        return "Find the residuals"

    def text(self) -> str:
        gaps = self.misses.gaps.floats
        low, high = int((gaps > 0).sum()), int((gaps < 0).sum())
        found = f"Of the {len(gaps)}, the model is too low on {low} and too high on {high}." if len(gaps) > 1 else ""
        return sentences(
            "Every score starts from the misses: e = y − ŷ, actual less predicted.",
            found if self.sse else "Every one is 0: the predictions are perfect.",
            bool(low and high)
            and f"Their plain sum, {self.total}, lets those cancel, so each score gets rid of the signs first.",
            len(gaps) > 1
            and (low == len(gaps) or high == len(gaps))
            and "Always missing on one side is a bias, which a shift would cut.",
        )

    def frames(self) -> Frames:
        misses = self.misses
        triples = zip(
            misses.actual.numbers[: table.MOST_ROWS], misses.predicted.numbers, misses.gaps.numbers, strict=False
        )
        lines = [(y, guess, e, abs(e), e * e) for y, guess, e in triples]
        picture = listing(
            "residuals",
            "Residuals",
            ["y", "ŷ", "e", "|e|", "e²"],
            lines,
            ["", "", self.total, self.distance, self.sse],
            len(misses.gaps),
        )
        yield picture.frame(
            "Each residual, its size and its square, with the totals underneath.", current=[table.column(3)]
        )
        yield misses.plot.frame(misses.plot.description, add=misses.drops())


class AbsoluteError(Step):
    kind = "absolute-error"
    mae: Number
    distance: Context[Number]
    misses: Context[Misses]

    def title(self) -> str:
        return "Average the sizes"

    def text(self) -> str:
        return (
            "MAE drops the signs and takes the mean, so each miss counts in proportion to its size. On average a"
            f" prediction is out by {self.mae:~}, in the target's own units."
        )

    def working(self) -> Working:
        whole = total(map(size_of, self.misses.terms)) if self.misses.terms else term(self.distance)
        yield calc("mae", "MAE", whole / len(self.misses.gaps), self.mae)


class SquaredError(Step):
    kind = "squared-error"
    sse: Number
    mse: Number
    rmse: Number
    mae: Context[Number]
    misses: Context[Misses]

    def title(self) -> str:
        return "Average the squares"

    def text(self) -> str:
        gaps = self.misses.gaps
        worst = int(np.abs(gaps.floats).argmax())
        if self.rmse == self.mae:
            found = "It equals MAE here, because every miss is the same size."
        else:
            share = gaps.number(worst) ** 2 / self.sse if self.sse else self.sse
            found = (
                f"It is {self.rmse:~}, above MAE because the misses are uneven: {rows_word(1)} {worst + 1} alone makes"
                f" {share:%} of the SSE."
            )
        return (
            "Squaring makes a miss that is twice as large count four times as much. The mean of the squares is in"
            f" squared units, so RMSE takes its root. {found}"
        )

    def working(self) -> Working:
        gaps = self.misses.terms
        yield calc("sse", "SSE", total([gap**2 for gap in gaps]) if gaps else self.sse, self.sse)
        yield calc(
            "mse",
            "MSE",
            mean_square(named("SSE", self.sse, "sse"), named("n", len(self.misses.gaps))),
            self.mse,
            formula=True,
        )
        yield calc("rmse", "RMSE", root(named("MSE", self.mse, "mse")), self.rmse, formula=True)


class Explained(Step):
    kind = "r-squared"
    sst: Number
    r2: Number | None
    sse: Context[Number]
    misses: Context[Misses]

    def title(self) -> str:
        return "Compare with guessing the mean"

    def text(self) -> str:
        return sentences(
            "Whether an error is large depends on how much y varies. The simplest rival always guesses ȳ ="
            f" {self.misses.actual.mean:~}, and its squared error is SST.",
            r_squared_meaning(self.r2, "y"),
        )

    def working(self) -> Working:
        actual = self.misses.actual
        parts = actual.numbers if self.misses.terms else (actual.total,)
        yield summed("mean", "ȳ", total(terms(parts)) / len(actual), actual.mean, *parts)
        squares = total([(term(y) - named("ȳ", actual.mean, "mean")) ** 2 for y in parts])
        yield summed("sst", "SST", squares if self.misses.terms else term(self.sst), self.sst, *parts)
        if self.r2 is not None:
            yield calc(
                "r2",
                "R²",
                r_squared(named("SSE", self.sse, "sse"), named("SST", self.sst, "sst")),
                self.r2,
                formula=True,
            )

    def frames(self) -> Frames:
        mean = self.misses.actual.mean
        drawn = [marks.boundary("mean", (0, 1), -mean, "ȳ"), *self.misses.drops(mean)]
        yield self.misses.plot.frame(
            f"A level line at the mean, {mean}. SST squares each point's distance from it.",
            add=drawn,
            current=["mean"],
            muted=["perfect"],
        )


def conventions(problem: Predictions, result: Result) -> Conventions:
    half = f" Some courses halve it, which gives {result.mse / 2:~}." * bool(result.mse)
    yield "mse", f"MSE divides SSE by n.{half}"
    yield (
        "r2",
        "R² is 1 − SSE/SST, which can be negative. It equals the squared correlation only for a least-squares fit.",
    )


def conclusion(problem: Predictions, result: Result) -> str:
    r2 = "is undefined" if result.r2 is None else f"{result.r2:=}"
    return f"MAE {result.mae:=}, MSE {result.mse:=}, RMSE {result.rmse:=} and R² {r2}."


def asks(problem: Predictions, result: Result) -> Iterator[Ask]:
    yield Ask("mae", "What is the mean absolute error?", "Misses above and below must not cancel.")
    yield Ask("mse", "What is the mean squared error?", "Square each residual before adding.")
    yield Ask("rmse", "What is the RMSE?", "It is in the same units as the values.")
    if result.r2 is not None:
        yield Ask("r2", "What is R²?", "Compare the squared residuals with the squared distances from the actual mean.")


MISTAKES: list[Mistake[Predictions]] = [
    Mistake(
        "signs-kept",
        "The residuals were added with their signs, so they cancel. Take the size of each.",
        "absolute-error",
        swaps={size_of: lambda residual: residual},
    ),
    Mistake("root-left-out", "That is the MSE. Take its square root.", "squared-error", swaps={root: lambda mse: mse}),
    Mistake(
        "spread-of-predictions",
        "That measures SST on the predictions. It is the spread of the actual values.",
        "r-squared",
        lambda problem: {"actual": problem.predicted, "predicted": problem.actual},
    ),
    *scoring_mistakes("squared-error", "r-squared"),
]


def draft(random: Random) -> Draft:
    actual = random.sample(range(4, 16), 5)
    misses = [random.choice((1, 2)), random.choice((-1, -2, -3)), *(random.randint(-1, 2) for _ in range(3))]
    predicted = [y - miss for y, miss in zip(actual, random.sample(misses, 5), strict=True)]
    return Draft(
        f"The actual values are {', '.join(map(str, actual))}, and a model predicts {', '.join(map(str, predicted))}."
        " Find its MAE, MSE, RMSE and R².",
        {"actual": actual, "predicted": predicted},
    )


ALGORITHM = Algorithm(
    title="Regression metrics",
    summary="Scores numeric predictions by their absolute and squared errors, and against guessing the mean.",
    formula="MAE = Σ|e|/n, MSE = Σe²/n, RMSE = √MSE, R² = 1 − SSE/SST",
    terms={
        "residual": "An actual value less its prediction.",
        "SSE": "The sum of the squared residuals.",
        "SST": "The sum of the squared distances of the actual values from their mean.",
        "R²": "The share of SST that the predictions remove.",
    },
    references=[
        "James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning, Springer, 2013, sections 2.2"
        " and 3.1"
    ],
    examples={
        "five-predictions": {"actual": [3, 5, 8, 10, 14], "predicted": [4, 5, 6, 11, 12]},
        "one-outlier": {"actual": [10, 12, 15, 18, 35], "predicted": [11, 11, 16, 17, 20]},
        "worse-than-the-mean": {"actual": [2, 4, 6], "predicted": [6, 5, 3]},
        "constant-target": {"actual": [5, 5, 5], "predicted": [4, 5, 7]},
    },
    problem=Predictions,
    result=Result,
    work=regression_metrics,
    steps=[Residuals, AbsoluteError, SquaredError, Explained],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks, MISTAKES, draft, lambda problem, result: total(problem.actual).n % 5 == 0 and result.mse != 1
    ),
)
