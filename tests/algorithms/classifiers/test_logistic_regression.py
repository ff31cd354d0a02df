from random import Random

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

import steptrace
from steptrace.algorithms.common.examples import table_of
from tests.algorithms.classifiers.tables import crowded, exact, rescaled
from tests.conformance.checks import assert_sound, result_of, wording

ID = "logistic-regression"


def check_one(random, sound):
    """The oracle descends on finite differences of the loss."""
    classes = random.choice((1, 2, 2, 3))
    input, x, y = crowded(random, random.choice((3, 6, 40)), random.choice((1, 2, 3)), classes)
    l2, reduction, scale = (
        random.choice((0, 0.5)),
        random.choice(("mean", "sum")),
        random.choice(("none", "z-score", "min-max")),
    )
    rate = 0.1 if reduction == "mean" else 0.002
    input |= {
        "l2": l2,
        "reduction": reduction,
        "scale": scale,
        "learning_rate": rate,
        "iterations": random.choice((0, 1, 6)),
        "query": x[0].tolist(),
    }
    (x,), codes = rescaled(x, scale), np.array(["abc".index(label) for label in y])

    def chances(w):
        z = x @ w[:, :-1].T + w[:, -1]
        return softmax(z, axis=1) if classes > 2 else expit(np.hstack([z, -z]))

    def loss(w):
        return getattr(np, reduction)(-np.log(chances(w)[range(len(x)), codes])) + l2 * (w[:, :-1] ** 2).sum() / 2

    w = np.zeros((classes if classes > 2 else 1, x.shape[1] + 1))
    for _ in range(input["iterations"]):
        nudges = 1e-6 * np.eye(w.size).reshape(-1, *w.shape)
        w = w - rate * np.reshape([(loss(w + each) - loss(w - each)) / 2e-6 for each in nudges], w.shape)
    result = result_of(ID, input)
    assert np.allclose(result["weights"], w[:, :-1], atol=1e-7) and np.allclose(result["bias"], w[:, -1], atol=1e-7)
    assert result["loss"] == pytest.approx(loss(w)) and np.allclose(
        list(result["probabilities"].values()), chances(w)[0]
    )
    if sound:
        assert_sound(ID, input)


def test_it_descends_the_loss():
    random = Random(0)
    for turn in range(30):
        check_one(random, turn % 6 == 0)


def test_it_reaches_scikit_learns_minimum():
    input, x, y = crowded(Random(1), 40, 2)
    model = LogisticRegression(alpha=2, tol=1e-10).fit(*rescaled(x, "z-score"), y)
    result = result_of(
        ID,
        input
        | {
            "positive": "b",
            "scale": "z-score",
            "reduction": "sum",
            "l2": 2,
            "iterations": 300,
            "learning_rate": 0.05,
        },
    )
    assert [*result["weights"], result["bias"]] == pytest.approx([*model.coef_[0], *model.intercept_], abs=1e-4)


def test_the_first_update_is_exact():
    input = {"data": table_of("p, y; 1, 0; 3, 1; 6, 1"), "learning_rate": 1, "iterations": 1}
    result = steptrace.run(ID, input).result
    assert exact([*result["weights"], result["bias"]]) == ["4/3", "1/6"]


@pytest.mark.parametrize(
    ("x", "threshold", "prediction"), [(1, 0.5, None), (2, 0.5, "1"), (2, 0.8, "0"), (900, 1, "0"), (-900, 0, "1")]
)
def test_the_threshold_decides(x, threshold, prediction):
    assert (
        assert_sound(ID, {"weights": [1], "bias": -1, "query": [x], "threshold": threshold})["result"]["prediction"]
        == prediction
    )


@pytest.mark.parametrize(
    ("input", "words"),
    [
        ({"weights": [1]}, "give weights and a query"),
        ({"weights": [1], "query": [1, 2]}, "has 1 feature"),
        ({"data": table_of("p, y; 5, a; 7, b; 2, c"), "weights": [1]}, "a row of weights for each"),
    ],
)
def test_refusals(input, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run(ID, input)


def test_a_fixed_bias_stays_as_it_was():
    data = {"columns": ["x", "y"], "rows": [[2, 1], [4, 1], [-1, 0]]}
    input = {"data": data, "fit_bias": False, "learning_rate": 1, "iterations": 2}
    x, y, w = np.array([2, 4, -1]), np.array([1, 1, 0]), 0
    for _ in range(2):
        w -= (1 / (1 + np.exp(-w * x)) - y) @ x / 3
    result = assert_sound("logistic-regression", input)["result"]
    assert (result["weights"][0]["value"], result["bias"]["value"]) == (pytest.approx(w), 0)


@pytest.mark.parametrize(
    ("input", "said"),
    [
        (
            {"data": table_of("x, y; 10, 0; 20, 0; 30, 1; 50, 1"), "scale": "min-max", "iterations": 2, "query": [40]},
            "unit of scaled x",
        ),
        *[
            (
                {"data": table_of(f"x, y; 0, {y}; 1, 1; -1, 0"), "fit_bias": False, "iterations": 3},
                "2 of 3 rows right. That leaves out 1 row exactly on the boundary",
            )
            for y in (0, 1)
        ],
        (
            {"data": table_of("a, b, y; 0, 0, A; 1, 0, B; 0, 1, C"), "fit_bias": False, "iterations": 1},
            "2 of 3 rows right. That leaves out 1 row",
        ),
        ({"data": table_of("x, y; 0, 0; 1, 1; -1, 0"), "threshold": 0, "iterations": 1}, "1 of 3 rows right. It is"),
        ({"data": table_of("x, y; 0, 0; 1, 1; -1, 0"), "threshold": 1, "iterations": 1}, "2 of 3 rows right. It is"),
    ],
)
def test_a_remark_is_true_of_its_data(input, said):
    assert said in wording("logistic-regression", input)
