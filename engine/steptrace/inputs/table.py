"""The table as it is given."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from steptrace import limits
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Cell, Fields, Label
from steptrace.inputs.header import is_header
from steptrace.inputs.labels import key_of


class TableData(Fields):
    """Named columns, and a list of cells for each row. null is a missing cell."""

    columns: list[Label] = Field(min_length=1, max_length=limits.COLUMNS)
    rows: list[list[Cell]] = Field(min_length=1, max_length=limits.ROWS)
    notes: list[Annotated[str, Field(max_length=1000)]] = Field(
        default_factory=list,
        max_length=50,
        exclude_if=lambda notes: not notes,
        description="How a file was read. The trace repeats these among its conventions.",
    )
    categorical: list[Label] = Field(
        default_factory=list,
        max_length=limits.COLUMNS,
        exclude_if=lambda names: not names,
        description="Columns of numbers that the file declares to be categories, as ARFF can.",
    )

    @model_validator(mode="after")
    def _rectangular(self) -> TableData:
        width = len(self.columns)
        if width * len(self.rows) > limits.CELLS:
            raise InputError(f"the table has {width * len(self.rows):,} cells, past the limit of {limits.CELLS:,}")
        if set(map(len, self.rows)) != {width}:
            index, row = next((index, row) for index, row in enumerate(self.rows) if len(row) != width)
            cells = "1 cell" if len(row) == 1 else f"{len(row)} cells"
            columns = "is 1 column" if width == 1 else f"are {width} columns"
            raise InputError(f"row {index + 1} has {cells}, but there {columns}", "rows", index)
        if len(set(self.columns)) < width:
            index, name = next((i, name) for i, name in enumerate(self.columns) if name in self.columns[:i])
            raise InputError(f"two columns are called {quoted(name)}", "columns", index)
        return self


def _from_records(records: list[dict[Any, Any]]) -> dict[str, Any]:
    spellings = {name: key_of(str(name)) for name in dict.fromkeys(name for record in records for name in record)}
    if len(spellings) > limits.COLUMNS:
        raise ValueError(f"the records have {len(spellings):,} columns, past the limit of {limits.COLUMNS}")
    keys = set(spellings.values())
    if len(keys) < len(spellings) and all(len({spellings[name] for name in row}) == len(row) for row in records):
        # No record uses two spellings of a name, so they are one column.
        first = {key: name for name, key in reversed(spellings.items())}
        records = [{first[spellings[name]]: cell for name, cell in record.items()} for record in records]
        spellings = {first[key]: key for key in spellings.values()}
    return {"columns": list(spellings), "rows": [list(map(record.get, spellings)) for record in records]}


def _tabular(data: Any) -> Any:
    if isinstance(data, str):
        raise ValueError(
            f"{quoted(data)} is text, not a table. To read a file, use --data, or a pathlib.Path in Python"
        )
    if not isinstance(data, list):
        return data
    if not 0 < len(data) <= limits.ROWS:
        raise ValueError(f"it has {len(data):,} rows, past the limit of {limits.ROWS:,}" if data else "it has no rows")
    if all(isinstance(row, dict) for row in data):
        return _from_records(data)
    if all(isinstance(row, list) for row in data):
        words = len(data) > 1 and all(isinstance(cell, str) for cell in data[0])
        header = words and len(data[0]) <= limits.COLUMNS and is_header(data[0], data[1:])
        note = f"The first row is taken as {'the header' if header else 'data'} (columns and rows can overrule that)."
        names = data[0] if header else [f"x{place + 1}" for place in range(len(data[0]))]
        return {"columns": names, "rows": data[header:], "notes": [note] * words}
    raise ValueError('a table is {"columns": [...], "rows": [[...], ...]} or a list of records')


Table = Annotated[
    TableData, BeforeValidator(_tabular, json_schema_input_type=TableData | list[dict[str, Cell]] | list[list[Cell]])
]
