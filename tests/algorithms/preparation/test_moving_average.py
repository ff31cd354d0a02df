import numpy as np
import pytest

import steptrace
from tests.algorithms.preparation.lists import said, tied_lists
from tests.conformance.checks import assert_sound, result_of


@pytest.mark.parametrize("weights", [[1], [1, 1, 1], [0.5, 0.5], [1, 2, 3], [0.2, 0, 0.8], [-1, 3]])
def test_averages_match_a_convolution(weights):
    for values in (values for values in tied_lists() if len(values) >= len(weights)):
        expected = np.convolve(values, weights[::-1], "valid") / sum(weights)
        assert result_of("moving-average", {"values": values, "weights": weights})["averages"] == pytest.approx(
            expected
        )


def test_roots_are_averaged_too():
    result = result_of("moving-average", {"values": ["sqrt(2)", "sqrt(3)", 1], "window": 2})
    assert result["averages"] == pytest.approx([(2**0.5 + 3**0.5) / 2, (3**0.5 + 1) / 2])


def test_a_year_of_months_has_every_window_worked():
    trace = assert_sound("moving-average", {"values": [month**2 for month in range(12)], "window": 3})
    worked = [each["id"] for step in trace["steps"] for each in step["calculations"]]
    assert worked == [f"average/{last}" for last in range(3, 13)]


def test_weights_that_add_up_to_one_are_not_divided():
    assert "MA₂ = 0.25 × 4 + 0.75 × 8 = 1 + 6 = 7" in said("moving-average", values=[4, 8], weights=[0.25, 0.75])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "window is missing"),
        ({"window": 4}, "has only 3"),
        ({"window": 3, "weights": [1, 2]}, "length 2"),
        ({"weights": [1, -1]}, "add up to 0"),
    ],
)
def test_refusals_name_their_cause(settings, cause):
    with pytest.raises(steptrace.InputError, match=cause):
        steptrace.run("moving-average", {"values": [1, 2, 3], **settings})
