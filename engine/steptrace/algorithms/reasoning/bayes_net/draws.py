"""Drawing samples: forwards through the network, or by a Gibbs chain."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random
from typing import NamedTuple

from steptrace.algorithms.reasoning.bayes_net.network import Variable, World
from steptrace.algorithms.reasoning.bayes_net.problem import MOST_WORK, Problem
from steptrace.errors import InputError
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, product, total
from steptrace.maths.number import ONE, ZERO, Number

_STARTS = 1000


class Draw(NamedTuple):
    variable: Variable
    chances: Sequence[Number]
    u: float
    value: str


class Sample(NamedTuple):
    world: dict[str, str]
    weight: Number
    draws: Sequence[Draw] = ()


@formula
def likelihood(chances: list[V]) -> V:
    return product(chances)


def evidence_chances(problem: Problem, world: World) -> list[Number]:
    return [problem.variables[name].chance(world) for name in problem.observed]


def _weighed(problem: Problem, world: dict[str, str], draws: Sequence[Draw] = ()) -> Sample:
    if problem.method == "likelihood-weighting":
        return Sample(world, likelihood(evidence_chances(problem, world)), draws)
    return Sample(world, ONE if problem.observed.items() <= world.items() else ZERO, draws)


def _draw(variable: Variable, chances: Sequence[Number], random: Random) -> Draw:
    """The values share the interval from 0 to 1 in order, and u falls in the part of one."""
    u, edge, picked = random.random(), 0.0, ""
    for value, chance in zip(variable.values, chances, strict=True):
        if chance:
            edge, picked = edge + chance.f, value
            if u < edge:
                break
    return Draw(variable, chances, u, picked)


def _forwards(problem: Problem, fixed: World, random: Random) -> tuple[dict[str, str], list[Draw]]:
    world, draws = dict(fixed), []
    for name, variable in problem.variables.items():
        if name not in fixed:
            draws.append(_draw(variable, variable.row(world), random))
            world[name] = draws[-1].value
    return world, draws


def blanket(problem: Problem, variable: Variable) -> list[Variable]:
    """Those whose tables hold this variable: itself and its children."""
    return [variable, *(each for each in problem.variables.values() if variable in each.parents)]


def blanket_chances(tables: Sequence[Variable], world: World) -> list[list[Number]]:
    """For each value of the first variable, its entry in each table."""
    cases = [{**world, tables[0].name: value} for value in tables[0].values]
    return [[each.chance(case) for each in tables] for case in cases]


def resampled(problem: Problem) -> list[Variable]:
    return [
        each
        for each in dict.fromkeys([*problem.ordered, *problem.variables.values()])
        if each.name not in problem.observed
    ]


def _chain(problem: Problem, random: Random) -> Iterator[Sample]:
    starts = (_forwards(problem, problem.observed, random)[0] for _ in range(_STARTS))
    world = next((world for world in starts if all(evidence_chances(problem, world))), None)
    if world is None:
        raise InputError(
            f"none of {_STARTS:,} random states fits the evidence, so the chain cannot start. Use elimination", "method"
        )
    while not resampled(problem):
        yield Sample(world, ONE)
    for tables in cycle([blanket(problem, each) for each in resampled(problem)]):
        scores = [product(chances) for chances in blanket_chances(tables, world)]
        if not (whole := total(scores)):
            raise InputError("the probabilities are too small to sample with", "nodes")
        draw = _draw(tables[0], [score / whole for score in scores], random)
        world = {**world, tables[0].name: draw.value}
        yield Sample(world, ONE, [draw])


def _cost(problem: Problem) -> int:
    """About how many table entries one sample looks up."""
    if problem.method != "gibbs":
        return sum(1 + len(each.parents) // 3 + len(each.values) // 10 for each in problem.variables.values())
    costs = [len(each.values) * len(blanket(problem, each)) for each in resampled(problem)]
    return 1 + sum(costs) // max(len(costs), 1)


def samples(problem: Problem) -> list[Sample]:
    if isinstance(problem.samples, list):
        return [_weighed(problem, problem.given_sample(*each)) for each in enumerate(problem.samples)]
    if problem.samples > (most := MOST_WORK // _cost(problem)):
        raise InputError(
            f"samples is {problem.samples:,}, but the limit for a network of this size is {most:,}", "samples"
        )
    random = Random(problem.seed)
    if problem.method == "gibbs":
        chain = _chain(problem, random)
        return [next(chain) for _ in range(problem.samples)]
    fixed = {} if problem.method == "rejection" else problem.observed
    return [_weighed(problem, *_forwards(problem, fixed, random)) for _ in range(problem.samples)]
