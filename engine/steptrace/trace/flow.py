"""How generators nest steps, and mark the repeats that may be folded."""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple

from steptrace.maths.terms import Key
from steptrace.trace.step import Step


class Skipped(NamedTuple):
    """A run of repeats that the trace leaves out. For a repeat that is a section, these are its headings."""

    size: int
    first: Any
    last: Any


class OpenSection(NamedTuple):
    key: Key | None


class OpenFold(NamedTuple):
    summary: Callable[[Skipped], Step]
    first: int
    last: int


class Close(NamedTuple):
    heading: Step | None


type Event = Step | OpenSection | OpenFold | Close
type Steps[R] = Generator[Event, None, R]


def section[R](child: Steps[R], heading: Step | Callable[[R], Step], key: Key | None = None) -> Steps[R]:
    """The child's steps, as substeps of `heading`, which may be made from the child's result.

    `key` goes in front of the ids of the calculations in the heading and below it.
    """
    yield OpenSection(key)
    result = yield from child
    yield Close(heading if isinstance(heading, Step) else heading(result))
    return result


def fold[R](loop: Steps[R], summary: Callable[[Skipped], Step], first: int = 3, last: int = 1) -> Steps[R]:
    """Each step or section of the loop is a repeat. The first, the last and a few notable ones are kept, and `summary`
    stands in for each run of the others."""
    yield OpenFold(summary, first, last)
    result = yield from loop
    yield Close(None)
    return result


def each(*steps: Step) -> Steps[None]:
    """Steps that are already made, as the child of a section or a fold."""
    yield from steps


def answer[R](steps: Steps[R]) -> R:
    """The result alone, with no step worded or kept."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: R = end.value
        return result
