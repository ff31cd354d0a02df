import secrets
import sys
import textwrap
from collections.abc import Iterator

import click
lazy from rich.cells import cell_len

import steptrace
from steptrace.practice.records import FreshProblem, GivenTable, Mark
from steptrace.render.text import printable
from steptrace.trace.question import Question
from steptrace_api.cli._output import echo

_WIDTH = 100
_LEAD = {"choice": "One of", "choices": "Any of, with commas between", "sequence": "In order, from"}


def _say(text: str, indent: str = "") -> None:
    for line in text.split("\n"):
        echo(textwrap.fill(printable(line), _WIDTH, initial_indent=indent, subsequent_indent=indent))


def _aligned(table: GivenTable) -> Iterator[str]:
    rows = [[printable(cell) for cell in row] for row in (table["columns"], *table["rows"]) if row]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    yield f"\n{printable(table['title'])}:"
    for row in rows:
        cells = [cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        yield "  " + "  ".join(cells).rstrip()


def _answer(fresh: FreshProblem, question: Question, answers: dict[str, str]) -> Mark | None:
    """Asks until the answer can be read. None where the student gives up. Raises EOFError when they stop."""
    while True:
        click.echo("> ", nl=False)
        line = sys.stdin.readline()
        if not sys.stdin.isatty():
            echo(printable(line.strip()))
        if not line:
            raise EOFError
        if not (typed := line.strip()):
            return None
        if typed in ("?", "hint"):
            _say(f"Hint: {question['hint']}", "  ")
            continue
        marks = steptrace.check(fresh["algorithm"], fresh["input"], {**answers, question["id"]: typed})["marks"]
        if marks[question["id"]]["verdict"] != "unreadable":
            answers[question["id"]] = typed
            return marks[question["id"]]
        _say(marks[question["id"]]["feedback"], "  ")


def _sitting(fresh: FreshProblem) -> Iterator[bool]:
    """Whether each question earns its mark."""
    answers: dict[str, str] = {}
    for place, question in enumerate(fresh["questions"], 1):
        _say(f"\nQuestion {place} of {len(fresh['questions'])}. {question['prompt']}")
        if options := question["options"]:
            between = " | " if any("," in option for option in options) else ", "
            _say(f"{_LEAD[question['kind']]}: {between.join(options)}", "  ")
        try:
            mark = _answer(fresh, question, answers)
        except EOFError:
            return
        _say(mark["feedback"] if mark else f"The answer is {question['key']['text']}.", "  ")
        _say(question["key"]["explanation"], "    ")
        yield mark is not None and mark["verdict"] != "wrong"


@click.command()
@click.argument("id")
@click.option("--seed", type=int, help="The same seed gives the same problem. By default, a new one each time.")
@click.option("--solution/--no-solution", default=None, help="Show the whole solution. By default, after a slip.")
def command(id: str, seed: int | None, solution: bool | None) -> None:
    """Sets a fresh problem, asks about its steps, and marks your answers."""
    fresh = steptrace.problem(id, secrets.randbelow(100_000) if seed is None else seed)
    trace = steptrace.run(id, fresh["input"])
    _say(f"{trace.title}, seed {fresh['seed']}\n\n{fresh['statement']}")
    echo("\n".join(line for table in fresh["given"] for line in _aligned(table)))
    _say("\nType ? for a hint, or nothing to see the answer.")
    earned = list(_sitting(fresh))
    if solution or (solution is None and not all(earned)):
        echo(f"\n{trace}")
    _say(f"\nYou scored {sum(earned)} out of {len(fresh['questions'])}.")
