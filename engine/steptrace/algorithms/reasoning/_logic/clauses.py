"""Conversion to conjunctive normal form, one rule at a time."""

from collections.abc import Callable, Iterator
from itertools import chain, product
from math import prod
from typing import Literal, NamedTuple

from steptrace.algorithms.reasoning._logic.syntax import (
    ALL,
    AND,
    ATOM,
    DUAL,
    FALSE,
    FUNCTION,
    IFF,
    IMPLIES,
    NOT,
    OR,
    QUANTIFIERS,
    SOME,
    TRUE,
    VARIABLE,
    XOR,
    TooLargeError,
    Tree,
    free_variables,
    fresh,
    join,
    opposite,
    rebuilt,
    substitute,
    tree,
)
from steptrace.errors import InputError
from steptrace.maths.formula import formula

LARGEST, MOST_CLAUSES = 5000, 1000
type Clause = tuple[Tree, ...]
Rule = Literal[
    "biconditionals", "implications", "negations", "constants", "standardise", "skolemise", "universals", "distribute"
]


class Rewrite(NamedTuple):
    rule: Rule
    before: Tree
    after: Tree
    witnesses: tuple[tuple[str, Tree], ...] = ()
    """Each variable that Skolemisation replaced, and its term."""


def _everywhere(rule: Callable[[Tree], Tree], of: Tree) -> Tree:
    if of.op == ATOM:
        return of
    found = rule(rebuilt(of, [_everywhere(rule, part) for part in of.parts]))
    if found.size > LARGEST:
        raise TooLargeError
    return found


def _without_biconditional(of: Tree) -> Tree:
    if of.op not in (IFF, XOR):
        return of
    a, b = of.parts
    if of.op == IFF:
        return join(AND, join(IMPLIES, a, b), join(IMPLIES, b, a))
    return join(AND, join(OR, a, b), join(NOT, join(AND, a, b)))


@formula
def as_disjunction(condition: Tree, consequence: Tree) -> Tree:
    return join(OR, join(NOT, condition), consequence)


@formula
def dual(op: str) -> str:
    return DUAL[op]


def _inwards(of: Tree, negated: bool = False) -> Tree:
    if of.op == NOT:
        return _inwards(of.parts[0], not negated)
    if of.op == ATOM:
        return join(NOT, of) if negated else of
    if not of.parts:
        return TRUE if (of == TRUE) != negated else FALSE
    return rebuilt(of._replace(op=dual(of.op)) if negated else of, [_inwards(part, negated) for part in of.parts])


def _without_constants(of: Tree) -> Tree:
    if of.op in QUANTIFIERS and of.parts[0] in (TRUE, FALSE):
        return of.parts[0]
    if of.op not in (AND, OR):
        return of
    idle, decisive = (TRUE, FALSE) if of.op == AND else (FALSE, TRUE)
    return decisive if decisive in of.parts else join(of.op, *[part for part in of.parts if part != idle])


def _standardised(of: Tree, used: set[str], symbols: set[str]) -> Tree:
    if of.op in QUANTIFIERS:
        name = fresh(of.name, used | symbols) if of.name in used else of.name
        used.add(name)
        body = substitute(of.parts[0], {of.name: tree(VARIABLE, name)})
        return tree(of.op, name, [_standardised(body, used, symbols)])
    return rebuilt(of, [_standardised(part, used, symbols) for part in of.parts]) if of.op in (AND, OR) else of


def _skolemised(of: Tree, symbols: set[str], witnesses: list[tuple[str, Tree]]) -> Tree:
    """A witness depends on the universal variables that its formula mentions."""
    if of.op == SOME:
        arguments = [tree(VARIABLE, name) for name in free_variables(of)]
        letters = "FGH" if arguments else "ABC"
        name = next((letter for letter in letters if letter not in symbols), None) or fresh(letters[0], symbols)
        symbols.add(name)
        witnesses.append((of.name, tree(FUNCTION, name, arguments)))
        return _skolemised(substitute(of.parts[0], {of.name: witnesses[-1][1]}), symbols, witnesses)
    return rebuilt(of, [_skolemised(part, symbols, witnesses) for part in of.parts]) if of.op in (AND, OR, ALL) else of


def _multiplied(of: Tree) -> list[Clause]:
    if of.op not in (AND, OR):
        return [] if of == TRUE else [()] if of == FALSE else [(of,)]
    parts = [_multiplied(part) for part in of.parts]
    if (sum if of.op == AND else prod)(map(len, parts)) > MOST_CLAUSES:
        raise TooLargeError
    return list(chain(*parts)) if of.op == AND else [tuple(dict.fromkeys(chain(*choice))) for choice in product(*parts)]


def _rewrites(sentence: Tree, symbols: set[str]) -> Iterator[Rewrite]:
    witnesses: list[tuple[str, Tree]] = []
    rules: dict[Rule, Callable[[Tree], Tree]] = {
        "biconditionals": lambda of: _everywhere(_without_biconditional, of),
        "implications": lambda of: _everywhere(
            lambda part: as_disjunction(*part.parts) if part.op == IMPLIES else part, of
        ),
        "negations": _inwards,
        "constants": lambda of: _everywhere(_without_constants, of),
        "standardise": lambda of: _standardised(of, set(), symbols),
        "skolemise": lambda of: _skolemised(of, symbols, witnesses),
        "universals": lambda of: _everywhere(lambda part: part.parts[0] if part.op == ALL else part, of),
        "distribute": lambda of: join(AND, *[join(OR, *clause) for clause in _multiplied(of)]),
    }
    for name, rule in rules.items():
        if (after := rule(sentence)) != sentence:
            yield Rewrite(name, sentence, after, tuple(witnesses))
            sentence = after


def is_tautology(clause: Clause) -> bool:
    return any(literal.op == NOT and opposite(literal) in clause for literal in clause)


def convert(sentence: Tree, symbols: set[str], at: tuple[str | int, ...]) -> tuple[list[Rewrite], list[Clause]]:
    """The rules that change a closed sentence, and its clauses. Skolem names join `symbols`, the names in use."""
    try:
        rewrites = list(_rewrites(sentence, symbols))
        return rewrites, _multiplied(rewrites[-1].after if rewrites else sentence)
    except TooLargeError:
        raise InputError(
            f"its clause form is past the limit of {MOST_CLAUSES:,} clauses or {LARGEST:,} symbols", *at
        ) from None
