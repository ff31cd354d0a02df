"""From a covariance matrix to its eigenvalues and its axes."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from steptrace.algorithms.common.components.table_steps import WORKED, Scene, labelled_matrix
from steptrace.algorithms.common.eigen import Pair, root
from steptrace.maths.calculation import Calculation, calc, statement
from steptrace.maths.functions import sqrt, total
from steptrace.maths.linear import Matrix, Vector, determinant
from steptrace.maths.names import sub
from steptrace.maths.number import Number, inexact
from steptrace.maths.terms import Term, combination, named, relation, term, terms, unknown
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot

_TERMS = 12


def _lambda(place: int) -> str:
    return "λ" + sub(place + 1)


def plain(value: Number) -> Number:
    """A surd as a decimal, for working that it would only clutter."""
    return value if value.d else inexact(value.f)


def eigenvalue_term(place: int, value: Number) -> Term:
    return named(_lambda(place), value, ("eigenvalue", place + 1))


def _workable(size: Number) -> bool:
    """Whether powers of numbers of this size stay well inside the range of a calculator."""
    return 1e-40 < size.f < 1e40


def _characteristic(parts: Sequence[tuple[Number | int, Term | None]]) -> Calculation:
    return statement("characteristic", "det(C − λI) = 0", relation(combination(parts), "=", 0))


class Eigenvalues(Step):
    kind = "eigenvalues"
    eigenvalues: Vector
    covariance: Context[Matrix]

    def title(self) -> str:
        return "Solve the characteristic equation" if len(self.eigenvalues) in (2, 3) else "Find the eigenvalues"

    def text(self) -> str:
        values = self.eigenvalues
        zeros = sum(not value for value in values)
        first = [f"{_lambda(place)} {value:=}" for place, value in enumerate(values[:6])]
        level = next((place for place, (a, b) in enumerate(pairwise(values)) if a and a == b), None)
        return sentences(
            "A principal axis is a direction v that C only stretches: Cv = λv. The stretch λ is the variance along it."
            " Such a v exists only where det(C − λI) = 0.",
            len(values) == 2
            and "For a 2 × 2 matrix that is λ² − (trace)λ + det = 0, where the trace is the sum of the diagonal.",
            len(values) == 3
            and (
                "For a 3 × 3 matrix that is λ³ − (trace)λ² + (minors)λ − det = 0. The trace is the sum of the diagonal,"
                " and minors that of the 2 × 2 determinants along it."
            ),
            len(values) > 3 and f"That has degree {len(values)} here, so a computer solves it.",
            f"Largest first, {listed(first)}{', and so on' * (len(values) > 6)}.",
            bool(zeros)
            and (
                f"An eigenvalue of 0 is a direction with no spread at all, so {plural(zeros, 'dimension')} can go "
                "with no loss."
            ),
            level is not None
            and (
                f"{_lambda(level)} and {_lambda(level + 1)} are equal: the cloud is round in their plane, and any "
                "axes at right angles in it would do."
            ),
        )

    def _entry(self, i: int, j: int) -> Term:
        return named("C" + sub(i + 1, j + 1), self.covariance[i][j], ("covariance", i + 1, j + 1))

    def _quadratic(self, trace: Number) -> Working:
        (a, b), (_, d) = self.covariance
        values, det, x = self.eigenvalues, a * d - b * b, unknown("λ")
        yield calc("determinant", "det", self._entry(0, 0) * self._entry(1, 1) - self._entry(0, 1) ** 2, det)
        yield _characteristic([(1, x**2), (-trace, x), (det, None)])
        # Where the two roots are very close or very unequal, a calculator cannot redo the formula.
        sound = values[0].exact or 1e-6 < values[1].f / values[0].f < 1 - 1e-3 or not values[1]
        for place, sign in enumerate((1, -1)):
            working = root(named("trace", trace, "trace"), named("det", det, "determinant"), sign)
            yield calc(("eigenvalue", place + 1), _lambda(place), working if sound else values[place], values[place])

    def _cubic(self, trace: Number) -> Working:
        c, planes, x = self.covariance, ((0, 1), (0, 2), (1, 2)), unknown("λ")
        minors, det = total([c[i][i] * c[j][j] - c[i][j] * c[i][j] for i, j in planes]), determinant(c)
        products = total([self._entry(i, i) * self._entry(j, j) for i, j in planes])
        working = products - total([self._entry(i, j) ** 2 for i, j in planes])
        # Large products that cancel cannot be redone on a calculator.
        yield calc("minors", "minors", working if trace.f < 1e5 else minors, minors)
        yield calc("determinant", "det", det, det)
        yield _characteristic([(1, x**3), (-trace, x**2), (minors, x), (-det, None)])

    def working(self) -> Working:
        size = len(self.covariance)
        if not _workable(self.eigenvalues[0]):
            return
        trace = total([row[i] for i, row in enumerate(self.covariance)])
        if size > 1:
            working = total([self._entry(i, i) for i in range(size)]) if size <= _TERMS else trace
            yield calc("trace", "trace", working, trace)
        if size == 2:
            yield from self._quadratic(trace)
            return
        if size == 3:
            yield from self._cubic(trace)
        for place, value in enumerate(self.eigenvalues[:WORKED]):
            yield calc(("eigenvalue", place + 1), _lambda(place), value, value)


class Eigenvectors(Step):
    kind = "eigenvectors"
    components: Matrix
    pairs: Context[list[Pair]]
    covariance: Context[Matrix]
    names: Context[Sequence[str]]
    scene: Context[Scene | None]

    def title(self) -> str:
        return "Find the direction of each axis"

    def text(self) -> str:
        first = self.components[0]
        heaviest = sorted(range(len(first)), key=lambda i: -round(abs(first[i].f), 9))[:3]
        weights = [f"{self.names[i]} by {first[i]:~}" for i in sorted(heaviest)]
        return sentences(
            "Put each λ back into (C − λI)v = 0. That fixes only the direction of v, so scale it to length 1.",
            len(first) == 2
            and bool(self.covariance[0][1])
            and "The two equations say the same thing, so one is enough.",
            f"The first component weighs {listed(weights)}{', and no other feature more' * (len(first) > 3)}.",
            len(self.components) > 1 and "The components stand at right angles to each other.",
            "The opposite direction −v is just as right; here the largest entry is made positive.",
        )

    def working(self) -> Working:
        c = self.covariance
        for place, (value, vector, direction) in enumerate(
            self.pairs[: min(len(self.components), WORKED)] if len(c) <= 8 else ()
        ):
            label = "v" + sub(place + 1)
            if not all(x.exact for x in vector):
                value, direction = plain(value), tuple(map(plain, direction))
            if len(c) == 2 and c[0][1]:
                key, gap = ("gap", place + 1), c[0][0] - self.pairs[place].value
                gap = gap if value.exact else plain(gap)
                working = c[0][0] - eigenvalue_term(place, value)
                yield calc(key, f"C₁₁ − {_lambda(place)}", working, gap)
                left = combination([(gap, unknown("a")), (c[0][1], unknown("b"))])
                yield statement(("direction", place + 1), f"{label} = (a, b)", relation(left, "=", 0))
            elif len(c) == 3 and _workable(self.pairs[0].value):
                shifted = tuple(
                    [tuple([x - value if i == j else x for j, x in enumerate(row)]) for i, row in enumerate(c)]
                )
                yield calc(("shifted", place + 1), f"C − {_lambda(place)}I", shifted, shifted)
            worked = direction != vector and _workable(max(direction))
            working = term(direction) / sqrt(total([x**2 for x in terms(direction)])) if worked else term(vector)
            yield calc(("component", place + 1), label, working, vector)

    def _axes(self) -> list[Mark]:
        drawn: list[Mark] = []
        for place, (value, vector, _) in enumerate(self.pairs):
            tip = [2 * value.f**0.5 * x.f for x in vector]
            if value:
                drawn += [
                    marks.arrow(
                        f"axis:{place + 1}", (0, 0), tip, role="chosen" if place < len(self.components) else "muted"
                    ),
                    marks.label(f"axis:{place + 1}:label", tip, f"PC{place + 1}"),
                ]
        x, y = self.pairs[0].vector
        wide, narrow = (2 * pair.value.f**0.5 for pair in self.pairs)
        turn = np.linspace(0, 2 * np.pi, 36, endpoint=False)
        along, across = wide * np.cos(turn), narrow * np.sin(turn)
        return [
            *drawn,
            marks.polygon("spread", along * x.f - across * y.f, along * y.f + across * x.f, dashed=True, role="muted"),
        ]

    def frames(self) -> Frames:
        if len(self.pairs) == 2:
            said = "The principal axes as arrows from the mean, each two standard deviations long."
            plot = (
                self.scene.plot
                if self.scene
                else Plot(
                    "plot", "The shape of the cloud", said, Axis(self.names[0]), Axis(self.names[1]), [], equal=True
                )
            )
            yield plot.frame(said, add=self._axes())
        else:
            rows = [f"PC{place + 1}" for place in range(len(self.components))]
            yield labelled_matrix("components", "The components", self.components, rows, self.names).frame(
                "Each line holds one component's weights."
            )
