"""Learning curves: how the scores change as a model is given more rows."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import floor
from random import Random
from typing import Annotated

from pydantic import Field

from steptrace.algorithms.common.validation import split_steps, steps
from steptrace.algorithms.common.validation.curves import curves
from steptrace.algorithms.common.validation.examples import RENTS, STUDENTS, noisy_line, scored_on_training
from steptrace.algorithms.common.validation.problem import Candidate, Validating
from steptrace.algorithms.common.validation.scoring import NAMES, best_of, merit, shown
from steptrace.algorithms.common.validation.steps import judging_conventions, mean_line, set_out, told
from steptrace.algorithms.common.validation.trials import Bench, Run
from steptrace.errors import InputError
from steptrace.inputs.fields import Positive
from steptrace.inputs.problem import Conventions
from steptrace.inputs.table import Table
from steptrace.maths.calculation import calc
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named
from steptrace.maths.words import plural, rows, rows_word, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Practice
from steptrace.trace.flow import Steps, fold, section
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views.axes import Axis


class Problem(Validating):
    data: Table
    sizes: Annotated[list[Positive], Field(min_length=1, max_length=50)] | None = Field(
        None, description="How many training rows to use: counts, or shares up to 1. By default, five even steps."
    )

    @cached_property
    def counts(self) -> list[int]:
        most = len(self.rows) - max(map(len, self.plan.tests))
        if self.sizes is None:
            return sorted({-(-most * fifth // 5) for fifth in range(1, 6)})
        if max(self.sizes) <= 1 and min(self.sizes) < 1:
            return [max(1, floor(share * most)) for share in self.sizes]
        for place, size in enumerate(self.sizes):
            if size != floor(size):
                raise InputError(
                    f"sizes holds {size}, but must be all whole numbers, or all shares up to 1", "sizes", place
                )
            if size > most:
                raise InputError(
                    f"sizes holds {size}, but a split has only {plural(most, 'row')} to train on", "sizes", place
                )
        return [floor(size) for size in self.sizes]


class Curve(Record):
    model: str
    sizes: list[int]
    train: list[Number | None]
    validation: list[Number | None]


class Result(Curve):
    """With several models, the first fields are those of the best at the largest size."""

    models: list[Curve]


class TrySize(Step):
    kind = "try-size"
    size: int
    train: Number | None
    validation: Number | None
    run: Context[Run]
    problem: Context[Problem]

    def title(self) -> str:
        return f"Train on {rows(self.size)}"

    def text(self) -> str:
        metric, plan = self.problem.measure, self.problem.plan
        perfect = self.train == (0 if metric == "mse" else 1)
        return sentences(
            f"Each {plan.unit} keeps its whole test, but trains on only the first {self.size} of its training"
            f" {rows_word()}.",
            f"The mean {NAMES[metric]} is {shown(self.train)} on those, and {shown(self.validation)} on the held-out"
            f" {rows_word()}.",
            perfect
            and self.train != self.validation
            and "The perfect training score shows only that the model can remember what it was given.",
            len(plan.classes) > 1
            and len(plan.counts(plan.train(0, self.size))) == 1
            and f"The first {plan.unit} meets only one class, so it has no other answer to give.",
        )

    def working(self) -> Working:
        yield from mean_line("train", "training score", [trial.training for trial in self.run.trials])
        yield from mean_line("validation", "validation score", self.run.scores)


class MoreSizes(Step):
    kind = "more-sizes"
    first: int
    last: int

    def title(self) -> str:
        return f"Go on from {self.first} to {rows(self.last)}"

    def text(self) -> str:
        return "Each size adds a point to both curves in the same way."


class ReadCurves(Step):
    kind = "read-curves"
    gap: Number | None
    curve: Context[Curve]
    runs: Context[Sequence[Run]]
    problem: Context[Problem]

    def title(self) -> str:
        return "Read the gap between the curves"

    def _ends(self) -> list[int]:
        """The places of the largest size and of the next."""
        sizes = self.curve.sizes
        return [sizes.index(size) for size in sorted(set(sizes), reverse=True)[:2]]

    def text(self) -> str:
        curve, metric, (last, *before) = self.curve, self.problem.measure, self._ends()
        train, validation = curve.train[last], curve.validation[last]
        if train is None or validation is None or self.gap is None:
            return (
                "At the largest size a score is undefined, so there is no gap to read. Try larger folds, or another"
                " metric."
            )
        target = self.problem.rows.target
        # An error has units, so it is judged against that of always guessing the mean.
        unit = target.scatter(target) / len(target) if metric == "mse" else ratio(1)
        shortfall, wide = train if metric == "mse" else 1 - train, self.gap * 10 > unit
        if wide:
            meaning = (
                f"That is a wide gap: the model does much better on {rows_word()} that it has seen, so it overfits"
                " (high variance). More data or a simpler model should narrow it."
            )
        elif shortfall * 5 > unit:
            meaning = (
                f"The model is weak even on its training {rows_word()}, and not much worse on new ones, so it underfits"
                " (high bias). More data will not help much; a richer model or better features may."
            )
        else:
            meaning = (
                "The training score is good and validation is not far behind, so what the model has learnt carries"
                f" over to new {rows_word()}."
            )
        earlier = curve.validation[before[0]] if before else None
        trend = ""
        if earlier is not None:
            trend = (
                f"Validation was still improving at the end, from {earlier:~}."
                if merit(validation, metric) > merit(earlier, metric)
                else f"The last {rows_word()} added did not improve validation, which was {earlier:~} before."
            )
        scale = f"For scale, always guessing the mean would give {unit:~}." * (metric == "mse")
        return sentences(
            f"With {rows(curve.sizes[last])}, the {NAMES[metric]} is {train:~} in training and {validation:~} in"
            " validation.",
            scale,
            meaning,
            trend,
        )

    def working(self) -> Working:
        last = self._ends()[0]
        train, validation = self.curve.train[last], self.curve.validation[last]
        if train is not None and validation is not None:
            seen, unseen = named("training", train), named("validation", validation)
            yield calc("gap", "gap", unseen - seen if self.problem.measure == "mse" else seen - unseen, formula=True)

    def frames(self) -> Frames:
        plot = curves(
            "curves",
            "Learning curves",
            Axis(f"training {rows_word()}", whole=True),
            NAMES[self.problem.measure],
            self.curve.sizes,
            self.runs,
        )
        yield plot.frame(
            f"Both scores against the number of training {rows_word()}. They end with a gap of {shown(self.gap)}."
        )


class CurveOfModel(Step):
    kind = "curve-of-model"
    model: str
    validation: Number | None

    def title(self) -> str:
        return f"Draw the curves of {self.model}"

    def text(self) -> str:
        return (
            "Every model meets the same splits and sizes. This one ends with a validation score of"
            f" {shown(self.validation)}."
        )


def learning_curve(problem: Problem) -> Steps[Result]:
    sizes, metric, several = problem.counts, problem.measure, len(problem.candidates) > 1
    trained = len(problem.candidates) * len(problem.plan.tests) * sum(sizes)
    bench = Bench(problem, problem.plan, len(sizes) * len(problem.candidates), "sizes", trained)
    layout = yield from set_out(problem, problem.plan)
    last = sizes.index(max(sizes))

    def grow(candidate: Candidate, runs: list[Run]) -> Steps[None]:
        for place, size in enumerate(sizes):
            runs.append(run := bench.run(candidate, size, stride=1))
            heading = TrySize(size, run.training, run.mean, run, problem)
            yield from section(told(run, layout, brief=several or place != last), heading, f"size-{place + 1}")

    def draw(candidate: Candidate) -> Steps[Curve]:
        runs: list[Run] = []
        yield from fold(grow(candidate, runs), lambda run: MoreSizes(run.first.size, run.last.size), first=4)
        curve = Curve(str(candidate), sizes, [run.training for run in runs], [run.mean for run in runs])
        train, validation = curve.train[last], curve.validation[last]
        gap = None if train is None or validation is None else merit(train, metric) - merit(validation, metric)
        yield ReadCurves(gap, curve, runs, problem)
        return curve

    found = []
    for place, candidate in enumerate(problem.candidates, 1):
        one = draw(candidate)
        found.append(
            (
                yield from (
                    section(one, lambda curve: CurveOfModel(curve.model, curve.validation[last]), f"model-{place}")
                    if several
                    else one
                )
            )
        )
    best = found[next(iter(best_of([curve.validation[last] for curve in found], metric)), 0)]
    return Result(best.model, sizes, best.train, best.validation, found if several else [])


def conclusion(problem: Problem, result: Result) -> str:
    last = result.sizes.index(max(result.sizes))
    return (
        f"Trained on {rows(result.sizes[last])}, {result.model} has a mean {NAMES[problem.measure]} of"
        f" {shown(result.train[last])} in training and {shown(result.validation[last])} in validation."
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield from judging_conventions(problem, problem.plan)
    yield (
        "sizes",
        f"A size n takes the first n training {rows_word()} of each split, and each curve is the mean over the splits.",
    )
    yield (
        "reading",
        (
            "As rules of thumb, a gap above 0.1 is called wide, and a training score more than 0.2 from perfect weak."
            " MSE is first divided by the variance of the target."
        ),
    )


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    for place in () if result.models else range(min(len(result.sizes), 2)):
        if result.validation[place] is not None:
            yield Ask(
                f"size-{place + 1}/validation",
                f"What is the validation score after training on {plural(result.sizes[place], 'row')}?",
                "Train on only the first rows, but score the whole test.",
            )
    if result.train[0] is not None and not result.models:
        yield Ask(
            "size-1/train",
            "What is the training score at the first size?",
            "Score the very rows that the model was trained on.",
        )


def draft(random: Random) -> Draft:
    return Draft(
        "Hold out the last four rows. Train 1-nearest-neighbour on the first two rows, and then on the first six, and"
        " score it by accuracy. Of equally near rows, the earlier counts.",
        {
            "data": noisy_line(random, 10),
            "model": {"algorithm": "knn", "k": 1},
            "method": "holdout",
            "test_share": 0.4,
            "sizes": [2, 6],
        },
    )


ALGORITHM = Algorithm(
    title="Learning curve",
    summary="Shows whether more data would help, by scoring a model trained on more and more of the rows.",
    formula="gap(n) = training score(n) − validation score(n)",
    terms={
        "high variance": "The model follows its training rows too closely: the curves stay apart.",
        "high bias": "The model is too simple: the curves meet at a poor score.",
    },
    references=["Abu-Mostafa, Magdon-Ismail and Lin, Learning from Data, 2012, section 2.3"],
    examples={
        "straight-line": {"data": RENTS, "model": {"algorithm": "linear-regression"}, "folds": 4, "sizes": [2, 4, 6]},
        "overfitting": {"data": STUDENTS, "model": {"algorithm": "knn", "k": 1}, "folds": 3, "sizes": [2, 5, 8]},
        "underfitting": {
            "data": STUDENTS,
            "model": {"algorithm": "decision-tree", "max_depth": 0},
            "folds": 3,
            "sizes": [2, 4, 8],
        },
    },
    problem=Problem,
    result=Result,
    work=learning_curve,
    steps=[split_steps, steps, TrySize, MoreSizes, ReadCurves, CurveOfModel],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks, [scored_on_training("try-size")], draft, lambda _, result: result.validation[0] != result.validation[1]
    ),
)
