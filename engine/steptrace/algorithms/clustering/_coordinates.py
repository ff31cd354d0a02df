"""The rows as arrays: exact sums over any group of them, and floats that lose nothing to a large offset."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any

import numpy as np

from steptrace.algorithms.common.distance import Metric, squared_distance
from steptrace.algorithms.common.scaling import Scaler
from steptrace.errors import InputError
from steptrace.inputs.column import FEW_ROWS
from steptrace.inputs.dataset import Dataset, numbers_in
from steptrace.maths.functions import Array, total
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import ONE, Number, inexact, number, ratio

Rows = Sequence[int] | Array
_SMALL = 10**7


class Coordinates:
    def __init__(self, original: Dataset, scaler: Scaler) -> None:
        self.original = original
        self.scaler = scaler
        self.data = scaler.dataset(original)
        self.spreads = [
            scaler.shifts[each.name][1] if each.name in scaler.shifts else ONE for each in original.features
        ]
        self._points: dict[int, Vector] = {}

    def point(self, row: int) -> Vector:
        """A row after scaling, exactly."""
        if row not in self._points:
            self._points[row] = self.data.row(row)  # type: ignore[assignment]
        return self._points[row]

    def scaled(self, point: Vector) -> Vector:
        return numbers_in(self.scaler.row(self.original, point))

    @cached_property
    def _columns(self) -> list[tuple[Sequence[Any], int, bool]]:
        """Each column over one denominator. Categories are numbered, and irrational cells stay Numbers.

        The flag asks for decimals, as every long table does: nobody wants a mean of 3638/83.
        """
        found = [
            (each.integers or (each.numbers, 1, False)) if each.numeric else (each.codes, 1, False)
            for each in self.original.features
        ]
        return [(cells, scale, decimal or len(cells) > FEW_ROWS) for cells, scale, decimal in found]

    @cached_property
    def decimal(self) -> bool:
        """Whether distances are written as decimals."""
        return bool(self.scaler.shifts) or any(decimal for _, _, decimal in self._columns)

    @cached_property
    def denominators(self) -> list[int] | None:
        """None if some cell is irrational."""
        rational = all(isinstance(cells[0], int) for cells, _, _ in self._columns)
        return [scale for _, scale, _ in self._columns] if rational else None

    @cached_property
    def _whole(self) -> Array:
        """In machine integers where sums of their squares cannot overflow."""
        cells = [cells for cells, _, _ in self._columns]
        with suppress(OverflowError):
            if self.denominators and -_SMALL < (found := np.array(cells, dtype=np.int64)).min() <= found.max() < _SMALL:
                return found.T
        return np.array(cells, dtype=object).T

    @cached_property
    def _halves(self) -> tuple[Array, Array | None]:
        """Each cell as a float, and what that float misses."""
        high = self._whole.astype(float)
        if self._whole.dtype != object:
            return high, None
        missed = np.frompyfunc(lambda x, f: float((x if isinstance(x, int) else x.fraction()) - Fraction(f)), 2, 1)
        return high, np.asarray(missed(self._whole, high), dtype=float)

    @cached_property
    def lattice(self) -> Array | None:
        """Every cell over one denominator, with a line for each feature. None unless they are unscaled and short."""
        moved = any(centre or spread != 1 for centre, spread in self.scaler.shifts.values())
        if moved or self._whole.dtype == object or not self.denominators or (unit := lcm(*self.denominators)) > _SMALL:
            return None
        found: Array = (self._whole * [unit // each for each in self.denominators]).T
        return found

    def gaps(self, feature: int, rows: Rows | slice, first: int = 0) -> Array:
        """The differences in one feature from those rows to each from the `first`, right to their own last digits."""
        high, low = self._halves
        found: Array = high[first:, feature] - high[rows, feature, None]
        if low is not None:
            found += low[first:, feature] - low[rows, feature, None]
        return found / (self._columns[feature][1] * self.spreads[feature].f)

    @cached_property
    def _middle(self) -> list[int]:
        middle: list[int] = np.argpartition(self._halves[0], len(self.data) // 2, axis=0)[len(self.data) // 2].tolist()
        return middle

    @cached_property
    def origin(self) -> Vector:
        """The median of each feature."""
        return tuple([column.number(row) for column, row in zip(self.data.features, self._middle, strict=True)])

    @cached_property
    def floats(self) -> Array:
        """Measured from `origin`, with a line for each feature."""
        return np.concatenate([self.gaps(feature, [row]) for feature, row in enumerate(self._middle)])

    @cached_property
    def blur(self) -> Array:
        """How far a distance from each row may be out, when it is found from `floats`."""
        found: Array = 1e-13 * np.abs(self.floats).sum(axis=0)
        return found

    def raw_mean(self, rows: Rows) -> Vector:
        """In the table's own units."""
        size, sums = len(rows), self._whole.T.take(rows, axis=1).sum(axis=1).tolist()
        return tuple(
            [_over(each, size * scale, decimal) for each, (_, scale, decimal) in zip(sums, self._columns, strict=True)]
        )

    def mean(self, rows: Rows) -> Vector:
        found = self.raw_mean(rows)
        return self.scaled(found) if self.scaler.shifts else found

    def squares_from(self, centre: Vector, rows: Sequence[int]) -> list[Number]:
        """Each of those rows' squared distance from a place, worked in whole numbers where it can be."""
        if self.scaler.shifts or self.denominators is None or not all(x.d for x in centre):
            return [squared_distance(self.point(row), centre) for row in rows]
        unit, sums = lcm(*self.denominators, *[x.d for x in centre]), [0] * len(rows)
        for (cells, scale, _), x in zip(self._columns, centre, strict=True):
            stretch, at = unit // scale, x.n * (unit // x.d)
            sums = [so_far + (cells[row] * stretch - at) ** 2 for so_far, row in zip(sums, rows, strict=True)]
        decimal = self.decimal or any(x.decimal for x in centre)
        return [ratio(each, unit * unit, decimal) for each in sums]

    def squares(self, rows: Rows) -> Number:
        """The sum of those rows' squared distances from their own mean."""
        size, cells = len(rows), self._whole.T.take(rows, axis=1)
        gaps = cells - cells[:, :1]
        sums = zip(gaps.sum(axis=1).tolist(), (gaps * gaps).sum(axis=1).tolist(), self._columns, strict=True)
        parts = [
            _over(size * squared - plain * plain, size * scale * scale, decimal)
            for plain, squared, (_, scale, decimal) in sums
        ]
        if self.scaler.shifts:
            parts = [part / (spread * spread) for part, spread in zip(parts, self.spreads, strict=True)]
        return total(parts)

    def check(self, metric: Metric) -> None:
        if metric.name == "minkowski" and not 0.1 <= metric.p.f <= 100:
            raise InputError(
                f"p is {metric.p}, but must lie between 0.1 and 100. Its limit is the chebyshev metric", "p"
            )
        if metric.name == "cosine" and len(zeros := np.flatnonzero(~self.data.floats.any(axis=1))):
            whose = f"row {self.data.names[int(zeros[0])]}{' after scaling' * bool(self.scaler.shifts)}"
            raise InputError(f"{whose} is all zeros, so it has no direction and no cosine distance", "metric")


def vector(values: Array) -> Vector:
    return tuple(map(inexact, values.tolist()))


def numbers(values: Array) -> Matrix:
    return tuple(map(vector, values))


def _over(top: int | Number, bottom: int, decimal: bool) -> Number:
    return ratio(top, bottom, decimal) if isinstance(top, int) else number(top) / bottom
