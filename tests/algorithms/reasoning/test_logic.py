"""The grammar and the solver that the logic algorithms share."""

from random import Random

import pytest

from steptrace import InputError
from steptrace.algorithms.reasoning._logic.reading import read, sources
from steptrace.algorithms.reasoning._logic.satisfy import Solver
from steptrace.algorithms.reasoning._logic.source import Source
from steptrace.algorithms.reasoning._logic.syntax import Budget
from steptrace.algorithms.reasoning._logic.writing import text
from tests.samples._logic import SPELLINGS, assignments, first_order_formula, typed

PIECES = [
    *(each for spellings in SPELLINGS.values() for each in spellings),
    *"pqxyvPT01_ ()()(),.:;'\"=[]{}-<>\\$?Λ↑⊤\n\0²ı",
    *[
        "P(x)",
        "f(",
        "∀x",
        "∃y",
        "xy",
        "if ",
        " then ",
        "ıff",
        "such that",
        "all x",
        ":-",
        "!=",
        "P1,2",
        "Fx",
        "∃!",
        "∄",
        "\ud800",
    ],
]


def parsed(formula):
    return Source(formula, ("formula",)).formula()


def mangled(random):
    if random.random() < 0.4:
        return "".join(random.choices(PIECES, k=random.randint(0, 9)))
    whole = typed(random, first_order_formula(random, 2))
    place = random.randrange(len(whole))
    return whole[:place] + random.choice(PIECES) + whole[place + random.randint(0, 3) :]


def test_any_text_is_parsed_or_refused():
    random, outcomes = Random(0), set()
    for _ in range(1200):
        source = Source(mangled(random), ("formula",), commas=random.random() < 0.5)
        for method in (source.formula, source.term):
            try:
                outcomes.add(bool(text(method())))
            except InputError as error:
                outcomes.add(error.errors[0]["pointer"])
    assert outcomes == {True, "/formula"}


def test_a_printed_formula_reads_back_the_same():
    random = Random(0)
    for _ in range(100):
        formula = parsed(typed(random, first_order_formula(random, 4)))
        assert parsed(text(formula)) == formula


@pytest.mark.parametrize(
    ("formula", "meant"),
    [
        ("~p & q | r -> s <-> t", "(((¬p ∧ q) ∨ r) → s) ↔ t"),
        ("p->q->r", "p → (q → r)"),
        ("u v v", "u ∨ v"),
        ("Order or Note AND Iffy", "Order ∨ (Note ∧ Iffy)"),
        ("if p, then q", "p → q"),
        ("p if q", "q → p"),
        ("p only if q", "p → q"),
        ("p if and only if q", "p ↔ q"),
        ("(p nand q) ↓ r", "¬(¬(p ∧ q) ∨ r)"),
        ("B1,1 <=> P1,2 | P2,1", "B1,1 ↔ (P1,2 ∨ P2,1)"),
        (r"$\forall x\, \left( \neg P(x) \lor \bot \right)$", "∀x (¬P(x) ∨ ⊥)"),
        ("has-hair(x) :- cat(x), alive(x).", "(cat(x) ∧ alive(x)) → has-hair(x)"),
        ("∀x King(x) ∧ Greedy(x) ⇒ Evil(x)", "∀x ((King(x) ∧ Greedy(x)) → Evil(x))"),
        ("∀x P(x) → ∃x Q(x)", "(∀x P(x)) → (∃x Q(x))"),
        ("forall x. P(x) -> q", "∀x (P(x) → q)"),
        ("(∀x)(∃y)P(x,y)", "∀x ∃y P(x, y)"),
        ("∀aP(a) & ∃xp(x)", "(∀a P(a)) ∧ (∃x p(x))"),
        ("all x y. x != y", "∀x ∀y (x ≠ y)"),
        ("there exists x such that P(x)", "∃x P(x)"),
        ("q unless not p", "q ∨ ¬p"),
        ("q <== p", "p → q"),
        ("p ⊙ q | r", "¬(p ⊕ q) ∨ r"),
        ("R1: B[1, 1] <=> P₁,₂ | P_{2, 1}", "B[1,1] ↔ (P₁,₂ ∨ P_{2,1})"),
        ("∄x, y R(x, y)", "¬∃x ∃y R(x, y)"),
        ("∃!x P(x)", "∃x (P(x) ∧ (∀x₂ (P(x₂) → x₂ = x)))"),
    ],
)
def test_formulas_as_students_type_them(formula, meant):
    assert text(parsed(formula)) == meant


@pytest.mark.parametrize(
    ("formula", "place", "cause"),
    [
        ("p & & q", 5, "expected a formula"),
        ("p &", 4, "it ends"),
        ("p & (q | r", 5, "never closed"),
        ("(p & q]", 7, "cannot close"),
        ("P(x y)", 5, "a comma"),
        ("eats flies", 6, "join the words"),
        ("(p) = (q)", 5, "<->"),
        ("if p & q", 1, "no “then”"),
        ("p ↑ q ↑ r", 7, "add brackets"),
        ("∀x∃y Rxy", 6, r"R\(x, y\)"),
        ("∀xloves(x)", 1, "never used"),
        ("(" * 5000 + "p" + ")" * 5000, 51, "limit of 50"),
        ("∃!x " * 30 + "P(x)", 101, "limit of 100"),
        ("~" * 1900 + "p", 51, "limit of 50"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_syntax_error_points_at_its_place(formula, place, cause):
    with pytest.raises(InputError, match=rf"^at character {place}\b.*{cause}"):
        parsed(formula)


@pytest.mark.parametrize(
    ("premises", "goal", "variables"),
    [
        (["Man(Plato)", "Man(x) -> Mortal(x)"], "Mortal(who)", ["x", "who"]),
        (["Parent(Ann, Bob)", "Parent(p, c) -> Child(c, p)"], "Child(Bob, Ann)", ["p", "c"]),
        (["Man(plato)", "Man(X) -> Mortal(X)"], "Mortal(plato)", ["X"]),
        (["man(plato)", "~man(Who) | mortal(Who)"], "mortal(plato)", ["Who"]),
        (["man(Marcus)", "man(X) -> mortal(X)"], "mortal(Marcus)", ["X"]),
        (["add(0, N, N)", "add(s(X), Y, s(Z)) :- add(X, Y, Z)"], "add(0, 0, R)", ["N", "X", "Y", "Z", "R"]),
        (["likes(John, apple) -> happy(John)", "likes(John, pear)"], "happy(John)", []),
        (["P(a) -> Q(a)", "P(b)"], "Q(b)", []),
        (["On(X, Y)", "On(X, Y) -> Above(X, Y)"], "Above(X, Y)", []),
    ],
)
def test_the_style_of_the_facts_tells_variables_from_constants(premises, goal, variables):
    assert read(sources("premises", premises), sources("goal", [goal])).variables == variables


def test_the_solver_agrees_with_brute_force():
    random, rows, outcomes = Random(0), assignments(range(1, 8)), set()
    models = [{name if true else -name for name, true in row.items()} for row in rows]
    for _ in range(60):
        clauses = [[random.choice([-1, 1]) * each for each in random.sample(range(1, 8), 3)] for _ in range(34)]
        solver = Solver(Budget(10**6))
        for _ in range(7):
            solver.variable()
        for clause in clauses:
            solver.add(list(clause))
        good, found = [model for model in models if not any(map(model.isdisjoint, clauses))], solver.solve()
        assert found in good if good else found is None
        outcomes.add(bool(good))
    assert outcomes == {True, False}
