"""What a set of medoids costs, and what each swap would."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from steptrace.algorithms.clustering._choosing import grouped
from steptrace.algorithms.clustering._space import CLOSE, Space
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, total
from steptrace.maths.number import Number


@formula
def cluster_cost(space: Space, members: Array, medoid: int) -> Number:
    return space.total(members, [medoid])


@dataclass(frozen=True, eq=False)
class Choice:
    space: Space
    medoids: tuple[int, ...]

    def _key(self, row: int, place: int) -> Number:
        return self.space.key(row, self.medoids[place])

    @cached_property
    def _nearest(self) -> tuple[Array, dict[int, list[int]]]:
        distances = self.space.floats[list(self.medoids)]
        close = distances <= distances.min(axis=0) * (1 + CLOSE) + self.space.blur
        owners, ties = close.argmax(axis=0), {}
        for row in np.flatnonzero(close.sum(axis=0) > 1).tolist():
            level = self.space.lowest(distances[:, row], partial(self._key, row), plain=True)
            owners[row] = level[0]
            if len(level) > 1 and row not in self.medoids:
                ties[row] = level
        owners[list(self.medoids)] = range(len(self.medoids))
        return owners, ties

    @property
    def owners(self) -> Array:
        return self._nearest[0]

    @property
    def ties(self) -> dict[int, list[int]]:
        return self._nearest[1]

    @cached_property
    def groups(self) -> list[Array]:
        return grouped(self.owners, len(self.medoids))

    @cached_property
    def costs(self) -> list[Number]:
        return [cluster_cost(self.space, *each) for each in zip(self.groups, self.medoids, strict=True)]

    @cached_property
    def cost(self) -> Number:
        return total(self.costs)

    def swapped(self, place: int, row: int) -> Choice:
        return Choice(self.space, (*self.medoids[:place], row, *self.medoids[place + 1 :]))

    @cached_property
    def swap_costs(self) -> Array:
        """For each medoid and each row, the cost if that row took its place. It is infinite for other medoids."""
        distances, k = self.space.floats, len(self.medoids)
        ranked = np.sort(np.vstack([distances[list(self.medoids)], np.full(len(distances), np.inf)]), axis=0)
        # A row's distance changes to the newcomer's if that is nearer, or to its second choice if it loses its medoid.
        staying = np.array([np.minimum(distances[rows], ranked[0, rows, None]).sum(axis=0) for rows in self.groups])
        losing = np.array([np.minimum(distances[rows], ranked[1, rows, None]).sum(axis=0) for rows in self.groups])
        found: Array = (1 - np.eye(k)) @ staying + losing
        found[:, list(self.medoids)] = np.inf
        return found

    def best_swaps(self) -> list[tuple[int, int]]:
        """Each cheapest swap, as a medoid's place and a row. Of free rows at one place, only the first is tried."""
        size, twins = len(self.space), self.space.twins
        tried = list({twins[row]: row for row in reversed(range(size)) if row not in self.medoids}.values())
        if not tried:
            return []
        costs = np.where(np.isin(np.arange(size), tried), self.swap_costs, np.inf).ravel()
        level = self.space.lowest(
            costs, lambda place: self.swapped(*divmod(place, size)).cost, plain=not self.cost, grain=1
        )
        return [divmod(place, size) for place in level]
