"""Tables: data, matrices, heat maps, images and code."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Unpack

from steptrace.maths.number import Number
from steptrace.trace.views.picture import Json, Look, Picture, item

MOST_ROWS = 20
"""How many rows of a long table are worth showing."""
MOST_COLUMNS = 12


def row(id: str, cells: Iterable[object], heat: Sequence[float | None] | None = None, **look: Unpack[Look]) -> Json:
    fields: Json = {"id": id, "cells": list(map(str, cells))}
    if heat is not None:
        fields["heat"] = [None if value is None else round(value, 2) for value in heat]
    return item(fields, look)


def cell(row_id: str, column: int) -> str:
    return f"{row_id}/{column}"


def column(index: int) -> str:
    return f"*/{index}"


def first_of(shown: int, size: int, what: str = "") -> str:
    """The note under a table that is cut short, as in "The first 20 of 150 folds."."""
    return f"The first {shown} of {size:,}{what and ' ' + what}." if shown < size else ""


def and_more(count: int) -> str:
    """The note for the rows that a table leaves out, if there are any."""
    return f"And {count:,} more." if count > 0 else ""


@dataclass(eq=False)
class Table(Picture):
    name: str
    title: str
    description: str
    columns: Sequence[object]
    rows: Sequence[Json]
    classes: Sequence[str] = ()
    style: Literal["data", "matrix", "code"] = "data"
    note: str = ""

    def view(self, frames: Sequence[Json]) -> Json:
        view = {
            "kind": "table",
            "title": self.title,
            "description": self.description,
            "classes": list(self.classes),
            "style": self.style,
            "columns": list(map(str, self.columns)),
            "rows": list(self.rows),
        }
        return {**view, "note": self.note} if self.note else view


def matrix(name: str, title: str, description: str, entries: Sequence[Sequence[Number]], heat: bool = False) -> Table:
    """A bare matrix, or the top left of a large one. Entry (i, j), counted from 0, is `cell(str(i), j)`."""
    shown = [line[:MOST_COLUMNS] for line in entries[:MOST_ROWS]]
    top = max((abs(entry.f) for line in shown for entry in line if entry.finite), default=0) or 1
    rows = [
        row(str(i), line, [entry.f / top if entry.finite else None for entry in line] if heat else None)
        for i, line in enumerate(shown)
    ]
    whole = len(entries) <= MOST_ROWS and len(entries[0]) <= MOST_COLUMNS
    note = "" if whole else f"The top left corner of {len(entries)} × {len(entries[0])}."
    return Table(name, title, description, (), rows, style="matrix", note=note)
