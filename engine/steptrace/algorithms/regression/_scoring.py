"""What follows once there is a linear model: its residuals, its scores and its prediction."""

from collections.abc import Callable
from typing import NamedTuple

from steptrace.algorithms.common.residuals import mean_square, r_squared
from steptrace.algorithms.common.scaling import scaled
from steptrace.algorithms.regression._design import Design, Line, Y
from steptrace.algorithms.regression._problem import Fit, LinearProblem, Shape
from steptrace.algorithms.regression._scene import Scene
from steptrace.algorithms.regression._score_steps import GivenModel, Judge, Objective, Predict, Residuals
from steptrace.errors import InputError
from steptrace.inputs.dataset import Dataset, Row, numbers_in
from steptrace.maths.functions import total
from steptrace.maths.number import ZERO, Number
from steptrace.maths.words import listed, plural
from steptrace.trace.flow import Steps


class Penalty(NamedTuple):
    """What multiplies Σ|β| and Σβ², where the model has such a term."""

    absolute: Number | None = None
    squared: Number | None = None
    on_intercept: bool = False


def set_up(shape: Shape, data: Dataset, query: Row | None = None, *numbers: Number) -> Steps[Scene]:
    """`numbers` are any other inputs that the answer depends on."""
    scaler = yield from scaled(data, shape.scale, query)
    return Scene(Design(data, shape, scaler, all(x.d for x in numbers)))


def fitted_or_given(
    problem: LinearProblem, fit: Callable[[Scene], Steps[Line]], *numbers: Number
) -> Steps[tuple[Line, Scene]]:
    given, query = problem.coefficients, problem.point()
    if given is None and problem.intercept is not None:
        raise InputError(
            "an intercept is given but no coefficients. Give both to score a line, or neither to fit one",
            "coefficients",
        )
    if given is None and problem.loss == "absolute":
        raise InputError(
            "the absolute loss only scores a given line: add coefficients and intercept, or fit by the squared loss",
            "loss",
        )
    if problem.intercept and not problem.fit_intercept:
        raise InputError(f"intercept is {problem.intercept}, but fit_intercept says that there is none", "intercept")
    betas = (problem.intercept or ZERO, *(given or ()))
    scene = yield from set_up(problem, problem.dataset, query, *betas, *numbers)
    design = scene.design
    if given is None:
        return (yield from fit(scene)), scene
    if len(given) != len(design.slopes):
        terms = listed(map(design.name, design.slopes))
        raise InputError(
            f"coefficients has {plural(len(given), 'number')}, but needs {len(design.slopes)}, for {terms}. The"
            " intercept is given apart",
            "coefficients",
        )
    line = Line(design, tuple(x.fraction() for x in betas), given=True)
    yield GivenModel(line.numbers[0], line.numbers[1:], line, scene)
    return line, scene


def scored(problem: LinearProblem, line: Line, scene: Scene, penalty: Penalty) -> Steps[Fit]:
    design, show, size = scene.design, scene.design.number, len(scene.design.data)
    absolute = problem.loss == "absolute"
    loss = line.absolute_error() if absolute else line.sse
    spread = design.scatter(Y, Y)
    sse, sst = show(line.sse), show(spread)
    yield Residuals(
        sse,
        show(line.leftover(0)) if sse else ZERO,
        show(loss) if absolute else None,
        problem.coefficients is None,
        line,
        scene,
    )
    objective = show(loss)
    if penalty.absolute is not None or penalty.squared is not None:
        charged = design.free if penalty.on_intercept else design.slopes
        parts = [
            (power, weight, sum([abs(line.numbers[j]) ** power for j in charged], ZERO))
            for power, weight in enumerate(penalty[:2], 1)
            if isinstance(weight, Number)
        ]
        objective = total([objective, *[weight * size for _, weight, size in parts]])
        yield Objective(objective, show(loss), absolute, parts, charged, line)
    r2 = show(r_squared(line.sse, spread)) if sst else None
    mse = mean_square(sse, ZERO + size)
    yield Judge(mse, sst, r2, sse, design)
    prediction = None
    if query := problem.point():
        prediction = line.predict(query)
        yield Predict(prediction, numbers_in(query), line, scene)
    return Fit(line.numbers[0], line.numbers[1:], objective, sse, mse, r2, prediction)
