"""The arithmetic of t-SNE."""

from typing import Any

import numpy as np

from steptrace.algorithms.clustering._neighbours import FAINTEST, bisect, squared_gaps
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, V, exp, plogp


def bell(squared: V, sigma: V) -> V:
    return exp(-(squared / (2 * sigma**2)))


@formula
def joint(there: V, back: V, size: int) -> V:
    return (there + back) / (2 * size)


@formula
def heavy_tail(squared: V) -> V:
    return 1 / (1 + squared)


def pull(p: V, q: V, weight: Any) -> V:
    """What multiplies yᵢ − yⱼ in the gradient."""
    found: V = 4 * (p - q) * weight
    return found


def conditionals(distances: Array, perplexity: float) -> tuple[Array, Array]:
    """Each row's σ, and its p(j | i). Measuring from the nearest row changes no share, and stops underflow."""
    others = ~np.eye(len(distances), dtype=bool)
    squared = distances**2
    nearest = squared.min(axis=1, where=others, initial=np.inf, keepdims=True)
    beyond = np.where(squared > nearest * (1 + 1e-13), squared - nearest, 0)
    furthest = np.where(beyond.any(axis=1), beyond.max(axis=1), 1)
    least = np.minimum(beyond.min(axis=1, where=beyond > 0, initial=np.inf), furthest)

    def shares(sigmas: Array) -> Array:
        weights = bell(beyond, sigmas[:, None]) * others
        found: Array = weights / weights.sum(axis=1, keepdims=True)
        return found

    sigmas = bisect(
        lambda sigmas: -plogp(shares(sigmas), None).sum(axis=1),
        np.log(perplexity) + 1e-14,
        np.sqrt(least) / 40,
        np.sqrt(furthest) * 1e6,
    )
    found = shares(sigmas)
    return sigmas, np.where(found < FAINTEST, 0, found)


def weights_of(places: Array) -> Array:
    weights = heavy_tail(squared_gaps(places))
    np.fill_diagonal(weights, 0)
    return weights


def gradient(p: Array, places: Array) -> Array:
    weights = weights_of(places)
    pulls = pull(p, weights / weights.sum(), weights)
    found: Array = pulls.sum(axis=1, keepdims=True) * places - pulls @ places
    return found


def divergence(p: Array, places: Array) -> float:
    weights = weights_of(places)
    found = float((p[p > 0] * np.log(p[p > 0] * weights.sum() / weights[p > 0])).sum())
    return found if found > 1e-14 else 0
