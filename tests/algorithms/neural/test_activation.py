"""activation, against SciPy and closed forms of the slopes."""

import numpy as np
import pytest
from scipy.special import softmax

import steptrace
from tests.algorithms.neural.test_backpropagation import ACTIVATIONS
from tests.conformance.checks import assert_sound, result_of

SLOPES = {
    "sigmoid": lambda x: 1 / (2 + 2 * np.cosh(x)),
    "tanh": lambda x: np.cosh(x) ** -2,
    "relu": lambda x: 1.0 * (x > 0),
    "leaky-relu": lambda x: np.where(x > 0, 1, 0.01),
    "step": np.zeros_like,
    "linear": np.ones_like,
}


def close(expected):
    return pytest.approx(np.asarray(expected).tolist(), rel=1e-8, abs=0)


@pytest.mark.parametrize("function", SLOPES)
def test_values_and_slopes_keep_their_digits_in_the_tails(function):
    x = np.array([0, 7, -7.1, 40, -40, 1e-20, 2, 2, *np.random.default_rng(1).normal(0, 3, 20).round(2)])
    input = {"function": function, "x": x.tolist(), "depth": 3}
    assert_sound("activation", input)
    result = result_of("activation", input)
    assert result["values"] == close(ACTIVATIONS[function](x))
    assert result["slopes"] == close(SLOPES[function](x))
    assert result["gradients"] == close(SLOPES[function](x) ** 3)


@pytest.mark.parametrize("function", SLOPES)
def test_a_slope_follows_from_the_output(function):
    x = np.array([-2, 0, 0.5, 3])
    input = {"function": function, "output": ACTIVATIONS[function](x).tolist()}
    assert_sound("activation", input)
    assert result_of("activation", input)["slopes"] == close(SLOPES[function](x))


@pytest.mark.parametrize("x", [[1], [2, 2, 2], [25, 0, 1], [1000, 1000, 999], [-50, -51], list(range(12))])
def test_softmax(x):
    assert_sound("activation", {"function": "softmax", "x": x})
    result, shares = result_of("activation", {"function": "softmax", "x": x}), softmax(x)
    assert result["values"] == close(shares)
    assert result["slopes"] == close([share * np.delete(shares, n).sum() for n, share in enumerate(shares)])


def test_a_share_of_zero_is_written_without_a_sign():
    assert assert_sound("activation", {"function": "softmax", "output": [1, 0]})["summary"] == "The slopes are 0 and 0."


@pytest.mark.parametrize(
    ("input", "words"),
    [
        ({}, "x is missing"),
        ({"x": 1, "output": 0.5}, "not both"),
        ({"output": 1.5}, "between 0 and 1"),
        ({"function": "softmax", "output": [0.7, 0.7]}, "adds up to 1.4"),
    ],
)
def test_refusals(input, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("activation", input)
