import re
from functools import cached_property
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field

from steptrace import limits
from steptrace.algorithms.reasoning._unbounded import Estimate
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Flag, Label, between
from steptrace.inputs.graph import Edge, GraphProblem
from steptrace.inputs.labels import without_accents
from steptrace.maths.number import ZERO, Number
from steptrace.trace.step import Record

Strategy = Literal["bfs", "dfs", "depth-limited", "iterative-deepening", "uniform-cost", "greedy", "a-star"]
Outcome = Literal["found", "exhausted", "cut-off", "endless", "stopped"]


_OTHER_NAMES = {
    "breadth-first": "bfs",
    "depth-first": "dfs",
    "dls": "depth-limited",
    "ids": "iterative-deepening",
    "iddfs": "iterative-deepening",
    "ucs": "uniform-cost",
    "greedy-best-first": "greedy",
    "a*": "a-star",
    "astar": "a-star",
}


def _strategy(name: Any) -> Any:
    if not isinstance(name, str):
        return name
    key = "-".join(name.casefold().replace("_", " ").split()).removesuffix("-search")
    return key if key in get_args(Strategy) else _OTHER_NAMES.get(key, name)


def _alphabetical(name: str) -> tuple[list[str | float], str]:
    """Runs of digits count as numbers, so 2 comes before 10, and S2 before S10."""
    if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", name):
        return ["", float(name)], name
    parts = re.split("([0-9]+)", without_accents(name))
    return [float(part) if place % 2 else part for place, part in enumerate(parts)], name


class Problem(GraphProblem):
    start: Label = Field(description="Where the search begins.")
    goal: Label | Annotated[list[Label], Field(min_length=1, max_length=100)] | None = Field(
        None,
        description=(
            "The node to reach, or several, of which any will do. With none, all that can be reached is visited."
        ),
    )
    strategy: Annotated[Strategy, BeforeValidator(_strategy)] = Field(
        "bfs", description="Which node to take off the frontier next."
    )
    heuristic: Annotated[dict[Label, Estimate], Field(max_length=2 * limits.ROWS)] | None = Field(
        None,
        description=(
            "Each node's estimated cost to the goal, for greedy and a-star. The start and the goal need none, and a"
            " dead end may have inf."
        ),
    )
    limit: Annotated[int, between(0, limits.ROWS)] | None = Field(
        None, description="The greatest depth, for depth-limited and iterative-deepening. The start is at depth 0."
    )
    order: Literal["alphabetical", "given"] = Field(
        "alphabetical",
        description=(
            "How successors are ordered and ties broken. given follows nodes if they are listed, and else edges."
        ),
    )
    goal_test: Literal["expand", "generate"] = Field(
        "expand", description="Whether a node is tested when it leaves the frontier or when it joins it."
    )
    revisit: Flag = Field(False, description="True is tree search, which keeps no explored set.")
    reopen: Flag = Field(True, description="Whether A* puts an explored node back when it finds a cheaper way to it.")

    @property
    def informed(self) -> bool:
        return self.strategy in ("greedy", "a-star")

    @property
    def by_cost(self) -> bool:
        return self.strategy in ("uniform-cost", "a-star")

    @property
    def limited(self) -> bool:
        return self.strategy in ("depth-limited", "iterative-deepening")

    @property
    def depth_first(self) -> bool:
        return self.limited or self.strategy == "dfs"

    @property
    def remembers(self) -> bool:
        """Whether there is an explored set."""
        return not (self.revisit or self.limited)

    @cached_property
    def origin(self) -> str:
        return self.graph.node(self.start, "start")

    @cached_property
    def goals(self) -> tuple[str, ...]:
        names = [self.goal] if isinstance(self.goal, str) else self.goal or ()
        return tuple(dict.fromkeys(self.graph.node(name, "goal") for name in names))

    @cached_property
    def estimates(self) -> dict[str, Number]:
        found = {self.graph.node(name, "heuristic", name): h for name, h in (self.heuristic or {}).items()}
        return dict.fromkeys(self.goals, ZERO) | found

    @cached_property
    def ranks(self) -> dict[str, int]:
        """Each node's place in the order. All are level where only the order of the edges counts."""
        if self.order == "given" and not self.nodes:
            return dict.fromkeys(self.graph.nodes, 0)
        names = self.graph.nodes if self.order == "given" else sorted(self.graph.nodes, key=_alphabetical)
        return {name: place for place, name in enumerate(names)}

    @cached_property
    def successors(self) -> dict[str, list[Edge]]:
        """Of several edges to one node, the cheapest."""
        found = {}
        for name, edges in self.graph.leaving.items():
            cheapest: dict[str, Edge] = {}
            for edge in edges:
                if edge.target not in cheapest or edge.weight < cheapest[edge.target].weight:
                    cheapest[edge.target] = edge
            found[name] = [cheapest[target] for target in sorted(cheapest, key=self.ranks.__getitem__)]
        return found

    @cached_property
    def negative(self) -> int | None:
        """The place of the first edge that costs less than nothing."""
        return next((place for place, edge in enumerate(self.graph.edges) if edge.weight.f < 0), None)

    def check(self) -> None:
        _ = self.origin, self.goals
        if self.informed and not self.goals:
            raise InputError(f"{self.strategy} needs a goal to aim at", "goal")
        if self.informed and self.heuristic is None:
            raise InputError(f"{self.strategy} needs a heuristic: each node's estimated cost to the goal", "heuristic")
        if self.strategy == "depth-limited" and self.limit is None:
            raise InputError("depth-limited needs a limit: the greatest depth, with the start at depth 0", "limit")
        if (self.informed or self.by_cost) and self.negative is not None:
            edge = self.graph.edges[self.negative]
            raise InputError(
                f"the edge from {quoted(edge.source)} to {quoted(edge.target)} costs {edge.weight}, but {self.strategy}"
                " relies on no cost being negative",
                "edges",
                self.negative,
                2,
            )


class Result(Record):
    path: tuple[str, ...] | None
    cost: Number | None
    expanded: tuple[str, ...]
    outcome: Outcome
    """Without a path: there is none, the depth limit hid the rest, the search loops for ever, or it ran too long."""
    admissible: bool | None
    consistent: bool | None
