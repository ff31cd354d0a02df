"""Sparse linear systems, for the scores that depend on one another."""

from collections.abc import Sequence

import numpy as np

from steptrace.algorithms.networks._wording import MOST_LINES
from steptrace.maths.linear import solve
from steptrace.maths.number import ZERO, Number, inexact

type Equation = tuple[dict[int, Number], Number]
"""The coefficient of each unknown, and what they add up to."""
_MOST_EXACT = 40


def solved(equations: Sequence[Equation]) -> list[Number]:
    """Exact for a small system, and in floats for a large one."""
    size = len(equations)
    if size <= MOST_LINES or (
        size <= _MOST_EXACT and all(0 < max(x.d, abs(x.n)) < 10**6 for row, _ in equations for x in row.values())
    ):
        rows = [[row.get(column, ZERO) for column in range(size)] for row, _ in equations]
        return [x.as_decimal(not x.exact) for x in solve(rows, [right for _, right in equations])]
    matrix = np.zeros((size, size))
    for place, (row, _) in enumerate(equations):
        matrix[place, list(row)] = [x.f for x in row.values()]
    return [inexact(max(x, 0)) for x in np.linalg.solve(matrix, [right.f for _, right in equations]).tolist()]
