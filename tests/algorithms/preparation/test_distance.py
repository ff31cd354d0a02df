import math
from random import Random

import pytest
from scipy.spatial import distance
from scipy.stats import entropy

import steptrace
from tests.algorithms.preparation.lists import said
from tests.conformance.checks import result_of

ORACLES = {
    "euclidean": distance.euclidean,
    "squared-euclidean": distance.sqeuclidean,
    "manhattan": distance.cityblock,
    "chebyshev": distance.chebyshev,
    "minkowski": lambda x, y: distance.minkowski(x, y, 3),
    "cosine": distance.cosine,
    "hamming": lambda x, y: distance.hamming(x, y) * len(x),
    "jaccard": lambda x, y: 1 - len(set(x) & set(y)) / len(set(x) | set(y)),
    "kl": lambda x, y: entropy(x, y, base=2),
    "jensen-shannon": lambda x, y: distance.jensenshannon(x, y, 2) ** 2,
}


def measured(x, y, metric):
    return result_of("distance", {"x": x, "y": y, "metric": metric, "p": 3})["distance"]


@pytest.mark.parametrize("metric", ORACLES)
def test_distances_match_scipy(metric):
    random = Random(2)
    cells = (0, 1, 2, 2, 3.5) if metric in ("kl", "jensen-shannon") else (-2, 0, 0.1, 1, 3, 3)
    for size in (0, 1, 1, 2, 2, 3, 4, 6, 15):
        x, y = ([random.choice((2, 5)), *random.choices(cells, k=size)] for _ in "xy")
        expected = ORACLES[metric](x, y)
        assert measured(x, y, metric) == (None if math.isinf(expected) else pytest.approx(expected, abs=1e-12))
        assert measured(x, x, metric) == 0


def test_tiny_distances_are_not_lost_to_cancelling():
    x, y = [0.5, 0.5], [0.500000001, 0.499999999]
    assert measured(x, y, "kl") == pytest.approx(2e-18 / math.log(2), rel=1e-6, abs=0)
    x, y = [1, 2, 3], [1, 2, 3.000001]
    assert measured(x, y, "cosine") == pytest.approx(5e-12 / 14**2 / 2, rel=1e-5, abs=0)
    assert "almost the same way" in said("distance", x=x, y=y, metric="cosine")


def test_tan_compares_binary_vectors():
    words = said("distance", x="1000000000", y="0000001001", metric="jaccard")
    assert "the similarity is 0." in words
    assert "matches too, is 7/10" in words


def test_spellings_of_one_number_match():
    assert measured(["1/2", "Red", "007"], [0.5, "red", 7], "hamming") == 1
    assert measured(["1/2", 3], ["50%", 3.0], "jaccard") == 0
    assert measured("karolin", "kathrin", "hamming") == 3


def test_a_power_alone_means_minkowski():
    assert "Minkowski distance is about 6.153" in said("distance", x=[22, 1, 42, 10], y=[20, 0, 36, 8], p=3)


def test_answers_that_are_no_number_say_why():
    assert "0/0" in said("distance", x=[0, 0], y=[1, 2], metric="cosine")
    assert "0/0" in said("distance", x=[], y=[], metric="jaccard")
    assert "y rules out" in said("distance", x=[0.5, 0.5], y=[1, 0], metric="kl")


@pytest.mark.parametrize(
    ("x", "metric", "cause"),
    [([1], "euclidean", "length 2"), ([0.5, 0.6], "kl", "add up to 1.1"), ([-1, 2], "kl", "cannot be negative")],
)
def test_refusals_name_their_cause(x, metric, cause):
    with pytest.raises(steptrace.InputError, match=cause):
        measured(x, [0.5, 0.5], metric)
