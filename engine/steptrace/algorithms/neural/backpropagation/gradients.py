"""From the deltas to the gradients of the weights and of the inputs."""

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.neural._forward import WORKED_INPUTS, WORKED_UNITS, merged, output_of
from steptrace.algorithms.neural._layers import Layer, indexed
from steptrace.algorithms.neural._network import link_ids, unit_ids
from steptrace.algorithms.neural.backpropagation.backward import Blame, delta, weight_gradient, with_penalty
from steptrace.algorithms.neural.backpropagation.steps import Pass, delta_of, gathered
from steptrace.maths.calculation import calc
from steptrace.maths.linear import Vector
from steptrace.maths.terms import named
from steptrace.maths.words import listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working

WORKED_WEIGHTS = 25


def worked_weights(layer: Layer) -> list[tuple[int, int]]:
    width = min(len(layer.weights[0]), WORKED_INPUTS)
    return [
        (unit, source)
        for unit in range(min(len(layer.weights), WORKED_WEIGHTS // width, WORKED_UNITS))
        for source in range(width)
    ]


class Gradients(Step):
    kind = "find-gradients"
    layer: int
    found: Context[Blame]
    state: Context[Pass]

    @property
    def _chained(self) -> bool:
        """Whether the chain through a unit is three plain factors, and is worth writing out."""
        plain = self.state.layers[self.layer - 1].activation.name != "softmax" and self.found.errors is not None
        return plain and not self.state.again and not self.state.loss.l2

    def _chain(self, errors: Vector) -> Working:
        layer, flow = self.layer, self.state.flows[self.layer - 1]
        slope = self.state.layers[layer - 1].activation.slope(flow.sums[0], flow.outputs[0])
        through = delta(named("∂L/∂a", errors[0], ("error", layer, 1)), named("∂a/∂z", slope))
        working = weight_gradient(through, named("∂z/∂w", flow.inputs[0]))
        value = self.found.gradients.weights[0][0]
        yield calc(("chain", layer), "∂L/∂" + indexed("w", layer, 0, 0), working, value, formula=True)

    def title(self) -> str:
        return f"Find the gradients of {self.state.scene.called(self.layer)}"

    def text(self) -> str:
        layer, inputs = self.state.layers[self.layer - 1], self.state.flows[self.layer - 1].inputs
        silent = [indexed("a", self.layer - 1, source) for source, value in enumerate(inputs) if not value]
        worked, count = len(worked_weights(layer)), len(layer.weights) * len(inputs)
        if self.state.again or self.layer < len(self.state.layers):
            how = "As before, a weight's gradient is its unit's δ times the value that the weight multiplies."
        else:
            how = (
                f"{'Apart from the penalty, a' if self.state.loss.l2 else 'A'} weight acts on the loss only through its"
                " unit's sum: ∂L/∂w = ∂L/∂z × ∂z/∂w. The first factor is the unit's δ, and the second is the value that"
                " the weight multiplies. A bias multiplies 1, so its gradient is δ itself."
            )
        return sentences(
            how,
            self._chained and f"The first line spells out the whole chain for {indexed('w', self.layer, 0, 0)}.",
            bool(self.state.loss.l2) and "The penalty adds λw for each weight.",
            bool(silent) and f"The weights from {listed(silent)} multiply 0, so the error gives them no gradient.",
            worked < count and f"The first {worked} of the {count} weights are worked.",
        )

    def working(self) -> Working:
        layer, given = self.layer, self.state.layers[self.layer - 1]
        pairs = worked_weights(given)
        if self._chained and self.found.errors:
            yield from self._chain(self.found.errors)
        for unit, source in pairs:
            name = indexed("w", layer, unit, source)
            chain = weight_gradient(delta_of(layer, unit, self.found), output_of(layer - 1, source, self.state.flows))
            working = with_penalty(chain, self.state.loss.l2, named(name, given.weights[unit][source]))
            yield calc(
                ("gradient", layer, unit + 1, source + 1),
                "∂L/∂" + name,
                working,
                self.found.gradients.weights[unit][source],
                formula=True,
            )
        for unit in range(pairs[-1][0] + 1):
            yield calc(
                ("bias-gradient", layer, unit + 1),
                "∂L/∂" + indexed("b", layer, unit),
                delta_of(layer, unit, self.found),
                formula=True,
            )

    def frames(self) -> Frames:
        scene, layer = self.state.scene, self.layer
        changes = merged(
            self.state.values,
            scene.notes(layer, "δ", self.found.deltas),
            scene.links(layer, self.found.gradients.weights),
        )
        said = (
            f"Each edge into {scene.called(layer)} carries its gradient: the δ at its right end times the value at its"
            " left."
        )
        yield scene.diagram.frame(said, chosen=link_ids(scene.sizes, layer), set=changes)


class InputGradients(Step):
    kind = "find-input-gradients"
    gradients: Vector
    found: Context[Blame]
    state: Context[Pass]

    def title(self) -> str:
        return "Carry on to the inputs"

    def text(self) -> str:
        top = leaders({indexed("a", 0, source): abs(value) for source, value in enumerate(self.gradients)})
        return sentences(
            "The same gathering gives ∂L/∂x. Inputs are not trained, but this shows how sensitive L is to them.",
            len(top) < len(self.gradients) and f"It is most sensitive to {listed(top)}.",
            len(self.gradients) > WORKED_INPUTS and f"The first {WORKED_INPUTS} are worked.",
        )

    def working(self) -> Working:
        for source, value in enumerate(self.gradients[:WORKED_INPUTS]):
            yield calc(
                ("input-gradient", source + 1), "∂L/∂" + indexed("a", 0, source), gathered(1, source, self.found), value
            )

    def frames(self) -> Frames:
        scene = self.state.scene
        changes = merged(
            self.state.values, scene.notes(0, "∂L/∂x", self.gradients), scene.links(1, self.found.carriers)
        )
        yield scene.diagram.frame(
            f"The gradients at the inputs: {listed(self.gradients)}.", current=unit_ids(scene.sizes, 0), set=changes
        )
