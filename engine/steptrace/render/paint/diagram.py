"""Paints a diagram."""

from collections.abc import Iterator

from steptrace.render.frames import Scene
from steptrace.render.paint.palette import (
    ACCENT,
    FADED,
    GLOW,
    HIGHLIGHT,
    INK,
    MARKED,
    PAPER,
    SOFT,
    Classes,
    lettering,
    stroke,
    tint,
)
from steptrace.render.paint.shapes import Bezier, Drawing, Lines, Pen, Rect, Shape, Text, arrowhead
from steptrace.trace.views.picture import LINE_HEIGHT, Json, text_width

_UNCLASSED = {"chosen": ACCENT, "current": INK}


def _edge(edge: Json, classes: Classes) -> Iterator[Shape]:
    points, role = list(zip(edge["x"], edge["y"], strict=True)), edge.get("role", "")
    colour = classes.colour(edge.get("class")) or _UNCLASSED.get(role, SOFT)
    pen = stroke(colour, role, 0.6 + 3.5 * min(abs(edge.get("weight", 0.2)), 1), bool(edge.get("dashed")))
    if len(points) == 3:
        start, (x, y), end = points
        points = [start, *(((a + 2 * x) / 3, (b + 2 * y) / 3) for a, b in (start, end)), end]
    for each in [GLOW] * (role == "current") + [pen]:
        yield Bezier(points, each) if len(points) == 4 else Lines([points], each)
    if edge["directed"]:
        yield arrowhead(points[-2], points[-1], pen)


def _edge_label(edge: Json, classes: Classes) -> Iterator[Shape]:
    if edge.get("label") and "label_at" in edge:
        x, y = edge["label_at"]
        # A halo would let the edge show between the digits, where it reads as a point or a minus sign.
        half = text_width(edge["label"]) / 2 + 1
        yield Rect(x - half, y - 7, 2 * half, 14, Pen(fill=PAPER), 3)
        yield lettering(x, y, edge["label"], edge.get("role", ""), classes.colour(edge.get("class")) or INK, halo=False)


def _node(node: Json, classes: Classes) -> Iterator[Shape]:
    x, y, half, rise, role = node["x"], node["y"], node["width"] / 2, node["height"] / 2, node.get("role", "")
    hue, strength = classes.colour(node.get("class")), FADED.get(role, 1)
    colour = hue or _UNCLASSED.get(role, SOFT)
    fill = tint(HIGHLIGHT, 0.22) if role == "current" else tint(colour, 0.2 if role == "chosen" else 0.1 * strength)
    # It fades by tint, since edges would show through it otherwise.
    pen = stroke(tint(colour, strength), role, 1.3)._replace(fill=fill, opacity=1)
    base, radius = {"up": rise, "down": -rise}.get(node["shape"], 0), 4 if node["shape"] == "box" else min(half, rise)
    for each in [GLOW] * (role == "current") + [pen]:
        if base:
            yield Lines([[(x, y - base), (x + half, y + base), (x - half, y + base)]], each, closed=True)
        else:
            yield Rect(x - half, y - rise, 2 * half, 2 * rise, each, radius)
    if hue:
        corner = (x - half, y + base) if base else (x - half + 0.3 * radius, y - rise + 0.3 * radius)
        yield classes.swatch(node["class"], *corner, strength)
    lines = node["label"].split("\n")
    for place, line in enumerate(lines):
        yield lettering(x, y + 0.4 * base + (place - (len(lines) - 1) / 2) * LINE_HEIGHT, line, role, halo=False)
    if node.get("note"):
        dx, dy = node.get("note_offset", (0, rise + 9))
        yield Text(x + dx, y + dy, node["note"], SOFT, size=11, halo=True)


def paint(scene: Scene, classes: Classes) -> Drawing:
    edges = sorted(scene.shown(scene.view["edges"]), key=lambda edge: edge.get("role") in MARKED)
    shapes = [shape for edge in edges for shape in _edge(edge, classes)]
    shapes += [shape for node in scene.shown(scene.view["nodes"]) for shape in _node(node, classes)]
    shapes += [shape for edge in edges for shape in _edge_label(edge, classes)]
    return Drawing(scene.view["width"], scene.view["height"], shapes)
