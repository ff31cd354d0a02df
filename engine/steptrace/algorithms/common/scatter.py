"""The rows of a table, drawn."""

from collections.abc import Callable, Sequence

from steptrace.inputs.dataset import Dataset
from steptrace.maths.words import listed
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot

MOST_LABELS = 12
MOST_CLASSES = 12


def row_id(data: Dataset, index: int) -> str:
    """A row's id in every picture."""
    return "row:" + data.names[index]


def row_ids(data: Dataset, rows: Sequence[int] | None = None) -> list[str]:
    return ["row:" + name for name in (data.names if rows is None else [data.names[row] for row in rows])]


def called(data: Dataset, rows: Sequence[int]) -> str:
    """Some rows in a sentence. Only those that are listed are worded."""
    return listed([*map(data.called, rows[:6]), *rows[6:]])


def drawn_classes(data: Dataset) -> tuple[str, ...]:
    """The classes, unless there are too many to tell apart."""
    return data.classes if data.outcome is not None and len(data.classes) <= MOST_CLASSES else ()


def scatter(
    data: Dataset,
    description: str,
    more: Sequence[Mark] = (),
    *,
    classes: Sequence[str] | None = None,
    equal: bool = True,
    name: str = "plot",
    title: str = "The data",
    named_by: Dataset | None = None,
) -> Plot:
    """The first two features, with `more` marks on top. Rows take their class from the target, unless `classes` is
    given: then frames `set` the `classes` of the mark "rows". `equal` gives way where one axis would flatten.
    `named_by` is the data before scaling, whose coordinates name the points."""
    x, y = data.features[:2]
    groups = data.labels if classes is None and drawn_classes(data) else None
    ids = row_ids(data)
    dots = marks.points("rows", ids, x.floats, y.floats, groups)
    drawn: list[Mark] = [dots, *more]
    if len(data) <= MOST_LABELS:
        drawn += [
            marks.label(f"label:{ids[i]}", at, (named_by or data).tag(i))
            for i, at in enumerate(zip(dots["x"], dots["y"], strict=True))
        ]
    wide, tall = max(dots["x"]) - min(dots["x"]), max(dots["y"]) - min(dots["y"])
    equal = equal and (not wide or not tall or 0.125 < wide / tall < 8)
    known = drawn_classes(data) if classes is None else classes
    return Plot(name, title, description, Axis(x.heading), Axis(y.heading), drawn, known, equal)


def data_table(
    data: Dataset,
    description: str,
    name: str = "data",
    title: str = "The data",
    tag: Callable[[int], str] | None = None,
) -> table.Table:
    """The table itself, or its first rows and columns."""
    columns = [*data.features[: table.MOST_COLUMNS - 2], *([] if data.outcome is None else [data.outcome])]
    classes = () if data.outcome is None or data.outcome.numeric else drawn_classes(data)
    rows = [
        table.row(
            row_id(data, i),
            [tag(i) if tag else data.names[i], *(each.text(i) for each in columns)],
            group=data.labels[i] if classes else None,
        )
        for i in range(min(len(data), table.MOST_ROWS))
    ]
    whole = len(data) <= table.MOST_ROWS and len(data.features) <= table.MOST_COLUMNS - 2
    note = "" if whole else f"Part of a table of {len(data)} × {len(data.features)}."
    return table.Table(name, title, description, ["", *columns], rows, classes, note=note)
