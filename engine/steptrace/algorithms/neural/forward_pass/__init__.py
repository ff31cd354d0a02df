"""Values flowing through a network."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.hyperplane import linear_score
from steptrace.algorithms.neural import _forward
from steptrace.algorithms.neural._layers import LayerInput, NetworkProblem, forward, indexed
from steptrace.algorithms.neural.forward_pass import steps
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import text_of
from steptrace.maths.functions import dot
from steptrace.maths.linear import Vector, transpose
from steptrace.maths.words import listed
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Record


class Result(Record):
    output: Vector
    activations: list[Vector]


def forward_pass(problem: NetworkProblem) -> Steps[Result]:
    layers, scene = problem.network, _forward.Scene.of(problem.network)
    yield steps.LayOut(layers, scene)
    flows = yield from _forward.forward_steps(layers, problem.x, scene)
    yield steps.ReadOutput(flows[-1].outputs, layers, flows, scene)
    return Result(flows[-1].outputs, [flow.outputs for flow in flows])


def conventions(problem: NetworkProblem, result: object) -> Conventions:
    yield "weights", "Each row of weights belongs to one unit: w⁽²⁾₁₂ leads into unit 1 of layer 2 from its input 2."
    if any(layer.activation == "step" for layer in problem.layers):
        yield "step", "The step function gives 1 at exactly 0."


def asks(problem: NetworkProblem, result: Result) -> Iterator[Ask]:
    last = len(problem.layers)
    yield Ask(
        ("z", 1, 1),
        f"What is {indexed('z', 1, 0)}, the sum in the first unit?",
        "Use its row of weights, and its bias.",
    )
    yield Ask(
        ("a", last, 1),
        f"What is the output {indexed('a', last, 0)}?",
        "Each layer works on the values after the activation.",
    )


def draft(random: Random) -> Draft:
    def some(count: int) -> list[int]:
        return [random.choice((-2, -1, 1, 2, 3)) for _ in range(count)]

    x, first, biases, second, bias = some(2), [some(2), some(2)], some(2), some(2), some(1)
    statement = (
        f"A network has two ReLU hidden units, with weights {text_of(first[0])} and {text_of(first[1])} and biases"
        f" {listed(map(text_of, biases))}. Its linear output unit has weights {text_of(second)} and bias"
        f" {text_of(bias[0])}. Find the output for x = {text_of(x)}."
    )
    layers = [
        {"weights": first, "biases": biases, "activation": "relu"},
        {"weights": [second], "biases": bias, "activation": "linear"},
    ]
    return Draft(statement, {"x": x, "layers": layers})


def suits(problem: NetworkProblem, result: Result) -> bool:
    """One hidden unit is on, and the other off."""
    low, high = sorted(forward(problem.network, problem.x)[0].sums)
    return low < 0 < high


def _turned(layer: LayerInput) -> LayerInput:
    square = len(layer.weights) == len(layer.weights[0])
    return layer.model_copy(update={"weights": transpose(layer.weights)}) if square else layer


MISTAKES: list[Mistake[NetworkProblem]] = [
    Mistake(
        "bias-left-out",
        "The biases were left out of the sums.",
        "forward",
        swaps={linear_score: lambda w, x, _: dot(w, x)},
    ),
    Mistake(
        "activation-left-out",
        "The sums were passed on as they are. Each goes through its activation first.",
        "forward",
        lambda problem: {"layers": [layer.model_copy(update={"activation": "linear"}) for layer in problem.layers]},
    ),
    Mistake(
        "weights-transposed",
        "The columns of the weights were used. Each row belongs to one unit.",
        "forward",
        lambda problem: {"layers": list(map(_turned, problem.layers))},
    ),
]

ALGORITHM = Algorithm(
    title="Forward pass",
    summary="Works an input through a multilayer perceptron (MLP), layer by layer, to its output.",
    formula="z = W·a + b, a′ = f(z)",
    terms={
        "unit": "One neuron: a weighted sum and an activation.",
        "activation": "The function that a unit applies to its sum, or the value that results.",
        "hidden layer": "Any layer between the input and the output.",
    },
    references=["Goodfellow, Bengio and Courville, Deep Learning, MIT Press, 2016, chapter 6"],
    examples={
        "two-two-one": {
            "x": [1, 0.5],
            "layers": [
                {"weights": [[0.4, -0.2], [0.3, 0.8]], "biases": [0.1, -0.1], "activation": "sigmoid"},
                {"weights": [[0.7, -0.5]], "biases": [0.2], "activation": "sigmoid"},
            ],
        },
        "relu-switched-off": {
            "x": [2, -1],
            "layers": [
                {"weights": [[1, 3], [2, 1], [-1, -4]], "activation": "relu"},
                {"weights": [[5, 2, -1]], "biases": [1], "activation": "linear"},
            ],
        },
        "all-linear": {
            "x": [1, 2],
            "layers": [
                {"weights": [[1, -1], [2, 1]], "biases": [0, 1], "activation": "linear"},
                {"weights": [[3, 2]], "activation": "linear"},
            ],
        },
        "softmax": {"x": [1, 2], "layers": [{"weights": [[1, 0.5], [0, 0.5], [-1, 0.5]], "activation": "softmax"}]},
    },
    problem=NetworkProblem,
    result=Result,
    work=forward_pass,
    steps=[steps, _forward],
    conclusion=lambda _, result: f"The output is {listed(result.output, 10)}.",
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits),
)
