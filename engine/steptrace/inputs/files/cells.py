"""Reads the numbers in a file's columns, settling the decimal sign from the whole file."""

from collections import Counter
from typing import Any

from steptrace.errors import InputError, quoted
from steptrace.inputs.column import is_missing
from steptrace.inputs.files.grid import Grid
from steptrace.inputs.numerals import PADDED, Numeral, ambiguity, as_cell, decimal_signs, numeral, without_noise
from steptrace.maths.words import listed

_SETTLE = (
    "Say which decimal sign the file uses, with --decimal point or --decimal comma "
    "(decimal=point or decimal=comma in Python and over HTTP), or save the numbers with no thousands separator"
)


def _numerals(cells: list[Any]) -> dict[str, Numeral]:
    """The cells of text that are numbers; none in a column that is mostly words, or codes such as 0001."""
    counts = {cell: count for cell, count in Counter(cells).items() if not is_missing(cell)}
    texts = [cell for cell in counts if isinstance(cell, str)]
    found = {text: each for text in texts if (each := numeral(text))}
    words = sum(counts[text] for text in texts if text not in found)
    return {} if 2 * words > sum(counts.values()) or any(map(PADDED.fullmatch, found)) else found


def _sign(found: dict[str, Numeral], in_file: set[str], separator: str | None) -> str | None:
    """A column's decimal sign, or None where the file does not settle it."""
    signs = decimal_signs(found.values())
    if not signs and not any("," in text for text in found):
        # 1.234 is in doubt only in a file that shows signs of decimal commas.
        if "," not in in_file and (in_file or separator != ";"):
            return "."
        if separator == ",":
            return None
    signs = signs or in_file
    return next(iter(signs)) if len(signs) == 1 else None


def read_cells(
    grid: Grid, names: list[str], columns: list[list[Any]], lines: list[int], decimal: str | None
) -> list[list[Any]]:
    """The columns, with numbers as numbers and None for a missing cell. It adds to the grid's notes."""
    numerals = [
        {} if name in grid.categorical else _numerals(cells) for name, cells in zip(names, columns, strict=True)
    ]
    in_file = decimal_signs(each for found in numerals for each in found.values())
    remarks: dict[str, list[str]] = {}
    read = []
    for name, cells, found in zip(names, columns, numerals, strict=True):
        sign = decimal or grid.decimal or _sign(found, in_file, grid.separator)
        units = {each.unit for each in found.values()} - {""}
        said = {}
        values: dict[str, Any] = {}
        for text, each in found.items():
            plain = each.plain(sign)
            cause = None
            if sign is None and each.ambiguous:
                cause = f"{ambiguity(text, each)}. {_SETTLE}"
            elif len(units) > 1 and each.unit == max(units):
                cause = f"{quoted(text)} is in {each.unit}, but other cells are in {min(units)}. Use one unit"
            elif units == {"%"} and not each.unit and abs(float(plain)) > 1:
                cause = f"{quoted(text)} has no per cent sign, but other cells do. Write them all one way"
            if cause:
                raise InputError(f"line {lines[cells.index(text)]}, column {quoted(name)}: {cause}")
            values[text] = as_cell(plain)
            if text != plain:
                said[_remark(text, each, plain)] = True
        raw = [values.get(cell, cell) if isinstance(cell, str) else cell for cell in cells]
        tidy = [without_noise(cell) if isinstance(cell, float) else cell for cell in raw]
        said["Rounding noise, as in 1.4000000000000001 for 1.4, is dropped"] = tidy != raw
        said["A per cent sign means hundredths"] = "%" in units
        said["The currency sign is dropped"] = bool(units - {"%"})
        for remark in (remark for remark, holds in said.items() if remark and holds):
            remarks.setdefault(remark, []).append(quoted(name))
        read.append([None if is_missing(cell) else cell for cell in tidy])
    grid.notes += [f"{remark} in {listed(where)}." for remark, where in remarks.items()]
    return read


def _remark(text: str, found: Numeral, plain: str) -> str:
    if "," in text and "." in plain and found.readings.get(",") == plain:
        return "A comma is the decimal sign"
    grouped = "," in text or ("." in text.rstrip(".") and "." not in plain)
    return "Thousands separators are dropped" if grouped else ""
