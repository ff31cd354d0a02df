"""The input and the result of a distance."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from steptrace import limits
from steptrace.algorithms.common.choices import implied
from steptrace.algorithms.common.distance import MetricName
from steptrace.errors import InputError
from steptrace.inputs.fields import Cell, LogBase, Positive, default, read_number, same_length
from steptrace.inputs.labels import label_of
from steptrace.inputs.problem import Problem
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.trace.step import Record

_Side = Annotated[list[Cell], Field(max_length=limits.ROWS)] | Annotated[str, Field(max_length=limits.ROWS)]


class Pair(Problem):
    x: _Side = Field(
        description=(
            "A list of numbers. Hamming also takes labels, Jaccard a set's members, and both a string's characters."
        )
    )
    y: _Side = Field(description="What to compare it with, in the same form.")
    metric: Literal[MetricName, "jaccard", "kl", "jensen-shannon"] = Field(
        "euclidean", description="How to measure. Giving p makes minkowski the default."
    )
    p: Positive = default(2, "The power of the minkowski metric.")
    base: LogBase = default(2, 'The base of the logarithm in a divergence: 2 gives bits, and "e" nats.')

    @model_validator(mode="before")
    @classmethod
    def _implied_metric(cls, given: Any) -> Any:
        return implied(given, "metric", {"p": "minkowski"})

    def _read(self, field: str, numeric: bool) -> tuple[Any, ...]:
        given = getattr(self, field)
        if isinstance(given, str):
            if numeric:
                raise InputError(f"{field} must be a list: only hamming and jaccard compare strings", field)
            return tuple(given)
        found = []
        for place, cell in enumerate(given):
            try:
                found.append(read_number(cell) if numeric else label_of(cell))
            except ValueError as error:
                raise InputError(f"{field}, entry {place + 1}: {error}", field, place) from None
        return tuple(found)

    def _both(self, numeric: bool) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        x, y = self._read("x", numeric), self._read("y", numeric)
        if self.metric != "jaccard":
            if not x:
                raise InputError("x is empty, so there is nothing to compare", "x")
            same_length("x", x, "y", y)
        return x, y

    def vectors(self) -> tuple[Vector, Vector]:
        return self._both(numeric=True)

    def labels(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return self._both(numeric=False)


class Result(Record):
    """Null where the answer is 0/0. Only cosine and Jaccard have a similarity."""

    distance: Number | None
    similarity: Number | None
