"""Small traces, made by hand, that use every mark, shape, role and field of a frame."""

from functools import cache

import steptrace
from steptrace.trace.registry import algorithm

AWKWARD = ["top 50%", "a_b", "R&D", "k$ and $", "<b>x</b>", "हिन्दी", r"\input{x} ^^5c ~#", "[a](b) *c* `d` |e|", "中文"]
ROLES = ("current", "chosen", "rejected", "muted")


@cache
def example(id, name=None):
    return steptrace.run(id, algorithm(id).example(name), math="latex,mathml,expression").record()


@cache
def awkward():
    rows = [[label, "</script><!--" if place % 2 else "Привет"] for place, label in enumerate(AWKWARD)]
    input = {"data": {"columns": ["size_%", "y"], "rows": rows}, "query": ["हिन्दी"], "alpha": 1}
    wording = {"title": " ".join(AWKWARD) + " ≈ ² ₁ √ η ‖ ∧ x̄ é"}
    return steptrace.run("naive-bayes", {**input, "wording": wording}, math="latex,mathml").record()


def line(text="x = 1", **fields):
    return {"id": "x", "label": "x", "text": text, "value": {"type": "expression", "text": "1"}, "uses": [], **fields}


def made(view=None, frames=({},), lines=(), text="Words."):
    """One step for each frame."""
    steps = [
        {
            "id": str(place),
            "kind": "show",
            "title": "Look",
            "text": text,
            "facts": {},
            "calculations": list(lines),
            "frames": [{"view": "v", "description": f"Frame {place}.", **frame}] if view else [],
            "steps": [],
        }
        for place, frame in enumerate(frames, 1)
    ]
    views = {"v": {"title": "View", "description": "A view.", "classes": ["a", "b"], **view}} if view else {}
    return {
        **example("knn"),
        "title": "Made",
        "input": {},
        "conventions": [],
        "views": views,
        "steps": steps,
        "summary": "Done.",
    }


def plot(*marks):
    """One unit is 20 pixels, and (0, 0) is at (50, 210)."""
    axis = {"label": "axis", "min": 0, "max": 10, "ticks": [0, 5, 10], "texts": ["0", "5", "10"]}
    frame = {"kind": "plot", "width": 270, "height": 250, "area": [50, 10, 250, 210]}
    return {**frame, "x": axis, "y": axis, "marks": list(marks)}


def table(*rows, columns=("name", "n"), style="data"):
    lines = [row if isinstance(row, dict) else {"id": row[0], "cells": list(row)} for row in rows]
    return {"kind": "table", "style": style, "columns": list(columns), "rows": lines}


POINTS = {"type": "points", "id": "dots", "ids": ["p", "q"], "x": [1, 2], "y": [1, 3], "classes": ["a", "b"]}
MARKS = [
    POINTS,
    {"type": "points", "id": "star", "ids": ["s"], "x": [3], "y": [8], "symbol": "star"},
    {"type": "points", "id": "cross", "ids": ["c"], "x": [1], "y": [8], "symbol": "cross", "class": "b"},
    {"type": "line", "id": "line", "x": [-1e200, 1e200], "y": [5, 5], "dashed": True},
    {"type": "curve", "id": "curve", "x": [0, 2, 4, 6], "y": [6, 7, 30, 7], "class": "a"},
    {"type": "arrow", "id": "arrow", "x": [3, 5], "y": [2, 4]},
    {"type": "polygon", "id": "polygon", "x": [8, 14, 8], "y": [6, 7, 9], "class": "b"},
    {"type": "circle", "id": "circle", "x": 5, "y": 5, "r": 1},
    {"type": "ellipse", "id": "ellipse", "x": 8, "y": 3.5, "rx": 1.5, "ry": 0.5, "angle": 30},
    {"type": "bars", "id": "bars", "ids": ["bar"], "x": [6], "y": [0], "x2": [7], "y2": [2]},
    {"type": "regions", "id": "regions", "x": [0], "y": [0], "x2": [3], "y2": [4], "classes": ["a"]},
    {"type": "label", "id": "label", "x": 7, "y": 9, "dx": 0, "dy": -8, "text": "w₁ ≈ √2"},
]


def _node(shape, x, y, **more):
    return {"id": shape, "shape": shape, "label": shape, "x": x, "y": y, "width": 64, "height": 40, **more}


def _edge(id, x, y, **more):
    return {"id": id, "source": "box", "target": "up", "directed": True, "x": x, "y": y, **more}


DIAGRAM = {
    "kind": "diagram",
    "width": 260,
    "height": 220,
    "nodes": [
        _node("box", 50, 60, label="two\nlines", note="a note", **{"class": "a"}),
        _node("round", 200, 60),
        _node("up", 50, 180),
        _node("down", 200, 180, **{"class": "b"}),
    ],
    "edges": [
        _edge("straight", [82, 168], [60, 60], label="0.5", label_at=[125, 60], weight=0.8),
        _edge("bowed", [75, 125, 180], [180, 130, 180], label="no room"),
        _edge("loop", [190, 170, 230, 210], [40, 0, 0, 40]),
    ],
}
HEAT = table({"id": "0", "cells": ["1", "−1"], "heat": [1, -1]}, ("0.5", "x"), columns=(), style="matrix")
CODE = table(("1", "for x in xs:"), ("2", "    print('```', x)"), columns=(), style="code")


def gallery():
    """Each kind of view, plain and with each role on everything."""
    keyed = table({"id": "p", "cells": ["p", "1"], "class": "a"}, ("q", "2"))
    for view in (plot(*MARKS), DIAGRAM, keyed, HEAT, CODE):
        ids = [item["id"] for part in ("marks", "nodes", "edges", "rows") for item in view.get(part, ())]
        yield made(view, [{}, *({"roles": {role: ids}} for role in ROLES)])
