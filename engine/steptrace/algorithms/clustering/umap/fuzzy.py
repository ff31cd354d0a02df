"""The arithmetic of UMAP."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from steptrace.algorithms.clustering._neighbours import FAINTEST, bisect, squared_gaps
from steptrace.algorithms.clustering._space import Space
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, V, exp, total

NEGATIVES = 5
"""How many random rows push a row away each time that one of its edges pulls."""
SOFTENING = 0.001
_BLOCK = 10_000
"""Pairs worked at once: few enough to stay in the processor's cache."""
CLIP = 4


@formula
def membership(distance: V, rho: V, sigma: V) -> V:
    return exp(-((distance - rho) / sigma))


@formula
def union(there: V, back: V) -> V:
    return there + back - there * back


def closeness(squared: V, a: V | float, b: V | float) -> V:
    return 1 / (1 + a * squared**b)


def force(weight: V, repulsion: V, squared: V, q: V, b: V | float) -> V:
    """What multiplies yᵢ − yⱼ in the gradient of the loss, but for the softening that keeps a push finite."""
    return 2 * b * (weight * (1 - q) / squared - repulsion * q / (squared + SOFTENING))


def _nearest(space: Space, row: int, count: int) -> list[int]:
    """Equally distant rows keep their order."""
    distances = space.floats[row].copy()
    distances[row] = np.inf
    found: list[int] = []
    while len(found) < count:
        level = space.lowest(distances, partial(space.key, row), plain=True)
        found += level
        distances[level] = np.inf
    return found[:count]


@dataclass(frozen=True, eq=False)
class Graph:
    neighbours: Array
    rhos: Array
    sigmas: Array
    directed: Array
    weights: Array

    @cached_property
    def repulsions(self) -> Array:
        """How hard negative sampling pushes each pair, on average, for each unit of pull."""
        degrees = self.weights.sum(axis=1)
        found: Array = NEGATIVES * (degrees[:, None] + degrees) / (4 * len(degrees))
        np.fill_diagonal(found, 0)
        return found


def fuzzy_graph(space: Space, k: int) -> Graph:
    neighbours = np.array([_nearest(space, row, k - 1) for row in range(len(space))])
    distances = np.take_along_axis(space.floats, neighbours, axis=1)
    rhos = np.where(distances.any(axis=1), distances.min(axis=1, where=distances > 0, initial=np.inf), 0)
    means = distances.sum(axis=1) / k
    floor = np.where(rhos > 0, means, means.mean() or 1) / 1000
    beyond = np.where(distances > rhos[:, None] * (1 + 1e-13), distances, rhos[:, None])

    def strengths(sigmas: Array) -> Array:
        return membership(beyond, rhos[:, None], sigmas[:, None])

    sigmas = bisect(lambda sigmas: strengths(sigmas).sum(axis=1), np.log2(k) - 1e-14, floor, floor * 1e9)
    directed = np.zeros_like(space.floats)
    np.put_along_axis(directed, neighbours, strengths(sigmas), axis=1)
    directed[directed < FAINTEST] = 0
    return Graph(neighbours, rhos, sigmas, directed, union(directed, directed.T))


@lru_cache(maxsize=32)
def curve_for(min_dist: float) -> tuple[float, float]:
    """The a and b that best fit a curve which is 1 up to `min_dist` and then decays, by Gauss and Newton's method."""
    x = np.linspace(0, 3, 300)[1:]
    wanted, a, b = np.exp(-np.maximum(x - min_dist, 0)), 1.0, 1.0
    for _ in range(40):
        q = closeness(x**2, a, b)
        slopes = -(q * (1 - q))[:, None] * np.column_stack([np.ones_like(x), 2 * np.log(x)])
        step = np.linalg.solve(slopes.T @ slopes, slopes.T @ (wanted - q))
        a, b = a * float(np.exp(step[0])), b + float(step[1])
    return a, b


def gradient(graph: Graph, places: Array, a: float, b: float) -> Array:
    """Each pair's part is clipped, so that no near miss throws a row across the map."""
    found, axes, stride = np.empty_like(places), places.T.copy(), _BLOCK // len(places) + 1
    for start in range(0, len(places), stride):
        rows = slice(start, start + stride)
        gaps = [axis[rows, None] - axis for axis in axes]
        squared = total([gap**2 for gap in gaps])
        apart = np.where(squared > 0, squared, 1)
        forces = force(graph.weights[rows], graph.repulsions[rows], apart, closeness(apart, a, b), b)
        found[rows] = np.column_stack([np.clip(forces * gap, -CLIP, CLIP).sum(axis=1) for gap in gaps])
    return found


def loss(graph: Graph, places: Array, a: float, b: float) -> float:
    q = closeness(squared_gaps(places), a, b)
    return float(-(graph.weights * np.log(q) + graph.repulsions * np.log(np.maximum(1 - q, 1e-4))).sum() / 2)
