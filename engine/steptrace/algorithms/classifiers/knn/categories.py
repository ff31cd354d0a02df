"""Categories among numbers: each differs from the query by 0 or by 1."""

from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset, Row
from steptrace.maths.number import ZERO


class Mismatch(Column):
    """0 where a row has the query's value, and 1 where it has another."""

    def __init__(self, source: Column, asked: str) -> None:
        super().__init__(source.name, [int(cell != asked) for cell in source.cells], numeric=True)
        self.asked = asked


def coded(data: Dataset, query: Row) -> tuple[Dataset, Row]:
    if all(column.numeric for column in data.features):
        return data, query
    pairs = [
        (Mismatch(column, value), ZERO) if isinstance(value, str) else (column, value)
        for column, value in zip(data.features, query, strict=True)
    ]
    return data.having([column for column, _ in pairs]), tuple([value for _, value in pairs])
