"""Breadth-first search, where only what can be reached matters."""

from collections.abc import Callable, Iterable


def reached_from[T](starts: Iterable[T], following: Callable[[T], Iterable[T]]) -> dict[T, T]:
    """The starts and all that they lead to, nearest first, each with the nearest start."""
    found = {start: start for start in starts}
    waiting = list(found)
    for item in waiting:
        for other in following(item):
            if other not in found:
                found[other] = found[item]
                waiting.append(other)
    return found
