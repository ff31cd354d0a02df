"""Expressions in a few variables: kept tidy as they are built, differentiated, worked out and written."""

from collections.abc import Mapping
from functools import reduce
from itertools import pairwise
from operator import add as plus
from operator import mul
from typing import Any

import numpy as np

from steptrace.maths import functions
from steptrace.maths.evaluate import evaluate
from steptrace.maths.names import Name
from steptrace.maths.notation import SUBSCRIPTS
from steptrace.maths.number import ONE, ZERO, Number, inexact, ratio
from steptrace.maths.parse import LARGEST
from steptrace.maths.terms import PI, Term, node, term, unknown

type Expression = Number | str | tuple[Any, ...]
"""A number, a variable, or a head and its operands: "+", "*" (any number first), "^", "pi" or a function."""
MINUS, TWO = ratio(-1), ratio(2)
E: Expression = ("exp", ONE)


def _sign(x: Any) -> Any:
    return ratio((x.f > 0) - (x.f < 0)) if isinstance(x, Number) else np.sign(x)


_FUNCTIONS: dict[str, Any] = {
    **{name: getattr(functions, name) for name in ("sqrt", "exp", "ln", "sin", "cos", "tan", "tanh", "sigmoid")},
    "abs": functions.absolute,
    "sign": _sign,
}


def _operands(x: Expression, head: str) -> tuple[Any, ...]:
    return x[1:] if isinstance(x, tuple) and x[0] == head else (x,)


def _checked(x: Number) -> Number:
    if not abs(x.f) <= LARGEST:
        raise OverflowError
    return x


def _split(x: Expression) -> tuple[Number, tuple[Any, ...]]:
    """The coefficient and the other factors."""
    factors = _operands(x, "*")
    return (factors[0], factors[1:]) if isinstance(factors[0], Number) else (ONE, factors)


def _as_power(x: Expression) -> tuple[Expression, Expression]:
    return (x[1], x[2]) if isinstance(x, tuple) and x[0] == "^" else (x, ONE)


def add(*parts: Expression) -> Expression:
    """Like terms are collected."""
    sizes: dict[tuple[Any, ...], Number] = {}
    for each in (each for part in parts for each in _operands(part, "+")):
        size, factors = _split(each)
        sizes[factors] = sizes[factors] + size if factors in sizes else size
    kept = [multiply(size, *factors) for factors, size in sizes.items() if size]
    return ("+", *kept) if len(kept) > 1 else kept[0] if kept else ZERO


def multiply(*parts: Expression) -> Expression:
    """Powers of one base are collected, and variables come first."""
    size, powers = ONE, dict[Expression, Expression]()
    for each in (each for part in parts for each in _operands(part, "*")):
        if isinstance(each, Number):
            size = _checked(size * each)
        else:
            base, exponent = _as_power(each)
            powers[base] = add(powers[base], exponent) if base in powers else exponent
    kept: list[Expression] = []
    for base in sorted(powers, key=lambda base: (0, base) if isinstance(base, str) else (-(base == ("pi",)), "~")):
        more, factors = _split(power(base, powers[base]))
        size *= more
        kept += factors
    if not size or not kept:
        return size
    kept = kept if size == 1 else [size, *kept]
    return ("*", *kept) if len(kept) > 1 else kept[0]


def power(base: Expression, exponent: Expression) -> Expression:
    if base == E:
        return ("exp", exponent)
    if not isinstance(exponent, Number):
        return ("^", base, exponent)
    if isinstance(base, Number):
        found = _checked(base**exponent)
        return found if found.d else ("^", base, exponent)
    if exponent == 1 or not exponent:
        return base if exponent else ONE
    if exponent.d == 1 and isinstance(base, tuple) and base[0] == "^":
        return power(base[1], multiply(base[2], exponent))
    if exponent.d == 1 and isinstance(base, tuple) and base[0] == "*":
        return multiply(*[power(factor, exponent) for factor in base[1:]])
    return ("^", base, exponent)


def derivative(x: Expression, name: str) -> Expression:
    if not isinstance(x, tuple) or x[0] in ("pi", "sign"):
        return ONE if x == name else ZERO
    head, *parts = x
    slopes = [derivative(part, name) for part in parts]
    if all(slope == 0 for slope in slopes):
        return ZERO
    if head == "+":
        return add(*slopes)
    if head == "*":
        return add(*[multiply(*parts[:i], slope, *parts[i + 1 :]) for i, slope in enumerate(slopes) if slope != 0])
    if head == "^":
        base, exponent = parts
        by_base = multiply(exponent, power(base, add(exponent, MINUS)), slopes[0]) if slopes[0] != 0 else ZERO
        return add(by_base, multiply(x, ("ln", base), slopes[1]))
    return multiply(_outer_slope(head, parts[0]), slopes[0])


def _outer_slope(head: str, u: Expression) -> Expression:
    whole = (head, u)
    match head:
        case "sqrt":
            return power(multiply(TWO, whole), MINUS)
        case "ln":
            return power(u, MINUS)
        case "sin":
            return ("cos", u)
        case "cos":
            return multiply(MINUS, ("sin", u))
        case "tan":
            return power(("cos", u), -TWO)
        case "tanh":
            return add(ONE, multiply(MINUS, power(whole, TWO)))
        case "sigmoid":
            return multiply(whole, add(ONE, multiply(MINUS, whole)))
        case "abs":
            return ("sign", u)
    return whole


def parts_of(x: Expression) -> list[Expression]:
    """It, and everything inside it."""
    return [x, *(each for part in x[1:] for each in parts_of(part))] if isinstance(x, tuple) else [x]


def value(x: Expression, at: Mapping[str, Any]) -> Any:
    """At Numbers, or over NumPy grids. Numbers raise ArithmeticError or ValueError where there is no value."""
    if not isinstance(x, tuple):
        return at[x] if isinstance(x, str) else x
    head, parts = x[0], [value(part, at) for part in x[1:]]
    if head in ("+", "*"):
        return reduce(plus if head == "+" else mul, parts)
    if head == "^":
        return (
            np.power(np.asarray(parts[0], float), parts[1])
            if isinstance(parts[1], np.ndarray)
            else parts[0] ** parts[1]
        )
    if head == "ln" and isinstance(parts[0], Number) and not parts[0]:
        raise ValueError("0 has no logarithm")
    return inexact(np.pi) if head == "pi" else _FUNCTIONS[head](parts[0])


def variable(name: str) -> Name:
    """A single letter is set as mathematics, with any digits as its subscript."""
    letter, digits = name[:1], name[1:].removeprefix("_")
    if letter.isalpha() and (len(name) == 1 or (digits.isascii() and digits.isdigit())):
        return Name(letter + digits.translate(SUBSCRIPTS))
    return Name("{}", name)


def written(x: Expression, at: Mapping[str, Term] | None = None) -> Term:
    """As algebra, or with the terms `at` put in for the variables."""
    if isinstance(x, Number):
        return term(x)
    if isinstance(x, str):
        return at[x] if at else unknown(variable(x))
    head, *parts = x
    if head == "+":
        first, *rest = parts
        signed = [-written(multiply(MINUS, part), at) if _split(part)[0] < 0 else written(part, at) for part in rest]
        return node("Add", [written(first, at), *signed])
    if head == "*" or (head == "^" and _is_below(x)):
        return _quotient(x, at)
    if head == "^":
        return written(parts[0], at) ** (parts[1] if isinstance(parts[1], Number) else written(parts[1], at))
    if head == "pi":
        return PI
    inner = written(parts[0], at)
    if head == "sign":
        return term(0) if at and not evaluate(inner) else inner / abs(inner)
    found: Term = _FUNCTIONS[head](inner)
    return found


def _is_below(x: Expression) -> bool:
    exponent = _as_power(x)[1]
    return isinstance(exponent, Number) and exponent < 0


def _quotient(x: Expression, at: Mapping[str, Term] | None) -> Term:
    size, factors = _split(x)
    top, bottom = (ratio(abs(size.n)), ratio(size.d)) if size.d and not size.decimal else (abs(size), ONE)
    above = [top, *(each for each in factors if not _is_below(each))]
    below = [bottom, *(power(each[1], -each[2]) for each in factors if _is_below(each))]
    found = _product(above, at) if below == [ONE] else _product(above, at) / _product(below, at)
    lead = above[top == 1 and len(above) > 1]
    bare = isinstance(lead, str) or (isinstance(lead, tuple) and lead[0] == "sign")
    return -found if size < 0 and not (at and bare and not evaluate(written(lead, at))) else found


def _product(factors: list[Expression], at: Mapping[str, Term] | None) -> Term:
    factors = factors[1:] if factors[0] == 1 and len(factors) > 1 else factors
    found = written(factors[0], at)
    for before, each in pairwise(factors):
        base = _as_power(each)[0]
        short = all(
            isinstance(part, str) and len(part.rstrip("0123456789_")) == 1 for part in (_as_power(before)[0], base)
        )
        bracket = isinstance(base, tuple) and base[0] == "+"
        plain = (
            isinstance(before, Number)
            and not isinstance(base, Number)
            and base not in ("e", "E")
            and not (isinstance(base, tuple) and base[0] == "sign")
        )
        beside = not at and (short or bracket or plain) and not isinstance(_as_power(before)[1], str | tuple)
        found = node("Beside" if beside else "Multiply", (found, written(each, at)))
    return found
