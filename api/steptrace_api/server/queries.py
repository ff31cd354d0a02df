"""What each route takes in its query string."""

import re
from functools import cache
from typing import Annotated, Any, Literal, cast
from urllib.parse import parse_qsl

from pydantic import Field

from steptrace.errors import InputError, MalformedError
from steptrace.inputs.fields import Fields, Flag, Seed
from steptrace.inputs.validation import validate
from steptrace.trace.options import Options

LINK_BYTES = 8000
_TEXTS = ("input", "example", "step")


class NoQuery(Fields):
    pass


class TraceQuery(Options):
    format: Literal["json", "text", "markdown", "latex", "html", "svg"] = Field(
        "json", description="The form of the answer."
    )
    step: Annotated[str, Field(max_length=200)] | None = Field(
        None, description='The id of one step to show alone, such as "3" or "3.1".'
    )


class LinkQuery(TraceQuery):
    input: str | None = None
    example: str | None = None


class TableQuery(Fields):
    header: Flag | None = Field(None, description="Whether the first row holds the names. By default it is guessed.")
    decimal: Literal["point", "comma"] | None = Field(None, description="The decimal sign, where 1,234 is ambiguous.")


class ProblemQuery(Fields):
    seed: Seed = Field(0, description="The same seed gives the same problem.")


def _value(name: str, text: str) -> Any:
    if name in _TEXTS:
        return text
    return int(text) if re.fullmatch(r"-?[0-9]{1,40}", text) else {"true": True, "false": False}.get(text, text)


@cache
def _defaults(model: type[Fields]) -> Fields:
    return validate(model, {})


def read_query[Q: Fields](model: type[Q], query: bytes) -> Q:
    if not query:
        return cast(Q, _defaults(model))
    try:
        pairs = parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise MalformedError("the query is not UTF-8 text") from None
    values: dict[str, Any] = {}
    for name, text in pairs:
        if name == "math" and name in values:
            values[name] = f"{values[name]},{text}"
        elif name in values and name in model.model_fields:
            raise InputError(f"{name} is given twice in the query", name)
        else:
            values[name] = _value(name, text)
    return validate(model, values)
