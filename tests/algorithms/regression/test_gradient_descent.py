from math import cos, e, exp, log, pi, sin, sqrt, tan, tanh
from random import Random

import numpy as np
import pytest

import steptrace
from steptrace.algorithms.common.examples import table_of
from tests.algorithms.regression.tables import awkward, design
from tests.conformance.checks import assert_sound, result_of, wording

ID = "gradient-descent"
FUNCTIONS = {
    "3xy - 2x + y**2": lambda x, y: 3 * x * y - 2 * x + y**2,
    "f(x, y) = x²y − ½y³": lambda x, y: x**2 * y - y**3 / 2,
    "-x^2y + x^-2 + 2^-y": lambda x, y: -(x**2) * y + x**-2 + 2**-y,
    "(1-x)^2 + 100(y-x^2)^2": lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2,
    "e^x + xe^(-2y) + e^-x^2 + e": lambda x, y: exp(x) + x * exp(-2 * y) + exp(-(x**2)) + e,
    "sin 2x cos y + sin^2(x) + sin(y)^2 + sin x^2": lambda x, y: (
        sin(2 * x) * cos(y) + sin(x) ** 2 + sin(y) ** 2 + sin(x**2)
    ),
    "xlnx + log(y) + log2(x) + log10 y": lambda x, y: x * log(x) + log(y) + log(x, 2) + log(y, 10),
    "2|x - y| + |x||y| + ||x| - 3|": lambda x, y: 2 * abs(x - y) + abs(x * y) + abs(abs(x) - 3),
    "1/2x^2 + x/y/3 - (x+1)/(y+2)": lambda x, y: x**2 / 2 + x / y / 3 - (x + 1) / (y + 2),
    "sqrt(x^2 + y^2) + √x + y^(1/3) + x^y^2": lambda x, y: sqrt(x**2 + y**2) + sqrt(x) + y ** (1 / 3) + x**y**2,
    "tan(x) tanh(y) + sigmoid(pi x) - 1e-1y": lambda x, y: tan(x) * tanh(y) + 1 / (1 + exp(-pi * x)) - y / 10,
}


def descent(function, rate=0.1, iterations=1, **start):
    return {"function": function, "start": start or {"x": 1}, "learning_rate": rate, "iterations": iterations}


@pytest.mark.parametrize("text", FUNCTIONS)
def test_functions_are_read_and_differentiated_as_finite_differences_say(text):
    f, x, y, h = FUNCTIONS[text], 0.7, 1.3, 1e-6
    after = x - 0.001 * (f(x + h, y) - f(x - h, y)) / (2 * h), y - 0.001 * (f(x, y + h) - f(x, y - h)) / (2 * h)
    result = assert_sound(ID, descent(text, 0.001, x=x, y=y))["result"]
    found = [each["value"] for each in (*result["point"].values(), result["value"])]
    assert found == pytest.approx([*after, f(*after)], rel=1e-8)


def test_derivatives_are_tidy():
    half = assert_sound(ID, descent("x^2/2"))["steps"][0]["calculations"]
    assert [each["text"] for each in half] == ["f = x²/2", "df/dx = x"]
    step = steptrace.run(ID, descent("x*x + 3*x*y - y^3/3 + (x - 1)^2 + 0*y", x=1, y=2)).model_dump()["steps"][0]
    assert [each["text"] for each in step["calculations"][1:]] == ["∂f/∂x = 2x + 3y + 2(x − 1)", "∂f/∂y = 3x − y²"]


def in_batches(rows, rate, iterations=1, **more):
    return {"data": table_of(f"x, y; {rows}"), "batch_size": 1, "learning_rate": rate, "iterations": iterations, **more}


def by_numpy(input):
    x, y, _ = design({**input, "query": input["data"]["rows"][0][:-1], "degree": 1, "interactions": False})
    x = np.column_stack([np.ones(len(y)), x]) if input["fit_intercept"] else x
    w, size, name = np.zeros(x.shape[1]), input["batch_size"], input["optimiser"]
    w[-len(input["features"])] = input["start"]["f0"]
    m = v = u = 0
    for t in range(input["iterations"]):
        batch = slice(first := t % -(-len(y) // size) * size, first + size)
        g = (x[batch] @ w - y[batch]) @ x[batch] * (1 if "half" in input["loss"] else 2)
        g = g.round(13) / (len(y[batch]) if "mean" in input["loss"] else 1)
        if name in ("momentum", "nesterov"):
            m = 0.9 * m + g
            g = m if name == "momentum" else g + 0.9 * m
        elif name in ("adagrad", "rmsprop"):
            v = v + g * g if name == "adagrad" else 0.99 * v + 0.01 * g * g
            g = g / (v**0.5 + (1e-10 if name == "adagrad" else 1e-8))
        elif name == "adadelta":
            v = 0.9 * v + 0.1 * g * g
            g = g * ((u + 1e-6) / (v + 1e-6)) ** 0.5
            u = 0.9 * u + 0.1 * g * g
        elif name == "adam":
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
            g = m / (1 - 0.9 ** (t + 1)) / ((v / (1 - 0.999 ** (t + 1))) ** 0.5 + 1e-8)
        w = w - input["learning_rate"] / (1 + input["decay"] * t) * g
    squares = ((x @ w - y) ** 2).sum()
    return [*w, squares / (len(y) if "mean" in input["loss"] else 1) / (2 if "half" in input["loss"] else 1)]


def check(seed, sound):
    random = Random(seed)
    input = {
        key: each for key, each in awkward(random).items() if key in ("data", "features", "fit_intercept", "scale")
    }
    input |= {
        "loss": random.choice(("mean-squared", "half-mean-squared", "squared", "half-squared")),
        "optimiser": random.choice(
            ("plain", "plain", "momentum", "nesterov", "adagrad", "adadelta", "rmsprop", "adam")
        ),
        "batch_size": random.choice((1, 3, 100, 100)),
        "start": {"f0": random.randint(-1, 2)},
        "learning_rate": random.choice((0.01, 0.1)),
        "decay": random.choice((0, 0, 0.5)),
        "iterations": random.choice((1, 3, 30)),
    }
    result = result_of(ID, input)
    assert [*result["point"].values(), result["value"]] == pytest.approx(by_numpy(input), rel=1e-5, abs=1e-5)
    if sound:
        assert_sound(ID, input)


def test_fitting_a_table_agrees_with_numpy():
    for seed in range(40):
        check(seed, seed < 5)


@pytest.mark.parametrize(
    ("input", "outcome", "words"),
    [
        (descent("x^2", 0.5, 9), "converged", "a minimum, and the only one"),
        (descent("x^2 - y^2", 0.5, 9, x=1, y=0), "converged", "saddle point"),
        (descent("x^2", 1, 4), "stopped", "below 1"),
        (descent("x^4", 1, 50), "diverged", "too large"),
        (descent("x - ln x", 9, 5, x=2), "diverged", "has no value"),
        (descent("x^2", 0.5, 1), "converged", "a minimum, and the only one"),
        (descent("(x - 3)^2", 0.1, 2), "stopped", "The minimum is at x ≈ 3"),
        (descent("exp(-x)", 100, 3, x=0), "stopped", "too flat to tell"),
        (descent("x^2 + y^2/10^6", 0.4, 20, x=1, y=1), "stopped", "long, shallow valley"),
        (descent("|x|", 0.5, 9), "converged", "slope is 0"),
    ],
)
def test_each_ending_is_explained(input, outcome, words):
    trace = assert_sound(ID, input)
    assert trace["result"]["outcome"] == outcome
    assert words in trace["steps"][-1]["text"]


@pytest.mark.parametrize(
    ("input", "words"),
    [
        (descent("9^9^9^9 + x"), "limit"),
        (descent("sin(" * 30 + "x" + ")" * 30), "limit of 20"),
        (descent("x + z"), "“z”"),
        (descent("x2"), "“x2”"),
        (descent("open(x)"), "“open”"),
        (descent("(x + 1"), "left open"),
        (descent("x + * 2"), "“\\*”"),
        (descent("0,5x"), "decimals with a point"),
        (descent("e^2x"), "use brackets"),
        (descent("x/0"), "divides by 0"),
        (descent("ln x", x=0), "no finite value"),
        (descent("sqrt x", x=0), "no finite gradient"),
        ({**descent("x"), "batch_size": 2}, "means nothing"),
        ({"learning_rate": 1}, "either a function"),
    ],
)
def test_refusals(input, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run(ID, input)


def test_the_slope_on_a_corner_is_written_without_a_sign():
    trace = assert_sound("gradient-descent", {"function": "abs(x - y)", "start": {"x": 3, "y": 3}, "learning_rate": 1})
    assert trace["result"]["point"]["y"]["exact"] == "3"


@pytest.mark.parametrize(
    ("input", "said"),
    [
        ({**descent("x^2", 0.5), "optimiser": "momentum"}, "would next carry it to x ≈ −0.9"),
        ({**descent("x^2", 0.1, 200), "optimiser": "momentum", "momentum": 0.5}, "as good as converged"),
        ({**descent("x^2", 1.5, 2), "decay": 1}, "has decayed to 0.5, which is under that limit"),
        ({**descent("2*x^2 + y^2", 0.1), "start": {"x": 1, "y": 2}}, "equally steep along x and y, and f rises"),
        ({**descent("x^2", 9, 2), "decay": 1}, "in time the decay will bring it under"),
        ({**descent("x^2", 1.5), "optimiser": "momentum"}, "Try a smaller learning rate"),
        ({**descent("x^2", 1.5, 3), "optimiser": "momentum", "momentum": 0}, "only if η is below 1"),
        ({**descent("x^2", 0.4, 3), "optimiser": "momentum", "momentum": 1}, "The velocity that has built up"),
        ({**descent("x^3", 1.2, 3), "optimiser": "adagrad"}, "effective learning rate"),
        (in_batches("1, 1; 2, 3; 3, 2", 0.001, start={"intercept": 1, "x": 0.5}), "a step that helps it can raise"),
        (in_batches("1, 1; 2, 3; 3, 2", 2), "long enough to jump over"),
        (in_batches("1, 1; 2, 3; 3, 2", 0.01), "jitters and need not settle"),
        (in_batches("1, 2; 1, 2", 0.5, 4, fit_intercept=False), "Every row is fitted exactly"),
        (in_batches("1, 2; 2, 4", 0.01), "the batches agree"),
    ],
)
def test_a_remark_is_true_of_its_data(input, said):
    assert said in wording("gradient-descent", input)


def test_a_climb_that_the_decay_will_undo_is_no_divergence():
    climbing = descent("x^2", 9, 5)
    assert result_of(ID, climbing)["outcome"] == "diverged"
    assert result_of(ID, climbing | {"decay": 1})["outcome"] == "stopped"
    assert result_of(ID, climbing | {"decay": 1, "iterations": 40})["outcome"] == "converged"
    assert result_of(ID, descent("x^4", 9, 4) | {"decay": 1})["outcome"] == "diverged"
