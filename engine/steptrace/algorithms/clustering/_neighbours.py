"""The arithmetic that t-SNE and UMAP share, for every row at once."""

from collections.abc import Callable

import numpy as np

from steptrace.maths.functions import Array

FAINTEST = 1e-300
"""Below this, floats lose their digits, so an affinity is written as 0."""


def bisect(rising: Callable[[Array], Array], target: float, low: Array, high: Array) -> Array:
    """For each row at once, the positive number between the bounds at which a rising function meets the target."""
    for _ in range(56):
        middle = np.sqrt(low) * np.sqrt(high)
        over = rising(middle) > target
        low, high = np.where(over, low, middle), np.where(over, middle, high)
    return low


def squared_gaps(places: Array) -> Array:
    found: Array = sum((axis[:, None] - axis) ** 2 for axis in places.T)  # type: ignore[assignment]
    return found


def nearest_of(distances: Array) -> Array:
    found: Array = (distances + np.diag(np.full(len(distances), np.inf))).argmin(axis=1)
    return found
