from pathlib import Path

import click

from steptrace.practice.quiz import FORMATS
from steptrace.practice.quiz.items import cards
from steptrace.render.formats import write_whole
from steptrace.render.text import printable
from steptrace.trace import registry
from steptrace_api.cli._output import format_by_suffix

_MOST_PROBLEMS = 1_000


@click.command()
@click.argument("id")
@click.option("--count", type=click.IntRange(1, _MOST_PROBLEMS), default=20, show_default=True, help="Problems.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True, help="That of the first problem.")
@click.option("--format", type=click.Choice(list(FORMATS)), help="By default, from the file's suffix, or else moodle.")
@click.option("--ask", metavar="ID", multiple=True, help="Ask this of every problem, as in result/prediction.")
@click.option("--all", "every", is_flag=True, help="Ask every checkpoint of each problem, and not one in turn.")
@click.option("--choice", is_flag=True, help="Make numbers multiple choice, where usual slips give wrong options.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="The file to write. By default, standard output for moodle, and else ID.zip or ID.apkg.",
)
def command(
    id: str,
    count: int,
    seed: int,
    format: str | None,
    ask: tuple[str, ...],
    every: bool,
    choice: bool,
    output: Path | None,
) -> None:
    """Writes a quiz of fresh problems for Moodle, Canvas (qti) or Anki."""
    if ask and every:
        raise click.UsageError("Give --ask or --all, not both.")
    by_suffix = {each.suffix: name for name, each in FORMATS.items()}
    format = format or format_by_suffix(output, by_suffix, "moodle")
    questions = list(cards(id, count, seed, ask, every, choice))
    written = FORMATS[format].write(registry.algorithm(id).title, questions)
    if output == Path("-") or (output is None and format == "moodle"):
        click.echo(written, nl=False)
        return
    path = output or Path(id + FORMATS[format].suffix)
    if output is None and path.exists():
        raise click.ClickException(f"cannot write {path}: it is there already. To replace it, give -o {path}")
    try:
        write_whole(path, written)
    except OSError as error:
        raise click.ClickException(printable(f"cannot write {path}: {error.strerror}")) from None
    click.echo(printable(f"Wrote {len(questions)} question{'s' * (len(questions) > 1)} to {path}"), err=True)
