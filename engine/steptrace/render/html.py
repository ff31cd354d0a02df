"""A trace as HTML that holds the player, and reads well without it."""

import re
from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files

from pydantic_core import to_json

from steptrace.render.escaping import xml_text
from steptrace.render.frames import Cell, Grid, Scene, drawing_of
from steptrace.render.mathml import safe_mathml
from steptrace.render.outline import Checkpoint, Entry, with_problem
from steptrace.render.paint.palette import INK
from steptrace.render.paint.picture import painted
from steptrace.render.paint.table import look_of
from steptrace.render.svg import svg_of
from steptrace.trace.records import TraceRecord

_PAGE_STYLE = (
    ":root { color-scheme: light dark; } "
    "body { max-width: 68rem; margin: 0 auto; padding: 1rem; font: 1rem/1.55 system-ui, sans-serif; } "
    "h1 { font-size: 1.5rem; overflow-wrap: anywhere; }"
)


@cache
def asset(name: str) -> str:
    return files("steptrace.render").joinpath(name).read_text(encoding="utf-8")


@cache
def _script() -> str:
    """The player, with nothing in it that would end its element."""
    return re.sub(r"<(?=/?script|!--)", r"\\x3c", asset("player.js"), flags=re.IGNORECASE)


def _cell(cell: Cell, number: bool, scope: str = "") -> str:
    look, tag = look_of(cell), "th" if scope and cell.text else "td"
    style = (
        f"color:{look.colour};" * (look.colour != INK)
        + f"background:{look.fill};" * bool(look.fill)
        + f"box-shadow:inset 0 0 0 2px {look.outline};" * bool(look.outline)
        + "font-weight:600;" * look.bold
        + "text-decoration:line-through;" * look.struck
    )
    attributes = f' scope="{scope}"' * (tag == "th") + ' class="number"' * number + f' style="{style}"' * bool(style)
    return f"<{tag}{attributes}>{xml_text(cell.text)}</{tag}>"


def _table(title: str, grid: Grid) -> str:
    right = grid.numeric()
    headings = "".join(_cell(cell, number, "col") for cell, number in zip(grid.headings, right, strict=False))
    first = "row" if grid.style == "data" else ""
    rows = ("".join(_cell(cell, right[n], "" if n else first) for n, cell in enumerate(row.cells)) for row in grid.rows)
    return (
        f'<table class="{xml_text(grid.style)}"><caption>{xml_text(title)}</caption>'
        + f"<thead><tr>{headings}</tr></thead>" * bool(headings)
        + f"<tbody>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbody></table>"
        + f"<figcaption>{xml_text(grid.note)}</figcaption>" * bool(grid.note)
    )


def _figure(scene: Scene) -> str:
    inner = _table(scene.title, scene.grid()) if scene.kind == "table" else svg_of(painted(scene), scene.description)
    return f"<figure>{inner}</figure>"


def _checkpoints(checkpoints: list[Checkpoint]) -> Iterator[str]:
    for each in checkpoints:
        yield f'<div class="checkpoint"><p><b>Checkpoint {each.number}.</b> {xml_text(each.prompt)}</p>'
        for name, text in (("Hint", each.hint), ("Answer", each.answer)):
            yield f"<details><summary>{name}</summary><p>{xml_text(text)}</p></details>" * bool(text)
        yield "</div>"


def _entry(entry: Entry) -> Iterator[str]:
    """It leaves its section open, for the substeps."""
    step, level = entry.step, min(entry.depth + 2, 6)
    yield from _checkpoints(entry.checkpoints)
    yield f"<section><h{level}>{xml_text(entry.heading)}</h{level}><p>{xml_text(step['text'])}</p>"
    for calculation in step["calculations"]:
        yield f'<div class="working">{safe_mathml(calculation) or xml_text(calculation["text"])}</div>'
    with drawing_of(step):
        figures = "".join(map(_figure, entry.scenes))
    yield f'<div class="figures">{figures}</div>' * bool(figures)


def _static(trace: TraceRecord) -> Iterator[str]:
    entries, closing = with_problem(trace)
    unclosed = 0
    for entry in entries:
        yield "</section>" * (unclosed - entry.depth)
        yield from _entry(entry)
        unclosed = entry.depth + 1
    yield "</section>" * unclosed
    yield from _checkpoints(closing)
    yield f"<h2>Result</h2><p>{xml_text(trace['summary'])}</p>"
    if conventions := "".join(f"<li>{xml_text(each['text'])}</li>" for each in trace["conventions"]):
        yield f"<h2>Conventions</h2><ul>{conventions}</ul>"


def panel(trace: TraceRecord, step: str | None = None) -> str:
    """The element, its style and its script, for a page or a notebook."""
    data = to_json(trace, inf_nan_mode="null").decode().replace("<", "\\u003c")
    attributes = (f' step="{xml_text(step)}"' if step else "") + " questions" * bool(trace.get("questions"))
    static = "\n".join(filter(None, (f"<h1>{xml_text(trace['title'])}</h1>", *_static(trace))))
    # The last two classes keep a notebook's MathJax from reading a label's dollar signs.
    return (
        f"<style>\n{asset('page.css')}</style>\n"
        f'<step-trace{attributes}>\n<script type="application/json">{data}</script>\n'
        f'<div class="steptrace-static tex2jax_ignore mathjax_ignore">\n{static}\n</div>\n</step-trace>\n'
        f'<script type="module">{_script()}</script>'
    )


def page(title: str, body: str) -> str:
    """A whole file, which may load nothing and run no script but the player."""
    digest = b64encode(sha256(_script().encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"
    )
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f'<title>{xml_text(title)}</title>\n<link rel="icon" href="data:,">\n<style>{_PAGE_STYLE}</style>\n</head>\n'
        f"<body>\n<main>\n{body}\n</main>\n</body>\n</html>\n"
    )
