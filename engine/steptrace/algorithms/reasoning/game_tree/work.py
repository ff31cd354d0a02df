"""Minimax, with or without alpha-beta pruning."""

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from steptrace.algorithms.reasoning.game_tree.pictures import Scene, Sign, Window
from steptrace.algorithms.reasoning.game_tree.problem import Position, Problem, Result
from steptrace.algorithms.reasoning.game_tree.steps import Begin, Choose, Cut, MoreMoves, Update, Visit, preferred
from steptrace.maths.formula import formula
from steptrace.maths.number import INFINITY, Number
from steptrace.trace.flow import Steps, fold, section


class Found(NamedTuple):
    value: Number
    bound: Sign
    reported: tuple[Number, ...] = ()


@formula
def inherited(window: Window, parent: Position) -> Window:
    """A child starts with both bounds, wherever above it they were set."""
    return window


@dataclass
class Search:
    problem: Problem
    scene: Scene
    pruned: list[int] = field(default_factory=list)

    def _heading(self, child: Position, window: Window, time: int, found: Found) -> Visit:
        return Visit(child.name, window.alpha, window.beta, found.value, found.bound, child, window, time, self.scene)

    def _descend(self, child: Position, window: Window) -> Steps[Found]:
        heading = partial(self._heading, child, window, self.scene.note(child, window=window))
        return section(self.value(child, window), heading)

    def value(self, position: Position, window: Window) -> Steps[Found]:
        return fold(self._moves(position, window), MoreMoves.of, first=18, last=4)

    def _moves(self, position: Position, window: Window) -> Steps[Found]:
        scene, strict = self.scene, self.problem.strict
        unfinished: Sign = "≥" if position.maximises else "≤"
        best: Number | None = None
        seen = []
        for child in position.children:
            found = (
                (yield from self._descend(child, inherited(window, position)))
                if child.children
                else Found(child.worth, "=")
            )
            seen.append(found)
            previous, before = best, window
            best = found.value if best is None else preferred(position.maximises, [best, found.value])
            if scene.pruning:
                window = _narrowed(window, position, best)
            closed = window.alpha > window.beta if strict else window.alpha >= window.beta
            last = child is position.children[-1]
            sign = _certainty(seen, best, unfinished, last) if last or closed else unfinished
            time = scene.note(position, (sign, best) if last or closed or found.bound == "=" else None, window)
            yield Update(
                position.name,
                child.move,
                found.value,
                best,
                window.alpha,
                window.beta,
                found.bound,
                previous,
                before,
                position,
                child,
                closed and last,
                time,
                scene,
            )
            if closed and not last:
                rest = range(child.leaves.stop, position.leaves.stop)
                self.pruned += rest
                yield Cut(
                    position.name,
                    window.alpha,
                    window.beta,
                    rest[0],
                    rest[-1],
                    position,
                    window,
                    strict,
                    scene.cut(position, rest),
                    scene,
                )
                break
        assert best is not None
        return Found(best, sign, tuple(each.value for each in seen))


def _narrowed(window: Window, position: Position, best: Number) -> Window:
    """MAX raises α to the best that it has found, and MIN lowers β."""
    if position.maximises:
        return window._replace(alpha=best, alpha_from=position) if best > window.alpha else window
    return window._replace(beta=best, beta_from=position) if best < window.beta else window


def _certainty(seen: list[Found], best: Number, unfinished: Sign, complete: bool) -> Sign:
    """Whether the best value is the position's own, or only a bound on it."""
    if not complete or any(each.bound == unfinished for each in seen):
        return unfinished
    bounds = [each.bound for each in seen if each.value == best]
    return "=" if "=" in bounds else bounds[0]


def game_tree(problem: Problem) -> Steps[Result]:
    root, window = problem.root, Window(-INFINITY, INFINITY)
    search = Search(problem, scene := Scene(root, problem.pruning == "alpha-beta"))
    yield Begin(len(root.leaves), scene.note(root, window=window), scene)
    value, _, reported = yield from search.value(root, window)
    move = reported.index(value) + 1
    yield Choose(value, move, len(search.pruned), reported, problem.strict, scene.note(root), scene)
    return Result(
        value, move, tuple(search.pruned), tuple(child.move for child in root.children if child.worth == value)
    )
