"""How mixed a set of class counts is."""

from collections.abc import Sequence

from steptrace.maths.formula import formula
from steptrace.maths.functions import Base, V, largest, plogp, total
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import Term, term


@formula
def entropy(shares: Sequence[V], base: Base) -> V:
    return -total([plogp(share, base) for share in shares])


@formula
def gini(shares: Sequence[V]) -> V:
    return 1 - total([share**2 for share in shares])


def error_rate(shares: Sequence[V]) -> V:
    return 1 - largest(shares)


def shares_of(counts: Sequence[int]) -> list[Number]:
    """Classes that are absent add nothing to any measure, and are left out."""
    size = sum(counts)
    return [ratio(count, size) for count in counts if count]


def share_terms(counts: Sequence[int]) -> list[Term]:
    """As `shares_of`, but unreduced, so that the counts show."""
    size = term(sum(counts))
    return [term(count) / size for count in counts if count]
