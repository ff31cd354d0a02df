"""The input and the result of a moving average."""

from typing import Annotated

from pydantic import Field

from steptrace.errors import InputError
from steptrace.inputs.fields import Numbers, between
from steptrace.inputs.problem import Problem
from steptrace.maths.functions import total
from steptrace.maths.linear import Vector
from steptrace.maths.number import ONE
from steptrace.trace.step import Record

_WIDEST = 1000
MOST_INEXACT_PRODUCTS = 100_000


class Series(Problem):
    values: Numbers = Field(
        description=(
            "The series, oldest first. With roots or very long numbers, all the windows together may cover"
            f" {MOST_INEXACT_PRODUCTS:,} values."
        )
    )
    window: Annotated[int, between(1, _WIDEST)] | None = Field(
        None, description="How many values each average covers. By default, one for each weight."
    )
    weights: Numbers | None = Field(
        None,
        description=(
            f"A weight for each place in the window, oldest first: up to {_WIDEST:,}. They are divided by their sum."
        ),
    )

    def weighting(self) -> Vector:
        weights, field = self.weights or (ONE,) * (self.window or 0), "window" if self.window else "weights"
        if not weights:
            raise InputError("window is missing: say how many values each average covers, or give weights", "window")
        if self.window not in (None, len(weights)):
            raise InputError(f"weights has length {len(weights)}, but window is {self.window}", "weights")
        if len(weights) > len(self.values):
            raise InputError(
                f"the window covers {len(weights)} values, but the series has only {len(self.values)}", field
            )
        if len(weights) > _WIDEST:
            raise InputError(f"weights is past the limit of {_WIDEST:,} numbers", "weights")
        if not total(weights):
            raise InputError("the weights add up to 0, so they cannot be divided by their sum", "weights")
        return weights


class Result(Record):
    averages: Vector
