"""The steps of the methods that sample."""

from collections.abc import Sequence

from steptrace.algorithms.common.normalise import share
from steptrace.algorithms.reasoning.bayes_net.draws import (
    Draw,
    Sample,
    blanket,
    blanket_chances,
    evidence_chances,
    likelihood,
    samples,
)
from steptrace.algorithms.reasoning.bayes_net.estimates import Answer, Compare, Estimate
from steptrace.algorithms.reasoning.bayes_net.network import spelt
from steptrace.algorithms.reasoning.bayes_net.pictures import Scene, table_of
from steptrace.algorithms.reasoning.bayes_net.problem import Problem
from steptrace.maths.calculation import calc
from steptrace.maths.functions import product, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number, inexact
from steptrace.maths.terms import term, terms
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.flow import Skipped, Steps, each, fold, section
from steptrace.trace.step import Context, Frames, Step, Working


def sample(problem: Problem, exact: Answer, scene: Scene) -> Steps[Answer]:
    drawn, query = samples(problem), problem.asked
    steps = each(*(TakeSample(place, one.weight, one, scene) for place, one in enumerate(drawn, 1)))
    yield from section(
        fold(steps, _more, first=5, last=0 if len(drawn) > 10 else 5), DrawSamples(len(drawn), drawn, scene)
    )
    weight = total([one.weight for one in drawn])
    sums = (
        {value: total([one.weight for one in drawn if one.world[query.name] == value]) for value in query.values}
        if query
        else {}
    )
    posterior = {value: share(part, weight) for value, part in sums.items()} if query and weight else None
    found = Answer(posterior, exact.evidence if problem.method == "gibbs" else weight / len(drawn))
    yield Estimate(posterior, weight, sums, found.evidence, drawn, scene)
    if exact.evidence is not None and (posterior or not query):
        yield Compare(exact.posterior, exact.evidence, found, drawn, scene)
    return found


def _more(skipped: Skipped) -> Step:
    return MoreSamples(skipped.first.number, skipped.last.number)


class MoreSamples(Step):
    kind = "more-samples"
    first: int
    last: int

    def title(self) -> str:
        return f"Samples {self.first} to {self.last:,}"

    def text(self) -> str:
        return "The rest are treated in the same way, and all of them go into the estimate."


_METHODS = {
    "rejection": (
        "Each sample goes through the network, parents first, and takes each variable from the row of its table that"
        " its parents pick. One that contradicts the evidence is thrown away."
    ),
    "likelihood-weighting": (
        "The evidence is fixed, and only the other variables are drawn, parents first, so no sample is thrown away. To"
        " make up for forcing it, each sample is weighted by how likely the evidence was, given its parents."
    ),
    "gibbs": (
        "The evidence is fixed, and the other variables start at random values. Each sample then redraws one of them,"
        " in turn, given all the rest. In the long run the chain visits each state as often as the posterior says."
    ),
}


class DrawSamples(Step):
    kind = "draw-samples"
    count: int
    samples: Context[Sequence[Sample]]
    scene: Context[Scene]

    def title(self) -> str:
        verb = "Read" if isinstance(self.scene.problem.samples, list) else "Draw"
        return f"{verb} {plural(self.count, 'sample')}"

    def text(self) -> str:
        problem = self.scene.problem
        return sentences(
            _METHODS[problem.method],
            (
                "Here the samples are given."
                if isinstance(problem.samples, list)
                else (
                    "To draw a variable, lay its values' probabilities end to end from 0 to 1, and see where a random"
                    " number u falls."
                )
            ),
            problem.may_stick
            and "Some table entries are 0, which can cut the chain off from part of the states; then no number of "
            "samples mends the estimate.",
        )

    def frames(self) -> Frames:
        method, names = self.scene.problem.method, [node.name for node in self.scene.problem.nodes]

        def last(one: Sample) -> object:
            if method == "gibbs":
                return one.draws[0].variable.name if one.draws else "–"
            return ("kept" if one.weight else "rejected") if method == "rejection" else one.weight

        rows = (
            [place, *(one.world.get(name, "–") for name in names), last(one)]
            for place, one in enumerate(self.samples, 1)
        )
        heading = {"gibbs": "redrawn", "rejection": "fate"}.get(method, "weight")
        table = table_of("samples", "Samples", ["sample", *names, heading], rows, self.count, 12)
        yield table.frame(
            table.description, rejected=[str(n) for n, one in enumerate(self.samples[:12]) if not one.weight]
        )


def _drawn(draw: Draw) -> str:
    place = draw.variable.values.index(draw.value)
    low = total(draw.chances[:place])
    return (
        f"u ≈ {inexact(draw.u):~} lies between {low:~} and {low + draw.chances[place]:~}, so"
        f" {draw.variable.name}={draw.value}."
    )


class TakeSample(Step):
    kind = "sample"
    number: int
    weight: Number
    sample: Context[Sample]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Sample {self.number}"

    def text(self) -> str:
        problem, (world, weight, draws) = self.scene.problem, self.sample
        said = (
            sentences(*map(_drawn, draws[:6]), len(draws) > 6 and "The other variables follow.")
            or f"It has {spelt(world) or 'no values'}."
        )
        if problem.method == "gibbs":
            if not draws:
                return said
            tables = blanket(problem, draws[0].variable)
            near = {one.name: world[one.name] for table in tables for one in table.family if one is not tables[0]}
            given = (
                f"Only its Markov blanket matters, which now has {spelt(near)}. For each value, multiply its own entry"
                " by those of its children, and normalise."
                if near
                else "It has no neighbours, so its own table decides."
            )
            return f"Redraw {tables[0].name}. {given} Then {said}"
        if problem.method == "rejection":
            wrong = [name for name, value in problem.observed.items() if world[name] != value]
            return (
                f"{said} It contradicts the evidence on {listed(wrong)}, so it is rejected."
                if wrong
                else f"{said} Nothing contradicts the evidence, so it is kept."
            )
        return f"{said} With these values the evidence has probability {weight}, which is the sample's weight."

    def working(self) -> Working:
        problem, (world, weight, draws) = self.scene.problem, self.sample
        if problem.method == "likelihood-weighting" and problem.observed:
            yield calc(("weight", self.number), "w", likelihood(terms(evidence_chances(problem, world))), weight)
        elif problem.method == "gibbs" and draws:
            variable = draws[0].variable
            chances = blanket_chances(blanket(problem, variable), world)
            scores = [product(terms(one)) if len(one) * len(chances) <= 24 else term(product(one)) for one in chances]
            for place, value in enumerate(variable.values[:4]):
                label = Name("P({} | the rest)", f"{variable.name}={value}")
                yield calc(
                    ("blanket", self.number, value), label, scores[place] / total(scores), draws[0].chances[place]
                )

    def frames(self) -> Frames:
        world = self.sample.world
        yield self.scene.frame(
            f"The sample: {spelt(world, 12)}.", [draw.variable.name for draw in self.sample.draws], values=world
        )
