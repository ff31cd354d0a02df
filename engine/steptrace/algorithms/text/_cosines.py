"""A cosine, and the lines of working that lead to it. Zeros are left out, and a long sum is cut short."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from steptrace.maths.calculation import Calculation, calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, abridged, sqrt, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import Key, Term, named

MOST_TERMS = 10
CUT_SHORT = f"After {MOST_TERMS} terms of a sum, one number stands for all the rest."


@formula
def cosine(overlap: V, one: V, other: V) -> V:
    """From the dot product and the two lengths."""
    return overlap / (one * other)


def made_exact(found: Number, pairs: Iterable[tuple[Number, Number]]) -> Number:
    """A cosine is exactly 1 or −1 where the pairs of entries are in proportion, even if they are logarithms."""
    if found.exact or abs(found) != 1:
        return found
    entries = [(a, b) for a, b in pairs if a or b]
    x, y = entries[0]
    return ratio(round(found.f)) if all(a * y == b * x for a, b in entries) else found


def best_first(cosines: Mapping[str, Number | None]) -> dict[str, Number]:
    """Those that are defined. Ties keep their order."""
    defined = {name: each for name, each in cosines.items() if each is not None}
    return dict(sorted(defined.items(), key=lambda pair: -round(pair[1].f, 12)))


class Entry(NamedTuple):
    """An entry of a vector, and the id of the line that found it."""

    value: Number
    line: Key | None = None

    @property
    def term(self) -> Term:
        return named("entry", self.value, self.line)


def length_line(key: Key, name: str, entries: Iterable[Entry], length: Number) -> Calculation:
    sizes = [each for each in entries if each.value]
    parts = [each.term**2 for each in sizes[:MOST_TERMS]]
    squares = abridged(parts, total([each.value**2 for each in sizes]), len(sizes) - len(parts))
    return calc(key, Name("‖{}‖", name), sqrt(squares) if sizes else 0, length)


def dot_line(key: Key, name: Name, pairs: Iterable[tuple[Entry, Entry]], overlap: Number) -> Calculation:
    shared = [(a, b) for a, b in pairs if a.value and b.value]
    parts = [a.term * b.term for a, b in shared[:MOST_TERMS]]
    return calc(key, name, abridged(parts, overlap, len(shared) - len(parts)), overlap)
