"""A solved SVM: its multipliers, its boundary, and where each row lies."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from steptrace.algorithms.classifiers._kernels import gaussian, polynomial
from steptrace.algorithms.classifiers.svm.dual import Search
from steptrace.algorithms.classifiers.svm.task import Task
from steptrace.algorithms.common.effort import spend
from steptrace.algorithms.common.hyperplane import linear_score, margin_width
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, V, dot, sqrt, total
from steptrace.maths.linear import Vector
from steptrace.maths.number import ONE, ZERO, Number, inexact, number, ratio


@formula
def signed(alpha: V, y: int) -> V:
    return alpha * y


class Machine:
    """A solved SVM. Rows are counted from 0."""

    def __init__(self, task: Task, search: Search, scale: int) -> None:
        self.task, self._search, self.exact = task, search, search.space.exact
        self.c, self._scale = task.settings.c, scale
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
        value = search.excess.item(row) + search.unit
        return self._number(Fraction(value, search.unit)) if self.exact else self._tidy(value / search.unit)

    @cached_property
    def slacks(self) -> dict[int, Number]:
        search = self._search
        if not self.exact:
            return {row: 1 - self.placed(row) for row in self.inside}
        return {row: ratio(-search.excess.item(row), search.unit, self._decimal) for row in self.inside}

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
        if self.exact:
            return self._number(search.space.c * search.pull[row])
        x = task.data.floats
        kernels = x[self.held] @ x[row] if task.linear else search.space.left[self.held, row]
        return inexact(search.space.c * search.space.y[self.held] @ kernels)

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
        spend((3 + len(x)) * (2 if self.w else 4 * len(self.alphas)))
        if self.w is not None:
            return linear_score(self.w, x, self.b)
        task = self.task
        if self.exact:
            inners = {row: dot(task.data.point(row), x) for row in self.alphas}
            if all(each.rational for each in inners.values()):
                return self._polynomial_score(inners)
        parts = [
            signed(alpha, task.signs[row]) * task.settings.similarity(task.data.point(row), x)
            for row, alpha in self.alphas.items()
        ]
        found = total([*parts, self.b])
        return found if found.exact or abs(found.f) > 1e-11 * max(abs(part.f) for part in parts) else inexact(0)

    def _polynomial_score(self, inners: dict[int, Number]) -> Number:
        """In fractions of any length: the terms can cancel in more digits than a Number keeps."""
        settings, search = self.task.settings, self._search
        gamma, constant = settings.gamma.fraction(), settings.constant.fraction()
        alphas = dict.fromkeys(self.held, search.space.c) | dict(zip(search.free, search.alphas, strict=True))
        pushes = [
            signed(alphas[row], self.task.signs[row]) * (gamma * inner.fraction() + constant) ** settings.degree
            for row, inner in inners.items()
        ]
        return self._number(sum(pushes) * self._scale + search.b)

    def side(self, score: Number) -> str | None:
        return self.task.sides[score < 0] if score else None

    @cached_property
    def _pushes(self) -> tuple[Array, Array]:
        """Each α·y that is not 0, and its row, in floats."""
        weights = np.array([alpha.f * self.task.signs[row] for row, alpha in self.alphas.items()])
        return weights, self.task.data.floats[list(self.alphas)]

    def side_of(self, x: Sequence[Number]) -> str | None:
        """Floats decide, unless the score is so near 0 that rounding could change its sign."""
        if self.w is None and self.alphas:
            (weights, points), settings, place = self._pushes, self.task.settings, np.array([each.f for each in x])
            spend(40 + points.size / 100)
            with np.errstate(all="ignore"):
                if settings.kernel == "rbf":
                    kernels = gaussian(((points - place) ** 2).sum(axis=1), settings.gamma)
                    sizes = kernels * (1 + settings.gamma.f * (abs(points - place) * (abs(points) + abs(place))).sum(1))
                else:
                    kernels = polynomial(points @ place, settings.gamma, settings.constant, settings.degree)
                    sizes = polynomial(
                        abs(points) @ abs(place), settings.gamma, abs(settings.constant), settings.degree
                    )
                score = float(weights @ kernels) + self.b.f
                if abs(score) > 1e-9 * (abs(weights) @ sizes + abs(self.b.f)) + 1e-200:
                    return self.task.sides[score < 0]
        return self.side(self.score(x))

    def surface(self, columns: Sequence[Array]) -> Array:
        """The score at many places, in floats."""
        if self.w is not None:
            return linear_score([np.array(each.f) for each in self.w], columns, np.array(self.b.f))
        weights, points = self._pushes
        found: Array = (
            self.task.settings.similarity([each[:, None] for each in columns], list(points.T)) @ weights + self.b.f
        )
        return found
