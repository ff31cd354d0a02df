"""A whole picture: its title, its body and its legend."""

import textwrap

from steptrace.render.frames import Grid, Scene
from steptrace.render.paint import diagram, plot, table
from steptrace.render.paint.palette import INK, SOFT, Classes
from steptrace.render.paint.shapes import Drawing, Text, flowed, stacked
from steptrace.trace.views.picture import LINE_HEIGHT, shortened, text_width

_NARROWEST = 260


def words(text: str, width: float, colour: str = INK, bold: bool = False) -> Drawing:
    """A paragraph."""
    letters = max(int(width * len(text) / (text_width(text) or 1)), 20)
    lines = textwrap.wrap(text, letters)
    shapes = [Text(0, (n + 0.5) * LINE_HEIGHT, line, colour, "start", bold=bold) for n, line in enumerate(lines)]
    return Drawing(max(map(text_width, lines), default=0), len(lines) * LINE_HEIGHT, shapes)


def _legend(classes: Classes, width: float) -> Drawing:
    entries = []
    for name in filter(classes.drawn.__contains__, classes.places):
        text = shortened(name, 200)
        shapes = [classes.swatch(name, 6, LINE_HEIGHT / 2), Text(15, LINE_HEIGHT / 2, text, INK, "start")]
        entries.append(Drawing(15 + text_width(text), LINE_HEIGHT, shapes))
    return flowed(entries, width, 10, 2)


def painted(scene: Scene, grid: Grid | None = None) -> Drawing:
    """`grid` replaces a table's rows, for one that is split over pages."""
    classes, note = Classes(scene.view.get("classes", ())), ""
    if scene.kind == "table":
        grid = grid or scene.grid()
        body, note = table.paint(grid, classes), grid.note
    elif scene.kind == "plot":
        body = plot.paint(scene, classes)
        note = "" if all(mark["type"] in plot.LAYERS for mark in scene.marks()) else scene.description
    elif scene.kind == "diagram":
        body = diagram.paint(scene, classes)
    else:
        body = words(scene.description, 400)
    width = max(body.width, _NARROWEST)
    parts = [words(scene.title, width, bold=True), body, words(note, width, SOFT), _legend(classes, width)]
    return stacked([part for part in parts if part.height], 4)
