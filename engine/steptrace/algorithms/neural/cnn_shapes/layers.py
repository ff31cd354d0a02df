"""The layers of a convolutional network, as they are typed."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field

from steptrace.algorithms.neural._window import PADDING, STRIDE, Lengths, Padding
from steptrace.inputs.fields import Fields, Flag, between
from steptrace.inputs.problem import Problem
from steptrace.maths.words import listed

_TYPES = ("conv", "pool", "dense", "flatten", "batch-norm", "relu", "dropout")


class ConvLayer(Fields):
    type: Literal["conv"]
    filters: Annotated[int, between(1, 100_000)] = Field(description="How many filters, and so channels of output.")
    size: Lengths = Field(description="A filter's side, or [height, width].")
    stride: Lengths = Field(1, description=STRIDE)
    padding: Padding = Field(0, description=PADDING)
    bias: Flag = Field(True, description="Whether each filter has a bias.")


class PoolLayer(Fields):
    type: Literal["pool"]
    size: Lengths = Field(2, description="The window's side, or [height, width].")
    stride: Lengths | None = Field(None, description=f"{STRIDE} By default, its size.")
    padding: Padding = Field(0, description=PADDING)


class FlattenLayer(Fields):
    type: Literal["flatten"]


class PlainLayer(Fields):
    type: Literal["relu", "dropout"]


class NormLayer(Fields):
    type: Literal["batch-norm"]


class DenseLayer(Fields):
    type: Literal["dense"]
    units: Annotated[int, between(1, 1_000_000)] = Field(description="How many units.")
    bias: Flag = Field(True, description="Whether each unit has a bias.")


def _typed(layer: Any) -> Any:
    if not isinstance(layer, Fields) and not (isinstance(layer, dict) and layer.get("type") in _TYPES):
        raise ValueError(f"a layer needs a type, which is {listed(_TYPES, len(_TYPES), 'or')}")
    return layer


Layer = Annotated[
    ConvLayer | PoolLayer | DenseLayer | FlattenLayer | NormLayer | PlainLayer,
    Discriminator("type"),
    BeforeValidator(_typed),
]


class Architecture(Problem):
    shape: list[Annotated[int, between(1, 1_000_000)]] = Field(
        min_length=1,
        max_length=3,
        description="The input's [height, width, channels]. Without channels it has one, and [n] is a flat list.",
    )
    layers: list[Layer] = Field(
        min_length=1,
        max_length=200,
        description="From the first layer to the output, with up to 10¹³ parameters in all.",
    )
