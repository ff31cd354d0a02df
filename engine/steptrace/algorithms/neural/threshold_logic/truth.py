"""A truth table, and whether one threshold unit can compute it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product
from math import lcm
from typing import NamedTuple

from steptrace.maths.number import int_dot

MOST_INPUTS = 8
"""Up to here, a table that no unit computes always has a `Clash` (Muroga, Threshold Logic and Its Applications)."""
Bits = tuple[int, ...]
type Pair = tuple[int, int]


class Clash(NamedTuple):
    """Two rows that give 1 and two that give 0, whose inputs add up to the same."""

    ones: Pair
    zeros: Pair


def weighted(weights: Sequence[int], row: Bits) -> int:
    return int_dot(weights, row)


@dataclass(frozen=True, eq=False)
class Truth:
    """Rows count up in binary, so a row's index spells its inputs."""

    outputs: Bits

    @property
    def inputs(self) -> int:
        return len(self.outputs).bit_length() - 1

    @cached_property
    def rows(self) -> list[Bits]:
        return list(product((0, 1), repeat=self.inputs))

    @property
    def constant(self) -> bool:
        return len(set(self.outputs)) == 1

    def giving(self, output: int) -> list[int]:
        return [row for row, each in enumerate(self.outputs) if each == output]

    def bit(self, input: int) -> int:
        return 1 << (self.inputs - 1 - input)

    def switch(self, input: int) -> Pair | None:
        """The first two rows that differ in this input alone, and give different outputs."""
        bit, outputs = self.bit(input), self.outputs
        return next(((row, row | bit) for row in range(len(outputs)) if outputs[row] != outputs[row | bit]), None)

    @cached_property
    def signs(self) -> Bits:
        """Which way each input moves the output, at its first `switch`."""
        pairs = map(self.switch, range(self.inputs))
        return tuple([self.outputs[pair[1]] - self.outputs[pair[0]] if pair else 0 for pair in pairs])

    def clash(self) -> Clash | None:
        """The one whose rows differ in the fewest inputs."""
        spread = [int(f"{row:b}", 3) for row in range(len(self.outputs))]  # In base 3, adding two rows never carries.
        zeros = {spread[a] + spread[b]: (a, b) for a, b in combinations(self.giving(0), 2)}
        found = [
            Clash((a, b), zeros[both])
            for a, b in combinations(self.giving(1), 2)
            if (both := spread[a] + spread[b]) in zeros
        ]
        return min(found, key=lambda clash: (clash.ones[0] ^ clash.ones[1]).bit_count(), default=None)

    def smallest_weights(self) -> Bits:
        """Whole weights that put every 1 above every 0, for a table with no clash."""
        turned = sum(self.bit(i) for i, sign in enumerate(self.signs) if sign < 0)
        bits, limits = list(map(self.bit, range(self.inputs))), []
        # With the inputs that count against turned round, no weight is negative, and only the rows next to a change
        # of output can bind: w·x − θ ≥ 0 for a 1, and θ − w·x − 1 ≥ 0 for a 0.
        for index, row in enumerate(self.rows):
            output = self.outputs[index ^ turned]
            if all(
                self.outputs[index ^ bit ^ turned] != output for bit, x in zip(bits, row, strict=True) if x == output
            ):
                limits.append([*row, -1, 0] if output else [*(-x for x in row), 1, -1])
        sizes = _least(limits, self.inputs + 1)[:-1]
        scale = lcm(*(size.denominator for size in sizes))
        return tuple([sign * int(size * scale) for sign, size in zip(self.signs, sizes, strict=True)])


def _least(limits: Sequence[Sequence[int]], count: int) -> list[Fraction]:
    """The v ≥ 0 of least sum with limit·(v, 1) ≥ 0 for every limit, by the dual simplex method.

    Entries stay whole, over one denominator. Ties go to the first limit, so it cannot cycle (Bland's rule).
    """
    rows = [[int(i == j) for j in range(count + 1)] for i in range(count)] + [list(each) for each in limits]
    cost, tight, denominator = [1] * count + [0], list(range(count)), 1
    while (broken := next((i for i, row in enumerate(rows) if row[-1] < 0), None)) is not None:
        pivot = rows[broken]
        _, _, column = min((Fraction(cost[j], pivot[j]), tight[j], j) for j in range(count) if pivot[j] > 0)
        cost, *rows = [
            [
                x if j == column else (x * pivot[column] - row[column] * pivot[j]) // denominator
                for j, x in enumerate(row)
            ]
            for row in (cost, *rows)
        ]
        tight[column], denominator = broken, pivot[column]
    return [Fraction(row[-1], denominator) for row in rows[:count]]
