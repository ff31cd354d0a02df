"""An algorithm's input and result in words, read from their JSON Schemas."""

import json
from typing import Any, NamedTuple

type Schema = dict[str, Any]
_SCALARS = {"string": "text", "integer": "integer", "number": "number", "boolean": "boolean", "null": "null"}
_NO_REAL_LIMIT = 10**9
"""A bound from here up only keeps a number from being absurd."""


class Input(NamedTuple):
    name: str
    default: str
    meaning: str


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _name(reference: Schema) -> str:
    return str(reference["$ref"].rpartition("/")[2])


def _limit(branch: Schema) -> str | None:
    if "integer" in branch.get("type", ()) and branch.get("maximum", _NO_REAL_LIMIT) < _NO_REAL_LIMIT:
        return f"{branch['maximum']:,}"
    if branch.get("type") == "string" and "maxLength" in branch:
        return f"{branch['maxLength']:,} characters"
    most = branch.get("maxItems", branch.get("maxProperties"))
    return f"{most:,} entries" if most and most != branch.get("minItems") else None


def _meaning(field: Schema, definitions: Schema) -> str:
    """A field's description, or that of its type, with the values that it may take."""
    branches = [field, *field.get("anyOf", ())]
    branches += [definitions[_name(each)] for each in branches if "$ref" in each]
    said = [next((each["description"] for each in branches if "description" in each), "")]
    if choices := [str(value) for each in branches for value in each.get("enum", ())]:
        said.append(f"One of: {', '.join(choices)}.")
    if limits := dict.fromkeys(filter(None, map(_limit, branches))):
        said.append(f"At most {', or '.join(limits)}.")
    return " ".join(said).strip()


def inputs_of(schema: Schema) -> list[Input]:
    """The required inputs first, and `wording` last."""
    rows = []
    for name, field in schema["properties"].items():
        default = "optional" if field.get("default") is None else compact(field["default"])
        needed = name in schema.get("required", ())
        rows.append(Input(name, "required" if needed else default, _meaning(field, schema.get("$defs", {}))))
    return sorted(rows, key=lambda row: (row.default != "required", row.name == "wording"))


def shape_of(field: Schema, definitions: Schema) -> str:
    """A result's type, written as its JSON looks: `{text: [number]}`."""
    if "$ref" in field:
        return "number" if _name(field) == "NumberRecord" else shape_of(definitions[_name(field)], definitions)
    if "anyOf" in field:
        return " or ".join(dict.fromkeys(shape_of(each, definitions) for each in field["anyOf"]))
    if "enum" in field:
        return " or ".join(map(compact, field["enum"]))
    if "properties" in field:
        return f"{{{', '.join(field['properties'])}}}"
    if field.get("type") == "array":
        return f"[{', '.join(shape_of(each, definitions) for each in field.get('prefixItems') or [field['items']])}]"
    if field.get("type") == "object":
        values = field.get("additionalProperties")
        return f"{{name: {shape_of(values, definitions)}}}" if isinstance(values, dict) else "object"
    return _SCALARS.get(str(field.get("type")), "any")
