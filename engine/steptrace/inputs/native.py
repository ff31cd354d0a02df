"""Turns Python's own values into JSON's: paths, pandas and Polars frames, NumPy arrays and scalars.

Only the library calls this, and only a `Path` is ever read, so no request can name a file.
"""

import sys
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from pathlib import PurePath
from typing import Any

import numpy as np
from pydantic import BaseModel

from steptrace import limits
from steptrace.errors import InputError
from steptrace.inputs.numerals import without_noise
from steptrace.inputs.row_names import names_rows
from steptrace.inputs.table import TableData
from steptrace.inputs.validation import models_in
lazy from steptrace.inputs.files import read_table

_SCALARS = frozenset((str, int, float, bool, type(None)))
_JSON = _SCALARS | {list, tuple, dict}


def _is_json(value: Any) -> bool:
    """Looks at a level at a time, so that a plain table costs two passes in C."""
    level = [value]
    for _ in range(limits.NESTING):
        types = set(map(type, level))
        if types <= _SCALARS:
            return True
        if not types <= _JSON or len(level) > 10 * limits.CELLS:
            return False
        if types != {list}:
            level = [item.values() if type(item) is dict else item for item in level if type(item) not in _SCALARS]
        level = list(chain.from_iterable(level))
    return False


def _is(value: Any, name: str) -> bool:
    """Whether it is of this class in pandas or Polars. A library that was never imported made no value."""
    return any(isinstance(value, getattr(sys.modules.get(library), name, ())) for library in ("pandas", "polars"))


def _check_size(value: Any) -> None:
    if (size := int(np.prod(value.shape))) > limits.CELLS:
        raise InputError(f"it has {size:,} cells, past the limit of {limits.CELLS:,}")


def _cells(series: Any) -> list[Any]:
    narrow = str(series.dtype).lower() in ("float32", "float16")
    cells: list[Any] = _plain(series.to_numpy() if narrow else series.to_list())
    return cells


def _table(frame: Any) -> dict[str, Any]:
    _check_size(frame)
    series = frame.get_columns() if hasattr(frame, "get_columns") else [column for _, column in frame.items()]
    names, columns = [str(name) for name in frame.columns], list(map(_cells, series))
    declared = [name for name, each in zip(names, series, strict=True) if str(each.dtype) == "category"]
    index = getattr(frame, "index", None)
    if index is not None and index.is_unique and (index.name is not None or index.dtype.kind not in "iu"):
        cells = [" ".join(map(str, cell)) if isinstance(cell, list) else cell for cell in _cells(index)]
        name = str(index.name or "")
        if name not in names:
            names, columns = [name if names_rows(name, cells, columns) else "", *names], [cells, *columns]
    return {"columns": names, "rows": list(map(list, zip(*columns, strict=True))), "categorical": declared}


def _array(array: Any) -> Any:
    _check_size(array)
    if array.dtype.names and array.ndim == 1:
        columns = [_array(array[name]) for name in array.dtype.names]
        return {"columns": list(array.dtype.names), "rows": list(map(list, zip(*columns, strict=True)))}
    if array.dtype.kind == "f" and array.dtype.itemsize != 8:
        array = array.astype(str).astype(float)  # A float32 stands for the short decimal that it prints as.
    if array.dtype.kind in "mM":
        array = np.ma.masked_array(array.astype(str), np.isnat(array))
    return array.tolist() if array.dtype.kind in "iub" else _plain(array.tolist())


def _plain(value: Any, depth: int = 0) -> Any:
    if type(value) is float:
        return without_noise(value) if value == value else None
    if type(value) in _SCALARS:
        return value
    if depth > limits.NESTING:
        raise InputError(f"the input is nested past the limit of {limits.NESTING} levels")
    if isinstance(value, list | tuple | range):
        return [_plain(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {_plain(key, depth + 1): _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _array(np.asanyarray(value))
    if _is(value, "DataFrame"):
        return _table(value)
    if _is(value, "Series") or _is(value, "Index"):
        _check_size(value)
        return _cells(value)
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    printed = isinstance(value, Decimal | Fraction | date | time | timedelta) or _is(value, "Interval")
    return str(value) if printed else value


def _as_table(value: Any) -> Any:
    if isinstance(value, PurePath):
        return read_table(value)
    if _is(value, "Series"):
        return _table(value.to_frame())
    if isinstance(value, np.ndarray) and value.ndim == 1 and not value.dtype.names:
        value = value[:, None]
    return _plain(value)


def _as_query(value: Any) -> Any:
    """One row, which may come as a frame or a matrix of one row, as scikit-learn takes it."""
    if _is(value, "DataFrame") and len(value) == 1:
        return dict(zip(map(str, value.columns), _as_field(value)[0], strict=True))
    if _is(value, "Series") and all(isinstance(name, str) for name in getattr(value, "index", [0])):
        return dict(zip(value.index, _cells(value), strict=True))
    return _as_field(value[0] if isinstance(value, np.ndarray) and value.ndim == 2 and len(value) == 1 else value)


def _as_field(value: Any) -> Any:
    if _is(value, "DataFrame"):
        return [row[len(row) - len(value.columns) :] for row in _table(value)["rows"]]
    return _plain(value)


def as_json(model: type[BaseModel], input: Any) -> Any:
    """An input for `model`, with JSON's values only. Plain JSON comes back as it is."""
    if _is_json(input) or not isinstance(input, Mapping):
        return input
    fields = model.model_fields.items()
    tables = {field.alias or name for name, field in fields if TableData in models_in(field.annotation)}
    found = {}
    for name, value in input.items():
        convert = _as_table if name in tables else _as_query if name == "query" and tables else _as_field
        try:
            found[name] = value if _is_json(value) else convert(value)
        except InputError as error:
            raise InputError(f"{name}: {error}", name) from None
    return found
