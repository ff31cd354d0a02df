"""How near an answer has to be."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from steptrace.maths.number import TOLERANCE, Number
from steptrace.practice.values import Value
from steptrace.trace.question import Range

DECIMALS = 3
_UNITS = 2
_SMALL_FIGURES, _LARGE_FIGURES = 2, 6
_MOST_DRIFT = 0.01
"""How far, relative to a value, carrying rounded values may move it and still be forgiven."""


def _places(x: Number) -> int:
    power = math.floor(math.log10(abs(x.f))) if x else 0
    return _LARGE_FIGURES - 1 - power if power >= _LARGE_FIGURES else max(DECIMALS, _SMALL_FIGURES - 1 - power)


def precision(value: Value) -> str:
    """The sentence that asks for as many digits as the default tolerance expects."""
    places = [_places(entry) for entry in value.entries if isinstance(entry, Number) and entry.finite] or [DECIMALS]
    figures = _LARGE_FIGURES if min(places) < DECIMALS else 3
    wanted = [f"{DECIMALS} decimal places"] * (DECIMALS in places)
    wanted += [f"{figures} significant figures"] * (set(places) != {DECIMALS})
    return f"If you round, keep {' and at least '.join(wanted)}."


def _rounded(x: Number, unit: Fraction) -> Fraction:
    size = math.floor(abs(x.fraction()) / unit + Fraction(1, 2)) * unit
    return -size if x.f < 0 else size


def _usual(x: Number, rivals: Iterable[Number], carried: Number | None) -> Range:
    unit = Fraction(10) ** -_places(x)
    centre, exact = _rounded(x, unit), x.fraction()
    low, high = centre - _UNITS * unit, centre + _UNITS * unit
    if carried is not None and abs(carried.f - x.f) <= _MOST_DRIFT * abs(x.f):
        drifted = _rounded(carried, unit)
        low, high = min(low, drifted, carried.fraction()), max(high, drifted, carried.fraction())
    for rival in rivals:
        # A slip that rounds to the right answer cannot be told from it, unless the answer is 0 itself.
        seen = _rounded(rival, unit)
        if seen == centre and (x or not rival):
            continue
        ends = (rival.fraction(), seen) if seen != centre else (rival.fraction(),)
        if ends[0] > exact:
            high = min(high, (max(centre, exact) + min(ends)) / 2)
        else:
            low = max(low, (min(centre, exact) + max(ends)) / 2)
    return [float(low), float(high)]


def _chosen(x: Number, tolerance: Number) -> Range:
    width = max(tolerance.fraction(), Fraction(0 if x.rational else TOLERANCE * abs(x.f)))
    return [float(x.fraction() - width), float(x.fraction() + width)]


@dataclass(frozen=True)
class Target:
    """A value, with the range of each of its finite numbers."""

    value: Value
    ranges: Sequence[Range | None]

    def accepts(self, given: Value) -> bool:
        if len(given.entries) != len(self.ranges) or (self.value.grouped and given.rows != self.value.rows):
            return False
        return all(map(_within, given.entries, self.value.entries, self.ranges, strict=True))


def _within(given: Number | str, right: Number | str, span: Range | None) -> bool:
    if isinstance(given, str) or isinstance(right, str):
        return isinstance(given, str) and isinstance(right, str) and given == right
    if span is None:
        return given.f == right.f or (math.isnan(given.f) and math.isnan(right.f))
    return span[0] <= (given.n if given.d == 1 and span[0] == span[1] == right.n else given.f) <= span[1]


def _number_at(value: Value | None, place: int) -> Number | None:
    entry = value.entries[place] if value else None
    return entry if isinstance(entry, Number) and entry.finite else None


def target(
    value: Value, tolerance: Number | None = None, rivals: Sequence[Value] = (), carried: Value | None = None
) -> Target:
    """By default: two units in the last decimal asked for, or as far as `carried`, but well short of any rival.

    Small values are asked for to more decimals, so 0 never passes for them.
    """
    rivals = [rival for rival in rivals if len(rival.entries) == len(value.entries)]
    ranges: list[Range | None] = []
    for place in range(len(value.entries)):
        x = _number_at(value, place)
        if x is None:
            ranges.append(None)
        elif value.counts and x.d == 1:
            ranges.append([x.n, x.n])
        elif tolerance is not None:
            ranges.append(_chosen(x, tolerance))
        else:
            others = [other for rival in rivals if (other := _number_at(rival, place)) is not None]
            others = [other for other in others if x or abs(other.f) > TOLERANCE]
            ranges.append(_usual(x, others, _number_at(carried, place)))
    return Target(value, ranges)
