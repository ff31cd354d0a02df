"""DBSCAN: clusters as dense regions."""

from collections.abc import Iterator
from random import Random

import numpy as np
from pydantic import Field

from steptrace.algorithms.clustering._choosing import Clusters, by_name
from steptrace.algorithms.clustering._cloud import cluster_names, clusters_said
from steptrace.algorithms.clustering._measuring import (
    MEASURING,
    TABLED,
    WRONG_METRIC,
    Measured,
    MeasureDistances,
    space_of,
)
from steptrace.algorithms.clustering._space import Space
from steptrace.algorithms.clustering._tables import TOWNS, lettered
from steptrace.algorithms.clustering.dbscan import steps
from steptrace.algorithms.clustering.dbscan.density import Density, Wave, members_of, neighbourhoods
from steptrace.algorithms.clustering.dbscan.steps import FindCores, Grow, Label, MoreGrowth, Reach, Scene
from steptrace.algorithms.common.examples import table_of
from steptrace.inputs.fields import NonNegative, Size
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import Array
from steptrace.maths.number import Number
from steptrace.maths.words import listed, plural, rows_word
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, answer, each, fold, section
from steptrace.trace.step import Record


class Problem(Measured):
    eps: NonNegative = Field(description="The radius of a neighbourhood. A row at exactly this distance is inside.")
    min_points: Size = Field(description="How many rows a core point's neighbourhood holds at least, itself included.")


class Result(Record):
    core: tuple[str, ...]
    border: tuple[str, ...]
    noise: tuple[str, ...]
    clusters: Clusters


def dbscan(problem: Problem) -> Steps[Result]:
    space = yield from space_of(problem)
    density = Density(space, problem.eps, problem.min_points, *neighbourhoods(space, problem.eps))
    free = np.ones(len(space), dtype=bool)
    spreads = [density.spread(row, free) for row in np.flatnonzero(density.core).tolist() if free[row]]
    clusters = sorted(map(members_of, spreads), key=lambda members: members[0])
    owners = np.full(len(space), -1)
    for place, members in enumerate(clusters):
        owners[members] = place
    scene = Scene(density, space.cloud(cluster_names(len(clusters))), owners)
    yield MeasureDistances(
        f"DBSCAN looks for places where {rows_word()} lie close together, and needs only their distances.",
        space,
        scene.cloud,
    )
    core, border, noise = by_name(
        space.original.names, list(map(np.flatnonzero, (density.core, ~free & ~density.core, free)))
    )
    yield FindCores(len(core), scene)
    yield from fold(growing(spreads, scene), MoreGrowth.of, 4 if len(space) <= 300 else 2)
    yield Label(len(core), len(border), len(noise), scene)
    return Result(core, border, noise, by_name(space.original.names, clusters))


def growing(spreads: list[list[Wave]], scene: Scene) -> Steps[None]:
    order = [int(scene.owners[waves[0].sources[0]]) for waves in spreads]
    for place, (cluster, waves) in enumerate(zip(order, spreads, strict=True)):
        reaches = each(*[Reach(cluster + 1, wave + 1, waves, order[:place], scene) for wave in range(len(waves))])
        yield from section(
            fold(reaches, MoreGrowth.of), Grow(cluster + 1, len(members_of(waves)), waves, order[:place], scene)
        )


def conclusion(problem: Problem, result: Result) -> str:
    if not result.clusters:
        return f"DBSCAN finds no core point, and so no cluster: every {rows_word(1)} is noise."
    counts = [
        plural(len(rows), f"{kind} point") if rows else f"no {kind} point"
        for kind, rows in (("core", result.core), ("border", result.border), ("noise", result.noise))
    ]
    return f"DBSCAN finds {clusters_said(problem.rows, result.clusters)}, with {listed(counts)}."


def conventions(problem: Problem, result: Result) -> Conventions:
    said = f"min_points counts the {rows_word(1)} itself."
    if len(problem.rows) <= TABLED and (
        cores := len(answer(dbscan(problem.but(min_points=problem.min_points + 1))).core)
    ) != len(result.core):
        said += f" A book that counts only the others would find {plural(cores, 'core point')}, not {len(result.core)}."
    yield "min_points", said
    yield (
        "ties",
        "A distance of exactly ε is within reach. A border point of several clusters joins the first to be grown.",
    )


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    names = problem.rows.names
    for field, hint, before in (
        ("core", "Count the rows within ε of each, itself included.", "find-core-points"),
        (
            "border",
            "They are not core, but lie within ε of a core point.",
            "grow-cluster" if len(result.clusters) == 1 else "label-points",
        ),
        ("noise", "No core point has them in its neighbourhood.", "label-points"),
    ):
        if len(names) <= TABLED and getattr(result, field):
            yield Ask(("result", field), f"Which rows are {field} points?", hint, names, unordered=True, before=before)


def _strictly(space: Space, eps: Number) -> tuple[Array, Array]:
    near, edge = space.within(eps)
    return near & ~edge, edge


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "self-not-counted",
        "The row itself was not counted. Its neighbourhood includes it.",
        "find-core-points",
        lambda problem: {"min_points": problem.min_points + 1},
    ),
    Mistake(
        "edge-left-out",
        "Rows at exactly ε were left out. They are neighbours.",
        "find-core-points",
        swaps={neighbourhoods: _strictly},
    ),
    WRONG_METRIC,
]


def draft(random: Random) -> Draft:
    return Draft(
        "Run DBSCAN with Euclidean distance, ε = 2 and at least 3 points in a core point's neighbourhood, counting the"
        " point itself and any at exactly ε.",
        {"data": lettered(random, 8, 7), "eps": 2, "min_points": 3},
    )


ALGORITHM = Algorithm(
    title="DBSCAN",
    summary="Grows clusters through dense regions, whatever their shape, and leaves isolated rows out as noise.",
    formula="x is core if |N(x)| ≥ minPts, where N(x) holds each y with d(x, y) ≤ ε",
    terms={
        "neighbourhood": "The rows within ε of a row, itself included.",
        "core point": "A row with at least min_points in its neighbourhood.",
        "border point": "A row that is not core, but lies in a core point's neighbourhood.",
        "noise": "A row that no core point reaches.",
    },
    references=[
        "Ester, Kriegel, Sander and Xu, A density-based algorithm for discovering clusters in large spatial databases"
        " with noise, KDD, 1996"
    ],
    examples={
        "bend-and-blob": {
            "data": table_of(
                "point, x, y; A, 1, 1; B, 1, 2; C, 1, 3; D, 2, 4; E, 3, 5; F, 4, 5; G, 5, 1; H, 6, 1; I, 6, 2; J, 8, 5"
            ),
            "eps": 1.5,
            "min_points": 3,
        },
        "exactly-eps": {"data": table_of("x; 1.1; 1.4; 1.7; 2.0; 3.0"), "eps": 0.3, "min_points": 3},
        "shared-border": {
            "data": table_of("point, x, y; A, 1, 2; B, 2, 1; C, 2, 2; D, 3, 2; E, 4, 2; F, 4, 3; G, 5, 2"),
            "eps": 1,
            "min_points": 4,
            "metric": "manhattan",
        },
        "from-distances": {**TOWNS, "eps": 6, "min_points": 3},
    },
    problem=Problem,
    result=Result,
    work=dbscan,
    steps=[*MEASURING, steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks,
        MISTAKES,
        draft,
        lambda _, result: bool(result.core and result.border and result.noise),
        ("core", "border", "noise", "clusters"),
    ),
)
