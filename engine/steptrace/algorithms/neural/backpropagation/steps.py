"""The steps of one pass backwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.neural._forward import WORKED_INPUTS, WORKED_UNITS, Scene, merged, output_of, sum_of
from steptrace.algorithms.neural._layers import Flow, Layer, indexed
from steptrace.algorithms.neural._network import link_ids, unit_ids
from steptrace.algorithms.neural.backpropagation.backward import (
    Blame,
    delta,
    softmax_delta,
    weight_gradient,
    with_penalty,
)
from steptrace.algorithms.neural.backpropagation.loss import Loss, miss, squared_weights
from steptrace.maths.calculation import calc
from steptrace.maths.functions import abridged, dot
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.picture import Json

WORKED_WEIGHTS = 12
_LOSSES = {
    "half-squared": "The loss is half the sum of the squared errors; the half will cancel when it is differentiated.",
    "squared": "The loss is the sum of the squared errors.",
    "mean-squared": "The loss is the mean of the squared errors.",
    "cross-entropy": (
        "Cross-entropy is −ln of the probability given to the right answer, so a confident miss costs most."
    ),
    "none": "There is no target here: L is the output itself, and the question is how each weight moves it.",
}
_SLOPES = {
    "sigmoid": "the sigmoid's slope, a(1 − a)",
    "tanh": "the slope of tanh, 1 − a²",
    "relu": "ReLU's slope, which is 1 where the unit is on and 0 where it is off",
    "leaky-relu": "leaky ReLU's slope, which is 1 above 0 and the leak elsewhere",
    "step": "the step's slope, which is 0: no gradient gets through a step",
    "linear": "the slope 1, as there is no activation",
}


@dataclass(frozen=True, eq=False)
class Pass:
    layers: Sequence[Layer]
    flows: Sequence[Flow]
    loss: Loss
    value: Number
    scene: Scene

    @cached_property
    def values(self) -> dict[str, Json]:
        return self.scene.values(self.flows)

    def loss_working(self, outputs: Sequence[Term]) -> Term:
        flow, loss = self.flows[-1], self.loss
        if len(outputs) > 2 * WORKED_UNITS:
            return term(self.value)
        working = loss.fit_from_sums(flow, term) if loss.saturated(self.layers[-1], flow) else term(loss.fit(outputs))
        return working + loss.penalty(named("Σw²", squared_weights(self.layers))) if loss.l2 else working


def delta_of(layer: int, unit: int, found: Blame) -> Term:
    return named(indexed("δ", layer, unit), found.deltas[unit], ("delta", layer, unit + 1))


def gathered(layer: int, source: int, found: Blame) -> Term:
    """∂L/∂a for one input of a layer: the deltas that it feeds, each times the weight between them."""
    units = range(min(len(found.deltas), WORKED_UNITS))
    parts = [
        named(indexed("w", layer, unit, source), found.carriers[unit][source]) * delta_of(layer, unit, found)
        for unit in units
    ]
    return abridged(parts, found.passed[source], len(found.deltas) - len(parts))


def worked_weights(layer: Layer) -> list[tuple[int, int]]:
    width = min(len(layer.weights[0]), WORKED_INPUTS)
    return [
        (unit, source)
        for unit in range(min(len(layer.weights), WORKED_WEIGHTS // width, WORKED_UNITS))
        for source in range(width)
    ]


class FindLoss(Step):
    kind = "find-loss"
    loss: Number
    state: Context[Pass]

    def title(self) -> str:
        return "Find the loss"

    def text(self) -> str:
        loss, flow = self.state.loss, self.state.flows[-1]
        return sentences(
            loss.name != "none" and f"The network gave {listed(flow.outputs)}, against the target {listed(loss.y)}.",
            _LOSSES[loss.name],
            loss.name == "none" and len(flow.outputs) > 1 and "With several outputs, it is their sum.",
            loss.saturated(self.state.layers[-1], flow)
            and "That probability is tiny, so its logarithm is found from the sums z.",
            bool(loss.l2) and "The penalty (λ/2)Σw² is added, to keep the weights small.",
        )

    def working(self) -> Working:
        last, flows = len(self.state.layers), self.state.flows
        outputs = [output_of(last, unit, flows) for unit in range(len(flows[-1].outputs))]
        yield calc("loss", "L", self.state.loss_working(outputs), self.loss, formula=True)

    def frames(self) -> Frames:
        scene, last, y = self.state.scene, len(self.state.layers), self.state.loss.y
        changes = merged(self.state.values, scene.notes(last, "y", y) if y else {})
        yield scene.diagram.frame(
            f"The outputs give a loss of {self.loss}.", current=unit_ids(scene.sizes, last), set=changes
        )


class Deltas(Step):
    kind = "find-deltas"
    layer: int
    deltas: Vector
    found: Context[Blame]
    above: Context[Blame | None]
    state: Context[Pass]

    def title(self) -> str:
        return f"Find δ for {self.state.scene.called(self.layer)}"

    def text(self) -> str:
        name = self.state.layers[self.layer - 1].activation.name
        if self.found.errors is None:
            how = (
                f"With {name} and cross-entropy, the two slopes in the chain cancel, and leave just output minus"
                " target."
            )
        elif name == "softmax":
            how = (
                "In a softmax every sum moves every share, so δ is a times how far the unit's ∂L/∂a lies from their"
                " mean."
            )
        else:
            how = f"By the chain rule, δ is {'that' if self.above else '∂L/∂a'} times {_SLOPES[name]}."
        return sentences(
            (
                "A hidden unit has no target, so it gathers ∂L/∂a from the δ of each unit that it feeds, through the"
                " weights of the forward pass."
                if self.above
                else "A unit's δ = ∂L/∂z says how fast the loss grows with its sum z."
            ),
            how,
            self._notice(),
        )

    def _notice(self) -> str:
        if idle := [unit for unit, value in enumerate(self.deltas, 1) if not value]:
            return (
                f"It is 0 for {agree(len(idle), 'unit', 'units')} {listed(idle)}, so the error teaches the weights into"
                f" {agree(len(idle), 'it', 'them')} nothing."
            )
        unit = max(range(len(self.deltas)), key=lambda unit: abs(self.deltas[unit].f))
        which = f"The largest, for unit {unit + 1}, is" if len(self.deltas) > 1 else "Here it is"
        return (
            f"{which}"
            f" {'positive' if self.deltas[unit] > 0 else 'negative'}, so that sum should"
            f" {'come down' if self.deltas[unit] > 0 else 'go up'}."
        )

    def working(self) -> Working:
        layer, state, errors = self.layer, self.state, self.found.errors
        activation, units = state.layers[layer - 1].activation, range(min(len(self.deltas), WORKED_UNITS))
        outputs = [output_of(layer, unit, state.flows) for unit in units]
        for unit, a in enumerate(outputs):
            if errors is None:
                working = miss(a, state.loss.y[unit])
            else:
                name, key = "∂L/∂" + indexed("a", layer, unit), ("error", layer, unit + 1)
                source = gathered(layer + 1, unit, self.above) if self.above else state.loss.slope(a, unit)
                yield calc(key, name, source, errors[unit], formula=not unit)
                error = named(name, errors[unit], key)
                if activation.name == "softmax":
                    working = softmax_delta(error, a, named("Σ a × ∂L/∂a", dot(errors, state.flows[layer - 1].outputs)))
                else:
                    working = delta(error, activation.slope(sum_of(layer, unit, state.flows), a))
            yield calc(
                ("delta", layer, unit + 1), indexed("δ", layer, unit), working, self.deltas[unit], formula=not unit
            )

    def frames(self) -> Frames:
        scene, layer = self.state.scene, self.layer
        changes, marked = [self.state.values, scene.notes(layer, "δ", self.deltas)], unit_ids(scene.sizes, layer)
        if self.above:
            changes += [scene.notes(layer + 1, "δ", self.above.deltas), scene.links(layer + 1, self.above.carriers)]
            marked += link_ids(scene.sizes, layer + 1)
        yield scene.diagram.frame(
            f"The deltas have come back to {scene.called(layer)}: {listed(self.deltas)}.",
            current=marked,
            set=merged(*changes),
        )


class Gradients(Step):
    kind = "find-gradients"
    layer: int
    found: Context[Blame]
    state: Context[Pass]

    def title(self) -> str:
        return f"Find the gradients of {self.state.scene.called(self.layer)}"

    def text(self) -> str:
        layer, inputs = self.state.layers[self.layer - 1], self.state.flows[self.layer - 1].inputs
        silent = [indexed("a", self.layer - 1, source) for source, value in enumerate(inputs) if not value]
        worked, count = len(worked_weights(layer)), len(layer.weights) * len(inputs)
        return sentences(
            "A weight acts on the loss only through its unit's sum: ∂L/∂w = ∂L/∂z × ∂z/∂w. The first factor is the"
            " unit's δ,",
            "and the second is the value that the weight multiplies. A bias multiplies 1, so its gradient is δ itself.",
            bool(self.state.loss.l2) and "The penalty adds λw for each weight.",
            bool(silent) and f"The weights from {listed(silent)} multiply 0, so the error gives them no gradient.",
            worked < count and f"The first {worked} of the {count} weights are worked.",
        )

    def working(self) -> Working:
        layer, given = self.layer, self.state.layers[self.layer - 1]
        pairs = worked_weights(given)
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
        top = max(range(len(self.gradients)), key=lambda source: abs(self.gradients[source].f))
        return sentences(
            "The same gathering gives ∂L/∂x. Inputs are not trained, but this shows which of them L is sensitive to.",
            len(self.gradients) > 1 and any(self.gradients) and f"Here it is {indexed('a', 0, top)} most of all.",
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
