"""One value of a kernel, and the features that it stands for."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.classifiers._kernels import (
    MOST_FEATURES,
    KernelSettings,
    gaussian,
    polynomial,
)
from steptrace.algorithms.classifiers.kernel.problem import Problem, Result
from steptrace.algorithms.classifiers.kernel.steps import ApplyKernel, Compare, DotFeatures, MapFeatures
from steptrace.algorithms.common.distance import squared_distance
from steptrace.errors import InputError
from steptrace.inputs.fields import same_length
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import text_of
from steptrace.maths.formula import original
from steptrace.maths.functions import dot, exp, sqrt
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps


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
