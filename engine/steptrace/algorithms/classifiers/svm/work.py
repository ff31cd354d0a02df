from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from steptrace.algorithms.classifiers._linear import Plane, sides_of
from steptrace.algorithms.classifiers.svm.boundary import BuildBoundary, ChooseBias, FindMargin
from steptrace.algorithms.classifiers.svm.check import CheckConstraints, MeasureSlack
from steptrace.algorithms.classifiers.svm.dual import BUDGET, Overlap
from steptrace.algorithms.classifiers.svm.equations import (
    DotProducts,
    Eliminate,
    PickSupport,
    SolveEquations,
    StateProblem,
    WriteEquations,
)
from steptrace.algorithms.classifiers.svm.machine import Machine
from steptrace.algorithms.classifiers.svm.outcomes import Classify, CompareFits, FitAll, FitMachine, MorePairs, Vote
from steptrace.algorithms.classifiers.svm.overlap import NotSeparable
from steptrace.algorithms.classifiers.svm.pictures import Scene
from steptrace.algorithms.classifiers.svm.problem import Pair, Problem, Result, Settings
from steptrace.algorithms.classifiers.svm.solver import is_separable, solution
from steptrace.algorithms.classifiers.svm.system import System
from steptrace.algorithms.classifiers.svm.task import Task
from steptrace.algorithms.common.scaling import Scaler, scaled
from steptrace.algorithms.common.winners import leaders, verdict
from steptrace.errors import InputError, quoted
from steptrace.inputs.dataset import Dataset, Row, numbers_in
from steptrace.maths.linear import Vector
from steptrace.maths.number import ZERO, Number, number
from steptrace.trace.algorithm import Model
from steptrace.trace.flow import Steps, each, fold, section


@dataclass(frozen=True)
class Fit:
    sides: tuple[str, str]
    found: Machine | Overlap
    plane: Plane
    result: Result


def two_classes(task: Task, query: Vector | None, view: str) -> Steps[Fit]:
    plane, names = Plane(task.data, task.original, view), task.original.names
    yield StateProblem(*task.sides, task, plane)
    machine = solution(task)
    if isinstance(machine, Overlap):
        yield NotSeparable.of(machine, task, plane)
        return Fit(task.sides, machine, plane, Result(False, None, None, None, (), None, None, None, None, ()))
    scene, support = Scene(machine, plane), tuple([names[row] for row in machine.support])
    yield PickSupport(support, scene)
    if machine.free:
        system = System(scene)
        yield DotProducts(system)
        yield WriteEquations(system)
        solved = SolveEquations({names[row]: alpha for row, alpha in machine.free.items()}, machine.b, system)
        rounds = len(machine.free) if system.by_hand else 0
        yield from section(each(*[Eliminate(place, system) for place in range(rounds)]), solved)
    else:
        yield ChooseBias(machine.bias_range[0][1], machine.bias_range[1][1], machine.b, scene)
    yield BuildBoundary(machine.w, machine.b, scene)
    yield CheckConstraints(scene)
    separable = all(machine.placed(row) > 0 for row in machine.inside) or is_separable(task)
    if machine.c is not None:
        yield MeasureSlack(machine.slack, separable, scene)
    yield FindMargin(machine.margin, scene)
    score = prediction = None
    if query is not None:
        score = machine.score(query)
        prediction = machine.side(score)
        yield Classify(prediction, query, score, scene)
    alphas = dict.fromkeys(names, ZERO) | {names[row]: alpha for row, alpha in machine.alphas.items()}
    slacks = {names[row]: slack for row, slack in machine.slacks.items()}
    tied = task.sides if score is not None and prediction is None else ()
    return Fit(
        task.sides,
        machine,
        plane,
        Result(separable, machine.w, machine.b, machine.margin, support, alphas, slacks, score, prediction, tied),
    )


def one_against_one(
    settings: Settings, data: Dataset, scaler: Scaler, query: Vector | None, view: str, classes: Sequence[str]
) -> Steps[list[Fit]]:
    groups, fits = data.groups(), []
    pairs = list(combinations(classes, 2))
    for place, pair in enumerate(pairs, 1):
        sides = pair[::-1] if settings.positive and sides_of(settings.positive, data.classes)[0] == pair[1] else pair
        task = Task(
            settings,
            data.take(sorted(groups[pair[0]] + groups[pair[1]])),
            scaler,
            (sides[0], sides[1]),
            2 * BUDGET / len(pairs),
        )

        def heading(fit: Fit, task: Task = task) -> FitMachine:
            return FitMachine("Fit {} against {}".format(*task.sides), fit.result.prediction, fit.found, fit.plane)

        fits.append((yield from section(two_classes(task, query, f"{view}-{place}"), heading, f"pair-{place}")))
    return fits


def many_classes(
    settings: Settings, data: Dataset, scaler: Scaler, query: Vector | None, view: str, classes: Sequence[str]
) -> Steps[tuple[list[Fit], Result]]:
    fits = yield from fold(one_against_one(settings, data, scaler, query, view, classes), MorePairs.of, first=5)
    found, results = [fit.found for fit in fits], [fit.result for fit in fits]
    votes = None
    top: tuple[str, ...] = ()
    if query is not None and not any(isinstance(each, Overlap) for each in found):
        cast = Counter(result.prediction for result in results)
        votes = {label: cast[label] for label in data.classes}
        top = leaders(votes)
    yield Vote(votes, top, found, Plane(scaler.dataset(data), data, view), query)
    support = {name for result in results for name in result.support_vectors}
    answers = {result.separable for result in results}
    separable = False if False in answers else None if None in answers else True
    pairs = tuple(
        [
            Pair(*fit.sides, r.separable, r.w, r.b, r.margin, r.support_vectors)
            for fit, r in zip(fits, results, strict=True)
        ]
    )
    ordered = tuple([name for name in data.names if name in support])
    return fits, Result(
        separable, None, None, None, ordered, None, None, None, *(verdict(top) if top else (None, ())), pairs
    )


def fit_all(
    settings: Settings, data: Dataset, scaler: Scaler, query: Vector | None, view: str, classes: Sequence[str]
) -> Steps[tuple[list[Fit], Result]]:
    """`classes` gives their order, which leaving out a row must not change."""
    sides = sides_of(settings.positive, classes)
    if len(data.classes) > 2:
        return (yield from many_classes(settings, data, scaler, query, view, classes))
    fit = yield from two_classes(Task(settings, data, scaler, sides), query, view)
    return [fit], fit.result


def _moved(before: Machine | Overlap, after: Machine | Overlap, row: int) -> bool:
    if isinstance(before, Overlap) or isinstance(after, Overlap):
        return type(before) is not type(after)
    if before.exact and after.exact:
        return (
            any(before.placed(each + (each >= row)) != after.placed(each) for each in range(len(after.places)))
            or before.margin != after.margin
        )
    return not np.allclose(np.delete(before.places, row), after.places, rtol=1e-7, atol=1e-7)


def leaving_out(problem: Problem, name: str, scaler: Scaler, query: Vector | None) -> Steps[Result]:
    data = problem.dataset
    row = data.index(name, "leave_out")
    if data.labels.count(data.labels[row]) == 1:
        raise InputError(
            f"row {data.names[row]} is the only one of class {quoted(data.labels[row])}, so without it that class has"
            " no boundary",
            "leave_out",
        )
    rest = data.take([each for each in range(len(data)) if each != row])
    whole = yield from section(
        fit_all(problem, data, scaler, None, "all", data.classes),
        lambda done: FitAll(
            done[1].support_vectors, data.called(row), done[0][0].found if len(done[0]) == 1 else None, done[0][0].plane
        ),
        "all",
    )
    fits, result = yield from fit_all(problem, rest, scaler, query, "plot", data.classes)
    for before, after in zip(whole[0], fits, strict=True):
        if data.labels[row] in before.sides:
            place = before.plane.original.names.index(data.names[row])
            moved = _moved(before.found, after.found, place)
            yield CompareFits(
                data.names[row],
                moved,
                before.result.margin,
                after.result.margin,
                place,
                before.found,
                after.found,
                before.plane,
                " to {} against {}".format(*before.sides) * (len(fits) > 1),
            )
    return result


def support_vector_machine(problem: Problem) -> Steps[Result]:
    data, given = problem.dataset, problem.point()
    problem.check(data)
    scaler = yield from scaled(data, problem.scale, given)
    query = given and numbers_in(scaler.row(data, given))
    if problem.leave_out is not None:
        return (yield from leaving_out(problem, problem.leave_out, scaler, query))
    return (yield from fit_all(problem, data, scaler, query, "plot", data.classes))[1]


@dataclass(frozen=True)
class Machines:
    machines: Sequence[Machine]
    data: Dataset
    scaler: Scaler

    def _point(self, row: Row) -> Vector:
        return numbers_in(self.scaler.row(self.data, row))

    def _votes(self, row: Row) -> dict[str, int]:
        point = self._point(row)
        cast = Counter(machine.side_of(point) for machine in self.machines)
        return {label: cast[label] for label in self.data.classes}

    def predict(self, row: Row) -> str:
        return leaders(self._votes(row))[0]

    def score(self, row: Row, label: str) -> Number:
        if len(self.machines) > 1:
            return number(self._votes(row).get(label, 0))
        return self.machines[0].score(self._point(row)) * (1 if label == self.machines[0].task.sides[0] else -1)


def fit(settings: Settings, data: Dataset) -> Steps[Model]:
    settings.check(data)
    scaler = yield from scaled(data, settings.scale)
    fits, _ = yield from fit_all(settings, data, scaler, None, "plot", data.classes)
    machines = [each.found for each in fits if isinstance(each.found, Machine)]
    if len(machines) < len(fits):
        raise InputError(
            "no boundary separates the classes in the training rows, so there is no hard margin. Give c for a soft one",
            "c",
        )
    return Machines(machines, data, scaler)
