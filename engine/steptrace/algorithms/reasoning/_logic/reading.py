"""From the texts of a problem to formulas in which each symbol is used in one way."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from steptrace.algorithms.reasoning._logic.grammar import DEEPEST
from steptrace.algorithms.reasoning._logic.naming import (
    bare_names,
    letters_are_truths,
    likely_variables,
    truth_letters,
    with_truths,
    with_variables,
)
from steptrace.algorithms.reasoning._logic.source import LONGEST_NAME, Source
from steptrace.algorithms.reasoning._logic.syntax import ATOM, FUNCTION, QUANTIFIERS, Tree, walk
from steptrace.errors import InputError, quoted, suggestion
from steptrace.inputs.fields import Text
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import agree, listed, plural, sentences

MOST_CHARACTERS = 20_000
SPELLING = "Write ~ & | -> <-> and xor, or their words or symbols."
SIZE = (
    f"Up to {MOST_CHARACTERS:,} characters in all, {DEEPEST} levels of nesting, and {LONGEST_NAME} characters a name."
)
QUANTIFYING = "Quantify with forall and exists, or ∀, ∃, ∄ and ∃! (exactly one)."
FREE_NAMES = (
    "The names that are variables although no quantifier binds them. By default these are u to z, and any others that"
    " the style of the facts suggests, as X does beside parent(ann, bob)."
)


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Sentence = Annotated[str, Field(max_length=2000)]
Sentences = Annotated[tuple[Sentence, ...], Field(max_length=200), BeforeValidator(_as_list)]
Variables = Annotated[tuple[Text, ...], Field(max_length=200)]


def sources(field: str, typed: Sequence[str], commas: bool = False) -> list[Source]:
    if sum(map(len, typed)) > MOST_CHARACTERS:
        raise InputError(f"together they are past the limit of {MOST_CHARACTERS:,} characters", field)
    return [Source(text, (field, place), commas) for place, text in enumerate(typed)]


def declared(variables: Sequence[str], trees: Sequence[Tree]) -> list[str]:
    """The variables that the user listed, once it is known that each is there."""
    bare = bare_names(*trees)
    for place, name in enumerate(variables):
        if name not in bare:
            raise InputError(
                f"{quoted(name)} is not among the unquantified names that take no arguments. {suggestion(name, bare)}",
                "variables",
                place,
            )
    return [name for name in bare if name in variables]


def _read_as(found: Sequence[str], kind: str) -> str:
    return f"{listed(found)} {agree(len(found), f'is read as a {kind}', f'are read as {kind}s')}"


class Reading(NamedTuple):
    premises: list[Tree]
    goals: list[Tree]
    variables: list[str]
    """Those that no quantifier binds."""
    truths: bool
    """Whether T and F were taken as truth values."""
    caret: bool

    def conventions(self, in_goal: str = "for all") -> Conventions:
        everything = [*self.premises, *self.goals]
        yield (
            "precedence",
            "¬ binds tightest, then ∧, ⊕, ∨, → and ↔, and → groups to the right. The trace shows every bracket.",
        )
        if self.caret:
            yield "caret", "^ is read as ∧. Write xor for the exclusive or."
        if self.truths:
            yield "truth-values", "Beside lower-case names, T is read as true (⊤) and F as false (⊥)."
        elif letters := truth_letters(*everything):
            yield "truth-values", f"{_read_as(letters, 'name')} like any other. Write true and false for truth values."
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
                    bool(constants) and f"{_read_as(constants, 'constant')}.",
                    bool(free)
                    and f"With no quantifier, {_read_as(free, 'variable')}: “for all” in a premise, and “{in_goal}”"
                    " in what is to be shown. Set variables to choose others.",
                ),
            )


def _check_arities(texts: Sequence[Source], formulas: Sequence[Tree]) -> None:
    arities: dict[tuple[str, str], int] = {}
    for source, formula in zip(texts, formulas, strict=True):
        for part in walk(formula):
            count = len(part.parts)
            if part.op in (ATOM, FUNCTION) and (first := arities.setdefault((part.op, part.name), count)) != count:
                raise InputError(
                    f"{quoted(part.name)} has {plural(count, 'argument')} here, but {first} where it is first used",
                    *source.at,
                )


def read(premises: Sequence[Source], goals: Sequence[Source], variables: Sequence[str] | None = None) -> Reading:
    texts, split = [*premises, *goals], len(premises)
    formulas = [each.formula() for each in texts]
    if truths := bool(truth_letters(*formulas)) and letters_are_truths(*formulas):
        formulas = list(map(with_truths, formulas))
    if variables is None:
        free = likely_variables(formulas[:split], formulas[split:], any(":-" in each.text for each in texts))
    else:
        free = declared(variables, formulas)
    if free:
        formulas = [with_variables(each, set(free)) for each in formulas]
    _check_arities(texts, formulas)
    return Reading(formulas[:split], formulas[split:], free, truths, any("^" in each.text for each in texts))
