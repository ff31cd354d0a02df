"""Tells whether a table's first row names its columns."""

import re
from collections.abc import Sequence
from typing import Any

from steptrace.inputs.column import is_missing
from steptrace.inputs.labels import key_of
from steptrace.inputs.numerals import numeral
from steptrace.inputs.row_names import counts_up

type Rows = Sequence[Sequence[Any]]
_SAMPLE = 200
_ANSWERS = ({"yes", "no"}, {"true", "false"})
_YEAR = re.compile("(19|20)[0-9]{2}")


def is_number(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(numeral(cell) or re.fullmatch("-?[0-9]+/[0-9]+", cell))
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def column_at(rows: Rows, place: int) -> list[Any]:
    return [row[place] if place < len(row) else None for row in rows]


def mostly_numbers(cells: Sequence[Any]) -> bool:
    known = [cell for cell in cells[:_SAMPLE] if not is_missing(cell)]
    return 2 * sum(map(is_number, known)) > len(known)


def _numbered_names(first: Sequence[Any], body: Rows) -> bool:
    """Whether the numbers in a row are years, or pandas's 0, 1, 2, above data of another kind."""
    places = [place for place, cell in enumerate(first) if is_number(cell)]
    if len(places) < 2:
        return False
    texts = [str(first[place]) for place in places]
    below = [str(cell) for place in places for cell in column_at(body[:_SAMPLE], place) if not is_missing(cell)]
    if texts == list(map(str, range(len(first) - (first[0] is None)))):
        return first[0] is None or (len(texts) > 2 and not all(cell.lstrip("-").isdigit() for cell in below))
    return all(map(_YEAR.fullmatch, texts)) and not any(map(_YEAR.fullmatch, below))


def is_header(first: Sequence[Any], body: Rows) -> bool:
    """A header has words above numbers, and its words do not come again in their columns."""
    if _numbered_names(first, body):
        return True
    words = numbers = repeating = recurring = 0
    if len(first) > 2:
        body = [row for row in body if row != first] or body  # Files that were joined repeat their header.
    for place, cell in enumerate(first):
        if is_missing(cell):
            continue
        if is_number(cell):
            numbers += 1
        elif mostly_numbers(below := column_at(body, place)):
            words += 1
        else:
            keys = [key_of(str(each)) for each in below if not is_missing(each)]
            key = key_of(str(cell))
            if keys and any({key, *keys} <= answers for answers in _ANSWERS):
                numbers += 1
            recurs = key in keys or bool(len(below) > 1 and counts_up([cell, *below]))
            recurring += recurs
            repeating += recurs or len(set(keys)) < len(keys)
    if words or numbers:
        return words > numbers or (words == numbers and not recurring)
    return not recurring or (recurring == 1 and repeating > 2)
