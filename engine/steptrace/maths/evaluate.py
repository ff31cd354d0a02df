"""Works out the value of a term."""

import math
import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from steptrace.maths import linear, scalars
from steptrace.maths.names import Name
from steptrace.maths.notation import LEAF, SYMBOL, Shape
from steptrace.maths.number import Number, inexact, ratio, square_root
from steptrace.maths.terms import Term, term

Override = Callable[[Name, Any], Any]
_ADDITIVE = ("Add", "Subtract")


def _entrywise(operation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    def pair(left: Any, right: Any) -> Any:
        if type(left) is tuple:
            return tuple(map(pair, left, right if type(right) is tuple else [right] * len(left)))
        return tuple(pair(left, entry) for entry in right) if type(right) is tuple else operation(left, right)

    return lambda *values: reduce(pair, values)


def _dot(left: Any, right: Any) -> Any:
    if isinstance(left[0], tuple):
        return linear.multiply(left, right) if isinstance(right[0], tuple) else linear.apply(left, right)
    return linear.apply(linear.transpose(right), left) if isinstance(right[0], tuple) else linear.inner(left, right)


_multiply = _entrywise(operator.mul)
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "Add": _entrywise(operator.add),
    "Subtract": _entrywise(operator.sub),
    "Multiply": _multiply,
    "Beside": _multiply,
    "Divide": _entrywise(operator.truediv),
    "Negate": lambda x: _multiply(x, ratio(-1)),
    "Power": operator.pow,
    "Sqrt": square_root,
    "Abs": abs,
    "Max": max,
    "Min": min,
    "List": lambda *entries: entries,
    "Matrix": lambda *rows: rows,
    "Dot": _dot,
    "Inverse": linear.inverse,
    "Transpose": linear.transpose,
    "Determinant": linear.determinant,
    "Equal": operator.eq,
    "NotEqual": operator.ne,
    "Less": operator.lt,
    "LessEqual": operator.le,
    "Greater": operator.gt,
    "GreaterEqual": operator.ge,
    **{
        head: getattr(scalars, head.lower())
        for head in ("Exp", "Ln", "Log", "Sigmoid", "Tanh", "Sin", "Cos", "Tan", "Floor", "Ceil")
    },
}


def _value(shape: Shape, leaves: Iterator[Any], override: Override | None) -> Any:
    if type(shape) is not tuple:
        if shape in (LEAF, SYMBOL):
            return next(leaves)
        return ratio(shape) if isinstance(shape, int) else inexact(math.pi)
    parts = [next(leaves) if part is LEAF else _value(part, leaves, override) for part in shape[1:]]
    if shape[0] == "Named":
        return override(*parts) if override else parts[1]
    return _OPERATIONS[shape[0]](*parts)


def evaluate(working: Term, override: Override | None = None) -> Any:
    """A Number, a vector, a matrix or a truth value. `override(name, value)` may replace each named value."""
    return _value(working.shape, iter(working.leaves), override)


def _is_long_sum(shape: Shape) -> bool:
    if not isinstance(shape, tuple) or shape[0] != "Add":
        return False
    return any(isinstance(part, tuple) and part[0] != "Named" for part in shape[1:])


def _stepped(shape: Shape, leaves: Iterator[Any], values: list[Number | Name], opened: bool) -> Shape:
    if isinstance(shape, int):
        return shape
    if opened and isinstance(shape, tuple) and shape[0] != "Named":
        head, first, *rest = shape
        # Look through a function of one argument, along a chain of + and −, and into a sum that is the only work left.
        chained = head in _ADDITIVE and isinstance(first, tuple) and first[0] in _ADDITIVE
        inside = first == LEAF and len(rest) == 1 and _is_long_sum(rest[0])
        first = _stepped(first, leaves, values, chained or not rest)
        return (head, first, *[_stepped(part, leaves, values, inside) for part in rest])
    worked = term(_value(shape, leaves, None))
    values += worked.leaves
    return worked.shape


def one_step_on(working: Term) -> Term:
    """The term with the operands of its outermost operation worked out: √(3² + 4²) becomes √(9 + 16)."""
    values: list[Number | Name] = []
    shape = _stepped(working.shape, iter(working.leaves), values, True)
    return Term(shape, tuple(values))
