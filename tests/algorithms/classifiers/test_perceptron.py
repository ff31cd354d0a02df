from fractions import Fraction
from random import Random

import pytest
from sklearn.linear_model import Perceptron

import steptrace
from steptrace.algorithms.common.examples import table_of
from tests.algorithms.classifiers.tables import crowded, exact
from tests.conformance.checks import assert_sound, result_of, wording


def check_one(random, sound):
    input, x, y = crowded(
        random,
        random.choice((2, 4, 7, 35)),
        random.choice((1, 2, 3)),
        random.choice((1, 2, 2, 2)),
        step=random.choice((1, 0.1)),
    )
    rule, fit_bias, rate = random.choice(("step", "sign")), random.random() < 0.8, random.choice((1, 0.1, "1/3"))
    start = [random.choice((0, 0, -0.3, 1)) for _ in range(x.shape[1] + 1)]
    input |= {
        "rule": rule,
        "fit_bias": fit_bias,
        "learning_rate": rate,
        "weights": start[:-1],
        "bias": start[-1],
        "epochs": random.choice((1, 3, 9)),
        "query": x[0].tolist(),
    }
    w, updates, clean = [Fraction(str(each)) for each in start], 0, False
    for _ in range(input["epochs"]):
        before = updates
        for row, label in zip(x.tolist(), y, strict=True):
            point, sign = [Fraction(str(each)) for each in row], 1 if label == "a" else -1
            score = sum(a * b for a, b in zip(w, [*point, 1], strict=True))
            error = (label == "a") - (score >= 0) if rule == "step" else sign * (sign * score <= 0)
            w = [a + Fraction(str(rate)) * error * b for a, b in zip(w, [*point, fit_bias], strict=True)]
            updates += bool(error)
        clean = before == updates
    result = (
        assert_sound("perceptron", input)["result"]
        if sound
        else steptrace.run("perceptron", input, detail="answer").result
    )
    assert exact([*result["weights"], result["bias"]]) == list(map(str, w))
    assert (result["updates"], result["converged"]) == (updates, clean)


def test_it_agrees_with_the_rule_in_fractions():
    random = Random(0)
    for turn in range(50):
        check_one(random, turn % 6 == 0)


def test_the_sign_rule_is_scikit_learns():
    input, x, y = crowded(Random(2), 150, 4, reach=9)
    model = Perceptron(max_iter=4, tol=None, shuffle=False).fit(x, y)
    result = result_of("perceptron", input | {"rule": "sign", "epochs": 4, "positive": "b"})
    assert [*result["weights"], result["bias"]] == [*model.coef_[0], *model.intercept_]


def test_it_ends_by_itself_where_no_line_separates():
    xor = table_of("p, q, y; 0, 0, 0; 0, 1, 1; 1, 0, 1; 1, 1, 0")
    assert result_of("perceptron", {"data": xor})["outcome"] == "cycle"
    mixed = table_of("p, q, y; 0.13, 0.7, 0; 0.2, 9.1, 1; 8.77, 0.3, 1; 7.1, 6.93, 0")
    assert assert_sound("perceptron", {"data": mixed, "scale": "z-score"})["result"]["outcome"] == "not-separable"


@pytest.mark.parametrize(
    ("more", "words"), [({}, "Name one as positive"), ({"positive": "a", "weights": [1, 2]}, "its own field")]
)
def test_refusals(more, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("perceptron", {"data": table_of("p, y; 5, a; 7, b; 2, c"), **more})


@pytest.mark.parametrize(
    ("input", "said"),
    [
        ({"data": table_of("x, y; 2, 1; 1, 0"), "fit_bias": False, "bias": -1}, "held at −1, so that does not prove"),
        ({"data": table_of("x, y; 2, 1; 1, 0"), "fit_bias": False}, "so none does"),
        (
            {"data": table_of("a, b, y; 1, 1, 1; 0, 0, 0"), "fit_bias": False, "epochs": 1},
            "After the correction, the weights end as they began",
        ),
        ({"data": table_of("x, y; 1, 0; -1, 1")}, "the solid line appears"),
        ({"data": table_of("x, y; 1, 0; -1, 1"), "weights": [3], "fit_bias": False}, "the line stays in place"),
    ],
)
def test_a_remark_is_true_of_its_data(input, said):
    assert said in wording("perceptron", input)
