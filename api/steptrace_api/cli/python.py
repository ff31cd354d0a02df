from pathlib import Path

import click

from steptrace.scripts import LINES, SECONDS, trace_script
from steptrace_api.cli._output import chosen_format, output_options, write_trace


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("arguments", nargs=-1)
@click.option("--lines", default=LINES, show_default=True, help="Stop the script after it has run this many lines.")
@click.option("--seconds", type=float, default=SECONDS, show_default=True, help="Stop the script after this long.")
@output_options
def command(
    file: Path,
    arguments: tuple[str, ...],
    lines: int,
    seconds: float,
    format: str | None,
    step: str | None,
    output: Path | None,
) -> None:
    """Runs your own Python script, and traces it line by line. Its own options go after --."""
    format = chosen_format(format, output)
    write_trace(trace_script(file, arguments, lines=lines, seconds=seconds).record(), format, step, output)
