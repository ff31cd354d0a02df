"""Where the nodes of a diagram go."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from steptrace.maths.functions import Array
from steptrace.trace.views.diagram import Layout
from steptrace.trace.views.picture import LINE_HEIGHT, Json

_GAP = 12


def _tall(node: Json) -> float:
    return float(node["height"] + (LINE_HEIGHT + 2 if node["noted"] else 0))


def tree(nodes: list[Json], edges: list[Json]) -> None:
    """Roots at the top, children in the order of their edges, and subtrees as close as their outlines allow."""
    by_id = {node["id"]: node for node in nodes}
    children: dict[str, list[str]] = {id: [] for id in by_id}
    room = {id: node["room"] for id, node in by_id.items()}
    for edge in edges:
        children[edge["source"]].append(edge["target"])
        room[edge["target"]] = max(room[edge["target"]], 1.3 * edge["room"])
        edge.update(hanging=True, along=0.68)
    below = {edge["target"] for edge in edges}
    roots = [id for id in by_id if id not in below]
    levels = [roots]
    while lower := [child for id in levels[-1] for child in children[id]]:
        levels.append(lower)
    offset: dict[str, float] = {}
    outlines: dict[str, list[tuple[float, float]]] = {}

    def abreast(ids: list[str]) -> list[tuple[float, float]]:
        """Sets subtrees side by side round 0, and returns their left and right edges at each depth."""
        joint: list[tuple[float, float]] = []
        for id in ids:
            outline = outlines.pop(id)
            pairs = list(zip(joint, outline, strict=False))
            shift = offset[id] = max([mine[1] - theirs[0] + _GAP for mine, theirs in pairs], default=0)
            alone = joint[len(pairs) :] + [(left + shift, right + shift) for left, right in outline[len(pairs) :]]
            joint = [(mine[0], theirs[1] + shift) for mine, theirs in pairs] + alone
        middle = offset[ids[-1]] / 2
        for id in ids:
            offset[id] -= middle
        return [(left - middle, right - middle) for left, right in joint]

    for level in reversed(levels):
        for id in level:
            outlines[id] = [(-room[id] / 2, room[id] / 2), *(abreast(children[id]) if children[id] else ())]
    abreast(roots)
    top, drop = 0.0, 52 if any(edge["room"] for edge in edges) else 30
    for level in levels:
        for id in level:
            by_id[id]["x"], by_id[id]["y"] = offset[id], top + by_id[id]["height"] / 2
            for child in children[id]:
                offset[child] += offset[id]
        top += max(_tall(by_id[id]) for id in level) + drop


def graph_as_tree(nodes: list[Json], edges: list[Json]) -> None:
    """As `tree`, but edges join the nodes themselves, and a parent has room for its note at its side."""
    parents = {edge["source"] for edge in edges}
    for node in nodes:
        if node["id"] in parents:
            node["room"] = node["width"] + 1.2 * node["noted"]
    tree(nodes, edges)
    for edge in edges:
        del edge["hanging"], edge["along"]


def layers(groups: Sequence[Sequence[str]], down: bool = False) -> Layout:
    """A column for each group, left to right; or with `down`, a row for each. An edge that skips a group bows."""

    def place(nodes: list[Json], edges: list[Json]) -> None:
        by_id = {node["id"]: node for node in nodes}
        label = max((edge["room"] for edge in edges), default=0)
        wide, tall = max(node["room"] for node in nodes), max(map(_tall, nodes))
        if down:
            apart, between = max(wide, label) + 2 * _GAP, tall + (56 if label else 40)
        else:
            apart, between = tall + (30 if label else _GAP), wide + max(44, 2.2 * label)
        depth = {}
        for index, group in enumerate(groups):
            for position, id in enumerate(group):
                depth[id] = index
                across = (position - (len(group) - 1) / 2) * apart
                by_id[id]["x"], by_id[id]["y"] = (across, index * between) if down else (index * between, across)
        for edge in edges:
            a, b = by_id[edge["source"]], by_id[edge["target"]]
            skipped = abs(depth[a["id"]] - depth[b["id"]]) - 1
            if skipped and any(_blocks(node, a, b) for node in nodes):
                edge["bow"] = wide + 24 + 12 * skipped if down else tall + 24 + 12 * skipped
            elif not down and a["y"] != b["y"]:
                edge["along"] = 0.28

    return place


def _blocks(node: Json, a: Json, b: Json) -> bool:
    dx, dy = b["x"] - a["x"], b["y"] - a["y"]
    t = ((node["x"] - a["x"]) * dx + (node["y"] - a["y"]) * dy) / (dx * dx + dy * dy or 1)
    off_x, off_y = abs(a["x"] + t * dx - node["x"]), abs(a["y"] + t * dy - node["y"])
    return bool(0.01 < t < 0.99 and off_x < node["width"] / 2 + 3 and off_y < node["height"] / 2 + 3)


def _spread(nodes: list[Json], edges: list[Json], places: Array) -> None:
    """Scales the places up until no two nodes touch and the labels of the edges fit."""
    index = {node["id"]: i for i, node in enumerate(nodes)}
    labelled = {frozenset((index[edge["source"]], index[edge["target"]])): edge["room"] for edge in edges}
    scale, at = 0.0, places.tolist()
    for (i, a), (j, b) in combinations(enumerate(nodes), 2):
        label = labelled.get(frozenset((i, j)))
        wide = (a["room"] + b["room"]) / 2 + (8 if label is None else label + 24)
        tall = max(_tall(a), _tall(b)) + (8 if label is None else 34)
        apart = max(abs(at[i][0] - at[j][0]) / wide, abs(at[i][1] - at[j][1]) / tall)
        scale = max(scale, 1 / max(apart, 1e-9))
    for node, (x, y) in zip(nodes, at, strict=True):
        node["x"], node["y"] = x * scale, y * scale


def at(positions: Mapping[str, tuple[float, float]]) -> Layout:
    """Given, distinct positions in any unit, with y downwards."""
    return lambda nodes, edges: _spread(nodes, edges, np.array([positions[node["id"]] for node in nodes], dtype=float))


def _round(count: int) -> Array:
    angles = 2 * np.pi * np.arange(count) / count
    return np.column_stack([np.sin(angles), -np.cos(angles)])


def ring(nodes: list[Json], edges: list[Json]) -> None:
    _spread(nodes, edges, _round(len(nodes)))


def spring(nodes: list[Json], edges: list[Json]) -> None:
    """Distances on the page follow distances in the graph (stress majorisation). For up to about 60 nodes."""
    count, index = len(nodes), {node["id"]: i for i, node in enumerate(nodes)}
    hops = np.full((count, count), np.inf)
    for edge in edges:
        i, j = index[edge["source"]], index[edge["target"]]
        hops[i, j] = hops[j, i] = 1
    np.fill_diagonal(hops, 0)
    for via in range(count):
        hops = np.minimum(hops, hops[:, via, None] + hops[via])
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    weights = 1 / np.maximum(hops, 1) ** 2 - np.eye(count)
    # Start from distances to far-apart nodes, which unlike eigenvectors are the same on every processor.
    a = int(hops[0].argmax())
    b = int(hops[a].argmax())
    c = int(np.minimum(hops[a], hops[b]).argmax())
    nudge = _round(count) @ np.array([[0.3, 0.11], [-0.07, 0.3]])
    places = np.column_stack([(hops[b] - hops[a]) / 2, hops[c] - (hops[a] + hops[b]) / 2]) + nudge
    solver = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1)
    z, pull = places[:, 0] + 1j * places[:, 1], weights * hops
    for _ in range(40):
        between = z[:, None] - z
        z = solver @ (pull * between / (np.abs(between) + 1e-9)).sum(axis=1)
    z *= np.exp(-0.5j * np.angle((z * z).sum() + 1e-6))
    wide = max(node["room"] for node in nodes) / max(map(_tall, nodes))
    _spread(nodes, edges, np.round(np.column_stack([z.real * min(max(wide, 1), 1.4), z.imag]), 3))
