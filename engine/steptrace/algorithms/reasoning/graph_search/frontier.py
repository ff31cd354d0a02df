"""The frontier, which remembers when each entry came and went, so that any turn can be shown afterwards."""

import heapq
import math
from dataclasses import dataclass
from typing import Any

from steptrace.algorithms.reasoning.graph_search.problem import Problem
from steptrace.errors import InputError, quoted
from steptrace.inputs.graph import Edge
from steptrace.maths.formula import formula
from steptrace.maths.functions import V
from steptrace.maths.number import ZERO, Number


@formula
def path_cost(so_far: V, step: V) -> V:
    return so_far + step


def estimated_total(g: V, h: V) -> V:
    return g + h


@dataclass(slots=True, eq=False)
class Entry:
    """One way of reaching a node. It is on the frontier after the turns from `since` up to, but not, `until`."""

    node: str
    parent: Entry | None
    edge: Edge | None
    g: Number
    depth: int
    since: int
    h: Number | None = None
    priority: Number | int = 0
    key: tuple[Any, ...] = ()
    until: float = math.inf

    def lineage(self) -> list[Entry]:
        entries = [self]
        while entries[-1].parent:
            entries.append(entries[-1].parent)
        return entries[::-1]

    def path(self) -> tuple[str, ...]:
        return tuple(entry.node for entry in self.lineage())

    def edges(self) -> list[Edge]:
        return [entry.edge for entry in self.lineage() if entry.edge]


def priority(problem: Problem, entry: Entry) -> Number | int:
    """All that tells the strategies apart: the lowest is taken first."""
    match problem.strategy:
        case "bfs":
            return entry.depth
        case "uniform-cost":
            return entry.g
        case "greedy":
            return entry.h or ZERO
        case "a-star":
            return estimated_total(entry.g, entry.h or ZERO)
        case _:
            return -entry.depth


class Frontier:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.entries: list[Entry] = []
        self.taken: list[Entry] = []
        self.latest: dict[str, Entry] = {}
        self._heap: list[tuple[Any, ...]] = []
        self._in_order: list[Entry] = []
        self._ranked = problem.informed or problem.by_cost
        self.add(Entry(problem.origin, None, None, ZERO, 0, 0))

    def add(self, entry: Entry) -> None:
        problem = self.problem
        if problem.informed:
            entry.h = problem.estimates.get(entry.node)
            if entry.h is None and entry.parent:
                raise InputError(
                    f"the search reaches {quoted(entry.node)}, but heuristic has no value for it", "heuristic"
                )
        entry.priority = priority(problem, entry)
        entry.key = (entry.priority, problem.ranks[entry.node] * self._ranked, len(self.entries))
        heapq.heappush(self._heap, (*entry.key, entry))
        self.entries.append(entry)
        self.latest[entry.node] = entry

    def front(self) -> Entry | None:
        while self._heap and self._heap[0][-1].until < math.inf:
            heapq.heappop(self._heap)
        return self._heap[0][-1] if self._heap else None

    def take(self, entry: Entry) -> int:
        """Gives the turn, counted from 1."""
        self.taken.append(entry)
        entry.until = len(self.taken)
        return len(self.taken)

    def after(self, turn: int) -> list[Entry]:
        """What was waiting at the end of a turn, the next to go first."""
        if len(self._in_order) < len(self.entries):
            self._in_order = sorted(self.entries, key=lambda entry: entry.key)
        return [entry for entry in self._in_order if entry.since <= turn < entry.until]

    def explored(self, turn: int) -> list[str]:
        return list(dict.fromkeys(entry.node for entry in self.taken[:turn]))
