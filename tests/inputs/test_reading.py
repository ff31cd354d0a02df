from fractions import Fraction
from operator import mul

import pytest

from steptrace import InputError
from steptrace.inputs.tabular import TableProblem
from steptrace.inputs.validation import validate
from tests.conformance.checks import result_of


def problem(columns, **fields):
    rows = list(map(list, zip(*columns.values(), strict=True)))
    return validate(TableProblem, {"data": {"columns": list(columns), "rows": rows}, **fields})


def said(found):
    return dict(found.reading())


REST = {"f": [5, 3, 8, 1], "y": list("abab")}


@pytest.mark.parametrize(
    ("name", "cells", "is_id"),
    [
        ("Day", ["D1", "D2", "D3", "D4"], True),
        ("", [0, 1, 2, 3], True),
        ("CustomerID", ["0001", "0002", "0007", "0009"], True),
        ("x", [1, 2, 3, 4], False),
        ("Air quality index", [40, 71, 15, 90], False),
        ("group id", [1, 1, 2, 2], False),
    ],
)
def test_a_first_column_that_names_rows(name, cells, is_id):
    data = problem({name: cells, **REST}).dataset
    assert list(data.names) == list(map(str, cells if is_id else range(1, 5)))
    assert len(data.features) == 2 - is_id


@pytest.mark.parametrize(
    "spare", [{"": [0, 1, 2, 3], "Id": [7, 8, 9, 10]}, {"id": [1, 2, 2, 4]}, {"notes": [None, "", "?", "NA"]}]
)
def test_other_ids_and_empty_columns_are_not_features(spare):
    found = problem(spare | REST)
    assert [column.name for column in found.dataset.features] == ["f"]
    assert f"Column {list(spare)[-1]} is left out" in said(found)["table"]


def test_an_id_need_not_come_first():
    assert problem({"f": REST["f"], "ID": [9, 8, 7, 6], "y": REST["y"]}).dataset.names == list("9876")


def test_features_overrule_the_id():
    assert problem({"id": [1, 2, 3, 4], **REST}, features=["ID"]).dataset.features[0].name == "id"


def test_spellings_merge_but_accents_do_not():
    found = problem({"f": [1, 5, 2, 7, 3, 4], "y": ["No", " no", "No", "si", "sí", "si\u0301"]})
    assert found.dataset.labels == ["No", "No", "No", "si", "sí", "sí"]
    assert "no as No" in said(found)["spellings"]
    assert "si and sí" in said(found)["accents"]


def test_rows_that_are_left_out_are_named():
    found = problem({"f": [1, "NA", 3, 9], "y": ["a", "b", "?", "b"]})
    assert found.dataset.names == ["1", "4"]
    assert "row 2" in said(found)["missing"]
    assert "row 3" in said(found)["no-target"]
    assert found.asked(None) == (3,)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["175,5", 180, "1.200"], [175.5, 180, 1200]),
        (["4,853,875", "1,861", " 348 "], [4853875, 1861, 348]),
        (["85%", "1/4", "$2"], [0.85, 0.25, 2]),
    ],
)
def test_json_cells_are_read_as_a_files_are(cells, numbers):
    assert problem({"f": cells, "y": list("aba")}).dataset.features[0].floats.tolist() == numbers


@pytest.mark.parametrize(
    ("columns", "cause", "pointer"),
    [
        ({"f": [1, 2, "tall", 4], "y": list("abab")}, "row 3, column “f”: “tall”", "/data/rows/2/0"),
        ({"f": [1, 5, 2, 7, 3, 4], "y": [1.5, 2, 3, "x", 5, 6]}, "row 4, column “y”", "/data/rows/3/1"),
        ({"f": ["1,234", "2,500"], "y": list("ab")}, "ambiguous", "/data/rows/0/0"),
        ({"f": [1, [2]], "y": list("ab")}, "a cell holds", "/data/rows/1/0"),
    ],
)
def test_a_bad_cell_is_named(columns, cause, pointer):
    with pytest.raises(InputError, match=cause) as caught:
        said(problem(columns))
    assert caught.value.errors[0]["pointer"] == pointer


def test_a_query_matches_as_cells_do():
    found = problem({"Sky": ["Sun", "Sun"], "t": [1, 2], "y": list("ab")})
    assert found.asked({" sky": "SUN ", "T": "1,5"}) == ("Sun", 1.5)
    with pytest.raises(InputError, match="ambiguous"):
        found.asked(["Sun", "1,500"])


def test_a_list_of_rows_may_start_with_a_header():
    rows = [["sun", "p"], ["sun", "q"], ["fog", "p"]]
    assert validate(TableProblem, {"data": [["sky", "y"], *rows]}).data.rows == rows
    assert validate(TableProblem, {"data": rows}).data.rows == rows


@pytest.mark.parametrize(
    ("given", "pointer", "cause"),
    [
        ({"tagret": "y"}, "/tagret", "Did you mean “target”?"),
        ({"features": 3}, "/features", "must be a list"),
        ({"data": {"columns": ["a"]}}, "/data/rows", "data.rows is missing"),
        ({"data": {"columns": ["a"], "rows": [[1], [1, 2]]}}, "/data/rows/1", "row 2 has 2 cells"),
    ],
)
def test_validation_names_the_field(given, pointer, cause):
    with pytest.raises(InputError) as caught:
        validate(TableProblem, given)
    [fault] = caught.value.errors
    assert fault["pointer"] == pointer
    assert cause in fault["message"]


def test_a_bare_number_is_the_value_of_the_only_feature_and_text_names_a_row():
    table = {"data": {"columns": ["x", "y"], "rows": [[10, 1], [20, 2], [40, 4]]}}
    assert result_of("linear-regression", {**table, "query": 2})["prediction"] == 0.2
    assert result_of("linear-regression", {**table, "query": "2"})["prediction"] == 2


def test_a_whole_number_may_be_sent_as_its_digits():
    assert result_of("parameter-count", {"layers": ["10", "5", 1]})["total"] == 61
    for wrong in ("2.5", "0", "five", "5\n"):
        with pytest.raises(InputError, match="layers, item 2"):
            result_of("parameter-count", {"layers": [10, wrong, 1]})


@pytest.mark.parametrize("size", [1, 0.001, 10**6, 3_300_000, 3_400_000, 10**8, 10**15, 10**20, 1.23456789012e-3])
def test_sums_of_products_are_exact_on_either_side_of_the_machines_integers(size):
    xs = [(100 - row % 3) * size for row in range(40)]
    ys = [(row % 7 - 100) * size for row in range(40)]
    x, y = problem({"x": xs, "y": ys, "class": list("ab") * 20}).dataset.features
    a, b = ([Fraction(str(cell)) for cell in cells] for cells in (xs, ys))
    products = sum(map(mul, a, b, strict=True))
    assert x.dot(y).fraction() == products
    assert x.scatter(y).fraction() == products - sum(a) * sum(b) / 40
