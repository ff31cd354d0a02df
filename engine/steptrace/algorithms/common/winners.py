"""Who wins, and who ties."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any, SupportsFloat


def leaders[K](scores: Mapping[K, Any]) -> tuple[K, ...]:
    """Every key with the highest score, in order. Where the algorithm has to go on, the first wins."""
    best = max(scores.values())
    return tuple([key for key, score in scores.items() if score == best])


def foremost(scores: Iterable[Any]) -> tuple[int, str]:
    """For a sentence that names one leader: its place, and "joint " if another is level with it."""
    first, *level = leaders(dict(enumerate(scores)))
    return first, "joint " * bool(level)


def order_of(scores: Mapping[str, Any], most: int) -> str:
    """As in "b > a = c", from the highest down."""
    order = sorted(scores, key=scores.__getitem__, reverse=True)
    levels = [" = ".join(level) for _, level in groupby(order[:most], scores.__getitem__)]
    return " > ".join(levels) + ", and so on" * (len(order) > most)


def best_few[K](scores: Mapping[K, SupportsFloat], most: int) -> list[K]:
    """The keys with the highest scores, in their own order. A tie for the last place goes to the first."""
    best = set(sorted(scores, key=lambda key: -float(scores[key]))[:most])
    return [key for key in scores if key in best]


def verdict(top: tuple[str, ...]) -> tuple[str | None, tuple[str, ...]]:
    """A result's `prediction` and `tied`."""
    return (top[0], ()) if len(top) == 1 else (None, top)
