"""Paints a plot."""

import math
from collections import defaultdict
from collections.abc import Iterator

from steptrace.render.frames import Scene
from steptrace.render.paint.clipping import clipped, inside
from steptrace.render.paint.palette import FADED, GRID, INK, PAPER, ROLES, RULE, SOFT, Classes, symbol, tint
from steptrace.render.paint.shapes import Disc, Drawing, Lines, Pen, Point, Rect, Shape, Text, arrowhead
from steptrace.trace.views.picture import Box, Json

_LAYERS = ("regions", "polygon", "bars", "circle", "ellipse", "curve", "line", "arrow", "points", "label")
"""From the back to the front."""
_CROWD = 80
_TURN = [(math.cos(step * math.pi / 36), math.sin(step * math.pi / 36)) for step in range(72)]


class _Plot:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.classes = Classes(scene.view["classes"])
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
        return Lines(runs, Pen(GRID))

    def axes(self) -> Iterator[Shape]:
        (left, top, right, bottom), (xs, ys) = self.area, self.ticks()
        yield Rect(left, top, right - left, bottom - top, Pen(RULE))
        for x, text in zip(xs, self.x["texts"], strict=True):
            yield Text(x, bottom + 11, text, SOFT, size=11)
        for y, text in zip(ys, self.y["texts"], strict=True):
            yield Text(left - 6, y, text, SOFT, "end", size=11)
        yield Text((left + right) / 2, bottom + 29, self.x["label"], INK)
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
            colour = self.classes.colour(box["class"]) or ROLES.get(box["role"], SOFT)
            pen = Pen(fill=colour, cover=0.13, opacity=FADED.get(box["role"], 1))
            runs[pen].append([(left, top), (right, top), (right, bottom), (left, bottom)])
        return (Lines(outlines, pen, closed=True) for pen, outlines in runs.items())

    def bars(self, mark: Json) -> Iterator[Shape]:
        for bar, (left, top, right, bottom) in self.boxes(mark):
            colour, role = self.classes.colour(bar["class"]) or ROLES.get(bar["role"], SOFT), bar["role"]
            width = 2.5 if role in ("current", "chosen") else 1
            pen = Pen(ROLES.get(role, colour), tint(colour, 0.7), width, role == "rejected", FADED.get(role, 1))
            yield Rect(left, top, right - left, bottom - top, pen)

    def points(self, mark: Json) -> Iterator[Shape]:
        size = 4.8 if len(mark["x"]) <= _CROWD or "symbol" in mark else 2.8
        for point in sorted(self.scene.members(mark, "x", "y"), key=lambda each: each["role"] in ROLES):
            x, y = at = self.pixel(point["x"], point["y"])
            if not inside(at, self.area):
                continue
            role, name = point["role"], mark.get("symbol") or self.classes.shape(point["class"])
            colour = self.classes.colour(point["class"]) or (INK if "symbol" in mark else SOFT)
            if role in ROLES:
                reach = size + (7.5 if "symbol" in mark else 4)
                yield Disc(x, y, reach, Pen(ROLES[role], tint(ROLES[role], 0.15), 1.8, role == "rejected"))
            yield symbol(name, x, y, size, Pen(PAPER, colour, 0.8, opacity=FADED.get(role, 1)))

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
        colour, opacity = self.classes.colour(mark.get("class")) or ROLES.get(role, INK), FADED.get(role, 1)
        width = 2.6 if role in ("current", "chosen") else 1.5
        pen = Pen(colour, None, width, bool(mark.get("dashed")) or role == "rejected", opacity)
        if mark["type"] == "polygon":
            yield Lines(clipped(points, self.area, True), Pen(fill=colour, opacity=opacity, cover=0.1), closed=True)
        if mark["type"] in ("polygon", "circle", "ellipse"):
            points.append(points[0])
        if mark["type"] == "arrow" and inside(tip := points[-1], self.area):
            before = next(point for point in reversed(points) if point != tip)
            yield arrowhead(before, tip, colour, opacity, width)
            back = min(1, 5 / math.dist(before, tip))
            points[-1] = (tip[0] + (before[0] - tip[0]) * back, tip[1] + (before[1] - tip[1]) * back)
        yield Lines(clipped(points, self.area), pen)

    def label(self, mark: Json) -> Iterator[Shape]:
        x, y = self.pixel(mark["x"], mark["y"])
        x, y, role = x + mark["dx"], y + mark["dy"], mark.get("role", "")
        if not mark.get("hidden") and inside((x, y), self.area):
            colour = self.classes.colour(mark.get("class")) or ROLES.get(role, INK)
            yield Text(x, y, mark["text"], tint(colour, 0.55) if role == "muted" else colour, halo=True)


def paint(scene: Scene) -> Drawing:
    plot = _Plot(scene)
    painters = {"regions": plot.regions, "bars": plot.bars, "points": plot.points, "label": plot.label}
    marks = scene.shown([*scene.view["marks"], *scene.frame.get("add", ())])
    shapes: list[Shape] = [plot.grid(), *plot.axes()]
    for layer in _LAYERS:
        shapes += [shape for mark in marks if mark["type"] == layer for shape in painters.get(layer, plot.path)(mark)]
    return Drawing(scene.view["width"], scene.view["height"], shapes)
