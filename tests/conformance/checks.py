"""What must hold of any trace. `assert_sound(id, input)` is for an algorithm's own tests too."""

import json
import re
from xml.etree import ElementTree

import numpy as np
from pydantic import TypeAdapter

import steptrace
from steptrace.maths.mathjson import gives
from steptrace.trace import registry
from steptrace.trace.records import TraceRecord, every_step
from tests.conformance.calculator import fault_in

TRACE = TypeAdapter(TraceRecord)
MOST_BYTES = 1_000_000
_SLIPS = re.compile(
    r"(?<![\w.])[-−]0(?![\w./])|[0-9]e[-+][0-9]|\.[0-9]*0{9}[1-9]|[+−×] [-−]|(?<![\w./,^−-])1"
    r" (?!is|has|was|as|plus|minus|times"
    r"|does|means|gives|makes|this|less|its|says|\w+ss\b)(?:row|point|neighbour|step|unit|weight|value|node|edge|feature"
    r"|cluster|word|vote|bit|layer|parameter|update|fold|day|cell|iteration|column)s\b|(?<!^)(?<![.:]"
    r" )\bNone\b|\bnan\b|\binf\b|Number\(|np\.| object at "
)


def full_trace(id, input, **options):
    def refuse(constant):
        raise AssertionError(f"{constant} in the JSON")

    text = steptrace.run(id, input, math="latex,mathml,expression", **options).model_dump_json()
    return json.loads(text, parse_constant=refuse)


def plain(value):
    """The floats in a value record."""
    if isinstance(value["value"], list):
        return [[entry["value"] for entry in row] if isinstance(row, list) else row["value"] for row in value["value"]]
    return value["value"]


def _check_calculations(steps):
    calculations = [each for step in steps for each in step["calculations"]]
    ids = [each["id"] for each in calculations]
    assert len(set(ids)) == len(ids)
    for each in calculations:
        assert re.sub(r"#[0-9]+$", "", each["id"]) not in set(ids) - {each["id"]}, f"the id {each['id']} is used twice"
        assert set(each["uses"]) <= set(ids)
        ElementTree.fromstring(each["mathml"])
        braces = re.sub(r"\\.", "", each["latex"])
        assert braces.count("{") == braces.count("}") and not re.search(r"[$%#]", braces), each["latex"]
        assert len(each["text"]) < 4000, f"{each['id']} is too long to read"
        if each["value"]["type"] == "expression" or not np.isfinite(np.array(plain(each["value"]), dtype=float)).all():
            continue
        assert gives(each["expression"], plain(each["value"])), f"the expression is not the value: {each['text']}"
        if each["value"]["type"] != "boolean":
            assert not (fault := fault_in(each)), f"{each['text']}: {fault}"


def _ids_in(items):
    ids = []
    for item in items:
        ids += [item["id"], *item.get("ids", ()), *(f"{item['id']}/{n}" for n in range(len(item.get("cells", ()))))]
    return ids


def _check_items(items, view):
    for item in items:
        assert {item.get("class"), *item.get("classes", ())} - {None} <= set(view["classes"]), f"class of {item['id']}"
        arrays = [item[key] for key in ("ids", "x", "y", "x2", "y2", "classes") if isinstance(item.get(key), list)]
        assert len(set(map(len, arrays))) <= 1, f"the arrays of {item['id']} differ in length"
        assert "cells" not in item or not view["columns"] or len(item["cells"]) == len(view["columns"]), item


def _check_frames(trace, steps):
    known = {}
    for name, view in trace["views"].items():
        items = [item for part in ("marks", "rows", "nodes", "edges") for item in view.get(part, ())]
        _check_items(items, view)
        ids = _ids_in(items) + [f"*/{n}" for n in range(len(view.get("columns", ())))]
        assert len(set(ids)) == len(ids), f"view {name} repeats an id"
        assert view["description"] and view["title"]
        known[name] = set(ids)
    for step in steps:
        for frame in step["frames"]:
            added = _ids_in(frame.get("add", ()))
            _check_items(frame.get("add", ()), trace["views"][frame["view"]])
            assert len(set(added)) == len(added) and known[frame["view"]].isdisjoint(added), (
                f"step {step['id']} adds an id twice"
            )
            named = {
                *frame.get("set", ()),
                *frame.get("rows", ()),
                *(id for ids in frame.get("roles", {}).values() for id in ids),
            }
            assert not (lost := named - known[frame["view"]] - set(added)), f"step {step['id']} names unknown {lost}"
            assert frame["description"]


def _check_words(trace, steps):
    texts = [trace["summary"], *(each["text"] for each in trace["conventions"])]
    for step in steps:
        assert step["title"] and step["text"].endswith((".", ".)", ".”", "?")), f"step {step['id']}: {step['text']!r}"
        assert len(step["text"]) < 1500, f"step {step['id']} is too long to read"
        texts += [step["title"], step["text"], *(each["text"] for each in step["calculations"])]
        texts += [frame["description"] for frame in step["frames"]]
    typed = json.dumps(trace["input"], ensure_ascii=False)
    for text in texts:
        slips = [found[0] for found in _SLIPS.finditer(text) if found[0] not in typed]
        assert not slips, f"{slips} in {text!r}"


def assert_sound(id, input):
    """Runs the input, checks the whole trace, and returns it."""
    trace = full_trace(id, input)
    TRACE.validate_python(trace, strict=True)
    steps = every_step(trace["steps"])
    assert steps and trace["summary"]
    assert len(trace["steps"]) <= 30, "too many top-level steps: nest or fold them"
    assert {step["kind"] for step in steps} <= set(registry.algorithm(id).kinds), "a kind of step is not declared"
    _check_calculations(steps)
    _check_frames(trace, steps)
    _check_words(trace, steps)
    return trace


def wording(id, input):
    """All that the steps and frames of a sound trace say."""
    steps = every_step(assert_sound(id, input)["steps"])
    return " ".join(text for step in steps for text in (step["text"], *(f["description"] for f in step["frames"])))


def words_of(id, input):
    """Everything that a sound trace says in words."""
    trace = assert_sound(id, input)
    steps = every_step(trace["steps"])
    lines = [each["text"] for step in steps for each in step["calculations"]]
    return " ".join([*(each["text"] for each in (*steps, *trace["conventions"])), *lines, trace["summary"]])


def result_of(id, input):
    """The result alone, with each number as a float."""

    def floats(value):
        if isinstance(value, dict):
            return (
                value["value"] if value.get("type") == "number" else {key: floats(each) for key, each in value.items()}
            )
        return [floats(each) for each in value] if isinstance(value, list) else value

    return floats(steptrace.run(id, input, detail="answer").result)
