"""Where a sliding window fits, and the size of what it gives."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator

from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import between
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula, original
from steptrace.maths.functions import V, floor
from steptrace.maths.number import ratio
from steptrace.maths.terms import named
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.exercise import Mistake
from steptrace.trace.step import Working

Length = Annotated[int, between(1, 10_000)]
_Border = Annotated[int, between(0, 1_000)]
Lengths = Length | tuple[Length, Length]
STRIDE = "How far the window moves each time, or [down, across]."
PADDING = (
    "Cells added on every side, or [above and below, left and right]. “valid” is 0, and “same” keeps the size at"
    " stride 1. “full” pads until the window only just touches the image."
)


def _known_word(value: Any) -> Any:
    if isinstance(value, str) and value not in ("same", "valid", "full"):
        raise ValueError(f"it is {quoted(value)}, but must be a whole number, same, valid or full")
    return value


Padding = Annotated[_Border | tuple[_Border, _Border] | Literal["same", "valid", "full"], BeforeValidator(_known_word)]


@formula
def padded_length(n: V, p: V) -> V:
    return n + 2 * p


@formula
def places(room: V, f: V, s: V) -> V:
    return floor((room - f) / s) + 1


class Span(NamedTuple):
    """A window's way along one axis."""

    length: int
    size: int
    stride: int
    before: int
    after: int

    @property
    def room(self) -> int:
        return self.before + self.length + self.after

    @property
    def unreached(self) -> int:
        """The image's own cells that lie past the last window."""
        return min(self.length, max(0, (self.room - self.size) % self.stride - self.after))

    @property
    def divides(self) -> bool:
        return (self.room - self.size) % self.stride == 0

    def worked(self, given: Callable[[str, int], V]) -> V:
        n, p = given("n", self.length), given("p", self.before)
        room = padded_length(n, p) if self.before == self.after else n + p + given("p′", self.after)
        return places(room, given("f", self.size), given("s", self.stride))

    def fits(self) -> int:
        return int(self.worked(lambda _, value: ratio(value)))

    def covered(self, place: int) -> range:
        """In the padded image."""
        return range(place * self.stride, place * self.stride + self.size)

    def real(self, index: int) -> bool:
        return self.before <= index < self.before + self.length


class Window(NamedTuple):
    down: Span
    across: Span

    @property
    def padded(self) -> bool:
        return any(span.room > span.length for span in self)

    @property
    def cells(self) -> int:
        return self.down.size * self.across.size

    @property
    def size(self) -> str:
        return by([span.size for span in self])

    @property
    def moves(self) -> str:
        down, across = self.down.stride, self.across.stride
        return f"{plural(down, 'cell')} at a time" if down == across else f"{across} across and {down} down at a time"

    @property
    def rule(self) -> str:
        """The size formula, in words."""
        return sentences(
            "Along a side of n cells with padding p, a window of f has n + 2p − f cells to move through. Divide by the"
            " stride s, and add 1 for the place where it starts.",
            any(span.before != span.after for span in self) and "The far side has padding p′, so 2p becomes p + p′.",
        )

    def working(self, sizes: Sequence[int]) -> Working:
        """A square needs only one line, and so does a single row."""
        square, row = self.down == self.across, self.down.room == 1
        if not square and not row:
            yield calc("height", "height", self.down.worked(named), sizes[0], formula=True)
        name = "height and width" if square else "width"
        yield calc("width", name, self.across.worked(named), sizes[1], formula=True)

    def notice(self) -> str:
        """What a teacher would point at in the size."""
        lost = [(span.unreached, word) for span, word in zip(self, ("row", "column"), strict=True) if span.unreached]
        if lost:
            parts = listed([f"the last {word if count == 1 else plural(count, word)}" for count, word in lost])
            verb = agree(sum(count for count, _ in lost), "is", "are")
            return f"The stride does not divide evenly, so the size rounds down: {parts} {verb} never reached."
        if not all(span.divides for span in self):
            return "The stride does not divide evenly, so the size rounds down, but only padding is left over."
        if all(span.fits() == span.length for span in self):
            return "The padding makes up for what would be lost, so the size stays." * self.padded
        if any(span.stride > 1 for span in self):
            return "A stride above 1 skips places, so there are fewer outputs."
        if self.padded:
            return "Padding gives the window more room, so that it can reach further over the edges."
        return "With no padding the window cannot hang over the edge, so the output is smaller."


def by(sizes: Sequence[int]) -> str:
    return " × ".join(map(str, sizes))


def pair(value: int | tuple[int, int]) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else value


def window_on(shape: Sequence[int], size: Lengths, stride: Lengths, padding: Padding, field: str) -> Window:
    """`field` is the one to blame if the window does not fit."""
    spans = []
    for axis, (n, f, s) in enumerate(zip(shape, pair(size), pair(stride), strict=True)):
        if isinstance(padding, str):
            added = {"same": max(0, f - 1 - (n - 1) % s), "valid": 0, "full": 2 * (f - 1)}[padding]
        else:
            added = 2 * pair(padding)[axis]
        spans.append(Span(n, f, s, added // 2, added - added // 2))
    window = Window(*spans)
    if any(span.size > span.room for span in window):
        room = by([span.room for span in window]) + " with its padding" * window.padded
        raise InputError(f"{field} makes a {window.size} window, which is larger than its input of {room}", field)
    return window


def size_mistakes(step: str, unpadded: Callable[[Any], Mapping[str, Any]]) -> list[Mistake[Any]]:
    """`unpadded` gives the changes that take all padding out of a problem."""
    return [
        Mistake(
            "first-place-not-counted",
            "That counts the window's moves. Add 1 for the place where it starts.",
            step,
            swaps={places: lambda room, f, s: floor((room - f) / s)},
        ),
        Mistake(
            "padding-on-one-side",
            "The padding was added once. It goes on both sides, so add 2p.",
            step,
            swaps={padded_length: lambda n, p: n + p},
        ),
        Mistake(
            "padding-left-out",
            "The padding was left out. It gives the window 2p more room.",
            step,
            unpadded,
        ),
        Mistake(
            "size-rounded-up",
            "The size was rounded up. A window that would hang over the edge is dropped, so round down.",
            step,
            swaps={places: lambda room, f, s: original(places)(room + s - 1, f, s)},
        ),
    ]
