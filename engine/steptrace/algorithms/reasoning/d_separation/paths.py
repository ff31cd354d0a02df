"""Paths that ignore the direction of arrows, and what blocks them."""

from typing import Literal

from steptrace.algorithms.reasoning.d_separation.problem import Problem
from steptrace.maths.formula import formula

type Path = tuple[str, ...]
Kind = Literal["chain", "fork", "collider"]
MOST_PATHS = 200
_MOST_MOVES = 50_000


@formula
def blocks(kind: Kind, observed: bool, revealed: bool) -> bool:
    """`revealed` says that the node or one of its descendants is observed."""
    return not revealed if kind == "collider" else observed


def kind_at(problem: Problem, before: str, name: str, after: str) -> Kind:
    links = problem.links[name]
    kinds: tuple[Kind, ...] = ("fork", "chain", "collider")
    return kinds[(links[before].target == name) + (links[after].target == name)]


def blocked_at(problem: Problem, before: str, name: str, after: str) -> bool:
    return blocks(kind_at(problem, before, name, after), name in problem.observed, name in problem.revealed)


def every_path(problem: Problem) -> tuple[list[Path], bool]:
    """The paths from x to y with no other node of either on them, shortest first, and whether that is all of them."""
    found: list[Path] = []
    moves = 0
    for start in problem.xs:
        path, waiting = {start: None}, [iter(problem.links[start])]
        while waiting and len(found) <= MOST_PATHS and (moves := moves + 1) <= _MOST_MOVES:
            name = next(waiting[-1], None)
            if name is None:
                path.popitem()
                waiting.pop()
            elif name in problem.ys:
                found.append((*path, name))
            elif name not in path and name not in problem.xs:
                path[name] = None
                waiting.append(iter(problem.links[name]))
    return sorted(found, key=len), len(found) <= MOST_PATHS and moves <= _MOST_MOVES


def spread(problem: Problem) -> tuple[Path | None, list[str]]:
    """Spreads from x wherever nothing blocks. Gives the shortest open path to y, if any, and the nodes reached.

    What can follow a node depends only on whether it was entered along an arrow or against one, so each is visited at
    most twice, however many paths there are.
    """
    came_from: dict[tuple[str, bool], tuple[str, bool] | None] = {(name, False): None for name in problem.xs}
    waiting = list(came_from)
    for state in waiting:
        name, previous = state[0], came_from[state]
        if name in problem.ys:
            path = [state]
            while previous := came_from[path[-1]]:
                path.append(previous)
            return tuple(name for name, _ in reversed(path)), list(dict.fromkeys(name for name, _ in waiting))
        for after, edge in problem.links[name].items():
            following = (after, edge.target == after)
            if following not in came_from and not (previous and blocked_at(problem, previous[0], name, after)):
                came_from[following] = state
                waiting.append(following)
    return None, list(dict.fromkeys(name for name, _ in waiting))
