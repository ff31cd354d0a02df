"""Diagrams: trees, networks and graphs, with every node, edge and label placed."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, Unpack

from steptrace.trace.views.picture import (
    LINE_HEIGHT,
    Box,
    Json,
    Look,
    Picture,
    Segment,
    is_crossed,
    is_free,
    item,
    shortened,
    text_width,
)

type Layout = Callable[[list[Json], list[Json]], None]
"""Gives each node its x and y. Nodes come with `width`, `height` and `room` (the width with the note), and edges with
`room` (the width of the label)."""
_MARGIN = 8
_WIDEST = 190
_NOTE_GAP = 9
"""From a node's edge to the middle of its note."""
_TANGLE = 40
"""Past this many edges, a label no longer tries to keep off the others."""
_ALONG = (0.5, 0.62, 0.38, 0.72, 0.28, 0.8, 0.2, 0.56, 0.44, 0.86, 0.14)


def node(
    id: str, label: str, shape: Literal["box", "round", "up", "down"] = "round", note: str = "", **look: Unpack[Look]
) -> Json:
    fields = {"id": id, "shape": shape, "label": label}
    return item({**fields, "note": note} if note else fields, look)


def edge(id: str, source: str, target: str, label: str = "", directed: bool = False, **look: Unpack[Look]) -> Json:
    fields = {"id": id, "source": source, "target": target, "directed": directed}
    return item({**fields, "label": label} if label else fields, look)


def _fitted(fields: Json, field: str) -> list[str]:
    """The lines of one text, each cut to a width that a diagram can hold."""
    if field not in fields:
        return []
    lines = [shortened(line, _WIDEST) for line in fields[field].split("\n")[:6]]
    fields[field] = ("\n" if field == "label" and "source" not in fields else " ").join(lines)
    return lines


@dataclass(eq=False)
class Diagram(Picture):
    """A frame may `set` a node's label, note or class, and an edge's label, weight or class: room is left for each."""

    name: str
    title: str
    description: str
    nodes: Sequence[Json]
    edges: Sequence[Json]
    layout: Layout
    classes: Sequence[str] = ()

    def view(self, frames: Sequence[Json]) -> Json:
        nodes, edges = [dict(each) for each in self.nodes], [dict(each) for each in self.edges]
        versions = {each["id"]: [each] for each in (*nodes, *edges)}
        for frame in frames:
            for id, change in frame.get("set", {}).items():
                versions[id].append(change)
        for each in nodes:
            _measure(each, versions[each["id"]])
        for each in edges:
            widths = [text_width(line) for version in versions[each["id"]] for line in _fitted(version, "label")]
            each["room"] = max(widths, default=0)
        self.layout(nodes, edges)
        _route(nodes, edges)
        _place_notes(nodes, edges)
        width, height = _framed(nodes, edges, _label_edges(nodes, edges))
        return {
            "kind": "diagram",
            "title": self.title,
            "description": self.description,
            "classes": list(self.classes),
            "width": width,
            "height": height,
            "nodes": nodes,
            "edges": edges,
        }


def _measure(node: Json, versions: list[Json]) -> None:
    labels = [_fitted(version, "label") for version in versions]
    wide = max([text_width(line) for lines in labels for line in lines])
    height = max(map(len, labels)) * LINE_HEIGHT + 13
    width = wide + (12 if node["shape"] == "box" else 14 if height < 30 else 22)
    if node["shape"] in ("up", "down"):
        width, height = max(44, 1.6 * wide + 20), height + 12
    node["width"], node["height"] = math.ceil(max(width, min(height, 44))), height
    node["noted"] = max([text_width(line) for version in versions for line in _fitted(version, "note")], default=0)
    node["room"] = max(node["width"], node["noted"])


def _boxes(node: Json) -> Iterator[Box]:
    x, y, half, rise = node["x"], node["y"], node["width"] / 2, node["height"] / 2
    yield x - half, y - rise, x + half, y + rise
    if node["noted"]:
        yield _note_box(node, *node.get("note_offset", (0, rise + _NOTE_GAP)))


def _note_box(node: Json, dx: float, dy: float) -> Box:
    x, y, half = node["x"] + dx, node["y"] + dy, node["noted"] / 2
    return x - half, y - _NOTE_GAP + 1, x + half, y + _NOTE_GAP - 1


def _rim(node: Json, x: float, y: float) -> tuple[float, float]:
    """Where a line from the node's centre towards (x, y) leaves it."""
    dx, dy, half, rise = x - node["x"], y - node["y"], node["width"] / 2, node["height"] / 2
    reach = max(abs(dx) / half, abs(dy) / rise) or 1.0
    if node["shape"] == "round":
        # If the line passes through a rounded corner, it leaves by the far side of that corner's circle.
        radius = min(half, rise)
        across, down, square = half - radius, rise - radius, dx * dx + dy * dy
        if abs(dx) / reach > across and abs(dy) / reach > down:
            towards = abs(dx) * across + abs(dy) * down
            reach = square / (towards + math.sqrt(max(0, towards**2 - square * (across**2 + down**2 - radius**2))))
    elif node["shape"] != "box" and half < 1.3 * rise:
        reach = math.hypot(dx / half, dy / rise) or 1.0
    return node["x"] + dx / reach, node["y"] + dy / reach


def _route(nodes: list[Json], edges: list[Json]) -> None:
    """Edges are straight, but those that share both ends bow apart, and so does one that a layout gives a `bow`."""
    placed = {node["id"]: node for node in nodes}
    pairs = [frozenset((edge["source"], edge["target"])) for edge in edges]
    sharing, seen = Counter(pairs), dict.fromkeys(pairs, 0)
    for edge, pair in zip(edges, pairs, strict=True):
        a, b, turn = placed[edge["source"]], placed[edge["target"]], seen[pair]
        seen[pair] += 1
        bow = edge.pop("bow", 0) + 44 * (turn - (sharing[pair] - 1) / 2) * (1 if a["id"] < b["id"] else -1)
        if a is b:
            rise = a["y"] - a["height"] / 2 - 38 - 16 * turn
            via = [(a["x"] - 28 - 8 * turn, rise), (a["x"] + 28 + 8 * turn, rise)]
        elif bow:
            dx, dy = b["x"] - a["x"], b["y"] - a["y"]
            bow /= math.hypot(dx, dy) or 1
            via = [(a["x"] + dx / 2 - dy * bow, a["y"] + dy / 2 + dx * bow)]
        else:
            via = []
        path = [_rim(a, *(via[0] if via else (b["x"], b["y"]))), *via, _rim(b, *(via[-1] if via else (a["x"], a["y"])))]
        if edge.pop("hanging", False):
            below = a["height"] / 2 + (LINE_HEIGHT + 2 if a["noted"] else 0)
            path = [(a["x"], a["y"] + below), (b["x"], b["y"] - b["height"] / 2)]
        edge["x"], edge["y"] = [point[0] for point in path], [point[1] for point in path]


def _along(values: list[float], t: float) -> float:
    while len(values) > 2:
        values = [a + (b - a) * t for a, b in pairwise(values)]
    return values[0] + (values[1] - values[0]) * t


def _pieces(edge: Json) -> Iterator[Segment]:
    steps = (0, 1) if len(edge["x"]) == 2 else (0, 0.2, 0.5, 0.8, 1)
    for start, end in pairwise([(_along(edge["x"], t), _along(edge["y"], t)) for t in steps]):
        yield *start, *end


def _place_notes(nodes: list[Json], edges: list[Json]) -> None:
    """A note stands under its node unless an edge runs through it there, and another side is clear."""
    noted = [node for node in nodes if node["noted"]]
    if not noted or len(edges) > _TANGLE:
        return
    lines = [piece for edge in edges for piece in _pieces(edge)]
    for node in noted:
        across, down = math.ceil(node["width"] / 2 + node["noted"] / 2 + 4), math.ceil(node["height"] / 2 + _NOTE_GAP)
        left, top, right, bottom = _note_box(node, 0, down)
        if is_crossed((left, top, right, bottom - 2), lines):
            taken = [box for other in nodes if other is not node for box in _boxes(other)]
            corner = across - 6, down - 4
            corners = [(side * corner[0], level * corner[1]) for level in (1, -1) for side in (1, -1)]
            for offset in ((0, -down), (across, 0), (-across, 0), *corners):
                if is_free(box := _note_box(node, *offset), taken) and not is_crossed(box, lines):
                    node["note_offset"] = list(offset)
                    break


def _label_edges(nodes: list[Json], edges: list[Json]) -> list[Box]:
    """Places each edge's label on its edge where there is room, and returns every box that is then taken."""
    taken = [box for node in nodes for box in _boxes(node)]
    straight = [edge for edge in edges if len(edge["x"]) == 2] if len(edges) <= _TANGLE else []
    for edge in edges:
        half, along = edge.pop("room") / 2, edge.pop("along", 0.5)
        if not half:
            continue
        others = [(each["x"][0], each["y"][0], each["x"][1], each["y"][1]) for each in straight if each is not edge]
        best = None
        for t in (along, *_ALONG):
            x, y = _along(edge["x"], t), _along(edge["y"], t)
            box = (x - half - 1, y - LINE_HEIGHT / 2, x + half + 1, y + LINE_HEIGHT / 2)
            if is_free(box, taken):
                # Where another edge runs through its middle, a label could be either's.
                clear = not is_crossed((x - 10, y - 6, x + 10, y + 6), others)
                if clear or best is None:
                    best, edge["label_at"] = box, [x, y]
                if clear:
                    break
        if best:
            taken.append(best)
    return taken


def _framed(nodes: list[Json], edges: list[Json], taken: list[Box]) -> tuple[int, int]:
    """Moves everything to the top left corner, and returns the width and height."""
    for edge in edges:
        if len(edge["x"]) > 2:
            x, y = _along(edge["x"], 0.5), _along(edge["y"], 0.5)
            taken.append((x - 16, y - 4, x + 16, y + 4))
    lefts, tops, rights, bottoms = zip(*taken, strict=True)
    left, top = math.floor(min(lefts)) - _MARGIN, math.floor(min(tops)) - _MARGIN
    for node in nodes:
        node["x"], node["y"] = round(node["x"] - left), round(node["y"] - top)
        del node["room"], node["noted"]
    for edge in edges:
        edge["x"], edge["y"] = [round(x - left) for x in edge["x"]], [round(y - top) for y in edge["y"]]
        if "label_at" in edge:
            edge["label_at"] = [round(edge["label_at"][0] - left), round(edge["label_at"][1] - top)]
    return math.ceil(max(rights) - left) + _MARGIN, math.ceil(max(bottoms) - top) + _MARGIN
