"""Greedy modularity: join the two groups that raise it most."""

from collections.abc import Sequence
from fractions import Fraction
from heapq import nsmallest
from math import lcm
from typing import NamedTuple

from steptrace.algorithms.networks._checks import within
from steptrace.algorithms.networks._wording import More, braces
from steptrace.algorithms.networks.communities.modularity import Partition, Score, Society, Tally
from steptrace.maths.calculation import calc
from steptrace.maths.functions import V
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.flow import Skipped, Steps, fold
from steptrace.trace.step import Context, Frames, Step, Working

MOST_WORK = 8_000_000


def gain(between: V, first: Sequence[V], second: Sequence[V], m: V) -> V:
    """Each group is given by its degree, or in a directed graph by its degrees out and in."""
    if len(first) == 1:
        return between / m - first[0] * second[0] / (2 * m**2)
    return between / m - (first[0] * second[1] + second[0] * first[1]) / m**2


def _whole(weights: Sequence[Number]) -> list[int]:
    """The weights in proportion, as whole numbers, so that gains compare quickly and exactly."""
    fractions, scale = [weight.fraction() for weight in weights], 1
    for each in fractions:
        scale = lcm(scale, each.denominator)
        if scale > 10**250:
            scale = 10**250
            break
    return [round(each * Fraction(scale)) for each in fractions]


class Option(NamedTuple):
    first: tuple[str, ...]
    second: tuple[str, ...]
    between: Number
    degrees: tuple[Sequence[Number], Sequence[Number]]
    gain: Number


class Groups:
    """Each group goes by the place of its first node."""

    def __init__(self, society: Society) -> None:
        graph = society.graph
        self.society, self.place = society, {name: index for index, name in enumerate(graph.nodes)}
        self.members: dict[int, tuple[str, ...]] = {index: (name,) for name, index in self.place.items()}
        self.tallies = society.tallies(self.partition())
        self.out, self.into = [0] * len(graph.nodes), [0] * len(graph.nodes)
        self.between: dict[tuple[int, int], tuple[int, Number]] = {}
        for edge, weight in zip(graph.edges, _whole([edge.weight for edge in graph.edges]), strict=True):
            a, b = self.place[edge.source], self.place[edge.target]
            for source, target in ((a, b),) if graph.directed else ((a, b), (b, a)):
                self.out[source] += weight
                self.into[target] += weight
            self._link(a, b, weight * (1 if graph.directed else 2), edge.weight)
        self.whole = sum(self.out)

    def _link(self, a: int, b: int, scaled: int, weight: Number) -> None:
        if a != b:
            pair = (min(a, b), max(a, b))
            old = self.between.get(pair)
            self.between[pair] = (old[0] + scaled, old[1] + weight) if old else (scaled, weight)

    def partition(self) -> Partition:
        return list(self.members.values())

    def best(self) -> list[tuple[int, int]]:
        """The three linked pairs with the highest gains, by the gain times a constant."""
        out, into, whole = self.out, self.into, self.whole
        losses = [(out[a] * into[b] + out[b] * into[a] - w * whole, a, b) for (a, b), (w, _) in self.between.items()]
        return [(a, b) for _, a, b in nsmallest(3, losses)]

    def option(self, a: int, b: int) -> Option:
        first, second = (
            (each.out, each.into) if self.society.graph.directed else (each.out + each.into,)
            for each in (self.tallies[a], self.tallies[b])
        )
        between = self.between[a, b][1]
        return Option(
            self.members[a], self.members[b], between, (first, second), gain(between, first, second, self.society.m)
        )

    def join(self, a: int, b: int) -> None:
        first, second = self.tallies[a], self.tallies[b]
        inside = first.inside + second.inside + self.between[a, b][1]
        self.tallies[a] = Tally(inside, first.out + second.out, first.into + second.into)
        self.members[a] = tuple(sorted(self.members[a] + self.members.pop(b), key=self.place.__getitem__))
        self.out[a] += self.out[b]
        self.into[a] += self.into[b]
        for pair in [pair for pair in self.between if b in pair]:
            self._link(a, sum(pair) - b, *self.between.pop(pair))


def greedy(society: Society, k: int | None) -> Steps[tuple[Partition, str]]:
    graph = society.graph
    groups, work = Groups(society), len(graph.nodes) * (len(graph.nodes) + len(graph.edges))
    slowness = 1 + groups.whole.bit_length() // 200
    advice = " for weights as long as these. Round them" * (slowness > 1)
    within(work, MOST_WORK // slowness, "nodes × (nodes + edges)", advice=advice)
    start = groups.partition()
    society.levels[len(start)] = society.modularity(start)
    yield Score(len(start), society.levels[len(start)], start, society)
    refused = yield from fold(_joins(groups, k), _more_joins, first=5, last=2)
    if refused:
        reason = (
            f"The best join left, of {braces(refused.first)} and {braces(refused.second)}, would lower Q by"
            f" {-refused.gain}, and no later one could make up for it."
        )
    else:
        reason = (
            f"Stop here, because k = {k}." if k else "No edge runs between groups, so there is nothing left to join."
        )
    return groups.partition(), reason


def _joins(groups: Groups, k: int | None) -> Steps[Option | None]:
    society = groups.society
    while groups.between and len(groups.members) != k:
        pairs, count = groups.best(), len(groups.members) - 1
        options = [groups.option(*pair) for pair in pairs]
        before = society.levels[count + 1]
        society.levels[count] = before + options[0].gain
        if not k and options[0].gain < 0:
            return options[0]
        groups.join(*pairs[0])
        yield Join(count, options[0].gain, society.levels[count], before, options, groups.partition(), society)
    return None


def _more_joins(run: Skipped) -> More:
    said = (
        f"The best pair is joined each time, which takes Q from {run.first.before:~} to {run.last.modularity:~}, and"
        f" leaves {plural(run.last.count, 'group')}."
    )
    return More.of(run, "joins", said)


class Join(Step):
    kind = "join-groups"
    count: int
    gain: Number
    modularity: Number
    before: Context[Number]
    options: Context[Sequence[Option]]
    partition: Context[Partition]
    society: Context[Society]

    def title(self) -> str:
        return f"Join {braces(self.options[0].first)} and {braces(self.options[0].second)}"

    def text(self) -> str:
        best, *others = self.options
        tied = [f"{braces(each.first)} with {braces(each.second)}" for each in others if each.gain == self.gain]
        weighted = self.society.graph.weighted
        return sentences(
            self.count == len(self.society.graph.nodes) - 1
            and "A join gains the share of the edges that run between the two groups, less the share that their degrees"
            " would give by chance. So only linked groups are tried, and those of low degree are favoured. The working"
            " shows the best few.",
            f"These two are linked by {f'a weight of {best.between}' if weighted else plural(best.between, 'edge')},"
            f" where chance would give {best.between - self.gain * self.society.m:~}.",
            bool(tied)
            and f"Joining {listed(tied, last='or')} would gain as much, so the first in node order is taken.",
            self.gain < 0 and "Even this best join lowers Q, and is made only to get down to k groups.",
            not self.gain and "Q stays as it is.",
        )

    def working(self) -> Working:
        m, key = named("m", self.society.m, "m"), f"join-{len(self.society.graph.nodes) - self.count}"
        for place, each in enumerate(self.options, 1):
            first, second = ([term(x) for x in degrees] for degrees in each.degrees)
            label = Name("ΔQ({}, {})", braces(each.first), braces(each.second))
            yield calc((key, "gain", place), label, gain(term(each.between), first, second, m), each.gain)
        yield calc(
            (key, "modularity"), "Q", term(self.before) + named("ΔQ", self.gain, (key, "gain", 1)), self.modularity
        )

    def frames(self) -> Frames:
        first, second = set(self.options[0].first), set(self.options[0].second)
        links = [edge for edge in self.society.graph.edges if first & {*edge[:2]} and second & {*edge[:2]}]
        said = f"{self.title()}, along the marked edges. That leaves {plural(self.count, 'group')}."
        yield self.society.frame(said, self.partition, links)
