import json

import click

from steptrace_api.catalogue import describe
from steptrace_api.cli._output import echo, write_table
from steptrace_api.fields import compact, inputs_of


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
    write_table(["input", "default", "meaning"], inputs_of(about["input_schema"]))
    echo("")
    write_table(["term", "meaning"], about["terms"].items())
    first = about["examples"][0]
    echo(f"\nSteps: {', '.join(about['step_kinds'])}")
    echo(f"Examples: {', '.join(example['name'] for example in about['examples'])}")
    echo("\n".join(f"Reference: {reference}" for reference in about["references"]))
    echo(f"\n`steptrace run {id} --example {first['name']}` works this input:\n{compact(first['input'])}")
