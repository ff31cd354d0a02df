"""Finds the candidate splits of any rows of one table."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal

import numpy as np
from pydantic import Field

from steptrace.algorithms.trees._categories import Sorter
from steptrace.algorithms.trees._criteria import Criterion, Rows, Tally
from steptrace.algorithms.trees._floats import Level
from steptrace.algorithms.trees._splits import MOST_SUBSET_VALUES, Candidates, Contest, Split
from steptrace.algorithms.trees._thresholds import Ruler, batches
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.fields import Fields
from steptrace.maths.functions import Array

MOST_VALUES = 100
"""Classes in the target, or values of a categorical feature."""
type Screening = Mapping[str, Candidates | None]
"""What floats have found at one node, by feature."""


class SplitSettings(Fields):
    criterion: Literal["entropy", "gini", "gain-ratio", "variance", "std"] = Field(
        "entropy", description="How splits are scored. variance and std predict a number."
    )
    splits: Literal["multiway", "binary"] = Field(
        "multiway",
        description=(
            "Whether a categorical feature gets a branch for each value, or two in all. With std, or 3 or more classes,"
            f" binary takes at most {MOST_SUBSET_VALUES} values."
        ),
    )

    @property
    def regresses(self) -> bool:
        return self.criterion in ("variance", "std")


def _tally(targets: Array, classes: int, rows: Rows) -> Tally:
    if classes:
        return tuple(np.bincount(targets.take(rows), minlength=classes).tolist())
    values = targets.take(rows).tolist()
    return len(values), sum(values), sum([value * value for value in values])


class Search:
    def __init__(self, data: Dataset, settings: SplitSettings, smallest: int = 1) -> None:
        self.data = data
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
            self.targets, self.criterion = (
                np.array(values, dtype=object),
                Criterion(settings.criterion, (), scale, decimal),
            )
        else:
            self.targets, self.criterion = data.target.code_array, Criterion(settings.criterion, data.classes)
        self.tally = partial(_tally, self.targets, len(self.criterion.classes))
        numeric = [column for column in data.features if column.numeric]
        self._floats = data.target.floats if settings.regresses else self.targets
        self.rulers = [Ruler(batch, self.criterion, self.tally, smallest) for batch in batches(numeric, self.criterion)]
        self.sorter = Sorter(self.criterion, self.tally, settings.splits == "binary", smallest)

    def parts(self, split: Split, rows: Rows) -> Sequence[Rows]:
        if split.at:
            return split.at.rows[: split.at.left], split.at.rows[split.at.left :]
        cells = next(column.cells for column in self.data.features if column.name == split.feature)
        parts: list[list[int]] = [[] for _ in split.groups]
        part_of = {value: part for part, group in zip(parts, split.groups, strict=True) for value in group}
        for row in map(int, rows):
            part_of[cells[row]].append(row)
        return parts

    def to_screen(self, nodes: int) -> Sequence[Column]:
        return [c for c in self.data.features if not c.numeric and self.sorter.worth_screening(c, nodes)]

    def screen(self, nodes: Sequence[Rows], tallies: Sequence[Tally]) -> Sequence[Screening]:
        found: list[dict[str, Candidates | None]] = [{} for _ in nodes]
        categorical = self.to_screen(len(nodes))
        if self.rulers or categorical:
            level = Level(nodes, tallies, self._floats, self.criterion)
            passes: list[Sequence[Screening]] = [ruler.thresholds(level) for ruler in self.rulers]
            passes.append(self.sorter.screened(categorical, level))
            for each in passes:
                for own, more in zip(found, each, strict=True):
                    own.update(more)
        return found

    def contest(self, rows: Rows, tally: Tally, features: Sequence[Column], screening: Screening) -> Contest:
        candidates, idle = [], []
        for column in features:
            known = column.numeric or column.name in screening
            if found := screening.get(column.name) if known else self.sorter.exactly(column, rows):
                candidates.append(found)
            else:
                idle.append(column.name)
        return Contest(self.criterion, tally, candidates, idle)

    def at_root(self) -> Contest:
        rows = np.arange(len(self.data))
        tally = self.tally(rows)
        return self.contest(rows, tally, self.data.features, self.screen([rows], [tally])[0])
