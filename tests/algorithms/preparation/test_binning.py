import numpy as np
import pytest

import steptrace
from tests.algorithms.preparation.lists import said, tied_lists
from tests.conformance.checks import result_of

PRICES = [4, 8, 15, 21, 21, 24, 25, 28, 34]


@pytest.mark.parametrize("bins", [1, 3, 4])
def test_equal_widths_match_a_histogram_whose_edges_are_whole(bins):
    for values in (values for values in tied_lists() if len(set(values)) > 1):
        counts, edges = np.histogram(np.rint(np.array(values) * 10) * bins, bins)
        result = result_of("binning", {"values": values, "bins": bins})
        assert list(map(len, result["bins"])) == counts.tolist()
        assert result["edges"] == pytest.approx(edges / 10 / bins)
        assert [x for each in result["bins"] for x in each] == sorted(values)


@pytest.mark.parametrize(("smooth", "typical"), [("mean", np.mean), ("median", np.median)])
def test_equal_frequencies_match_numpy(smooth, typical):
    for values in tied_lists():
        parts = np.array_split(np.sort(values), min(3, len(values)))
        result = result_of("binning", {"values": values, "bins": len(parts), "method": "frequency", "smooth": smooth})
        assert result["bins"] == [part.tolist() for part in parts]
        assert result["smoothed"] == [pytest.approx([typical(part)] * len(part)) for part in parts]


def test_han_and_kamber_smooth_by_boundaries():
    result = result_of("binning", {"values": PRICES, "depth": 3, "smooth": "boundary"})
    assert result["smoothed"] == [[4, 4, 15], [21, 21, 24], [25, 25, 34]]
    assert "tie for 0.2" in said("binning", values=[0.1, 0.2, 0.3], bins=1, smooth="boundary")


@pytest.mark.parametrize(
    ("settings", "bins"),
    [
        ({"depth": 4}, "(4, 8, 15, 21), (21, 24, 25, 28) and (34)"),
        ({"width": 20}, "(4, 8, 15, 21, 21) and (24, 25, 28, 34)"),
        ({"edges": [0, 15, 30, 40]}, "(4, 8), (15, 21, 21, 24, 25, 28) and (34)"),
    ],
)
def test_a_depth_a_width_or_edges_stand_in_for_the_count(settings, bins):
    assert f"The bins are {bins}." in said("binning", values=PRICES, **settings)


def test_equal_values_are_not_said_to_be_separable():
    assert "on an edge" not in said("binning", values=[3, 3, 3], bins=2)
    assert "spread them out" not in said("binning", values=[1, 1, 1, 1, 9], bins=3)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "bins is missing"),
        ({"bins": 2, "width": 3}, "not both"),
        ({"bins": 10, "method": "frequency"}, "only 9 values"),
        ({"width": 0.001}, "limit of 1,000 bins"),
        ({"edges": [5, 40]}, "4 falls in no bin"),
        ({"edges": [0, 0, 40]}, "must rise"),
    ],
)
def test_refusals_name_their_cause(settings, cause):
    with pytest.raises(steptrace.InputError, match=cause):
        steptrace.run("binning", {"values": PRICES, **settings})
