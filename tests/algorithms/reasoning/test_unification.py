import re
from itertools import product
from random import Random

import pytest

from steptrace import InputError
from tests.conformance.checks import assert_sound, result_of

GROUND = ["A", "B", "f(A)", "f(B)", "f(f(A))", "g(A, A)", "g(A, B)"]


def term(random, depth):
    if depth == 0 or random.random() < 0.55:
        return random.choice("xyzxyzAB")
    return random.choice(["f({})", "f({})", "g({}, {})"]).format(term(random, depth - 1), term(random, depth - 1))


def applied(text, bindings):
    return re.sub("[xyz]", lambda found: bindings.get(found[0], found[0]), text)


@pytest.mark.parametrize("seed", range(60))
def test_the_unifier_unifies_and_every_other_is_a_case_of_it(seed):
    random = Random(seed)
    left, right = (f"P({term(random, 2)}, {term(random, 2)})" for _ in range(2))
    result = result_of("unification", {"left": left, "right": right})
    trials = (dict(zip("xyz", values, strict=True)) for values in product(GROUND, repeat=3))
    others = [each for each in trials if applied(left, each) == applied(right, each)]
    if result["unifiable"]:
        found = result["substitution"]
        assert applied(left, found) == applied(right, found) == result["unified"]
        assert all(applied(found[name], other) == other[name] for other in others for name in found)
    else:
        assert not others


@pytest.mark.parametrize(
    ("left", "right", "options", "substitution"),
    [
        ("P(a)", "P(b)", {}, {"a": "b"}),
        ("P(a)", "P(b)", {"variables": []}, None),
        ("p(X, b)", "p(a, Y).", {"variables": ["X", "Y"]}, {"X": "a", "Y": "b"}),
        ("Knows(John, x)", "Knows(x, Liz)", {}, None),
        ("Knows(John, x)", "Knows(x, Liz)", {"standardise": True}, {"x₂": "John", "x": "Liz"}),
        ("~P(x)", "¬P(A)", {}, {"x": "A"}),
        ("~P(x)", "P(A)", {}, None),
        ("P(_, A)", "P(B, _)", {}, {"_₁": "B", "_₂": "A"}),
        ("P(x)", "P(x, y)", {}, None),
    ],
)
def test_readings(left, right, options, substitution):
    trace = assert_sound("unification", {"left": left, "right": right, **options})
    assert trace["result"]["substitution"] == substitution


def test_the_other_reading_is_stated():
    trace = assert_sound("unification", {"left": "P(a, x)", "right": "P(b, y)"})
    assert "a cannot match b" in trace["conventions"][0]["text"]


def test_terms_that_double_are_refused():
    left, right = (", ".join(each.format(n, n + 1) for n in range(60)) for each in ("x{1}", "g(x{0}, x{0})"))
    with pytest.raises(InputError, match="past the limit"):
        result_of("unification", {"left": f"f({left})", "right": f"f({right})"})
