"""An activation function's values and slopes, and what depth does to a gradient."""

from collections.abc import Iterator
from random import Random
from typing import Annotated

from pydantic import Field

from steptrace.algorithms.common.activations import SQUASHING, Activation, ActivationName
from steptrace.algorithms.neural._layers import Values
from steptrace.algorithms.neural.activation import depth, shares, steps
from steptrace.algorithms.neural.activation.curve import (
    WORKED,
    Point,
    Scene,
    input_for,
    slope_at,
    through_layers,
)
from steptrace.errors import InputError
from steptrace.inputs.fields import NonNegative, between, default
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.calculation import text_of
from steptrace.maths.functions import total
from steptrace.maths.linear import Vector
from steptrace.maths.number import ONE, ZERO, Number, ratio
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, each, fold
from steptrace.trace.step import Record

_ROUNDING = ratio(1, 200)
"""How far a share that was typed to two decimals may be out."""


class Inputs(Problem):
    function: ActivationName = Field("sigmoid", description="The activation function.")
    x: Values | None = Field(None, description="Where to work it out.")
    output: Values | None = Field(None, description="In place of x: what the function gave.")
    slope: NonNegative = default(0.01, "The slope of leaky-relu below 0.")
    depth: Annotated[int, between(1, 1000)] | None = Field(
        None, description="How many such layers a gradient passes back through."
    )

    def inputs(self) -> Vector:
        """With only a depth, the best case."""
        if self.x is None and self.depth is None:
            raise InputError("x is missing: give the inputs as x, or what the function gave as output", "x")
        return self.x or (ZERO if self.function in SQUASHING else ONE,)

    def check(self) -> None:
        if self.x and self.output:
            raise InputError("give x or output, but not both: each follows from the other", "output")
        if self.function == "softmax" and self.depth:
            raise InputError("depth has no meaning for softmax, which mixes its inputs and ends a network", "depth")
        for index, a in enumerate(self.output or ()):
            if wanted := self._range_missed(a):
                raise InputError(f"output holds {a}, but {self.function} only gives {wanted}", "output", index)
        if self.function == "softmax" and self.output and total(self.output) > 1 + _ROUNDING * len(self.output):
            raise InputError(f"output adds up to {total(self.output)}, but the shares of softmax add up to 1", "output")

    def _range_missed(self, a: Number) -> str | None:
        match self.function:
            case "sigmoid" | "softmax" if not 0 <= a <= 1:
                return "values between 0 and 1"
            case "tanh" if abs(a) > 1:
                return "values between −1 and 1"
            case "step" if a not in (0, 1):
                return "0 or 1"
            case "relu" | "leaky-relu" if a < 0 and (self.function == "relu" or not self.slope):
                return "values of 0 or more"
        return None


class Result(Record):
    values: Vector
    slopes: Vector
    gradients: Vector | None
    """What is left of a gradient of 1 after `depth` layers."""


def _point(function: Activation, x: Number) -> Point:
    a = function.value(x)
    return Point(x, a, slope_at(function, x, a))


def activation(problem: Inputs) -> Steps[Result]:
    problem.check()
    if problem.function == "softmax":
        values = problem.output or (yield from shares.shares_of(problem.inputs()))
        return Result(values, (yield from shares.slopes_of(values)), None)
    function = Activation(problem.function, problem.slope)
    if problem.output:
        # Where a slope goes by the sign of x, the output has that sign too.
        points = [Point(input_for(function, a), a, slope_at(function, a, a)) for a in problem.output]
    else:
        points = [_point(function, x) for x in problem.inputs()]
    scene, values = Scene(function, points, bool(problem.output)), tuple([point.value for point in points])
    yield steps.Curve(scene)
    if not problem.output:
        yield steps.Values(values, problem.inputs(), scene)
    yield steps.SlopeRule(scene)
    tangents = [steps.Tangent(n, point.value, point.slope, scene) for n, point in enumerate(points, 1)]
    yield from fold(each(*tangents), steps.MorePoints, first=WORKED, last=0)
    slopes, gradients = tuple([point.slope for point in points]), None
    if problem.depth:
        gradients = tuple([through_layers(slope, problem.depth) for slope in slopes])
        yield depth.Depth(problem.depth, gradients, scene)
    return Result(values, slopes, gradients)


def conclusion(problem: Inputs, result: Result) -> str:
    count = len(result.values)
    return sentences(
        not problem.output and f"The {agree(count, 'value is', 'values are')} {listed(result.values)}.",
        f"The {agree(count, 'slope is', 'slopes are')} {listed(result.slopes)}.",
        result.gradients is not None
        and f"Through {plural(problem.depth or 0, 'layer')}, a gradient is multiplied by {listed(result.gradients)}.",
    )


def conventions(problem: Inputs, result: Result) -> Conventions:
    if problem.function in ("relu", "leaky-relu"):
        yield "corner", "At exactly 0 the slope is taken from the left. Some books take 1."
    elif problem.function == "step":
        yield "step", "The step function gives 1 at exactly 0, and its slope there is taken as 0."
    elif problem.function == "softmax":
        yield "slopes", "Each slope is that of a share against its own score."
    if problem.depth:
        yield (
            "depth",
            (
                "Every layer is taken to sit at the same point, with a weight of 1. Other weights multiply the gradient"
                " too."
            ),
        )
    if not problem.x and not problem.output:
        yield "x", f"No x was given, so it is {problem.inputs()[0]}."


def asks(problem: Inputs, result: Result) -> Iterator[Ask]:
    given = f"the output is {problem.output[0]}" if problem.output else f"x = {problem.inputs()[0]}"
    if problem.function == "softmax":
        given = f"the first share is {problem.output[0]}" if problem.output else f"the score is {problem.inputs()[0]}"
    if not problem.output:
        hint = (
            "Compare its exponential with all of them together."
            if problem.function == "softmax"
            else "Put x into the function's formula, and mind its sign."
        )
        yield Ask(("value", 1), f"What does {Activation(problem.function).title} give where {given}?", hint)
    yield Ask(("slope", 1), f"What is the slope where {given}?", "The slope can be written in terms of the output.")
    if problem.depth:
        yield Ask(
            ("gradient", 1),
            f"What is a gradient multiplied by, going back through {plural(problem.depth, 'such layer')}?",
            "Use the chain rule, a layer at a time.",
        )


def draft(random: Random) -> Draft:
    function, layers = random.choice(("sigmoid", "sigmoid", "tanh")), random.randint(2, 4)
    chain = (
        f"Then find what a gradient is multiplied by on its way back through {layers} such units in a chain, with"
        " weights of 1."
    )
    if random.random() < 0.5:
        a = random.choice((0.2, 0.3, 0.4, 0.6, 0.7, 0.8))
        return Draft(
            f"A {function} unit gives the output {a}. Find its slope there. {chain}",
            {"function": function, "output": [a], "depth": layers},
        )
    x = random.choice((-1.5, -1, -0.5, 0.5, 1, 1.5))
    said = text_of(ratio(int(2 * x), 2, decimal=True))
    return Draft(
        f"Find the value and the slope of a {function} unit at x = {said}. {chain}",
        {"function": function, "x": [x], "depth": layers},
    )


def _other_curve(function: Activation) -> Activation:
    return Activation({"sigmoid": "tanh", "tanh": "sigmoid"}.get(function.name, function.name), function.leak)


MISTAKES: list[Mistake[Inputs]] = [
    Mistake(
        "output-taken-for-x",
        "The output was put through the function again. It is a already, so use it as it is.",
        "tangent",
        lambda problem: {"x": problem.output, "output": None} if problem.output else None,
    ),
    Mistake(
        "slope-from-x",
        "The rule for the slope was applied to x. It takes the output a.",
        "tangent",
        swaps={slope_at: lambda function, x, _: function.slope(x, x)},
    ),
    Mistake(
        "sign-of-x",
        "That is the value at −x. Mind the sign in the exponent.",
        "values",
        lambda problem: {"x": tuple([-x for x in problem.x])} if problem.x and problem.function in SQUASHING else None,
    ),
    Mistake(
        "rule-of-the-other-curve",
        "That is the other curve's rule. The sigmoid has a(1 − a), and tanh has 1 − a².",
        "tangent",
        swaps={slope_at: lambda function, x, a: _other_curve(function).slope(x, a)},
    ),
    Mistake(
        "slopes-added",
        "The slopes were added over the layers. The chain rule multiplies them.",
        "depth",
        swaps={through_layers: lambda slope, layers: slope * layers},
    ),
]

ALGORITHM = Algorithm(
    title="Activation functions",
    summary="Works out an activation function and its slope, and shows how a gradient fades through many layers.",
    formula="σ(x) = 1/(1 + exp(−x)), σ′ = σ(1 − σ), tanh′ = 1 − tanh², ReLU(x) = max(0, x)",
    terms={
        "activation function": "What a unit does to its weighted sum.",
        "slope": "The derivative: how fast the output grows with x.",
        "saturated": "So far out that the curve is nearly flat.",
        "vanishing gradient": "A gradient that shrinks at every layer, until the first layers stop learning.",
    },
    references=["Goodfellow, Bengio and Courville, Deep Learning, MIT Press, 2016, section 6.3"],
    examples={
        "sigmoid": {"function": "sigmoid", "x": [-2, 0, 2, 5]},
        "slope-from-output": {"function": "tanh", "output": [0.6]},
        "vanishing-gradient": {"function": "sigmoid", "x": [0, 2], "depth": 10},
        "relu": {"function": "relu", "x": [-2, 0, 3], "depth": 10},
        "softmax": {"function": "softmax", "x": [2, 1, -1]},
    },
    problem=Inputs,
    result=Result,
    work=activation,
    steps=[steps, depth, shares],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
