"""The table, with its gaps and the cells that fill them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from steptrace.algorithms.common.scatter import row_id, row_ids
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset
from steptrace.maths.words import listed, rows_word, spoken
from steptrace.trace.views import table
from steptrace.trace.views.picture import Frame


class Pool(NamedTuple):
    """The rows of one group that have a value, and those that are to be filled from them."""

    group: str | None
    donors: list[int]
    gaps: list[int]


@dataclass(frozen=True, eq=False)
class Scene:
    data: Dataset
    searched: Sequence[Column]
    by: Column | None
    gaps: Sequence[int]

    @property
    def column(self) -> Column:
        return self.searched[0]

    def called(self, places: Sequence[int]) -> str:
        return f"{rows_word(len(places))} {listed([self.data.names[row] for row in places])}"

    def within(self, pool: Pool) -> str:
        return "" if pool.group is None else f" where {self.by} is {spoken(pool.group)}"

    @cached_property
    def shown(self) -> list[int]:
        """Of a long table, the first gaps and the first rows."""
        return sorted(
            list(dict.fromkeys([*self.gaps[: table.MOST_ROWS // 2], *range(len(self.data))]))[: table.MOST_ROWS]
        )

    @cached_property
    def columns(self) -> list[Column]:
        """The groups first and the gaps last."""
        first = [] if self.by is None or self.by in self.searched else [self.by]
        last = self.searched[: table.MOST_COLUMNS - 2]
        others = [each for each in self.data.features if each not in (*self.searched, self.by)]
        return [*first, *others[: table.MOST_COLUMNS - 2 - len(last)], *last]

    @cached_property
    def table(self) -> table.Table:
        data = self.data
        lines = [
            table.row(row_id(data, row), [data.names[row], *(each.text(row) for each in self.columns)])
            for row in self.shown
        ]
        whole = len(lines) == len(data) and len(self.columns) == len(data.features)
        note = "" if whole else f"Part of a table of {len(data)} × {len(data.features)}."
        return table.Table(
            "data", "The data", "The table, with ? for each missing cell.", ["", *self.columns], lines, note=note
        )

    def cells(self, places: Sequence[int]) -> list[str]:
        return [table.cell(row_id(self.data, row), len(self.columns)) for row in self.shown if row in places]

    def empty_cells(self) -> list[str]:
        return [
            table.cell(row_id(self.data, row), place)
            for row in self.shown
            for place, each in enumerate(self.columns, 1)
            if each in self.searched and each.cells[row] is None
        ]

    def sources(self, pool: Pool) -> Frame:
        said = f"The fill for {self.called(pool.gaps)} comes from {self.called(pool.donors)}."
        others = [row for row in self.shown if row not in pool.donors and row not in pool.gaps]
        return self.table.frame(
            said, current=self.cells(pool.gaps), chosen=self.cells(pool.donors), muted=row_ids(self.data, others)
        )
