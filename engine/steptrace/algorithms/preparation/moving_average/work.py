"""Slides the window along the series."""

from itertools import accumulate

from steptrace.algorithms.preparation.moving_average.problem import MOST_INEXACT_PRODUCTS, Result, Series
from steptrace.algorithms.preparation.moving_average.steps import (
    CompareSeries,
    MoreWindows,
    Run,
    SetWindow,
    SlideWindow,
    divisor,
)
from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.maths.functions import dot
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number, int_dot, ratio
from steptrace.trace.flow import Steps, fold


def window_sums(values: Vector, weights: Vector) -> list[Number]:
    """Σwx for each full window, in whole numbers where the values allow it."""
    size = len(weights)
    starts = range(len(values) - size + 1)
    if (x := Column("", values, True).integers) and (w := Column("", weights, True).integers):
        if len(set(w[0])) == 1:
            running = [0, *accumulate(x[0])]
            return [ratio(w[0][0] * (running[start + size] - running[start]), x[1] * w[1], True) for start in starts]
        return [ratio(int_dot(w[0], x[0][start : start + size]), x[1] * w[1], True) for start in starts]
    if len(starts) * size > MOST_INEXACT_PRODUCTS:
        raise InputError(
            f"with roots or very long numbers, the limit is {MOST_INEXACT_PRODUCTS:,} products in all. Round the"
            " values, or narrow the window",
            "window",
        )
    return [dot(weights, values[start : start + size]) for start in starts]


def moving_average(problem: Series) -> Steps[Result]:
    weights = problem.weighting()
    sums, whole = window_sums(problem.values, weights), divisor(weights)
    run = Run(problem.values, weights, whole, sums, tuple([(each / whole).as_decimal() for each in sums]))
    yield SetWindow(len(weights), whole, run)
    slides = (SlideWindow(start + 1, start + len(weights), average, run) for start, average in enumerate(run.averages))
    yield from fold(slides, lambda skipped: MoreWindows(skipped.size, skipped.first.last, run), first=4)
    yield CompareSeries(run)
    return Result(run.averages)
