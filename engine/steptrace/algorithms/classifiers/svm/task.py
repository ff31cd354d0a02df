"""Two classes to part, set out in whole numbers and in floats."""

from dataclasses import dataclass
from functools import cached_property
from math import lcm
from typing import Any

import numpy as np

from steptrace.algorithms.classifiers._kernels import polynomial
from steptrace.algorithms.classifiers.svm.dual import BUDGET, Overlap
from steptrace.algorithms.classifiers.svm.problem import Settings
from steptrace.algorithms.classifiers.svm.space import Space
from steptrace.algorithms.common.effort import spend
from steptrace.algorithms.common.scaling import Scaler
from steptrace.inputs.dataset import Dataset
from steptrace.maths.functions import Array
from steptrace.maths.number import ONE, ZERO, Number
from steptrace.maths.scalars import UNDERFLOW


@dataclass(frozen=True, eq=False)
class Task:
    """Two classes to part."""

    settings: Settings
    original: Dataset
    scaler: Scaler
    sides: tuple[str, str]
    budget: float = BUDGET

    @cached_property
    def data(self) -> Dataset:
        return self.scaler.dataset(self.original)

    @cached_property
    def signs(self) -> list[int]:
        positive = self.sides[0]
        return [1 if label == positive else -1 for label in self.original.labels]

    @property
    def linear(self) -> bool:
        return self.settings.kernel == "linear"

    @cached_property
    def lattice(self) -> tuple[Array, list[Number]] | None:
        """Each scaled feature as whole numbers, and what to divide them by. None unless its square is rational."""
        columns, units = [], []
        for column in self.original.features:
            centre, spread = self.scaler.shifts.get(column.name, (ZERO, ONE))
            if not (column.integers and centre.rational):
                return None
            cells, unit, _ = column.integers
            columns.append([cell * centre.d - centre.n * unit for cell in cells] if centre else cells)
            units.append(spread * (unit * centre.d))
        return (np.array(columns, dtype=object).T, units) if all((unit**2).rational for unit in units) else None

    @cached_property
    def exact_space(self) -> tuple[Space, int] | None:
        """The problem with its kernel multiplied up to whole numbers, and by what. That divides each α by the same."""
        settings, c = self.settings, self.settings.c
        gamma, constant, degree = (
            (ONE, ZERO, 1) if self.linear else (settings.gamma, settings.constant, settings.degree)
        )
        if (
            settings.kernel == "rbf"
            or not all(each.rational for each in (gamma, constant, c or ONE))
            or not self.lattice
        ):
            return None
        cells, units = self.lattice
        spend(300 + cells.size / 2)
        weights = [gamma.fraction() / (unit**2).fraction() for unit in units]
        unit = lcm(constant.d, *[weight.denominator for weight in weights])
        whole = [int(weight * unit) for weight in weights]
        right = cells if set(whole) == {1} else cells * np.array(whole, dtype=object)
        added, scale = constant.n * (unit // constant.d), unit**degree
        lift = None if self.linear else lambda products: (products + added) ** degree
        return Space(self.signs, c and c.fraction() / scale, cells, right, lift), scale

    @cached_property
    def float_space(self) -> Space:
        """A linear problem is moved to its mean, which changes only b and saves digits."""
        x, settings, c = self.data.floats, self.settings, self.settings.c and self.settings.c.f
        if self.linear:
            x = x - x.mean(axis=0)
            return Space(self.signs, c, x, x)
        spend(len(x) ** 2 * (5 + x.shape[1]) / 500)
        if settings.kernel == "polynomial":
            return Space(self.signs, c, polynomial(x @ x.T, settings.gamma, settings.constant, settings.degree))
        powers: Any = -settings.gamma.f * sum((each - each[:, None]) ** 2 for each in x.T)
        return Space(self.signs, c, np.exp(powers) * (powers >= UNDERFLOW))

    def twins(self) -> Overlap | None:
        """Two rows of different classes at one place."""
        seen: dict[tuple[float, ...], int] = {}
        for row, point in enumerate(map(tuple, self.original.floats.tolist())):
            first = seen.setdefault(point, row)
            if self.signs[first] != self.signs[row] and self.original.point(first) == self.original.point(row):
                return Overlap({first: 1, row: 1})
        return None
