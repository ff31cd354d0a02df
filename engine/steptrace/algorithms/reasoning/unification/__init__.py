"""The most general unifier of two terms."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from random import Random

from pydantic import Field

from steptrace.algorithms.reasoning._logic import unify
from steptrace.algorithms.reasoning._logic.naming import bare_names, is_late_letter, with_variables
from steptrace.algorithms.reasoning._logic.reading import Sentence, Variables, declared
from steptrace.algorithms.reasoning._logic.source import Source
from steptrace.algorithms.reasoning._logic.steps import Onwards, onwards
from steptrace.algorithms.reasoning._logic.syntax import (
    Substitution,
    TooLargeError,
    Tree,
    renaming,
    substitute,
    variables,
)
from steptrace.algorithms.reasoning._logic.unify import Move
from steptrace.algorithms.reasoning._logic.writing import braces, brief, text, texts
from steptrace.algorithms.reasoning.unification.steps import COMPARISONS, ReadTerms, Unifier
from steptrace.errors import InputError
from steptrace.inputs.fields import Flag
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.words import listed, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, answer, each, fold
from steptrace.trace.step import Context, Record


class Terms(Problem):
    left: Sentence = Field(
        description="A term, such as Knows(John, x). Variables are lower-case names that take no arguments."
    )
    right: Sentence = Field(
        description=(
            f"The term to unify it with. Bindings may make terms of up to {unify.LARGEST:,} symbols and {unify.DEEPEST}"
            " levels."
        )
    )
    variables: Variables | None = Field(
        None,
        description="The names that are variables, if not the lower-case ones: x and y, say, when a is a constant.",
    )
    standardise: Flag = Field(False, description="Whether to rename the right side's variables that the left uses too.")

    def terms(self) -> tuple[Tree, Tree]:
        blanks = count(1)
        terms = [
            Source(typed, (side,), blanks=blanks).term() for side, typed in (("left", self.left), ("right", self.right))
        ]
        if self.variables is None:
            names = {name for name in bare_names(*terms) if name[0].islower()}
        else:
            names = set(declared(self.variables, terms))
        return with_variables(terms[0], names), with_variables(terms[1], names)


class Result(Record):
    unifiable: bool
    substitution: dict[str, str] | None
    unified: str | None
    """What both terms become."""
    last: Context[Move]


def unification(problem: Terms) -> Steps[Result]:
    left, right = problem.terms()
    renamed = renaming(variables(right), variables(left)) if problem.standardise else {}
    terms = left, substitute(right, renamed)
    yield ReadTerms(variables(*terms), renamed, terms)
    try:
        moves = list(unify.moves(*terms, {}))
        last = moves[-1]
        unified = None if last.failed else unify.updated(terms[0], last.bindings)
    except TooLargeError:
        raise InputError(
            f"the bindings make a term past the limit of {unify.LARGEST:,} symbols or {unify.DEEPEST} levels", "right"
        ) from None
    earlier: list[Substitution] = [{}, *(move.bindings for move in moves)]
    steps = [COMPARISONS[move.rule](place, move, earlier[place - 1], terms) for place, move in enumerate(moves, 1)]
    yield from fold(each(*steps), onwards("pairs"), first=10, last=2)
    if unified is None:
        return Result(False, None, None, last)
    yield Unifier(texts(last.bindings), last.bindings, unified, terms)
    return Result(True, texts(last.bindings), text(unified), last)


def _outcome(result: Result) -> str:
    if result.last.failed:
        a, b = brief(result.last.left, 50), brief(result.last.right, 50)
        return f"do not unify, because {a} {'occurs inside' if result.last.rule == 'occurs' else 'cannot match'} {b}"
    return f"unify, with {braces(result.last.bindings)}" if result.last.bindings else "are identical already"


def conclusion(_: Terms, result: Result) -> str:
    return f"The terms {_outcome(result)}."


def _otherwise(problem: Terms, result: Result, how: str, **changes: object) -> str | None:
    """What another reading gives, if that differs."""
    with suppress(InputError):
        if (other := answer(unification(problem.but(**changes)))).substitution != result.substitution:
            return f"{how}, the terms {_outcome(other)}."
    return None


def _other_variables(problem: Terms, result: Result) -> str | None:
    """Prolog's variables are the capitals, and many books keep a, b and c for constants."""
    bare = bare_names(*problem.but(variables=()).terms())
    if any(name[0].isupper() and is_late_letter(name.lower()) for name in bare):
        chosen = [name for name in bare if name[0].isupper()]
    else:
        chosen = list(filter(is_late_letter, bare))
    return _otherwise(problem, result, f"With variables set to {listed(chosen)}", variables=chosen)


def conventions(problem: Terms, result: Result) -> Conventions:
    if problem.variables is None:
        rule = "Lower-case names that take no arguments are variables, a and b too."
        yield "variables", sentences(rule, _other_variables(problem, result))
    else:
        yield "variables", "The listed names are variables, and every other name is fixed."
    yield (
        "substitution",
        (
            "x/t puts t in place of x. Bindings are applied to each other in full, and of two variables the left one is"
            " bound."
        ),
    )
    left, right = problem.terms()
    if set(variables(left)) & set(variables(right)):
        if problem.standardise:
            rule, how = "Each side has its own variables, as two clauses have.", "Without standardise"
        else:
            rule, how = "A name that is on both sides is one variable.", "With standardise, which renames one side's"
        yield "standardise", sentences(rule, _otherwise(problem, result, how, standardise=not problem.standardise))


def asks(problem: Terms, result: Result) -> Iterator[Ask]:
    yield Ask(
        ("result", "unifiable"),
        "Do the two terms unify?",
        "Go from left to right, and put each binding into the rest before you go on.",
        before="read-terms",
    )
    left, right = problem.terms()
    options = list(dict.fromkeys([*(result.substitution or {}).values(), *map(text, left.parts + right.parts)]))[:8]
    for name in list(result.substitution or ())[:4]:
        yield Ask(
            ("result", "substitution", name),
            f"What does the unifier put in place of {name}?",
            "Apply later bindings to earlier ones, until no bound variable is left.",
            [each for each in options if each != name],
            before="read-terms",
        )


def draft(random: Random) -> Draft:
    x, y, z = random.sample(["x", "y", "z"], 3)
    a, b = random.sample(["A", "B", "C"], 2)
    f, g = random.sample(["f", "g", "h"], 2)
    last = random.choice([(z, a), (f"{g}({z})", f"{g}({b})"), (z, a), (z, f"{g}({x})"), (y, a)])
    pairs = [(x, f"{f}({y})"), (y, random.choice([z, f"{g}({z})"])), last]
    sides = zip(*(random.sample(pair, 2) for pair in pairs), strict=True)
    left, right = (f"P({', '.join(side)})" for side in sides)
    return Draft(
        f"Find the most general unifier of {left} and {right}, or show that there is none. The variables are x, y"
        " and z. Work from left to right, and of two variables bind the one from the left term.",
        {"left": left, "right": right},
    )


MISTAKES: list[Mistake[Terms]] = [
    Mistake(
        "no-occurs-check",
        "That binds a variable to a term that contains it. Check for this before each binding.",
        "occurs-check",
        swaps={unify.occurs: lambda *_: False},
    ),
    Mistake(
        "earlier-bindings-not-updated",
        "That still holds a variable that was bound later. Put each new binding into the earlier ones.",
        "bind-variable",
        swaps={unify.composed: lambda bindings, new: {**bindings, **new}},
    ),
]

ALGORITHM = Algorithm(
    title="Unification",
    summary=(
        "Finds the most general unifier (MGU), a substitution that makes two terms identical, or shows why there is"
        " none."
    ),
    formula="unify(s, t) = θ, where sθ = tθ",
    terms={
        "substitution": "A set of bindings x/t, each of which puts a term in place of a variable.",
        "most general unifier": "A unifier that binds no more than it must. Every other one is a special case of it.",
        "occurs check": "The test that a variable is not bound to a term that contains it.",
    },
    references=["Robinson, A Machine-Oriented Logic Based on the Resolution Principle, Journal of the ACM, 1965"],
    examples={
        "teacher": {"left": "Teaches(x, Child(x), Logic)", "right": "Teaches(Ada, y, z)"},
        "later-binding": {"left": "P(x, g(y), y)", "right": "P(f(z), z, A)"},
        "occurs-check": {"left": "Q(x, f(x))", "right": "Q(y, y)"},
        "constants-a-and-b": {
            "left": "P(a, x, f(g(y)))",
            "right": "P(z, f(z), f(u))",
            "variables": ["u", "x", "y", "z"],
        },
        "shared-variable": {"left": "Likes(Ada, x)", "right": "Likes(x, Tea)"},
    },
    problem=Terms,
    result=Result,
    work=unification,
    steps=[ReadTerms, *COMPARISONS.values(), Onwards, Unifier],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
