from dataclasses import dataclass, replace

import numpy as np

from steptrace.algorithms.classifiers._linear import Plane, check_size
from steptrace.algorithms.classifiers.lda.decision import Classify, DrawBoundary, SetThreshold
from steptrace.algorithms.classifiers.lda.direction import FindDirection, Project
from steptrace.algorithms.classifiers.lda.inverse import InvertScatter
from steptrace.algorithms.classifiers.lda.model import Classes, Discriminant, inverted, pooled, scatter_of
from steptrace.algorithms.classifiers.lda.pictures import Scene
from steptrace.algorithms.classifiers.lda.problem import MOST_CLASSES, MOST_FEATURES, Problem, Result, Settings
from steptrace.algorithms.classifiers.lda.scores import ClassFunctions, CompareScores
from steptrace.algorithms.classifiers.lda.spread import (
    ClassScatter,
    FindMeans,
    PoolForPriors,
    PoolScatter,
    ScatterOfEach,
)
from steptrace.algorithms.common.scaling import Scaler, scaled
from steptrace.algorithms.common.winners import leaders, verdict
from steptrace.errors import InputError, quoted
from steptrace.inputs.dataset import Dataset, Row, numbers_in
from steptrace.maths.linear import Matrix, SingularError, inner, transpose
from steptrace.maths.number import ONE, ZERO, Number
from steptrace.maths.words import plural
from steptrace.trace.algorithm import Model
from steptrace.trace.flow import Steps, each, section


def _singular(data: Dataset, within: Matrix, column: int) -> InputError:
    name, spare = quoted(data.features[column].name), len(data) - len(data.classes)
    if not within[column][column]:
        cause = f"{name} does not vary inside any class"
    elif spare < len(within):
        cause = (
            f"{plural(len(within), 'feature')} and {len(data.classes)} classes need at least"
            f" {len(within) + len(data.classes)} rows, and there are {len(data)}"
        )
    else:
        cause = f"inside every class, {name} follows exactly from the features before it"
    return InputError(
        f"the within-class scatter S_W is singular, so it has no inverse: {cause}. Leave a feature out, or add rows",
        "data",
    )


def _rescaled(matrix: Matrix, spreads: list[Number]) -> Matrix:
    return tuple(
        tuple([x / (a * b) for x, b in zip(line, spreads, strict=True)])
        for line, a in zip(matrix, spreads, strict=True)
    )


def _scaled(classes: Classes, model: Discriminant, data: Dataset, scaler: Scaler) -> tuple[Classes, Discriminant]:
    """Scaling the exact sums, and not the cells, keeps a singular matrix singular."""
    spreads = [scaler.shifts[column.name][1] for column in data.features]
    means = {label: numbers_in(scaler.row(data, mean)) for label, mean in classes.means.items()}
    inverse = _rescaled(model.inverse, [ONE / spread for spread in spreads])
    return (
        Classes(classes.sizes, means, [_rescaled(matrix, spreads) for matrix in classes.scatters]),
        replace(model, means=means, within=_rescaled(model.within, spreads), inverse=inverse),
    )


def from_table(settings: Settings, data: Dataset, scaler: Scaler) -> Steps[tuple[Scene, Matrix, Classes]]:
    """Also gives S_W as `scatter` defines it, and the classes before scaling."""
    parts = {label: data.take(rows) for label, rows in data.groups().items()}
    classes = unscaled = Classes(
        {label: len(part) for label, part in parts.items()},
        {label: tuple([column.mean for column in part.features]) for label, part in parts.items()},
        [scatter_of(part) for part in parts.values()],
    )
    divisors = classes.divisors(settings.scatter)
    if 0 in divisors:
        raise InputError(
            f"class {quoted(data.classes[divisors.index(0)])} has one row, so it has no sample covariance. Use"
            ' "scatter": "sum"',
            "scatter",
        )
    priors = classes.shares if settings.priors == "data" else settings.given_priors(data.classes)
    try:
        model = classes.discriminant(settings.scatter, priors)
    except SingularError as error:
        raise _singular(data, classes.summed, error.column) from None
    if scaler.shifts:
        classes, model = _scaled(classes, model, data, scaler)
        parts = {label: scaler.dataset(part) for label, part in parts.items()}
    scene = Scene(model, Plane(scaler.dataset(data), data), classes)
    yield FindMeans(classes.means, parts, scene)
    found = each(
        *[
            ClassScatter(label, matrix, part, scene)
            for (label, part), matrix in zip(parts.items(), classes.scatters, strict=True)
        ]
    )
    yield from found if len(parts) <= 3 else section(found, ScatterOfEach(scene))
    within = model.within if settings.scatter == "sum" else pooled(classes.scatters, divisors)
    yield PoolScatter(within, settings.scatter, classes, scene)
    if len(parts) > 2 and classes.mismatched(settings.scatter, priors):
        yield PoolForPriors(model.within, classes, scene)
    return scene, within, unscaled


def from_summary(problem: Problem) -> Steps[Scene]:
    means, within = problem.means, problem.within_scatter
    if means is None or within is None:
        raise InputError(
            "give a table in data, or else both means and within_scatter",
            "within_scatter" if means else "means" if within else "data",
        )
    if problem.priors == "data" or problem.scale != "none":
        field = "priors" if problem.priors == "data" else "scale"
        raise InputError(f"this setting of {field} needs a table, and only means are given", field)
    if within != transpose(within):
        raise InputError("within_scatter must be square and symmetric", "within_scatter")
    for label, mean in means.items():
        if len(mean) != len(within):
            raise InputError(
                f"the mean of {quoted(label)} has length {len(mean)}, but within_scatter has"
                f" {plural(len(within), 'row')}",
                "means",
                label,
            )
    try:
        inverse = inverted(within)
        np.linalg.cholesky([[entry.f for entry in line] for line in within])
    except SingularError:
        raise InputError("within_scatter is singular, so it has no inverse", "within_scatter") from None
    except np.linalg.LinAlgError:
        raise InputError(
            "within_scatter is not positive definite, so no data has this scatter", "within_scatter"
        ) from None
    scene = Scene(Discriminant(means, within, inverse, problem.given_priors(list(means)), ONE), None, None)
    yield FindMeans(means, None, scene)
    return scene


def discriminate(scene: Scene) -> Steps[None]:
    model = scene.model
    yield InvertScatter(model.inverse, scene)
    if len(model.means) > 2:
        weights, offsets = zip(*model.functions.values(), strict=True)
        yield ClassFunctions(
            dict(zip(model.means, weights, strict=True)), dict(zip(model.means, offsets, strict=True)), scene
        )
        return
    yield FindDirection(model.direction, model.unit_direction, scene)
    yield Project(dict(zip(model.means, model.centres, strict=True)), scene)
    yield SetThreshold(model.threshold, scene)
    if model.unit_direction is not None:
        yield DrawBoundary(scene)


def linear_discriminant(problem: Problem) -> Steps[Result]:
    if problem.data is None:
        scene = yield from from_summary(problem)
        query, within, classes = problem.point(scene.size), scene.model.within, None
    else:
        if problem.means or problem.within_scatter:
            raise InputError(
                "give either a table, or means and within_scatter, but not both",
                "means" if problem.means else "within_scatter",
            )
        data, query = problem.dataset, problem.point()
        check_size(data, MOST_CLASSES, MOST_FEATURES)
        scaler = yield from scaled(data, problem.scale, query)
        query = query and numbers_in(scaler.row(data, query))
        scene, within, classes = yield from from_table(problem, data, scaler)
    yield from discriminate(scene)
    model, scores = scene.model, scene.model.scores(query) if query else None
    prediction, tied = verdict(leaders(scores)) if scores else (None, ())
    if len(model.means) > 2:
        if query and scores:
            yield CompareScores(scores, leaders(scores), query, scene)
        return Result(model.means, within, None, None, None, None, scores, prediction, tied, classes)
    projection = None
    if query:
        projection = inner(model.direction, query)
        yield Classify(prediction, query, projection, scene)
    return Result(
        model.means,
        within,
        model.direction,
        model.unit_direction,
        model.threshold,
        projection,
        None,
        prediction,
        tied,
        classes,
    )


@dataclass(frozen=True)
class Fitted:
    model: Discriminant
    data: Dataset
    scaler: Scaler

    def _scores(self, row: Row) -> dict[str, Number]:
        return self.model.scores(numbers_in(self.scaler.row(self.data, row)))

    def predict(self, row: Row) -> str:
        return leaders(self._scores(row))[0]

    def score(self, row: Row, label: str) -> Number:
        """The class's lead over the best of the others."""
        scores = self._scores(row)
        return scores.pop(label) - max(scores.values()) if label in scores else ZERO


def fit(settings: Settings, data: Dataset) -> Steps[Model]:
    check_size(data, MOST_CLASSES, MOST_FEATURES)
    scaler = yield from scaled(data, settings.scale)
    scene, _, _ = yield from from_table(settings, data, scaler)
    yield from discriminate(scene)
    return Fitted(scene.model, data, scaler)
