"""Kernels, and the features that a polynomial kernel stands for."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from steptrace.algorithms.common.distance import squared_distance
from steptrace.inputs.fields import Fields, Num, Positive, between, default
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, dot, exp, product
from steptrace.maths.names import Name, sup
from steptrace.maths.number import ONE, Number

MOST_FEATURES = 15
"""A longer feature map is not written out."""


@formula
def polynomial(inner: V, gamma: Number, constant: Number, degree: int) -> V:
    stretched = inner if gamma == 1 else gamma * inner
    return (stretched + constant if constant else stretched) ** degree


@formula
def gaussian(squared: V, gamma: Number) -> V:
    return exp(-gamma * squared)


class Monomial(NamedTuple):
    """One coordinate of the feature map is √weight times the product of these powers of the features."""

    weight: Number
    powers: dict[int, int]

    def at(self, x: Sequence[Number]) -> Number:
        return product([x[place] ** power for place, power in self.powers.items()] or [ONE])

    def name(self, features: Sequence[str], own: bool = False) -> Name:
        """`own` says that the features' names are our patterns, and not a user's text."""
        parts = [(features[place] if own else "{}") + sup(power) * (power > 1) for place, power in self.powers.items()]
        return Name("".join(parts)) if own else Name("·".join(parts), *[features[place] for place in self.powers])


class KernelSettings(Fields):
    kernel: Literal["linear", "polynomial", "rbf"] = Field(
        "linear", description="x·z, (gamma x·z + constant)^degree, or exp(−gamma ‖x − z‖²)."
    )
    degree: Annotated[int, between(1, 20)] = Field(2, description="The power of the polynomial kernel.")
    constant: Num = default(1, "What the polynomial kernel adds before taking the power.")
    gamma: Positive = default(1, "The factor in the polynomial and rbf kernels. For a width σ it is 1/(2σ²).")

    def similarity(self, x: Sequence[V], z: Sequence[V]) -> V:
        if self.kernel == "rbf":
            return gaussian(squared_distance(x, z), self.gamma)
        return dot(x, z) if self.kernel == "linear" else polynomial(dot(x, z), self.gamma, self.constant, self.degree)

    @property
    def kernel_formula(self) -> str:
        factor = "" if self.gamma == 1 else f"{self.gamma} × "
        if self.kernel == "polynomial":
            added = f" {'+' if self.constant > 0 else '−'} {abs(self.constant)}" if self.constant else ""
            return f"({factor}x·z{added}){sup(self.degree)}"
        return "x·z" if self.kernel == "linear" else f"exp(−{factor}‖x − z‖²)"

    def dimensions(self, size: int) -> int:
        """How many features the polynomial kernel makes out of `size`."""
        return comb(size + self.degree - (not self.constant), self.degree)

    def monomials(self, size: int) -> list[Monomial]:
        """The multinomial expansion of the polynomial kernel, highest powers first."""
        found = []
        for order in range(self.degree, -1 if self.constant else self.degree - 1, -1):
            rest = self.degree - order
            for places in combinations_with_replacement(range(size), order):
                powers = Counter(places)
                ways = factorial(self.degree) // prod(map(factorial, (rest, *powers.values())))
                found.append(Monomial(self.gamma**order * self.constant**rest * ways, dict(powers)))
        return found
