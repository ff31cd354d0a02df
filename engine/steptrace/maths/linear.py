"""Exact linear algebra on tuples of Numbers."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Any

from steptrace.maths.number import ONE, ZERO, Number, ratio

Vector = tuple[Number, ...]
Matrix = tuple[Vector, ...]
type Rows = Sequence[Sequence[Number]]


class SingularError(ArithmeticError):
    """The matrix has no inverse. `column` is the first that is a combination of those before it."""

    def __init__(self, column: int) -> None:
        super().__init__(f"column {column} depends on those before it")
        self.column = column


def transpose(matrix: Rows) -> Matrix:
    return tuple(zip(*matrix, strict=True))


def identity(size: int) -> Matrix:
    return tuple(tuple(ONE if i == j else ZERO for j in range(size)) for i in range(size))


def inner(left: Sequence[Number], right: Sequence[Number]) -> Number:
    found: Number = reduce(add, map(mul, left, right, strict=True))
    return found


def apply(matrix: Rows, vector: Sequence[Number]) -> Vector:
    return tuple(inner(row, vector) for row in matrix)


def multiply(left: Rows, right: Rows) -> Matrix:
    columns = transpose(right)
    return tuple(apply(columns, row) for row in left)


def reduced(matrix: Rows) -> tuple[Matrix, list[int], Number]:
    """The reduced row echelon form, its pivot columns, and the signed product of the pivots.

    Rational entries are worked as unbounded fractions, so an ill-conditioned system loses nothing on the way.
    """
    rational = all(entry.d for row in matrix for entry in row)
    rows: list[list[Any]] = [[Fraction(x.n, x.d) for x in row] if rational else list(row) for row in matrix]
    pivots: list[int] = []
    scale: Any = Fraction(1) if rational else ONE
    for column in range(len(rows[0])):
        top = len(pivots)
        candidates = [i for i in range(top, len(rows)) if rows[i][column]]
        if not candidates:
            continue
        best = candidates[0] if rational else max(candidates, key=lambda i: abs(rows[i][column].f))
        rows[top], rows[best] = rows[best], rows[top]
        pivot = rows[top][column]
        scale *= pivot if best == top else -pivot
        rows[top] = [entry / pivot if entry else entry for entry in rows[top]]
        for i, row in enumerate(rows):
            if i != top and (factor := row[column]):
                rows[i] = [
                    entry - factor * above if above else entry for entry, above in zip(row, rows[top], strict=True)
                ]
        pivots.append(column)
    if rational:
        decimal = any(entry.decimal for row in matrix for entry in row)
        rows = [[ratio(x.numerator, x.denominator, decimal) for x in row] for row in rows]
        scale = ratio(scale.numerator, scale.denominator, decimal)
    return tuple(map(tuple, rows)), pivots, scale


def determinant(matrix: Rows) -> Number:
    _, pivots, scale = reduced(matrix)
    return scale if len(pivots) == len(matrix) else ZERO


def _divided(matrix: Rows, right: Rows) -> Matrix:
    size = len(matrix)
    rows, pivots, _ = reduced([(*row, *more) for row, more in zip(matrix, right, strict=True)])
    if missing := set(range(size)) - set(pivots):
        raise SingularError(min(missing))
    return tuple(row[size:] for row in rows)


def inverse(matrix: Rows) -> Matrix:
    return _divided(matrix, identity(len(matrix)))


def solve(matrix: Rows, vector: Sequence[Number]) -> Vector:
    return tuple(row[0] for row in _divided(matrix, [(entry,) for entry in vector]))
