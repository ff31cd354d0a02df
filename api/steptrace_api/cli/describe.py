import json
from typing import Any

import click

from steptrace_api.catalogue import describe
from steptrace_api.cli._output import echo, write_table


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _meaning(field: dict[str, Any], definitions: dict[str, Any]) -> str:
    """A field's description, or that of its type, with the values that it may take."""
    branches = [field, *field.get("anyOf", ())]
    branches += [definitions[each["$ref"].rpartition("/")[2]] for each in branches if "$ref" in each]
    said = next((each["description"] for each in branches if "description" in each), "")
    choices = [str(value) for each in branches for value in each.get("enum", ())]
    return f"{said} One of: {', '.join(choices)}.".strip() if choices else said


def _inputs(schema: dict[str, Any]) -> list[tuple[str, str, str]]:
    rows = []
    for name, field in schema["properties"].items():
        default = "optional" if field.get("default") is None else _compact(field["default"])
        needed = name in schema.get("required", ())
        rows.append((name, "required" if needed else default, _meaning(field, schema.get("$defs", {}))))
    return sorted(rows, key=lambda row: (row[1] != "required", row[0] == "wording"))


@click.command()
@click.argument("id")
@click.option("--json", "as_json", is_flag=True, help="As GET /v1/algorithms/ID gives it, with the input's schema.")
def command(id: str, as_json: bool) -> None:
    """Shows what an algorithm does, what it takes and its examples."""
    about = describe(id)
    if as_json:
        echo(json.dumps(about, indent=2, ensure_ascii=False))
        return
    echo(f"{about['title']}\n\n{about['summary']}\n\n    {about['formula']}\n\n")
    write_table(["input", "default", "meaning"], _inputs(about["input_schema"]))
    echo("")
    write_table(["term", "meaning"], about["terms"].items())
    first = about["examples"][0]
    echo(f"\nSteps: {', '.join(about['step_kinds'])}")
    echo(f"Examples: {', '.join(example['name'] for example in about['examples'])}")
    echo("\n".join(f"Reference: {reference}" for reference in about["references"]))
    echo(f"\n`steptrace run {id} --example {first['name']}` works this input:\n{_compact(first['input'])}")
