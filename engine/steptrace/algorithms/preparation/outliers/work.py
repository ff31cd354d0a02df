"""Places the fences, and compares each value with them."""

from steptrace.algorithms.preparation._sample import Sample, fences
from steptrace.algorithms.preparation._statistics import GivenSummary, mean_and_std, sorted_quartiles
from steptrace.algorithms.preparation.outliers.problem import Result, Values
from steptrace.algorithms.preparation.outliers.steps import CapOutliers, FlagOutliers, GivenQuartiles, PlaceFences
from steptrace.maths.number import Number
from steptrace.trace.flow import Steps


def find_outliers(problem: Values) -> Steps[Result]:
    problem.check()
    sample = Sample.of(problem.values or ())
    low, high, spread = yield from _middle(problem, sample)
    lower, upper = fences(low, high, spread, problem.reach)
    placed = PlaceFences(lower, upper, problem.method, problem.reach, low, high, spread, sample, problem.summarised)
    yield placed
    reach = problem.reach * spread
    blur = 1e-9 * (abs(low.f) + abs(high.f) + reach.f)
    first, last = lower.f + blur, upper.f - blur
    # Distances, unlike the fences themselves, keep their digits where the values are huge and the spread is a root.
    sides = [
        0 if first < x.f < last else -1 if low - x > reach else 1 if x - high > reach else 0 for x in sample.values
    ]
    outliers = tuple([x for x, side in zip(sample.values, sides, strict=True) if side])
    capped = tuple([(lower, x, upper)[side + 1] for x, side in zip(sample.values, sides, strict=True)])
    if sample:
        yield FlagOutliers(len(outliers), outliers, placed, problem.variance)
    if outliers:
        yield CapOutliers(outliers, capped, placed)
    q1, q3, iqr = (low, high, spread) if problem.method == "iqr" else (None, None, None)
    return Result(q1, q3, iqr, lower, upper, outliers, capped)


def _middle(problem: Values, sample: Sample) -> Steps[tuple[Number, Number, Number]]:
    """Where the lower and the upper fence are measured from, and the spread that they are measured in."""
    if problem.q1 is not None and problem.q3 is not None:
        iqr = problem.q3 - problem.q1
        yield GivenQuartiles(problem.q1, problem.q3, iqr)
        return problem.q1, problem.q3, iqr
    if problem.mean is not None and problem.std is not None:
        yield GivenSummary(problem.mean, problem.std)
        return problem.mean, problem.mean, problem.std
    if problem.method == "iqr":
        return (yield from sorted_quartiles(sample, problem.quartiles))
    mean, std = yield from mean_and_std(sample, problem.variance)
    return mean, mean, std
