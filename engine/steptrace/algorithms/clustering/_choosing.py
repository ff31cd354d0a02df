"""Starting points drawn from a seed, and the rows of each cluster."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from steptrace.maths.functions import Array

Clusters = tuple[tuple[str, ...], ...]
SEEDING = "drawn from the seed by k-means++, which favours those far from the ones already chosen"
_TRIES = 4


def spread_out(size: int, k: int, seed: int, reach: Callable[[int], Array]) -> list[int]:
    """Greedy k-means++. `reach(row)` is what it would cost each row to be served by that one."""
    random = Random(seed)
    chosen = [random.randrange(size)]
    costs = reach(chosen[0])
    while len(chosen) < k:
        running = np.cumsum(costs)
        if not 0 < running[-1] < np.inf:
            return chosen + [row for row in range(size) if row not in chosen][: k - len(chosen)]
        drawn = np.searchsorted(running, [random.random() * running[-1] for _ in range(_TRIES)], side="right").tolist()
        after = [np.minimum(costs, reach(row)) for row in drawn]
        sums = np.sum(after, axis=1)
        best = int(np.argmax(sums <= sums.min() * (1 + 1e-9)))
        chosen.append(drawn[best])
        costs = after[best]
        costs[drawn[best]] = 0
    return chosen


def grouped(owners: Array, k: int) -> list[Array]:
    return [(owners == cluster).nonzero()[0] for cluster in range(k)]


def by_name(names: Sequence[str], groups: Sequence[Sequence[int] | Array]) -> Clusters:
    return tuple([tuple([names[row] for row in np.asarray(rows, dtype=int).tolist()]) for rows in groups])
