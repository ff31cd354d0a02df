"""The true costs to the goal, and whether the heuristic respects them."""

import heapq

from steptrace.algorithms.reasoning.graph_search.pictures import Scene
from steptrace.algorithms.reasoning.graph_search.problem import Problem
from steptrace.inputs.graph import Edge
from steptrace.maths.calculation import apart, calc
from steptrace.maths.names import Name
from steptrace.maths.number import ZERO, Number
from steptrace.maths.terms import relation, term
from steptrace.maths.words import listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.table import MOST_ROWS, Table, row


def cheapest(problem: Problem) -> dict[str, Number]:
    """The least cost to a goal from each node that can reach one."""
    arriving: dict[str, list[Edge]] = {name: [] for name in problem.graph.nodes}
    for edges in problem.successors.values():
        for edge in edges:
            arriving[edge.target].append(edge)
    costs: dict[str, Number] = {}
    waiting = sorted((ZERO, goal) for goal in problem.goals)
    while waiting:
        cost, name = heapq.heappop(waiting)
        if name not in costs:
            costs[name] = cost
            for edge in arriving[name]:
                if edge.source not in costs:
                    heapq.heappush(waiting, (cost + edge.weight, edge.source))
    return costs


class CheckHeuristic(Step):
    kind = "check-heuristic"
    admissible: bool
    consistent: bool
    over: Context[list[str]]
    steep: Context[list[Edge]]
    true: Context[dict[str, Number]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Check the heuristic"

    def spares_a_best_path(self) -> bool:
        """Whether some cheapest path has no overestimate after the start, whose own h cannot mislead."""
        problem, true = self.scene.problem, self.true
        waiting, barred = [problem.origin], {problem.origin, *self.over}
        while waiting:
            if (node := waiting.pop()) in problem.goals:
                return True
            for edge in problem.successors[node]:
                if edge.target not in barred and true.get(edge.target) == true[node] - edge.weight:
                    barred.add(edge.target)
                    waiting.append(edge.target)
        return False

    def text(self) -> str:
        problem, h = self.scene.problem, self.scene.problem.estimates
        if self.over:
            guess, true = apart(h[self.over[0]], self.true[self.over[0]])
            first = (
                f"It is not admissible, because it overestimates at {listed(self.over)}: h({self.over[0]}) = {guess},"
                f" but the true cost from there is {true}."
            )
        else:
            first = "It is admissible: at no node is h above the true cost to the goal, h*."
        if self.steep:
            edge = self.steep[0]
            second = (
                f"It is not consistent: from {edge.source} to {edge.target} h drops by"
                f" {h[edge.source] - h[edge.target]}, though that edge costs only {edge.weight}."
            )
        elif self.consistent:
            second = "It is consistent: along no edge does h drop by more than the edge costs."
        else:
            second = "So it is not consistent either: a consistent heuristic is 0 at the goal and never overestimates."
        if problem.strategy == "greedy":
            so = "Greedy search promises nothing either way, because it ignores the cost so far."
        elif not self.admissible:
            so = "An overestimate can make the best path look worse than it is, so A* is not sure to find it."
        elif self.consistent:
            so = "So f never falls along a path, and A* first expands each node by its cheapest path."
        else:
            so = (
                "So A* may expand a node before it knows the cheapest way there, and is sure of the best path only if"
                " it may expand that node again."
            )
        return sentences(first, second, so)

    def working(self) -> Working:
        h = self.scene.problem.estimates
        for name in self.over[:3]:
            yield calc(
                ("admissible", name), Name("h({}) ≤ h*({})", name, name), relation(h[name], "<=", self.true[name])
            )
        for a, b, cost, _ in self.steep[:3]:
            yield calc(
                ("consistent", a, b), Name("h({}) ≤ cost + h({})", a, b), relation(h[a], "<=", term(cost) + h[b])
            )

    def frames(self) -> Frames:
        problem, h = self.scene.problem, self.scene.problem.estimates
        names = list(dict.fromkeys([*self.over, *(name for name in problem.graph.nodes if name in h)]))
        rows = [
            row(f"node:{place}", [name, h[name], self.true.get(name, "∞")])
            for place, name in enumerate(names[:MOST_ROWS])
        ]
        said = f"h beside the true cost h*. Overestimated: {listed(self.over)}."
        note = f"{MOST_ROWS} of {len(names):,} nodes." * (len(names) > MOST_ROWS)
        table = Table("heuristic", "Estimates and true costs", said, ["node", "h", "h*"], rows, note=note)
        yield table.frame(said, current=[each["id"] for each in rows[: len(self.over)]])
        if self.steep:
            said = "h drops too fast along " + listed([f"{e.source} → {e.target}" for e in self.steep]) + "."
            yield self.scene.graph.frame(said, current=[*self.steep, *self.over])


def checked(problem: Problem, true: dict[str, Number], scene: Scene) -> CheckHeuristic:
    h = problem.estimates
    over = [name for name in h if name in true and h[name] > true[name]]
    steep = [
        edge
        for name in h
        for edge in problem.successors[name]
        if edge.target in h and h[name] > edge.weight + h[edge.target]
    ]
    return CheckHeuristic(not over, not steep and not over, over, steep, true, scene)
