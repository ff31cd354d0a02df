"""From a table to a solved SVM: floats find the support vectors, and whole numbers confirm or correct them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any

import numpy as np

from steptrace.algorithms.classifiers._kernels import polynomial
from steptrace.algorithms.classifiers.svm.dual import BUDGET, Overlap, Search, Space, TooHardError
from steptrace.algorithms.classifiers.svm.guess import Guess, interior_point, pairwise
from steptrace.algorithms.classifiers.svm.problem import Settings
from steptrace.algorithms.common.hyperplane import linear_score, margin_width
from steptrace.algorithms.common.scaling import Scaler
from steptrace.errors import InputError
from steptrace.inputs.dataset import Dataset
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, V, sqrt, total
from steptrace.maths.linear import Vector
from steptrace.maths.number import ONE, ZERO, Number, inexact, number, ratio

_FEW = 20
"""Up to this many rows, a guess saves nothing."""
_MOST_MAPPED = 500
_TOO_HARD = (TooHardError, np.linalg.LinAlgError, OverflowError)


@formula
def signed(alpha: V, y: int) -> V:
    return alpha * y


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
        if settings.kernel == "polynomial":
            return Space(self.signs, c, polynomial(x @ x.T, settings.gamma, settings.constant, settings.degree))
        return Space(self.signs, c, np.exp(-settings.gamma.f * sum((each - each[:, None]) ** 2 for each in x.T)))

    def _guess(self) -> Guess:
        space, settings, x = self.float_space, self.settings, self.data.floats
        if settings.kernel == "rbf":
            return pairwise(space.left, space.y, space.c)
        if space.c is None or not (self.linear or settings.dimensions(x.shape[1]) <= _MOST_MAPPED):
            return [], []
        if not self.linear:
            monomials = [each for each in settings.monomials(x.shape[1]) if each.powers]
            x = np.column_stack(
                [
                    each.weight.f**0.5 * np.prod(x[:, list(each.powers)] ** list(each.powers.values()), axis=1)
                    for each in monomials
                ]
            )
        try:
            return interior_point(x - x.mean(axis=0), space.y, space.c)
        except np.linalg.LinAlgError:
            return [], []

    def twins(self) -> Overlap | None:
        """Two rows of different classes at one place."""
        seen: dict[tuple[float, ...], int] = {}
        for row, point in enumerate(map(tuple, self.original.floats.tolist())):
            first = seen.setdefault(point, row)
            if self.signs[first] != self.signs[row] and self.original.point(first) == self.original.point(row):
                return Overlap({first: 1, row: 1})
        return None

    def solve(self) -> "Machine | Overlap":
        """Raises one of `_TOO_HARD` if neither kind of arithmetic can finish."""
        rbf = self.settings.kernel == "rbf"
        if rbf and self.settings.c is None and (twins := self.twins()):
            return twins
        rough, found, guess = None, None, self._guess() if len(self.signs) > _FEW else ([], [])
        if len(self.signs) > _FEW or not self.exact_space:
            with suppress(*_TOO_HARD):
                search = Search(self.float_space, *guess, self.budget)
                found = search.run()
                rough, guess = search, (search.free[: -1 if found else None], np.flatnonzero(search.held).tolist())
        if self.exact_space:
            with suppress(TooHardError):
                search = Search(self.exact_space[0], *guess, self.budget)
                return search.run() or Machine(self, search, self.exact_space[1])
        if rough is None or (found and (rbf or self.exact_space)):
            raise TooHardError
        return found or Machine(self, rough, 1)

    def solution(self) -> "Machine | Overlap":
        try:
            return self.solve()
        except _TOO_HARD:
            cure = "Give c for a soft margin" if self.settings.c is None else "Use a smaller c"
            raise InputError(
                f"the margin is too thin beside the size of the numbers to be found within the limit on work. {cure},"
                " or scale the features",
                "c",
            ) from None

    def separable(self) -> bool | None:
        if self.settings.kernel == "rbf":
            return not self.twins()
        hard = Task(
            self.settings.model_copy(update={"c": None}), self.original, self.scaler, self.sides, self.budget / 4
        )
        hard.__dict__.update(data=self.data, signs=self.signs, lattice=self.lattice)
        try:
            return isinstance(hard.solve(), Machine)
        except _TOO_HARD:
            return None


class Machine:
    """A solved SVM. Rows are counted from 0."""

    def __init__(self, task: Task, search: Search, scale: int) -> None:
        self.task, self._search, self.exact = task, search, search.space.exact
        self.c = task.settings.c
        self._decimal = bool(self.c and self.c.decimal) or any(
            each.integers and each.integers[2] for each in task.original.features
        )
        search.release()
        ends = () if search.free else search.centre_bias()
        self.free = {row: self._number(alpha * scale) for row, alpha in zip(search.free, search.alphas, strict=True)}
        self.held: list[int] = np.flatnonzero(search.held).tolist()
        self.alphas = dict(sorted((dict.fromkeys(self.held, self.c or ZERO) | self.free).items()))
        """Those above 0."""
        self._short = search.excess < -search.blur
        self._short[search.free] = False
        touching = search.excess <= search.blur
        touching[list(self.alphas)] = True
        self.support: list[int] = np.flatnonzero(touching).tolist()
        self.inside: list[int] = np.flatnonzero(self._short).tolist()
        self.edge: list[int] = np.flatnonzero(touching & ~self._short).tolist()
        self._edge = set(self.edge)
        self.slack = (
            self._number(search.space.over(-search.excess[self._short].sum(), search.unit)) if self.inside else ZERO
        )
        self.alpha_total = total([*self.free.values(), (self.c or ZERO) * len(self.held)])
        self.w = self._weights() if task.linear else None
        shift = (
            0 if self.exact or self.w is None else float(task.data.floats.mean(axis=0) @ [each.f for each in self.w])
        )
        self.b = self._tidy(search.b - shift)
        self.bias_range = [(row, self._tidy(end - shift)) for row, end in ends]

    def _number(self, value: Any) -> Number:
        if not isinstance(value, Fraction | int):
            return inexact(value)
        return ratio(value.numerator, value.denominator, self._decimal and 10**6 % value.denominator == 0)

    def _tidy(self, value: Any) -> Number:
        """A score, without the noise that floats leave in place of 0."""
        return inexact(0) if not self.exact and abs(value) < 1e-11 else self._number(value)

    def _weights(self) -> Vector:
        task, search = self.task, self._search
        rows = [*search.free, *self.held]
        (c, *alphas), unit = search.space.whole([search.space.c or 0, *search.alphas])
        weights = signed(np.array(alphas + [c] * len(self.held), dtype=search.space.y.dtype), search.space.y[rows])  # type: ignore[arg-type]
        if self.exact and task.lattice and task.exact_space:
            sums = (weights @ task.lattice[0][rows]).tolist()
            found = [Fraction(each * task.exact_space[1], unit) for each in sums]
            return tuple(
                [
                    self._number(a / b.fraction()) if b.rational else number(a) / b
                    for a, b in zip(found, task.lattice[1], strict=True)
                ]
            )
        x = search.space.left[rows]
        return tuple(
            [
                inexact(0 if abs(w) < 1e-11 * size else w)
                for w, size in zip(weights @ x, np.abs(weights) @ np.abs(x), strict=True)
            ]
        )

    def placed(self, row: int) -> Number:
        """y·f(x): 1 on the edge of the margin, and below 0 on the wrong side."""
        search = self._search
        if row in self._edge:
            return ONE if self.exact else inexact(1)
        value = search.excess[row] + search.unit
        return self._number(Fraction(value, search.unit)) if self.exact else self._tidy(value / search.unit)

    @cached_property
    def slacks(self) -> dict[int, Number]:
        search = self._search
        if not self.exact:
            return {row: 1 - self.placed(row) for row in self.inside}
        return {row: ratio(-search.excess[row], search.unit, self._decimal) for row in self.inside}

    @cached_property
    def places(self) -> Array:
        """Every row's y·f(x), in floats."""
        found: Array = (self._search.excess / self._search.unit).astype(float) + 1
        return found

    @cached_property
    def wrong(self) -> list[int]:
        search = self._search
        return list(np.flatnonzero(search.excess + search.unit < -search.blur).tolist())

    @cached_property
    def unique(self) -> bool | None:
        return self._search.unique(self.edge)

    def held_score(self, row: int) -> Number:
        """What the rows held at C add to a row's score."""
        task, search = self.task, self._search
        if self.exact or not task.linear:
            return self._number(search.space.c * search.pull[row])
        x = task.data.floats
        return inexact(search.space.c * search.space.y[self.held] @ x[self.held] @ x[row])

    @cached_property
    def squared_norm(self) -> Number:
        if self.w is not None:
            return total([weight**2 for weight in self.w])
        found = self.alpha_total - (self.c or ZERO) * self.slack
        return found if found.rational or found.f > 1e-10 * self.alpha_total.f else inexact(0)

    @cached_property
    def margin(self) -> Number | None:
        return margin_width(sqrt(self.squared_norm)) if self.squared_norm else None

    def score(self, x: Sequence[Number]) -> Number:
        if self.w is not None:
            return linear_score(self.w, x, self.b)
        task = self.task
        parts = [
            signed(alpha, task.signs[row]) * task.settings.similarity(task.data.point(row), x)
            for row, alpha in self.alphas.items()
        ]
        found = total([*parts, self.b])
        return found if found.exact or abs(found.f) > 1e-11 * max(abs(part.f) for part in parts) else inexact(0)

    def side(self, score: Number) -> str | None:
        return self.task.sides[score < 0] if score else None

    def surface(self, columns: Sequence[Array]) -> Array:
        """The score at many places, in floats."""
        if self.w is not None:
            return linear_score([np.array(each.f) for each in self.w], columns, np.array(self.b.f))
        task, rows = self.task, list(self.alphas)
        weights = np.array([alpha.f * task.signs[row] for row, alpha in self.alphas.items()])
        found: Array = (
            task.settings.similarity([each[:, None] for each in columns], list(task.data.floats[rows].T)) @ weights
            + self.b.f
        )
        return found
