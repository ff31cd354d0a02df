"""UMAP, with each update taken as the average of the sampled ones."""

from collections.abc import Iterator
from math import log2
from random import Random
from typing import Annotated

import numpy as np
from pydantic import Field

from steptrace.algorithms.clustering._coordinates import numbers
from steptrace.algorithms.clustering._embedding import Descend, Embedded, ReadMap, Updates, descend, measured
from steptrace.algorithms.clustering._measuring import MEASURING
from steptrace.algorithms.clustering._points import at_most_rows
from steptrace.algorithms.clustering._tables import THREE_GROUPS
from steptrace.algorithms.clustering.umap import steps
from steptrace.algorithms.clustering.umap.fuzzy import (
    NEGATIVES,
    Graph,
    curve_for,
    fuzzy_graph,
    gradient,
    loss,
    membership,
    union,
)
from steptrace.algorithms.clustering.umap.steps import FuzzyGraph, LocalScales, MapCurve, Scene, Update, strength
from steptrace.algorithms.common.examples import table_of
from steptrace.inputs.fields import Positive, Probability, between, default
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import Array, exp
from steptrace.maths.linear import Matrix
from steptrace.maths.number import inexact
from steptrace.maths.words import plural, rows_word
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Record


class Problem(Embedded):
    neighbours: Annotated[int, between(2, 200)] | None = Field(
        None,
        description="How many nearest rows each looks at, itself included. By default half the rows, from 3 up to 15.",
    )
    min_dist: Probability = default(0.1, "How close together the map may pack neighbours, from 0 to 1.")
    iterations: Updates = 200
    learning_rate: Positive = default(0.25, "The size of the first step. Later ones shrink evenly towards 0.")

    @property
    def k(self) -> int:
        return self.neighbours or min(max(len(self.rows) // 2, 3), 15, len(self.rows))


class Result(Record):
    memberships: Matrix
    embedding: Matrix


def course(problem: Problem, graph: Graph, places: Array, a: float, b: float) -> Iterator[Array]:
    """The map after each update."""
    for done in range(problem.iterations):
        rate = problem.learning_rate.f * (1 - done / problem.iterations)
        yield (places := places - rate * gradient(graph, places, a, b))


def umap(problem: Problem) -> Steps[Result]:
    problem.check(problem.iterations)
    at_most_rows(problem.k, len(problem.rows), "neighbours")
    space, cloud = yield from measured(
        problem, f"UMAP links each {rows_word(1)} to its nearest, and then draws that graph flat."
    )
    graph = fuzzy_graph(space, problem.k)
    scene = Scene(space, cloud, graph)
    yield LocalScales(problem.k, scene)
    yield FuzzyGraph(int(np.count_nonzero(graph.weights)) // 2, scene)
    (a, b), places = curve_for(problem.min_dist.f), problem.first_map(cloud, 2)
    yield MapCurve(problem.min_dist, inexact(a), inexact(b), problem.started, places, scene)
    places, _ = yield from descend(
        places,
        course(problem, graph, places, a, b),
        problem.iterations,
        lambda places: loss(graph, places, a, b),
        lambda cost, before, after: Update(problem.learning_rate, cost, (a, b), before, after, scene),
        scene,
    )
    yield ReadMap("number of neighbours")
    return Result(tuple([tuple(map(strength, line)) for line in graph.weights.tolist()]), numbers(places))


def conclusion(problem: Problem, result: Result) -> str:
    edges = sum(map(bool, (x for line in result.memberships for x in line))) // 2
    return (
        f"With {problem.k} neighbours the fuzzy graph has {plural(edges, 'edge')}. The map is"
        f" its layout after {plural(problem.iterations, 'iteration')}."
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield (
        "neighbours",
        f"A {rows_word(1)} counts as one of its own neighbours. Equally distant ones keep their order in the table.",
    )
    yield (
        "descent",
        (
            f"The umap-learn library samples edges, and {NEGATIVES} random {rows_word()} to push against for each. Here"
            f" every update is the average of those, with r = {NEGATIVES}(degreeᵢ + degreeⱼ)/(4n), so the graph is the"
            " same but the map is not."
        ),
    )


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    data, first = problem.rows, next(step for step in umap(problem) if isinstance(step, LocalScales))
    other = first.scene.others[-1]
    yield Ask("rho", f"What is ρ for {data.called(0)}?", "Look at its nearest neighbour.")
    yield Ask(
        first.scene.pair("strength", other),
        f"What strength does {data.called(0)} give to {data.called(other)}?",
        "Only the distance beyond ρ counts, and the strengths add up to log₂ of the number of neighbours.",
    )
    yield Ask(
        first.scene.pair("membership", other),
        f"What is the membership of the edge between {data.called(0)} and {data.called(other)}?",
        "Find the strength from each end, and the chance that at least one holds.",
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "strengths-averaged",
        "The two strengths were averaged, as in t-SNE. UMAP takes w + w′ − ww′.",
        "fuzzy-graph",
        swaps={union: lambda there, back: (there + back) / 2},
    ),
    Mistake(
        "overlap-kept",
        "The two strengths were just added. Take their product off again.",
        "fuzzy-graph",
        swaps={union: lambda there, back: there + back},
    ),
    Mistake(
        "rho-left-out",
        "The whole distance was used. Take ρ off first, so that the nearest neighbour has strength 1.",
        "local-scales",
        swaps={membership: lambda distance, _, sigma: exp(-distance / sigma)},
    ),
]


def draft(random: Random) -> Draft:
    rows = [[name, x] for name, x in zip("ABCD", random.sample(range(1, 16), 4), strict=True)]
    return Draft(
        "Build UMAP's fuzzy graph for these points on a line, with 3 neighbours, counting the point itself. Each"
        f" point's strengths add up to log₂ 3 ≈ {log2(3):.3f}.",
        {"data": {"columns": ["point", "x"], "rows": rows}, "neighbours": 3, "iterations": 1},
    )


def suits(problem: Problem, result: Result) -> bool:
    places = [x.f for x in problem.dataset.features[0].numbers]
    return all(len({abs(x - other) for other in places}) == len(places) for x in places)


_UNEVEN = table_of("point, x, y; A, 0, 0; B, 1, 0; C, 0, 2; D, 7, 5; E, 10, 9")

ALGORITHM = Algorithm(
    title="UMAP",
    summary="Links each row to its nearest in a fuzzy graph, and lays that graph out as a flat map.",
    formula="w = exp(−(d − ρ)/σ), and μ = w + w′ − w w′",
    terms={
        "ρ": "A row's distance from its nearest neighbour.",
        "σ": "How quickly a row's strengths fade beyond ρ.",
        "membership": "From 0 to 1: how surely two rows are joined in the fuzzy graph.",
        "embedding": "The rows' places in the map.",
    },
    references=[
        "McInnes, Healy and Melville, UMAP: Uniform Manifold Approximation and Projection for dimension reduction,"
        " arXiv:1802.03426, 2018"
    ],
    examples={
        "three-groups": {
            "data": THREE_GROUPS,
            "neighbours": 4,
            "iterations": 100,
            "start": "random",
            "learning_rate": 0.5,
            "min_dist": 0.5,
            "seed": 1,
        },
        "one-update": {
            "data": _UNEVEN,
            "neighbours": 3,
            "iterations": 1,
            "start": [[0, 0], [2, 1], [1, -1], [1, 0], [-1, 1]],
        },
    },
    problem=Problem,
    result=Result,
    work=umap,
    steps=[*MEASURING, steps, Descend, ReadMap],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits),
    chaotic=("embedding", "more-iterations", "read-the-map"),
)
