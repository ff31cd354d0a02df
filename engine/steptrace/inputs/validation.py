"""Validates an input, and words pydantic's findings for a student."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from steptrace.errors import Fault, InputError, pointer, quoted, suggestion

_MOST = 10
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text",
    "list": "a list",
    "tuple": "a list",
    "dict": "an object",
    "model": "an object",
}
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}


def _path(error: ErrorDetails, value: Any) -> list[str | int]:
    """The parts of the error's location that are in the input; the others name branches of unions."""
    path = []
    for place, part in enumerate(error["loc"], 1):
        indexed = isinstance(value, list | tuple) and isinstance(part, int) and part < len(value)
        if indexed or (isinstance(value, dict) and part in value):
            path.append(part)
            value = value[part]
        elif error["type"] == "missing" and place == len(error["loc"]):
            path.append(part)
    return path


def models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from models_in(argument)


def _fields_at(model: type[BaseModel], path: list[str | int]) -> list[str]:
    models = [model]
    for part in path:
        fields = [each.model_fields[part] for each in models if isinstance(part, str) and part in each.model_fields]
        models = [inner for field in fields for inner in models_in(field.annotation)] or models
    return [field.alias or name for each in models for name, field in each.model_fields.items()]


def _field(path: list[str | int]) -> str:
    parts = [f", item {part + 1}" if isinstance(part, int) else f".{part[:60]}" for part in path]
    return "".join(parts).lstrip("., ") or "the input"


def _expected(error: ErrorDetails) -> str | None:
    """What was wanted, where the value is of the wrong kind altogether."""
    kind, _, fault = error["type"].partition("_")
    if error["type"] == "literal_error":
        return str(error["ctx"]["expected"]).replace("'", "")
    return _KINDS.get(kind) if fault in ("type", "parsing", "from_float", "attributes_type") else None


def _message(error: ErrorDetails, path: list[str | int], model: type[BaseModel]) -> str:
    field, kind, context, given = _field(path), error["type"], error.get("ctx", {}), error["input"]
    if kind == "missing":
        return f"{field} is missing"
    if kind == "extra_forbidden":
        name = str(path[-1])
        return f"there is no field {quoted(name)}. {suggestion(name, _fields_at(model, path[:-1]))}"
    if kind == "value_error":
        return f"{field}: {context['error']}" if path else str(context["error"])
    if kind in ("too_long", "string_too_long"):
        return f"{field} has length {len(given):,}, past the limit of {context['max_length']:,}"
    if kind in ("too_short", "string_too_short"):
        return f"{field} has length {len(given)}, but needs at least {context['min_length']}"
    for bound, words in _BOUNDS.items():
        if bound in context:
            limit = " (the limit)" if bound == "le" else ""
            return f"{field} is {quoted(given)}, but must be {words} {context[bound]:,}{limit}"
    return f"{field}: {error['msg']}"


def _faults(error: ValidationError, value: Any, model: type[BaseModel]) -> list[Fault]:
    errors = error.errors(include_url=False)[:200]
    found: dict[tuple[str | int, ...], list[ErrorDetails]] = {}
    for each in errors:
        found.setdefault(tuple(_path(each, value)), []).append(each)
    faults: list[Fault] = []
    for place, group in found.items():
        path = list(place)
        if any(other[: len(place)] == place and other != place for other in found):
            continue  # Another branch of a union got further.
        telling = next((each for each in group if _expected(each) is None), None)
        if telling is None:
            given = group[0]["input"]
            wanted = " or ".join(dict.fromkeys(str(_expected(each)) for each in group))
            message = f"{_field(path)} is {'null' if given is None else quoted(given)}, but must be {wanted}"
            if group[0]["type"] == "literal_error" and isinstance(given, str):
                hint = suggestion(given, wanted.replace(" or ", ", ").split(", "))
                message += f". {hint}" if hint.endswith("?") else ""
            faults.append({"pointer": pointer(path), "message": message})
        elif isinstance(cause := telling.get("ctx", {}).get("error"), InputError):
            faults += cause.within(*path).errors
        else:
            faults.append({"pointer": pointer(path), "message": _message(telling, path, model)})
    return faults[:_MOST]


def validate[M: BaseModel](model: type[M], value: Any) -> M:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        raise InputError.of(_faults(error, value, model)) from None
