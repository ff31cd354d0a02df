"""Facts, rules and a goal, read as definite clauses."""

from typing import Literal, NamedTuple

from pydantic import Field

from steptrace.algorithms.reasoning._logic.clauses import convert, is_tautology
from steptrace.algorithms.reasoning._logic.reading import (
    FREE_NAMES,
    SIZE,
    Reading,
    Sentence,
    Sentences,
    Variables,
    read,
    sources,
)
from steptrace.algorithms.reasoning._logic.source import Source
from steptrace.algorithms.reasoning._logic.syntax import (
    ALL,
    AND,
    ATOM,
    IMPLIES,
    NOT,
    OR,
    SOME,
    Tree,
    closed,
    join,
    names,
    walk,
)
from steptrace.algorithms.reasoning._logic.writing import brief
from steptrace.errors import InputError
from steptrace.inputs.fields import Flag
from steptrace.inputs.problem import Problem

MOST_RULES = 400


class Rule(NamedTuple):
    name: str
    body: tuple[Tree, ...]
    head: Tree

    @property
    def formula(self) -> Tree:
        return join(IMPLIES, join(AND, *self.body), self.head)


class Base(NamedTuple):
    facts: list[Tree]
    rules: list[Rule]
    goal: tuple[Tree, ...]
    reading: Reading
    rewritten: list[str]
    """The sentences that had to be split or turned round, or to have an object named."""


class Knowledge(Problem):
    facts: Sentences = Field((), description=f"What is known, such as A or Parent(Ann, Bob). {SIZE}")
    rules: Sentences = Field(
        (),
        description=(
            f'Rules such as "A & B -> C" or "Parent(x, y) -> Child(y, x)", which may split into {MOST_RULES} simple'
            f" ones. {SIZE}"
        ),
    )
    goal: Sentence | None = Field(
        None, description="An atom, or several joined by &. Without one, forward chaining finds all that follows."
    )
    direction: Literal["forward", "backward"] = Field("forward", description="From the facts, or from the goal.")
    use_at_once: Flag = Field(
        False,
        description="Whether forward chaining may use a new fact straight away, and not only from the next round.",
    )
    variables: Variables | None = Field(None, description=FREE_NAMES)

    def base(self) -> Base:
        if self.goal is None and self.direction == "backward":
            raise InputError("backward chaining starts from a goal, but none is given", "goal")
        given = sources("facts", self.facts, commas=True) + sources("rules", self.rules, commas=True)
        asked = [] if self.goal is None else [Source(self.goal, ("goal",), commas=True)]
        reading = read(given, asked, self.variables)
        everything = [*reading.premises, *reading.goals]
        for source, sentence in zip(given + asked, everything, strict=True):
            if "=" in names(ATOM, sentence):
                raise InputError("chaining cannot reason about “=”. Use resolution for that", *source.at)
        base = Base([], [], _atoms(reading.goals[0]) if asked else (), reading, [])
        symbols = {part.name for part in walk(*everything)}
        for source, sentence in zip(given, reading.premises, strict=True):
            _add(base, sentence, source, symbols)
        return base._replace(facts=list(dict.fromkeys(base.facts)))


def _atoms(goal: Tree) -> tuple[Tree, ...]:
    while goal.op == SOME:
        goal = goal.parts[0]
    atoms = goal.parts if goal.op == AND else (goal,)
    if any(each.op != ATOM for each in atoms):
        raise InputError(
            "chaining can prove only an atom, or atoms joined by &. Use resolution for other goals", "goal"
        )
    return atoms


def _add(base: Base, sentence: Tree, source: Source, symbols: set[str]) -> None:
    field, place = source.at
    name = f"{str(field)[:-1]} {int(place) + 1}"
    rewrites, clauses = convert(closed(sentence, ALL), symbols, source.at)
    negative = any(part.op == NOT for part in walk(sentence))
    if negative or (len(clauses) > 1 and field == "rules") or any(each.witnesses for each in rewrites):
        base.rewritten.append(name)
    for part, clause in enumerate(clauses, 1):
        heads = [literal for literal in clause if literal.op != NOT]
        if len(heads) != 1:
            if is_tautology(clause):
                continue
            raise InputError(
                "chaining needs plain facts, and rules with one conclusion and no negation. As a clause this is"
                f" {brief(join(OR, *clause))}, which has {len(heads)} positive literals in place of 1. Use resolution,"
                " or give the negative a name of its own, such as NotA",
                *source.at,
            )
        if body := tuple(literal.parts[0] for literal in clause if literal.op == NOT):
            base.rules.append(Rule(f"{name}.{part}" if len(clauses) > 1 else name, body, heads[0]))
        else:
            base.facts.append(heads[0])
    if len(base.rules) > MOST_RULES:
        raise InputError(f"once split into simple rules, they are past the limit of {MOST_RULES}", *source.at)
