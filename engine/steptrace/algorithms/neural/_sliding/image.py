"""Images as they are typed, and as arrays on which arithmetic is both quick and exact."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import lcm, prod
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag

from steptrace import limits
from steptrace.algorithms.neural._window import Lengths, Padding, Window, by, pair, window_on
from steptrace.errors import InputError
from steptrace.inputs.fields import NumberRows, Numbers
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import Array
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import Number, number, ratio
from steptrace.maths.words import plural

MOST_PADDED = 300_000
MOST_READINGS = 30_000_000
"""Cells under the window, added up over all its places."""
MOST_SLOW_READINGS = 500_000
IMAGE = (
    f"A matrix, a list of them with one for each channel, or a plain list. Up to {limits.CELLS:,} cells, or"
    f" {MOST_PADDED:,} once padded. Over all its places the window may read {MOST_READINGS:,} cells, or"
    f" {MOST_SLOW_READINGS:,} with roots or very long fractions."
)
_LONGEST_SCALED = 10**40
Cells = Vector | Matrix | tuple[Matrix, ...]


def _depth(value: Any) -> int:
    depth = 0
    while isinstance(value, list | tuple) and value and depth < 3:
        value, depth = value[0], depth + 1
    return depth


def _form(value: Any) -> str:
    return ("matrix", "signal", "matrix", "channels")[_depth(value)]


def _count(value: Any, depth: int) -> int:
    if not isinstance(value, list | tuple):
        return 1
    return len(value) if depth <= 1 else sum(_count(part, depth - 1) for part in value)


def _few_enough(value: Any) -> Any:
    if _depth(value) == 3 and isinstance(value[0][0][0], list | tuple):
        raise ValueError(
            "its lists go four deep, but a list of channels goes three. Work one filter or image at a time"
        )
    if (count := _count(value, _depth(value))) > limits.CELLS:
        raise ValueError(f"it has {count:,} cells, past the limit of {limits.CELLS:,}")
    return value


def _alike(channels: tuple[Matrix, ...]) -> tuple[Matrix, ...]:
    sizes = [by((len(each), len(each[0]))) for each in channels]
    for index, size in enumerate(sizes):
        if size != sizes[0]:
            raise ValueError(f"channel {index + 1} is {size}, but channel 1 is {sizes[0]}")
    return channels


Pixels = Annotated[
    Annotated[Numbers, Tag("signal")]
    | Annotated[NumberRows, Tag("matrix")]
    | Annotated[tuple[NumberRows, ...], Field(min_length=1, max_length=2048), AfterValidator(_alike), Tag("channels")],
    Discriminator(_form),
    BeforeValidator(_few_enough),
]


class Scaled(NamedTuple):
    """Whole numbers over one denominator; or with denominator 0, the Numbers themselves."""

    array: Array
    denominator: int
    largest: int
    decimal: bool


@dataclass(frozen=True, eq=False)
class Image:
    """Numbers by channel, row and column."""

    cells: Array
    depth: int
    """How deeply its lists were nested: 1 for a signal, 2 for a matrix, 3 for channels."""

    @classmethod
    def of(cls, typed: Any) -> Image:
        depth = _depth(typed)
        channels = typed if depth == 3 else (typed,) if depth == 2 else ((typed,),)
        cells = np.fromiter((cell for channel in channels for row in channel for cell in row), dtype=object)
        return cls(cells.reshape(len(channels), len(channels[0]), -1), depth)

    def as_typed(self) -> Cells:
        channels = tuple([tuple(map(tuple, channel)) for channel in self.cells.tolist()])
        return channels if self.depth == 3 else channels[0] if self.depth == 2 else channels[0][0]

    @property
    def channels(self) -> int:
        return len(self.cells)

    @property
    def shape(self) -> tuple[int, int]:
        return self.cells.shape[1], self.cells.shape[2]

    def turned(self) -> Image:
        """Through 180°."""
        return Image(self.cells[:, ::-1, ::-1], self.depth)

    @property
    def symmetric(self) -> bool:
        return bool((self.cells == self.turned().cells).all())

    @cached_property
    def floats(self) -> Array:
        return np.array([cell.f for cell in self.cells.flat]).reshape(self.cells.shape)

    @cached_property
    def scaled(self) -> Scaled:
        cells: list[Number] = self.cells.ravel().tolist()
        common = 1
        for denominator in {cell.d for cell in cells}:
            common = lcm(common, denominator)
            if not 0 < common < _LONGEST_SCALED:
                return Scaled(self.cells, 0, 0, False)
        whole = [cell.n * (common // cell.d) for cell in cells]
        array = np.array(whole, dtype=object).reshape(self.cells.shape)
        return Scaled(array, common, max(map(abs, whole)), any(cell.decimal for cell in cells))

    def window(self, size: Lengths, stride: Lengths, padding: Padding, field: str) -> Window:
        if self.depth == 1:
            size, stride = (1, pair(size)[1]), pair(stride)[1]
            padding = padding if isinstance(padding, str) else (0, pair(padding)[1])
        window = window_on(self.shape, size, stride, padding, field)
        if (count := self.channels * prod(span.room for span in window)) > MOST_PADDED:
            raise InputError(
                f"with its padding the image has {count:,} cells, past the limit of {MOST_PADDED:,}", "padding"
            )
        return window

    def reading(self) -> Conventions:
        if self.depth == 3:
            yield (
                "channels",
                f"The outer list holds the channels: {plural(self.channels, 'channel')} of {by(self.shape)}.",
            )
        elif self.depth == 1:
            yield (
                "signal",
                "A plain list is a signal of one row, so the window moves and the padding goes only along it.",
            )


def padded(cells: Array, window: Window, fill: object) -> Array:
    down, across = window
    whole = np.full((len(cells), down.room, across.room), fill, dtype=cells.dtype)
    whole[:, down.before : down.before + down.length, across.before : across.before + across.length] = cells
    return whole


def patches(cells: Array, window: Window, fill: object) -> Array:
    """What the window covers, by channel, place down, place across, row and column. Nothing is copied per place."""
    view = sliding_window_view(padded(cells, window, fill), (window.down.size, window.across.size), axis=(1, 2))
    found: Array = view[:, :: window.down.stride, :: window.across.stride]
    return found


def exact_arrays(images: Sequence[Image], window: Window, field: str) -> tuple[list[Array], Callable[[Any], Number]]:
    """Arrays whose products can be added up over a window with no rounding, and what turns such a sum into a Number."""
    scaled, under = [image.scaled for image in images], images[0].channels * window.cells
    denominator, decimal = prod(each.denominator for each in scaled), any(each.decimal for each in scaled)
    readings, most = under * prod(span.fits() for span in window), MOST_READINGS if denominator else MOST_SLOW_READINGS
    if readings > most:
        kind = "" if denominator else " for roots and very long fractions"
        raise InputError(
            f"over all its places the window reads {readings:,} cells, past the limit of {most:,}{kind}", field
        )
    if not denominator:
        return [image.cells for image in images], number
    short = under * prod(each.largest or 1 for each in scaled) < 2**63
    arrays = [each.array.astype(np.int64) if short else each.array for each in scaled]
    return arrays, cache(lambda value: ratio(value, denominator, decimal))


def mapped(function: Callable[..., Number], *arrays: Array) -> Array:
    found: Array = np.frompyfunc(function, len(arrays), 1)(*arrays)
    return found
