"""Plots: finds the window that holds every frame's marks, and a free place for each label."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark, Window
from steptrace.trace.views.picture import LINE_HEIGHT, Box, Json, Picture, is_free, shortened, text_width

WIDTH = 400
_FURTHEST = 1e200
_CROWD = 60
"""Past this many points, labels no longer try to keep off them."""
_AROUND = ((1, -1), (1, 1), (-1, -1), (-1, 1), (0, -1), (0, 1), (1, 0), (-1, 0))
_SIDES = {"above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0), "on": (0, 0)}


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
        _Labeller(window, (start, top, end, bottom)).place(marks, frames)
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


class _Labeller:
    def __init__(self, window: Window, area: Box) -> None:
        self.area = area
        self.window = window
        self.across = (area[2] - area[0]) / (window.right - window.left)
        self.up = (area[3] - area[1]) / (window.high - window.low)

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        return self.area[0] + (x - self.window.left) * self.across, self.area[3] - (y - self.window.low) * self.up

    def dots(self, marks: Iterable[Json]) -> Iterator[Box]:
        for mark in marks:
            if mark["type"] == "points" and len(mark["x"]) <= _CROWD:
                for x, y in map(self.pixel, mark["x"], mark["y"]):
                    yield x - 6, y - 6, x + 6, y + 6

    def settle(self, label: Json, taken: list[Box]) -> Box | None:
        """Gives the label the first free place round its point, and returns the box that it takes."""
        left, top, right, bottom = self.area
        label["text"] = shortened(label["text"], 200)
        half, rise = text_width(label["text"]) / 2, LINE_HEIGHT / 2
        x, y = self.pixel(label["x"], label["y"])
        around = (_SIDES[label["side"]], *_AROUND) if "side" in label else _AROUND
        for gap in (7, 16):
            for side, level in around:
                dx, dy = round(side * (half + gap), 1), level * (rise + (gap - 4 if side else gap))
                box = (x + dx - half, y + dy - rise, x + dx + half, y + dy + rise)
                if left <= box[0] and box[2] <= right and top <= box[1] and box[3] <= bottom and is_free(box, taken):
                    label["dx"], label["dy"] = dx, dy
                    return box
        label.update(dx=0.0, dy=0.0, hidden=True)
        return None

    def place(self, marks: list[Json], frames: Sequence[Json]) -> None:
        labels = {mark["id"]: mark for mark in marks if mark["type"] == "label"}
        if not labels and not any(mark["type"] == "label" for frame in frames for mark in frame.get("add", ())):
            return
        dots = list(self.dots(marks))
        # Labels that never change are placed once, and the others in each frame that shows them.
        moving = {id for frame in frames for id in frame.get("set", ()) if id in labels}
        moving |= {id for id, label in labels.items() if "since" in label or "until" in label}
        fixed = dots.copy()
        for id, label in labels.items():
            if id not in moving and (box := self.settle(label, fixed)):
                fixed.append(box)
        for id in moving:
            labels[id].update(dx=0.0, dy=0.0, hidden=True)
        for frame in frames:
            added, stage = frame.get("add", ()), frame.get("stage", 0)
            taken = [*fixed, *self.dots(added)]
            for label in added:
                if label["type"] == "label" and (box := self.settle(label, taken)):
                    taken.append(box)
            for id, label in labels.items() if moving else ():
                if id in moving and label.get("since", 0) <= stage < label.get("until", math.inf):
                    moved = {**label, **frame.get("set", {}).get(id, {}), "hidden": False}
                    if box := self.settle(moved, taken):
                        taken.append(box)
                    frame.setdefault("set", {})[id] = {key: moved[key] for key in moved if moved[key] != label[key]}
