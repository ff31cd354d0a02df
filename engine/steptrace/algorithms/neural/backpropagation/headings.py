"""Headings for the two sweeps through a deep network."""

from collections.abc import Sequence

from steptrace.algorithms.neural._forward import Scene, merged
from steptrace.algorithms.neural._layers import Flow
from steptrace.algorithms.neural.backpropagation.backward import Blame
from steptrace.algorithms.neural.backpropagation.steps import Pass
from steptrace.maths.words import listed
from steptrace.trace.step import Context, Frames, Step


class AllForward(Step):
    kind = "all-forward"
    flows: Context[Sequence[Flow]]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Go forward through the {len(self.flows)} layers"

    def text(self) -> str:
        return (
            "Work each layer from the one before it, and keep every value, because the way back needs them. The network"
            f" gives {listed(self.flows[-1].outputs)}."
        )

    def frames(self) -> Frames:
        yield self.scene.diagram.frame("The values of the forward pass.", set=self.scene.values(self.flows))


class AllBack(Step):
    kind = "all-back"
    blames: Context[Sequence[Blame]]
    state: Context[Pass]

    def title(self) -> str:
        return f"Go back through the {len(self.blames)} layers"

    def text(self) -> str:
        return (
            "Start at the output. Each layer's δs give the gradients of its own weights, and then the δs of the layer"
            " before it, so no link of the chain rule is worked twice."
        )

    def frames(self) -> Frames:
        scene = self.state.scene
        notes = [scene.notes(layer, "δ", found.deltas) for layer, found in enumerate(self.blames, 1)]
        yield scene.diagram.frame("Each unit with its δ.", set=merged(self.state.values, *notes))
