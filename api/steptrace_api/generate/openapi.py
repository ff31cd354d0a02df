"""The OpenAPI document. Litestar's own drops constraints and discriminators, so pydantic's schemas are published."""

from collections.abc import Sequence
from typing import Any

from steptrace import __version__, limits
from steptrace.inputs.table import TableData
from steptrace.practice.records import CheckRequest, FreshProblem, Marks, Questions, QuestionsRequest
from steptrace.render.formats import MEDIA_TYPES
from steptrace.trace import registry
from steptrace_api.catalogue import AlgorithmDescription, CatalogueEntry
from steptrace_api.generate.schemas import COMPONENTS, Schema, Wanted, camel, components, ref
from steptrace_api.server.queries import LINK_BYTES, ProblemQuery, TableQuery, TraceQuery
from steptrace_api.server.replies import PROBLEM_JSON, ProblemDocument

_ABOUT = f"""Works machine-learning and AI algorithms step by step, exactly, on your own data.

A body may hold {limits.BODY_BYTES:,} bytes, nested {limits.NESTING} deep, and a link {LINK_BYTES:,} bytes. \
A table may have {limits.ROWS:,} rows, {limits.COLUMNS} columns and {limits.CELLS:,} cells. A number may have \
{limits.DIGITS} digits and an exponent within ±{limits.EXPONENT}. \
Each input states any lower limits of its own.

Within `steptrace/1`, fields, step kinds, marks and roles may be added. Fall back on a step's text."""
_REFUSALS = {
    "400": ("Malformed", "The JSON is not well formed."),
    "404": ("NotFound", "There is no such algorithm or example."),
    "413": ("TooLarge", f"The body is longer than {limits.BODY_BYTES:,} bytes."),
    "414": ("LinkTooLong", f"The link is longer than {LINK_BYTES:,} bytes."),
    "422": ("NoRightAnswer", "The problem has no right answer as it stands, or is past a limit."),
    "503": ("Unavailable", "The queue is full, or the work passed its deadline or its memory cap. See Retry-After."),
}
_TEXTS = [media for format, media in MEDIA_TYPES.items() if format != "json"]
_RECORDS: Wanted = {
    kind.__name__: (kind, "serialization")
    for kind in (AlgorithmDescription, CatalogueEntry, ProblemDocument, Questions, Marks, FreshProblem)
} | {
    kind.__name__: (kind, "validation")
    for kind in (TableData, QuestionsRequest, CheckRequest, TraceQuery, TableQuery, ProblemQuery)
}


def _json(schema: Schema, **more: Any) -> Schema:
    return {"application/json": {"schema": schema, **more}}


def _operation(name: str, tag: str, summary: str, gives: Schema, **more: Any) -> Schema:
    responses: Schema = {"200": {"description": summary, "content": gives}}
    if "requestBody" in more:
        more["requestBody"] = {"required": True, "content": more["requestBody"]}
    else:
        responses["304"] = {"description": "The copy that If-None-Match names is still right."}
    responses |= {status: {"$ref": f"#/components/responses/{name}"} for status, (name, _) in _REFUSALS.items()}
    return {"operationId": name, "tags": [tag], "summary": summary, **more, "responses": responses}


def _parameters(query: Schema) -> dict[str, Schema]:
    """The fields of a query's model. One that may be null is one that may be left out."""
    found = {}
    for name, field in query["properties"].items():
        schema = {key: value for key, value in field.items() if key != "description" and value is not None}
        if either := schema.pop("anyOf", None):
            schema |= either[0]
        found[name] = {"name": name, "in": "query", "description": field["description"], "schema": schema}
        if schema.get("type") == "array":
            found[name] |= {"explode": False, "allowEmptyValue": True}
    return found


def _trace_path(id: str, input: Schema, options: list[Schema]) -> Schema:
    algorithm, name = registry.algorithm(id), camel(id)
    tag = registry.FAMILIES[registry.families()[id]]
    gives = _json(ref(f"{name}Trace")) | {media: {"schema": {"type": "string"}} for media in _TEXTS}
    body = _json(input, examples={name: {"value": value} for name, value in algorithm.examples.items()})
    sources = [
        {"name": "input", "in": "query", "description": "The input, as JSON.", "content": _json(input)},
        {
            "name": "example",
            "in": "query",
            "description": "An example, in place of input. With neither, the first.",
            "schema": {"type": "string", "enum": list(algorithm.examples)},
        },
    ]
    return {
        "post": _operation(
            f"trace{name}",
            tag,
            algorithm.title,
            gives,
            description=algorithm.summary,
            parameters=options,
            requestBody=body,
        ),
        "get": _operation(f"link{name}", tag, f"{algorithm.title}, as a link", gives, parameters=sources + options),
    }


def _other_paths(table: list[Schema], problem: list[Schema]) -> Schema:
    id = {"name": "id", "in": "path", "required": True, "schema": ref("AlgorithmId"), "example": "knn"}
    sample = registry.algorithm("knn").example()
    asked = _json(ref("QuestionsRequest"), example={"input": sample})
    answered = _json(ref("CheckRequest"), example={"input": sample, "answers": {"result/prediction": "pass"}})
    file = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    entries = _json({"type": "array", "items": ref("CatalogueEntry")})
    health = _json({"type": "object", "properties": {"status": {"const": "ok"}, "version": {"type": "string"}}})
    operations = {
        "/v1/algorithms": _operation("listAlgorithms", "Catalogue", "Every algorithm", entries),
        "/v1/algorithms/{id}": _operation(
            "describeAlgorithm", "Catalogue", "One algorithm", _json(ref("AlgorithmDescription")), parameters=[id]
        ),
        "/v1/questions/{id}": _operation(
            "askQuestions", "Practice", "Checkpoints", _json(ref("Questions")), parameters=[id], requestBody=asked
        ),
        "/v1/checks/{id}": _operation(
            "checkAnswers", "Practice", "Marked answers", _json(ref("Marks")), parameters=[id], requestBody=answered
        ),
        "/v1/problems/{id}": _operation(
            "makeProblem", "Practice", "A fresh problem", _json(ref("FreshProblem")), parameters=[id, *problem]
        ),
        "/v1/tables": _operation(
            "readTable", "Tables", "The table in a file", _json(ref("TableData")), parameters=table, requestBody=file
        ),
        "/health": _operation("health", "Service", "Whether the server is up", health),
    }
    return {path: {"post" if "requestBody" in each else "get": each} for path, each in operations.items()}


def document(ids: Sequence[str]) -> Schema:
    found, schemas = components(ids, _RECORDS)
    trace, table, problem = (_parameters(schemas.pop(name)) for name in ("TraceQuery", "TableQuery", "ProblemQuery"))
    options = [{"$ref": f"#/components/parameters/{name}"} for name in trace]
    refusal = {PROBLEM_JSON: {"schema": {"$ref": COMPONENTS + "ProblemDocument"}}}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "steptrace",
            "version": __version__,
            "description": _ABOUT,
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        "servers": [{"url": "./", "description": "Beside this document, under any path prefix."}],
        "paths": _other_paths(list(table.values()), list(problem.values()))
        | {f"/v1/traces/{id}": _trace_path(id, found[f"{id}/input"], options) for id in ids},
        "components": {
            "parameters": trace,
            "responses": {name: {"description": text, "content": refusal} for name, text in _REFUSALS.values()},
            "schemas": {"AlgorithmId": {"type": "string", "enum": list(ids)}, **schemas},
        },
    }
