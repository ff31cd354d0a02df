from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.common.residuals import (
    WORKED,
    listing,
    mean_square,
    r_squared,
    r_squared_meaning,
    summed,
)
from steptrace.inputs.column import Column
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, absolute, sqrt, total
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import listed, rows, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot


@formula
def size_of(residual: V) -> V:
    return absolute(residual)


@formula
def root(mse: V) -> V:
    return sqrt(mse)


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
        sides = [f"too {side} on {rows(count)}" for side, count in (("low", low), ("high", high)) if count]
        return sentences(
            "Every score starts from the misses: e = y − ŷ, actual less predicted.",
            f"The model is {listed(sides)}." if sides else "Every one is 0: the predictions are perfect.",
            bool(low and high)
            and f"In their plain sum, {self.total}, those misses offset each other, so each"
            " score gets rid of the signs first.",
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
