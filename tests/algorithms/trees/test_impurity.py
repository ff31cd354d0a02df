import numpy as np
import pytest
from scipy.stats import entropy

import steptrace
from tests.conformance.checks import assert_sound, result_of


@pytest.mark.parametrize("counts", [[1], [0, 3], [3, 3], [9, 5, 0], [1, 10**9], [0.25, 0.75], list(range(20))])
@pytest.mark.parametrize("base", [2, 10, "e"])
def test_it_matches_scipy(counts, base):
    assert_sound("impurity", {"counts": counts, "base": base})
    shares = np.array(counts) / sum(counts)
    expected = {
        "entropy": entropy(counts, base=None if base == "e" else base),
        "gini": 1 - shares @ shares,
        "error": 1 - shares.max(),
    }
    assert result_of("impurity", {"counts": counts, "base": base}) == pytest.approx(expected)


def test_entropy_is_exact_where_it_is_rational():
    assert steptrace.run("impurity", {"counts": [4, 2, 2]}).result["entropy"]["exact"] == "3/2"


def test_an_empty_node_is_refused():
    with pytest.raises(steptrace.InputError, match="every count is 0"):
        steptrace.run("impurity", {"counts": [0, 0]})


def test_a_class_that_dwarfs_the_others_is_still_drawn():
    assert steptrace.run("impurity", {"counts": [10**39, 2, 2]}).result["entropy"]["value"] < 1e-30
