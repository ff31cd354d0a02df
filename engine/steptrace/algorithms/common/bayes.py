"""Smoothed shares, and the score of a class."""

from collections.abc import Sequence
from typing import Any

from steptrace.maths.formula import formula
from steptrace.maths.functions import V, product
from steptrace.trace.exercise import Mistake


@formula
def smoothed(count: V, size: V, alpha: V, added: V) -> V:
    """`added` is alpha times the number of values."""
    return (count + alpha) / (size + added)


@formula
def score(prior: V, likelihoods: Sequence[V]) -> V:
    return product([prior, *likelihoods])


PRIOR_LEFT_OUT: Mistake[Any] = Mistake(
    "prior-left-out",
    "The likelihoods were multiplied without the prior. A common class starts ahead of a rare one.",
    "multiply-scores",
    swaps={score: lambda prior, likelihoods: product(likelihoods or [prior])},
)
