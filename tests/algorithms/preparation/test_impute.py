from random import Random

import numpy as np
import pandas as pd
import pytest

import steptrace
from steptrace.algorithms.common.examples import table_of
from tests.algorithms.preparation.lists import said
from tests.conformance.checks import result_of


def gappy_tables():
    random = Random(5)
    for size in (8, 9, 12, 20, 45):
        rows = [[random.choice("pqr"), *(random.randint(-4, 9) / 2 for _ in range(3))] for _ in range(size)]
        for row in random.sample(rows, size // 4):
            row[3] = None
        columns = ["group", "a", "b", "y"]
        yield {"columns": columns, "rows": rows}, pd.DataFrame(rows, [str(n + 1) for n in range(size)], columns)


def first_mode(cells):
    return cells.dropna().value_counts(sort=False).idxmax() if cells.notna().any() else np.nan


@pytest.mark.parametrize(("method", "typical"), [("mean", "mean"), ("median", "median"), ("mode", first_mode)])
@pytest.mark.parametrize("by", [None, "group"])
def test_fills_match_pandas(method, typical, by):
    for data, frame in gappy_tables():
        expected = frame.y.groupby(frame[by] if by else lambda _: 0).transform(typical)[frame.y.isna()]
        filled = result_of("impute", {"data": data, "method": method, "by": by})["filled"]
        assert filled == pytest.approx({row: None if np.isnan(x) else x for row, x in expected.items()})


def test_regression_matches_numpy():
    for data, frame in gappy_tables():
        design, gaps = frame[["a", "b"]].assign(one=1), frame.y.isna()
        expected = design[gaps] @ np.linalg.lstsq(design[~gaps], frame.y[~gaps])[0]
        assert result_of("impute", {"data": data, "method": "regression"})["filled"] == pytest.approx(
            expected.to_dict()
        )


def test_drop_looks_in_every_column_unless_one_is_named():
    input = {"data": table_of("x, y; 1, 2; 2, null; 3, 6; null, 3"), "method": "drop"}
    assert "Dropping rows 2 and 4 leaves 2 rows" in said("impute", **input)
    assert result_of("impute", {**input, "column": "x"})["dropped"] == ["4"]


def test_a_gap_that_stays_has_its_own_reason():
    words = said("impute", data=table_of("g, y; a, 2; a, null; b, null; null, null"), by="g")
    assert "Nothing fills row 3, as there is no known value with the same g." in words
    assert "Nothing fills row 4, as g is missing there too." in words


def test_a_whole_table_needs_nothing():
    assert "Nothing is missing" in said("impute", data=table_of("g, y; a, 2; b, 3"))


def test_only_an_outlier_is_called_extreme():
    assert "extreme" not in said("impute", data=table_of("y; 20; 24; 25; null"))
    assert "extreme value 72 pulls" in said("impute", data=table_of("y; 8; 11; 9; 72; 10; null"))


@pytest.mark.parametrize(
    ("text", "method", "cause"),
    [
        ("x, y; 1, null; null, 2", "mean", "say which to fill"),
        ("y; tea; null", "median", "holds categories"),
        ("y; 1; null", "regression", "another numeric column"),
        ("x, y; 2, 1; 2, 5; 3, null", "regression", "constant"),
    ],
)
def test_refusals_name_their_cause(text, method, cause):
    with pytest.raises(steptrace.InputError, match=cause):
        steptrace.run("impute", {"data": table_of(text), "method": method})


def test_a_tiny_slope_is_not_lost_beside_the_intercept():
    data = {"columns": ["x", "y"], "rows": [[-1e80, 1], [1e80, 3], [0, 2], [5e79, None]]}
    trace = steptrace.run("impute", {"data": data, "method": "regression"}).model_dump()
    assert trace["steps"][1]["facts"]["coefficients"]["x"]["value"] == pytest.approx(1e-80, abs=0)
