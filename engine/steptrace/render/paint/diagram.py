"""Paints a diagram."""

from collections.abc import Iterator

from steptrace.render.frames import Scene
from steptrace.render.paint.palette import FADED, INK, PANEL, ROLES, SOFT, Classes, tint
from steptrace.render.paint.shapes import Bezier, Drawing, Lines, Pen, Rect, Shape, Text, arrowhead
from steptrace.trace.views.picture import LINE_HEIGHT, Json


def _ink(role: str, colour: str = INK) -> str:
    return tint(colour, 0.55) if role == "muted" else colour


def _edge(edge: Json, classes: Classes) -> Iterator[Shape]:
    points, role = list(zip(edge["x"], edge["y"], strict=True)), edge.get("role", "")
    colour, opacity = ROLES.get(role) or classes.colour(edge.get("class")) or SOFT, FADED.get(role, 1)
    weight = edge.get("weight")
    width = (1.3 if weight is None else 0.6 + 3.4 * min(abs(weight), 1)) + 1.2 * (role in ("current", "chosen"))
    pen = Pen(colour, None, width, role == "rejected" or bool(edge.get("dashed")), opacity)
    if edge["directed"]:
        yield arrowhead(points[-2], points[-1], colour, opacity, width)
    if len(points) == 3:
        start, (x, y), end = points
        points = [start, *(((a + 2 * x) / 3, (b + 2 * y) / 3) for a, b in (start, end)), end]
    yield Bezier(points, pen) if len(points) == 4 else Lines([points], pen)


def _edge_label(edge: Json) -> Iterator[Shape]:
    if edge.get("label") and "label_at" in edge:
        (x, y), role = edge["label_at"], edge.get("role", "")
        yield Text(x, y, edge["label"], _ink(role, ROLES.get(role, INK)), halo=True)


def _node(node: Json, classes: Classes) -> Iterator[Shape]:
    x, y, half, rise, role = node["x"], node["y"], node["width"] / 2, node["height"] / 2, node.get("role", "")
    colour, strength = classes.colour(node.get("class")), 0.4 if role == "muted" else 1
    fill = tint(hue, 0.15 * strength) if (hue := colour or ROLES.get(role)) else PANEL
    stroke = tint(ROLES.get(role) or colour or SOFT, strength)
    pen = Pen(stroke, fill, 2.5 if role in ("current", "chosen") else 1.3, role == "rejected")
    middle = y
    if node["shape"] in ("up", "down"):
        base = rise if node["shape"] == "up" else -rise
        yield Lines([[(x, y - base), (x + half, y + base), (x - half, y + base)]], pen, closed=True)
        middle += base * 0.4
    else:
        yield Rect(x - half, y - rise, 2 * half, 2 * rise, pen, min(half, rise) if node["shape"] == "round" else 4)
    lines = node["label"].split("\n")
    for place, line in enumerate(lines):
        yield Text(x, middle + (place - (len(lines) - 1) / 2) * LINE_HEIGHT, line, _ink(role))
    if node.get("note"):
        yield Text(x, y + rise + 9, node["note"], _ink(role, SOFT), size=11, halo=True)


def paint(scene: Scene) -> Drawing:
    classes, edges = Classes(scene.view["classes"]), scene.shown(scene.view["edges"])
    edges.sort(key=lambda edge: edge.get("role") in ROLES)
    shapes = [shape for edge in edges for shape in _edge(edge, classes)]
    shapes += [shape for node in scene.shown(scene.view["nodes"]) for shape in _node(node, classes)]
    shapes += [shape for edge in edges for shape in _edge_label(edge)]
    return Drawing(scene.view["width"], scene.view["height"], shapes)
