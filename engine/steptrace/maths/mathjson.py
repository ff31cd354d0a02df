"""MathJSON: written from a term, and recomputed in plain floats by code that shares nothing with the algorithms."""

import math
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import numpy as np

from steptrace.maths.notation import LEAF, SYMBOL, Shape
from steptrace.maths.number import Number, Surd
from steptrace.maths.terms import Term

_SAFE_INTEGER = 2**53


def _number(x: Number) -> Any:
    if isinstance(x, Surd):
        root = ["Sqrt", x.r] if x.b == 1 else ["Multiply", _number(x.b), ["Sqrt", x.r]]
        return ["Add", _number(x.a), root] if x.a else root
    if not x.finite:
        return "NaN" if math.isnan(x.f) else "PositiveInfinity" if x.f > 0 else "NegativeInfinity"
    if not x.d or max(abs(x.n), x.d) > _SAFE_INTEGER or (x.decimal and x.d > 1 and 10**15 % x.d == 0):
        return x.f
    return x.n if x.d == 1 else ["Rational", x.n, x.d]


def _expression(shape: Shape, leaves: Iterator[Any]) -> Any:
    if shape == LEAF:
        return _number(next(leaves))
    if shape == SYMBOL:
        return {"sym": next(leaves).text}
    if not isinstance(shape, tuple):
        return shape
    head, *parts = shape[0], *(_expression(part, leaves) for part in shape[1:])
    match head:
        case "Named":
            return parts[1]
        case "Matrix":
            return [head, ["List", *parts]]
        case "Beside":
            return ["Multiply", *parts]
        case "Sigmoid":
            return ["Divide", 1, ["Add", 1, ["Exp", ["Negate", *parts]]]]
    return [head, *parts]


def expression_of(working: Term) -> Any:
    return _expression(working.shape, iter(working.leaves))


def _level(a: Any, b: Any) -> bool:
    return bool(np.allclose(a, b, rtol=1e-12, atol=1e-14))


def _folding(operation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *values: reduce(operation, values)


_CONSTANTS = {"Pi": math.pi, "PositiveInfinity": math.inf, "NegativeInfinity": -math.inf, "NaN": math.nan}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "Add": _folding(np.add),
    "Multiply": _folding(np.multiply),
    "Max": _folding(np.maximum),
    "Min": _folding(np.minimum),
    "Subtract": lambda a, b: a - b,
    "Divide": lambda a, b: a / b,
    "Rational": lambda a, b: a / b,
    "Power": lambda a, b: a**b,
    "Log": lambda x, base: np.log(x) / np.log(base),
    "Floor": lambda x: np.floor(x + 1e-9),
    "Ceil": lambda x: np.ceil(x - 1e-9),
    "List": lambda *entries: np.array(entries),
    "Matrix": lambda rows: rows,
    "Dot": lambda a, b: a @ b,
    "Inverse": np.linalg.inv,
    "Determinant": np.linalg.det,
    "Transpose": np.transpose,
    "Equal": _level,
    "NotEqual": lambda a, b: not _level(a, b),
    "Less": lambda a, b: a < b and not _level(a, b),
    "LessEqual": lambda a, b: a < b or _level(a, b),
    "Greater": lambda a, b: a > b and not _level(a, b),
    "GreaterEqual": lambda a, b: a > b or _level(a, b),
    "Negate": np.negative,
    "Ln": np.log,
    **{head: getattr(np, head.lower()) for head in ("Sqrt", "Abs", "Exp", "Tanh", "Sin", "Cos", "Tan")},
}


def _recomputed(expression: Any, nudge: Callable[[float], float] = lambda _: 1.0) -> Any:
    if isinstance(expression, list):
        found = _FUNCTIONS[expression[0]](*(_recomputed(part, nudge) for part in expression[1:]))
        return found * nudge(1e-14)
    value = np.float64(_CONSTANTS[expression] if isinstance(expression, str) else expression)
    return value if isinstance(expression, int) else value * nudge(1e-11)


def _within_rounding(expression: Any, found: Any, value: Any) -> bool:
    """Cancellation magnifies rounding, so the allowance is how far the answer moves when its parts are nudged."""
    random = np.random.default_rng(0)
    nudged = [_recomputed(expression, lambda size: 1 + random.uniform(-size, size)) for _ in range(4)]
    return bool(np.all(np.abs(found - value) <= np.max(np.abs(np.array(nudged) - found), axis=0)))


def gives(expression: Any, value: Any) -> bool:
    """Whether the expression evaluates to `value` (floats, nested lists of them or a truth value), within rounding."""
    with np.errstate(all="ignore"):
        found = _recomputed(expression)
        if isinstance(value, bool):
            if bool(found) == value:
                return True
            # Floats cannot decide between two sides that differ by less than their rounding.
            gap = ["Subtract", *expression[1:]]
            return bool(np.any(apart := _recomputed(gap))) and _within_rounding(gap, apart, 0)
        if np.shape(found) != np.shape(value):
            return False
        close = np.allclose(found, value, rtol=1e-9, atol=1e-12, equal_nan=True)
        return close or _within_rounding(expression, found, value)
