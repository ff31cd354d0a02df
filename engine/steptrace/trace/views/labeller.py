"""Finds each label of a plot a place that is clear of points and other labels and, if it can, of lines and rings."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, pairwise

from steptrace.trace.views.marks import Window
from steptrace.trace.views.picture import LINE_HEIGHT, Box, Json, Segment, is_crossed, is_free, shortened, text_width

_CROWD = 60
"""Past this many points, labels no longer try to keep off them."""
_TANGLE = 200
"""The same, for the straight pieces of lines."""
_AROUND = ((1, -1), (1, 1), (-1, -1), (-1, 1), (0, -1), (0, 1), (1, 0), (-1, 0))
_SIDES = {"above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0), "on": (0, 0)}
_RISE = LINE_HEIGHT / 2
_STROKES = ("line", "curve", "arrow", "polygon")


type Ring = tuple[float, float, float, float]
"""A circle in pixels: its centre, and its radius across and up."""


def _is_on_ring(box: Box, rings: Iterable[Ring]) -> bool:
    """Whether a box has places both inside a ring and outside it."""
    left, top, right, bottom = box
    for x, y, across, up in rings:
        near_x = left - x if x < left else x - right if x > right else 0.0
        near_y = top - y if y < top else y - bottom if y > bottom else 0.0
        if math.hypot(near_x / across, near_y / up) < 1:
            far_x = right - x if x + x < left + right else x - left
            far_y = bottom - y if y + y < top + bottom else y - top
            if math.hypot(far_x / across, far_y / up) > 1:
                return True
    return False


@lru_cache(maxsize=1024)
def _offsets(half: float, asked: str | None) -> list[tuple[float, float]]:
    """From a point to the middle of a label of that half-width, best first."""
    return [
        (round(side * (half + gap), 1), level * (_RISE + (gap - 4 if side else gap)))
        for gap in (7, 16)
        for side, level in (_AROUND if asked is None else (_SIDES[asked], *_AROUND))
    ]


def _shows(mark: Json, stage: int) -> bool:
    return bool(mark.get("since", 0) <= stage < mark.get("until", math.inf))


def _staged(mark: Json) -> bool:
    return "since" in mark or "until" in mark


class Labeller:
    def __init__(self, window: Window, area: Box) -> None:
        self.area = area
        self.window = window
        self.across = (area[2] - area[0]) / (window.right - window.left)
        self.up = (area[3] - area[1]) / (window.high - window.low)

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        return self.area[0] + (x - self.window.left) * self.across, self.area[3] - (y - self.window.low) * self.up

    def dots(self, marks: Iterable[Json], changes: Mapping[str, Json]) -> Iterator[Box]:
        for mark in marks:
            if mark["type"] == "points" and len(mark["x"]) <= _CROWD:
                for id, x, y in zip(mark["ids"], mark["x"], mark["y"], strict=True):
                    if change := changes.get(id):
                        x, y = change.get("x", x), change.get("y", y)
                    x, y = self.pixel(x, y)
                    yield x - 6, y - 6, x + 6, y + 6

    def strokes(self, marks: Iterable[Json], changes: Mapping[str, Json]) -> list[Segment]:
        paths = [mark | changes.get(mark["id"], {}) for mark in marks if mark["type"] in _STROKES]
        if sum(len(path["x"]) for path in paths) > _TANGLE:
            return []
        return [(*a, *b) for path in paths for a, b in pairwise(map(self.pixel, path["x"], path["y"], strict=True))]

    def rings(self, marks: Iterable[Json]) -> list[Ring]:
        circles = [mark for mark in marks if mark["type"] == "circle" and mark["r"] > 0]
        found = {(*self.pixel(each["x"], each["y"]), each["r"] * self.across, each["r"] * self.up) for each in circles}
        return [ring for ring in found if min(ring[2:]) > 0] if len(found) <= _CROWD else []

    def places(self, label: Json, taken: Sequence[Box]) -> Iterator[tuple[float, float, Box]]:
        """The free places round a label's point, best first: the offset of each, and its box."""
        left, top, right, bottom = self.area
        half = text_width(label["text"]) / 2
        x, y = self.pixel(label["x"], label["y"])
        for dx, dy in _offsets(half, label.get("side")):
            box = (x + dx - half, y + dy - _RISE, x + dx + half, y + dy + _RISE)
            if left <= box[0] and box[2] <= right and top <= box[1] and box[3] <= bottom and is_free(box, taken):
                yield dx, dy, box

    def settle(self, label: Json, taken: list[Box], strokes: Sequence[Segment], rings: Sequence[Ring]) -> None:
        """Gives the label its place, which is then taken, or hides it. The side that it asks for may cross a line."""
        label["text"] = shortened(label["text"], 200)
        best, fewest = None, math.inf
        for place in self.places(label, taken):
            box = place[2]
            faults = 0 if "side" in label else 2 if is_crossed(box, strokes) else int(_is_on_ring(box, rings))
            if faults < fewest:
                best, fewest = place, faults
            if not faults:
                break
        if best is None:
            label.update(dx=0.0, dy=0.0, hidden=True)
        else:
            label["dx"], label["dy"], box = best
            taken.append(box)

    def place(self, marks: list[Json], frames: Sequence[Json]) -> None:
        """Labels that never change are placed once, and the others in each frame that shows them."""
        labels = {mark["id"]: mark for mark in marks if mark["type"] == "label"}
        moving = {id for frame in frames for id in frame.get("set", ()) if id in labels}
        moving |= {id for id, label in labels.items() if _staged(label)}
        fixed: list[Box] = []
        if labels:
            taken = list(self.dots(marks, {}))
            dots, strokes = len(taken), self.strokes((mark for mark in marks if not _staged(mark)), {})
            rings = self.rings(chain(marks, *(frame.get("add", ()) for frame in frames)))
            for id, label in labels.items():
                if id in moving:
                    label.update(dx=0.0, dy=0.0, hidden=True)
                else:
                    self.settle(label, taken, strokes, rings)
            fixed = taken[dots:]
        changing = [label for id, label in labels.items() if id in moving]
        for frame in frames:
            self.place_in(frame, marks, changing, fixed)

    def place_in(self, frame: Json, marks: list[Json], changing: list[Json], fixed: list[Box]) -> None:
        stage, changes = frame.get("stage", 0), frame.get("set", {})
        added = [mark for mark in frame.get("add", ()) if mark["type"] == "label"]
        changing = [label for label in changing if _shows(label, stage)]
        if not added and not changing:
            return
        shown = [mark for mark in (*marks, *frame.get("add", ())) if mark["type"] != "label" and _shows(mark, stage)]
        taken, strokes = [*fixed, *self.dots(shown, changes)], self.strokes(shown, changes)
        rings = self.rings(shown)
        for label in added:
            self.settle(label, taken, strokes, rings)
        for label in changing:
            moved = {**label, **changes.get(label["id"], {}), "hidden": False}
            self.settle(moved, taken, strokes, rings)
            frame.setdefault("set", {})[label["id"]] = {
                key: moved[key] for key in moved if moved[key] != label.get(key)
            }
