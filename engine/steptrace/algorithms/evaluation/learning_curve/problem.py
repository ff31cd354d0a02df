"""The sizes to train at, and the curves that come of them."""

from functools import cached_property
from math import floor
from typing import Annotated

from pydantic import Field

from steptrace.algorithms.common.validation.problem import Validating
from steptrace.errors import InputError
from steptrace.inputs.fields import Positive
from steptrace.inputs.table import Table
from steptrace.maths.number import Number
from steptrace.maths.words import plural
from steptrace.trace.step import Record


class Problem(Validating):
    data: Table
    sizes: Annotated[list[Positive], Field(min_length=1, max_length=50)] | None = Field(
        None,
        description=(
            "How many training rows to use: counts, or shares up to 1. By default, five even steps, less any that are"
            " too few for the model."
        ),
    )

    @cached_property
    def counts(self) -> list[int]:
        most = len(self.rows) - max(map(len, self.plan.tests))
        if self.sizes is None:
            return sorted({-(-most * fifth // 5) for fifth in range(1, 6)})
        if max(self.sizes) <= 1 and min(self.sizes) < 1:
            return [max(1, floor(share * most)) for share in self.sizes]
        for place, size in enumerate(self.sizes):
            if size != floor(size):
                raise InputError(
                    f"sizes holds {size}, but must be all whole numbers, or all shares up to 1", "sizes", place
                )
            if size > most:
                raise InputError(
                    f"sizes holds {size}, but a split has only {plural(most, 'row')} to train on", "sizes", place
                )
        return [floor(size) for size in self.sizes]


class Curve(Record):
    model: str
    sizes: list[int]
    train: list[Number | None]
    validation: list[Number | None]


class Result(Curve):
    """With several models, the first fields are those of the best at the largest size."""

    models: list[Curve]
