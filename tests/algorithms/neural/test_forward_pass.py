"""What forward-pass adds to the layers. Their values are tested with backpropagation."""

import pytest

import steptrace
from tests.conformance.checks import assert_sound


def test_a_plain_list_of_weights_is_one_unit():
    trace = assert_sound(
        "forward-pass", {"x": [1, 2], "layers": [{"weights": [1, 2], "biases": -5, "activation": "step"}]}
    )
    assert trace["summary"] == "The output is 1."
    assert "exactly 0 counts as firing" in trace["steps"][1]["text"]


def test_linear_layers_collapse_into_one():
    layers = [
        {"weights": [[1, -1], [2, 1]], "biases": [0, 1], "activation": "linear"},
        {"weights": [[3, 2]], "biases": [4], "activation": "sigmoid"},
    ]
    lines = assert_sound("forward-pass", {"x": [1, 2], "layers": layers})["steps"][-1]["calculations"]
    assert [line["value"]["text"] for line in lines] == ["[[7, −1]]", "(6)"]


def test_values_that_overflow_are_refused():
    with pytest.raises(steptrace.InputError, match="too large"):
        steptrace.run("forward-pass", {"x": [1e100], "layers": [{"weights": [[1e100]], "activation": "relu"}] * 3})
