"""Naive Bayes, on categories and on numbers."""

from steptrace.algorithms.classifiers.naive_bayes import gaussians, scores, steps
from steptrace.algorithms.classifiers.naive_bayes.practice import PRACTICE
from steptrace.algorithms.classifiers.naive_bayes.problem import Problem, Result, Settings
from steptrace.algorithms.classifiers.naive_bayes.sources import is_measured
from steptrace.algorithms.classifiers.naive_bayes.work import fit, naive_bayes
from steptrace.algorithms.common.examples import LIBRARY_DAYS, PLAY_TENNIS, table_of
from steptrace.algorithms.common.normalise import Normalise
from steptrace.algorithms.common.variance import with_other_variance
from steptrace.inputs.column import Column
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import agree, labels, listed
from steptrace.trace.algorithm import Algorithm, Learner
from steptrace.trace.flow import answer


def conclusion(problem: Problem, result: Result) -> str:
    if result.posteriors is None:
        return "A zero count makes every score 0, so there is no prediction without smoothing."
    if result.prediction is None:
        return f"It is a tie between {labels(result.tied)}: there is no winner."
    return (
        f"The prediction is {result.prediction}: P({result.prediction} | x) {result.posteriors[result.prediction]:=}."
    )


def _otherwise(problem: Problem, result: Result, choice: str, **change: object) -> str:
    other = answer(naive_bayes(problem.but(**change)))
    if not other.posteriors or other.posteriors == result.posteriors:
        return ""
    label = other.prediction or other.tied[0]
    changes = f" would change the prediction to {other.prediction or 'a tie'}, and" * (
        other.prediction != result.prediction
    )
    return f" {choice}{changes} would give P({label} | x) {other.posteriors[label]:=}."


def _may_be_codes(column: Column) -> bool:
    """A few whole numbers, each used several times."""
    values = set(column.cells)
    return len(values) <= min(5, len(column) // 2) and all(float(value).is_integer() for value in values)


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.query is None:
        yield "query", "With no query given, it is the first row that has no target."
    if problem.alpha:
        said = "the likelihoods and the priors" if problem.smooth_priors else "the likelihoods but not the priors"
        choice = "Leaving the priors alone" if problem.smooth_priors else "Smoothing the priors too"
        other = _otherwise(problem, result, choice, smooth_priors=not problem.smooth_priors)
        yield "alpha", f"Smoothing adds {problem.alpha} to the counts behind {said}.{other}"
    else:
        yield "alpha", "Counts are not smoothed."
    numeric = [column for column in problem.dataset.features if column.numeric] if problem.data else []
    measured = [column for column in numeric if is_measured(column, problem)]
    if counted := [column for column in numeric if column not in measured]:
        yield (
            "counted",
            f"The numbers in {listed(counted)} are counted as categories, as a column of 0s and 1s always is.",
        )
    if codes := [column for column in measured if _may_be_codes(column)]:
        values = problem.values | {column.name: list(column.levels) for column in codes}
        other = _otherwise(problem, result, "That", values=values)
        yield (
            "categorical",
            (
                f"If the numbers in {listed(codes)} are only codes, list {agree(len(codes), 'it', 'them')} under"
                f" categorical.{other}"
            ),
        )
    if measured:
        used, unused = ("n − 1", "n") if problem.variance == "sample" else ("n", "n − 1")
        other = _otherwise(problem, result, f"Dividing by {unused}", **with_other_variance(problem))
        yield "variance", f"A normal curve describes {listed(measured)}. Variances divide by {used}.{other}"


_QUERY = {"day": "weekend", "exam": "exam week", "weather": "rain"}
_DAYS = {"row": ["day", "days"]}
_FRUIT = table_of("""
    weight, width, fruit
    150, 7.1, apple; 170, 7.6, apple; 160, 7.5, apple; 180, 7.8, apple
    110, 5.8, lemon; 130, 6.4, lemon; 120, 6.1, lemon
""")

ALGORITHM = Algorithm(
    title="Naive Bayes",
    summary="Scores each class by its prior times the likelihood of each feature, as if the features were independent.",
    formula="P(c | x) ∝ P(c) × P(x₁ | c) × … × P(xₙ | c)",
    terms={
        "prior": "How likely a class is before the query is seen.",
        "likelihood": "How often a class shows the query's value of one feature.",
        "score": "The prior times all the likelihoods.",
        "posterior": "A score divided by the sum of the scores.",
        "Laplace smoothing": "Adding a small number to every count, so that none is 0.",
    },
    references=["Mitchell, Machine Learning, McGraw-Hill, 1997, chapter 6"],
    examples={
        "library-days": {"data": LIBRARY_DAYS, "query": _QUERY, "alpha": 1, "wording": _DAYS},
        "zero-count": {"data": LIBRARY_DAYS, "query": _QUERY, "wording": _DAYS},
        "play-tennis": {"data": PLAY_TENNIS, "query": ["sunny", "cool", "high", "strong"]},
        "gaussian": {"data": _FRUIT, "query": [145, 6.7]},
        "from-counts": {
            "counts": {
                "spam": {"total": 8, "features": {"offer": {"yes": 6}, "greeting": {"by name": 0}}},
                "genuine": {"total": 12, "features": {"offer": {"yes": 1}, "greeting": {"by name": 9}}},
            },
            "query": {"offer": "yes", "greeting": "by name"},
            "alpha": 1,
        },
        "far-from-every-class": {"data": _FRUIT, "query": [900, 20]},
    },
    problem=Problem,
    result=Result,
    work=naive_bayes,
    steps=[steps, gaussians, scores, Normalise],
    conclusion=conclusion,
    conventions=conventions,
    practice=PRACTICE,
    learner=Learner(Settings, fit, numeric=lambda _: False),
)
