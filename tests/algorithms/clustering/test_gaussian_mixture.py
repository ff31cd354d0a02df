from random import Random

import numpy as np
import pytest
from pytest import approx

import steptrace
from tests.algorithms.clustering.tables import grid, smooth, table
from tests.conformance.checks import assert_sound, result_of
from tests.samples.gaussian_mixture import peer


def test_it_agrees_with_scikit_learn():
    for seed in range(12):
        random, tied = Random(seed), seed % 2
        rows = (grid if tied else smooth)(random, 30, random.randint(1, 3))
        input = {
            "data": table(rows),
            "means": rows[:2],
            "covariances": [4, 3],
            "weights": [0.3, 0.7],
            "iterations": random.randint(1, 4),
            "regularise": 0.01 * tied,
        }
        if seed < 2:
            assert_sound("gaussian-mixture", input)
        found = result_of("gaussian-mixture", input)
        for field, expected in zip(("means", "covariances", "weights", "log_likelihood"), peer(input), strict=True):
            assert np.array(found[field]) == approx(np.array(expected), abs=1e-8)


def test_the_three_outcomes():
    input = {"data": table([[1], [2], [3], [20], [22]]), "means": [1, 19], "covariances": [1, 1]}
    assert result_of("gaussian-mixture", input)["outcome"] == "converged"
    assert result_of("gaussian-mixture", {**input, "iterations": 1})["outcome"] == "stopped"
    collapsed = assert_sound("gaussian-mixture", {**input, "data": table([[1], [2], [3], [20.1], [20.1]])})["result"]
    assert (collapsed["outcome"], collapsed["log_likelihood"]["special"]) == ("collapsed", "infinity")


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"weights": [0.5, 0.6]}, "add up"),
        ({"covariances": [1]}, "one for each"),
        ({"covariances": [1, [[1, 2], [2, 1]]]}, "positive definite"),
        ({}, "never varies"),
    ],
)
def test_refusals(more, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("gaussian-mixture", {"data": table([[1, 5], [2, 5], [4, 5]]), "k": 2, **more})
