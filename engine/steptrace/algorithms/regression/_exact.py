"""Columns and equations in unbounded integers. Ill-conditioned sums cancel far past the digits that a Number keeps."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from operator import mul
from typing import NamedTuple

import numpy as np

from steptrace.inputs.column import FEW_ROWS, Column
from steptrace.maths.linear import SingularError
from steptrace.maths.number import int_dot

_NOISE = 10**26
"""A squared length that shrinks this many times is what rounding left of an irrational column."""


class Whole(NamedTuple):
    """The column `cells` × `unit`."""

    cells: list[int]
    unit: Fraction

    @classmethod
    def of(cls, column: Column) -> Whole:
        """An irrational cell counts as its nearest float."""
        if found := column.integers:
            return cls(found[0], Fraction(1, found[1]))
        cells, scale = over_one_denominator([Fraction(x) for x in column.floats.tolist()])
        return cls(cells, Fraction(1, scale))

    def times(self, other: Whole) -> Whole:
        return Whole(list(map(mul, self.cells, other.cells, strict=True)), self.unit * other.unit)

    def rescaled(self, centre: Fraction, spread: Fraction) -> Whole:
        shift, scale = (centre / self.unit).as_integer_ratio()
        return Whole([cell * scale - shift for cell in self.cells], self.unit / scale / spread)

    def largest(self) -> int:
        return max(max(self.cells), -min(self.cells))


def over_one_denominator(values: Sequence[Fraction]) -> tuple[list[int], int]:
    scale = lcm(*{value.denominator for value in values})
    return [value.numerator * (scale // value.denominator) for value in values], scale


def products(columns: Sequence[Sequence[int]], bits: int) -> list[list[int]]:
    """The dot product of each pair of columns, whose cells have at most so many bits."""
    size = len(columns[0])
    if size > FEW_ROWS and 2 * bits + size.bit_length() < 63:
        matrix = np.array(columns, dtype=np.int64)
        found: list[list[int]] = (matrix @ matrix.T).tolist()
        return found
    lower = [[int_dot(a, b) for b in columns[: i + 1]] for i, a in enumerate(columns)]
    return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]


def solve_semidefinite(rows: list[list[int]], rounded: bool) -> tuple[list[int], int]:
    """Solves [A | b] by Bareiss's elimination, whose divisions are all exact: the numerators, and their denominator.

    A is positive semidefinite but for the scale of each row, so no pivot has to be sought.
    """
    size, last = len(rows), 1
    diagonal = [row[i] for i, row in enumerate(rows)]
    for i in range(size):
        pivot, *top = rows[i]
        if not pivot or (rounded and pivot * _NOISE < last * diagonal[i]):
            raise SingularError(i)
        for k in range(i + 1, size):
            lead, *rest = rows[k]
            rows[k] = [(pivot * entry - lead * above) // last for entry, above in zip(rest, top, strict=True)]
        last = pivot
    found: list[int] = []
    for pivot, *row, right in reversed(rows):
        found.insert(0, (right * last - int_dot(row, found)) // pivot)
    return found, last
