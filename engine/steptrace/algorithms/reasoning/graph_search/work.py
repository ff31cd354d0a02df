"""The one loop behind all seven strategies."""

import math
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import NamedTuple

from steptrace.algorithms.reasoning.graph_search.expansion import Expand, Fate, Successor, Turns
from steptrace.algorithms.reasoning.graph_search.frontier import Entry, Frontier, path_cost
from steptrace.algorithms.reasoning.graph_search.heuristic import cheapest, checked
from steptrace.algorithms.reasoning.graph_search.pictures import Scene
from steptrace.algorithms.reasoning.graph_search.problem import Outcome, Problem, Result
from steptrace.algorithms.reasoning.graph_search.steps import (
    MOST_GENERATED,
    MOST_TURNS,
    Begin,
    NoPath,
    ReadPath,
    Round,
    Rounds,
)
from steptrace.maths.formula import formula
from steptrace.trace.flow import Steps, fold, section


class End(NamedTuple):
    outcome: Outcome
    last: Entry | None
    frontier: Frontier


@dataclass
class Tally:
    """Runs on through the rounds of iterative deepening."""

    expanded: list[str] = field(default_factory=list)
    generated: int = 0


@formula
def improves(new: Entry, old: Entry) -> bool:
    return new.g < old.g


def fate_of(problem: Problem, child: Entry, old: Entry | None, trail: dict[str, None]) -> Fate:
    """What becomes of a successor. `old` is the last entry for the same node."""
    if not problem.remembers:
        unrated = problem.informed and child.node == problem.origin and child.node not in problem.estimates
        return "on-path" if unrated or (problem.limited and child.node in trail) else "added"
    if old is None:
        return "added"
    if old.until < math.inf:
        if problem.strategy == "a-star" and improves(child, old):
            return "reopened" if problem.reopen else "not-reopened"
        return "explored"
    if problem.strategy == "dfs":
        return "deeper"
    return "cheaper" if problem.by_cost and improves(child, old) else "waiting"


def _laps_for_ever(frontier: Frontier, entry: Entry, turn_before: int) -> bool:
    """Whether greedy search has just gone straight round a cycle whose nodes all come before everything else."""
    lap, rival = frontier.taken[turn_before - 1 :], frontier.front()
    straight = len(lap) == entry.depth - lap[0].depth + 1 and all(b.parent is a for a, b in pairwise(lap))
    return straight and (rival is None or all(each.key[:2] < rival.key[:2] for each in lap))


def _generate(
    problem: Problem, frontier: Frontier, entry: Entry, turn: int, trail: dict[str, None]
) -> tuple[list[Successor], Entry | None]:
    """Offers each successor to the frontier. Also gives the goal, if generating it ends the search."""
    successors = []
    for edge in problem.successors[entry.node]:
        child = Entry(edge.target, entry, edge, path_cost(entry.g, edge.weight), entry.depth + 1, turn)
        old = frontier.latest.get(child.node)
        fate = fate_of(problem, child, old, trail)
        if old and fate in ("cheaper", "deeper"):
            old.until = turn
        if fate in ("added", "cheaper", "deeper", "reopened"):
            frontier.add(child)
        successors.append(Successor(child.node, child.g, fate, child, old))
        if problem.goal_test == "generate" and child.node in problem.goals:
            return successors, child
    return successors, None


def search(problem: Problem, limit: int | None, tally: Tally, scene: Scene) -> Steps[End]:
    frontier, hidden = Frontier(problem), False
    trail: dict[str, None] = {}
    turns: dict[str, int] = {}
    while entry := frontier.front():
        if len(tally.expanded) >= MOST_TURNS or tally.generated >= MOST_GENERATED:
            return End("stopped", None, frontier)
        turn, name = frontier.take(entry), entry.node
        tally.expanded.append(name)
        if name in problem.goals:
            yield Expand(name, entry.depth, entry.g, "goal", (), turn, entry, frontier, scene)
            return End("found", entry, frontier)
        while len(trail) > entry.depth:
            trail.popitem()
        if name in trail or (
            problem.strategy == "greedy" and name in turns and _laps_for_ever(frontier, entry, turns[name])
        ):
            yield Expand(name, entry.depth, entry.g, "loop", (), turn, entry, frontier, scene)
            return End("endless", entry, frontier)
        turns[name] = turn
        if problem.depth_first:
            trail[name] = None
        if entry.depth == limit and any(edge.target not in trail for edge in problem.successors[name]):
            hidden = True
            yield Expand(name, entry.depth, entry.g, "at-limit", (), turn, entry, frontier, scene)
            continue
        successors, reached = _generate(problem, frontier, entry, turn, trail)
        tally.generated += len(successors)
        yield Expand(name, entry.depth, entry.g, "opened", tuple(successors), turn, entry, frontier, scene)
        if reached:
            tally.expanded.append(reached.node)
            return End("found", reached, frontier)
    return End("cut-off" if hidden else "exhausted", None, frontier)


def _folded(problem: Problem, limit: int | None, tally: Tally, scene: Scene) -> Steps[End]:
    return fold(search(problem, limit, tally, scene), Turns.of, first=20, last=2)


def _deepen(problem: Problem, tally: Tally, scene: Scene) -> Steps[End]:
    def heading(end: End) -> Round:
        return Round(limit, end.outcome, len(end.frontier.taken), end.frontier, scene)

    for limit in count():
        end = yield from section(_folded(problem, limit, tally, scene), heading, ("limit", limit))
        if end.outcome != "cut-off" or limit == problem.limit:
            break
    return end


def graph_search(problem: Problem) -> Steps[Result]:
    problem.check()
    tally = Tally()
    scene = Scene(problem, tally.expanded)
    yield Begin(problem.origin, problem.goals, Frontier(problem), scene)
    if problem.strategy == "iterative-deepening":
        end = yield from fold(_deepen(problem, tally, scene), Rounds.of, first=5)
    else:
        end = yield from _folded(problem, problem.limit if problem.limited else None, tally, scene)
    true = cheapest(problem) if problem.negative is None and problem.goals else None
    check = checked(problem, true, scene) if problem.informed and true else None
    found = end.last if end.outcome == "found" else None
    if found:
        best = true[problem.origin] if true else None
        yield ReadPath(found.path(), found.g, best, found, len(tally.expanded), check, scene)
    else:
        yield NoPath(end.outcome, None if true is None else problem.origin in true, end.frontier, scene)
    if check:
        yield check
    verdicts = (check.admissible, check.consistent) if check else (None, None)
    path, cost = (found.path(), found.g) if found else (None, None)
    return Result(path, cost, tuple(tally.expanded), end.outcome, *verdicts)
