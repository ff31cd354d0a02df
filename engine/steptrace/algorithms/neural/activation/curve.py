"""An activation at one point, and its pictures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from steptrace.algorithms.common.activations import SQUASHING, Activation
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, ln
from steptrace.maths.number import ONE, Number, ratio
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Json
from steptrace.trace.views.plot import Plot

WORKED = 8
_WIDEST = 10


def first_few(count: int) -> str:
    return f"The first {WORKED} of the {count} are worked." * (count > WORKED)


class Point(NamedTuple):
    x: Number | None
    """None where the output was given, and no single x gives it."""
    value: Number
    slope: Number


@formula
def slope_at(activation: Activation, x: V, a: V) -> V:
    return activation.slope(x, a)


@formula
def through_layers(slope: V, depth: int) -> V:
    return slope**depth


def steepest(activation: Activation) -> Number:
    if activation.name == "sigmoid":
        return ratio(1, 4)
    return max(ONE, activation.leak) if activation.name == "leaky-relu" else ONE


def input_for(activation: Activation, a: Number) -> Number | None:
    match activation.name:
        case "sigmoid":
            return ln(a / (1 - a)) if 0 < a < 1 else None
        case "tanh":
            return ln((1 + a) / (1 - a)) / 2 if -1 < a < 1 else None
        case "leaky-relu" if activation.leak:
            return a if a > 0 else a / activation.leak
        case "relu" | "leaky-relu":
            return a if a > 0 else None
    return a if activation.name == "linear" else None


@dataclass(frozen=True, eq=False)
class Scene:
    activation: Activation
    points: Sequence[Point]
    from_output: bool

    def called(self, point: Point) -> str:
        return f"a = {point.value}" if self.from_output else f"x = {point.x}"

    @cached_property
    def reach(self) -> float:
        """A squashing curve is all within a few units of 0, and a wider window would hide its shape."""
        furthest = max([abs(point.x.f) for point in self.points[:WORKED] if point.x is not None], default=0)
        return min(max(4, furthest + 1), _WIDEST) if self.activation.name in SQUASHING else max(2, 1.3 * furthest)

    @cached_property
    def drawn(self) -> dict[int, tuple[float, float, float]]:
        points = enumerate(self.points[:WORKED])
        return {n: (x.f, a.f, slope.f) for n, (x, a, slope) in points if x is not None and abs(x.f) <= self.reach}

    @cached_property
    def plot(self) -> Plot:
        activation, reach = self.activation, self.reach
        if activation.name in SQUASHING:
            x = np.linspace(-reach, reach, 61)
        else:
            x = reach * np.array([-1, -1e-9, 0, 1e-9, 1])
        a = activation.value(x)
        curves = [
            marks.curve("curve", x.round(4), a.round(4), group=activation.title),
            marks.curve("slopes", x.round(4), activation.slope(x, a).round(4), group="slope", dashed=True, since=1),
        ]
        said = f"The {activation.title} curve, and once it is found, its slope as a dashed line."
        return Plot(
            "curve",
            f"The {activation.title} function",
            said,
            Axis("x", -reach, reach),
            Axis("a"),
            curves,
            [activation.title, "slope"],
        )

    def dots(self, which: Sequence[int]) -> list[Json]:
        shown = [n for n in which if n in self.drawn]
        x, y = ([self.drawn[n][axis] for n in shown] for axis in (0, 1))
        return [marks.points("points", [f"point:{n}" for n in shown], x, y, role="current")] if shown else []

    def tangent(self, n: int) -> list[Json]:
        if n not in self.drawn:
            return []
        x, a, slope = self.drawn[n]
        run = min(self.reach / 4, 0.5 / slope) if slope and self.activation.name in SQUASHING else self.reach / 5
        ends = [(end, a + slope * (end - x)) for end in (max(x - run, -self.reach), min(x + run, self.reach))]
        return [
            marks.line(f"tangent:{n}", *ends, role="current"),
            marks.label(f"slope:{n}", (x, a), f"slope {self.points[n].slope}"),
        ]
