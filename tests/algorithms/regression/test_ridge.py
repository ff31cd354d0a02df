from fractions import Fraction
from random import Random

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import steptrace
from tests.algorithms.regression.tables import awkward, design, exact, table
from tests.conformance.checks import assert_sound, result_of


def check(seed, sound):
    random = Random(seed)
    input = {**awkward(random), "lambda": random.choice((0.1, 1, 7)), "penalise_intercept": random.random() < 0.3}
    x, y, query = design(input)
    if input["penalise_intercept"] and input["fit_intercept"]:
        betas = charged = (
            Ridge(input["lambda"], fit_intercept=False).fit(np.column_stack([np.ones(len(y)), x]), y).coef_
        )
    else:
        model = Ridge(input["lambda"], fit_intercept=input["fit_intercept"]).fit(x, y)
        betas, charged = np.array([model.intercept_, *model.coef_]), model.coef_
    objective = ((y - betas[0] - x @ betas[1:]) ** 2).sum() + input["lambda"] * charged @ charged
    result = result_of("ridge", input)
    found = [result["intercept"], *result["coefficients"], result["prediction"], result["objective"]]
    assert found == pytest.approx([*betas, betas[0] + query @ betas[1:], objective], rel=1e-6, abs=1e-7)
    if sound:
        assert_sound("ridge", input)


def test_it_agrees_with_scikit_learn():
    for seed in range(50):
        check(seed, seed < 12)


def test_twin_features_share_their_coefficient_unless_lambda_is_0():
    data = table([[1, 1, 2], [3, 3, 6], [2, 2, 4]])
    assert exact("ridge", {"data": data, "lambda": 2}) == [Fraction(4, 3), Fraction(2, 3), Fraction(2, 3)]
    with pytest.raises(steptrace.InputError, match="collinear"):
        steptrace.run("ridge", {"data": data, "lambda": 0})


def test_a_given_model_pays_the_penalty():
    input = {"data": table([[1, 2, 4]]), "coefficients": [2, -1], "intercept": 1, "lambda": 0.5}
    assert assert_sound("ridge", input)["result"]["objective"]["exact"] == "23/2"


def test_a_tiny_penalty_still_separates_irrational_twins():
    data = table([[f"sqrt({x})", f"sqrt({x})", x] for x in (2, 3, 5)])
    first, second = result_of("ridge", {"data": data, "lambda": 1e-30})["coefficients"]
    assert first == second == pytest.approx(np.polyfit(np.sqrt([2, 3, 5]), [2, 3, 5], 1)[0] / 2)


def test_the_opening_step_names_the_penalty():
    data = {"columns": ["x", "y"], "rows": [[1, 6], [2, 5], [3, 7]]}
    assert "plus the penalty λβ₁²" in steptrace.run("ridge", {"data": data, "lambda": 2}).steps[0].text
