"""Pictures that several text algorithms draw."""

from collections.abc import Mapping, Sequence

from steptrace.maths.number import Number
from steptrace.maths.words import listed, sentences
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.plot import Plot

MOST_BARS = 12


def bar_chart(
    name: str,
    title: str,
    axis: str,
    values: Mapping[str, Number],
    chosen: Sequence[str] = (),
    groups: Sequence[str] | None = None,
) -> Frame:
    """Bars on their sides, with the first at the top."""
    names = list(values)[:MOST_BARS][::-1]
    classes = groups[:MOST_BARS][::-1] if groups else None
    said = f"{title}: {listed([f'{each} {values[each]:~}' for each in reversed(names)], MOST_BARS)}."
    bars = marks.bars("bars", [f"bar:{each}" for each in names], [values[each] for each in names], classes, across=True)
    plot = Plot(
        name,
        title,
        said,
        Axis(axis),
        Axis("", names=names),
        [bars],
        list(dict.fromkeys(groups or ())),
        height=90 + 22 * len(names),
    )
    return plot.frame(said, chosen=[f"bar:{each}" for each in chosen if each in names])


def progress(name: str, title: str, x: str, y: str, values: Sequence[float], start: int) -> Plot:
    """A curve of one value a pass, from pass `start`."""
    places = sorted({*range(0, len(values), 1 + len(values) // 200), len(values) - 1})
    curve = marks.curve("curve", [start + place for place in places], [values[place] for place in places])
    end = marks.points("ends", ["end"], [start + len(values) - 1], values[-1:])
    return Plot(name, title, f"A curve of the {y}, {x} by {x}.", Axis(x, whole=True), Axis(y), [curve, end], height=220)


def word_table(
    name: str,
    title: str,
    shown: Sequence[str],
    columns: Sequence[tuple[str, Mapping[str, Number | int]]],
    whole: int,
) -> table.Table:
    """A row for each word, whose id is `w:<word>`. What a column lacks is 0. `whole` counts all the words."""
    kept = columns[: table.MOST_COLUMNS - 1]
    cells = [[values.get(word, 0) for _, values in kept] for word in shown]
    sizes = [[float(each) for each in line] for line in cells]
    top = max((abs(size) for line in sizes for size in line), default=0)
    rows = [
        table.row(f"w:{word}", [word, *line], [None, *(size / top for size in size_of)] if top else None)
        for word, line, size_of in zip(shown, cells, sizes, strict=True)
    ]
    note = sentences(
        len(shown) < whole and f"{len(shown)} of the {whole:,} words.",
        table.first_of(len(kept), len(columns), "columns"),
    )
    return table.Table(
        name,
        title,
        f"{title}, with a row for each word.",
        ["word", *(head for head, _ in kept)],
        rows,
        note=note,
    )
