"""Weka's ARFF, with its numbers kept as typed."""

import re
from collections.abc import Iterator

from steptrace import limits
from steptrace.errors import InputError, quoted
from steptrace.inputs.files.grid import Grid, lines_of

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"[ ]*+({_QUOTED}|(?:[^,\t%]|(?<=\S)%)*+) *+(\t*+,\s*+|\t++|%.*|$)")
_START = re.compile(r"(?:\s*+%.*+)*+\s*+@(?:relation|attribute)\s", re.IGNORECASE)


def is_arff(text: str) -> bool:
    return bool(_START.match(text))


def _unquoted(value: str) -> str:
    value = value.strip()
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if re.fullmatch(_QUOTED, value) else value


def _values(text: str, number: int) -> list[str]:
    values: list[str] = []
    place = 0
    while match := _VALUE.match(text, place):
        values.append(_unquoted(match[1]))
        place = match.end()
        if match[2][:1] in ("", "%") or len(values) > limits.CELLS:
            return values
    raise InputError(f"line {number}: a comma is missing after a quoted value")


def _sparse(text: str, number: int, defaults: list[str]) -> list[str]:
    row = defaults.copy()
    for entry in re.finditer(rf"([^\s,]++)\s*+({_QUOTED}|[^,]*+)", text[1:].rpartition("}")[0]):
        if not re.fullmatch("[0-9]{1,4}", entry[1]) or int(entry[1]) >= len(row):
            raise InputError(f"line {number}: {quoted(entry[1])} is not the index of an attribute")
        row[int(entry[1])] = _unquoted(entry[2])
    return row


def _data(lines: Iterator[tuple[int, str]], defaults: list[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in lines:
        row = _sparse(line, number, defaults) if line[0] == "{" else _values(line.rstrip(","), number)
        if len(row) == 1 < len(defaults):
            row = list(map(_unquoted, re.findall(rf"{_QUOTED}|\S+", line[: 1000 * len(defaults)])))
        if len(row) != len(defaults):
            raise InputError(f"line {number} needs a value for each attribute: it has {len(row)}, not {len(defaults)}")
        yield number, row


def read_arff(text: str) -> Grid:
    stripped = enumerate(map(str.strip, text.split("\n")), 1)
    lines = ((number, line) for number, line in stripped if line and line[0] != "%")
    names: list[str] = []
    defaults: list[str] = []
    nominal: list[str] = []
    for number, line in lines:
        if line.lower().startswith("@data") and names:
            rows = lines_of(_data(lines, defaults))
            return Grid(rows, ["The file was read as ARFF."], names, nominal, decimal=".")
        if line.lower().startswith("@relation"):
            continue
        match = _ATTRIBUTE.fullmatch(line)
        if not match or match[2].lower().startswith("relational"):
            raise InputError(f"line {number}: expected @attribute with a name and a plain type, but got {quoted(line)}")
        if len(names) == limits.COLUMNS:
            raise InputError(f"line {number}: the table is past the limit of {limits.COLUMNS} columns")
        names.append(_unquoted(match[1]))
        listed = match[2].startswith("{")
        defaults.append(_values(match[2][1:].partition("}")[0], number)[0] if listed else "0")
        if listed or match[2].lower().startswith("string"):
            nominal.append(names[-1])
    raise InputError("the ARFF file has no @data line")
