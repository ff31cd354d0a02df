"""How classes and roles look. It follows the light theme of player.js."""

import math
from collections.abc import Sequence
from functools import lru_cache

from steptrace.render.paint.shapes import Disc, Lines, Pen, Point, Shape, Text

PAPER, INK, SOFT, RULE = "#ffffff", "#1d2330", "#596273", "#dfe3ea"
ACCENT, HIGHLIGHT, WRONG = "#2b50b8", "#ffc933", "#b3261e"
CLASSES = ("#1f6fb5", "#c8500a", "#1a8256", "#8e4bb0", "#c2306b", "#0b7f8f", "#7d6f00", "#5d6879")
FADED = {"muted": 0.28, "rejected": 0.55}
"""Roles. current: a highlighter's stroke behind it. chosen: heavy. rejected: faint, and struck out. muted: faint."""
MARKED = ("current", "chosen")
GLOW = Pen(HIGHLIGHT, width=8, opacity=0.55)


def stroke(colour: str, role: str, width: float = 1.5, dashed: bool = False) -> Pen:
    return Pen(colour, None, width + 1.2 * (role == "chosen"), dashed or role == "rejected", FADED.get(role, 1))


def lettering(x: float, y: float, text: str, role: str, colour: str = INK, halo: bool = True) -> Text:
    return Text(x, y, text, SOFT if role in FADED else colour, struck=role == "rejected", halo=halo)


def _round(count: int, reaches: Sequence[float], turn: float = 0) -> list[Point]:
    """Corners at equal angles from the top, taking the reaches in turn."""
    corners = [(reaches[i % len(reaches)], 2 * math.pi * (i + turn) / count) for i in range(count)]
    return [(reach * math.sin(angle), -reach * math.cos(angle)) for reach, angle in corners]


_PLUS = [(0.42, -1.25), (0.42, -0.42), (1.25, -0.42), (1.25, 0.42), (0.42, 0.42), (0.42, 1.25)]
_PLUS += [(-x, -y) for x, y in _PLUS]
_OUTLINES = {
    "square": _round(4, [1.27], 0.5),
    "triangle": _round(3, [1.35]),
    "diamond": _round(4, [1.3]),
    "down": _round(3, [1.35], 0.5),
    "plus": _PLUS,
    "right": _round(3, [1.35], 0.75),
    "left": _round(3, [1.35], 0.25),
    "star": _round(10, [1.95, 0.85]),
    "cross": [((x - y) * 1.05, (x + y) * 1.05) for x, y in _PLUS],
}
SYMBOLS = ("circle", "square", "triangle", "diamond", "down", "plus", "right", "left")


@lru_cache(maxsize=1024)
def tint(colour: str, strength: float) -> str:
    """The colour thinned with white."""
    return "#" + "".join(f"{round(255 - (255 - part) * strength):02x}" for part in bytes.fromhex(colour[1:]))


def symbol(name: str, x: float, y: float, size: float, pen: Pen) -> Shape:
    if name not in _OUTLINES:
        return Disc(x, y, size, pen)
    return Lines([[(x + size * dx, y + size * dy) for dx, dy in _OUTLINES[name]]], pen, closed=True)


class Classes:
    """A class's place in its view's list picks its colour and shape."""

    def __init__(self, names: Sequence[str]) -> None:
        self.places = {name: place for place, name in enumerate(names)}
        self.drawn: set[str] = set()
        """Those that the legend must explain."""

    def colour(self, name: str | None) -> str | None:
        if name not in self.places:
            return None
        self.drawn.add(name)
        return CLASSES[self.places[name] % len(CLASSES)]

    def shape(self, name: str | None) -> str:
        place = self.places.get(name, 0) if name is not None else 0
        return SYMBOLS[(place + place // len(CLASSES)) % len(SYMBOLS)]

    def swatch(self, name: str, x: float, y: float, opacity: float = 1) -> Shape:
        return symbol(self.shape(name), x, y, 4, Pen(fill=self.colour(name), opacity=opacity))
