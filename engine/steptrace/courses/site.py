"""From a folder of problem files to a static site."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

from steptrace.courses import output
from steptrace.courses.folder import Folder
from steptrace.courses.panel import worked
from steptrace.errors import Fault, InputError, pointer
from steptrace.inputs.files import read_document
from steptrace.render import html
from steptrace.render.escaping import one_line, xml_text
from steptrace.render.formats import render
from steptrace.trace.records import TraceRecord

_ENDINGS = (".json", ".yaml", ".yml")


class Page(NamedTuple):
    name: PurePosixPath
    """Its path in the site, less the ending."""
    title: str
    steps: int
    questions: int


def _order(path: Path) -> list[list[str]]:
    """A folder's own files come before its subfolders, and 2 before 10."""
    names = [re.sub("[0-9]+", lambda digits: digits[0].zfill(20), part.casefold()) for part in path.parts]
    return [names[:-1], names[-1:], [path.name]]


def _problem_files(source: Path, out: Path) -> list[Path]:
    found = []
    for top, folders, names in os.walk(source):
        here = Path(top)
        built = [name for name in folders if here / name == out or (here / name / output.RECORD).exists()]
        folders[:] = [name for name in folders if not name.startswith((".", "_")) and name not in built]
        found += [here / name for name in names if not name.startswith((".", "_")) and name.lower().endswith(_ENDINGS)]
    return sorted(found, key=_order)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _index(title: str, pages: list[Page]) -> Iterator[str]:
    yield f"<h1>{xml_text(title)}</h1>"
    for folder, group in groupby(pages, key=lambda page: page.name.parent):
        yield f"<h2>{xml_text(str(folder))}</h2><ol>" if folder.name else "<ol>"
        for page in group:
            link = quote(str(page.name))
            size = _counted(page.steps, "step") + f", {_counted(page.questions, 'checkpoint')}" * bool(page.questions)
            yield f'<li><p><a href="{link}.html">{xml_text(page.title)}</a><br>'
            yield f'<small>{size} · <a href="{link}.json">JSON</a></small></p></li>'
        yield "</ol>"


def _files(name: PurePosixPath, trace: TraceRecord, title: str) -> dict[str, str]:
    back = f'<nav><p><a href="{"../" * (len(name.parts) - 1)}index.html">← {xml_text(title)}</a></p></nav>\n'
    page = html.page(trace["title"], back + html.panel(trace))
    return {f"{name}.json": render(trace, "json").text, f"{name}.html": page}


def build(
    source: str | PathLike[str],
    out: str | PathLike[str],
    title: str | None = None,
    track: Callable[[Sequence[Path]], Iterable[Path]] = iter,
) -> list[Page]:
    """Writes a page and a trace for each problem file, and an index. If any file is bad, it writes nothing."""
    if not Path(source).is_dir():
        raise InputError(f"there is no folder {source}")
    root, target = Path(source).resolve(), Path(out).resolve()
    if root == target:
        raise InputError("the site needs a folder of its own, or its traces would be taken for problem files")
    title = title or root.name.replace("-", " ").replace("_", " ").capitalize()
    pages, files, taken = [], {"player.js": html.asset("player.js")}, {"index": "the site's index"}
    refused: dict[Path, InputError] = {}
    data: set[Path] = set()
    for path in track(_problem_files(root, target)):
        folder, relative = Folder(path.parent), path.relative_to(root).as_posix()
        name = PurePosixPath(one_line(relative)).with_suffix("")
        try:
            trace = worked(read_document(Folder(root).file(relative)), folder)
            if (other := taken.setdefault(str(name).casefold(), relative)) != relative:
                raise InputError(f"its page would have the same name as {other}. Rename it")
            files |= _files(name, trace, title)
            pages.append(Page(name, trace["title"], len(trace["steps"]), len(trace.get("questions", ()))))
        except InputError as error:
            refused[path] = error
        data |= folder.read
    faults: list[Fault] = [
        {"pointer": pointer([shown]) + fault["pointer"], "message": f"{shown}: {fault['message']}"}
        for path, error in refused.items()
        if Path(os.path.realpath(path)) not in data and (shown := path.relative_to(root).as_posix())
        for fault in error.errors
    ]
    if faults:
        raise InputError.of(faults)
    if not pages:
        raise InputError(f"{source} holds no problem files ({', '.join(_ENDINGS)})")
    files["index.html"] = html.page(title, "\n".join(_index(title, pages)))
    output.write(files, Path(out))
    return pages
