"""Smoothed shares, and the score of a class."""

from collections.abc import Sequence

from steptrace.maths.formula import formula
from steptrace.maths.functions import V, product


@formula
def smoothed(count: V, size: V, alpha: V, added: V) -> V:
    """`added` is alpha times the number of values."""
    return (count + alpha) / (size + added)


@formula
def score(prior: V, likelihoods: Sequence[V]) -> V:
    return product([prior, *likelihoods])
