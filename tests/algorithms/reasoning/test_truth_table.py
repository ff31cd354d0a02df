from random import Random

import pytest

from steptrace import InputError
from tests.conformance.checks import assert_sound, result_of
from tests.samples._logic import assignments, formula, typed, value


def letters(tree):
    return {tree} if isinstance(tree, str) else set().union(*map(letters, tree[1:]))


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_brute_force(seed):
    random = Random(seed)
    claim, *premises = trees = [formula(random, lambda _: random.choice("pqrs"), 3) for _ in range(1 + seed % 3)]
    input = {"formula": typed(random, claim), "premises": [typed(random, each) for each in premises]}
    values = [value(claim, row) for row in assignments(letters(claim))]
    rows = assignments(sorted(letters(("and", *trees))))
    against = [row for row in rows if all(value(each, row) for each in premises) and not value(claim, row)]
    assert result_of("truth-table", input) == {
        "kind": "tautology" if all(values) else "contingent" if any(values) else "contradiction",
        "models": sum(values),
        "entailed": not against if premises else None,
        "counterexample": against[0] if against else None,
    }


@pytest.mark.parametrize(
    ("formula", "kind", "models"),
    [
        ("p | T", "tautology", 2),
        ("p & F", "contradiction", 0),
        ("S | T", "contingent", 3),
        ("false", "contradiction", 0),
    ],
)
def test_truth_values(formula, kind, models):
    result = assert_sound("truth-table", {"formula": formula})["result"]
    assert (result["kind"], result["models"]) == (kind, models)


def test_twenty_variables_are_counted_and_sixty_are_refused():
    names = [f"p{place}" for place in range(60)]
    assert result_of("truth-table", {"formula": " | ".join(names[:20])})["models"] == 2**20 - 1
    with pytest.raises(InputError, match="60 variables"):
        result_of("truth-table", {"formula": " | ".join(names)})


def test_an_atom_with_constant_arguments_is_one_variable():
    problem = {"premises": ["B(1, 1) <=> P(1, 2) | P(2, 1)", "B(1,1)"], "formula": "P(1,2)"}
    assert_sound("truth-table", problem)
    assert result_of("truth-table", problem)["counterexample"] == {"B(1, 1)": True, "P(1, 2)": False, "P(2, 1)": True}


@pytest.mark.parametrize("formula", ["P(x)", "p(q) & q", "p = q", "forall x p"])
def test_what_is_not_propositional_is_refused(formula):
    with pytest.raises(InputError, match="cannot hold"):
        result_of("truth-table", {"formula": formula})
