from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.common.bars import bar_chart
from steptrace.algorithms.common.residuals import WORKED, summed, tidied
from steptrace.algorithms.common.winners import foremost
from steptrace.algorithms.evaluation.bias_variance.problem import Result
from steptrace.inputs.column import Column
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, total
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name, sub
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import agree, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_POINTS = 6
"""How many points are worked one by one."""


@formula
def squared_bias(mean: V, truth: V) -> V:
    return (mean - truth) ** 2


@formula
def spread(squares: V, models: int) -> V:
    return squares / models


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[Column]
    means: Vector
    truth: Vector

    @property
    def models(self) -> int:
        return len(self.columns[0])

    @cached_property
    def plot(self) -> Plot:
        columns = self.columns[:30]
        places, shown = range(1, len(columns) + 1), min(self.models, 20)
        ids = [f"model:{m + 1}/{j}" for j in places for m in range(shown)]
        across = np.repeat(places, shown) - 0.1
        drawn = [
            marks.points(
                "models", ids, across, [x for column in columns for x in column.numbers[:shown]], group="models"
            ),
            marks.points("means", [f"mean:{j}" for j in places], places, self.means[:30], group="their mean"),
            marks.points(
                "truths", [f"truth:{j}" for j in places], [j + 0.1 for j in places], self.truth[:30], group="truth"
            ),
        ]
        part = f" It shows the first {plural(shown, 'model')} and {plural(len(columns), 'point')}." * (
            shown < self.models or len(columns) < len(self.columns)
        )
        said = f"At each point, from left to right: each model's prediction, their mean and the truth.{part}"
        return Plot(
            "plot",
            "Predictions",
            said,
            Axis("point", 0.5, len(columns) + 0.5, whole=True),
            Axis("value"),
            drawn,
            ("models", "their mean", "truth"),
        )

    def over_points(self, name: str, key: str, values: Vector) -> Term:
        if len(values) > _POINTS:
            return term(total(values)) / len(values)
        whole = total([named(name, value, (key, j)) for j, value in enumerate(values, 1)])
        return whole / len(values) if len(values) > 1 else whole

    def mean(self, j: int) -> Term:
        return named("m" + sub(j), self.means[j - 1], ("mean", j))


class AverageModel(Step):
    kind = "average-models"
    grid: Context[Grid]

    def title(self) -> str:
        return "Average the models"

    def text(self) -> str:
        grid = self.grid
        return sentences(
            f"Each training sample gives a different model, and here there {agree(grid.models, 'is', 'are')}"
            f" {grid.models}. The models' mean m at a point is what the method predicts there when the luck of the"
            " sample is averaged away.",
            f"At point 1 that is {grid.means[0]:~}, and the truth is {grid.truth[0]:~}.",
            len(grid.truth) > _POINTS and f"The working shows the first {_POINTS} of the {len(grid.truth)} points.",
        )

    def working(self) -> Working:
        for j, column in enumerate(self.grid.columns[:_POINTS], 1):
            parts = column.numbers if len(column) <= WORKED else (column.total,)
            yield summed(("mean", j), "m" + sub(j), total(terms(parts)) / len(column), tidied(column.mean), *parts)

    def frames(self) -> Frames:
        grid = self.grid
        columns = grid.columns[: table.MOST_COLUMNS - 1]
        lines = [
            table.row(f"model:{m + 1}", [f"model {m + 1}", *(each.number(m) for each in columns)])
            for m in range(min(grid.models, WORKED))
        ]
        lines += [
            table.row(name, [name, *values[: len(columns)]])
            for name, values in (("mean", grid.means), ("truth", grid.truth))
        ]
        note = f"Part of {grid.models} × {len(grid.truth)} predictions." * (
            grid.models > WORKED or len(columns) < len(grid.truth)
        )
        said = "Each model's predictions, with their mean and the truth underneath."
        yield table.Table(
            "predictions", "Predictions", said, ["", *(f"point {j + 1}" for j in range(len(columns)))], lines, note=note
        ).frame(said, current=["mean"])
        yield grid.plot.frame(grid.plot.description)


class Bias(Step):
    kind = "bias"
    bias_squared: Number
    biases: Context[Vector]
    grid: Context[Grid]

    def title(self) -> str:
        return "Find the squared bias"

    def text(self) -> str:
        j, joint = foremost(self.biases)
        gap = self.grid.means[j] - self.grid.truth[j]
        return sentences(
            "Bias is how far the mean prediction lies from the truth: the error that averaging more models would not"
            " remove. Square it at each point, so that too high and too low do not cancel.",
            (
                f"The {joint}widest gap is at point {j + 1}, where the mean is {abs(gap):~} too"
                f" {'high' if gap > 0 else 'low'}."
                if gap
                else "Here the mean is right at every point, so there is no bias."
            ),
        )

    def working(self) -> Working:
        for j, value in enumerate(self.biases[:_POINTS], 1):
            yield summed(
                ("bias", j),
                f"bias²({j})",
                squared_bias(self.grid.mean(j), term(self.grid.truth[j - 1])),
                value,
                self.grid.truth[j - 1],
            )
        yield calc("bias-squared", "bias²", self.grid.over_points("bias²", "bias", self.biases), self.bias_squared)

    def frames(self) -> Frames:
        pairs = enumerate(zip(self.grid.means[:30], self.grid.truth, strict=False), 1)
        gaps = [marks.line(f"bias:{j}", (j, mean), (j, truth), role="current") for j, (mean, truth) in pairs]
        yield self.grid.plot.frame(
            "A line from each mean to the level of the truth shows the bias.", add=gaps, muted=["models"]
        )


class Variance(Step):
    kind = "variance"
    variance: Number
    variances: Context[Vector]
    grid: Context[Grid]

    def title(self) -> str:
        return "Find the variance"

    def text(self) -> str:
        if self.variance:
            j, joint = foremost(self.variances)
            low, high = self.grid.columns[j].extremes
            found = f"Their {joint}widest disagreement is at point {j + 1}, where they run from {low} to {high}."
        else:
            found = (
                "The models all agree, so it is 0."
                if self.grid.models > 1
                else "One model cannot differ from itself, so it is 0."
            )
        return f"Variance is how much the models scatter round their own mean. The truth plays no part in it. {found}"

    def working(self) -> Working:
        for j, (column, value) in enumerate(zip(self.grid.columns[:_POINTS], self.variances, strict=False), 1):
            few = len(column) <= WORKED
            squares = (
                total([(term(x) - self.grid.mean(j)) ** 2 for x in column.numbers])
                if few
                else term(column.scatter(column))
            )
            yield summed(("spread", j), f"variance({j})", spread(squares, len(column)), value, column.mean)
        yield calc("variance", "variance", self.grid.over_points("variance", "spread", self.variances), self.variance)

    def frames(self) -> Frames:
        spans = [
            marks.line(f"span:{j}", (j, column.extremes[0]), (j, column.extremes[1]), role="current")
            for j, column in enumerate(self.grid.columns[:30], 1)
        ]
        yield self.grid.plot.frame(
            "A line through each mean spans the models' predictions.", add=spans, muted=["truths"]
        )


class AddUp(Step):
    kind = "add-up"
    error: Number
    noise: Number
    result: Context[Result]
    grid: Context[Grid]

    def title(self) -> str:
        return "Add up the expected error"

    def text(self) -> str:
        bias, variance = self.result.bias_squared, self.result.variance
        if not bias and not variance:
            found = "The models add nothing to it: they are all exactly right."
        elif self.noise > bias + variance:
            rest = (bias + variance) / self.error
            gain = "has little to gain" if 5 * rest <= 1 else f"can remove at most the other {rest:%}"
            found = f"That is {self.noise / self.error:%} of the error, so a better model {gain}."
        elif bias == variance:
            found = "Bias and variance are level here, so neither is the thing to mend first."
        elif bias > variance:
            found = (
                f"Bias outweighs variance, at {bias / self.error:%} of the error: the models underfit, and a more"
                " flexible one should help."
            )
        else:
            found = (
                f"Variance outweighs bias, at {variance / self.error:%} of the error: the models overfit, so more data,"
                " a penalty or averaging should help."
            )
        return sentences(
            "A model's miss is the bias plus its own deviation from the mean. Deviations average to 0, so on squaring"
            " the cross term vanishes and the parts simply add.",
            bool(self.noise) and f"Noise adds {self.noise}, which no model can remove.",
            found,
        )

    def working(self) -> Working:
        parts = [
            named("bias²", self.result.bias_squared, "bias-squared"),
            named("variance", self.result.variance, "variance"),
        ]
        noise = [named("noise", self.noise)] * bool(self.noise)
        yield calc("error", "error", total(parts + noise), self.error, formula=True)
        grid = self.grid
        if grid.models * len(grid.truth) <= 12 and all(abs(x.f) < 1e3 for x in grid.truth):
            misses = [
                (term(x) - truth) ** 2
                for column, truth in zip(grid.columns, grid.truth, strict=True)
                for x in column.numbers
            ]
            yield calc("check", Name("error found directly"), total([total(misses) / len(misses), *noise]))

    def frames(self) -> Frames:
        bars = {"bias²": self.result.bias_squared, "variance": self.result.variance, "noise": self.noise}
        said = "Bars of the three parts: bias² {}, variance {} and noise {}.".format(*bars.values())
        x, y = Axis("", names=list(bars)), Axis("squared error", low=0)
        yield bar_chart("parts", "Parts of the error", said, bars, x, y).frame(said)
