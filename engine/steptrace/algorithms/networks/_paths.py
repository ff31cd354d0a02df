"""Reachability and shortest paths, on nodes numbered from 0."""

from collections.abc import Iterable, Sequence
from math import lcm
from typing import Any, NamedTuple

from steptrace.algorithms.common.reach import reached_from
from steptrace.inputs.graph import Edge, Graph
from steptrace.maths.number import Number, inexact, ratio

type Links = Sequence[Sequence[int]]
"""For each node, those that it leads to, once each."""
_LONGEST_SCALE = 10**150


def links_of(graph: Graph, edges: Iterable[Edge] | None = None, both_ways: bool = False) -> list[list[int]]:
    place = {name: index for index, name in enumerate(graph.nodes)}
    found: list[dict[int, None]] = [{} for _ in place]
    for edge in graph.edges if edges is None else edges:
        found[place[edge.source]][place[edge.target]] = None
        if both_ways or not graph.directed:
            found[place[edge.target]][place[edge.source]] = None
    return list(map(list, found))


def turned(links: Links) -> list[list[int]]:
    back: list[list[int]] = [[] for _ in links]
    for source, targets in enumerate(links):
        for target in targets:
            back[target].append(source)
    return back


def components(links: Links) -> list[list[int]]:
    """The groups in which every node reaches every other, each before any that it leads to (Kosaraju's method)."""
    finished, seen = [], set()
    stack = [(-1, iter(range(len(links))))]
    while stack:
        following = next((node for node in stack[-1][1] if node not in seen), None)
        if following is None:
            finished.append(stack.pop()[0])
        else:
            seen.add(following)
            stack.append((following, iter(links[following])))
    back, groups = turned(links), []
    for start in reversed(finished):
        if start in seen:
            group = reached_from([start], lambda node: seen.intersection(back[node]))
            seen.difference_update(group)
            groups.append(sorted(group))
    return groups


def pieces(graph: Graph) -> list[tuple[str, ...]]:
    """The parts that no edge joins, in node order."""
    return [tuple(graph.nodes[i] for i in group) for group in sorted(components(links_of(graph, both_ways=True)))]


def rings(links: Links) -> list[list[int]]:
    """For each node, how many others lie 1, 2, 3 and so on edges away. All the searches run at once, as bit sets."""
    reach = [1 << node for node in range(len(links))]
    counts: list[list[int]] = [[] for _ in links]
    growing: Sequence[int] = range(len(links))
    while growing:
        before = reach[:]
        for node in growing:
            for other in links[node]:
                reach[node] |= before[other]
        growing = [node for node in growing if reach[node] != before[node]]
        for node in growing:
            counts[node].append((reach[node] ^ before[node]).bit_count())
    return counts


class Search(NamedTuple):
    order: list[int]
    """The nodes reached, nearest first."""
    distance: list[int]
    """−1 where there is no path."""
    paths: list[int]
    """How many shortest paths lead to each node."""


def search(links: Links, source: int) -> Search:
    order, distance, paths = [source], [-1] * len(links), [0] * len(links)
    distance[source], paths[source] = 0, 1
    for node in order:
        further, ways = distance[node] + 1, paths[node]
        for other in links[node]:
            if distance[other] < 0:
                distance[other], paths[other] = further, ways
                order.append(other)
            elif distance[other] == further:
                paths[other] += ways
    return Search(order, distance, paths)


class Traffic(NamedTuple):
    """What each node sends along each link, when one unit goes between every ordered pair by their shortest paths."""

    loads: dict[int, list[Any]]
    """Times `scale`, in the order of `links`."""
    scale: int
    """A common denominator, or 0 if that grew too long and the loads are floats."""

    def value(self, load: Any, parts: int = 1) -> Number:
        return ratio(load, self.scale * parts) if self.scale else inexact(load / parts)


def traffic(links: Links, nodes: Sequence[int]) -> Traffic:
    """Brandes's method, in whole numbers. No link may lead out of `nodes`."""
    loads: dict[int, list[Any]] = {node: [0] * len(links[node]) for node in nodes}
    scale = 1
    for source in nodes:
        order, distance, paths = search(links, source)
        wider = scale
        for ways in set(paths) - {0} if scale else ():
            wider = lcm(wider, ways) if wider < _LONGEST_SCALE else 0
        if wider != scale:
            loads = {v: [x * (wider // scale) if wider else x / scale for x in row] for v, row in loads.items()}
            scale = wider
        # What one path to a node carries: its share of that node's unit, and of the units bound further on.
        carried: list[Any] = [0] * len(links)
        for node in reversed(order):
            ways, further, row = paths[node], distance[node] + 1, loads[node]
            load = scale // ways if scale else 1 / ways
            for place, other in enumerate(links[node]):
                if distance[other] == further:
                    load += carried[other]
                    row[place] += ways * carried[other]
            carried[node] = load
    return Traffic(loads, scale)
