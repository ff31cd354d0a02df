"""The steps for a function of one number."""

import math

from steptrace.algorithms.neural.activation.curve import (
    SQUASHING,
    WORKED,
    Point,
    Scene,
    far_slope,
    is_far,
    slope_at,
    steepest,
    through_layers,
)
from steptrace.maths.calculation import calc
from steptrace.maths.functions import exp
from steptrace.maths.linear import Vector
from steptrace.maths.names import sub
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_CURVES = {
    "sigmoid": (
        "The sigmoid σ(x) = 1/(1 + exp(−x)) squeezes any number between 0 and 1, so its output can stand for a"
        " probability. It passes through 1/2 at x = 0."
    ),
    "tanh": (
        "The function tanh squeezes any number between −1 and 1. It has the sigmoid's shape, but is centred on 0 and is"
        " steeper."
    ),
    "relu": (
        "ReLU is max(0, x): it keeps a positive number and turns a negative one into 0. That one bend is enough to make"
        " a network more than linear."
    ),
    "leaky-relu": "Leaky ReLU keeps a positive number, and multiplies a negative one by {} where ReLU would give 0.",
    "step": "The step function gives 1 where x ≥ 0, and else 0: the unit fires or it does not.",
    "linear": (
        "The linear function leaves a number as it is. Layers of such units add up to one linear layer, so it mostly"
        " serves as the output for regression."
    ),
}
_SLOPES = {
    "sigmoid": "The sigmoid's slope is a(1 − a), where a is its output. It is largest, 1/4, at x = 0.",
    "tanh": "The slope of tanh is 1 − a², where a is its output. It is largest, 1, at x = 0.",
    "relu": "ReLU's slope is 1 to the right of 0, and 0 to the left.",
    "leaky-relu": "Leaky ReLU's slope is 1 to the right of 0, and {} to the left.",
    "step": "The step function is flat on both sides of its jump, so its slope is 0.",
    "linear": "A straight line has the same slope everywhere: 1.",
}
_VANISHED = 0.01


def first_few(count: int) -> str:
    return f"The first {WORKED} of the {count} are worked." * (count > WORKED)


class Curve(Step):
    kind = "curve"
    scene: Context[Scene]

    def title(self) -> str:
        return "Look at the curve"

    def text(self) -> str:
        return sentences(
            _CURVES[self.scene.activation.name].format(self.scene.activation.leak),
            self.scene.from_output
            and "Here its output a is given, and that is enough to find the slope: x is not needed.",
        )

    def frames(self) -> Frames:
        scene = self.scene
        yield scene.plot.frame(
            f"The curve of {scene.activation.name}.", add=scene.dots(range(WORKED)) if scene.from_output else ()
        )


class Values(Step):
    kind = "values"
    values: Context[Vector]
    x: Context[Vector]
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the value" if len(self.x) == 1 else "Find the values"

    def text(self) -> str:
        name, x = self.scene.activation.name, self.x[:WORKED]
        mirrored = next((each for each in x if each > 0 and -each in x), None) if name in SQUASHING else None
        symmetry = (
            "add up to 1, since σ(−x) = 1 − σ(x)" if name == "sigmoid" else "are opposite, since tanh(−x) = −tanh(x)"
        )
        far = [each for n, each in enumerate(x) if n not in self.scene.drawn]
        return sentences(
            f"Put {'x' if len(x) == 1 else 'each x'} through the function, which gives {listed(self.values, WORKED)}.",
            first_few(len(self.x)),
            mirrored is not None and f"The values at {mirrored} and {-mirrored} {symmetry}.",
            bool(far) and f"At {listed(far)}, off the edge of the picture, the curve has all but reached its limit.",
            name == "relu"
            and sum(each < 0 for each in x) > 1
            and "Every negative x gives the same 0, so how negative it was is lost.",
        )

    def working(self) -> Working:
        activation = self.scene.activation
        for n, (x, value) in enumerate(zip(self.x[:WORKED], self.values, strict=False), 1):
            spelt_out = activation.name == "sigmoid" and not is_far(activation, x)
            working = 1 / (1 + exp(term(-x))) if spelt_out else activation.value(term(x))
            yield calc(("value", n), f"a{sub(n)}", working, value)

    def frames(self) -> Frames:
        scene = self.scene
        labels = [marks.label(f"value:{n}", at[:2], str(self.values[n])) for n, at in scene.drawn.items()]
        yield scene.plot.frame(
            f"Points on the curve, at heights {listed(self.values)}.", add=[*scene.dots(range(WORKED)), *labels]
        )


class SlopeRule(Step):
    kind = "slope-rule"
    scene: Context[Scene]

    def title(self) -> str:
        return "Recall the rule for the slope"

    def text(self) -> str:
        activation = self.scene.activation
        return (
            "Backpropagation multiplies the gradient by the slope of each unit that it passes, so the slope says how"
            f" much gets through. {_SLOPES[activation.name].format(activation.leak)}"
        )

    def frames(self) -> Frames:
        yield self.scene.plot.frame("The curve, with its slope as a dashed line.", stage=1)


class Tangent(Step):
    kind = "tangent"
    index: int
    value: Number
    slope: Number
    scene: Context[Scene]

    @property
    def _point(self) -> Point:
        return self.scene.points[self.index - 1]

    @property
    def _far(self) -> bool:
        x = self._point.x
        return x is not None and not self.scene.from_output and is_far(self.scene.activation, x)

    def title(self) -> str:
        return f"Find the slope at {self.scene.called(self._point)}"

    def text(self) -> str:
        activation, x = self.scene.activation, self._point.x
        if activation.name in SQUASHING:
            return self._squashed()
        if activation.name == "linear":
            return "The slope is 1 here as everywhere, so the gradient passes unchanged."
        if x == 0:
            shape = "jumps" if activation.name == "step" else "has a corner"
            return (
                f"The curve {shape} here, so it has no true slope. By convention, take the one on its left:"
                f" {self.slope}."
            )
        if activation.name == "step":
            return "A small change in x changes nothing, so gradient descent cannot train this unit."
        if self.value > 0:
            return "The unit is on, so the gradient passes unchanged, however large x is."
        if not self.slope:
            return (
                "The unit is off, so no gradient passes. A unit that is off for every input is dead: it never learns"
                " again."
            )
        return f"This is the leaky side. The gradient is multiplied by {self.slope}, so the unit can still learn."

    def _squashed(self) -> str:
        share, x = self.slope / steepest(self.scene.activation), self._point.x
        if x is None:
            return (
                "The curve only tends to this output as x grows without bound in size, and its slope then tends to 0."
            )
        if share == 1:
            return f"This is the middle of the curve, where it is steepest: the slope is {self.slope}, and never more."
        return sentences(
            self.scene.from_output
            and f"Use the output as it is, without putting it through the function again. It belongs to x {x:=}.",
            (
                f"The tangent has slope {self.slope}, which is {share:%} of the steepest."
                if self.slope
                else "The slope is above 0, but too small for a computer to hold."
            ),
            share < 0.1 and "The unit is saturated: the curve is nearly flat, so it learns very slowly.",
            self._far and "So near the limit, subtracting a would lose the digits, so the same slope is worked from x.",
        )

    def working(self) -> Working:
        activation, x = self.scene.activation, self._point.x
        a = named("a", self.value, ("value", self.index))
        if x is not None and self._far:
            working = far_slope(activation, named("x", x))
        else:
            working = slope_at(activation, a if x is None or self.scene.from_output else named("x", x), a)
        yield calc(("slope", self.index), f"slope{sub(self.index)}", working, self.slope, formula=True)

    def frames(self) -> Frames:
        scene, n = self.scene, self.index - 1
        said = (
            f"The tangent at {scene.called(self._point)} has slope {self.slope}."
            if n in scene.drawn
            else "The curve and its slope. This point is not in the picture."
        )
        yield scene.plot.frame(said, stage=1, add=[*scene.tangent(n), *scene.dots([n])])


class MorePoints(Step):
    kind = "more-points"
    skipped: Context[Skipped]

    def title(self) -> str:
        return f"Points {self.skipped.first.index} to {self.skipped.last.index}"

    def text(self) -> str:
        return f"These {self.skipped.size} slopes follow from the same rule, and the result holds them all."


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
        if not best.slope:
            found = "A slope of 0 stops it at the first layer: nothing before that learns."
        elif best.slope == 1:
            found = f"At {where} the slope is 1, so it comes through whole at any depth."
            found += " That is why deep networks favour ReLU." * ("relu" in scene.activation.name)
        elif best.slope > 1:
            found = f"At {where} the slope is above 1, so it grows with every layer: it explodes."
        else:
            found = sentences(
                f"{'Even at' if len(scene.points) > 1 else 'At'} {where}, each layer passes on only {best.slope:%}"
                " of it.",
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
            and f"But at {scene.called(min(scene.points, key=lambda point: point.slope))} it dies away.",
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
        if self.scene.activation.name == "sigmoid":
            yield calc("best", "at best", through_layers(term(steepest(self.scene.activation)), self.depth))

    def frames(self) -> Frames:
        slopes = {self.scene.called(point): point.slope.f for point in self.scene.points[:4] if point.slope}
        if not slopes:
            return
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
