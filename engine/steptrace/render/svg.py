"""Pictures as SVG."""

from collections.abc import Sequence

from steptrace.render.escaping import xml_text
from steptrace.render.frames import drawing_of, scenes
from steptrace.render.paint.palette import PAPER
from steptrace.render.paint.picture import painted, words
from steptrace.render.paint.shapes import (
    Bezier,
    Disc,
    Drawing,
    Group,
    Lines,
    Pen,
    Point,
    Rect,
    Shape,
    Text,
    flowed,
    stacked,
)
from steptrace.render.paint.shapes import figure as n
from steptrace.trace.records import StepRecord, TraceRecord

_SANS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
_FIXED = "ui-monospace, Menlo, Consolas, monospace"
_MARGIN = 8


def _pen(pen: Pen) -> str:
    written = f' fill="{pen.fill or "none"}"'
    if pen.fill and pen.opacity * pen.cover < 1:
        written += f' fill-opacity="{n(pen.opacity * pen.cover, 2)}"'
    if pen.stroke:
        written += f' stroke="{pen.stroke}" stroke-width="{n(pen.width)}"' + ' stroke-dasharray="5 3"' * pen.dashed
        written += f' stroke-opacity="{n(pen.opacity, 2)}"' * (pen.opacity < 1)
    return written


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{n(x)},{n(y)}" for x, y in points)


def _text(text: Text) -> str:
    x, y = n(text.x), n(text.y)
    attributes = (
        f' text-anchor="{text.anchor}"' * (text.anchor != "start")
        + f' font-size="{n(text.size)}"' * (text.size != 12)
        + ' font-weight="600"' * text.bold
        + ' text-decoration="line-through"' * text.struck
        + f' font-family="{_FIXED}" xml:space="preserve"' * text.fixed
        + f' stroke="{PAPER}" stroke-width="4" paint-order="stroke"' * text.halo
        + f' transform="rotate(-90 {x} {y})"' * text.upright
    )
    baseline = n(text.y + 0.35 * text.size)
    return f'<text x="{x}" y="{baseline}" fill="{text.colour}"{attributes}>{xml_text(text.text)}</text>'


def _shape(shape: Shape) -> str:
    match shape:
        case Text():
            return _text(shape) if shape.text else ""
        case Group(x, y, shapes):
            inner = "".join(map(_shape, shapes))
            return f'<g transform="translate({n(x)} {n(y)})">{inner}</g>' if x or y else inner
        case Disc(x, y, radius, pen):
            return f'<circle cx="{n(x)}" cy="{n(y)}" r="{n(radius)}"{_pen(pen)}/>'
        case Rect(x, y, width, height, pen, radius):
            corner = f' rx="{n(radius)}"' if radius else ""
            return f'<rect x="{n(x)}" y="{n(y)}" width="{n(width)}" height="{n(height)}"{corner}{_pen(pen)}/>'
        case Bezier(points, pen):
            return f'<path d="M{_points(points[:1])}C{_points(points[1:])}"{_pen(pen)}/>'
        case Lines(runs, pen, closed):
            path = "".join(f"M{_points(run)}{'Z' * closed}" for run in runs)
            return f'<path d="{path}"{_pen(pen)}/>' if path else ""


def svg_of(drawing: Drawing, description: str) -> str:
    """It has no ids and no style sheet, so any number can share a page."""
    width, height = n(drawing.width + 2 * _MARGIN, 0), n(drawing.height + 2 * _MARGIN, 0)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'role="img" font-family="{_SANS}" font-size="12" stroke-linejoin="round">'
        f'<title>{xml_text(description)}</title><rect width="{width}" height="{height}" fill="{PAPER}"/>'
        f"{_shape(Group(_MARGIN, _MARGIN, drawing.shapes))}</svg>"
    )


def as_svg(trace: TraceRecord, step: StepRecord) -> str:
    """The step's pictures side by side or, if it has none, its words and working."""
    with drawing_of(step):
        if shown := scenes(trace, step):
            drawing = flowed(list(map(painted, shown)), 960, 24, 16)
            return svg_of(drawing, " ".join(scene.description for scene in shown))
        lines = [step["text"], *(calculation["text"] for calculation in step["calculations"])]
        paragraphs = [words(step["title"], 640, bold=True), *(words(line, 640) for line in lines)]
        return svg_of(stacked(paragraphs, 6), f"{step['title']}. {step['text']}")
