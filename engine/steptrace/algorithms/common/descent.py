"""The one descent loop: find the slope, step downhill, repeat."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from steptrace.algorithms.common.optimisers import Memory, Optimiser
from steptrace.maths.calculation import Calculation, apart
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import Key, Term, named
from steptrace.trace.flow import Skipped, Steps, fold, section
from steptrace.trace.step import Context, Step

Outcome = Literal["converged", "stopped", "diverged"]
"""It came to rest; it reached the limit on updates; it ran away."""
_RUNAWAY = 1e150


class Slope(NamedTuple):
    value: Number
    gradient: Vector
    whole: bool = True
    """False for a batch, whose gradient can be 0 far from a minimum."""
    detail: Any = None
    """Anything that the caller's steps want back."""


@dataclass(frozen=True, eq=False)
class Move:
    """One update, counted from 1."""

    number: int
    before: Vector
    slope: Slope
    after: Vector
    optimiser: Optimiser
    memories: Sequence[Memory]
    """As they were before it."""
    last_value: Number | None
    """The value before the previous update."""
    first_rise: bool

    def working(
        self, index: int, key: Key, name: Name, gradient: Term, formula: bool = False, source: Key | None = None
    ) -> Iterator[Calculation]:
        """The lines that update one parameter. `source` is the line that last did so."""
        before, after = named(name, self.before[index], source), self.after[index]
        return self.optimiser.working(key, name, before, gradient, after, self.memories[index], self.number, formula)

    def trend(self, what: str) -> str:
        """What the previous update did to the value."""
        if self.last_value is None or not self.slope.whole:
            return ""
        old, new = apart(self.last_value, self.slope.value)
        if self.slope.value > self.last_value:
            return f"The last update overshot: the {what} rose from {old} to {new}."
        return (
            f"The {what} has fallen from {old} to {new}."
            if self.slope.value < self.last_value
            else f"The {what} is still {new}."
        )


class Descent(NamedTuple):
    point: Vector
    outcome: Outcome
    first: Move
    last: Move
    values: list[Number]
    """The value before each update."""

    def ending_at(self, value: Number) -> Outcome:
        """The outcome, given the value after the last update: a climb that ends below the start is no divergence."""
        recovered = self.outcome == "diverged" and not _ran_away(self.last) and value <= self.values[0]
        return "stopped" if recovered else self.outcome


class Repeat(Step):
    """The base of a heading for one update."""

    move: Context[Move]

    def notable(self) -> bool:
        return self.move.first_rise


class MoreUpdates(Step):
    kind = "more-updates"
    skipped: Context[Skipped]

    def title(self) -> str:
        return f"Updates {self.skipped.first.move.number} to {self.skipped.last.move.number}"

    def text(self) -> str:
        first, last = self.skipped.first.move.slope, self.skipped.last.move.slope
        said = f"These {self.skipped.size} updates go the same way, each from where the one before it ended."
        if not first.whole:
            return said
        return "{} Over them, the value being minimised goes from {} to {}.".format(
            said, *apart(first.value, last.value)
        )


def descend(
    start: Vector,
    slope_at: Callable[[Vector, int], Steps[Slope]],
    optimiser: Optimiser,
    iterations: int,
    update: Callable[[Move], Step],
    heading: Callable[[Move], Repeat],
    first_open: bool = False,
) -> Steps[Descent]:
    """Each update is the steps of `slope_at(point, number)` and then `update`, in the section `pass-<number>` under
    `heading`. With `first_open`, the steps of the first update stand at the top level, with no section. Declare
    `MoreUpdates` among the algorithm's steps."""
    values: list[Number] = []
    point, risen = start, False
    memories: Sequence[Memory] = [{}] * len(start)

    def once(number: int) -> Steps[Move]:
        nonlocal point, memories, risen
        slope = yield from slope_at(point, number)
        after, kept = zip(
            *[optimiser.update(*each, number) for each in zip(point, slope.gradient, memories, strict=True)],
            strict=True,
        )
        rise = bool(values) and slope.whole and not risen and slope.value > values[-1]
        move = Move(number, point, slope, after, optimiser, memories, values[-1] if values else None, rise)
        yield update(move)
        values.append(slope.value)
        point, memories, risen = after, kept, risen or rise
        return move

    def others(first: Move | None) -> Steps[Descent]:
        move = first = first or (yield from section(once(1), heading, "pass-1"))
        while move.number < iterations and not _at_rest(move) and not _ran_away(move):
            move = yield from section(once(move.number + 1), heading, f"pass-{move.number + 1}")
        return Descent(point, _outcome(move, values), first, move, values)

    opened = (yield from once(1)) if first_open else None
    return (yield from fold(others(opened), MoreUpdates, first=2 if first_open else 3))


def _outcome(last: Move, values: Sequence[Number]) -> Outcome:
    if _at_rest(last):
        return "converged"
    climbing = last.slope.whole and len(values) > 2 and values[-1] > values[-2] > values[-3] and values[-1] > values[0]
    return "diverged" if _ran_away(last) or climbing else "stopped"


def _at_rest(move: Move) -> bool:
    return move.slope.whole and not any(move.slope.gradient) and move.after == move.before


def _ran_away(move: Move) -> bool:
    """Floats would soon overflow, so there is nothing to be learnt from going on."""
    return not all(abs(x.f) < _RUNAWAY for x in move.after)
