"""The graph and the frontier table, which move together."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from steptrace.algorithms.common.graphs import GraphPicture, Items
from steptrace.algorithms.reasoning.graph_search.frontier import Entry, Frontier
from steptrace.algorithms.reasoning.graph_search.problem import Problem
from steptrace.maths.words import listed
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.table import Table, row

_ROWS = 12
_MEASURES = {"uniform-cost": "g", "greedy": "h", "a-star": "f"}


def route(names: Sequence[str], most: int = 12) -> str:
    return " → ".join(names if len(names) <= most else [*names[: most // 2], "…", *names[1 - most // 2 :]])


class Scene:
    def __init__(self, problem: Problem, expanded: list[str]) -> None:
        self.problem, self._expanded = problem, expanded
        self.measure = _MEASURES.get(problem.strategy, "depth")

    def rating(self, entry: Entry) -> str:
        """As in "f = 393" or "depth 2"."""
        if self.problem.informed and entry.h is None:
            return "g = 0"
        return f"depth {entry.depth}" if self.measure == "depth" else f"{self.measure} = {entry.priority}"

    @cached_property
    def graph(self) -> GraphPicture:
        problem = self.problem
        notes = {name: f"h = {h}" for name, h in problem.estimates.items()} if problem.informed else {}
        notes = {problem.origin: "start"} | notes | dict.fromkeys(problem.goals, "goal")
        focus = chain([problem.origin], problem.goals[:3], self._expanded)
        return GraphPicture(problem.graph, focus, classes=("explored", "frontier"), notes=notes, root=problem.origin)

    @cached_property
    def _columns(self) -> list[str]:
        if self.problem.informed:
            return ["g", "h", "f"]
        return ["g"] if self.problem.by_cost else ["depth", "g"] if self.problem.graph.weighted else ["depth"]

    @cached_property
    def _table(self) -> Table:
        title = "Frontier, next first" + " (f = h)" * (self.problem.strategy == "greedy")
        return Table("frontier", title, "The nodes that wait to be expanded.", ["node", *self._columns, "path"], [])

    def _cells(self, entry: Entry) -> list[object]:
        h, f = ("–", "–") if entry.h is None else (entry.h, entry.priority)
        values = {"depth": entry.depth, "g": entry.g, "h": h, "f": f}
        return [entry.node, *(values[name] for name in self._columns), route(entry.path(), 6)]

    def state(
        self, frontier: Frontier, turn: int, current: Items = (), chosen: Items = (), rejected: Items = ()
    ) -> Iterator[Frame]:
        """Both pictures, at the end of a turn."""
        waiting, explored = frontier.after(turn), frontier.explored(turn)
        held = listed([f"{entry.node} ({self.rating(entry)})" for entry in waiting[:_ROWS]], _ROWS)
        held += f", of {len(waiting):,} in all" * (len(waiting) > _ROWS)
        groups = dict.fromkeys(explored, "explored") | {entry.node: "frontier" for entry in waiting}
        notes = {entry.node: self.rating(entry) for entry in (*frontier.taken[:turn], *waiting[::-1])}
        notes |= {name: f"goal, {notes[name]}" for name in self.problem.goals if name in notes}
        said = f"Explored: {listed(explored)}. On the frontier: {held}."
        yield self.graph.frame(said, current=current, chosen=chosen, rejected=rejected, groups=groups, notes=notes)
        rows = [row(f"entry:{place}", self._cells(entry)) for place, entry in enumerate(waiting[:_ROWS])]
        if not rows or len(waiting) > _ROWS:
            rest = f"{len(waiting) - _ROWS:,} more" if rows else "(empty)"
            rows.append(row("rest", [rest, *[""] * (len(self._columns) + 1)], role="muted"))
        new = [f"entry:{place}" for place, entry in enumerate(waiting[:_ROWS]) if entry.since == turn]
        yield self._table.frame(f"The frontier, in order: {held}.", add=rows, current=new)
