"""Field types that inputs share."""

import re
from collections.abc import Sized
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    PlainSerializer,
    PlainValidator,
    Strict,
    WithJsonSchema,
)
from pydantic_core import core_schema

from steptrace import limits
from steptrace.errors import InputError, quoted
from steptrace.inputs.labels import label_of
from steptrace.maths.linear import Matrix
from steptrace.maths.number import Number, Surd
from steptrace.maths.parse import typed


class Fields(BaseModel):
    """Any part of an input."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, serialize_by_alias=True)


class _Written(Number):
    """A rational that was typed as a string, which the trace's `input` repeats."""

    __slots__ = ("source",)
    source: str


class _WrittenSurd(Surd):
    __slots__ = ("source",)
    source: str


def read_number(value: Any) -> Number:
    if isinstance(value, Number):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise ValueError(f"expected a number, but got {'nothing' if value is None else quoted(value)}")
    found = typed(value)
    if not isinstance(value, str):
        return found
    written: _Written | _WrittenSurd
    if isinstance(found, Surd):
        written = _WrittenSurd(found.a, found.b, found.r)
    else:
        written = _Written(found.n, found.d, found.f, found.decimal)
    written.source = value
    return written


def as_typed(value: Number) -> int | float | str:
    """A number in the form that an input takes."""
    if isinstance(value, _Written | _WrittenSurd):
        return value.source
    if value.d == 1:
        return value.n
    return f"{value.n}/{value.d}" if value.d and not value.decimal else value.f


def _number_type(wanted: str = "", **bounds: int) -> Any:
    def read(value: Any) -> Number:
        found = read_number(value)
        if bounds and not (
            found >= bounds.get("minimum", found)
            and found <= bounds.get("maximum", found)
            and ("exclusiveMinimum" not in bounds or found > bounds["exclusiveMinimum"])
        ):
            raise ValueError(f"it is {found}, but must be {wanted}")
        return found

    schema = core_schema.no_info_plain_validator_function(
        read,
        serialization=core_schema.plain_serializer_function_ser_schema(as_typed),
        metadata={"pydantic_js_functions": [lambda *_: {"anyOf": [{"type": "number", **bounds}, {"type": "string"}]}]},
    )
    return GetPydanticSchema(lambda *_: schema.copy())


Num = Annotated[Number, _number_type()]
"""A JSON number, read as the decimal that was typed, or a string such as "1/3", "85%" or "sqrt(10)"."""
Positive = Annotated[Number, _number_type("above 0", exclusiveMinimum=0)]
NonNegative = Annotated[Number, _number_type("0 or more", minimum=0)]
Probability = Annotated[Number, _number_type("between 0 and 1", minimum=0, maximum=1)]


def default(value: float | str, description: str, **more: Any) -> Any:
    """A number field with a default: `alpha: NonNegative = default(0, "What is added to every count.")`."""
    found = read_number(value)
    return Field(default_factory=lambda: found, description=description, json_schema_extra={"default": value}, **more)


_WHOLE = "^-?[0-9]{1,15}$"


def _whole(value: Any) -> Any:
    """A form or a spreadsheet may send its digits as a string."""
    if isinstance(value, str) and re.fullmatch(_WHOLE, value):
        return int(value)
    if isinstance(value, bool | str):
        raise ValueError(f"expected a whole number, but got {quoted(value)}")
    return value


def between(low: int, high: int) -> Any:
    """Bounds on a whole number: `Annotated[int, between(1, 100)]`."""
    described = {"type": ["integer", "string"], "minimum": low, "maximum": high, "pattern": _WHOLE}
    schema = core_schema.no_info_before_validator_function(
        _whole,
        core_schema.int_schema(ge=low, le=high),
        metadata={"pydantic_js_functions": [lambda *_: dict(described)]},
    )
    return GetPydanticSchema(lambda *_: schema.copy())


Count = Annotated[int, between(0, 10**12)]
Size = Annotated[int, between(1, 10**12)]
Iterations = Annotated[int, between(1, limits.ITERATIONS)]
Seed = Annotated[int, between(0, 2**32 - 1)]
Flag = Annotated[bool, Strict()]
Text = Annotated[str, Field(max_length=limits.LABEL_LENGTH)]
Label = Annotated[
    str,
    GetPydanticSchema(
        lambda *_: core_schema.no_info_plain_validator_function(
            label_of, serialization=core_schema.simple_ser_schema("str")
        )
    ),
    WithJsonSchema({"type": ["string", "number", "boolean"], "maxLength": limits.LABEL_LENGTH}),
]
"""A class, a row, a node or a column. 1, 1.0 and "1" are the same label."""
Cell = Annotated[Any, WithJsonSchema({"type": ["string", "number", "boolean", "null"]})]
"""Checked where it is read, a column at a time."""


def _rectangular(rows: Matrix) -> Matrix:
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(f"row {index + 1} has length {len(row)}, but row 1 has length {len(rows[0])}")
    return rows


def _few_enough(rows: Any) -> Any:
    if isinstance(rows, list) and sum(len(row) for row in rows if isinstance(row, list)) > limits.CELLS:
        raise ValueError(f"it is past the limit of {limits.CELLS:,} cells")
    return rows


Numbers = Annotated[tuple[Num, ...], Field(min_length=1, max_length=limits.ROWS)]
NumberRows = Annotated[
    tuple[Numbers, ...],
    Field(min_length=1, max_length=limits.ROWS),
    BeforeValidator(_few_enough),
    AfterValidator(_rectangular),
]
Variance = Literal["sample", "population"]


def _base(value: Number | Literal["e"]) -> Number | Literal["e"]:
    if not isinstance(value, str) and value <= 1:
        raise ValueError(f"it is {value}, but the base of a logarithm must be above 1")
    return value


LogBase = Annotated[
    Number | Literal["e"],
    PlainValidator(lambda value: _base(value if value == "e" else read_number(value))),
    PlainSerializer(lambda value: value if isinstance(value, str) else as_typed(value)),
    WithJsonSchema({"anyOf": [{"type": "number", "exclusiveMinimum": 1}, {"type": "string"}]}),
]


def base_of(base: Number | Literal["e"]) -> Number | None:
    """A `LogBase` as `log` takes it."""
    return None if isinstance(base, str) else base


def same_length(first: str, a: Sized, second: str, b: Sized) -> None:
    if len(a) != len(b):
        raise InputError(f"{second} has length {len(b)}, but {first} has length {len(a)}", second)
