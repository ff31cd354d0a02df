"""The chain rule, one layer at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from steptrace.algorithms.neural._layers import Flow, Layer
from steptrace.algorithms.neural.backpropagation.loss import Loss
from steptrace.algorithms.neural.backpropagation.problem import Parameters
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, dot
from steptrace.maths.linear import Matrix, Vector, transpose
from steptrace.maths.number import Number, number


@formula
def delta(error: V, slope: V) -> V:
    return error * slope


def softmax_delta(error: V, a: V, mean_error: V) -> V:
    return a * (error - mean_error)


@formula
def weight_gradient(delta: V, input: V) -> V:
    return delta * input


def with_penalty(gradient: V, l2: Number, weight: V) -> V:
    return gradient + l2 * weight if l2 else gradient


@formula
def weights_back(layer: Layer, gradients: Parameters, rate: Number | None) -> Matrix:
    """The deltas go back through the weights of the forward pass: no update comes before the last gradient."""
    return layer.weights


@dataclass(frozen=True, eq=False)
class Blame:
    """How the loss depends on one layer."""

    errors: Vector | None
    """∂L/∂a for each unit; None where it cancels against the activation's slope."""
    deltas: Vector
    gradients: Parameters
    carriers: Matrix
    passed: Vector
    """∂L/∂a for each of its inputs."""


def output_errors(loss: Loss, layer: Layer, flow: Flow) -> Vector | None:
    return None if loss.cancels(layer) else tuple([number(loss.slope(a, unit)) for unit, a in enumerate(flow.outputs)])


def deltas_of(errors: Sequence[Number] | None, loss: Loss, layer: Layer, flow: Flow) -> Vector:
    if errors is None:
        return tuple([loss.cancelled(a, unit) for unit, a in enumerate(flow.outputs)])
    if layer.activation.name == "softmax":
        mean = dot(errors, flow.outputs)
        return tuple([softmax_delta(error, a, mean) for error, a in zip(errors, flow.outputs, strict=True)])
    return tuple(map(delta, errors, map(layer.activation.slope, flow.sums, flow.outputs, strict=True), strict=True))


def blame(errors: Vector | None, loss: Loss, layer: Layer, flow: Flow, rate: Number | None) -> Blame:
    deltas = deltas_of(errors, loss, layer, flow)
    weights = [
        tuple(
            [
                with_penalty(weight_gradient(each, input), loss.l2, weight)
                for input, weight in zip(flow.inputs, row, strict=True)
            ]
        )
        for each, row in zip(deltas, layer.weights, strict=True)
    ]
    gradients = Parameters(tuple(weights), deltas)
    carriers = weights_back(layer, gradients, rate)
    return Blame(errors, deltas, gradients, carriers, tuple([dot(column, deltas) for column in transpose(carriers)]))
