"""From a file's bytes to a table. The format is told by the content, never by the name."""

from os import PathLike
from typing import Any

from steptrace.errors import InputError, quoted
from steptrace.inputs.files.arff import is_arff, read_arff
from steptrace.inputs.files.cells import read_cells
from steptrace.inputs.files.delimited import read_delimited
from steptrace.inputs.files.grid import Grid
from steptrace.inputs.files.json_table import is_json, read_json_table
from steptrace.inputs.files.layout import columns_of
from steptrace.inputs.files.markdown import read_markdown
from steptrace.inputs.files.source import check_size, decode, read_bytes
from steptrace.inputs.numerals import numeral
from steptrace.inputs.table import TableData
from steptrace.inputs.validation import validate
lazy from steptrace.inputs.files.workbook import read_workbook

_SIGNS = {None: None, "point": ".", ".": ".", "comma": ",", ",": ","}
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "compressed",
    b"{\\rtf": "rich text",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"<table": "a web page",
    b"<?xml": "XML",
}


def _grid(data: bytes) -> Grid:
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return read_workbook(data)
    for start, kind in _OTHER_FILES.items():
        if data[:200].lstrip().lower().startswith(start.lower()):
            raise InputError(f"the file is {kind}. Save the table as CSV or .xlsx")
    text = decode(data)
    if is_json(text):
        return read_json_table(text)
    if is_arff(text):
        return read_arff(text)
    return read_markdown(text) or read_delimited(text)


def table_from_bytes(data: bytes, header: bool | None = None, decimal: str | None = None) -> dict[str, Any]:
    """`{columns, rows, notes?, categorical?}` from CSV, TSV, xlsx, ARFF, Markdown or JSON. Raises `InputError`.

    `header` overrules the guess at whether there is one. `decimal`, "point" or "comma", settles what 1,234 means.
    """
    if decimal not in _SIGNS:
        raise InputError(f"decimal is {quoted(decimal)}, but must be point or comma", "decimal")
    check_size(data)
    grid = _grid(data)
    names, cells, lines = columns_of(grid, header)
    columns = read_cells(grid, names, cells, lines, _SIGNS[decimal])
    categorical = [
        name
        for name, column in zip(names, columns, strict=True)
        if name in grid.categorical and any(cell is not None and numeral(str(cell)) for cell in set(column))
    ]
    rows = list(map(list, zip(*columns, strict=True)))
    if not rows:
        raise InputError("the file has no rows")
    notes = list(dict.fromkeys(grid.notes))
    return validate(
        TableData, {"columns": names, "rows": rows, "notes": notes, "categorical": categorical}
    ).model_dump()


def read_table(path: str | PathLike[str], header: bool | None = None, decimal: str | None = None) -> dict[str, Any]:
    """The table in a file, ready to be an input's `data`. The options are those of `table_from_bytes`."""
    return table_from_bytes(read_bytes(path), header, decimal)
