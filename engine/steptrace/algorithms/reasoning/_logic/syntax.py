"""Terms and formulas, as one kind of immutable tree."""

from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import count
from typing import NamedTuple

from steptrace.maths.names import sub

VARIABLE, FUNCTION, ATOM = "variable", "function", "atom"
"""A constant is a function with no arguments, and an equation is an atom named "="."""
NOT, AND, XOR, OR, IMPLIES, IFF, ALL, SOME = "¬∧⊕∨→↔∀∃"
QUANTIFIERS = (ALL, SOME)
DUAL = {AND: OR, OR: AND, ALL: SOME, SOME: ALL}


class Tree(NamedTuple):
    """Made by `tree`. A quantifier's name is its variable. Sizes are kept, so that a limit costs nothing to check."""

    op: str
    name: str
    parts: tuple[Tree, ...]
    size: int
    depth: int
    ground: bool


type Substitution = Mapping[str, Tree]


class TooLargeError(Exception):
    """A term, a formula or a search has outgrown its limit."""


class Budget:
    """Counts work, so that a search stops at the same place on every machine."""

    def __init__(self, left: int) -> None:
        self.left = left

    def spend(self, work: int = 1) -> None:
        self.left -= work
        if self.left < 0:
            raise TooLargeError


def tree(op: str, name: str = "", parts: Iterable[Tree] = ()) -> Tree:
    parts = tuple(parts)
    size, depth, ground = 1, 0, op != VARIABLE
    for part in parts:
        size, depth, ground = size + part.size, max(depth, part.depth), ground and part.ground
    return Tree(op, name, parts, size, depth + 1, ground)


TRUE, FALSE = tree("⊤"), tree("⊥")


def join(op: str, *parts: Tree) -> Tree:
    """A connective over its operands. A run of ∧, or of ∨, is one node."""
    if op not in (AND, OR):
        return tree(op, "", parts)
    flat = [each for part in parts for each in (part.parts if part.op == op else (part,))]
    return tree(op, "", flat) if len(flat) > 1 else flat[0] if flat else TRUE if op == AND else FALSE


def rebuilt(old: Tree, parts: Iterable[Tree]) -> Tree:
    return join(old.op, *parts) if old.op in (AND, OR) else tree(old.op, old.name, parts)


def opposite(formula: Tree) -> Tree:
    return formula.parts[0] if formula.op == NOT else join(NOT, formula)


def atom_of(literal: Tree) -> Tree:
    return literal.parts[0] if literal.op == NOT else literal


def walk(*trees: Tree) -> Iterator[Tree]:
    """Every part, in reading order."""
    waiting = list(reversed(trees))
    while waiting:
        each = waiting.pop()
        yield each
        waiting += reversed(each.parts)


def names(op: str, *trees: Tree) -> list[str]:
    return list(dict.fromkeys([each.name for each in walk(*trees) if each.op == op]))


def variables(*trees: Tree) -> list[str]:
    return names(VARIABLE, *[each for each in trees if not each.ground])


def free_variables(formula: Tree) -> list[str]:
    if formula.op == VARIABLE:
        return [formula.name]
    found = dict.fromkeys(name for part in formula.parts if not part.ground for name in free_variables(part))
    return [name for name in found if formula.op not in QUANTIFIERS or name != formula.name]


def closed(formula: Tree, quantifier: str) -> Tree:
    for name in reversed(free_variables(formula)):
        formula = tree(quantifier, name, [formula])
    return formula


def signature(op: str, *trees: Tree) -> dict[str, int]:
    """The predicates or the functions, each with its number of arguments."""
    return {each.name: len(each.parts) for each in walk(*trees) if each.op == op and each.name != "="}


def is_propositional(*trees: Tree) -> bool:
    return not any(each.op in (VARIABLE, FUNCTION, *QUANTIFIERS) for each in walk(*trees))


def substitute(target: Tree, bindings: Substitution) -> Tree:
    """Replaces free variables, all at once."""
    if target.ground or not bindings:
        return target
    if target.op == VARIABLE:
        return bindings.get(target.name, target)
    if target.op in QUANTIFIERS:
        bindings = {name: value for name, value in bindings.items() if name != target.name}
    return tree(target.op, target.name, [substitute(part, bindings) for part in target.parts])


def fresh(name: str, taken: Container[str]) -> str:
    """The name itself if it is free, and else x₂, x₃ and so on."""
    if name not in taken:
        return name
    stem = name.rstrip("₀₁₂₃₄₅₆₇₈₉")
    return next(new for index in count(2) if (new := stem + sub(index)) not in taken)


def renaming(own: Iterable[str], others: Iterable[str]) -> dict[str, Tree]:
    """New names for those of our own variables that others use too."""
    own, others = list(own), set(others)
    taken, found = {*own, *others}, {}
    for name in own:
        if name in others:
            found[name] = tree(VARIABLE, fresh(name, taken))
            taken.add(found[name].name)
    return found
