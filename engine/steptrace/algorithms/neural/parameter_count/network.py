"""Counting the weights and biases of a layered network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.neural._network import link_ids, network, unit_ids
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, total
from steptrace.maths.names import sub
from steptrace.maths.number import ratio
from steptrace.maths.terms import named
from steptrace.maths.words import plural, sentences
from steptrace.trace.flow import Skipped, Steps, fold
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.diagram import Diagram


@formula
def weight_count(inputs: V, units: V) -> V:
    return inputs * units


@formula
def bias_count(inputs: V, units: V) -> V:
    return units


@dataclass(frozen=True, eq=False)
class Scene:
    sizes: Sequence[int]

    @cached_property
    def diagram(self) -> Diagram:
        last = len(self.sizes) - 1
        return network(
            self.sizes, lambda layer, unit: f"{'x' if not layer else 'y' if layer == last else 'h'}{sub(unit + 1)}"
        )


class CountLayer(Step):
    kind = "count-layer"
    layer: int
    weights: int
    biases: int
    scene: Context[Scene]

    def title(self) -> str:
        return (
            "Count the output layer" if self.layer == len(self.scene.sizes) - 1 else f"Count hidden layer {self.layer}"
        )

    def text(self) -> str:
        inputs, units = self.scene.sizes[self.layer - 1 : self.layer + 1]
        return sentences(
            self.layer == 1 and "The inputs only carry values in, so they have no parameters of their own.",
            "The one unit here has" if units == 1 else f"Each of the {units} units here has",
            f"{plural(inputs, 'weight')}, one for each {'input' if self.layer == 1 else 'unit of the layer before'},",
            "and one bias." if self.biases else "and no bias.",
        )

    def working(self) -> Working:
        inputs, units = self.scene.sizes[self.layer - 1 : self.layer + 1]
        sizes, key = (named("inputs", inputs), named("units", units)), f"layer-{self.layer}"
        yield calc((key, "weights"), "weights", weight_count(*sizes), self.weights, formula=True)
        parts = [named("weights", self.weights, (key, "weights"))]
        if self.biases:
            yield calc((key, "biases"), "biases", bias_count(*sizes), self.biases, formula=True)
            parts.append(named("biases", self.biases, (key, "biases")))
        yield calc((key, "parameters"), f"layer {self.layer}", total(parts), self.weights + self.biases)

    def frames(self) -> Frames:
        sizes = self.scene.sizes
        units = unit_ids(sizes, self.layer) if self.biases else []
        said = (
            f"Layer {self.layer} is marked: {plural(self.weights, 'weight')} and"
            f" {plural(self.biases, 'bias', 'biases')}."
        )
        yield self.scene.diagram.frame(
            said, current=link_ids(sizes, self.layer), chosen=units, set={id: {"note": "+1 bias"} for id in units}
        )


class MoreLayers(Step):
    kind = "more-layers"
    skipped: Context[Skipped]

    def title(self) -> str:
        return f"Count layers {self.skipped.first.layer} to {self.skipped.last.layer}"

    def text(self) -> str:
        return f"These {self.skipped.size} layers are counted in the same way, and each is a term of the total."


class AddLayers(Step):
    kind = "add-layers"
    weights: int
    biases: int
    total: int
    layers: Context[Sequence[CountLayer]]

    def title(self) -> str:
        return "Add up the layers"

    def text(self) -> str:
        counts = {each.layer: each.weights + each.biases for each in self.layers}
        top = leaders(counts)
        widest = top == leaders({each.layer: each.weights for each in self.layers})
        why = (
            ": the sizes of neighbouring layers multiply, so wide neighbours cost most"
            if widest
            else ", but only through its biases"
        )
        return sentences(
            f"Training has to find {plural(self.weights, 'weight')} and",
            f"{plural(self.biases, 'bias', 'biases')}." if self.biases else "no biases.",
            len(top) == 1 < len(counts)
            and f"Layer {top[0]} holds the most, {ratio(counts[top[0]], self.total):%}{why}.",
        )

    def working(self) -> Working:
        parts = [
            named("layer", each.weights + each.biases, (f"layer-{each.layer}", "parameters")) for each in self.layers
        ]
        yield calc("total", "total", total(parts), self.total)

    def frames(self) -> Frames:
        lines = [
            table.row(
                f"layer:{each.layer}", [f"layer {each.layer}", each.weights, each.biases, each.weights + each.biases]
            )
            for each in self.layers[: table.MOST_ROWS]
        ]
        lines.append(table.row("total", ["all layers", self.weights, self.biases, self.total]))
        said = f"Weights and biases, layer by layer, adding up to {self.total}."
        yield table.Table("counts", "Parameters", said, ["", "weights", "biases", "total"], lines).frame(
            said, chosen=["total"]
        )


def _count_layers(scene: Scene, bias: bool) -> Steps[list[CountLayer]]:
    layers = []
    for layer in range(1, len(scene.sizes)):
        inputs, units = ratio(scene.sizes[layer - 1]), ratio(scene.sizes[layer])
        layers.append(
            CountLayer(layer, int(weight_count(inputs, units)), int(bias_count(inputs, units)) if bias else 0, scene)
        )
        yield layers[-1]
    return layers


def count_network(sizes: Sequence[int], bias: bool) -> Steps[list[int]]:
    layers = yield from fold(_count_layers(Scene(sizes), bias), MoreLayers, first=7)
    weights, biases = sum(each.weights for each in layers), sum(each.biases for each in layers)
    yield AddLayers(weights, biases, weights + biases, layers)
    return [each.weights + each.biases for each in layers]
