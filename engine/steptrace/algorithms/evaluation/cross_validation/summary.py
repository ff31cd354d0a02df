"""Sums up the scores of the folds, and compares models."""

from collections.abc import Sequence
from functools import cached_property

from steptrace.algorithms.common.residuals import WORKED
from steptrace.algorithms.common.validation.scoring import (
    NAMES,
    alike,
    best_of,
    deviation,
    direction,
    known,
    mean_of,
    shown,
    spread_of,
    squares_about,
)
from steptrace.algorithms.common.validation.steps import mean_line
from steptrace.maths.calculation import calc
from steptrace.maths.functions import total
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, plural, rows_word, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot


class Summary(Record):
    model: str | None
    scores: list[Number | None]
    mean: Number | None
    std: Number | None
    pooled: Number | None
    """One score of all the folds' predictions together."""


class ScorePlot:
    def __init__(self, name: str, scores: Sequence[Number | None]) -> None:
        self.name, self.scores = name, scores

    @cached_property
    def plot(self) -> Plot:
        folds = [fold for fold, score in enumerate(self.scores, 1) if score is not None]
        centre, end = mean_of(self.scores) or 0, len(self.scores) + 0.5
        drawn = [
            marks.line("mean", (0.5, centre), (end, centre), dashed=True),
            marks.points("scores", [f"fold:{fold}" for fold in folds], folds, known(self.scores)),
            marks.label("mean:label", (0.5 + end / 12, centre), "mean", side="above"),
        ]
        said = "A point for each fold's score, and a dashed line at their mean."
        return Plot(
            "scores",
            "The score of each fold",
            said,
            Axis("fold", 0.5, end, whole=True),
            Axis(self.name),
            drawn,
            height=240,
        )


class AverageScores(Step):
    kind = "average-scores"
    mean: Number | None
    scores: Context[Sequence[Number | None]]
    plot: Context[ScorePlot]
    pooled: Context[Number | None]

    def title(self) -> str:
        return "Average the scores" if len(self.scores) > 1 else "Report the score"

    def text(self) -> str:
        found, name = known(self.scores), self.plot.name
        if self.mean is None:
            return sentences(
                f"No test has a defined {name}, so there is nothing to average.",
                (
                    "Use larger or stratified folds, or another metric."
                    if self.pooled is None
                    else f"Scoring all the folds' predictions together avoids that, and gives {self.pooled:~}."
                ),
            )
        if len(self.scores) == 1:
            return (
                f"With a single test, its {name} of {self.mean:~} is the whole estimate, and it has no spread to"
                " measure. Several folds would show how much of it is luck."
            )
        return sentences(
            f"One fold's {name} depends on which {rows_word()} fell into it, so take the mean, {self.mean:~}, as the"
            " estimate of how the model will do on new data.",
            len(found) < len(self.scores)
            and f"It leaves out {plural(len(self.scores) - len(found), 'fold')} with no score.",
            min(found) != max(found)
            and f"A single split could have reported anything from {min(found):~} to {max(found):~}.",
        )

    def working(self) -> Working:
        return mean_line("mean", "mean", self.scores)

    def frames(self) -> Frames:
        if self.mean is not None and len(self.scores) > 1:
            yield self.plot.plot.frame(f"The scores lie round their mean of {self.mean:~}.")


class Spread(Step):
    kind = "spread"
    std: Number
    mean: Context[Number]
    variance: Context[str]
    plot: Context[ScorePlot]

    def title(self) -> str:
        return "Measure their spread"

    def text(self) -> str:
        found = known(self.plot.scores)
        if not self.std and len(found) < len(self.plot.scores):
            return "Every fold that has a score gave the same one, so the standard deviation is 0."
        if not self.std:
            return (
                "Every fold gave the same score, so the standard deviation is 0: the choice of fold made no difference."
            )
        return sentences(
            f"The standard deviation says how far a fold's score typically lies from the mean, so report {self.mean:~}"
            f" ± {self.std:~}.",
            (
                "Each score here is 0 or 1, so the spread says little about the model."
                if all(score in (0, 1) for score in found)
                else "A model that beats this one by much less than that may only have been lucky."
            ),
        )

    def working(self) -> Working:
        found = known(self.plot.scores)
        squares, centre = squares_about(found, self.mean), named("mean", self.mean, "mean")
        if len(found) <= WORKED:
            yield calc(
                "squares", "Σ(s − mean)²", total([(term(score) - centre) ** 2 for score in alike(found)]), squares
            )
        count = named("k", len(found))
        working = deviation(
            named("Σ(s − mean)²", squares, "squares"), count - 1 if self.variance == "sample" else count
        )
        yield calc("std", "standard deviation", working, self.std, formula=True)

    def frames(self) -> Frames:
        low, high = self.mean.f - self.std.f, self.mean.f + self.std.f
        band = marks.boxes("band", [0.5], [low], [len(self.plot.scores) + 0.5], [high], None)
        yield self.plot.plot.frame("A band reaches one standard deviation to each side of the mean.", add=[band])


class ValidateModel(Step):
    kind = "validate-model"
    model: str
    mean: Number | None
    metric: Context[str]
    first: Context[bool]

    def title(self) -> str:
        return f"Validate {self.model}"

    def text(self) -> str:
        return sentences(
            self.first and "Every model meets the same splits, so that none gets an easier test.",
            f"This one's mean {NAMES[self.metric]} is {shown(self.mean)}.",
        )


class CompareModels(Step):
    kind = "compare-models"
    best: list[str]
    summaries: Context[Sequence[Summary]]
    metric: Context[str]

    def title(self) -> str:
        return "Compare the models"

    def text(self) -> str:
        means, name = [each.mean for each in self.summaries], NAMES[self.metric]
        if not (top := best_of(means, self.metric)):
            return f"No model has a defined {name}, so none can be preferred."
        first = self.summaries[top[0]]
        said = f"For {name}, {direction(self.metric)}."
        if len(top) > 1:
            return f"{said} There is a tie at {shown(first.mean)} between {listed(self.best)}, so the first is taken."
        said += f" The best is {first.model}, at {shown(first.mean)}."
        gaps = [
            abs(mean - (first.mean or 0)) for place, mean in enumerate(means) if mean is not None and place != top[0]
        ]
        if not gaps or not first.std:
            return said
        verdict = (
            "so other folds could well reverse the order"
            if min(gaps) < first.std
            else "so the lead is a clear one on these folds"
        )
        return f"{said} Its lead is {min(gaps):~} and its own scores vary by {first.std:~}, {verdict}."

    def frames(self) -> Frames:
        ids = [f"model:{place}" for place in range(len(self.summaries))][::-1]
        bars = marks.bars("means", ids, [each.mean or 0 for each in self.summaries[::-1]], across=True)
        said, y = (
            "A bar for each model's mean score.",
            Axis("model", names=[str(each.model) for each in self.summaries[::-1]]),
        )
        plot = Plot(
            "models",
            "The models compared",
            said,
            Axis(f"mean {NAMES[self.metric]}"),
            y,
            [bars],
            height=110 + 24 * len(ids),
        )
        yield plot.frame(
            f"The best: {listed(self.best)}.",
            chosen=[f"model:{place}" for place in best_of([each.mean for each in self.summaries], self.metric)],
        )


def summarise(
    model: str | None, name: str, scores: Sequence[Number | None], variance: str, pooled: Number | None = None
) -> Steps[Summary]:
    plot, centre, std = ScorePlot(name, scores), mean_of(scores), spread_of(scores, variance)
    yield AverageScores(centre, scores, plot, pooled)
    if centre is not None and std is not None and len(known(scores)) > 1:
        yield Spread(std, centre, variance, plot)
    return Summary(model, list(scores), centre, std, pooled)
