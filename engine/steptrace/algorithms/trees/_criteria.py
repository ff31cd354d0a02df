"""How impure a set of rows is, and how much a split helps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from steptrace.algorithms.trees._measures import entropy, gini, share_terms, shares_of
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, V, dot, sqrt
from steptrace.maths.number import ZERO, Number, number, ratio
from steptrace.maths.terms import Term, named
from steptrace.maths.words import listed

type Tally = tuple[Any, ...]
"""All that matters about some rows: a count for each class, or n, Σy and Σy² with y times a common denominator."""
type Rows = Sequence[int] | Array
_SYMBOLS = {"entropy": "H", "gain-ratio": "H", "gini": "Gini", "variance": "Var", "std": "SD"}
_MEASURES = {
    "entropy": "entropy",
    "gain-ratio": "entropy",
    "gini": "Gini impurity",
    "variance": "variance",
    "std": "standard deviation",
}
_SCORES = {
    "entropy": "information gain",
    "gain-ratio": "gain ratio",
    "gini": "drop in Gini",
    "variance": "drop in variance",
    "std": "drop in standard deviation",
}


@formula
def weighted(shares: Sequence[V], impurities: Sequence[V]) -> V:
    return dot(shares, impurities)


@formula
def gain(before: V, after: V) -> V:
    return before - after


@formula
def gain_ratio(gain: V, split_information: V) -> V:
    return gain / split_information


@dataclass(frozen=True)
class Criterion:
    name: str
    classes: Sequence[str]
    """Empty for regression."""
    scale: int = 1
    decimal: bool = False
    _known: dict[Tally, Number] = field(default_factory=dict)

    @property
    def symbol(self) -> str:
        return _SYMBOLS[self.name]

    @property
    def measure(self) -> str:
        return _MEASURES[self.name]

    @property
    def score(self) -> str:
        return _SCORES[self.name]

    @property
    def blur(self) -> float:
        """How far out a score in floats could be, as a share of the impurity. A root magnifies errors near 0."""
        return 1e-5 if self.name == "std" else 1e-7

    def size(self, tally: Tally) -> int:
        return int(sum(tally) if self.classes else tally[0])

    def of_shares(self, shares: Sequence[V]) -> V:
        return gini(shares) if self.name == "gini" else entropy(shares, 2)

    def of_variance(self, variance: V) -> V:
        return sqrt(variance) if self.name == "std" else variance

    def _scaled(self, value: Any, divisor: int) -> Number:
        return ratio(value, divisor, self.decimal) if isinstance(value, int) else number(value) / divisor

    def mean(self, tally: Tally) -> Number:
        return self._scaled(tally[1], tally[0] * self.scale).as_decimal()

    def errors(self, tally: Tally) -> Number:
        """What a leaf would get wrong here: how many rows, or Σ(y − ȳ)²."""
        if self.classes:
            return ratio(sum(tally) - max(tally))
        size, first, second = tally
        return self._scaled(size * second - first * first, size * self.scale**2) if size else ZERO

    def is_pure(self, tally: Tally) -> bool:
        return sum(tally) == max(tally) if self.classes else not self.errors(tally)

    def impurity(self, tally: Tally) -> Number:
        key = tuple(sorted(tally)) if self.classes else tally
        if (known := self._known.get(key)) is None:
            known = self._known[key] = ZERO if self.is_pure(tally) else self._impurity(key)
        return known

    def _impurity(self, tally: Tally) -> Number:
        return self.of_shares(shares_of(tally)) if self.classes else self.of_variance(self.errors(tally) / tally[0])

    def working(self, tally: Tally) -> Term:
        if self.classes:
            return self.of_shares(share_terms(tally))
        return self.of_variance(named("Σ(y − ȳ)²", self.errors(tally)) / named("n", tally[0]))

    def answers(self, tally: Tally) -> tuple[str | Number, ...]:
        """What a leaf says: the mean, or every class that is commonest."""
        if not self.classes:
            return (self.mean(tally),)
        most = max(tally)
        return tuple([label for label, count in zip(self.classes, tally, strict=True) if count == most])

    @cached_property
    def _counted(self) -> list[str]:
        """What follows each class's count. A label that looks like a number would run into it."""
        joint = "of class " * any(label[:1] in "0123456789-+" for label in self.classes)
        return [joint + label for label in self.classes]

    def mix(self, tally: Tally) -> str:
        """As in "9 yes and 5 no"."""
        if not self.classes:
            return f"mean {self.mean(tally)}" if tally[0] else "none"
        return listed([f"{count} {label}" for label, count in zip(self._counted, tally, strict=True) if count])

    def pattern(self, children: Sequence[Tally]) -> tuple[Tally, ...]:
        """Splits of one node with the same pattern score the same, whichever branch or class is which."""
        return tuple(sorted([tuple(sorted(child)) for child in children] if self.classes else children))

    def split_information(self, children: Sequence[Tally]) -> Number:
        return entropy(shares_of(list(map(self.size, children))), 2)

    def after(self, children: Sequence[Tally]) -> Number:
        filled = [child for child in children if self.size(child)]
        return weighted(shares_of(list(map(self.size, filled))), list(map(self.impurity, filled)))


def joined(tallies: Sequence[Tally]) -> Tally:
    return tuple(map(sum, zip(*tallies, strict=True)))
