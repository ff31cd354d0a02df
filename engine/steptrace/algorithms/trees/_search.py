"""Finds the candidate splits of any rows of one table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import add, sub
from typing import Any, Literal

import numpy as np
from pydantic import Field

from steptrace.algorithms.common.impurity import entropy
from steptrace.algorithms.trees._criteria import Criterion, Tally, gain, gain_ratio, weighted
from steptrace.algorithms.trees._splits import Candidates, Contest, Split, best_of, groupings
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.fields import Fields
from steptrace.maths.functions import Array
from steptrace.maths.number import Number

MOST_VALUES = 100
"""Classes in the target, or values of a categorical feature."""


class SplitSettings(Fields):
    criterion: Literal["entropy", "gini", "gain-ratio", "variance", "std"] = Field(
        "entropy", description="How splits are scored. variance and std predict a number."
    )
    splits: Literal["multiway", "binary"] = Field(
        "multiway", description="Whether a categorical feature gets a branch for each value, or two in all."
    )

    @property
    def regresses(self) -> bool:
        return self.criterion in ("variance", "std")


class Search:
    def __init__(self, data: Dataset, settings: SplitSettings, smallest: int = 1) -> None:
        self.data, self.binary, self.smallest = data, settings.splits == "binary", smallest
        for column in (*data.features, data.target):
            categorical = not settings.regresses if column is data.target else not column.numeric
            if categorical and len(column.levels) > MOST_VALUES:
                way = (
                    'To predict a number, use "criterion": "variance"'
                    if column.numeric
                    else "If it names the rows, give it as id"
                )
                cause = f"has {len(column.levels):,} different values, past the limit of {MOST_VALUES}"
                raise InputError(
                    f"column {quoted(column.name)} {cause}. {way}", "criterion" if column.numeric else "data"
                )
        if settings.regresses:
            values, scale, decimal = data.target.integers or (data.target.numbers, 1, True)
            self.targets, self.criterion = values, Criterion(settings.criterion, (), scale, decimal)
        else:
            self.targets, self.criterion = data.target.codes, Criterion(settings.criterion, data.classes)
        self.numeric = [column for column in data.features if column.numeric]

    def tally(self, rows: Sequence[int]) -> Tally:
        values: list[Any] = list(map(self.targets.__getitem__, rows))
        if self.criterion.classes:
            return tuple(map(values.count, range(len(self.criterion.classes))))
        return len(values), sum(values), sum([value * value for value in values])

    @cached_property
    def _floats(self) -> tuple[Array, Array]:
        """A row of values for each numeric feature, and the targets."""
        targets = np.array(self.targets) if self.criterion.classes else self.data.target.floats
        return np.array([column.floats for column in self.numeric]), targets

    def parts(self, split: Split, rows: Sequence[int]) -> list[list[int]]:
        column = next(column for column in self.data.features if column.name == split.feature)
        if split.threshold is None:
            cells = column.cells
            return [[row for row in rows if cells[row] in group] for group in split.groups]
        ordered = np.array(rows)[column.floats[rows].argsort(kind="stable")].tolist()
        left = self.criterion.size(split.children[0])
        return [ordered[:left], ordered[left:]]

    def contest(self, rows: Sequence[int], tally: Tally, impurity: Number, features: Sequence[Column]) -> Contest:
        found: dict[str, Candidates | None] = (
            dict(self._thresholds(rows, tally, impurity)) if self.numeric and len(rows) > 1 else {}
        )
        for column in features:
            if not column.numeric:
                by_value: dict[str, list[int]] = {value: [] for value in column.levels}
                for row in rows:
                    by_value[column.cells[row]].append(row)
                tallies = {value: self.tally(own) for value, own in by_value.items()}
                found[column.name] = groupings(
                    column.name, tallies, self.criterion, impurity, self.binary, self.smallest
                )
        candidates = [each for column in features if (each := found.get(column.name))]
        return Contest(
            self.criterion,
            tally,
            impurity,
            candidates,
            [column.name for column in features if not found.get(column.name)],
        )

    def _thresholds(self, rows: Sequence[int], tally: Tally, impurity: Number) -> dict[str, "Thresholds"]:
        """Scores every cut of every numeric feature at once, in floats."""
        values, targets = self._floats
        here, size = np.array(rows), len(rows)
        values = values[:, here]
        order = here[values.argsort(axis=1, kind="stable")]
        values.sort(axis=1)
        below = np.arange(1.0, size)
        sizes = np.array([below, size - below])[:, None]
        ordered = targets[order]
        if self.criterion.classes:
            present = [place for place, count in enumerate(tally) if count]
            running = (ordered == np.array(present)[:, None, None]).cumsum(axis=2)
        else:
            centred = ordered - ordered[0].mean()
            running = np.array([centred, centred**2]).cumsum(axis=2)
        left = running[:, None, :, :-1]
        means = np.concatenate([left, running[:, None, :, -1:] - left], axis=1) / sizes
        if self.criterion.classes:
            sides = self.criterion.of_shares(list(means))
        else:
            sides = self.criterion.of_variance(np.maximum(means[1] - means[0] ** 2, 0))
        shares = list(sizes / size)
        scores = gain(impurity.f + 0 * below, weighted(shares, list(sides)))
        if self.criterion.name == "gain-ratio":
            scores = gain_ratio(scores, entropy(shares, 2))
        scores[values[:, 1:] == values[:, :-1]] = -np.inf
        if self.smallest > 1:
            scores[:, (sizes < self.smallest).any(axis=(0, 1))] = -np.inf
        return {
            column.name: Thresholds(column.name, best, self, column, order[place], scores[place], tally, impurity)
            for place, (column, best) in enumerate(zip(self.numeric, scores.max(axis=1).tolist(), strict=True))
            if best > -np.inf
        }


@dataclass(eq=False)
class Thresholds:
    """The cuts of a numeric feature. `scores[i]` is for the cut after the row `order[i]`."""

    feature: str
    estimate: float
    search: Search
    column: Column
    order: Array
    scores: Array
    tally: Tally
    before: Number

    @property
    def count(self) -> int:
        return int(np.isfinite(self.scores).sum())

    def _splits(self, places: Sequence[int]) -> list[Split]:
        rows, splits, done = self.order.tolist(), [], 0
        left = (0,) * len(self.tally)
        for place in places:
            left = tuple(map(add, left, self.search.tally(rows[done : place + 1])))
            done = place + 1
            low, high = self.column.number(rows[place]), self.column.number(rows[done])
            middle = ((low + high) / 2).as_decimal(low.decimal or high.decimal or low.d == high.d == 1)
            children = left, tuple(map(sub, self.tally, left))
            splits.append(Split(self.feature, middle, (), children, self.search.criterion, self.before))
        return splits

    @cached_property
    def leaders(self) -> Sequence[Split]:
        return best_of(self._splits((self.scores >= self.estimate - 1e-7 * self.before.f).nonzero()[0].tolist()))

    def notable(self, most: int) -> Sequence[Split]:
        best = (-self.scores.round(12)).argsort(kind="stable")[: min(most, self.count)]
        return self._splits(sorted(best.tolist()))
