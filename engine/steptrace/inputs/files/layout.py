"""Finds the table in a grid: what lies above and below it, its header and its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from steptrace.errors import InputError, quoted
from steptrace.inputs.column import is_missing
from steptrace.inputs.files.grid import Grid, Line
from steptrace.inputs.header import column_at, is_header, is_number, mostly_numbers
from steptrace.inputs.row_names import all_differ, counts_up
from steptrace.maths.words import agree, listed

_SAMPLE = 200
_TOTAL = re.compile(r"((grand|sub) ?)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
_NOTE = re.compile(r"^[#*(]|: | [^ ]+ ")
_RULE = re.compile(r"[-=_+ ]{3,}")


def _column(lines: Sequence[Line], place: int) -> list[Any]:
    return column_at([line.cells for line in lines], place)


def _is_header(first: Line, body: Sequence[Line]) -> bool:
    return is_header(first.cells, [line.cells for line in body])


def _is_remark(line: Line, width: int) -> bool:
    """A title, a comment or a "Date: ..." line, by its look alone."""
    first = next(cell for cell in line.cells if cell is not None)
    if not isinstance(first, str) or is_number(first) or width < 2:
        return False
    if line.filled == 1:
        return width > 2 or line.cells[0] is not None
    return line.filled < width and (first.endswith(":") or first.startswith(("# ", "//")))


def _start(lines: list[Line], width: int) -> int:
    """Where the table begins."""
    start = next((place for place, line in enumerate(lines) if not _is_remark(line, width)), 0)
    for place in range(start + 1, min(start + 12, len(lines) - 1)):
        above, line = lines[start:place], lines[place]
        if line.filled < max(width - 1, 2) or any(map(is_number, line.cells)):
            continue
        sparse = all(each.filled < line.filled - 1 or 2 * each.filled <= width for each in above)
        apart = line.number > above[-1].number + 1 and place < 5
        narrow = all(each.written < line.written for each in above)
        over_numbers = _over_numbers(line, lines[place + 1 :])
        labelled = all(str(each.cells[0]).endswith(":") for each in above)
        clear = over_numbers and not any(is_missing(cell) for cell in line.cells if cell)
        repeated = line.cells == lines[start].cells
        if not repeated and (sparse or labelled or (clear and (apart or narrow))):
            return place if _is_header(line, lines[place + 1 :]) else start
        break
    return start


def _end(lines: list[Line], width: int) -> int:
    """Where the rows end, and totals and footnotes begin."""
    end = len(lines)
    while end > 2 and _is_remark(lines[end - 1], width):
        end -= 1
    prose = any(_NOTE.search(str(line.cells[0])) for line in lines[1:end])
    for place in range(end, len(lines)):
        apart = lines[place].number > lines[place - 1].number + 1
        if apart or (not prose and _NOTE.search(str(next(filter(None, lines[place].cells))))):
            end = place
            break
    else:
        end = len(lines)
    while end > 3 and _is_total(lines[end - 1], lines[: end - 1]):
        end -= 1
    return end


def _is_total(line: Line, above: list[Line]) -> bool:
    label, *rest = [cell for cell in line.cells if cell is not None]
    place = line.cells.index(label)
    if not (_TOTAL.fullmatch(str(label)) and rest and all(map(is_number, rest))):
        return False
    # "average" is also a grade, so it must stand where no category would.
    others = _column(above[1:], place)
    return "total" in label.lower() or mostly_numbers(others) or len(set(others)) == len(others) > 5


def _left_out(lines: Sequence[Line], why: str) -> list[str]:
    if not lines:
        return []
    text = quoted(" ".join(str(cell) for cell in lines[0].cells if cell is not None))
    return [f"Left out {why}: {agree(len(lines), 'line', 'lines')} {listed(line.number for line in lines)} ({text})."]


def _split(grid: Grid, header: bool | None) -> tuple[Line | None, list[Line]]:
    """The header and the rows."""
    lines = [line for line in grid.lines if not all(_RULE.fullmatch(str(cell)) for cell in line.cells)] or grid.lines
    counts = Counter(line.filled for line in lines[:_SAMPLE])
    width = max(counts, key=lambda filled: (filled > 1, counts[filled], filled))
    if not grid.headed:
        start = _start(lines, width)
        end = start + _end(lines[start:], width)
        grid.notes += _left_out(lines[:start], "above the table") + _left_out(lines[end:], "below the table")
        lines = lines[start:end]
    comments = {line.number: line for line in lines[1:] if str(line.cells[0])[:2] == "# " and _is_remark(line, width)}
    first, *body = [line for line in lines if line.number not in comments]
    grid.notes += _left_out(list(comments.values()), "as a comment")
    if grid.separator == " " and first.cells[0] == "#" and first.written == width + 1:  # As NumPy writes a header.
        first = Line(first.number, first.cells[1:], width)
    others = [line for line in body if line.cells != first.cells]
    words = not any(map(is_number, first.cells))
    guess = grid.headed or _is_header(first, body) or (words and _over_numbers(first, others))
    if not (guess if header is None else header):
        guessed = " (--header overrules that)" * (header is None)
        grid.notes.append(f"There is no header{guessed}, so the columns are called x1, x2 and so on.")
        return None, [first, *body]
    grid.notes.append(f"Line {first.number} is the header{' (--no-header overrules that)' * (header is None)}.")
    if guess and first.filled > 1:
        grid.notes += _left_out([line for line in body if line.cells == first.cells], "for repeating the header")
        body = others
    if len(body) > 1 and _is_units(body[0], body[1:]):
        grid.notes += _left_out(body[:1], "as a row of units")
        body = body[1:]
    return first, body


def _is_units(line: Line, body: list[Line]) -> bool:
    """Whether a line has units over its numeric columns. One bare word alone is more likely a stray one."""
    given = {place: str(cell) for place, cell in enumerate(line.cells) if not is_missing(cell)}
    if any(is_number(cell) or len(cell) > 15 for cell in given.values()):
        return False
    units = [place for place in given if mostly_numbers(_column(body[:_SAMPLE], place))]
    plain = all(given[place][0] in "[(-" or given[place].lower() in ("unit", "units") for place in given.keys() - units)
    return plain and (len(units) > 1 or any(given[place][0] in "[(" for place in units))


def _over_numbers(first: Line, body: Sequence[Line]) -> bool:
    return any(
        not is_missing(cell) and mostly_numbers(_column(body[:_SAMPLE], place))
        for place, cell in enumerate(first.cells)
    )


def _check_widths(first: Line, body: list[Line], grid: Grid) -> None:
    """A line with a cell too many or too few has its cells under the wrong names."""
    for line in body:
        short = line.written < len(first.cells)
        if len(line.cells) > first.written or (short and grid.separator in (" ", "  ")):
            fix = "Write ? for a missing cell" if short else "Put quotation marks round a cell that holds the separator"
            raise InputError(
                f"line {line.number} has {line.written} cells, but line {first.number} has {first.written}. {fix}"
            )
    if short_lines := [line.number for line in body if line.written < len(first.cells)]:
        where = f"{agree(len(short_lines), 'line', 'lines')} {listed(short_lines)}"
        grid.notes.append(f"There are too few cells in {where}, so the last ones count as missing.")


def columns_of(grid: Grid, header: bool | None) -> tuple[list[str], list[list[Any]], list[int]]:
    """The names, each column's cells, and each row's line. It adds to the grid's notes."""
    if not grid.lines:
        raise InputError("the file has no rows")
    if grid.names is not None:
        cells = [_column(grid.lines, place) for place in range(len(grid.names))]
        return grid.names, cells, [line.number for line in grid.lines]
    top, body = _split(grid, header)
    if not body:
        raise InputError("the file has a header, but no rows. If its one line is a row, use --no-header")
    if grid.separator:
        if top and all(len(line.cells) == top.written + 1 for line in body) and _row_names(body, grid.separator):
            top = Line(top.number, [None, *top.cells], top.written + 1)
        usual = Counter(line.written for line in body).most_common(1)[0][0]
        _check_widths(top or next(line for line in body if line.written == usual), body, grid)
    width = max(len(line.cells) for line in (top or body[0], *body))
    heads = [" ".join(str("" if cell is None else cell).split()) for cell in (top.cells if top else [])]
    pairs = zip(heads + [""] * (width - len(heads)), (_column(body, place) for place in range(width)), strict=True)
    kept = [(name, cells) for name, cells in pairs if name or cells.count(None) < len(cells)]
    names = [name or (f"x{place + 1}" if place or not top else "") for place, (name, _) in enumerate(kept)]
    return names, [cells for _, cells in kept], [line.number for line in body]


def _row_names(body: list[Line], separator: str) -> bool:
    """R and pandas print no heading over the rows' names. An unquoted comma also makes rows too long."""
    cells = _column(body, 0)
    if counts_up(cells) is not None:
        return True
    return separator != "," and all_differ(cells) and not any(map(is_number, cells))
