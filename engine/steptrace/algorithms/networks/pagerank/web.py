"""The links, the rule that moves rank along them, and the ranks that the rule leaves alone."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from steptrace import limits
from steptrace.algorithms.common.graphs import GraphPicture
from steptrace.algorithms.networks._checks import no_negative_weights
from steptrace.algorithms.networks._equations import Equation, solved
from steptrace.algorithms.networks._paths import components, links_of
from steptrace.algorithms.networks._ranking import Scores
from steptrace.errors import InputError
from steptrace.inputs.fields import Flag, Iterations, NonNegative, Probability, Text, default
from steptrace.inputs.graph import Edge, GraphProblem
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, V, total
from steptrace.maths.linear import SingularError
from steptrace.maths.number import ONE, ZERO, Number, ratio

MOST_NODES = 2_000
MOST_WORK = 1_000_000


class Links(GraphProblem):
    directed: Flag = Field(True, description="Whether a link runs one way only.")
    damping: Probability = default(0.85, "The chance of following a link, and not jumping to a random node.")
    iterations: Iterations | None = Field(
        None,
        description=(
            f"How many updates to make: iterations × (nodes + links) is at most {MOST_WORK:,}. By default, the fixed"
            f" point, for up to {MOST_NODES:,} nodes."
        ),
    )
    start: Annotated[dict[Text, NonNegative], Field(max_length=limits.ROWS)] | NonNegative | None = Field(
        None,
        description=(
            "The first ranks, by node or one for all: 1/n by default. They add up to 1, or to n for the form"
            " (1 − d) + d × Σ."
        ),
    )


class Link(NamedTuple):
    edge: Edge
    out: Number
    """The weight of all the links that leave its source."""


@formula
def passed(rank: V, weight: Number, out: Number) -> V:
    part = rank if weight == 1 else rank * weight
    return part if out == 1 else part / out


@formula
def spread(stranded: V, size: int) -> V:
    return stranded / size


def floor(damping: V, size: int) -> V:
    """`size` is n, or 1 where the ranks add up to n."""
    return 1 - damping if size == 1 else (1 - damping) / size


@formula
def updated(damping: V, size: int, arriving: V) -> V:
    return floor(damping, size) + damping * arriving


def _first_ranks(problem: Links) -> Scores:
    graph, given = problem.graph, problem.start
    if isinstance(given, dict):
        ranks = dict.fromkeys(graph.nodes, ZERO) | {graph.node(name, "start", name): x for name, x in given.items()}
    else:
        ranks = dict.fromkeys(graph.nodes, ratio(1, len(graph.nodes)) if given is None else given)
    if (whole := total(ranks.values())) != 1 and whole != len(ranks):
        raise InputError(f"the first ranks add up to {whole}, but must add up to 1, or to n = {len(ranks)}", "start")
    return ranks


class Web:
    def __init__(self, problem: Links) -> None:
        graph = self.graph = problem.graph
        no_negative_weights(graph, "it sets the chance of following the link")
        self.damping, self.size = problem.damping, len(graph.nodes)
        self.start = _first_ranks(problem)
        self.whole = 1 if total(self.start.values()) == 1 else self.size
        """What the ranks add up to."""
        self.out = {node: total(edge.weight for edge in edges) for node, edges in graph.leaving.items()}
        self.dead_ends = tuple(node for node, out in self.out.items() if not out)
        self.into: dict[str, list[Link]] = {node: [] for node in graph.nodes}
        for node, edges in graph.leaving.items():
            for edge in edges:
                if edge.weight:
                    self.into[edge.target].append(Link(edge, self.out[node]))
        self.focus: list[str] = []
        self.picture = GraphPicture(graph, self.focus, title="The links")

    @cached_property
    def closed(self) -> list[list[int]]:
        """The groups that link only among themselves, once a dead end is taken to link to every node."""
        links = links_of(self.graph, [edge for edge in self.graph.edges if edge.weight])
        groups = [g for g in components(links) if {other for node in g for other in links[node]} == set(g)]
        return sorted(groups) or [list(range(self.size))]

    @cached_property
    def traps(self) -> list[list[str]]:
        return [[self.graph.nodes[i] for i in group] for group in self.closed if len(group) < self.size]

    def stranded(self, ranks: Scores) -> Number:
        return total(ranks[node] for node in self.dead_ends)

    def update(self, ranks: Scores) -> Scores:
        shared = [spread(self.stranded(ranks), self.size)] if self.dead_ends else []
        new = {}
        for node, links in self.into.items():
            arriving = total([passed(ranks[edge.source], edge.weight, out) for edge, out in links] + shared)
            rank = updated(self.damping, self.size // self.whole, arriving)
            new[node] = rank.as_decimal(not rank.exact)
        return new

    def sketch(self, count: int) -> dict[str, Array]:
        """Each node's rank at the start and after each of `count` updates, in floats, for a picture."""
        place = {node: index for index, node in enumerate(self.graph.nodes)}
        links = [link for links in self.into.values() for link in links]
        sources = np.array([place[edge.source] for edge, _ in links], dtype=int)
        targets = np.array([place[edge.target] for edge, _ in links], dtype=int)
        shares = np.array([passed(ONE, edge.weight, out).f for edge, out in links])
        dead = np.array([not self.out[node] for node in place])
        course = [np.array([self.start[node].f for node in place])]
        for _ in range(count):
            arriving = np.bincount(targets, shares * course[-1][sources], self.size)
            arriving = arriving + spread(course[-1][dead].sum(), self.size)
            course.append(updated(np.full(self.size, self.damping.f), self.size // self.whole, arriving))
        return dict(zip(place, np.transpose(course), strict=True))

    def _balance(self, nodes: Sequence[int], right: Scores) -> list[Equation]:
        """r − d × (what arrives from these nodes) = right, for each of them."""
        place = {self.graph.nodes[node]: column for column, node in enumerate(nodes)}
        shared = -self.damping * spread(ONE, self.size)
        dead = {place[node]: shared for node in self.dead_ends if node in place}
        equations = []
        for node, column in place.items():
            row = dead | {column: dead.get(column, ZERO) + 1}
            for edge, out in self.into[node]:
                if (source := place.get(edge.source)) is not None:
                    row[source] = row.get(source, ZERO) - self.damping * passed(ONE, edge.weight, out)
            equations.append((row, right[node]))
        return equations

    def _caught(self) -> list[Number]:
        """With no jumps, how much of the start ends in each trap."""
        names, trapped = self.graph.nodes, {node for group in self.closed for node in group}
        free = [node for node in range(self.size) if node not in trapped]
        visits = dict.fromkeys(names, ZERO)
        if free:
            visits |= zip([names[i] for i in free], solved(self._balance(free, self.start)), strict=True)
        entering = self.update(visits)
        return [total(entering[names[node]] + self.start[names[node]] for node in group) for group in self.closed]

    def fixed_point(self) -> Scores:
        everyone = range(self.size)
        equations = self._balance(everyone, dict.fromkeys(self.start, floor(self.damping, self.size // self.whole)))
        try:
            # The equations of a closed group repeat themselves, so one gives way to the group's total.
            if self.damping == 1 and len(self.closed) > 1:
                for group, caught in zip(self.closed, self._caught(), strict=True):
                    equations[group[0]] = (dict.fromkeys(group, ONE), caught)
            else:
                equations[self.closed[0][0]] = (dict.fromkeys(everyone, ONE), ratio(self.whole))
            return dict(zip(self.graph.nodes, solved(equations), strict=True))
        except SingularError, np.linalg.LinAlgError:
            message = "it is so near 1 that rounding hides the fixed point of these links: use a lower one"
            raise InputError(message, "damping") from None
