"""Forward and backward chaining over definite clauses."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.reasoning._logic.steps import Onwards, onwards
from steptrace.algorithms.reasoning._logic.syntax import TooLargeError, variables
from steptrace.algorithms.reasoning._logic.writing import text, texts
from steptrace.algorithms.reasoning.chaining import backward_steps, steps
from steptrace.algorithms.reasoning.chaining.backward_steps import MOVES, GoalTree
from steptrace.algorithms.reasoning.chaining.memory import Fact, Memory, conditions
from steptrace.algorithms.reasoning.chaining.problem import Base, Knowledge, Rule
from steptrace.algorithms.reasoning.chaining.search import Backward, forward, usable_rules
from steptrace.algorithms.reasoning.chaining.steps import Finish, Fire, ReadRules, ShowProof, said_atoms
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, answer, each, fold
from steptrace.trace.step import Context, Record


class Result(Record):
    entailed: bool | None
    """None where there is no goal, or the search stopped at its limit."""
    derived: list[str]
    substitution: dict[str, str]
    """The first answer, for a goal with variables."""
    stopped: bool
    """Whether a limit ended the search."""
    base: Context[Base]


def chaining(problem: Knowledge) -> Steps[Result]:
    base = problem.base()
    yield ReadRules(problem.direction, base)
    memory = Memory(base.facts)
    rounds: list[list[Fact]] = []
    backward = Backward(base, memory)
    try:
        found = (
            forward(base, memory, problem.use_at_once, rounds) if problem.direction == "forward" else backward.search()
        )
    except TooLargeError:
        found, memory.cut = None, True
    fired = [(round, fact, fact.rule) for round, facts in enumerate(rounds, 1) for fact in facts if fact.rule]
    firings = [Fire(number, rule.name, round, fact, memory) for number, (round, fact, rule) in enumerate(fired, 1)]
    yield from fold(each(*firings), onwards("firings"), first=10, last=2)
    goals = GoalTree(backward.events)
    moves = [MOVES[event.what](number, goals) for number, event in enumerate(backward.events, 1)]
    yield from fold(each(*moves), onwards("moves"), first=20, last=3)
    derived = [text(fact.atom) for fact in memory.derived]
    if found is None:
        yield Finish(not memory.cut, problem.direction, base, memory)
        return Result(False if base.goal and not memory.cut else None, derived, {}, memory.cut, base)
    bindings = {name: found[0][name] for name in variables(*base.goal) if name in found[0]}
    yield ShowProof(bindings, found[1], memory)
    return Result(True, derived, texts(bindings), False, base)


def conclusion(problem: Knowledge, result: Result) -> str:
    values = listed([f"{name} = {value}" for name, value in result.substitution.items()])
    goal = f"The goal, {said_atoms(result.base.goal)}, is"
    return sentences(
        result.stopped
        and f"The search stopped at its limit{', so the goal may or may not follow' * bool(problem.goal)}.",
        result.entailed is False and f"{goal} not entailed.",
        result.entailed and f"{goal} entailed{f', with {values}' * bool(result.substitution)}.",
        (
            f"Chaining derived {plural(len(result.derived), 'new fact')}: {listed(result.derived, 5)}."
            if result.derived
            else "Chaining derived no new fact."
        ),
    )


def _forward_order(problem: Knowledge, result: Result) -> str:
    used = "a new fact is used at once" if problem.use_at_once else "a new fact waits for the next round"
    other = result if result.stopped else answer(chaining(problem.but(use_at_once=not problem.use_at_once)))
    return sentences(
        f"Each round tries the rules in the order given, and {used}.",
        problem.goal is not None and "The search ends as soon as the goal is known.",
        other.derived != result.derived
        and f"With use_at_once {'off' if problem.use_at_once else 'on'}, the new facts would be"
        f" {listed(other.derived, 8)}.",
    )


def conventions(problem: Knowledge, result: Result) -> Conventions:
    yield from result.base.reading.conventions("for some")
    if problem.direction == "forward":
        yield "order", _forward_order(problem, result)
    else:
        yield (
            "order",
            (
                "Facts are tried before rules, rules in the order given, and conditions from left to right. What has"
                " been proved is remembered, and no goal is opened inside itself."
            ),
        )


def asks(problem: Knowledge, result: Result) -> Iterator[Ask]:
    if result.derived and len(result.derived) <= 12 and not result.stopped:
        how = (
            "Each round, fire in order the rules that the facts"
            f" {'so far' if problem.use_at_once else 'of earlier rounds'} satisfy."
            if problem.direction == "forward"
            else "A subgoal is proved only once all its rule's conditions are."
        )
        heads = [text(rule.head) for rule in result.base.rules if rule.head.ground]
        yield Ask(
            ("result", "derived"),
            "Which new facts are derived, in order?",
            how,
            list(dict.fromkeys(heads + result.derived)),
            before="read-rules",
        )
    if result.entailed is not None:
        yield Ask(
            ("result", "entailed"),
            "Does the goal follow?",
            "A rule can be used only when every one of its conditions is established.",
            before="read-rules",
        )


def draft(random: Random) -> Draft:
    a, b, c, d, e, f, g = random.sample("ABCDEFG", 7)
    rules = [
        f"{a} ∧ {b} → {c}",
        f"{c} ∧ {random.choice([a, b])} → {d}",
        f"{d} → {e}",
        f"{g} → {random.choice([a, c])}",
        f"{c} ∧ {g} → {f}",
        f"{e} ∧ {random.choice([c, g])} → {f}",
    ]
    random.shuffle(rules)
    facts = sorted([a, b])
    return Draft(
        f"The facts are {listed(facts)}, and the rules are {'; '.join(rules)}. Chain forwards in rounds, using"
        f" each new fact from the next round on. Which facts are derived, in order, and does {f} follow?",
        {"facts": facts, "rules": rules, "goal": f},
    )


def _with_converses(rules: list[Rule]) -> list[Rule]:
    return rules + [Rule(rule.name, (rule.head,), rule.body[0]) for rule in rules if len(rule.body) == 1]


MISTAKES: list[Mistake[Knowledge]] = [
    Mistake(
        "one-condition-is-enough",
        "That uses a rule when only its first condition is known. It needs all of them.",
        "fire-rule",
        swaps={conditions: lambda rule: rule.body[:1]},
    ),
    Mistake(
        "rule-used-backwards",
        "That goes from a rule's conclusion to its condition. A → B gives B from A, but not A from B.",
        "fire-rule",
        swaps={usable_rules: _with_converses},
    ),
]

_GARDEN = {
    "facts": ["Sun", "Rain"],
    "rules": ["Flowers & Bees -> Fruit", "Sun & Rain -> Flowers", "Rain -> Mud", "Flowers & Sun -> Bees"],
    "goal": "Fruit",
}

ALGORITHM = Algorithm(
    title="Forward and backward chaining",
    summary="Applies if-then rules by modus ponens, from the facts towards a goal or from the goal back to the facts.",
    formula="p₁, …, pₙ, (p₁ ∧ … ∧ pₙ → q) ⊢ q",
    terms={
        "definite clause": "A fact, or a rule from atoms to one atom, with no negation.",
        "fire": "To add a rule's conclusion, once all its conditions are known.",
        "subgoal": "A condition that has to be proved before a rule can be used.",
        "proof tree": "The goal, with the conditions that support each fact drawn below it.",
        "modus ponens": "From a rule and all its conditions, its conclusion follows.",
    },
    references=[
        "Russell and Norvig, Artificial Intelligence: A Modern Approach, 4th edition, Pearson, 2020, chapters 7 and 9"
    ],
    examples={
        "garden": _GARDEN,
        "garden-backward": {**_GARDEN, "direction": "backward"},
        "loop": {
            "facts": ["Shop"],
            "rules": ["Egg -> Hen", "Hen -> Egg", "Shop -> Egg"],
            "goal": "Hen",
            "direction": "backward",
        },
        "not-entailed": {
            "facts": ["Wet", "Cold"],
            "rules": ["Rain -> Wet", "Wet & Cold -> Ice", "Ice & Rain -> Sleet"],
            "goal": "Sleet",
        },
        "ancestors": {
            "facts": ["Parent(Ann, Bob)", "Parent(Bob, Cy)"],
            "rules": ["Parent(x, y) -> Ancestor(x, y)", "Parent(x, y) & Ancestor(y, z) -> Ancestor(x, z)"],
            "goal": "Ancestor(Ann, Cy)",
        },
    },
    problem=Knowledge,
    result=Result,
    work=chaining,
    steps=[steps, backward_steps, Onwards],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
