"""What each kind of layer does to the shape, and what it has to learn."""

from dataclasses import dataclass, field
from functools import cached_property
from math import prod

from steptrace.algorithms.neural._window import Window, by
from steptrace.algorithms.neural.parameter_count.network import weight_count
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, product
from steptrace.maths.terms import named, terms
from steptrace.maths.words import plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

Shape = tuple[int, ...]


@formula
def filter_weights(height: V, width: V, channels: V) -> V:
    return height * width * channels


@formula
def with_biases(weights: V, units: V) -> V:
    return weights + units


@dataclass(eq=False)
class Scene:
    shape: Shape
    layers: list[Counted] = field(default_factory=list)

    @cached_property
    def table(self) -> table.Table:
        rows = [table.row("layer:0", ["input", by(self.shape), ""])]
        rows += [table.row(f"layer:{each.layer}", [each.name, by(each.shape), each.parameters]) for each in self.layers]
        rows.append(table.row("total", ["total", "", sum(each.parameters for each in self.layers)]))
        said = "Each layer, with the shape of its output and its parameters."
        return table.Table("layers", "Layer by layer", said, ["layer", "output", "parameters"], rows)

    def up_to(self, layer: int) -> list[str]:
        return [f"layer:{n}" for n in range(max(0, layer - table.MOST_ROWS), layer + 1)]


class Counted(Step):
    """One layer."""

    layer: int
    shape: Shape
    parameters: int
    given: Context[Shape]
    scene: Context[Scene]

    @property
    def word(self) -> str:
        return self.kind.removesuffix("-layer")

    @property
    def name(self) -> str:
        return f"{self.layer}: {self.word}"

    @property
    def first_of_its_kind(self) -> bool:
        return not self.follows(type(self))

    def follows(self, kind: type[Counted]) -> bool:
        return any(isinstance(each, kind) for each in self.scene.layers[: self.layer - 1])

    def frames(self) -> Frames:
        said = (
            f"Layer {self.layer} turns {by(self.given)} into {by(self.shape)}, with"
            f" {plural(self.parameters, 'parameter')}."
        )
        yield self.scene.table.frame(said, current=[f"layer:{self.layer}"], rows=self.scene.up_to(self.layer))


class Conv(Counted):
    kind = "conv-layer"
    window: Context[Window]
    bias: Context[bool]

    def title(self) -> str:
        return f"Layer {self.layer}: apply {plural(self.shape[2], 'filter')} of {self.window.size}"

    def text(self) -> str:
        channels, first = self.given[2], self.first_of_its_kind
        return sentences(
            f"Each filter moves {self.window.moves}, and gives one channel of the output.",
            first and not self.follows(Pool) and self.window.rule,
            (first or not all(span.divides for span in self.window)) and self.window.notice(),
            f"So {by(self.given)} becomes {by(self.shape)}.",
            f"A filter has weights for {'the one channel' if channels == 1 else f'each of the {channels} channels'}"
            f" that it is given, and {'one' if self.bias else 'no'} bias.",
            first and "The same weights serve at every place, so the size of the image plays no part in the count.",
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
    window: Context[Window]

    def title(self) -> str:
        return f"Layer {self.layer}: pool {self.window.size} windows"

    def text(self) -> str:
        return sentences(
            f"The window moves {self.window.moves}.",
            self.first_of_its_kind and not self.follows(Conv) and self.window.rule,
            not all(span.divides for span in self.window) and self.window.notice(),
            f"Each channel is pooled by itself, so {by(self.given)} becomes {by(self.shape)}.",
            self.first_of_its_kind and "A maximum or a mean has nothing to learn, so pooling has no parameters.",
        )

    def working(self) -> Working:
        return self.window.working(self.shape[:2])


def _flattened(shape: Shape) -> Working:
    if len(shape) > 1:
        yield calc("inputs", "values", product(terms(shape)), prod(shape))


class Flatten(Counted):
    kind = "flatten-layer"

    def title(self) -> str:
        return f"Layer {self.layer}: flatten"

    def text(self) -> str:
        if len(self.given) == 1:
            return "The values are in one list already, so nothing changes."
        return (
            f"The {by(self.given)} block is laid out as one list of {plural(self.shape[0], 'value')}. Nothing is"
            " learnt."
        )

    def working(self) -> Working:
        return _flattened(self.given)


class Plain(Counted):
    kind = "plain-layer"
    type: Context[str]

    @property
    def word(self) -> str:
        return self.type

    def title(self) -> str:
        return f"Layer {self.layer}: apply {'ReLU' if self.type == 'relu' else self.type}"

    def text(self) -> str:
        does = "Negative values become 0" if self.type == "relu" else "In training, some values are set to 0 at random"
        return f"{does}. That needs no parameters, and the shape stays {by(self.shape)}."


class Norm(Counted):
    kind = "batch-norm-layer"

    def title(self) -> str:
        return f"Layer {self.layer}: normalise the batch"

    def text(self) -> str:
        return (
            f"Each {self._part} is standardised, and then given a scale and a shift of its own, which are learnt. The"
            f" shape stays {by(self.shape)}."
        )

    @property
    def _part(self) -> str:
        return "channel" if len(self.shape) > 1 else "value"

    def working(self) -> Working:
        yield calc(
            "parameters", "parameters", 2 * named(f"{self._part}s", self.shape[-1]), self.parameters, formula=True
        )


class Dense(Counted):
    kind = "dense-layer"
    bias: Context[bool]

    def title(self) -> str:
        return f"Layer {self.layer}: connect {plural(self.shape[0], 'dense unit')}"

    def text(self) -> str:
        return sentences(
            len(self.given) > 1 and f"A dense layer takes a plain list, so first flatten the {by(self.given)} block.",
            f"{'The unit' if self.shape == (1,) else 'Each unit'} has {plural(prod(self.given), 'weight')}, one for"
            f" each value that comes in, and {'one' if self.bias else 'no'} bias.",
            self.first_of_its_kind
            and self.follows(Conv)
            and "No weight is shared here, so this count does depend on the size of the image.",
        )

    def working(self) -> Working:
        yield from _flattened(self.given)
        units = named("units", self.shape[0])
        weights = weight_count(named("inputs", prod(self.given), "inputs"), units)
        yield calc(
            "parameters",
            "parameters",
            with_biases(weights, units) if self.bias else weights,
            self.parameters,
            formula=True,
        )
