"""Plots: finds the window that holds every frame's marks."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from steptrace.trace.views.axes import Axis
from steptrace.trace.views.labeller import Labeller
from steptrace.trace.views.marks import Mark, Window
from steptrace.trace.views.picture import Json, Picture, text_width

WIDTH = 400
_FURTHEST = 1e200


@dataclass(eq=False)
class Plot(Picture):
    name: str
    title: str
    description: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    classes: Sequence[str] = ()
    equal: bool = False
    """One unit is as long on both axes, so that circles are round and right angles right."""
    height: int = 300

    def view(self, frames: Sequence[Json]) -> Json:
        xs: list[float] = []
        ys: list[float] = []
        for frame in frames:
            _extend(xs, ys, frame.get("add", ()))
            _extend(xs, ys, frame.get("set", {}).values())
        _extend(xs, ys, self.marks)
        (left, right), (low, high) = self.x.range(xs), self.y.range(ys)
        top, bottom, end = 10.0, self.height - 40.0, WIDTH - 16.0
        start = 52.0
        for _ in range(2):  # Again if the texts of the y axis need a wider margin.
            window = Window(left, right, low, high)
            window = _squared(window, (end - start) / (bottom - top)) if self.equal else window
            y_axis = self.y.record(window.low, window.high, bottom - top, upright=True)
            needed = 28.0 + math.ceil(max(map(text_width, y_axis["texts"]), default=0))
            if needed <= start:
                break
            start = needed + 8
        x_axis = self.x.record(window.left, window.right, end - start, upright=False)
        _keep_inside(x_axis, start, end)
        marks = _drawn(self.marks, window)
        for frame in frames:
            if "add" in frame:
                frame["add"] = _drawn(frame["add"], window)
        Labeller(window, (start, top, end, bottom)).place(marks, frames)
        return {
            "kind": "plot",
            "title": self.title,
            "description": self.description,
            "classes": list(self.classes),
            "width": WIDTH,
            "height": self.height,
            "area": [start, top, end, bottom],
            "x": x_axis,
            "y": y_axis,
            "marks": marks,
        }


def _keep_inside(axis: Json, start: float, end: float) -> None:
    """Drops the last tick if its text would run off the picture."""
    if axis["ticks"]:
        at = start + (end - start) * (axis["ticks"][-1] - axis["min"]) / (axis["max"] - axis["min"])
        if at + text_width(axis["texts"][-1]) / 2 > WIDTH:
            del axis["ticks"][-1], axis["texts"][-1]


def _bounded(value: float) -> float:
    return 0.0 if math.isnan(value) else max(-_FURTHEST, min(value, _FURTHEST))


def _extend(xs: list[float], ys: list[float], marks: Iterable[Mark]) -> None:
    """Adds the extremes of the marks, first pulling in any coordinate that has overflowed."""
    for mark in marks:
        if callable(mark):
            continue
        reach = mark.get("r") or max(mark.get("rx", 0), mark.get("ry", 0))
        for field, found in (("x", xs), ("y", ys), ("x2", xs), ("y2", ys)):
            value = mark.get(field)
            if isinstance(value, list):
                if not abs(sum(value)) < _FURTHEST:
                    value = mark[field] = list(map(_bounded, value))
                found += (min(value), max(value)) if value else ()
            elif value is not None:
                if not abs(value) < _FURTHEST:
                    value = mark[field] = _bounded(value)
                found += (value - reach, value + reach)


def _squared(window: Window, aspect: float) -> Window:
    left, right, low, high = window
    wider = max(0.0, (high - low) * aspect - (right - left)) / 2
    taller = max(0.0, (right - left) / aspect - (high - low)) / 2
    return Window(left - wider, right + wider, low - taller, high + taller)


def _drawn(marks: Iterable[Mark], window: Window) -> list[Json]:
    drawn: list[Json] = []
    for mark in marks:
        if callable(mark):
            drawn += mark(window)
        else:
            drawn.append(dict(mark) if mark["type"] == "label" else mark)
    return drawn
