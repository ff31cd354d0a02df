"""Covariance and Pearson's correlation."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.residuals import tidied
from steptrace.algorithms.regression._lessons import pleasant_points
from steptrace.algorithms.regression.correlation.problem import Pairs, Result
from steptrace.algorithms.regression.correlation.steps import Cloud, Correlate, Covariance, Deviations, Means, pearson
from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.inputs.fields import same_length
from steptrace.inputs.problem import Conventions
from steptrace.maths.formula import original
from steptrace.maths.functions import sqrt
from steptrace.maths.number import ratio
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps


def correlation(problem: Pairs) -> Steps[Result]:
    same_length("x", problem.x, "y", problem.y)
    x, y, sample = Column("x", problem.x, True), Column("y", problem.y, True), problem.variance == "sample"
    if len(x) == sample:
        raise InputError("one pair has no sample covariance, as n − 1 is 0. Give at least two", "x")
    cloud = Cloud(x, y, tidied(x.mean), tidied(y.mean))
    yield Means(cloud.mean_x, cloud.mean_y, cloud)
    sums = Deviations(x.scatter(x), y.scatter(y), x.scatter(y), cloud)
    yield sums
    covariance = tidied(sums.sxy / (len(x) - sample))
    yield Covariance(covariance, sample, sums)
    r = None
    if sums.sxx and sums.syy:
        r = pearson(sums.sxy, sums.sxx, sums.syy) if sums.in_range else sums.sxy / sqrt(sums.sxx) / sqrt(sums.syy)
    yield Correlate(r, sums)
    return Result(covariance, r)


def conventions(problem: Pairs, result: Result) -> Conventions:
    size, sample = len(problem.x), problem.variance == "sample"
    used, other = ("n − 1", "n") if sample else ("n", "n − 1")
    said = f"The covariance divides by {used}."
    if size > 1 and result.covariance:
        said += f" With {other} it would be {result.covariance * ratio(size - sample, size - (not sample)):~}."
    yield "variance", f"{said} r is Pearson's, and is the same either way."


def conclusion(problem: Pairs, result: Result) -> str:
    return f"The covariance is {result.covariance}, and r " + (
        "is undefined." if result.r is None else f"{result.r:=}."
    )


def asks(problem: Pairs, result: Result) -> Iterator[Ask]:
    yield Ask(
        "sxy", "What do the products of the deviations add up to?", "Take each mean away first, and keep the signs."
    )
    yield Ask(
        "covariance", f"What is the {problem.variance} covariance?", "Think whether to divide by n or by one less."
    )
    if result.r is not None:
        yield Ask("r", "What is the correlation r?", "It must lie between −1 and 1.")


MISTAKES: list[Mistake[Pairs]] = [
    Mistake(
        "wrong-variance",
        "That uses the other divisor. A sample divides by n − 1, and a population by n.",
        "covariance",
        lambda problem: {"variance": "population" if problem.variance == "sample" else "sample"},
    ),
    Mistake(
        "root-left-out",
        "That divides by Sxx × Syy. Take its square root first.",
        "correlate",
        swaps={pearson: lambda xy, xx, yy: xy / (xx * yy)},
    ),
    Mistake(
        "slope-for-r",
        "That is Sxy/Sxx, the slope. r divides by the spread of y as well.",
        "correlate",
        swaps={pearson: lambda xy, xx, _: xy / xx},
    ),
    Mistake(
        "r-squared",
        "That is r². Take the root, and give it the sign of the covariance.",
        "correlate",
        swaps={pearson: lambda *sums: original(pearson)(*sums) ** 2},
    ),
]


def draft(random: Random) -> Draft:
    x, y = map(list, zip(*pleasant_points(random)["rows"], strict=True))
    pairs = ", ".join(f"({a}, {b})" for a, b in zip(x, y, strict=True))
    return Draft(
        f"A sample holds the pairs (x, y) = {pairs}. Find the sample covariance and the correlation r.",
        {"x": x, "y": y},
    )


ALGORITHM = Algorithm(
    title="Covariance and correlation",
    summary="Measures how closely two quantities rise and fall together along a straight line.",
    formula="cov(x, y) = S_xy/(n − 1), r = S_xy/√(S_xx S_yy)",
    terms={
        "deviation": "A value less its mean.",
        "covariance": "The average product of the deviations of x and of y.",
        "correlation": "The covariance over both standard deviations: a number from −1 to 1 with no units.",
    },
    references=["Freedman, Pisani and Purves, Statistics, 4th edition, Norton, 2007, chapters 8 and 9"],
    examples={
        "five-pairs": {"x": [1, 2, 3, 4, 5], "y": [3, 7, 5, 11, 9]},
        "falling": {"x": [2, 4, 6, 8], "y": [9, 6, 7, 2], "variance": "population"},
        "curve-with-no-correlation": {"x": [-2, -1, 0, 1, 2], "y": [4, 1, 0, 1, 4]},
        "constant": {"x": [1, 2, 3], "y": [5, 5, 5]},
    },
    problem=Pairs,
    result=Result,
    work=correlation,
    steps=[Means, Deviations, Covariance, Correlate],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: result.r is not None and 0 < abs(result.r) < 1),
)
