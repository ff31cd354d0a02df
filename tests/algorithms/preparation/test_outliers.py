from fractions import Fraction
from statistics import median, quantiles

import numpy as np
import pytest

import steptrace
from tests.algorithms.preparation.lists import said, tied_lists
from tests.conformance.checks import result_of

QUARTILES = {
    "linear": lambda x: quantiles(x, method="inclusive")[::2],
    "n-plus-one": lambda x: quantiles(x, method="exclusive")[::2],
    "halves": lambda x: (median(x[: len(x) // 2]), median(x[-(len(x) // 2) :])),
    "halves-inclusive": lambda x: (median(x[: (len(x) + 1) // 2]), median(x[len(x) // 2 :])),
}


@pytest.mark.parametrize("rule", QUARTILES)
def test_fences_match_the_statistics_module_in_fractions(rule):
    for values in (values for values in tied_lists() if len(values) > 2):
        exact = [Fraction(str(x)) for x in values]
        q1, q3 = QUARTILES[rule](sorted(exact))
        lower, upper = q1 - (q3 - q1) * 3 / 2, q3 + (q3 - q1) * 3 / 2
        result = result_of("outliers", {"values": values, "quartiles": rule})
        assert [result[key] for key in ("q1", "q3", "lower", "upper")] == list(map(float, (q1, q3, lower, upper)))
        assert result["outliers"] == [float(x) for x in exact if not lower <= x <= upper]
        assert result["capped"] == pytest.approx(np.clip(values, float(lower), float(upper)))


@pytest.mark.parametrize(("variance", "ddof"), [("population", 0), ("sample", 1)])
def test_z_scores_match_numpy(variance, ddof):
    for values in (np.array(values) for values in tied_lists() if len(values) > 1):
        input = {"values": values.tolist(), "method": "z-score", "factor": 1.3, "variance": variance}
        far = np.abs(values - values.mean()) > 1.3 * values.std(ddof=ddof) + 1e-9
        assert result_of("outliers", input)["outliers"] == values[far].tolist()


def test_a_value_on_a_fence_is_inside():
    for input in (
        {"values": [0.1, 0.3, 0.4, 0.5, 0.8]},
        {"values": [0.1, 0.1, 0.1, 0.1, 0.8], "method": "z-score", "factor": 2},
    ):
        assert result_of("outliers", input)["outliers"] == []
        assert "0.8 lies exactly on a fence" in said("outliers", **input)


def test_summaries_stand_in_for_the_values():
    assert "below −2.5 or above 57.5" in said("outliers", q1=20, q3=35)
    assert "only outlier is 81" in said("outliers", mean=50, std=10, values=[80, 81])


def test_the_iqr_method_is_offered_only_where_it_would_help():
    assert "would flag 90" in said("outliers", values=[10, 12, 11, 13, 90], method="z-score")
    assert "IQR" not in said("outliers", values=[10, 12, 90], method="z-score")


@pytest.mark.parametrize(
    ("input", "cause"),
    [({}, "values is missing"), ({"q1": 3}, "q3 is missing"), ({"q1": 3, "q3": 2}, "cannot be below")],
)
def test_refusals_name_their_cause(input, cause):
    with pytest.raises(steptrace.InputError, match=cause):
        steptrace.run("outliers", input)


def test_huge_values_with_a_small_spread_keep_their_outlier():
    values = [10**15 + x for x in (0, 1, 0, 2, 1, 0, 9)]
    assert result_of("outliers", {"values": values, "method": "z-score", "factor": 2})["outliers"] == [10**15 + 9]


def test_a_narrow_box_has_one_label_for_both_quartiles():
    def drawn(values):
        return steptrace.run("outliers", {"values": values}).model_dump_json()

    assert "Q₁ to Q₃" in drawn([10, 11, 12, 13, 900])
    assert "Q₁ to Q₃" not in drawn([10, 11, 12, 13, 20])


def test_the_label_of_a_narrow_box_stays_above_it_between_close_fences():
    trace = steptrace.run("outliers", {"values": [12, 15, 14, 10, 48, 13, 16, 11, -9, 14], "quartiles": "halves"})
    label = next(mark for mark in trace.steps[2].frames[0]["add"] if mark.get("text") == "Q₁ to Q₃")
    assert (label["x"], label["dx"]) == (13, 0) and label["dy"] < 0
