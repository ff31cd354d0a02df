"""JSON Schemas of every record, from pydantic, under names that tell the algorithms apart."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import CoreModeRef, CoreRef, DefsRef, GenerateJsonSchema, JsonSchemaMode

from steptrace.maths.records import ValueRecord
from steptrace.trace import registry
from steptrace.trace.records import TraceRecord
from steptrace.trace.views.records import Mark, View

type Schema = dict[str, Any]
type Wanted = dict[str, tuple[Any, JsonSchemaMode]]

COMPONENTS = "#/components/schemas/"
_OWNER = re.compile(r"steptrace\.algorithms\.(?!common\.)\w+\.(\w+)")
_RENAMED = {"steptrace.practice.records.Mark": "AnswerMark"}
_UNIONS: Wanted = {"View": (View, "serialization"), "Mark": (Mark, "serialization")}
_UNIONS["ValueRecord"] = (ValueRecord, "serialization")


def camel(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[^A-Za-z0-9]+", name))


def ref(name: str) -> Schema:
    return {"$ref": COMPONENTS + name}


class _Naming(GenerateJsonSchema):
    """knn's Problem is KnnInput, and its Result KnnResult."""

    def get_defs_ref(self, core_mode_ref: CoreModeRef) -> DefsRef:
        core_ref, mode = core_mode_ref
        path, _, identity = core_ref.partition(":")
        module, _, name = path.rpartition(".")
        name = _RENAMED.get(path, name)
        if owner := _OWNER.match(module):
            algorithm = owner[1].replace("_", "-")
            if algorithm in registry.families() and identity == str(id(registry.algorithm(algorithm).problem)):
                name = "Input"
            name = camel(algorithm) + camel(name).removeprefix(camel(algorithm))
        # Where two names still clash, pydantic puts the module in front.
        return super().get_defs_ref(
            (CoreRef(f"{module.removeprefix('steptrace.algorithms.')}.{name}:{identity}"), mode)
        )

    def normalize_name(self, name: str) -> str:
        return camel(name)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: Schema, parent_key: str | None = None) -> Schema:
        return value


def _schemas_of(wanted: Wanted, template: str) -> tuple[dict[str, Schema], dict[str, Schema]]:
    """A schema for each key, and the definitions that they share."""
    # Only a type with no settings of its own can be given some, so each is wrapped in a list.
    config = ConfigDict(use_attribute_docstrings=True)
    inputs = [(key, mode, TypeAdapter(list[kind], config=config)) for key, (kind, mode) in wanted.items()]  # type: ignore[valid-type]
    found, shared = TypeAdapter.json_schemas(inputs, ref_template=template + "{model}", schema_generator=_Naming)
    definitions = shared.get("$defs", {})
    for definition in definitions.values():
        definition.pop("title", None)
        if not definition.get("description", "?").strip():
            del definition["description"]
    return {key: schema["items"] for (key, _), schema in found.items()}, definitions


def trace_schema() -> Schema:
    """Any trace, whatever its algorithm."""
    found, definitions = _schemas_of({"trace": (TraceRecord, "serialization")}, "#/$defs/")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A steptrace/1 trace",
        **found["trace"],
        "$defs": dict(sorted(definitions.items())),
    }


def _wanted_by(id: str) -> Wanted:
    algorithm = registry.algorithm(id)
    wanted: Wanted = {f"{id}/input": (algorithm.problem, "validation")}
    wanted[f"{id}/result"] = (algorithm.result, "serialization")
    return wanted | {f"{id}/{place}": (step, "serialization") for place, step in enumerate(algorithm.step_classes)}


def check_typed(id: str) -> None:
    """Raises if some record of this algorithm has no JSON Schema."""
    _schemas_of(_wanted_by(id), COMPONENTS)


def _object(properties: dict[str, Schema]) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _without(schema: Schema, *names: str) -> Schema:
    return {
        **schema,
        "properties": {name: each for name, each in schema["properties"].items() if name not in names},
        "required": [name for name in schema["required"] if name not in names],
    }


def _typed_trace(id: str, found: dict[str, Schema]) -> Iterator[tuple[str, Schema]]:
    algorithm, name = registry.algorithm(id), camel(id)
    steps = {"type": "array", "items": ref(f"{name}TraceStep")}
    kinds = []
    for kind in algorithm.kinds:
        facts = [found[f"{id}/{place}"] for place, step in enumerate(algorithm.step_classes) if step.kind == kind]
        either = facts[0] if len(facts) == 1 else {"anyOf": facts}
        kinds.append(_object({"kind": {"type": "string", "const": kind}, "facts": either}))
    yield f"{name}TraceStep", {"allOf": [ref("StepBase"), _object({"steps": steps}), {"oneOf": kinds}]}
    own = {"input": found[f"{id}/input"], "steps": steps, "result": found[f"{id}/result"]}
    yield f"{name}Trace", {"allOf": [ref("TraceBase"), _object({"algorithm": {"type": "string", "const": id}, **own})]}


def components(ids: Sequence[str], others: Wanted) -> tuple[dict[str, Schema], dict[str, Schema]]:
    """Schemas for the keys of `others` and for `<id>/input`, and OpenAPI's named schemas."""
    wanted: Wanted = {"trace": (TraceRecord, "serialization"), **_UNIONS, **others}
    for id in ids:
        wanted |= _wanted_by(id)
    found, definitions = _schemas_of(wanted, COMPONENTS)
    made = {name: found[name] for name in _UNIONS}
    made["StepBase"] = _without(definitions["StepRecord"], "kind", "facts", "steps")
    made["TraceBase"] = _without(definitions["TraceRecord"], "algorithm", "input", "steps", "result")
    for id in ids:
        made.update(_typed_trace(id, found))
    if clashes := made.keys() & definitions.keys():
        raise ValueError(f"rename the classes behind these schemas, whose names are taken: {', '.join(clashes)}")
    return found, dict(sorted((definitions | made).items()))
