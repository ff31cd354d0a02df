from typing import Literal

from pydantic import Field

from steptrace.algorithms.neural._layers import NetworkProblem, Values
from steptrace.errors import InputError
from steptrace.inputs.fields import Flag, Iterations, NonNegative, Positive, default
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import Number
from steptrace.maths.words import plural
from steptrace.trace.step import Record

MOST_WORK = 200_000
"""Weights times iterations."""


class Problem(NetworkProblem):
    y: Values | None = Field(None, description="The target, with a value for each output.")
    loss: Literal["half-squared", "squared", "mean-squared", "cross-entropy", "none"] = Field(
        "half-squared", description="What is minimised. With none, the gradient is that of the output itself."
    )
    learning_rate: Positive | None = Field(
        None, description="Without it, the gradients are found and nothing is updated."
    )
    l2: NonNegative = default(0, "λ: adds (λ/2)Σw² to the loss, and so λw to each weight's gradient.")
    update_biases: Flag = Field(True, description="Whether the biases learn too.")
    iterations: Iterations = Field(
        1,
        description=(
            "How many updates to make. Times the number of weights, with 3 more for each layer, it may reach"
            f" {MOST_WORK:,}."
        ),
    )

    def check(self) -> None:
        outputs = len(self.network[-1].weights)
        if self.y is None and self.loss != "none":
            raise InputError('y is missing: give the target, or "loss": "none"', "y")
        if self.y is not None and len(self.y) != outputs:
            raise InputError(
                f"y has {plural(len(self.y), 'value')}, but the network has {plural(outputs, 'output')}", "y"
            )
        if self.loss == "cross-entropy":
            if not all(0 <= value <= 1 for value in self.y or ()):
                raise InputError("cross-entropy needs each value of y to lie between 0 and 1", "y")
            if outputs == 1 and self.layers[-1].activation == "softmax":
                raise InputError(
                    "a softmax of one unit is always 1: use sigmoid for one output", "layers", len(self.layers) - 1
                )
        if self.learning_rate is None and self.iterations > 1:
            raise InputError("learning_rate is missing, and iterations needs it", "learning_rate")
        weights = sum(len(layer.weights) * len(layer.weights[0]) + 3 for layer in self.network)
        if weights * self.iterations > MOST_WORK:
            raise InputError(
                f"iterations is {self.iterations:,}, past the limit of {MOST_WORK // weights:,} for a network of this"
                " size",
                "iterations",
            )


class Parameters(Record):
    weights: Matrix
    biases: Vector


class Trained(Parameters):
    """A layer as `layers` takes it."""

    activation: str
    slope: Number
    """Only leaky-relu uses it."""


class Result(Record):
    output: Vector
    loss: Number
    gradients: list[Parameters]
    input_gradients: Vector
    layers: list[Trained]
    loss_after: Number
    outcome: Literal["converged", "stopped", "diverged"]
