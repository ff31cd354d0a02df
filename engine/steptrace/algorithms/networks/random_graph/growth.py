"""A graph that changes, and remembers when each edge came and went."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.common.graphs import MOST_NODES, node_id
from steptrace.trace.step import Frames
from steptrace.trace.views import layouts
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.picture import Json

_MOST_DRAWN = 130
_NEVER = 10**6


@dataclass
class Life:
    a: int
    b: int
    since: int
    until: int = _NEVER


class Growth:
    def __init__(self, size: int, ring: bool) -> None:
        self.size, self.ring, self.stage = size, ring, 0
        self.neighbours: list[set[int]] = [set() for _ in range(size)]
        self.born = [0] * size
        self.lives: list[Life] = []
        self.alive: dict[frozenset[int], Life] = {}

    def add(self, a: int, b: int) -> None:
        self.neighbours[a].add(b)
        self.neighbours[b].add(a)
        self.lives.append(Life(a, b, self.stage))
        self.alive[frozenset((a, b))] = self.lives[-1]

    def remove(self, a: int, b: int) -> None:
        self.neighbours[a].remove(b)
        self.neighbours[b].remove(a)
        self.alive.pop(frozenset((a, b))).until = self.stage

    @cached_property
    def _drawn(self) -> dict[str, Life]:
        inside = [life for life in self.lives if max(life.a, life.b) < MOST_NODES]
        return {f"edge:{place}": life for place, life in enumerate(inside[:_MOST_DRAWN], 1)}

    @cached_property
    def _diagram(self) -> Diagram:
        """Stage 2s − 1 shows change s being made, with any old edge still there, and stage 2s shows it done."""
        count = min(self.size, MOST_NODES)
        nodes = [node(node_id(str(n)), str(n), since=max(2 * self.born[n] - 1, 0)) for n in range(count)]
        edges = [
            edge(id, node_id(str(life.a)), node_id(str(life.b)), since=max(2 * life.since - 1, 0), until=2 * life.until)
            for id, life in self._drawn.items()
        ]
        whole = len(edges) == len(self.lives)
        title = "The graph" if whole else f"Part of the graph (nodes 0 to {count - 1})"
        said = f"Nodes 0 to {count - 1}, {'round a ring' if self.ring else 'joining one by one'}."
        return Diagram("graph", title, said, nodes, edges, _ring if self.ring else layouts.spring)

    def degrees(self, stage: int) -> list[int]:
        counts = [0] * self.size
        for life in self.lives:
            if life.since <= stage < life.until:
                counts[life.a] += 1
                counts[life.b] += 1
        return counts

    def changing(self, said: str, stage: int, at: str, notes: Iterable[object] = ()) -> Frames:
        if int(at) < MOST_NODES:
            yield self._diagram.frame(
                said,
                stage=2 * stage - 1,
                current=[node_id(at), *(id for id, life in self._drawn.items() if life.since == stage)],
                rejected=[id for id, life in self._drawn.items() if life.until == stage],
                set=_noted(notes),
            )

    def settled(self, said: str, stage: int, notes: Iterable[object] = (), shortcuts: bool = False) -> Frames:
        moved = [id for id, life in self._drawn.items() if shortcuts and 0 < life.since <= stage < life.until]
        yield self._diagram.frame(said, stage=2 * stage, chosen=moved, set=_noted(notes))


def _noted(notes: Iterable[object]) -> dict[str, Json]:
    return {node_id(str(n)): {"note": str(note)} for n, note in zip(range(MOST_NODES), notes, strict=False)}


def _ring(nodes: list[Json], edges: list[Json]) -> None:
    """An edge that skips a node or two bows inwards, to keep clear of them."""
    layouts.ring(nodes, edges)
    place = {each["id"]: index for index, each in enumerate(nodes)}
    for each in edges:
        ahead = (place[each["target"]] - place[each["source"]]) % len(nodes)
        reach = min(ahead, len(nodes) - ahead)
        if 1 < reach <= len(nodes) / 5:
            each["bow"] = (24 + 12 * reach) * (1 if ahead == reach else -1)
