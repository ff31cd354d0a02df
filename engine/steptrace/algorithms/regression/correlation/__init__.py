"""Covariance and Pearson's correlation."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.residuals import tidied
from steptrace.algorithms.common.variance import with_other_variance
from steptrace.algorithms.regression._lessons import pleasant_points
from steptrace.algorithms.regression._summary import Known, ReadSummary
from steptrace.algorithms.regression.correlation.problem import Pairs, Result
from steptrace.algorithms.regression.correlation.steps import (
    Cloud,
    Correlate,
    Covariance,
    Deviations,
    Means,
    Sums,
    pearson,
)
from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.inputs.fields import same_length
from steptrace.inputs.problem import Conventions
from steptrace.maths.formula import original
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps


def correlation(problem: Pairs) -> Steps[Result]:
    if problem.summary is not None and problem.x is None and problem.y is None:
        return (yield from from_summary(Known(problem.summary), problem.variance == "sample"))
    if problem.summary is not None or problem.x is None or problem.y is None:
        raise InputError(
            "give both x and y, or else a summary", "summary" if problem.summary else "y" if problem.x else "x"
        )
    same_length("x", problem.x, "y", problem.y)
    x, y = Column("x", problem.x, True), Column("y", problem.y, True)
    cloud = Cloud(x, y, tidied(x.mean), tidied(y.mean))
    yield Means(cloud.mean_x, cloud.mean_y, cloud)
    xy, xx, yy = x.scatter(y), x.scatter(x), y.scatter(y)
    yield Deviations(xx, yy, xy, cloud)
    sums = Sums(xy, xx, yy, [named("S_xy", xy, "sxy"), named("S_xx", xx, "sxx"), named("S_yy", yy, "syy")])
    covariance = yield from averaged(sums, len(x), problem.variance == "sample", "x")
    yield Correlate(sums.r, sums, cloud)
    return Result(covariance, sums.r)


def averaged(sums: Sums, size: int, sample: bool, field: str) -> Steps[Number]:
    if size == sample:
        raise InputError("one pair has no sample covariance, as n − 1 is 0. Give at least two", field)
    covariance = tidied(sums.xy / (size - sample))
    yield Covariance(covariance, sample, sums.terms[0], size)
    return covariance


def from_summary(known: Known, sample: bool) -> Steps[Result]:
    xx, xy, yy = known.spreads
    if not known.has(yy):
        raise InputError("r needs the spread of y too: give sum_yy, syy, sd_y or variance_y", "summary")
    yield ReadSummary(known, known.spreads)
    sums = Sums(known[xy], known[xx], known[yy], [known.term(name) for name in (xy, xx, yy)])
    covariance = known.values.get("covariance")
    if covariance is None and known.has("n"):
        covariance = yield from averaged(sums, int(known["n"]), sample, "summary")
    yield Correlate(sums.r, sums, None)
    return Result(covariance, sums.r)


def _averaged_over(problem: Pairs) -> int:
    """How many pairs the covariance was found from; 0 where a summary gives it, or too little for it."""
    if problem.summary is None:
        return len(problem.x or ())
    return 0 if Known(problem.summary).has("covariance") else problem.summary.n or 0


def conventions(problem: Pairs, result: Result) -> Conventions:
    size, sample = _averaged_over(problem), problem.variance == "sample"
    if not size:
        yield "variance", "r is Pearson's, and is the same whether the spreads divide by n or by n − 1."
        return
    used, other = ("n − 1", "n") if sample else ("n", "n − 1")
    said = f"The covariance divides by {used}."
    if size > 1 and result.covariance:
        said += f" With {other} it would be {result.covariance * ratio(size - sample, size - (not sample)):~}."
    yield "variance", f"{said} r is Pearson's, and is the same either way."


def conclusion(problem: Pairs, result: Result) -> str:
    covariance = "needs n" if result.covariance is None else f"is {result.covariance}"
    return f"The covariance {covariance}, and r " + ("is undefined." if result.r is None else f"{result.r:=}.")


def asks(problem: Pairs, result: Result) -> Iterator[Ask]:
    if problem.summary is None:
        yield Ask(
            "sxy", "What do the products of the deviations add up to?", "Take each mean away first, and keep the signs."
        )
    if _averaged_over(problem):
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
        with_other_variance,
    ),
    Mistake(
        "root-left-out",
        "That divides by S_xx × S_yy. Take its square root first.",
        "correlate",
        swaps={pearson: lambda xy, xx, yy: xy / (xx * yy)},
    ),
    Mistake(
        "slope-for-r",
        "That is S_xy/S_xx, the slope. r divides by the spread of y as well.",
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
        "from-totals": {"summary": {"n": 5, "sum_x": 15, "sum_y": 35, "sum_xx": 55, "sum_xy": 121, "sum_yy": 285}},
    },
    problem=Pairs,
    result=Result,
    work=correlation,
    steps=[Means, Deviations, Covariance, Correlate, ReadSummary],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: result.r is not None and 0 < abs(result.r) < 1),
)
