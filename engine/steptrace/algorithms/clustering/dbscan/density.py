"""Neighbourhoods, and how a cluster spreads through them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from steptrace.algorithms.clustering._space import Space
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array
from steptrace.maths.number import Number


class Wave(NamedTuple):
    sources: Array
    """The core rows that reach out."""
    reached: Array


@formula
def neighbourhoods(space: Space, eps: Number) -> tuple[Array, Array]:
    return space.within(eps)


@dataclass(frozen=True, eq=False)
class Density:
    space: Space
    eps: Number
    min_points: int
    near: Array
    edge: Array
    """The pairs that are exactly eps apart."""

    @cached_property
    def counts(self) -> Array:
        return np.asarray(np.count_nonzero(self.near, axis=1))

    @cached_property
    def core(self) -> Array:
        return self.counts >= self.min_points

    def spread(self, seed: int, free: Array) -> list[Wave]:
        """Claims from `free` all that the seed can reach."""
        sources, waves = np.array([seed]), list[Wave]()
        free[seed] = False
        while len(sources):
            reached = np.flatnonzero(self.near[sources].any(axis=0) & free)
            free[reached] = False
            waves.append(Wave(sources, reached))
            sources = reached[self.core[reached]]
        return waves


def members_of(waves: list[Wave]) -> Array:
    return np.sort(np.concatenate([waves[0].sources, *[wave.reached for wave in waves]]))
