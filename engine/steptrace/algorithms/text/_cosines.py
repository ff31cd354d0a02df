"""The lines of working that lead to a cosine. Zeros are left out, and a long sum is cut short."""

from collections.abc import Iterable

from steptrace.maths.calculation import Calculation, calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, abridged, sqrt, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import Key, term

MOST_TERMS = 10
CUT_SHORT = f"After {MOST_TERMS} terms of a sum, one number stands for all the rest."


@formula
def cosine(overlap: V, one: V, other: V) -> V:
    """From the dot product and the two lengths."""
    return overlap / (one * other)


def length_line(key: Key, name: str, entries: Iterable[Number], length: Number) -> Calculation:
    sizes = [each for each in entries if each]
    parts = [term(each) ** 2 for each in sizes[:MOST_TERMS]]
    squares = abridged(parts, total([each**2 for each in sizes]), len(sizes) - len(parts))
    return calc(key, Name("‖{}‖", name), sqrt(squares) if sizes else 0, length)


def dot_line(key: Key, name: Name, pairs: Iterable[tuple[Number, Number]], overlap: Number) -> Calculation:
    shared = [(a, b) for a, b in pairs if a and b]
    parts = [term(a) * b for a, b in shared[:MOST_TERMS]]
    return calc(key, name, abridged(parts, overlap, len(shared) - len(parts)), overlap)
