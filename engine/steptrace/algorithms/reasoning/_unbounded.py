"""Numbers that may be infinite: a dead end's heuristic, or a leaf that wins the game outright."""

import re
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from steptrace.inputs.fields import as_typed, read_number
from steptrace.maths.number import INFINITY, Number

_INFINITE = re.compile(r"\s*([-−+]?)\s*(inf|infinity|∞)\s*", re.IGNORECASE)


def read_unbounded(value: Any) -> Number:
    if isinstance(value, str | float) and (match := _INFINITE.fullmatch(str(value))):
        return INFINITY if match[1] in "+" else -INFINITY
    return read_number(value)


def write_unbounded(value: Number) -> int | float | str:
    return as_typed(value) if value.finite else "inf" if value > 0 else "-inf"


def _estimate(value: Any) -> Number:
    if (found := read_unbounded(value)) < 0:
        raise ValueError(f"it is {found}, but must be 0 or more")
    return found


Estimate = Annotated[
    Number,
    PlainValidator(_estimate),
    PlainSerializer(write_unbounded),
    WithJsonSchema({"anyOf": [{"type": "number", "minimum": 0}, {"type": "string"}]}),
]
