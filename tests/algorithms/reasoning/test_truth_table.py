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
