"""The best split of one node."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Annotated

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.common.bars import bar_chart
from steptrace.algorithms.common.choices import check_either
from steptrace.algorithms.common.examples import PLAY_TENNIS, table_of
from steptrace.algorithms.common.winners import best_few
from steptrace.algorithms.trees import _scoring
from steptrace.algorithms.trees._common import EXAMS, SPLIT_MISTAKES, small_table, split_conventions
from steptrace.algorithms.trees._criteria import Criterion, Tally, joined
from steptrace.algorithms.trees._search import MOST_VALUES, Search, SplitSettings
from steptrace.algorithms.trees._splits import Contest, groupings
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Count
from steptrace.inputs.labels import find
from steptrace.inputs.reading import Needs
from steptrace.inputs.tabular import TableProblem
from steptrace.maths.number import ZERO, Number
from steptrace.maths.words import column_name, listed, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Record, Step
from steptrace.trace.views.axes import Axis

_MOST_BARS = 8
_Few = Field(min_length=1, max_length=MOST_VALUES)
Counts = Annotated[dict[str, Annotated[dict[str, Count], _Few]], _Few]


class Problem(SplitSettings, TableProblem):
    counts: dict[str, Counts] | None = Field(
        None, min_length=1, max_length=limits.COLUMNS, description="In place of data: {feature: {value: {class: n}}}."
    )

    def needs(self) -> Needs:
        return Needs(target="numbers" if self.regresses else "lenient")


class Result(Record):
    impurity: Number
    gains: dict[str, Number]
    feature: str | None
    threshold: Number | None
    branches: list[str]
    tied: list[str]


def best_split(problem: Problem) -> Steps[Result]:
    check_either(problem, "data", "counts")
    contest = _from_counts(problem, problem.counts) if problem.counts else Search(problem.dataset, problem).at_root()
    yield from _scoring.scoring(contest)
    names = problem.counts or [column.name for column in problem.dataset.features]
    gains = dict.fromkeys(names, ZERO) | {each.feature: each.leaders[0].score for each in contest.candidates}
    yield Choose(gains, contest)
    if not contest.candidates:
        return Result(contest.impurity, gains, None, None, [], [])
    best, *others = contest.winners
    return Result(
        contest.impurity,
        gains,
        best.feature,
        best.threshold,
        best.branches,
        [each.feature for each in contest.winners if others],
    )


def _from_counts(problem: Problem, counts: Mapping[str, Counts]) -> Contest:
    if problem.regresses:
        raise InputError(f"{problem.criterion} needs the numbers themselves: give data, not counts", "criterion")
    classes: list[str] = []
    for label in dict.fromkeys(label for values in counts.values() for mix in values.values() for label in mix):
        classes += [label] * (find(label, classes) is None)
        if len(classes) > MOST_VALUES:
            raise InputError(f"counts has more classes than the limit of {MOST_VALUES}", "counts")
    criterion = Criterion(problem.criterion, classes)

    def tally(mix: Mapping[str, int]) -> Tally:
        return tuple(mix.get(find(label, mix) or label, 0) for label in classes)

    tallies = {name: {value: tally(mix) for value, mix in values.items()} for name, values in counts.items()}
    (first, whole), *others = [(name, joined(list(values.values()))) for name, values in tallies.items()]
    if not any(whole):
        raise InputError("every count is 0, so there is nothing to split", "counts", first)
    for name, own in others:
        if own != whole:
            cause = f"add up to {criterion.mix(own)}, but those of {quoted(first)} to {criterion.mix(whole)}"
            raise InputError(
                f"every feature must count the same rows: the counts of {quoted(name)} {cause}", "counts", name
            )
    found = {
        name: groupings(name, values, criterion, problem.splits == "binary", 1) for name, values in tallies.items()
    }
    return Contest(
        criterion,
        whole,
        [each for each in found.values() if each],
        [name for name in found if not found[name]],
    )


class Choose(Step):
    kind = "choose-split"
    gains: dict[str, Number]
    contest: Context[Contest]

    def title(self) -> str:
        return "Choose the split"

    def text(self) -> str:
        contest, idle = self.contest, self.contest.idle
        sizes = {each.feature: len(each.leaders[0].children) for each in contest.candidates}
        widest = (
            bool(sizes)
            and contest.criterion.name != "gain-ratio"
            and sizes[contest.winners[0].feature] > 2 * min(sizes.values())
        )
        return sentences(
            bool(idle) and f"No split is possible on {listed(map(column_name, idle))}, where nothing varies.",
            _scoring.verdict_on(contest) if sizes else "So the node has to be a leaf.",
            widest and "Beware that many small branches look pure by chance; gain-ratio corrects for that.",
        )

    def frames(self) -> Frames:
        names, score = best_few(self.gains, _MOST_BARS), self.contest.criterion.score
        bars = {f"feature:{name}": self.gains[name] for name in names}
        said = (
            f"A bar for the {score} of each feature:"
            f" {listed(f'{column_name(name)} {self.gains[name]}' for name in names)}."
        )
        x, y = Axis("", names=list(map(column_name, names))), Axis(score, 0, 1.2 * max(bars.values()).f or 1)
        chosen = (
            [f"feature:{split.feature}" for split in self.contest.winners[:1] if split.feature in names]
            if self.contest.candidates
            else []
        )
        labels = [f"{gain:~}" for gain in bars.values()]
        yield bar_chart("gains", "The features compared", said, bars, x, y, labels=labels, height=240).frame(
            said, chosen=chosen
        )


def conclusion(problem: Problem, result: Result) -> str:
    if result.feature is None:
        return "No feature can split these rows."
    at = "" if result.threshold is None else f" at {result.branches[0].removeprefix('≤ ')}"
    tie = f" It ties with {listed(map(column_name, result.tied[1:]))}." if result.tied else ""
    return f"Split on {column_name(result.feature)}{at}, whose score {result.gains[result.feature]:=}.{tie}"


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    yield Ask("impurity", "What is the impurity before any split?", "Use the target column alone.")
    if result.feature is not None:
        for name in dict.fromkeys((next(iter(result.gains)), result.feature)):
            yield Ask(
                ("result", "gains", name),
                f"What does splitting on {name} score?",
                "Find each branch's impurity, and weight it by its size.",
                before="try-feature",
            )
        yield Ask(
            ("result", "feature"),
            "Which feature is best to split on?",
            "Compare their scores.",
            list(result.gains),
            before="choose-split",
        )


def draft(random: Random) -> Draft:
    return Draft(
        "Find the information gain of each feature, in bits, and the best feature to split on.",
        {"data": small_table(random)},
    )


def suits(problem: Problem, result: Result) -> bool:
    low, high = sorted(gain.f for gain in result.gains.values())
    return low > 0.03 and high - low > 0.1 and high < result.impurity.f - 0.1


ALGORITHM = Algorithm(
    title="The best split",
    summary="Scores every feature of one node by how much it lowers the impurity, and picks the best.",
    formula="gain = H(node) − Σ (nᵢ/n) × H(branchᵢ)",
    terms={
        "gain": "The impurity of a node less the weighted impurity of its branches.",
        "threshold": "The value at which a numeric feature is cut.",
        "split information": "The entropy of the branches' sizes, by which gain ratio divides.",
    },
    references=["Quinlan, Induction of decision trees, Machine Learning 1, 1986"],
    examples={
        "play-tennis": {"data": PLAY_TENNIS},
        "thresholds": {"data": EXAMS, "criterion": "gini"},
        "gain-ratio": {"data": PLAY_TENNIS, "criterion": "gain-ratio", "features": ["day", "outlook", "humidity"]},
        "binary": {"data": PLAY_TENNIS, "criterion": "gini", "splits": "binary", "features": ["outlook", "wind"]},
        "from-counts": {"counts": {"size": {"small": {"sold": 4, "unsold": 1}, "large": {"sold": 1, "unsold": 2}}}},
        "regression": {"data": table_of("area, rent; 30, 9; 40, 10; 55, 17; 60, 18; 80, 21"), "criterion": "variance"},
    },
    problem=Problem,
    result=Result,
    work=best_split,
    steps=[_scoring, Choose],
    conclusion=conclusion,
    conventions=lambda problem, _: split_conventions(problem, problem.data and problem.dataset),
    practice=Practice(asks, SPLIT_MISTAKES, draft, suits, unordered=["branches"]),
)
