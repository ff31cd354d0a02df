"""Runs an algorithm again with a slip made."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from steptrace.inputs.problem import Problem
from steptrace.maths.formula import swapped
from steptrace.practice.results import Results, path_of
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.collect import Node, collect
from steptrace.trace.exercise import Mistake
from steptrace.trace.write import calculations_of


class Replay:
    """Nothing is worded or drawn, and the working is found only if a calculation is asked for."""

    def __init__(self, mistake: Mistake[Any], algorithm: Algorithm[Any, Any], problem: Problem) -> None:
        self.mistake = mistake
        self._run = self._attempt(lambda: collect(algorithm.work(problem)))

    def _attempt[T](self, work: Callable[[], T]) -> T | None:
        """A slip can lead where the right method never goes: to a refusal, 0/0, or an empty list."""
        try:
            with swapped(self.mistake.swaps):
                return work()
        except ArithmeticError, ValueError, LookupError:
            return None

    @cached_property
    def _results(self) -> Results | None:
        return Results(self._run[1]) if self._run else None

    @cached_property
    def _values(self) -> dict[str, Any]:
        nodes: list[Node] = self._run[0] if self._run else []
        return self._attempt(lambda: calculations_of(nodes)) or {}

    def at(self, id: str) -> Any:
        """A Calculation, or a part of the result. Raises KeyError if this run has no such thing."""
        path = path_of(id)
        if path is None or self._results is None:
            return self._values[id]
        return self._results.at(path)


def replays(algorithm: Algorithm[Any, Any], problem: Problem) -> Iterator[Replay]:
    for mistake in algorithm.practice.mistakes:
        inputs = mistake.inputs(problem) if callable(mistake.inputs) else mistake.inputs
        if inputs is None:
            continue
        if mistake.swaps or any(getattr(problem, name) != value for name, value in inputs.items()):
            yield Replay(mistake, algorithm, problem.but(**inputs))
