"""The shapes and the parameters of a convolutional network, layer by layer."""

from collections.abc import Iterator
from math import prod
from random import Random
from typing import Any

from steptrace.algorithms.neural._window import by, size_mistakes, window_on
from steptrace.algorithms.neural.cnn_shapes import steps, totals
from steptrace.algorithms.neural.cnn_shapes.layers import (
    Architecture,
    ConvLayer,
    DenseLayer,
    FlattenLayer,
    Layer,
    NormLayer,
    PlainLayer,
    PoolLayer,
)
from steptrace.algorithms.neural.cnn_shapes.steps import Scene, Shape, filter_weights, with_biases
from steptrace.algorithms.neural.parameter_count.network import weight_count
from steptrace.errors import InputError
from steptrace.inputs.problem import Conventions
from steptrace.maths.number import Number, ratio
from steptrace.maths.words import plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, each, fold, section
from steptrace.trace.step import Record

MOST_PARAMETERS = 10**13


class Result(Record):
    shapes: list[Shape]
    per_layer: list[int]
    total: int


def _parameters(weights: Number, units: int, bias: bool) -> int:
    return int(with_biases(weights, ratio(units)) if bias else weights)


def through(layer: Layer, n: int, given: Shape, scene: Scene) -> steps.Counted:
    if isinstance(layer, FlattenLayer):
        return steps.Flatten(n, (prod(given),), 0, given, scene)
    if isinstance(layer, PlainLayer):
        return steps.Plain(n, given, 0, given, scene, layer.type)
    if isinstance(layer, NormLayer):
        return steps.Norm(n, given, 2 * given[-1], given, scene)
    if isinstance(layer, DenseLayer):
        weights = weight_count(ratio(prod(given)), ratio(layer.units))
        return steps.Dense(n, (layer.units,), _parameters(weights, layer.units, layer.bias), given, scene, layer.bias)
    if len(given) == 1:
        raise InputError(
            f"layer {n} is {layer.type}, which needs an image, but a dense or flatten layer has left a flat list",
            "layers",
            n - 1,
            "type",
        )
    try:
        window = window_on(given[:2], layer.size, layer.stride or layer.size, layer.padding, "size")
    except InputError as error:
        raise InputError(f"in layer {n}, {error}", "layers", n - 1, "size") from None
    height, width = window.down.fits(), window.across.fits()
    if isinstance(layer, PoolLayer):
        return steps.Pool(n, (height, width, given[2]), 0, given, scene, window)
    weights = filter_weights(ratio(window.down.size), ratio(window.across.size), ratio(given[2])) * layer.filters
    parameters = _parameters(weights, layer.filters, layer.bias)
    return steps.Conv(n, (height, width, layer.filters), parameters, given, scene, window, layer.bias)


def _layers(scene: Scene) -> Steps[None]:
    for layer in scene.layers:
        yield from section(each(), layer, f"layer-{layer.layer}")


def cnn_shapes(problem: Architecture) -> Steps[Result]:
    shape: Shape = (*problem.shape, 1) if len(problem.shape) == 2 else tuple(problem.shape)
    scene = Scene(shape)
    for n, layer in enumerate(problem.layers, 1):
        scene.layers.append(through(layer, n, shape, scene))
        shape = scene.layers[-1].shape
    per_layer = [layer.parameters for layer in scene.layers]
    if sum(per_layer) > MOST_PARAMETERS:
        raise InputError(
            f"the network has {sum(per_layer):,} parameters, past the limit of {MOST_PARAMETERS:,}", "layers"
        )
    yield from fold(_layers(scene), totals.MoreLayers, first=18, last=5)
    yield totals.AddUp(sum(per_layer), scene)
    return Result([layer.shape for layer in scene.layers], per_layer, sum(per_layer))


def conclusion(problem: Architecture, result: Result) -> str:
    last = result.shapes[-1]
    output = by(last) if len(last) > 1 else plural(last[0], "value")
    return f"The output is {output}, and the network has {plural(result.total, 'parameter')}."


def conventions(problem: Architecture, result: Result) -> Conventions:
    yield "shape", "A shape is height × width × channels. A stride that does not divide rounds the size down."
    biased = [
        shape[-1] for layer, shape in zip(problem.layers, result.shapes, strict=True) if getattr(layer, "bias", False)
    ]
    if biased:
        yield (
            "bias",
            (
                f"The total counts {plural(sum(biased), 'bias', 'biases')}. Without biases it would be"
                f" {result.total - sum(biased)}."
            ),
        )
    if any(isinstance(layer, NormLayer) for layer in problem.layers):
        yield "batch-norm", "Batch normalisation's running means and variances are not trained, and are not counted."


def asks(problem: Architecture, result: Result) -> Iterator[Ask]:
    shown = list(enumerate(problem.layers[:18], 1))
    for n in [n for n, layer in shown if isinstance(layer, ConvLayer | PoolLayer)][:2]:
        yield Ask(
            (f"layer-{n}", "width"),
            f"How wide is the output of layer {n}?",
            "Count the places where the window fits along one row.",
        )
    for n in [n for n, layer in shown if isinstance(layer, ConvLayer)][:1]:
        yield Ask(
            (f"layer-{n}", "parameters"),
            f"How many parameters has layer {n}?",
            "Count what one filter needs, through every channel.",
        )
    yield Ask(
        "total", "How many parameters has the network?", "Follow the shape through each layer, and mind the biases."
    )


def _conv(filters: int, size: int, **more: Any) -> dict[str, Any]:
    return {"type": "conv", "filters": filters, "size": size, **more}


def _dense(units: int) -> dict[str, Any]:
    return {"type": "dense", "units": units}


_POOL = {"type": "pool", "size": 2, "stride": 2}


def draft(random: Random) -> Draft:
    side, filters, size = random.choice((8, 12, 16, 20)), random.choice((4, 5, 8, 10)), random.choice((3, 5))
    stride, padding, units = random.choice((1, 1, 2)), random.choice((0, 1, 2)), random.choice((2, 5, 10))
    statement = (
        f"An image of {side} × {side} with 3 channels goes through {filters} filters of {size} × {size} with stride"
        f" {stride} and padding {padding}, then 2 × 2 pooling with stride 2, then a dense layer of {units} units. Every"
        " filter and unit has a bias. Round sizes down, and find each layer's shape and parameters."
    )
    return Draft(
        statement,
        {
            "shape": [side, side, 3],
            "layers": [_conv(filters, size, stride=stride, padding=padding), _POOL, _dense(units)],
        },
    )


def _unpadded(problem: Architecture) -> dict[str, Any]:
    sliding = ConvLayer | PoolLayer
    return {
        "layers": [
            each.model_copy(update={"padding": 0}) if isinstance(each, sliding) else each for each in problem.layers
        ]
    }


MISTAKES: list[Mistake[Architecture]] = [
    *size_mistakes("conv-layer", _unpadded),
    Mistake(
        "biases-not-counted",
        "That counts the weights alone. Each filter and each unit has a bias too.",
        "conv-layer",
        swaps={with_biases: lambda weights, _: weights},
    ),
    Mistake(
        "one-bias-per-layer",
        "That gives a layer one bias. Each filter and each unit has its own.",
        "conv-layer",
        swaps={with_biases: lambda weights, _: weights + 1},
    ),
    Mistake(
        "channels-forgotten",
        "A filter was counted as flat. It has weights for every channel that comes in.",
        "conv-layer",
        swaps={filter_weights: lambda height, width, _: height * width},
    ),
]

ALGORITHM = Algorithm(
    title="Shapes in a convolutional network",
    summary=(
        "Follows an image through a CNN's convolution, pooling and dense layers, with each one's output and parameters."
    ),
    formula="size = ⌊(n + 2p − f)/s⌋ + 1, parameters = (f × f × channels + 1) × filters",
    terms={
        "filter": "A small block of weights that slides over the image, and gives one channel.",
        "channel": "One layer of an image, or the output of one filter.",
        "stride": "How many cells the window moves each time.",
        "padding": "A border of extra cells round the image.",
        "dense layer": "One in which every unit is joined to every value before it.",
    },
    references=["Dumoulin and Visin, A guide to convolution arithmetic for deep learning, 2016"],
    examples={
        "small-network": {"shape": [32, 32, 3], "layers": [_conv(8, 5), _POOL, _conv(16, 3), _POOL, _dense(10)]},
        "stride-rounds-down": {"shape": [12, 12, 1], "layers": [_conv(4, 3, stride=2), _POOL, _dense(3)]},
        "same-padding": {"shape": [16, 16, 64], "layers": [_conv(8, 1), _conv(64, 3, padding="same")]},
    },
    problem=Architecture,
    result=Result,
    work=cnn_shapes,
    steps=[steps, totals],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
