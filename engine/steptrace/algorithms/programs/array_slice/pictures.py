"""An array of any number of axes, as a grid with its positions round it."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from steptrace.maths.functions import Array
from steptrace.maths.words import listed
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.table import MOST_ROWS, Table, cell, row

_MOST_COLUMNS = 16


def shown(values: Array, most: int = 120) -> str:
    """As Python writes the lists."""
    text = str(values.tolist()) if values.size <= most else ""
    return text if 0 < len(text) <= 3 * most else f"an array of shape {values.shape}"


class Grid:
    """The last axis runs across. Each row is headed by its position on all the other axes."""

    def __init__(self, name: str, title: str, values: Array) -> None:
        self.name, self.title, self.values = name, title, values
        self.width = values.shape[-1] if values.ndim else 1

    @cached_property
    def _table(self) -> Table:
        values = self.values
        lines = values.reshape(-1, self.width) if values.size else values.reshape(0, 0)
        rows = [
            row(
                str(place),
                [", ".join(map(str, np.unravel_index(place, values.shape[:-1]))) if values.ndim > 1 else "", *line],
            )
            for place, line in enumerate(lines[:MOST_ROWS, :_MOST_COLUMNS].tolist())
        ]
        columns = ["", *range(min(self.width, _MOST_COLUMNS))] if values.ndim and rows else []
        note = "The top left corner." * (len(lines) > MOST_ROWS or self.width > _MOST_COLUMNS)
        said = f"{self.title}: {shown(values)}."
        return Table(
            self.name,
            f"{self.title}, shape {values.shape}",
            said,
            columns,
            rows or [row("none", ["no cells"])],
            note=note,
        )

    def _ids(self, places: Iterable[int]) -> list[str]:
        spots = (divmod(place, self.width) for place in dict.fromkeys(places))
        return [cell(str(line), column + 1) for line, column in spots if line < MOST_ROWS and column < _MOST_COLUMNS]

    def frame(self, said: str = "", current: Array | None = None, chosen: Array | None = None) -> Frame:
        """The roles take places in the flattened array."""
        roles = [[] if places is None else self._ids(places.ravel().tolist()) for places in (current, chosen)]
        marked = current if chosen is None else chosen
        if marked is not None:
            said += f" They hold {listed(self.values.ravel()[marked.ravel()].tolist(), 10)}."
        return self._table.frame(said or self._table.description, current=roles[0], chosen=roles[1])
