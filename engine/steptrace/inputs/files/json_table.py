"""Tables in JSON: ours, records, rows, a list for each column, pandas's forms and JSON Lines."""

import re
from typing import Any

from pydantic import RootModel

from steptrace import limits
from steptrace.errors import InputError
from steptrace.inputs.files.grid import Grid, lines_of
from steptrace.inputs.json_text import read_json
from steptrace.inputs.table import Table
from steptrace.inputs.validation import validate

_START = re.compile(r'(?:\s*+//.*+)*+\s*+(?:\[ *+["0-9-].*\]\s*+$|\{\s*+["\'}/]|\[\s*+[\[{\]]|[\[{] *+\n)')
_LINES = re.compile(r"\s*+\{.*\} *+\n\s*+\{")


class _Given(RootModel[Table]):
    pass


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def _table_in(value: Any) -> Any:
    if not isinstance(value, dict) or "rows" in value:
        return value
    if "columns" in value and "data" in value:
        return {"columns": value["columns"], "rows": value["data"]}
    for name in ("input", "data"):
        if isinstance(inner := value.get(name), dict | list) and not _columns(value):
            return _table_in(inner)
    if columns := _columns(value):
        return {"columns": list(value), "rows": list(map(list, zip(*columns, strict=True)))}
    lists = [part for part in value.values() if isinstance(part, list) and part and isinstance(part[0], dict)]
    return lists[0] if len(lists) == 1 else value


def _columns(value: dict[str, Any]) -> list[list[Any]]:
    """The cells of {name: [cell]} or {name: {index: cell}}, and nothing for any other object."""
    parts = list(value.values())
    if all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        parts = [[part[index] for index in parts[0]] for part in parts]
    even = all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts)
    return parts if even and not any(isinstance(cell, list | dict) for part in parts for cell in part) else []


def read_json_table(text: str) -> Grid:
    if _LINES.match(text):
        text = "[" + re.sub(r"\}(?= *+\n\s*+\{)", "},", text) + "]"
    value = _table_in(read_json(text, 3 * limits.BODY_BYTES))
    if isinstance(value, dict) and not value.keys() & {"columns", "rows"}:
        raise InputError('the JSON holds no table: give {"columns": [...], "rows": [[...], ...]} or a list of records')
    if isinstance(value, list) and value and all(isinstance(row, list) for row in value):
        grid = Grid(lines_of(enumerate(value, 1)))
    else:
        table = validate(_Given, value).root
        grid = Grid(lines_of(enumerate(table.rows, 1)), list(table.notes), table.columns, table.categorical)
    for line in grid.lines:
        if any(isinstance(cell, list | dict) for cell in line.cells):
            raise InputError(f"row {line.number}: a cell holds a word, a number or null, not a list or an object")
    return grid
