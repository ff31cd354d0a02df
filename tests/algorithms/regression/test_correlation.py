from random import Random

import numpy as np
import pytest

import steptrace
from tests.conformance.checks import assert_sound, result_of


def check(seed, sound):
    random = Random(seed)
    size, sample = random.choice((2, 3, 6, 40)), random.random() < 0.5
    x, y = ([random.randint(0, top) / 10 for _ in range(size)] for top in random.choices((0, 2, 30, 30), k=2))
    input = {"x": x, "y": y, "variance": "sample" if sample else "population"}
    result = result_of("correlation", input)
    assert result["covariance"] == pytest.approx(np.cov(x, y, ddof=sample)[0, 1])
    assert result["r"] == (pytest.approx(np.corrcoef(x, y)[0, 1]) if np.ptp(x) and np.ptp(y) else None)
    if sound:
        assert_sound("correlation", input)


def test_it_agrees_with_numpy():
    for seed in range(60):
        check(seed, seed < 20)


def test_a_large_offset_loses_nothing():
    input = {"x": [10**15 + x for x in (1, 2, 3, 4, 5)], "y": [3, 7, 5, 11, 9]}
    assert assert_sound("correlation", input)["result"]["r"]["exact"] == "4/5"


@pytest.mark.parametrize(("y", "words"), [([1], "at least two"), ([1, 2], "length 2")])
def test_refusals(y, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("correlation", {"x": [1], "y": y})


def test_huge_values_do_not_overflow():
    assert result_of("correlation", {"x": [0, 1e90], "y": [1e90, 0]})["r"] == pytest.approx(-1)
