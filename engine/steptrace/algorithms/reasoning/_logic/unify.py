"""Robinson's unification, with the occurs check."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from steptrace.algorithms.reasoning._logic.syntax import (
    VARIABLE,
    Substitution,
    TooLargeError,
    Tree,
    substitute,
    variables,
)
from steptrace.maths.formula import formula

LARGEST, DEEPEST, MOST_MOVES = 2000, 100, 5000


class Move(NamedTuple):
    """What was done with one pair of terms, and the bindings after it."""

    rule: Literal["same", "split", "bind", "clash", "occurs"]
    left: Tree
    right: Tree
    bindings: Substitution
    path: tuple[int, ...]
    """The arguments that lead down to the pair."""

    @property
    def failed(self) -> bool:
        return self.rule in ("clash", "occurs")


@formula
def occurs(variable: Tree, term: Tree) -> bool:
    return variable.name in variables(term)


@formula
def updated(term: Tree, bindings: Substitution) -> Tree:
    """A term under the bindings so far. Bindings can double a term's size each time, so it is bounded."""
    found = substitute(term, bindings)
    if found.size > LARGEST or found.depth > DEEPEST:
        raise TooLargeError
    return found


@formula
def composed(bindings: Substitution, new: Substitution) -> Substitution:
    return {**{name: updated(value, new) for name, value in bindings.items()}, **new}


def moves(left: Tree, right: Tree, bindings: Substitution) -> Iterator[Move]:
    """Compares pairs from left to right. Between two variables, the left one is bound."""
    waiting: list[tuple[Tree, Tree, tuple[int, ...]]] = [(left, right, ())]
    for _ in range(MOST_MOVES):
        if not waiting:
            return
        a, b, path = waiting.pop()
        a, b = updated(a, bindings), updated(b, bindings)
        if a == b:
            yield Move("same", a, b, bindings, path)
        elif VARIABLE in (a.op, b.op):
            variable, term = (a, b) if a.op == VARIABLE else (b, a)
            if occurs(variable, term):
                yield Move("occurs", variable, term, bindings, path)
                return
            bindings = composed(bindings, {variable.name: term})
            yield Move("bind", variable, term, bindings, path)
        elif a.name != b.name or len(a.parts) != len(b.parts):
            yield Move("clash", a, b, bindings, path)
            return
        else:
            waiting += [(a.parts[place], b.parts[place], (*path, place)) for place in reversed(range(len(a.parts)))]
            yield Move("split", a, b, bindings, path)
    raise TooLargeError


def unify(left: Tree, right: Tree, bindings: Substitution) -> Substitution | None:
    """The most general unifier that extends the bindings, fully applied."""
    if left.ground and right.ground:
        return bindings if left == right else None
    for move in moves(left, right, bindings):
        if move.failed:
            return None
        bindings = move.bindings
    return bindings


def match(pattern: Tree, target: Tree, bindings: dict[str, Tree]) -> bool:
    """Whether the target is an instance of the pattern. Adds to the bindings as it goes."""
    if pattern.ground:
        return pattern == target
    if pattern.op == VARIABLE:
        return bindings.setdefault(pattern.name, target) == target
    return pattern[:2] == target[:2] and all(
        match(a, b, bindings) for a, b in zip(pattern.parts, target.parts, strict=True)
    )
