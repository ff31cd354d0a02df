"""CSV, TSV and columns set apart by spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from steptrace.errors import InputError
from steptrace.inputs.files.grid import Grid, lines_of
from steptrace.inputs.numerals import numeral

_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", "  ": "runs of spaces", " ": "spaces"}
_STATED = re.compile(r'\s*"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_SAMPLE = 100_000


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    if separator in (" ", "  "):
        gap = "[ \t]+" if separator == " " else "[ \t]{2,}|\t"
        text, separator = "\n".join(re.sub(gap, "\t", line.strip()) for line in text.split("\n")), "\t"
    reader = csv.reader(io.StringIO(text + "\n\0" * strict), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for row in reader:
            if row and row[-1].endswith("\n\0"):
                raise InputError(f"line {start}: a quotation mark opens a cell, and none closes it")
            if row and row != ["\0"]:
                yield start, row
            start = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {start}: a cell is too long. Is a closing quotation mark missing?") from None


def _fit(text: str, separator: str) -> float:
    """From 0 to 2: the share of lines that it splits, and the share that it splits alike."""
    widths: Counter[int] = Counter()
    with suppress(InputError):
        rows = (row for _, row in _rows(text, separator) if any(map(str.strip, row)) and row[0][:2] != "# ")
        widths.update(len(row) for row in islice(rows, 200))
    lines = widths.total()
    del widths[1]
    return (widths.total() + max(widths.values())) / lines if widths else 0


def _separator(text: str) -> str | None:
    sample = text[:_SAMPLE]
    first, *rest = [line for line in sample.split("\n") if line.strip()] or [""]
    if rest and not re.search("[\t;,|]", first) and all(" " not in line and numeral(line) for line in rest):
        return None  # One column, whose commas are part of its numbers.
    fits = {separator: _fit(sample, separator) for separator in _SEPARATORS}
    best = max("\t;,|", key=fits.__getitem__)
    spaces = max(("  ", " "), key=fits.__getitem__)
    if fits[best] < 0.7 or (fits[spaces] == 2 and not re.search("[\t;,|]", first) and _only_in_numbers(rest)):
        return spaces if fits[spaces] >= 1.5 else best if fits[best] and best in first else None
    return best


def _only_in_numbers(lines: list[str]) -> bool:
    return all(numeral(word) for line in lines for word in line.split() if re.search("[;,|]", word))


def read_delimited(text: str) -> Grid:
    separator: str | None
    if (stated := _STATED.match(text)) and stated[1] != '"':
        separator, text = stated[1], "\n" * stated[0].count("\n") + text[stated.end() :]
    else:
        separator = _separator(text)
    how = f"with cells separated by {_SEPARATORS.get(separator, separator)}" if separator else "with one column"
    lines = lines_of(_rows(text, separator or "\x1f", strict=True))
    return Grid(lines, [f"The file was read as text, {how}."], separator=separator)
