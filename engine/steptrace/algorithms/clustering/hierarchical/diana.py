"""How DIANA splits one cluster in two."""

from typing import NamedTuple

import numpy as np

from steptrace.algorithms.clustering._space import CLOSE, Space
from steptrace.maths.number import Number


class Splinter(NamedTuple):
    leavers: tuple[int, ...]
    """In the order in which they left."""
    stayers: tuple[int, ...]
    tied: bool


def average(space: Space, row: int, others: list[int]) -> Number:
    """A row's mean distance from the others of a group."""
    others = [other for other in others if other != row]
    return space.total([row], others) / len(others)


def splinter(space: Space, rows: tuple[int, ...]) -> Splinter:
    staying, leavers, tied = list(rows), list[int](), False
    to_staying, to_leavers = space.floats[staying].sum(axis=0), np.zeros(len(space))
    size = float(to_staying[staying].max()) / len(rows)

    def loss(place: int) -> Number:
        here = average(space, staying[place], staying)
        return average(space, staying[place], leavers) - here if leavers else -here

    while len(staying) > 1:
        losses = to_leavers[staying] / max(len(leavers), 1) - to_staying[staying] / (len(staying) - 1)
        # Rows at one place are alike, so only the first of them need be compared.
        firsts = np.sort(np.unique(np.array(space.twins)[staying], return_index=True)[1])
        grain = 1 / (max(len(leavers), 1) * len(staying))
        lowest = space.lowest(losses[firsts], lambda i: loss(int(firsts[i])), size=size, grain=grain)  # noqa: B023
        level = firsts[lowest].tolist()
        clear = abs(losses[level[0]]) > size * CLOSE + space.blur
        if leavers and not (losses[level[0]] < 0 if clear else loss(level[0]) < 0):
            break
        tied = tied or len(level) > 1
        leavers.append(row := staying.pop(level[0]))
        to_staying -= space.floats[row]
        to_leavers += space.floats[row]
    return Splinter(tuple(leavers), tuple(staying), tied)
