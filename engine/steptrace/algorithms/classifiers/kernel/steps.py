from collections.abc import Sequence

import numpy as np

from steptrace.algorithms.classifiers._kernels import Monomial, gaussian, polynomial
from steptrace.algorithms.classifiers.kernel.problem import Problem
from steptrace.algorithms.common.distance import squared_distance
from steptrace.maths.calculation import calc, statement, text_of
from steptrace.maths.functions import dot, sqrt, total
from steptrace.maths.linear import Vector
from steptrace.maths.names import sub
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, combination, named, node, term, terms, unknown
from steptrace.maths.words import agree, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_CLOSE, _FAR = 0.5, 0.05
"""The values of the rbf kernel past which two points are called so."""
_TERMS = 20


class Compare(Step):
    kind = "compare-vectors"
    inner: Number
    problem: Context[Problem]

    def title(self) -> str:
        return "Find the squared distance" if self.problem.kernel == "rbf" else "Find the dot product"

    def text(self) -> str:
        if self.problem.kernel == "rbf":
            return (
                "The rbf kernel depends only on how far apart x and z are. Add up the squares of their differences,"
                f" and take no root: {self.inner}."
            )
        way = "they point broadly the same way" if self.inner > 0 else "they point away from each other"
        if not self.inner:
            way = "neither has any part along the other"
        return (
            "This kernel sees x and z only through their dot product. Multiply matching entries and add. It is"
            f" {self.inner}, so {way}."
        )

    def working(self) -> Working:
        rbf, x, z = self.problem.kernel == "rbf", terms(self.problem.x), terms(self.problem.z)
        working = term(self.inner) if len(x) > _TERMS else squared_distance(x, z) if rbf else dot(x, z)
        yield calc("inner", "‖x − z‖²" if rbf else "x·z", working, self.inner, expand=1 < len(x) <= _TERMS)

    def frames(self) -> Frames:
        x, z, rbf = self.problem.x, self.problem.z, self.problem.kernel == "rbf"
        said = "The two vectors, entry by entry."
        lines = [
            table.row(str(i), [i + 1, a, b, (a - b) ** 2 if rbf else a * b])
            for i, (a, b) in enumerate(zip(x[:_TERMS], z, strict=False))
        ]
        note = table.and_more(len(x) - _TERMS)
        yield table.Table(
            "vectors", "x and z", said, ["", "x", "z", "(x − z)²" if rbf else "x × z"], lines, note=note
        ).frame(said)


class ApplyKernel(Step):
    kind = "apply-kernel"
    value: Number
    inner: Context[Number]
    problem: Context[Problem]

    def title(self) -> str:
        return "Apply the kernel"

    def _likeness(self) -> str:
        if not self.inner:
            return "are the same point"
        if self.value.f > _CLOSE:
            return "count as close"
        return "have almost no effect on each other" if self.value.f < _FAR else "count as only somewhat alike"

    def text(self) -> str:
        problem = self.problem
        if problem.kernel == "linear":
            return (
                f"The linear kernel is the dot product itself, {self.value}. It adds no features, so an SVM that uses"
                " it has a straight boundary."
            )
        if problem.kernel == "rbf":
            return (
                f"The kernel {problem.kernel_formula} is 1 for equal points, and fades towards 0 with distance, faster"
                f" for a larger γ. At {self.value}, x and z {self._likeness()}. It is a dot product too, but of"
                " infinitely many features, which cannot be written out."
            )
        count = problem.dimensions(len(problem.x))
        size = f"{count:,} {agree(count, 'feature', 'features')}" if count < 10**15 else "more than 10¹⁵ features"
        return sentences(
            f"Put that into {problem.kernel_formula}, which gives {self.value}.",
            (
                "With a negative constant this is not a dot product of any real features, so it is no valid kernel."
                if problem.constant < 0
                else f"This one number is the dot product of x and z in a space of {size}, found without going there."
            ),
        )

    def working(self) -> Working:
        problem = self.problem
        working = named("‖x − z‖²" if problem.kernel == "rbf" else "x·z", self.inner, "inner")
        if problem.kernel != "linear":
            working = (
                gaussian(working, problem.gamma)
                if problem.kernel == "rbf"
                else polynomial(working, problem.gamma, problem.constant, problem.degree)
            )
        yield calc("value", "K(x, z)", working, self.value)

    def frames(self) -> Frames:
        if self.problem.kernel == "rbf":
            gamma, distance = self.problem.gamma, self.inner.f**0.5
            drawn: list[marks.Mark] = [
                marks.graph_of("curve", lambda d: np.exp(-gamma.f * d * d)),
                marks.star("here", (distance, self.value)),
                marks.label("here:label", (distance, self.value), f"K = {self.value}"),
            ]
            said = f"The kernel falls from 1 as the distance grows. A star marks x and z, at {self.value}."
            yield Plot(
                "curve",
                "The rbf kernel",
                said,
                Axis("distance ‖x − z‖", 0, max(1.3 * distance, 2.5 / gamma.f**0.5)),
                Axis("K", -0.05, 1.1),
                drawn,
                height=240,
            ).frame(said)


class MapFeatures(Step):
    kind = "map-features"
    mapped_x: Vector
    mapped_z: Vector
    monomials: Context[Sequence[Monomial]]
    problem: Context[Problem]

    def title(self) -> str:
        return "Go the long way: map the features"

    def text(self) -> str:
        return sentences(
            f"Multiplying out {self.problem.kernel_formula} gives {plural(len(self.monomials), 'term')},"
            f" {agree(len(self.monomials), 'which is', 'each')} a coefficient times a product of x's entries times the"
            " same product of z's.",
            "Give each side the square root of the coefficient, and each term is one new feature of x times the same"
            " feature of z. That list of features is φ.",
        )

    def _features(self) -> list[Term]:
        names = [f"x{sub(place + 1)}" for place in range(len(self.problem.x))]
        return [
            combination([(sqrt(each.weight), unknown(each.name(names, own=True)) if each.powers else None)])
            for each in self.monomials
        ]

    def working(self) -> Working:
        yield statement("map", "φ(x)", node("List", self._features()))
        yield calc("mapped/x", "φ(x)", self.mapped_x, self.mapped_x)
        yield calc("mapped/z", "φ(z)", self.mapped_z, self.mapped_z)

    def frames(self) -> Frames:
        said = "Each new feature, its value for x and for z, and their product."
        lines = [
            table.row(str(i), [text_of(name), a, b, a * b])
            for i, (name, a, b) in enumerate(zip(self._features(), self.mapped_x, self.mapped_z, strict=True))
        ]
        yield table.Table("features", "The feature map", said, ["feature", "φ(x)", "φ(z)", "product"], lines).frame(
            said
        )


class DotFeatures(Step):
    kind = "dot-features"
    value: Number
    mapped: Context[MapFeatures]

    def title(self) -> str:
        return "Take the dot product there"

    def text(self) -> str:
        return (
            f"The ordinary dot product of φ(x) and φ(z) is {self.value}, the same number. That is the kernel trick: an"
            " SVM can use all these features while only ever working out x·z."
        )

    def working(self) -> Working:
        problem = self.mapped.problem
        parts = [each.weight * each.at(problem.x) * each.at(problem.z) for each in self.mapped.monomials]
        exact = all(each.exact for each in (*self.mapped.mapped_x, *self.mapped.mapped_z))
        yield calc(
            "mapped-dot",
            "φ(x)·φ(z)",
            dot(terms(self.mapped.mapped_x), terms(self.mapped.mapped_z)) if exact else total(terms(parts)),
            expand=exact and len(parts) > 1,
        )
