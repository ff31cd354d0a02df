from random import Random

from tests.conformance.checks import result_of


def test_scaled_timestamps_keep_their_ties():
    for seed in (1, 17, 18, 22):
        random = Random(seed)
        tenths, query, k = [random.randrange(20) for _ in range(90)], random.randrange(5, 15), random.randint(20, 60)
        rows = [[(17_000_000_000 + tenth) / 10, "ab"[row % 2]] for row, tenth in enumerate(tenths)]
        found = result_of("knn", {"data": rows, "query": (17_000_000_000 + query) / 10, "k": k, "scale": "z-score"})
        nearest = sorted((abs(tenth - query), row) for row, tenth in enumerate(tenths, 1))[:k]
        assert found["neighbours"] == [str(row) for _, row in nearest]


def test_a_long_scaled_column_can_be_summed_and_taken_from():
    rows = [[row, row % 7, "ab"[row < 20]] for row in range(60)]
    assert result_of("perceptron", {"data": rows, "query": [59, 3], "scale": "min-max"})["prediction"] == "a"
    for algorithm in ("lda", "naive-bayes"):
        input = {"data": rows, "model": {"algorithm": algorithm}, "folds": 3, "stratify": True}
        assert result_of("cross-validation", input | {"scale": "z-score"}) == result_of("cross-validation", input)
