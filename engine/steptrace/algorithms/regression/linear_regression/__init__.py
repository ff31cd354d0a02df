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
    model_said,
    not_centred,
    pleasant_points,
    predicted,
    shared_conventions,
)
from steptrace.algorithms.regression._one_feature import slope
from steptrace.algorithms.regression._problem import Shape
from steptrace.algorithms.regression._summary import ReadSummary
from steptrace.algorithms.regression.linear_regression import summary_line
from steptrace.algorithms.regression.linear_regression.problem import Problem, Result
from steptrace.algorithms.regression.linear_regression.work import Bic, fit, linear_regression
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import sentences
from steptrace.trace.algorithm import Algorithm, Learner
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclude(problem: Problem, result: Result) -> str:
    if result.fit:
        return conclusion(problem, result.fit)
    return sentences(f"{model_said(problem, result.intercept, result.coefficients)}.", predicted(result.prediction))


def conventions(problem: Problem, result: Result) -> Conventions:
    if result.fit is None:
        yield "line", "The line predicts y from x. To predict x from y, swap the two: that is another line."
        if result.mse is not None:
            yield "mse", "MSE divides SSE by n."
        return
    spare = len(problem.dataset) - len(result.coefficients) - problem.fit_intercept
    estimates = spare > 0 and result.fit.sse and problem.coefficients is None
    other = f" Statistics books divide by n − p = {spare}, which gives {result.fit.sse / spare:~}." if estimates else ""
    yield "mse", f"MSE divides SSE by n.{other}"
    yield from shared_conventions(problem, result.fit)
    yield (
        "bic",
        (
            "BIC is n ln(SSE/n) + p ln n, where p counts any intercept. Libraries add a constant, which changes no"
            " ranking."
        ),
    )


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    one = len(result.coefficients) == 1
    if one and problem.fit_intercept and problem.coefficients is None and problem.data is not None:
        yield Ask(
            "sxy", "What is S_xy = Σ(x − x̄)(y − ȳ)?", "Find both means first, and keep the signs of the deviations."
        )
    yield from model_asks(
        problem,
        result.coefficients,
        result.prediction,
        "Compare how y varies with x with how x varies." if one else "Solve XᵀXβ = Xᵀy.",
    )
    if result.mse is not None:
        yield Ask("mse", "What is the mean squared error?", "Find each residual y − ŷ, and square it.")
    if result.r2 is not None:
        yield Ask("r2", "What is R²?", "Compare the squared residuals with the squared distances from ȳ.")


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "spreads-swapped",
        "That is r·s_x/s_y, or S_xy/S_yy, the slope for predicting x from y. It should be r·s_y/s_x, or S_xy/S_xx.",
        "slope",
        swaps={slope: lambda spreads: spreads.xy / spreads.yy},
    ),
    Mistake(
        "slope-upside-down",
        "That is S_xx/S_xy. The spread of x goes underneath.",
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
    summary="Fits a line, plane or polynomial by ordinary least squares (OLS), making its squared misses smallest.",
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
        "from-totals": {
            "summary": {"n": 5, "sum_x": 15, "sum_y": 35, "sum_xx": 55, "sum_xy": 121, "sum_yy": 285},
            "query": [4],
        },
        "from-r": {"summary": {"mean_x": 60, "mean_y": 70, "sd_x": 10, "sd_y": 15, "r": 0.6}, "query": [80]},
    },
    problem=Problem,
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
        ReadSummary,
        summary_line,
    ],
    conclusion=conclude,
    conventions=conventions,
    practice=Practice(
        asks,
        MISTAKES,
        draft,
        lambda _, result: bool(result.sse and result.intercept) and abs(result.coefficients[0]) not in (0, 1),
    ),
    learner=Learner(Shape, fit, lambda _: True),
)
