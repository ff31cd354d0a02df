"""The primitives of formulas. Each takes Numbers, NumPy columns or terms, so that a formula is written once."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import add, mul
from typing import Any, Protocol, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from steptrace.maths import scalars
from steptrace.maths.evaluate import evaluate
from steptrace.maths.number import ONE, ZERO, Number, inexact, number, square_root
from steptrace.maths.terms import PI, Term, named, node, term

type Array = NDArray[Any]


class Quantity(Protocol):
    """A Number, a term or a NumPy column."""

    def __add__(self, other: Any, /) -> Self: ...
    def __sub__(self, other: Any, /) -> Self: ...
    def __mul__(self, other: Any, /) -> Self: ...
    def __truediv__(self, other: Any, /) -> Self: ...
    def __pow__(self, other: Any, /) -> Self: ...
    def __radd__(self, other: Any, /) -> Self: ...
    def __rsub__(self, other: Any, /) -> Self: ...
    def __rmul__(self, other: Any, /) -> Self: ...
    def __rtruediv__(self, other: Any, /) -> Self: ...
    def __neg__(self) -> Self: ...
    def __abs__(self) -> Self: ...


V = TypeVar("V", bound=Quantity)
"""A formula gives back the kind of thing that it was given."""


class Unary(Protocol):
    def __call__(self, x: V, /) -> V: ...


def _unary(head: str, on_number: Callable[[Number], Number], on_array: Callable[[Array], Array]) -> Unary:
    def function(x: Any, /) -> Any:
        if isinstance(x, Number):
            return on_number(x)
        return Term((head, x.shape), x.leaves) if isinstance(x, Term) else on_array(x)

    return function


absolute = _unary("Abs", abs, np.abs)
sqrt = _unary("Sqrt", square_root, np.sqrt)
exp = _unary("Exp", scalars.exp, np.exp)
ln = _unary("Ln", scalars.ln, np.log)
sigmoid = _unary("Sigmoid", scalars.sigmoid, lambda x: np.exp(-np.logaddexp(0, -x)))
tanh = _unary("Tanh", scalars.tanh, np.tanh)
sin = _unary("Sin", scalars.sin, np.sin)
cos = _unary("Cos", scalars.cos, np.cos)
tan = _unary("Tan", scalars.tan, np.tan)
floor = _unary("Floor", scalars.floor, np.floor)
ceil = _unary("Ceil", scalars.ceil, np.ceil)

type Base = Number | int | None
"""The base of a logarithm; None is e."""
_TWO = number(2)


def log[V: Quantity](x: V, base: Base) -> V:
    if base is None:
        return ln(x)
    base = _TWO if base == 2 else number(base)
    if isinstance(x, Number):
        return cast(V, scalars.log(x, base))
    if isinstance(x, Term):
        return cast(V, Term(("Log", x.shape, base.n), x.leaves) if base.d == 1 else node("Log", (x, base)))
    return ln(x) / math.log(base.f)


def plogp[V: Quantity](p: V, base: Base) -> V:
    """p log p, which is 0 at p = 0."""
    if isinstance(p, np.ndarray):
        return cast(V, p * log(np.maximum(p, 5e-324), base))
    if isinstance(p, Term):
        return cast(V, p * log(p, base) if evaluate(p) else term(0))
    return p * log(p, base) if p else p


def pi[V: Quantity](like: V) -> V:
    """π, as the kind of thing that `like` is."""
    return cast(V, PI if isinstance(like, Term) else inexact(math.pi))


class Nary(Protocol):
    def __call__(self, values: Iterable[V], /) -> V: ...


def _nary(head: str, on_numbers: Callable[[Any, Any], Any], on_arrays: Callable[[Any, Any], Any], empty: Any) -> Nary:
    def function(values: Iterable[Any], /) -> Any:
        items = list(values)
        if len(items) < 2:
            return items[0] if items else empty
        kinds = set(map(type, items))
        if Term in kinds:
            return node(head, items)
        if np.ndarray in kinds:
            return reduce(on_arrays, [item.f if isinstance(item, Number) else item for item in items])
        return reduce(on_numbers, items)

    return function


total = _nary("Add", add, add, ZERO)
product = _nary("Multiply", mul, mul, ONE)
largest = _nary("Max", max, np.maximum, None)
smallest = _nary("Min", min, np.minimum, None)


def at_least[V: Quantity](floor: Number, x: V) -> V:
    """max(floor, x): a ReLU or a hinge."""
    values: list[Any] = [floor, x]
    result: V = largest(values)
    return result


def dot[V: Quantity](left: Sequence[V], right: Sequence[V]) -> V:
    return total([a * b for a, b in zip(left, right, strict=True)])


def mean[V: Quantity](values: Sequence[V]) -> V:
    return total(values) / len(values)


def abridged(first: Sequence[Term], whole: Number, others: int) -> Term:
    """A long sum: its first terms, then one number for all the others. The step's text should say so."""
    if not others:
        return total(first)
    return total([*first, named(f"the other {others}", whole - total([evaluate(part) for part in first]))])
