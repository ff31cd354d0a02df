"""Categories among numbers: each differs from the query by 0 or by 1."""

from collections.abc import Sequence
from functools import cached_property

from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset, Row
from steptrace.maths.number import ZERO, Number, ratio


class Mismatch(Column):
    """0 where a row has the query's value, and 1 where it has another."""

    def __init__(self, source: Column, asked: str) -> None:
        self.name, self.numeric, self.merged = source.name, True, {}
        self.source, self.asked, self.floats = source, asked, source.differs(asked)

    def __len__(self) -> int:
        return len(self.source)

    def number(self, row: int) -> Number:
        return ratio(int(self.source.cells[row] != self.asked))

    @cached_property
    def cells(self) -> Sequence[int]:  # type: ignore[override]
        """Made only for a trace, and not for each of many predictions."""
        return [int(cell != self.asked) for cell in self.source.cells]


def coded(data: Dataset, query: Row) -> tuple[Dataset, Row]:
    if all(column.numeric for column in data.features):
        return data, query
    pairs = [
        (Mismatch(column, value), ZERO) if isinstance(value, str) else (column, value)
        for column, value in zip(data.features, query, strict=True)
    ]
    return data.having([column for column, _ in pairs]), tuple([value for _, value in pairs])
