"""A gradient going back through many layers."""

import math

from steptrace.algorithms.neural.activation.curve import WORKED, Scene, first_few, steepest, through_layers
from steptrace.maths.calculation import calc
from steptrace.maths.linear import Vector
from steptrace.maths.names import sub
from steptrace.maths.terms import named, term
from steptrace.maths.words import plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_VANISHED = 0.01


class Depth(Step):
    kind = "depth"
    depth: int
    gradients: Context[Vector]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Send a gradient back through {plural(self.depth, 'layer')}"

    def text(self) -> str:
        scene, best = self.scene, max(self.scene.points, key=lambda point: point.slope)
        left, where = through_layers(best.slope, self.depth), scene.called(best)
        worst = min(scene.points, key=lambda point: point.slope)
        if not best.slope:
            found = "A slope of 0 stops it at once, so no earlier layer learns."
        elif best.slope == 1:
            found = f"At {where} the slope is 1, so it comes through whole at any depth."
            found += " That is why deep networks favour ReLU." * ("relu" in scene.activation.name)
        elif best.slope > 1:
            found = f"At {where} the slope is above 1, so it grows with every layer: it explodes."
        else:
            found = sentences(
                f"{'Even at' if len(scene.points) > 1 else 'At'} {where}, each layer passes on"
                f" {'only ' * (2 * best.slope < 1)}{best.slope:%} of it.",
                (
                    "The gradient has all but vanished, and the first layers hardly learn."
                    if left < _VANISHED
                    else f"That leaves {left:%}, and every further layer shrinks it again."
                ),
            )
        return sentences(
            "Take a chain of units that all sit at the same point, joined by weights of 1. By the chain rule their"
            " slopes multiply, so the gradient is scaled by the slope to the power of the depth.",
            found,
            best.slope >= 1
            and min(self.gradients) < _VANISHED
            and f"But at {scene.called(worst)} it {'dies away' if worst.slope else 'is stopped at once'}.",
            scene.activation.name == "sigmoid"
            and "No x does better than 1/4 a layer, while a ReLU that is on passes everything.",
            first_few(len(scene.points)),
        )

    def working(self) -> Working:
        for n, (point, gradient) in enumerate(zip(self.scene.points[:WORKED], self.gradients, strict=False), 1):
            yield calc(
                ("gradient", n),
                f"gradient{sub(n)}",
                through_layers(named("slope", point.slope, ("slope", n)), self.depth),
                gradient,
            )
        most = steepest(self.scene.activation)
        if self.scene.activation.name == "sigmoid" and all(point.slope < most for point in self.scene.points[:WORKED]):
            yield calc("best", "at best", through_layers(term(most), self.depth))

    def frames(self) -> Frames:
        slopes = {self.scene.called(point): point.slope.f for point in self.scene.points[:4] if point.slope}
        if not slopes:
            return
        if "relu" in self.scene.activation.name:
            slopes["a sigmoid at its best"] = 0.25
        layers = list(range(self.depth + 1)) if self.depth <= 20 else [0, self.depth]
        lines = [
            marks.line("whole", (0, 0), (self.depth, 0), dashed=True, role="muted"),
            marks.label("whole:label", (self.depth / 2, 0), "nothing lost", "above"),
        ]
        for n, (name, slope) in enumerate(slopes.items()):
            powers = [layer * math.log10(slope) for layer in layers]
            lines.append(marks.curve(f"line:{n}", layers, powers, group=name))
            lines.append(
                marks.points(
                    f"dots:{n}", [f"dot:{n}:{layer}" for layer in layers], layers, powers, [name] * len(layers)
                )
            )
        said = (
            "The gradient against the layers passed, in powers of ten. Each layer multiplies it alike, so the lines are"
            " straight."
        )
        yield Plot(
            "depth",
            "The gradient, layer by layer",
            said,
            Axis("layers passed", whole=True),
            Axis("log₁₀ of the gradient"),
            lines,
            list(slopes),
        ).frame(said)
