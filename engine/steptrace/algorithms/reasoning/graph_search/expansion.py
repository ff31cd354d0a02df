"""One turn of the search: why this node, and what becomes of each successor."""

from collections.abc import Iterator
from typing import Literal, Self

from steptrace.algorithms.reasoning.graph_search.frontier import Entry, Frontier, estimated_total, path_cost
from steptrace.algorithms.reasoning.graph_search.pictures import Scene, route
from steptrace.maths.calculation import apart, calc, statement
from steptrace.maths.names import Name
from steptrace.maths.number import Number, number
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Record, Step, Working

Fate = Literal["added", "cheaper", "deeper", "reopened", "waiting", "explored", "not-reopened", "on-path"]
_MOST = 8


class Successor(Record):
    node: str
    g: Number
    fate: Fate
    entry: Context[Entry]
    old: Context[Entry | None]

    def compared(self) -> str:
        """For a node that had been reached before."""
        assert self.old
        (new, old), name = apart(self.g, self.old.g), self.node
        before = self.old.parent.node if self.old.parent else name
        if self.fate == "cheaper":
            return (
                f"{name} was waiting with g = {old} through {before}; this way costs only {new}, so it replaces that"
                " entry."
            )
        if self.fate == "deeper":
            return (
                f"{name} was waiting as a child of {before}; depth-first search takes it from its deepest parent, so it"
                " moves up to here."
            )
        if self.fate == "waiting":
            level = (
                "the same, so the first way found stays" if self.g == self.old.g else f"{new}, so the old entry stays"
            )
            return f"{name} is already waiting with g = {old}; this way costs {level}."
        said = (
            f"{name} was explored at g = {old}, but this way costs only {new}, which an inconsistent heuristic makes"
            " possible."
        )
        return said + (
            " It is reopened: it goes back on the frontier."
            if self.fate == "reopened"
            else " With reopening off, the saving is lost."
        )


class Expand(Step):
    kind = "expand"
    node: str
    depth: int
    g: Number
    outcome: Literal["opened", "goal", "at-limit", "loop"]
    successors: tuple[Successor, ...]
    turn: int
    entry: Context[Entry]
    frontier: Context[Frontier]
    scene: Context[Scene]

    def title(self) -> str:
        verbs = {"opened": "Expand", "goal": "Reach the goal,", "at-limit": "Test", "loop": "Come back to"}
        return f"{verbs[self.outcome]} {self.node} ({self.scene.rating(self.entry)})"

    @property
    def _tie_break(self) -> str:
        return "alphabetical order" if self.scene.problem.order == "alphabetical" else "the given order"

    def _shallowest(self, tied: list[str]) -> str:
        return f"{self.node} is at the front of the queue. " + (
            f"{listed(tied)} {agree(len(tied), 'is', 'are')} just as shallow, but joined later."
            if tied
            else f"It is the last one at depth {self.depth}."
        )

    def _deepest(self, tied: list[str]) -> str:
        parent, last = self.entry.parent, self.frontier.taken[self.turn - 2]
        level = f", level with {listed(tied)}, and {self._tie_break} puts it first" if tied else ""
        return sentences(
            parent is not None
            and parent is not last
            and f"Nothing is left below {last.node}, so back up to {parent.node}.",
            f"{self.node} is the deepest node waiting{level}.",
        )

    def _lowest(self, tied: list[str], rival: Entry) -> str:
        problem, name, measure = self.scene.problem, self.node, self.scene.measure
        if not tied:
            mine, theirs = apart(number(self.entry.priority), number(rival.priority))
            return f"{name} has the lowest {measure} on the frontier: {mine}, against {theirs} for {rival.node}."
        by_age = set(tied) == {name} or (problem.order == "given" and not problem.nodes)
        rule = "having waited longest" if by_age else self._tie_break
        rivals = listed(["another path to it" if other == name else other for other in dict.fromkeys(tied)])
        return f"{name} ties with {rivals} for the lowest {measure}, {self.entry.priority}; {rule} puts it first."

    def _why(self) -> str:
        problem, entry = self.scene.problem, self.entry
        others = [each for each in self.frontier.after(self.turn - 1) if each is not entry]
        if not others and not (problem.depth_first and entry.parent):
            return f"{self.node} is alone on the frontier."
        tied = [each.node for each in others if each.priority == entry.priority]
        if problem.strategy == "bfs":
            return self._shallowest(tied)
        return self._deepest(tied) if problem.depth_first else self._lowest(tied, others[0])

    @property
    def _joining_place(self) -> str:
        if self.scene.problem.strategy == "bfs":
            return "the back of the queue"
        return "the top of the stack" if self.scene.problem.depth_first else "the frontier"

    def _fates(self) -> Iterator[str]:
        problem = self.scene.problem

        def named_as(fate: Fate) -> list[str]:
            return [each.node for each in self.successors if each.fate == fate]

        if not self.successors:
            yield "It has no successors: a dead end."
        if added := named_as("added"):
            yield f"{listed(added)} {agree(len(added), 'joins', 'join')} {self._joining_place}."
            if again := problem.revisit and [name for name in added if name in self.frontier.explored(self.turn)]:
                yield f"Tree search does not remember that it has already expanded {listed(again)}."
        spelt_out = ("cheaper", "deeper", "reopened", "not-reopened", *["waiting"] * problem.by_cost)
        compared = [each for each in self.successors if each.fate in spelt_out]
        yield from (each.compared() for each in compared[:3])
        if rest := [each.node for each in compared[3:]]:
            yield f"The same rule settles {listed(rest)}."
        reasons: dict[Fate, str] = {"explored": "already explored", "on-path": "on the path that led here"}
        if not problem.by_cost:
            reasons["waiting"] = "already on the frontier"
        for fate, reason in reasons.items():
            if names := named_as(fate):
                yield f"{listed(names)} {agree(len(names), 'is', 'are')} {reason}, and so skipped."
        for goal in [name for name in added if name in problem.goals][:1]:
            if problem.goal_test == "generate":
                yield f"{goal} is the goal, and nodes are tested as they are generated, so the search ends here."
            else:
                why = ": a cheaper way to it may still turn up." if problem.by_cost else "."
                yield f"{goal} is the goal, but it counts only when it is taken off the frontier{why}"

    def text(self) -> str:
        if self.outcome == "opened":
            return sentences(self._why(), *self._fates())
        depth = "It is not the goal, and depth" if self.scene.problem.goals else "Depth"
        endings = {
            "goal": "It is the goal, so the search ends.",
            "at-limit": f"{depth} {self.depth} is the limit, so its successors are not generated.",
            "loop": (
                f"But the path {route(self.entry.path())} has been here before. Tree search has no memory, so it would"
                " make the same choices again, for ever."
            ),
        }
        return f"{self._why()} {endings[self.outcome]}"

    def working(self) -> Working:
        problem = self.scene.problem
        if problem.informed or problem.by_cost:
            so_far = named(Name("g({})", self.node), self.g, ("g", self.entry.since, self.node))
            for each in [each for each in self.successors if each.fate not in ("explored", "on-path")][:_MOST]:
                assert each.entry.edge
                key, name = ("g", self.turn, each.node), Name("g({})", each.node)
                yield calc(key, name, path_cost(so_far, term(each.entry.edge.weight)), each.g)
                if problem.strategy == "a-star" and each.entry.h is not None:
                    f = estimated_total(named("g", each.g, key), named("h", each.entry.h))
                    yield calc(
                        ("f", self.turn, each.node), Name("f({})", each.node), f, each.entry.priority, formula=True
                    )
        if problem.remembers and self.outcome == "opened":
            yield statement(
                ("explored", self.turn), "explored", Name("{}", listed(self.frontier.explored(self.turn), 12))
            )

    def frames(self) -> Frames:
        joined = [each.entry.edge for each in self.successors if each.entry.key and each.entry.edge]
        beaten = [
            each.old.edge
            for each in self.successors
            if each.fate in ("cheaper", "deeper", "reopened") and each.old and each.old.edge
        ]
        return self.scene.state(self.frontier, self.turn, [self.node, *joined], self.entry.edges(), beaten)


class Turns(Step):
    kind = "more-expansions"
    count: int
    first: Context[Expand]
    last: Context[Expand]

    @classmethod
    def of(cls, skipped: Skipped) -> Self:
        return cls(*skipped)

    def title(self) -> str:
        return f"Take {self.count:,} more nodes off the frontier"

    def text(self) -> str:
        names = [entry.node for entry in self.last.frontier.taken[self.first.turn - 1 : self.last.turn]]
        rating = self.last.scene.rating
        return sentences(
            f"The same rule takes {listed(names, 10)}, going from {rating(self.first.entry)} to"
            f" {rating(self.last.entry)}.",
            bool(self.last.scene.problem.goals) and "None is the goal.",
        )

    def frames(self) -> Frames:
        return self.last.scene.state(self.last.frontier, self.last.turn)
