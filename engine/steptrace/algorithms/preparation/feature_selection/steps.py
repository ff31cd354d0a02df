"""Explains the choice of features."""

from collections.abc import Sequence

from steptrace.algorithms.common.residuals import WORKED, cancels, summed
from steptrace.algorithms.common.validation.scoring import NAMES, best_of, direction, shown
from steptrace.algorithms.common.validation.steps import mean_line
from steptrace.algorithms.common.validation.trials import Run
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, mean, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term, terms
from steptrace.maths.words import column_name, listed, plural, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot


@formula
def variance_of(squares: V, divisor: V) -> V:
    return squares / divisor


def names(features: Sequence[str]) -> str:
    return listed(map(column_name, features), 8)


def bar_plot(name: str, title: str, label: str, values: dict[str, Number | None], first: Sequence[str]) -> Plot:
    """A bar for each feature, or for `first` and as many others as fit."""
    kept = set([*first, *(each for each in values if each not in first)][: table.MOST_ROWS])
    drawn = [each for each in reversed(values) if each in kept and values[each] is not None]
    bars = marks.bars("bars", [f"feature:{each}" for each in drawn], [values[each] or 0 for each in drawn], across=True)
    y = Axis("feature", names=[column_name(each) for each in drawn])
    return Plot(name, title, f"A bar for each feature: {label}.", Axis(label), y, [bars], height=100 + 20 * len(drawn))


class Variances(Step):
    kind = "variances"
    variances: dict[str, Number]
    data: Context[Dataset]
    sample: Context[bool]

    def title(self) -> str:
        return "Find each feature's variance"

    def text(self) -> str:
        flat = [name for name, each in self.variances.items() if not each]
        return sentences(
            f"A feature that hardly changes cannot tell one {rows_word(1)} from another. Variance measures that change:"
            " the mean squared distance from the feature's own mean.",
            self.sample and "As this is a sample variance, divide by n − 1 in place of n.",
            bool(flat) and f"Nothing varies at all in {names(flat)}.",
        )

    def working(self) -> Working:
        size = named("n", len(self.data))
        for column in self.data.features[:WORKED]:
            few = len(column) <= WORKED and not cancels(column.scatter(column), *column.extremes)
            squares = named("Σ(x − μ)²", column.scatter(column))
            if few:
                key = ("mean", column.name)
                yield summed(key, Name("μ({})", str(column)), mean(terms(column.numbers)), column.mean, *column.numbers)
                squares = total([(term(x) - named("μ", column.mean, key)) ** 2 for x in column.numbers])
            working, value = variance_of(squares, size - 1 if self.sample else size), self.variances[column.name]
            yield calc(("variance", column.name), Name("Var({})", str(column)), working, value, formula=not few)


_LIMITS = {
    "none": "and it depends on units: the same lengths in millimetres would have a far larger variance than in metres.",
    "min-max": "but after min-max scaling it no longer depends on units.",
    "z-score": (
        "and z-scores give every feature that varies the same variance, so it cannot rank them. Use min-max scaling for"
        " that."
    ),
}


class Filter(Step):
    kind = "filter"
    selected: list[str]
    threshold: Number | None
    variances: Context[dict[str, Number]]
    keep: Context[int | None]
    scale: Context[str]

    def title(self) -> str:
        return "Keep the features that vary"

    def text(self) -> str:
        dropped = [name for name in self.variances if name not in self.selected]
        level = [name for name in dropped if self.variances[name] == self.threshold and self.threshold]
        least = min((self.variances[name] for name in self.selected), default=None)
        tied = [name for name in dropped if least is not None and self.variances[name] == least]
        rule = [f"above {self.threshold}"] * (self.threshold is not None) + [f"among the top {self.keep}"] * bool(
            self.keep
        )
        return sentences(
            f"A feature stays if its variance is {listed(rule)}.",
            f"That keeps {names(self.selected)}, and drops {names(dropped)}.",
            bool(level) and f"Being exactly at the threshold is not enough for {names(level)}.",
            bool(tied) and f"There is a tie for the last place, which {names(tied)} lost by coming later.",
            f"This test never looks at the target, {_LIMITS[self.scale]}",
        )

    def frames(self) -> Frames:
        plot = bar_plot("variances", "Variance of each feature", "variance", dict(self.variances), self.selected[:10])
        ids = [id for mark in plot.marks if not callable(mark) for id in mark["ids"]]
        kept = [id for id in ids if id.removeprefix("feature:") in self.selected]
        line = (
            []
            if not self.threshold
            else [marks.line("threshold", (self.threshold, -0.5), (self.threshold, len(ids) - 0.5), dashed=True)]
        )
        yield plot.frame(
            f"Kept: {names(self.selected)}.", chosen=kept, muted=[id for id in ids if id not in kept], add=line
        )


class TryFeatures(Step):
    kind = "try-features"
    features: list[str]
    score: Number | None
    run: Context[Run]
    baseline: Context[bool]

    def title(self) -> str:
        return "Score all the features together" if self.baseline else f"Try {names(self.features)}"

    def text(self) -> str:
        name = NAMES[self.run.trials[0].test.metric]
        said = f"With {names(self.features)}, the mean {name} of {self.run.candidate} is {shown(self.score)}."
        return said + " Each removal is measured against this." * self.baseline

    def working(self) -> Working:
        return mean_line("mean", "score", self.run.scores)


class Round(Step):
    kind = "round"
    number: int
    scores: dict[str, Number | None]
    best: list[str]
    taken: bool
    before: Number | None
    held: Context[Sequence[str]]
    forward: Context[bool]
    metric: Context[str]
    worse: Context[bool]

    def title(self) -> str:
        change = f"{'Add' if self.forward else 'Remove'} {column_name(self.best[0])}" if self.taken else "Stop"
        return f"{change} in round {self.number}"

    def _shortfall(self) -> str:
        if not self.forward:
            return "Even that loses too much"
        gained = best_of([self.before, self.scores[self.best[0]]], self.metric) == [1]
        return "That gain does not pass the threshold" if gained else "That is no improvement"

    def text(self) -> str:
        best, score = column_name(self.best[0]), self.scores[self.best[0]]
        if self.forward:
            tried = (
                f"Try each remaining feature beside {names(self.held)}: what counts is what it adds to that."
                if self.held
                else (
                    f"Start with no features, and validate the model on each one alone. For {NAMES[self.metric]},"
                    f" {direction(self.metric)}."
                )
            )
        else:
            tried = f"Leave out each of {names(self.held)} in turn, to see which is missed least."
        return sentences(
            tried,
            f"The best {NAMES[self.metric]} is {shown(score)}, {'with' if self.forward else 'without'} {best}"
            + ("." if self.before is None else f", against {self.before:~} before."),
            len(self.best) > 1
            and f"It ties with {names(self.best[1:])}" + ", and the first in column order is taken" * self.taken + ".",
            not self.taken and f"{self._shortfall()}, so the search ends.",
            self.taken and not self.forward and score == self.before and "Nothing is lost, so the simpler model wins.",
            self.taken and self.worse and "The score gets worse, but keep asks for this step.",
        )

    def frames(self) -> Frames:
        label = f"{NAMES[self.metric]} {'with it added' if self.forward else 'without it'}"
        plot = bar_plot(f"round-{self.number}", f"Round {self.number}", label, self.scores, self.best[:1])
        top = min(sum(score is not None for score in self.scores.values()), table.MOST_ROWS) - 0.5
        line = (
            [] if self.before is None else [marks.line("before", (self.before, -0.5), (self.before, top), dashed=True)]
        )
        said = f"The best is {column_name(self.best[0])}." + " A dashed line marks the score before." * bool(line)
        yield plot.frame(said, chosen=[f"feature:{self.best[0]}"], add=line)


class MoreTries(Step):
    kind = "more-tries"
    size: int
    what: Context[str]

    def title(self) -> str:
        return f"Go through {self.size} more {self.what}"

    def text(self) -> str:
        return "Each is scored in the same way, on the same splits."


class Selected(Step):
    kind = "selected"
    selected: list[str]
    tried: int
    features: Context[int]
    perfect: Context[bool]

    def title(self) -> str:
        return "Give the selection"

    def text(self) -> str:
        subsets = f"{2**self.features - 1:,}" if self.features < 40 else "a vast number"
        return sentences(
            f"The search ends with {names(self.selected)}.",
            self.tried < 2**self.features - 1
            and not self.perfect
            and f"It scored {plural(self.tried, 'subset')} out of {subsets} and never undid a choice, so a better one"
            f" may exist.",
            f"These same tests chose the features, so judge the final model on fresh {rows_word()}.",
        )
