"""How good a clustering is."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.clustering._measuring import MEASURING
from steptrace.algorithms.clustering._tables import TOWNS, TWO_GROUPS
from steptrace.algorithms.clustering.cluster_quality import outside, silhouettes, squares
from steptrace.algorithms.clustering.cluster_quality.work import Problem, Result, cluster_quality
from steptrace.algorithms.common.examples import table_of
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import largest, mean
from steptrace.maths.words import listed, rows_word
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Problem, result: Result) -> str:
    scores = {
        "mean silhouette": result.silhouette,
        "WSS": result.wss,
        "BSS": result.bss,
        "purity": result.purity,
        "Rand index": result.rand,
    }
    found = [f"{name} {value:=}" for name, value in scores.items() if value is not None]
    return f"The clustering has {listed(found)}." if found else "One cluster has no silhouette."


def conventions(problem: Problem, result: Result) -> Conventions:
    if result.silhouette is not None:
        yield "silhouette", f"The mean is over {rows_word()}, not over clusters. A cluster of one scores 0."
    if problem.measurable:
        yield (
            "squares",
            (
                "WSS and BSS need numeric coordinates, and so are left out."
                if result.wss is None
                else "WSS and BSS are in squared Euclidean distance, whatever the metric."
            ),
        )
    if result.rand is not None:
        yield "rand", "The Rand index is the plain one, not adjusted for chance."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    if result.silhouettes:
        name = next(iter(result.silhouettes))
        yield Ask(
            ("result", "silhouettes", name),
            f"What is the silhouette of {problem.rows.called(0)}?",
            "Compare its mean distance from the rest of its own cluster with that from the nearest other cluster.",
            before="silhouettes",
        )
    if result.wss is not None:
        yield Ask(
            "wss",
            "What is the sum of squares within the clusters?",
            "Add up each row's squared distance from its own cluster's mean.",
        )
    if result.purity is not None:
        yield Ask("purity", "What is the purity?", "Count the commonest class of each cluster.")
    if result.rand is not None:
        yield Ask(
            "rand",
            "What is the Rand index?",
            "Count the pairs that are rightly together, and those that are rightly apart.",
        )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "self-counted",
        "The row's distance of 0 from itself was averaged into a. Divide by the number of the others.",
        "silhouettes",
        swaps={silhouettes.mates: lambda size: size},
    ),
    Mistake(
        "a-and-b-swapped",
        "The sign is wrong: a is for the row's own cluster, and the top is b − a.",
        "silhouettes",
        swaps={silhouettes.silhouette: lambda a, b: (a - b) / largest([a, b])},
    ),
    Mistake(
        "sizes-ignored",
        "The clusters' purities were averaged equally. Each counts by its size.",
        "purity",
        swaps={
            outside.purity_of: lambda tops, sizes: mean([top / size for top, size in zip(tops, sizes, strict=True)])
        },
    ),
    Mistake(
        "apart-not-counted",
        "Only the pairs that are rightly together were counted. Those rightly apart count too.",
        "rand-index",
        swaps={outside.rand_index: lambda together, _, pairs: together / pairs},
    ),
]


def draft(random: Random) -> Draft:
    values, truth = sorted(random.sample(range(1, 16), 5)), [random.choice(("oak", "ash")) for _ in range(5)]
    labels = ["I"] * (first := random.choice((2, 3))) + ["II"] * (5 - first)
    rows = [list(row) for row in zip("ABCDE", values, labels, truth, strict=True)]
    return Draft(
        "Five trees were put in two clusters by their height. Judge the clusters from the heights, and then against the"
        " species.",
        {
            "data": {"columns": ["tree", "height", "cluster", "species"], "rows": rows},
            "id": "tree",
            "labels": "cluster",
            "truth": "species",
        },
    )


ALGORITHM = Algorithm(
    title="Cluster quality",
    summary=(
        "Scores a clustering by how tight and separate its clusters are (silhouette, WSS), and by how well they match"
        " known classes (purity, Rand index)."
    ),
    formula="s = (b − a)/max(a, b)",
    terms={
        "silhouette": "From −1 to 1: how much nearer a row is to its own cluster than to the next.",
        "WSS": "The sum of squares within the clusters.",
        "BSS": "The sum of squares between the clusters.",
        "purity": "The share of rows that are of their cluster's commonest class.",
        "Rand index": "The share of pairs of rows on which the clusters and the classes agree.",
    },
    references=[
        (
            "Rousseeuw, Silhouettes: a graphical aid to the interpretation and validation of cluster analysis, Journal"
            " of Computational and Applied Mathematics 20, 1987"
        ),
        (
            "Rand, Objective criteria for the evaluation of clustering methods, Journal of the American Statistical"
            " Association 66(336), 1971"
        ),
    ],
    examples={
        "one-misfit": {"data": TWO_GROUPS, "labels": list("aaabbbb"), "metric": "manhattan"},
        "cluster-of-one": {"data": table_of("x; 1; 2; 4; 9"), "labels": ["low", "low", "low", "high"]},
        "from-distances": {**TOWNS, "labels": ["west", "west", "east", "east", "east"]},
        "against-classes": {
            "labels": [1, 1, 1, 1, 2, 2, 2, 3, 3],
            "truth": ["cat", "cat", "cat", "dog", "dog", "dog", "fox", "fox", "fox"],
        },
    },
    problem=Problem,
    result=Result,
    work=cluster_quality,
    steps=[*MEASURING, silhouettes, squares, outside],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: result.purity != 1),
)
