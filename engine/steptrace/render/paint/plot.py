"""Paints a plot."""

import math
from collections import defaultdict
from collections.abc import Iterator

from steptrace.render.frames import Scene
from steptrace.render.paint.clipping import clipped, inside
from steptrace.render.paint.palette import (
    ACCENT,
    FADED,
    GLOW,
    HIGHLIGHT,
    INK,
    MARKED,
    PAPER,
    RULE,
    SOFT,
    WRONG,
    Classes,
    lettering,
    stroke,
    symbol,
)
from steptrace.render.paint.shapes import Disc, Drawing, Lines, Pen, Point, Rect, Shape, Text, arrowhead
from steptrace.trace.views.picture import Box, Json

LAYERS = ("regions", "polygon", "bars", "circle", "ellipse", "curve", "line", "arrow", "points", "label")
"""From the back to the front."""
_CROWD = 150
_TURN = [(math.cos(step * math.pi / 36), math.sin(step * math.pi / 36)) for step in range(72)]


class _Plot:
    def __init__(self, scene: Scene, classes: Classes) -> None:
        self.scene = scene
        self.classes = classes
        left, top, right, bottom = scene.view["area"]
        self.area: Box = (left, top, right, bottom)
        self.x, self.y = scene.view["x"], scene.view["y"]

    def pixel(self, x: float, y: float) -> Point:
        left, top, right, bottom = self.area
        across = (x - self.x["min"]) / (self.x["max"] - self.x["min"])
        up = (y - self.y["min"]) / (self.y["max"] - self.y["min"])
        return left + across * (right - left), bottom - up * (bottom - top)

    def ticks(self) -> tuple[list[float], list[float]]:
        xs = [self.pixel(tick, self.y["min"])[0] for tick in self.x["ticks"]]
        return xs, [self.pixel(self.x["min"], tick)[1] for tick in self.y["ticks"]]

    def grid(self) -> Lines:
        (left, top, right, bottom), (xs, ys) = self.area, self.ticks()
        runs = [[(x, top), (x, bottom)] for x in xs] + [[(left, y), (right, y)] for y in ys]
        return Lines(runs, Pen(RULE, width=0.6))

    def axes(self) -> Iterator[Shape]:
        (left, top, right, bottom), (xs, ys) = self.area, self.ticks()
        ticks = [[(x, bottom), (x, bottom + 4)] for x in xs] + [[(left - 4, y), (left, y)] for y in ys]
        yield Lines([[(left, top), (left, bottom), (right, bottom)], *ticks], Pen(SOFT))
        for x, text in zip(xs, self.x["texts"], strict=True):
            yield Text(x, bottom + 14, text, SOFT)
        for y, text in zip(ys, self.y["texts"], strict=True):
            yield Text(left - 7, y, text, SOFT, "end")
        yield Text((left + right) / 2, bottom + 31, self.x["label"], INK)
        yield Text(10, (top + bottom) / 2, self.y["label"], INK, upright=True)

    def boxes(self, mark: Json) -> Iterator[tuple[Json, Box]]:
        left, top, right, bottom = self.area
        for box in self.scene.members(mark, "x", "y", "x2", "y2"):
            xs, ys = zip(self.pixel(box["x"], box["y"]), self.pixel(box["x2"], box["y2"]), strict=True)
            cut = (max(min(xs), left), max(min(ys), top), min(max(xs), right), min(max(ys), bottom))
            if cut[0] <= cut[2] and cut[1] <= cut[3]:
                yield box, cut

    def regions(self, mark: Json) -> Iterator[Shape]:
        runs = defaultdict(list)
        for box, (left, top, right, bottom) in self.boxes(mark):
            colour = self.classes.colour(box["class"]) or SOFT
            pen = Pen(fill=colour, cover=0.13, opacity=FADED.get(box["role"], 1))
            runs[pen].append([(left, top), (right, top), (right, bottom), (left, bottom)])
        return (Lines(outlines, pen, closed=True) for pen, outlines in runs.items())

    def bars(self, mark: Json) -> Iterator[Shape]:
        for bar, (left, top, right, bottom) in self.boxes(mark):
            colour, role = self.classes.colour(bar["class"]) or ACCENT, bar["role"]
            pen = stroke(colour, role, 1)._replace(fill=colour, cover=0.9 if role == "chosen" else 0.55)
            for each in [GLOW] * (role == "current") + [pen]:
                yield Rect(left, top, right - left, bottom - top, each)

    def points(self, mark: Json) -> Iterator[Shape]:
        crowd, own = len(mark["x"]) > _CROWD, mark.get("symbol")
        size = 2.4 if crowd else 5
        reach = size * (2.2 if own else 1.7)
        for point in sorted(self.scene.members(mark, "x", "y"), key=lambda each: each["role"] in MARKED):
            x, y = at = self.pixel(point["x"], point["y"])
            if not inside(at, self.area):
                continue
            role, colour = point["role"], self.classes.colour(point["class"]) or INK
            if role == "current":
                yield Disc(x, y, reach + 2.5, Pen(fill=HIGHLIGHT, opacity=GLOW.opacity))
            if role == "chosen":
                yield Disc(x, y, reach, Pen(colour, width=1.5))
            pen = Pen(None if crowd else PAPER, colour, 0.8, opacity=FADED.get(role, 0.75 if crowd else 1))
            yield symbol(own or self.classes.shape(point["class"]), x, y, size, pen)
            if role == "rejected":
                yield Lines([[(x - 7, y + 7), (x + 7, y - 7)]], Pen(WRONG, width=1.5))

    def outline(self, mark: Json) -> list[Point]:
        if mark["type"] not in ("circle", "ellipse"):
            return [self.pixel(x, y) for x, y in zip(mark["x"], mark["y"], strict=True)]
        rx, ry = (mark["r"], mark["r"]) if mark["type"] == "circle" else (mark["rx"], mark["ry"])
        cos, sin = (each(math.radians(mark.get("angle", 0))) for each in (math.cos, math.sin))
        offsets = [(rx * across, ry * up) for across, up in _TURN]
        return [self.pixel(mark["x"] + dx * cos - dy * sin, mark["y"] + dx * sin + dy * cos) for dx, dy in offsets]

    def path(self, mark: Json) -> Iterator[Shape]:
        points, role = self.outline(mark), mark.get("role", "")
        if len(set(points)) < 2:
            return
        colour = self.classes.colour(mark.get("class"))
        pen = stroke(colour or INK, role, dashed=bool(mark.get("dashed")))
        if mark["type"] in ("polygon", "circle", "ellipse"):
            wash = Pen(fill=colour or SOFT, opacity=pen.opacity, cover=0.08)
            yield Lines(clipped(points, self.area, closed=True), wash, closed=True)
            points.append(points[0])
        if role == "current":
            yield Lines(clipped(points, self.area), GLOW)
        if mark["type"] == "arrow" and inside(tip := points[-1], self.area):
            before = next(point for point in reversed(points) if point != tip)
            yield arrowhead(before, tip, pen)
            back = min(1, 5 / math.dist(before, tip))
            points[-1] = (tip[0] + (before[0] - tip[0]) * back, tip[1] + (before[1] - tip[1]) * back)
        yield Lines(clipped(points, self.area), pen)

    def label(self, mark: Json) -> Iterator[Shape]:
        x, y = self.pixel(mark["x"], mark["y"])
        x, y, role = x + mark["dx"], y + mark["dy"], mark.get("role", "")
        if not mark.get("hidden") and inside((x, y), self.area):
            yield lettering(x, y, mark["text"], role, self.classes.colour(mark.get("class")) or INK)


def paint(scene: Scene, classes: Classes) -> Drawing:
    plot = _Plot(scene, classes)
    painters = {"regions": plot.regions, "bars": plot.bars, "points": plot.points, "label": plot.label}
    marks = sorted(scene.marks(), key=lambda mark: "symbol" in mark)
    shapes: list[Shape] = [plot.grid(), *plot.axes()]
    for layer in LAYERS:
        shapes += [shape for mark in marks if mark["type"] == layer for shape in painters.get(layer, plot.path)(mark)]
    return Drawing(scene.view["width"], scene.view["height"], shapes)
