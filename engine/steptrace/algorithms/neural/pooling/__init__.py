"""An image made smaller, by the largest value or the mean of each window."""

from collections.abc import Iterator
from functools import cached_property
from random import Random

import numpy as np
from pydantic import Field

from steptrace.algorithms.neural._sliding import steps as sliding
from steptrace.algorithms.neural._sliding.image import IMAGE, Image, Pixels, exact_arrays, mapped, patches
from steptrace.algorithms.neural._sliding.scene import Scene
from steptrace.algorithms.neural._sliding.steps import Result
from steptrace.algorithms.neural._window import PADDING, STRIDE, Lengths, Padding, Window
from steptrace.algorithms.neural.pooling import steps
from steptrace.errors import InputError
from steptrace.inputs.fields import Flag
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.number import Number, ratio
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, answer


class Pooling(Problem):
    image: Pixels = Field(description=IMAGE)
    size: Lengths = Field(2, description="The window's side, or [height, width].")
    stride: Lengths | None = Field(None, description=f"{STRIDE} By default, its size.")
    padding: Padding = Field(0, description=PADDING)
    mode: steps.Mode = Field("max", description="What is kept of each window.")
    count_padding: Flag | None = Field(
        None, description="Whether padding counts as zeros. By default it does in an average, and not in a max."
    )

    @cached_property
    def pixels(self) -> Image:
        return Image.of(self.image)

    @property
    def zeros(self) -> bool:
        return self.mode == "average" if self.count_padding is None else self.count_padding

    @cached_property
    def window(self) -> Window:
        window = self.pixels.window(self.size, self.stride or self.size, self.padding, "size")
        if not self.zeros and any(span.before >= span.size for span in window):
            raise InputError(
                f"padding must be less than the {window.size} window, or a window would hold nothing but padding",
                "padding",
            )
        return window

    def reading(self) -> Conventions:
        return self.pixels.reading()


def _plainly(mean: Number) -> Number:
    """A person writes a mean as 3.25, but keeps 10/9."""
    return mean.as_decimal() if mean.rational and 100 % mean.d == 0 else mean


def pooling(problem: Pooling) -> Steps[Result]:
    image, window = problem.pixels, problem.window
    (cells,), as_number = exact_arrays([image], window, "size")
    if problem.mode == "max":
        # Padding that holds the image's least value can never change a maximum.
        tops = patches(cells, window, 0 if problem.zeros else cells.min()).max(axis=(3, 4))
        output = mapped(as_number, tops)
    else:
        sums = patches(cells, window, 0).sum(axis=(3, 4))
        counts = patches(np.ones((1, *image.shape), dtype=int), window, problem.zeros).sum(axis=(3, 4))
        output = mapped(lambda whole, count: _plainly(steps.average(as_number(whole), ratio(count))), sums, counts)
    scene = Scene(image, window, Image(output, image.depth), problem.zeros)
    result = yield from sliding.slide(
        scene, lambda i, j: steps.Pool(i, j, scene, tuple(output[:, i - 1, j - 1]), problem.mode)
    )
    yield steps.Pooled(image.cells.size, output.size, problem.mode, scene)
    return result


def conventions(problem: Pooling, result: Result) -> Conventions:
    if problem.stride is None:
        yield "stride", "The stride is the window's size, so windows do not overlap."
    if not all(span.divides for span in problem.window):
        yield (
            "rounding",
            "A window that would hang over the edge is dropped. Some libraries can keep it, and round the size up.",
        )
    if problem.window.padded:
        used = "counts as zeros" if problem.zeros else "is left out of each window"
        try:
            effect = sliding.other_output(result, answer(pooling(problem.but(count_padding=not problem.zeros))))
        except InputError:
            effect = "some windows would be empty"
        yield "count_padding", f"Padding {used}. With count_padding = {str(not problem.zeros).lower()}, {effect}."


def asks(problem: Pooling, result: Result) -> Iterator[Ask]:
    return sliding.asks(result, problem.pixels.channels, "Look only at the cells under the first window.")


def draft(random: Random) -> Draft:
    side, stride, padding = random.choice([(4, 2, 0), (4, 2, 0), (5, 2, 0), (3, 1, 0), (4, 2, 1)])
    mode = "max" if padding else random.choice(("max", "average"))
    image = [[random.randint(0, 9) for _ in range(side)] for _ in range(side)]
    statement = (
        f"Apply {mode} pooling to the {side} × {side} image, with a 2 × 2 window, stride {stride} and"
        f" {'a border of padding 1 wide' if padding else 'no padding'}. Drop any window that does not fit."
    )
    return Draft(statement, {"image": image, "size": 2, "stride": stride, "padding": padding, "mode": mode})


MISTAKES: list[Mistake[Pooling]] = [
    *sliding.mistakes(),
    Mistake(
        "other-mode",
        "That is the other kind of pooling. Max keeps the largest cell, and average takes the mean.",
        "pool",
        lambda problem: {"mode": "max" if problem.mode == "average" else "average"},
    ),
    Mistake(
        "sum-not-divided",
        "That is the window's sum. Divide it by the number of cells.",
        "pool",
        swaps={steps.average: lambda whole, _: whole},
    ),
]

_IMAGE = [[1, 3, 2, 0], [4, 6, 1, 5], [7, 2, 8, 8], [0, 3, 4, 2]]

ALGORITHM = Algorithm(
    title="Pooling",
    summary="Shrinks an image by keeping the largest value, or the mean, of each window.",
    formula="y = max(window) or mean(window), size = ⌊(n + 2p − f)/s⌋ + 1",
    terms={
        "window": "The block of cells that gives one output.",
        "stride": "How many cells the window moves each time.",
        "padding": "A border of extra cells round the image.",
    },
    references=["Goodfellow, Bengio and Courville, Deep Learning, MIT Press, 2016, section 9.3"],
    examples={
        "max": {"image": _IMAGE},
        "average": {"image": _IMAGE, "mode": "average"},
        "overlapping": {"image": [[1, 5, 2], [4, 3, 0], [7, 2, 8]], "stride": 1},
        "edge-left-over": {"image": [[1, 4, 2, 3, 9], [2, 0, 5, 1, 9], [9, 9, 9, 9, 9]]},
        "negative-and-padded": {"image": [[-3, -1], [-4, 2]], "padding": 1},
    },
    problem=Pooling,
    result=Result,
    work=pooling,
    steps=[sliding, steps],
    conclusion=sliding.conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
