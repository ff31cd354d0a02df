"""Inputs that hold a graph: `edges`, `directed` and `nodes`."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pydantic import Field

from steptrace import limits
from steptrace.errors import InputError, quoted, suggestion
from steptrace.inputs.fields import Flag, Label, Num
from steptrace.inputs.labels import key_of, require
from steptrace.inputs.problem import Problem
from steptrace.maths.number import ONE, Number


class Edge(NamedTuple):
    source: str
    target: str
    weight: Number
    id: str
    """The same for both directions of an undirected edge, and distinct for repeated edges."""


@dataclass(frozen=True, eq=False)
class Graph:
    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    directed: bool
    weighted: bool

    @cached_property
    def leaving(self) -> dict[str, list[Edge]]:
        """The edges out of each node, in input order. An undirected edge leaves both its ends."""
        leaving: dict[str, list[Edge]] = {node: [] for node in self.nodes}
        for edge in self.edges:
            leaving[edge.source].append(edge)
            if not self.directed and edge.source != edge.target:
                leaving[edge.target].append(Edge(edge.target, edge.source, edge.weight, edge.id))
        return leaving

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {key_of(node): node for node in reversed(self.nodes)}

    def node(self, name: str, *at: str | int) -> str:
        """The graph's own spelling of a name. An unknown one is refused."""
        if name in self.leaving:
            return name
        return self._spellings.get(key_of(name)) or require(name, self.nodes, "node", *at)


class GraphProblem(Problem):
    edges: list[tuple[Label, Label] | tuple[Label, Label, Num]] = Field(
        max_length=limits.ROWS, description="Each is [from, to] or [from, to, weight]."
    )
    directed: Flag = Field(False, description="Whether an edge runs one way only.")
    nodes: list[Label] | None = Field(
        None, max_length=limits.ROWS, description="Every node, in order. By default, as they first appear in edges."
    )

    @cached_property
    def graph(self) -> Graph:
        nodes = dict.fromkeys(self.nodes or (end for edge in self.edges for end in edge[:2]))
        if not nodes:
            raise InputError("the graph has no nodes", "edges")
        edges = []
        for index, edge in enumerate(self.edges):
            for place, end in enumerate(edge[:2]):
                if end not in nodes:
                    raise InputError(f"{quoted(end)} is not in nodes. {suggestion(end, nodes)}", "edges", index, place)
            edges.append(Edge(edge[0], edge[1], edge[2] if len(edge) == 3 else ONE, f"edge:{index + 1}"))
        return Graph(tuple(nodes), tuple(edges), self.directed, any(len(edge) == 3 for edge in self.edges))
