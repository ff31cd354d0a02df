"""How a search begins and ends."""

from typing import Self

from steptrace.algorithms.reasoning.graph_search.frontier import Entry, Frontier
from steptrace.algorithms.reasoning.graph_search.heuristic import CheckHeuristic
from steptrace.algorithms.reasoning.graph_search.pictures import Scene, route
from steptrace.algorithms.reasoning.graph_search.problem import Outcome
from steptrace.maths.calculation import calc
from steptrace.maths.functions import abridged
from steptrace.maths.number import Number
from steptrace.maths.terms import term, terms
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working

MOST_TURNS = 20_000
MOST_GENERATED = 100_000
NAMES = {
    "bfs": "Breadth-first search",
    "dfs": "Depth-first search",
    "depth-limited": "Depth-limited search",
    "iterative-deepening": "Iterative deepening",
    "uniform-cost": "Uniform-cost search",
    "greedy": "Greedy best-first search",
    "a-star": "A*",
}
_RULES = {
    "bfs": "keeps it as a queue, first in and first out, so it finishes one depth before it begins the next",
    "dfs": (
        "keeps it as a stack and always takes the deepest node, so it follows one path to its end before it backs up"
    ),
    "depth-limited": (
        "always takes the deepest node, but goes no deeper than its limit, so no path can hold it for ever"
    ),
    "iterative-deepening": (
        "runs depth-first search with the limit 0, then 1, then 2 and so on, so it finds the shallowest goal while"
        " holding little more than one path in memory"
    ),
    "uniform-cost": (
        "always takes the node with the lowest g, the cost of the path so far, so nodes come off in order of their"
        " distance from the start"
    ),
    "greedy": "always takes the node with the lowest h, the estimated cost still to go, whatever it cost to get there",
    "a-star": "always takes the node with the lowest f = g + h: the cost so far plus the estimated cost still to go",
}


class Begin(Step):
    kind = "begin"
    start: str
    goals: tuple[str, ...]
    frontier: Context[Frontier]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Put {self.start} on the frontier"

    def text(self) -> str:
        problem = self.scene.problem
        return sentences(
            (
                f"We want a path from {self.start} to {listed(self.goals, last='or')}."
                if self.goals
                else f"There is no goal, so the search visits all that it can from {self.start}."
            ),
            "The frontier holds the nodes that have been reached but not yet expanded.",
            f"{NAMES[problem.strategy]} {_RULES[problem.strategy]}.",
            problem.strategy == "depth-limited" and f"The limit is {problem.limit}, with {self.start} at depth 0.",
            problem.revisit
            and not problem.limited
            and "This is tree search: with no explored set, a node joins the frontier once for every path to it.",
        )

    def frames(self) -> Frames:
        return self.scene.state(self.frontier, 0, current=[self.start])


class Round(Step):
    kind = "deepen"
    limit: int
    outcome: Outcome
    taken: int
    frontier: Context[Frontier]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Search to depth {self.limit}"

    def text(self) -> str:
        missed = f"{'None is' if self.limit else 'It is not'} the goal"
        endings = {
            "found": "This round reaches the goal.",
            "cut-off": f"{missed}, but the limit hid some paths, so a deeper round could still succeed.",
            "exhausted": f"{missed}, and the limit hid nothing, so going deeper cannot help.",
            "stopped": "The work allowed runs out in this round.",
        }
        if not self.scene.problem.goals:
            endings["cut-off"] = "The limit hid some paths, which a deeper round would follow."
            endings["exhausted"] = "The limit hid nothing, so a deeper round would find nothing new."
        begin = "Forget the last round and start again." if self.limit else "With the limit 0, only the start is taken."
        taken = self.limit > 0 and f"In order, it takes {listed([entry.node for entry in self.frontier.taken], 16)}."
        return sentences(begin, taken, endings[self.outcome])

    def frames(self) -> Frames:
        names = self.frontier.explored(self.taken)
        yield self.scene.graph.frame(f"This round takes {listed(names)}.", groups=dict.fromkeys(names, "explored"))


class Rounds(Step):
    kind = "more-rounds"
    first: int
    last: int
    seeking: Context[bool]

    @classmethod
    def of(cls, skipped: Skipped) -> Self:
        return cls(skipped.first.limit, skipped.last.limit, bool(skipped.last.scene.problem.goals))

    def title(self) -> str:
        return f"Search to depths {self.first} to {self.last}"

    def text(self) -> str:
        return sentences(
            "Each round repeats the one before and goes one level deeper.",
            self.seeking and "None of them reaches the goal.",
        )


class ReadPath(Step):
    kind = "read-path"
    path: tuple[str, ...]
    cost: Number
    cheapest: Number | None
    entry: Context[Entry]
    taken: Context[int]
    check: Context[CheckHeuristic | None]
    scene: Context[Scene]

    def title(self) -> str:
        return "Read off the path"

    def _verdict(self) -> str:
        problem, name = self.scene.problem, NAMES[self.scene.problem.strategy]
        if self.cheapest is None:
            return ""
        if self.cost == self.cheapest:
            safe = (
                not self.check
                or self.check.consistent
                or (self.check.admissible and (problem.reopen or problem.revisit))
            )
            if problem.by_cost and problem.goal_test == "expand" and safe:
                why = "f never overestimates" if self.check else "going further can only add to it"
                return (
                    f"No path is cheaper: nothing on the frontier had {self.scene.measure} below {self.cost}, and"
                    f" {why}."
                )
            if problem.strategy in ("bfs", "iterative-deepening") and not problem.graph.weighted:
                return "No path is shorter, because every shallower node was tested first."
            return "No path is cheaper, though this search does not promise that."
        if problem.by_cost and problem.goal_test == "generate":
            why = "The goal was accepted when it was first generated, while better paths could still be waiting."
        elif self.check and problem.strategy == "a-star":
            why = (
                "A node on it was explored too early and never reopened."
                if self.check.spares_a_best_path()
                else "The heuristic overestimates along it, so it looked worse than it is."
            )
        elif problem.strategy in ("bfs", "iterative-deepening"):
            why = f"{name} finds the fewest edges, and pays no heed to their costs."
        else:
            why = f"{name} takes the first path that gets there, whatever it has cost."
        return f"The cheapest path costs {self.cheapest}, which is {self.cost - self.cheapest} less. {why}"

    def text(self) -> str:
        if len(self.path) == 1:
            return "The start is already the goal, so the path has no edges and costs 0."
        return sentences(
            f"Each node remembers its parent, so follow them back from the goal: {route(self.path)}.",
            f"It has {plural(len(self.path) - 1, 'edge')} and costs {self.cost}.",
            self._verdict(),
        )

    def working(self) -> Working:
        costs = terms(edge.weight for edge in self.entry.edges())
        shown = costs if len(costs) <= 14 else costs[:10]
        yield calc("cost", "cost", abridged(shown, self.cost, len(costs) - len(shown)) if costs else term(0), self.cost)

    def frames(self) -> Frames:
        yield self.scene.graph.frame(f"The path {route(self.path)}.", chosen=[*self.path, *self.entry.edges()])


class NoPath(Step):
    kind = "no-path"
    outcome: Outcome
    reachable: bool | None
    frontier: Context[Frontier]
    scene: Context[Scene]

    def title(self) -> str:
        return "Stop without a path" if self.scene.problem.goals else "End the traversal"

    def text(self) -> str:
        problem = self.scene.problem
        goal = listed(problem.goals, last="or")
        if not problem.goals and self.outcome in ("exhausted", "cut-off"):
            seen = dict.fromkeys(entry.node for entry in self.frontier.taken)
            missed = [name for name in problem.graph.nodes if name not in seen]
            within = f" within depth {problem.limit}" * (self.outcome == "cut-off")
            return sentences(
                f"The frontier is empty. The order of visiting was {listed(seen, 30)}.",
                (
                    f"No path from {problem.origin} leads to {listed(missed, last='or')}{within}."
                    if missed
                    else "That is every node."
                ),
            )
        if self.outcome == "exhausted":
            return sentences(
                f"The frontier is empty: every node that can be reached from {problem.origin} has been tried, so there"
                f" is no path to {goal}.",
                problem.directed and "Edges can be followed only in the direction of their arrows.",
            )
        reasons = {
            "cut-off": (
                f"The frontier is empty, but the limit of {problem.limit} hid some paths. This is a cut-off: it shows"
                f" only that {goal} is no nearer than depth {(problem.limit or 0) + 1}."
            ),
            "endless": "The search is caught in a cycle. An explored set (revisit = false) would break it.",
            "stopped": (
                f"The search was stopped at the limit of {MOST_TURNS:,} nodes taken or {MOST_GENERATED:,} generated."
                " With no explored set, it takes a node again for every path that leads to it."
            ),
        }
        truth = {True: f"A path to {goal} does exist.", False: f"In fact there is no path to {goal}.", None: ""}
        return sentences(reasons[self.outcome], truth[self.reachable])

    def frames(self) -> Frames:
        names = self.frontier.explored(len(self.frontier.taken))
        said = f"The search took {listed(names)}{', and did not reach the goal' * bool(self.scene.problem.goals)}."
        yield self.scene.graph.frame(said, groups=dict.fromkeys(names, "explored"), rejected=self.scene.problem.goals)
