"""Degree and closeness: measures that count edges and steps."""

from collections import Counter
from collections.abc import Callable, Iterable

from steptrace.algorithms.networks._checks import within
from steptrace.algorithms.networks._paths import rings, search
from steptrace.algorithms.networks._ranking import Scores, notes, ranked, worth_a_line
from steptrace.algorithms.networks._wording import MOST_LINES, More, called
from steptrace.algorithms.networks.centrality.network import MOST_REACHED, Network
from steptrace.errors import InputError
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, abridged
from steptrace.maths.names import Name
from steptrace.maths.number import ONE, ZERO, Number, ratio
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, plural, sentences
from steptrace.trace.flow import Steps, each, fold
from steptrace.trace.step import Context, Frames, Step, Working


@formula
def per_other(degree: V, size: int) -> V:
    return degree / (size - 1)


@formula
def nearness(farness: V, reached: V, size: int, whole: bool) -> V:
    """`whole` says that every other node is among those reached."""
    return reached / farness if whole else (reached / farness) * (reached / (size - 1))


def node_by_node(scores: Scores, order: Iterable[str], step: Callable[[str], Step]) -> Steps[None]:
    """A step for each node of a small graph, and for the first few of a large one in the given order."""
    small = len(scores) <= MOST_LINES
    said = "The other nodes, none of which scores higher, are worked in the same way."
    loop = each(*map(step, scores if small else order))
    yield from fold(loop, lambda run: More.of(run, "nodes", said), MOST_LINES if small else 5, 0)


def degree(network: Network) -> Steps[Scores]:
    graph, measure = network.graph, network.problem.measure
    if measure != "degree" and not graph.directed:
        raise InputError(f"{measure} needs edges with a direction: set directed to true, or use degree", "measure")
    counts = Counter(edge.source for edge in graph.edges if measure != "in-degree")
    counts.update(edge.target for edge in graph.edges if measure != "out-degree")
    degrees = {node: ratio(counts[node]) for node in graph.nodes}
    yield CountEdges(degrees, network)
    if not network.problem.normalise:
        return degrees
    scores = {node: per_other(count, network.size) if network.size > 1 else ONE for node, count in degrees.items()}
    yield ScaleDegrees(degrees, scores, network)
    return scores


class CountEdges(Step):
    kind = "count-edges"
    degrees: Context[Scores]
    network: Context[Network]

    def title(self) -> str:
        return "Count each node's edges"

    def text(self) -> str:
        graph, measure = self.network.graph, self.network.problem.measure
        which = {"in-degree": "arrive at", "out-degree": "leave"}.get(measure, "touch")
        both, count = measure == "degree", len(graph.edges)
        return sentences(
            f"Count the edges that {which} each node{', whichever way they point' * (both and graph.directed)}.",
            both and any(edge.source == edge.target for edge in graph.edges) and "A loop touches its node twice.",
            f"As a check, every edge is counted {'at both its ends' if both else 'once'}, so {plural(count, 'edge')}"
            f" must give a total of {count * (1 + both)}.",
        )

    def working(self) -> Working:
        for node in worth_a_line(self.degrees):
            yield calc(("degree", node), Name(f"{self.network.problem.measure}({{}})", node), self.degrees[node])

    def frames(self) -> Frames:
        yield self.network.scored("The count at each node", self.degrees)


class ScaleDegrees(Step):
    kind = "scale-degrees"
    degrees: Context[Scores]
    scores: Context[Scores]
    network: Context[Network]

    def title(self) -> str:
        return "Divide by the number of other nodes"

    def text(self) -> str:
        if self.network.size == 1:
            return "There is no other node to link to. By convention a lone node scores 1."
        return sentences(
            f"A node has n − 1 = {self.network.size - 1} possible"
            f" {agree(self.network.size - 1, 'neighbour', 'neighbours')}. Dividing by that lets graphs of different"
            " sizes be compared, and leaves the order as it is.",
            max(self.scores.values()) > 1
            and "A score passes 1 here, because a node has more edges than there are other nodes.",
        )

    def working(self) -> Working:
        for node in worth_a_line(self.scores) if self.network.size > 1 else ():
            count = named(Name("degree({})", node), self.degrees[node], ("degree", node))
            yield calc(("score", node), Name("C({})", node), per_other(count, self.network.size), self.scores[node])

    def frames(self) -> Frames:
        yield self.network.scored("The scaled counts", self.scores)


def _closeness(network: Network, farness: V, reached: V, count: int) -> V:
    if network.problem.normalise:
        return nearness(farness, reached, network.size, count == network.size - 1)
    return 1 / farness


def closeness(network: Network) -> Steps[Scores]:
    within(network.size, MOST_REACHED, "the number of nodes", advice=" for closeness")
    around = dict(zip(network.names, rings(network.back), strict=True))
    farness = {node: ratio(sum(steps * n for steps, n in enumerate(ring, 1))) for node, ring in around.items()}
    scores = {
        node: _closeness(network, far, ratio(sum(around[node])), sum(around[node])) if far else ZERO
        for node, far in farness.items()
    }
    order = list(scores) if network.size <= MOST_LINES else ranked(scores)
    first = next((node for node in order if around[node]), None)
    cut_off = next((node for node in order if 0 < sum(around[node]) < network.size - 1), None)
    yield from node_by_node(
        scores,
        order,
        lambda node: Distances(node, farness[node], scores[node], around[node], node in (first, cut_off), network),
    )
    return scores


class Distances(Step):
    kind = "add-distances"
    node: str
    farness: Number
    score: Number
    rings: Context[list[int]]
    explains: Context[bool]
    """Whether this is the first node that needs the rule explained."""
    network: Context[Network]

    def _distances(self) -> dict[str, int]:
        names = self.network.names
        found = search(self.network.back, names.index(self.node))
        return {names[other]: found.distance[other] for other in sorted(found.order)}

    def title(self) -> str:
        return f"Add up the distances to {called(self.node)}"

    def text(self) -> str:
        if not self.rings:
            return f"No other node has a path to {called(self.node)}, so its closeness is 0."
        network, distances, reached = self.network, self._distances(), sum(self.rings)
        levels = [
            f"{plural(far, 'step')} from {called([node for node, d in distances.items() if d == far], most=4)}"
            for far in range(1, len(self.rings[:4]) + 1)
        ]
        missing = network.size - 1 - reached
        why = (
            ", so the score is scaled by the share that can: otherwise a small, cut-off group would look central"
            if network.problem.normalise
            else f", and {agree(missing, 'is', 'are')} left out, which flatters it"
        )
        return sentences(
            f"{called(self.node, 'Node')} is"
            f" {'; '.join(levels)}{f'; and up to {len(self.rings)} from the rest' * (len(self.rings) > 4)}.",
            network.problem.normalise and f"The mean distance is {self.farness / reached}.",
            self.explains
            and f"Closeness is 1 over the {'mean' if network.problem.normalise else 'total'}, so that nearer is"
            " higher.",
            bool(missing) and f"Of the others, {missing} cannot reach it{why * self.explains}.",
        )

    def working(self) -> Working:
        node = self.node
        if self.rings:
            parts = [term(count) * far for far, count in enumerate(self.rings[:MOST_LINES], 1)]
            added = abridged(parts, self.farness, len(self.rings) - len(parts))
            yield calc(("farness", node), Name("distances({})", node), added, self.farness)
            far = named(Name("distances({})", node), self.farness, ("farness", node))
            score = _closeness(self.network, far, term(sum(self.rings)), sum(self.rings))
            yield calc(("score", node), Name("C({})", node), score, self.score)

    def frames(self) -> Frames:
        picture, distances = self.network.picture, self._distances()
        on_the_way = [
            edge
            for node in picture.shown
            for edge in self.network.graph.leaving[node]
            if edge.target in distances and distances[node] == distances[edge.target] + 1
        ]
        yield picture.frame(
            f"Each node's distance to {called(self.node)}, along the marked edges. They add up to {self.farness}.",
            current=[self.node],
            chosen=on_the_way,
            muted=[node for node in picture.shown if node not in distances],
            notes=notes(distances, picture),
        )
