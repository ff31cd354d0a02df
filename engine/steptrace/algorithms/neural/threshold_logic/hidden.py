"""A small hidden layer for a table that one unit cannot compute."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, product
from typing import Literal, NamedTuple

import numpy as np

from steptrace.algorithms.neural.threshold_logic.truth import Bits, Truth, weighted
from steptrace.maths.functions import Array

_LARGEST_WEIGHT = {2: 1, 3: 2, 4: 3, 5: 2}
"""For each number of inputs. Up to four, these reach every function of one unit."""
_SEARCHED = 3


class Unit(NamedTuple):
    """Fires where the weighted sum reaches the threshold."""

    weights: Bits
    threshold: int

    def fires(self, row: Bits) -> bool:
        return weighted(self.weights, row) >= self.threshold


class Design(NamedTuple):
    plan: Literal["any", "all", "count"]
    """The output fires if any hidden unit does, or if all do; or the hidden units count the inputs."""
    hidden: Sequence[Unit]
    output: Unit


@cache
def _candidates(inputs: int) -> tuple[list[Bits], Array]:
    """Small weights, the smallest first, and the sum that each gives on each row."""
    top = _LARGEST_WEIGHT.get(inputs, 1)
    weights = sorted(product(range(top, -top - 1, -1), repeat=inputs), key=lambda each: sum(map(abs, each)))
    return weights, np.array(weights, dtype=np.int8) @ np.array(list(product((0, 1), repeat=inputs)), dtype=np.int8).T


def _within(wanted: int, groups: Sequence[int], most: int) -> list[int] | None:
    """At most this many groups that cover the wanted rows. Sets of rows are bit masks."""
    if not wanted or not most:
        return None if wanted else []
    first = wanted & -wanted
    for group in groups:
        if group & first and (others := _within(wanted & ~group, groups, most - 1)) is not None:
            return [group, *others]
    return None


def _cover(truth: Truth, output: int) -> list[Unit]:
    """Units that between them fire on all the rows with this output, and on no other."""
    weights, sums = _candidates(truth.inputs)
    thresholds = sums[:, truth.giving(1 - output)].max(axis=1) + 1
    fired = np.packbits(sums >= thresholds[:, None], axis=1, bitorder="little")
    units: dict[int, Unit] = {}
    for index in np.flatnonzero(fired.any(axis=1)).tolist():
        units.setdefault(int.from_bytes(fired[index].tobytes(), "little"), Unit(weights[index], int(thresholds[index])))
    wanted, groups = sum(1 << row for row in truth.giving(output)), sorted(units, key=lambda group: -group.bit_count())
    for most in range(2, (_SEARCHED if truth.inputs <= 4 else 2) + 1):
        if found := _within(wanted, groups, most):
            return [units[group] for group in found]
    chosen = []
    while wanted:
        chosen.append(max(groups, key=lambda group: (group & wanted).bit_count()))
        wanted &= ~chosen[-1]
    return [units[group] for group in chosen]


def _counting(truth: Truth) -> Iterator[Design]:
    """Where the output depends only on how many of the inputs that matter are on: a unit for each change."""
    weights = tuple(map(abs, truth.signs))
    levels = sorted({(weighted(weights, row), output) for row, output in zip(truth.rows, truth.outputs, strict=True)})
    if len(levels) == sum(weights) + 1:
        changes = [(count, now - before) for (_, before), (count, now) in pairwise(levels) if now != before]
        output = Unit(tuple([change for _, change in changes]), 1 - levels[0][1])
        yield Design("count", [Unit(weights, count) for count, _ in changes], output)


def design(truth: Truth) -> Design:
    """The plan with the fewest hidden units."""
    some = _cover(truth, 1)
    every = [Unit(tuple([-weight for weight in unit.weights]), 1 - unit.threshold) for unit in _cover(truth, 0)]
    plans = [Design("all", every, Unit((1,) * len(every), len(every))), Design("any", some, Unit((1,) * len(some), 1))]
    return min([*plans, *_counting(truth)], key=lambda plan: len(plan.hidden))
