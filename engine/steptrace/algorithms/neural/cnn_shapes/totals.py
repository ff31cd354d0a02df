"""The steps that sum up several layers."""

from collections.abc import Sequence

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.neural._window import by
from steptrace.algorithms.neural.cnn_shapes.steps import Conv, Counted, Dense, Scene
from steptrace.maths.calculation import calc
from steptrace.maths.functions import total
from steptrace.maths.number import ratio
from steptrace.maths.terms import named
from steptrace.maths.words import listed, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_MOST_BARS = 24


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
        counts = {each.layer: each.parameters for each in self._learning}
        top = leaders(counts)
        share = ratio(counts[top[0]], self.total)
        shared, dense = (
            sum(each.parameters for each in self._learning if isinstance(each, kind)) for kind in (Conv, Dense)
        )
        return sentences(
            f"Training has to find {self.total} numbers.",
            (
                f"Layer {top[0]} holds the most: {share:%}."
                if len(top) == 1
                else f"Layers {listed(top)} hold {share:%} each."
            ),
            0 < shared < dense
            and any(isinstance(each, Conv) and each.shape[:2] != (1, 1) for each in self._learning)
            and f"Convolution takes only {ratio(shared, self.total):%}, because a filter uses the"
            " same weights all over the image.",
        )

    def working(self) -> Working:
        parts = [named("layer", each.parameters, (f"layer-{each.layer}", "parameters")) for each in self._learning]
        yield calc("total", "total", total(parts), self.total)

    def frames(self) -> Frames:
        scene, shown = self.scene, self._learning
        yield scene.table.frame(
            f"The parameters add up to {self.total}.",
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
