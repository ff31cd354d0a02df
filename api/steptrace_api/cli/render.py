"""`steptrace render`."""

from pathlib import Path
from typing import BinaryIO

import click

from steptrace.stored import STORED_BYTES, stored_record
from steptrace_api.cli._output import output_options, write_trace


@click.command("render")
@click.argument("file", metavar="TRACE.json", type=click.File("rb"))
@output_options
def command(file: BinaryIO, format: str | None, step: str | None, output: Path | None) -> None:
    """Redraws a stored trace, without working it again."""
    write_trace(stored_record(file.read(STORED_BYTES + 1)), format, step, output)
