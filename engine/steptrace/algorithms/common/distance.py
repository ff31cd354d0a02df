"""Distances between rows, and exact nearest rows at any size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from steptrace.algorithms.common.effort import spend
from steptrace.errors import InputError
from steptrace.inputs.column import FEW_ROWS
from steptrace.inputs.dataset import Dataset, Row
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, absolute, dot, largest, sqrt, total
from steptrace.maths.names import sup
from steptrace.maths.number import ONE, ZERO, Number
from steptrace.maths.terms import Term, term

MetricName = Literal["euclidean", "squared-euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "hamming"]


@formula
def squared_distance(x: Sequence[V], y: Sequence[V]) -> V:
    return total([(a - b) ** 2 for a, b in zip(x, y, strict=True)])


def _gaps(x: Sequence[V], y: Sequence[V]) -> list[V]:
    return [absolute(a - b) for a, b in zip(x, y, strict=True)]


@formula
def manhattan(x: Sequence[V], y: Sequence[V]) -> V:
    return total(_gaps(x, y))


def chebyshev(x: Sequence[V], y: Sequence[V]) -> V:
    return largest(_gaps(x, y))


def powered_distance(x: Sequence[V], y: Sequence[V], p: Number) -> V:
    return total([gap**p for gap in _gaps(x, y)])


@formula
def cosine_similarity(x: Sequence[V], y: Sequence[V]) -> V:
    return dot(x, y) / (sqrt(total([a**2 for a in x])) * sqrt(total([b**2 for b in y])))


def _differs(a: Any, b: Any) -> Any:
    return (a != b).astype(float) if isinstance(a, np.ndarray) else ONE if a != b else ZERO


_MEANINGS = {
    "euclidean": "the straight-line (Euclidean) distance",
    "squared-euclidean": "the squared Euclidean distance",
    "manhattan": "the Manhattan distance, which adds up the differences in the features",
    "chebyshev": "the Chebyshev distance, which is the largest difference in any one feature",
    "minkowski": "the Minkowski distance with p = {}",
    "cosine": "the cosine distance, 1 − cos θ, which compares directions and ignores lengths",
    "hamming": "the Hamming distance, which counts the features that differ",
}


@dataclass(frozen=True)
class Metric:
    """Rows are ranked by `key`, which leaves out the last root: it keeps the order and stays exact."""

    name: str
    p: Number = ONE + ONE

    def key(self, x: Sequence[Any], y: Sequence[Any]) -> Any:
        """On Numbers, terms or columns. Hamming takes labels too, and no terms: see `working`."""
        match self.name:
            case "euclidean" | "squared-euclidean":
                return squared_distance(x, y)
            case "manhattan":
                return manhattan(x, y)
            case "chebyshev":
                return chebyshev(x, y)
            case "minkowski":
                return powered_distance(x, y, self.p)
            case "cosine":
                return 1 - cosine_similarity(x, y)
        return total(list(map(_differs, x, y, strict=True)))

    def distance(self, key: V) -> V:
        if self.name == "euclidean":
            return sqrt(key)
        return key ** (ONE / self.p) if self.rooted else key

    def working(self, x: Sequence[Any], y: Sequence[Any]) -> Term:
        """The key of two rows, as a term."""
        if self.name == "hamming":
            return total([term(_differs(a, b)) for a, b in zip(x, y, strict=True)])
        working: Term = self.key(list(map(term, x)), list(map(term, y)))
        return working

    @property
    def rooted(self) -> bool:
        return self.name == "euclidean" or (self.name == "minkowski" and self.p != 1)

    @property
    def symbol(self) -> str:
        """What the key is called."""
        if self.name in ("euclidean", "squared-euclidean"):
            return "d²"
        return "d" if not self.rooted else "d" + (sup(self.p.n) if self.p.d == 1 else "ᵖ")

    @property
    def meaning(self) -> str:
        return _MEANINGS[self.name].format(self.p)


def _shortlist(data: Dataset, query: Row, metric: Metric, count: int) -> list[int]:
    """The rows that floats cannot rule out of the nearest `count`."""
    pairs = zip(data.features, query, strict=True)
    columns = [column.differs(x) if isinstance(x, str) else column.floats for column, x in pairs]
    distances = metric.distance(metric.key(columns, [x.f if isinstance(x, Number) else 0.0 for x in query]))
    size = max([max(column.max(), -column.min()) for column in columns])
    blur = 1e-10 if metric.name in ("cosine", "hamming") else 1e-10 * size
    reach = np.partition(distances, count - 1)[count - 1]
    if metric.name == "squared-euclidean":
        blur *= np.sqrt(reach) + blur
    rows: list[int] = np.flatnonzero(~(distances > reach * (1 + 1e-9) + blur)).tolist()
    return rows


def _key_of(data: Dataset, row: int, query: Row, metric: Metric) -> Number:
    try:
        key: Number = metric.key(data.row(row), query)
    except ZeroDivisionError:
        whose, field = (data.called(row), "data") if any(query) else ("the query", "query")
        raise InputError(f"{whose} is all zeros, so it has no direction and no cosine distance", field) from None
    if not key.finite:
        raise InputError("the distances overflow: use a smaller p, or scale the features", "p")
    return key


def nearest(data: Dataset, query: Row, metric: Metric, count: int) -> list[tuple[Number, int]]:
    """The exact key and the place of at least the `count` nearest rows and all that tie with the last of them,
    nearest first. Equal distances keep their input order."""
    count = min(count, len(data))
    rows = range(len(data)) if len(data) <= FEW_ROWS else _shortlist(data, query, metric, count)
    cells = len(data) * len(query) / 200
    spend(
        (40 + cells + len(query) * (10 + 3.5 * len(rows)) + 12 * len(rows)) * (2 if metric.name == "minkowski" else 1)
    )
    found = [(_key_of(data, row, query, metric), row) for row in rows]
    found.sort(key=lambda pair: pair[0])
    return found
