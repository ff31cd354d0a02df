from random import Random

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq
from scipy.spatial.distance import cdist

import steptrace
from steptrace.algorithms.clustering.umap import fuzzy
from steptrace.trace import registry
from tests.algorithms.clustering.tables import grid, slopes, smooth, table
from tests.conformance.checks import assert_sound, result_of


def strengths(distances, k):
    """One row's, from the paper's definition."""
    beyond = np.maximum(distances - min(distances[distances > 0], default=0), 0)
    if (beyond == 0).sum() >= np.log2(k):
        return beyond == 0
    return np.exp(-beyond / brentq(lambda sigma: np.exp(-beyond / sigma).sum() - np.log2(k), 1e-6, 1e6))


def test_memberships_agree_with_the_definition():
    for seed in range(10):
        random = Random(seed)
        rows, k = (grid if seed % 2 else smooth)(random, 12, 2), random.randint(2, 7)
        input = {"data": table(rows), "neighbours": k, "iterations": 2}
        if seed < 2:
            assert_sound("umap", input)
        distances, w = cdist(rows, rows).round(12), np.zeros((12, 12))
        for row in range(12):
            near = [other for other in distances[row].argsort(kind="stable") if other != row][: k - 1]
            w[row, near] = strengths(distances[row, near], k)
        assert np.array(result_of("umap", input)["memberships"]) == approx(w + w.T - w * w.T, abs=1e-6)


def test_the_curve_is_that_of_umap_learn():
    assert fuzzy.curve_for(0.1) == approx((1.576943, 0.895061), abs=1e-5)
    assert fuzzy.curve_for(0.5) == approx((0.583030, 1.334167), abs=1e-5)


def test_the_gradient_agrees_with_finite_differences(monkeypatch):
    monkeypatch.setattr(fuzzy, "SOFTENING", 0)
    weights = np.array(result_of("umap", {"data": table(smooth(Random(0), 6, 3)), "iterations": 1})["memberships"])
    graph, places = fuzzy.Graph(None, None, None, None, weights), np.array(smooth(Random(1), 6, 2))
    expected = slopes(lambda each: fuzzy.loss(graph, each, 1.5, 0.9), places)
    assert fuzzy.gradient(graph, places, 1.5, 0.9) == approx(expected, abs=1e-6)


def test_too_many_neighbours_are_refused():
    with pytest.raises(steptrace.InputError, match="only 3 rows"):
        steptrace.run("umap", {"data": table([[1], [2], [4]]), "neighbours": 4})


def test_the_first_example_ends_with_its_three_groups_apart():
    places = np.array(result_of("umap", dict(registry.algorithm("umap").example()))["embedding"])
    gaps, groups = np.linalg.norm(places[:, None] - places, axis=2), np.arange(9) // 3
    assert gaps[groups[:, None] == groups].max() < gaps[groups[:, None] != groups].min()
