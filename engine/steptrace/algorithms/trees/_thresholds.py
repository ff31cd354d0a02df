"""The cuts of numeric features. Floats score those of many nodes at once, and the best are rechecked exactly."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, starmap
from math import inf
from operator import add, sub

import numpy as np

from steptrace.algorithms.trees import _floats
from steptrace.algorithms.trees._criteria import Criterion, Rows, Tally
from steptrace.algorithms.trees._floats import Level
from steptrace.algorithms.trees._splits import Cut, Split, best_of
from steptrace.inputs.column import Column
from steptrace.maths.functions import Array


def batches(columns: Sequence[Column], criterion: Criterion) -> list[Sequence[Column]]:
    """A ruler holds a running total for each cell and class, so a large table takes several."""
    each = len(columns[0]) * max(len(criterion.classes), 2) if columns else 1
    size = max(1, _floats.MOST_TOTALS // each)
    return [columns[start : start + size] for start in range(0, len(columns), size)]


class Ruler:
    """Numeric features of a table, each sorted once."""

    def __init__(
        self, columns: Sequence[Column], criterion: Criterion, tally: Callable[[Rows], Tally], smallest: int
    ) -> None:
        self.columns, self.criterion, self.tally, self.smallest = columns, criterion, tally, smallest
        values = np.array([column.floats for column in columns])
        self._rows = values.argsort(axis=1, kind="stable")
        self._values = np.sort(values, axis=1)
        self._places = self._rows.argsort(axis=1) + np.arange(0, values.size, values.shape[1])[:, None]

    def thresholds(self, level: Level) -> list[dict[str, Thresholds]]:
        """For the rows of each node, the features that can cut them."""
        ends, starts, sizes, owner = level.ends, level.starts, level.sizes, level.owner
        apart = owner * self._rows.size
        places = self._places.take(level.rows, axis=1) + apart
        places.sort(axis=1)
        places -= apart
        # Each feature now has a line of all the rows: node after node, and in order of value within a node.
        order, values = self._rows.take(places), self._values.take(places)
        below = np.arange(1, ends[-1] + 1) - starts[owner]
        allowed = np.minimum(below, sizes[owner] - below) >= self.smallest
        line, cut = ((values[:, 1:] != values[:, :-1]) & allowed[:-1]).nonzero()

        running = _running(level.parts(order))
        node, first = owner[cut], line * (ends[-1] + 1)
        start, size = first + starts[node], sizes[node]
        sums = running.take(np.array([start, first + cut + 1, start + size]), axis=1)
        counts = np.array([below[cut], size - below[cut]])
        scores = np.full(order.shape, -inf)
        scores[line, cut] = level.scores(sums[:, 1:] - sums[:, :-1], counts, node)

        lines = list(zip(self.columns, order, scores, strict=True))
        bests, spans = np.maximum.reduceat(scores, starts, axis=1).T.tolist(), starmap(slice, pairwise(ends))
        return [
            {
                column.name: Thresholds(column.name, best, blur, self, column, rows, line, span, tally)
                for (column, rows, line), best in zip(lines, own, strict=True)
                if best > -inf
            }
            for own, blur, span, tally in zip(bests, level.blurs, spans, level.tallies, strict=True)
        ]


def _running(parts: Array) -> Array:
    """Each part's running totals along each line, from 0."""
    running = np.zeros((*parts.shape[:2], parts.shape[2] + 1))
    running[:, :, 1:] = parts
    return running.cumsum(axis=2).reshape(len(parts), -1)


@dataclass(eq=False, slots=True)
class Thresholds:
    """The cuts of one feature at one node. Within `span`, `scores[i]` is for the cut after the row `order[i]`."""

    feature: str
    estimate: float
    blur: float
    ruler: Ruler
    column: Column
    order: Array
    scores: Array
    span: slice
    tally: Tally
    _leaders: Sequence[Split] = field(default=(), init=False)

    @property
    def smallest(self) -> int:
        return self.ruler.smallest

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.scores[self.span] > -inf))

    def _splits(self, places: Sequence[int]) -> list[Split]:
        """Rows are counted from the nearer end, and each only once."""
        rows, tally, splits = self.order[self.span], self.ruler.tally, []
        done = places[0] + 1
        left = (
            tally(rows[:done]) if 2 * done < len(rows) else tuple(map(sub, self.tally, tally(rows[done:]), strict=True))
        )
        for place in places:
            if place >= done:
                left, done = tuple(map(add, left, tally(rows[done : place + 1]), strict=True)), place + 1
            children = left, tuple(map(sub, self.tally, left, strict=True))
            splits.append(
                Split(self.feature, Cut(self.column, rows, done), (), children, self.ruler.criterion, self.tally)
            )
        return splits

    @property
    def leaders(self) -> Sequence[Split]:
        if not self._leaders:
            near = self.scores[self.span] >= self.estimate - self.blur
            self._leaders = best_of(self._splits(near.nonzero()[0].tolist()))
        return self._leaders

    def notable(self, most: int) -> Sequence[Split]:
        scores = self.scores[self.span]
        places = (scores > -inf).nonzero()[0]
        if len(places) > most:
            places = places[(-scores[places].round(12)).argsort(kind="stable")[:most]]
        return self._splits(sorted(places.tolist()))
