"""A filter laid on an image."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.common.activations import Activation
from steptrace.algorithms.neural._sliding.image import Image
from steptrace.algorithms.neural._sliding.scene import SHOWN_CHANNELS, Grid, Scene, grids
from steptrace.algorithms.neural._sliding.steps import WRITTEN_CELLS, AtPlace
from steptrace.maths.calculation import calc
from steptrace.maths.functions import Array, abridged, dot, total
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working

_FIRST_PRODUCTS = 8


@dataclass(frozen=True, eq=False)
class Filter:
    weights: Image
    """As they are laid on the image, so after any flip."""
    bias: Number
    activation: Activation

    @cached_property
    def grids(self) -> list[Grid]:
        return grids("filter", "The filter", self.weights.cells, self.weights.floats)


class Flip(Step):
    kind = "flip"
    filter: Context[Filter]

    def title(self) -> str:
        return "Flip the filter"

    def text(self) -> str:
        weights = self.filter.weights
        return sentences(
            "Convolution, as mathematics defines it, first turns the filter through 180°, so that its last weight comes"
            " first.",
            (
                "This filter is the same either way round, so nothing changes."
                if weights.symmetric
                else f"Its first row now reads {listed(weights.cells[0, 0], 8)}."
            ),
        )

    def frames(self) -> Frames:
        return [grid.plain() for grid in self.filter.grids]


class Convolve(AtPlace):
    kind = "convolve"
    sum: Number
    value: Number
    filter: Context[Filter]

    def text(self) -> str:
        scene, filter, first = self.scene, self.filter, self.place == (0, 0)
        padding = scene.padding_under(self.place)
        how = sentences(
            "Multiply each cell under the window by the weight that lies on it, and add up the products.",
            scene.image.channels > 1 and "Each channel has its own weights, and their sums add up to one number.",
            bool(filter.bias) and "The bias is added once.",
            filter.activation.name != "linear" and f"The sum z goes through {filter.activation.meaning}.",
            scene.window.cells > WRITTEN_CELLS and f"The first {_FIRST_PRODUCTS} products are written out.",
            self.channels_left_out(),
        )
        return sentences(
            self.arrival(),
            how if first else self.place == (0, 1) and "The weights stay the same: only the cells under them change.",
            padding > 0
            and f"Here {plural(padding, 'cell')} {agree(padding, 'is', 'are')} padding, which adds nothing.",
            self._notice(),
        )

    def _notice(self) -> str:
        under, weights = self.scene.under(self.place), self.filter.weights.cells
        if self.filter.activation.name == "relu" and self.sum < 0:
            return f"The sum, {self.sum}, is negative, so ReLU gives 0."
        if self.sum == self.filter.bias and under.flat[0] and any(weights.flat) and len(set(under.flat)) == 1:
            return f"The image is flat here, so the products cancel, and the output is {self.value}."
        if self.filter.activation.name != "linear":
            return f"The sum is {self.sum}, which gives {self.value}."
        return f"The products {'and the bias ' * bool(self.filter.bias)}add up to {self.value}."

    def _products(self, channel: int, under: Array, whole: Number) -> Term:
        cells, weights = under[channel].ravel(), self.filter.weights.cells[channel].ravel()
        count = len(cells) if len(cells) <= WRITTEN_CELLS else _FIRST_PRODUCTS
        products = [term(cell) * weight for cell, weight in zip(cells[:count], weights, strict=False)]
        return abridged(products, whole, len(cells) - count)

    def working(self) -> Working:
        filter, under = self.filter, self.scene.under(self.place)
        whole = self.sum - filter.bias
        if len(under) == 1:
            working = self._products(0, under, whole)
        else:
            parts = []
            for channel in range(min(len(under), SHOWN_CHANNELS)):
                part = dot(list(under[channel].flat), list(filter.weights.cells[channel].flat))
                key, name = self.key("channel", channel), f"channel {channel + 1}"
                yield calc(key, name, self._products(channel, under, part), part)
                parts.append(named(name, part, key))
            working = abridged(parts, whole, len(under) - len(parts))
        if filter.bias:
            working += named("b", filter.bias)
        if filter.activation.name != "linear":
            yield calc(self.key("sum"), self.called("z"), working, self.sum)
            working = filter.activation.value(named(self.called("z"), self.sum, self.key("sum")))
        yield calc(self.key("output"), self.called("y"), working, self.value)

    def frames(self) -> Frames:
        for channel, grid in enumerate(self.filter.grids):
            yield self.scene.window_frame(channel, self.place)
            yield grid.plain()
        yield self.scene.output_frame(0, self.place)


class FeatureMap(Step):
    kind = "feature-map"
    filter: Context[Filter]
    scene: Context[Scene]

    def title(self) -> str:
        return "Read the feature map"

    @cached_property
    def _peaks(self) -> Array:
        floats, cells = self.scene.output.floats[0], self.scene.output.cells[0]
        near = np.argwhere(np.isclose(floats, floats.max(), rtol=1e-11, atol=0))
        values = cells[tuple(near.T)].tolist()
        top = max(values)
        return np.compress([value == top for value in values], near, axis=0)

    def text(self) -> str:
        output, weights, peaks = self.scene.output.cells[0], self.filter.weights.cells, self._peaks
        (row, column), others = peaks[0], len(peaks) - 1
        if len(peaks) == output.size:
            found = f"The {'only output' if output.size == 1 else 'output at every place'} is {output[0, 0]}."
        else:
            also = f" and at {plural(others, 'other place')}" * (others > 0)
            found = f"The largest is {output[row, column]}, at ({row + 1}, {column + 1}){also}."
        masses, signs = [total(channel.flat) for channel in weights], np.sign(self.filter.weights.floats)
        return sentences(
            "The outputs together are a feature map: each says how strongly the filter responds at its place.",
            found,
            not any(masses)
            and bool(signs.any())
            and "The weights add up to 0, so flat areas cancel and only changes show, such as edges.",
            masses == [1]
            and bool((signs > 0).sum() > 1 and signs.min() >= 0)
            and "No weight is negative and they add up to 1, so this filter averages: it blurs.",
            output.size > 1
            and f"{'Both' if output.size == 2 else f'All {output.size:,}'} outputs share the filter's"
            f" {plural(weights.size, 'weight')}, where a dense"
            f" layer would need {output.size * self.scene.image.cells.size:,}.",
        )

    def frames(self) -> Frames:
        grid, (row, column) = self.scene.outputs[0], self._peaks[0]
        picture, ids = grid.near(range(row, row + 1), range(column, column + 1))
        top = grid.cells[row, column]
        yield picture.frame(
            f"The output, with its largest value, {top}, marked.",
            chosen=[id for at, id in ids.items() if grid.cells[at] == top],
        )
        if grid.large:
            yield self.scene.inputs[0].overview()
            yield grid.overview()
