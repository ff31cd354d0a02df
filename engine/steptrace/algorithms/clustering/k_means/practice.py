from collections.abc import Iterator, Sequence
from random import Random

from steptrace.algorithms.clustering._coordinates import Coordinates
from steptrace.algorithms.clustering._tables import lettered
from steptrace.algorithms.clustering.k_means.assigning import Assign
from steptrace.algorithms.clustering.k_means.lloyd import means
from steptrace.algorithms.clustering.k_means.problem import Problem, Result
from steptrace.algorithms.clustering.k_means.scene import WORKED
from steptrace.algorithms.clustering.k_means.work import k_means
from steptrace.maths.formula import original
from steptrace.maths.functions import Array
from steptrace.maths.linear import Matrix
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    data = problem.dataset
    if len(data.features) <= WORKED:
        first = next(step for step in k_means(problem) if isinstance(step, Assign))
        place = next(place for place, size in enumerate(first.sizes, 1) if size)
        if place <= WORKED:
            yield Ask(
                ("round-1", "centre", place),
                f"Where is centre {place} after the first round?",
                "Give each row to its nearest centre, and then average that cluster's rows, one feature at a time.",
            )
    if len(data) <= 12 and result.clusters[0]:
        yield Ask(
            ("result", "clusters", 0),
            "Which rows are in cluster 1 at the end?",
            "Assign and update in turn, for as long as the problem says.",
            data.names,
            unordered=True,
            before="assign",
        )
    yield Ask(
        "sse",
        "What is the sum of squared errors at the end?",
        "Add up each row's squared distance from the mean of its own cluster.",
    )


def _with_old_centre(points: Coordinates, groups: Sequence[Array], old: Matrix) -> Matrix:
    return tuple(
        tuple((x * len(rows) + was) / (len(rows) + 1) for x, was in zip(centre, before, strict=True))
        for rows, centre, before in zip(groups, original(means)(points, groups, old), old, strict=True)
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "old-centre-averaged",
        "The old centre was averaged in as if it were one more row. Average only the cluster's rows.",
        "update-centres",
        swaps={means: _with_old_centre},
    ),
    Mistake(
        "stopped-early",
        "That is how things stand after one round. The centres moved, so assign the rows again.",
        "assign",
        {"iterations": 1},
    ),
    Mistake(
        "wrong-metric",
        "That comes from another metric. Euclidean distance squares the differences; Manhattan adds their sizes.",
        "assign",
        lambda problem: {"metric": "euclidean" if problem.metric == "manhattan" else "manhattan"},
    ),
]


def draft(random: Random) -> Draft:
    one, other = sorted(random.sample("ABCDEF", 2))
    return Draft(
        f"Run k-means with Euclidean distance until nothing changes. Centre 1 starts at {one}, and centre 2 at"
        f" {other}.",
        {"data": lettered(random, 6), "centres": [one, other]},
    )


def suits(problem: Problem, result: Result) -> bool:
    if result.rounds != 3 or min(map(len, result.clusters)) < 2:
        return False
    return not any(step.found.ties or 5 in step.sizes for step in k_means(problem) if isinstance(step, Assign))


PRACTICE = Practice(asks, MISTAKES, draft, suits, unordered=("clusters",))
