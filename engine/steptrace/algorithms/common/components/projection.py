"""What PCA has fitted, and how it moves rows into the new coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.inputs.column import FEW_ROWS, Column
from steptrace.inputs.dataset import Dataset, Row, numbers_in
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, V, dot
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import Number

_MOST_EXACT = 100_000
"""Multiplications, in projecting a large table on rational components."""


@formula
def centred(x: V, mean: V) -> V:
    return x - mean


@formula
def coordinate(point: Sequence[V], component: Sequence[V]) -> V:
    return dot(point, component)


@dataclass(frozen=True, eq=False)
class Centring:
    means: Vector
    spreads: Vector | None
    """What each feature is divided by, if it is standardised."""

    def point(self, point: Vector) -> Vector:
        gaps = tuple(map(centred, point, self.means, strict=True))
        return tuple([x / spread for x, spread in zip(gaps, self.spreads, strict=True)]) if self.spreads else gaps

    def floats(self, data: Dataset) -> Array:
        means = np.array(self.means, dtype=float)
        gaps: Array = centred(data.floats, means)
        lost = np.abs(gaps).max(axis=0) < 1e-4 * np.abs(means)  # In floats, the leading digits have cancelled.
        for place in np.flatnonzero(lost):
            gaps[:, place] = [centred(x, self.means[place]).f for x in data.features[place].numbers]
        return gaps / np.array(self.spreads, dtype=float) if self.spreads else gaps


@dataclass(frozen=True, eq=False)
class Projection:
    centring: Centring
    covariance: Matrix
    eigenvalues: Vector
    """All of them, falling."""
    components: Matrix
    """Those that are kept."""

    def row(self, row: Row) -> Vector:
        """One row, in the new coordinates."""
        point = self.centring.point(numbers_in(row))
        return tuple([coordinate(point, component) for component in self.components])

    @cached_property
    def _axes(self) -> Array:
        return np.array(self.components, dtype=float)

    def floats(self, data: Dataset) -> Array:
        gaps = self.centring.floats(data)
        found: Array = gaps @ self._axes.T
        found[np.abs(found) < 1e-12 * (np.abs(gaps) @ np.abs(self._axes.T))] = 0
        return found

    def rows(self, data: Dataset) -> Matrix:
        exact = any(all(x.exact for x in component) for component in self.components)
        if exact and (len(data) <= FEW_ROWS or len(data) * self._axes.size <= _MOST_EXACT):
            return tuple(map(self.row, data.points))
        cells = iter([Number(0, 0, x, True) for x in self.floats(data).ravel().tolist()])
        return tuple(zip(*[cells] * len(self.components), strict=True))

    def dataset(self, data: Dataset) -> Dataset:
        """The same rows and target, with the features PC1, PC2 and so on."""
        columns = zip(*self.rows(data), strict=True)
        return data.having([Column(f"PC{place}", cells, True) for place, cells in enumerate(columns, 1)])
