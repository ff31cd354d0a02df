from pathlib import Path

import click

from steptrace.errors import InputError
from steptrace.maths.words import plural
from steptrace.render.text import printable
from steptrace.stored import read_record
from steptrace.verify import Report, verify
from steptrace_api.cli._output import echo

_MOST_FAULTS = 20


def _files(path: Path) -> list[Path]:
    files = sorted(path.rglob("*.json")) if path.is_dir() else [path]
    if not files:
        raise InputError(f"there is no .json file in {path}")
    return files


def _report(path: Path) -> Report:
    try:
        return verify(read_record(path))
    except InputError as error:
        return Report([str(error)])


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def command(paths: tuple[Path, ...]) -> None:
    """Works stored traces again, and reports any number that is wrong. A folder stands for its .json files."""
    files, failed = [file for path in paths for file in _files(path)], 0
    for file in files:
        report = _report(file)
        if not report.faults:
            said = "; ".join([f"ok, {plural(report.calculations, 'calculation')} checked", *report.notes])
            echo(printable(f"{file}: {said}"))
            continue
        failed += 1
        more = len(report.faults) - _MOST_FAULTS
        for fault in report.faults[:_MOST_FAULTS] + [f"and {more} more"] * (more > 0):
            click.echo(printable(f"{file}: {fault}"), err=True)
    if failed:
        raise click.ClickException(f"{failed} of {plural(len(files), 'trace')} failed")
