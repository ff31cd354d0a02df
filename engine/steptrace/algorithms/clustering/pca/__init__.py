"""Principal component analysis."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.clustering._points import PREPARING
from steptrace.algorithms.clustering._tables import THREE_GROUPS
from steptrace.algorithms.clustering.pca import steps
from steptrace.algorithms.clustering.pca.work import Problem, Result, pca
from steptrace.algorithms.common.components import STEPS
from steptrace.algorithms.common.components.projection import centred
from steptrace.algorithms.common.components.shares import share
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import in_scaled_units
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import sqrt, total
from steptrace.maths.words import plural, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Problem, result: Result) -> str:
    if result.explained is None:
        return "Nothing varies, so every eigenvalue is 0."
    first = result.components[0] if result.components else ()
    along = f" lies along ({', '.join(f'{x:~}' for x in first)}) and" * (1 < len(first) <= 4)
    said = (
        f"The first component{along} has variance λ₁ {result.eigenvalues[0]:=}, which is {result.explained[0]:%} of the"
        " total."
    )
    if 1 < (count := result.kept) < len(result.eigenvalues):
        said += f" The {plural(count, 'component')} that are kept explain {total(result.explained[:count]):%}."
    return sentences(said, in_scaled_units(problem.scale))


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.data is not None:
        size, sample = len(problem.dataset), problem.variance == "sample"
        used, other = (size - 1, size) if sample else (size, size - 1)
        effect = (
            "change only the projected values"
            if problem.standardise
            else f"give λ₁ {result.eigenvalues[0] * used / other:=}, with the same components and shares"
        )
        yield (
            "variance",
            f"Covariances divide by {'n − 1' if sample else 'n'} = {used}. Dividing by {other} would {effect}.",
        )
    if result.components is not None:
        yield (
            "standardise",
            (
                "C is the correlation matrix."
                if problem.standardise
                else "C is the covariance matrix of the scaled features."
                if problem.scale != "none"
                else "C is the covariance matrix, not the correlation matrix."
            ),
        )
        yield (
            "signs",
            "Each component has its largest entry positive. A book may have the opposite signs, in the projection too.",
        )


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    size = len(result.eigenvalues)
    if problem.data is not None and size > 1:
        yield Ask(
            ("covariance", 1, 2),
            "What is the entry C₁₂ for the first two features?",
            "Multiply the two centred columns row by row, add up, and divide.",
        )
    if result.covariance is not None:
        yield Ask(
            ("result", "eigenvalues", 0),
            "What is the largest eigenvalue?",
            "Solve det(C − λI) = 0.",
            before="eigenvalues",
        )
    if result.explained is not None:
        yield Ask(
            ("explained", 1),
            "What share of the variance does the first component explain?",
            "The eigenvalues add up to the total variance.",
        )
    if result.projected is not None:
        yield Ask(
            ("result", "projected", 0, 0),
            f"What is the coordinate of {problem.dataset.called(0)} on the first component, taken with its largest"
            " entry positive?",
            f"{'Standardise' if problem.standardise else 'Centre'} the row, and take its dot product with the unit"
            " eigenvector.",
            before="project",
        )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "wrong-divisor",
        "The other divisor was used. A sample covariance divides by n − 1, and a population covariance by n.",
        "covariance",
        lambda problem: {"variance": "population" if problem.variance == "sample" else "sample"},
    ),
    Mistake(
        "not-centred",
        "The raw row was projected. Subtract the means first.",
        "project",
        swaps={centred: lambda x, _: x + 0},
    ),
    Mistake(
        "shares-of-deviations",
        "Those are shares of the standard deviations √λ. Use the eigenvalues, which are variances.",
        "explained-variance",
        swaps={share: lambda value, values: sqrt(value) / total(map(sqrt, values))},
    ),
    Mistake(
        "wrong-matrix",
        "The covariance and the correlation matrix were mixed up. Standardise only when the problem says so.",
        "covariance",
        lambda problem: {"standardise": not problem.standardise},
    ),
]


def draft(random: Random) -> Draft:
    """Two pairs of points, opposite each other on axes at right angles, so that the eigenvalues are rational."""
    (a, b), along = random.choice([(1, 1), (2, 1), (1, 2), (2, -1), (-1, 2)]), random.choice((2, 3))
    x, y = random.randint(6, 9), random.randint(6, 9)
    rows = [[x + s * along * a, y + s * along * b] for s in (1, -1)] + [[x - s * b, y + s * a] for s in (1, -1)]
    rows = [rows[0], *random.sample([*rows[1:], [x, y]], 4)]
    return Draft(
        "Find the principal components of these five points from their sample covariance matrix (divide by n − 1), and"
        " project the points on the first.",
        {"data": {"columns": ["x", "y"], "rows": rows}, "components": 1},
    )


_PUPILS = table_of("pupil, maths, physics; A, 2, 3; B, 4, 2; C, 5, 5; D, 6, 8; E, 8, 7")
_FLATS = table_of("flat, area, rooms; A, 30, 2; B, 50, 1; C, 60, 3; D, 70, 5; E, 90, 4")

ALGORITHM = Algorithm(
    title="Principal component analysis",
    summary=(
        "Turns the axes to follow the directions in which the data spreads most, so that the others can be dropped."
    ),
    formula="Cv = λv, and z = (x − μ) · v",
    terms={
        "covariance matrix": "The variance of each feature, and how each pair varies together.",
        "component": "A unit eigenvector of the covariance matrix: one of the new axes.",
        "eigenvalue": "The variance of the data along its component.",
        "projection": "A row's coordinates on the components that are kept.",
    },
    references=["Jolliffe, Principal Component Analysis, 2nd edition, Springer, 2002"],
    examples={
        "two-subjects": {"data": _PUPILS, "components": 1},
        "units-decide": {"data": _FLATS},
        "standardised": {"data": _FLATS, "standardise": True},
        "from-covariance": {"covariance": [[2, 1, 0], [1, 2, 1], [0, 1, 2]], "components": 2},
        "how-many": {"eigenvalues": [12, 5, 2, 0.6, 0.4], "retain": 0.95},
        "three-features": {"data": THREE_GROUPS, "components": 2},
    },
    problem=Problem,
    result=Result,
    work=pca,
    steps=[*PREPARING, *STEPS, steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
