"""The steps for a function of one number."""

from steptrace.algorithms.common.activations import SQUASHING
from steptrace.algorithms.neural.activation.curve import WORKED, Point, Scene, first_few, slope_at, steepest
from steptrace.maths.calculation import calc
from steptrace.maths.functions import exp
from steptrace.maths.linear import Vector
from steptrace.maths.names import sub
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks

_CURVES = {
    "sigmoid": (
        "The sigmoid σ(x) = 1/(1 + exp(−x)) squeezes any number between 0 and 1, so its output can stand for a"
        " probability. It passes through 1/2 at x = 0."
    ),
    "tanh": (
        "The function tanh(x) = (exp(x) − exp(−x))/(exp(x) + exp(−x)) squeezes any number between −1 and 1. It has the"
        " sigmoid's shape, but is centred on 0 and is steeper."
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
    "sigmoid": (
        "Differentiating the sigmoid gives exp(−x)/(1 + exp(−x))², which is just a(1 − a), where a is its output. That"
        " is largest, 1/4, at x = 0."
    ),
    "tanh": "The slope of tanh is 1 − a², where a is its output. It is largest, 1, at x = 0.",
    "relu": "ReLU's slope is 1 to the right of 0, and 0 to the left.",
    "leaky-relu": "Leaky ReLU's slope is 1 to the right of 0, and {} to the left.",
    "step": "The step function is flat on both sides of its jump, so its slope is 0.",
    "linear": "A straight line has the same slope everywhere: 1.",
}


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
            f"The {scene.activation.title} curve.", add=scene.dots(range(WORKED)) if scene.from_output else ()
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
            bool(far)
            and f"At x = {listed(far)}, off the edge of the picture, the curve has all but reached its limit.",
            name == "relu"
            and sum(each < 0 for each in x) > 1
            and "Every negative x gives the same 0, so how negative it was is lost.",
        )

    def working(self) -> Working:
        activation = self.scene.activation
        for n, (x, value) in enumerate(zip(self.x[:WORKED], self.values, strict=False), 1):
            spelt_out = activation.name == "sigmoid" and not activation.is_far(x)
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
        return x is not None and not self.scene.from_output and self.scene.activation.is_far(x)

    def title(self) -> str:
        return f"Find the slope at {self.scene.called(self._point)}"

    def text(self) -> str:
        activation, x = self.scene.activation, self._point.x
        if activation.name in SQUASHING:
            return self._squashed()
        if activation.name == "linear":
            return "The slope is 1 here as everywhere, so the gradient passes unchanged."
        if x == 0 and not (activation.name == "leaky-relu" and activation.leak == 1):
            shape = "jumps" if activation.name == "step" else "has a corner"
            return (
                f"The curve {shape} here, so it has no true slope. By convention, take the one on its left:"
                f" {self.slope}."
            )
        earlier = self.scene.points[: self.index - 1]
        if alike := [point for point in earlier if point.slope == self.slope and point.x != 0]:
            return f"The slope is {self.slope} here too, as it was at {self.scene.called(alike[0])}."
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
            self._far
            and "Far out, rounding a can lose every digit, so the same slope is worked from x with the sigmoid σ.",
        )

    def working(self) -> Working:
        activation, x = self.scene.activation, self._point.x
        a = named("a", self.value, ("value", self.index))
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
        return f"Find the slopes at points {self.skipped.first.index} to {self.skipped.last.index}"

    def text(self) -> str:
        return f"These {self.skipped.size} slopes follow from the same rule, and the result holds them all."
