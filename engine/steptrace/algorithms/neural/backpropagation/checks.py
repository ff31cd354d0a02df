"""Two looks at the gradients: are they right, and do they reach the early layers?"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from steptrace.algorithms.common.bars import bar_chart
from steptrace.algorithms.neural._layers import forward, indexed
from steptrace.algorithms.neural._network import link_id, link_ids
from steptrace.algorithms.neural.backpropagation.backward import Blame
from steptrace.algorithms.neural.backpropagation.steps import Pass
from steptrace.errors import InputError
from steptrace.maths.calculation import calc
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number, inexact, ratio
from steptrace.maths.terms import named
from steptrace.maths.words import listed
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.axes import Axis

_LOST = 1e-9
"""A change in the loss of less than this share is mostly rounding."""


class CheckGradient(Step):
    kind = "check-gradient"
    blames: Context[Sequence[Blame]]
    state: Context[Pass]

    @cached_property
    def place(self) -> tuple[int, int]:
        """The first layer's steepest weight, whose gradient rests on the whole chain."""
        gradients = self.blames[0].gradients.weights
        return max(
            ((i, j) for i, row in enumerate(gradients) for j in range(len(row))),
            key=lambda at: abs(gradients[at[0]][at[1]].f),
        )

    @cached_property
    def h(self) -> Number:
        """0.0001 for numbers of the usual size. It grows with a large weight, and shrinks with a large input."""
        unit, source = self.place
        weight, x = self.state.layers[0].weights[unit][source].f, self.state.flows[0].inputs[source].f
        power = math.floor(math.log10(max(abs(weight), 10 / max(10, abs(x))))) - 4
        return ratio(10 ** max(power, 0), 10 ** max(-power, 0), decimal=True)

    @cached_property
    def nudged(self) -> tuple[Number, Number] | None:
        """The loss with that weight a little higher, and a little lower."""
        try:
            return self._loss(self.h), self._loss(-self.h)
        except InputError:
            return None

    def _loss(self, change: Number) -> Number:
        first, *others = self.state.layers
        weights = tuple(
            tuple(w + change if (i, j) == self.place else w for j, w in enumerate(row))
            for i, row in enumerate(first.weights)
        )
        layers = [replace(first, weights=weights), *others]
        return self.state.loss.value(layers, forward(layers, self.state.flows[0].inputs)[-1])

    @property
    def derived(self) -> Number:
        return self.blames[0].gradients.weights[self.place[0]][self.place[1]]

    @property
    def lost(self) -> bool:
        """Whether the nudge changes the loss by too little to see."""
        return 0 < abs(self.derived.f) * self.h.f < _LOST * max(0.01, abs(self.state.value.f))

    def title(self) -> str:
        return "Check a gradient numerically"

    def text(self) -> str:
        said = (
            f"A gradient is a slope, so it can be measured: nudge {indexed('w', 1, *self.place)} by h = {self.h} each"
            " way, and run the network again."
        )
        derived = self.derived
        if self.nudged is None:
            return f"{said} Here a nudge takes the output out of the loss's range, so the check cannot be made."
        if self.lost:
            return f"{said} But the chain rule's {derived} moves the loss so little that rounding would hide it."
        measured = (self.nudged[0] - self.nudged[1]) / (2 * self.h)
        if abs(measured.f - derived.f) <= (1e-3 * abs(derived.f) if derived else 1e-8):
            return f"{said} The measured slope agrees with the chain rule's {derived}."
        return (
            f"{said} It differs from the chain rule's {derived}, because the loss has a corner, a jump or a sharp bend"
            " within h of here."
        )

    def working(self) -> Working:
        if self.nudged is not None and not self.lost:
            higher, lower = named("L(w + h)", self.nudged[0]), named("L(w − h)", self.nudged[1])
            yield calc("numerical-gradient", "slope", (higher - lower) / (2 * named("h", self.h)), formula=True)

    def frames(self) -> Frames:
        scene, id = self.state.scene, link_id(1, *self.place)
        said = f"The weight {indexed('w', 1, *self.place)} is nudged."
        yield scene.diagram.frame(said, current=[id] * (id in link_ids(scene.sizes, 1)), set=self.state.values)


def vanishing(blames: Sequence[Blame]) -> Vector:
    """Each layer's largest |δ|, if the network is deep and the first layer's is under a tenth of the last's."""
    sizes = tuple([max(map(abs, each.deltas)) for each in blames]) if len(blames) > 2 else ()
    return sizes if sizes and 0 < 10 * sizes[0].f < sizes[-1].f < 1e300 else ()


class GradientsVanish(Step):
    kind = "gradients-vanish"
    largest_deltas: Vector
    blames: Context[Sequence[Blame]]
    state: Context[Pass]

    def title(self) -> str:
        return "Notice the gradient vanishing"

    def text(self) -> str:
        sizes, sigmoid = (
            self.largest_deltas,
            any(layer.activation.name == "sigmoid" for layer in self.state.layers[:-1]),
        )
        first, last = (max(abs(g) for row in self.blames[end].gradients.weights for g in row) for end in (0, -1))
        effect = (
            ", and the early layers learn slowly."
            if 2 * first < last
            else (
                f". But a weight's gradient also depends on its input, and here the first layer's largest is {first:~},"
                f" against {last:~} in the last."
            )
        )
        return (
            f"Going back from the output, the largest |δ| goes {listed(reversed(sizes), 8)}. Every layer multiplies it"
            f" by a weight and a slope{', and a sigmoid has a slope of at most 1/4' * sigmoid}. So it reaches the first"
            f" layer about {inexact(sizes[-1].f / sizes[0].f).in_decimals(0).text} times smaller{effect}"
        )

    def frames(self) -> Frames:
        names = [str(layer) for layer in range(1, len(self.largest_deltas) + 1)]
        bars = {f"layer:{layer}": delta for layer, delta in enumerate(self.largest_deltas, 1)}
        said = "A bar for the largest δ of each layer. The first layer's is far below the last's."
        x, y = Axis("layer", names=names), Axis("largest |δ|", low=0)
        yield bar_chart("deltas", "δ by layer", said, bars, x, y).frame(said)
