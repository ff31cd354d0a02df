"""convolution, against SciPy."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import signal

import steptrace
from steptrace.trace.records import every_step
from tests.algorithms.neural.test_backpropagation import ACTIVATIONS
from tests.conformance.checks import assert_sound, result_of

SQUARE = [[1, 2, 0], [3, 1, 4], [0, 2, 5]]


@pytest.mark.parametrize("seed", range(24))
def test_it_matches_scipy(seed):
    random = np.random.default_rng(seed)
    channels, (down, across), (above, beside) = (
        random.integers(1, 5),
        random.integers(1, 4, 2),
        random.integers(0, 3, 2),
    )
    image = random.integers(-9, 10, (channels, *random.integers(3, 8, 2))) / random.choice([1, 10])
    filter = random.integers(-2, 3, (channels, *random.integers(1, 4, 2)))
    flip, activation = bool(seed % 2), str(random.choice(["linear", "relu", "leaky-relu", "sigmoid", "tanh"]))
    input = {
        "image": image.tolist(),
        "filter": filter.tolist(),
        "stride": [int(down), int(across)],
        "padding": [int(above), int(beside)],
        "bias": 0.5,
        "flip": flip,
        "activation": activation,
    }
    slide = signal.convolve2d if flip else signal.correlate2d
    padded = np.pad(image, [(0, 0), (above, above), (beside, beside)])
    sums = sum(slide(*pair, mode="valid") for pair in zip(padded, filter, strict=True))[::down, ::across]
    assert np.array(result_of("convolution", input)["output"]) == pytest.approx(ACTIVATIONS[activation](sums + 0.5))
    if seed < 6:
        assert_sound("convolution", input)


@pytest.mark.parametrize("padding", ["same", "valid", "full"])
def test_a_signal_matches_numpy(padding):
    input = {"image": [1, 2, 3, -4, 0], "filter": [2, 1, 0.5], "padding": padding, "flip": True}
    assert_sound("convolution", input)
    assert result_of("convolution", input)["output"] == np.convolve(input["image"], input["filter"], padding).tolist()


@pytest.mark.parametrize(("cell", "weight"), [("1/3", "1/7"), (2**62, 4), (10**20 + 1, 10**20 + 3)])
def test_sums_are_exact(cell, weight):
    result = assert_sound("convolution", {"image": [cell, cell], "filter": [weight, weight]})["result"]
    assert Fraction(result["output"][0]["exact"]) == 2 * Fraction(cell) * Fraction(weight)


def test_an_exam_sized_output_is_worked_at_every_place():
    trace = steptrace.run("convolution", {"image": np.eye(5).tolist(), "filter": SQUARE, "padding": 1}).model_dump()
    assert sum(step["kind"] == "convolve" for step in every_step(trace["steps"])) == 25


def test_the_other_convention_gives_its_answer():
    trace = assert_sound("convolution", {"image": SQUARE, "filter": [[1, 0], [0, 0]]})
    assert "With flip = true, the output would be [[1, 4], [2, 5]]" in trace["conventions"][0]["text"]


def test_channels_that_cancel_only_each_other_are_no_edge_filter():
    trace = assert_sound("convolution", {"image": [SQUARE, SQUARE], "filter": [[[1, 1]], [[-1, -1]]]})
    assert "flat areas" not in trace["steps"][-1]["text"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"filter": [[1] * 4]}, "larger than its input"),
        ({"filter": [[[1]], [[1]]]}, "filter has 2 channels, but image has 1"),
        ({"filter": [[[[1]]]]}, "four deep"),
        ({"padding": "wide"}, "same, valid or full"),
        ({"padding": 1000}, "past the limit"),
    ],
)
def test_refusals(change, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("convolution", {"image": SQUARE, "filter": [[1]], **change})
