from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

import steptrace
from steptrace.inputs.native import as_json
from steptrace.inputs.tabular import TableProblem

CELLS = {"a": [0.1, 2.5, None, 4.0], "b": [1, 7, 3, 2], "y": ["p", "q", "p", "q"]}
ROWS = list(map(list, zip(*CELLS.values(), strict=True)))
PLAIN = {"data": {"columns": list(CELLS), "rows": ROWS}, "query": [0.3, 2], "k": 1}


@pytest.mark.parametrize(
    "change",
    [
        {"data": pd.DataFrame(CELLS)},
        {"data": pd.DataFrame(CELLS).convert_dtypes()},
        {"data": pd.DataFrame(CELLS).astype({"a": "float32", "y": "category"})},
        {"data": pl.DataFrame(CELLS).cast({"a": pl.Float32})},
        {"data": np.array(ROWS, dtype=object)},
        {"query": np.array([[0.3, 2]], dtype=np.float32), "k": np.int64(1)},
        {"query": {"a": np.float64(0.1) + 0.2, "b": np.uint8(2)}},
        {"query": pd.Series({"b": 2, "a": 0.3})},
        {"query": pl.DataFrame({"b": [2], "a": [0.3]})},
        {"query": [Fraction(3, 10), 2]},
    ],
)
def test_python_values_give_the_same_result(change):
    assert steptrace.run("knn", PLAIN | change).result == steptrace.run("knn", PLAIN).result


def test_a_path_is_read_but_a_string_is_not(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("a;b;y\n0,1;1;p\n2,5;7;q\n;3;p\n4;2;q")
    assert steptrace.read_table(path)["rows"] == ROWS
    trace = steptrace.run("knn", PLAIN | {"data": path})
    assert trace.result == steptrace.run("knn", PLAIN).result
    assert "semicolons" in str(trace.conventions)
    assert steptrace.run("knn", trace.input) == trace
    assert len(list(steptrace.steps("knn", PLAIN | {"data": path}))) == len(list(steptrace.steps("knn", PLAIN)))
    with pytest.raises(steptrace.InputError, match="is text, not a table"):
        steptrace.run("knn", PLAIN | {"data": str(path)})


def test_an_index_names_the_rows():
    table = as_json(TableProblem, {"data": pd.DataFrame(CELLS, index=list("wxyz"))})["data"]
    assert TableProblem(data=table).dataset.names == list("wxz")


def test_a_frame_in_another_field_is_a_matrix():
    frame = pd.DataFrame([[1, 2], [3, 4]], index=["u", "v"])
    assert as_json(TableProblem, {"weights": frame}) == {"weights": [[1, 2], [3, 4]]}


def test_plain_json_is_not_copied():
    assert as_json(TableProblem, PLAIN) is PLAIN
