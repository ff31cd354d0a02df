"""Simple and weighted moving averages."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.preparation._pictures import WORKED
from steptrace.algorithms.preparation.moving_average import steps
from steptrace.algorithms.preparation.moving_average.problem import Result, Series
from steptrace.algorithms.preparation.moving_average.steps import divisor
from steptrace.algorithms.preparation.moving_average.work import moving_average
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import dot, total
from steptrace.maths.number import ratio
from steptrace.maths.words import agree, listed
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conventions(problem: Series, result: Result) -> Conventions:
    size = len(problem.weighting())
    centred = f" Centred, the same numbers would start at period {ratio(size + 1, 2, True)}." * (size > 1)
    yield "windows", f"Only full windows count, and each average is placed at its window's last period.{centred}"
    if weights := problem.weights:
        other = dot(weights[::-1], problem.values[:size]) / total(weights)
        differs = f" Newest first, the first average would be {other:~}." * (other != result.averages[0])
        yield "weights", f"Weights run oldest first, and are divided by their sum.{differs}"


def asks(problem: Series, result: Result) -> Iterator[Ask]:
    hint = (
        "Give the first weight to the oldest value, and mind the divisor."
        if problem.weights
        else "Use only the values inside the window."
    )
    size = len(problem.weighting())
    for last in dict.fromkeys((size, min(size + 1, len(problem.values)), len(problem.values))):
        yield Ask(("average", last), f"What is the average of the window that ends at period {last}?", hint)


def draft(random: Random) -> Draft:
    weights = random.choice((None, [1, 2, 3], [1, 1, 2], [2, 3, 5]))
    unit = sum(weights) if weights else 3
    values = [unit * random.randint(3, 12) for _ in range(6)]
    how = f", with the weights {listed(weights)} from oldest to newest" if weights else ""
    statement = f"Sales in six periods were {listed(values)}. Find the 3-period moving averages{how}."
    return Draft(statement, {"values": values, "window": 3, **({"weights": weights} if weights else {})})


MISTAKES: list[Mistake[Series]] = [
    Mistake(
        "weights-reversed",
        "That gives the first weight to the newest value. Here the weights run oldest first.",
        "slide-window",
        lambda problem: {"weights": problem.weights[::-1]} if problem.weights else None,
    ),
    Mistake(
        "weights-ignored",
        "That is the plain average. Multiply each value by its weight first.",
        "slide-window",
        lambda problem: {"weights": None, "window": len(problem.weights)} if problem.weights else None,
    ),
    Mistake(
        "divided-by-window",
        "That divides by the number of values. Divide by the sum of the weights.",
        "slide-window",
        swaps={divisor: lambda weights: weights[0] * 0 + len(weights)},
    ),
    Mistake(
        "not-divided",
        "That is the window's total. Divide it to get an average.",
        "slide-window",
        swaps={divisor: lambda weights: weights[0] * 0 + 1},
    ),
]


ALGORITHM = Algorithm(
    title="Moving average",
    summary="Smooths a series by averaging a window of values as it slides along, with or without weights.",
    formula="MAₜ = (w₁xₜ₋ₖ₊₁ + … + wₖxₜ)/(w₁ + … + wₖ)",
    terms={
        "window": "The run of consecutive values that one average covers.",
        "period": "A place in the series, counted from 1.",
        "lag": "How far the averages trail behind a trend.",
    },
    references=["Hyndman and Athanasopoulos, Forecasting: Principles and Practice, 3rd edition, OTexts, 2021"],
    examples={
        "three-periods": {"values": [12, 18, 15, 24, 21, 30, 24], "window": 3},
        "weighted": {"values": [40, 50, 30, 60, 70, 50], "weights": [2, 3, 5]},
        "spike": {"values": [10, 10, 10, 40, 10, 10, 10], "window": 3},
    },
    problem=Series,
    result=Result,
    work=moving_average,
    steps=[steps],
    conclusion=lambda _, result: (
        f"The moving {agree(len(result.averages), 'average is', 'averages are')} {listed(result.averages, WORKED)}."
    ),
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: len(set(result.averages)) == 4),
)
