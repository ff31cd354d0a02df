"""What each kind of layer does to the shape, and what it has to learn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import ClassVar

from steptrace.algorithms.neural._window import Window, by
from steptrace.algorithms.neural.parameter_count.network import weight_count
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, product, total
from steptrace.maths.number import ratio
from steptrace.maths.terms import Term, named, terms
from steptrace.maths.words import plural, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

Shape = tuple[int, ...]
_MOST_BARS = 24


@formula
def filter_weights(height: V, width: V, channels: V) -> V:
    return height * width * channels


@formula
def with_biases(weights: V, units: V) -> V:
    return weights + units


@dataclass(eq=False)
class Scene:
    shape: Shape
    layers: list["Counted"] = field(default_factory=list)

    @cached_property
    def table(self) -> table.Table:
        rows = [table.row("layer:0", ["input", by(self.shape), ""])]
        rows += [
            table.row(f"layer:{each.layer}", [each.name, by(each.shape), f"{each.parameters:,}"])
            for each in self.layers
        ]
        rows.append(table.row("total", ["total", "", f"{sum(each.parameters for each in self.layers):,}"]))
        said = "Each layer, with the shape of its output and its parameters."
        return table.Table("layers", "Layer by layer", said, ["layer", "output", "parameters"], rows)

    def up_to(self, layer: int) -> list[str]:
        return [f"layer:{n}" for n in range(max(0, layer - table.MOST_ROWS), layer + 1)]


class Counted(Step):
    """One layer."""

    word: ClassVar[str]
    layer: int
    shape: Shape
    parameters: int
    given: Context[Shape]
    scene: Context[Scene]

    @property
    def name(self) -> str:
        return f"{self.layer}: {self.word}"

    @property
    def first_of_its_kind(self) -> bool:
        return not any(type(each) is type(self) for each in self.scene.layers[: self.layer - 1])

    def frames(self) -> Frames:
        said = (
            f"Layer {self.layer} turns {by(self.given)} into {by(self.shape)}, with"
            f" {plural(self.parameters, 'parameter')}."
        )
        yield self.scene.table.frame(said, current=[f"layer:{self.layer}"], rows=self.scene.up_to(self.layer))


class Conv(Counted):
    kind = "conv-layer"
    word = "conv"
    window: Context[Window]
    bias: Context[bool]

    def title(self) -> str:
        return f"Layer {self.layer}: {plural(self.shape[2], 'filter')} of {self.window.size}"

    def text(self) -> str:
        channels, first = self.given[2], self.first_of_its_kind
        return sentences(
            first
            and "The height and width count the places where a filter of side f fits, moving by the stride s over"
            " n cells with padding p.",
            self.window.notice(),
            f"Each filter gives one channel, so {by(self.given)} becomes {by(self.shape)}.",
            f"A filter reaches through {'the one channel' if channels == 1 else f'all {channels} channels'} that it is"
            f" given, and has {'one' if self.bias else 'no'} bias.",
            first
            and "The same weights serve at every place, so the image's height and width play no part in the count.",
            self.window.cells == 1
            and channels > 1
            and "A 1 × 1 filter looks at no neighbours: it only mixes the channels.",
        )

    def working(self) -> Working:
        yield from self.window.working(self.shape[:2])
        down, across = self.window
        each = calc("filter", "weights in a filter", filter_weights(*terms((down.size, across.size, self.given[2]))))
        yield each
        filters = named("filters", self.shape[2])
        weights = named("weights", each.value, "filter") * filters
        yield calc(
            "parameters",
            "parameters",
            with_biases(weights, filters) if self.bias else weights,
            self.parameters,
            formula=True,
        )


class Pool(Counted):
    kind = "pool-layer"
    word = "pool"
    window: Context[Window]

    def title(self) -> str:
        return f"Layer {self.layer}: {self.window.size} pooling"

    def text(self) -> str:
        return sentences(
            f"The window moves {self.window.moves}, over each channel by itself, so the number of channels stays.",
            not all(span.divides for span in self.window) and self.window.notice(),
            f"So {by(self.given)} becomes {by(self.shape)}.",
            "A maximum or a mean has nothing to learn: there are no parameters.",
        )

    def working(self) -> Working:
        return self.window.working(self.shape[:2])


def _flattened(shape: Shape) -> Working:
    if len(shape) > 1:
        yield calc("inputs", "values", product(terms(shape)), prod(shape))


class Flatten(Counted):
    kind = "flatten-layer"
    word = "flatten"

    def title(self) -> str:
        return f"Layer {self.layer}: flatten"

    def text(self) -> str:
        if len(self.given) == 1:
            return "The values are in one list already, so nothing changes."
        return (
            f"The {by(self.given)} values are laid out in one list of {self.shape[0]}. None changes, and nothing is"
            " learnt."
        )

    def working(self) -> Working:
        return _flattened(self.given)


class Dense(Counted):
    kind = "dense-layer"
    word = "dense"
    bias: Context[bool]

    def title(self) -> str:
        return f"Layer {self.layer}: {plural(self.shape[0], 'dense unit')}"

    def text(self) -> str:
        return sentences(
            len(self.given) > 1 and f"A dense layer takes a plain list, so first flatten the {by(self.given)} values.",
            f"{'The unit' if self.shape == (1,) else 'Each unit'} has {plural(prod(self.given), 'weight')}, one for"
            f" each value that comes in, and {'one' if self.bias else 'no'} bias.",
            self.first_of_its_kind
            and len(self.scene.layers[: self.layer]) > 1
            and "No weight is shared here, so this count does depend on the size of the image.",
        )

    def working(self) -> Working:
        yield from _flattened(self.given)
        units: Term = named("units", self.shape[0])
        weights = weight_count(named("inputs", prod(self.given), "inputs"), units)
        yield calc(
            "parameters",
            "parameters",
            with_biases(weights, units) if self.bias else weights,
            self.parameters,
            formula=True,
        )


class MoreLayers(Step):
    kind = "more-layers"
    skipped: Context[Skipped]

    def title(self) -> str:
        return f"Layers {self.skipped.first.layer} to {self.skipped.last.layer}"

    def text(self) -> str:
        return (
            f"These {self.skipped.size} layers are worked in the same way. They turn {by(self.skipped.first.given)}"
            f" into {by(self.skipped.last.shape)}, and each counts in the total."
        )


class AddUp(Step):
    kind = "add-layers"
    total: int
    scene: Context[Scene]

    @property
    def _learning(self) -> Sequence[Counted]:
        return [each for each in self.scene.layers if each.parameters]

    def title(self) -> str:
        return "Add up the parameters"

    def text(self) -> str:
        if len(self._learning) < 2:
            return (
                f"Only layer {self._learning[0].layer} has anything to learn."
                if self.total
                else "No layer has anything to learn."
            )
        most = max(self._learning, key=lambda each: each.parameters)
        shared = sum(each.parameters for each in self._learning if isinstance(each, Conv))
        return sentences(
            f"Training has to find {self.total:,} numbers. No layer holds more than layer {most.layer}, with"
            f" {ratio(most.parameters, self.total):%} of them.",
            0 < 2 * shared < self.total
            and f"Convolution takes only {ratio(shared, self.total):%}, because a filter uses the same"
            " few weights all over the image.",
        )

    def working(self) -> Working:
        parts = [named("layer", each.parameters, (f"layer-{each.layer}", "parameters")) for each in self._learning]
        yield calc("total", "total", total(parts), self.total)

    def frames(self) -> Frames:
        scene, shown = self.scene, self._learning
        yield scene.table.frame(
            f"The parameters add up to {self.total:,}.",
            chosen=["total"],
            rows=[*scene.up_to(len(scene.layers)), "total"],
        )
        if 1 < len(shown) <= _MOST_BARS:
            shown, said = shown[::-1], "A bar for each layer that learns, as long as its number of parameters."
            kinds = [each.word for each in shown]
            bars = marks.bars(
                "bars", [f"bar:{each.layer}" for each in shown], [each.parameters for each in shown], kinds, across=True
            )
            axes = Axis("parameters", low=0, whole=True), Axis("layer", names=[each.name for each in shown])
            yield Plot(
                "shares",
                "Where the parameters are",
                said,
                *axes,
                [bars],
                sorted(set(kinds)),
                height=90 + 22 * len(shown),
            ).frame(said)
