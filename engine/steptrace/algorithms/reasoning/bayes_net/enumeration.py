"""Inference by adding up the joint distribution."""

import math
from collections.abc import Sequence
from itertools import islice

from steptrace.algorithms.reasoning.bayes_net.elimination import TooLargeError
from steptrace.algorithms.reasoning.bayes_net.network import World, spelt, worlds
from steptrace.algorithms.reasoning.bayes_net.pictures import MOST_LINES, Scene, table_of, whole
from steptrace.algorithms.reasoning.bayes_net.problem import MOST_WORK, Problem
from steptrace.maths.calculation import calc
from steptrace.maths.functions import abridged, product, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, terms
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.flow import Skipped, Steps, fold
from steptrace.trace.step import Context, Frames, Step, Working


def _chances(problem: Problem, world: World) -> list[Number]:
    return [variable.chance(world) for variable in problem.relevant]


def _each_value(problem: Problem, scene: Scene) -> Steps[dict[str, Number]]:
    joint = {}
    for value, case in problem.cases().items():
        fixed = {**problem.observed, **case}
        products = [product(_chances(problem, fixed | world)) for world in worlds(problem.hidden)]
        joint[value] = total(products)
        yield Enumerate(value, joint[value], fixed, products, scene)
    return joint


def enumerate_all(problem: Problem, scene: Scene) -> Steps[dict[str, Number]]:
    work = math.prod(len(each.values) for each in problem.hidden) * len(problem.cases()) * len(problem.relevant)
    if work > MOST_WORK:
        raise TooLargeError(
            f"enumeration would look up more table entries than the limit of {MOST_WORK:,}. Elimination shares the"
            " work, and may manage",
            "method",
        )
    return fold(_each_value(problem, scene), _more, first=6)


def _more(skipped: Skipped) -> Step:
    return MoreValues(skipped.size, skipped.first.value, skipped.last.value)


class MoreValues(Step):
    kind = "more-values"
    count: int
    first: str
    last: str

    def title(self) -> str:
        return f"Do the same for {self.count} more values"

    def text(self) -> str:
        return f"The values from {self.first} to {self.last} each have a sum of their own, made in the same way."


class Enumerate(Step):
    kind = "enumerate"
    value: str
    joint: Number
    fixed: Context[dict[str, str]]
    products: Context[Sequence[Number]]
    scene: Context[Scene]

    def title(self) -> str:
        query = self.scene.problem.asked
        return (
            f"Add up the cases with {query.name}={self.value}"
            if query and self.value
            else "Add up the cases that fit the evidence"
        )

    def text(self) -> str:
        problem, count = self.scene.problem, len(self.products)
        order = f"one entry from each table, in the order {listed([each.name for each in problem.relevant], 8)}"
        if count == 1:
            return f"Every variable that matters has a value, so there is just one case. Multiply {order}."
        zeros, top = sum(not each for each in self.products), max(range(count), key=self.products.__getitem__)
        likeliest = spelt(next(islice(worlds(problem.hidden), top, None)))
        return sentences(
            f"There are {count:,} ways to fill in {listed([each.name for each in problem.hidden])}. For each, multiply"
            f" {order}. The cases exclude one another, so their probabilities add.",
            zeros > 0 and f"A table entry of 0 rules out {zeros:,} of them.",
            bool(self.joint)
            and f"{agree(self.products.count(self.products[top]), 'The', 'A')} likeliest case, {likeliest}, gives "
            f"{self.products[top] / self.joint:%} of the sum.",
        )

    def working(self) -> Working:
        problem, parts = self.scene.problem, []
        if len(self.products) == 1:
            world = self.fixed | next(worlds(problem.hidden))
            yield calc(*self.scene.joint(self.value), product(terms(_chances(problem, world))), self.joint)
            return
        for place, world in enumerate(islice(worlds(problem.hidden), MOST_LINES)):
            key, value = ("case", self.value, place + 1), self.products[place]
            yield calc(key, Name("case {}", spelt(world)), product(terms(_chances(problem, self.fixed | world))), value)
            parts.append(named("case", value, key))
        yield calc(
            *self.scene.joint(self.value), abridged(parts, self.joint, len(self.products) - len(parts)), self.joint
        )

    def frames(self) -> Frames:
        hidden = self.scene.problem.hidden
        yield self.scene.frame(f"Fixed: {spelt(self.fixed)}.", [each.name for each in hidden], values=self.fixed)
        if hidden:
            rows = ([*world.values(), value] for world, value in zip(worlds(hidden), self.products, strict=True))
            yield whole(
                table_of(
                    "cases",
                    f"With {spelt(self.fixed)}",
                    [*(each.name for each in hidden), "probability"],
                    rows,
                    len(self.products),
                )
            )
