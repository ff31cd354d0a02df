from itertools import product
from random import Random

import pytest

from steptrace import InputError
from tests.conformance.checks import assert_sound, result_of
from tests.samples._logic import first_order_formula, typed, value


def worlds(domain):
    def tables(arity, values):
        places = list(product(domain, repeat=arity))
        return [dict(zip(places, each, strict=True)) for each in product(values, repeat=len(places))]

    for each in product(tables(1, [False, True]), tables(2, [False, True]), tables(1, domain), domain):
        yield dict(zip("PRfA", each, strict=True))


def meaning_of(world):
    meaning = dict(world["constants"])
    for name, entries in world["functions"].items():
        meaning[name] = {tuple(entry["arguments"]): entry["value"] for entry in entries}
    for name, true in world["predicates"].items():
        meaning[name] = {each: list(each) in true for each in product(world["domain"], repeat=1 + (name == "R"))}
    return meaning


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_every_small_world(seed):
    random = Random(seed)
    premise, claim = first_order_formula(random, 3), first_order_formula(random, 3)
    input = {"premises": [typed(random, premise)], "formula": typed(random, claim), "domain": 2}
    refutes = ("and", premise, ("not", claim))
    size = next((n for n in (1, 2) if any(value(refutes, each, range(n)) for each in worlds(range(n)))), None)
    result = result_of("first-order", input)
    assert result["holds"] == (size is None)
    if size:
        world = result["counterexample"]
        assert world["size"] == size
        assert value(refutes, meaning_of(world), world["domain"])


def test_a_small_search_is_never_called_a_proof():
    input = {"formula": "∀x ∀y ∀z ∀w (x=y | x=z | x=w | y=z | y=w | z=w)"}
    trace = assert_sound("first-order", input)
    assert trace["result"]["holds"]
    assert "not a proof" in trace["summary"]
    assert "valid" not in trace["summary"] + "".join(step["text"] for step in trace["steps"])
    assert result_of("first-order", {**input, "domain": 4})["counterexample"]["size"] == 4


def test_the_worlds_are_counted():
    input = {"premises": ["∀x ∃y R(x, y)"], "formula": "∃y ∀x R(x, y)"}
    text = assert_sound("first-order", input)["steps"][2]["text"]
    assert "16 ways" in text
    assert "9 of them" in text
    assert "false in 2 of" in text


def test_a_very_wide_predicate():
    atom = f"P({','.join('x' * 700)})"
    assert assert_sound("first-order", {"premises": [f"∀x {atom}"], "formula": f"∃x {atom}"})["result"]["holds"]
    with pytest.raises(InputError, match="Set domain to 1"):
        result_of("first-order", {"premises": ["∃x ∃y x != y"], "formula": atom.replace("x", "A")})
