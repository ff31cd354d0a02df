"""The usual scores of numeric predictions."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.residuals import (
    mean_square,
    r_squared,
    scoring_mistakes,
    tidied,
)
from steptrace.algorithms.evaluation.regression_metrics.problem import Predictions, Result
from steptrace.algorithms.evaluation.regression_metrics.steps import (
    AbsoluteError,
    Explained,
    Misses,
    Residuals,
    SquaredError,
    root,
    size_of,
)
from steptrace.inputs.column import Column
from steptrace.inputs.fields import same_length
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import total
from steptrace.maths.number import ratio
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps


def regression_metrics(problem: Predictions) -> Steps[Result]:
    same_length("actual", problem.actual, "predicted", problem.predicted)
    actual, size = Column("actual", problem.actual, True), ratio(len(problem.actual))
    gaps = Column("e", [y - guess for y, guess in zip(problem.actual, problem.predicted, strict=True)], True)
    misses = Misses(actual, Column("predicted", problem.predicted, True), gaps)
    sse, distance = gaps.dot(gaps), Column("|e|", list(map(size_of, gaps.numbers)), True).total
    yield Residuals(gaps.total, distance, sse, misses)
    mae = tidied(distance / size)
    yield AbsoluteError(mae, distance, misses)
    mse = tidied(mean_square(sse, size))
    rmse = root(mse)
    yield SquaredError(sse, mse, rmse, mae, misses)
    sst = actual.scatter(actual)
    r2 = r_squared(sse, sst) if sst else None
    yield Explained(sst, r2, sse, misses)
    return Result(sse, mse, rmse, mae, r2)


def conventions(problem: Predictions, result: Result) -> Conventions:
    half = f" Some courses halve it, which gives {result.mse / 2:~}." * bool(result.mse)
    yield "mse", f"MSE divides SSE by n.{half}"
    yield (
        "r2",
        "R² is 1 − SSE/SST, which can be negative. It equals the squared correlation only for a least-squares fit.",
    )


def conclusion(problem: Predictions, result: Result) -> str:
    r2 = "is undefined" if result.r2 is None else f"{result.r2:=}"
    return f"MAE {result.mae:=}, MSE {result.mse:=}, RMSE {result.rmse:=} and R² {r2}."


def asks(problem: Predictions, result: Result) -> Iterator[Ask]:
    yield Ask("mae", "What is the mean absolute error?", "Misses above and below must not cancel.")
    yield Ask("mse", "What is the mean squared error?", "Square each residual before adding.")
    yield Ask("rmse", "What is the RMSE?", "It is in the same units as the values.")
    if result.r2 is not None:
        yield Ask("r2", "What is R²?", "Compare the squared residuals with the squared distances from the actual mean.")


MISTAKES: list[Mistake[Predictions]] = [
    Mistake(
        "signs-kept",
        "The residuals were added with their signs, so they cancel. Take the size of each.",
        "absolute-error",
        swaps={size_of: lambda residual: residual},
    ),
    Mistake("root-left-out", "That is the MSE. Take its square root.", "squared-error", swaps={root: lambda mse: mse}),
    Mistake(
        "spread-of-predictions",
        "That measures SST on the predictions. It is the spread of the actual values.",
        "r-squared",
        lambda problem: {"actual": problem.predicted, "predicted": problem.actual},
    ),
    *scoring_mistakes("squared-error", "r-squared"),
]


def draft(random: Random) -> Draft:
    actual = random.sample(range(4, 16), 5)
    misses = [random.choice((1, 2)), random.choice((-1, -2, -3)), *(random.randint(-1, 2) for _ in range(3))]
    predicted = [y - miss for y, miss in zip(actual, random.sample(misses, 5), strict=True)]
    return Draft(
        f"The actual values are {', '.join(map(str, actual))}, and a model predicts {', '.join(map(str, predicted))}."
        " Find its MAE, MSE, RMSE and R².",
        {"actual": actual, "predicted": predicted},
    )


ALGORITHM = Algorithm(
    title="Regression metrics",
    summary="Scores numeric predictions by their absolute and squared errors, and against guessing the mean.",
    formula="MAE = Σ|e|/n, MSE = Σe²/n, RMSE = √MSE, R² = 1 − SSE/SST",
    terms={
        "residual": "An actual value less its prediction.",
        "SSE": "The sum of the squared residuals.",
        "SST": "The sum of the squared distances of the actual values from their mean.",
        "R²": "The share of SST that the predictions remove.",
    },
    references=[
        "James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning, Springer, 2013, sections 2.2"
        " and 3.1"
    ],
    examples={
        "five-predictions": {"actual": [3, 5, 8, 10, 14], "predicted": [4, 5, 6, 11, 12]},
        "one-outlier": {"actual": [10, 12, 15, 18, 35], "predicted": [11, 11, 16, 17, 20]},
        "worse-than-the-mean": {"actual": [2, 4, 6], "predicted": [6, 5, 3]},
        "constant-target": {"actual": [5, 5, 5], "predicted": [4, 5, 7]},
    },
    problem=Predictions,
    result=Result,
    work=regression_metrics,
    steps=[Residuals, AbsoluteError, SquaredError, Explained],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks, MISTAKES, draft, lambda problem, result: total(problem.actual).n % 5 == 0 and result.mse != 1
    ),
)
