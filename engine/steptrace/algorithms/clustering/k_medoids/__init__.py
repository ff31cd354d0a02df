"""k-medoids clustering, by Partitioning Around Medoids."""

from collections.abc import Iterator
from itertools import count
from random import Random
from typing import Annotated

from pydantic import Field

from steptrace.algorithms.clustering._choosing import Clusters, by_name, spread_out
from steptrace.algorithms.clustering._cloud import Cloud, cluster_names, clusters_said
from steptrace.algorithms.clustering._measuring import (
    MEASURING,
    WRONG_METRIC,
    Measured,
    MeasureDistances,
    measured_table,
    space_of,
)
from steptrace.algorithms.clustering._points import Place, how_many, rows_meant
from steptrace.algorithms.clustering._tables import TOWNS, TWO_GROUPS, lettered
from steptrace.algorithms.clustering.k_medoids import steps
from steptrace.algorithms.clustering.k_medoids.pam import Choice, cluster_cost
from steptrace.algorithms.clustering.k_medoids.steps import Assign, MoreSwaps, TrySwaps
from steptrace.algorithms.common.distance import MetricName
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import in_scaled_units
from steptrace.inputs.column import FEW_ROWS
from steptrace.inputs.fields import Seed, between
from steptrace.inputs.problem import Conventions
from steptrace.inputs.table import Table
from steptrace.maths.number import Number
from steptrace.maths.words import agree, rows_word, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, fold
from steptrace.trace.step import Record

MOST_CLUSTERS = 30
MOST_ROWS = 2000


class Problem(Measured):
    data: Table | None = measured_table(MOST_ROWS)
    medoids: Annotated[list[Place], Field(min_length=1, max_length=MOST_CLUSTERS)] | None = Field(
        None, description="The rows that start as medoids, by name or by their coordinates."
    )
    k: Annotated[int, between(1, MOST_CLUSTERS)] | None = Field(
        None, description="How many clusters, if no medoids are given."
    )
    metric: MetricName = Field("manhattan", description="How distance is measured. Only hamming takes categories.")
    seed: Seed = Field(0, description="Picks the starting medoids, if none are given.")


class Result(Record):
    medoids: tuple[str, ...]
    clusters: Clusters
    cost: Number


def k_medoids(problem: Problem) -> Steps[Result]:
    data = problem.rows
    k = how_many(problem.k, problem.medoids, "medoids", len(data))
    given = tuple(rows_meant(data, {("medoids", place): each for place, each in enumerate(problem.medoids or ())}))
    space = yield from space_of(problem, MOST_ROWS)
    cloud = space.cloud(cluster_names(k))
    yield MeasureDistances(
        f"k-medoids never averages {rows_word()}, and needs only the distances between them.", space, cloud
    )
    start = Choice(space, given or tuple(spread_out(len(data), k, problem.seed, lambda row: space.floats[row])))
    choice = yield from fold(swapping(start, cloud, not given), MoreSwaps.of, 6 if len(data) <= FEW_ROWS else 2, 2)
    return Result(tuple([data.names[row] for row in choice.medoids]), by_name(data.names, choice.groups), choice.cost)


def swapping(choice: Choice, cloud: Cloud, drawn: bool) -> Steps[Choice]:
    for round in count(1):
        yield Assign(
            round, tuple([cloud.original.names[row] for row in choice.medoids]), choice.cost, drawn, choice, cloud
        )
        best = choice.best_swaps()
        better = choice.swapped(*best[0]) if best else choice
        yield TrySwaps(round, better.cost < choice.cost, best, choice, cloud)
        if not better.cost < choice.cost:
            break
        choice = better
    return choice


def conclusion(problem: Problem, result: Result) -> str:
    data = problem.rows
    called = Cloud(data, data).each([data.index(name) for name in result.medoids])
    return sentences(
        f"The {agree(len(result.medoids), 'medoid is', 'medoids are')} {called}, with"
        f" {clusters_said(data, result.clusters)} and cost {result.cost:=}.",
        in_scaled_units(problem.scale),
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield "swaps", "Every swap is tried, and the best is made. Making the first that helps can end at other medoids."
    yield (
        "ties",
        (
            f"Of equal swaps, that of the first medoid and then the first {rows_word(1)} is made. A {rows_word(1)}"
            " between medoids joins the first."
        ),
    )


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    names = problem.rows.names
    yield Ask(
        ("round-1", "cost"),
        "What is the cost of the starting medoids?",
        "Add up each row's distance from its nearest medoid.",
    )
    if len(names) <= 12:
        yield Ask(
            ("result", "medoids"),
            "Which rows are the medoids at the end?",
            "Make the swap that lowers the cost most, until none does.",
            names,
            unordered=True,
            before="try-swaps",
            where={"round": 1},
        )
    yield Ask(
        ("result", "cost"),
        "What is the cost at the end?",
        "Assign the rows again after each swap.",
        before="try-swaps",
        where={"round": 1},
    )


MISTAKES: list[Mistake[Problem]] = [
    WRONG_METRIC,
    Mistake(
        "distances-squared",
        "The distances were squared, as in k-means. The cost adds them up as they are.",
        "assign",
        swaps={cluster_cost: lambda space, members, medoid: space.total(members, [medoid], 2)},
    ),
]


def draft(random: Random) -> Draft:
    one, other = sorted(random.sample("ABCDE", 2))
    return Draft(
        f"Run PAM with Manhattan distance from the medoids {one} and {other}, making the best swap each time.",
        {"data": lettered(random, 5), "medoids": [one, other]},
    )


def suits(problem: Problem, result: Result) -> bool:
    tries = [step for step in k_medoids(problem) if isinstance(step, TrySwaps)]
    return len(tries) == 2 and len(tries[0].best) == 1


ALGORITHM = Algorithm(
    title="k-medoids clustering",
    summary=(
        "Finds k rows that best stand for the rest by PAM, which swaps them for others while that lowers the total"
        " distance."
    ),
    formula="cost = Σᵢ d(xᵢ, the nearest medoid)",
    terms={
        "medoid": "A row that stands for its cluster.",
        "cost": "The sum of the distances from the rows to their medoids.",
        "swap": "A medoid gives its place to a row that is not one.",
        "PAM": "Partitioning Around Medoids: make the best swap, until none helps.",
    },
    references=["Kaufman and Rousseeuw, Finding Groups in Data, Wiley, 1990, chapter 2"],
    examples={
        "two-groups": {"data": TWO_GROUPS, "medoids": ["A", "D"]},
        "outlier": {"data": table_of("x; 1; 2; 3; 4; 40"), "medoids": [1]},
        "from-distances": {**TOWNS, "medoids": ["Ash", "Cole"]},
    },
    problem=Problem,
    result=Result,
    work=k_medoids,
    steps=[*MEASURING, steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits, unordered=("medoids", "clusters")),
)
