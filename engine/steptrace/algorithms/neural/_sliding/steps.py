"""The steps that convolution and pooling share."""

from collections.abc import Callable, Iterator

from steptrace.algorithms.neural._sliding.image import Cells
from steptrace.algorithms.neural._sliding.scene import SHOWN_CHANNELS, Place, Scene
from steptrace.algorithms.neural._window import by
from steptrace.maths.calculation import text_of
from steptrace.maths.names import sub
from steptrace.maths.terms import Key
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.exercise import Ask
from steptrace.trace.flow import Steps, section
from steptrace.trace.step import Context, Frames, Record, Step, Working

WRITTEN_CELLS = 25
"""A larger window's working is abridged."""
_FLAT = 6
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
            "Cells at the edge fall under fewer windows than those in the middle.",
            f"So add a border of {'zeros' if self.scene.zeros else 'empty cells'},",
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
        return (
            f"The {window.size} window moves {window.moves}, and each place where it fits gives one output. With n"
            " cells, padding p and a window of f, there are n + 2p − f cells to move through: divide by the stride s,"
            f" and add 1 for the starting place. {window.notice()} The output is {by((self.height, self.width))}."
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
        return f"{letter}{sub(self.row, self.column)}" + ("" if channel is None else f" (channel {channel + 1})")

    def title(self) -> str:
        return f"Output ({self.row}, {self.column})"

    def arrival(self) -> str:
        down, across = self.scene.window
        if self.column > 1:
            return f"Slide the window {plural(across.stride, 'cell')} to the right."
        if self.row > 1:
            return f"Go back to the left edge, {plural(down.stride, 'cell')} further down."
        return "Start in the top left corner." if self.scene.image.depth > 1 else "Start at the left end."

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
        rows, values = scene.window.down.covered(self.row - 1), scene.output.cells[0, self.row - 1]
        covered = f"row {rows.stop}" if len(rows) == 1 else f"rows {rows.start + 1} to {rows.stop}"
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
        return f"{self.what} {self.first} to {self.last}"

    def text(self) -> str:
        return (
            f"These {self.last - self.first + 1} {self.what.lower()} of the output are worked in the same way, and the"
            " result holds them all."
        )


def _along(count: int, what: str, work: Callable[[int], Steps[None]]) -> Steps[None]:
    """The output is found all at once, so the places that a fold would drop are never made into steps."""
    for index in range(1, count + 1) if count <= _WORKED else (1, 2):
        yield from work(index)
    if count > _WORKED:
        yield MorePlaces(what, 3, count - 1)
        yield from work(count)


def slide(scene: Scene, at: Callable[[int, int], AtPlace]) -> Steps[Result]:
    down, across = scene.window
    if scene.window.padded:
        yield Pad(down.room, across.room, scene)
    size = OutputSize(down.fits(), across.fits(), scene)
    yield size
    height, width = scene.output.shape

    def row_of(row: int) -> Steps[None]:
        def place(column: int) -> Steps[None]:
            yield at(row, column)

        columns = _along(width, "Columns", place)
        yield from columns if height == 1 or height * width <= _FLAT else section(columns, OutputRow(row, scene))

    yield from _along(height, "Rows", row_of)
    return Result(scene.output.as_typed(), size.height, size.width)


def conclusion(problem: object, result: Result) -> str:
    first = result.output[0]
    if isinstance(first, tuple) and isinstance(first[0], tuple):
        return f"The output has {plural(len(result.output), 'channel')} of {by((result.height, result.width))}."
    small = result.height * result.width <= WRITTEN_CELLS
    return f"The output is {text_of(result.output) if small else by((result.height, result.width))}."


def size_ask() -> Iterator[Ask]:
    yield Ask("width", "How many columns has the output?", "Count the places where the window fits along one row.")
