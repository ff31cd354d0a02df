"""Which names are variables, and which are constants, where no quantifier says."""

import re
from collections.abc import Container, Sequence

from steptrace.algorithms.reasoning._logic.syntax import (
    ATOM,
    FALSE,
    FUNCTION,
    IFF,
    IMPLIES,
    OR,
    QUANTIFIERS,
    TRUE,
    VARIABLE,
    Tree,
    names,
    tree,
    walk,
)

_VARIABLE = re.compile("[u-z][0-9₀-₉_'′]*")
_LETTERS = {tree(ATOM, "T"): TRUE, tree(ATOM, "F"): FALSE}


def bare_names(*trees: Tree) -> list[str]:
    """The names that stand for objects, and that no quantifier binds."""
    return list(dict.fromkeys(each.name for each in walk(*trees) if each.op == FUNCTION and not each.parts))


def with_variables(of: Tree, chosen: Container[str]) -> Tree:
    if of.op == FUNCTION and not of.parts and of.name in chosen:
        return tree(VARIABLE, of.name)
    return tree(of.op, of.name, [with_variables(part, chosen) for part in of.parts]) if of.parts else of


def is_late_letter(name: str) -> bool:
    """As x, y2 and z′ are."""
    return bool(_VARIABLE.fullmatch(name))


def _is_fact(sentence: Tree) -> bool:
    return not any(part.op in (IMPLIES, IFF, OR) for part in walk(sentence))


def likely_variables(premises: Sequence[Tree], goals: Sequence[Tree], program: bool) -> list[str]:
    """Books write P(x) with John, P(x) with a, or p(X) with john. What the facts name tells these apart.

    `program` says that a rule is written with Prolog's :- sign.
    """
    everything = [*premises, *goals]
    bare, parts = bare_names(*everything), list(walk(*everything))
    late = list(filter(is_late_letter, bare))
    if not bare or any(part.op in QUANTIFIERS for part in parts):
        return late
    in_facts = bare_names(*filter(_is_fact, premises))
    in_rules = bare_names(*[each for each in premises if not _is_fact(each)])
    constants = [name for name in in_facts if not is_late_letter(name.lower())]
    lower = [name for name in constants if name[0].islower()]
    capitals = [name for name in constants if name[0].isupper() and (len(name) > 1 or not lower)]
    upper = [name for name in bare if name[0].isupper()]
    only_in_rules = set(in_rules) - set(in_facts)
    if (
        program
        and only_in_rules.isdisjoint(late)
        and set(upper) & only_in_rules
        and all(len(name) == 1 for name in capitals)
    ):
        return upper
    prolog = not late and not any(name[0].isupper() for name in names(ATOM, *everything))

    def is_variable(name: str) -> bool:
        if name[0].isupper():
            if is_late_letter(name.lower()):
                return prolog or (not late and name in in_rules and name not in in_facts)
            return prolog and bool(constants) and not capitals
        if not name[0].islower() or name in lower:
            return False
        # A single letter in a rule stands for anything, unless the facts name their objects in the same way.
        letter = len(name) == 1 and name in in_rules and bool(constants) and all(len(each) > 1 for each in lower)
        return name in late or letter or (bool(capitals) and not lower)

    return list(filter(is_variable, bare))


def truth_letters(*trees: Tree) -> list[str]:
    """T and F, where they stand alone."""
    return list(dict.fromkeys(part.name for part in walk(*trees) if part.op == ATOM and part in _LETTERS))


def letters_are_truths(*trees: Tree) -> bool:
    """In p ∨ T the capital is a truth value, and in S ∨ T it is one more variable."""
    others = [name for name in names(ATOM, *trees) if name not in ("T", "F")]
    return bool(others) and all(name[0].islower() for name in others)


def with_truths(of: Tree) -> Tree:
    return _LETTERS.get(of, of) if of.op == ATOM else tree(of.op, of.name, map(with_truths, of.parts))
