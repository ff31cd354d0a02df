"""How well a classifier did, from its counts of hits and misses."""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from steptrace.maths.formula import formula
from steptrace.maths.functions import V
from steptrace.maths.number import Number, number, ratio


@formula
def precision(tp: V, fp: V, fn: V) -> V:
    return tp / (tp + fp)


@formula
def recall(tp: V, fp: V, fn: V) -> V:
    return tp / (tp + fn)


@formula
def f1(tp: V, fp: V, fn: V) -> V:
    return 2 * tp / (2 * tp + fp + fn)


def defined(rate: Callable[..., Number], *counts: int | Number) -> Number | None:
    """The rate, or None where it is 0/0."""
    try:
        return rate(*map(number, counts))
    except ZeroDivisionError:
        return None


class Cut(NamedTuple):
    """The counts when every score from `threshold` up is called positive. None is above all scores."""

    threshold: Number | None
    tp: int
    fp: int


@formula
def sweep(positive: Sequence[bool], scores: Sequence[Number]) -> list[Cut]:
    """A cut above all scores, and then one at each distinct score, falling."""
    cuts = [Cut(None, 0, 0)]
    order = sorted(range(len(scores)), key=lambda row: -scores[row].f)
    order.sort(key=scores.__getitem__, reverse=True)  # Floats did the bulk of it; this settles near-ties.
    for score, level in groupby(order, scores.__getitem__):
        hits = [positive[row] for row in level]
        cuts.append(Cut(score, cuts[-1].tp + sum(hits), cuts[-1].fp + len(hits) - sum(hits)))
    return cuts


def pairs(cuts: Sequence[Cut]) -> tuple[int, int]:
    """How many pairs of a positive and a negative have the positive ahead, and how many are level."""
    ahead = sum((b.fp - a.fp) * a.tp for a, b in pairwise(cuts))
    return ahead, sum((b.fp - a.fp) * (b.tp - a.tp) for a, b in pairwise(cuts))


@formula
def area(ahead: V, level: V, positives: V, negatives: V) -> V:
    return (ahead + level / 2) / (positives * negatives)


def auc(cuts: Sequence[Cut]) -> Number | None:
    return defined(area, *pairs(cuts), cuts[-1].tp, cuts[-1].fp)


def place_of(cut: Cut, last: Cut) -> tuple[Number, Number]:
    """The false and the true positive rate."""
    return ratio(cut.fp, last.fp), ratio(cut.tp, last.tp)
