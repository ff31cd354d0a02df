"""The ways to split a node on one feature."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from typing import Any, NamedTuple, Protocol

from steptrace.algorithms.common.winners import best_few
from steptrace.algorithms.trees._criteria import Criterion, Tally, gain, gain_ratio, joined
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column
from steptrace.maths.functions import Array
from steptrace.maths.number import HALF, Number
from steptrace.maths.words import column_name, listed, spoken

MOST_SUBSET_VALUES = 10


class Cut(NamedTuple):
    """A node's rows in order of a numeric feature, and how many of them go left."""

    column: Column
    rows: Array
    left: int


@dataclass(eq=False)
class Split:
    feature: str
    at: Cut | None
    groups: Sequence[Sequence[str]]
    """For a categorical feature, the values that go down each branch."""
    children: Sequence[Tally]
    criterion: Criterion
    tally: Tally
    """Of all the children together."""

    @cached_property
    def threshold(self) -> Number | None:
        if self.at is None:
            return None
        column, rows, left = self.at
        low, high = map(column.number, rows[left - 1 : left + 1].tolist())
        return ((low + high) * HALF).as_decimal(low.decimal or high.decimal or low.d == high.d == 1)

    @property
    def before(self) -> Number:
        return self.criterion.impurity(self.tally)

    @cached_property
    def after(self) -> Number:
        return self.criterion.after(self.children)

    @cached_property
    def score(self) -> Number:
        found = gain(self.before, self.after)
        if self.criterion.name == "gain-ratio":
            return gain_ratio(found, self.criterion.split_information(self.children))
        return found

    @cached_property
    def branches(self) -> list[str]:
        if self.threshold is None:
            return [listed(group, 4, "or") for group in self.groups]
        cut = self.cut
        return [f"≤ {cut}", f"> {cut}"]

    @cached_property
    def quoted(self) -> list[str]:
        """The branches as a sentence names them."""
        if self.threshold is not None:
            return self.branches
        return [
            f"“{name}”" if len(group) > 1 else spoken(name)
            for name, group in zip(self.branches, self.groups, strict=True)
        ]

    @property
    def cut(self) -> str:
        """The threshold in full, as rounding it could put a row on the wrong side."""
        assert self.threshold is not None
        figure = self.threshold.figure(15)
        return str(self.threshold) if figure.rounded and not self.threshold.decimal else figure.text

    def condition(self, branch: int) -> str:
        return f"{column_name(self.feature)} {'= ' * (self.threshold is None)}{self.branches[branch]}"

    def branch_of(self, value: Number | str) -> int | None:
        """None for a category that no branch takes."""
        if isinstance(value, Number):
            return int(self.threshold is not None and value > self.threshold)
        return next((place for place, group in enumerate(self.groups) if value in group), None)


class Candidates(Protocol):
    """Every split that one feature offers at a node, of which there is at least one."""

    @property
    def feature(self) -> str: ...

    @property
    def estimate(self) -> float:
        """The best score, in floats."""

    @property
    def blur(self) -> float:
        """How far out the estimate could be."""

    @property
    def count(self) -> int: ...

    @property
    def smallest(self) -> int:
        """The fewest rows that a branch may have."""

    @property
    def leaders(self) -> Sequence[Split]:
        """The best, exactly, and any that tie with it."""

    def notable(self, most: int) -> Sequence[Split]:
        """All in their order, or the best few if there are more than `most`."""


def best_of(splits: Sequence[Split]) -> list[Split]:
    if len(splits) == 1 or len({split.criterion.pattern(split.children) for split in splits}) == 1:
        return list(splits)
    top = max([split.score for split in splits])
    return [split for split in splits if split.score == top]


@dataclass(frozen=True, eq=False)
class Groupings:
    feature: str
    splits: Sequence[Split]
    smallest: int

    @cached_property
    def leaders(self) -> Sequence[Split]:
        return best_of(self.splits)

    @property
    def estimate(self) -> float:
        return self.leaders[0].score.f

    @property
    def blur(self) -> float:
        return self.leaders[0].before.f * self.leaders[0].criterion.blur

    @property
    def count(self) -> int:
        return len(self.splits)

    def notable(self, most: int) -> Sequence[Split]:
        return best_few({split: split.score for split in self.splits}, most)


def _lean(tally: Tally, criterion: Criterion) -> Any:
    """The rows of the first class, or Σy. With two classes or a variance, this and the size fix a branch's worth."""
    return tally[not criterion.classes]


@cache
def subsets(values: int) -> Sequence[tuple[int, ...]]:
    """One side of each way to part this many values in two."""
    return [(0, *more) for size in range(values - 1) for more in combinations(range(1, values), size)]


def can_order(criterion: Criterion) -> bool:
    """With two classes or a variance, the best parting is a cut in order of lean (Breiman and others, 1984)."""
    return len(criterion.classes) <= 2 and criterion.name != "std"


def _halves(
    feature: str, tallies: Mapping[str, Tally], criterion: Criterion, only: Sequence[int] | None
) -> Iterator[Sequence[str]]:
    """One side of each way to part the values in two or, if they are many, of those that can be best."""
    values = list(tallies)
    if len(values) <= MOST_SUBSET_VALUES:
        sides = subsets(len(values))
        for side in sides if only is None else [sides[place] for place in only]:
            yield [values[place] for place in side]
    elif can_order(criterion):
        values.sort(key=lambda value: float(_lean(tallies[value], criterion)) / criterion.size(tallies[value]))
        yield from (values[:size] for size in range(1, len(values)))
    else:
        case = "by std" if criterion.name == "std" else "with 3 or more classes"
        cause = f"has {len(values)} values, past the limit of {MOST_SUBSET_VALUES} for binary splits {case}"
        raise InputError(f"{quoted(feature)} {cause}", "splits")


def _most_leaning(tallies: Mapping[str, Tally], criterion: Criterion, smallest: int) -> Iterator[Sequence[str]]:
    """For each size that a branch may have, the values that lean most. One of these is best: a knapsack finds them."""
    best: dict[int, tuple[Any, tuple[str, ...]]] = {0: (0, ())}
    for value, tally in tallies.items():
        more, lean = criterion.size(tally), _lean(tally, criterion)
        for size, (so_far, side) in list(best.items()):
            if size + more not in best or so_far + lean > best[size + more][0]:
                best[size + more] = so_far + lean, (*side, value)
    whole = max(best)
    return (best[size][1] for size in sorted(best) if smallest <= size <= whole - smallest)


def groupings(
    feature: str,
    tallies: Mapping[str, Tally],
    criterion: Criterion,
    binary: bool,
    smallest: int,
    only: Sequence[int] | None = None,
) -> Groupings | None:
    """Each value in `tallies` gets a multiway branch, even if no row has it. `only` picks among the `subsets`."""
    present = {value: tally for value, tally in tallies.items() if criterion.size(tally)}
    if len(present) < 2:
        return None
    whole = joined(list(present.values()))

    def parted(left: Sequence[str]) -> Split:
        groups = left, [value for value in present if value not in left]
        children = [joined([tallies[value] for value in group]) for group in groups]
        return Split(feature, None, groups, children, criterion, whole)

    def is_allowed(split: Split) -> bool:
        return smallest == 1 or not any(0 < criterion.size(child) < smallest for child in split.children)

    if binary:
        splits = list(map(parted, _halves(feature, present, criterion, only)))
        if len(present) > MOST_SUBSET_VALUES and smallest > 1 and not any(map(is_allowed, best_of(splits))):
            splits = list(map(parted, _most_leaning(present, criterion, smallest)))
    else:
        splits = [Split(feature, None, [(value,) for value in tallies], list(tallies.values()), criterion, whole)]
    splits = list(filter(is_allowed, splits))
    return Groupings(feature, splits, smallest) if splits else None


@dataclass(eq=False)
class Contest:
    """The features of one node, compared."""

    criterion: Criterion
    tally: Tally
    candidates: Sequence[Candidates]
    idle: Sequence[str]
    """Features that offer no split here."""

    @property
    def impurity(self) -> Number:
        return self.criterion.impurity(self.tally)

    def _shortlist(self) -> list[Candidates]:
        reach = max([each.estimate for each in self.candidates]) - self.candidates[0].blur
        return [each for each in self.candidates if each.estimate >= reach]

    @cached_property
    def winners(self) -> list[Split]:
        """Floats shortlist, and near-ties are settled exactly."""
        return best_of([each.leaders[0] for each in self._shortlist()])

    def choice(self) -> Split:
        """The first winner. No gain can beat that of pure branches, so then the rivals need not be worked out."""
        first, *rivals = self._shortlist()
        split, criterion = first.leaders[0], self.criterion
        if not rivals or (criterion.name != "gain-ratio" and all(map(criterion.is_pure, split.children))):
            return split
        return self.winners[0]
