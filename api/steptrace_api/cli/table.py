"""`steptrace table`: a file as it was read."""

import json
from typing import Any, BinaryIO

import click

from steptrace import limits
from steptrace.inputs.files import table_from_bytes


def _json(value: Any) -> str:
    """JSON in which nothing can steer a terminal."""
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else json.dumps(value)


def _member(name: str, value: list[Any]) -> str:
    if name in ("rows", "notes"):
        return f'  "{name}": [\n' + ",\n".join(f"    {_json(item)}" for item in value) + "\n  ]"
    return f'  "{name}": {_json(value)}'


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--header/--no-header", default=None, help="Whether the first row names the columns. Guessed by default.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal sign, where 1,234 is ambiguous.")
def command(file: BinaryIO, header: bool | None, decimal: str | None) -> None:
    """Prints a CSV, TSV, xlsx, ARFF, Markdown or JSON table as it is read. FILE may be - for standard input."""
    table = table_from_bytes(file.read(limits.BODY_BYTES + 1), header, decimal)
    click.echo(("{\n" + ",\n".join(_member(*member) for member in table.items()) + "\n}").encode())
