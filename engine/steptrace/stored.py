"""Reads a stored trace, and says clearly when it is damaged or too new."""

import json
import math
import re
from functools import cache
from pathlib import Path
from typing import Any, cast

from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError, to_json

from steptrace.errors import InputError, MalformedError, pointer, quoted
from steptrace.model import Trace
from steptrace.trace.records import FORMAT, TraceRecord, every_step
from steptrace.version import __version__

STORED_BYTES = 100_000_000


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def _parsed(data: bytes) -> Any:
    if len(data) > STORED_BYTES:
        raise InputError(f"it is past the limit of {STORED_BYTES:,} bytes for a stored trace")
    try:
        value = json.loads(data, parse_float=_finite, parse_constant=_finite)
        to_json(value)  # Refuses half of a surrogate pair, and nesting that a reader could not follow.
    except json.JSONDecodeError as error:
        cause = f"it is not JSON: {error.msg} at line {error.lineno}, column {error.colno}"
    except UnicodeError, PydanticSerializationError, RecursionError:
        cause = "it is not valid Unicode text, or is nested too deeply"
    except ValueError:
        cause = "it holds a number that is out of range"
    else:
        return value
    raise MalformedError(f"the file is damaged or is not a trace: {cause}")


def _check_format(value: Any) -> None:
    format = value.get("format") if isinstance(value, dict) else None
    if format == FORMAT:
        return
    if isinstance(format, str) and re.fullmatch(r"steptrace/[1-9][0-9]*", format):
        raise InputError(
            f"this trace is in the newer format {quoted(format)}, and steptrace {__version__} reads only {FORMAT}. "
            "Upgrade steptrace",
            "format",
        )
    raise InputError(f'this is not a trace: it has no "format": "{FORMAT}"', "format")


@cache
def _adapter() -> TypeAdapter[TraceRecord]:
    return TypeAdapter(TraceRecord)


def _check_fields(value: Any) -> None:
    """A later version may add fields, and kinds of view, mark and value. Those are not damage."""
    try:
        _adapter().validate_python(value, strict=True)
    except ValidationError as error:
        faults = error.errors(include_url=False)
        added = [fault["input"] for fault in faults if fault["type"] == "union_tag_invalid"]
        unknown = {id(each) for each in added if isinstance(each.get("type", each.get("kind")), str)}
        for fault in faults:
            if id(fault["input"]) not in unknown:
                raise InputError(f"the trace is damaged: {pointer(fault['loc'])[:200]}: {fault['msg']}") from None


def _check_references(trace: TraceRecord) -> None:
    for step in every_step(trace["steps"]):
        for frame in step["frames"]:
            if frame["view"] not in trace["views"]:
                missing = f"step {quoted(step['id'])} draws the view {quoted(frame['view'])}, which is missing"
                raise InputError(f"the trace is damaged: {missing}", "views")


def stored_record(data: bytes) -> TraceRecord:
    """The JSON form of the trace in a file's bytes."""
    value = _parsed(data)
    _check_format(value)
    _check_fields(value)
    _check_references(value)
    return cast(TraceRecord, value)


def read_record(path: Path | str) -> TraceRecord:
    try:
        with Path(path).open("rb") as file:
            return stored_record(file.read(STORED_BYTES + 1))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def load(path: Path | str) -> Trace:
    """A stored trace of any version that writes `steptrace/1`. Raises `InputError`."""
    return Trace.of(read_record(path))
