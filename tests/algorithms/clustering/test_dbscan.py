from random import Random

import numpy as np
from sklearn.cluster import DBSCAN

from tests.algorithms.clustering.tables import grid, places, table
from tests.conformance.checks import assert_sound, result_of


def test_tenths_agree_with_scikit_learn_on_whole_numbers():
    for seed in range(24):
        random = Random(seed)
        rows, metric = (
            grid(random, random.choice((1, 9, 60)), random.randint(1, 3), 9),
            random.choice(("euclidean", "manhattan", "chebyshev")),
        )
        eps, least = random.randint(1, 3), random.randint(1, 5)
        input = {"data": table(rows), "eps": eps / 10, "min_points": least, "metric": metric}
        found = assert_sound("dbscan", input)["result"] if seed < 4 else result_of("dbscan", input)
        model = DBSCAN(eps + 1e-9, min_samples=least, metric=metric).fit(np.rint(10 * np.array(rows)))
        groups = [np.flatnonzero(model.labels_ == label).tolist() for label in range(-1, model.labels_.max() + 1)]
        assert places([found["core"], found["noise"]]) == [model.core_sample_indices_.tolist(), groups[0]]
        assert places(found["clusters"]) == sorted(groups[1:])


def test_the_boundary_is_exact():
    rows = [[0, 0], [10**9, 1], [-(10**9), 0]]
    assert result_of("dbscan", {"data": table(rows), "eps": 10**9, "min_points": 2})["noise"] == ["2"]
    assert result_of("dbscan", {"data": table([[0, 0], [1, 3]]), "eps": "sqrt(10)", "min_points": 2})["noise"] == []
    rows = [[10**9 + tenth / 10] for tenth in range(50)]
    assert len(result_of("dbscan", {"data": table(rows), "eps": 0.1, "min_points": 3})["core"]) == 48


def test_hamming_keeps_text_columns():
    rows = [["red", "big"], ["red", "small"], ["blue", "tiny"]]
    assert assert_sound("dbscan", {"data": table(rows), "eps": 1, "min_points": 2, "metric": "hamming"})["result"][
        "noise"
    ] == ["3"]
