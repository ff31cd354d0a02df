"""A network's layers, and values flowing forward through them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from steptrace.algorithms.common.activations import Activation, ActivationName
from steptrace.algorithms.common.hyperplane import linear_score
from steptrace.errors import InputError
from steptrace.inputs.fields import Fields, NonNegative, Num, NumberRows, Numbers, default
from steptrace.inputs.problem import Problem
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.names import sub, sup
from steptrace.maths.number import ZERO
from steptrace.maths.words import plural

MOST_WEIGHTS = 20_000


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Values = Annotated[Numbers, BeforeValidator(_listed, json_schema_input_type=Numbers | Num)]


def _rows(value: Any) -> Any:
    flat = isinstance(value, list | tuple) and value and not isinstance(value[0], list | tuple)
    return [value] if flat else value


Weights = Annotated[NumberRows, BeforeValidator(_rows, json_schema_input_type=NumberRows | Numbers)]


class LayerInput(Fields):
    weights: Weights = Field(
        description="A row for each unit, with a weight for each of its inputs. A plain list is one unit."
    )
    biases: Values | None = Field(None, description="One for each unit. By default, zeros.")
    activation: ActivationName = Field(description="What each unit does with its sum.")
    slope: NonNegative = default(0.01, "The slope of leaky-relu below 0.")


@dataclass(frozen=True)
class Layer:
    weights: Matrix
    biases: Vector
    activation: Activation


class Flow(NamedTuple):
    """What one layer was given, its sums, and what it gave."""

    inputs: Vector
    sums: Vector
    outputs: Vector


def forward(layers: Sequence[Layer], x: Vector) -> list[Flow]:
    flows = []
    for layer in layers:
        sums = tuple([linear_score(row, x, bias) for row, bias in zip(layer.weights, layer.biases, strict=True)])
        flows.append(Flow(x, sums, layer.activation.apply(sums)))
        x = flows[-1].outputs
    return flows


def indexed(letter: str, layer: int, *units: int) -> str:
    """w⁽²⁾₁₂ is the weight into unit 1 of layer 2 from its input 2. Units count from 0 here, and from 1 in print."""
    place = sub(*[unit + 1 for unit in units]) if units else ""
    return f"x{place}" if not layer else f"{letter}⁽{sup(layer)}⁾{place}"


class NetworkProblem(Problem):
    x: Values = Field(description="The input.")
    layers: list[LayerInput] = Field(
        min_length=1,
        max_length=50,
        description=f"From the first hidden layer to the output, with up to {MOST_WEIGHTS:,} weights in all.",
    )

    @cached_property
    def network(self) -> tuple[Layer, ...]:
        width, layers = len(self.x), []
        if (count := sum(len(each.weights) * len(each.weights[0]) for each in self.layers)) > MOST_WEIGHTS:
            raise InputError(f"the network has {count:,} weights, past the limit of {MOST_WEIGHTS:,}", "layers")
        for index, given in enumerate(self.layers):
            units, taken = len(given.weights), len(given.weights[0])
            if taken != width:
                turned = ". They fit the other way round: give a row for each unit" * (units == width)
                cause = f"has {plural(taken, 'weight')} in each row, but receives {plural(width, 'value')}{turned}"
                raise InputError(f"layer {index + 1} {cause}", "layers", index, "weights")
            biases = given.biases or (ZERO,) * units
            if len(biases) != units:
                cause = f"has {plural(units, 'unit')}, but {plural(len(biases), 'bias', 'biases')}"
                raise InputError(f"layer {index + 1} {cause}", "layers", index, "biases")
            layers.append(Layer(given.weights, biases, Activation(given.activation, given.slope)))
            width = units
        return tuple(layers)
