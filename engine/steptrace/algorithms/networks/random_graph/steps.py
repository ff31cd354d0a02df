"""The steps of making a random graph, and of measuring it."""

from collections import Counter
from collections.abc import Sequence

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.networks._wording import MOST_LINES
from steptrace.algorithms.networks.random_graph.growth import Growth
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, abridged, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot


@formula
def local_clustering(links: V, degree: V) -> V:
    return links / (degree * (degree - 1) / 2)


@formula
def mean_distance(distances: V, size: V) -> V:
    return distances / (size * (size - 1) / 2)


@formula
def chance(degree: V, ends: int) -> V:
    return degree / ends


def _nodes(numbers: Sequence[object]) -> str:
    return f"{agree(len(numbers), 'node', 'nodes')} {listed(numbers)}"


class Lattice(Step):
    kind = "make-ring"
    edges: int
    k: int
    growth: Context[Growth]

    def title(self) -> str:
        return "Start with a ring"

    def text(self) -> str:
        return (
            f"Set the {self.growth.size} nodes in a circle, and link each to the nearest {self.k // 2} on either side."
            f" This is a world of neighbours only: {'friends tend to know each other, but ' * (self.k > 2)}the only way"
            " to the far side is round the ring."
        )

    def working(self) -> Working:
        yield calc("edges", "edges", named("n", self.growth.size) * named("k", self.k) / 2, self.edges, formula=True)

    def frames(self) -> Frames:
        return self.growth.settled(f"A ring in which every node has {self.k} neighbours.", 0)


class Rewired(Step):
    kind = "rewire-edges"
    moved: int
    edges: Context[int]
    chance: Context[Number | None]
    growth: Context[Growth]

    def title(self) -> str:
        return "Rewire some edges"

    def text(self) -> str:
        if 2 * self.edges == self.growth.size * (self.growth.size - 1):
            return "Every pair of nodes is linked already, so no edge can move without repeating another."
        how = (
            "Make the given moves."
            if self.chance is None
            else (
                f"Go round the ring, and with chance p = {self.chance} move the far end of each edge to a random node,"
                f" never making a loop or a repeat. About {self.chance * self.edges:~} of the {self.edges} should move."
            )
        )
        if not self.moved:
            return f"{how} Here none does, so the ring stays as it was."
        return (
            f"{how} Here {self.moved} {agree(self.moved, 'moves', 'move')}. The number of edges stays the same, but a"
            " moved edge can be a shortcut for many pairs at once."
        )

    def frames(self) -> Frames:
        return self.growth.settled(f"The ring after {plural(self.moved, 'move')}.", self.moved, shortcuts=True)


class Rewire(Step):
    kind = "rewire"
    node: str
    old: str
    new: str
    triangles: Context[int]
    stage: Context[int]
    growth: Context[Growth]

    def title(self) -> str:
        return f"Move {self.node}–{self.old} to {self.node}–{self.new}"

    def text(self) -> str:
        gap = abs(int(self.node) - int(self.new))
        return (
            f"Node {self.node} drops node {self.old}, which breaks"
            f" {plural(self.triangles, 'triangle') if self.triangles else 'no triangle'}, and links to node {self.new},"
            f" {plural(min(gap, self.growth.size - gap), 'place')} away round the ring."
        )

    def frames(self) -> Frames:
        return self.growth.changing(f"{self.title()}.", self.stage, self.node)


class Star(Step):
    kind = "make-star"
    m: int
    growth: Context[Growth]

    def title(self) -> str:
        return "Start with a star"

    def text(self) -> str:
        return (
            f"Each newcomer will make {plural(self.m, 'link')}, and prefer nodes that have many already. A node with"
            f" none could never be picked, so begin with node 0 linked to {_nodes(range(1, self.m + 1))}."
        )

    def frames(self) -> Frames:
        return self.growth.settled(
            f"A star of {self.m + 1} nodes, with their degrees.", 0, self.growth.degrees(0)[: self.m + 1]
        )


class Attach(Step):
    kind = "attach"
    node: str
    targets: tuple[str, ...]
    degrees: Context[dict[str, Number]]
    ends: Context[int]
    stage: Context[int]
    growth: Context[Growth]

    def _before(self) -> list[int]:
        return self.growth.degrees(self.stage - 1)[: int(self.node)]

    def title(self) -> str:
        return f"Add node {self.node}"

    def text(self) -> str:
        before = self._before()
        top = [str(node) for node in leaders(dict(enumerate(before)))]
        won = [node for node in top if node in self.targets]
        return sentences(
            self.stage == 1
            and "A node's chance in a draw is its degree over the sum of all the degrees."
            + " A node that comes up twice is drawn again." * (len(self.targets) > 1),
            f"The degrees add up to {self.ends}, and node {self.node} links to {_nodes(self.targets)}.",
            len(top) < len(before)
            and (
                f"Node {won[0]} had the highest degree, {max(before)}, and the rich get richer."
                if won
                else f"Node {top[0]}, with degree {max(before)}, had a better chance, but a chance is all it is."
            ),
        )

    def working(self) -> Working:
        for target, degree in list(self.degrees.items())[:MOST_LINES]:
            yield calc(("chance", self.node, target), Name("P({})", target), chance(term(degree), self.ends))

    def frames(self) -> Frames:
        said = f"Node {self.node} links to {_nodes(self.targets)}. Under each older node is its degree before that."
        return self.growth.changing(said, self.stage, self.node, self._before())


class Degrees(Step):
    kind = "count-degrees"
    highest: int
    growth: Context[Growth]

    def title(self) -> str:
        return "Look at the degrees"

    def text(self) -> str:
        growth = self.growth
        degrees = list(map(len, growth.neighbours))
        mean, top = ratio(sum(degrees), growth.size), leaders(dict(enumerate(degrees)))
        if len(top) == growth.size:
            return f"Every node has degree {self.highest}, so there are no hubs."
        return sentences(
            f"The degrees run from {min(degrees)} to {self.highest} (at {_nodes(top)}), with a mean of {mean:~}.",
            (
                "Rewiring favours no node, so it does not tend to make hubs."
                if growth.ring
                else (
                    f"{sum(degree < mean for degree in degrees)} of the {growth.size} lie below the mean. Early nodes"
                    " have had the most draws, and each win helps the next, so as the graph grows a few become hubs."
                )
            ),
        )

    def frames(self) -> Frames:
        counts = Counter(map(len, self.growth.neighbours))
        span = range(min(counts), self.highest + 1)
        said = "Nodes of each degree: " + listed([f"{counts[d]} of degree {d}" for d in sorted(counts)], 8) + "."
        bars = marks.bars("degrees", [f"degree:{d}" for d in span], [counts[d] for d in span])
        axes = Axis("degree", names=list(map(str, span))), Axis("nodes", low=0, whole=True)
        yield Plot("degrees", "Degrees", said, *axes, [bars], height=220).frame(said)


def _density(growth: Growth) -> Number:
    return ratio(2 * len(growth.alive), growth.size * (growth.size - 1))


class Clustering(Step):
    kind = "find-clustering"
    clustering: Number
    links: Context[Sequence[int]]
    local: Context[Sequence[Number]]
    ring: Context[Number | None]
    growth: Context[Growth]

    def title(self) -> str:
        return "Measure the clustering"

    def text(self) -> str:
        growth = self.growth
        return sentences(
            "How often are two friends of a node friends with each other? For each node, divide the edges among its"
            " neighbours by the pairs of neighbours, and then average over the nodes.",
            any(len(each) < 2 for each in growth.neighbours) and "A node with fewer than two neighbours counts as 0.",
            f"That gives {self.clustering:~}"
            + (f", against {self.ring:~} for the ring." if self.ring is not None else "."),
            f"Edges scattered at random would give about {_density(growth):~}.",
            growth.size > MOST_LINES and f"The first {MOST_LINES} nodes are worked, and the last term holds the rest.",
        )

    def working(self) -> Working:
        parts = []
        for node, value in enumerate(self.local[:MOST_LINES]):
            degree, label = len(self.growth.neighbours[node]), Name("C({})", str(node))
            line = local_clustering(term(self.links[node]), term(degree)) if degree > 1 else term(0)
            yield calc(("clustering", node), label, line, value)
            parts.append(named(label, value, ("clustering", node)))
        added = abridged(parts, total(self.local), len(self.local) - len(parts))
        yield calc("clustering", "C", added / len(self.local), self.clustering)

    def frames(self) -> Frames:
        said = f"Each node's clustering. The mean is {self.clustering}."
        return self.growth.settled(said, self.growth.stage, self.local)


class PathLength(Step):
    kind = "find-path-length"
    path_length: Number | None
    pairs: Context[Sequence[int]]
    clustering: Context[Number]
    ring: Context[Number | None]
    growth: Context[Growth]

    def title(self) -> str:
        return "Measure the mean path length"

    def text(self) -> str:
        length, size = self.path_length, self.growth.size
        if length is None:
            return (
                f"Rewiring has cut the graph apart: no path joins {size * (size - 1) // 2 - sum(self.pairs)} of the"
                " pairs of nodes, so the mean distance is undefined."
            )
        counts = [f"{plural(count, 'pair')} at distance {far}" for far, count in enumerate(self.pairs, 1)]
        said = (
            "Average the shortest distance over all pairs of nodes:"
            f" {listed(counts[:5])}{f', and so on up to {len(counts)}' * (len(counts) > 5)}."
        )
        if self.ring is None:
            return said + " Hubs tend to keep paths short, as each joins many pairs in two steps." * (
                not self.growth.ring
            )
        if length < self.ring:
            verdict = (
                "Short paths with high clustering make a small world."
                if self.clustering >= _density(self.growth) * ratio(3, 2)
                else "But a small world also needs clustering well above that of random edges, which this graph lacks."
            )
            return f"{said} The shortcuts have cut the mean from {self.ring:~} to {length:~}. {verdict}"
        return (
            f"{said} The ring had {self.ring:~}, so these moves have not shortened the paths: shortcuts pay in a large"
            " ring."
        )

    def working(self) -> Working:
        if self.path_length is not None:
            whole = ratio(sum(far * count for far, count in enumerate(self.pairs, 1)))
            parts = [term(count) * far for far, count in enumerate(self.pairs[:MOST_LINES], 1)]
            added = abridged(parts, whole, len(self.pairs) - len(parts))
            yield calc("path-length", "L", mean_distance(added, term(self.growth.size)), self.path_length, expand=True)
