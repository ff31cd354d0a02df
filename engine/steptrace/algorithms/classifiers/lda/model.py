"""The arithmetic of linear discriminant analysis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from steptrace.algorithms.common.hyperplane import norm
from steptrace.algorithms.common.variance import divisor_for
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


def pooled(scatters: Sequence[Matrix], divisors: Sequence[int]) -> Matrix:
    places = range(len(scatters[0]))
    parts = [
        each if n == 1 else [[x / n for x in line] for line in each] for each, n in zip(scatters, divisors, strict=True)
    ]
    return tuple(tuple([total([each[i][j] for each in parts]) for j in places]) for i in places)


@dataclass(frozen=True, eq=False)
class Classes:
    """All that LDA needs of a table."""

    sizes: dict[str, int]
    means: dict[str, Vector]
    scatters: Sequence[Matrix]

    @property
    def spare(self) -> int:
        """n − classes: the summed scatter over this estimates the covariance that the classes share."""
        return sum(self.sizes.values()) - len(self.sizes)

    @cached_property
    def summed(self) -> Matrix:
        return pooled(self.scatters, [1] * len(self.sizes))

    @cached_property
    def shares(self) -> dict[str, Number]:
        return {label: ratio(size, sum(self.sizes.values())) for label, size in self.sizes.items()}

    def divisors(self, scatter: str) -> list[int]:
        return [1 if scatter == "sum" else divisor_for(size, scatter) for size in self.sizes.values()]

    def mismatched(self, scatter: str, priors: dict[str, Number] | None) -> bool:
        """Whether priors matter, and S_W is no multiple of the shared covariance."""
        return is_uneven(priors) and len(set(self.divisors(scatter))) > 1

    def discriminant(self, scatter: str, priors: dict[str, Number] | None) -> Discriminant:
        """Priors are always weighed against the shared covariance, `summed` over `spare`.

        Where S_W is no multiple of that, two classes keep their direction and match the spread along it. More classes
        have no one direction, so their scores use the summed scatter.
        """
        divisors, mismatched = self.divisors(scatter), self.mismatched(scatter, priors)
        if mismatched and len(self.sizes) > 2:
            return self.discriminant("sum", priors)
        within = self.summed if scatter == "sum" else pooled(self.scatters, divisors)
        model = Discriminant(self.means, within, inverted(within), priors, ratio(self.spare, divisors[0]))
        if not mismatched or not any(model.direction):
            return model
        variance = inner(model.direction, apply(self.summed, model.direction)) / self.spare
        return replace(model, freedom=model.criterion / variance, variance=variance)


def is_uneven(priors: dict[str, Number] | None) -> bool:
    return priors is not None and min(priors.values()) != max(priors.values())


@dataclass(frozen=True, eq=False)
class Discriminant:
    means: dict[str, Vector]
    within: Matrix
    inverse: Matrix
    priors: dict[str, Number] | None
    """None where the classes are taken to be equally likely."""
    freedom: Number
    """S_W divided by this estimates the covariance that the classes share."""
    variance: Number | None = None
    """The pooled variance of the projections, where `freedom` had to be found from it."""

    @cached_property
    def criterion(self) -> Number:
        """Fisher's ratio J, which is also the gap between the projected means."""
        return inner(self.direction, self.difference)

    @cached_property
    def difference(self) -> Vector:
        return tuple(map(gap, *self.means.values(), strict=True))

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
        if self.priors is None:
            return middle
        first, second = self.priors.values()
        return middle - ln(first / second) / self.freedom

    @cached_property
    def functions(self) -> dict[str, tuple[Vector, Number]]:
        """Each class's weights and offset."""
        found = {}
        for label, mean in self.means.items():
            w = apply(self.inverse, mean)
            lean = ln(self.priors[label]) / self.freedom if self.priors else ZERO
            found[label] = w, lean - dot(w, mean) / 2
        return found

    def scores(self, x: Vector) -> dict[str, Number]:
        if len(self.means) == 2:
            lead = inner(self.direction, x) - self.threshold
            return dict(zip(self.means, (lead, -lead), strict=True))
        return {label: inner(w, x) + offset for label, (w, offset) in self.functions.items()}
