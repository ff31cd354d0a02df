"""A solved problem, and the quantities that can be asked of it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from steptrace.errors import InputError, quoted, suggestion
from steptrace.inputs.problem import Problem
from steptrace.inputs.tabular import PointsProblem
from steptrace.maths.calculation import Calculation, text_of
from steptrace.maths.notation import Shape
from steptrace.maths.number import Number
from steptrace.maths.terms import identifier
from steptrace.practice.chain import Chain, Source
from steptrace.practice.pools import pools_of
from steptrace.practice.reading import Vocabulary
from steptrace.practice.replay import Replay, replays
from steptrace.practice.results import Path, Results, askable, id_of, path_of
from steptrace.practice.values import NONE, Value, is_partition, leaves, value_of
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask
from steptrace.trace.options import Options
from steptrace.trace.records import StepRecord, every_step
from steptrace.trace.solve import solve, styled

_OPTIONS = Options.model_construct(math=())
_MOST_PATHS = 5_000
_COUNTING = ("Add", "Subtract", "Multiply", "Beside", "Negate", "Named", "List")


@dataclass(frozen=True)
class Quantity:
    id: str
    value: Value
    ask: Ask | None
    """What the algorithm declares for it, under this id or its other one."""
    path: Path | None
    """Where it is in the result, if it is there."""
    sources: tuple[Source | None, ...]
    """Where each entry is worked out."""
    step: StepRecord | None
    """Where it is worked out."""
    before: StepRecord | None
    """The first step that gives it away."""
    algebra: bool = False

    @property
    def lines(self) -> list[str]:
        return list(dict.fromkeys(source.line for source in self.sources if source))


def _counting(shape: Shape) -> bool:
    if not isinstance(shape, tuple) or shape[0] in ("Floor", "Ceil"):
        return True
    return shape[0] in _COUNTING and all(map(_counting, shape[1:]))


def shaped(raw: Any, like: Value) -> Value:
    """What a replay found, in the form of the right answer."""
    if isinstance(raw, Calculation):
        raw = text_of(raw.working) if raw.value is None else raw.value
    if raw is None and (like.listed or not like.numeric):
        raw = [] if like.listed else NONE
    value = value_of(raw, like.unordered, labelled=bool(like.entries) and not like.numeric)
    return replace(value, counts=like.counts)


class Worked:
    def __init__(self, id: str, algorithm: Algorithm[Any, Any], problem: Problem) -> None:
        self.algorithm, self.problem = algorithm, problem
        self.trace, self.result, writer = solve(id, algorithm, problem, _OPTIONS)
        self.chain = Chain(writer)
        self.steps = {step["id"]: step for step in every_step(self.trace["steps"])}
        self._places = {id: place for place, id in enumerate(self.steps)}

    @cached_property
    def results(self) -> Results:
        return Results(self.result)

    @cached_property
    def asks(self) -> Mapping[str, Ask]:
        return {identifier(ask.key): ask for ask in self.algorithm.practice.asks(self.problem, self.result)}

    @cached_property
    def replays(self) -> Sequence[Replay]:
        return list(replays(self.algorithm, self.problem))

    @cached_property
    def pools(self) -> list[list[str]]:
        return [list(ask.options) for ask in self.asks.values()] + pools_of(self.trace["input"])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(label for pool in self.pools for label in pool)

    @cached_property
    def points(self) -> Mapping[str, str]:
        """The trace calls a row by its coordinates, so an answer may too, where no other row shares them."""
        if not isinstance(self.problem, PointsProblem) or self.problem.data is None:
            return {}
        rows = self.problem.dataset
        columns = [
            [each.value(row) if cell is not None else "?" for row, cell in enumerate(each.cells)]
            for each in rows.features
        ]
        tags = [f"({', '.join(map(str, point))})" for point in zip(*columns, strict=True)]
        counts = Counter(tags)
        return {tag: name for tag, name in zip(tags, rows.names, strict=False) if counts[tag] == 1}

    def place(self, step: StepRecord | None) -> int:
        return self._places[step["id"]] if step else len(self._places)

    def of_kind(self, kind: str | None) -> list[StepRecord]:
        return [step for step in self.steps.values() if step["kind"] == kind]

    def quantity(self, id: str) -> Quantity:
        """Raises InputError if there is nothing of this id to ask."""
        if id in self.chain.lines:
            return self._calculation(id)
        path = path_of(id)
        try:
            raw = self.results.at(path) if path is not None else self.chain.lines[id]
        except KeyError:
            known = [*self.results.nearest(path)] if path else [*self.asks, *self.chain.lines, *self._some(())]
            raise InputError(f"there is nothing called {quoted(id)} to ask. {suggestion(id, known)}") from None
        assert path is not None
        if not askable(raw):
            inside = ", ".join(islice(self._some(path), 3))
            raise InputError(f"{quoted(id)} has parts. Ask for one of them{inside and ', such as ' + inside}")
        return self._result(id, path, raw)

    def _some(self, path: Path) -> Iterator[str]:
        return (id_of(found) for found, _ in islice(self.results.walk(path), 200))

    def _declared_steps(self, ask: Ask | None) -> list[StepRecord]:
        where = ask.where.items() if ask else ()
        steps = self.of_kind(ask.before if ask else None)
        return [step for step in steps if all(step["facts"].get(name) == value for name, value in where)]

    def _sources(self, path: Path, raw: Any) -> tuple[Source | None, ...]:
        likely = [step["id"] for step in self._declared_steps(self.asks.get(id_of(path)))]
        return tuple([self.chain.source(leaf, path, likely) for leaf in leaves(raw)])

    def _result(self, id: str, path: Path, raw: Any) -> Quantity:
        sources = self._sources(path, raw)
        ask = self.asks.get(id)
        if ask is None and len(sources) == 1 and sources[0] and len(self.chain.entries(sources[0].line)) == 1:
            ask = self.asks.get(sources[0].line)
        unordered = isinstance(raw, list) and self._is_set(path, raw, ask)
        whole = all(not isinstance(leaf, Number) or leaf.d == 1 for leaf in leaves(raw))
        value = value_of(raw, unordered, labelled=unordered or (whole and bool(ask and ask.options)))
        working = [self.steps[self.chain.lines[source.line].step] for source in sources if source]
        steps = sorted(working + self._declared_steps(ask)[-1:], key=self.place) or self._stating(path)
        step = max(working, key=self.place) if working else steps[0] if steps else None
        return Quantity(id, value, ask, path, sources if value.numeric else (), step, steps[0] if steps else None)

    def _is_set(self, path: Path, raw: Any, ask: Ask | None) -> bool:
        if is_partition(raw) or ask is not None:
            return is_partition(raw) or bool(ask and ask.unordered)
        return is_partition(self.results.at(path[:-1])) or bool({"tied", *self.algorithm.practice.unordered} & {*path})

    def _stating(self, path: Path) -> list[StepRecord]:
        """The first step with this field of the result among its facts, or else the last one."""
        stated = self.trace["result"][path[0]]
        found = [step for step in self.steps.values() if step["facts"].get(path[0], self) == stated]
        return found[:1] or self.trace["steps"][-1:]

    @cached_property
    def _paths(self) -> Mapping[str, Path]:
        """For each calculation whose value is a part of the result, that part's path."""
        found: dict[str, Path] = {}
        longest = max([len(self.chain.entries(id)) for id in self.chain.lines], default=0)
        for path, raw in islice(self.results.walk(), _MOST_PATHS):
            if isinstance(raw, list) and not 1 < len(raw) <= longest:
                continue
            sources = self._sources(path, raw)
            if sources and (first := sources[0]):
                whole = [Source(first.line, place) for place in range(len(self.chain.entries(first.line)))]
                if list(sources) == whole:
                    found.setdefault(first.line, path)
        return found

    def _calculation(self, id: str) -> Quantity:
        line, path = self.chain.lines[id], self._paths.get(id)
        calculation, step = line.calculation, self.steps[line.step]
        ask = self.asks.get(id) or (self.asks.get(id_of(path)) if path else None)
        before = min([step, *self._declared_steps(ask)[-1:]], key=self.place)
        if calculation.value is None:
            return Quantity(id, value_of(text_of(calculation.working)), ask, path, (), step, before, algebra=True)
        value = value_of(calculation.value)
        numbers = [leaf for leaf in (*calculation.working.leaves, *value.entries) if isinstance(leaf, Number)]
        counts = _counting(calculation.working.shape) and all(each.d == 1 and not each.decimal for each in numbers)
        sources = tuple([Source(id, place) for place in range(len(value.entries))])
        return Quantity(id, replace(value, counts=counts), ask, path, sources, step, before)

    def mistaken(self, quantity: Quantity, replay: Replay) -> Value | None:
        """What a slip gives for the quantity, if that run has it at all.

        A slip may move a value to a line of another name, so the result is the surer guide. But inside a section,
        such as one pass of a loop, the same id is the same quantity, while the result may come from a later pass.
        """
        ids = [id_of(quantity.path)] if quantity.path else []
        if line := self.chain.lines.get(quantity.id):
            ids.insert(0 if len(line.scopes) > 1 else len(ids), quantity.id)
        for id in ids:
            try:
                raw = replay.at(id)
            except KeyError:
                continue
            return shaped(raw, quantity.value) if askable(raw) else None
        return None


@contextmanager
def working(id: str, algorithm: Algorithm[Any, Any], problem: Problem) -> Iterator[Worked]:
    """Questions and feedback are worded inside this, in the problem's own words."""
    with styled(_OPTIONS.style(problem.wording)):
        yield Worked(id, algorithm, problem)
