"""t-SNE, with every pair worked exactly."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from random import Random

import numpy as np
from pydantic import Field

from steptrace.algorithms.clustering._coordinates import numbers
from steptrace.algorithms.clustering._embedding import Descend, Embedded, ReadMap, Updates, descend, measured
from steptrace.algorithms.clustering._measuring import MEASURING
from steptrace.algorithms.clustering._tables import THREE_GROUPS, lettered
from steptrace.algorithms.clustering.t_sne import steps
from steptrace.algorithms.clustering.t_sne.affinities import conditionals, divergence, gradient, heavy_tail, joint
from steptrace.algorithms.clustering.t_sne.steps import Bandwidths, CompareMap, Scene, Symmetrise, Update
from steptrace.algorithms.common.examples import table_of
from steptrace.errors import InputError
from steptrace.inputs.fields import Positive, default
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import Array, exp, sqrt
from steptrace.maths.linear import Matrix
from steptrace.maths.number import Number, inexact, ratio
from steptrace.maths.words import plural, rows_word
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Record

MOMENTUM = 0.8


class Problem(Embedded):
    perplexity: Positive | None = Field(
        None, description="About how many neighbours each row has. By default a third of the others, from 2 up to 30."
    )
    iterations: Updates = 500
    learning_rate: Positive | None = Field(
        None, description="The size of a step. By default, a quarter of the number of rows."
    )
    exaggeration: Positive = default(1, "Multiplies P for the first quarter of the run.")

    @property
    def neighbours(self) -> Number:
        others = len(self.rows) - 1
        return self.perplexity or ratio(min(max(others // 3, 2), 30, others))


class Result(Record):
    affinities: Matrix
    embedding: Matrix
    kl: Number


def course(p: Array, places: Array, rate: float, boost: float, early: int) -> Iterator[Array]:
    """The map after each update. The `early` ones multiply P by the boost."""
    velocity = np.zeros_like(places)
    for done in count():
        velocity = MOMENTUM * velocity - rate * gradient(boost * p if done < early else p, places)
        yield (places := places + velocity)


def t_sne(problem: Problem) -> Steps[Result]:
    problem.check(problem.iterations)
    size, perplexity = len(problem.rows), problem.neighbours
    if not 1 <= perplexity < size:
        raise InputError(
            f"perplexity is {perplexity}, but it counts neighbours, so it must be at least 1 and less than the {size}"
            " rows",
            "perplexity",
        )
    space, cloud = yield from measured(
        problem, f"t-SNE draws a flat map in which {rows_word()} that are near in the data stay near."
    )
    sigmas, given = conditionals(space.floats, perplexity.f)
    p = joint(given, given.T, size)
    scene = Scene(space, cloud, sigmas, given, p)
    yield Bandwidths(perplexity, scene)
    yield Symmetrise(scene)
    places, rate = problem.first_map(cloud, 1), problem.learning_rate or ratio(size, 4, True)
    loss, early = partial(divergence, p), (problem.iterations + 3) // 4 if problem.exaggeration != 1 else 0
    yield CompareMap(inexact(loss(places)), problem.started, places, scene)
    places, kl = yield from descend(
        places,
        course(p, places, rate.f, problem.exaggeration.f, early),
        problem.iterations,
        loss,
        lambda kl, before, after: Update(rate, problem.exaggeration, kl, before, after, scene),
        scene,
        early,
    )
    yield ReadMap("perplexity")
    return Result(numbers(p), numbers(places), kl)


def conclusion(problem: Problem, result: Result) -> str:
    return (
        f"After {plural(problem.iterations, 'iteration')} at perplexity {problem.neighbours}, the map has KL"
        f" {result.kl:=}."
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield (
        "descent",
        (
            f"The map moves by gradient descent, with momentum {MOMENTUM} and no adaptive gains. Libraries take other"
            " paths, and so draw other maps from the same P."
        ),
    )
    yield "logarithm", "KL is in natural logarithms."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    data = problem.rows
    if len(data) <= 7:
        pair, hint = (
            f"{data.called(0)} and {data.called(1)}",
            "Use the Student t curve on their squared distance in the map.",
        )
        yield Ask(
            ("weight", data.names[0], data.names[1]), f"What is the weight w of {pair} in the starting map?", hint
        )
        if not isinstance(problem.start, str):
            yield Ask(
                ("q", data.names[0], data.names[1]),
                f"What is q for {pair} in the starting map?",
                "Divide by the sum of the weights, in which every pair counts in both orders.",
            )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "bell-in-the-map",
        "That is a bell curve, which is for the data. The map uses 1/(1 + d²).",
        "map-affinities",
        swaps={heavy_tail: lambda squared: exp(-squared)},
    ),
    Mistake(
        "distance-not-squared",
        "The distance itself was used. The weight is 1/(1 + d²).",
        "map-affinities",
        swaps={heavy_tail: lambda squared: 1 / (1 + sqrt(squared))},
    ),
]


def draft(random: Random) -> Draft:
    start = random.sample([[x, y] for x in range(3) for y in range(3)], 3)
    where = ", ".join(f"{name} at ({x}, {y})" for name, (x, y) in zip("ABC", start, strict=True))
    return Draft(
        f"t-SNE is run on three points. Its map starts with {where}. Work out the affinities in this map.",
        {"data": lettered(random, 3), "perplexity": 1.5, "start": start, "iterations": 1},
    )


_PAIRS = table_of("point, x, y; A, 0, 0; B, 1, 0; C, 0, 2; D, 7, 5; E, 10, 9")

ALGORITHM = Algorithm(
    title="t-SNE",
    summary="Draws a flat map in which each row keeps its neighbours, by matching chances of being picked as one.",
    formula="KL = Σ pᵢⱼ ln(pᵢⱼ/qᵢⱼ), with qᵢⱼ ∝ 1/(1 + ‖yᵢ − yⱼ‖²)",
    terms={
        "affinity": "How strongly two rows count as neighbours: p in the data, and q in the map.",
        "perplexity": "The effective number of neighbours of each row.",
        "KL": "The Kullback–Leibler divergence, which is 0 only when Q is P.",
        "embedding": "The rows' places in the map.",
    },
    references=[
        "van der Maaten and Hinton, Visualizing data using t-SNE, Journal of Machine Learning Research 9, 2008"
    ],
    examples={
        "three-groups": {
            "data": THREE_GROUPS,
            "perplexity": 2.5,
            "iterations": 50,
            "start": "random",
            "learning_rate": 1,
        },
        "one-update": {
            "data": _PAIRS,
            "perplexity": 2,
            "iterations": 1,
            "start": [[0, 0], [2, 1], [1, -1], [1, 0], [-1, 1]],
        },
    },
    problem=Problem,
    result=Result,
    work=t_sne,
    steps=[*MEASURING, steps, Descend, ReadMap],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
    chaotic=("embedding", "kl", "more-iterations", "read-the-map"),
)
