"""Some rows of a table that many fits draw on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from steptrace.algorithms.common.effort import spend
from steptrace.inputs.column import FEW_ROWS, Column
from steptrace.inputs.dataset import Dataset
from steptrace.maths.functions import Array
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number


class _Part(Column):
    """Its numbers are those of the whole column, which reads each cell once for all the fits."""

    def __init__(self, whole: Column, rows: Sequence[int]) -> None:
        cells = whole.cells
        super().__init__(whole.name, [cells[row] for row in rows], whole.numeric, whole.plain)
        self.whole, self.rows, self.merged = whole, rows, whole.merged

    def take(self, rows: Sequence[int]) -> Column:
        return _Part(self.whole, [self.rows[row] for row in rows])

    def number(self, row: int) -> Number:
        return self.whole.numbers[self.rows[row]]

    @cached_property
    def numbers(self) -> Vector:
        # Short decimals are summed from their floats. Long ones come this way, and take far longer.
        spend(len(self))
        numbers = self.whole.numbers
        return tuple([numbers[row] for row in self.rows])

    @cached_property
    def floats(self) -> Array:
        return self.whole.floats.take(self.rows)


def part_of(data: Dataset, rows: Sequence[int]) -> Dataset:
    if len(data) <= FEW_ROWS:
        return data.take(rows)
    return replace(
        data,
        names=[data.names[row] for row in rows],
        features=tuple([_Part(column, rows) for column in data.features]),
        outcome=_Part(data.target, rows),
    )
