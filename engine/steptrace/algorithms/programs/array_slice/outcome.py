"""The selection, and writing into it."""

from itertools import groupby

import numpy as np

from steptrace.algorithms.programs.array_slice.axes import Part
from steptrace.algorithms.programs.array_slice.pictures import Grid, shown
from steptrace.maths.functions import Array
from steptrace.maths.words import plural, sentences
from steptrace.trace.step import Context, Frames, Step


class Select(Step):
    kind = "select"
    shape: tuple[int, ...]
    view: bool
    parts: Context[list[Part]]
    places: Context[Array]
    grid: Context[Grid]
    selection: Context[Grid]

    def title(self) -> str:
        return "Gather the cells"

    def _rule(self) -> str:
        kinds = [part.kind for part in self.parts]
        shapes = [part.picks for part in self.parts if part.kind in ("list", "mask")]
        lists, alike = len(shapes), len(set(shapes)) == 1
        runs = sum(picks for picks, _ in groupby(kind in ("list", "mask", "position") for kind in kinds))
        return sentences(
            lists > 1
            and not alike
            and f"The lists differ in shape, so they are first repeated (broadcast) to one shape,"
            f" {np.broadcast_shapes(*shapes)}. Then they are paired off item by item, and each pair names one place.",
            lists > 1
            and alike
            and "Lists are not crossed like slices. They are paired off, first with first and second with second, "
            "and each pair names one place.",
            lists <= 1
            and sum(kind not in ("rest", "new-axis") for kind in kinds) > 1
            and "A cell is selected if it is picked along every axis.",
            lists > 0
            and runs > 1
            and "The lists and plain numbers do not stand side by side, so the axis that they make goes first.",
        )

    def text(self) -> str:
        values = self.selection.values
        if not self.shape:
            return sentences(
                self._rule(), f"Every axis has been removed, so the result is the single value {shown(values)}."
            )
        return sentences(
            self._rule(),
            f"The result has shape {self.shape}"
            + (f": {shown(values, 30)}." if values.size <= 30 and len(str(values.tolist())) <= 90 else "."),
            (
                "It is a view: it shares its cells with what was indexed, so changing one changes the other."
                if self.view
                else "A list or a mask makes a copy, so changing the result later leaves the array alone."
            ),
        )

    def frames(self) -> Frames:
        yield self.grid.frame("The selected cells are marked.", chosen=self.places)
        yield self.selection.frame()


class Assign(Step):
    kind = "assign"
    written: int
    given: Context[Array]
    stored: Context[Array]
    places: Context[Array]
    lost: Context[bool]
    after: Context[Grid]

    def title(self) -> str:
        return "Write into those cells"

    def text(self) -> str:
        given, shape = self.given, self.places.shape
        if self.lost:
            return (
                "An earlier subscript used a list or a mask, and so made a copy. The assignment writes into that copy,"
                " which is then thrown away: the array does not change."
            )
        if not self.places.size:
            return "No cell is selected, so the array does not change."
        if not given.ndim:
            how = f"The one value {shown(given)} goes into every selected cell."
        elif given.size == self.places.size:
            how = "The values go into the selected cells one for one."
        else:
            how = f"The values have shape {given.shape}, so they are repeated (broadcast) to fill the shape {shape}."
        differing = np.flatnonzero(given.ravel() != self.stored.ravel())[:1]
        return sentences(
            how,
            *(
                f"The array keeps its type, {self.stored.dtype}, so {shown(given.ravel()[n])} is stored as"
                f" {shown(self.stored.ravel()[n])}."
                for n in differing
            ),
            self.written < self.places.size and "A cell that is picked more than once keeps the last value.",
            f"The array itself is changed, in {plural(self.written, 'cell')}, and keeps its shape.",
        )

    def frames(self) -> Frames:
        yield (
            self.after.frame()
            if self.lost
            else self.after.frame("The cells that were written are marked.", chosen=self.places)
        )
