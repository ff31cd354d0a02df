import numpy as np

from steptrace.algorithms.clustering._choosing import by_name, spread_out
from steptrace.algorithms.clustering._cloud import Cloud, cluster_names
from steptrace.algorithms.clustering._coordinates import Coordinates
from steptrace.algorithms.clustering._points import how_many, prepared, rows_meant
from steptrace.algorithms.clustering.k_means.assigning import Assign
from steptrace.algorithms.clustering.k_means.centres import MoreRounds, Start, Update
from steptrace.algorithms.clustering.k_means.lloyd import Assignment, assign, means
from steptrace.algorithms.clustering.k_means.problem import MOST_ROUNDS, MOST_WORK, Problem, Result
from steptrace.algorithms.clustering.k_means.scene import Scene
from steptrace.algorithms.clustering.k_means.scoring import Score
from steptrace.algorithms.common.distance import Metric
from steptrace.errors import InputError
from steptrace.inputs.column import FEW_ROWS
from steptrace.maths.functions import total
from steptrace.maths.linear import Matrix
from steptrace.maths.number import ZERO
from steptrace.trace.flow import Steps, fold


def k_means(problem: Problem) -> Steps[Result]:
    data = problem.dataset
    if problem.centres and problem.clusters:
        raise InputError("give centres or clusters to start from, not both", "clusters")
    field = "clusters" if problem.clusters else "centres"
    k = how_many(problem.k, problem.clusters or problem.centres, field, len(data))
    if k * len(data) * len(data.features) > MOST_WORK:
        raise InputError(f"rows × features × clusters is past the limit of {MOST_WORK:,}", "k")
    points = Coordinates(data, (yield from prepared(problem)))
    points.check(problem.measure)
    # On a line, a root only undoes the power.
    metric = Metric("manhattan") if len(data.features) == 1 and problem.measure.rooted else problem.measure
    scene = Scene(points, Cloud(data, points.data, cluster_names(k)), metric)
    yield (start := starting(problem, scene, k))
    first, last = (6, 3) if len(data) <= FEW_ROWS else (2, 1)
    loop = rounds(scene, start.centres, problem.iterations or MOST_ROUNDS)
    centres, found, count, converged = yield from fold(loop, MoreRounds.of, first, last)
    errors = tuple([points.squares(rows) if len(rows) else ZERO for rows in found.groups])
    sse = total(errors)
    yield Score(errors, sse, converged, count, centres, found, scene)
    return Result(centres, by_name(data.names, found.groups), sse, converged, count)


def rounds(scene: Scene, centres: Matrix, limit: int) -> Steps[tuple[Matrix, Assignment, int, bool]]:
    before: Assignment | None = None
    for count in range(1, limit + 1):
        found = assign(scene.points, centres, scene.metric)
        moved = np.flatnonzero(found.owners != (before.owners if before else -1))
        yield Assign(count, tuple(map(len, found.groups)), len(moved), moved, found, before, scene)
        if not len(moved):
            return centres, found, count, True
        centres = means(scene.points, found.groups, centres)
        yield Update(count, centres, found, scene)
        if centres == found.centres:
            return centres, found, count, True
        before = found
    return centres, found, limit, False


def starting(problem: Problem, scene: Scene, k: int) -> Start:
    points = scene.points
    if problem.centres:
        given = [problem.place(each, "centres", place) for place, each in enumerate(problem.centres)]
        return Start(tuple([points.scaled(point) for point in given]), [], [], scene)
    if problem.clusters:
        members: dict[tuple[str | int, ...], object] = {
            ("clusters", i, j): each for i, cluster in enumerate(problem.clusters) for j, each in enumerate(cluster)
        }
        found = iter(rows_meant(points.original, members))
        groups = [np.array([next(found) for _ in cluster]) for cluster in problem.clusters]
        return Start(tuple(map(points.mean, groups)), [], groups, scene)
    x = points.floats
    rows = spread_out(len(points.data), k, problem.seed, lambda row: ((x - x[:, row, None]) ** 2).sum(axis=0))
    return Start(tuple(map(points.point, rows)), rows, [], scene)
