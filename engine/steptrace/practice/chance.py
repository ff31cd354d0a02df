"""Random choices that a seed fixes on every version of Python."""

from collections.abc import Iterable, MutableSequence, Sequence
from itertools import accumulate
from random import Random
from typing import Any


class SteadyRandom(Random):
    """Python promises only that `random()` repeats from one version to the next, so all else is built on it here."""

    def _below(self, count: int) -> int:
        if count < 1:
            raise IndexError("there is nothing to choose from")
        return int(self.random() * count)

    def choice(self, seq: Any) -> Any:
        return seq[self._below(len(seq))]

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        found: int = self.choice(range(start) if stop is None else range(start, stop, step))
        return found

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for place in range(len(x) - 1, 0, -1):
            other = self._below(place + 1)
            x[place], x[other] = x[other], x[place]

    def sample[T](self, population: Sequence[T], k: int, *, counts: Iterable[int] | None = None) -> list[T]:
        pool = list(population)
        if counts is not None:
            pool = [each for each, count in zip(pool, counts, strict=True) for _ in range(count)]
        return [pool.pop(self._below(len(pool))) for _ in range(k)]

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> list[Any]:
        ends = list(cum_weights or accumulate(weights or [1] * len(population)))
        draws = [self.random() * ends[-1] for _ in range(k)]
        return [population[sum(end <= draw for end in ends[:-1])] for draw in draws]
