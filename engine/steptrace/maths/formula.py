"""Formulas that a replay can swap for a student's mistaken version."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, cast

type Swaps = Mapping[Callable[..., Any], Callable[..., Any]]
_SWAPS: ContextVar[Swaps | None] = ContextVar("swaps", default=None)


def formula[F: Callable[..., Any]](function: F) -> F:
    """Marks a function that a `Mistake` may replace. Its arguments are positional."""

    @wraps(function)
    def call(*arguments: Any) -> Any:
        swaps = _SWAPS.get()
        return (swaps.get(call, function) if swaps else function)(*arguments)

    return cast(F, call)


def original[F: Callable[..., Any]](function: F) -> F:
    """The right formula, for a mistaken version that builds on it."""
    return cast(F, function.__wrapped__)  # type: ignore[attr-defined]


@contextmanager
def swapped(swaps: Swaps) -> Iterator[None]:
    token = _SWAPS.set(swaps)
    try:
        yield
    finally:
        _SWAPS.reset(token)
