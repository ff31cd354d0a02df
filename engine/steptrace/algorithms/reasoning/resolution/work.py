"""Proof by refutation."""

from contextlib import suppress
from itertools import combinations
from typing import NamedTuple, get_args

from pydantic import Field

from steptrace.algorithms.reasoning._logic.clauses import MOST_CLAUSES, Rewrite, Rule, convert, is_tautology
from steptrace.algorithms.reasoning._logic.naming import bare_names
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
from steptrace.algorithms.reasoning._logic.steps import onwards
from steptrace.algorithms.reasoning._logic.syntax import (
    ALL,
    ATOM,
    FUNCTION,
    IFF,
    IMPLIES,
    NOT,
    SOME,
    Budget,
    TooLargeError,
    Tree,
    closed,
    is_propositional,
    join,
    tree,
    walk,
)
from steptrace.algorithms.reasoning._logic.worlds import World, find_world
from steptrace.algorithms.reasoning._logic.writing import text
from steptrace.algorithms.reasoning.resolution.conversion import ApplyRule, Convert, DenyGoal
from steptrace.algorithms.reasoning.resolution.equality import axioms
from steptrace.algorithms.reasoning.resolution.search import Line, Search, ancestry
from steptrace.algorithms.reasoning.resolution.steps import (
    Board,
    Countermodel,
    EndSearch,
    ListClauses,
    Refuted,
    Resolve,
)
from steptrace.errors import InputError
from steptrace.inputs.problem import Problem
from steptrace.maths.formula import formula
from steptrace.trace.flow import Steps, each, fold, section
from steptrace.trace.step import Context, Record

_GLANCE, _SHORT_SEARCH, MOST_WORK = 4_000, 30_000, 800_000
_LARGEST_WORLD = 5
_DENIAL = "negated goal"


class Argument(Problem):
    premises: Sentences = Field(
        (),
        description=(
            f"Formulas of propositional or first-order logic. {SPELLING} {QUANTIFYING} {SIZE} Each may give"
            f" {MOST_CLAUSES:,} clauses, and together {2 * MOST_CLAUSES:,}."
        ),
    )
    goal: Sentence = Field(description="The formula to prove.")
    variables: Variables | None = Field(None, description=FREE_NAMES)


class Result(Record):
    entailed: bool | None
    """None where the search stopped at its limit with neither a proof nor a counterexample."""
    clauses: list[list[str]]
    """The premises and the negated goal in conjunctive normal form: a list of literals for each clause."""
    clause_count: int
    proof_steps: int | None
    reading: Context[Reading]


def is_query(goal: Tree) -> bool:
    """Mortal(x) asks whether anyone is mortal, but Greek(x) → Mortal(x) speaks of everyone."""
    return not any(part.op in (IMPLIES, IFF) for part in walk(goal))


@formula
def denial(goal: Tree) -> Tree:
    return join(NOT, goal)


def _clauses(sentences: dict[str, Tree]) -> Steps[tuple[list[Line], int]]:
    """The clauses that say something new, and how many others there were."""
    symbols = {part.name for part in walk(*sentences.values())}
    changes: dict[Rule, dict[str, Rewrite]] = {rule: {} for rule in get_args(Rule)}
    lines: dict[frozenset[Tree], Line] = {}
    made = 0
    for place, (label, sentence) in enumerate(sentences.items()):
        at: tuple[str | int, ...] = ("goal",) if label == _DENIAL else ("premises", place)
        rewrites, clauses = convert(sentence, symbols, at)
        made += len(clauses)
        if made > 2 * MOST_CLAUSES:
            raise InputError(
                f"with this formula, there are more than the limit of {2 * MOST_CLAUSES:,} clauses in all", *at
            )
        for rewrite in rewrites:
            changes[rewrite.rule][label] = rewrite
        for clause in clauses:
            if not is_tautology(clause):
                lines.setdefault(frozenset(clause), Line(tuple(dict.fromkeys(clause)), label, label == _DENIAL))
    applied = [ApplyRule(rule, rewrites) for rule, rewrites in changes.items() if rewrites]
    yield from section(each(*applied), Convert([step.rule for step in applied]))
    return list(lines.values()), made - len(lines)


def _countermodel(sentences: list[Tree], work: int) -> tuple[World | None, bool]:
    """A small world where the sentences are all true, and whether it is certain that they have no world at all."""
    budget, propositional = Budget(work), is_propositional(*sentences)
    with suppress(TooLargeError):
        for size in range(1, 2 if propositional else _LARGEST_WORLD + 1):
            if world := find_world(sentences, size, budget):
                return world, False
        return None, propositional
    return None, False


def _plainest(sentences: list[Tree], world: World) -> World:
    """The smallest world often makes Marcus the same man as Caesar. One that keeps them apart is easier to believe."""
    constants = [tree(FUNCTION, name) for name in bare_names(*sentences)]
    if len({world.value(each, {}) for each in constants}) < len(constants) <= _LARGEST_WORLD:
        apart = [join(NOT, tree(ATOM, "=", pair)) for pair in combinations(constants, 2)]
        return _countermodel(sentences + apart, _SHORT_SEARCH)[0] or world
    return world


class _Findings(NamedTuple):
    empty: Line | None
    """The empty clause, if it was derived."""
    search: Search
    world: World | None = None
    impossible: bool = False
    """Whether it is certain that the sentences have no world."""


def _settle(given: list[Line], sentences: list[Tree]) -> _Findings:
    """Most proofs are found at a glance. Before a long search, make sure that there is no small counterexample."""
    search = Search(given, Budget(_GLANCE))
    if empty := search.refutation():
        return _Findings(empty, search)
    world, impossible = _countermodel(sentences, _SHORT_SEARCH if search.saturated else MOST_WORK // 2)
    if not search.saturated:
        search = Search(given, Budget(_SHORT_SEARCH if world else MOST_WORK // 2))
        empty = search.refutation()
    if not (empty or world or search.saturated):
        empty = Search(given, Budget(MOST_WORK // 2), narrow=True).refutation()
    return _Findings(empty, search, world, impossible)


def resolution(problem: Argument) -> Steps[Result]:
    reading = read(sources("premises", problem.premises), [Source(problem.goal, ("goal",))], problem.variables)
    goal = closed(reading.goals[0], SOME if is_query(reading.goals[0]) else ALL)
    sentences = {f"premise {place}": closed(premise, ALL) for place, premise in enumerate(reading.premises, 1)}
    sentences[_DENIAL] = denial(goal)
    yield DenyGoal(sentences, goal)
    clauses, dropped = yield from _clauses(sentences)
    given = clauses + [
        Line(axiom, "equality") for axiom in axioms([literal for line in clauses for literal in line.literals])
    ]
    empty, search, world, impossible = _settle(given, list(sentences.values()))
    board = Board(given, ancestry(empty) if empty else search.kept, empty is not None)
    yield ListClauses(len(clauses), dropped, board)
    steps = [
        Resolve(board.numbers[new], [board.numbers[parent] for parent in new.parents], new, board)
        for new in board.shown
        if new.parents
    ]
    yield from fold(each(*steps), onwards("clauses"), first=14 if empty else 5, last=3 if empty else 1)
    entailed = True if empty or impossible else False if world or search.saturated else None
    yield Refuted(goal, board) if empty else EndSearch(search.saturated, len(steps), entailed, board)
    if world:
        yield Countermodel(_plainest(list(sentences.values()), world))
    literals = [list(map(text, line.literals)) for line in clauses]
    return Result(entailed, literals, len(clauses), len(steps) if empty else None, reading)
