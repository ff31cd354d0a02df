"""A filter sliding over an image."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Literal

import numpy as np
from pydantic import Field

from steptrace.algorithms.common.activations import Activation
from steptrace.algorithms.neural._sliding import steps as sliding
from steptrace.algorithms.neural._sliding.image import IMAGE, Image, Pixels, exact_arrays, mapped, patches
from steptrace.algorithms.neural._sliding.scene import Scene
from steptrace.algorithms.neural._sliding.steps import Result
from steptrace.algorithms.neural._window import PADDING, STRIDE, Lengths, Padding, by
from steptrace.algorithms.neural.convolution import steps
from steptrace.errors import InputError
from steptrace.inputs.fields import Flag, NonNegative, Num, default
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.calculation import text_of
from steptrace.maths.number import ZERO
from steptrace.maths.words import plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, answer

MOST_WEIGHTS = 20_000


class Convolution(Problem):
    image: Pixels = Field(description=IMAGE)
    filter: Pixels = Field(
        description=f"Up to {MOST_WEIGHTS:,} weights, in the same form and with as many channels as the image."
    )
    stride: Lengths = Field(1, description=STRIDE)
    padding: Padding = Field(0, description=PADDING)
    bias: Num = default(0, "What is added to every sum.")
    activation: Literal["linear", "relu", "leaky-relu", "sigmoid", "tanh", "step"] = Field(
        "linear", description="What each sum goes through."
    )
    slope: NonNegative = default(0.01, "The slope of leaky-relu below 0.")
    flip: Flag = Field(False, description="Whether to turn the filter through 180° first, as signal processing does.")

    @cached_property
    def pixels(self) -> Image:
        return Image.of(self.image)

    @cached_property
    def weights(self) -> Image:
        given, image = Image.of(self.filter), self.pixels
        if given.cells.size > MOST_WEIGHTS:
            raise InputError(f"filter has {given.cells.size:,} weights, past the limit of {MOST_WEIGHTS:,}", "filter")
        if given.channels != image.channels:
            cause = f"filter has {plural(given.channels, 'channel')}, but image has {image.channels}"
            raise InputError(f"{cause}. Each is a list with one matrix for each channel", "filter")
        if image.depth == 1 and given.shape[0] > 1:
            raise InputError(f"filter is {by(given.shape)}, but image is a single row", "filter")
        return given.turned() if self.flip else given

    def reading(self) -> Conventions:
        return self.pixels.reading()


def convolution(problem: Convolution) -> Steps[Result]:
    image = problem.pixels
    filter = steps.Filter(problem.weights, problem.bias, Activation(problem.activation, problem.slope))
    window = image.window(filter.weights.shape, problem.stride, problem.padding, "filter")
    if problem.flip:
        yield steps.Flip(filter)
    (cells, weights), as_number = exact_arrays([image, filter.weights], window, "filter")
    sums = mapped(as_number, np.einsum("cijkl,ckl->ij", patches(cells, window, 0), weights))
    sums = mapped(lambda z: z + filter.bias, sums) if filter.bias else sums
    output = mapped(filter.activation.value, sums)
    scene = Scene(image, window, Image(output[None], min(image.depth, 2)))
    result = yield from sliding.slide(
        scene, lambda i, j: steps.Convolve(i, j, scene, sums[i - 1, j - 1], output[i - 1, j - 1], filter)
    )
    yield steps.FeatureMap(filter, scene)
    return result


def conventions(problem: Convolution, result: Result) -> Conventions:
    if problem.weights.symmetric:
        effect = "It is the same either way round, so a flip makes no difference."
    else:
        other = answer(convolution(problem.but(flip=not problem.flip)))
        effect = f"With flip = {str(not problem.flip).lower()}, {sliding.other_output(result, other)}."
    if problem.flip:
        yield "flip", f"The filter is turned through 180° first, as in signal processing. {effect}"
    else:
        yield "flip", f"The filter is laid on as it is, as in neural networks (cross-correlation). {effect}"
    if problem.padding == "same":
        yield "padding", "“same” pads with zeros, and any odd cell goes below and on the right."


def asks(problem: Convolution, result: Result) -> Iterator[Ask]:
    return sliding.asks(result, 1, "Lay the filter on the corner, after any padding, and multiply cell by cell.")


def draft(random: Random) -> Draft:
    size, stride, padding = random.choice([(3, 1, 0), (4, 2, 0), (3, 2, 1), (5, 2, 0), (4, 2, 1)])
    image = [[random.randint(0, 5) for _ in range(size)] for _ in range(size)]
    filter = [[random.choice((-2, -1, 0, 1, 2, 3)) for _ in range(2)] for _ in range(2)]
    bias = random.choice((0, 1, 2, -1))
    statement = (
        f"Slide the 2 × 2 filter over the {size} × {size} image, without flipping it, with stride {stride},"
        f" {'a border of zeros 1 wide' if padding else 'no padding'} and"
        f" {f'bias {text_of(bias)}' if bias else 'no bias'}."
    )
    return Draft(statement, {"image": image, "filter": filter, "stride": stride, "padding": padding, "bias": bias})


def suits(problem: Convolution, result: Result) -> bool:
    """A flip would matter, and most of the filter does something."""
    weights = problem.weights.floats
    return bool(weights[0, 0, 0] != weights[0, 1, 1] and np.count_nonzero(weights) >= 3)


MISTAKES: list[Mistake[Convolution]] = [
    *sliding.mistakes(),
    Mistake(
        "flip-mixed-up",
        "The filter was the wrong way round. It is flipped only where the problem says so.",
        "convolve",
        lambda problem: {"flip": not problem.flip},
    ),
    Mistake("bias-left-out", "The bias was left out. Add it once to each sum.", "convolve", {"bias": ZERO}),
    Mistake(
        "activation-left-out",
        "That is the sum. It still has to go through the activation.",
        "convolve",
        {"activation": "linear"},
    ),
]

_SMALL = {"image": [[1, 2, 0], [3, 1, 4], [0, 2, 5]], "filter": [[1, 0], [-1, 2]]}

ALGORITHM = Algorithm(
    title="Convolution",
    summary="Slides a filter over an image, as a CNN does, and at each place adds up the cells times their weights.",
    formula="y = g(Σ cell × weight + b), size = ⌊(n + 2p − f)/s⌋ + 1",
    terms={
        "filter": "A small grid of weights, also called a kernel.",
        "stride": "How many cells the window moves each time.",
        "padding": "A border of zeros round the image.",
        "channel": "One layer of an image, such as its red.",
        "feature map": "The output of one filter.",
    },
    references=[
        "Goodfellow, Bengio and Courville, Deep Learning, MIT Press, 2016, chapter 9",
        "Dumoulin and Visin, A guide to convolution arithmetic for deep learning, 2016",
    ],
    examples={
        "two-by-two": _SMALL,
        "vertical-edge": {"image": [[9, 9, 9, 1, 1]] * 4, "filter": [[1, 0, -1]] * 3},
        "stride-and-padding": {
            "image": [[2, 0, 1, 3], [1, 4, 0, 2], [0, 1, 5, 1], [3, 2, 1, 0]],
            "filter": [[0, 1, 0], [1, -2, 1], [0, 1, 0]],
            "stride": 2,
            "padding": 1,
            "bias": 1,
            "activation": "relu",
        },
        "signal": {"image": [1, 2, 3], "filter": [0, 1, 0.5], "padding": "full", "flip": True},
        "flipped": {**_SMALL, "flip": True},
        "two-channels": {
            "image": [_SMALL["image"], [[0, 1, 1], [2, 0, 3], [1, 1, 0]]],
            "filter": [_SMALL["filter"], [[2, 1], [0, -1]]],
        },
    },
    problem=Convolution,
    result=Result,
    work=convolution,
    steps=[sliding, steps],
    conclusion=sliding.conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits),
)
