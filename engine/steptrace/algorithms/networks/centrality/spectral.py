"""Eigenvector and Katz centrality: measures in which a node's score comes from its neighbours' scores."""

from collections.abc import Sequence

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.networks._checks import within
from steptrace.algorithms.networks._equations import Equation, solved
from steptrace.algorithms.networks._ranking import Scores, worth_a_line
from steptrace.algorithms.networks._wording import MOST_LINES, called
from steptrace.algorithms.networks.centrality.limits import Spectrum
from steptrace.algorithms.networks.centrality.network import MOST_SOLVED, Network
from steptrace.errors import InputError
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, abridged, sqrt, total
from steptrace.maths.names import Name, sub, symbol
from steptrace.maths.number import ONE, ZERO, Number, inexact
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import agree, plural, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working

_ROUNDS = 3


@formula
def katz_rule(alpha: V, beta: V, received: V) -> V:
    return alpha * received + beta


def _sources(network: Network, node: str) -> list[str]:
    return [network.names[source] for source in network.back[network.names.index(node)]]


def _received(network: Network, scores: Scores) -> Scores:
    values = list(scores.values())
    return {name: total(values[i] for i in sources) for name, sources in zip(network.names, network.back, strict=True)}


def _sum_of(values: Sequence[Number]) -> Term:
    first = [term(value) for value in values[:MOST_LINES]]
    return abridged(first, total(values), len(values) - len(first)) if values else term(0)


def _katz_line(network: Network, scores: Scores, node: str) -> Term:
    received = _sum_of([scores[source] for source in _sources(network, node)])
    return katz_rule(term(network.problem.alpha), term(network.problem.beta), received)


def eigenvector(network: Network) -> Steps[Scores]:
    within(network.size, MOST_SOLVED, "the number of nodes", advice=" for eigenvector centrality")
    spectrum, scores = Spectrum(network), dict.fromkeys(network.names, ONE)
    for count in range(1, _ROUNDS + 1):
        old, scores = scores, _received(network, scores)
        if not spectrum.settles:
            scores = {node: old[node] + more for node, more in scores.items()}
        yield Round(count, old, scores, network, not spectrum.settles)
    value, vector = spectrum.eigenpair()
    scores = dict(zip(network.names, vector, strict=True))
    yield Eigenvector(value, scores, network)
    return scores


def katz(network: Network) -> Steps[Scores]:
    within(network.size, MOST_SOLVED, "the number of nodes", advice=" for Katz centrality")
    alpha, beta, largest = network.problem.alpha, network.problem.beta, inexact(Spectrum(network).largest)
    if alpha * largest >= 1:
        raise InputError(
            f"it is {alpha}, but the sum over walks is finite only for alpha below 1/λ ≈ {1 / largest}, where λ ≈"
            f" {largest} is this graph's largest eigenvalue",
            "alpha",
        )
    if not largest and alpha > 1 and alpha ** min(network.size - 1, len(network.graph.edges)) > 10**50:
        raise InputError(f"it is {alpha}, at which a long walk could count for more than the limit of 10⁵⁰", "alpha")
    yield Converges(largest, network)
    scores = dict.fromkeys(network.names, beta)
    for count in range(1, _ROUNDS):
        old, scores = scores, {node: katz_rule(alpha, beta, more) for node, more in _received(network, scores).items()}
        yield Round(count, old, scores, network, False)
    equations: list[Equation] = [
        (dict.fromkeys(sources, -alpha) | {node: ONE - (alpha if node in sources else ZERO)}, ONE)
        for node, sources in enumerate(network.back)
    ]
    raw = {node: x * beta for node, x in zip(network.names, solved(equations), strict=True)}
    yield SolveKatz(raw, network)
    if not network.problem.normalise:
        return raw
    top = max(raw.values())
    length = top * sqrt(total((x / top) ** 2 for x in raw.values()))
    scores = {node: x / length for node, x in raw.items()}
    yield UnitLength(length, raw, scores, network)
    return scores


class Round(Step):
    kind = "add-neighbours"
    iteration: int
    old: Context[Scores]
    new: Context[Scores]
    network: Context[Network]
    keeps_own: Context[bool]

    def title(self) -> str:
        whose = "incoming" if self.network.graph.directed else "neighbours'"
        return f"Iteration {self.iteration}: add up the {whose} scores"

    def text(self) -> str:
        problem, top, count = self.network.problem, leaders(self.new), self.iteration
        who = self.network.givers
        if problem.measure == "katz":
            how = (
                f"Start every node at {problem.beta}. Its new score is {problem.alpha} times the sum over {who}, plus"
                f" {problem.beta}. " * (count == 1)
            )
            how += f"The scores now count the walks of up to {plural(count, 'edge')}."
        elif count == 1:
            how = (
                f"Start every node at 1, and add to it the scores of {who}. Without its own score, the numbers on this"
                " graph could swing to and fro for ever, or die out. Keeping it changes no eigenvector."
                if self.keeps_own
                else f"Start every node at 1. Its new score is the sum over {who}, which so far only counts edges."
            )
        else:
            how = (
                f"Add again, with the new scores, so that walks of {count} edges have a say."
                f"{' Only the proportions matter.' * (count == 2)} The highest score's share of the total goes from"
                f" {max(self.old.values()) / total(self.old.values()):%} to"
                f" {self.new[top[0]] / total(self.new.values()):%}."
            )
        if len(top) == len(self.new):
            return f"{how} All the nodes are level."
        return f"{how} {called(top, 'Node')} {agree(len(top), 'leads', 'lead')}, with {self.new[top[0]]}."

    def working(self) -> Working:
        network, old = self.network, self.old
        for node in worth_a_line(self.new):
            if network.problem.measure == "katz":
                line = _katz_line(network, old, node)
            else:
                line = _sum_of([old[source] for source in (*[node] * self.keeps_own, *_sources(network, node))])
            label = Name(f"x{sub(self.iteration)}({{}})", node)
            yield calc((f"iteration-{self.iteration}", node), label, line, self.new[node])

    def frames(self) -> Frames:
        yield self.network.scored(f"The scores after iteration {self.iteration}", self.new)


class Eigenvector(Step):
    kind = "find-eigenvector"
    eigenvalue: Number
    scores: Context[Scores]
    network: Context[Network]

    def title(self) -> str:
        return "Go to the limit, and scale to length 1"

    def text(self) -> str:
        nothing = [node for node, score in self.scores.items() if not score]
        return sentences(
            f"In the limit the proportions stop changing: at every node, the scores of {self.network.givers} add up to"
            f" the same multiple of its own, λ {self.eigenvalue:=}. That makes the scores an eigenvector of the"
            " adjacency matrix, and λ its largest eigenvalue. They are scaled so that their squares add up to 1.",
            bool(self.eigenvalue) and "The working checks each score in that way.",
            bool(self.eigenvalue and nothing)
            and (
                f"{called(nothing, 'Node')} {agree(len(nothing), 'fades', 'fade')} to 0, outgrown by a better linked"
                " part of the graph. Katz centrality avoids that."
            ),
            not self.eigenvalue
            and (
                "With no cycle to feed it back, all the score drains to the ends of the longest paths, so this measure"
                " says little here. Use Katz centrality or PageRank."
            ),
        )

    def working(self) -> Working:
        yield calc("eigenvalue", "λ", self.eigenvalue)
        value = named("λ", self.eigenvalue, "eigenvalue")
        for node in worth_a_line(self.scores):
            score, sources = self.scores[node], [self.scores[each] for each in _sources(self.network, node)]
            checked = self.eigenvalue and score.f > 1e-6
            yield calc(("score", node), Name("x({})", node), _sum_of(sources) / value if checked else score, score)

    def frames(self) -> Frames:
        yield self.network.scored("The eigenvector", self.scores)


class Converges(Step):
    kind = "check-alpha"
    eigenvalue: Number
    network: Context[Network]

    def title(self) -> str:
        return "Check that the sum is finite"

    def text(self) -> str:
        alpha, a = self.network.problem.alpha, symbol("alpha", "α")
        if not self.eigenvalue:
            return f"The graph has no cycle, so every walk comes to an end, and the sum is finite for any {a}."
        return (
            f"Each extra edge multiplies the number of walks by about λ ≈ {self.eigenvalue}, the largest eigenvalue of"
            f" the adjacency matrix, and their worth by {a} = {alpha}. The product is below 1, so long walks fade away."
            f" At {a} ≈ {1 / self.eigenvalue} they would not."
        )

    def working(self) -> Working:
        yield calc("fading", f"{symbol('alpha', 'α')} × λ", term(self.network.problem.alpha) * self.eigenvalue)


class SolveKatz(Step):
    kind = "solve-katz"
    raw: Context[Scores]
    network: Context[Network]

    def title(self) -> str:
        return "Solve for the scores that no longer change"

    def text(self) -> str:
        return (
            "Walks of every length are counted once an iteration gives back the scores that it was given. That is"
            f" {plural(self.network.size, 'linear equation')}, one for each node. The working puts the solution back"
            " into the rule, to show that it holds."
        )

    def working(self) -> Working:
        for node in worth_a_line(self.raw):
            yield calc(("katz", node), Name("x({})", node), _katz_line(self.network, self.raw, node), self.raw[node])

    def frames(self) -> Frames:
        yield self.network.scored("The solution", self.raw)


class UnitLength(Step):
    kind = "scale-to-unit-length"
    length: Number
    raw: Context[Scores]
    scores: Context[Scores]
    network: Context[Network]

    def title(self) -> str:
        return "Scale to length 1"

    def text(self) -> str:
        return (
            f"Divide by the length of the vector of scores, {self.length:~}, so that their squares add up to 1. The"
            f" order stays, and the base score {symbol('beta', 'β')} cancels out."
        )

    def working(self) -> Working:
        values = list(self.raw.values())
        squares = [term(x) ** 2 for x in values[:MOST_LINES]]
        yield calc("length", "‖x‖", sqrt(abridged(squares, self.length**2, len(values) - len(squares))), self.length)
        for node in worth_a_line(self.raw):
            line = named(Name("x({})", node), self.raw[node], ("katz", node)) / named("‖x‖", self.length, "length")
            yield calc(("score", node), Name("C({})", node), line, self.scores[node])

    def frames(self) -> Frames:
        yield self.network.scored("The scaled scores", self.scores)
