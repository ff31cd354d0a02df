"""The distance between every two rows: floats that shortlist, and exact values that decide."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import lcm

import numpy as np

from steptrace.algorithms.clustering._cloud import Cloud
from steptrace.algorithms.clustering._coordinates import Coordinates, Rows
from steptrace.algorithms.common.distance import Metric
from steptrace.algorithms.common.effort import MOST_EFFORT
from steptrace.errors import InputError
from steptrace.inputs.dataset import Dataset
from steptrace.maths.functions import Array, total
from steptrace.maths.linear import Matrix
from steptrace.maths.number import ONE, ZERO, Number, inexact, ratio

CLOSE = 1e-11
"""Floats this close, relative to their size, may stand for equal values."""
_FEW = 40
"""Up to this many rows, sums of irrational distances are kept as surds where they can be."""
_BLOCK = 500_000
MOST_SETTLED = 1_000_000
"""Pairs times features, where floats cannot tell if a pair is within reach."""


class Space:
    """A `key` orders distances exactly: it is the distance, without the root if the metric ends in one."""

    original: Dataset
    floats: Array
    metric: Metric
    points: Coordinates | None = None
    blur = 0.0
    """How far a float may be out, beyond its last digits."""
    unit: int | None = None
    """Every key is a whole number of 1/unit."""
    decimal = False
    spent = 0.0
    """On exact values, in the units of `effort`."""

    def __len__(self) -> int:
        return len(self.original)

    def key(self, a: int, b: int) -> Number:
        raise NotImplementedError

    def distance(self, a: int, b: int) -> Number:
        return self.metric.distance(self.key(a, b))

    def key_of(self, distance: Number) -> Number:
        key: Number = self.metric.key([distance], [ZERO]) if self.metric.rooted else distance
        return key

    def cloud(self, groups: Sequence[str] = ()) -> Cloud:
        drawable = self.points and self.metric.name != "hamming"
        return Cloud(self.original, self.points.data if self.points and drawable else self.floats, groups)

    @cached_property
    def coarse(self) -> bool:
        """Whether unequal distances are so far apart that floats alone can tell which are equal."""
        power = 2 if self.metric.rooted else 1
        return self.unit is not None and self.unit < 10**30 and float(self.floats.max()) ** power * self.unit < 1e10

    @cached_property
    def distinct(self) -> bool:
        """As `coarse`, but also for metrics whose distances have no unit."""
        if not self.points or self.metric.name not in ("cosine", "minkowski") or (cells := self.points.lattice) is None:
            return self.coarse
        if self.metric.name == "cosine":  # Two cosines differ by at least 1/2 over this to the fourth power.
            return int((cells**2).sum(axis=0).max()) <= 300
        p = self.metric.p
        return p.d == 1 and p.n * sum(reach**p.n for reach in np.ptp(cells, axis=1).tolist()) < 10**10

    @cached_property
    def twins(self) -> list[int]:
        """For each row, the first that lies at the same place."""
        found: list[int] = (
            np.argmax(self.floats == 0, axis=1) if self.points and not self.blur else np.arange(len(self))
        ).tolist()
        return found

    def lowest(
        self, values: Array, exact: Callable[[int], Number], plain: bool = False, size: float = 0, grain: float = 0
    ) -> list[int]:
        """The places of the smallest value. `plain` says that the values are distances themselves, and `size` is that
        of any terms which cancelled to give them. Were distances whole, unequal values would differ by `grain`."""
        least = values.min()
        slack = (abs(least) + size) * CLOSE + self.blur
        close: list[int] = np.flatnonzero(values <= least + slack).tolist()
        if len(close) == 1 or (plain and self.distinct) or not (least or size or self.blur):
            return close
        if self.coarse and self.unit and not self.metric.rooted and grain / self.unit > 4 * slack:
            return close
        found = [self._settled(exact, place) for place in close]
        best = min(found)
        return [place for place, value in zip(close, found, strict=True) if value == best]

    def _settled(self, exact: Callable[[int], Number], place: int) -> Number:
        self.spent += 1.5
        if self.spent > MOST_EFFORT:
            raise InputError(
                "so many distances tie, or nearly do, that settling them exactly is past the limit on work. Use fewer"
                " rows, or round the data",
                "data" if self.points else "distances",
            )
        return exact(place)

    def _among(self, rows: Rows, others: Rows) -> Array:
        block: Array = self.floats[np.asarray(rows, dtype=int)[:, None], np.asarray(others, dtype=int)]
        self.spent += 20 + block.size / 150 + (len(rows) + len(others)) / 20
        return block

    def extreme(self, rows: Rows, others: Rows, sign: int) -> tuple[int, int]:
        """The nearest pair between two groups of rows, or with a `sign` of −1 the furthest."""

        def pair(place: int) -> tuple[int, int]:
            return int(rows[place // len(others)]), int(others[place % len(others)])

        block = self._among(rows, others).ravel()
        return pair(self.lowest(sign * block, lambda place: sign * self.key(*pair(place)), plain=True)[0])

    def total(
        self, rows: Rows, others: Rows, power: int = 1, weights: tuple[list[int], list[int]] | None = None
    ) -> Number:
        """The sum of the distances between two groups, or of their squares, perhaps with a weight for each end."""
        block = self._among(rows, others)
        if self.coarse and self.unit and (not self.metric.rooted or (self.points and len(self.points.spreads) == 1)):
            unit = round(self.unit**0.5) if self.metric.rooted else self.unit
            whole = np.rint(block * unit).astype(np.int64)
            whole = whole.astype(object) ** power if power > 1 or weights else whole
            found = (
                np.array(weights[0], dtype=object) @ whole @ np.array(weights[1], dtype=object)
                if weights
                else whole.sum()
            )
            return ratio(int(found), unit**power, self.decimal)
        left, right = weights or ([1] * len(rows), [1] * len(others))
        if len(self) > _FEW and block.size > 4:
            return inexact(np.array(left, dtype=float) @ block**power @ np.array(right, dtype=float))
        return total(
            self.distance(int(a), int(b)) ** power * (u * v)
            for a, u in zip(rows, left, strict=True)
            for b, v in zip(others, right, strict=True)
        )

    def within(self, reach: Number) -> tuple[Array, Array]:
        """Which pairs are at most `reach` apart, and which exactly that."""
        inside, edge = self.floats <= reach.f, np.abs(self.floats - reach.f) <= reach.f * CLOSE + self.blur
        limit, (rows, others) = self.key_of(reach), np.nonzero(np.triu(edge))
        _, firsts, kind = np.unique(self._kinds(rows, others), return_index=True, return_inverse=True)
        if len(firsts) * (2 + len(self.original.features)) > MOST_SETTLED and self.points:
            raise InputError(
                f"{len(rows):,} pairs of rows are within rounding of {reach} apart, which is past the limit on those"
                " that can be settled exactly. Make eps a little larger",
                "eps",
            )
        keys = [self.key(int(rows[first]), int(others[first])) for first in firsts]
        inside[rows, others] = inside[others, rows] = np.array([key <= limit for key in keys], dtype=bool)[kind]
        edge[rows, others] = edge[others, rows] = np.array([key == limit for key in keys], dtype=bool)[kind]
        return inside, edge

    def _kinds(self, rows: Array, others: Array) -> Array:
        """A number for each pair. Pairs with the same number are exactly as far apart."""
        if self.coarse:
            found: Array = self.floats[rows, others]
            return found
        if self.points and (cells := self.points.lattice) is not None:
            name, p, reach = self.metric.name, self.metric.p, 2 * int(np.abs(cells).max())
            if name == "minkowski" and p.d == 1 and len(cells) * reach**p.n < 2**63:
                return np.asarray(sum(np.abs(line[rows] - line[others]) ** p.n for line in cells))
            if name == "cosine" and len(cells) * (reach * len(self)) ** 2 < 2**63:
                lengths = np.unique((cells**2).sum(axis=0), return_inverse=True)[1]
                dots = sum(line[rows] * line[others] for line in cells)
                return np.asarray((dots * len(self) + lengths[rows]) * len(self) + lengths[others])
        twins = np.array(self.twins)
        return np.asarray(twins[rows] * len(self) + twins[others])


class GivenSpace(Space):
    def __init__(self, original: Dataset, matrix: Matrix) -> None:
        self.original, self.matrix, self.metric = original, matrix, Metric("manhattan")
        self.floats = np.array([[x.f for x in row] for row in matrix])
        denominators = {x.d for row in matrix for x in row}
        self.unit = lcm(*denominators) if 0 not in denominators and len(denominators) < 200 else None
        self.decimal = any(x.decimal for row in matrix for x in row)

    def key(self, a: int, b: int) -> Number:
        return self.matrix[a][b]


class PointSpace(Space):
    points: Coordinates

    def __init__(self, points: Coordinates, metric: Metric) -> None:
        points.check(metric)
        self.original, self.points, self.metric = points.original, points, metric
        self._keys: dict[tuple[int, int], Number] = {}
        size, features = len(self), len(points.spreads)
        self.floats = np.empty((size, size))
        stride = _BLOCK // (size * features) + 1
        for start in range(0, size, stride):
            rows = slice(start, start + stride)
            self.floats[rows, start:] = block = self._block(rows)
            self.floats[start:, rows] = block.T
        if not np.isfinite(self.floats).all():
            raise InputError("the distances overflow: use a smaller p, or scale the features", "p")
        self.blur = 1e-13 if metric.name == "cosine" else 0.0
        self.unit = self._unit()
        self.decimal = metric.name != "hamming" and points.decimal

    def _block(self, rows: slice) -> Array:
        """From those rows to themselves and to all later ones."""
        if self.metric.name == "cosine":
            columns = self.points.data.floats.T
            found: Array = self.metric.key(list(columns[:, rows, None]), list(columns[:, rows.start :]))
            return np.where(found < 1e-15, 0, found)
        gaps = [self.points.gaps(feature, rows, rows.start) for feature in range(len(self.points.spreads))]
        distances: Array = self.metric.distance(self.metric.key(gaps, [0.0] * len(gaps)))
        return distances

    def _unit(self) -> int | None:
        name, denominators = self.metric.name, self.points.denominators
        if name == "hamming":
            return 1
        if name in ("cosine", "minkowski") or denominators is None:
            return None
        power = 2 if self.metric.symbol == "d²" else 1
        steps = [
            (ONE / (spread * each)) ** power for each, spread in zip(denominators, self.points.spreads, strict=True)
        ]
        if len(steps) == 1 and not self.points.spreads[0].d:
            return None
        return lcm(*[step.d for step in steps]) or None

    def key(self, a: int, b: int) -> Number:
        pair = self.twins[a], self.twins[b]
        if pair not in self._keys:
            self.spent += 4 * len(self.points.spreads)
            self._keys[pair] = ZERO if a == b else self.metric.key(*map(self.points.point, pair))
        return self._keys[pair]
