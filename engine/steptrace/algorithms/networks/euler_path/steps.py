"""The steps of finding an Euler path."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from steptrace.algorithms.common.graphs import GraphPicture
from steptrace.algorithms.networks._checks import repeats
from steptrace.algorithms.networks._ranking import notes, scores_said
from steptrace.algorithms.networks._wording import MOST_LINES, braces, called
from steptrace.inputs.graph import Edge
from steptrace.maths.calculation import calc
from steptrace.maths.names import Name
from steptrace.maths.terms import term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working

Kind = Literal["circuit", "path", "none"]


class Ends(NamedTuple):
    """How many edges start at a node, as they were typed, and how many end there."""

    out: int
    into: int


def route(edges: Sequence[Edge]) -> str:
    nodes = [edges[0].source, *(edge.target for edge in edges)]
    return " → ".join(nodes if len(nodes) <= 24 else [*nodes[:8], "…", *nodes[-4:]])


class Degrees(Step):
    kind = "count-degrees"
    uneven: tuple[str, ...]
    ends: Context[dict[str, Ends]]
    picture: Context[GraphPicture]

    def title(self) -> str:
        return "Count the edges at each node"

    def text(self) -> str:
        graph, count = self.picture.graph, len(self.uneven)
        need = "as many edges out as in" if graph.directed else "an even degree"
        fault = "unbalanced" if graph.directed else "of odd degree"
        return sentences(
            "Each time a walk passes through a node it uses one edge to arrive and another to leave. So to use every"
            f" edge once, each node needs {need}, unless the walk starts or ends there.",
            bool(repeats(graph)) and "Repeated edges all count.",
            any(edge.source == edge.target for edge in graph.edges) and "A loop counts at both its ends.",
            (
                f"Here {plural(count, 'node')} {agree(count, 'is', 'are')} {fault}: {listed(self.uneven)}."
                if count
                else f"Here no node is {fault}."
            ),
        )

    def working(self) -> Working:
        names = list(self.ends)
        for node in names if len(names) <= MOST_LINES else list(dict.fromkeys([*self.uneven, *names]))[:MOST_LINES]:
            out, into = self.ends[node]
            if self.picture.graph.directed:
                yield calc(("surplus", node), Name("out({}) − in({})", node, node), term(out) - into)
            else:
                yield calc(("degree", node), Name("degree({})", node), out + into)

    def frames(self) -> Frames:
        directed = self.picture.graph.directed
        under = {node: f"{i} in, {o} out" if directed else str(o + i) for node, (o, i) in self.ends.items()}
        said = f"The edges at each node. {scores_said(under)}."
        yield self.picture.frame(said, notes=notes(under, self.picture), current=self.uneven)


class Connected(Step):
    kind = "check-connected"
    count: int
    pieces: Context[Sequence[tuple[str, ...]]]
    isolated: Context[Sequence[str]]
    picture: Context[GraphPicture]

    def title(self) -> str:
        return "Check that the edges hang together"

    def text(self) -> str:
        alone = self.isolated
        return sentences(
            "A walk cannot jump, so all the edges must lie in one piece, whatever the degrees.",
            {0: "There are no edges at all.", 1: "They do."}.get(self.count)
            or f"They lie in {self.count} pieces: {listed(map(braces, self.pieces), 4)}.",
            bool(alone)
            and (
                f"{called(alone, 'Node')} {agree(len(alone), 'has', 'have')} no edge to walk, and so"
                f" {agree(len(alone), 'does', 'do')} not matter."
            ),
        )

    def frames(self) -> Frames:
        said = f"The edges lie in {plural(self.count, 'piece')}."
        yield self.picture.frame(said, muted=self.isolated, rejected=[n for piece in self.pieces[1:] for n in piece])


class Decide(Step):
    kind = "decide"
    verdict: Kind
    start: str | None
    uneven: Context[tuple[str, ...]]
    ends: Context[dict[str, Ends]]
    joined: Context[bool]
    picture: Context[GraphPicture]

    def title(self) -> str:
        return "Apply Euler's rule"

    def text(self) -> str:
        directed, uneven = self.picture.graph.directed, self.uneven
        if not self.picture.graph.edges:
            return "With no edge to use, standing still is a circuit."
        if self.start is not None and self.verdict == "circuit":
            return (
                "Every node can be left as often as it is entered, so there is an Euler circuit, which ends where it"
                f" starts. Any node with an edge will do as the start: take {called(self.start)}."
            )
        if self.start is not None and self.verdict == "path":
            end = next(node for node in uneven if node != self.start)
            why = (
                f"{called(self.start, 'Node')} has one spare edge out, and {called(end)} one spare edge in"
                if directed
                else "Exactly two nodes are odd, and they can be the two ends"
            )
            return f"{why}. So there is an Euler path from {called(self.start)} to {called(end)}, but no circuit."
        if not self.joined:
            return "No walk can reach the edges of more than one piece, so there is no Euler path or circuit."
        if directed:
            spare = sum(max(out - into, 0) for out, into in self.ends.values())
            return (
                f"There are {spare} spare edges out, and each must begin a walk of its own. So there is no Euler path:"
                f" it would take {spare} walks to cover the edges."
            )
        return (
            f"Each of the {len(uneven)} odd nodes must be an end, but a walk has only two. So there is no Euler path:"
            f" it would take {len(uneven) // 2} separate walks, or {plural(len(uneven) // 2 - 1, 'more edge')} between"
            " odd nodes."
        )

    def frames(self) -> Frames:
        if self.start is None:
            yield self.picture.frame("No walk uses every edge once.", rejected=self.uneven)
        else:
            yield self.picture.frame(f"The walk starts at {self.start}.", current=[self.start])


class Tour(Step):
    kind = "walk-until-stuck"
    start: str
    length: int
    left: int
    edges: Context[Sequence[Edge]]
    used: Context[Sequence[Edge]]
    """Every edge in the order of its use, which grows after this step."""
    picture: Context[GraphPicture]

    def _earlier(self) -> int:
        return len(self.picture.graph.edges) - self.left - self.length

    def title(self) -> str:
        return (
            f"Add a detour at {called(self.start)}"
            if self._earlier()
            else f"Walk from {called(self.start)} until stuck"
        )

    def text(self) -> str:
        end = self.edges[-1].target
        return sentences(
            (
                f"{called(self.start, 'Node')} is the first node on the walk with an edge still unused. Set out from"
                f" there: {route(self.edges)}. The unused edges pair up at every node, so this has to come back to"
                f" {called(self.start)}, and can be spliced into the walk at that point."
                if self._earlier()
                else (
                    f"Keep taking the first unused edge: {route(self.edges)}. Every other node has a way out for each"
                    f" way in, so the walk can only get stuck at {called(end)}."
                )
            ),
            (
                f"{plural(self.left, 'edge')} {agree(self.left, 'is', 'are')} still unused."
                if self.left
                else "No edge is left."
            ),
        )

    def frames(self) -> Frames:
        labels = {edge: {"label": str(place)} for place, edge in enumerate(self.edges, 1)}
        said = f"The new edges, numbered in order: {route(self.edges)}."
        yield self.picture.frame(
            said, current=[self.start, *self.edges], chosen=self.used[: self._earlier()], edges=labels
        )


class Walk(Step):
    kind = "read-walk"
    length: int
    edges: Context[Sequence[Edge]]
    picture: Context[GraphPicture]

    def title(self) -> str:
        return "Read off the walk"

    def text(self) -> str:
        return (
            f"The whole walk is {route(self.edges)}. It takes {plural(self.length, 'step')}, one for each edge. Nodes"
            " may come up again, but no edge does."
        )

    def frames(self) -> Frames:
        labels = {edge: {"label": str(place)} for place, edge in enumerate(self.edges, 1)}
        ends = [self.edges[0].source, self.edges[-1].target]
        yield self.picture.frame(
            f"The edges, numbered in order: {route(self.edges)}.", current=ends, chosen=self.edges, edges=labels
        )
