"""Pictures as TikZ."""

from collections.abc import Iterator, Sequence

from steptrace.render.paint.shapes import Bezier, Disc, Drawing, Group, Lines, Pen, Point, Rect, Shape, Text, figure
from steptrace.render.tex.prose import prose

_SCALE = 0.62
"""Points to a pixel."""
_WIDEST, _TALLEST = 470, 640
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}


def _colour(colour: str) -> str:
    return "{{rgb,255:red,{};green,{};blue,{}}}".format(*bytes.fromhex(colour[1:]))


class _Writer:
    def __init__(self, scale: float) -> None:
        self.scale = scale

    def length(self, pixels: float) -> str:
        return figure(float(figure(pixels)) * self.scale, 2) + "pt"

    def at(self, x: float, y: float) -> str:
        return f"({self.length(x)},{self.length(-y)})"

    def path(self, pen: Pen, path: str, *more: str) -> str:
        options = list(more)
        if pen.fill:
            cover = pen.opacity * pen.cover
            options += [f"fill={_colour(pen.fill)}", *[f"fill opacity={figure(cover, 2)}"] * (cover < 1)]
        if pen.stroke:
            options += [f"draw={_colour(pen.stroke)}", f"line width={self.length(pen.width)}"]
            options += ["densely dashed"] * pen.dashed + [f"draw opacity={figure(pen.opacity, 2)}"] * (pen.opacity < 1)
        return rf"\path[{','.join(options)}] {path};"

    def run(self, points: Sequence[Point], closed: bool) -> str:
        return "--".join([*(self.at(x, y) for x, y in points), *["cycle"] * closed])

    def text(self, text: Text) -> str:
        words = r"\ ".join(map(prose, text.text.split(" "))) if text.fixed else prose(text.text)
        words = rf"\struck{{{words}}}" if text.struck else words
        font = rf"\sized{{{self.length(text.size * 1.08)}}}" + r"\ttfamily" * text.fixed + r"\bfseries" * text.bold
        options = f"anchor={_ANCHORS[text.anchor]},text={_colour(text.colour)},font={font}"
        options += ",halo" * text.halo + ",rotate=90" * text.upright
        drop = 0.35 * text.size
        place = self.at(text.x + drop, text.y) if text.upright else self.at(text.x, text.y + drop)
        return rf"\node[{options}] at {place} {{{words}}};"

    def lines(self, shape: Shape) -> Iterator[str]:
        match shape:
            case Text() if shape.text:
                yield self.text(shape)
            case Group(x, y, shapes):
                yield rf"\begin{{scope}}[shift={{{self.at(x, y)}}}]"
                for each in shapes:
                    yield from self.lines(each)
                yield r"\end{scope}"
            case Disc(x, y, radius, pen):
                yield self.path(pen, f"{self.at(x, y)} circle[radius={self.length(radius)}]")
            case Rect(x, y, width, height, pen, radius):
                corners = [f"rounded corners={self.length(radius)}"] * bool(radius)
                yield self.path(pen, f"{self.at(x, y)} rectangle {self.at(x + width, y + height)}", *corners)
            case Bezier(points, pen):
                yield self.path(pen, "{} .. controls {} and {} .. {}".format(*(self.at(x, y) for x, y in points)))
            case Lines(runs, pen, closed) if runs:
                yield self.path(pen, "\n  ".join(self.run(run, closed) for run in runs))


def tikz_of(drawing: Drawing) -> str:
    """Shrunk, if it must be, to fit the page."""
    writer = _Writer(min(_SCALE, _WIDEST / max(drawing.width, 1), _TALLEST / max(drawing.height, 1)))
    frame = rf"\useasboundingbox (0,0) rectangle {writer.at(drawing.width, drawing.height)};"
    lines = [line for shape in drawing.shapes for line in writer.lines(shape)]
    return "\n".join([r"\begin{tikzpicture}[figure]", frame, *lines, r"\end{tikzpicture}"])
