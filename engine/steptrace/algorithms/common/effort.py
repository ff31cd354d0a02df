"""Work that no size of input foretells, in rough microseconds. It is counted, not timed, so that runs repeat."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MOST_EFFORT = 18_000_000
_METER: ContextVar[Meter | None] = ContextVar("meter", default=None)


class SpentError(Exception):
    """A meter has passed MOST_EFFORT."""


class Meter:
    def __init__(self) -> None:
        self.spent = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        """Counts all that is spent inside the block, which must not yield a step."""
        token = _METER.set(self)
        try:
            yield
        finally:
            _METER.reset(token)


def spend(effort: float) -> None:
    """Tells whatever runs this algorithm many times, as cross-validation does, what a part of it costs."""
    if meter := _METER.get():
        meter.spent += effort
        if meter.spent > MOST_EFFORT:
            raise SpentError
