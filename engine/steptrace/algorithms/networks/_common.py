"""What the algorithms on networks share: checks, linear systems, and the step that ranks the nodes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from random import Random
from typing import TypeAlias

import numpy as np

from steptrace.algorithms.common.graphs import GraphPicture
from steptrace.algorithms.common.winners import leaders
from steptrace.errors import InputError
from steptrace.inputs.graph import Edge, Graph
from steptrace.maths.linear import solve
from steptrace.maths.number import ZERO, Number, inexact
from steptrace.maths.words import agree, listed
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

Scores: TypeAlias = dict[str, Number]
Equation: TypeAlias = tuple[dict[int, Number], Number]
"""The coefficient of each unknown, and what they add up to."""
MOST_LINES = 12
"""How many nodes get a line of working in one step, and how many terms of a sum are written out."""
NEWMAN = "Newman, Networks, 2nd edition, Oxford University Press, 2018"
_MOST_EXACT = 40


def within(size: int, limit: int, what: str, field: str = "edges", advice: str = "") -> None:
    if size > limit:
        raise InputError(f"{what} is {size:,}, which is past the limit of {limit:,}{advice}", field)


def no_negative_weights(graph: Graph, why: str) -> None:
    for index, edge in enumerate(graph.edges if graph.weighted else ()):
        if edge.weight < 0:
            raise InputError(f"the weight is {edge.weight}, but must be 0 or more, because {why}", "edges", index, 2)


def ends(graph: Graph, edge: Edge) -> tuple[str, str]:
    """The same for an edge and its repeats."""
    source, target = edge[:2]
    return (source, target) if graph.directed or source < target else (target, source)


def repeats(graph: Graph) -> int:
    return len(graph.edges) - len({ends(graph, edge) for edge in graph.edges})


def solved(equations: Sequence[Equation]) -> list[Number]:
    """Exact for a small system, and in floats for a large one."""
    size = len(equations)
    if size <= MOST_LINES or (
        size <= _MOST_EXACT and all(0 < max(x.d, abs(x.n)) < 10**6 for row, _ in equations for x in row.values())
    ):
        rows = [[row.get(column, ZERO) for column in range(size)] for row, _ in equations]
        return [x.as_decimal(not x.exact) for x in solve(rows, [right for _, right in equations])]
    matrix = np.zeros((size, size))
    for place, (row, _) in enumerate(equations):
        matrix[place, list(row)] = [x.f for x in row.values()]
    return [inexact(max(x, 0)) for x in np.linalg.solve(matrix, [right.f for _, right in equations]).tolist()]


def ranked(scores: Mapping[str, Number]) -> list[str]:
    return sorted(scores, key=scores.__getitem__, reverse=True)


def worth_a_line(scores: Mapping[str, Number]) -> list[str]:
    """Every node of a small graph, or the leaders of a large one."""
    return list(scores) if len(scores) <= MOST_LINES else ranked(scores)[:MOST_LINES]


def notes(scores: Mapping[str, object], picture: GraphPicture) -> dict[str, str]:
    return {name: str(scores[name]) for name in picture.shown if name in scores}


def called(nodes: str | Iterable[str], word: str = "node", most: int = 6) -> str:
    """Nodes in a sentence: "A and B", but "node 3" and "nodes 1 and 2", which would else read as amounts."""
    names = [nodes] if isinstance(nodes, str) else list(nodes)
    numbered = any(map(str.isdigit, names))
    return f"{agree(len(names), word, word + 's')} " * numbered + listed(names, most)


def scores_said(scores: Mapping[str, object], names: Iterable[str] | None = None) -> str:
    return listed([f"{name}: {scores[name]}" for name in list(names or scores)[:MOST_LINES]], MOST_LINES)


def in_full(value: Number) -> str:
    """As in "703/1769 ≈ 0.397", or "about 0.394"."""
    said = f"{value:=}"
    return said[2:] if said.startswith("=") else f"about {said[2:]}"


def winners_said(scores: Scores, what: str) -> str:
    top = leaders(scores)
    if len(top) == len(scores) > 1:
        return f"Every node has the same {what}, {in_full(scores[top[0]])}."
    return f"{called(top, 'Node')} {agree(len(top), 'has', 'tie for')} the highest {what}, {in_full(scores[top[0]])}."


def braces(names: Sequence[str]) -> str:
    more = f" and {len(names) - 6} more" if len(names) > 8 else ""
    return "{" + ", ".join(names[: 6 if more else 8]) + more + "}"


def pairs_of(text: str) -> list[list[str]]:
    """Edges between one-letter nodes: "AB BC"."""
    return [list(pair) for pair in text.split()]


def drafted_edges(random: Random, nodes: str, extra: int) -> list[list[str]]:
    """A connected graph: a random tree, and some more edges."""
    tree = [[random.choice(nodes[:place]), node] for place, node in enumerate(nodes) if place]
    spare = [[a, b] for a in nodes for b in nodes if a < b and [a, b] not in tree]
    return sorted(tree + random.sample(spare, extra))


def edges_said(edges: Sequence[Sequence[str]], link: str = "–") -> str:
    return listed([link.join(edge) for edge in edges], len(edges))


class Rank(Step):
    kind = "rank-nodes"
    top: tuple[str, ...]
    scores: Context[Scores]
    measure: Context[str]
    remark: Context[str]
    picture: Context[GraphPicture]

    def title(self) -> str:
        return "Rank the nodes"

    def text(self) -> str:
        order = ranked(self.scores)
        levels = [" = ".join(level) for _, level in groupby(order[:10], self.scores.__getitem__)]
        by = " of the nodes" * any(map(str.isdigit, order[:10]))
        said = f" The order{by} is {' > '.join(levels)}{', and so on' * (len(order) > 10)}."
        return f"{winners_said(self.scores, self.measure)}{said * (len(self.top) < len(order))} {self.remark}".strip()

    def frames(self) -> Frames:
        names = ranked(self.scores)[:MOST_LINES]
        decimals = {name: f"{self.scores[name]:~}" for name in (*names, *self.picture.shown)}
        said = f"The {self.measure} of the leading nodes. {scores_said(decimals, names)}."
        yield self.picture.frame(said, chosen=self.top, notes=notes(decimals, self.picture))
        bars = marks.bars("scores", [f"bar:{name}" for name in names], [self.scores[name] for name in names])
        plot = Plot("scores", "Scores", said, Axis("", names=names), Axis(self.measure, low=0), [bars], height=220)
        yield plot.frame(said, chosen=[f"bar:{name}" for name in names if name in self.top])


class More(Step):
    """Stands for a run of repeats that differ from those shown only in their numbers."""

    kind = "more"
    count: int
    things: Context[str]
    said: Context[str]

    @classmethod
    def of(cls, skipped: Skipped, things: str, said: str) -> "More":
        return cls(skipped.size, things, said)

    def title(self) -> str:
        return f"{self.count:,} more {self.things}"

    def text(self) -> str:
        return self.said
