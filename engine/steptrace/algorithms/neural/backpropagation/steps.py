"""The steps of one pass backwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.neural._forward import WORKED_UNITS, Scene, merged, output_of, sum_of
from steptrace.algorithms.neural._layers import Flow, Layer, indexed
from steptrace.algorithms.neural._network import link_ids, unit_ids
from steptrace.algorithms.neural.backpropagation.backward import Blame, delta, softmax_delta
from steptrace.algorithms.neural.backpropagation.loss import Loss, squared_weights
from steptrace.maths.calculation import calc
from steptrace.maths.functions import abridged, dot
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.picture import Json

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
    again: bool = False
    """Whether an earlier pass has explained its steps."""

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


class FindLoss(Step):
    kind = "find-loss"
    loss: Number
    state: Context[Pass]

    def title(self) -> str:
        return "Take the output as L" if self.state.loss.name == "none" else "Find the loss"

    def text(self) -> str:
        loss, flow = self.state.loss, self.state.flows[-1]
        targets = "targets" if len(loss.y) > 1 else "target"
        return sentences(
            loss.name != "none" and f"The network gave {listed(flow.outputs)}, against the {targets} {listed(loss.y)}.",
            (not self.state.again or loss.name == "none") and _LOSSES[loss.name],
            loss.name == "cross-entropy"
            and not self.state.again
            and not (loss.mass == 1 and all(y in (0, 1) for y in loss.y))
            and "This target is not one class for certain, so each logarithm is weighted by its share of it.",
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
        yield scene.diagram.frame(f"At the outputs, L {self.loss:=}.", current=unit_ids(scene.sizes, last), set=changes)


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
        state, activation = self.state, self.state.layers[self.layer - 1].activation
        if not self.above:
            why = not state.again and "A unit's δ = ∂L/∂z says how fast L grows with its sum z."
        elif state.again or self.layer < len(state.layers) - 1:
            why = f"Gather ∂L/∂a from the δs of {state.scene.called(self.layer + 1)}."
        else:
            why = (
                "A hidden unit has no target, so it gathers ∂L/∂a from the δ of each unit that it feeds, through the"
                " weights of the forward pass."
            )
        far = self.found.errors is not None and any(
            map(activation.is_far, state.flows[self.layer - 1].sums[:WORKED_UNITS])
        )
        return sentences(
            why,
            self._how(activation.name),
            far and "Where z is far from 0, rounding a can lose every digit, so the same slope is worked from z.",
            self._notice(),
            len(self.deltas) > WORKED_UNITS and f"The first {WORKED_UNITS} of the {len(self.deltas)} units are worked.",
        )

    def _how(self, name: str) -> str:
        if self.found.errors is None:
            mass = self.state.loss.mass
            left = "just output minus target" if mass == 1 else f"output times the targets' sum, {mass}, minus target"
            return f"With {name} and cross-entropy, the two slopes in the chain cancel, and leave {left}."
        if name == "softmax":
            return (
                "In a softmax every sum moves every share, so δ is a times the unit's ∂L/∂a less their weighted mean."
            )
        return f"By the chain rule, δ is {'that' if self.above else '∂L/∂a'} times {_SLOPES[name]}."

    def _notice(self) -> str:
        deltas, state = self.deltas, self.state
        if idle := [unit for unit, value in enumerate(deltas, 1) if not value]:
            return (
                f"It is 0 for {agree(len(idle), 'unit', 'units')} {listed(idle)}, so the error teaches the weights into"
                f" {agree(len(idle), 'it', 'them')} nothing."
            )
        given = state.layers[self.layer - 1]
        if self.above and len(deltas) > 1 and len({*zip(given.weights, given.biases, deltas, strict=True)}) == 1:
            return (
                "These units have the same weights and the same δ, so an update leaves them copies of each other. That"
                " is why weights start out random."
            )
        unit = max(range(len(deltas)), key=lambda unit: abs(deltas[unit].f))
        sign, way = ("positive", "lowering") if deltas[unit] > 0 else ("negative", "raising")
        return f"{f'For unit {unit + 1}' if len(deltas) > 1 else 'Here'} it is {sign}, so {way} that sum would lower L."

    def working(self) -> Working:
        layer, state, errors = self.layer, self.state, self.found.errors
        activation, units = state.layers[layer - 1].activation, range(min(len(self.deltas), WORKED_UNITS))
        outputs = [output_of(layer, unit, state.flows) for unit in units]
        for unit, a in enumerate(outputs):
            if errors is None:
                working = state.loss.cancelled(a, unit)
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
