"""The input, and the steps that every measure shares."""

from typing import Literal

from pydantic import Field

from steptrace.algorithms.common.graphs import GraphPicture
from steptrace.algorithms.networks._paths import links_of, pieces, turned
from steptrace.algorithms.networks._ranking import Scores, notes, scores_said, worth_a_line
from steptrace.inputs.fields import Flag, NonNegative, Positive, default
from steptrace.inputs.graph import GraphProblem
from steptrace.maths.words import plural, sentences
from steptrace.trace.step import Context, Frames, Step
from steptrace.trace.views.picture import Frame

Measure = Literal["degree", "in-degree", "out-degree", "closeness", "betweenness", "eigenvector", "katz"]
MOST_REACHED = 2_000
MOST_SOLVED = 1_000
MOST_WORK = 3_000_000
_IDEAS = {
    "degree": "Degree calls a node central if it has many edges. It looks no further than the node itself.",
    "in-degree": "In-degree calls a node central if many edges point at it, as with a paper that is often cited.",
    "out-degree": "Out-degree calls a node central if it points at many others.",
    "closeness": "Closeness calls a node central if the others are few steps away, so that news reaches it soon.",
    "betweenness": (
        "Betweenness calls a node central if the shortest paths between other nodes run through it, as through a broker"
        " or a bottleneck."
    ),
    "eigenvector": (
        "Eigenvector centrality calls a node central if central nodes link to it. That is circular, so the scores are"
        " found by repeating a guess until it agrees with itself."
    ),
    "katz": (
        "Katz centrality counts all the walks that end at a node, and each edge of a walk multiplies its worth by α."
        " Every node also gets a base score, so none is left with nothing to pass on."
    ),
}


class Centrality(GraphProblem):
    measure: Measure = Field(
        "degree",
        description=(
            f"What makes a node central. Closeness takes at most {MOST_REACHED:,} nodes, and eigenvector and katz"
            f" {MOST_SOLVED:,}. For betweenness, nodes × (nodes + edges) is at most {MOST_WORK:,}."
        ),
    )
    normalise: Flag = Field(True, description="Whether to scale the scores so that graphs of any size compare.")
    alpha: NonNegative = default(
        0.1, "For katz: what each edge of a walk multiplies its worth by, below 1/λ for the largest eigenvalue λ."
    )
    beta: Positive = default(1, "For katz: the base score of every node.")


class Network:
    def __init__(self, problem: Centrality) -> None:
        self.problem, self.graph = problem, problem.graph
        self.names, self.size = self.graph.nodes, len(self.graph.nodes)
        self.links = links_of(self.graph)
        self.back = turned(self.links)
        self.focus: list[str] = []
        self.picture = GraphPicture(self.graph, self.focus)

    @property
    def givers(self) -> str:
        """The nodes from which a node takes its score, in words."""
        return "the nodes that point at it" if self.graph.directed else "its neighbours"

    def scored(self, what: str, scores: Scores) -> Frame:
        said = f"{what}. {scores_said(scores, worth_a_line(scores))}."
        return self.picture.frame(said, notes=notes(scores, self.picture))


class Idea(Step):
    kind = "choose-measure"
    measure: Measure
    network: Context[Network]

    def title(self) -> str:
        return "Say what central means"

    def text(self) -> str:
        graph = self.network.graph
        parts = len(pieces(graph))
        return sentences(
            _IDEAS[self.measure],
            self.measure == "katz"
            and 0 < self.network.problem.alpha < 1
            and "As α is below 1, a longer walk counts for less.",
            f"This graph has {plural(len(graph.nodes), 'node')} and"
            f" {plural(len(graph.edges), 'one-way edge' if graph.directed else 'edge')}"
            + (f", in {parts} separate pieces." if parts > 1 else "."),
            graph.weighted and "The weights play no part.",
        )

    def frames(self) -> Frames:
        picture = self.network.picture
        yield picture.frame(picture.diagram.description)
