from fractions import Fraction
from random import Random

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import steptrace
from steptrace.trace import registry
from steptrace.trace.flow import answer
from steptrace.trace.records import every_step
from steptrace.trace.solve import problem_of
from tests.algorithms.regression.tables import awkward, design, exact, table
from tests.conformance.checks import assert_sound, result_of

ID = "linear-regression"
FOUR = table([[1, 6], [2, 5], [3, 7], [4, 10]])


def check(seed, sound):
    input = awkward(Random(seed))
    x, y, query = design(input)
    whole = np.column_stack([np.ones(len(y)), x]) if input["fit_intercept"] else x
    if np.linalg.matrix_rank(whole, 1e-10) < whole.shape[1]:
        with pytest.raises(steptrace.InputError, match="equally good"):
            result_of(ID, input)
        return
    model, result = LinearRegression(fit_intercept=input["fit_intercept"], tol=0).fit(x, y), result_of(ID, input)
    sse = ((y - model.predict(x)) ** 2).sum()
    found = [result["intercept"], *result["coefficients"], result["prediction"], result["sse"], result["mse"]]
    assert found == pytest.approx(
        [model.intercept_, *model.coef_, *model.predict([query]), sse, sse / len(y)], rel=1e-6, abs=1e-6
    )
    assert result["r2"] == (pytest.approx(1 - sse / y.var() / len(y), abs=1e-7) if np.ptp(y) else None)
    assert result["bic"] == (
        pytest.approx(len(y) * np.log(sse / len(y)) + whole.shape[1] * np.log(len(y))) if sse > 1e-16 else None
    )
    if sound:
        assert_sound(ID, input)


def test_it_agrees_with_scikit_learn():
    for seed in range(60):
        check(seed, seed < 20)


def test_four_points():
    assert exact(ID, {"data": FOUR}) == [Fraction(7, 2), Fraction(7, 5)]
    residuals = next(step for step in steptrace.run(ID, {"data": FOUR}).steps if step.kind == "residuals")
    assert residuals.facts["total"]["exact"] == "0"


@pytest.mark.parametrize("size", [21, 600])
def test_a_high_degree_in_years_is_recovered_exactly(size):
    """The sums of powers run past 60 digits, and floats get no digit of the answer right."""
    rows = [[x, sum((-1) ** k * x**k for k in range(11))] for x in range(1950, 1950 + size)]
    assert exact(ID, {"data": table(rows), "degree": 10}) == [(-1) ** k for k in range(11)]


def test_a_given_line_is_scored_and_not_fitted():
    result = result_of(ID, {"data": FOUR, "coefficients": [2], "intercept": 1, "loss": "absolute"})
    assert (result["coefficients"], result["objective"], result["sse"]) == ([2], 4, 10)


def test_irrational_cells_give_an_inexact_answer_and_are_seen_to_be_collinear():
    rows = [["sqrt(2)", 1], ["sqrt(8)", 2], ["sqrt(18)", 3]]
    slope = assert_sound(ID, {"data": table(rows)})["result"]["coefficients"][0]
    assert (slope["value"], slope["exact"]) == (pytest.approx(0.5**0.5), None)
    with pytest.raises(steptrace.InputError, match="collinear"):
        steptrace.run(ID, {"data": table([[x, f"{x}*sqrt(3)", x * x] for x in (2, 3, 5, 7)])})


@pytest.mark.parametrize("id", [ID, "ridge", "lasso"])
def test_the_learner_predicts_as_the_trace_does(id):
    algorithm, input = registry.algorithm(id), {"data": FOUR, "query": [7], "degree": 2, "scale": "min-max"}
    problem = problem_of(algorithm, input)
    model = answer(algorithm.learner.fit(problem, problem.dataset))
    assert model.predict(problem.asked(problem.query)).f == result_of(id, input)["prediction"]


@pytest.mark.parametrize(
    ("input", "pointer", "words"),
    [
        ({"data": table([[2, 4, 1], [3, 6, 5], [5, 10, 2], [7, 14, 2]])}, "/data", "“f1” is collinear with “f0”"),
        ({"data": table([[2, 1], [2, 5]])}, "/data", "“f0” is constant"),
        ({"degree": 4}, "/degree", "only 4 rows for 5 coefficients"),
        ({"loss": "absolute"}, "/loss", "only scores a given line"),
        ({"intercept": 1}, "/coefficients", "no coefficients"),
        ({"coefficients": [1, 2]}, "/coefficients", "needs 1"),
        ({"data": table([[2] * 20] * 3), "interactions": True}, "/interactions", "limit of 100"),
        ({"data": table([[1e60, 1], [2, 2], [3, 5]]), "degree": 2}, "/degree", "limit of 1e100"),
    ],
)
def test_refusals(input, pointer, words):
    with pytest.raises(steptrace.InputError, match=words) as caught:
        steptrace.run(ID, {"data": FOUR, **input})
    assert caught.value.errors[0]["pointer"] == pointer


def test_a_row_with_no_target_is_predicted():
    assert result_of(ID, {"data": table([*FOUR["rows"], [5, None]])})["prediction"] == 10.5


@pytest.mark.parametrize("features", [1, 2])
def test_the_sum_of_a_principal_component_is_written_as_0(features):
    rows = [[2001, 3.1, 7, 5], [2004, 1.7, 2, 8], [2005, 6.3, 4, 6], [2011, 2.9, 9, 13], [2013, 8.2, 1, 12]]
    rows += [[2014, 4.4, 6, 17], [2019, 5.6, 3, 19], [2021, 7.3, 8, 24]]
    data = {"columns": ["year", "a", "b", "y"], "rows": rows}
    model = {"algorithm": "linear-regression"}
    trace = steptrace.run("cross-validation", {"data": data, "model": model, "components": features, "folds": 2})
    lines = [line["text"] for step in every_step(trace.model_dump()["steps"]) for line in step["calculations"]]
    sums = [line for line in lines if line.startswith(("Σx =", "Σx ≈", "x̄ ", "XᵀX "))]
    assert sums and [line for line in sums if "10⁻" in line] == []
