"""One form for every answer, whether it was computed or typed."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from steptrace.maths.calculation import text_of
from steptrace.maths.number import Number, inexact, number
from steptrace.trace.question import Answer

UNDEFINED = inexact(math.nan)
TIE, NONE, TRUTHS = "tie", "none", ("true", "false")


@dataclass(frozen=True)
class Value:
    entries: tuple[Number | str, ...]
    """A matrix is flattened, row by row."""
    listed: bool = False
    unordered: bool = False
    rows: tuple[int, ...] = ()
    """The length of each inner list."""
    counts: bool = False
    """Its numbers are exact by nature."""

    @property
    def numeric(self) -> bool:
        return any(isinstance(entry, Number) for entry in self.entries)

    @property
    def grouped(self) -> bool:
        """Whether it is lists of labels, such as clusters."""
        return bool(self.rows) and not self.numeric

    @property
    def labels(self) -> list[str]:
        return [entry for entry in self.entries if isinstance(entry, str)]

    def inner(self) -> list[tuple[Number | str, ...]]:
        entries = iter(self.entries)
        return [tuple([next(entries) for _ in range(length)]) for length in self.rows]

    def answer(self) -> Answer:
        if self.grouped:
            return self.text()
        return [_plain(entry) for entry in self.entries] if self.listed else _plain(self.entries[0])

    def text(self, decimals: bool = False) -> str:
        """As a person would write it. With `decimals`, no fraction or root stands out among options."""
        if not self.listed:
            entry = self.entries[0]
            if isinstance(entry, str) or decimals or not entry.finite:
                return entry if isinstance(entry, str) else f"{entry:~}"
            return f"{entry:=}"[2:]
        if not self.entries:
            return NONE
        if self.rows:
            brackets = "{%s}" if self.unordered else "(%s)"
            return ", ".join(brackets % _joined(row, decimals) for row in self.inner())
        return f"({_joined(self.entries, decimals)})" if self.numeric else _joined(self.entries, decimals)


def _plain(entry: Number | str) -> int | float | str:
    if isinstance(entry, str):
        return entry
    return entry.n if entry.d == 1 else entry.f if entry.finite else entry.record()["special"]


def _joined(entries: Sequence[Number | str], decimals: bool) -> str:
    def written(entry: Number | str) -> str:
        if isinstance(entry, Number):
            return f"{entry:~}" if decimals else text_of(entry)
        return f"“{entry}”" if not entry or re.search(r"""[,;()\[\]{}"→\n]|->""", entry) else entry

    return ", ".join(map(written, entries))


def natural(label: str) -> tuple[list[tuple[int, str]], str]:
    """Sorts 2 before 10."""
    parts = re.split(r"([0-9]+)", label.casefold())
    return [(len(part) * (place % 2), part) for place, part in enumerate(parts)], label


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for part in value:
            yield from leaves(part)
    else:
        yield value


def _entry(leaf: Any) -> Number | str:
    if isinstance(leaf, bool):
        return TRUTHS[not leaf]
    return UNDEFINED if leaf is None else leaf if isinstance(leaf, str) else number(leaf)


def is_partition(raw: Any) -> bool:
    """Whether it is lists of labels that share none, where no order means anything."""
    if not isinstance(raw, list | tuple) or not all(isinstance(row, list | tuple) for row in raw):
        return False
    found = list(leaves(raw))
    return bool(found) and all(isinstance(leaf, str) for leaf in found) and len(set(found)) == len(found)


def value_of(raw: Any, unordered: bool = False, labelled: bool = False) -> Value:
    """`raw` is a number, a label, a truth value, None, or lists of these. `labelled` makes labels of its numbers."""
    found = list(leaves(raw))
    counts = all(type(leaf) is int for leaf in found)
    entries = [_entry(leaf) for leaf in found]
    if labelled:
        entries = [
            each if isinstance(each, str) else f"{each:~}".replace("−", "-") if each.finite else NONE
            for each in entries
        ]
    if not isinstance(raw, list | tuple):
        return Value(tuple(entries), counts=counts)
    nested = bool(found) and all(isinstance(row, list | tuple) for row in raw)
    rows = tuple([sum(1 for _ in leaves(row)) for row in raw]) if nested else ()
    value = Value(tuple(entries), True, False, rows, counts)
    if value.numeric or not unordered:
        return value
    groups = [sorted(map(str, row), key=natural) for row in (value.inner() if rows else [value.entries]) if row]
    groups.sort(key=lambda group: natural(group[0]))
    return Value(tuple(leaves(groups)), True, True, tuple(map(len, groups)) if rows else ())


def near_misses(value: Value, options: Sequence[str] = ()) -> list[Value]:
    """Up to three lists of labels that are one small change away, for where no known slip gives a wrong option."""
    labels = value.labels
    drafts: list[Sequence[Any]] = []
    if value.grouped:
        groups = [list(group) for group in value.inner()]
        for at, group in enumerate(groups[:3]):
            others = groups[:at] + groups[at + 1 :] or [[]]
            moved = [*groups[:at], group[:-1], *groups[at + 1 :]] if not value.unordered else None
            drafts.append(moved or [group[:-1], others[0] + group[-1:], *others[1:]])
    else:
        spare = [option for option in options if option not in labels]
        swaps = range(0 if value.unordered else min(len(labels) - 1, 2))
        drafts += [[*labels[:at], labels[at + 1], labels[at], *labels[at + 2 :]] for at in swaps]
        drafts += [[*labels[:-1], other] for other in spare[:1]]
        drafts += [labels[:-1], *([*labels, other] for other in spare[:2])]
    found = dict.fromkeys(value_of(draft, value.unordered) for draft in drafts)
    return [each for each in found if each.text() != value.text()][:3]
