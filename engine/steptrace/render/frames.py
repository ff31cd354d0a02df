"""Applies a frame to its base view."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from steptrace.errors import InputError, quoted
from steptrace.trace.records import StepRecord, TraceRecord
from steptrace.trace.views.picture import Json

_ROLES = ("muted", "rejected", "chosen", "current")
"""Of several roles given to one item, the last of these wins."""


class Cell(NamedTuple):
    text: str
    role: str | None = None
    heat: float | None = None


class Row(NamedTuple):
    id: str
    cells: list[Cell]
    role: str | None
    group: str | None


class Grid(NamedTuple):
    """A table as one frame shows it. Every row has the same number of cells."""

    style: str
    headings: list[Cell]
    rows: list[Row]
    note: str

    def texts(self) -> list[list[str]]:
        return [[cell.text for cell in cells] for cells in (self.headings, *(row.cells for row in self.rows)) if cells]

    def numeric(self) -> list[bool]:
        """Which columns line up on the right."""
        columns = zip(*(row.cells for row in self.rows), strict=True)
        found = [self.style != "code" and all(_numeric(cell.text) for cell in column) for column in columns]
        return found or [False] * len(self.headings)


def _numeric(text: str) -> bool:
    return not text.strip("0123456789.,/−-+±≈=√∞%×e ⁻⁰¹²³⁴⁵⁶⁷⁸⁹?–—·…")


class Scene:
    """One picture of one step."""

    def __init__(self, view: Any, frame: Any) -> None:
        self.view: Json = view
        self.frame: Json = frame
        self.kind: str = view["kind"]
        self.title: str = view.get("title", "")
        self.description: str = frame["description"] or view.get("description", "")
        self._changes: dict[str, Json] = frame.get("set", {})
        self._roles = {id: role for role in _ROLES for id in frame.get("roles", {}).get(role, ())}

    def changed(self, id: str | None, fields: Json) -> Json:
        """The fields of an item, or of one point, bar or cell, with what the frame sets and its role."""
        if id in self._changes:
            fields = {**fields, **self._changes[id]}
        return {**fields, "role": self._roles[id]} if id in self._roles else fields

    def shown(self, items: Iterable[Json]) -> list[Json]:
        stage = self.frame.get("stage", 0)
        changed = (self.changed(item.get("id"), item) for item in items)
        return [item for item in changed if item.get("since", 0) <= stage < item.get("until", math.inf)]

    def marks(self) -> list[Json]:
        return self.shown([*self.view["marks"], *(item for item in self.frame.get("add", ()) if "type" in item)])

    def members(self, mark: Json, *fields: str) -> Iterator[Json]:
        """The points or boxes of a mark, one at a time."""
        ids, classes = mark.get("ids") or (), mark.get("classes") or ()
        for place, values in enumerate(zip(*(mark[field] for field in fields), strict=True)):
            own = dict(zip(fields, values, strict=True), role=mark.get("role"))
            own["class"] = (classes[place] if classes else None) or mark.get("class")
            yield self.changed(ids[place] if ids else None, own)

    def grid(self) -> Grid:
        items = self.shown([*self.view["rows"], *(item for item in self.frame.get("add", ()) if "cells" in item)])
        if "rows" in self.frame:
            known = {item["id"]: item for item in items}
            items = [known[id] for id in self.frame["rows"] if id in known]
        headings = self.view["columns"]
        count = max([len(headings), *(len(item["cells"]) for item in items)])
        columns = [self._cell(f"*/{n}", _at(headings, n) or "", None, None) for n in range(count)]
        rows = []
        for item in items:
            role, heat = item.get("role"), item.get("heat", ())
            cells = [
                self._cell(f"{item['id']}/{n}", _at(item["cells"], n) or "", _stronger(role, column.role), _at(heat, n))
                for n, column in enumerate(columns)
            ]
            rows.append(Row(item["id"], cells, role, item.get("class")))
        return Grid(self.view["style"], columns if headings else [], rows, self.view.get("note", ""))

    def _cell(self, id: str, text: str, role: str | None, heat: float | None) -> Cell:
        cell = self.changed(id, {"text": text, "role": role, "heat": heat})
        heat = None if cell["heat"] is None else max(-1.0, min(1.0, cell["heat"]))
        return Cell(str(cell["text"]), cell["role"], heat)


def _stronger(*roles: str | None) -> str | None:
    return next((role for role in reversed(_ROLES) if role in roles), None)


def _at(values: Any, place: int) -> Any:
    return values[place] if place < len(values) else None


def scenes(trace: TraceRecord, step: StepRecord) -> list[Scene]:
    """A frame whose view is missing is treated like one of an unknown kind: its description stands in for it."""
    return [Scene(trace["views"].get(frame["view"], {"kind": ""}), frame) for frame in step["frames"]]


@contextmanager
def drawing_of(step: StepRecord) -> Iterator[None]:
    """What a frame sets is untyped, so damage to a stored trace may show only when it is drawn."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200]
        raise InputError(f"a picture of step {quoted(step['id'])} is damaged: {cause}", "steps") from error
