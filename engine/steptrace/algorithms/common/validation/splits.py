"""Who trains and who tests."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import ceil
from random import Random
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from steptrace import limits
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column
from steptrace.inputs.fields import Fields, Flag, Label, Probability, Seed, between, default
from steptrace.inputs.labels import require
from steptrace.inputs.problem import Conventions
from steptrace.maths.formula import formula
from steptrace.maths.functions import V
from steptrace.maths.number import number
from steptrace.maths.words import agree, plural, rows_word

Method = Literal["holdout", "k-fold", "leave-one-out"]
HOW = "How the rows are split. Without it, folds alone implies k-fold, and test_share alone a holdout."
Resampling = Literal["none", "over", "under"]
BALANCE = "Balances the training rows, by repeating rare classes or by thinning common ones."
_MOST_NUMBERED_CLASSES = 30
_Names = Annotated[list[Label], Field(min_length=1, max_length=limits.ROWS)]


class Folding(Fields):
    folds: Annotated[int, between(2, limits.ROWS)] | Annotated[list[_Names], Field(min_length=1, max_length=200)] = (
        Field(5, description="How many folds, or the names of the test rows of each.")
    )
    test_share: Probability = default(0.2, "The share of the rows that a holdout keeps for testing.")
    stratify: Flag = Field(False, description="Keeps the share of each class alike in every part.")
    shuffle: Flag = Field(False, description="Puts the rows in a random order first.")
    resample: Resampling = Field("none", description=BALANCE)
    seed: Seed = Field(0, description="For shuffling and resampling.")

    @property
    def needs_classes(self) -> bool:
        return self.stratify or self.resample != "none"

    def implying(self, field: str) -> Self:
        """With the way to split filled in at `field`, if only one way's own setting was given."""
        said = self.model_fields_set & {field, "folds", "test_share"}
        if said == {"folds"} or said == {"test_share"}:
            return self.model_copy(update={field: "k-fold" if "folds" in said else "holdout"})
        return self


class Splitting(Folding):
    method: Method = Field("k-fold", description=HOW)

    @model_validator(mode="after")
    def _imply_method(self) -> Self:
        return self.implying("method")


def is_measured(target: Column) -> bool:
    """Whether a target reads as amounts, and not as classes that happen to be numbered."""
    if not target.numeric or len(target.levels) <= 3:
        return False
    return len(target.levels) > min(len(target) / 2, _MOST_NUMBERED_CLASSES) or bool((target.floats % 1).any())


@dataclass(frozen=True, eq=False)
class Plan:
    """`method` is a `Method`, "given" for folds that were listed, or "test" for a separate table."""

    method: str
    settings: Folding
    names: Sequence[str]
    labels: Sequence[str] | None
    """None where the target is not a class."""
    order: Sequence[int]
    tests: Sequence[Sequence[int]]

    @property
    def unit(self) -> str:
        return "fold" if len(self.tests) > 1 else "split"

    @property
    def stratified(self) -> bool:
        return self.settings.stratify and self.method in ("holdout", "k-fold")

    @cached_property
    def classes(self) -> Counter[str]:
        return Counter(self.labels or ())

    def counts(self, rows: Sequence[int]) -> Counter[str]:
        return Counter([self.labels[row] for row in rows] if self.labels else ())

    def named(self, rows: Sequence[int]) -> list[str]:
        return [self.names[row] for row in rows]

    def rest(self, split: int) -> list[int]:
        held = set(self.tests[split])
        return [row for row in self.order if row not in held]

    def train(self, split: int, size: int | None = None) -> list[int]:
        """The first `size` of the rows that are not tested, then resampled."""
        rows = self.rest(split)[:size]
        if self.settings.resample == "none" or self.labels is None:
            return rows
        random, groups = Random(f"{self.settings.seed}/{split}"), _groups(rows, self.labels)
        if self.settings.resample == "over":
            most = max(map(len, groups))
            return rows + [row for group in groups for row in random.choices(group, k=most - len(group))]
        fewest = min(map(len, groups))
        kept = {row for group in groups for row in random.sample(group, fewest)}
        return [row for row in rows if row in kept]

    @property
    def most_rows(self) -> int:
        """No split handles more rows than this."""
        over = self.settings.resample == "over" and self.classes
        return len(self.classes) * max(self.classes.values()) if over else len(self.names)

    def conventions(self) -> Conventions:
        many = rows_word()
        if self.method == "holdout":
            yield (
                "split",
                f"The test part is the last {many}{' of each class' * self.stratified}, and its size is rounded up.",
            )
        elif self.stratified:
            yield "split", "Each class is shared out over the folds in order, as scikit-learn's StratifiedKFold does."
        elif self.method == "k-fold":
            plain = " For a classifier, scikit-learn's cross_val_score would stratify them." * bool(self.labels)
            yield "split", f"Folds are consecutive blocks of {many}, and the earlier ones take any remainder.{plain}"
        if self.settings.shuffle:
            yield "shuffle", f"The {many} are shuffled with seed {self.settings.seed}. A library's shuffle will differ."
        elif self.method in ("holdout", "k-fold"):
            yield "shuffle", f"The {many} are not shuffled."
        if self.settings.resample != "none":
            yield "resample", f"Only training {many} are resampled, at random with seed {self.settings.seed}."


def _groups(rows: Sequence[int], labels: Sequence[str]) -> list[list[int]]:
    groups: dict[str, list[int]] = {}
    for row in rows:
        groups.setdefault(labels[row], []).append(row)
    return list(groups.values())


@formula
def held_out(size: V, share: V) -> V:
    return size * share


@formula
def fold_sizes(size: int, folds: int) -> list[int]:
    return [size // folds + (fold < size % folds) for fold in range(folds)]


def _holdout(groups: list[list[int]], size: int, settings: Folding) -> list[int]:
    count = ceil(held_out(number(size), settings.test_share))
    if not 0 < count < size:
        raise InputError(
            f"a test_share of {settings.test_share} of {plural(size, 'row')} leaves none to"
            f" {'train' if count else 'test'} on",
            "test_share",
        )
    quotas = [count * len(group) // size for group in groups]
    for place in sorted(range(len(groups)), key=lambda i: -(count * len(groups[i]) % size))[: count - sum(quotas)]:
        quotas[place] += 1
    return [row for group, quota in zip(groups, quotas, strict=True) for row in group[len(group) - quota :]]


def _folds(groups: list[list[int]], size: int, folds: int) -> list[list[int]]:
    """Each group is cut into blocks. The spare rows of one group go to the folds after those of the group before."""
    if folds > size:
        raise InputError(f"folds is {folds}, but there {agree(size, 'is', 'are')} only {plural(size, 'row')}", "folds")
    tests: list[list[int]] = [[] for _ in range(folds)]
    dealt = 0
    for group in groups:
        if len(group) < folds and len(groups) > 1:
            for row, fold in zip(group, sorted((dealt + i) % folds for i in range(len(group))), strict=True):
                tests[fold].append(row)
        else:
            sizes, turn = fold_sizes(len(group), folds), folds - dealt % folds
            for test, (start, end) in zip(tests, pairwise([0, *accumulate(sizes[turn:] + sizes[:turn])]), strict=True):
                test += group[start:end]
        dealt += len(group)
    return tests


def _given(folds: list[list[str]], names: Sequence[str]) -> list[list[int]]:
    places, seen = {name: row for row, name in enumerate(names)}, set()
    tests: list[list[int]] = []
    for i, fold in enumerate(folds):
        tests.append([])
        for j, name in enumerate(fold):
            row = places[name if name in places else require(name, names, "row", "folds", i, j)]
            if row in seen:
                raise InputError(f"row {quoted(name)} is listed twice, but a row is tested at most once", "folds", i, j)
            seen.add(row)
            tests[-1].append(row)
        if len(fold) == len(names):
            raise InputError("this fold holds every row, which leaves none to train on", "folds", i)
    return tests


def _check_classes(settings: Folding, labels: Sequence[str] | None) -> None:
    for field, wanted in (("stratify", settings.stratify), ("resample", settings.resample != "none")):
        if wanted and labels is None:
            raise InputError(f"{field} needs a table whose target is a class", field)


def _order(settings: Folding, size: int) -> list[int]:
    order = list(range(size))
    if settings.shuffle:
        Random(settings.seed).shuffle(order)
    return order


def plan_with_test(settings: Folding, names: Sequence[str], labels: Sequence[str] | None, size: int) -> Plan:
    """The first `size` rows train, and the others came from a separate table."""
    _check_classes(settings, labels)
    return Plan("test", settings, names, labels, _order(settings, size), [range(size, len(names))])


def plan_of(method: str, settings: Folding, names: Sequence[str], labels: Sequence[str] | None) -> Plan:
    size, order = len(names), _order(settings, len(names))
    _check_classes(settings, labels)
    if size < 2:
        raise InputError("there is only 1 row, but one is needed to train on and another to test on", "data")
    groups = _groups(order, labels) if settings.stratify and labels else [order]
    if isinstance(settings.folds, list):
        method, tests = "given", _given(settings.folds, names)
    elif method == "holdout":
        tests = [_holdout(groups, size, settings)]
    else:
        tests = _folds(groups, size, settings.folds) if method == "k-fold" else [[row] for row in range(size)]
    return Plan(method, settings, names, labels, order, [sorted(test) for test in tests])
