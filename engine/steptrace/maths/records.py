"""The JSON form of values and calculations."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import Field


class NumberRecord(TypedDict):
    """A computed number. `exact` is "a/b" or "a" when it is known to be that rational."""

    type: Literal["number"]
    value: float | None
    exact: str | None
    text: str
    special: NotRequired[str]
    """With a null value: "infinity", "-infinity" or "undefined"."""


class VectorRecord(TypedDict):
    type: Literal["vector"]
    value: list[NumberRecord]
    text: str


class MatrixRecord(TypedDict):
    type: Literal["matrix"]
    value: list[list[NumberRecord]]
    text: str


class BooleanRecord(TypedDict):
    type: Literal["boolean"]
    value: bool
    text: str


class ExpressionRecord(TypedDict):
    """Something with unknowns in it: a derivative, an equation, a clause."""

    type: Literal["expression"]
    text: str


ValueRecord = Annotated[
    NumberRecord | VectorRecord | MatrixRecord | BooleanRecord | ExpressionRecord, Field(discriminator="type")
]


class CalculationRecord(TypedDict):
    """One line of working: the formula, the numbers put in, and the result."""

    id: str
    label: str
    text: str
    latex: NotRequired[str]
    mathml: NotRequired[str]
    expression: NotRequired[Any]
    """MathJSON."""
    value: ValueRecord
    uses: list[str]
    """The ids of the calculations that it builds on."""
