"""The arithmetic of linear discriminant analysis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.common.hyperplane import norm
from steptrace.inputs.dataset import Dataset
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, dot, ln, total
from steptrace.maths.linear import Matrix, Vector, apply, inner, inverse
from steptrace.maths.number import ZERO, Number, ratio


@formula
def gap(first: V, second: V) -> V:
    return first - second


@formula
def midpoint(first: V, second: V) -> V:
    return (first + second) / 2


@formula
def inverted(matrix: Matrix) -> Matrix:
    return inverse(matrix)


def scatter_of(data: Dataset) -> Matrix:
    columns = data.features
    lower = [[a.scatter(b) for b in columns[: i + 1]] for i, a in enumerate(columns)]
    return tuple(tuple([lower[max(i, j)][min(i, j)] for j in range(len(columns))]) for i in range(len(columns)))


def divisor(size: int, scatter: str) -> int:
    return 1 if scatter == "sum" else size - (scatter == "sample")


def pooled(scatters: Sequence[Matrix], divisors: Sequence[int]) -> Matrix:
    places = range(len(scatters[0]))
    return tuple(
        tuple([total([each[i][j] / n for each, n in zip(scatters, divisors, strict=True)]) for j in places])
        for i in places
    )


@dataclass(frozen=True, eq=False)
class Discriminant:
    means: dict[str, Vector]
    within: Matrix
    inverse: Matrix
    sizes: dict[str, int] | None
    """Only where the priors come from the data."""
    freedom: int
    """S_W divided by this estimates the covariance that the classes share."""

    @cached_property
    def difference(self) -> Vector:
        return tuple(map(gap, *self.means.values()))

    @cached_property
    def direction(self) -> Vector:
        return apply(self.inverse, self.difference)

    @cached_property
    def unit_direction(self) -> Vector | None:
        length = norm(self.direction)
        return tuple([each / length for each in self.direction]) if length else None

    @cached_property
    def centres(self) -> list[Number]:
        """The means, projected."""
        return [inner(self.direction, mean) for mean in self.means.values()]

    @cached_property
    def threshold(self) -> Number:
        middle = midpoint(*self.centres)
        return middle - ln(ratio(*self.sizes.values())) / self.freedom if self.sizes else middle  # type: ignore[arg-type]

    @cached_property
    def functions(self) -> dict[str, tuple[Vector, Number]]:
        """Each class's weights and offset."""
        found = {}
        for label, mean in self.means.items():
            w = apply(self.inverse, mean)
            lean = ln(ratio(self.sizes[label], sum(self.sizes.values()))) / self.freedom if self.sizes else ZERO
            found[label] = w, lean - dot(w, mean) / 2
        return found

    def scores(self, x: Vector) -> dict[str, Number]:
        if len(self.means) == 2:
            lead = inner(self.direction, x) - self.threshold
            return dict(zip(self.means, (lead, -lead), strict=True))
        return {label: inner(w, x) + offset for label, (w, offset) in self.functions.items()}
