"""The command line. Each module here that has a `command` is a subcommand, imported only when it is used."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

lazy from steptrace.errors import InputError, suggestion
lazy from steptrace.render.text import printable


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in iter_modules(__path__) if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            if ctx.resilient_parsing or cmd_name.startswith("-"):
                return None
            ctx.fail(f"No such command {cmd_name!r}. {suggestion(cmd_name, self.list_commands(ctx))}")
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException("\n".join(printable(fault["message"]) for fault in error.errors)) from None


@click.group(cls=_Commands)
@click.version_option(package_name="steptrace")
def main() -> None:
    """Works machine-learning and AI algorithms step by step, exactly, on your own data."""
