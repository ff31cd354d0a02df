"""Functions of one Number, exact where the answer is rational. `functions` extends them to columns and terms."""

import math

from steptrace.maths.number import HALF, INFINITY, ONE, ZERO, Number, inexact, ratio

UNDERFLOW = -708
"""Below this power of e a float loses digits, so it is taken as 0."""


def _is_zero(x: Number) -> bool:
    return x.rational and not x


def exp(x: Number) -> Number:
    if _is_zero(x):
        return ONE
    if x.f < UNDERFLOW:
        return inexact(0)
    return INFINITY if x.f > 709.78 else inexact(math.exp(x.f))


def ln(x: Number) -> Number:
    if x.d == x.n == 1:
        return ZERO
    return inexact(math.log(x.f)) if x else -INFINITY


def log(x: Number, base: Number) -> Number:
    if not x.f:
        return -INFINITY
    value = math.log2(x.f) / math.log2(base.f)
    if x.d and base.d and abs(value - round(value)) < 1e-9 and base ** round(value) == x:
        return ratio(round(value))
    return inexact(value)


def sigmoid(x: Number) -> Number:
    if _is_zero(x):
        return HALF
    small = math.exp(-abs(x.f))
    return inexact((1 if x.f > 0 else small) / (1 + small))


def tanh(x: Number) -> Number:
    return ZERO if _is_zero(x) else inexact(math.tanh(x.f))


def sin(x: Number) -> Number:
    return ZERO if _is_zero(x) else inexact(math.sin(x.f))


def cos(x: Number) -> Number:
    return ONE if _is_zero(x) else inexact(math.cos(x.f))


def tan(x: Number) -> Number:
    return ZERO if _is_zero(x) else inexact(math.tan(x.f))


def floor(x: Number) -> Number:
    return ratio(math.floor(x))


def ceil(x: Number) -> Number:
    return ratio(math.ceil(x))
