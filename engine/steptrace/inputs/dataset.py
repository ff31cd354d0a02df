"""A table once it has been read: named rows, typed features and perhaps a target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column, is_missing, numeric_label
from steptrace.inputs.fields import read_number
from steptrace.inputs.labels import find, label_of, require
from steptrace.inputs.numerals import ambiguity, numeral
from steptrace.maths.functions import Array
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import Number
from steptrace.maths.style import STYLE

type Row = tuple[Number | str | None, ...]
"""A value for each feature; None where a query leaves one out."""


@dataclass(frozen=True, eq=False)
class Dataset:
    names: Sequence[str]
    features: tuple[Column, ...]
    outcome: Column | None
    named: bool
    """Whether the rows have names of their own, and are not just numbered."""

    def __len__(self) -> int:
        return len(self.names)

    @property
    def target(self) -> Column:
        assert self.outcome is not None, "points have no target"
        return self.outcome

    @property
    def labels(self) -> Sequence[str]:
        return self.target.labels

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.levels

    def take(self, rows: Sequence[int]) -> Dataset:
        return Dataset(
            [self.names[row] for row in rows],
            tuple(column.take(rows) for column in self.features),
            None if self.outcome is None else self.outcome.take(rows),
            self.named,
        )

    def having(self, features: Sequence[Column]) -> Dataset:
        return Dataset(self.names, tuple(features), self.outcome, self.named)

    def groups(self) -> dict[str, list[int]]:
        """The rows of each class."""
        groups: dict[str, list[int]] = {label: [] for label in self.classes}
        for row, label in enumerate(self.labels):
            groups[label].append(row)
        return groups

    def row(self, index: int) -> Row:
        return tuple([column.value(index) for column in self.features])

    def point(self, index: int) -> Vector:
        return tuple([column.number(index) for column in self.features])

    @cached_property
    def points(self) -> Matrix:
        """Every row, exactly. On a large table, prefer `floats` or the exact sums of `Column`."""
        return tuple(zip(*(column.numbers for column in self.features), strict=True))

    @cached_property
    def floats(self) -> Array:
        return np.column_stack([column.floats for column in self.features])

    @cached_property
    def planar(self) -> bool:
        return len(self.features) == 2 and all(column.numeric for column in self.features)

    def index(self, name: str, *at: str | int) -> int:
        return self.names.index(require(name, self.names, "row", *at))

    def tag(self, index: int) -> str:
        """A row in a formula or a cell: "D3", "(5, 6)" for an unnamed point in the plane, or "3"."""
        if self.named or not self.planar:
            return self.names[index]
        return f"({self.features[0].text(index)}, {self.features[1].text(index)})"

    def called(self, index: int) -> str:
        """A row in a sentence: "D3", "(5, 6)" or "row 3"."""
        tag = self.tag(index)
        return f"{STYLE.get().row[0]} {tag}" if tag.isdigit() else tag

    def read_row(self, given: Mapping[str, Any] | Sequence[Any], *at: str | int, partial: bool = False) -> Row:
        """A query, in the spellings of the table. With `partial`, it may leave features out."""
        names = [column.name for column in self.features]
        places: dict[str, str | int]
        if isinstance(given, Mapping):
            places = {require(name, names, "feature", *at, name): name for name in given}
            if len(places) < len(given):
                raise InputError(f"{at[0]} gives one feature twice", *at)
        elif len(given) == len(names):
            places = {name: place for place, name in enumerate(names)}
        else:
            wanted = f"{len(names)} ({', '.join(names[:12])}{', ...' if len(names) > 12 else ''})"
            raise InputError(f"{at[0]} needs a value for each feature: it has {len(given)}, not {wanted}", *at)
        row: list[Number | str | None] = []
        for column in self.features:
            place = places.get(column.name)
            cell = None if place is None else given[place]  # type: ignore[index]
            if not is_missing(cell):
                row.append(_read_cell(column, cell, (*at, str(place))))
            elif partial:
                row.append(None)
            else:
                raise InputError(f"{at[0]} has no value for {quoted(column.name)}", *at)
        return tuple(row)


def _read_cell(column: Column, cell: Any, at: tuple[str | int, ...]) -> Number | str:
    try:
        if column.numeric:
            written = numeral(cell) if isinstance(cell, str) else None
            if written and written.ambiguous and "," in cell:
                raise ValueError(f"{ambiguity(cell, written)}. Write the one that you mean")
            return read_number(written.plain() if written else cell)
        label = numeric_label(cell) if isinstance(cell, Number) else label_of(cell)
    except ValueError as error:
        raise InputError(f"{at[0]}, feature {quoted(column.name)}: {error}", *at) from None
    return next(filter(None, (find(each, column.levels) for each in (label, *_synonyms(label)))), label)


def _synonyms(label: str) -> tuple[str, ...]:
    """JSON's true and false, as a table may spell them."""
    return {"true": ("t", "yes", "y"), "false": ("f", "no", "n")}.get(label, ())


def numbers_in(row: Row) -> Vector:
    """A whole row of numeric features, typed as such."""
    return tuple([value for value in row if isinstance(value, Number)])
