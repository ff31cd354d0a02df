"""Where a sliding window fits, and the size of what it gives."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from steptrace.errors import InputError
from steptrace.inputs.fields import between
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula, original
from steptrace.maths.functions import V, floor
from steptrace.maths.number import ratio
from steptrace.maths.terms import named
from steptrace.maths.words import agree, listed, plural
from steptrace.trace.exercise import Mistake
from steptrace.trace.step import Working

Length: TypeAlias = Annotated[int, between(1, 10_000)]
_Border: TypeAlias = Annotated[int, between(0, 1_000)]
Lengths: TypeAlias = Length | tuple[Length, Length]
Padding: TypeAlias = _Border | tuple[_Border, _Border] | Literal["same", "valid"]
STRIDE = "How far the window moves each time, or [down, across]."
PADDING = (
    "Cells added on every side, or [above and below, left and right]. “valid” is 0, and “same” keeps the size at"
    " stride 1."
)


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

    def working(self, sizes: Sequence[int]) -> Working:
        for name, span, size in zip(("height", "width"), self, sizes, strict=True):
            yield calc(name, name, span.worked(named), size, formula=True)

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
            return "The padding makes up for the window, so the size stays." if self.padded else "The size stays."
        if any(span.stride > 1 for span in self):
            return "A stride above 1 skips places, which divides the size."
        if self.padded:
            return "Padding gives the window more room, so that it can reach further over the edges."
        return "With no padding the window cannot hang over the edge, so the output is smaller."


def by(sizes: Sequence[int]) -> str:
    return " × ".join(map(str, sizes))


def pair(value: int | tuple[int, int]) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else value


def window_on(shape: Sequence[int], size: Lengths, stride: Lengths, padding: Padding, *at: str | int) -> Window:
    """`at` is the field to blame if the window does not fit."""
    spans = []
    for axis, (n, f, s) in enumerate(zip(shape, pair(size), pair(stride), strict=True)):
        if isinstance(padding, str):
            added = max(0, f - 1 - (n - 1) % s) if padding == "same" else 0
        else:
            added = 2 * pair(padding)[axis]
        spans.append(Span(n, f, s, added // 2, added - added // 2))
    window = Window(*spans)
    if any(span.size > span.room for span in window):
        room = by([span.room for span in window]) + " with its padding" * window.padded
        raise InputError(f"the window is {window.size}, which is larger than its input of {room}", *at)
    return window


def size_mistakes(step: str) -> list[Mistake[Any]]:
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
            swaps={padded_length: lambda n, _: n},
        ),
        Mistake(
            "size-rounded-up",
            "The size was rounded up. A window that would hang over the edge is dropped, so round down.",
            step,
            swaps={places: lambda room, f, s: original(places)(room + s - 1, f, s)},
        ),
    ]
