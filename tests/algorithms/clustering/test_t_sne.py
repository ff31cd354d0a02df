from random import Random

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold._t_sne import _joint_probabilities, _kl_divergence

import steptrace
from steptrace.algorithms.clustering.t_sne.affinities import divergence, gradient
from tests.algorithms.clustering.tables import grid, slopes, smooth, table
from tests.conformance.checks import assert_sound, result_of


def test_affinities_and_kl_agree_with_scikit_learn():
    for seed in range(8):
        random = Random(seed)
        rows, perplexity = (grid if seed % 2 else smooth)(random, 12, 3), random.choice((2.5, 4, 7))
        input = {"data": table(rows), "perplexity": perplexity, "iterations": 3}
        if seed < 2:
            assert_sound("t-sne", input)
        found = result_of("t-sne", input)
        p = squareform(found["affinities"])
        assert p == approx(_joint_probabilities(squareform(pdist(rows, "sqeuclidean")), perplexity, 0), abs=2e-5)
        assert found["kl"] == approx(_kl_divergence(np.ravel(found["embedding"]), p, 1, 12, 2)[0])


def test_the_gradient_agrees_with_finite_differences():
    p = np.array(result_of("t-sne", {"data": table(smooth(Random(0), 6, 3)), "iterations": 1})["affinities"])
    places = np.array(smooth(Random(1), 6, 2))
    assert gradient(p, places) == approx(slopes(lambda each: divergence(p, each), places), abs=1e-7)


def test_two_groups_part_from_a_random_start():
    rows = [[x + 30 * (i % 2) for x in row] for i, row in enumerate(smooth(Random(0), 16, 4))]
    places = result_of("t-sne", {"data": table(rows), "start": "random", "iterations": 200})["embedding"]
    nearest = squareform(pdist(places)).argsort(axis=1)[:, 1:5]
    assert (nearest % 2 == np.arange(16)[:, None] % 2).all()


@pytest.mark.parametrize(
    ("more", "words"), [({"perplexity": 3}, "less than the 3"), ({"start": [[0, 0]]}, "each of the 3")]
)
def test_refusals(more, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("t-sne", {"data": table([[1], [2], [4]]), **more})


def test_a_twin_has_the_full_height_of_the_bell():
    trace = assert_sound("t-sne", {"data": [[5, 6], [5, 6], [1, 2], [4, 9], [0, 7]], "iterations": 1})
    assert trace["steps"][1]["calculations"][2]["text"].startswith("p((5, 6) | (5, 6)) ≈ 1/")


@pytest.mark.parametrize("id", ["t-sne", "umap"])
def test_no_iterations_leave_the_given_map(id):
    start = [[0, 0], [2, 1], [1, -1], [1, 0]]
    given = {"data": table([[0, 0], [1, 0], [0, 2], [4, 3]]), "start": start, "iterations": 0}
    assert_sound(id, given)
    assert result_of(id, given)["embedding"] == start
