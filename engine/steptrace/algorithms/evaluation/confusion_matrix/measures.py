"""A confusion matrix, and its measures."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from steptrace.algorithms.common import rates
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, dot, mean, total
from steptrace.maths.number import Number, number
from steptrace.trace.step import Record


class Counts(NamedTuple):
    tp: int
    fp: int
    fn: int


class Rates(Record):
    precision: Number | None
    recall: Number | None
    f1: Number | None


RATES = {"precision": rates.precision, "recall": rates.recall, "f1": rates.f1}


def rates_of(counts: Counts) -> Rates:
    return Rates(*(rates.defined(rate, *counts) for rate in RATES.values()))


@formula
def specificity(tn: V, fp: V) -> V:
    return tn / (tn + fp)


def f_beta(tp: V, fp: V, fn: V, beta: V) -> V:
    return (1 + beta**2) * tp / ((1 + beta**2) * tp + beta**2 * fn + fp)


@formula
def averaged(values: list[V], weights: list[V] | None) -> V:
    return mean(values) if weights is None else dot(weights, values) / total(weights)


@dataclass(frozen=True, eq=False)
class Confusion:
    """A row for each actual class. Unless it is `complete`, the true negatives are unknown, and held as 0."""

    labels: list[str]
    cells: list[list[int]]
    positive: str
    complete: bool = True

    @cached_property
    def counts(self) -> dict[str, Counts]:
        called = list(map(sum, zip(*self.cells, strict=True)))
        return {
            label: Counts(row[i], called[i] - row[i], sum(row) - row[i])
            for i, (label, row) in enumerate(zip(self.labels, self.cells, strict=True))
        }

    @cached_property
    def size(self) -> int:
        return sum(map(sum, self.cells))

    @property
    def own(self) -> Counts:
        return self.counts[self.positive]

    @property
    def tn(self) -> int:
        return self.size - sum(self.own)

    @cached_property
    def pooled(self) -> Counts:
        return Counts(*map(sum, zip(*self.counts.values(), strict=True)))

    def parts(self, rate: str, weighted: bool) -> tuple[list[Number], list[Number] | None] | None:
        """What an average is taken of, and its weights. None if a class that counts has no such rate."""
        sizes = {label: each.tp + each.fn for label, each in self.counts.items() if any(each)}
        sizes = {label: size for label, size in sizes.items() if size or not weighted}
        values = [value for label in sizes if (value := rates.defined(RATES[rate], *self.counts[label])) is not None]
        if not values or len(values) < len(sizes):
            return None
        return values, list(map(number, sizes.values())) if weighted else None

    def average(self, weighted: bool) -> Rates:
        return Rates(*(averaged(*parts) if (parts := self.parts(rate, weighted)) else None for rate in RATES))
