"""The two ways to average squared deviations."""

from typing import Protocol

from steptrace.inputs.fields import Variance


class _HasVariance(Protocol):
    variance: Variance


def divisor_for(size: int, kind: str) -> int:
    return size - 1 if kind == "sample" else size


def other_variance(kind: Variance) -> Variance:
    return "sample" if kind == "population" else "population"


def with_other_variance(problem: _HasVariance) -> dict[str, Variance]:
    """The change to a problem that makes it divide the other way."""
    return {"variance": other_variance(problem.variance)}
