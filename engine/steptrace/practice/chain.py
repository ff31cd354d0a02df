"""How a trace's lines build on one another, so that they can be worked again from other values."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from steptrace.maths.evaluate import evaluate
from steptrace.maths.names import Name
from steptrace.maths.number import HALF, INFINITY, ONE, ZERO, Number, inexact
from steptrace.practice.results import Path
from steptrace.practice.tolerance import DECIMALS
from steptrace.practice.values import leaves
from steptrace.trace.write import Line, Writer

_LONG = 12


class Source(NamedTuple):
    """Where a number is worked out: a calculation, and the place in its value if that is a vector or a matrix."""

    line: str
    place: int


def _words(parts: Iterable[str]) -> set[str]:
    return {word.removesuffix("s") for part in parts for word in re.split("[-_/]", part)}


def _reshaped(like: Any, entries: Iterator[Any]) -> Any:
    return tuple([_reshaped(part, entries) for part in like]) if isinstance(like, tuple | list) else next(entries)


def _as_printed(x: Any) -> Any:
    if isinstance(x, Number) and x.finite and (figure := x.in_decimals(DECIMALS)).rounded:
        return inexact(figure.read())
    return x


class Chain:
    def __init__(self, writer: Writer) -> None:
        self.writer, self.lines = writer, writer.lines

    def entries(self, id: str) -> list[Any]:
        return list(leaves(self.lines[id].calculation.value))

    @cached_property
    def _by_size(self) -> Mapping[float, list[tuple[Source, Number]]]:
        found = defaultdict(list)
        for id in self.lines:
            for place, entry in enumerate(self.entries(id)):
                if isinstance(entry, Number):
                    found[entry.f].append((Source(id, place), entry))
        return found

    def source(self, x: Any, path: Path, likely: Sequence[str] = ()) -> Source | None:
        """The line that finds a value of the result, perhaps in one of the `likely` steps.

        It is the line with the very same Number, or with an equal one that is too long to be equal by chance. Many
        quantities share the one 0 or 1, and a count is a plain integer, so for those the id has to agree with the path.
        """
        if not isinstance(x, Number) and type(x) is not int:
            return None
        shared = any(x is constant for constant in (ZERO, ONE, HALF, INFINITY))
        long = isinstance(x, Number) and x.finite and len(repr(x.f)) > _LONG and not x.exact
        field, rest = _words(path[:1]), _words(path[1:])
        equal = self._by_size.get(float(x), ())
        best: tuple[tuple[bool, int, bool], Source] | None = None
        for source, entry in equal:
            words, expected = _words([source.line]), self.lines[source.line].step in likely
            same = entry is x and not shared
            named = rest <= words and (field <= words or (expected and bool(rest)))
            only_such_count = type(x) is int and x > 2 and len(equal) == 1 and (expected or bool(field & words))
            if same or long or named or only_such_count:
                rank = (same, len((field | rest) & words), expected)
                best = (rank, source) if best is None or rank > best[0] else best
        return best[1] if best else None

    def leading_to(self, ids: Iterable[str]) -> list[str]:
        """These lines and all that they build on, each after those that it uses."""
        order: list[str] = []
        seen: set[str] = set()
        waiting = [(id, False) for id in ids]
        while waiting:
            id, ready = waiting.pop()
            if ready:
                order.append(id)
            elif id not in seen:
                seen.add(id)
                waiting += [(id, True), *((used, False) for used in self.lines[id].record["uses"])]
        return order

    def rework(
        self, ids: Sequence[str], given: Mapping[Source, Number], rounding: bool = False
    ) -> dict[str, list[Any]]:
        """The entries of each line that changes when the `given` values are put in, or when each value is carried
        forward as it is printed. Nothing changes if the arithmetic then fails."""
        changed: dict[str, list[Any]] = {}
        own = {source.line for source in given}
        try:
            for id in self.leading_to(ids):
                line = self.lines[id]
                moved = any(used in changed for used in line.record["uses"]) and line.calculation.value is not None
                if not (moved or rounding or id in own):
                    continue
                entries = list(leaves(self._again(line, changed))) if moved else self.entries(id)
                entries = [given.get(Source(id, place), entry) for place, entry in enumerate(entries)]
                changed[id] = list(map(_as_printed, entries)) if rounding and id not in ids else entries
        except ArithmeticError, ValueError:
            return {}
        return changed

    def _again(self, line: Line, changed: Mapping[str, list[Any]]) -> Any:
        def override(name: Name, value: Any) -> Any:
            used = self.writer.resolve(name.ref, line) if name.ref else None
            if used is None or used not in changed:
                return value
            before, after, held = self.entries(used), changed[used], list(leaves(value))
            if len(before) != len(after):
                return value
            if held == before:
                return _reshaped(value, iter(after))
            # The leaf is a part of the line's value, such as one weight of a vector.
            moved = {id(old): new for old, new in zip(before, after, strict=True)}
            return _reshaped(value, (moved.get(id(entry), entry) for entry in held))

        return evaluate(line.calculation.working, override)
