"""Descent on a typed function."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from steptrace.algorithms.common.descent import Slope
from steptrace.algorithms.regression.gradient_descent.algebra import (
    Expression,
    derivative,
    parts_of,
    value,
    variable,
    written,
)
from steptrace.algorithms.regression.gradient_descent.grammar import read_function
from steptrace.algorithms.regression.gradient_descent.surface import NO_VALUE, SHOWN, Surface, halted, is_usable
from steptrace.errors import InputError
from steptrace.maths.calculation import Calculation, calc, statement, text_of
from steptrace.maths.functions import Array
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import Key, named
from steptrace.maths.words import listed, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Step, Working

_MOST_PARTS = 600
_WRITTEN_PARTS = 100


class Function(Surface):
    symbol, noun = "f", "value"

    def __init__(self, text: str, start: dict[str, Number]) -> None:
        if not start:
            raise InputError('start is missing: give each variable a first value, as in {"x": 2}', "start")
        self.keys, self.start = list(start), tuple(start.values())
        self.expression = read_function(text, self.keys)
        try:
            self.partials = [derivative(self.expression, name) for name in self.keys]
        except ArithmeticError, ValueError:
            raise InputError(
                "a derivative holds a number past the limit of 1e100, or has no value", "function"
            ) from None
        self.sizes = [len(parts_of(each)) for each in (self.expression, *self.partials)]
        if max(self.sizes) > _MOST_PARTS:
            raise InputError(f"a derivative of the function is past the limit of {_MOST_PARTS} parts", "function")
        self.effort = sum(self.sizes)
        if not is_usable(first := self._slope(self.start)):
            what = "gradient" if first.value.finite else "value"
            where = listed([f"{name} = {x}" for name, x in start.items()])
            raise InputError(
                f"the function has no finite {what} at {where}: look for a division by 0, a root or logarithm of a"
                " number that is not positive, or a huge power",
                "start",
            )

    def name(self, index: int) -> Name:
        return variable(self.keys[index])

    def _at(self, expression: Expression, point: Vector) -> Number:
        try:
            found: Number = value(expression, dict(zip(self.keys, point, strict=True)))
        except ArithmeticError, ValueError:
            return NO_VALUE
        return found

    def value(self, point: Vector) -> Number:
        return self._at(self.expression, point)

    def _slope(self, point: Vector) -> Slope:
        return halted(Slope(self.value(point), tuple([self._at(each, point) for each in self.partials])))

    def slope(self, point: Vector, number: int) -> Steps[Slope]:
        if is_usable(slope := self._slope(point)):
            yield Gradient(slope.value, slope.gradient, point, number, self)
        return slope

    def line(self, key: Key, label: Name | str, place: int, point: Vector, found: Number, updates: int) -> Calculation:
        """The function (place 0) or a derivative, with the point put in."""
        if self.sizes[place] > _WRITTEN_PARTS:
            return calc(key, label, found, found)
        at = {name: named(variable(name), point[i], self.source(i, updates)) for i, name in enumerate(self.keys)}
        return calc(key, label, written((self.expression, *self.partials)[place], at), found)

    def value_working(self, point: Vector, value: Number, key: str, updates: int) -> Working:
        yield self.line(key, "f", 0, point, value, updates)

    def heights(self, grids: Sequence[Array]) -> Array:
        found = value(self.expression, dict(zip(self.keys, grids, strict=True)))
        return np.full(grids[0].shape, found.f) if isinstance(found, Number) else np.asarray(found)

    @cached_property
    def _second(self) -> list[list[Expression]] | None:
        if len(self.keys) > 4 or max(self.sizes) > _WRITTEN_PARTS or self.corners:
            return None
        try:
            return [[derivative(each, name) for name in self.keys] for each in self.partials]
        except ArithmeticError, ValueError:
            return None

    @cached_property
    def corners(self) -> list[Expression]:
        """What stands inside each |...|."""
        return [each[1] for each in parts_of(self.expression) if isinstance(each, tuple) and each[0] == "abs"]

    def on_corner(self, point: Vector) -> bool:
        return any(not self._at(each, point) for each in self.corners)

    def curvature(self, point: Vector) -> tuple[Array, bool] | None:
        if self._second is None:
            return None
        matrix = np.array([[self._at(each, point).f for each in row] for row in self._second])
        constant = not any(isinstance(part, str) for row in self._second for each in row for part in parts_of(each))
        return (matrix, constant) if np.isfinite(matrix).all() else None

    def steepness(self, point: Vector) -> Array:
        return np.array(self._slope(point).gradient, dtype=float)


class Differentiate(Step):
    kind = "differentiate"
    function: Context[Function]

    def title(self) -> str:
        return "Differentiate"

    def text(self) -> str:
        function = self.function
        idle = [name for name, each in zip(function.keys, function.partials, strict=True) if each == 0]
        level = not idle and all(isinstance(each, Number) for each in function.partials)
        return sentences(
            (
                "Going downhill needs the slope. Find it once as a formula, and use it at every point."
                if len(function.keys) == 1
                else (
                    "Going downhill needs the slope along each variable: differentiate by one while treating the"
                    " others as constants. Together these slopes are the gradient."
                )
            ),
            bool(idle) and f"The function does not depend on {listed(idle)}, which will never move.",
            level and "The slope is the same everywhere, so there is no minimum to reach.",
            bool(function.corners) and "An absolute value has a corner at 0, where its slope is taken to be 0.",
        )

    def working(self) -> Working:
        function = self.function
        yield statement("function", "f", written(function.expression))
        for index, each in enumerate(function.partials[:SHOWN]):
            yield statement(("derivative", function.keys[index]), function.partial(index), written(each))


class Gradient(Step):
    kind = "gradient"
    value: Number
    gradient: Vector
    point: Context[Vector]
    number: Context[int]
    function: Context[Function]

    def title(self) -> str:
        return "Find the slope" + " at the start" * (self.number == 1)

    def text(self) -> str:
        function, gradient = self.function, self.gradient
        where = listed([f"{function.name(i)} = {x:~}" for i, x in enumerate(self.point)], 4)
        steepest = max(range(len(gradient)), key=lambda i: abs(gradient[i]))
        if not gradient[steepest]:
            found = "The slope is 0: the ground is level here."
        else:
            way = f"f {'rises' if gradient[steepest] > 0 else 'falls'} as {function.name(steepest)} grows"
            tied = [f"{function.name(i)}" for i, each in enumerate(gradient) if abs(each) == abs(gradient[steepest])]
            along = (
                f"steepest along {tied[0]}, where" if len(tied) == 1 else f"equally steep along {listed(tied, 4)}, and"
            )
            found = (
                f"The slope is {gradient[0]:~}, so {way}."
                if len(gradient) == 1
                else (
                    f"The gradient is {text_of(gradient) if len(gradient) <= SHOWN else 'long'}. It is {along} {way}."
                )
            )
        return sentences(
            f"Put in {where}.",
            function.on_corner(self.point) and "That is on a corner of an absolute value, which adds no slope.",
            found,
        )

    def working(self) -> Working:
        function, updates = self.function, self.number - 1
        yield from function.value_working(self.point, self.value, "value", updates)
        for index, found in enumerate(self.gradient[:SHOWN]):
            yield function.line(
                ("gradient", function.keys[index]), function.partial(index), index + 1, self.point, found, updates
            )
