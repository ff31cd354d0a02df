"""Truth tables: tautology, satisfiability and entailment in propositional logic."""

from collections.abc import Iterator
from functools import reduce
from operator import and_, xor
from random import Random
from typing import get_args

from pydantic import Field

from steptrace.algorithms.reasoning._logic.reading import SIZE, SPELLING, Reading, Sentence, Sentences, read, sources
from steptrace.algorithms.reasoning._logic.source import Source
from steptrace.algorithms.reasoning._logic.steps import Onwards, onwards
from steptrace.algorithms.reasoning._logic.syntax import ATOM, FUNCTION, QUANTIFIERS, Tree, names, tree, walk
from steptrace.algorithms.reasoning._logic.writing import text
from steptrace.algorithms.reasoning.truth_table import steps, work
from steptrace.algorithms.reasoning.truth_table.steps import (
    CheckEntailment,
    Classify,
    FillColumn,
    Kind,
    ListRows,
    spelt,
)
from steptrace.algorithms.reasoning.truth_table.work import Columns, rows_in
from steptrace.errors import InputError
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.words import agree, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, each, fold
from steptrace.trace.step import Context, Record

MOST_VARIABLES, MOST_CELLS = 20, 1_000_000_000


class Formula(Problem):
    formula: Sentence = Field(
        description=(
            f"A formula of propositional logic, with at most {MOST_VARIABLES} variables and {MOST_CELLS:,} cells in its"
            f" table. {SPELLING}"
        )
    )
    premises: Sentences = Field((), description=f"Formulas that may entail it. {SIZE}")


class Result(Record):
    kind: Kind
    models: int
    """Counted over the formula's own variables."""
    entailed: bool | None
    """None where there are no premises."""
    counterexample: dict[str, bool] | None
    """The first row where every premise is true and the formula is false."""
    reading: Context[Reading]


def _flattened(formula: Tree) -> Tree:
    """An atom with arguments, such as Pit(1, 2), is one variable."""
    if formula.op == ATOM:
        return tree(ATOM, text(formula))
    return tree(formula.op, formula.name, map(_flattened, formula.parts))


def _read(problem: Formula) -> tuple[Reading, list[str]]:
    """The formulas, and their variables in order."""
    texts = [*sources("premises", problem.premises), Source(problem.formula, ("formula",))]
    reading = read(texts[:-1], texts[-1:])
    formulas = [*reading.premises, *reading.goals]
    atoms = names(ATOM, *formulas)
    for source, formula in zip(texts, formulas, strict=True):
        if not formula.ground or any(
            part.op in QUANTIFIERS or part.name == "=" or (part.op == FUNCTION and part.name in atoms)
            for part in walk(formula)
        ):
            raise InputError(
                "a truth table cannot hold quantifiers, “=”, or variables as arguments. Use first-order for those,"
                " write <-> for “if and only if”, and put a connective before each bracket",
                *source.at,
            )
    formulas = list(map(_flattened, formulas))
    reading = reading._replace(premises=formulas[:-1], goals=formulas[-1:])
    found = names(ATOM, *formulas)
    at = "formula" if not problem.premises or len(names(ATOM, formulas[-1])) > MOST_VARIABLES else "premises"
    if len(found) > MOST_VARIABLES:
        raise InputError(
            f"there are {len(found)} variables, past the limit of {MOST_VARIABLES}: each one doubles the table. Use"
            " resolution for so many",
            at,
        )
    if len(set(walk(*formulas))) << len(found) > MOST_CELLS:
        raise InputError(f"the table would be past the limit of {MOST_CELLS:,} cells. Use resolution for so many", at)
    return reading, sorted(found, key=lambda name: (name.rstrip("0123456789").casefold(), len(name), name))


def truth_table(problem: Formula) -> Steps[Result]:
    reading, variables = _read(problem)
    premises, (formula,) = reading.premises, reading.goals
    columns = Columns(variables)
    yield ListRows(variables, columns.size, formula, premises, columns)
    parts = [part for whole in (*premises, formula) for part in columns.fill(whole)]
    first = {part.op: part for part in reversed(parts)}
    filled = [
        FillColumn(place, columns.of[part].bit_count(), first[part.op] is part, part, columns)
        for place, part in enumerate(parts, 1)
    ]
    yield from fold(each(*filled), onwards("columns"), first=8, last=2)
    true = columns.of[formula]
    assignments = 1 << len(names(ATOM, formula))
    models = true.bit_count() * assignments // columns.size
    kind: Kind = "tautology" if models == assignments else "contingent" if models else "contradiction"
    yield Classify(kind, models, assignments, formula, columns)
    allowed = reduce(and_, [columns.of[premise] for premise in premises], columns.every)
    against = allowed & ~true
    if premises:
        yield CheckEntailment(not against, formula, premises, allowed, against, columns)
    counterexample = columns.assignment(rows_in(against, 1)[0]) if against else None
    return Result(kind, models, not against if premises else None, counterexample, reading)


def conclusion(_: Formula, result: Result) -> str:
    kind = (
        f"{'a ' * (result.kind != 'contingent')}{result.kind}, with {result.models:,}"
        f" {agree(result.models, 'model', 'models')}"
    )
    fails = spelt(result.counterexample or {})
    if result.entailed is None:
        return sentences(
            f"The formula is {kind}.", result.kind == "contingent" and f"One counterexample is where {fails}."
        )
    if result.entailed:
        return f"The premises entail the formula. Taken alone it is {kind}."
    return (
        f"The premises do not entail the formula{f': they hold and it fails where {fails}' * bool(fails)}. Taken alone"
        f" it is {kind}."
    )


def conventions(_: Formula, result: Result) -> Conventions:
    yield from result.reading.conventions()
    yield "rows", "Variables are in alphabetical order, and rows run from all true to all false. ∨ is the inclusive or."


def asks(problem: Formula, _: Result) -> Iterator[Ask]:
    yield Ask(
        ("result", "models"),
        "How many assignments to the formula's own variables make it true?",
        "Give each subformula a column, and work from the inside out.",
        before="list-assignments",
    )
    yield Ask(
        ("result", "kind"),
        "What kind of formula is it?",
        "Look for one row that makes it true, and one that makes it false.",
        get_args(Kind),
        before="list-assignments",
    )
    if problem.premises:
        yield Ask(
            ("result", "entailed"),
            "Do the premises entail the formula?",
            "Look only at the rows where every premise holds.",
            before="check-entailment",
        )


def draft(random: Random) -> Draft:
    p, q, r = (random.choice(["", "", "¬"]) + name for name in random.sample(["p", "q", "r"], 3))
    formula = random.choice(
        [
            f"({p} ∨ {q}) → {r}",
            f"({p} → {q}) ∧ ({q} ∨ {r})",
            f"({p} ∧ {q}) → ({q} ∨ {r})",
            f"({p} → {q}) ↔ ({r} ∨ {p})",
            f"({p} ∧ {r}) ∧ ¬({q} → {p})",
            f"({p} → {q}) → ({p} ∧ {r})",
        ]
    )
    return Draft(
        f"Build the truth table of {formula}. In how many rows is it true, and is it a tautology, contingent or a"
        " contradiction?",
        {"formula": formula},
    )


MISTAKES: list[Mistake[Formula]] = [
    Mistake(
        "false-condition-fails",
        "That makes an implication false where its left side is false. It is true there: only true → false fails.",
        "fill-column",
        swaps={work.implies: and_},
    ),
    Mistake(
        "converse",
        "That reads the implication backwards. It fails where the left side is true and the right side is false.",
        "fill-column",
        swaps={work.implies: lambda a, b: a | ~b},
    ),
    Mistake(
        "exclusive-or",
        "That makes ∨ false where both sides are true. It means “one or both”.",
        "fill-column",
        swaps={work.either: xor},
    ),
]

ALGORITHM = Algorithm(
    title="Truth table",
    summary=(
        "Tries every assignment, to tell whether a formula is always, sometimes or never true, and whether premises"
        " entail it."
    ),
    formula="KB ⊨ α ↔ α is true in every model of KB",
    terms={
        "model": "An assignment of truth values that makes a formula true.",
        "tautology": "A formula that is true under every assignment.",
        "contingent": "True under some assignments and false under others.",
        "contradiction": "A formula that is true under no assignment.",
        "entail": "Premises entail a formula if it is true wherever they all are.",
    },
    references=[
        "Russell and Norvig, Artificial Intelligence: A Modern Approach, 4th edition, Pearson, 2020, chapter 7"
    ],
    examples={
        "three-variables": {"formula": "(p | q) -> (q & ~r)"},
        "contrapositive": {"formula": "(p -> q) <-> (~q -> ~p)"},
        "affirming-the-consequent": {"formula": "rain", "premises": ["rain -> wet", "wet"]},
        "modus-tollens": {"formula": "not rain", "premises": ["rain implies wet", "not wet"]},
        "inconsistent-premises": {"formula": "q", "premises": ["p", "~p"]},
    },
    problem=Formula,
    result=Result,
    work=truth_table,
    steps=[steps, Onwards],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
