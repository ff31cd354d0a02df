"""The two halves of a round."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.clustering._choosing import grouped
from steptrace.algorithms.clustering._coordinates import Coordinates
from steptrace.algorithms.common.distance import Metric
from steptrace.errors import InputError
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import Number


@dataclass(frozen=True, eq=False)
class Assignment:
    centres: Matrix
    owners: Array
    ties: dict[int, list[int]]
    """For each row that has several nearest centres, those centres."""

    @cached_property
    def groups(self) -> list[Array]:
        return grouped(self.owners, len(self.centres))


def _nearest(point: Vector, centres: Matrix, candidates: list[int], metric: Metric) -> list[int]:
    keys: list[Number] = [metric.key(point, centres[each]) for each in candidates]
    least = min(keys)
    return [each for each, key in zip(candidates, keys, strict=True) if key == least]


def assign(points: Coordinates, centres: Matrix, metric: Metric) -> Assignment:
    """Floats settle the clear cases, and the close ones are decided exactly."""
    if metric.name == "cosine":
        if not all(map(any, centres)):
            raise InputError("a centre lies at the origin, so it has no direction and no cosine distance", "metric")
        blur: float | Array = 1e-12
        rows, places = points.data.floats.T, np.array(centres, dtype=float)
    else:
        rows = points.floats
        places = np.array([[(x - o).f for x, o in zip(centre, points.origin, strict=True)] for centre in centres])
        blur = points.blur
    rough = Metric("euclidean") if metric.name == "squared-euclidean" else metric
    distances = rough.distance(rough.key(list(rows), list(places.T[:, :, None])))
    if not np.isfinite(distances).all():
        raise InputError("the distances overflow: use a smaller p, or scale the features", "p")
    close = distances <= distances.min(axis=0) * (1 + 1e-9) + blur
    owners, ties = close.argmax(axis=0), {}
    known: dict[tuple[object, ...], list[int]] = {}
    for row in np.flatnonzero(close.sum(axis=0) > 1).tolist():
        cells = tuple([column.cells[row] for column in points.original.features])
        if cells not in known:
            known[cells] = _nearest(points.point(row), centres, np.flatnonzero(close[:, row]).tolist(), metric)
        owners[row] = known[cells][0]
        if len(known[cells]) > 1:
            ties[row] = known[cells]
    return Assignment(centres, owners, ties)


@formula
def means(points: Coordinates, groups: Sequence[Array], old: Matrix) -> Matrix:
    """An empty cluster keeps its centre."""
    return tuple([points.mean(rows) if len(rows) else centre for rows, centre in zip(groups, old, strict=True)])
