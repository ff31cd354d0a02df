"""k-nearest neighbours."""

from steptrace.algorithms.classifiers.knn import steps, swamping
from steptrace.algorithms.classifiers.knn.practice import PRACTICE
from steptrace.algorithms.classifiers.knn.problem import Problem, Result, Settings
from steptrace.algorithms.classifiers.knn.work import fit, nearest_neighbours
from steptrace.algorithms.common.examples import EIGHT_POINTS, table_of
from steptrace.algorithms.common.scaling import ScaleFeatures, scale_convention
from steptrace.inputs.labels import find
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import listed, rows_word, sentences
from steptrace.trace.algorithm import Algorithm, Learner


def conclusion(problem: Problem, result: Result) -> str:
    answers = ["a tie" if answer is None else str(answer) for answer in result.by_k.values()]
    if result.prediction is None:
        said = f"With k = {problem.ks[-1]} the vote is a tie between {listed(result.tied)}: there is no winner."
        if problem.dataset.target.numeric and len(result.tied) > 2:
            said += ' To average the numbers instead, set "task": "regress".'
    else:
        said = f"With k = {problem.ks[-1]} the prediction is {result.prediction}."
    if len(set(answers)) > 1:
        said += f" Over k = {listed(problem.ks, len(answers))} it goes {', '.join(answers)}."
    return said


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.query is None:
        yield "query", f"With no query given, it is the first of the {rows_word()} that have no target."
    if isinstance(problem.query, str) and find(problem.query, problem.dataset.names):
        yield (
            "query",
            (
                f"The query is a {rows_word(1)} of the table and stays in it, so it is at distance 0 from itself. To"
                " leave it out, empty its target."
            ),
        )
    yield "metric", f"Nearness is measured by {problem.measure.meaning}."
    categories = [column for column in problem.dataset.features if not column.numeric]
    if categories and problem.metric != "hamming":
        asked = zip(problem.dataset.features, problem.asked(problem.query), strict=True)
        many = any(len({*column.levels, value}) > 2 for column, value in asked if not column.numeric)
        yield (
            "categories",
            sentences(
                f"In {listed(categories)}, two values differ by 1 or not at"
                f" all{', and that is never scaled' * (problem.scale != 'none')}.",
                (
                    "Values with an order, such as low, middle and high, can be written as numbers instead."
                    if many
                    else "Coding the two values as 0 and 1, either way round, gives the same differences."
                ),
            ),
        )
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
_MEMBERS = table_of("""
    age, gender, sport
    18, F, tennis; 19, M, football; 20, M, football; 23, F, tennis; 24, M, football; 26, F, football
""")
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
        "k-NN": "Short for k-nearest neighbours, and also written KNN.",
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
        "numbers-and-categories": {"data": _MEMBERS, "query": [21, "F"]},
    },
    problem=Problem,
    result=Result,
    work=nearest_neighbours,
    steps=[ScaleFeatures, steps, swamping],
    conclusion=conclusion,
    conventions=conventions,
    practice=PRACTICE,
    learner=Learner(Settings, fit, lambda s: s.task == "regress", lambda s: s.metric == "cosine"),
)
