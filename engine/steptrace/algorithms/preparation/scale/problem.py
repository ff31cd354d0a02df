"""The input and the result of scaling."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from steptrace import limits
from steptrace.algorithms.common.choices import check_summary, implied
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.fields import Cell, LogBase, Num, Numbers, Positive, Variance, as_typed
from steptrace.inputs.labels import find
from steptrace.inputs.problem import Conventions
from steptrace.inputs.reading import Needs
from steptrace.inputs.tabular import PointsProblem
from steptrace.maths.number import ONE, ZERO, Number
from steptrace.maths.words import listed
from steptrace.trace.step import Record

Cells = tuple[Number | None, ...]
_Rows = Annotated[list[list[Cell] | dict[str, Cell]], Field(min_length=1, max_length=1000)]


class Problem(PointsProblem):
    values: Numbers | None = Field(None, description="The numbers to scale, in place of a table.")
    method: Literal["z-score", "min-max", "robust", "decimal", "log", "mean-deviation"] = Field(
        "z-score",
        description=(
            "How to scale. Mean-deviation is a z-score with the mean absolute deviation for σ. Giving min, max or range"
            " makes min-max the default, and giving base makes log."
        ),
    )
    range: tuple[Num, Num] = Field(
        default_factory=lambda: (ZERO, ONE),
        description="Where min-max puts the two ends.",
        json_schema_extra={"default": [0, 1]},
    )
    variance: Variance = Field("population", description="Whether the variance divides by n or by n − 1.")
    base: LogBase = Field("e", description="The base of the logarithm.")
    apply_to: Num | Numbers | _Rows | None = Field(
        None, description=f"New values, or new rows of a table, to scale in the same way: up to {limits.ROWS:,} cells."
    )
    mean: Num | None = Field(None, description="A given mean, for z-scores.")
    std: Positive | None = Field(None, description="A given standard deviation, for z-scores.")
    min: Num | None = Field(None, description="A given minimum, for min-max or decimal scaling.")
    max: Num | None = Field(None, description="A given maximum, for min-max or decimal scaling.")

    @model_validator(mode="before")
    @classmethod
    def _implied_method(cls, given: Any) -> Any:
        return implied(given, "method", {"min": "min-max", "max": "min-max", "range": "min-max", "base": "log"})

    def needs(self) -> Needs:
        return Needs(features="either" if self.features is None else "numbers", target=None, keep_missing=True)

    @cached_property
    def worded(self) -> list[Column]:
        """The columns that are left out for holding categories."""
        return [column for column in self.table.dataset.features if not column.numeric and column.levels]

    @property
    def dataset(self) -> Dataset:
        data = self.table.dataset
        if len(self.worded) == len(data.features):
            column = self.worded[0]
            raise InputError(
                f"no column holds numbers to scale: {quoted(column.name)} holds categories such as"
                f" {quoted(column.levels[0])}. Use encode for those",
                "data",
            )
        return data.having([column for column in data.features if column not in self.worded])

    def reading(self) -> Conventions:
        if self.data is not None:
            yield from replace(self.table, dataset=self.dataset).conventions()
            if self.worded:
                yield "text", f"Left out for holding categories, not numbers: {listed(self.worded, 12)}."

    @property
    def summarised(self) -> bool:
        return self.mean is not None or self.min is not None

    def check(self) -> None:
        if self.values is not None and self.data is not None:
            raise InputError("give values or data, not both", "values")
        check_summary(self, ("mean", "std"), self.method, "z-score")
        check_summary(self, ("min", "max"), self.method, "min-max", "decimal")
        if self.summarised and self.data is not None:
            field = "min" if self.mean is None else "mean"
            raise InputError(f"one {field} cannot serve a whole table: give the numbers as values", field)
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise InputError(f"max is {self.max}, but must be above min, which is {self.min}", "max")
        if self.range[0] >= self.range[1]:
            raise InputError(f"range runs from {self.range[0]} to {self.range[1]}, but must rise", "range")
        if self.range != (ZERO, ONE) and self.method != "min-max":
            raise InputError(f"range is for min-max scaling, but the method is {self.method}", "range")
        if self.values is None and self.data is None:
            if not self.summarised and (self.method != "log" or self.apply_to is None):
                raise InputError("values is missing: give values, a table, mean and std, or min and max", "values")
            if self.apply_to is None:
                raise InputError("apply_to is missing: give the values to scale", "apply_to")

    def new_columns(self) -> list[Cells]:
        """`apply_to`, a feature at a time. A flat list is one row of a table that has several features."""
        given = (self.apply_to,) if isinstance(self.apply_to, Number) else self.apply_to or ()
        width = 1 if self.data is None else len(self.dataset.features)
        if isinstance(given, tuple) and (width == 1 or not given):
            return [given] * width
        if self.data is None:
            raise InputError("apply_to holds rows, but there is no table: give a plain list of numbers", "apply_to")
        if len(given) * width > limits.ROWS:
            raise InputError(f"apply_to is past the limit of {limits.ROWS:,} cells", "apply_to")
        if isinstance(given, tuple):
            rows = [self.dataset.read_row(list(map(as_typed, given)), "apply_to")]
        else:
            data = self.dataset
            rows = [data.read_row(self._numbers(row), "apply_to", at, partial=True) for at, row in enumerate(given)]
        return list(zip(*rows, strict=True))

    def _numbers(self, row: list[Cell] | dict[str, Cell]) -> list[Cell] | dict[str, Cell]:
        """A new row, without any cells that it has for the columns that are left out."""
        names, columns = [column.name for column in self.worded], self.table.dataset.features
        if isinstance(row, dict):
            return {name: cell for name, cell in row.items() if find(name, names) is None}
        if len(row) == len(columns):
            return [cell for cell, column in zip(row, columns, strict=True) if column.name not in names]
        return row


class Result(Record):
    """Numbers for `values`, and rows for a table, whose missing cells stay missing."""

    scaled: tuple[Cells | Number | None, ...]
    applied: tuple[Cells | Number | None, ...]
