"""The first table in a Markdown text."""

import re
from itertools import takewhile

from steptrace import limits
from steptrace.errors import InputError
from steptrace.inputs.files.grid import Grid, lines_of

_RULE = re.compile(r":?-+:?")
_BAR = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"(\*\*|__|\*|_|`)([^*`]+)\1")


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|"))
    return [cell.strip() for cell in (cells if cells[-1] else cells[:-1])]


def _plain(cell: str) -> str:
    marked = _EMPHASIS.fullmatch(cell)
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", marked[2] if marked else cell)


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and all(map(_RULE.fullmatch, _cells(line.replace("+", "|"))))


def read_markdown(text: str) -> Grid | None:
    """None if the text holds no table with a rule under its header."""
    lines = text.split("\n") if "|" in text else []
    if (count := sum("|" in line for line in lines)) > 2 * limits.ROWS:
        raise InputError(f"the table has {count:,} lines, past the limit of {limits.ROWS:,} rows")
    rules = [place for place in range(1, len(lines)) if "|" in lines[place - 1] and _is_rule(lines[place])]
    if not rules:
        return None
    body = list(takewhile(lambda place: "|" in lines[place], range(rules[0] + 1, len(lines))))
    places = (place for place in (rules[0] - 1, *body) if not _is_rule(lines[place]))
    rows = lines_of((place + 1, list(map(_plain, _cells(lines[place])))) for place in places)
    several = rules[-1] > rules[0] + len(body)
    grid = Grid(rows, ["The file was read as a Markdown table." + " Only its first table is used." * several])
    grid.separator, grid.headed = "|", bool(rows) and rows[0].number == rules[0]
    return grid
