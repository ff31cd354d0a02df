"""One value of a kernel, and the features that it stands for."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Annotated

import numpy as np
from pydantic import Field

from steptrace import limits
from steptrace.algorithms.classifiers._kernels import MOST_FEATURES, KernelSettings, Monomial, gaussian, polynomial
from steptrace.algorithms.common.distance import squared_distance
from steptrace.errors import InputError
from steptrace.inputs.fields import Num, same_length
from steptrace.inputs.problem import Conventions
from steptrace.inputs.problem import Problem as Base
from steptrace.maths.calculation import calc, statement, text_of
from steptrace.maths.formula import original
from steptrace.maths.functions import dot, exp, sqrt, total
from steptrace.maths.linear import Vector
from steptrace.maths.names import sub
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, combination, named, node, term, terms, unknown
from steptrace.maths.words import plural, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_TERMS = 20


class Problem(KernelSettings, Base):
    x: Annotated[tuple[Num, ...], Field(min_length=1, max_length=limits.COLUMNS, description="The first vector.")]
    z: Annotated[tuple[Num, ...], Field(min_length=1, max_length=limits.COLUMNS, description="The second vector.")]


class Result(Record):
    value: Number
    mapped_x: Vector | None
    """φ(x), for a polynomial kernel with few enough features."""
    mapped_z: Vector | None


def kernel_value(problem: Problem) -> Steps[Result]:
    x, z = problem.x, problem.z
    same_length("x", x, "z", z)
    inner = squared_distance(x, z) if problem.kernel == "rbf" else dot(x, z)
    yield Compare(inner, problem)
    value = problem.similarity(x, z)
    if not value.finite:
        raise InputError("the value overflows: use a lower degree, or smaller numbers", "degree")
    yield ApplyKernel(value, inner, problem)
    if problem.kernel != "polynomial" or problem.constant < 0 or problem.dimensions(len(x)) > MOST_FEATURES:
        return Result(value, None, None)
    monomials = problem.monomials(len(x))
    first, second = (tuple([sqrt(each.weight) * each.at(point) for each in monomials]) for point in (x, z))
    if not all(abs(each.f) < 1e150 for each in (*first, *second)):
        return Result(value, None, None)
    mapped = MapFeatures(first, second, monomials, problem)
    yield mapped
    yield DotFeatures(value, mapped)
    return Result(value, first, second)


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
        way = (
            "they point broadly the same way"
            if self.inner > 0
            else "they point away from each other"
            if self.inner
            else "neither has any part along the other"
        )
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
        note = f"And {len(x) - _TERMS} more." * (len(x) > _TERMS)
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

    def text(self) -> str:
        problem = self.problem
        if problem.kernel == "linear":
            return (
                f"The linear kernel is the dot product itself, {self.value}. It adds no features, so an SVM that uses"
                " it has a straight boundary."
            )
        if problem.kernel == "rbf":
            how = (
                "are the same point"
                if not self.inner
                else (
                    "count as close"
                    if self.value.f > 0.5
                    else (
                        "have almost no effect on each other" if self.value.f < 0.05 else "count as only somewhat alike"
                    )
                )
            )
            return (
                f"The kernel {problem.kernel_formula} is 1 for equal points, and fades towards 0 with distance, faster"
                f" for a larger γ. At {self.value}, x and z {how}. It is a dot product too, but of infinitely many"
                " features, which cannot be written out."
            )
        count = problem.dimensions(len(problem.x))
        size = f"{count:,} features" if 1 < count < 10**15 else "1 feature" if count == 1 else "more than 10¹⁵ features"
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
            drawn = [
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
            f"Multiplying out {self.problem.kernel_formula} gives {plural(len(self.monomials), 'term')}, each a"
            " coefficient times a product of x's entries times the same product of z's.",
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


def conventions(problem: Problem, result: Result) -> Conventions:
    yield "kernel", f"K(x, z) = {problem.kernel_formula}."
    if problem.kernel == "rbf":
        yield "gamma", f"Books that write exp(−‖x − z‖²/(2σ²)) have σ² = {1 / (2 * problem.gamma)} here."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    if problem.kernel != "linear":
        yield Ask(
            "inner",
            "What is ‖x − z‖²?" if problem.kernel == "rbf" else "What is x·z?",
            "Work entry by entry, and then add.",
        )
    yield Ask("value", "What is K(x, z)?", f"The kernel is {problem.kernel_formula}.")


def draft(random: Random) -> Draft:
    x, z = ([random.choice((-2, -1, 1, 2, 3)) for _ in range(2)] for _ in range(2))
    settings = random.choice(
        (
            {"kernel": "polynomial", "degree": random.choice((2, 2, 3)), "constant": random.choice((1, 2))},
            {"kernel": "rbf", "gamma": random.choice((0.1, 0.25, 0.5))},
        )
    )
    formula = KernelSettings.model_validate(settings).kernel_formula
    return Draft(f"Find K(x, z) = {formula} for x = {text_of(x)} and z = {text_of(z)}.", {"x": x, "z": z, **settings})


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "constant-left-out",
        "The constant was left out. Add it before taking the power.",
        "apply-kernel",
        swaps={polynomial: lambda inner, gamma, _, degree: (gamma * inner) ** degree},
    ),
    Mistake(
        "constant-added-last",
        "The constant was added after the power. It belongs inside the bracket.",
        "apply-kernel",
        swaps={polynomial: lambda inner, gamma, constant, degree: (gamma * inner) ** degree + constant},
    ),
    Mistake(
        "distance-not-squared",
        "That uses the distance. The rbf kernel takes its square.",
        "compare-vectors",
        swaps={squared_distance: lambda x, z: sqrt(original(squared_distance)(x, z))},
    ),
    Mistake(
        "minus-left-out",
        "The minus sign in the exponent was lost. The rbf kernel is never above 1.",
        "apply-kernel",
        swaps={gaussian: lambda squared, gamma: exp(gamma * squared)},
    ),
]

ALGORITHM = Algorithm(
    title="The kernel trick",
    summary="Works out a kernel for two vectors, and shows the features whose dot product it is.",
    formula="K(x, z) = φ(x)·φ(z)",
    terms={
        "kernel": "A function of two vectors that equals their dot product after some map to other features.",
        "feature map": "φ: the list of new features that a kernel stands for.",
    },
    references=["Boser, Guyon and Vapnik, A training algorithm for optimal margin classifiers, COLT, 1992"],
    examples={
        "quadratic": {"x": [2, 1], "z": [1, 3], "kernel": "polynomial"},
        "no-constant": {"x": [2, 1], "z": [1, 3], "kernel": "polynomial", "constant": 0},
        "rbf": {"x": [2, 1], "z": [1, 3], "kernel": "rbf", "gamma": 0.2},
        "linear": {"x": [2, 1, -1], "z": [1, 3, 5]},
    },
    problem=Problem,
    result=Result,
    work=kernel_value,
    steps=[Compare, ApplyKernel, MapFeatures, DotFeatures],
    conclusion=lambda _, result: f"K(x, z) {result.value:=}.",
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: result.value.f > 0.02 and result.value != 1),
)
