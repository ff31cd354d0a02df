import json

import click

from steptrace_api.catalogue import catalogue
from steptrace_api.cli._output import echo, write_table


@click.command()
@click.option("--json", "as_json", is_flag=True, help="As GET /v1/algorithms gives it.")
def command(as_json: bool) -> None:
    """Lists the algorithms."""
    if as_json:
        echo(json.dumps(catalogue(), indent=2, ensure_ascii=False))
    else:
        write_table(
            ["id", "family", "summary"], [(each["id"], each["family"], each["summary"]) for each in catalogue()]
        )
        click.echo("To trace a script of your own, use the command `steptrace python FILE`.", err=True)
