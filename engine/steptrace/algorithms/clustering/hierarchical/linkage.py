"""The distance between two clusters, and the search for the closest two."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from steptrace.algorithms.clustering._space import CLOSE, Space
from steptrace.algorithms.common.distance import squared_distance
from steptrace.maths.functions import Array, V, largest, smallest, sqrt
from steptrace.maths.number import ZERO, Number, ratio

LinkageName = Literal["single", "complete", "average", "weighted", "centroid", "ward"]
SQUARED = ("centroid", "ward")
_DEEPEST = 90
"""In weighted linkage, a row this many merges down counts for less than any float can hold."""


class Join(NamedTuple):
    """A fork of the dendrogram. Its `key` orders heights exactly."""

    left: tuple[int, ...]
    right: tuple[int, ...]
    height: Number
    key: Number

    @property
    def rows(self) -> tuple[int, ...]:
        return tuple(sorted(self.left + self.right))


@dataclass(frozen=True, eq=False)
class Cluster:
    rows: tuple[int, ...]
    depths: tuple[int, ...]
    """How many merges each row has been through. Only weighted linkage counts them."""

    def with_(self, other: Cluster, weighted: bool) -> Cluster:
        if not weighted:
            return Cluster(tuple(sorted(self.rows + other.rows)), ())
        rows, depths = zip(*sorted(zip(self.rows + other.rows, self.depths + other.depths, strict=True)), strict=True)
        return Cluster(rows, tuple([depth + (depth <= _DEEPEST) for depth in depths]))


def updated(linkage: str, to_a: V, to_b: V, between: V, a: int, b: int, c: Any) -> V:
    """Lance and Williams: a cluster's distance from A and B merged, from its distances to each. a, b, c are sizes."""
    match linkage:
        case "single":
            return smallest([to_a, to_b])
        case "complete":
            return largest([to_a, to_b])
        case "average":
            return (a * to_a + b * to_b) / (a + b)
        case "weighted":
            return (to_a + to_b) / 2
        case "centroid":
            return sqrt((a * to_a**2 + b * to_b**2) / (a + b) - a * b * between**2 / (a + b) ** 2)
    found: V = sqrt(((a + c) * to_a**2 + (b + c) * to_b**2 - c * between**2) / (a + b + c))
    return found


class Linkage:
    """Exact distances between clusters, from the definitions."""

    def __init__(self, space: Space, name: str) -> None:
        self.space, self.name = space, name
        self.plain = name in ("single", "complete")
        self._keys: dict[tuple[Cluster, Cluster], Number] = {}

    def key(self, a: Cluster, b: Cluster) -> Number:
        pair = (a, b) if a.rows[0] < b.rows[0] else (b, a)
        if pair not in self._keys:
            self._keys[pair] = self._find(*pair)
        return self._keys[pair]

    def height(self, a: Cluster, b: Cluster) -> Number:
        key = self.key(a, b)
        return self.space.metric.distance(key) if self.plain else sqrt(key) if self.name in SQUARED else key

    def key_of(self, height: Number) -> Number:
        return self.space.key_of(height) if self.plain else height**2 if self.name in SQUARED else height

    def _find(self, a: Cluster, b: Cluster) -> Number:
        space, m, n = self.space, len(a.rows), len(b.rows)
        if self.plain:
            return space.key(*space.extreme(a.rows, b.rows, 1 if self.name == "single" else -1))
        if self.name == "average":
            return space.total(a.rows, b.rows) / (m * n)
        if self.name == "weighted":
            deepest = min(max(a.depths + b.depths), _DEEPEST)
            left, right = ([2**deepest >> depth for depth in each.depths] for each in (a, b))
            return space.total(a.rows, b.rows, 1, (left, right)) / (1 << 2 * deepest)
        if space.points:
            squared = squared_distance(space.points.mean(list(a.rows)), space.points.mean(list(b.rows)))
        else:
            inside = [space.total(each.rows, each.rows, 2) / (2 * len(each.rows) ** 2) for each in (a, b)]
            squared = max(space.total(a.rows, b.rows, 2) / (m * n) - inside[0] - inside[1], ZERO)
        return squared * ratio(2 * m * n, m + n) if self.name == "ward" else squared


class Forest:
    """The clusters so far. Each is kept at the place of its first row, and knows its nearest among the later ones."""

    def __init__(self, linkage: Linkage) -> None:
        self.linkage, size = linkage, len(linkage.space)
        self.clusters = {row: Cluster((row,), (0,)) for row in range(size)}
        self._matrix = linkage.space.floats.copy()
        np.fill_diagonal(self._matrix, np.inf)
        self._sizes = np.ones(size)
        self._least: Array = np.array([self._matrix[row, row:].min() for row in range(size)])
        self._partners: dict[int, list[int]] = {}

    def _key(self, a: int, gap: int) -> Number:
        return self.linkage.key(self.clusters[a], self.clusters[a + gap])

    def _lowest(self, values: Array, exact: Callable[[int], Number]) -> list[int]:
        """An average is a sum over at most as many pairs as the two largest clusters make."""
        pairs = np.partition(self._sizes, -2)[-2:].prod() if self.linkage.name == "average" else np.inf
        return self.linkage.space.lowest(values, exact, self.linkage.plain, grain=1 / pairs**2)

    def _nearest(self, a: int) -> list[int]:
        if a not in self._partners:
            self._partners[a] = self._lowest(self._matrix[a, a:], partial(self._key, a))[:2]
        return self._partners[a]

    def closest(self) -> Iterator[tuple[int, int]]:
        """The closest pair, and then some that tie with it."""
        firsts = self._lowest(self._least, lambda a: self._key(a, self._nearest(a)[0]))
        return ((a, a + gap) for a in firsts for gap in self._nearest(a))

    def merge(self, a: int, b: int) -> None:
        matrix, sizes, least = self._matrix, self._sizes, self._least
        new = updated(self.linkage.name, matrix[a], matrix[b], matrix[a, b], int(sizes[a]), int(sizes[b]), sizes)
        new[[a, b]] = np.inf
        reach = least * (1 + CLOSE) + self.linkage.space.blur
        touched = np.isfinite(least) & (matrix[b] <= reach)
        touched[:a] |= np.isfinite(least[:a]) & (np.minimum(matrix[a], new)[:a] <= reach[:a])
        touched[b:], touched[a] = False, True
        matrix[a] = matrix[:, a] = new
        matrix[b] = matrix[:, b] = least[b] = np.inf
        for row in np.flatnonzero(touched).tolist():
            least[row] = matrix[row, row:].min()
            self._partners.pop(row, None)
        sizes[a], sizes[b] = sizes[a] + sizes[b], 1
        self.clusters[a] = self.clusters[a].with_(self.clusters.pop(b), self.linkage.name == "weighted")
