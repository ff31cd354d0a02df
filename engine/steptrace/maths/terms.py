"""Terms: values that remember the operations that made them, so that the working can be printed."""

from collections.abc import Iterable, Sequence
from typing import Any

from steptrace.errors import escape
from steptrace.maths.names import Name
from steptrace.maths.notation import LEAF, SYMBOL, Shape
from steptrace.maths.number import Number, number, ratio

type Key = str | tuple[str | int, ...]
"""A calculation's id. The parts of a tuple may be users' text: they are escaped and joined by "/"."""
type Given = Term | Number | int | float | Sequence[Given]
_SEQUENCES = (tuple, list)


class Term:
    """A shape (see `notation`) and what fills its holes, in reading order. Nothing is computed until it is asked."""

    __slots__ = ("leaves", "shape")
    __array_ufunc__ = None

    def __init__(self, shape: Shape, leaves: tuple[Number | Name, ...]) -> None:
        self.shape = shape
        self.leaves = leaves

    def _with(self, head: str, other: Given) -> Term:
        if not isinstance(other, Term):
            other = term(other)
        return Term((head, self.shape, other.shape), self.leaves + other.leaves)

    def __add__(self, other: Given) -> Term:
        return self._with("Add", other)

    def __sub__(self, other: Given) -> Term:
        return self._with("Subtract", other)

    def __mul__(self, other: Given) -> Term:
        return self._with("Multiply", other)

    def __truediv__(self, other: Given) -> Term:
        return self._with("Divide", other)

    def __matmul__(self, other: Given) -> Term:
        return self._with("Dot", other)

    def __pow__(self, power: Given) -> Term:
        if isinstance(power, Number) and power.d == 1:
            power = power.n
        return Term(("Power", self.shape, power), self.leaves) if type(power) is int else self._with("Power", power)

    def __radd__(self, other: Given) -> Term:
        return term(other) + self

    def __rsub__(self, other: Given) -> Term:
        return term(other) - self

    def __rmul__(self, other: Given) -> Term:
        return term(other) * self

    def __rtruediv__(self, other: Given) -> Term:
        return term(other) / self

    def __rpow__(self, other: Given) -> Term:
        return term(other) ** self

    def __neg__(self) -> Term:
        return Term(("Negate", self.shape), self.leaves)

    def __abs__(self) -> Term:
        return Term(("Abs", self.shape), self.leaves)


def node(head: str, parts: Iterable[Given]) -> Term:
    """Any operation that `notation` and `evaluate` know: `node("Inverse", [matrix])`."""
    shape: list[Any] = [head]
    leaves: list[Number | Name] = []
    for part in parts:
        each = part if isinstance(part, Term) else term(part)
        shape.append(each.shape)
        leaves += each.leaves
    return Term(tuple(shape), tuple(leaves))


def term(value: Given) -> Term:
    """A number, a vector or a matrix, as it enters a line of working."""
    if isinstance(value, Number):
        return Term(LEAF, (value,))
    if isinstance(value, Term):
        return value
    if type(value) is int:
        return Term(LEAF, (ratio(value),))
    if isinstance(value, _SEQUENCES):
        return node("Matrix" if value and isinstance(value[0], _SEQUENCES) else "List", value)
    return Term(LEAF, (number(value),))  # type: ignore[arg-type]


def terms(values: Iterable[Number | int]) -> list[Term]:
    return [term(value) for value in values]


def identifier(key: Key) -> str:
    if isinstance(key, str):
        return key
    plain = "/".join(map(str, key))
    return plain if plain.count("/") < len(key) and "~" not in plain else "/".join(map(escape, key))


_ENTRY = Name("entry")


def named(name: Name | str, value: Given, ref: Key | None = None) -> Term:
    """A value that a formula shows by name. `ref` is the id of the calculation that found it."""
    if isinstance(name, str):
        name = Name(name)
    inner = term(value)
    return Term(
        ("Named", SYMBOL, inner.shape), (name if ref is None else name.pointing(identifier(ref)), *inner.leaves)
    )


def entries(values: Iterable[Number], ref: Key) -> list[Term]:
    """Numbers of the vector or matrix that the calculation `ref` found. They have no names for a formula to show."""
    name = _ENTRY.pointing(identifier(ref))
    return [Term(("Named", SYMBOL, LEAF), (name, value)) for value in values]


def unknown(name: Name | str) -> Term:
    """A symbol with no value. A term that holds one is shown by `statement`, not by `calc`."""
    return Term(SYMBOL, (Name(name) if isinstance(name, str) else name,))


def combination(parts: Iterable[tuple[Number | int, Term | None]]) -> Term:
    """Coefficients times unknowns, as algebra is written: 2x − y + 3. A part with None is the constant."""
    written = []
    for coefficient, factor in parts:
        if coefficient != 0:
            size = term(abs(coefficient))
            piece = size if factor is None else factor if abs(coefficient) == 1 else node("Beside", (size, factor))
            written.append(-piece if coefficient < 0 else piece)
    return node("Add", written) if len(written) > 1 else written[0] if written else term(0)


_RELATIONS = {"=": "Equal", "!=": "NotEqual", "<": "Less", "<=": "LessEqual", ">": "Greater", ">=": "GreaterEqual"}


def relation(left: Given, sign: str, right: Given) -> Term:
    """An equation or an inequality; `sign` is one of = != < <= > >=."""
    return node(_RELATIONS[sign], (left, right))


PI = Term("Pi", ())
