from random import Random

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import steptrace
from steptrace.algorithms.common.examples import table_of
from tests.algorithms.classifiers.tables import crowded, exact, rescaled
from tests.conformance.checks import assert_sound, result_of


def check_one(random, sound):
    classes = random.choice((2, 2, 3, 4))
    input, x, y = crowded(
        random, random.choice((5, 8, 12, 40)), random.choice((1, 2, 2, 3, 4)), classes, step=random.choice((1, 0.1))
    )
    input |= {
        "query": x[-1].tolist(),
        "scatter": random.choice(("sum", "population", "sample")),
        "priors": random.choice(("equal", "data")),
        "scale": random.choice(("none", "none", "z-score", "min-max")),
    }
    x, query = rescaled(x, input["scale"], input["query"])
    parts = [x[y == label] for label in "abcd"[:classes]]
    sizes, means = np.array(list(map(len, parts))), np.array([part.mean(0) for part in parts])
    divisors = {"sum": np.ones(classes), "population": sizes, "sample": sizes - 1}[input["scatter"]]
    within = sum(
        (part - mean).T @ (part - mean) / max(n, 1) for part, mean, n in zip(parts, means, divisors, strict=True)
    )
    if not divisors.all() or np.linalg.matrix_rank(within, 1e-10) < len(within):
        with pytest.raises(steptrace.InputError, match=r"singular|no sample covariance"):
            steptrace.run("lda", input)
        return
    result = result_of("lda", input)
    assert np.allclose(result["within_scatter"], within) and np.allclose(list(result["means"].values()), means)
    if classes == 2:
        assert np.allclose(result["direction"], np.linalg.solve(within, means[0] - means[1]))
    shared = sum((part - mean).T @ (part - mean) for part, mean in zip(parts, means, strict=True)) / (len(x) - classes)
    if input["priors"] == "equal" or len(set(sizes)) == 1:
        shared = within
    elif classes == 2 and (w := np.array(result["direction"])).any():  # Two bells along w, with the pooled variance.
        query, means, shared = np.array([query @ w]), (means @ w)[:, None], np.array([[w @ shared @ w]])
    scores = np.array([-(query - mean) @ np.linalg.solve(shared, query - mean) / 2 for mean in means])
    scores += np.log(sizes) * (input["priors"] == "data")
    assert (result["tied"] or [result["prediction"]]) == [
        "abcd"[i] for i in np.flatnonzero(scores > scores.max() - 1e-9)
    ]
    if sound:
        assert_sound("lda", input)


def test_it_agrees_with_gaussians_of_one_covariance():
    random = Random(0)
    for turn in range(60):
        check_one(random, turn % 5 == 0)


def test_it_agrees_with_scikit_learn_on_many_rows():
    input, x, y = crowded(Random(1), 150, 4, 3, reach=40, step=0.1)
    model = LinearDiscriminantAnalysis(priors=[1 / 3] * 3).fit(x, y)
    assert [result_of("lda", input | {"query": row})["prediction"] for row in x[:8].tolist()] == list(
        model.predict(x[:8])
    )


def test_a_summary_stands_in_for_the_table():
    result = assert_sound("lda", {"means": {"A": [2, 3], "B": [5, 4]}, "within_scatter": [[2, 1], [1, 2]]})["result"]
    assert exact(result["direction"]) == ["-5/3", "1/3"] and exact(result["threshold"]) == "-14/3"


@pytest.mark.parametrize("scatter", ["sum", "population", "sample"])
def test_priors_are_weighed_against_the_pooled_covariance_whatever_the_scatter(scatter):
    data = table_of("dose, y; 1, a; 2, a; 2, a; 3, a; 4, a; 6, a; 5, b; 7, b")
    result = result_of("lda", {"data": data, "scatter": scatter, "priors": "data"})
    assert result["threshold"] / result["direction"][0] == pytest.approx(4.5 + np.log(3) * (18 / 6) / 3)


def test_given_priors_go_with_a_shared_covariance():
    input = {"means": {"A": [1], "B": [4]}, "within_scatter": [[2]], "priors": {"b": 0.2, "A": 0.8}, "query": [3]}
    result = result_of("lda", input)
    assert (result["threshold"], result["prediction"]) == (pytest.approx(-3.75 - np.log(4)), "A")
    assert "the priors turned the answer" in assert_sound("lda", input)["steps"][-1]["text"]


def test_equal_means_give_a_tie():
    data = table_of("p, y; 1, a; 3, a; 0, b; 4, b")
    result = assert_sound("lda", {"data": data, "query": [9]})["result"]
    assert (result["unit_direction"], result["prediction"], result["tied"]) == (None, None, ["a", "b"])


@pytest.mark.parametrize(
    ("input", "words"),
    [
        ({"data": table_of("p, y; 5, a; 7, a")}, "only the class"),
        ({"data": table_of("p, q, y; 5, 10, a; 7, 14, a; 1, 2, b; 4, 8, b")}, "“q” follows exactly"),
        ({"means": {"a": [1], "b": [2]}}, "both means and within_scatter"),
        ({"means": {"a": [1], "b": [2]}, "within_scatter": [[-1]]}, "not positive definite"),
        ({"means": {"a": [1], "b": [2]}, "within_scatter": [[1]], "priors": {"a": 1}}, "one number for each"),
        ({"means": {"a": [1], "b": [2]}, "within_scatter": [[1]], "priors": {"a": 1, "b": 1}}, "add up to 2"),
    ],
)
def test_refusals(input, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("lda", input)


def test_no_perpendicular_is_drawn_across_axes_in_unlike_units():
    rows = [[25, 40000, "no"], [45, 80000, "no"], [20, 20000, "no"], [52, 118000, "yes"], [23, 95000, "yes"]]
    trace = assert_sound("lda", {"data": {"columns": ["age", "loan", "default"], "rows": rows}})
    added = {mark["id"] for step in trace["steps"] for frame in step["frames"] for mark in frame.get("add", ())}
    assert "boundary" in added and added.isdisjoint({"w", "drop:0"})


def test_deviations_from_a_huge_mean_come_ready_subtracted():
    rows = [[10**13 + gap, label] for gap, label in zip((0, 1, 3, 5, 6, 9), "AAABBB", strict=True)]
    steps = steptrace.run("lda", {"data": {"columns": ["a", "y"], "rows": rows}}).model_dump()["steps"]
    lines = {line["id"]: line["text"] for step in steps for line in step["calculations"]}
    assert lines["scatter/A/1/1"].startswith("S₁(a, a) = (−4/3)² + (−1/3)² + (5/3)²")
