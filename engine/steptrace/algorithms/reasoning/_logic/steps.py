"""A step that the logic algorithms share."""

from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Step


class Onwards(Step):
    """Stands for a long run of like steps."""

    kind = "carry-on"
    skipped: int
    things: Context[str]
    first: Context[Step]
    last: Context[Step]

    def title(self) -> str:
        return f"Carry on through {self.skipped:,} more {self.things}"

    def text(self) -> str:
        return (
            f"These go the same way, from “{self.first.title()}” to “{self.last.title()}”. The result counts them all."
        )


class Summary:
    """The summary for a `fold` of some things: `fold(loop, Summary("columns"))`."""

    def __init__(self, things: str) -> None:
        self.things = things

    def __call__(self, run: Skipped) -> Step:
        return Onwards(run.size, self.things, run.first, run.last)
