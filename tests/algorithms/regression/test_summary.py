from random import Random

import numpy as np
import pytest
from scipy.stats import linregress

import steptrace
from tests.conformance.checks import assert_sound, result_of

TOTALS = {"n": 5, "sum_x": 15, "sum_y": 35, "sum_xx": 55, "sum_xy": 121}


def summaries(x, y):
    """The same pairs, in each form that exams give."""
    means, (xx, xy, _, yy) = {"mean_x": x.mean(), "mean_y": y.mean()}, np.cov(x, y).ravel()
    return [
        {"n": len(x), "sum_x": x.sum(), "sum_y": y.sum(), "sum_xx": x @ x, "sum_xy": x @ y, "sum_yy": y @ y},
        {**means, "n": len(x), "sxx": xx * (len(x) - 1), "sxy": xy * (len(x) - 1), "syy": yy * (len(x) - 1)},
        {**means, "sd_x": xx**0.5, "sd_y": yy**0.5, "r": np.corrcoef(x, y)[0, 1]},
        {**means, "variance_x": xx, "variance_y": yy, "covariance": xy},
    ]


@pytest.mark.parametrize("seed", range(5))
def test_every_form_gives_what_the_pairs_give(seed):
    x, y = (np.array(Random(seed + shift).sample(range(-9, 20), 6), dtype=float) for shift in (0, 50))
    line = linregress(x, y)
    sse = ((y - line.intercept - line.slope * x) ** 2).sum()
    for summary in summaries(x, y):
        summary = {name: value if name == "n" else float(value) for name, value in summary.items()}
        result = result_of("linear-regression", {"summary": summary, "query": [2]})
        found = [result["intercept"], *result["coefficients"], result["r2"], result["prediction"]]
        assert found == pytest.approx([line.intercept, line.slope, line.rvalue**2, line.intercept + 2 * line.slope])
        assert result["sse"] == (pytest.approx(sse) if "n" in summary else None)
        expected = {"covariance": np.cov(x, y)[0, 1], "r": line.rvalue}
        assert result_of("correlation", {"summary": summary}) == pytest.approx(expected)
        if not seed:
            assert_sound("linear-regression", {"summary": summary, "query": {"x": 2}})
            assert_sound("correlation", {"summary": summary})


def test_a_line_through_the_origin_needs_only_two_totals():
    input = {"summary": {"sum_xx": 14, "sum_xy": 4}, "fit_intercept": False, "query": [7]}
    result = assert_sound("linear-regression", input)["result"]
    assert (result["coefficients"][0]["exact"], result["prediction"]["exact"], result["sse"]) == ("2/7", "2", None)


@pytest.mark.parametrize(
    ("input", "words"),
    [
        ({}, "or else a summary"),
        ({"summary": {"n": 5, "sum_x": 15}}, "not enough"),
        ({"summary": {"sxx": 5, "sxy": 1}}, "needs mean_x"),
        ({"summary": {**TOTALS, "sum_xx": 40}}, "cannot be negative"),
        ({"summary": {**TOTALS, "sum_xx": 45, "sum_xy": 105}}, "never varies"),
        ({"summary": {**TOTALS, "sum_yy": 250}}, "no data has these figures"),
        ({"summary": {**TOTALS, "mean_x": 4}}, "make it 3"),
        ({"summary": {"r": 1.2}}, "between −1 and 1"),
        ({"summary": TOTALS, "degree": 2}, "degree cannot go with a summary"),
    ],
)
def test_refusals(input, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("linear-regression", input)
