import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from steptrace import limits, read_table
from steptrace.errors import InputError, MalformedError, quoted
from steptrace.inputs.json_text import read_json
from steptrace.inputs.validation import validate
from steptrace.trace import registry
from steptrace.trace.options import ALL_MATH, Options
from steptrace_api.cli._output import chosen_format, output_options, write_trace
from steptrace_api.formats import trace_for
lazy from steptrace.inputs.files.documents import document_from_bytes, read_document


def _document(path: Path) -> Any:
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".arff"):
        raise click.UsageError(f"INPUT is the whole problem, in JSON or YAML. Give a table as --data {path.name!r}.")
    if path == Path("-"):
        document = document_from_bytes(sys.stdin.buffer.read(limits.BODY_BYTES + 1), "standard input")
    else:
        document = read_document(path)
    if isinstance(document, dict) and {"algorithm", "input"} <= document.keys():
        kind, use = ("a trace", "render") if "steps" in document else ("a problem file", "build")
        raise InputError(f"this is {kind}, for `steptrace {use}`. INPUT holds only what it has under input")
    return document


def _types(schema: dict[str, Any]) -> set[str]:
    """The JSON types that a field takes."""
    union = schema.get("anyOf", ())
    own = schema.get("type", [] if union else "object")
    return {*([own] if isinstance(own, str) else own)}.union(*map(_types, union)) - {"null"}


def _value(name: str, text: str, types: set[str]) -> Any:
    """JSON, or else a plain word. A text needs no quotes, and a list of numbers no brackets."""
    if types == {"string"} and text != "null" and not text.startswith('"'):
        return text
    if "array" in types and "," in text and re.fullmatch(r"[-\d.,\s]+", text):
        text = f"[{text}]"
    try:
        return read_json(text)
    except MalformedError as error:
        if text.lstrip().startswith(("[", "{", '"')):
            raise InputError(f"--set {name}: {error}") from None
        return text


def _with(document: Any, path: Sequence[str], value: Any) -> Any:
    if not path:
        return value
    if not isinstance(document, dict):
        raise InputError(f"cannot set {quoted(path[0])} inside {quoted(document)}, which is not an object")
    return {**document, path[0]: _with(document.get(path[0], {}), path[1:], value)}


@click.command()
@click.argument("id")
@click.argument("input", required=False, type=click.Path(allow_dash=True, path_type=Path))
@click.option("--example", metavar="NAME", help="Start from an example. `steptrace describe ID` lists them.")
@click.option("--data", type=click.Path(path_type=Path), help="A CSV, TSV, xlsx, ARFF, Markdown or JSON table.")
@click.option("--header/--no-header", default=None, help="Whether its first row names the columns. Guessed by default.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="Its decimal sign, where 1,234 is ambiguous.")
@click.option("--set", "changes", metavar="NAME=VALUE", multiple=True, help="Set an input, as in k=3 or query=[5,5].")
@click.option("--detail", metavar="full|outline|answer", help="outline leaves out substeps, and answer all steps.")
@click.option("--decimals", type=int, help="Decimal places of rounded numbers.  [default: 3]")
@click.option("--math", metavar="LIST", help="Any of latex,mathml,expression.  [default: latex; in a file, all]")
@output_options
def command(
    id: str,
    input: Path | None,
    example: str | None,
    data: Path | None,
    header: bool | None,
    decimal: str | None,
    changes: tuple[str, ...],
    format: str | None,
    step: str | None,
    output: Path | None,
    **given: Any,
) -> None:
    """Works one problem. INPUT is a JSON or YAML file, or - for standard input.

    With neither INPUT nor --data, it starts from the first example.
    """
    algorithm = registry.algorithm(id)
    if input and example:
        raise click.UsageError("Give INPUT or --example, not both.")
    if data is None and (header is not None or decimal):
        raise click.UsageError("--header, --no-header and --decimal say how to read --data, which is not given.")
    document = _document(input) if input else {} if data and not example else algorithm.example(example)
    if data:
        document = _with(document, ["data"], read_table(data, header, decimal))
    fields = algorithm.problem.model_json_schema()["properties"] if changes else {}
    for change in changes:
        name, sign, text = change.partition("=")
        if not sign:
            raise click.UsageError(f"--set takes NAME=VALUE, as in k=3, but got {change!r}.")
        value = _value(name, text, _types(fields.get(name.strip(), {})))
        document = _with(document, name.strip().split(".", limits.NESTING), value)
    defaults = {"math": ALL_MATH} if output else {}
    options = validate(Options, defaults | {name: value for name, value in given.items() if value is not None})
    format = chosen_format(format, output)
    write_trace(trace_for(id, document, options, format), format, step, output)
