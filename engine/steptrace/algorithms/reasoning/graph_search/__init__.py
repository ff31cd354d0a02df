"""Searching a graph for a path, by seven strategies."""

from typing import Any

from steptrace.algorithms.reasoning.graph_search import expansion, heuristic, steps
from steptrace.algorithms.reasoning.graph_search.pictures import route
from steptrace.algorithms.reasoning.graph_search.practice import PRACTICE
from steptrace.algorithms.reasoning.graph_search.problem import Problem, Result
from steptrace.algorithms.reasoning.graph_search.work import graph_search
from steptrace.errors import InputError
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import listed, plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.flow import answer


def conclusion(problem: Problem, result: Result) -> str:
    name, taken = steps.NAMES[problem.strategy], plural(len(result.expanded), "node")
    if result.path:
        return f"{name} finds {route(result.path)}, at cost {result.cost}, after taking {taken}."
    if not problem.goals and result.outcome in ("exhausted", "cut-off"):
        return f"{name} takes {taken}, in the order {listed(result.expanded, 30)}."
    endings = {
        "exhausted": "shows that there is no path",
        "cut-off": f"finds no path within depth {problem.limit}",
        "endless": "is caught in a cycle, which it never leaves",
        "stopped": "is stopped at the limit on work, with no path found",
    }
    return f"{name} takes {taken} and {endings[result.outcome]}."


def _otherwise(problem: Problem, result: Result, how: str, **change: Any) -> str:
    """What another convention would give, where that differs and the search is short."""
    try:
        other = (
            answer(graph_search(problem.but(**change))) if len(problem.edges) + len(result.expanded) <= 100 else result
        )
    except InputError:  # It would reach a node that has no heuristic.
        return ""
    if other.path and other.path != result.path:
        return f" {how} would give {route(other.path)}, at cost {other.cost}."
    if other.path and len(other.expanded) != len(result.expanded):
        return f" {how} would find the same path after taking {plural(len(other.expanded), 'node')}."
    return ""


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.order == "alphabetical":
        yield "order", "Successors are taken, and ties broken, in alphabetical order, with 2 before 10."
    elif problem.nodes:
        yield "order", "Successors are taken, and ties broken, in the order of nodes."
    else:
        yield (
            "order",
            (
                "Successors are taken in the order of their edges. Of tied nodes, the one that has waited longest goes"
                " first."
            ),
        )
    if problem.goals and problem.goal_test == "expand":
        yield (
            "goal_test",
            "A node is tested for the goal when it leaves the frontier."
            + _otherwise(problem, result, "Testing it as it is generated", goal_test="generate"),
        )
    elif problem.goals:
        yield (
            "goal_test",
            "A node is tested for the goal as it is generated, and the goal is listed last among the expanded."
            + _otherwise(problem, result, "Testing it when it leaves the frontier", goal_test="expand"),
        )
    if problem.limited:
        yield (
            "revisit",
            (
                "The start is at depth 0. Only nodes on the current path are avoided, as an explored set could hide a"
                " shallower way to the goal."
            ),
        )
    elif problem.revisit:
        yield "revisit", "Tree search: there is no explored set, and every path to a node is an entry of its own."
    else:
        yield "revisit", "Graph search: a node is on the frontier once at most, and explored nodes are skipped."
    if problem.strategy == "a-star" and problem.remembers:
        said = "is reopened when" if problem.reopen else "stays closed even if"
        other = (
            ""
            if result.consistent
            else _otherwise(
                problem, result, "Never reopening" if problem.reopen else "Reopening it", reopen=not problem.reopen
            )
        )
        yield "reopen", f"An explored node {said} a cheaper way to it is found.{other}"
    if any(len(edge) == 2 for edge in problem.edges):
        yield "costs", "An edge with no weight costs 1."
    for field, used in (("heuristic", problem.informed), ("limit", problem.limited)):
        if getattr(problem, field) is not None and not used:
            yield field, f"{steps.NAMES[problem.strategy]} does not use the {field}."


def _edges(text: str) -> list[list[str | int]]:
    return [[int(part) if part.isdigit() else part for part in edge.split()] for edge in text.split(",")]


_TOWN = {
    "edges": _edges(
        "Home Mill 2, Home Park 4, Home Farm 3, Mill Park 1, Mill Bridge 4, Park Market 3, Bridge School 7, Market"
        " School 4, Bridge Market 2, Farm Market 9"
    ),
    "start": "Home",
    "goal": "School",
}
_GUESSES = {"Home": 8, "Mill": 6, "Park": 7, "Farm": 10, "Bridge": 4, "Market": 4, "School": 0}
_TREE = {"edges": _edges("A B, A C, B D, B E, C F, C G, D H"), "directed": True, "start": "A", "goal": "F"}

ALGORITHM = Algorithm(
    title="Graph search",
    summary=(
        "Finds a path through a graph: breadth-first (BFS), depth-first (DFS), depth-limited, iterative deepening,"
        " uniform-cost (Dijkstra), greedy best-first or A*."
    ),
    formula="f(n) = g(n) + h(n)",
    terms={
        "frontier": "The nodes that have been reached, and wait to be expanded.",
        "expand": "To take a node off the frontier and generate its successors.",
        "explored set": "The nodes that have been expanded.",
        "g": "The cost of the path from the start to a node.",
        "h": "The heuristic: an estimate of the cost from a node to the goal.",
        "admissible": "Never above the true cost to the goal.",
        "consistent": "0 at the goal, and never dropping along an edge by more than the edge costs.",
    },
    references=[
        (
            "Hart, Nilsson and Raphael, A formal basis for the heuristic determination of minimum cost paths, IEEE"
            " Trans. Systems Science and Cybernetics 4(2), 1968"
        ),
        "Russell and Norvig, Artificial Intelligence: A Modern Approach, 4th edition, chapter 3",
    ],
    examples={
        "a-star": {**_TOWN, "strategy": "a-star", "heuristic": _GUESSES},
        "greedy-is-misled": {**_TOWN, "strategy": "greedy", "heuristic": _GUESSES},
        "breadth-first": _TOWN,
        "uniform-cost": {**_TOWN, "strategy": "uniform-cost"},
        "depth-first": {**_TOWN, "strategy": "dfs"},
        "depth-limited": {**_TREE, "goal": "H", "strategy": "depth-limited", "limit": 2},
        "iterative-deepening": {**_TREE, "strategy": "iterative-deepening"},
        "traversal": {**_TREE, "goal": None, "strategy": "dfs"},
        "inconsistent-heuristic": {
            "edges": _edges("S A 1, S B 3, A B 1, B G 4"),
            "directed": True,
            "start": "S",
            "goal": "G",
            "strategy": "a-star",
            "heuristic": {"A": 5, "B": 1},
        },
    },
    problem=Problem,
    result=Result,
    work=graph_search,
    steps=[steps, expansion, heuristic],
    conclusion=conclusion,
    conventions=conventions,
    practice=PRACTICE,
)
