from random import Random

import numpy as np
import pytest
from pytest import approx

import steptrace
from steptrace.algorithms.clustering.pca.work import Problem
from steptrace.algorithms.common.components import principal_components
from steptrace.inputs.validation import validate
from steptrace.trace.flow import answer
from tests.algorithms.clustering.tables import grid, smooth, table
from tests.conformance.checks import assert_sound, result_of
from tests.samples.pca import peer


def test_it_diagonalises_numpys_covariance():
    for seed in range(30):
        random = Random(seed)
        rows, ddof, standardise = grid(random, random.choice((2, 5, 40)), random.randint(1, 4)), seed % 2, seed % 3 == 0
        input = {"data": table(rows), "standardise": standardise, "variance": ["population", "sample"][ddof]}
        if seed < 4:
            assert_sound("pca", input)
        found, x = result_of("pca", input), np.array(rows) - np.mean(rows, axis=0)
        if standardise:
            x /= np.where(np.ptp(x, axis=0) > 0, x.std(axis=0, ddof=ddof), 1)
        covariance, v = x.T @ x / (len(x) - ddof), np.array(found["components"])
        assert found["eigenvalues"] == approx(np.linalg.eigvalsh(covariance)[::-1], abs=1e-9)
        assert v.T @ np.diag(found["eigenvalues"]) @ v == approx(covariance, abs=1e-9)
        assert v @ v.T == approx(np.eye(len(v)), abs=1e-9)
        assert np.array(found["projected"]) == approx(x @ v.T, abs=1e-9)
        assert (v.max(axis=1) >= -v.min(axis=1) - 1e-9).all()


def test_a_fitted_projection_moves_new_rows_as_scikit_learn_does():
    rows = smooth(Random(0), 20, 3)
    data = validate(Problem, {"data": table(rows)}).dataset
    fitted, expected = answer(principal_components(data, 2)), np.array(peer({"data": table(rows), "components": 2})[2])
    assert fitted.dataset(data.take([3, 7])).floats == approx(expected[[3, 7]])
    assert [x.f for x in fitted.row(data.row(5))] == approx(expected[5])


@pytest.mark.parametrize(
    ("matrix", "texts"),
    [
        ([[2, 1], [1, 1]], ["(3 + √5)/2", "(3 − √5)/2"]),
        ([[2, 1, 1], [1, 2, 1], [1, 1, 2]], ["4", "1", "1"]),
        ([[2, 1, 0], [1, 2, 1], [0, 1, 2]], ["2 + √2", "2", "2 − √2"]),
        ([["1/3"] * 4] * 4, ["4/3", "0", "0", "0"]),
    ],
)
def test_eigenvalues_are_exact(matrix, texts):
    assert [x["text"] for x in assert_sound("pca", {"covariance": matrix})["result"]["eigenvalues"]] == texts


def test_eigenvalues_alone():
    assert assert_sound("pca", {"eigenvalues": [1, 6, 3]})["result"]["explained"][0]["exact"] == "3/5"


@pytest.mark.parametrize(
    ("input", "words"),
    [
        ({}, "exactly one"),
        ({"covariance": [[1, 2], [3, 4]]}, "symmetric"),
        ({"covariance": [[1, 2], [2, 1]]}, "cannot be negative"),
        ({"data": table([[1, 2]])}, "at least 2 rows"),
        ({"data": table([[1], [2]]), "components": 2}, "only 1 feature"),
    ],
)
def test_refusals(input, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("pca", input)


@pytest.mark.parametrize(("retain", "kept"), [(0.4, 1), ("90%", 3), (0.91, 4), (1, 4)])
def test_retain_keeps_the_fewest_components_that_reach_it(retain, kept):
    assert result_of("pca", {"eigenvalues": [4, 3, 2, 1, 0], "retain": retain})["kept"] == kept


def test_retain_trims_the_projection():
    found = result_of("pca", {"data": {"columns": ["x", "y"], "rows": [[1, 2], [2, 4], [4, 7]]}, "retain": 0.9})
    assert len(found["components"]) == len(found["projected"][0]) == 1


def test_a_surd_eigenvalue_has_its_exact_component():
    trace = assert_sound("pca", {"covariance": [[2, 1, 0], [1, 2, 1], [0, 1, 2]]})
    assert [x["text"] for x in trace["result"]["components"][0]] == ["1/2", "√2/2", "1/2"]


def test_standardised_features_are_not_called_unscaled():
    data = {"columns": ["x", "y"], "rows": [[1, 200], [2, 900], [4, 700]]}
    for standardise in (False, True):
        conventions = steptrace.run("pca", {"data": data, "standardise": standardise}).record()["conventions"]
        assert any("silences" in each["text"] for each in conventions) != standardise


def test_a_large_offset_changes_nothing_after_scaling():
    rows = [[1, 3, 0], [2, 4, 2], [0, 0, 0], [3, 3, 3], [3, 5, 2], [1, 0, 4]]
    near, far = (
        result_of("pca", {"data": [[x + offset for x in row] for row in rows], "scale": "z-score"})["projected"]
        for offset in (0, 10**12)
    )
    assert far == [pytest.approx(row) for row in near]


def test_an_eigenvalue_follows_from_a_wrong_covariance():
    """C is [[2.5, 2], [2, 2.5]], so its larger eigenvalue is 2.5 plus the covariance."""
    input = {"data": {"columns": ["x", "y"], "rows": [[1, 2], [2, 1], [3, 4], [4, 3], [5, 5]]}}
    answers = {"covariance/1/2": 1.2, "result/eigenvalues/0": 3.7, "explained/1": 0.74}
    marks = steptrace.check("pca", input, answers)["marks"]
    assert [marks[id]["verdict"] for id in answers] == ["wrong", "follows", "follows"]
