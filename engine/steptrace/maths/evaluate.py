"""Works out the value of a term."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import count
from typing import Any

from steptrace.maths import linear, scalars
from steptrace.maths.names import Name
from steptrace.maths.notation import LEAF, SYMBOL, Shape
from steptrace.maths.number import inexact, ratio, square_root
from steptrace.maths.terms import Term, term

Override = Callable[[Name, Any], Any]
Operations = Mapping[str, Callable[..., Any]]
Plan = Callable[[Sequence[Any]], Any]
_ADDITIVE = ("Add", "Subtract")


def _entrywise(operation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    def pair(left: Any, right: Any) -> Any:
        if type(left) is tuple:
            return tuple(map(pair, left, right if type(right) is tuple else [right] * len(left), strict=True))
        return tuple(pair(left, entry) for entry in right) if type(right) is tuple else operation(left, right)

    return lambda *values: reduce(pair, values)


def _dot(left: Any, right: Any) -> Any:
    if isinstance(left[0], tuple):
        return linear.multiply(left, right) if isinstance(right[0], tuple) else linear.apply(left, right)
    return linear.apply(linear.transpose(right), left) if isinstance(right[0], tuple) else linear.inner(left, right)


_ARITHMETIC = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": operator.mul,
    "Beside": operator.mul,
    "Divide": operator.truediv,
}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **_ARITHMETIC,
    "Negate": operator.neg,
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
_ON_MATRICES = {
    **_OPERATIONS,
    **{head: _entrywise(operation) for head, operation in _ARITHMETIC.items()},
    "Negate": lambda x: _entrywise(operator.mul)(x, ratio(-1)),
}
_ON_FLOATS: dict[str, Callable[..., Any]] = {
    **{head: _OPERATIONS[head] for head in (*_ARITHMETIC, "Negate", "Abs", "Max", "Min")},
    "Power": math.pow,
    "Sqrt": math.sqrt,
    "Exp": math.exp,
    "Ln": math.log,
    "Log": math.log,
    "Tanh": math.tanh,
}


def _heads(shape: Shape) -> set[str]:
    return {shape[0]}.union(*map(_heads, shape[1:])) if isinstance(shape, tuple) else set()


def _operations(shape: Shape) -> Operations:
    return _OPERATIONS if _heads(shape).isdisjoint(("List", "Matrix")) else _ON_MATRICES


def _plan(shape: Shape, index: Iterator[int], operations: Operations) -> Plan:
    """A function from the leaves to the value, made of closures, so that a shape is walked only once."""
    if shape in (LEAF, SYMBOL):
        return operator.itemgetter(next(index))
    if not isinstance(shape, tuple):
        constant = ratio(shape) if isinstance(shape, int) else inexact(math.pi)
        return (lambda _: constant.f) if operations is _ON_FLOATS else lambda _: constant
    head, parts = shape[0], [_plan(part, index, operations) for part in shape[1:]]
    if head == "Named" and head not in operations:
        return parts[1]
    operation = operations[head]
    if len(parts) == 1 and head not in _ARITHMETIC:
        return lambda leaves: operation(parts[0](leaves))
    if len(parts) == 2:
        left, right = parts
        return lambda leaves: operation(left(leaves), right(leaves))
    if head in _ARITHMETIC:
        return lambda leaves: reduce(operation, [part(leaves) for part in parts])
    return lambda leaves: operation(*[part(leaves) for part in parts])


@lru_cache(maxsize=2048)
def _exact_plan(shape: Shape) -> Plan:
    return _plan(shape, count(), _operations(shape))


@lru_cache(maxsize=2048)
def float_plan(shape: Shape) -> Plan | None:
    """Evaluates plain floats in place of the leaves. None for a shape that holds more than a calculator's keys."""
    return _plan(shape, count(), _ON_FLOATS) if _heads(shape) <= {*_ON_FLOATS, "Named"} else None


def evaluate(working: Term, override: Override | None = None) -> Any:
    """A Number, a vector, a matrix or a truth value. `override(name, value)` may replace each named value."""
    if override is None:
        return _exact_plan(working.shape)(working.leaves)
    return _plan(working.shape, count(), {**_operations(working.shape), "Named": override})(working.leaves)


def _is_long_sum(shape: Shape) -> bool:
    if not isinstance(shape, tuple) or shape[0] != "Add":
        return False
    return any(isinstance(part, tuple) and part[0] != "Named" for part in shape[1:])


def _outline(shape: Shape, index: Iterator[int], plans: list[Plan], opened: bool) -> Shape:
    if isinstance(shape, int):
        return shape
    if opened and isinstance(shape, tuple) and shape[0] != "Named":
        head, first, *rest = shape
        # Look through a function of one argument, along a chain of + and −, and into a sum that is the only work left.
        chained = head in _ADDITIVE and isinstance(first, tuple) and first[0] in _ADDITIVE
        inside = first == LEAF and len(rest) == 1 and _is_long_sum(rest[0])
        first = _outline(first, index, plans, chained or not rest)
        return (head, first, *[_outline(part, index, plans, inside) for part in rest])
    plans.append(_plan(shape, index, _operations(shape)))
    return LEAF


@lru_cache(maxsize=2048)
def _outer(shape: Shape) -> tuple[Shape, list[Plan], bool]:
    plans: list[Plan] = []
    return _outline(shape, count(), plans, True), plans, _operations(shape) is _OPERATIONS


def _filled(shape: Shape, parts: Iterator[Term]) -> Shape:
    if shape == LEAF:
        return next(parts).shape
    return (shape[0], *[_filled(part, parts) for part in shape[1:]]) if isinstance(shape, tuple) else shape


def one_step_on(working: Term) -> Term:
    """The term with the operands of its outermost operation worked out: √(3² + 4²) becomes √(9 + 16)."""
    shape, plans, scalar = _outer(working.shape)
    values = tuple([plan(working.leaves) for plan in plans])
    if scalar:
        return Term(shape, values)
    parts = list(map(term, values))
    return Term(_filled(shape, iter(parts)), tuple([leaf for part in parts for leaf in part.leaves]))
