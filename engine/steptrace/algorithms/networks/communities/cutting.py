"""Girvan and Newman's method: remove the busiest edge until the graph falls apart."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.networks._checks import within
from steptrace.algorithms.networks._paths import links_of, pieces, search, traffic
from steptrace.algorithms.networks._wording import MOST_LINES, More, braces
from steptrace.algorithms.networks.communities.modularity import Partition, Score, Society, groups_said
from steptrace.inputs.graph import Edge
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import total
from steptrace.maths.names import Name
from steptrace.maths.number import ONE, Number, ratio
from steptrace.maths.terms import term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.flow import Skipped, Steps, fold, section
from steptrace.trace.step import Context, Frames, Step, Working

MOST_WORK = 16_000_000
type Pair = tuple[int, int]


@formula
def directions() -> int:
    """The traffic counts every pair of nodes once in each direction."""
    return 2


class Remains:
    """The graph as it is cut, without directions or loops. Repeated edges share their load, and go together."""

    def __init__(self, society: Society) -> None:
        graph = society.graph
        self.society, self.names = society, graph.nodes
        self.place = {name: index for index, name in enumerate(graph.nodes)}
        self.bundles: dict[Pair, list[Edge]] = {}
        for edge in graph.edges:
            a, b = sorted((self.place[edge.source], self.place[edge.target]))
            if a != b:
                self.bundles.setdefault((a, b), []).append(edge)
        self.copies = {pair: len(edges) for pair, edges in self.bundles.items()}
        for pair, edges in self.bundles.items() if graph.directed else ():
            forward = sum(edge.source == edges[0].source for edge in edges)
            self.copies[pair] = max(forward, len(edges) - forward)
        self.links = links_of(graph, [edges[0] for edges in self.bundles.values()], both_ways=True)
        self.partition: Partition = pieces(graph)
        self.loads: dict[Pair, Number] = dict.fromkeys(self.bundles, ratio(0))
        self.stale: Sequence[int] = range(len(self.names))

    def measure(self) -> dict[Pair, Number]:
        """Each edge's betweenness. Only the piece that was last cut can have changed."""
        found = traffic(self.links, self.stale)
        for a, loads in found.loads.items():
            for b, load in zip(self.links[a], loads, strict=True):
                if a < b:
                    self.loads[a, b] = found.value(2 * load, directions() * self.copies[a, b])
        return dict(self.loads)

    def cut(self, pair: Pair) -> Partition:
        """Removes the edge, and returns the two sides if that parts them."""
        a, b = pair
        self.links[a].remove(b)
        self.links[b].remove(a)
        del self.loads[pair]
        self.stale = search(self.links, a).order
        if b in self.stale:
            return ()
        sides = sorted([sorted(self.stale), sorted(search(self.links, b).order)])
        self.stale = [*sides[0], *sides[1]]
        named = [tuple(self.names[node] for node in side) for side in sides]
        others = [group for group in self.partition if group[0] != named[0][0]]
        self.partition = sorted(others + named, key=lambda group: self.place[group[0]])
        return named

    def said(self, pair: Pair) -> str:
        return "–".join(self.bundles[pair][0][:2])


def girvan_newman(society: Society, k: int | None) -> Steps[tuple[Partition, str]]:
    remains = Remains(society)
    work = max(map(len, remains.partition)) * len(remains.bundles) ** 2
    within(work, MOST_WORK, "nodes × edges²", advice=" for girvan-newman. The method modularity takes larger graphs")
    start = remains.partition
    society.levels[len(start)] = society.modularity(start)
    yield Score(len(start), society.levels[len(start)], start, society)
    best = yield from fold(_splits(remains, k), _more_splits, first=4)
    if k:
        return remains.partition, f"Stop here, because k = {k}."
    tied = leaders(society.levels)
    return best, sentences(
        bool(remains.loads)
        and (
            "Q can never exceed the share of the edges that lie inside groups, and that has now fallen too low to beat"
            " the best so far, so cutting stops."
        ),
        f"Q was highest with {plural(len(best), 'group')}.",
        len(tied) > 1 and f"It ties with {listed(tied[1:])} groups, and the earlier split is kept.",
    )


def _splits(remains: Remains, k: int | None) -> Steps[Partition]:
    society, best = remains.society, remains.partition
    while remains.loads and len(remains.partition) != k:
        record, count = society.levels[len(best)], len(remains.partition) + 1
        if not k and total(tally.inside for tally in society.tallies(remains.partition)) / society.m <= record:
            break
        removed: list[str] = []

        def heading(sides: Partition, record: Number = record, removed: list[str] = removed) -> Split:
            now = remains.partition
            society.levels[len(now)] = society.modularity(now)
            return Split(len(now), society.levels[len(now)], tuple(removed), sides, now, record, society)

        yield from section(fold(_removals(remains, removed), _more_removals), heading, f"split-{count}")
        if society.levels[count] > record:
            best = remains.partition
    return best


def _removals(remains: Remains, removed: list[str]) -> Steps[Partition]:
    sides: Partition = ()
    while not sides:
        loads, before = remains.measure(), remains.partition
        top = leaders(loads)
        sides = remains.cut(top[0])
        removed.append(remains.said(top[0]))
        edge = remains.bundles[top[0]][0]
        yield Remove((edge.source, edge.target), loads[top[0]], len(removed), top, loads, sides, before, remains)
    return sides


def _more_splits(run: Skipped) -> More:
    said = (
        f"Cutting goes on in the same way, from {run.first.count} groups, where Q is {run.first.modularity:~}, to"
        f" {run.last.count}, where it is {run.last.modularity:~}."
    )
    return More.of(run, "splits", said)


def _more_removals(run: Skipped) -> More:
    return More.of(
        run,
        "removals",
        "The busiest edge goes each time, and the paths are counted afresh, but the piece still holds together.",
    )


class Remove(Step):
    kind = "remove-edge"
    edge: tuple[str, str]
    betweenness: Number
    turn: Context[int]
    top: Context[tuple[Pair, ...]]
    loads: Context[dict[Pair, Number]]
    sides: Context[Partition]
    before: Context[Partition]
    remains: Context[Remains]

    @cached_property
    def _users(self) -> dict[str, Number]:
        """On a small graph, each pair whose shortest paths use an edge that is no bridge, and the share that do."""
        names, (a, b) = self.remains.names, self.top[0]
        if self.sides or len(names) > MOST_LINES:
            return {}
        links = [[sum(pair) - node for pair in self.loads if node in pair] for node in range(len(names))]
        found, shares = [search(links, node) for node in range(len(names))], {}
        for source, target in combinations(sorted(found[a].order), 2):
            one, other = found[source], found[target]
            for near, far in ((a, b), (b, a)):
                if one.distance[near] + 1 + other.distance[far] == one.distance[target]:
                    shares[f"({names[source]}, {names[target]})"] = ratio(
                        one.paths[near] * other.paths[far], one.paths[target]
                    )
        return shares

    def title(self) -> str:
        return f"Remove {'–'.join(self.edge)}"

    def text(self) -> str:
        remains, top = self.remains, self.top
        rest = {pair: load for pair, load in self.loads.items() if pair not in top}
        second = leaders(rest)[0] if rest else None
        copies = remains.copies[top[0]]
        whole = [pair for pair, share in self._users.items() if share == 1]
        parts = [f"{share} of {pair}" for pair, share in self._users.items() if share < 1]
        return sentences(
            (
                "Every pair of nodes sends one unit, divided equally among its shortest paths. An edge's betweenness is"
                " what it carries."
                if len(self.loads) == len(remains.bundles)
                else "Count again without the removed edges."
            ),
            (
                f"{listed(map(remains.said, top))} tie at {self.betweenness}, and the first in the input goes."
                if len(top) > 1
                else f"{remains.said(top[0])} carries most, {self.betweenness}"
                + (f", ahead of {remains.said(second)} with {rest[second]}." if second else ".")
            ),
            bool(whole)
            and (
                f"Edge {remains.said(top[0])} carries the whole unit of {agree(len(whole), 'the pair', 'the pairs')}"
                f" {listed(whole, 8)}{f', and {listed(parts, 8)}' * bool(parts)}."
            ),
            copies > 1 and f"Its {copies} copies share the load, and go together.",
            (
                f"It was the last link between {braces(self.sides[0])} and {braces(self.sides[1])}, so every pair with"
                " a node on each side had to use it."
                if self.sides
                else "Its ends are still joined another way, so nothing splits yet."
            ),
        )

    def working(self) -> Working:
        line, copies = term(self.betweenness), self.remains.copies[self.top[0]]
        if self.sides:
            line = term(len(self.sides[0])) * len(self.sides[1])
        elif shares := list(self._users.values()):
            line = total([term(shares.count(ONE)), *(term(share) for share in shares if share < 1)])
        if copies > 1 and (self.sides or self._users):
            line = line / copies
        yield calc(("betweenness", self.turn), Name("B({})", "–".join(self.edge)), line, self.betweenness)

    def frames(self) -> Frames:
        bundles, few = self.remains.bundles, len(self.loads) <= 24
        changes = {
            edge: {"weight": round((load / self.betweenness).f, 2), "label": str(load) * (few or pair in self.top)}
            for pair, load in self.loads.items()
            for edge in bundles[pair]
        }
        gone = [edge for pair, edges in bundles.items() if pair not in self.loads for edge in edges]
        said = f"Each edge is as thick as its betweenness. {'–'.join(self.edge)} has the highest, {self.betweenness}."
        yield self.remains.society.frame(said, self.before, bundles[self.top[0]], gone, changes)


class Split(Step):
    kind = "split"
    count: int
    modularity: Number
    removed: tuple[str, ...]
    sides: Context[Partition]
    partition: Context[Partition]
    record: Context[Number]
    society: Context[Society]

    def notable(self) -> bool:
        return self.modularity > self.record

    def title(self) -> str:
        return f"Cut until there are {self.count} groups"

    def text(self) -> str:
        value, record = self.modularity, self.record
        verdict = "beats" if value > record else "equals" if value == record else "falls short of"
        return (
            f"Removing {listed(self.removed)} parts {braces(self.sides[0])} from {braces(self.sides[1])}. Score the"
            f" split on the original graph, with the removed edges back in: Q {value:=}, which {verdict} the best so"
            f" far, {record:~}."
        )

    def working(self) -> Working:
        return self.society.working(self.partition, self.modularity, "modularity")

    def frames(self) -> Frames:
        yield self.society.frame(f"The groups are now {groups_said(self.partition)}.", self.partition)
