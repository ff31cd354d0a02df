from random import Random

import numpy as np
import pytest
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import steptrace
from steptrace.algorithms.common.examples import LIBRARY_DAYS, table_of
from tests.conformance.checks import assert_sound, result_of


def test_the_library_days():
    trace = assert_sound("naive-bayes", {"data": LIBRARY_DAYS, "query": ["weekend", "exam week", "rain"], "alpha": 1})
    steps = trace["steps"]
    assert (steps[2]["kind"], steps[4]["kind"]) == ("apply-laplace-smoothing", "normalise")
    assert "false certainty" in steps[1]["text"]
    assert [score["exact"] for score in trace["result"]["scores"].values()] == ["27/640", "1/45"]
    assert steps[4]["calculations"][0]["text"] == "P(crowded | x) = (27/640)/(27/640 + 1/45) = 243/371 ≈ 0.655"
    assert steps[4]["calculations"][0]["uses"] == ["score/crowded", "score/quiet"]


@pytest.mark.parametrize("seed", range(20))
def test_categories_match_scikit_learn(seed):
    random = Random(seed)
    size, alpha = random.choice((2, 7, 60)), random.choice((1, 0.5, 2))
    x = np.array([[random.randrange(3), random.randrange(2), 0] for _ in range(size)])
    y, query = random.choices("abc"[: 1 + seed % 3], k=size), [random.randrange(3), random.randrange(2), 0]
    data = {
        "columns": list("pqry"),
        "rows": [[*(f"v{cell}" for cell in row), label] for row, label in zip(x, y, strict=True)],
    }
    values = {"p": ["v0", "v1", "v2"], "q": ["v0", "v1"]}
    input = {"data": data, "query": [f"v{cell}" for cell in query], "alpha": alpha, "values": values}
    assert_sound("naive-bayes", {**input, "alpha": alpha * (seed % 2)})
    peer = CategoricalNB(alpha=alpha, min_categories=[3, 2, 1]).fit(x, y)
    assert result_of("naive-bayes", input)["posteriors"] == pytest.approx(
        dict(zip(peer.classes_, peer.predict_proba([query])[0], strict=True))
    )


@pytest.mark.parametrize(("features", "far"), [(1, 0), (3, 0), (3, 80), (150, 4)])
def test_gaussians_match_scikit_learn_even_where_products_underflow(features, far):
    random = np.random.default_rng(features)
    x, y, query = (
        random.normal(size=(40, features)).round(2),
        list("ab" * 20),
        (random.normal(size=features) + far).round(2),
    )
    data = {
        "columns": [*(f"f{n}" for n in range(features)), "y"],
        "rows": [[*row, label] for row, label in zip(x.tolist(), y, strict=True)],
    }
    result = assert_sound("naive-bayes", {"data": data, "query": query.tolist(), "variance": "population"})["result"]
    expected = GaussianNB(var_smoothing=0).fit(x, y).predict_proba([query])[0]
    assert [each["value"] for each in result["posteriors"].values()] == pytest.approx(expected)


def test_counts_that_fall_short_imply_one_more_value():
    counts = {
        "a": {"total": 6, "features": {"day": {"weekend": 1}}},
        "b": {"total": 4, "features": {"day": {"weekend": 3}}},
    }
    for value, expected in (("weekend", 2 / 8), ("weekday", 6 / 8)):
        assert (
            result_of("naive-bayes", {"counts": counts, "query": [value], "alpha": 1})["likelihoods"]["a"]["day"]
            == expected
        )


def test_a_summary_of_gaussians():
    counts = {
        label: {"total": 5, "features": {"x": {"mean": mean, "variance": 1}}} for label, mean in (("a", 0), ("b", 2))
    }
    result = assert_sound("naive-bayes", {"counts": counts, "query": {"x": 1}})["result"]
    assert (result["prediction"], result["tied"]) == (None, ["a", "b"])


@pytest.mark.parametrize(
    ("input", "words"),
    [
        ({"data": table_of("x, y; 2, a; 2, a; 3, b; 4, b"), "query": [2]}, "zero variance.*categorical"),
        ({"data": LIBRARY_DAYS, "query": {"wether": "dry"}}, "Did you mean “weather”"),
        ({"counts": {"a": {"total": 2, "features": {"x": {"p": 3}}}}, "query": ["p"]}, "more than its total"),
        ({"query": ["p"]}, "data or counts"),
    ],
)
def test_refusals(input, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("naive-bayes", input)


def test_numbers_that_may_be_codes_come_with_the_answer_from_counting():
    data = table_of("x, y; 1, p; 1, p; 2, p; 2, q; 3, q; 2, q")
    trace = assert_sound("naive-bayes", {"data": data, "query": [2]})
    assert "P(q | x) = 2/3" in next(each["text"] for each in trace["conventions"] if each["name"] == "categorical")


def test_a_value_that_the_table_lacks_is_pointed_out():
    trace = assert_sound("naive-bayes", {"data": LIBRARY_DAYS, "query": {"weather": "rian"}})
    assert "Check the query: it has weather = rian" in trace["steps"][1]["text"]


def test_true_finds_a_table_s_own_word_for_it():
    data = table_of("a, b, y; T, no, p; F, yes, q; T, yes, q")
    assert result_of("naive-bayes", {"data": data, "query": [True, False]})["prediction"] == "p"


def test_a_bare_count_is_that_of_yes():
    counts = {"p": {"total": 5, "features": {"long": 4}}, "q": {"total": 5, "features": {"long": 1}}}
    for value, share in (("yes", 0.8), (True, 0.8), ("no", 0.2)):
        found = result_of("naive-bayes", {"counts": counts, "query": {"long": value}})
        assert found["posteriors"]["p"] == pytest.approx(share)
