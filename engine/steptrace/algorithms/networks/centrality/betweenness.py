"""Betweenness: the share of other pairs' shortest paths that run through a node."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from steptrace.algorithms.networks._checks import within
from steptrace.algorithms.networks._paths import Search, search, traffic
from steptrace.algorithms.networks._ranking import Scores, ranked, worth_a_line
from steptrace.algorithms.networks._wording import MOST_LINES, called
from steptrace.algorithms.networks.centrality.counting import node_by_node
from steptrace.algorithms.networks.centrality.network import MOST_WORK, Network
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.flow import Steps, section
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.table import Table, cell, row

_MOST_PAIRS = 24


@formula
def pairs_among(others: V, directed: bool) -> V:
    return others * (others - 1) if directed else others * (others - 1) / 2


class Crossing(NamedTuple):
    source: int
    target: int
    through: int
    paths: int


class Routes:
    """The shortest paths, pair by pair, found only as far as the shown steps need them."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._found: dict[int, Search] = {}

    def leaving(self, source: int) -> Search:
        if source not in self._found:
            self._found[source] = search(self.network.links, source)
        return self._found[source]

    def crossings(self, node: int) -> Iterator[Crossing]:
        onward, directed = self.leaving(node), self.network.graph.directed
        targets = sorted(onward.order[1:])
        for source in sorted(search(self.network.back, node).order[1:]):
            _, distance, paths = self.leaving(source)
            for target in targets:
                if (directed or source < target) and distance[node] + onward.distance[target] == distance[target]:
                    yield Crossing(source, target, paths[node] * onward.paths[target], paths[target])

    def pair(self, source: int, target: int) -> str:
        return (" → " if self.network.graph.directed else "–").join(self.network.names[i] for i in (source, target))

    @cached_property
    def table(self) -> Table:
        names = self.network.names
        rows = [
            row(str(i), [name, *(n if j != i and n else "–" for j, n in enumerate(self.leaving(i).paths))])
            for i, name in enumerate(names)
        ]
        said = "How many shortest paths lead from each row's node to each column's."
        return Table("paths", "Number of shortest paths", said, ["from", *names], rows)


def betweenness(network: Network) -> Steps[Scores]:
    size, directed = network.size, network.graph.directed
    within(size * (size + len(network.graph.edges)), MOST_WORK, "nodes × (nodes + edges)", advice=" for betweenness")
    found, routes = traffic(network.links, range(size)), Routes(network)
    raw = {}
    for node, name in enumerate(network.names):
        # What leaves a node is what passes through it, and one unit of its own for each node that it reaches.
        own = len(search(network.links, node).order) - 1
        passing = sum(found.loads[node]) - own * (found.scale or 1)
        raw[name] = found.value(passing if found.scale or passing > 1e-12 * own else 0, 1 if directed else 2)
    yield CountPaths(routes)
    earning = {node: value for node, value in raw.items() if value}
    nodes = node_by_node(earning, ranked(earning), lambda node: Through(node, raw[node], routes))
    yield from section(nodes, AddShares(raw, network))
    if not network.problem.normalise or size < 3:
        return raw
    pairs = pairs_among(ratio(size - 1), directed)
    scores = {node: value / pairs for node, value in raw.items()}
    yield ScaleByPairs(pairs, raw, scores, network)
    return scores


class CountPaths(Step):
    kind = "count-shortest-paths"
    routes: Context[Routes]

    def _tied(self) -> list[tuple[int, int]]:
        network = self.routes.network
        return [
            (source, target)
            for source in range(network.size)
            for target, count in enumerate(self.routes.leaving(source).paths)
            if count > 1 and (network.graph.directed or source < target)
        ]

    def title(self) -> str:
        return "Count the shortest paths between each pair"

    def text(self) -> str:
        how = (
            "Search outwards from each node. The number of shortest paths to a node is the sum of those to its"
            " neighbours one step nearer."
        )
        if self.routes.network.size >= MOST_LINES:
            return how
        if tied := self._tied():
            return (
                f"{how} The {agree(len(tied), 'pair', 'pairs')} {listed(self.routes.pair(*pair) for pair in tied)}"
                f" {agree(len(tied), 'has', 'have')} more than one, and those paths will share the credit."
            )
        return f"{how} No pair here has more than one, so no credit has to be shared."

    def frames(self) -> Frames:
        if self.routes.network.size < MOST_LINES:
            table = self.routes.table
            yield table.frame(table.description, current=[cell(str(i), j + 1) for i, j in self._tied()])


class AddShares(Step):
    kind = "add-path-shares"
    raw: Context[Scores]
    network: Context[Network]

    def title(self) -> str:
        return "Credit the nodes that lie in between"

    def text(self) -> str:
        idle = [node for node, value in self.raw.items() if not value]
        return sentences(
            "From each pair, a node between them earns up to one point: the share of their shortest paths that pass"
            " through it. The two ends earn nothing.",
            (
                "The two directions of a pair count separately."
                if self.network.graph.directed
                else "A pair counts once, not once in each direction."
            ),
            bool(idle)
            and f"{called(idle, 'Node')} {agree(len(idle), 'lies', 'lie')} between no pair, for a score of 0.",
        )

    def working(self) -> Working:
        for node in worth_a_line(self.raw):
            if not self.raw[node]:
                yield calc(("betweenness", node), Name("B({})", node), self.raw[node])

    def frames(self) -> Frames:
        yield self.network.scored("The points that each node earns", self.raw)


class Through(Step):
    kind = "paths-through"
    node: str
    betweenness: Number
    routes: Context[Routes]

    @cached_property
    def _crossings(self) -> list[Crossing]:
        found = self.routes.crossings(self.routes.network.names.index(self.node))
        return list(islice(found, _MOST_PAIRS + 1))

    def title(self) -> str:
        return f"Follow the paths through {called(self.node)}"

    def text(self) -> str:
        pair, crossings = self.routes.pair, self._crossings[:_MOST_PAIRS]
        whole = [pair(*each[:2]) for each in crossings if each.through == each.paths]
        shared = [f"{c.through} of the {c.paths} paths for {pair(*c[:2])}" for c in crossings if c.through < c.paths]
        return sentences(
            len(self._crossings) > _MOST_PAIRS
            and f"The first {_MOST_PAIRS} of its pairs are written out, and the rest are summed in the last term.",
            bool(whole)
            and (
                f"{called(self.node, 'Node')} is on every shortest path for {listed(whole, 8)}, and earns"
                f" {plural(len(whole), 'whole point')}."
            ),
            bool(shared) and f"{'It is also' if whole else called(self.node, 'Node') + ' is'} on {listed(shared)}.",
        )

    def working(self) -> Working:
        crossings = self._crossings[:_MOST_PAIRS]
        whole = sum(each.through == each.paths for each in crossings)
        parts = [term(whole)] * bool(whole) + [term(c.through) / c.paths for c in crossings if c.through < c.paths]
        if len(self._crossings) > _MOST_PAIRS:
            parts.append(term(self.betweenness - total(ratio(each.through, each.paths) for each in crossings)))
        yield calc(("betweenness", self.node), Name("B({})", self.node), total(parts), self.betweenness)

    def frames(self) -> Frames:
        network = self.routes.network
        node, place = network.names.index(self.node), {name: i for i, name in enumerate(network.names)}
        edges = [edge for name in network.picture.shown for edge in network.graph.leaving[name]]
        used = []
        for source, target, _, _ in self._crossings:
            for start, end in ((source, node), (node, target)):
                before = self.routes.leaving(start).distance
                used += [
                    edge
                    for edge in edges
                    if 0 <= (near := before[place[edge.source]]) < before[end]
                    and self.routes.leaving(place[edge.target]).distance[end] == before[end] - near - 1
                ]
        said = f"The shortest paths through {called(self.node)} are marked. They earn it {self.betweenness}."
        yield network.picture.frame(said, current=[self.node], chosen=used, notes={self.node: str(self.betweenness)})


class ScaleByPairs(Step):
    kind = "scale-by-pairs"
    pairs: Number
    raw: Context[Scores]
    scores: Context[Scores]
    network: Context[Network]

    def title(self) -> str:
        return "Divide by the number of pairs"

    def text(self) -> str:
        pairs = plural(self.pairs, "ordered pair" if self.network.graph.directed else "pair")
        return (
            f"The other {self.network.size - 1} nodes make {pairs}. That is the most that a node could earn, as the hub"
            " of a star does, so dividing by it puts every score between 0 and 1."
        )

    def working(self) -> Working:
        yield calc("pairs", "pairs", pairs_among(term(self.network.size - 1), self.network.graph.directed), self.pairs)
        for node in worth_a_line(self.scores)[: None if self.network.size <= MOST_LINES else 5]:
            raw = named(Name("B({})", node), self.raw[node], ("betweenness", node))
            yield calc(
                ("score", node), Name("C({})", node), raw / named("pairs", self.pairs, "pairs"), self.scores[node]
            )

    def frames(self) -> Frames:
        yield self.network.scored("The scaled scores", self.scores)
