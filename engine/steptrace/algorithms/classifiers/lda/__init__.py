"""Linear discriminant analysis."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.classifiers.lda import decision, direction, inverse, scores, spread
from steptrace.algorithms.classifiers.lda.model import gap, inverted, midpoint
from steptrace.algorithms.classifiers.lda.problem import Problem, Result, Settings
from steptrace.algorithms.classifiers.lda.work import fit, linear_discriminant
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import ScaleFeatures, in_scaled_units, scale_convention
from steptrace.algorithms.common.winners import leaders, verdict
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import text_of
from steptrace.maths.linear import identity
from steptrace.maths.words import labels, sentences, spoken
from steptrace.trace.algorithm import Algorithm, Learner
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice

_ADDED = {
    "sum": "scatter matrices",
    "population": "covariances (dividing by n)",
    "sample": "covariances (dividing by n − 1)",
}


def conclusion(problem: Problem, result: Result) -> str:
    if result.direction is None:
        said = f"Each of the {len(result.means)} classes has a linear score, and the highest wins."
    else:
        said = (
            f"The direction is w = {text_of(result.direction)}, and the"
            if len(result.direction) < 7
            else "Along w, the"
        ) + f" threshold is {result.threshold}."
    return sentences(
        said,
        result.direction is not None and in_scaled_units(problem.scale),
        result.prediction is not None and f"The query is in class {spoken(result.prediction)}.",
        bool(result.tied) and f"The query is a tie between {labels(result.tied)}.",
    )


def _otherwise(problem: Problem, result: Result, name: str, value: str) -> str:
    """Scaling never changes LDA's answer, so the other choice is worked on the classes as they are."""
    classes, query = result.classes, problem.point()
    if classes is None or query is None or len(result.within_scatter) > 10:
        return ""
    other = problem.but(**{name: value})
    priors = classes.shares if other.priors == "data" else other.given_priors(list(classes.sizes))
    found = verdict(leaders(classes.discriminant(other.scatter, priors).scores(query)))[0]
    if found == result.prediction:
        return ""
    return f'With "{name}": "{value}" the answer would be {"a tie" if found is None else spoken(found)}.'


def conventions(problem: Problem, result: Result) -> Conventions:
    if result.direction is not None:
        first = f"Class 1 is {spoken(next(iter(result.means)))}, the first to appear"
        along = ", so w points towards it. The threshold is measured along w, not along its unit vector"
        yield "order", f"{first}{along * any(result.direction)}."
    said = "The classes are taken to be equally likely."
    if result.classes is None:
        yield "priors", said if problem.priors == "equal" else "With priors, within_scatter is the shared covariance."
        return
    even = len(set(result.classes.sizes.values())) == 1
    effect = (
        "The classes are the same size, so the other choices only rescale S_W."
        if even
        else _otherwise(problem, result, "scatter", "population" if problem.scatter == "sum" else "sum")
    )
    yield "scatter", sentences(f"S_W adds the classes' {_ADDED[problem.scatter]}.", effect)
    if problem.priors != "equal":
        shared = "S_W" if problem.scatter == "sum" else "(the summed scatter matrices)"
        said = (
            f"The priors are {'the shares of the table' if problem.priors == 'data' else 'as given'}, and are weighed"
            f" against the shared covariance {shared}/(n − classes), with n − classes = {result.classes.spare}."
        )
    same = even and isinstance(problem.priors, str)
    other = not same and _otherwise(problem, result, "priors", "data" if problem.priors == "equal" else "equal")
    yield "priors", sentences(said, other)
    yield from scale_convention(problem.scale)


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    if problem.data is not None:
        label, column = next(iter(result.means)), problem.dataset.features[0]
        yield Ask(
            ("result", "means", label, 0),
            f"What is the mean of {column} in class {spoken(label)}?",
            "Use that class alone.",
            before="find-means",
        )
        yield Ask(
            ("result", "within_scatter", 0, 0),
            "What is the top left entry of S_W?",
            f"Square the deviations of {column} from each class's own mean.",
            before="pool-scatter",
        )
    if result.direction is not None:
        for place, which in enumerate(("first", "second")[: len(result.direction)]):
            yield Ask(
                ("result", "direction", place),
                f"What is the {which} entry of w = S_W⁻¹(μ₁ − μ₂)?",
                "Invert S_W first, and do not scale w to length 1.",
                before="find-direction",
            )
        yield Ask("threshold", "What is the threshold along w?", "Project both means.")
    if result.prediction is not None or result.tied:
        kind = "compare-scores" if result.direction is None else "classify-query"
        yield Ask(
            ("result", "prediction"),
            "Which class is the query in?",
            "Treat the query as the means were treated.",
            list(result.means),
            before=kind,
        )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "not-inverted",
        "That multiplies by S_W itself. The direction needs its inverse.",
        "invert-scatter",
        swaps={inverted: lambda matrix: matrix},
    ),
    Mistake(
        "scatter-ignored",
        "That is the line between the means. Multiply it by S_W⁻¹.",
        "find-direction",
        swaps={inverted: lambda matrix: identity(len(matrix))},
    ),
    Mistake(
        "classes-swapped",
        "That uses μ₂ − μ₁. Class 1 is the first to appear.",
        "find-direction",
        swaps={gap: lambda first, second: second - first},
    ),
    Mistake(
        "threshold-not-halved",
        "The projected means were added but not halved.",
        "set-threshold",
        swaps={midpoint: lambda first, second: first + second},
    ),
    Mistake(
        "other-scatter",
        "That follows the other convention. Check whether S_W adds scatter matrices, or covariances, which divide by"
        " the size of the class.",
        "pool-scatter",
        lambda problem: {"scatter": "population" if problem.scatter == "sum" else "sum"},
    ),
]


def draft(random: Random) -> Draft:
    rows = []
    for label, low in (("A", 2), ("B", 5)):
        x, y = random.randint(low, low + 1), random.randint(2, 6)
        (a, b), (c, d) = random.sample([(1, 0), (0, 1), (1, 1), (-1, 1), (-1, 0), (0, -1), (-1, -1)], 2)
        rows += [[x + a, y + b, label], [x + c, y + d, label], [x - a - c, y - b - d, label]]
    query = [random.randint(3, 5), random.randint(2, 6)]
    return Draft(
        "Find the means, the within-class scatter S_W (the sum of the two scatter matrices), w = S_W⁻¹(μ₁ − μ₂) with A"
        f" as class 1, and the threshold halfway between the projected means. Then classify {text_of(query)}.",
        {"data": {"columns": ["x1", "x2", "class"], "rows": rows}, "query": query},
    )


def suits(problem: Problem, result: Result) -> bool:
    pleasant = all(each and each.d <= 10 for each in result.direction or ())
    return pleasant and result.prediction is not None and bool(result.within_scatter[0][1]) and bool(result.threshold)


_TWO = table_of("x1, x2, class; 1, 2, A; 2, 4, A; 3, 3, A; 5, 6, B; 6, 5, B; 7, 7, B")
_SLANTED = table_of("x1, x2, class; 1, 2, A; 3, 3, A; 4, 6, A; 6, 7, A; 3, 1, B; 5, 2, B; 6, 5, B; 8, 6, B")
_UNEVEN = table_of("dose, outcome; 1, well; 2, well; 2, well; 3, well; 4, well; 6, well; 5, ill; 7, ill")
_THREE = table_of("x1, x2, class; 1, 1, A; 2, 3, A; 3, 2, A; 6, 1, B; 7, 3, B; 8, 2, B; 3, 6, C; 4, 7, C; 5, 5, C")

ALGORITHM = Algorithm(
    title="Linear discriminant analysis",
    summary=(
        "Finds the direction that best parts the classes' means, compared with the spread inside them, and cuts it."
    ),
    formula="w = S_W⁻¹(μ₁ − μ₂)",
    terms={
        "scatter matrix": "Σ(x − μ)(x − μ)ᵀ over the rows of one class.",
        "within-class scatter": "S_W, the sum of the classes' scatter matrices.",
        "projection": "w·x: one number that says how far along the direction a row lies.",
        "threshold": "The projection at which the answer changes from one class to the other.",
    },
    references=["Fisher, The use of multiple measurements in taxonomic problems, Annals of Eugenics 7(2), 1936"],
    examples={
        "two-classes": {"data": _TWO, "query": [3, 6]},
        "nearer-mean-loses": {"data": _SLANTED, "query": [7, 7]},
        "priors-move-the-cut": {"data": _UNEVEN, "query": [5], "priors": "data"},
        "three-classes": {"data": _THREE, "query": [5, 4]},
        "from-a-summary": {"means": {"A": [2, 3], "B": [5, 4]}, "within_scatter": [[2, 1], [1, 2]], "query": [3, 2]},
        "given-priors": {
            "means": {"A": [1], "B": [4]},
            "within_scatter": [[2]],
            "priors": {"A": 0.8, "B": 0.2},
            "query": [3],
        },
    },
    problem=Problem,
    result=Result,
    work=linear_discriminant,
    steps=[ScaleFeatures, spread, inverse, direction, decision, scores],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits),
    learner=Learner(Settings, fit),
)
