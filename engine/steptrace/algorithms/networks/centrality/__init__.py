"""Centrality: seven answers to which nodes matter most."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.networks._checks import repeats
from steptrace.algorithms.networks._examples import NEWMAN, drafted_edges, edges_said, pairs_of
from steptrace.algorithms.networks._ranking import Rank, Scores, ranked, winners_said
from steptrace.algorithms.networks._wording import More, called, in_full
from steptrace.algorithms.networks.centrality import betweenness, counting, spectral
from steptrace.algorithms.networks.centrality.network import Centrality, Idea, Network
from steptrace.inputs.problem import Conventions
from steptrace.maths.formula import original
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, answer
from steptrace.trace.step import Record

_MEASURES = {
    "closeness": counting.closeness,
    "betweenness": betweenness.betweenness,
    "eigenvector": spectral.eigenvector,
    "katz": spectral.katz,
}
_CHEAP = 30
"""Up to this many nodes, the other scaling is tried too."""


class Result(Record):
    scores: Scores


def centrality(problem: Centrality) -> Steps[Result]:
    network = Network(problem)
    yield Idea(problem.measure, network)
    scores = yield from _MEASURES.get(problem.measure, counting.degree)(network)
    network.focus += ranked(scores)[:5]
    yield Rank(leaders(scores), scores, _name(problem), _remark(network, scores), network.picture)
    return Result(scores)


def _name(problem: Centrality) -> str:
    return (
        problem.measure if problem.measure.endswith("ness") else f"{problem.measure.replace('katz', 'Katz')} centrality"
    )


def _remark(network: Network, scores: Scores) -> str:
    """Where the measure disagrees with a count of neighbours."""
    counts = dict(zip(network.names, map(len, network.back), strict=True))
    top, most = leaders(scores), leaders(counts)
    if network.problem.measure not in _MEASURES or len(top) == network.size or top == most:
        return ""
    what = "nodes pointing at it" if network.graph.directed else "neighbours"
    if top[0] in most:
        other = next((node for node in most if node not in top), None)
        return (
            f"{called(other, 'Node')} has as many {what} as {called(top[0])}, but is not as well placed."
            if other
            else ""
        )
    return (
        f"{called(most[0], 'Node')} has more {what} than {called(top[0])} ({counts[most[0]]} against {counts[top[0]]}),"
        " so this is not just a count of edges: it matters where a node sits."
    )


def conventions(problem: Centrality, result: Result) -> Conventions:
    graph, measure, scaled = problem.graph, problem.measure, problem.normalise
    if measure == "closeness":
        yield (
            "normalise",
            (
                "Closeness is r/Σd × r/(n − 1), where r other nodes can reach the node: (n − 1)/Σd in a connected"
                " graph. Some books use 1/Σd, which normalise=false gives."
                if scaled
                else "Closeness is 1/Σd. In a connected graph, the normalised form is n − 1 times as much."
            ),
        )
    elif measure == "eigenvector":
        yield (
            "normalise",
            (
                "An eigenvector has no scale of its own, so it always gets length 1. For a highest score of 1, divide"
                f" by {max(result.scores.values()):~}."
            ),
        )
    else:
        by = {"betweenness": "the number of pairs of other nodes", "katz": "their vector's length"}.get(
            measure, "n − 1"
        )
        divided = scaled and len(graph.nodes) > {"betweenness": 2, "katz": 0}.get(measure, 1)
        top, other = leaders(result.scores)[0], ""
        if len(graph.nodes) <= _CHEAP:
            score = answer(centrality(problem.but(normalise=not scaled))).scores[top]
            other = f" {'Undivided' if scaled else 'Divided'}, {called(top)} would score {in_full(score)}." * (
                score != result.scores[top]
            )
        yield "normalise", f"The scores are {'not ' * (not divided)}divided by {by}.{other}"
    if graph.directed and measure in ("closeness", "eigenvector", "katz"):
        yield (
            "direction",
            "A node is scored by the paths that lead into it. For those that lead out, reverse the edges.",
        )
    if graph.weighted:
        yield "weights", "Weights are ignored: every edge is one step."
    if repeats(graph):
        yield (
            "repeats",
            (
                "A repeated edge counts once."
                if measure in _MEASURES
                else "A repeated edge counts each time. To count neighbours, list each edge once."
            ),
        )


_HINTS = {
    "closeness": ("add-distances", "Add up the shortest distances from the other nodes. Nearer must score higher."),
    "betweenness": (
        "add-path-shares",
        "For each pair of other nodes, find the share of their shortest paths that use it.",
    ),
    "eigenvector": ("find-eigenvector", "Each score is in proportion to the sum of the scores that link to it."),
    "katz": ("solve-katz", "Write each score in terms of the scores that link to it, and solve."),
}


def asks(problem: Centrality, result: Result) -> Iterator[Ask]:
    before, hint = _HINTS.get(problem.measure, ("count-edges", "Start by counting the node's edges."))
    for node in ranked(result.scores)[:2]:
        prompt = f"What is the {'normalised' if problem.normalise else 'raw'} {_name(problem)} of {called(node)}?"
        where = {"node": node} if problem.measure == "closeness" else {}
        yield Ask(("result", "scores", node), prompt, hint, before=before, where=where)


def draft(random: Random) -> Draft:
    measure = random.choice(("degree", "closeness", "betweenness", "betweenness"))
    edges = drafted_edges(random, "ABCDEF"[: random.randint(5, 6)], random.randint(1, 2))
    how = {
        "degree": "dividing by the number of other nodes",
        "closeness": "as 1 over the mean distance to the other nodes",
    }.get(measure, "dividing by the number of pairs of other nodes")
    statement = (
        f"An undirected graph has the edges {edges_said(edges)}. Find each node's normalised {measure} centrality,"
        f" {how}."
    )
    return Draft(statement, {"edges": edges, "measure": measure})


MISTAKES: list[Mistake[Centrality]] = [
    Mistake(
        "not-normalised",
        "That is the raw score. It still has to be scaled for the size of the graph.",
        "choose-measure",
        {"normalise": False},
    ),
    Mistake(
        "divided-by-n",
        "That divides by n. A node cannot be its own neighbour, so divide by n − 1.",
        "scale-degrees",
        swaps={counting.per_other: lambda degree, size: degree / size},
    ),
    Mistake(
        "mean-distance",
        "That is the mean distance, which is lowest for a central node. Turn it over.",
        "add-distances",
        swaps={counting.nearness: lambda farness, reached, *_: farness / reached},
    ),
    Mistake(
        "pairs-miscounted",
        "There are (n − 1)(n − 2)/2 pairs of other nodes, and twice as many only if the edges have a direction.",
        "scale-by-pairs",
        swaps={
            betweenness.pairs_among: lambda others, directed: original(betweenness.pairs_among)(others, not directed)
        },
    ),
    Mistake(
        "own-pairs-counted",
        "That divides by all the pairs. Leave out those that the node itself belongs to.",
        "scale-by-pairs",
        swaps={
            betweenness.pairs_among: lambda others, directed: original(betweenness.pairs_among)(others + 1, directed)
        },
    ),
    Mistake(
        "direction-ignored", "That uses the edges both ways. Follow the arrows.", "choose-measure", {"directed": False}
    ),
]
_BRIDGED = pairs_of("AB AC BC CD DE EF EG FG")

ALGORITHM = Algorithm(
    title="Centrality",
    summary=(
        "Scores how central each node is: by its edges, its distances, the paths through it, or its neighbours' scores."
    ),
    formula="degree/(n − 1), closeness = (n − 1)/Σd, betweenness = Σ σₛₜ(v)/σₛₜ, λx = Aᵀx, x = αAᵀx + β",
    terms={
        "degree": "The number of edge ends at a node.",
        "distance": "The number of edges on a shortest path.",
        "walk": "A route along edges, which may repeat nodes and edges.",
        "adjacency matrix": "The table A with a 1 wherever an edge runs from the row's node to the column's.",
    },
    references=["Freeman, Centrality in social networks: conceptual clarification, Social Networks 1, 1978", NEWMAN],
    examples={
        "degree": {"edges": _BRIDGED},
        "broker": {"edges": pairs_of("AB AC BD CD DE EF EG FG"), "measure": "betweenness"},
        "one-way-closeness": {"edges": pairs_of("AB BC CD DB EC"), "directed": True, "measure": "closeness"},
        "eigenvector": {"edges": pairs_of("AB AC BC CD DE"), "measure": "eigenvector"},
        "katz-without-cycles": {"edges": pairs_of("AC BC CD AD"), "directed": True, "measure": "katz", "alpha": 0.5},
    },
    problem=Centrality,
    result=Result,
    work=centrality,
    steps=[Idea, counting, betweenness, spectral, More, Rank],
    conclusion=lambda problem, result: winners_said(result.scores, _name(problem)),
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: len(leaders(result.scores)) == 1),
)
