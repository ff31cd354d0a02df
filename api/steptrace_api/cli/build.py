"""`steptrace build`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from steptrace.courses import build
from steptrace.render.text import printable


def _with_progress(paths: Sequence[Path]) -> Iterable[Path]:
    console = Console(stderr=True)
    return track(paths, "Working the problems", console=console, transient=True, disable=not console.is_terminal)


@click.command("build")
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path), help="The site's folder."
)
@click.option("--title", help="The heading of the index. By default, the name of DIR.")
def command(folder: Path, output: Path, title: str | None) -> None:
    """Makes a static site from a folder of problem files."""
    count = len(build(folder, output, title, _with_progress))
    click.echo(printable(f"Built {count} page{'s' * (count != 1)}. Open {output / 'index.html'}"))
