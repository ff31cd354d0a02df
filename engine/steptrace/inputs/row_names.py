"""Tells whether a table's first column only names its rows."""

import re
from collections.abc import Sequence
from typing import Any

from steptrace.inputs.column import is_missing

_UNNAMED = re.compile(r"(unnamed:? ?[0-9]*)?", re.IGNORECASE)
_ID = re.compile(
    r"(?i:(row[ _.]?)?(idx|index)|#|(.*[ _.-])?(id|[rtu]id|(s[lr]?|serial|roll)[ ._]*(no|number)\.?))|.*[a-z](ID|Id)"
)
_COUNTER = re.compile(
    r"((no|nr|num|number)\.?|(row|instance|example|sample|point|record|case|observation|obs|item|object|person|patient"
    r"|student|customer|match|document|doc)([ _.]*(no\.?|number|#))?)",
    re.IGNORECASE,
)
_NAME = re.compile(r"(.*[ _])?(name|point|label|object|item|day|individual|person|student|sample|row)s?", re.IGNORECASE)
_NUMBERED = re.compile(r"([^0-9]*)([0-9]+)")


def counts_up(cells: Sequence[Any]) -> str | None:
    """The prefix of a run such as D1, D2, D3, which is empty for 1, 2, 3."""
    first = _NUMBERED.fullmatch(str(cells[0]).strip())
    if not first or len(first[2]) > 15 or int(first[2]) > 1:
        return None
    prefix, start, width = first[1], int(first[2]), len(first[2])
    run = all(str(cell).strip() == f"{prefix}{start + i:0{width}}" for i, cell in enumerate(cells))
    return prefix if run else None


def _is_word(cell: Any) -> bool:
    return isinstance(cell, str) and not re.fullmatch(r"[-+−]?[0-9.][0-9./eE%-]*|-?(sqrt|√).*", cell.strip())


def is_id(name: str, cells: Sequence[Any]) -> bool:
    """Whether a column, wherever it stands, is headed as an id and is one, but for the odd repeat or gap."""
    if not (_UNNAMED.fullmatch(name) or _ID.fullmatch(name)):
        return False
    known = [cell for cell in cells if not is_missing(cell)]
    fractional = any(isinstance(cell, float) and cell % 1 for cell in known)
    return not fractional and 4 * len(set(map(str, known))) >= 3 * len(cells)


def all_differ(cells: Sequence[Any]) -> bool:
    return len({str(cell).strip() for cell in cells}) == len(cells) and not any(map(is_missing, cells))


def names_rows(name: str, cells: Sequence[Any], others: Sequence[Sequence[Any]]) -> bool:
    """`others` are the cells of the other features. With none, the column is the only feature, and so is data."""
    return bool(others) and _reads_as_names(name, cells, others) and all_differ(cells)


def _reads_as_names(name: str, cells: Sequence[Any], others: Sequence[Sequence[Any]]) -> bool:
    if is_id(name, cells):
        return True
    prefix = counts_up(cells)
    if all(map(_is_word, cells)):
        plain = bool(prefix or _NAME.fullmatch(name) or _COUNTER.fullmatch(name))
        return plain or len(cells) > 5 or not all(_is_word(column[0]) for column in others)
    if prefix is None:
        return False
    among_words = name.casefold() == "day" and all(_is_word(column[0]) for column in others)
    return bool(_COUNTER.fullmatch(name)) or among_words or str(cells[0]).startswith("00")
