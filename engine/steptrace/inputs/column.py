"""One column of a table, read a column at a time so that large tables stay quick."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import lcm
from typing import Any

import numpy as np

from steptrace.errors import InputError, quoted
from steptrace.inputs.labels import key_of, label_of
from steptrace.inputs.numerals import PADDED, ambiguity, decimal_signs, numeral
from steptrace.maths.functions import Array, dot, total
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number, int_dot, ratio
from steptrace.maths.parse import LARGEST, SMALLEST, NotANumberError, typed
from steptrace.maths.style import STYLE

FEW_ROWS = 30
"""Up to this many rows, plain loops are quicker than NumPy."""
_MISSING = frozenset(("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "NULL", "null"))
_DIGIT = re.compile(r"\d")
_NUMERIC_TYPES = frozenset((int, float))


def is_missing(cell: Any) -> bool:
    return cell is None or cell != cell or (isinstance(cell, str) and cell.strip() in _MISSING)


class Column:
    """A cell is a label in a categorical column, and a number as typed in a numeric one. None is a missing cell."""

    plain = False
    """Whether every cell is known to be an int or a float."""
    _few = False

    def __init__(self, name: str, cells: Sequence[Any], numeric: bool, plain: bool = False) -> None:
        self.name = name
        self.cells = cells
        self.numeric = numeric
        self.plain = plain
        self._few = len(cells) <= FEW_ROWS and None not in cells
        self.merged: dict[str, list[str]] = {}
        """For each label that was spelt in several ways, the other spellings."""

    def __len__(self) -> int:
        return len(self.cells)

    def __str__(self) -> str:
        """What the trace calls it."""
        return STYLE.get().names.get(self.name, self.name)

    @property
    def heading(self) -> str:
        """What an axis calls it."""
        return str(self)

    def take(self, rows: Sequence[int]) -> Column:
        cells = self.cells
        taken = Column(self.name, [cells[row] for row in rows], self.numeric, self.plain)
        taken.merged = self.merged
        return taken

    def number(self, row: int) -> Number:
        if self._few:
            return self.numbers[row]
        cell = self.cells[row]
        return cell if isinstance(cell, Number) else typed(cell)

    def value(self, row: int) -> Number | str:
        return self.number(row) if self.numeric else str(self.cells[row])

    def text(self, row: int) -> str:
        return "?" if self.cells[row] is None else str(self.value(row))

    @cached_property
    def numbers(self) -> Vector:
        return tuple([cell if isinstance(cell, Number) else typed(cell) for cell in self.cells])

    @cached_property
    def floats(self) -> Array:
        return np.array(self.cells, dtype=float)

    @cached_property
    def labels(self) -> Sequence[str]:
        """Every cell as a label, in a numeric column too."""
        if not self.numeric:
            return self.cells
        spelt = {cell: numeric_label(cell) for cell in set(self.cells) if cell is not None}
        return [spelt.get(cell) for cell in self.cells]  # type: ignore[misc]

    @cached_property
    def levels(self) -> tuple[str, ...]:
        """The distinct labels, in order of first appearance."""
        return tuple(label for label in dict.fromkeys(self.labels) if label is not None)

    @cached_property
    def codes(self) -> list[int]:
        """Each row's place in `levels`."""
        place = {label: index for index, label in enumerate(self.levels)}
        return [place[label] for label in self.labels]

    @cached_property
    def code_array(self) -> Array:
        return np.array(self.codes)

    def differs(self, label: str) -> Array:
        """1.0 for each row that has another label, and 0.0 for each that has this one."""
        found: Array = self.code_array != (self.levels.index(label) if label in self.levels else -1)
        return found.astype(float)

    @cached_property
    def integers(self) -> tuple[list[int], int, bool] | None:
        """The cells over one denominator, and whether any is a decimal. None if a cell is irrational."""
        if len(self) > FEW_ROWS and (self.plain or set(map(type, self.cells)) <= _NUMERIC_TYPES):
            largest = float(np.abs(self.floats).max())
            for scale in (10**places for places in range(10) if largest * 10**places < 1e15):
                whole = np.rint(self.floats * scale)
                if (whole / scale == self.floats).all():
                    return whole.astype(np.int64).tolist(), scale, scale > 1
        if not all(x.d for x in self.numbers) or (scale := _common_denominator(self.numbers)) is None:
            return None
        return [x.n * (scale // x.d) for x in self.numbers], scale, any(x.decimal for x in self.numbers)

    @cached_property
    def _short(self) -> Array | None:
        """A long column's `integers` as the machine's own, if no sum of their products can overflow."""
        if len(self) <= FEW_ROWS or not self.plain or not self.integers:
            return None
        whole: Array = np.rint(self.floats * float(self.integers[1]))
        return whole.astype(np.int64) if np.abs(whole).max() < 2**31 / len(self) ** 0.5 else None

    @cached_property
    def _sum(self) -> int:
        assert self.integers
        return sum(self.integers[0])

    def _products(self, other: Column) -> int:
        if self._short is not None and other._short is not None:
            return int(self._short @ other._short)
        assert self.integers and other.integers
        return int_dot(self.integers[0], other.integers[0])

    @cached_property
    def total(self) -> Number:
        return ratio(self._sum, whole[1], whole[2]) if (whole := self.integers) else total(self.numbers)

    @cached_property
    def mean(self) -> Number:
        return self.total / len(self)

    def dot(self, other: Column) -> Number:
        """Σxy, exactly."""
        if (a := self.integers) and (b := other.integers):
            return ratio(self._products(other), a[1] * b[1], a[2] or b[2])
        return dot(self.numbers, other.numbers)

    def scatter(self, other: Column) -> Number:
        """Σ(x − x̄)(y − ȳ), exactly."""
        size = len(self)
        if (a := self.integers) and (b := other.integers):
            spread = size * self._products(other) - self._sum * other._sum
            return ratio(spread, size * a[1] * b[1], a[2] or b[2])
        return dot([x - self.mean for x in self.numbers], [y - other.mean for y in other.numbers])

    @cached_property
    def extremes(self) -> tuple[Number, Number]:
        if len(self) <= FEW_ROWS:
            return min(self.numbers), max(self.numbers)
        return self.number(int(self.floats.argmin())), self.number(int(self.floats.argmax()))


def _common_denominator(numbers: Vector) -> int | None:
    scale = 1
    for denominator in {x.d for x in numbers}:
        scale = lcm(scale, denominator)
        if scale.bit_length() > 400:
            return None
    return scale


def numeric_label(cell: Number | float) -> str:
    if isinstance(cell, Number):
        return f"{cell.n}/{cell.d}" if cell.d > 1 and not cell.decimal else label_of(cell.n if cell.d == 1 else cell.f)
    return label_of(cell)


def _in_range(column: Column) -> bool:
    if len(column) <= FEW_ROWS:
        return all(SMALLEST <= abs(cell) <= LARGEST or not cell for cell in column.cells)
    try:
        sizes = np.abs(column.floats)
    except OverflowError:
        return False
    return bool(((sizes <= LARGEST) & ((sizes >= SMALLEST) | (sizes == 0))).all())


def _number_in(cell: Any) -> Number | None:
    if isinstance(cell, str):
        text = cell.strip()
        if text[0] not in "0123456789+-−.√s" or PADDED.fullmatch(text):
            return None
        try:
            return typed(text)
        except NotANumberError:
            return None
    return None if isinstance(cell, bool) else typed(cell)


def _labelled(name: str, cells: Sequence[Any], counts: dict[Any, int]) -> Column:
    """Spellings of one label are merged into the commonest."""
    spelt = {cell: label_of(cell) for cell in counts}
    spellings: dict[str, dict[str, int]] = {}
    for cell, label in spelt.items():
        seen = spellings.setdefault(key_of(label), {})
        seen[label] = seen.get(label, 0) + counts[cell]
    merged = {}
    for seen in spellings.values():
        if len(seen) > 1:
            chosen = max(seen, key=seen.__getitem__)
            merged[chosen] = [other for other in seen if other != chosen]
    if merged:
        usual = {other: chosen for chosen, others in merged.items() for other in others}
        spelt = {cell: usual.get(label, label) for cell, label in spelt.items()}
    column = Column(name, list(map(spelt.get, cells)), False)
    column.merged = merged
    return column


def read_column(name: str, cells: Sequence[Any], at: Sequence[str | int], kind: str = "either") -> Column:
    """`kind` is "labels", "numbers", "either" (a stray word among numbers is refused) or "lenient" (it is not).

    `at` points at the rows, and its last part is the column's place in a row, if it has one.
    """
    types = set(map(type, cells))
    if kind != "labels" and types <= _NUMERIC_TYPES and _in_range(column := Column(name, cells, True, plain=True)):
        return column

    def refuse(row: int, cause: str) -> InputError:
        where = (*at[:-1], row, at[-1]) if isinstance(at[-1], int) else (*at, row)
        return InputError(f"row {row + 1}, column {quoted(name)}: {cause}", *where)

    if not types <= {str, int, float, bool, type(None)}:
        for row, cell in enumerate(cells):
            if not isinstance(cell, str | int | float | None):
                raise refuse(row, f"a cell holds a word, a number or null, not {quoted(cell)}")
    if bool in types:
        cells = [label_of(cell) if isinstance(cell, bool) else cell for cell in cells]
    counts = {cell: count for cell, count in Counter(cells).items() if not is_missing(cell)}
    if kind != "numbers" and types == {str} and not _DIGIT.search("".join(counts)):
        kind = "labels"
    numbers: dict[Any, Number] = {}
    for cell in counts:
        try:
            if kind != "labels" and (found := _number_in(cell)) is not None:
                numbers[cell] = found
            else:
                label_of(cell)
        except ValueError as error:
            raise refuse(cells.index(cell), str(error)) from None
    if kind == "labels":
        return _labelled(name, cells, counts)
    words = [cell for cell in counts if cell not in numbers]
    padded = [cell for cell in words if isinstance(cell, str) and PADDED.fullmatch(cell.strip())]
    if padded and len(padded) == len(words) and kind != "numbers":
        return _labelled(name, cells, counts)
    dressed = {cell: each for cell in words if isinstance(cell, str) and (each := numeral(cell))}
    words = [cell for cell in words if cell not in dressed]
    if words and kind == "numbers":
        raise refuse(cells.index(words[0]), f"{quoted(words[0])} is not a number, and this column must hold numbers")
    if words or not counts:
        stray = 2 * sum(counts[cell] for cell in words) < sum(counts.values())
        if stray and (kind == "either" or _measured(counts, len(words))):
            raise refuse(
                cells.index(words[0]),
                f"{quoted(words[0])} is not a number, though most of the column is. Mend it, leave it empty if it is "
                f"missing, or list the column under categorical",
            )
        return _labelled(name, cells, counts)
    signs = decimal_signs(dressed.values())
    for cell, each in dressed.items():
        try:
            if each.ambiguous and len(signs) != 1:
                raise ValueError(f"{ambiguity(cell, each)}. Write the one that you mean")
            numbers[cell] = typed(each.plain(min(signs, default=None)))
        except ValueError as error:
            raise refuse(cells.index(cell), str(error)) from None
    if len(units := {each.unit for each in dressed.values()} - {""}) > 1:
        raise refuse(cells.index(next(iter(dressed))), f"the column mixes {' and '.join(sorted(units))}. Use one unit")
    if "," in signs:
        for cell in counts:
            if isinstance(cell, str) and cell not in dressed and (each := numeral(cell)) and each.ambiguous:
                numbers[cell] = typed(each.plain(","))
    return Column(name, list(map(numbers.get, cells)), True)


def _measured(counts: dict[Any, int], words: int) -> bool:
    """Whether a column's numbers look like measurements, and not like the names of a few classes."""
    distinct = len(counts) - words
    return distinct > 4 and 2 * distinct > sum(counts.values())
