"""The one scalar type: exact for as long as that stays short, then a float."""

import math
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import gcd
from typing import Any, cast

import numpy as np
from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from steptrace.maths.figures import PLAIN, Figure, figure_of, rounded_figure, surd_figure
from steptrace.maths.records import NumberRecord
from steptrace.maths.style import STYLE

TOLERANCE = 1e-12
"""Inexact values this close, relative to their size, are equal."""
_LONGEST = 10**60
_LEAST = -_LONGEST
_LARGEST_RADICAND = 10**14
_SQUARES = [(p, p * p) for p in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71)]
_WHOLE = (int, np.integer)
_SCALARS = (int, float, np.number)

type Operand = Number | int | float
int_dot = cast(Callable[[Iterable[int], Iterable[int]], int], math.sumprod)
"""The dot product of whole numbers, which is exact at any size."""


class Number:
    """The rational n/d, or just the float `f` when `d` is 0. Make one with `number`, `ratio` or `inexact`.

    Each result is a new object: marking follows a value through a trace by its identity.

    `decimal` says that it came from typed decimals, and so is written as one. In an f-string, `{x}` is its short
    text, `{x:=}` is "= 243/371 ≈ 0.655" or "≈ 0.971", `{x:~}` is a plain decimal and `{x:%}` a percentage.
    """

    __slots__ = ("_figure", "d", "decimal", "f", "n")
    __array_ufunc__ = None

    def __init__(self, n: int, d: int, f: float, decimal: bool) -> None:
        self.n = n
        self.d = d
        self.f = f
        self.decimal = decimal
        self._figure: Figure | None = None

    @property
    def rational(self) -> bool:
        return self.d != 0

    @property
    def exact(self) -> bool:
        """Whether it is known without rounding, as a rational or a surd."""
        return self.d != 0

    @property
    def finite(self) -> bool:
        return math.isfinite(self.f)

    def fraction(self) -> Fraction:
        return Fraction(self.n, self.d) if self.d else Fraction(self.f)

    def as_decimal(self, decimal: bool = True) -> Number:
        """The same value, written as a decimal or else as a fraction."""
        return Number(self.n, self.d, self.f, decimal)

    def __add__(self, other: Operand) -> Number:
        if not isinstance(other, Number):
            return _mixed(operator.add, self, other)
        a, b = self.d, other.d
        if a and b:
            return ratio(self.n * b + other.n * a, a * b, self.decimal or other.decimal)
        return _irrational_sum(self, other)

    def __sub__(self, other: Operand) -> Number:
        if not isinstance(other, Number):
            return _mixed(operator.sub, self, other)
        a, b = self.d, other.d
        if a and b:
            return ratio(self.n * b - other.n * a, a * b, self.decimal or other.decimal)
        return _irrational_sum(self, -other)

    def __mul__(self, other: Operand) -> Number:
        if not isinstance(other, Number):
            return _mixed(operator.mul, self, other)
        if self.d and other.d:
            return ratio(self.n * other.n, self.d * other.d, self.decimal or other.decimal)
        return _irrational_product(self, other)

    def __truediv__(self, other: Operand) -> Number:
        if not isinstance(other, Number):
            return _mixed(operator.truediv, self, other)
        if self.d and other.d:
            return ratio(self.n * other.d, self.d * other.n, self.decimal or other.decimal)
        if self.exact and other.exact:
            return self * other._reciprocal()
        quotient = self.f / other.f
        return self if self.d and not self.n else Number(0, 0, quotient, True)

    def __pow__(self, power: Operand) -> Number:
        whole = power.n if isinstance(power, Number) and power.d == 1 else power
        if type(whole) is int and self.d and 0 <= whole <= 200:
            return ratio(self.n**whole, self.d**whole, self.decimal)
        return _power(self, number(power))

    def __radd__(self, other: Operand) -> Number:
        return _mixed(operator.add, other, self)

    def __rsub__(self, other: Operand) -> Number:
        return _mixed(operator.sub, other, self)

    def __rmul__(self, other: Operand) -> Number:
        return _mixed(operator.mul, other, self)

    def __rtruediv__(self, other: Operand) -> Number:
        return _mixed(operator.truediv, other, self)

    def __rpow__(self, other: Operand) -> Number:
        return _mixed(operator.pow, other, self)

    def __neg__(self) -> Number:
        return Number(-self.n, self.d, 0.0 - self.f, self.decimal)

    def __abs__(self) -> Number:
        return -self if self.f < 0 else self

    def _reciprocal(self) -> Number:
        return ratio(self.d, self.n, self.decimal)

    def _order(self, other: Operand) -> float:
        """Negative, 0 or positive as this is below, level with or above `other`."""
        if type(other) is int and self.d:
            return self.n - other * self.d
        if not isinstance(other, Number):
            other = number(other)
        if self.d and other.d:
            return self.n * other.d - other.n * self.d
        return 0 if math.isclose(self.f, other.f, rel_tol=TOLERANCE) else self.f - other.f

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _COMPARABLE) and self._order(other) == 0

    def __lt__(self, other: Operand) -> bool:
        return self._order(other) < 0

    def __le__(self, other: Operand) -> bool:
        return self._order(other) <= 0

    def __gt__(self, other: Operand) -> bool:
        return self._order(other) > 0

    def __ge__(self, other: Operand) -> bool:
        return self._order(other) >= 0

    def __hash__(self) -> int:
        """Sound for exact values. Two inexact ones that are equal within the tolerance may hash apart."""
        return hash(self.f)

    def __bool__(self) -> bool:
        return self.f != 0

    def __float__(self) -> float:
        return self.f

    def __int__(self) -> int:
        return self.n if self.d == 1 else int(self.f)

    def __floor__(self) -> int:
        return self.n // self.d if self.d else math.floor(self.f)

    def __ceil__(self) -> int:
        return -(-self.n // self.d) if self.d else math.ceil(self.f)

    def figure(self, places: int) -> Figure:
        """How a person would write it, with `places` decimals where it has to be rounded."""
        figure = self._figure
        if figure is None or figure.places != places:
            figure = self._figure = figure_of(self.n, self.d, self.decimal, places) if self.d else self._draw(places)
        return figure

    def _draw(self, places: int) -> Figure:
        return rounded_figure(self.f, places)

    def in_decimals(self, places: int) -> Figure:
        """As `figure`, but never a fraction or a surd."""
        figure = self.figure(places)
        if figure.rounded or figure.form is PLAIN:
            return figure
        return figure_of(self.n, self.d, True, places) if self.d else rounded_figure(self.f, places)

    def __str__(self) -> str:
        return self.figure(STYLE.get().decimals).text

    def __repr__(self) -> str:
        return f"Number({self.figure(12).text})"

    def __format__(self, spec: str) -> str:
        places = STYLE.get().decimals
        if not spec:
            return self.figure(places).text
        if spec == "~":
            return self.in_decimals(places).text
        if spec == "=":
            figure = self.figure(places)
            shown = (figure, self.in_decimals(places)) if figure.opaque else (figure,)
            return " ".join(f"{'≈' if each.rounded else '='} {each.text}" for each in shown)
        if spec == "%":
            percent = 100 * self.f
            if 0 < abs(percent) < 0.05 or 99.95 <= percent < 100:
                return "over 99.9%" if percent > 1 else "under 0.1%"
            return f"{percent:.1f}".removesuffix(".0").replace("-", "−") + "%"
        return format(self.f, spec)

    def record(self) -> NumberRecord:
        """The JSON form."""
        text = self.figure(STYLE.get().decimals).text
        if self.d:
            exact = str(self.n) if self.d == 1 else f"{self.n}/{self.d}"
            return {"type": "number", "value": self.f, "exact": exact, "text": text}
        if math.isfinite(self.f):
            return {"type": "number", "value": self.f + 0.0, "exact": None, "text": text}
        special = "undefined" if math.isnan(self.f) else "infinity" if self.f > 0 else "-infinity"
        return {"type": "number", "value": None, "exact": None, "text": text, "special": special}

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.json_or_python_schema(
            json_schema=handler.generate_schema(NumberRecord),
            python_schema=core_schema.is_instance_schema(cls),
            serialization=core_schema.plain_serializer_function_ser_schema(cls.record),
        )


class Surd(Number):
    """a + b√r for rationals a and b. Arithmetic stays exact for as long as one root can hold it."""

    __slots__ = ("a", "b", "r")

    def __init__(self, a: Number, b: Number, r: int) -> None:
        root = b.f * math.sqrt(r)
        # Opposite signs would cancel in floats, so go through the conjugate.
        self.f = (a * a - b * b * r).f / (a.f - root) if a.f * root < 0 else a.f + root
        self.n, self.d, self.decimal, self._figure = 0, 0, a.decimal or b.decimal, None
        self.a, self.b, self.r = a, b, r

    @property
    def exact(self) -> bool:
        return True

    def as_decimal(self, decimal: bool = True) -> Number:
        return Surd(self.a.as_decimal(decimal), self.b.as_decimal(decimal), self.r)

    def __neg__(self) -> Number:
        return Surd(-self.a, -self.b, self.r)

    def _reciprocal(self) -> Number:
        norm = self.a * self.a - self.b * self.b * self.r
        return _surd(self.a / norm, -self.b / norm, self.r)

    def _draw(self, places: int) -> Figure:
        a, b = self.a, self.b
        figure = None if self.decimal else surd_figure(a.n * b.d, b.n * a.d, self.r, a.d * b.d, places)
        return figure or rounded_figure(self.f, places)


def ratio(n: int, d: int = 1, decimal: bool = False) -> Number:
    """n/d in lowest terms, or the nearest float once that needs more than 60 digits."""
    if d != 1:
        if not d:
            raise ZeroDivisionError("division by zero")
        common = gcd(n, d) if d > 0 else -gcd(n, d)
        n //= common
        d //= common
    if _LEAST < n < _LONGEST > d:
        return Number(n, d, n / d, decimal)
    try:
        return Number(0, 0, n / d, True)
    except OverflowError:
        return Number(0, 0, math.inf if n > 0 else -math.inf, True)


def inexact(value: float | np.floating[Any]) -> Number:
    return Number(0, 0, float(value), True)


def number(value: Operand | Fraction | np.number[Any]) -> Number:
    """Integers and fractions are exact. A float is a computed, inexact value: `parse.typed` reads a typed one."""
    if isinstance(value, Number):
        return value
    if isinstance(value, _WHOLE):
        return ratio(int(value))
    if isinstance(value, Fraction):
        return ratio(value.numerator, value.denominator)
    return inexact(float(value))


_COMPARABLE = (Number, int, float)
ZERO, ONE, HALF, INFINITY = ratio(0), ratio(1), ratio(1, 2), inexact(math.inf)


def _mixed(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Number:
    """An operation with one side that is not a Number. Beside a NumPy column, a Number acts as its float."""
    other = right if isinstance(left, Number) else left
    result: Number = NotImplemented
    if type(other) is int:
        result = operation(left, ratio(other)) if other is right else operation(ratio(other), right)
    elif isinstance(other, _SCALARS):
        result = operation(number(left), number(right))
    elif isinstance(other, np.ndarray):
        result = operation(left.f, other) if other is right else operation(other, right.f)
    return result


def _surd(a: Number, b: Number, r: int) -> Number:
    if not b:
        return a
    return Surd(a, b, r) if a.d and b.d else inexact(a.f + b.f * math.sqrt(r))


def _irrational_sum(x: Number, y: Number) -> Number:
    if isinstance(x, Surd):
        if y.d:
            return _surd(x.a + y, x.b, x.r)
        if isinstance(y, Surd) and x.r == y.r:
            return _surd(x.a + y.a, x.b + y.b, x.r)
    elif x.d and isinstance(y, Surd):
        return _surd(y.a + x, y.b, y.r)
    value = x.f + y.f
    # What is left when equal values cancel is rounding noise.
    return Number(0, 0, 0.0 if abs(value) < TOLERANCE * abs(x.f) else value, True)


def _irrational_product(x: Number, y: Number) -> Number:
    if y.d:
        x, y = y, x
    if x.d and not x.n:
        return x
    if isinstance(y, Surd):
        if x.d:
            return _surd(y.a * x, y.b * x, y.r)
        if isinstance(x, Surd) and x.r == y.r:
            return _surd(x.a * y.a + x.b * y.b * x.r, x.a * y.b + x.b * y.a, x.r)
        if isinstance(x, Surd) and not x.a and not y.a:
            return x.b * y.b * square_root(ratio(x.r * y.r))
    return Number(0, 0, x.f * y.f, True)


def square_root(x: Number) -> Number:
    if not x.d:
        return inexact(math.sqrt(x.f))
    inside, outside = x.n * x.d, 1
    root = math.isqrt(inside)
    if root * root == inside:
        return ratio(root, x.d, x.decimal)
    if inside > _LARGEST_RADICAND:
        return inexact(math.sqrt(x.f))
    for prime, square in _SQUARES:
        if square > inside:
            break
        while inside % square == 0:
            inside //= square
            outside *= prime
    return Surd(ZERO, ratio(outside, x.d, x.decimal), inside)


def _power(base: Number, power: Number) -> Number:
    if power.d == 1 and base.exact and abs(power.n) <= 200:
        if power.n < 0:
            return ONE / base**-power.n
        return math.prod([base] * power.n, start=ONE)
    if power.d == 2 and base.d and base.n >= 0:
        return square_root(base) ** power.n
    if 2 < power.d <= 64 and base.d and base.n >= 0:
        n, d = round(base.n ** (1 / power.d)), round(base.d ** (1 / power.d))
        if n**power.d == base.n and d**power.d == base.d:
            return ratio(n, d, base.decimal) ** power.n
    if base.d == 1 and base.n == 1:
        return base
    try:
        return inexact(math.pow(base.f, power.f))
    except OverflowError:
        return -INFINITY if base.f < 0 and power.n % 2 else INFINITY
