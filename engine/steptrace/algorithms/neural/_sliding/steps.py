"""The steps that convolution and pooling share."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from steptrace.algorithms.neural._sliding.image import Cells, Image
from steptrace.algorithms.neural._sliding.scene import SHOWN_CHANNELS, Place, Scene, stretch
from steptrace.algorithms.neural._window import by, size_mistakes
from steptrace.maths.calculation import apart, text_of
from steptrace.maths.names import sub
from steptrace.maths.terms import Key
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.exercise import Ask, Mistake
from steptrace.trace.flow import Steps, section
from steptrace.trace.step import Context, Frames, Record, Step, Working

WRITTEN_CELLS = 25
"""A larger window's working is abridged."""
_QUOTED_CELLS = 9
_FLAT = 6
_MOST_PLACES = 36
_LONGEST_SIDE = 10
"""An output within both of these is worked at every place."""
_WORKED = 4


class Result(Record):
    output: Cells
    height: int
    width: int


class Pad(Step):
    kind = "pad"
    height: int
    width: int
    scene: Context[Scene]

    def title(self) -> str:
        return "Pad the image"

    def text(self) -> str:
        down, across = self.scene.window
        sides = {"above": down.before, "below": down.after, "on the left": across.before, "on the right": across.after}
        where = listed(f"{count} {side}" for side, count in sides.items() if count)
        return sentences(
            f"To let the window reach over the edge, add a border of {'zeros' if self.scene.zeros else 'empty cells'},",
            f"{down.before} wide on every side." if len(set(sides.values())) == 1 else f"{where}.",
            f"The image grows from {by(self.scene.image.shape)} to {by((self.height, self.width))}.",
        )

    def frames(self) -> Frames:
        down, across = self.scene.window
        for grid in self.scene.inputs:
            picture, ids = grid.near(range(1), range(1))
            border = [id for (i, j), id in ids.items() if not (down.real(i) and across.real(j))]
            yield picture.frame("The border that was added is marked.", current=border)


class OutputSize(Step):
    kind = "output-size"
    height: int
    width: int
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the size of the output"

    def text(self) -> str:
        window = self.scene.window
        return sentences(
            f"The {window.size} window moves {window.moves}, and each place where it fits gives one output.",
            window.rule,
            window.notice(),
            f"The output is {by((self.height, self.width))}.",
        )

    def working(self) -> Working:
        return self.scene.window.working((self.height, self.width))

    def frames(self) -> Frames:
        down, across = self.scene.window
        grid = self.scene.inputs[0]
        picture, ids = grid.near(range(down.room - 1, down.room), range(across.room - 1, across.room))
        last = [span.covered(size - 1) for span, size in zip(self.scene.window, self.scene.output.shape, strict=True)]
        yield picture.frame(
            "The window is at its last place. Any cells beyond it are never reached.",
            current=[id for (i, j), id in ids.items() if i in last[0] and j in last[1]],
            rejected=[id for (i, j), id in ids.items() if i >= last[0].stop or j >= last[1].stop],
        )


class AtPlace(Step):
    """The window at one place. Rows and columns count from 1."""

    row: int
    column: int
    scene: Context[Scene]

    @property
    def place(self) -> Place:
        return self.row - 1, self.column - 1

    def key(self, name: str, channel: int | None = None) -> Key:
        return (name, self.row, self.column) if channel is None else (name, channel + 1, self.row, self.column)

    def called(self, letter: str, channel: int | None = None) -> str:
        return (
            letter
            + (sub(self.column) if self.scene.image.depth == 1 else sub(self.row, self.column))
            + ("" if channel is None else f" (channel {channel + 1})")
        )

    def title(self) -> str:
        return f"Find output {self.column if self.scene.image.depth == 1 else (self.row, self.column)}"

    def arrival(self) -> str:
        down, across = self.scene.window
        onto = self.scene.covered(self.place) + " of the padded image" * self.scene.window.padded
        if self.column > 1:
            return f"Slide the window {plural(across.stride, 'cell')} to the right, onto {onto}."
        if self.row > 1:
            return (
                f"Move {'back to the left edge and ' * (self.scene.output.shape[1] > 1)}{down.stride} down, onto"
                f" {onto}."
            )
        return f"Start with the window on {onto}."

    def channels_left_out(self) -> str:
        count = self.scene.image.channels
        return f"The first {SHOWN_CHANNELS} of the {count} channels are written out." * (count > SHOWN_CHANNELS)


class OutputRow(Step):
    kind = "output-row"
    row: int
    scene: Context[Scene]

    def title(self) -> str:
        return f"Slide along row {self.row} of the output"

    def text(self) -> str:
        scene = self.scene
        covered, values = stretch(scene.window.down.covered(self.row - 1), "row"), scene.output.cells[0, self.row - 1]
        channel = " in the first channel" * (scene.output.channels > 1)
        return (
            f"The window keeps to {covered} of the {'padded ' * scene.window.padded}image and stops at"
            f" {plural(len(values), 'place')}, which gives {listed(values, 8)}{channel}."
        )

    def frames(self) -> Frames:
        place = self.row - 1, self.scene.output.shape[1] - 1
        yield self.scene.window_frame(0, place)
        yield self.scene.output_frame(0, place, whole_row=True)


class MorePlaces(Step):
    kind = "more-places"
    what: Context[str]
    first: int
    last: int

    def title(self) -> str:
        return f"Work {self.what.lower()} {self.first} to {self.last}"

    def text(self) -> str:
        return (
            f"These {self.last - self.first + 1} {self.what.lower()} of the output are worked in the same way, and the"
            " result holds them all."
        )


def _along(count: int, most: int, what: str, work: Callable[[int], Steps[None]]) -> Steps[None]:
    """The output is found all at once, so the places that a fold would drop are never made into steps."""
    for index in range(1, count + 1) if count <= most else (1, 2):
        yield from work(index)
    if count > most:
        yield MorePlaces(what, 3, count - 1)
        yield from work(count)


def slide(scene: Scene, at: Callable[[int, int], AtPlace]) -> Steps[Result]:
    down, across = scene.window
    if scene.window.padded:
        yield Pad(down.room, across.room, scene)
    size = OutputSize(down.fits(), across.fits(), scene)
    yield size
    height, width = scene.output.shape
    most = _LONGEST_SIDE if height * width <= _MOST_PLACES else _WORKED

    def row_of(row: int) -> Steps[None]:
        def place(column: int) -> Steps[None]:
            yield at(row, column)

        columns = _along(width, most, "Columns", place)
        yield from columns if height == 1 or height * width <= _FLAT else section(columns, OutputRow(row, scene))

    yield from _along(height, most, "Rows", row_of)
    return Result(scene.output.as_typed(), size.height, size.width)


def conclusion(problem: object, result: Result) -> str:
    first = result.output[0]
    if isinstance(first, tuple) and isinstance(first[0], tuple):
        return f"The output has {plural(len(result.output), 'channel')} of {by((result.height, result.width))}."
    if result.height * result.width <= _MOST_PLACES:
        return f"The output is {text_of(result.output)}."
    return f"The output has {plural(result.height, 'row')} and {plural(result.width, 'column')}."


def other_output(result: Result, other: Result) -> str:
    """What another convention would do to the output, to end a sentence."""
    if other.output == result.output:
        return "the output would be the same"
    ours, theirs = Image.of(result.output).cells, Image.of(other.output).cells
    if len(theirs) == 1 and theirs.size <= _QUOTED_CELLS:
        return f"the output would be {text_of(other.output)}"
    channel, row, column = at = tuple(np.argwhere(ours != theirs)[0])
    within = f" of channel {channel + 1}" * (len(theirs) > 1)
    return "output ({}, {}){} would be {} and not {}".format(row + 1, column + 1, within, *apart(theirs[at], ours[at]))


def asks(result: Result, channels: int, hint: str) -> Iterator[Ask]:
    """`channels` are those of the output, and `hint` is for its first cell."""
    yield Ask("width", "How many columns has the output?", "Count the places where the window fits along one row.")
    channel, of = ((1,), " of the first channel") if channels > 1 else ((), "")
    yield Ask(("output", *channel, 1, 1), f"What is the top left output{of}?", hint)
    if result.width > 1:
        row = min(result.height, 2)
        prompt = f"What is the output in row {row}, column 2{of}?"
        yield Ask(("output", *channel, row, 2), prompt, "The stride says how far the window has moved.")


def mistakes() -> list[Mistake[Any]]:
    ignored = "The window was moved one cell at a time. It moves by the stride."
    return [
        *size_mistakes("output-size", lambda _: {"padding": 0}),
        Mistake("stride-ignored", ignored, "output-size", {"stride": 1}),
    ]
