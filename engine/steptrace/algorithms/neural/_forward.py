"""The steps and the picture of a forward pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.common.activations import exponentials, shift_of
from steptrace.algorithms.common.hyperplane import linear_score
from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.neural._layers import Flow, Layer, forward, indexed
from steptrace.algorithms.neural._network import drawn_links, link_id, link_ids, network, unit_ids
from steptrace.errors import InputError
from steptrace.maths.calculation import calc
from steptrace.maths.functions import abridged, total
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.style import STYLE
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.flow import Skipped, Steps, each, fold
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.diagram import Diagram
from steptrace.trace.views.picture import Json

WORKED_UNITS = 6
WORKED_INPUTS = 6
_MOST_LABELLED = 9
OVERFLOW = "the values in this network grow too large to hold: scale down x or the weights"


@dataclass(frozen=True, eq=False)
class Scene:
    sizes: Sequence[int]

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> Scene:
        return cls([len(layers[0].weights[0]), *(len(layer.weights) for layer in layers)])

    @cached_property
    def diagram(self) -> Diagram:
        return network(self.sizes, lambda layer, unit: indexed("a", layer, unit))

    def values(self, flows: Sequence[Flow]) -> dict[str, Json]:
        """The units, filled in as far as these flows go."""
        return {
            id: {"label": f"{indexed('a', layer, unit)}\n{values[unit]}"}
            for layer, values in enumerate([flows[0].inputs, *(flow.outputs for flow in flows)])
            for unit, id in enumerate(unit_ids(self.sizes, layer))
        }

    def links(self, layer: int, numbers: Matrix) -> dict[str, Json]:
        """The edges into a layer, as heavy as their numbers are large, and labelled where there are few."""
        links = drawn_links(self.sizes, layer)
        top = max([abs(numbers[unit][source].f) for unit, source in links], default=0)
        changes: dict[str, Json] = {}
        for unit, source in links:
            value = numbers[unit][source]
            weight = round(abs(value.f) / top, 2) if 0 < top < 1e300 and value.finite else 0
            label = {"label": str(value)} if len(links) <= _MOST_LABELLED else {}
            changes[link_id(layer, unit, source)] = {"weight": weight, **label}
        return changes

    def notes(self, layer: int, letter: str, values: Vector) -> dict[str, Json]:
        signs = ["≈" if value.figure(STYLE.get().decimals).rounded else "=" for value in values[:WORKED_UNITS]]
        return {
            id: {"note": f"{letter} {signs[unit]} {values[unit]}"}
            for unit, id in enumerate(unit_ids(self.sizes, layer))
        }

    def weighted(self, layers: Sequence[Layer]) -> dict[str, Json]:
        """Every weight and bias."""
        numbered = list(enumerate(layers, 1))
        return merged(
            *[self.links(n, layer.weights) for n, layer in numbered],
            *[self.notes(n, "b", layer.biases) for n, layer in numbered],
        )

    def called(self, layer: int) -> str:
        return "the output layer" if layer == len(self.sizes) - 1 else f"hidden layer {layer}"


def merged(*changes: dict[str, Json]) -> dict[str, Json]:
    found: dict[str, Json] = {}
    for change in changes:
        for id, fields in change.items():
            found.setdefault(id, {}).update(fields)
    return found


def output_of(layer: int, unit: int, flows: Sequence[Flow]) -> Term:
    """An activation, or with layer 0 an input, as an earlier result."""
    value = flows[layer - 1].outputs[unit] if layer else flows[0].inputs[unit]
    return named(indexed("a", layer, unit), value, ("a", layer, unit + 1) if layer else None)


def sum_of(layer: int, unit: int, flows: Sequence[Flow]) -> Term:
    return named(indexed("z", layer, unit), flows[layer - 1].sums[unit], ("z", layer, unit + 1))


class Forward(Step):
    kind = "forward"
    layer: int
    sums: Vector
    activations: Vector
    given: Context[Layer]
    flows: Context[Sequence[Flow]]
    scene: Context[Scene]
    known: Context[bool]
    """Whether an earlier layer has the same activation."""
    again: Context[bool]
    """Whether an earlier pass has explained all this."""

    def title(self) -> str:
        return f"Go forward through {self.scene.called(self.layer)}"

    def text(self) -> str:
        width, activation = len(self.given.weights[0]), self.given.activation
        if self.layer > 1 or self.again:
            fed = "the inputs" if self.layer == 1 else f"the values of {self.scene.called(self.layer - 1)}"
            how = f"Weight {fed} in the same way, and add the {agree(len(self.sums), 'bias', 'biases')}."
        else:
            who = agree(len(self.sums), "The unit", "Each unit")
            how = f"{who} multiplies the inputs by its weights and adds its bias."
        return sentences(
            how,
            (
                f"The activation {'is' if self.again else 'is again'} {activation.title}."
                if self.again or self.known
                else f"{agree(len(self.sums), 'That', 'Each')} sum z goes through {activation.meaning}."
            ),
            f"That gives {listed(self.activations)}.",
            self._notice(),
            len(self.sums) > WORKED_UNITS and f"The first {WORKED_UNITS} of the {len(self.sums)} units are worked.",
            width > WORKED_INPUTS and f"Each sum shows {WORKED_INPUTS} products, then the others as one number.",
        )

    def _notice(self) -> str:
        name, pairs = self.given.activation.name, list(enumerate(self.sums, 1))
        if name == "softmax":
            top = leaders(dict(pairs))
            shifted = "The largest sum is taken off each first, which changes no share and keeps exp from overflowing."
            return sentences(
                bool(shift_of(self.sums)) and shifted,
                len(top) < len(pairs)
                and f"The largest share goes to {agree(len(top), 'unit', 'units')} {listed(top)}.",
            )
        if name == "relu" and (off := [unit for unit, z in pairs if z <= 0]):
            return (
                f"Here {agree(len(off), 'unit', 'units')} {listed(off)} {agree(len(off), 'is', 'are')} switched off,"
                f" as {agree(len(off), 'its sum is', 'their sums are')} not above 0."
            )
        if name in ("sigmoid", "tanh") and (
            flat := [unit for unit, z in pairs if abs(z.f) > (4 if name == "sigmoid" else 2.5)]
        ):
            return (
                f"Here {agree(len(flat), 'unit', 'units')} {listed(flat)} {agree(len(flat), 'is', 'are')} saturated:"
                " the curve is nearly flat that far out."
            )
        if name == "step" and any(not z for z in self.sums):
            return "A sum of exactly 0 counts as firing."
        return ""

    def working(self) -> Working:
        layer, flows, activation = self.layer, self.flows, self.given.activation
        width, shown = len(flows[layer - 1].inputs), range(min(len(self.sums), WORKED_UNITS))
        inputs = [output_of(layer - 1, source, flows) for source in range(min(width, WORKED_INPUTS))]
        for unit in shown:
            row, bias = terms(self.given.weights[unit][:WORKED_INPUTS]), self.given.biases[unit]
            working = linear_score(row, inputs, term(bias))
            if width > WORKED_INPUTS:
                products = [weight * value for weight, value in zip(row, inputs, strict=True)]
                working = abridged(products, self.sums[unit] - bias, width - WORKED_INPUTS) + bias
            yield calc(("z", layer, unit + 1), indexed("z", layer, unit), working, self.sums[unit])
            if activation.name != "softmax":
                working = activation.value(sum_of(layer, unit, flows))
                yield calc(("a", layer, unit + 1), indexed("a", layer, unit), working, self.activations[unit])
        if activation.name == "softmax":
            shift = shift_of(self.sums)
            powers, whole = (
                exponentials([sum_of(layer, unit, flows) for unit in shown], shift),
                total(exponentials(self.sums, shift)),
            )
            yield calc(
                ("exponentials", layer),
                "Σ exp",
                abridged(powers, whole, len(self.sums) - len(powers)),
                whole,
                expand=True,
            )
            for unit in shown:
                working = powers[unit] / named("Σ exp", whole, ("exponentials", layer))
                yield calc(("a", layer, unit + 1), indexed("a", layer, unit), working, self.activations[unit])

    def frames(self) -> Frames:
        scene, layer = self.scene, self.layer
        changes = merged(
            scene.values(self.flows[:layer]),
            scene.links(layer, self.given.weights),
            scene.notes(layer, "b", self.given.biases),
        )
        said = (
            f"Values have reached {scene.called(layer)}: {listed(self.activations)}. Its weights are on the edges"
            " into it."
        )
        yield scene.diagram.frame(
            said, current=unit_ids(scene.sizes, layer) + link_ids(scene.sizes, layer), set=changes
        )


class MoreLayers(Step):
    kind = "more-layers"
    skipped: Context[Skipped]

    def title(self) -> str:
        first, last = self.skipped.first.layer, self.skipped.last.layer
        return f"Work layer {first}" if first == last else f"Work layers {first} to {last}"

    def text(self) -> str:
        return "The working goes on in the same way, each layer using the results of the one just done."


def forward_steps(layers: Sequence[Layer], x: Vector, scene: Scene, again: bool = False) -> Steps[list[Flow]]:
    flows = forward(layers, x)
    if not again and not all(z.finite for flow in flows for z in flow.sums):
        raise InputError(OVERFLOW, "layers")
    kinds = [layer.activation for layer in layers]
    steps = [
        Forward(n, flow.sums, flow.outputs, layer, flows, scene, layer.activation in kinds[: n - 1], again)
        for n, (layer, flow) in enumerate(zip(layers, flows, strict=True), 1)
    ]
    yield from fold(each(*steps), MoreLayers, first=5)
    return flows
