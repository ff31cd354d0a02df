"""Draws a graph. One that is too large to read is drawn in part: the nodes that matter, and those nearest to them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import chain
from typing import Literal

from steptrace.algorithms.common.reach import reached_from
from steptrace.inputs.graph import Edge, Graph
from steptrace.trace.views import layouts
from steptrace.trace.views.diagram import Diagram, Layout, edge, node
from steptrace.trace.views.picture import Frame, Json

MOST_NODES = 32
MOST_EDGES = 80
type Items = Iterable[str | Edge]
"""Nodes, by name, and edges."""


def node_id(name: str) -> str:
    return f"node:{name}"


class GraphPicture:
    """Cheap to make, since nothing is worked out until the first frame.

    `focus` lists the nodes that matter most, and may grow until then. With `shape="downward"` the graph must be
    directed and have no cycle, and every arrow points down. Otherwise a tree hangs from `root`, if that is given.
    """

    def __init__(
        self,
        graph: Graph,
        focus: Iterable[str] = (),
        *,
        title: str = "The graph",
        classes: Sequence[str] = (),
        notes: Mapping[str, str] | None = None,
        shape: Literal["free", "downward"] = "free",
        root: str | None = None,
    ) -> None:
        self.graph, self.focus, self.title, self.classes = graph, focus, title, classes
        self.notes, self.shape, self.root = notes or {}, shape, root

    @cached_property
    def _touching(self) -> dict[str, list[Edge]]:
        touching: dict[str, list[Edge]] = {name: [] for name in self.graph.nodes}
        for each in self.graph.edges:
            for end in {each.source, each.target}:
                touching[end].append(each)
        return touching

    @cached_property
    def shown(self) -> tuple[str, ...]:
        """The nodes that are drawn, in the graph's order."""
        graph = self.graph
        if len(graph.nodes) <= MOST_NODES and len(graph.edges) <= MOST_EDGES:
            return graph.nodes
        kept: set[str] = set()
        waiting, edges = list(self.focus), 0
        while len(kept) < min(MOST_NODES, len(graph.nodes)):
            name = waiting.pop(0) if waiting else next(name for name in graph.nodes if name not in kept)
            if name not in kept:
                others = [each.target if each.source == name else each.source for each in self._touching[name]]
                edges += sum(other in kept for other in others)
                if edges > MOST_EDGES and len(kept) > 1:
                    break
                kept.add(name)
                waiting += others[:MOST_EDGES]
        return tuple(name for name in graph.nodes if name in kept)

    @cached_property
    def _edges(self) -> list[Edge]:
        shown = set(self.shown)
        return [each for each in self.graph.edges if each.source in shown and each.target in shown][:MOST_EDGES]

    def _hanging(self) -> list[Edge] | None:
        """The edges, each turned away from the root, if they make a tree that branches."""
        if self.root not in self.shown or len(self._edges) != len(self.shown) - 1:
            return None
        leaving: dict[str, list[Edge]] = {name: [] for name in self.shown}
        for each in self._edges:
            leaving[each.source].append(each)
            if not self.graph.directed:
                leaving[each.target].append(each._replace(source=each.target, target=each.source))
        reached = list(reached_from([self.root], lambda name: [each.target for each in leaving[name]]))
        if len(reached) < len(self.shown):
            return None
        turned = [each for at, name in enumerate(reached) for each in leaving[name] if each.target in reached[at + 1 :]]
        branches = len({each.source for each in turned}) < len(turned)
        return turned if branches else None

    def _downward(self) -> Layout:
        parents: dict[str, list[str]] = {name: [] for name in self.shown}
        children: dict[str, list[str]] = {name: [] for name in self.shown}
        for each in self._edges:
            parents[each.target].append(each.source)
            children[each.source].append(each.target)
        order, depth = list(TopologicalSorter(parents).static_order()), dict.fromkeys(self.shown, 0)
        for name in order:
            depth[name] = max([depth[parent] + 1 for parent in parents[name]], default=0)
        for name in reversed(order):
            depth[name] = min([depth[child] - 1 for child in children[name]], default=depth[name])
        levels = [[name for name in self.shown if depth[name] == level] for level in sorted(set(depth.values()))]
        across = {name: place - (len(level) - 1) / 2 for level in levels for place, name in enumerate(level)}
        # Sweeping down, up and down, each node moves towards the mean of its neighbours, which uncrosses most edges.
        for sweep, linked in ((levels, parents), (levels[::-1], children), (levels, parents)):
            for level in sweep:
                pulls = {name: [across[other] for other in linked[name] or [name]] for name in level}
                level[:] = sorted(level, key={name: sum(pull) / len(pull) for name, pull in pulls.items()}.__getitem__)
                across |= {name: place - (len(level) - 1) / 2 for place, name in enumerate(level)}
        return layouts.layers([list(map(node_id, level)) for level in levels], down=True)

    @cached_property
    def diagram(self) -> Diagram:
        graph, hanging = self.graph, self._hanging()
        layout = layouts.graph_as_tree if hanging else self._downward() if self.shape == "downward" else layouts.spring
        nodes = [node(node_id(name), name, note=self.notes.get(name, "")) for name in self.shown]
        edges = [
            edge(each.id, node_id(each.source), node_id(each.target), str(each.weight) * graph.weighted, graph.directed)
            for each in hanging or self._edges
        ]
        title, link = self.title, " → " if graph.directed else " – "
        if len(nodes) < len(graph.nodes) or len(edges) < len(graph.edges):
            title += (
                f" ({len(nodes)} of its {len(graph.nodes):,} nodes, {len(edges)} of its {len(graph.edges):,} edges)"
            )
        links = [f"{e.source}{link}{e.target}" + f" ({e.weight})" * graph.weighted for e in self._edges]
        said = f"Nodes: {', '.join(self.shown)}. Edges: {', '.join(links) or 'none'}."
        return Diagram("graph", title, said, nodes, edges, layout, self.classes)

    @cached_property
    def _ids(self) -> set[str]:
        return set(chain(map(node_id, self.shown), (each.id for each in self._edges)))

    def ids(self, items: Items) -> list[str]:
        """The ids of those that are drawn."""
        ids = dict.fromkeys([node_id(each) if isinstance(each, str) else each.id for each in items])
        return [id for id in ids if id in self._ids]

    def frame(
        self,
        description: str,
        *,
        current: Items = (),
        chosen: Items = (),
        rejected: Items = (),
        muted: Items = (),
        notes: Mapping[str, str] | None = None,
        groups: Mapping[str, str] | None = None,
        edges: Mapping[Edge, Json] | None = None,
    ) -> Frame:
        """`notes` go under nodes, `groups` are their classes, and `edges` sets a `label`, `weight` or `class`.

        Whatever is not drawn is passed over.
        """
        changes = {each.id: change for each, change in (edges or {}).items() if each.id in self._ids}
        for field, values in (("note", notes), ("class", groups)):
            for name in self.shown if values else ():
                if values and name in values:
                    changes.setdefault(node_id(name), {})[field] = values[name]
        return self.diagram.frame(
            description,
            current=self.ids(current),
            chosen=self.ids(chosen),
            rejected=self.ids(rejected),
            muted=self.ids(muted),
            set=changes,
        )
