"""Splitting rows into a part to train on and a part to test on."""

from collections.abc import Iterator
from functools import cached_property
from math import floor
from random import Random
from typing import Annotated

from pydantic import Field

from steptrace.algorithms.common.choices import check_either
from steptrace.algorithms.common.validation import split_steps
from steptrace.algorithms.common.validation.examples import SORTED_FRUIT
from steptrace.algorithms.common.validation.split_steps import Layout, laid_out, some_rows, tally
from steptrace.algorithms.common.validation.splits import (
    BALANCE,
    HOW,
    Method,
    Plan,
    Resampling,
    Splitting,
    fold_sizes,
    held_out,
    is_measured,
    plan_of,
)
from steptrace.errors import InputError
from steptrace.inputs.fields import between
from steptrace.inputs.problem import Conventions
from steptrace.inputs.reading import Needs
from steptrace.inputs.tabular import TableProblem
from steptrace.maths.formula import original
from steptrace.maths.number import number
from steptrace.maths.words import rows, rows_word, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, each, fold
from steptrace.trace.step import Context, Frames, Record, Step

MOST_ROWS = 100_000
MOST_RESAMPLED = 500_000


class Problem(Splitting, TableProblem):
    rows: Annotated[int, between(2, MOST_ROWS)] | None = Field(None, description="How many rows, in place of a table.")
    method: Method = Field("holdout", description=HOW)
    resample: Resampling = Field("none", description=f"{BALANCE} Splits × resampled rows may reach {MOST_RESAMPLED:,}.")

    def needs(self) -> Needs:
        classes_alone = self.data is not None and len(self.data.columns) == 1 + (self.id is not None)
        return Needs("lenient", None if classes_alone else "lenient", keep_missing=not classes_alone)

    @cached_property
    def plan(self) -> Plan:
        check_either(self, "data", "rows", "data, a table, or rows, a count")
        if self.rows is not None:
            return plan_of(self.method, self, [str(row + 1) for row in range(self.rows)], None)
        data = self.dataset
        target = data.features[0] if data.outcome is None else data.outcome
        has_classes = not is_measured(target) or (self.needs_classes and len(target.levels) < len(target))
        plan = plan_of(self.method, self, data.names, target.labels if has_classes else None)
        if self.resample != "none" and (size := len(plan.tests) * plan.most_rows) > MOST_RESAMPLED:
            raise InputError(f"splits × resampled rows is {size:,}, past the limit of {MOST_RESAMPLED:,}", "resample")
        return plan


class Result(Record):
    test_rows: list[list[str]]
    splits: int
    train_sizes: list[int]
    train_rows: list[list[str]] | None
    """Only after resampling. Otherwise they are the rows that are not tested."""


class OneSplit(Step):
    kind = "one-split"
    split: int
    train_size: int
    layout: Context[Layout]

    def title(self) -> str:
        return f"Test on fold {self.split}" if len(self.layout.plan.tests) > 1 else "List the two parts"

    def text(self) -> str:
        plan = self.layout.plan
        test = plan.tests[self.split - 1]
        return sentences(
            f"Train on {some_rows(plan, sorted(plan.train(self.split - 1)))}, and test on {some_rows(plan, test)}.",
            1 < len(plan.classes) < len(plan.names) and f"The test holds {tally(plan.counts(test))}.",
        )

    def frames(self) -> Frames:
        return self.layout.at(self.split - 1)


class MoreSplits(Step):
    kind = "more-splits"
    first: int
    last: int

    def title(self) -> str:
        return f"Do the same for folds {self.first} to {self.last}"

    def text(self) -> str:
        return f"Each is the test in its turn, and the one before goes back among the training {rows_word()}."


def data_split(problem: Problem) -> Steps[Result]:
    plan = problem.plan
    layout = yield from laid_out(plan)
    trains = None if problem.resample == "none" else [plan.named(plan.train(i)) for i in range(len(plan.tests))]
    sizes = list(map(len, trains)) if trains else [len(plan.names) - len(test) for test in plan.tests]
    splits = each(*(OneSplit(split, size, layout) for split, size in enumerate(sizes, 1)))
    yield from fold(splits, lambda run: MoreSplits(run.first.split, run.last.split), first=4)
    return Result([plan.named(test) for test in plan.tests], len(plan.tests), sizes, trains)


def conclusion(problem: Problem, result: Result) -> str:
    first = f"trains on {rows(result.train_sizes[0])} and tests on {some_rows(problem.plan, problem.plan.tests[0])}."
    return f"There are {result.splits} splits. The first {first}" if result.splits > 1 else f"The split {first}"


def conventions(problem: Problem, result: Result) -> Conventions:
    yield from problem.plan.conventions()
    exact = held_out(number(len(problem.plan.names)), problem.test_share)
    if problem.plan.method == "holdout" and exact != floor(exact):
        yield "rounding", f"The share comes to {exact:~} {rows_word()}. Rounding down would test on {floor(exact)}."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    yield Ask(
        "train-size",
        "How many rows does the first split train on" + ", before resampling" * (problem.resample != "none") + "?",
        "Find the size of its test first.",
    )
    if not problem.shuffle and len(names := problem.plan.names) <= 24:
        yield Ask(
            ("result", "test_rows", 0),
            "Which rows does the first split test on?",
            "A holdout takes the last rows, and folds are blocks from the top. Stratifying does that within each"
            " class.",
            names,
            unordered=True,
            before="split-rows",
        )


def draft(random: Random) -> Draft:
    size = random.choice((11, 13, 14, 17, 19, 22, 23))
    if random.random() < 0.5:
        share = random.choice((20, 25, 30))
        return Draft(
            f"A table has {size} rows. Hold out the last {share}% for testing, rounding up.",
            {"rows": size, "test_share": share / 100},
        )
    folds = random.choice((3, 4, 5))
    return Draft(
        f"Cut {size} rows, in order, into {folds} folds. Earlier folds take any remainder.",
        {"rows": size, "method": "k-fold", "folds": folds},
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "parts-swapped",
        "The share is that of the test part, not of the training part.",
        "split-rows",
        lambda problem: {"test_share": 1 - problem.test_share},
    ),
    Mistake(
        "remainder-last",
        "The spare rows go to the earliest folds, not to the last ones.",
        "split-rows",
        swaps={fold_sizes: lambda size, folds: original(fold_sizes)(size, folds)[::-1]},
    ),
    Mistake(
        "not-stratified", "That ignores the classes. Split each class by itself.", "split-rows", {"stratify": False}
    ),
]
_FRUIT = {"data": SORTED_FRUIT, "method": "k-fold", "folds": 3}

ALGORITHM = Algorithm(
    title="Splitting data",
    summary="Decides which rows train a model and which test it: a holdout, k folds, or one row at a time.",
    formula="test size = ⌈n × share⌉, or about n/k in each of k folds",
    terms={
        "holdout": "Rows that are set aside once, for testing.",
        "fold": "One of k parts, each of which is the test in turn.",
        "stratify": "To split each class by itself, so that the parts have the same class shares.",
        "resample": "To repeat or drop training rows until the classes are level.",
        "oversampling": (
            "Repeating rows of the smaller classes. Unlike SMOTE, which is not offered, it invents no new rows."
        ),
    },
    references=[
        "Kohavi, A study of cross-validation and bootstrap for accuracy estimation and model selection, IJCAI 1995"
    ],
    examples={
        "holdout": {"rows": 12, "test_share": 0.2},
        "uneven-folds": {"rows": 11, "method": "k-fold", "folds": 3},
        "sorted-by-class": _FRUIT,
        "stratified": {**_FRUIT, "stratify": True},
        "oversampled": {"data": SORTED_FRUIT, "test_share": "1/3", "stratify": True, "resample": "over"},
    },
    problem=Problem,
    result=Result,
    work=data_split,
    steps=[split_steps, OneSplit, MoreSplits],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
