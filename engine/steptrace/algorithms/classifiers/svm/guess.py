"""Quick guesses, in floats, at which multipliers are free and which are held at C."""

import numpy as np

from steptrace.algorithms.common.effort import spend
from steptrace.maths.functions import Array

type Guess = tuple[list[int], list[int]]


def interior_point(x: Array, y: Array, c: float) -> Guess:
    """For a linear soft margin. Each Newton step solves one equation per feature, however many rows there are."""
    size, width = x.shape
    signed = np.vstack([x.T * y * np.sqrt(c), y])
    ridge = np.diag([1.0] * width + [0.0])
    # The rows are α/C and 1 − α/C, and then the price of keeping each of those above 0.
    state = np.ones((4, size))
    state[:2] = 0.5
    share, room, low, high = state
    change, model, length = np.empty_like(state), np.zeros(width + 1), 0.0
    for _ in range(60):
        gap = (share @ low + room @ high) / (2 * size)
        if not gap > 1e-9:
            break
        spend(60 + size * (10 + width) / 100)
        inverse = 1 / state[:2]
        aims, prices = gap * (0.05 if length > 0.6 else 0.3) * inverse, state[2:] * inverse
        ease = 1 / (prices[0] + prices[1])
        wanted, eased = 1 - model @ signed + aims[0] - aims[1], signed * ease
        step = np.linalg.solve(eased @ signed.T + ridge, eased @ wanted + signed @ share - ridge @ model)
        change[0] = (wanted - step @ signed) * ease
        change[1] = -change[0]
        change[2:] = aims - state[2:] - prices * change[:2]
        length = 0.99 / max(0.99, -(change / state).min())
        state += length * change
        model += length * step
    held = room < high
    free = np.flatnonzero((share > low) & ~held)
    if len(free) and np.linalg.matrix_rank(np.column_stack([x[free], y[free] ** 2])) == len(free):
        return free.tolist(), np.flatnonzero(held).tolist()
    return [], np.flatnonzero(share > 0.5).tolist()


def pairwise(gram: Array, y: Array, c: float | None, moves: int, slack: float) -> Guess:
    """Sequential minimal optimisation, for at most so many moves, or until no score is more than `slack` out."""
    top = np.inf if c is None else c
    low, high = np.where(y > 0, 0, -top), np.where(y > 0, top, 0)
    signed, errors, own = np.zeros(len(y)), y.copy(), gram.diagonal()
    for _ in range(moves):
        i = int(np.where(signed < high, errors, -np.inf).argmax())
        gains = np.where(signed > low, np.maximum(errors[i] - errors, 0), 0)
        if gains.max() < slack:
            break
        spend(20 + len(y) / 80)
        curves = np.maximum(own[i] + own - 2 * gram[i], 1e-12)
        j = int((gains * gains / curves).argmax())
        length = min(gains[j] / curves[j], high[i] - signed[i], signed[j] - low[j])
        signed[i] += length
        signed[j] -= length
        errors -= length * (gram[i] - gram[j])
    held = np.abs(signed) >= top * (1 - 1e-12)
    free = np.flatnonzero((signed != 0) & ~held)
    repeated = np.triu(own[free] + own[free, None] - 2 * gram[free][:, free] < 2e-12, 1).any(axis=0)
    return free[~repeated].tolist(), np.flatnonzero(held).tolist()
