"""A search of small worlds for a counterexample to a first-order claim."""

from collections.abc import Iterator
from random import Random
from typing import Annotated

from pydantic import Field

from steptrace.algorithms.reasoning._logic.reading import (
    FREE_NAMES,
    QUANTIFYING,
    SIZE,
    SPELLING,
    Reading,
    Sentence,
    Sentences,
    Variables,
    read,
    sources,
)
from steptrace.algorithms.reasoning._logic.source import Source
from steptrace.algorithms.reasoning._logic.steps import Onwards, onwards
from steptrace.algorithms.reasoning._logic.syntax import (
    ALL,
    ATOM,
    FUNCTION,
    IMPLIES,
    NOT,
    QUANTIFIERS,
    Budget,
    TooLargeError,
    Tree,
    closed,
    join,
    rebuilt,
    signature,
    tree,
    walk,
)
from steptrace.algorithms.reasoning._logic.world_views import where
from steptrace.algorithms.reasoning._logic.worlds import World, find_world, object_name
from steptrace.algorithms.reasoning.first_order import steps
from steptrace.algorithms.reasoning.first_order.steps import CheckWorld, NoneFound, ReadFormulas, ShowWorld, TryDomain
from steptrace.errors import InputError
from steptrace.inputs.fields import between
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.formula import formula
from steptrace.maths.words import plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, each, fold
from steptrace.trace.step import Context, Record

MOST_WORK = 2_000_000


class Claim(Problem):
    formula: Sentence = Field(
        description=f"A formula of first-order logic, which may use = and !=. {QUANTIFYING} {SPELLING}"
    )
    premises: Sentences = Field((), description=f"Formulas that are taken to be true. {SIZE}")
    domain: Annotated[int, between(1, 8)] = Field(
        3, description=f"The most objects that a world may have. The search may take up to {MOST_WORK:,} steps."
    )
    variables: Variables | None = Field(None, description=FREE_NAMES)

    def formulas(self) -> Reading:
        return read(sources("premises", self.premises), [Source(self.formula, ("formula",))], self.variables)


class Entry(Record):
    arguments: list[str]
    value: str


class Counterexample(Record):
    size: int
    domain: list[str]
    predicates: dict[str, list[list[str]]]
    """The arguments for which each is true."""
    constants: dict[str, str]
    functions: dict[str, list[Entry]]


class Result(Record):
    holds: bool
    """On every domain up to the given size, which does not make it valid."""
    counterexample: Counterexample | None
    reading: Context[Reading]
    world: Context[World | None]
    proved: Context[bool] = False


def _counterexample(world: World) -> Counterexample:
    names = list(map(object_name, range(world.size)))
    return Counterexample(
        world.size,
        names,
        {
            name: [[names[each] for each in objects] for objects in sorted(true)]
            for name, true in world.relations.items()
        },
        {name: names[table[()]] for name, table in world.functions.items() if () in table},
        {
            name: [Entry([names[each] for each in objects], names[value]) for objects, value in table.items()]
            for name, table in world.functions.items()
            if () not in table
        },
    )


@formula
def understood(sentence: Tree) -> Tree:
    return closed(sentence, ALL)


def _covers_every_world(formulas: list[Tree], size: int) -> bool:
    """With no quantifier, only the objects that the terms name can matter."""
    if any(part.op in QUANTIFIERS for part in walk(*formulas)):
        return False
    return len({part for part in walk(*formulas) if part.op == FUNCTION}) <= size


def first_order(problem: Claim) -> Steps[Result]:
    reading = problem.formulas()
    formulas = [understood(sentence) for sentence in (*reading.premises, *reading.goals)]
    *premises, claim = formulas
    yield ReadFormulas(signature(ATOM, *formulas), signature(FUNCTION, *formulas), formulas)
    budget, tested = Budget(MOST_WORK), not premises
    for size in range(1, problem.domain + 1):
        try:
            world = find_world([*premises, join(NOT, claim)], size, budget)
            tested = tested or bool(world or find_world(premises, size, budget))
        except TooLargeError:
            raise InputError(
                f"searching the worlds of {plural(size, 'object')} is past the limit of {MOST_WORK:,} steps. No smaller"
                f" world is a counterexample. Set domain to {size - 1}, or look for a proof by resolution",
                "domain",
            ) from None
        yield TryDomain(size, world is not None, formulas)
        if world:
            yield ShowWorld(size, world)
            checks = [CheckWorld(place, premise, world) for place, premise in enumerate(premises, 1)]
            yield from fold(each(*checks), onwards("premises"), first=4)
            yield CheckWorld(None, claim, world)
            return Result(False, _counterexample(world), reading, world)
    proved = _covers_every_world(formulas, problem.domain)
    yield NoneFound(problem.domain, not tested, proved)
    return Result(True, None, reading, None, proved)


def conclusion(problem: Claim, result: Result) -> str:
    if result.proved:
        verdict = "follows from the premises" if problem.premises else "is valid"
        return (
            f"The formula {verdict}: no world of up to {plural(problem.domain, 'object')} is a counterexample, and with"
            " no quantifier a larger one adds nothing."
        )
    if result.world is None:
        return (
            f"No world of up to {plural(problem.domain, 'object')} is a counterexample. Larger worlds were not"
            " searched, so this is not a proof."
        )
    verdict = "does not follow from the premises" if problem.premises else "is not valid"
    return f"The formula {verdict}: it fails in a world of {plural(result.world.size, 'object')}{where(result.world)}."


def conventions(problem: Claim, result: Result) -> Conventions:
    yield from result.reading.conventions()
    yield (
        "domain",
        (
            f"A domain is never empty, and here has at most {plural(problem.domain, 'object')}. Two names may stand for"
            " the same object, and = means “is the same object”."
        ),
    )


def asks(problem: Claim, result: Result) -> Iterator[Ask]:
    where = " where the premises are true" * bool(problem.premises)
    yield Ask(
        ("result", "holds"),
        f"Does the formula hold in every world of up to {plural(problem.domain, 'object')}{where}?",
        "Write each ∀ as a conjunction and each ∃ as a disjunction, and try to make the formula fail.",
        before="read-formulas",
    )
    if result.counterexample:
        yield Ask(
            ("result", "counterexample", "size"),
            "How many objects does the smallest counterexample have?",
            "Start with a single object, where ∀ and ∃ agree, and add more only if you must.",
            before="read-formulas",
        )


def draft(random: Random) -> Draft:
    p, q = random.sample(["P", "Q", "S"], 2)
    pairs = [
        ("∃y ∀x R(x, y)", "∀x ∃y R(x, y)"),
        (f"∃x ({p}(x) ∧ {q}(x))", f"(∃x {p}(x)) ∧ (∃x {q}(x))"),
        (f"(∀x {p}(x)) ∨ (∀x {q}(x))", f"∀x ({p}(x) ∨ {q}(x))"),
        (f"∀x ({p}(x) → {q}(x))", f"(∀x {p}(x)) → (∀x {q}(x))"),
        (f"¬∃x {p}(x)", f"¬∀x {p}(x)"),
        (f"∃x ({p}(x) ∧ {q}(x))", f"∃x ({p}(x) → {q}(x))"),
    ]
    stronger, weaker = random.choice(pairs)
    premise, claim = (weaker, stronger) if random.random() < 0.7 else (stronger, weaker)
    return Draft(
        f"Suppose that {premise}. Must {claim} be true in every such world of up to 3 objects? If not, find a smallest"
        " counterexample.",
        {"premises": [premise], "formula": claim},
    )


def _quantifiers_sorted(of: Tree) -> Tree:
    if of.op == ATOM:
        return of
    parts = [_quantifiers_sorted(part) for part in of.parts]
    if of.op in QUANTIFIERS and of.op != ALL and parts[0].op == ALL:
        return tree(ALL, parts[0].name, [tree(of.op, of.name, parts[0].parts)])
    return rebuilt(of, parts)


def _converse(of: Tree) -> Tree:
    parts = [_converse(part) for part in of.parts]
    return rebuilt(of, parts[::-1] if of.op == IMPLIES else parts)


MISTAKES: list[Mistake[Claim]] = [
    Mistake(
        "one-object-only",
        "That is what a world of one object shows, where ∀ and ∃ agree. Try two objects.",
        "try-domain",
        {"domain": 1},
    ),
    Mistake(
        "quantifiers-swapped",
        "That treats ∃y ∀x like ∀x ∃y. The first needs one y for every x, and the second lets y change with x.",
        "try-domain",
        swaps={understood: lambda of: _quantifiers_sorted(closed(of, ALL))},
    ),
    Mistake(
        "converse",
        "That reads an implication backwards. It fails only where its left side is true and its right side is false.",
        "check-in-world",
        swaps={understood: lambda of: _converse(closed(of, ALL))},
    ),
]

ALGORITHM = Algorithm(
    title="First-order logic in small worlds",
    summary=(
        "Expands the quantifiers over small domains, and looks for a world where the premises are true and the formula"
        " is false."
    ),
    formula="∀x P(x) ↔ P(d₁) ∧ … ∧ P(dₙ), ∃x P(x) ↔ P(d₁) ∨ … ∨ P(dₙ)",
    terms={
        "domain": "The objects that the quantifiers range over.",
        "world": "A domain, with a meaning for every predicate, function and constant.",
        "counterexample": "A world where the premises are true and the formula is false.",
        "valid": (
            "True in every world, of any size. A search of small worlds can refute this, but in general does not"
            " prove it."
        ),
    },
    references=[
        "Russell and Norvig, Artificial Intelligence: A Modern Approach, 4th edition, Pearson, 2020, chapter 8"
    ],
    examples={
        "order-of-quantifiers": {
            "premises": ["forall x exists y Likes(x, y)"],
            "formula": "exists y forall x Likes(x, y)",
        },
        "syllogism": {"premises": ["∀x (Owl(x) → Bird(x))", "Owl(Olive)"], "formula": "Bird(Olive)"},
        "two-witnesses": {"formula": "(∃x Red(x) ∧ ∃x Round(x)) → ∃x (Red(x) ∧ Round(x))"},
        "fails-only-in-an-infinite-world": {
            "premises": ["forall x y. f(x) = f(y) -> x = y"],
            "formula": "forall y. exists x. f(x) = y",
        },
        "converse": {"premises": ["∀x (Owl(x) → Bird(x))", "Bird(Pip)"], "formula": "Owl(Pip)"},
    },
    problem=Claim,
    result=Result,
    work=first_order,
    steps=[steps, Onwards],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
