from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from steptrace.algorithms.clustering._choosing import spread_out
from steptrace.algorithms.clustering._cloud import Cloud, cluster_names
from steptrace.algorithms.clustering._coordinates import Coordinates, numbers, vector
from steptrace.algorithms.clustering._points import Place, Points, how_many, prepared, table_field
from steptrace.algorithms.clustering.gaussian_mixture.expectation import Expect
from steptrace.algorithms.clustering.gaussian_mixture.maximisation import Maximise, MoreRounds
from steptrace.algorithms.clustering.gaussian_mixture.mixture import Mixture, flat
from steptrace.algorithms.clustering.gaussian_mixture.pictures import Scene
from steptrace.algorithms.clustering.gaussian_mixture.steps import Finish, Start
from steptrace.errors import InputError
from steptrace.inputs.fields import (
    NonNegative,
    NumberRows,
    Numbers,
    Positive,
    Probability,
    Seed,
    between,
    default,
)
from steptrace.inputs.table import Table
from steptrace.maths.functions import Array, total
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import INFINITY, Number, inexact
from steptrace.trace.flow import Steps, fold
from steptrace.trace.step import Record

MOST_COMPONENTS = 30
MOST_ROUNDS = 300
MOST_FEATURES = 50
MOST_WORK = 300_000_000
WORK = "(rows + 10 × features) × (features + 2) × components × iterations"
SETTLED = 1e-8
"""The gain in log-likelihood, for each row, below which EM has converged."""
_Each = Field(min_length=1, max_length=MOST_COMPONENTS)
Outcome = Literal["converged", "stopped", "collapsed"]


class Problem(Points):
    data: Table = table_field(f"At most {MOST_FEATURES} features, and {MOST_WORK:,} for {WORK}.")
    means: Annotated[list[Place], _Each] | None = Field(
        None, description="The starting means: coordinates in the table's units, or names of rows."
    )
    covariances: Annotated[list[NumberRows | Numbers | Positive], _Each] | None = Field(
        None, description="For each component a matrix, its diagonal or one variance. By default, the data's variances."
    )
    weights: Annotated[list[Probability], _Each] | None = Field(
        None, description="The starting weights. By default, equal."
    )
    k: Annotated[int, between(1, MOST_COMPONENTS)] | None = Field(
        None, description="How many components, if no means are given."
    )
    iterations: Annotated[int, between(1, 1000)] | None = Field(
        None, description=f"How many rounds. By default, until the likelihood settles, or {MOST_ROUNDS}."
    )
    regularise: NonNegative = default(0, "Added to every new variance, so that no component can collapse.")
    seed: Seed = Field(0, description="Picks the starting means, if none are given.")

    def units_matter(self) -> bool:
        return False


class Result(Record):
    means: Matrix
    covariances: tuple[Matrix, ...]
    weights: Vector
    responsibilities: Matrix
    log_likelihood: Number
    outcome: Outcome
    rounds: int


def gaussian_mixture(problem: Problem) -> Steps[Result]:
    data = problem.dataset
    k, limit = how_many(problem.k, problem.means, "means", len(data)), problem.iterations or MOST_ROUNDS
    if len(data.features) > MOST_FEATURES:
        raise InputError(f"{len(data.features)} features are past the limit of {MOST_FEATURES}", "features")
    if (len(data) + 10 * len(data.features)) * (len(data.features) + 2) * k * limit > MOST_WORK:
        raise InputError(f"{WORK} is past the limit of {MOST_WORK:,}", "iterations")
    points = Coordinates(data, (yield from prepared(problem)))
    scene = Scene(points, Cloud(data, points.data, cluster_names(k, "component")))
    mixture = starting_mixture(problem, points, k)
    yield Start(problem.means is None, problem.covariances is None, mixture, scene)
    before, mixture, history, outcome = yield from fold(
        rounds(problem, mixture, scene, limit),
        lambda run: MoreRounds(run.first.round, run.last.round, not problem.regularise),
        4,
        1,
    )
    likelihood = INFINITY if outcome == "collapsed" else inexact(history[-1])
    count = len(history) - (outcome != "collapsed")
    yield Finish(outcome, count, likelihood, tuple(history), before, mixture, scene)
    covariances = tuple(map(numbers, mixture.covariances))
    return Result(
        numbers(mixture.means),
        covariances,
        vector(mixture.weights),
        numbers(before.responsibilities),
        likelihood,
        outcome,
        count,
    )


def _collapsed(mixture: Mixture, sizes: Array, regularised: bool) -> list[int]:
    """The components with no spread in some direction: beside the data's, and if regularised, beside their own too."""
    return [
        place
        for place, each in enumerate(mixture.covariances)
        if flat(each, np.where(sizes > 0, sizes, 1e-100)) and (not regularised or flat(each, np.sqrt(each.diagonal())))
    ]


def rounds(
    problem: Problem, mixture: Mixture, scene: Scene, limit: int
) -> Steps[tuple[Mixture, Mixture, list[float], Outcome]]:
    history = [float(mixture.log_densities.sum())]
    sizes = np.hypot(mixture.x.std(axis=0), 1e-8 * np.abs(mixture.x).max(axis=0))
    for count in range(1, limit + 1):
        yield Expect(count, mixture, scene)
        before, mixture = mixture, mixture.refitted(problem.regularise.f)
        collapsed = _collapsed(mixture, sizes, bool(problem.regularise))
        yield Maximise(count, problem.regularise, collapsed, before, mixture, scene)
        if collapsed:
            return before, mixture, history, "collapsed"
        history.append(float(mixture.log_densities.sum()))
        if (settled := abs(history[-1] - history[-2]) < SETTLED * len(mixture.x)) and problem.iterations is None:
            break
    return before, mixture, history, "converged" if settled else "stopped"


def starting_mixture(problem: Problem, points: Coordinates, k: int) -> Mixture:
    x = points.data.floats
    for field, given in (("covariances", problem.covariances), ("weights", problem.weights)):
        if given is not None and len(given) != k:
            raise InputError(f"{field} lists {len(given)}, but needs one for each component: {k}", field)
    if problem.weights and abs((whole := total(problem.weights)).f - 1) > 1e-9:
        raise InputError(f'the weights add up to {whole}, but must add up to 1. For a third, write "1/3"', "weights")
    if problem.means is None:
        means = x[spread_out(len(x), k, problem.seed, lambda row: ((x - x[row]) ** 2).sum(axis=1))]
    else:
        means = np.array(
            [points.scaled(problem.place(each, "means", place)) for place, each in enumerate(problem.means)],
            dtype=float,
        )
    if problem.covariances is None:
        variances = (
            np.array([each.scatter(each).f for each in points.original.features])
            / len(x)
            / np.array(points.spreads, dtype=float) ** 2
            + problem.regularise.f
        )
        if not variances.all():
            raise InputError(
                f"{points.original.features[int(variances.argmin())].name} never varies, so no bell curve fits it."
                " Leave it out with features, or set regularise",
                "data",
            )
        covariances = np.array([np.diag(variances)] * k)
    else:
        spreads = np.array(points.spreads, dtype=float)
        covariances = (
            np.array([_matrix(each, len(spreads), place) for place, each in enumerate(problem.covariances)])
            / spreads
            / spreads[:, None]
        )
    mixture = Mixture(
        x, np.array(problem.weights, dtype=float) if problem.weights else np.full(k, 1 / k), means, covariances
    )
    if not np.isfinite(mixture.log_densities.sum()):
        raise InputError(
            "a row lies so many standard deviations from every mean that its density is lost", "covariances"
        )
    return mixture


def _matrix(given: Matrix | Vector | Number, size: int, place: int) -> Array:
    found = np.array(given, dtype=float)
    found = found * np.eye(size) if found.ndim == 0 else np.diag(found) if found.ndim == 1 else found
    if found.shape != (size, size):
        raise InputError(
            f"covariance {place + 1} is {len(found)} × {len(found[0])}, but must be {size} × {size}, like the features",
            "covariances",
            place,
        )
    if (found != found.T).any() or (found.diagonal() <= 0).any() or flat(found, np.sqrt(found.diagonal())):
        raise InputError(
            f"covariance {place + 1} must be symmetric and positive definite: a bell curve needs some spread in every"
            " direction",
            "covariances",
            place,
        )
    return found
