"""Least squares."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.residuals import scoring_mistakes
from steptrace.algorithms.common.scaling import ScaleFeatures
from steptrace.algorithms.regression import _normal_equations, _one_feature, _score_steps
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
from steptrace.algorithms.regression._one_feature import slope
from steptrace.algorithms.regression._problem import Fit, LinearProblem, Shape
from steptrace.algorithms.regression._scoring import Penalty, fitted_or_given, scored, set_up
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import calc
from steptrace.maths.functions import V, ln
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named
from steptrace.maths.words import plural, sentences
from steptrace.trace.algorithm import Algorithm, Learner, Model
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Step, Working


class Result(Fit):
    bic: Number


def information_criterion(sse: V, size: V, coefficients: V) -> V:
    return size * ln(sse / size) + coefficients * ln(size)


def linear_regression(problem: LinearProblem) -> Steps[Result]:
    line, scene = yield from fitted_or_given(problem, least_squares)
    fit = yield from scored(problem, line, scene, Penalty())
    size, coefficients = len(problem.dataset), len(scene.design.free)
    bic = information_criterion(fit.sse, ratio(size), ratio(coefficients))
    yield Bic(bic, coefficients, size, fit.sse)
    return Result(**vars(fit), bic=bic)


def fit(shape: Shape, data: Dataset) -> Steps[Model]:
    return (yield from least_squares((yield from set_up(shape, data))))


class Bic(Step):
    kind = "bic"
    bic: Number
    coefficients: int
    size: Context[int]
    sse: Context[Number]

    def title(self) -> str:
        return "Weigh the fit against the model's size"

    def text(self) -> str:
        cut = ratio(1) - ratio(self.size) ** ratio(-1, self.size)
        return sentences(
            "Adding a term can never raise the least SSE, so R² always favours the larger model. BIC charges ln n for"
            f" each coefficient, and this model has {self.coefficients}. Among models of the same data, the lowest BIC"
            " wins.",
            (
                f"With {plural(self.size, 'observation')}, another term would have to cut SSE by {cut:%} to pay its"
                " way."
                if self.sse
                else "Here SSE is 0, so its logarithm is −∞, and BIC cannot compare this model with others."
            ),
        )

    def working(self) -> Working:
        working = information_criterion(
            named("SSE", self.sse, "sse"), named("n", self.size), named("p", self.coefficients)
        )
        yield calc("bic", "BIC", working, self.bic, formula=True)


def conventions(problem: LinearProblem, result: Result) -> Conventions:
    spare = len(problem.dataset) - len(result.coefficients) - problem.fit_intercept
    estimates = spare > 0 and result.sse and problem.coefficients is None
    other = f" Statistics books divide by n − p = {spare}, which gives {result.sse / spare:~}." if estimates else ""
    yield "mse", f"MSE divides SSE by n.{other}"
    yield from shared_conventions(problem, result)
    yield (
        "bic",
        (
            "BIC is n ln(SSE/n) + p ln n, where p counts any intercept. Libraries add a constant, which changes no"
            " ranking."
        ),
    )


def asks(problem: LinearProblem, result: Result) -> Iterator[Ask]:
    one = len(result.coefficients) == 1
    if one and problem.fit_intercept and problem.coefficients is None:
        yield Ask(
            "sxy", "What is Sxy = Σ(x − x̄)(y − ȳ)?", "Find both means first, and keep the signs of the deviations."
        )
    yield from model_asks(
        problem, result, "Compare how y varies with x with how x varies." if one else "Solve XᵀXβ = Xᵀy."
    )
    yield Ask("mse", "What is the mean squared error?", "Find each residual y − ŷ, and square it.")
    if result.r2 is not None:
        yield Ask("r2", "What is R²?", "Compare the squared residuals with the squared distances from ȳ.")


MISTAKES: list[Mistake[LinearProblem]] = [
    Mistake(
        "spreads-swapped",
        "That is r·Sx/Sy, or Sxy/Syy, the slope for predicting x from y. It should be r·Sy/Sx, or Sxy/Sxx.",
        "slope",
        swaps={slope: lambda spreads: spreads.xy / spreads.yy},
    ),
    Mistake(
        "slope-upside-down",
        "That is Sxx/Sxy. The spread of x goes underneath.",
        "slope",
        swaps={slope: lambda spreads: spreads.xx / spreads.xy},
    ),
    not_centred("centre"),
    *INTERCEPT_MISTAKES,
    *scoring_mistakes("judge-fit", "judge-fit"),
]


def draft(random: Random) -> Draft:
    data = pleasant_points(random)
    x = data["rows"][-1][0] + 1
    return Draft(
        f"Fit a straight line to the five points by least squares. Predict y at x = {x}, and find the mean squared"
        " error and R².",
        {"data": data, "query": [x]},
    )


ALGORITHM = Algorithm(
    title="Linear regression",
    summary="Fits the line, plane or polynomial whose vertical misses have the least sum of squares.",
    formula="XᵀXβ = Xᵀy; with one feature, β₁ = S_xy/S_xx and β₀ = ȳ − β₁x̄",
    terms={
        "residual": "An actual value less the model's prediction for it.",
        "SSE": "The sum of the squared residuals.",
        "design matrix": "The features as a matrix, with a column for each coefficient.",
        "R²": "The share of the target's squared spread about its mean that the model accounts for.",
        "collinear": "Of a feature: one that is a weighted sum of others, and so adds nothing.",
        "BIC": "The Bayesian information criterion: a score of fit that charges for each coefficient.",
    },
    references=[
        "Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd edition, Springer, 2009,"
        " section 3.2"
    ],
    examples={
        "four-points": {"data": FOUR_POINTS, "query": [5]},
        "two-features": {"data": REVISION, "query": [4, 8]},
        "parabola": {"data": table_of("x, y; -2, 5; -1, 1; 0, 1; 1, 2; 2, 6"), "degree": 2},
        "through-the-origin": {"data": FOUR_POINTS, "fit_intercept": False},
        "given-line": {"data": FOUR_POINTS, "coefficients": [2], "intercept": 1, "loss": "absolute"},
    },
    problem=LinearProblem,
    result=Result,
    work=linear_regression,
    steps=[
        ScaleFeatures,
        _one_feature,
        _normal_equations.DesignMatrix,
        _normal_equations.NormalEquations,
        _normal_equations.Solve,
        _score_steps.GivenModel,
        _score_steps.Residuals,
        _score_steps.Judge,
        _score_steps.Predict,
        Bic,
    ],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks,
        MISTAKES,
        draft,
        lambda _, result: bool(result.sse and result.intercept) and abs(result.coefficients[0]) not in (0, 1),
    ),
    learner=Learner(Shape, fit, lambda _: True),
)
