"""How classes and roles look. It follows the light theme of player.js."""

import math
from collections.abc import Sequence
from functools import lru_cache

from steptrace.render.paint.shapes import Disc, Lines, Pen, Point, Shape

PAPER, INK, SOFT, RULE, GRID, PANEL = "#ffffff", "#1c2330", "#566070", "#c9cfd9", "#eceff3", "#f5f6f9"
CLASSES = ("#0b6bcb", "#d1560a", "#12855f", "#a340b8", "#9a7400", "#0a8799", "#c9306b", "#6b5b4a")
ROLES = {"current": "#b45309", "chosen": "#15803d", "rejected": "#b91c1c"}
FADED = {"muted": 0.28, "rejected": 0.6}
"""The opacity of a role."""
HOT, COLD = CLASSES[0], CLASSES[1]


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
    "pentagon": _round(5, [1.2]),
    "hexagon": _round(6, [1.15], 0.5),
    "star": _round(10, [2.1, 0.9]),
    "cross": [((x - y) * 1.05, (x + y) * 1.05) for x, y in _PLUS],
}
SYMBOLS = ("circle", "square", "triangle", "diamond", "down", "plus", "pentagon", "hexagon")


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

    def colour(self, name: str | None) -> str | None:
        return CLASSES[self.places[name] % len(CLASSES)] if name in self.places else None

    def shape(self, name: str | None) -> str:
        place = self.places.get(name, 0) if name is not None else 0
        return SYMBOLS[(place + place // len(CLASSES)) % len(SYMBOLS)]

    def swatch(self, name: str, x: float, y: float, opacity: float = 1) -> Shape:
        return symbol(self.shape(name), x, y, 4, Pen(fill=self.colour(name), opacity=opacity))
