"""A trace as a LaTeX document."""

import re
from collections.abc import Iterator
from importlib.resources import files

from steptrace.render.frames import Scene, drawing_of
from steptrace.render.outline import Checkpoint, Entry, with_problem
from steptrace.render.paint.picture import painted
from steptrace.render.tex.prose import prose
from steptrace.render.tex.tikz import tikz_of
from steptrace.render.tex.working import for_handout
from steptrace.trace.records import TraceRecord

_HEADINGS = ("subsection", "subsubsection")
_ROWS_ON_A_PAGE = 40


def _figures(scene: Scene) -> Iterator[str]:
    if scene.kind != "table":
        yield tikz_of(painted(scene))
        return
    grid = scene.grid()
    for start in range(0, len(grid.rows) or 1, _ROWS_ON_A_PAGE):
        yield tikz_of(painted(scene, grid._replace(rows=grid.rows[start : start + _ROWS_ON_A_PAGE])))


def _checkpoints(checkpoints: list[Checkpoint]) -> Iterator[str]:
    return (rf"\checkpoint{{{each.number}}}{{{prose(each.prompt)}}}" for each in checkpoints)


def _entry(entry: Entry) -> Iterator[str]:
    step = entry.step
    yield from _checkpoints(entry.checkpoints)
    yield rf"\{_HEADINGS[min(entry.depth, 1)]}*{{{prose(entry.heading)}}}"
    yield prose(step["text"])
    yield from (rf"\working{{{for_handout(calculation)}}}" for calculation in step["calculations"])
    with drawing_of(step):
        figures = [figure for scene in entry.scenes for figure in _figures(scene)]
    if figures:
        yield "\\figures{%\n" + "\\hspace{12pt}%\n".join(figures) + "}"


def body(trace: TraceRecord) -> str:
    entries, closing = with_problem(trace)
    parts = [rf"\section*{{{prose(trace['title'])}}}", *(part for entry in entries for part in _entry(entry))]
    parts += [*_checkpoints(closing), r"\subsection*{Result}", prose(trace["summary"])]
    if trace["conventions"]:
        parts += [r"\subsubsection*{Conventions}", *(prose(each["text"]) for each in trace["conventions"])]
    if asked := [*(each for entry in entries for each in entry.checkpoints), *closing]:
        parts.append(r"\subsubsection*{Answers to the checkpoints}")
        parts += [rf"\textbf{{{each.number}.}} {prose(each.answer)}" for each in asked]
    return "\n\n".join(parts)


def document(body: str) -> str:
    preamble = files("steptrace.render.tex").joinpath("preamble.tex").read_text(encoding="utf-8")
    scripts = sorted(set(re.findall(r"\\inscript\{(\w+)\}", body)))
    fonts = "".join(rf"\findfont{name}" if name in ("CJK", "Other") else rf"\findfont{{{name}}}" for name in scripts)
    return (
        preamble
        + f"\\ifPDFTeX\\else{fonts}\\fi\n" * bool(fonts)
        + f"\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"
    )
