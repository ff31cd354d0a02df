"""The options and the output that commands share."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Table

from steptrace.render.text import as_text, printable
from steptrace.trace.records import TraceRecord
lazy from steptrace.render.formats import render, save

_SUFFIXES = {".txt": "text", ".json": "json", ".md": "markdown", ".tex": "latex", ".html": "html", ".svg": "svg"}


def output_options[C: Callable[..., Any]](command: C) -> C:
    """Gives a command the arguments `format`, `step` and `output`, for `chosen_format` and `write_trace`."""
    formats = click.Choice(list(_SUFFIXES.values()))
    path = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
    command = click.option("-o", "--output", type=path, help="A file to write, in place of standard output.")(command)
    command = click.option("--step", metavar="ID", help="One step, such as 3 or 3.1.")(command)
    return click.option("--format", type=formats, help="By default, from the file's suffix; with none, text.")(command)


def chosen_format(format: str | None, output: Path | None) -> str:
    return format or format_by_suffix(output, _SUFFIXES, "text")


def format_by_suffix(output: Path | None, formats: Mapping[str, str], default: str) -> str:
    """An unknown suffix is refused, or `-o notes.pdf` would write a file that nothing can open."""
    if output is None or not output.suffix:
        return default
    if output.suffix.lower() not in formats:
        known = ", ".join(formats)
        raise click.UsageError(
            printable(f"{output.suffix} is not a format here. Use one of {known}, or give --format.")
        )
    return formats[output.suffix.lower()]


def echo(text: str) -> None:
    """Always UTF-8, since a pipe's own encoding may have no √ or ≈."""
    click.echo(text.encode(errors="replace"), nl=not text.endswith("\n"))


def write_trace(trace: TraceRecord, format: str | None, step: str | None, output: Path | None) -> None:
    format = chosen_format(format, output)
    output = None if output == Path("-") else output
    if (format, step, output) == ("text", None, None):
        echo(as_text(trace))  # The other renderers take longer to import than this does to run.
        return
    rendered = render(trace, format, step, images=output is not None)
    if output is None:
        echo(rendered.text)
        return
    try:
        save(rendered, output)
    except OSError as error:
        raise click.ClickException(printable(f"cannot write {output}: {error.strerror}")) from None


def write_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Aligned and wrapped in a terminal. In a pipe, a line to a row, with tabs between the cells."""
    cells = [[printable(cell) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        echo("\n".join("\t".join(row) for row in cells))
        return
    table = Table(*map(printable, headings), box=box.SIMPLE_HEAD, show_edge=False)
    table.columns[0].no_wrap = True
    for row in cells:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)
