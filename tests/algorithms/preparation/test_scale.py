import numpy as np
import pytest
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

import steptrace
from steptrace.algorithms.common.examples import table_of
from tests.algorithms.preparation.lists import said, tied_lists
from tests.conformance.checks import result_of


@pytest.mark.parametrize(
    ("settings", "scaler"),
    [
        ({"method": "z-score"}, StandardScaler()),
        ({"method": "min-max"}, MinMaxScaler()),
        ({"range": [-1, 3]}, MinMaxScaler((-1, 3))),
        ({"method": "robust"}, RobustScaler()),
    ],
)
def test_old_and_new_values_match_scikit_learn(settings, scaler):
    for values in tied_lists(15):
        result = result_of("scale", {"values": values, "apply_to": [20], **settings})
        expected = scaler.fit(np.c_[values]).transform(np.c_[[*values, 20]]).ravel()
        assert result["scaled"] + result["applied"] == pytest.approx(expected, abs=1e-9)


def test_the_other_methods_match_numpy():
    for values in map(np.array, tied_lists()):
        if np.ptp(values):
            centred = values - values.mean()
            for settings, expected in (
                ({"variance": "sample"}, centred / values.std(ddof=1)),
                ({"method": "mean-deviation"}, centred / np.abs(centred).mean()),
            ):
                assert result_of("scale", {"values": values.tolist(), **settings})["scaled"] == pytest.approx(expected)
    assert result_of("scale", {"values": [0.5, 8, 3], "base": 2})["scaled"] == pytest.approx(np.log2([0.5, 8, 3]))


def test_a_table_keeps_its_gaps_and_explains_itself_once():
    input = {"data": table_of("a, b; 20, 3; 30, null; 50, 5"), "apply_to": [{"a": 25, "b": 6}], "method": "min-max"}
    assert result_of("scale", input) == {"scaled": [[0, 0], [1 / 3, None], [1, 1]], "applied": [[1 / 6, 1.5]]}
    words = said("scale", **input)
    assert words.count("depends on the two extremes") == 1
    assert "(0, 0), (0.333, ?) and (1, 1)" in words


@pytest.mark.parametrize("new", [[2, 50], [[2, 50]], [[2, "green", 50]], [{"a": 2, "colour": "red", "b": 50}]])
def test_a_column_of_categories_is_left_out_and_named(new):
    input = {"data": table_of("a, colour, b; 1, red, 10; 3, blue, 30"), "apply_to": new}
    assert result_of("scale", input) == {"scaled": [[-1, -1], [1, 1]], "applied": [[0, 3]]}
    assert "colour holds categories" in said("scale", **input)


def test_summaries_stand_in_for_the_values():
    assert "0.716" in said("scale", min=12000, max=98000, apply_to=73600)
    assert "1.225 standard deviations above" in said("scale", mean=54000, std=16000, apply_to=73600)
    assert "becomes −0.986" in said("scale", min=-986, max=917, method="decimal", apply_to=-986)


def test_an_untidy_mean_is_not_rounded_into_the_squares():
    assert "= 21 − 7²/3" in said("scale", values=[1, 2, 4])


def test_remarks_hold_for_the_method():
    assert "Fitting" not in said("scale", values=[1, 10], method="log", apply_to=[5])
    assert "units are gone" not in said("scale", data=table_of("a, b; 20, 3; 30, 4"), method="decimal")
    assert "times as large" not in said("scale", values=[3, 3], apply_to=[5])
    assert "the IQR would be 51.5" in said("scale", values=[3, 5, 6, 8, 103], method="robust")


@pytest.mark.parametrize(
    ("input", "cause"),
    [
        ({"values": [0, 1], "method": "log"}, "only a positive number"),
        ({"values": [1], "variance": "sample"}, "at least 2 values"),
        ({"data": table_of("a; red; red")}, "no column holds numbers"),
        ({"data": table_of("a, b; 1, red; 3, blue"), "features": ["b"]}, "must hold numbers"),
        ({"mean": 3, "apply_to": 1}, "std is missing"),
        ({"min": 3, "max": 3, "apply_to": 1}, "must be above min"),
    ],
)
def test_refusals_name_their_cause(input, cause):
    with pytest.raises(steptrace.InputError, match=cause):
        steptrace.run("scale", input)
