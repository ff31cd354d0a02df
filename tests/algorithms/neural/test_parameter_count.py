import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

import steptrace
from tests.conformance.checks import assert_sound


@pytest.mark.parametrize("layers", [[1, 1], [10, 5, 1], [3, 9, 2, 7, 4], [2] * 12])
def test_it_matches_the_arrays_of_a_real_network(layers):
    peer = MLPRegressor(hidden_layer_sizes=layers[1:-1]).partial_fit(
        np.zeros((2, layers[0])), np.zeros((2, layers[-1])).squeeze()
    )
    per_layer = [w.size + b.size for w, b in zip(peer.coefs_, peer.intercepts_, strict=True)]
    assert assert_sound("parameter-count", {"layers": layers})["result"]["per_layer"] == per_layer
    assert assert_sound("parameter-count", {"layers": layers, "bias": False})["result"]["total"] == sum(
        w.size for w in peer.coefs_
    )


def test_naive_bayes_with_features_of_different_sizes():
    result = assert_sound("parameter-count", {"model": "naive-bayes", "classes": 3, "values": [2, 4, 4]})["result"]
    assert result["free"] == 2 + 3 * (1 + 3 + 3)


def test_a_layer_too_wide_is_refused():
    with pytest.raises(steptrace.InputError, match="at most 1,000,000"):
        steptrace.run("parameter-count", {"layers": [10**9, 1]})


def test_gaussian_features_need_a_mean_and_a_variance_in_each_class():
    input = {"model": "naive-bayes", "classes": 3, "values": ["gaussian", "gaussian", 4]}
    assert assert_sound("parameter-count", input)["result"]["free"] == 2 + 3 * (2 + 2 + 3)
