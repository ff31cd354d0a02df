"""Resolution, in propositional and first-order logic."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.reasoning._logic import clauses
from steptrace.algorithms.reasoning._logic.steps import Onwards
from steptrace.algorithms.reasoning._logic.syntax import NOT, OR, Tree, is_propositional, join, opposite
from steptrace.algorithms.reasoning._logic.writing import brief
from steptrace.algorithms.reasoning.resolution import conversion, search, steps
from steptrace.algorithms.reasoning.resolution.work import Argument, Result, denial, is_query, resolution
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import listed, plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Argument, result: Result) -> str:
    if result.entailed is None:
        return (
            "The search stopped at its limit with neither a proof nor a counterexample, so the goal may or may not"
            " follow."
        )
    goal = f"The goal, {brief(result.reading.goals[0], 60)}, is"
    if not result.entailed:
        why = "the premises can be true while it is false" if problem.premises else "it can be false"
        return f"{goal} not entailed: {why}."
    if result.proof_steps is None:
        return f"{goal} entailed: no truth assignment satisfies the premises and its negation."
    if not result.proof_steps:
        return f"{goal} entailed: the empty clause is among the clauses from the start."
    return (
        f"{goal} entailed: its negation {'and the premises lead' if problem.premises else 'leads'} to the empty"
        f" clause in {plural(result.proof_steps, 'step')}."
    )


def conventions(_: Argument, result: Result) -> Conventions:
    yield from result.reading.conventions("for some" if is_query(result.reading.goals[0]) else "for all")
    yield (
        "search",
        (
            "Short clauses are resolved first, and one pair of literals cancels at a time. A proof shows only the steps"
            " that it needs, and other proofs may exist."
        ),
    )
    if not is_propositional(*result.reading.premises, *result.reading.goals):
        yield (
            "skolem",
            (
                "A Skolem function takes only the universal variables that its formula mentions. Some books pass all"
                " that are in scope, which proves the same goals."
            ),
        )


def asks(_: Argument, result: Result) -> Iterator[Ask]:
    yield Ask(
        ("result", "clause_count"),
        "How many clauses do the premises and the negated goal give, leaving out repeats and any that are always true?",
        "Remove the arrows, move each negation inwards, and then distribute.",
        before="convert-to-cnf",
    )
    if result.entailed is not None:
        yield Ask(
            ("result", "entailed"),
            "Do the premises entail the goal?",
            "Cancel one pair of opposite literals at a time, and aim for the empty clause.",
            before="list-clauses",
        )


def draft(random: Random) -> Draft:
    p, q, r, s = random.sample(["P", "Q", "R", "S"], 4)
    premises, goals = random.choice(
        [
            ([f"({p} ∨ {q}) → {r}", f"{r} → {s}", p], [s, q, f"{s} ∨ {q}"]),
            ([f"{p} ↔ {q}", f"{q} → {r}"], [f"{p} → {r}", f"{r} → {p}", r]),
            ([f"{p} ∨ {q}", f"{p} → ({r} ∧ {s})", f"{q} → {r}"], [r, s, f"{r} ∧ {s}"]),
            ([f"({p} ∧ {q}) → {r}", f"¬{r}", p], [f"¬{q}", f"{q} → {s}", f"{q} ∨ {s}"]),
        ]
    )
    goal = random.choice(goals)
    return Draft(
        f"The premises are {listed(premises)}. Convert them and the negation of {goal} to clauses, and use resolution"
        f" to decide whether {goal} follows.",
        {"premises": premises, "goal": goal},
    )


def _every_pair_cancelled(first: clauses.Clause, second: clauses.Clause, pivots: tuple[Tree, Tree]) -> list[Tree]:
    return [each for each in first + second if each not in pivots and opposite(each) not in first + second]


MISTAKES: list[Mistake[Argument]] = [
    Mistake(
        "goal-not-negated",
        "That adds the goal itself. A refutation starts from its negation.",
        "negate-goal",
        swaps={denial: lambda goal: goal},
    ),
    Mistake(
        "wrong-side-negated",
        "That turns α → β into α ∨ ¬β. It is the condition that is negated: ¬α ∨ β.",
        "rewrite",
        swaps={clauses.as_disjunction: lambda a, b: join(OR, a, join(NOT, b))},
    ),
    Mistake(
        "de-morgan-without-swapping",
        "That moves ¬ inwards without swapping ∧ and ∨.",
        "rewrite",
        swaps={clauses.dual: lambda op: op},
    ),
    Mistake(
        "two-pairs-at-once",
        "That cancels two pairs of literals in one step. Only one may go, and the other pair then makes the resolvent"
        " always true.",
        "resolve",
        swaps={search.remainder: _every_pair_cancelled},
    ),
]

ALGORITHM = Algorithm(
    title="Resolution",
    summary="Proves a goal by turning the premises and its negation into clauses (CNF), and deriving a contradiction.",
    formula="α ∨ p, β ∨ ¬p ⊢ α ∨ β",
    terms={
        "literal": "An atom, or a negated atom.",
        "clause": "A disjunction of literals. The empty clause, □, is false.",
        "conjunctive normal form (CNF)": "A conjunction of clauses.",
        "resolvent": "What is left of two clauses when one literal cancels its opposite.",
        "Skolem function": "A new name for an object that is said to exist, as a function of what it depends on.",
    },
    references=[
        "Robinson, A Machine-Oriented Logic Based on the Resolution Principle, Journal of the ACM, 1965",
        "Russell and Norvig, Artificial Intelligence: A Modern Approach, 4th edition, Pearson, 2020, chapters 7 and 9",
    ],
    examples={
        "wet-grass": {"premises": ["Wet <-> (Rain | Hose)", "Hose -> Summer", "Wet & ~Summer"], "goal": "Rain"},
        "one-pair-at-a-time": {"premises": ["Tea | Coffee", "~Tea | ~Coffee"], "goal": "Tea"},
        "skolem-function": {
            "premises": [
                "∀x (Student(x) → ∃y (Book(y) ∧ Reads(x, y)))",
                "∀x ∀y (Reads(x, y) ∧ Book(y) → Learns(x))",
                "Student(Mia)",
            ],
            "goal": "Learns(Mia)",
        },
        "order-of-quantifiers": {
            "premises": ["forall x exists y Likes(x, y)"],
            "goal": "exists y forall x Likes(x, y)",
        },
        "factoring": {"goal": "~exists b. forall x. Shaves(b, x) <-> ~Shaves(x, x)"},
    },
    problem=Argument,
    result=Result,
    work=resolution,
    steps=[conversion, steps, Onwards],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, unordered=("clauses",)),
)
