from collections.abc import Sequence
from dataclasses import dataclass

from steptrace import limits
from steptrace.algorithms.classifiers._linear import Plane, sides_of, starting_weights
from steptrace.algorithms.classifiers.perceptron.ending import Classify, Finish
from steptrace.algorithms.classifiers.perceptron.steps import FEW, MorePasses, Pass, Scene, Start, Visit
from steptrace.algorithms.classifiers.perceptron.training import (
    MOST_CELLS,
    Outcome,
    Problem,
    Result,
    Settings,
    Slip,
    State,
    Trainer,
)
from steptrace.algorithms.common.hyperplane import linear_score
from steptrace.algorithms.common.scaling import Scaler, scaled
from steptrace.errors import InputError, quoted
from steptrace.inputs.dataset import Dataset, Row, numbers_in
from steptrace.maths.number import Number
from steptrace.maths.words import listed
from steptrace.trace.algorithm import Model
from steptrace.trace.flow import Steps, fold, section
lazy from steptrace.algorithms.classifiers.svm import problem, solver, task

_PATIENCE = 50
"""With no limit given, the passes after which it is worth asking whether any line would do."""
_OPENED = 30


def _worked_rows(size: int, number: int, corrected: list[int]) -> Sequence[int]:
    """The rows that get a step in pass `number`: at first all of a small table, and then only mistakes."""
    if number > _OPENED:
        return ()
    if size > FEW:
        return corrected[:3]
    return range(size) if number <= 2 else corrected


def _visits(scene: Scene, number: int, state: State, slips: Sequence[Slip]) -> Steps[None]:
    names, changes = scene.plane.data.names, dict(slips)
    for row in _worked_rows(len(names), number, list(changes)):
        before, state = state, changes.get(row, state)
        yield Visit(names[row], row in changes, row, before, state, scene)


def _hopeless(scene: Scene) -> bool:
    trainer = scene.trainer
    if not trainer.settings.fit_bias or len(set(trainer.signs)) < 2:
        return False
    hard = task.Task(problem.Settings.model_validate({}), scene.plane.original, Scaler({}), scene.sides)
    return solver.is_separable(hard) is False


def passes(scene: Scene) -> Steps[Finish]:
    trainer, epochs, data = scene.trainer, scene.trainer.settings.epochs, scene.plane.data
    most = min(MOST_CELLS // (len(data) * (len(data.features) + 2)), limits.ITERATIONS)
    patience = min(most, _PATIENCE if len(data) <= 200 else 10)
    state, total = trainer.first(), 0
    counts: list[int] = []
    began: dict[State, int] = {}
    outcome: Outcome = "stopped"
    for number in range(1, (epochs or most) + 1):
        if number > most:
            raise InputError(
                f"there is no clean pass within {most:,}, the limit on epochs for a table of this size", "epochs"
            )
        began.setdefault(state, number)
        slips = trainer.one_pass(state)
        before, state, total = state, slips[-1].after if slips else state, total + len(slips)
        counts.append(len(slips))
        heading = Pass(number, len(slips), total, before, state, slips[:FEW], scene)
        yield from section(_visits(scene, number, before, heading.slips), heading, f"pass-{number}")
        if not slips:
            outcome = "converged"
            break
        outcome = "cycle" if state in began else "stopped"
        if epochs is None and outcome == "stopped" and number == patience and _hopeless(scene):
            outcome = "not-separable"
        if epochs is None and outcome != "stopped":
            break
    *weights, bias = trainer.numbers(state)
    return Finish(outcome, tuple(weights), bias, counts, began.get(state, 0), state, scene)


@dataclass(frozen=True)
class Unit:
    end: Finish
    scaler: Scaler

    def activation(self, row: Row) -> Number:
        return linear_score(
            self.end.weights, numbers_in(self.scaler.row(self.end.scene.plane.original, row)), self.end.bias
        )

    def predict(self, row: Row) -> str:
        scene, score = self.end.scene, self.activation(row)
        return (
            scene.plane.data.labels[0]
            if scene.sign_rule and not score and len(scene.plane.data.classes) == 2
            else scene.sides[score < 0]
        )

    def score(self, row: Row, label: str) -> Number:
        return self.activation(row) * (1 if label == self.end.scene.sides[0] else -1)


def train(settings: Settings, data: Dataset, query: Row | None = None) -> Steps[Unit]:
    if len(data.classes) > 2 and settings.positive is None:
        raise InputError(
            f"the target {quoted(data.target.name)} has {len(data.classes)} classes ({listed(data.classes)}), but one"
            " unit tells only two apart. Name one as positive, to set it against the rest",
            "positive",
        )
    sides, start = sides_of(settings.positive, data.classes), (*starting_weights(settings.weights, data), settings.bias)
    scaler = yield from scaled(data, settings.scale, query)
    plane = Plane(scaler.dataset(data), data)
    scene = Scene(Trainer(settings, plane.data, start, sides[0]), plane, sides)
    yield Start(start[:-1], start[-1], scene)
    end = yield from fold(
        passes(scene), MorePasses, first=6 if len(data) <= FEW else 2, last=2 if len(data) <= FEW else 1
    )
    yield end
    return Unit(end, scaler)


def perceptron(problem: Problem) -> Steps[Result]:
    data, query = problem.dataset, problem.point()
    unit = yield from train(problem, data, query)
    end, prediction = unit.end, None
    if query:
        score = unit.activation(query)
        prediction = unit.predict(query) if score or problem.rule == "step" else None
        yield Classify(prediction, numbers_in(unit.scaler.row(data, query)), score, (*end.weights, end.bias), end.scene)
    tied = end.scene.sides if query and prediction is None else ()
    return Result(
        end.weights,
        end.bias,
        end.outcome == "converged",
        sum(end.counts),
        len(end.counts),
        end.outcome,
        prediction,
        tied,
    )


def fit(settings: Settings, data: Dataset) -> Steps[Model]:
    if len(data.classes) > 2:
        raise InputError(
            f"the target {quoted(data.target.name)} has {len(data.classes)} classes, but one perceptron can predict"
            " only two",
            "target",
        )
    return (yield from train(settings, data))
