"""A step that the logic algorithms share."""

from collections.abc import Callable

from steptrace.maths.words import agree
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
        return f"Carry on through {self.skipped:,} more {agree(self.skipped, self.things[:-1], self.things)}"

    def text(self) -> str:
        return (
            f"These go the same way, from “{self.first.title()}” to “{self.last.title()}”. The result takes them all"
            " into account."
        )


def onwards(things: str) -> Callable[[Skipped], Step]:
    """The summary for a `fold` of some things."""
    return lambda run: Onwards(run.size, things, run.first, run.last)
