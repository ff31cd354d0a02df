"""Ridge regression."""

from collections.abc import Iterator
from random import Random

from pydantic import Field

from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.residuals import WORKED
from steptrace.algorithms.common.scaling import ScaleFeatures
from steptrace.algorithms.regression import _normal_equations, _one_feature, _score_steps
from steptrace.algorithms.regression._design import Line
from steptrace.algorithms.regression._lessons import (
    FOUR_POINTS,
    INTERCEPT_MISTAKES,
    REVISION,
    conclusion,
    model_asks,
    not_centred,
    pleasant_points,
    shared_conventions,
)
from steptrace.algorithms.regression._normal_equations import least_squares
from steptrace.algorithms.regression._problem import Fit, LinearProblem, Shape
from steptrace.algorithms.regression._scene import said as written
from steptrace.algorithms.regression._scoring import Penalty, fitted_or_given, scored, set_up
from steptrace.algorithms.regression._shrinkage import Shrinkage, compared
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.fields import Flag, NonNegative, default
from steptrace.inputs.problem import Conventions
from steptrace.inputs.table import Table
from steptrace.maths.names import symbol
from steptrace.maths.number import ZERO
from steptrace.trace.algorithm import Algorithm, Learner
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, answer


class Settings(Shape):
    penalty: NonNegative = default(1, "λ in SSE + λΣβ². It is scikit-learn's alpha.", alias="lambda")
    penalise_intercept: Flag = Field(False, description="Whether the intercept is among the β of the penalty.")


class Problem(Settings, LinearProblem):
    data: Table


def ridge(problem: Problem) -> Steps[Fit]:
    penalty, on_intercept = problem.penalty, problem.penalise_intercept
    line, scene = yield from fitted_or_given(
        problem, lambda scene: least_squares(scene, penalty, on_intercept), penalty
    )
    if problem.coefficients is None:
        yield from compared(line, scene, "ridge")
    return (yield from scored(problem, line, scene, Penalty(None, penalty, on_intercept)))


def fit(settings: Settings, data: Dataset) -> Steps[Line]:
    scene = yield from set_up(settings, data, None, settings.penalty)
    return (yield from least_squares(scene, settings.penalty, settings.penalise_intercept))


def conventions(problem: Problem, result: Fit) -> Conventions:
    name, scaled = symbol("lambda", "λ"), problem.penalty * len(problem.dataset)
    yield (
        "lambda",
        (
            f"The objective is the summed error + {name}Σβ², so {name} is scikit-learn's alpha. If your book adds"
            f" {name}Σβ² to the mean error, give n{name} = {scaled} here."
        ),
    )
    if problem.fit_intercept:
        said = (
            "The intercept is penalised too. Left free, as in scikit-learn,"
            if problem.penalise_intercept
            else "The intercept is not penalised. If it were,"
        )
        if problem.coefficients is None and problem.penalty and len(result.coefficients) <= WORKED:
            other = answer(fit(problem.but(penalise_intercept=not problem.penalise_intercept), problem.dataset))
            yield "intercept", f"{said} the model would be {written(other)}."
        else:
            yield "intercept", said.partition(".")[0] + "."
    yield from shared_conventions(problem, result)


def asks(problem: Problem, result: Fit) -> Iterator[Ask]:
    yield from model_asks(
        problem, result.coefficients, result.prediction, "Work as for least squares, and think where λ enters."
    )
    yield Ask(
        "objective",
        "What is the objective: the error and the penalty together?",
        "Square the coefficients before multiplying by λ.",
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "penalty-left-out",
        "That is plain least squares. Add λ to S_xx, or to the diagonal of XᵀX.",
        "slope",
        {"penalty": ZERO},
    ),
    Mistake(
        "lambda-times-n",
        "That uses nλ, which goes with the mean squared error. Here the errors are summed, so use λ itself.",
        "slope",
        lambda problem: {"penalty": problem.penalty * len(problem.dataset)},
    ),
    Mistake(
        "lambda-doubled",
        "That uses 2λ. The error's derivative has a factor of 2 as well, and the two cancel.",
        "slope",
        lambda problem: {"penalty": problem.penalty * 2},
    ),
    Mistake(
        "intercept-penalty",
        "The intercept was treated the other way. Check whether this problem counts it in the penalty.",
        "slope",
        lambda problem: {"penalise_intercept": not problem.penalise_intercept},
    ),
    not_centred("centre"),
    *INTERCEPT_MISTAKES,
]


def draft(random: Random) -> Draft:
    penalty = random.choice((2, 6, 10, 15))
    return Draft(
        f"Fit a line to the five points by ridge regression: minimise SSE + λβ₁² with λ = {penalty}, leaving the"
        " intercept free. Find the slope, the intercept and the objective.",
        {"data": pleasant_points(random), "lambda": penalty},
    )


ALGORITHM = Algorithm(
    title="Ridge regression",
    summary="Fits a linear model while charging for the squares of its coefficients, which shrinks them towards 0.",
    formula="minimise SSE + λΣβ², so β = (XᵀX + λI)⁻¹Xᵀy",
    terms={
        "penalty": "A charge for large coefficients, added to the error.",
        "shrinkage": "The pull of the coefficients towards 0.",
        "λ": "The strength of the penalty. At 0, ridge is least squares.",
        "collinear": "Of a feature: one that is a weighted sum of others.",
    },
    references=[
        "Hoerl and Kennard, Ridge regression: biased estimation for nonorthogonal problems, Technometrics 12(1), 1970"
    ],
    examples={
        "four-points": {"data": FOUR_POINTS, "lambda": 2, "query": [3]},
        "two-features": {"data": REVISION, "lambda": 5},
        "collinear": {"data": table_of("metres, feet, cost; 3, 10, 7; 6, 20, 12; 9, 30, 20"), "lambda": 2},
        "penalised-intercept": {"data": FOUR_POINTS, "lambda": 2, "penalise_intercept": True},
    },
    problem=Problem,
    result=Fit,
    work=ridge,
    steps=[ScaleFeatures, _one_feature, _normal_equations, Shrinkage, _score_steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks, MISTAKES, draft, lambda _, result: bool(result.coefficients[0]) and result.coefficients[0].decimal
    ),
    learner=Learner(Settings, fit, lambda _: True),
)
