"""A window summed up by one number."""

from heapq import nlargest
from typing import Literal

import numpy as np

from steptrace.algorithms.neural._sliding.scene import Scene
from steptrace.algorithms.neural._sliding.steps import WRITTEN_CELLS, AtPlace
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, abridged, largest
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.maths.terms import term, terms
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working

Mode = Literal["max", "average"]
_FIRST_CELLS = 8
_EFFECTS = {
    "max": "A peak that moves within its window leaves that output as it is, so small shifts matter less.",
    "average": "Averaging smooths: a lone peak is diluted by its neighbours, where max pooling would keep it.",
}


@formula
def average(whole: V, count: V) -> V:
    return whole / count


class Pool(AtPlace):
    kind = "pool"
    values: Vector
    """One for each channel."""
    mode: Context[Mode]

    def _cells(self, channel: int) -> list[Number]:
        return [cell for cell in self.scene.under(self.place)[channel].flat if isinstance(cell, Number)]

    def text(self) -> str:
        scene, padding = self.scene, self.scene.padding_under(self.place)
        how = sentences(
            (
                "Keep only the largest value under the window: it says that a feature is here, and forgets just where."
                if self.mode == "max"
                else "Take the mean of the cells under the window, so that each has an equal say."
            ),
            len(self.values) > 1 and "Each channel is pooled by itself.",
            self.channels_left_out(),
            len(self._cells(0)) > WRITTEN_CELLS
            and f"Only the {'largest' if self.mode == 'max' else 'first'} {_FIRST_CELLS} cells are written out.",
        )
        treated = "counted as 0" if scene.zeros else "left out"
        return sentences(
            self.arrival(),
            self.place == (0, 0) and how,
            padding > 0 and f"Here {plural(padding, 'cell')} {agree(padding, 'is', 'are')} padding, {treated}.",
            self._notice(),
        )

    def _notice(self) -> str:
        if len(self.values) > 1:
            return f"The channels give {listed(self.values)}."
        value, cells = self.values[0], self._cells(0)
        if len(cells) == 1:
            return f"There is only one cell to go by, so the output is {value}."
        if self.mode == "average":
            return f"The mean of {plural(len(cells), 'cell')} is {value}."
        if (ties := cells.count(value)) > 1:
            return (
                f"The largest, {value}, is there {'twice' if ties == 2 else f'{ties} times'}, which makes no difference"
                " to the output."
            )
        return (
            f"Every cell is negative, so the largest is the one nearest 0: {value}."
            if value < 0
            else f"The largest is {value}."
        )

    def working(self) -> Working:
        for channel in range(len(self.scene.inputs)):
            cells, value = self._cells(channel), self.values[channel]
            few = len(cells) <= WRITTEN_CELLS
            if self.mode == "max":
                working = largest(terms(cells if few else nlargest(_FIRST_CELLS, cells, key=float)))
            else:
                first = terms(cells if few else cells[:_FIRST_CELLS])
                working = average(abridged(first, value * len(cells), len(cells) - len(first)), term(len(cells)))
            which = channel if len(self.values) > 1 else None
            yield calc(
                self.key("output", which), self.called("y", which), working, value, expand=self.mode == "average"
            )

    def frames(self) -> Frames:
        for channel in range(len(self.scene.inputs)):
            under = self.scene.under(self.place)[channel][:WRITTEN_CELLS, :WRITTEN_CELLS]
            kept = [(i, j) for (i, j), cell in np.ndenumerate(under) if cell == self.values[channel]]
            yield self.scene.window_frame(channel, self.place, kept if self.mode == "max" else ())
            yield self.scene.output_frame(channel, self.place)


class Pooled(Step):
    kind = "pooled"
    before: int
    after: int
    mode: Context[Mode]
    scene: Context[Scene]

    def title(self) -> str:
        return "Read the output"

    def text(self) -> str:
        moving = [span for span, size in zip(self.scene.window, self.scene.output.shape, strict=True) if size > 1]
        return sentences(
            f"Pooling has turned {plural(self.before, 'value')} into {self.after}, with no weights to learn.",
            self.scene.window.cells > 1 and _EFFECTS[self.mode],
            any(span.stride < span.size for span in moving)
            and "The stride is less than the window, so windows overlap and one cell can count in several outputs.",
            any(span.stride > span.size for span in moving)
            and "The stride is more than the window, so the cells between windows are never read.",
        )

    def frames(self) -> Frames:
        yield from [grid.plain() for grid in self.scene.outputs]
        if self.scene.outputs[0].large:
            yield self.scene.inputs[0].overview()
            yield self.scene.outputs[0].overview()
