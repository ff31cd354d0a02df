import pytest

from tests.conformance.checks import result_of


@pytest.mark.parametrize("scale", ["z-score", "min-max"])
def test_scaled_timestamps_keep_their_ties(scale):
    """Each query lies half way between two rows, so the earlier one is taken."""
    rows = [[(17_000_000_000 + 2 * row) / 10, "ab"[row % 2]] for row in range(60)]
    for row in range(20):
        input = {"data": rows, "query": [(17_000_000_001 + 2 * row) / 10], "k": 1, "scale": scale}
        assert result_of("knn", input)["neighbours"] == [str(row + 1)]
