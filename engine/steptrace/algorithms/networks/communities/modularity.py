"""Modularity, and the steps that both methods share."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from steptrace.algorithms.common.graphs import GraphPicture
from steptrace.algorithms.networks._wording import MOST_LINES, braces
from steptrace.inputs.graph import Edge, Graph
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, abridged, total
from steptrace.maths.names import Name
from steptrace.maths.number import ZERO, Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame, Json
from steptrace.trace.views.plot import Plot

type Partition = Sequence[tuple[str, ...]]
_COLOURS = 8


@formula
def excess(inside: V, degree: V, m: V) -> V:
    return inside / m - (degree / (2 * m)) ** 2


def directed_excess(inside: V, out: V, into: V, m: V) -> V:
    return inside / m - out * into / m**2


class Tally(NamedTuple):
    """The weight of the edges inside a group, of those that start in it, and of those that end in it."""

    inside: Number
    out: Number
    into: Number


class Society:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.m = graph, total(edge.weight for edge in graph.edges)
        self.edges_word = "edge weight" if graph.weighted else "edges"
        self.levels: dict[int, Number] = {}
        """The modularity found for each number of communities."""

    def tallies(self, partition: Partition) -> list[Tally]:
        home = {node: place for place, group in enumerate(partition) for node in group}
        inside, out, into = ([ZERO] * len(partition) for _ in Tally._fields)
        for source, target, weight, _ in self.graph.edges:
            out[home[source]] += weight
            into[home[target]] += weight
            if home[source] == home[target]:
                inside[home[source]] += weight
        return list(map(Tally, inside, out, into, strict=True))

    def part(self, tally: Tally) -> Number:
        inside, out, into = tally
        return directed_excess(inside, out, into, self.m) if self.graph.directed else excess(inside, out + into, self.m)

    def modularity(self, partition: Partition) -> Number:
        return total(map(self.part, self.tallies(partition)))

    def working(self, partition: Partition, value: Number, key: str) -> Working:
        m, parts = named("m", self.m, "m"), []
        for group, tally in zip(partition[:MOST_LINES], self.tallies(partition), strict=False):
            inside, out, into = map(term, tally)
            directed = self.graph.directed
            line = (
                directed_excess(inside, out, into, m) if directed else excess(inside, term(tally.out + tally.into), m)
            )
            label = Name("q({})", braces(group)[1:-1])
            yield calc((key, group[0]), label, line, self.part(tally))
            parts.append(named(label, self.part(tally), (key, group[0])))
        yield calc(key, "Q", abridged(parts, value, len(partition) - len(parts)), value)

    @cached_property
    def picture(self) -> GraphPicture:
        return GraphPicture(
            self.graph, classes=[f"group {n + 1}" for n in range(min(_COLOURS, len(self.graph.nodes) // 2))]
        )

    def frame(
        self,
        said: str,
        partition: Partition,
        current: Sequence[str | Edge] = (),
        muted: Sequence[Edge] | None = None,
        edges: dict[Edge, Json] | None = None,
    ) -> Frame:
        """Each group of several nodes has a colour. Unless others are named, the edges between groups are muted."""
        picture, shown = self.picture, set(self.picture.shown)
        home = {node: place for place, group in enumerate(partition) for node in group}
        coloured = [group for group in partition if len(group) > 1 and not shown.isdisjoint(group)]
        groups = {node: name for group, name in zip(coloured, picture.classes, strict=False) for node in group}
        if muted is None:
            muted = [edge for edge in self.graph.edges if home[edge.source] != home[edge.target]]
        return picture.frame(said, groups=groups, current=current, muted=muted, edges=edges)


def groups_said(partition: Partition) -> str:
    return listed(map(braces, partition), 5)


class Plan(Step):
    kind = "set-out"
    total: Number
    method: Context[str | None]
    """None where the groups are given."""
    society: Context[Society]

    def title(self) -> str:
        return "Say what makes a good split"

    def text(self) -> str:
        society = self.society
        if not self.total:
            return (
                "With no edges, nothing ties one node to another. Modularity is a share of the edges, so it is 0/0,"
                " which is undefined."
            )
        chance = (
            "out × in/m², from the degrees out of it and into it"
            if society.graph.directed
            else "(D/2m)², where D is the sum of its degrees"
        )
        return sentences(
            "A community has more edges inside it than chance would give. For each group, take the share of the"
            f" {society.edges_word} inside it, L/m, less the share expected if the same degrees were wired at random,"
            f" {chance}. The sum is the modularity, Q.",
            self.method == "girvan-newman"
            and "Girvan and Newman's method finds the groups by cutting: the few edges between two communities carry"
            " all the shortest paths from one to the other, so the busiest edge goes first.",
            self.method == "modularity"
            and "There are too many splits to try, so start with every node alone, and keep joining the two groups"
            " that raise Q most.",
        )

    def working(self) -> Working:
        yield calc("m", "m", self.total)

    def frames(self) -> Frames:
        picture = self.society.picture
        yield picture.frame(picture.diagram.description)


class Score(Step):
    kind = "score-split"
    count: int
    modularity: Number
    partition: Context[Partition]
    society: Context[Society]

    def title(self) -> str:
        return f"Score the start: {plural(self.count, 'group')}"

    def text(self) -> str:
        if self.count == 1:
            return (
                "With everything in one group, all the edges are inside it, just as chance would have it. That is the"
                " mark to beat."
            )
        if self.count == len(self.society.graph.nodes):
            return (
                "Every node is alone, so no edge between two nodes is inside a group, and Q starts at"
                f" {self.modularity}."
            )
        return f"The graph is already in {self.count} pieces: {groups_said(self.partition)}."

    def working(self) -> Working:
        return self.society.working(self.partition, self.modularity, "start")


class Choose(Step):
    kind = "choose-communities"
    count: int
    modularity: Number
    partition: Context[Partition]
    reason: Context[str]
    society: Context[Society]

    def title(self) -> str:
        return f"Keep {plural(self.count, 'community', 'communities')}"

    def text(self) -> str:
        society, value = self.society, self.modularity
        inside = total(tally.inside for tally in society.tallies(self.partition)) / society.m
        return sentences(
            self.reason,
            f"That leaves {groups_said(self.partition)}, with {inside:%} of the {society.edges_word} inside, against"
            f" {inside - value:%} by chance.",
            value <= 0 and "So the grouping is no better than chance.",
            0 < value.f < 0.3 and f"A modularity of {value:~} is weak: clear communities usually give 0.3 or more.",
            value.f >= 0.3
            and f"A modularity of {value:~} reaches 0.3, the usual mark of clear communities, though a sparse graph"
            " can reach it with none.",
        )

    def working(self) -> Working:
        return self.society.working(self.partition, self.modularity, "modularity")

    def frames(self) -> Frames:
        yield self.society.frame(f"The communities: {groups_said(self.partition)}.", self.partition)
        if len(self.society.levels) > 1:
            counts, values = zip(*sorted(self.society.levels.items()), strict=True)
            said = f"Modularity against the number of communities. At {self.count} it is {self.modularity}."
            drawn = [
                marks.curve("levels", counts, [round(value.f, 4) for value in values]),
                marks.points("spot", ["kept"], [self.count], [self.modularity]),
                marks.label("value", (self.count, self.modularity), f"{self.modularity:~}", side="above"),
            ]
            plot = Plot("levels", "Modularity", said, Axis("communities", whole=True), Axis("Q"), drawn, height=220)
            yield plot.frame(said, chosen=["kept"])
