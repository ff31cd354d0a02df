"""Cuts the sorted values into bins, then smooths each."""

from bisect import bisect_left
from itertools import accumulate, pairwise
from math import ceil

from steptrace.algorithms.preparation._sample import Sample
from steptrace.algorithms.preparation.binning.problem import Result, Values
from steptrace.algorithms.preparation.binning.smoothing import SmoothBins
from steptrace.algorithms.preparation.binning.steps import (
    CountBins,
    FillBins,
    FindDepth,
    FindEdges,
    SortValues,
    bin_width,
    edge,
)
from steptrace.maths.formula import formula
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number, ratio
from steptrace.trace.flow import Steps


def binning(problem: Values) -> Steps[Result]:
    problem.check()
    sample = Sample.of(problem.values)
    ordered, edges = sample.ordered, None
    yield SortValues(sample)
    if problem.method == "width":
        edges = yield from _edges(problem, sample)
        cuts = [0, *(count_below(ordered, each) for each in edges[1:-1]), len(ordered)]
    else:
        cuts = [0, *accumulate((yield from _sizes(problem)))]
    bins = tuple([ordered[start:end] for start, end in pairwise(cuts)])
    yield FillBins(tuple(map(len, bins)), bins, edges, sample)
    if problem.smooth == "none":
        return Result(bins, bins, edges)
    smoothed = tuple([_smoothed(members, problem.smooth) if members else () for members in bins])
    yield SmoothBins(problem.smooth, bins, smoothed)
    return Result(bins, smoothed, edges)


@formula
def count_below(ordered: Vector, edge: Number) -> int:
    """A value on the edge is not counted, and so goes in the bin above."""
    return bisect_left(ordered, edge)


def _edges(problem: Values, sample: Sample) -> Steps[Vector]:
    if problem.edges:
        return problem.edges
    low, high = sample.ordered[0], sample.ordered[-1]
    if problem.width:
        width, count = problem.width, max(1, ceil((high - low) / problem.width))
        high = edge(low, width, count)
    else:
        count = problem.bins or 1
        width = bin_width(low, high, ratio(count)).as_decimal()
    edges = (low, *(edge(low, width, place) for place in range(1, count)), high)
    yield FindEdges(width, edges, sample, problem.width is not None)
    return edges


def _sizes(problem: Values) -> Steps[list[int]]:
    size = len(problem.values)
    if problem.depth:
        full, spare = divmod(size, problem.depth)
        yield CountBins(full, spare, problem.depth)
        return [problem.depth] * full + [spare] * bool(spare)
    count = problem.bins or 1
    depth, spare = divmod(size, count)
    yield FindDepth(depth, spare, count)
    return [depth + (place < spare) for place in range(count)]


def _smoothed(members: Vector, how: str) -> Vector:
    if how == "boundary":
        low, high = members[0], members[-1]
        return tuple([low if x - low <= high - x else high for x in members])
    return (Sample.of(members).mean if how == "mean" else Sample.of(members).median,) * len(members)
