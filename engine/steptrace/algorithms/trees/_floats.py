"""Scores in floats for all the nodes of a level at once. They only shortlist: the best are rechecked exactly."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from steptrace.algorithms.trees._criteria import Criterion, Rows, Tally, gain, gain_ratio, weighted
from steptrace.algorithms.trees._measures import entropy
from steptrace.maths.functions import Array

MOST_TOTALS = 250_000
"""How many floats to hold in one array."""


class Level:
    """The rows of some nodes, node after node."""

    def __init__(self, nodes: Sequence[Rows], tallies: Sequence[Tally], targets: Array, criterion: Criterion) -> None:
        self.nodes, self.tallies, self.criterion = nodes, tallies, criterion
        self.ends = list(accumulate(map(len, nodes), initial=0))
        self.starts, self.sizes = np.array(self.ends[:-1]), np.array(list(map(len, nodes)))
        self.rows, self.owner = np.concatenate(nodes), np.arange(len(nodes)).repeat(self.sizes)
        self._targets = targets
        if criterion.classes:
            # Each node numbers only the classes that it has.
            self._numbers = np.array(tallies, dtype=bool).cumsum(axis=1)
        else:
            # Each node is put on its own scale, so that a narrow one is not lost in the totals of a wide one.
            own = targets.take(self.rows)
            self._centres = (np.add.reduceat(own, self.starts) / self.sizes)[self.owner]
            self._spreads = np.maximum(np.maximum.reduceat(abs(own - self._centres), self.starts), 1e-300)
        self.row_parts = self.parts(self.rows[None])[:, 0].astype(float)
        means = np.add.reduceat(self.row_parts, self.starts, axis=1) / self.sizes
        self._before = self._impurity(means, np.arange(len(nodes)))
        self.blurs: list[float] = (self._before * criterion.blur).tolist()

    def parts(self, order: Array) -> Array:
        """What each row adds to the totals that give an impurity. `order` has lines of the rows, node after node."""
        targets = self._targets.take(order)
        if self.criterion.classes:
            numbers = self._numbers
            classes = np.arange(1, numbers.max() + 1)[:, None, None]
            members: Array = numbers.take(self.owner * numbers.shape[1] + targets) == classes
            return members
        centred = (targets - self._centres) / self._spreads[self.owner]
        return np.array([centred, centred**2])

    def _impurity(self, means: Array, node: Array) -> Array:
        """From the means of the parts over some of a node's rows."""
        if self.criterion.classes:
            return self.criterion.of_shares(list(means))
        variances: Array = np.maximum(means[1] - means[0] ** 2, 0) * self._spreads[node] ** 2
        return self.criterion.of_variance(variances)

    def scores(self, totals: Array, counts: Array, node: Array) -> Array:
        """Of splits whose branches, along the first axis of `counts`, have these rows and totals of each part."""
        shares = list(counts / self.sizes[node])
        found = gain(self._before[node], weighted(shares, list(self._impurity(totals / counts, node))))
        return gain_ratio(found, entropy(shares, 2)) if self.criterion.name == "gain-ratio" else found
