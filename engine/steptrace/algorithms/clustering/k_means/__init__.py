"""k-means clustering, by Lloyd's algorithm."""

from steptrace.algorithms.clustering._cloud import clusters_said
from steptrace.algorithms.clustering._points import PREPARING
from steptrace.algorithms.clustering._tables import THREE_GROUPS, TWO_GROUPS
from steptrace.algorithms.clustering.k_means import assigning, centres, scoring
from steptrace.algorithms.clustering.k_means.practice import PRACTICE
from steptrace.algorithms.clustering.k_means.problem import Problem, Result
from steptrace.algorithms.clustering.k_means.scene import where
from steptrace.algorithms.clustering.k_means.work import k_means
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import in_scaled_units
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import plural, rows_word, sentences
from steptrace.trace.algorithm import Algorithm


def conclusion(problem: Problem, result: Result) -> str:
    ending = (
        f"converges in round {result.rounds}"
        if result.converged
        else f"is stopped after {plural(result.rounds, 'round')}"
    )
    said = f"k-means {ending}, with {clusters_said(problem.dataset, result.clusters)} and SSE {result.sse:=}."
    few = len(result.centres) <= 4 and len(result.centres[0]) <= 4
    return sentences(said, few and f"It ends at {where(result.centres)}.", in_scaled_units(problem.scale))


def conventions(problem: Problem, result: Result) -> Conventions:
    yield (
        "metric",
        (
            f"Nearness is measured by {problem.measure.meaning}. Centres are means, and SSE is in squared Euclidean"
            " distance."
        ),
    )
    yield (
        "ties",
        (
            f"A {rows_word(1)} that is equally far from several centres joins the first. An empty cluster keeps its"
            " centre."
        ),
    )
    if problem.scale != "none":
        yield (
            "units",
            "Starting centres are given in the table's units. The centres and SSE of the result are in scaled units.",
        )


ALGORITHM = Algorithm(
    title="k-means clustering",
    summary=(
        "Finds k clusters by giving each row to its nearest centre and moving each centre to its cluster's mean, in"
        " turn."
    ),
    formula="SSE = Σⱼ Σ ‖x − μⱼ‖², over the rows x of each cluster j",
    terms={
        "centre": "The point that stands for a cluster, also called its centroid.",
        "round": "One assignment of the rows, and one update of the centres.",
        "SSE": "The sum of squared distances from the rows to their centres, also called inertia.",
        "converged": "Another round would change nothing.",
        "elbow method": "Choosing k by running with one value after another, until the SSE stops falling steeply.",
    },
    references=[
        "Lloyd, Least squares quantization in PCM, IEEE Trans. Information Theory 28(2), 1982",
        "Arthur and Vassilvitskii, k-means++: the advantages of careful seeding, SODA, 2007",
    ],
    examples={
        "two-groups": {"data": TWO_GROUPS, "centres": ["A", "D"]},
        "tie": {"data": table_of("x; 1; 2; 4; 6; 10; 11"), "centres": [2, 6]},
        "empty-cluster": {"data": TWO_GROUPS, "centres": [[1, 2], [5, 5], [9, 1]]},
        "poor-start": {"data": table_of("point, x, y; A, 1, 1; B, 1, 3; C, 7, 1; D, 7, 3"), "centres": ["A", "B"]},
        "from-clusters": {
            "data": table_of("item, x, y; A, 5, 3; B, -1, 1; C, 1, -2; D, -3, -2"),
            "clusters": [["A", "B"], ["C", "D"]],
        },
        "three-features": {"data": THREE_GROUPS, "k": 3, "scale": "min-max"},
    },
    problem=Problem,
    result=Result,
    work=k_means,
    steps=[*PREPARING, centres, assigning, scoring],
    conclusion=conclusion,
    conventions=conventions,
    practice=PRACTICE,
)
