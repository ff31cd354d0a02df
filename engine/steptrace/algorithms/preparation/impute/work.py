"""Fills each gap from the known values in its group."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.preparation._sample import Sample
from steptrace.algorithms.preparation.impute.problem import Problem, Result
from steptrace.algorithms.preparation.impute.steps import (
    DropRows,
    FillGaps,
    FindGaps,
    FindMode,
    FindTypical,
    FitRegression,
    MoreGroups,
    Pool,
    Scene,
)
from steptrace.algorithms.regression.linear_regression import ALGORITHM as LEAST_SQUARES
from steptrace.errors import InputError, quoted
from steptrace.inputs.dataset import Dataset
from steptrace.maths.formula import formula
from steptrace.maths.number import ONE, ZERO, Number
from steptrace.trace.algorithm import Model
from steptrace.trace.flow import Steps, answer, fold

Fills: TypeAlias = dict[int, str | Number]


def impute(problem: Problem) -> Steps[Result]:
    problem.check()
    column, names = problem.gappy, problem.dataset.names
    gaps = [row for row, cell in enumerate(column.cells) if cell is None]
    missing = tuple([names[row] for row in gaps])
    scene = Scene(problem.dataset, column, problem.groups, gaps)
    yield FindGaps(missing, problem.method, scene)
    if not gaps:
        return Result({}, ())
    if problem.method == "drop":
        yield DropRows(missing, scene)
        return Result({}, missing)
    fills = yield from fold(_each_pool(problem, scene), lambda run: MoreGroups(run.size), first=5)
    filled = {names[row]: fills.get(row) for row in gaps}
    yield FillGaps(problem.method, fills, scene)
    return Result(filled, ())


def _pools(problem: Problem) -> list[Pool]:
    """The groups that have both a gap and something to fill it from."""
    cells, predictors = problem.gappy.cells, problem.predictors if problem.method == "regression" else []
    pools: dict[str | None, Pool] = {}
    for row, group in enumerate([None] * len(cells) if problem.groups is None else problem.groups.labels):
        if (group is not None or problem.groups is None) and all(each.cells[row] is not None for each in predictors):
            pool = pools.setdefault(group, Pool(group, [], []))
            (pool.gaps if cells[row] is None else pool.donors).append(row)
    return [pool for pool in pools.values() if pool.gaps and pool.donors]


@formula
def known_mean(known: Sample, gaps: int) -> Number:
    """The gaps count for nothing, in the total or in the divisor."""
    return known.mean


def _each_pool(problem: Problem, scene: Scene) -> Steps[Fills]:
    fills: Fills = {}
    for pool in _pools(problem):
        known = problem.gappy.take(pool.donors)
        if problem.method == "regression":
            fills.update((yield from _regress(problem, pool, scene)))
            continue
        value: str | Number
        if problem.method == "mode":
            counts = Counter(map(known.value, range(len(known))))
            top = leaders(counts)
            value = top[0]
            yield FindMode(pool.group, value, counts, top, pool, scene)
        else:
            sample = Sample(known)
            value = known_mean(sample, len(pool.gaps)) if problem.method == "mean" else sample.median
            yield FindTypical(pool.group, problem.method, value, sample, pool, scene)
        fills.update(dict.fromkeys(pool.gaps, value))
    return fills


def _regress(problem: Problem, pool: Pool, scene: Scene) -> Steps[Fills]:
    learner, data = LEAST_SQUARES.learner, problem.dataset
    assert learner is not None
    table = Dataset(data.names, tuple(problem.predictors), problem.gappy, data.named)
    try:
        model = answer(learner.fit(learner.settings(), table.take(pool.donors)))
    except InputError as error:
        where = "" if pool.group is None else f" in group {quoted(pool.group)}"
        cause = str(error).split(". ")[0]
        raise InputError(
            f"the regression cannot be fitted to the complete rows{where}: {cause}. Choose other features, or another"
            " method",
            "method",
        ) from None
    width = len(table.features)
    intercept = _predicted(model, [ZERO] * width)
    slopes = {
        column.name: _predicted(model, [ONE if i == j else ZERO for i in range(width)]) - intercept
        for j, column in enumerate(table.features)
    }
    predictions = {row: _predicted(model, table.point(row)) for row in pool.gaps}
    yield FitRegression(pool.group, intercept, slopes, predictions, table, pool, scene)
    return dict(predictions)


def _predicted(model: Model, point: Sequence[Number]) -> Number:
    found = model.predict(tuple(point))
    assert isinstance(found, Number)
    return found.as_decimal()
