"""Who wins, and who ties."""

from collections.abc import Mapping
from typing import Any, TypeVar

K = TypeVar("K")


def leaders(scores: Mapping[K, Any]) -> tuple[K, ...]:
    """Every key with the highest score, in order. Where the algorithm has to go on, the first wins."""
    best = max(scores.values())
    return tuple([key for key, score in scores.items() if score == best])


def verdict(top: tuple[str, ...]) -> tuple[str | None, tuple[str, ...]]:
    """A result's `prediction` and `tied`."""
    return (top[0], ()) if len(top) == 1 else (None, top)
