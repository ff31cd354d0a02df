"""Trains a candidate on each split's training rows, and scores it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from random import Random
from typing import Any, Protocol, runtime_checkable

from steptrace.algorithms.common.components import Projection, principal_components
from steptrace.algorithms.common.components.work import kept
from steptrace.algorithms.common.effort import MOST_EFFORT, Meter, SpentError, spend
from steptrace.algorithms.common.residuals import WORKED
from steptrace.algorithms.common.scaling import Scaler, scaled
from steptrace.algorithms.common.validation import costs
from steptrace.algorithms.common.validation.candidates import Candidate
from steptrace.algorithms.common.validation.parts import part_of
from steptrace.algorithms.common.validation.problem import (
    MOST_CELLS,
    MOST_CUBES,
    MOST_FITS,
    MOST_PREDICTIONS,
    MOST_ROWS,
    MOST_STEPS,
    PCA_COST,
    Judging,
)
from steptrace.algorithms.common.validation.retelling import Reduce
from steptrace.algorithms.common.validation.scoring import ERRORS, Marked, mean_of
from steptrace.algorithms.common.validation.splits import Plan
from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset, Row
from steptrace.maths.formula import formula
from steptrace.maths.number import Number
from steptrace.maths.words import plural
from steptrace.trace.algorithm import Model
from steptrace.trace.flow import Event, Steps, section

_SHOWN_EVENTS = 2_000
"""Events times training rows: a fit that is no longer than this is kept, so that it can be shown."""
_SMALL_TABLE = 400
"""Cells. Up to this size a trial keeps its model, so that a step can say which neighbours voted."""
_LESS = "Use fewer folds, rows, settings or features"


class Poll(Protocol):
    @property
    def neighbours(self) -> Sequence[str]: ...
    @property
    def tied(self) -> Sequence[str]: ...


@runtime_checkable
class Polling(Protocol):
    """A model with no training to show, which keeps its training rows and answers by asking the nearest."""

    data: Dataset

    def poll(self, row: Row) -> Poll: ...


@dataclass(frozen=True, eq=False)
class Pipeline:
    train: Dataset
    scaler: Scaler
    projection: Projection | None
    model: Model

    def prepared(self, row: Row) -> Row:
        row = self.scaler.row(self.train, row)
        return self.projection.row(row) if self.projection else row

    def polls(self, rows: Sequence[Row]) -> list[Poll]:
        return [self.model.poll(self.prepared(row)) for row in rows] if isinstance(self.model, Polling) else []


@dataclass(frozen=True, eq=False)
class Trial:
    """One fit, and its test."""

    split: int
    trained: Sequence[int]
    tested: Sequence[int]
    test: Marked
    training: Number | None
    events: Sequence[Event]
    polls: Callable[[], list[Poll]]
    """Who voted on each test row, or nothing. It is worked out only if the trial is shown."""


@dataclass(frozen=True, eq=False)
class Run:
    """One candidate, over every split."""

    candidate: Candidate
    trials: Sequence[Trial]

    @property
    def scores(self) -> list[Number | None]:
        return [trial.test.score for trial in self.trials]

    @cached_property
    def mean(self) -> Number | None:
        return mean_of(self.scores)

    @cached_property
    def training(self) -> Number | None:
        return mean_of([trial.training for trial in self.trials])

    @property
    def pooled(self) -> Number | None:
        """One score of all the folds' predictions together."""
        tests = [trial.test for trial in self.trials]
        numeric = tests[0].metric in ERRORS
        actual = Column(
            "", [cell for test in tests for cell in (test.actual.cells if numeric else test.actual.labels)], numeric
        )
        return replace(tests[0], actual=actual, said=[each for test in tests for each in test.said]).score


@formula
def judged_on(train: Sequence[int], test: Sequence[int]) -> Sequence[int]:
    return test


def _prepare(train: Dataset, scale: str, count: int | None) -> Steps[tuple[Scaler, Projection | None, Dataset]]:
    scaler = yield from scaled(train, scale)
    data = scaler.dataset(train)
    if not count:
        return scaler, None, data
    projection = yield from principal_components(data, count)
    return scaler, projection, projection.dataset(data)


class Bench:
    """Runs trials for one problem, within the limits on work. `widths` are the features in each run, if not all."""

    def __init__(
        self,
        problem: Judging,
        plan: Plan,
        runs: int,
        at: str,
        predictions: int = 0,
        advice: str = "",
        widths: Sequence[int] = (),
    ) -> None:
        self.problem, self.plan, self.at, self.metric = problem, plan, at, problem.measure
        self.fits, self._done, self._steps = runs * len(plan.tests), 0, 0
        self.meter = Meter()
        predictions += runs * sum(map(len, plan.tests))
        reduced = any(each.reduction for each in problem.candidates)
        solves = reduced or any(each.regresses and each.learner.numeric(each.settings) for each in problem.candidates)
        self._small = len(problem.rows) * len(problem.rows.features) <= _SMALL_TABLE
        widths, splits = widths or [len(problem.rows.features)] * runs, len(plan.tests)
        for size, most, what in (
            (self.fits, MOST_FITS, "fits"),
            (self.fits * plan.most_rows, MOST_ROWS, "fits × rows"),
            (splits * plan.most_rows * sum(widths), MOST_CELLS // PCA_COST**reduced, "fits × rows × features"),
            (solves * splits * sum(width**3 for width in widths), MOST_CUBES, "fits × features³"),
            (predictions, MOST_PREDICTIONS, "predictions"),
        ):
            if size > most:
                raise InputError(f"this comes to {size:,} {what}, past the limit of {most:,}. {_LESS}{advice}", at)

    @cached_property
    def _rows(self) -> list[Row]:
        features = self.problem.rows.features
        return list(zip(*[each.numbers if each.numeric else each.cells for each in features], strict=True))

    def _pipeline(self, candidate: Candidate, train: Dataset) -> Steps[Pipeline]:
        settings, scale, count = candidate.settings, self.problem.scale, candidate.reduction
        if scale != "none" and not count and getattr(settings, "scale", None) == "none":
            settings, scale = settings.model_copy(update={"scale": scale}), "none"
        two_sided = len(self.plan.classes) == 2 and self.problem.sought in train.classes
        if two_sided and getattr(settings, "positive", "") is None:  # Or it could change from fold to fold.
            settings = settings.model_copy(update={"positive": self.problem.sought})
        preparing = _prepare(
            train, scale, count and min(kept(count, len(self.problem.rows.features)), len(train.features))
        )
        scaler, projection, data = yield from section(preparing, Reduce(), "pca") if count else preparing
        return Pipeline(train, scaler, projection, (yield from candidate.learner.fit(settings, data)))

    def _fitted(self, candidate: Candidate, train: Dataset) -> tuple[Pipeline, list[Event]]:
        steps, events, before = self._pipeline(candidate, train), [], self._steps
        most = max(30, _SHOWN_EVENTS // len(train))
        try:
            while True:
                event = next(steps)
                self._steps += 1
                if self._steps - before <= most:
                    events.append(event)
        except StopIteration as end:
            self._done += 1
            spend(costs.fitting(candidate, self.problem.rows, train, self._steps - before))
            return end.value, events if self._steps - before <= most else []

    def _asked(self, rows: Sequence[int], features: Sequence[int] | None) -> list[Row]:
        asked = [self._rows[row] for row in rows]
        return asked if features is None else [tuple([row[place] for place in features]) for row in asked]

    def _paced(self, points: Iterator[Row], count: int) -> Iterator[Row]:
        """Gives up as soon as the first predictions show that those of every split would be too much."""
        before = self.meter.spent
        for done, point in enumerate(points, 1):
            yield point
            spent = self.meter.spent - before
            if spent > MOST_EFFORT / 50 and spent / done * count * len(self.plan.tests) > MOST_EFFORT:
                raise SpentError

    def _mark(self, pipeline: Pipeline, rows: Sequence[int], features: Sequence[int] | None) -> Marked:
        model, positive = pipeline.model, self.problem.sought
        points = self._paced(map(pipeline.prepared, self._asked(rows, features)), len(rows))
        said: list[Any] = (
            [model.score(row, positive) for row in points] if self.metric == "auc" else list(map(model.predict, points))
        )
        return Marked(self.metric, positive, self.problem.rows.target.take(rows), said)

    def _trial(
        self, candidate: Candidate, split: int, size: int | None, features: Sequence[int] | None, stride: int
    ) -> Trial:
        rows, data = self.plan.train(split, size), self.problem.rows
        train = part_of(data if features is None else data.having([data.features[place] for place in features]), rows)
        if (distinct := len(set(rows))) < len(rows):
            copies = [f"{name} (copy {count})" for count, name in enumerate(train.names[distinct:], 1)]
            train = replace(train, names=[*train.names[:distinct], *copies], named=True)
        tested = judged_on(rows, self.plan.tests[split])
        try:
            with self.meter.running():
                pipeline, events = self._fitted(candidate, train)
                seen = Random(split).sample(rows, len(rows) // stride + 1) if stride > 1 else rows
                each = costs.predicting(candidate, train, self.problem.scale != "none")
                spend(each * (len(tested) + bool(stride) * len(seen)))
                training = self._mark(pipeline, seen, features).score if stride else None
                test = self._mark(pipeline, tested, features)
            polls = partial(pipeline.polls, self._asked(tested[:WORKED], features)) if self._small else list[Poll]
            return Trial(split, rows, tested, test, training, () if split else events, polls)
        except InputError as error:
            lone = len(self.plan.classes) > 1 and len(train.classes) == 1
            advice = '. Those rows are all of one class, which "stratify" or "shuffle" may mend' * lone
            raise candidate.blamed(
                error,
                f"{candidate.id}, trained on the {plural(len(rows), 'row')} of {self.plan.unit} {split + 1}: ",
                advice,
            ) from None

    def _too_slow(self, candidate: Candidate) -> InputError:
        return InputError(
            f"{plural(self.fits, 'fit')} of {candidate.id} and the predictions would pass the limit on work. {_LESS},"
            " or a quicker model",
            self.at,
        )

    def can_fit(self, candidate: Candidate, size: int) -> bool:
        """Whether the first `size` training rows of every split are enough for the model."""
        try:
            for split in range(len(self.plan.tests)):
                self._trial(candidate, split, size, None, 0)
        except InputError:
            return False
        except SpentError:
            raise self._too_slow(candidate) from None
        return True

    def run(
        self, candidate: Candidate, size: int | None = None, features: Sequence[int] | None = None, stride: int = 0
    ) -> Run:
        """Trains on the first `size` rows and those `features`. One in `stride` training rows is scored too."""
        trials, start = [], self.meter.spent
        for split in range(len(self.plan.tests)):
            before = self._steps
            try:
                trials.append(self._trial(candidate, split, size, features, stride))
            except SpentError:
                raise self._too_slow(candidate) from None
            each = self._steps - before
            if self._steps + each * (len(self.plan.tests) - split - 1) > MOST_STEPS or (
                self._done >= 20 and self._steps * self.fits > 2 * MOST_STEPS * self._done
            ):
                raise InputError(
                    f"one fit of {candidate.id} takes {each:,} steps, so {self.fits:,} fits would pass the limit of"
                    f" {MOST_STEPS:,} steps. {_LESS}, or a quicker model",
                    self.at,
                )
            if start + (self.meter.spent - start) / (split + 1) * len(self.plan.tests) > MOST_EFFORT or (
                self._done >= 20 and self.meter.spent * self.fits > 2 * MOST_EFFORT * self._done
            ):
                raise self._too_slow(candidate)
        return Run(candidate, trials)
