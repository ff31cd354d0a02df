from fractions import Fraction
from random import Random

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet

import steptrace
from steptrace.algorithms.common.examples import table_of
from tests.algorithms.regression.tables import awkward, design, exact, table
from tests.conformance.checks import assert_sound, result_of, wording
from tests.samples import IRIS, sample, split

FOUR = table([[1, 6], [2, 5], [3, 7], [4, 10]])


def check(seed, sound):
    """The problem is convex, so the conditions on its slopes prove a minimum."""
    random = Random(seed)
    input = {**awkward(random), "lambda": random.choice((0.01, 0.5, 2, 9)), "lambda2": random.choice((0, 0, 1))}
    x, y, _ = design(input)
    try:
        result = result_of("lasso", input)
    except steptrace.InputError:
        centred = x - x.mean(0) * input["fit_intercept"]
        assert not input["lambda2"] and np.linalg.matrix_rank(centred, 1e-10) < x.shape[1]
        return
    betas = np.array(result["coefficients"])
    residuals = y - result["intercept"] - x @ betas
    pulls = 2 * residuals @ x - 2 * input["lambda2"] * betas
    assert pulls[betas != 0] == pytest.approx(input["lambda"] * np.sign(betas[betas != 0]), abs=1e-7)
    assert (np.abs(pulls) <= input["lambda"] + 1e-7).all()
    assert (residuals.sum() if input["fit_intercept"] else result["intercept"]) == pytest.approx(0, abs=1e-8)
    penalty = input["lambda"] * np.abs(betas).sum() + input["lambda2"] * betas @ betas
    assert result["objective"] == pytest.approx(residuals @ residuals + penalty)
    if sound:
        assert_sound("lasso", input)


def test_it_finds_the_minimum():
    for seed in range(60):
        check(seed, seed < 10)


@pytest.mark.parametrize("share", [1, 0.3])
def test_alpha_is_scikit_learns(share):
    data = sample("lasso", size=IRIS)["data"]
    model = ElasticNet(4, l1_ratio=share, tol=1e-12).fit(*split(data))
    result = result_of("lasso", {"data": data, "alpha": 4, "l1_ratio": share})
    assert [result["intercept"], *result["coefficients"]] == pytest.approx([model.intercept_, *model.coef_])


def test_the_answer_is_exact_and_reaches_0_at_the_threshold():
    assert exact("lasso", {"data": FOUR, "lambda": "40/3"}) == [Fraction(41, 6), Fraction(1, 15)]
    assert exact("lasso", {"data": FOUR, "lambda": 14}) == [7, 0]


def test_more_features_than_rows():
    assert exact("lasso", {"data": table([[0, 0, 0, 0], [1, 4, 2, 8]]), "lambda": 8}) == [1, 0, Fraction(3, 2), 0]


@pytest.mark.parametrize(
    ("input", "words"),
    [
        ({"lambda": 1, "alpha": 1}, "only one"),
        ({"l1_ratio": 0.5}, "alpha is missing"),
        ({"data": table([[2, 4, 1], [3, 6, 5], [5, 10, 2], [7, 14, 2]])}, "“f1” is collinear"),
        ({"data": table([[0, 0, 0], [3, 3, 8]])}, "equally good"),
    ],
)
def test_refusals(input, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("lasso", {"data": FOUR, **input})


def test_collinear_features_are_refused_with_as_many_rows_as_coefficients():
    with pytest.raises(steptrace.InputError, match="collinear"):
        steptrace.run("lasso", {"data": table([[2, 4, 3], [3, 6, 5], [7, 14, 8]])})


@pytest.mark.parametrize(
    ("input", "said"),
    [
        ({"data": table_of("a, b, y; 1, 2, 2; 2, 1, 4; 3, 4, 7; 4, 3, 7"), "lambda": 1, "lambda2": second}, said)
        for second, said in ((2, "those of ridge"), (0, "those of least squares"))
    ],
)
def test_a_remark_is_true_of_its_data(input, said):
    assert said in wording("lasso", input)
