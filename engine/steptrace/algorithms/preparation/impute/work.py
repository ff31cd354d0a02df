"""Fills each gap from the known values in its group."""

from collections import Counter

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.preparation._sample import Sample
from steptrace.algorithms.preparation.impute.problem import Problem, Result
from steptrace.algorithms.preparation.impute.regression import regress
from steptrace.algorithms.preparation.impute.scene import Pool, Scene
from steptrace.algorithms.preparation.impute.steps import (
    DropRows,
    FillGaps,
    FindGaps,
    FindMode,
    FindTypical,
    MoreGroups,
)
from steptrace.maths.formula import formula
from steptrace.maths.number import Number
from steptrace.trace.flow import Steps, fold

type Fills = dict[int, str | Number]


def impute(problem: Problem) -> Steps[Result]:
    problem.check()
    names, gaps = problem.dataset.names, problem.gaps
    missing = tuple([names[row] for row in gaps])
    scene = Scene(problem.dataset, problem.searched, problem.groups, gaps)
    yield FindGaps(missing, problem.method, scene)
    if not gaps:
        return Result({}, ())
    if problem.method == "drop":
        yield DropRows(missing, scene)
        return Result({}, missing)
    fills = yield from fold(_each_pool(problem, scene), lambda run: MoreGroups(run.size), first=5)
    filled = {names[row]: fills.get(row) for row in gaps}
    yield FillGaps(problem.method, fills, scene, problem.predictors if problem.method == "regression" else [])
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
            fills.update((yield from regress(problem, pool, scene)))
            continue
        value: str | Number
        if problem.method == "mode":
            counts = Counter(map(known.value, range(len(known))))
            top = leaders(counts)
            value = top[0]
            yield FindMode(pool.group, value, counts, top, pool, scene, not fills)
        else:
            sample = Sample(known)
            value = known_mean(sample, len(pool.gaps)) if problem.method == "mean" else sample.median
            yield FindTypical(pool.group, problem.method, value, sample, pool, scene, not fills)
        fills.update(dict.fromkeys(pool.gaps, value))
    return fills
