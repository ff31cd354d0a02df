from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from steptrace.algorithms.reasoning.graph_search.frontier import path_cost
from steptrace.algorithms.reasoning.graph_search.problem import Problem, Result
from steptrace.algorithms.reasoning.graph_search.steps import NAMES
from steptrace.algorithms.reasoning.graph_search.work import graph_search, improves
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import answer

_LINKS = ("SA", "SB", "AC", "BC", "BD", "CG", "DG")


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    names = sorted(problem.graph.nodes) if len(problem.graph.nodes) <= 20 else list(dict.fromkeys(result.expanded))
    if len(result.expanded) <= 20:
        hint = "Write the frontier down after every turn, in the order that this strategy keeps it."
        yield Ask(
            ("result", "expanded"),
            "In what order are nodes taken off the frontier? End with the goal, if it is reached.",
            hint,
            names,
            before="begin",
        )
    if result.path:
        if len(result.expanded) <= 20:
            yield Ask(
                ("result", "path"),
                "Which path does the search return?",
                "Follow each node's parent back from the goal.",
                names,
                before="read-path",
            )
        yield Ask("cost", "What does the path that it returns cost?", "Add up the edges of that path alone.")
    if result.admissible is not None:
        yield Ask(
            ("result", "admissible"),
            "Is the heuristic admissible?",
            "Compare each h with the cheapest cost from that node to the goal.",
            before="check-heuristic",
        )
        yield Ask(
            ("result", "consistent"),
            "Is the heuristic consistent?",
            "Along each edge, compare the drop in h with the cost.",
            before="check-heuristic",
        )


def _instead(**strategies: str) -> Callable[[Problem], dict[str, Any] | None]:
    """For each strategy, the one that it is confused with."""
    return lambda problem: (
        {"strategy": other} if (other := strategies.get(problem.strategy.replace("-", "_"))) else None
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "goal-tested-early",
        "That stops as soon as the goal joins the frontier. Go on until it is taken off.",
        "expand",
        {"goal_test": "generate"},
    ),
    Mistake(
        "g-ignored",
        "That orders the frontier by h alone, as greedy search does. A* uses g + h.",
        "expand",
        _instead(a_star="greedy"),
    ),
    Mistake(
        "h-ignored",
        "That orders the frontier by g alone, as uniform-cost search does. Use the heuristic.",
        "expand",
        _instead(a_star="uniform-cost", greedy="uniform-cost"),
    ),
    Mistake(
        "g-added",
        "That orders the frontier by g + h, as A* does. Greedy search looks at h alone.",
        "expand",
        _instead(greedy="a-star"),
    ),
    Mistake(
        "queue-for-stack",
        "That takes from the wrong end: breadth-first takes the oldest node, and depth-first the newest.",
        "expand",
        _instead(bfs="dfs", dfs="bfs"),
    ),
    Mistake(
        "last-edge-only",
        "That takes g to be the last edge alone. It is the cost of the whole path from the start.",
        "expand",
        swaps={path_cost: lambda _, step: step},
    ),
    Mistake(
        "cheaper-way-ignored",
        "That keeps the first way found to each node. A cheaper way must replace it.",
        "expand",
        swaps={improves: lambda *_: False},
    ),
    Mistake(
        "start-at-depth-1",
        "That stops one level early. The start is at depth 0.",
        "expand",
        lambda problem: {"limit": problem.limit - 1} if problem.limited and problem.limit else None,
    ),
]


def draft(random: Random) -> Draft:
    strategy = random.choice(("bfs", "dfs", "uniform-cost", "greedy", "a-star", "a-star"))
    name = dict(zip("SABCDG", ["S", *random.sample("ABCD", 4), "G"], strict=True))
    links = [*_LINKS, *random.sample(("AB", "CD", "AG", "SC"), 2)]
    edges: list[tuple[str, str, int]] = sorted((name[link[0]], name[link[1]], random.randint(1, 9)) for link in links)
    input: dict[str, Any] = {
        "edges": [list(edge) for edge in edges],
        "directed": True,
        "start": "S",
        "goal": "G",
        "strategy": strategy,
    }
    statement = f"A directed graph has these edges and costs: {', '.join(f'{a}→{b} {cost}' for a, b, cost in edges)}. "
    if strategy in ("greedy", "a-star"):
        input["heuristic"] = {node: random.randint(1, 8) for node in "SABCD"} | {"G": 0}
        statement += f"The heuristic is {', '.join(f'h({node}) = {h}' for node, h in input['heuristic'].items())}. "
    title = NAMES[strategy] if strategy == "a-star" else NAMES[strategy].lower()
    statement += (
        f"Run {title} from S to G with an explored set. Take successors and break ties in alphabetical order, and test"
        " for the goal when a node leaves the frontier."
    )
    return Draft(statement, input)


def suits(problem: Problem, result: Result) -> bool:
    """No node is reopened, and the nearest wrong method gives another answer."""
    if len(set(result.expanded)) < max(len(result.expanded), 4) or result.admissible is False:
        return False
    other = problem.but(goal_test="generate") if problem.by_cost else problem.but(strategy="uniform-cost")
    return answer(graph_search(other)).path != result.path


PRACTICE = Practice(asks, MISTAKES, draft, suits)
