"""OneR: the best rule on a single feature."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from steptrace.algorithms.classifiers.rules.problem import MOST_RULES, Condition, Rule
from steptrace.algorithms.common.bars import bar_chart
from steptrace.algorithms.common.winners import leaders
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import total
from steptrace.maths.names import Name
from steptrace.maths.terms import term
from steptrace.maths.words import column_name, listed, plural, rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.axes import Axis


class Branch(NamedTuple):
    condition: Condition
    counts: dict[str, int]

    @property
    def rule(self) -> Rule:
        return Rule.of([self.condition], leaders(self.counts)[0])

    @property
    def errors(self) -> int:
        return sum(self.counts.values()) - max(self.counts.values())


@formula
def fewest(errors: dict[str, int]) -> tuple[str, ...]:
    return leaders({name: -count for name, count in errors.items()})


def branches_of(data: Dataset, place: int) -> list[Branch]:
    """One for each category, or two at the best cut of a number. Too many categories give none."""
    column, classes = data.features[place], data.classes
    if not column.numeric:
        pairs = Counter(zip(column.cells, data.labels, strict=True))
        levels = column.levels if len(column.levels) <= MOST_RULES else ()
        return [
            Branch(Condition(column.name, "=", level, place), {label: pairs[level, label] for label in classes})
            for level in levels
        ]
    order = np.argsort(column.floats, kind="stable")
    below = np.eye(len(classes), dtype=int)[data.target.code_array[order]].cumsum(axis=0)
    cuts = np.flatnonzero(np.diff(column.floats[order]))
    if not len(cuts):
        return [
            Branch(
                Condition(column.name, "=", column.number(0), place),
                dict(zip(classes, below[-1].tolist(), strict=True)),
            )
        ]
    best = cuts[(below[cuts].max(axis=1) + (below[-1] - below[cuts]).max(axis=1)).argmax()]
    cut = ((column.number(int(order[best])) + column.number(int(order[best + 1]))) / 2).as_decimal()
    low, high = (dict(zip(classes, counts.tolist(), strict=True)) for counts in (below[best], below[-1] - below[best]))
    return [
        Branch(Condition(column.name, "<=", cut, place), low),
        Branch(Condition(column.name, ">", cut, place), high),
    ]


class TryFeature(Step):
    kind = "try-feature"
    feature: str
    errors: int
    branches: Context[Sequence[Branch]]
    data: Context[Dataset]

    def title(self) -> str:
        return f"Try {column_name(self.feature)}: {plural(self.errors, 'error')}"

    def text(self) -> str:
        first, tied = (
            self.branches[0].condition,
            [each.condition for each in self.branches if len(leaders(each.counts)) > 1],
        )
        return sentences(
            first.op == "<="
            and (
                "Of all the cuts halfway between neighbouring values, the first with the fewest errors is at"
                f" {first.value}."
            ),
            f"Each group of {rows_word()} gets its commonest class:"
            f" {listed([f'{spoken(each.rule.then)} where {each.condition}' for each in self.branches], 4)}.",
            (
                f"The others in each group are errors, {self.errors} of {len(self.data)} in all."
                if self.errors
                else "Every group is pure, so there are no errors."
            ),
            bool(tied)
            and (
                f"There is a tie where {listed(tied, 3)}, so the first class is taken; the errors are the same either"
                " way."
            ),
            len(self.branches) == len(self.data) > 2
            and f"But every {rows_word(1)} has its own value, so this only memorises the table.",
        )

    def working(self) -> Working:
        yield calc(
            ("errors", self.feature),
            Name("errors({})", column_name(self.feature)),
            total([term(each.errors) for each in self.branches]),
            self.errors,
        )

    def frames(self) -> Frames:
        classes, said = (
            self.data.classes[: table.MOST_COLUMNS - 3],
            f"The classes counted for each value of {column_name(self.feature)}.",
        )
        lines = [
            table.row(str(i), [each.condition, *(each.counts[label] for label in classes), each.rule.then, each.errors])
            for i, each in enumerate(self.branches)
        ]
        chosen = [
            table.cell(str(i), classes.index(each.rule.then) + 1)
            for i, each in enumerate(self.branches)
            if each.rule.then in classes
        ]
        yield table.Table(
            f"counts-{self.branches[0].condition.place}",
            column_name(self.feature),
            said,
            ["", *classes, "then", "errors"],
            lines,
        ).frame(said, chosen=chosen)


class ChooseFeature(Step):
    kind = "choose-feature"
    feature: str
    errors: dict[str, int]
    data: Context[Dataset]

    def title(self) -> str:
        return f"Keep the rule on {column_name(self.feature)}"

    def text(self) -> str:
        best, least = fewest(self.errors), self.errors[self.feature]
        label, count = Counter(self.data.labels).most_common(1)[0]
        skipped = [column for column in self.data.features if column.name not in self.errors]
        return sentences(
            f"OneR gives each feature its own best rule, and keeps the one with the fewest errors: {least} in"
            f" {rows(len(self.data))}.",
            (
                f"There is a tie between {listed(map(column_name, best))}, so the first is taken."
                if len(best) > 1
                else f"That is {column_name(self.feature)}."
            ),
            f"Always answering {spoken(label)} would make {len(self.data) - count}, so the rule"
            f" {'does better than' if least < len(self.data) - count else 'is no better than'} ignoring the features.",
            bool(skipped) and f"With more than {MOST_RULES} values, {listed(skipped)} was not tried.",
        )

    def frames(self) -> Frames:
        shown = sorted(self.errors, key=self.errors.__getitem__)[: table.MOST_COLUMNS]
        said = (
            "The errors of each feature's rule:"
            f" {listed([f'{column_name(name)} {self.errors[name]}' for name in shown])}."
        )
        bars = {f"feature:{name}": self.errors[name] for name in shown}
        x, y = Axis("", names=list(map(column_name, shown))), Axis("errors", low=0, whole=True)
        plot = bar_chart("errors", "Errors by feature", said, bars, x, y)
        yield plot.frame(said, chosen=[f"feature:{self.feature}"] * (self.feature in shown))


class TryFeatures(Step):
    kind = "try-features"
    features: int

    def title(self) -> str:
        return "Try each feature"

    def text(self) -> str:
        return (
            f"Each of the {self.features} features gets the best rule that uses it alone, and its errors are counted."
        )
