"""Wording and practice that least squares, ridge and lasso share."""

from collections.abc import Iterator
from random import Random
from typing import Any

from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import in_scaled_units, scale_convention
from steptrace.algorithms.regression._one_feature import height
from steptrace.algorithms.regression._problem import Fit, LinearProblem
from steptrace.inputs.problem import Conventions
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.exercise import Ask, Mistake

FOUR_POINTS = table_of("x, y; 1, 6; 2, 5; 3, 7; 4, 10")
REVISION = table_of("hours, sleep, mark; 1, 7, 52; 2, 5, 53; 3, 8, 62; 4, 6, 63; 5, 9, 70")


def model_said(problem: LinearProblem, intercept: Number, coefficients: Vector) -> str:
    model = f"{agree(len(coefficients), 'slope is', 'coefficients are')} {listed(coefficients, 8)}"
    return f"The intercept is {intercept} and the {model}" if problem.fit_intercept else f"The {model}"


def predicted(prediction: Number | None) -> str:
    return "" if prediction is None else f"The prediction is ŷ {prediction:=}."


def conclusion(problem: LinearProblem, fit: Fit) -> str:
    return sentences(
        f"{model_said(problem, fit.intercept, fit.coefficients)}, with SSE {fit.sse:=}."
        if problem.coefficients is None
        else f"The given model scores {fit.objective}.",
        in_scaled_units(problem.scale),
        predicted(fit.prediction),
    )


def shared_conventions(problem: LinearProblem, fit: Fit) -> Conventions:
    data = problem.dataset
    if len(fit.coefficients) > len(data.features):
        yield "order", "Coefficients rise in power, feature by feature within each power. Products of pairs come last."
    if not problem.fit_intercept and fit.r2 is not None:
        about_origin = 1 - fit.sse / data.target.dot(data.target)
        yield (
            "r2",
            (
                "R² is measured against ȳ, as in scikit-learn. Without an intercept, R measures it against 0, which"
                f" gives {about_origin:~}."
            ),
        )
    if problem.coefficients is not None:
        yield "loss", f"The {problem.loss} errors are added up, not averaged."
    if problem.scale != "none":
        for name, text in scale_convention(problem.scale):
            yield name, f"{text} The coefficients are those of the scaled features."


def model_asks(problem: LinearProblem, coefficients: Vector, prediction: Number | None, hint: str) -> Iterator[Ask]:
    """`hint` is for a coefficient."""
    if problem.coefficients is None:
        for j in range(1, min(len(coefficients), 3) + 1):
            yield Ask(
                ("beta", j), "What is the slope?" if len(coefficients) == 1 else f"What is coefficient {j}?", hint
            )
        if problem.fit_intercept:
            yield Ask(
                ("beta", 0), "What is the intercept?", "Find the other coefficients first, and think of the means."
            )
    if prediction is not None:
        yield Ask(
            "prediction", "What does the model predict for the query?", "Put the query into the model's equation."
        )


INTERCEPT_MISTAKES: list[Mistake[Any]] = [
    Mistake(
        "intercept-sign",
        "That is ȳ + β₁x̄. Going back from x̄ to 0 takes β₁x̄ away.",
        "intercept",
        swaps={height: lambda y, slope, x: y + slope * x},
    ),
    Mistake(
        "means-swapped",
        "That is x̄ − β₁ȳ. The intercept is a height, so start from ȳ.",
        "intercept",
        swaps={height: lambda y, slope, x: x - slope * y},
    ),
]


def not_centred(step: str) -> Mistake[Any]:
    return Mistake(
        "not-centred",
        "That uses the raw sums, and so forces the fit through the origin. Take the means away first.",
        step,
        lambda problem: {"fit_intercept": False} if problem.coefficients is None else None,
    )


def pleasant_points(random: Random) -> dict[str, Any]:
    """Five points with whole means, and Sxx = 10."""
    start, slope, level = random.randint(0, 3), random.choice((-2, -1, 1, 2, 3)), random.randint(8, 12)
    noise = [random.randint(-1, 1) for _ in range(4)]
    rows = [[start + i, level + slope * (i - 2) + miss] for i, miss in enumerate([*noise, -sum(noise)])]
    return {"columns": ["x", "y"], "rows": rows}
