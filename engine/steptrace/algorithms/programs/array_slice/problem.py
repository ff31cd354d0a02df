import math
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field, PlainValidator, WithJsonSchema

from steptrace import limits
from steptrace.errors import quoted
from steptrace.inputs import problem
from steptrace.inputs.labels import label_of
from steptrace.maths.functions import Array
from steptrace.trace.step import Record

MOST_AXES = 8
MOST_CELLS = 50_000


def _check_cell(value: Any) -> None:
    if isinstance(value, str):
        label_of(value)
        if len(value) > limits.LABEL_LENGTH:
            raise ValueError(f"a text is past the limit of {limits.LABEL_LENGTH} characters")
    elif not isinstance(value, int | float):
        raise ValueError(f"expected a number or a text, but got {'nothing' if value is None else quoted(value)}")
    elif not abs(value) < (2**63 if isinstance(value, int) else math.inf):
        raise ValueError("a number is past the limit of what 64 bits hold")


def _block(value: Any) -> Any:
    """Nested lists that are the same length at each depth, and hold all numbers or all text."""
    level = [value]
    for axis in range(MOST_AXES + 1):
        lengths = {len(each) if isinstance(each, list | tuple) else None for each in level}
        if lengths <= {None}:
            break
        if len(lengths) > 1:
            found = " and ".join(sorted("a single value" if n is None else f"length {n}" for n in list(lengths)[:2]))
            raise ValueError(f"it is ragged: along axis {axis} it has both {found}")
        if axis == MOST_AXES or len(level) * len(level[0]) > MOST_CELLS:
            raise ValueError(f"it is past the limit of {MOST_AXES} axes or {MOST_CELLS:,} cells")
        level = [inner for each in level for inner in each]
    for each in level:
        _check_cell(each)
    if len({isinstance(each, str) for each in level}) > 1:
        raise ValueError("it mixes numbers and text, but the cells of an array are all of one type")
    return value


def _array(value: Any) -> Any:
    if not isinstance(value, list | tuple):
        raise ValueError("expected a list, such as [[1, 2], [3, 4]]")
    return _block(value)


class Problem(problem.Problem):
    array: Annotated[Any, PlainValidator(_array), WithJsonSchema({"type": "array"})] = Field(
        description="Nested lists of numbers, or of text."
    )
    index: Annotated[str, Field(min_length=1, max_length=500)] = Field(
        description=(
            'What stands between the brackets, such as "1::2, ::2", "[0, 2], -1" or "a > 5". Or the whole of'
            ' "a[1:][0]".'
        )
    )
    assign: Annotated[
        Any,
        PlainValidator(lambda value: None if value is None else _block(value)),
        WithJsonSchema({"type": ["array", "number", "string", "boolean", "null"]}),
    ] = Field(None, description="A value, or an array that broadcasts, to write into the selected cells.")

    @cached_property
    def cells(self) -> Array:
        return np.array(self.array)


class Result(Record):
    shape: tuple[int, ...]
    values: Any
    """The selection, or the whole array after `assign`: nested lists, or one value if the shape is empty."""
    view: bool
    """Whether the selection shares the array's memory."""
