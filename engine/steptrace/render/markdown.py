"""A trace as Markdown, in the dialect of GitHub, with no HTML in it."""

import re
from collections.abc import Iterator
from hashlib import sha256

from steptrace.maths.records import CalculationRecord
from steptrace.render.escaping import one_line
from steptrace.render.frames import Cell, Grid, Scene, drawing_of
from steptrace.render.outline import Checkpoint, Entry, with_problem
from steptrace.render.paint.picture import painted
from steptrace.render.svg import svg_of
from steptrace.render.tex.working import for_markdown
from steptrace.trace.records import TraceRecord

_MARKUP = re.compile(r"[\\`*_\[\]{}#$|~]|:(?=//|\w+:)|(?<=www)\.|@|^[-+=:]")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_EMPHASIS = {"current": "**", "chosen": "**", "rejected": "~~"}


def inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text).strip()).translate(_ENTITIES)


def _escaped(text: str) -> str:
    """For the start of a line, where "1." would begin a list."""
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", inline(text))


def _line(calculation: CalculationRecord) -> str:
    latex = for_markdown(calculation)
    return f"- ${latex}$" if latex else f"- {_escaped(calculation['text'])}"


def _row(cells: list[Cell]) -> str:
    marked = ((_EMPHASIS.get(cell.role or "", ""), _escaped(cell.text)) for cell in cells)
    return "| " + " | ".join(f"{sign}{text}{sign}" if text else "" for sign, text in marked) + " |"


def _table(grid: Grid) -> str:
    if grid.style == "code":
        marks = ["→ " if row.role == "current" else "  " for row in grid.rows]
        lines = [mark + "  ".join(cell.text for cell in row.cells) for mark, row in zip(marks, grid.rows, strict=True)]
        fence = "`" * max([3, *(len(run) + 1 for line in lines for run in re.findall("`+", line))])
        return "\n".join([fence, *map(one_line, lines), fence])
    right = grid.numeric()
    rule = "|" + "".join(" --: |" if flush else " --- |" for flush in right)
    return "\n".join([_row(grid.headings or [Cell("")] * len(right)), rule, *(_row(row.cells) for row in grid.rows)])


def _checkpoints(checkpoints: list[Checkpoint]) -> Iterator[str]:
    return (f"> **Checkpoint {each.number}.** {_escaped(each.prompt)}" for each in checkpoints)


def _picture(scene: Scene, files: dict[str, str] | None) -> Iterator[str]:
    title, description = f"**{_escaped(scene.title or 'Figure')}.**", _escaped(scene.description)
    if scene.kind == "table":
        grid = scene.grid()
        yield f"{title} {description}".rstrip()
        if grid.rows:
            yield _table(grid)
        yield _escaped(grid.note)
    elif files is None:
        yield f"{title} {description}"
    else:
        svg = svg_of(painted(scene), scene.description) + "\n"
        # Named by content, so that documents in one folder never overwrite each other's figures.
        name = f"figures/{sha256(svg.encode()).hexdigest()[:12]}.svg"
        files[name] = svg
        yield f"![{description}]({name})"


def _entry(entry: Entry, files: dict[str, str] | None) -> Iterator[str]:
    step = entry.step
    yield from _checkpoints(entry.checkpoints)
    yield f"{'#' * min(entry.depth + 2, 6)} {inline(entry.heading)}"
    yield _escaped(step["text"])
    yield "\n".join(map(_line, step["calculations"]))
    with drawing_of(step):
        pictures = [part for scene in entry.scenes for part in _picture(scene, files)]
    yield from pictures


def as_markdown(trace: TraceRecord, files: dict[str, str] | None = None) -> str:
    """Adds its figures to `files`. Without that, their descriptions stand in for them."""
    entries, closing = with_problem(trace)
    parts = [f"# {_escaped(trace['title'])}", *(part for entry in entries for part in _entry(entry, files))]
    parts += [*_checkpoints(closing), "## Result", _escaped(trace["summary"])]
    if trace["conventions"]:
        parts += ["## Conventions", "\n".join(f"- {_escaped(each['text'])}" for each in trace["conventions"])]
    if asked := [*(each for entry in entries for each in entry.checkpoints), *closing]:
        parts += ["## Answers to the checkpoints", "\n".join(f"{n}. {_escaped(answer)}" for n, _, _, answer in asked)]
    return "\n\n".join(filter(None, parts)) + "\n"
