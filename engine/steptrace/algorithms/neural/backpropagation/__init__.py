"""Backpropagation: the gradient of every weight, and the update."""

from collections.abc import Sequence

from steptrace.algorithms.common.descent import MoreUpdates
from steptrace.algorithms.neural import _forward, forward_pass
from steptrace.algorithms.neural.backpropagation import checks, gradients, headings, steps, updates
from steptrace.algorithms.neural.backpropagation.practice import PRACTICE
from steptrace.algorithms.neural.backpropagation.problem import Parameters, Problem, Result
from steptrace.algorithms.neural.backpropagation.work import backpropagation
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import apart, text_of
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.algorithm import Algorithm

_MOST_QUOTED = 12
_LOSSES = {
    "half-squared": "L = (1/2)Σ(a − y)². Without the half, every δ would be twice as large.",
    "squared": "L = Σ(a − y)². With a half in front, every δ would be half as large.",
    "mean-squared": "L = Σ(a − y)²/n, over the n outputs.",
    "cross-entropy": "Cross-entropy uses ln: −Σ y ln a, or for one output −(y ln a + (1 − y) ln(1 − a)).",
    "none": "There is no loss: the gradients are those of the output.",
}


def _quoted(what: str, layers: Sequence[Parameters], biases: bool) -> str:
    """The numbers of a small network, layer by layer."""
    if sum(len(layer.weights) * len(layer.weights[0]) for layer in layers) > _MOST_QUOTED:
        return ""
    parts = [
        text_of(layer.weights)
        + f" with {agree(len(layer.biases), 'bias', 'biases')} {listed(layer.biases, _MOST_QUOTED)}" * biases
        for layer in layers
    ]
    return f"The {what} are {', then '.join(parts)}."


def conclusion(problem: Problem, result: Result) -> str:
    if problem.learning_rate is None:
        found = _quoted("gradients of the weights", result.gradients, False)
        return sentences(f"L {result.loss:=}.", found, "Give a learning_rate to update the weights.")
    before, after = apart(result.loss, result.loss_after)
    return sentences(
        (
            f"The loss stays at {after}."
            if result.loss == result.loss_after
            else f"The loss goes from {before} to {after}."
        ),
        (
            "Training has diverged."
            if result.outcome == "diverged"
            else _quoted("new weights", result.layers, problem.update_biases)
        ),
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield from forward_pass.conventions(problem, result)
    yield "loss", _LOSSES[problem.loss]
    yield (
        "sign",
        (
            "δ is ∂L/∂z, and is subtracted. Books whose error term is target minus output add its opposite, to the same"
            " end."
        ),
    )
    if problem.l2:
        yield "l2", "The loss includes the penalty (λ/2)Σw². Biases are not penalised."
    if any("relu" in layer.activation for layer in problem.layers):
        yield "relu", "At exactly 0, a ReLU takes the slope on its left."


_SMALL = forward_pass.ALGORITHM.examples["two-two-one"]

ALGORITHM = Algorithm(
    title="Backpropagation",
    summary="Trains a multilayer perceptron (MLP): finds each weight's gradient by the chain rule, and steps downhill.",
    formula="δ = ∂L/∂a × f′(z), ∂L/∂w = δ × input, w ← w − η × ∂L/∂w",
    terms={
        "loss": "One number that says how wrong the output is.",
        "delta": "∂L/∂z: how fast the loss grows with a unit's sum.",
        "gradient": "How fast the loss grows with one weight.",
        "learning rate": "η: how far to move for each unit of gradient.",
    },
    references=[
        "Rumelhart, Hinton and Williams, Learning representations by back-propagating errors, Nature 323, 1986"
    ],
    examples={
        "two-two-one": {**_SMALL, "y": [1], "learning_rate": 0.5},
        "many-passes": {
            "x": [1],
            "y": [0.9],
            "layers": [{"weights": [[-0.5]], "activation": "sigmoid"}],
            "learning_rate": 2,
            "iterations": 50,
        },
        "dead-relu": {**forward_pass.ALGORITHM.examples["relu-switched-off"], "y": [3], "learning_rate": 0.02},
        "softmax-cross-entropy": {
            **forward_pass.ALGORITHM.examples["softmax"],
            "y": [0, 1, 0],
            "loss": "cross-entropy",
            "learning_rate": 0.1,
        },
        "vanishing": {"x": [1], "y": [0], "layers": [{"weights": [[1]], "activation": "sigmoid"}] * 3},
        "overshoot": {"x": [3], "y": [1], "layers": [{"weights": [[1]], "activation": "linear"}], "learning_rate": 0.5},
    },
    problem=Problem,
    result=Result,
    work=backpropagation,
    steps=[_forward, steps, gradients, headings, checks, updates, MoreUpdates],
    conclusion=conclusion,
    conventions=conventions,
    practice=PRACTICE,
)
