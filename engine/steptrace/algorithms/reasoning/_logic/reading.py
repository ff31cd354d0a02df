"""From the texts of a problem to formulas: which names are variables, and whether each symbol is used in one way."""

import re
from collections.abc import Container, Sequence
from typing import Annotated, Any, NamedTuple, TypeAlias

from pydantic import BeforeValidator, Field

from steptrace.algorithms.reasoning._logic.grammar import Source
from steptrace.algorithms.reasoning._logic.syntax import (
    ATOM,
    FUNCTION,
    IFF,
    IMPLIES,
    QUANTIFIERS,
    VARIABLE,
    Tree,
    tree,
    walk,
)
from steptrace.errors import InputError, quoted
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import agree, listed, plural, sentences

MOST_CHARACTERS = 20_000
SPELLING = "Write ~ & | -> <-> and xor, or their words or symbols."
QUANTIFYING = "Quantify with forall and exists, or ∀ and ∃."
_VARIABLE = re.compile("[u-z][0-9₀-₉_'′]*")


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Sentence: TypeAlias = Annotated[str, Field(max_length=2000)]
Sentences: TypeAlias = Annotated[tuple[Sentence, ...], Field(max_length=200), BeforeValidator(_as_list)]


def sources(field: str, typed: Sequence[str], commas: bool = False) -> list[Source]:
    if sum(map(len, typed)) > MOST_CHARACTERS:
        raise InputError(f"together they are past the limit of {MOST_CHARACTERS:,} characters", field)
    return [Source(text, (field, place), commas) for place, text in enumerate(typed)]


def bare_names(*trees: Tree) -> list[str]:
    """The names that stand for objects, and that no quantifier binds."""
    return list(dict.fromkeys(each.name for each in walk(*trees) if each.op == FUNCTION and not each.parts))


def with_variables(of: Tree, names: Container[str]) -> Tree:
    if of.op == FUNCTION and not of.parts and of.name in names:
        return tree(VARIABLE, of.name)
    return tree(of.op, of.name, [with_variables(part, names) for part in of.parts]) if of.parts else of


def _unquantified_variables(premises: Sequence[Tree], goals: Sequence[Tree]) -> list[str]:
    """Books write P(x) with John, P(x) with a, or p(X) with john. What the facts name tells these apart."""
    everything = [*premises, *goals]
    bare, parts = bare_names(*everything), list(walk(*everything))
    facts = bare_names(*[each for each in premises if not any(part.op in (IMPLIES, IFF) for part in walk(each))])
    asked = bare_names(*goals)
    quantified = any(part.op in QUANTIFIERS for part in parts)
    capitals = any(name[0].isupper() for name in facts)
    prolog = not any(part.op == ATOM and part.name[0].isupper() for part in parts) and not any(
        map(_VARIABLE.fullmatch, bare)
    )

    def is_variable(name: str) -> bool:
        if _VARIABLE.fullmatch(name):
            return True
        if quantified:
            return False
        if name[0].isupper():
            return prolog and (bool(_VARIABLE.fullmatch(name.lower())) or (bool(facts) and not capitals))
        return name[0].islower() and name not in facts and (capitals or (len(name) == 1 and name not in asked))

    return list(filter(is_variable, bare))


class Reading(NamedTuple):
    premises: list[Tree]
    goals: list[Tree]
    variables: list[str]
    """Those that no quantifier binds."""

    def conventions(self, in_goal: str) -> Conventions:
        everything = [*self.premises, *self.goals]
        yield (
            "precedence",
            "¬ binds tightest, then ∧, ⊕, ∨, → and ↔, and → groups to the right. The trace shows every bracket.",
        )
        if any(part.op in QUANTIFIERS for part in walk(*everything)):
            yield (
                "scope",
                (
                    "A quantifier with a dot reaches as far right as it can. Without one it covers only what comes"
                    " next, unless that would leave its variable unbound further on."
                ),
            )
        constants, free = bare_names(*everything), self.variables
        if constants or free:
            yield (
                "names",
                sentences(
                    bool(constants)
                    and f"{listed(constants)}"
                    f" {agree(len(constants), 'is read as a constant', 'are read as constants')}.",
                    bool(free)
                    and f"With no quantifier, {listed(free)}"
                    f" {agree(len(free), 'is read as a variable', 'are read as variables')}: “for all” in a premise,"
                    f" and “{in_goal}” in what is to be shown.",
                ),
            )


def read(premises: Sequence[Source], goals: Sequence[Source]) -> Reading:
    given, wanted = [each.formula() for each in premises], [each.formula() for each in goals]
    arity: dict[tuple[str, str], int] = {}
    for source, formula in zip([*premises, *goals], [*given, *wanted], strict=True):
        for part in walk(formula):
            if part.op in (ATOM, FUNCTION) and arity.setdefault((part.op, part.name), len(part.parts)) != len(
                part.parts
            ):
                raise InputError(
                    f"{quoted(part.name)} has {plural(len(part.parts), 'argument')} here, but"
                    f" {arity[part.op, part.name]} where it is first used",
                    *source.at,
                )
    if free := _unquantified_variables(given, wanted):
        given, wanted = ([with_variables(each, free) for each in group] for group in (given, wanted))
    return Reading(given, wanted, free)
