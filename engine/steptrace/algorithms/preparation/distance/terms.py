"""Shows a sum term by term."""

from collections.abc import Mapping, Sequence

from steptrace.algorithms.common.bars import bar_chart
from steptrace.algorithms.preparation._pictures import short_table
from steptrace.maths.number import Number
from steptrace.maths.words import listed
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.plot import Plot


def term_table(name: str, columns: Mapping[str, Sequence[object]], current: Sequence[int] = ()) -> Frame:
    """A row for each position. `current` counts them from 0."""
    picture = short_table(name, "Term by term", "position", columns)
    return picture.frame(picture.description, current=[f"at:{place}" for place in current if place < table.MOST_ROWS])


def term_bars(axis: str, values: Sequence[Number]) -> Frame:
    shown = values[: table.MOST_ROWS]
    names = [str(place) for place in range(1, len(shown) + 1)]
    said = f"Bars of the {'first ' * (len(shown) < len(values))}terms: {listed(shown, 8)}."
    bars = {f"at:{place}": value for place, value in enumerate(shown, 1)}
    x, y = Axis("position", names=names), Axis(axis)
    return bar_chart("bars", "What each position gives", said, bars, x, y).frame(said)


def plane(x: Sequence[Number], y: Sequence[Number], said: str, more: Sequence[marks.Mark]) -> Frame:
    drawn = [*more, marks.points("ends", ["x", "y"], [x[0], y[0]], [x[1], y[1]])]
    drawn += [marks.label("x:text", x, "x"), marks.label("y:text", y, "y")]
    return Plot("plane", "The two points", said, Axis("position 1"), Axis("position 2"), drawn, equal=True).frame(said)
