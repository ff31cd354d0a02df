"""Compares JSON as processors allow: structure and exact values strictly, and floats to 1e-9."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from steptrace.errors import escape, quoted


class _Absent:
    def __repr__(self) -> str:
        return "absent"


ABSENT = _Absent()


class Difference(NamedTuple):
    pointer: str
    stored: Any
    fresh: Any

    def __str__(self) -> str:
        return f"{self.pointer} is {quoted(self.stored)}, but should be {quoted(self.fresh)}"


def close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12)


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, bool) or isinstance(b, bool):
        return a is b
    if float in (type(a), type(b)) and all(isinstance(x, int | float) and abs(x) < 1e308 for x in (a, b)):
        return close(a, b)
    return bool(a == b)


def differences(stored: Any, fresh: Any, at: str = "") -> Iterator[Difference]:
    if isinstance(stored, dict) and isinstance(fresh, dict):
        for key in stored | fresh:
            yield from differences(stored.get(key, ABSENT), fresh.get(key, ABSENT), f"{at}/{escape(key)}")
    elif isinstance(stored, list) and isinstance(fresh, list):
        if len(stored) != len(fresh):
            yield Difference(f"the length of {at}", len(stored), len(fresh))
        else:
            for place, pair in enumerate(zip(stored, fresh, strict=True)):
                yield from differences(*pair, f"{at}/{place}")
    elif not _same(stored, fresh):
        yield Difference(at, stored, fresh)
