from fractions import Fraction
from itertools import product
from random import Random

import pytest

import steptrace
from tests.conformance.checks import assert_sound


def check_one(random, sound):
    """The oracle counts equally likely worlds: a ticket for the hypothesis, and a die for each observation."""
    tickets = {name: random.randint(name == "a", 3) for name in "abcdef"[: random.choice((2, 3, 6))]}
    count, size = random.randint(1, 3), sum(tickets.values())
    faces = {name: [random.randint(0, 4) for _ in range(count)] for name in tickets}
    worlds = {
        name: n * sum(all(map(int.__lt__, dice, faces[name], strict=True)) for dice in product(range(4), repeat=count))
        for name, n in tickets.items()
    }
    input = {
        "priors": {name: f"{n}/{size}" for name, n in tickets.items()},
        "likelihoods": {name: [n / 4 for n in own] if count > 1 else own[0] / 4 for name, own in faces.items()},
    }
    result, seen = (
        assert_sound("bayes-rule", input)["result"] if sound else steptrace.run("bayes-rule", input).result,
        sum(worlds.values()),
    )
    assert Fraction(result["evidence"]["exact"]) == Fraction(seen, size * 4**count)
    if not seen:
        assert result["posteriors"] is result["prediction"] is None
        return
    assert {name: Fraction(p["exact"]) * seen for name, p in result["posteriors"].items()} == worlds
    assert (result["tied"] or [result["prediction"]]) == [
        name for name in worlds if worlds[name] == max(worlds.values())
    ]


def test_it_agrees_with_counting_worlds():
    random = Random(0)
    for turn in range(50):
        check_one(random, turn % 3 == 0)


@pytest.mark.parametrize(
    ("prior", "likelihoods", "words"),
    [
        (0.3, {"a": 1, "b": 1}, "add up to 0.8"),
        (0.5, {"a": 1}, "nothing for “b”"),
        (0.5, {"a": 1, "c": 1}, "no hypothesis “c”"),
        (0.5, {"a": 1, "b": [1, 1]}, "every observation"),
    ],
)
def test_refusals(prior, likelihoods, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("bayes-rule", {"priors": {"a": 0.5, "b": prior}, "likelihoods": likelihoods})


def test_a_prior_that_is_left_out_takes_the_rest():
    result = assert_sound("bayes-rule", {"priors": {"ill": 0.01}, "likelihoods": {"ill": 0.9, "well": 0.05}})["result"]
    assert result["posteriors"]["ill"]["exact"] == "2/13"
