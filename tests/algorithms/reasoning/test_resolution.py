from random import Random

import pytest

from steptrace import run
from steptrace.algorithms.reasoning._logic.source import Source
from steptrace.algorithms.reasoning._logic.syntax import Budget
from steptrace.algorithms.reasoning.resolution import work
from steptrace.algorithms.reasoning.resolution.search import Line, Search
from tests.conformance.checks import assert_sound, result_of
from tests.samples._logic import assignments, formula, typed, value

CURIOSITY = [
    "∀x [∀y Animal(y) ⇒ Loves(x,y)] ⇒ [∃y Loves(y,x)]",
    "∀x [∃z Animal(z) ∧ Kills(x,z)] ⇒ [∀y ¬Loves(y,x)]",
    "∀x Animal(x) ⇒ Loves(Jack,x)",
    "Kills(Jack,Tuna) ∨ Kills(Curiosity,Tuna)",
    "Cat(Tuna)",
    "∀x Cat(x) ⇒ Animal(x)",
]


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_brute_force(seed):
    random = Random(seed)
    goal, *premises = [formula(random, lambda _: random.choice("pqrs"), 2) for _ in range(1 + seed % 4)]
    result = result_of("resolution", {"goal": typed(random, goal), "premises": [typed(random, p) for p in premises]})
    rows = assignments("pqrs")
    against = [row for row in rows if all(value(each, row) for each in premises) and not value(goal, row)]
    assert result["entailed"] == (not against) == (result["proof_steps"] is not None)
    assert against == [
        row
        for row in rows
        if all(any(row[each[-1]] != each.startswith("¬") for each in clause) for clause in result["clauses"])
    ]


@pytest.mark.parametrize("seed", range(15))
def test_agrees_with_small_worlds_where_they_decide(seed):
    """With two one-place predicates, a world needs at most one object of each of the four kinds."""
    random = Random(seed)

    def sentence():
        body = formula(random, lambda scope: (random.choice("PQ"), random.choice(scope)), 2, "x", "xy")
        return random.choice(["forall", "exists"]), "x", body

    premise, goal = sentence(), sentence()
    meaning = {"P": {(kind,): kind > 1 for kind in range(4)}, "Q": {(kind,): kind % 2 == 1 for kind in range(4)}}
    domains = [list(filter(row.get, row)) for row in assignments(range(4))[:-1]]
    entailed = all(value(("implies", premise, goal), meaning, domain) for domain in domains)
    result = result_of("resolution", {"premises": [typed(random, premise)], "goal": typed(random, goal)})
    assert result["entailed"] == entailed


@pytest.mark.parametrize(
    ("premises", "goal", "entailed"),
    [
        (CURIOSITY, "Kills(Curiosity, Tuna)", True),
        (["∀x ∃y R(x, y)"], "∃x R(x, x)", False),
        ([], "∃x (Drinks(x) → ∀y Drinks(y))", True),
        (["a = b", "P(f(a))"], "P(f(b))", True),
        (["Greek(Plato)", "Greek(x) -> Mortal(x)"], "Mortal(x) -> Greek(x)", False),
        (["Greek(Plato)", "Greek(x) -> Mortal(x)"], "Mortal(x)", True),
        ([], "true", True),
        ([], "false", False),
    ],
)
def test_known_arguments(premises, goal, entailed):
    assert assert_sound("resolution", {"premises": premises, "goal": goal})["result"]["entailed"] is entailed


def test_a_stopped_search_settles_nothing(monkeypatch):
    monkeypatch.setattr(work, "MOST_WORK", 5000)
    endless = ["∀x ∃y Less(x, y)", "∀x ¬Less(x, x)", "Less(x, y) & Less(y, z) -> Less(x, z)"]
    trace = assert_sound("resolution", {"premises": endless, "goal": "Q"})
    assert trace["result"]["entailed"] is None
    assert "may or may not" in trace["summary"]


@pytest.mark.parametrize("narrow", [False, True])
def test_each_search_refutes_exactly_the_unsatisfiable(narrow):
    random, outcomes = Random(0), set()
    for _ in range(20):
        clauses = [[random.choice(["", "~"]) + name for name in random.sample("pqrs", 2)] for _ in range(9)]
        lines = [Line(Source("|".join(clause), ()).formula().parts) for clause in clauses]
        satisfiable = any(
            all(any(row[each[-1]] != ("~" in each) for each in clause) for clause in clauses)
            for row in assignments("pqrs")
        )
        assert (Search(lines, Budget(10**6), narrow).refutation() is None) == satisfiable
        outcomes.add(satisfiable)
    assert outcomes == {True, False}


def test_a_counterexample_keeps_names_apart_where_it_can():
    problem = {"premises": ["Hates(Marcus, Caesar)"], "goal": "Loyal(Marcus, Caesar)"}
    assert "Marcus = d₁, Caesar = d₂" in run("resolution", problem).steps[-1].text
    problem["premises"].append("Marcus = Caesar")
    assert "Marcus and Caesar name the same object" in run("resolution", problem).steps[-1].text


@pytest.mark.parametrize(("quantifier", "entailed"), [("∃!", True), ("∃", False)])
def test_exactly_one(quantifier, entailed):
    problem = {"premises": [f"{quantifier}x P(x)", "P(A)", "P(B)"], "goal": "A = B"}
    assert result_of("resolution", problem)["entailed"] is entailed
