"""The generated files: what they should hold, and how those on disk differ."""

import json
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from steptrace.differences import differences
from steptrace.library import trace_record
from steptrace.trace import registry
from steptrace.trace.options import ALL_MATH, Options
from steptrace.trace.records import TraceRecord, every_step
from steptrace_api.catalogue import entry
from steptrace_api.generate.openapi import document
from steptrace_api.generate.schemas import trace_schema

_TYPESCRIPT = (
    "--yes --package openapi-typescript@7.13.0 --package typescript@5.9.3 openapi-typescript "
    "--root-types --root-types-no-schema-prefix --root-types-keep-casing --default-non-nullable=false"
)
_FLAT_LIST = re.compile(r"\[\n[^\[\]{}]*?\n *\]")


def as_json(value: Any) -> str:
    """A field to a line, so that a change can be reviewed, and a list of plain values on one line."""
    text = json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False)
    return _FLAT_LIST.sub(lambda flat: re.sub(r"\n *", "", re.sub(r",\n *", ", ", flat[0])), text) + "\n"


def traces_of(id: str) -> dict[str, str]:
    options = Options.model_validate({"math": ALL_MATH})
    examples = registry.algorithm(id).examples
    return {f"traces/{id}/{name}.json": as_json(trace_record(id, input, options)) for name, input in examples.items()}


def typescript(openapi: str) -> str:
    npx = shutil.which("npx")
    if npx is None:
        raise OSError("Node.js is not installed. Install it, or leave the types as they are with --no-types")
    done = subprocess.run([npx, *_TYPESCRIPT.split()], input=openapi, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise OSError(done.stderr[-2000:])
    return done.stdout


def contract(ids: Sequence[str]) -> dict[str, str]:
    return {
        "openapi/openapi.json": as_json(document(ids)),
        "openapi/trace.schema.json": as_json(trace_schema()),
        "openapi/catalogue.json": as_json([entry(id) for id in ids]),
    }


def _repeatable(trace: TraceRecord) -> Any:
    """Of a chaotic run, the steps before rounding takes over and the part of the result that does not depend on it."""
    chaotic = registry.algorithm(trace["algorithm"]).chaotic
    if not chaotic:
        return trace
    steps = []
    for step in every_step(trace["steps"]):
        if step["kind"] in chaotic:
            break
        steps.append({**step, "steps": [], "frames": []})
    result = {name: None if name in chaotic else value for name, value in trace["result"].items()}
    return {**trace, "steps": steps, "result": result, "views": list(trace["views"]), "summary": None}


def drift(root: Path, name: str, text: str) -> str | None:
    """The first way in which the file on disk is not what would be written now."""
    if not (root / name).exists():
        return "is missing"
    stored = (root / name).read_text(encoding="utf-8")
    if stored == text:
        return None
    if not name.endswith(".json"):
        return "differs"
    try:
        old, new = json.loads(stored), json.loads(text)
        if name.startswith("traces/"):
            old, new = _repeatable(old), _repeatable(new)
    except ValueError, KeyError, TypeError:
        return "is damaged"
    return next(map(str, differences(old, new)), None)
