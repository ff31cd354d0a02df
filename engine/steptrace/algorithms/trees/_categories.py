"""The splits on categorical features. Floats score those of many nodes at once, and the best are rechecked exactly."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import inf

import numpy as np

from steptrace.algorithms.trees import _floats
from steptrace.algorithms.trees._criteria import Criterion, Rows, Tally
from steptrace.algorithms.trees._floats import Level
from steptrace.algorithms.trees._splits import MOST_SUBSET_VALUES, Groupings, Split, can_order, groupings, subsets
from steptrace.inputs.column import Column
from steptrace.maths.functions import Array

_FEW_SPLITS = 16
"""Up to this many in a level, exact numbers are the quicker."""


@cache
def _members(values: int) -> Array:
    return np.array([[value in side for side in subsets(values)] for value in range(values)], dtype=float)


@dataclass(frozen=True, eq=False)
class Sorter:
    """Sorts the rows of one table by their categories."""

    criterion: Criterion
    tally: Callable[[Rows], Tally]
    binary: bool
    smallest: int

    def exactly(self, column: Column, rows: Rows, only: Sequence[int] | None = None) -> Groupings | None:
        by_code: dict[int, list[int]] = {}
        for row in map(int, rows):
            by_code.setdefault(column.codes[row], []).append(row)
        codes, none = sorted(by_code) if self.binary else range(len(column.levels)), self.tally(())
        tallies = {column.levels[code]: self.tally(by_code[code]) if code in by_code else none for code in codes}
        return groupings(column.name, tallies, self.criterion, self.binary, self.smallest, only)

    def worth_screening(self, column: Column, nodes: int) -> bool:
        return nodes * (2 ** (len(column.levels) - 1) if self.binary else 1) > _FEW_SPLITS

    def screened(self, columns: Sequence[Column], level: Level) -> Sequence[Mapping[str, Screened | None]]:
        """For each node, None where a feature has no split. One that floats cannot score is left out."""
        found: list[dict[str, Screened | None]] = [{} for _ in level.nodes]
        for column in columns:
            for nodes, totals, counts in self._by_values(column, level):
                values = len(counts)
                if values == 1:
                    for node in nodes.tolist():
                        found[node][column.name] = None
                    continue
                if self.binary:
                    if values > MOST_SUBSET_VALUES and (self.smallest > 1 or not can_order(self.criterion)):
                        continue
                    totals, counts = _halved(totals, counts)
                else:
                    totals, counts = totals[..., None], counts[..., None]
                scores = level.scores(totals, counts, nodes[:, None])
                scores[counts.min(axis=0) < self.smallest] = -inf
                for node, own, best in zip(nodes.tolist(), scores, scores.max(axis=1).tolist(), strict=True):
                    made = Screened(column.name, best, level.blurs[node], self, column, level.nodes[node], own, values)
                    found[node][column.name] = made if best > -inf else None
        return found

    def _by_values(self, column: Column, level: Level) -> Iterator[tuple[Array, Array, Array]]:
        """Batches of nodes that have equally many values, with each value's totals and count: [part,] value, node."""
        keys = level.owner * len(column.levels) + column.code_array.take(level.rows)
        keys, cells, counts = np.unique(keys, return_inverse=True, return_counts=True)
        totals = np.array([np.bincount(cells, part) for part in level.row_parts])
        present = np.bincount(keys // len(column.levels))
        firsts = present.cumsum() - present
        for values in np.unique(present).tolist():
            alike = (present == values).nonzero()[0]
            branches = 2 ** min(values, MOST_SUBSET_VALUES) if self.binary else values
            size = max(1, _floats.MOST_TOTALS // (len(totals) * branches))
            for start in range(0, len(alike), size):
                nodes = alike[start : start + size]
                places = firsts[nodes] + np.arange(values)[:, None]
                yield nodes, totals[:, places], counts[places]


def _halved(totals: Array, counts: Array) -> tuple[Array, Array]:
    """The two sides of each parting that can be best: [part,] side, node, parting."""
    cells = np.concatenate([counts[None], totals]).swapaxes(1, 2)
    if len(counts) <= MOST_SUBSET_VALUES:
        left = cells @ _members(len(counts))
    else:
        left = np.take_along_axis(cells, (cells[1] / cells[0]).argsort()[None], axis=2).cumsum(axis=2)[..., :-1]
    sides = np.stack([left, cells.sum(axis=2, keepdims=True) - left], axis=1)
    return sides[1:], sides[0]


@dataclass(eq=False)
class Screened:
    """The splits of one feature at one node, which are made only when they are asked for."""

    feature: str
    estimate: float
    blur: float
    sorter: Sorter
    column: Column
    rows: Rows
    scores: Array
    values: int

    @property
    def smallest(self) -> int:
        return self.sorter.smallest

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.scores > -inf))

    def _reaching(self, score: float) -> Groupings:
        """At least the splits that score this much."""
        near = (self.scores >= score - self.blur).nonzero()[0].tolist()
        made = self.sorter.exactly(self.column, self.rows, near if self.values <= MOST_SUBSET_VALUES else None)
        assert made is not None
        return made

    @cached_property
    def leaders(self) -> Sequence[Split]:
        return self._reaching(self.estimate).leaders

    def notable(self, most: int) -> Sequence[Split]:
        return self._reaching(np.sort(self.scores)[-most:][0]).notable(most)
