"""The steps before and after the layers."""

from collections.abc import Sequence
from functools import cached_property

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.neural._forward import WORKED_UNITS, Scene
from steptrace.algorithms.neural._layers import Flow, Layer, forward
from steptrace.algorithms.neural._network import unit_ids
from steptrace.maths.calculation import calc
from steptrace.maths.linear import Matrix, Vector, multiply
from steptrace.maths.number import HALF, ZERO
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working


class LayOut(Step):
    kind = "lay-out"
    layers: Context[Sequence[Layer]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Lay out the network"

    def text(self) -> str:
        inputs, *hidden, outputs = self.scene.sizes
        if len(hidden) > 1:
            between = f"{len(hidden)} hidden layers (of sizes {listed(hidden)})"
        else:
            between = plural(hidden[0], "hidden unit") if hidden else "no hidden layer"
        return sentences(
            f"It has {plural(inputs, 'input')}, {between} and {plural(outputs, 'output')}.",
            (
                "Each layer needs the values of the one before it, so work from the inputs forwards."
                if hidden
                else "So the inputs feed the output layer directly."
            ),
        )

    def frames(self) -> Frames:
        yield self.scene.diagram.frame("The network with its weights and biases.", set=self.scene.weighted(self.layers))


class ReadOutput(Step):
    kind = "read-output"
    output: Vector
    layers: Context[Sequence[Layer]]
    flows: Context[Sequence[Flow]]
    scene: Context[Scene]

    @cached_property
    def _collapsed(self) -> tuple[Matrix, Vector] | None:
        """The one layer that does the work of a small network whose hidden layers are all linear."""
        *hidden, last = self.layers
        if (
            not hidden
            or max(self.scene.sizes) > WORKED_UNITS
            or any(each.activation.name != "linear" for each in hidden)
        ):
            return None
        weights = last.weights
        for layer in reversed(hidden):
            weights = multiply(weights, layer.weights)
        return weights, forward(self.layers, (ZERO,) * self.scene.sizes[0])[-1].sums

    def title(self) -> str:
        return "Read the output"

    def text(self) -> str:
        return sentences(
            f"The network gives {listed(self.output)}.",
            self._meaning(),
            self._collapsed is not None
            and "Every hidden layer is linear, so depth adds nothing: one layer, whose weights W are the product of"
            " all the weight matrices, would give the same for any input.",
        )

    def _meaning(self) -> str:
        name, sums = self.layers[-1].activation.name, self.flows[-1].sums
        if len(sums) > 1 and name in ("softmax", "sigmoid"):
            top = leaders(dict(enumerate(sums, 1)))
            if len(top) > 1:
                return f"With a class for each unit, it cannot choose between classes {listed(top)}."
            return f"With a class for each unit, it would choose class {top[0]}, whose output is the largest."
        if name == "sigmoid":
            side = "above" if sums[0] > 0 else "below" if sums[0] < 0 else "exactly"
            choice = f"choose class {int(sums[0] > 0)}" if sums[0] else "favour neither class"
            return f"As the probability of class 1, that is {side} {HALF}, so it would {choice}."
        if name == "step" and len(sums) == 1:
            return f"So the output unit {'fires' if self.output[0] else 'does not fire'} on this input."
        return "The last layer is linear, so it can give any number, as regression needs." * (name == "linear")

    def working(self) -> Working:
        if self._collapsed:
            yield calc("one-layer-weights", "W", self._collapsed[0])
            yield calc("one-layer-biases", "its biases", self._collapsed[1])

    def frames(self) -> Frames:
        scene = self.scene
        said = f"Every unit holds its value, ending in {listed(self.output)}."
        yield scene.diagram.frame(said, chosen=unit_ids(scene.sizes, len(self.layers)), set=scene.values(self.flows))
