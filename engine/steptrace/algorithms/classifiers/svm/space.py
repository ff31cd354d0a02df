"""The kernel matrix of an SVM, and arithmetic on it that is exact wherever it holds whole numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np

from steptrace.maths.functions import Array


@dataclass(eq=False)
class Space:
    """The kernel matrix is `left` itself, or else `lift(left @ right.T)`. Arrays of Python integers make it exact."""

    signs: list[int]
    c: Any
    left: Array
    right: Array | None = None
    lift: Callable[[Array], Array] | None = None

    def __post_init__(self) -> None:
        self.exact = self.left.dtype == object
        self.y = np.array(self.signs, dtype=self.left.dtype)

    def block(self, rows: Sequence[int] | slice, columns: Sequence[int]) -> Array:
        if self.right is None:
            entries: Array = self.left[rows][:, columns]
            return entries
        products: Array = self.left[rows] @ self.right[columns].T
        return self.lift(products) if self.lift else products

    def scores(self, rows: Sequence[int], alphas: Any) -> Array:
        """Σ αⱼyⱼK(xⱼ, x) over `rows`, at every row x."""
        weights = self.y[rows] * np.array(alphas, dtype=self.left.dtype)
        if self.right is None:
            found = weights @ self.left[rows]
        else:
            found = self.block(slice(None), rows) @ weights if self.lift else self.left @ (weights @ self.right[rows])
        return np.asarray(found)

    def whole(self, values: Sequence[Any]) -> tuple[list[Any], int]:
        """The values over one denominator."""
        if not self.exact:
            return list(values), 1
        unit = lcm(*[value.denominator for value in values])
        return [value.numerator * (unit // value.denominator) for value in values], unit

    def over(self, value: Any, unit: Any) -> Any:
        return Fraction(value, unit) if self.exact else float(value / unit)

    def solve(self, matrix: Array, right: Sequence[Any]) -> list[Any]:
        """Exactly, this is Bareiss's elimination, in which every division comes out whole."""
        if not self.exact:
            return list(np.linalg.solve(matrix, right).tolist())
        whole, unit = self.whole(right)
        rows, last = [[*row, value] for row, value in zip(matrix.tolist(), whole, strict=True)], 1
        for k in range(len(rows)):
            found = next((i for i in range(k, len(rows)) if rows[i][k]), None)
            if found is None:
                raise np.linalg.LinAlgError
            rows[k], rows[found] = rows[found], rows[k]
            top, pivot = rows[k], rows[k][k]
            rows = [
                row if row is top else [(pivot * a - row[k] * b) // last for a, b in zip(row, top, strict=True)]
                for row in rows
            ]
            last = pivot
        return [Fraction(row[-1], last * unit) for row in rows]
