"""The input and the result of encoding."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from steptrace import limits
from steptrace.algorithms.common.choices import implied
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column, read_column
from steptrace.inputs.fields import Cell, Flag, Label, between, same_length
from steptrace.inputs.labels import find, key_of, positive_class
from steptrace.inputs.problem import Problem
from steptrace.maths.linear import Vector
from steptrace.maths.number import ONE, ZERO, Number
from steptrace.maths.words import listed
from steptrace.trace.step import Record

Code = int | tuple[int, ...] | Number


class Values(Problem):
    values: list[Label] = Field(min_length=1, max_length=limits.ROWS, description="A category for each row.")
    method: Literal["one-hot", "label", "ordinal", "target"] = Field(
        "one-hot",
        description=(
            f"How to encode them. Giving targets makes target the default. One-hot may give up to {limits.CELLS:,}"
            " cells."
        ),
    )
    order: Annotated[list[Label], Field(min_length=1, max_length=500)] | None = Field(
        None, description="Every category, in the order to use. By default they are sorted."
    )
    targets: Annotated[list[Cell], Field(min_length=1, max_length=limits.ROWS)] | None = Field(
        None, description="For target encoding, each row's target: numbers, or two classes."
    )
    positive: Label | None = Field(None, description="The class of the targets that counts as 1.")
    start: Annotated[int, between(-(10**6), 10**6)] = Field(
        0, description="The first code of a label or ordinal encoding."
    )
    drop_first: Flag = Field(False, description="Dummy coding: one-hot without the first category's column.")

    @model_validator(mode="before")
    @classmethod
    def _implied_method(cls, given: Any) -> Any:
        return implied(given, "method", {"targets": "target"})

    def check(self) -> None:
        if "" in self.values:
            place = self.values.index("")
            raise InputError(f"value {place + 1} is empty. Fill it in, or give missing values a name", "values", place)
        for place, name in enumerate(order := self.order or []):
            if name in order[:place]:
                raise InputError(f"order lists {quoted(name)} twice", "order", place)
        if self.drop_first and self.method != "one-hot":
            raise InputError(f"drop_first is for one-hot encoding, but the method is {self.method}", "drop_first")

    @cached_property
    def categories(self) -> Sequence[str]:
        """Each row's category, spelt as `order` has it, or else as it first appears."""
        first: dict[str, str] = {}
        spelt = {}
        for value in dict.fromkeys(self.values):
            known = first.setdefault(key_of(value), value) if self.order is None else find(value, self.order)
            if known is None:
                place = self.values.index(value)
                raise InputError(f"{quoted(value)} is not in order, so it has no code. Add it there", "values", place)
            spelt[value] = known
        return [spelt[value] for value in self.values]

    def _target_column(self) -> Column:
        if self.targets is None:
            raise InputError("targets is missing: target encoding needs each row's target", "targets")
        same_length("values", self.values, "targets", self.targets)
        column = read_column("targets", self.targets, ("targets",), "either" if self.positive is None else "labels")
        if None in column.cells:
            place = list(column.cells).index(None)
            raise InputError(f"target {place + 1} is missing. Fill it in, or leave its row out", "targets", place)
        return column

    def outcomes(self) -> tuple[Vector, str | None]:
        """Each row's target as a number, and the class that counts as 1 if they are classes."""
        column = self._target_column()
        if column.numeric:
            return column.numbers, None
        if len(column.levels) > 2 and self.positive is None:
            raise InputError(
                f"targets must be numbers or two classes, but holds {listed(map(quoted, column.levels))}. Name the"
                " class that counts as 1 in positive",
                "targets",
            )
        positive = positive_class(self.positive, column.levels)
        return tuple([ONE if label == positive else ZERO for label in column.labels]), positive


class Result(Record):
    categories: tuple[str, ...]
    encoded: tuple[Code, ...]
