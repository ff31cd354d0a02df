"""forward-pass and backpropagation, against NumPy and finite differences."""

from copy import deepcopy
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit, softmax

import steptrace
from tests.conformance.checks import assert_sound, result_of, wording

ACTIVATIONS = {
    "sigmoid": expit,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "leaky-relu": lambda z: np.where(z > 0, z, z / 100),
    "step": lambda z: 1.0 * (z >= 0),
    "linear": lambda z: z,
    "softmax": softmax,
}
LOSSES = {
    "half-squared": lambda a, y: ((a - y) ** 2).sum() / 2,
    "squared": lambda a, y: ((a - y) ** 2).sum(),
    "mean-squared": lambda a, y: ((a - y) ** 2).mean(),
    "cross-entropy": lambda a, y: -y @ np.log(a) - ((1 - y) @ np.log(1 - a) if len(a) == 1 else 0),
    "none": lambda a, y: a.sum(),
}


def output_of(input):
    a = np.array(input["x"])
    for layer in input["layers"]:
        a = ACTIVATIONS[layer["activation"]](layer["weights"] @ a + layer["biases"])
    return a


def loss_of(input):
    penalty = input["l2"] / 2 * sum(np.square(layer["weights"]).sum() for layer in input["layers"])
    return LOSSES[input["loss"]](output_of(input), np.array(input["y"])) + penalty


def slope(input, *path):
    def nudged(change):
        copy = place = deepcopy(input)
        for part in path[:-1]:
            place = place[part]
        place[path[-1]] += change
        return loss_of(copy)

    return (nudged(1e-6) - nudged(-1e-6)) / 2e-6


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("hidden", ACTIVATIONS)
def test_gradients_match_finite_differences(loss, hidden):
    random = np.random.default_rng([len(loss), len(hidden), ord(hidden[1])])
    sizes = [2, 2, int(random.integers(1, 4))]
    last = (
        random.choice(["sigmoid", "softmax"] if sizes[-1] > 1 else ["sigmoid"]) if loss == "cross-entropy" else hidden
    )
    layers = [
        {
            "weights": random.normal(size=(b, a)).round(2).tolist(),
            "biases": random.normal(size=b).round(3).tolist(),
            "activation": str(name),
        }
        for (a, b), name in zip(pairwise(sizes), (hidden, last), strict=True)
    ]
    y = random.dirichlet([1] * 4)[: sizes[-1]].round(1).tolist() if random.random() < 0.5 else [1, 0, 0][: sizes[-1]]
    input = {
        "x": [0.7, -1.3],
        "y": y,
        "layers": layers,
        "loss": loss,
        "l2": float(random.choice([0, 0.1])),
        "learning_rate": 0.1,
    }
    assert_sound("backpropagation", input)
    result = result_of("backpropagation", input)
    assert (
        result["output"]
        == pytest.approx(output_of(input))
        == result_of("forward-pass", {"x": input["x"], "layers": layers})["output"]
    )
    assert result["loss"] == pytest.approx(loss_of(input))
    assert result["input_gradients"] == pytest.approx([slope(input, "x", i) for i in range(2)], abs=1e-6)
    for n, (found, new) in enumerate(zip(result["gradients"], result["layers"], strict=True)):
        for (i, j), value in np.ndenumerate(found["weights"]):
            assert value == pytest.approx(slope(input, "layers", n, "weights", i, j), abs=1e-6)
        assert found["biases"] == pytest.approx(
            [slope(input, "layers", n, "biases", i) for i in range(sizes[n + 1])], abs=1e-6
        )
        assert np.allclose(new["weights"], layers[n]["weights"] - 0.1 * np.array(found["weights"]))
    learnt = [{**layer, **new} for layer, new in zip(layers, result["layers"], strict=True)]
    assert result["loss_after"] == pytest.approx(loss_of({**input, "layers": learnt}))


def single(activation, weight, **more):
    return {"x": [3], "y": [0], "layers": [{"weights": [[weight]], "activation": activation}], **more}


def test_a_saturated_output_keeps_its_loss():
    result = assert_sound("backpropagation", single("sigmoid", 300, loss="cross-entropy"))["result"]
    assert result["loss"]["value"] == pytest.approx(900)


def test_a_saturated_unit_keeps_its_slope():
    result = assert_sound("backpropagation", single("sigmoid", 15, learning_rate=1))["result"]
    assert result["gradients"][0]["biases"][0]["value"] == pytest.approx(np.exp(-45), rel=1e-9, abs=0)
    assert result["outcome"] == "stopped"


def test_softmax_with_a_vanished_share_and_targets_that_are_counts():
    input = {
        "x": [1],
        "y": [1, 1],
        "loss": "cross-entropy",
        "layers": [{"weights": [[-900], [2]], "activation": "softmax"}],
    }
    assert_sound("backpropagation", input)
    assert result_of("backpropagation", input)["gradients"][0]["biases"] == pytest.approx([-1, 1])


def test_the_example_in_han_and_kamber():
    layers = [
        {"weights": [[0.2, 0.4, -0.5], [-0.3, 0.1, 0.2]], "biases": [-0.4, 0.2], "activation": "sigmoid"},
        {"weights": [[-0.3, -0.2]], "biases": [0.1], "activation": "sigmoid"},
    ]
    summary = assert_sound("backpropagation", {"x": [1, 0, 1], "y": 1, "layers": layers, "learning_rate": 0.9})[
        "summary"
    ]
    assert "[[0.192, 0.4, −0.508], [−0.306, 0.1, 0.194]] with biases −0.408 and 0.194" in summary
    assert "[[−0.261, −0.138]] with bias 0.218" in summary


def test_a_deep_network_has_few_top_level_steps():
    input = {"x": [1], "y": [0], "layers": [{"weights": [[1]], "activation": "sigmoid"}] * 9, "learning_rate": 1}
    assert len(assert_sound("backpropagation", input)["steps"]) <= 12


@pytest.mark.parametrize(("rate", "outcome"), [(0.1, "converged"), (0.01, "stopped"), (5, "diverged")])
def test_long_runs_are_folded_and_say_how_they_ended(rate, outcome):
    trace = assert_sound("backpropagation", single("linear", 1, learning_rate=rate, iterations=100))
    assert trace["result"]["outcome"] == outcome
    assert len(trace["steps"]) < 15


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"x": [1, 2]}, "1 weight in each row, but receives 2"),
        ({"y": [0, 1]}, "y has 2 values"),
        ({"loss": "cross-entropy"}, "needs probabilities"),
        ({"loss": "cross-entropy", "x": [-0.5]}, "needs probabilities"),
        ({"x": [1e100], "layers": [{"weights": [[1e100]], "activation": "linear"}]}, "too large"),
        ({"iterations": 2}, "learning_rate is missing"),
    ],
)
def test_refusals(change, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("backpropagation", {**single("linear", 1), **change})


def test_training_that_overflows_is_still_sound():
    layers = [
        {"weights": [[0], [0]], "activation": "relu"},
        {"weights": [[-1, -1]], "biases": [-1], "activation": "linear"},
        {"weights": [[1], [1], [0]], "biases": [0, -1, -1], "activation": "linear"},
    ]
    input = {"x": [1], "y": [1, 1, 1], "layers": layers, "learning_rate": 1, "iterations": 12}
    assert assert_sound("backpropagation", input)["result"]["outcome"] == "diverged"


def test_the_trained_layers_can_be_run_again():
    layers = [{"weights": [[-1]], "activation": "leaky-relu", "slope": 0.5}]
    result = result_of("backpropagation", {"x": [2], "y": [1], "layers": layers, "learning_rate": 0.1})
    assert result_of("forward-pass", {"x": [2], "layers": result["layers"]})["output"] == pytest.approx([-0.75])


@pytest.mark.parametrize(("x", "w", "activation"), [(1_700_000_000, 1e-9, "sigmoid"), (7_500_000, 9_875_000, "linear")])
def test_the_numerical_check_suits_the_size_of_the_numbers(x, w, activation):
    input = {"x": [x], "y": [1], "layers": [{"weights": [[w]], "activation": activation}]}
    assert_sound("backpropagation", input)
    assert "measured slope agrees" in steptrace.run("backpropagation", input).model_dump_json()


def test_no_numerical_check_is_printed_where_a_huge_loss_drowns_the_nudge():
    input = {"x": [1], "y": [7_625_000], "layers": [{"weights": [[-1.1]], "activation": "tanh"}]}
    assert "rounding would hide it" in steptrace.run("backpropagation", input).model_dump_json()


@pytest.mark.parametrize(
    ("input", "said"),
    [
        ({"x": [x], "y": [0], "layers": [{"weights": [[w]], "activation": "sigmoid"} for w in (1 / x, 1, 1, 1)]}, said)
        for x, said in ((1, "early layers learn slowly"), (1000, "the first layer's largest is 1.428"))
    ],
)
def test_a_remark_is_true_of_its_data(input, said):
    assert said in wording("backpropagation", input)
