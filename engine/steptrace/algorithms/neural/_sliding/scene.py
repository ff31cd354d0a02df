"""Grids of numbers as heat maps. A large grid is shown by the part that a step is about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil

import numpy as np

from steptrace.algorithms.neural._sliding.image import Image, padded
from steptrace.algorithms.neural._window import Window, by
from steptrace.maths.functions import Array
from steptrace.maths.number import ZERO
from steptrace.trace.views import table
from steptrace.trace.views.picture import Frame, Json
from steptrace.trace.views.table import Table

SHOWN_CHANNELS = 3
_WHOLE = table.MOST_COLUMNS
_PART = 7
_THUMBNAIL = 32
Place = tuple[int, int]


def stretch(indices: range, word: str) -> str:
    """As in "row 2", "rows 2 and 3", "rows 2 to 4"."""
    if len(indices) == 1:
        return f"{word} {indices.stop}"
    return f"{word}s {indices.start + 1} {'and' if len(indices) == 2 else 'to'} {indices.stop}"


def _part(length: int, wanted: range) -> range:
    if length <= _WHOLE:
        return range(length)
    size = min(max(_PART, len(wanted)), _WHOLE)
    start = 0 if wanted.stop <= size else min(wanted.start, length - size)
    return range(start, start + size)


@dataclass(eq=False)
class Grid:
    name: str
    title: str
    cells: Array
    heat: Array
    shaded: bool
    """Shades would hide a window that is marked on the grid."""
    _tables: dict[tuple[range, range], Table] = field(default_factory=dict)

    @property
    def large(self) -> bool:
        return bool(max(self.cells.shape) > _WHOLE)

    def near(self, rows: range, columns: range) -> tuple[Table, dict[Place, str]]:
        """A picture that holds these cells, or as many as fit, and the id of each cell in it."""
        rows, columns = part = _part(self.cells.shape[0], rows), _part(self.cells.shape[1], columns)
        if part not in self._tables:
            box = np.s_[rows.start : rows.stop, columns.start : columns.stop]
            lines = [
                table.row(str(i), line, heat if self.shaded else None)
                for i, line, heat in zip(rows, self.cells[box].tolist(), self.heat[box].tolist(), strict=True)
            ]
            note = f"Of {by(self.cells.shape)}, this is {stretch(rows, 'row')}, {stretch(columns, 'column')}."
            said = f"{self.title}: {by(self.cells.shape)} numbers{', shaded by size' * self.shaded}."
            self._tables[part] = Table(self.name, self.title, said, (), lines, style="matrix", note=note * self.large)
        return self._tables[part], {(i, j): table.cell(str(i), j - columns.start) for i in rows for j in columns}

    def plain(self) -> Frame:
        picture, _ = self.near(range(1), range(1))
        return picture.frame(picture.description)

    def overview(self) -> Frame:
        """All of a large grid, by its shades alone."""
        step = ceil(max(self.cells.shape) / _THUMBNAIL)
        lines = [table.row(str(i), [""] * len(heat), heat) for i, heat in enumerate(self.heat[::step, ::step].tolist())]
        said = f"The whole grid of {by(self.cells.shape)} as shades, darker where the numbers are larger."
        note = f"One row and one column in every {step}." if step > 1 else ""
        return Table(
            f"whole-{self.name}", f"{self.title}, as shades", said, (), lines, style="matrix", note=note
        ).frame(said)


def grids(name: str, title: str, cells: Array, floats: Array, shaded: bool = True) -> list[Grid]:
    heat = floats[:SHOWN_CHANNELS] / (np.abs(floats).max() or 1)
    if len(cells) == 1:
        return [Grid(name, title, cells[0], heat[0], shaded)]
    return [Grid(f"{name}-{n}", f"{title}, channel {n}", cells[n - 1], each, shaded) for n, each in enumerate(heat, 1)]


@dataclass(frozen=True, eq=False)
class Scene:
    image: Image
    window: Window
    output: Image
    zeros: bool = True
    """Whether the padding holds zeros, or is empty."""

    @cached_property
    def padded(self) -> Array:
        return padded(self.image.cells, self.window, ZERO if self.zeros else "·")

    @cached_property
    def inputs(self) -> list[Grid]:
        title = "The padded image" if self.window.padded else "The image"
        return grids("image", title, self.padded, padded(self.image.floats, self.window, 0), shaded=False)

    @cached_property
    def outputs(self) -> list[Grid]:
        return grids("output", "The output", self.output.cells, self.output.floats)

    def under(self, place: Place) -> Array:
        """The padded image's cells under the window, by channel, row and column."""
        rows, columns = self.window.down.covered(place[0]), self.window.across.covered(place[1])
        return self.padded[:, rows.start : rows.stop, columns.start : columns.stop]

    def covered(self, place: Place) -> str:
        """Where the window is, in words."""
        rows, columns = (span.covered(at) for span, at in zip(self.window, place, strict=True))
        if self.image.depth == 1:
            return stretch(columns, "cell")
        return f"{stretch(rows, 'row')}, {stretch(columns, 'column')}"

    def padding_under(self, place: Place) -> int:
        down, across = (sum(map(span.real, span.covered(at))) for span, at in zip(self.window, place, strict=True))
        return self.window.cells - down * across

    def window_frame(self, channel: int, place: Place, chosen: Sequence[Place] = ()) -> Frame:
        """`chosen` are counted from the window's own corner."""
        down, across = self.window
        rows, columns = down.covered(place[0]), across.covered(place[1])
        picture, ids = self.inputs[channel].near(rows, columns)
        picked = {(rows.start + i, columns.start + j) for i, j in chosen}
        roles: dict[str, list[str]] = {"chosen": [], "current": [], "muted": []}
        for (i, j), id in ids.items():
            if i in rows and j in columns:
                roles["chosen" if (i, j) in picked else "current"].append(id)
            elif not (down.real(i) and across.real(j)):
                roles["muted"].append(id)
        said = f"The window covers {self.covered(place)}."
        return picture.frame(said, current=roles["current"], chosen=roles["chosen"], muted=roles["muted"])

    def output_frame(self, channel: int, place: Place, whole_row: bool = False) -> Frame:
        """Filled in as far as `place`."""
        picture, ids = self.outputs[channel].near(range(place[0], place[0] + 1), range(place[1], place[1] + 1))
        later: dict[str, Json] = {id: {"text": "", "heat": 0} for at, id in ids.items() if at > place}
        new = [id for at, id in ids.items() if at == place or (whole_row and at[0] == place[0])]
        said = f"The output is filled in as far as row {place[0] + 1}, column {place[1] + 1}."
        return picture.frame(said, current=new, set=later)
