from random import Random

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn import metrics

import steptrace
from tests.algorithms.clustering.tables import grid, table
from tests.conformance.checks import assert_sound, result_of


def test_it_agrees_with_scikit_learn():
    for seed in range(14):
        random = Random(seed)
        rows, metric = (
            grid(random, random.choice((5, 9, 45)), random.randint(1, 3)),
            random.choice(("euclidean", "manhattan")),
        )
        labels, truth = [0, 1, *random.choices(range(3), k=len(rows) - 2)], random.choices("abc", k=len(rows))
        input = {"data": table(rows), "labels": labels, "truth": truth, "metric": metric}
        if seed < 2:
            assert_sound("cluster-quality", input)
        found, x = result_of("cluster-quality", input), np.array(rows)
        distances = cdist(x, x, metric.replace("manhattan", "cityblock"))
        assert list(found["silhouettes"].values()) == approx(
            metrics.silhouette_samples(distances, labels, metric="precomputed"), abs=1e-9
        )
        wss = sum(x[np.equal(labels, each)].var(axis=0).sum() * labels.count(each) for each in set(labels))
        assert [found["wss"], found["bss"]] == approx([wss, x.var(axis=0).sum() * len(x) - wss], abs=1e-9)
        assert found["rand"] == approx(metrics.rand_score(truth, labels))
        assert found["purity"] == approx(metrics.cluster.contingency_matrix(truth, labels).max(axis=0).sum() / len(x))


def test_what_is_undefined_is_null():
    found = assert_sound("cluster-quality", {"data": table([[1]]), "labels": ["a"], "truth": ["b"]})["result"]
    assert (found["silhouette"], found["rand"], found["purity"]["exact"]) == (None, None, "1")


def test_labels_may_be_a_column_which_is_then_no_feature():
    found = result_of("cluster-quality", {"data": table([[0, 1], [2, 1], [9, 50]]), "labels": "x1"})
    assert found["silhouettes"]["1"] == approx(7 / 9)


@pytest.mark.parametrize(
    ("input", "words"),
    [
        ({"labels": [1]}, "alone"),
        ({"labels": [1], "truth": [1, 2]}, "length"),
        ({"labels": [1], "data": table([[1], [2]])}, "length"),
    ],
)
def test_refusals(input, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("cluster-quality", input)
