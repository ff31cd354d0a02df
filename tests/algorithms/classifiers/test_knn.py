from collections import Counter
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import steptrace
from steptrace.algorithms.common.examples import EIGHT_POINTS, table_of
from tests.conformance.checks import assert_sound, result_of

EXACT = {
    "euclidean": lambda gaps: sum(gap**2 for gap in gaps),
    "squared-euclidean": lambda gaps: sum(gap**2 for gap in gaps),
    "manhattan": sum,
    "chebyshev": max,
    "minkowski": lambda gaps: sum(gap**3 for gap in gaps),
    "hamming": lambda gaps: sum(map(bool, gaps)),
}


def test_the_answer_goes_pass_fail_pass():
    trace = assert_sound("knn", {"data": EIGHT_POINTS, "query": [5, 5], "k": [1, 3, 5]})
    assert [step["kind"] for step in trace["steps"]] == ["sort-distances", "vote", "vote", "vote", "decide"]
    assert trace["result"]["by_k"] == {"1": "pass", "3": "fail", "5": "pass"}
    assert "pass, fail, pass" in trace["steps"][-1]["text"]
    rings = [step["frames"][0]["add"][0] for step in trace["steps"][1:4]]
    assert [ring["r"] for ring in rings] == pytest.approx([1, 2, 8**0.5])


def test_a_tied_vote_has_no_winner():
    result = result_of("knn", {"data": EIGHT_POINTS, "query": [5, 5], "k": 2})
    assert (result["prediction"], result["tied"]) == (None, ["pass", "fail"])


@pytest.mark.parametrize("metric", EXACT)
def test_neighbours_match_exact_brute_force_on_data_full_of_ties(metric):
    random = Random(metric)
    for round in range(12):
        size, offset = random.choice((3, 9, 150)), random.choice((0, 10**7))
        tenths = [[random.randint(1, 9), random.randint(1, 9), 4] for _ in range(size + 1)]
        query, *points = [[(offset + cell) / 10 for cell in row] for row in tenths]
        labels, k = random.choices("abc"[: random.randint(1, 3)], k=size), random.randint(1, min(size, 15))
        data = {"columns": list("xyzt"), "rows": [[*point, label] for point, label in zip(points, labels, strict=True)]}
        keys = [
            EXACT[metric]([Fraction(abs(a - b)) for a, b in zip(row, tenths[0], strict=True)]) for row in tenths[1:]
        ]
        nearest = sorted(range(size), key=keys.__getitem__)[:k]
        votes = Counter(labels[row] for row in nearest)
        top = [label for label in dict.fromkeys(labels) if votes[label] == max(votes.values())]
        input = {"data": data, "query": query, "k": k, "metric": metric, "p": 3}
        result = assert_sound("knn", input)["result"] if round < 3 else result_of("knn", input)
        assert result["neighbours"] == [str(row + 1) for row in nearest]
        assert (result["tied"] or [result["prediction"]]) == top


@pytest.mark.parametrize("scale", ["none", "z-score", "min-max"])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_weighted_answers_match_scikit_learn(scale, metric):
    random = np.random.default_rng(1)
    x, y, query = random.normal(size=(40, 3)).round(4) * [1, 64, 1], random.integers(0, 3, 40), [0.1, 7.5, 0.3]
    data = {"columns": list("abcy"), "rows": [[*row, int(label)] for row, label in zip(x.tolist(), y, strict=True)]}
    scalers = {"none": [], "z-score": [StandardScaler()], "min-max": [MinMaxScaler()]}[scale]
    for task, peer, read in (
        ("classify", KNeighborsClassifier, int),
        ("regress", KNeighborsRegressor, lambda x: x["value"]),
    ):
        input = {
            "data": data,
            "query": query,
            "k": 5,
            "weights": "inverse",
            "scale": scale,
            "metric": metric,
            "task": task,
        }
        expected = make_pipeline(*scalers, peer(5, weights="distance", metric=metric)).fit(x, y).predict([query])[0]
        assert read(assert_sound("knn", input)["result"]["prediction"]) == pytest.approx(expected)


def test_it_notices_a_feature_that_swamps_the_rest():
    trace = steptrace.run("knn", steptrace.trace.registry.algorithm("knn").example("income-swamps-age"))
    step = next(step for step in trace.steps if step.kind == "feature-swamps")
    assert (trace.result["prediction"], step.facts["scaled_prediction"]) == ("no", "yes")
    assert "34000" in step.text and "37" in step.text


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"k": 9}, "k is 9, but there are only 8 rows"),
        ({"query": [0, 0], "metric": "cosine"}, "no direction"),
        ({"query": [1]}, "has 1, not 2"),
        ({"data": table_of("a, b, y; 1, red, p; 2, blue, q; 3, red, q"), "metric": "cosine"}, "no cosine distance"),
        ({"data": table_of("a, b, y; 1, Al, p; 2, Bo, q; 2, Cy, q; 5, Di, p")}, "different in every row"),
        ({"p": 1}, "only with"),
        ({"task": "regress"}, "not a number"),
    ],
)
def test_refusals(change, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("knn", {"data": EIGHT_POINTS, "query": [5, 5], **change})


@pytest.mark.parametrize("size", [8, 60])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("scale", ["none", "min-max"])
def test_a_two_valued_category_is_as_good_as_zeros_and_ones(size, metric, scale):
    random = Random(size)
    rows = [[random.randint(18, 24), "MF"[row % 2], random.choice("pq")] for row in range(size)]
    numbers = [[age, int(gender == "F"), label] for age, gender, label in rows]
    columns, settings = ["age", "gender", "y"], {"k": 5, "metric": metric, "scale": scale}
    found = result_of("knn", {"data": {"columns": columns, "rows": rows}, "query": [21, "f"], **settings})
    assert found == result_of("knn", {"data": {"columns": columns, "rows": numbers}, "query": [21, 1], **settings})


def test_a_feature_is_not_said_to_decide_alone_beside_another_as_wide():
    data = table_of("a, b, c, y; 0, 90, 1, p; 100, 0, 2, q; 50, 40, 1, q")
    step = assert_sound("knn", {"data": data, "query": [1, 1, 1], "k": 1})["steps"][2]
    assert "a can drown out c" in step["text"]


def test_labels_keep_off_the_ring():
    trace = steptrace.run("knn", {"data": EIGHT_POINTS, "query": [5, 5], "k": 5}).record()
    label = next(mark for mark in trace["views"]["plot"]["marks"] if mark.get("text") == "(2, 7)")
    assert label["dx"] < 0


def test_a_question_names_a_point_by_the_number_that_the_options_use():
    input = {"data": {"columns": ["a", "b", "y"], "rows": [[5, 6, "p"], [1, 2, "q"], [9, 9, "q"]]}, "query": [1, 1]}
    distance, order, *_ = steptrace.questions("knn", {**input, "k": 1})
    assert "row 2, at (1, 2)" in distance["prompt"] and "2" in order["options"]
