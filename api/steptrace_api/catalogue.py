"""What can be traced, and the generated files that say so without importing every algorithm."""

import json
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

from steptrace.maths.names import Name
from steptrace.trace import registry

_PACKAGE = Path(__file__).parent
PUBLISHED = _PACKAGE / "openapi" if (_PACKAGE / "openapi").is_dir() else _PACKAGE.parents[1] / "openapi"
"""A wheel carries a copy of the checkout's openapi folder."""


class CatalogueEntry(TypedDict):
    id: str
    title: str
    family: str
    summary: str


class Example(TypedDict):
    name: str
    input: dict[str, Any]


class AlgorithmDescription(CatalogueEntry):
    formula: str
    terms: dict[str, str]
    references: list[str]
    input_schema: dict[str, Any]
    """JSON Schema."""
    step_kinds: list[str]
    examples: list[Example]


def entry(id: str) -> CatalogueEntry:
    algorithm = registry.algorithm(id)
    return {"id": id, "title": algorithm.title, "family": registry.families()[id], "summary": algorithm.summary}


@cache
def catalogue() -> list[CatalogueEntry]:
    """Imports only the algorithms that were added since the files were generated."""
    known = {each["id"]: each for each in json.loads((PUBLISHED / "catalogue.json").read_bytes())}
    return [known.get(id) or entry(id) for id in registry.families()]


def describe(id: str) -> AlgorithmDescription:
    algorithm = registry.algorithm(id)
    return {
        **entry(id),
        "formula": Name(algorithm.formula).text,
        "terms": dict(algorithm.terms),
        "references": list(algorithm.references),
        "input_schema": algorithm.problem.model_json_schema(),
        "step_kinds": list(algorithm.kinds),
        "examples": [{"name": name, "input": input} for name, input in algorithm.examples.items()],
    }
