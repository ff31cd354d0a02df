"""Hierarchical clustering, by merging or by splitting."""

from collections.abc import Iterator
from itertools import combinations
from random import Random

from steptrace.algorithms.clustering._cloud import clusters_said
from steptrace.algorithms.clustering._measuring import MEASURING, TABLED
from steptrace.algorithms.clustering._tables import TOWNS, TWO_GROUPS
from steptrace.algorithms.clustering.hierarchical import splitting, steps
from steptrace.algorithms.clustering.hierarchical.linkage import SQUARED
from steptrace.algorithms.clustering.hierarchical.work import Problem, Result, hierarchical
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import in_scaled_units
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import agree, listed, plural, rows_word, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import answer


def conclusion(problem: Problem, result: Result) -> str:
    if not result.merges:
        return f"One {rows_word(1)} is one cluster, with nothing to merge."
    heights = [f"{each.height:~}" for each in result.merges[-TABLED:]]
    said = f"The tree has {plural(len(result.merges), 'fork')}, " + (
        f"at {agree(len(heights), 'height', 'heights')} {listed(heights, TABLED)}."
        if len(heights) < TABLED
        else f"the last at height {heights[-1]}."
    )
    return sentences(
        said,
        in_scaled_units(problem.scale),
        len(result.clusters) > 1 and f"The cut leaves {clusters_said(problem.rows, result.clusters)}.",
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.direction == "divisive":
        yield (
            "direction",
            (
                "Clusters are split by DIANA, which takes no linkage. A height is the diameter of the cluster that"
                " splits, and the result lists the forks from the lowest up."
            ),
        )
    else:
        said = (
            f"With {steps.spelt(problem.linkage)} linkage, the distance between two clusters is"
            f" {steps.MEANINGS[problem.linkage]}."
        )
        if problem.linkage == "ward" and result.merges:
            rise = result.merges[-1].height ** 2 / 2
            said += f" A book that draws the rise itself has h²/2 for each height h, so {rise:~} for the last."
        if problem.k and len(problem.rows) <= TABLED:
            other = "complete" if problem.linkage == "single" else "single"
            same = answer(hierarchical(problem.but(linkage=other))).clusters == result.clusters
            said += f" With {other} linkage the clusters would be {'the same' if same else 'different'}."
        yield "linkage", said
        if problem.linkage in SQUARED and problem.distances is not None:
            yield "distances", "The given distances are taken to be Euclidean."
    yield "ties", f"Of equal choices, the one whose {rows_word()} come first in the table is taken."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    count, names = len(result.merges), problem.rows.names
    kind = "split" if problem.direction == "divisive" else "merge"
    for number in (
        sorted({min(2, count), count - 1, count} - {0, -1}) if count < TABLED else [count if kind == "merge" else 1]
    ):
        place, hint = (
            (number - 1, "Update the distances after each merge, and take the smallest.")
            if kind == "merge"
            else (count - number, "It is the diameter of the widest cluster.")
        )
        yield Ask(
            ("result", "merges", place, "height"),
            f"At what height is {kind} number {number}?",
            hint,
            before=kind,
            where={"number": number},
        )
    if len(result.clusters) > 1 and len(names) <= TABLED:
        yield Ask(
            ("result", "clusters", 0),
            f"After the cut, which rows are in the cluster of {problem.rows.called(0)}, itself included?",
            "Undo the forks above the cut, and any that rest on them.",
            names,
            unordered=True,
            before="cut",
        )


def _confused(name: str, text: str, right: tuple[str, ...], used: str) -> Mistake[Problem]:
    return Mistake(name, text, "merge", lambda problem: {"linkage": used} if problem.linkage in right else None)


MISTAKES = [
    _confused(
        "nearest-pair",
        "That is single linkage, which takes the smaller of the two distances. This problem has another.",
        ("complete", "average", "weighted"),
        "single",
    ),
    _confused(
        "furthest-pair",
        "That is complete linkage, which takes the larger of the two distances. This problem has another.",
        ("single", "average", "weighted"),
        "complete",
    ),
    _confused(
        "sizes-ignored",
        "The two distances were averaged equally. In average linkage each counts by the size of its cluster.",
        ("average",),
        "weighted",
    ),
]


def draft(random: Random) -> Draft:
    linkage, matrix = random.choice(("single", "complete", "average")), [[0] * 5 for _ in range(5)]
    # No distance is twice another, so every triangle closes.
    for (a, b), distance in zip(combinations(range(5), 2), random.sample(range(12, 24), 10), strict=True):
        matrix[a][b] = matrix[b][a] = distance
    listing = ", ".join(f"{'ABCDE'[a]}{'ABCDE'[b]} = {matrix[a][b]}" for a, b in combinations(range(5), 2))
    return Draft(
        f"Five objects are at these distances: {listing}. Merge them by {linkage} linkage, and cut the tree into two"
        " clusters.",
        {"distances": matrix, "names": list("ABCDE"), "linkage": linkage, "k": 2},
    )


def suits(problem: Problem, result: Result) -> bool:
    return not any(step.rival for step in hierarchical(problem) if isinstance(step, steps.Merge))


ALGORITHM = Algorithm(
    title="Hierarchical clustering",
    summary=(
        "Builds a dendrogram, a tree of clusters, by merging the closest two again and again (agglomerative) or by"
        " splitting the widest (divisive)."
    ),
    formula="single: d(A, B) = min d(a, b); complete: max d(a, b); average: Σ d(a, b)/(|A| |B|)",
    terms={
        "linkage": "The rule for the distance between two clusters.",
        "dendrogram": "The tree of merges, each drawn at its height.",
        "height": "How far apart two clusters were when they merged.",
        "diameter": "The largest distance inside a cluster.",
    },
    references=[
        "Lance and Williams, A general theory of classificatory sorting strategies, The Computer Journal 9(4), 1967",
        "Kaufman and Rousseeuw, Finding Groups in Data, Wiley, 1990, chapters 5 and 6",
    ],
    examples={
        "towns": {**TOWNS, "linkage": "average", "k": 2},
        "chaining": {"data": table_of("x; 0; 2; 4; 7; 10; 14"), "k": 2},
        "ward": {"data": TWO_GROUPS, "linkage": "ward", "cut": 5},
        "inversion": {"data": table_of("point, x, y; A, 0, 0; B, 8, 0; C, 4, 7"), "linkage": "centroid"},
        "divisive": {**TOWNS, "direction": "divisive", "k": 2},
    },
    problem=Problem,
    result=Result,
    work=hierarchical,
    steps=[*MEASURING, steps, splitting],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits, unordered=("clusters", "members")),
)
