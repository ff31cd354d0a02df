"""k-nearest neighbours."""

from steptrace.algorithms.classifiers.knn import steps, swamping
from steptrace.algorithms.classifiers.knn.practice import PRACTICE
from steptrace.algorithms.classifiers.knn.problem import Problem, Result, Settings
from steptrace.algorithms.classifiers.knn.work import fit, nearest_neighbours
from steptrace.algorithms.common.examples import EIGHT_POINTS, table_of
from steptrace.algorithms.common.scaling import ScaleFeatures, scale_convention
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import listed, rows_word
from steptrace.trace.algorithm import Algorithm, Learner


def conclusion(problem: Problem, result: Result) -> str:
    answers = ["a tie" if answer is None else str(answer) for answer in result.by_k.values()]
    if result.prediction is None:
        said = f"With k = {problem.ks[-1]} the vote is a tie between {listed(result.tied)}: there is no winner."
    else:
        said = f"With k = {problem.ks[-1]} the prediction is {result.prediction}."
    if len(set(answers)) > 1:
        said += f" Over k = {listed(problem.ks, len(answers))} it goes {', '.join(answers)}."
    return said


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.query is None:
        yield "query", f"With no query given, it is the first of the {rows_word()} that have no target."
    yield "metric", f"Nearness is measured by {problem.measure.meaning}."
    yield from scale_convention(problem.scale)
    yield "ties", f"Equally distant {rows_word()} keep their order in the table. A tied vote is reported, not broken."
    if problem.task == "classify" and problem.dataset.target.numeric:
        yield "task", 'The numbers in the target are taken as classes. "task": "regress" would average them.'


_CUSTOMERS = table_of("""
    customer, age, income, buys
    A, 24, 41000, yes
    B, 27, 63000, yes
    C, 29, 46000, yes
    D, 56, 52000, no
    E, 61, 55000, no
    F, 49, 75000, no
""")
_FLATS = table_of("area, rent; 30, 9; 40, 12; 55, 15; 60, 18; 80, 25")
_PETS = table_of("""
    size, coat, voice, pet
    small, short, quiet, cat
    small, long, quiet, cat
    large, long, loud, dog
    large, short, loud, dog
    small, short, loud, dog
""")

ALGORITHM = Algorithm(
    title="k-nearest neighbours",
    summary="Predicts for a query by letting the k most similar rows vote, or by averaging their targets.",
    formula="ŷ = the commonest class among the k rows with the smallest d(x, xᵢ)",
    terms={
        "query": "The row whose target is to be predicted.",
        "neighbour": "One of the k rows nearest to the query.",
        "metric": "The rule that turns two rows into a distance.",
        "decision region": "All the places that would be given the same class.",
    },
    references=["Cover and Hart, Nearest neighbor pattern classification, IEEE Trans. Information Theory 13(1), 1967"],
    examples={
        "eight-points": {"data": EIGHT_POINTS, "query": [5, 5], "k": [1, 3, 5]},
        "tied-vote": {"data": EIGHT_POINTS, "query": [5, 5], "k": 2},
        "tie-for-last-place": {"data": EIGHT_POINTS, "query": [5, 5], "k": 2, "metric": "manhattan"},
        "weighted": {"data": EIGHT_POINTS, "query": [5, 5], "k": 3, "weights": "inverse-square"},
        "income-swamps-age": {"data": _CUSTOMERS, "query": [26, 53000]},
        "scaled": {"data": _CUSTOMERS, "query": [26, 53000], "scale": "min-max"},
        "regression": {"data": _FLATS, "query": [50], "task": "regress", "weights": "inverse"},
        "categories": {"data": _PETS, "query": ["small", "long", "loud"], "metric": "hamming"},
    },
    problem=Problem,
    result=Result,
    work=nearest_neighbours,
    steps=[ScaleFeatures, steps, swamping],
    conclusion=conclusion,
    conventions=conventions,
    practice=PRACTICE,
    learner=Learner(Settings, fit, lambda s: s.task == "regress", lambda s: s.metric != "hamming"),
)
