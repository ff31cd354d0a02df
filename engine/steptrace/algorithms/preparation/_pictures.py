"""The number line and the short table that this family draws."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.maths.words import listed
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.picture import Frame, text_width
from steptrace.trace.views.plot import Plot

WORKED = 12
"""How many values get a label, a line of working or a term in a sum of their own."""
_MOST_DOTS = 200
_PIXELS = 270
"""About how much of a plot's width lies between its outermost marks."""


def short_table(
    name: str, title: str, unit: str, columns: Mapping[str, Sequence[object]], counted: bool = True
) -> table.Table:
    """The first rows of some columns, each about one `unit`. Row ids are "at:0", "at:1" and so on."""
    size = len(next(iter(columns.values())))
    lines = enumerate(zip(*(column[: table.MOST_ROWS] for column in columns.values()), strict=True))
    rows = [table.row(f"at:{place}", [place + 1] * counted + list(line)) for place, line in lines]
    note = table.first_of(len(rows), size)
    said = f"For each {unit}: {listed(columns)}."
    return table.Table(name, title, said, [unit] * counted + list(columns), rows, note=note)


@dataclass(eq=False)
class NumberLine:
    """A dot for each value, with equal ones stacked between the heights 0 and 0.5. Heights to 1 are free."""

    name: str
    title: str
    axis: str
    ordered: Vector
    reach: Sequence[Number] = ()
    """Where frames will add marks beyond the values, which leaves the values less room."""

    @cached_property
    def drawn(self) -> Sequence[int]:
        """The places that get a dot: of a long list, both tails and an even choice between."""
        size = len(self.ordered)
        if size <= _MOST_DOTS:
            return range(size)
        return sorted({*range(25), *range(0, size, size // 100), *range(size - 25, size)})

    @cached_property
    def _pixel(self) -> float:
        across = [x.f for x in (*self.ordered[:1], *self.ordered[-1:], *self.reach)]
        return (max(across) - min(across)) / _PIXELS

    def box(self, q1: Number, median: Number | None, q3: Number) -> list[Mark]:
        """The box of a box plot, above the dots. A narrow one has one label, as two could be pushed past each other."""
        narrow = q3.f - q1.f <= text_width("Q₁ ") * self._pixel
        names = {"q1": ((q1 + q3) / 2, "Q₁ to Q₃")} if narrow else {"q1": (q1, "Q₁"), "q3": (q3, "Q₃")}
        # Fences stand close to a narrow box, so its label goes a line above theirs.
        level = 1.27 if narrow and self.reach else 1
        return [
            marks.polygon("box", [q1, q3, q3, q1], [0.6, 0.6, 1, 1]),
            *([] if median is None else [marks.line("median", (median, 0.6), (median, 1))]),
            *[marks.label(id, (x, level), text, side="above") for id, (x, text) in names.items()],
        ]

    def _labels(self) -> list[Mark]:
        """Both ends, and the values between that have room. A crowd of labels would point at the wrong dots."""
        values = list(dict.fromkeys(self.ordered))
        taken: list[tuple[float, float]] = []
        found: list[Mark] = []
        for place, x in enumerate([*values[-1:], *values[:-1]]):
            half = (text_width(f"{x:~}") / 2 + 2) * self._pixel
            if all(abs(x.f - at) > half + other for at, other in taken):
                taken.append((x.f, half))
                found.append(marks.label(f"text:{place}", (x, 0), f"{x:~}", side="below"))
        return found

    @cached_property
    def plot(self) -> Plot:
        drawn: list[Mark] = []
        said = "A number line."
        if ordered := self.ordered:
            across = [ordered[place].f for place in self.drawn]
            rise, seen, heights = min(0.18, 0.5 / max(Counter(across).values())), Counter[float](), []
            for x in across:
                heights.append(round(seen[x] * rise, 3))
                seen[x] += 1
            drawn.append(marks.points("values", [f"value:{place}" for place in self.drawn], across, heights))
            drawn += self._labels() if len(ordered) <= 2 * WORKED else []
            some = f" It shows {len(across)} of the {len(ordered)}." * (len(across) < len(ordered))
            said = f"A number line of the values, from {ordered[0]:~} to {ordered[-1]:~}.{some}"
        top, height = (1.75, 185) if self.reach else (1.5, 170)
        return Plot(self.name, self.title, said, Axis(self.axis), Axis("", -0.5, top, ()), drawn, height=height)

    def frame(self, said: str = "", add: Sequence[Mark] = (), current: Sequence[int] = ()) -> Frame:
        """`current` holds places in `ordered`."""
        dots = [f"value:{place}" for place in sorted(set(current).intersection(self.drawn))]
        return self.plot.frame(said or self.plot.description, add=list(add), current=dots)


def post(id: str, at: Number, text: str, top: float = 1.0) -> list[Mark]:
    """A labelled upright on a number line."""
    return [marks.line(id, (at, 0), (at, top), dashed=True), marks.label(f"{id}:text", (at, top), text, side="above")]


def whisker(id: str, start: Number, end: Number) -> list[Mark]:
    """From a side of the box outwards."""
    return [marks.line(id, (start, 0.8), (end, 0.8)), marks.line(f"{id}:end", (end, 0.7), (end, 0.9))]
