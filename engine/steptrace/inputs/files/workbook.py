"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

import openpyxl

from steptrace import limits
from steptrace.errors import InputError, quoted
from steptrace.inputs.files.grid import Grid, lines_of

_MOST_PLACES = 10 * limits.CELLS
"""Cells to look at, empty ones included: one far-off cell makes a small file span a vast sheet."""


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return value if isinstance(value, str | int | float | None) else str(value)


def _sheet(data: bytes) -> Grid:
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    places = 0

    def rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
        nonlocal places
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(), 1):
            places += len(row) + 1
            if places > _MOST_PLACES:
                raise InputError(f"the workbook spans more than the limit of {_MOST_PLACES:,} cells, empty ones too")
            yield number, list(map(_value, row))

    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    found = Grid([])
    for sheet in sheets:
        lines = lines_of(rows(sheet))
        tabular = sum(line.filled > 1 for line in lines) > 1
        if tabular or not found.lines:
            others = f" It is the first of the {len(sheets)} sheets to hold a table." * (len(sheets) > 1)
            found = Grid(lines, [f"The table is from sheet {quoted(sheet.title)} of the workbook.{others}"])
        if tabular:
            break
    return found


def read_workbook(data: bytes) -> Grid:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if (size := sum(part.file_size for part in archive.infolist())) > limits.UNPACKED_BYTES:
                raise InputError(f"the workbook unpacks to {size:,} bytes, past the limit of {limits.UNPACKED_BYTES:,}")
            return _sheet(data)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip, XML and number parsers raise.
        raise InputError("the file is not an .xlsx workbook, or is damaged. Save it as .xlsx or CSV") from error
