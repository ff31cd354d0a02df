from random import Random

import numpy as np
import pytest

import steptrace
from tests.conformance.checks import assert_sound, result_of
from tests.samples.kernel import peer


def check_one(random, sound):
    size = random.choice((1, 2, 2, 3, 25))
    x, z = ([random.choice((0, 1, -2, 0.5, 3)) for _ in range(size)] for _ in range(2))
    input = {
        "x": x,
        "z": z,
        "kernel": random.choice(("linear", "polynomial", "polynomial", "rbf")),
        "degree": random.randint(1, 4),
        "constant": random.choice((0, 1, 2.5, -1)),
        "gamma": random.choice((1, 0.5, 3)),
    }
    result = result_of("kernel", input)
    assert result["value"] == pytest.approx(peer(input))
    if result["mapped_x"]:
        assert np.dot(result["mapped_x"], result["mapped_z"]) == pytest.approx(result["value"], abs=1e-9)
    if sound:
        assert_sound("kernel", input)


def test_it_agrees_with_scikit_learn():
    random = Random(0)
    for turn in range(60):
        check_one(random, turn % 3 == 0)


def test_the_feature_map_keeps_its_roots():
    result = steptrace.run("kernel", {"x": [2, 1], "z": [1, 3], "kernel": "polynomial", "constant": 0}).result
    assert [each["text"] for each in result["mapped_x"]] == ["4", "2√2", "1"]


def test_vectors_of_two_lengths_are_refused():
    with pytest.raises(steptrace.InputError, match="z has length 1"):
        steptrace.run("kernel", {"x": [1, 2], "z": [1]})


def test_a_bare_number_is_a_vector_of_one():
    assert result_of("kernel", {"x": 2, "z": 3, "kernel": "polynomial"})["value"] == 49
