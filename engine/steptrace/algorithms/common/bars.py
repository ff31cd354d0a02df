"""A small chart of named bars."""

from collections.abc import Mapping, Sequence
from typing import SupportsFloat

from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot


def bar_chart(
    name: str,
    title: str,
    said: str,
    bars: Mapping[str, SupportsFloat],
    x: Axis,
    y: Axis,
    *,
    classes: Sequence[str] = (),
    labels: Sequence[str] = (),
    height: int = 220,
) -> Plot:
    """`bars` holds each bar's height by its id. `classes` colours them in turn, and `labels` stand above them."""
    drawn = [marks.bars(name, list(bars), list(bars.values()), classes or None)]
    drawn += [
        marks.label(f"label:{id}", (place, value), text, side="above")
        for place, ((id, value), text) in enumerate(zip(bars.items(), labels, strict=False))
    ]
    return Plot(name, title, said, x, y, drawn, classes, height=height)
