from collections.abc import Sequence
from dataclasses import dataclass

from steptrace.algorithms.classifiers._linear import Plane, check_size, sides_of, starting_weights
from steptrace.algorithms.classifiers.logistic_regression.ending import Trained
from steptrace.algorithms.classifiers.logistic_regression.model import (
    MOST_CLASSES,
    Logistic,
    Objective,
    Problem,
    Result,
    Settings,
)
from steptrace.algorithms.classifiers.logistic_regression.pictures import Scene
from steptrace.algorithms.classifiers.logistic_regression.query import ApplySoftmax, ApplyThreshold, FindScores, Squash
from steptrace.algorithms.classifiers.logistic_regression.training import (
    FindGradient,
    FindLoss,
    PredictRows,
    Update,
    UpdateWeights,
)
from steptrace.algorithms.common.descent import Outcome, Slope, descend
from steptrace.algorithms.common.effort import spend
from steptrace.algorithms.common.optimisers import Optimiser
from steptrace.algorithms.common.scaling import Scaler, scaled
from steptrace.algorithms.common.winners import leaders, verdict
from steptrace.errors import InputError
from steptrace.inputs.dataset import Dataset, Row, numbers_in
from steptrace.inputs.labels import key_of, positive_class
from steptrace.limits import COLUMNS
from steptrace.maths.functions import ln
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name, sub
from steptrace.maths.number import ZERO, Number
from steptrace.maths.words import plural
from steptrace.trace.algorithm import Model
from steptrace.trace.flow import Steps, answer

_BUDGET = 3e9
"""In rough nanoseconds."""


def starting_model(settings: Settings, classes: Sequence[str], data: Dataset | None) -> Logistic:
    count, given = 1 if len(classes) == 2 else len(classes), settings.weights
    lines: Sequence[Vector | None] = [line for line in given or () if isinstance(line, tuple)]
    if not lines:
        shared = tuple([weight for weight in given or () if isinstance(weight, Number)])
        lines = [shared or None] * (1 if any(shared) else count)
    if len(lines) != count:
        wanted = "one list of weights" if count == 1 else f"a row of weights for each, and not {len(lines)}"
        raise InputError(f"{len(classes)} classes need {wanted}", "weights")
    weights = [starting_weights(line, data) if data else line or () for line in lines]
    if len(set(map(len, weights))) > 1:
        raise InputError("the rows of weights differ in length", "weights")
    biases = settings.bias if isinstance(settings.bias, tuple) else (settings.bias,) * count
    if len(biases) != count:
        raise InputError(f"bias has length {len(biases)}, but the model has {plural(count, 'row')} of weights", "bias")
    return Logistic(classes, tuple([each for w, b in zip(weights, biases, strict=True) for each in (*w, b)]))


@dataclass(frozen=True)
class Fitted:
    model: Logistic
    threshold: Number
    scene: Scene | None = None
    scaler: Scaler | None = None
    loss: Number | None = None
    outcome: Outcome | None = None

    def point(self, row: Row) -> Vector:
        return numbers_in(self.scaler.row(self.scene.plane.original, row) if self.scaler and self.scene else row)

    def top(self, row: Row) -> tuple[str, ...]:
        """Decided on the scores, which stay apart where probabilities round to 0 or 1."""
        classes, scores = self.model.classes, self.model.scores(self.point(row))
        if not self.model.binary:
            return leaders(dict(zip(classes, scores, strict=True)))
        if self.threshold == 1:
            return (classes[1],)
        return leaders({classes[0]: scores[0], classes[1]: ln(self.threshold / (1 - self.threshold))})

    def predict(self, row: Row) -> str:
        top = self.top(row)
        return next((label for label in (self.scene.plane.data.classes if self.scene else ()) if label in top), top[0])

    def score(self, row: Row, label: str) -> Number:
        return self.model.probabilities(self.point(row)).get(label, ZERO)


def train(settings: Settings, data: Dataset, query: Row | None = None) -> Steps[Fitted]:
    check_size(data, MOST_CLASSES, COLUMNS, fewest=1)
    sides = sides_of(settings.positive, data.classes)
    model = starting_model(settings, data.classes if len(data.classes) > 2 else sides, data)
    each_update = 1e5 + 5e3 * len(model.point) + len(data) * (100 * len(model.units) + 2 * len(model.point))
    most = int(_BUDGET / each_update)
    if settings.updates > most:
        raise InputError(
            f"iterations is {settings.updates:,}, past the limit of {most:,} for a table of this size", "iterations"
        )
    spend((settings.updates + 1) * each_update / 1000)
    scaler = yield from scaled(data, settings.scale, query)
    plane = Plane(scaler.dataset(data), data)
    scene = Scene(Objective(settings, plane.data, model.classes), plane)

    def slope_at(point: Vector, number: int) -> Steps[Slope]:
        here = Logistic(model.classes, point)
        slope = scene.objective.slope(here)
        if not all(each.finite for each in (slope.value, *slope.gradient)):
            raise InputError("the loss overflows: use a smaller learning rate, or scale the features", "learning_rate")
        yield PredictRows(number, here, scene)
        yield FindLoss(slope.value, here, scene)
        if number:
            yield FindGradient(slope.gradient, slope, scene)
        return slope

    if not settings.updates:
        return Fitted(model, settings.threshold, scene, scaler, (yield from slope_at(model.point, 0)).value)
    run = yield from descend(
        model.point,
        slope_at,
        Optimiser(settings.rate),
        settings.updates,
        lambda move: UpdateWeights(move, scene),
        Update,
        first_open=True,
    )
    model, losses = Logistic(model.classes, run.point), [*run.values, answer(slope_at(run.point, 0)).value]
    outcome = run.ending_at(losses[-1])
    yield Trained(outcome, losses, model, scene)
    return Fitted(model, settings.threshold, scene, scaler, losses[-1], outcome)


def _given(problem: Problem) -> Fitted:
    if problem.weights is None or problem.query is None:
        raise InputError("give weights and a query, or a table to train on", "query" if problem.weights else "weights")
    if problem.iterations or problem.scale != "none":
        raise InputError(f"data is missing: {'training' if problem.iterations else 'scaling'} needs a table", "data")
    positive = problem.positive or "1"
    classes = [positive, "0" if key_of(positive) == "1" else f"not {positive}"]
    if isinstance(problem.weights[0], tuple):
        classes = [str(place + 1) for place in range(len(problem.weights))]
    return Fitted(starting_model(problem, classes, None), problem.threshold)


def logistic_regression(problem: Problem) -> Steps[Result]:
    fitted = _given(problem) if problem.data is None else (yield from train(problem, problem.dataset, problem.point()))
    model, probability, probabilities = fitted.model, None, None
    top: tuple[str, ...] = ()
    if query := problem.point(len(model.units[0]) - 1):
        x, top = fitted.point(query), fitted.top(query)
        scores, probabilities = tuple(model.scores(x)), model.probabilities(x)
        yield FindScores(
            scores,
            x,
            fitted.scene.plane.features if fitted.scene else [Name(f"x{sub(i + 1)}") for i in range(len(x))],
            model,
            problem.scale != "none",
        )
        if model.binary:
            probability = probabilities[model.classes[0]]
            squash = Squash(probability, scores[0], model.classes[0])
            yield squash
            yield ApplyThreshold(verdict(top)[0], problem.threshold, squash)
        else:
            probability = probabilities[positive_class(problem.positive, model.classes) if problem.positive else top[0]]
            yield ApplySoftmax(probabilities, top, scores)
    weights, biases = tuple([unit[:-1] for unit in model.units]), tuple([unit[-1] for unit in model.units])
    prediction, tied = verdict(top)
    return Result(
        tuple(model.classes),
        weights[0] if model.binary else weights,
        biases[0] if model.binary else biases,
        probability,
        probabilities,
        prediction,
        tied,
        fitted.loss,
        fitted.outcome,
    )


def fit(settings: Settings, data: Dataset) -> Steps[Model]:
    return (yield from train(settings, data))
