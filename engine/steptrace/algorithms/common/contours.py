"""Lines of equal height, by marching squares."""

from collections.abc import Iterator

import numpy as np

from steptrace.maths.functions import Array


def contours(heights: Array, level: float) -> Iterator[Array]:
    """Each line as rows of (row, column), in fractions of the grid's cells."""
    width = heights.shape[1]
    above, known = heights > level, np.isfinite(heights)
    count = above[:-1, :-1].astype(int) + above[1:, :-1] + above[:-1, 1:] + above[1:, 1:]
    crossed = (count % 4 > 0) & known[:-1, :-1] & known[1:, :-1] & known[:-1, 1:] & known[1:, 1:]
    high = above.ravel().tolist()
    # An edge is its higher corner and then its lower one. A line enters each cell by one edge and leaves by another.
    onward: dict[tuple[int, int], tuple[int, int]] = {}
    for row, column in np.argwhere(crossed).tolist():
        a = row * width + column
        sides = ((a, a + 1), (a + 1, a + width + 1), (a + width + 1, a + width), (a + width, a))
        entries = [(p, q) for p, q in sides if high[p] > high[q]]
        exits = [(q, p) for p, q in sides if high[q] > high[p]]
        onward.update(zip(entries, exits, strict=True))
    flat = heights.ravel()
    for edge in [*sorted(onward.keys() - set(onward.values())), *onward]:
        chain = [edge]
        while chain[-1] in onward:
            chain.append(onward.pop(chain[-1]))
        if len(chain) > 1:
            top, bottom = np.array(chain).T
            share = (flat[top] - level) / (flat[top] - flat[bottom])
            starts, ends = np.array(np.divmod(top, width)), np.array(np.divmod(bottom, width))
            yield (starts + share * (ends - starts)).T
