from functools import cached_property
from typing import Annotated

from pydantic import Field

from steptrace.algorithms.reasoning._acyclic import ancestors, parents_first
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Flag, Label
from steptrace.inputs.graph import Edge, GraphProblem
from steptrace.trace.step import Record

_MOST = 200


class Problem(GraphProblem):
    directed: Flag = Field(True, description="Each edge runs from a parent to its child.")
    x: Label | Annotated[list[Label], Field(min_length=1, max_length=_MOST)] = Field(
        description="One variable, or several."
    )
    y: Label | Annotated[list[Label], Field(min_length=1, max_length=_MOST)] = Field(
        description="The other variable, or several."
    )
    given: Label | Annotated[list[Label], Field(max_length=_MOST)] = Field(
        [], description="The variables that are observed."
    )

    def _names(self, field: str) -> dict[str, None]:
        names = getattr(self, field)
        return dict.fromkeys(self.graph.node(name, field) for name in ([names] if isinstance(names, str) else names))

    @cached_property
    def xs(self) -> dict[str, None]:
        return self._names("x")

    @cached_property
    def ys(self) -> dict[str, None]:
        return self._names("y")

    @cached_property
    def observed(self) -> dict[str, None]:
        return self._names("given")

    @cached_property
    def links(self) -> dict[str, dict[str, Edge]]:
        """Each node's neighbours, whichever way the arrow points."""
        links: dict[str, dict[str, Edge]] = {name: {} for name in self.graph.nodes}
        for edge in self.graph.edges:
            links[edge.source][edge.target] = links[edge.target][edge.source] = edge
        return links

    @cached_property
    def parents(self) -> dict[str, list[str]]:
        parents: dict[str, list[str]] = {name: [] for name in self.graph.nodes}
        for edge in self.graph.edges:
            parents[edge.target].append(edge.source)
        return parents

    @cached_property
    def revealed(self) -> dict[str, str]:
        """Each node that is observed or has an observed descendant, with the nearest such."""
        return ancestors(self.observed, self.parents)

    def check(self) -> None:
        if not self.directed:
            raise InputError(
                "d-separation depends on which way each arrow points, so the graph must be directed", "directed"
            )
        parents_first(self.parents, "edges")
        for first, a, second, b in (
            ("x", self.xs, "y", self.ys),
            ("x", self.xs, "given", self.observed),
            ("y", self.ys, "given", self.observed),
        ):
            if shared := [name for name in a if name in b]:
                raise InputError(
                    f"{quoted(shared[0])} is in both {first} and {second}, which must have no node in common", second
                )


class Result(Record):
    independent: bool
    paths: int | None
    """How many join x and y. Null, like `open_paths`, where there are too many to list."""
    open_paths: int | None
