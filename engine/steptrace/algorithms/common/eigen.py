"""Eigenvalues and unit eigenvectors of a symmetric matrix, exact where they are rational or short surds."""

from math import lcm
from typing import NamedTuple

import numpy as np

from steptrace.maths.functions import Array, V, sqrt, total
from steptrace.maths.linear import Matrix, Vector, identity, inner, reduced
from steptrace.maths.number import ONE, ZERO, Number, inexact, ratio

_MOST_EXACT = 12
"""Larger matrices are not searched for exact eigenvalues, unless they are diagonal."""


class Pair(NamedTuple):
    value: Number
    vector: Vector
    """Of length 1, with its largest entry positive."""
    direction: Vector
    """The same direction, before it was given length 1."""


def float_eigen(matrix: Array) -> tuple[Array, Array]:
    """Falling eigenvalues, and eigenvectors as rows, each with the first of its largest entries positive."""
    values, vectors = np.linalg.eigh(matrix)
    vectors = vectors.T[::-1]
    sizes = np.abs(vectors)
    leading = np.argmax(sizes >= sizes.max(axis=1, keepdims=True) * (1 - 1e-10), axis=1)
    signs = np.sign(vectors[np.arange(len(vectors)), leading])
    return values[::-1], np.where(sizes < 1e-15, 0, vectors * signs[:, None])


def root(trace: V, determinant: V, sign: int) -> V:
    """A solution of λ² − trace λ + determinant = 0."""
    reach = sqrt(trace**2 - 4 * determinant)
    return (trace + reach if sign > 0 else trace - reach) / 2


def _pair(value: Number, direction: Vector) -> Pair:
    if max(direction, key=abs) < 0:
        direction = tuple([-x for x in direction])
    largest = max(direction)
    shrunk = direction if 1e-60 < largest.f < 1e60 else [x / largest for x in direction]
    length = sqrt(inner(shrunk, shrunk))
    return Pair(value, tuple([x / length for x in shrunk]), direction)


def _two_by_two(matrix: Matrix) -> list[Pair]:
    (a, b), (_, d) = matrix
    size = max(abs(a), abs(b), abs(d))
    if not 1e-60 < size.f < 1e60:
        shrunk = _two_by_two(tuple([tuple([x / size for x in row]) for row in matrix]))
        return [pair._replace(value=pair.value * size) for pair in shrunk]
    # The same roots as `root` gives, in a form where floats never cancel.
    reach = sqrt((a - d) ** 2 + 4 * b * b)
    high = (a + d + reach) / 2
    low = (a + d - reach) / 2 if reach.exact or high <= 0 else (a * d - b * b) / high
    x, y = (b, (d - a + reach) / 2) if d >= a else ((a - d + reach) / 2, b)
    if x.d and y.d:
        x, y = _whole((x, y))
    return [_pair(high, (x, y)), _pair(low, (-y, x))]


def _whole(vector: Vector) -> Vector:
    """A rational direction in the smallest whole numbers."""
    first = next(x for x in vector if x)
    shares = [x / first for x in vector]
    if not all(x.d for x in shares):
        return vector
    scale = lcm(*[x.d for x in shares])
    return tuple([ratio(x.n * scale, x.d) for x in shares])


def _directions(matrix: Matrix, value: Number) -> list[Vector]:
    """Solutions of (matrix − value I)v = 0, at right angles to each other. None if it is no eigenvalue."""
    size = len(matrix)
    rows, pivots, _ = reduced([[x - value if i == j else x for j, x in enumerate(row)] for i, row in enumerate(matrix)])
    found: list[Vector] = []
    for free in (column for column in range(size) if column not in pivots):
        vector = tuple(
            [-rows[pivots.index(i)][free] if i in pivots else ONE if i == free else ZERO for i in range(size)]
        )
        for other in found:
            share = inner(vector, other) / inner(other, other)
            vector = tuple([x - share * y for x, y in zip(vector, other, strict=True)])
        found.append(_whole(vector))
    return found


def _with_surd(matrix: Matrix, pair: Pair, value: Number) -> Pair:
    """The pair with its exact eigenvalue, and an exact direction too where the matrix is small enough to have one."""
    found = _directions(matrix, value) if len(matrix) <= 4 else []
    if len(found) == 1 and all(x.exact for x in found[0]):
        return _pair(value, found[0])
    return pair._replace(value=value)


def _last_two(matrix: Matrix, others: list[Number]) -> list[Number]:
    """The two eigenvalues that are left, if they are exact, from the sum of all and the sum of their squares."""
    both = total(row[i] for i, row in enumerate(matrix)) - total(others)
    squares = total(x * x for row in matrix for x in row) - total(value**2 for value in others)
    product = (both * both - squares) / 2
    if not (product.d and both.d and (both * both - 4 * product).d):
        return []
    roots = [root(both, product, 1), root(both, product, -1)]
    return roots if roots[0].exact else []


def _with_exact(matrix: Matrix, pairs: list[Pair]) -> list[Pair]:
    """Once the entries are whole numbers, so is every rational eigenvalue: round the floats, and check exactly."""
    scale = lcm(*[x.d for row in matrix for x in row])
    decimal, slack = any(x.decimal for row in matrix for x in row), 1e-13 * max(abs(pair.value.f) for pair in pairs)
    guesses = [ratio(round(pair.value.fraction() * scale), scale, decimal) for pair in pairs]
    near = [guess for guess, pair in zip(guesses, pairs, strict=True) if abs(guess.f - pair.value.f) <= slack]
    singular = [ZERO] if any(abs(pair.value.f) <= slack for pair in pairs) else []
    if slack * min(scale, 10**100) > 100:  # Floats can no longer name the whole number.
        near = [guess for guess in near if guess.d == 1]
    rest, exact = list(pairs), []
    for value in dict.fromkeys([*singular, *near]):
        for direction in _directions(matrix, value) if value.d else ():
            rest.remove(min(rest, key=lambda pair: abs(pair.value.f - value.f)))
            exact.append(_pair(value, direction))
    if exact and len(rest) == 2 and (roots := _last_two(matrix, [pair.value for pair in exact])):
        rest = [_with_surd(matrix, pair, value) for pair, value in zip(rest, roots, strict=True)]
    return exact + rest


def eigen(matrix: Matrix) -> list[Pair]:
    """Largest first."""
    size = len(matrix)
    if not any(x for i, row in enumerate(matrix) for x in row[:i]):
        pairs = [Pair(matrix[i][i], axis, axis) for i, axis in enumerate(identity(size))]
    elif size == 2:
        return _two_by_two(matrix)
    else:
        values, vectors = float_eigen(np.array([[x.f for x in row] for row in matrix]))
        checked = size <= _MOST_EXACT and all(x.d for row in matrix for x in row)
        noise = 4e-16 * size * np.abs(values).max()
        values = np.where((values >= -noise) & (values <= (0 if checked else noise)), 0, values)
        units = [tuple(map(inexact, row)) for row in vectors.tolist()]
        pairs = [Pair(inexact(value), unit, unit) for value, unit in zip(values.tolist(), units, strict=True)]
        if checked:
            pairs = _with_exact(matrix, pairs)
    return sorted(pairs, key=lambda pair: pair.value, reverse=True)
