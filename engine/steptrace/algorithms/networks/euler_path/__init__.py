"""Euler paths: walks that use every edge exactly once."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

from steptrace.algorithms.common.graphs import GraphPicture
from steptrace.algorithms.networks._checks import ends
from steptrace.algorithms.networks._examples import drafted_edges, edges_said, pairs_of
from steptrace.algorithms.networks._paths import pieces
from steptrace.algorithms.networks._wording import More
from steptrace.algorithms.networks.euler_path import steps
from steptrace.algorithms.networks.euler_path.steps import Ends, Kind
from steptrace.inputs.graph import Edge, GraphProblem
from steptrace.inputs.problem import Conventions
from steptrace.maths.formula import formula
from steptrace.maths.words import plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Skipped, Steps, fold
from steptrace.trace.step import Record


class Bridges(GraphProblem):
    """A graph, in which edges may repeat."""


class Result(Record):
    kind: Kind
    odd_nodes: tuple[str, ...]
    walk: tuple[str, ...]


@formula
def euler_rule(loose_ends: int, joined: bool) -> Kind:
    return "none" if not joined or loose_ends > 2 else "path" if loose_ends else "circuit"


def euler_path(problem: Bridges) -> Steps[Result]:
    graph = problem.graph
    out, into = Counter(edge.source for edge in graph.edges), Counter(edge.target for edge in graph.edges)
    counts = {node: Ends(out[node], into[node]) for node in graph.nodes}
    odd = tuple(node for node, count in counts.items() if sum(count) % 2)
    loose = {node: out[node] - into[node] for node in graph.nodes} if graph.directed else dict.fromkeys(odd, 1)
    uneven = tuple(node for node, spare in loose.items() if spare)
    picture = GraphPicture(graph, uneven[:4])
    yield steps.Degrees(uneven, counts, picture)
    parts = [piece for piece in pieces(graph) if any(counts[piece[0]])]
    yield steps.Connected(len(parts), parts, [node for node in graph.nodes if not any(counts[node])], picture)
    kind = euler_rule(sum(map(abs, loose.values())), len(parts) < 2)
    first = next((node for node in uneven if loose[node] > 0), (parts or [graph.nodes])[0][0])
    yield steps.Decide(kind, None if kind == "none" else first, uneven, counts, len(parts) < 2, picture)
    if kind == "none" or not graph.edges:
        return Result(kind, odd, () if graph.edges else (first,))
    walk = yield from fold(_hierholzer(picture, first), _more, first=4)
    yield steps.Walk(len(walk), walk, picture)
    return Result(kind, odd, (first, *(edge.target for edge in walk)))


def _hierholzer(picture: GraphPicture, node: str) -> Steps[list[Edge]]:
    """Goes along the walk, and wherever an edge is unused, splices in a tour from there."""
    graph, taken = picture.graph, set[str]()
    unused = {name: (edge for edge in edges if edge.id not in taken) for name, edges in graph.leaving.items()}
    walk: list[Edge] = []
    ahead: list[Edge] = []
    used: list[Edge] = []
    while True:
        tour: list[Edge] = []
        while edge := next(unused[tour[-1].target if tour else node], None):
            taken.add(edge.id)
            tour.append(edge)
        if tour:
            used += tour
            ahead += reversed(tour)
            yield steps.Tour(node, len(tour), len(graph.edges) - len(used), tour, used, picture)
        elif ahead:
            walk.append(ahead.pop())
            node = walk[-1].target
        else:
            return walk


def _more(run: Skipped) -> More:
    return More.of(
        run, "detours", f"Each is spliced in where it starts, which leaves {plural(run.last.left, 'edge')} unused."
    )


def conclusion(problem: Bridges, result: Result) -> str:
    if result.kind == "none":
        return "There is no Euler path or circuit."
    walk = result.walk
    return f"There is an Euler {result.kind}" + (
        f": {' → '.join(walk)}." if len(walk) <= 24 else f", from {walk[0]} to {walk[-1]}."
    )


def conventions(problem: Bridges, result: Result) -> Conventions:
    yield "kind", "A circuit ends where it starts, and a path does not. Nodes with no edges need not be visited."
    if result.kind != "none":
        yield (
            "walk",
            (
                "At each node the first unused edge in the input is taken. Other choices may give other walks, which"
                " are just as right."
            ),
        )
    if problem.directed:
        yield (
            "directed",
            "The verdict compares the edges in and out. The odd nodes are those where the two add up to an odd number.",
        )
    if problem.graph.weighted:
        yield "weights", "Weights are ignored. For several edges between two nodes, repeat the edge."


def asks(problem: Bridges, result: Result) -> Iterator[Ask]:
    nodes = problem.graph.nodes
    if result.odd_nodes and not problem.directed and len(nodes) <= 12:
        yield Ask(
            ("result", "odd_nodes"),
            "Which nodes have an odd degree?",
            "Count every end of every edge.",
            nodes,
            unordered=True,
            before="count-degrees",
        )
    yield Ask(
        ("result", "kind"),
        "Is there an Euler circuit, only a path, or none?",
        "Think about which nodes would have to be the ends of the walk.",
        ("circuit", "path", "none"),
        before="decide",
    )


def draft(random: Random) -> Draft:
    kind = random.choice((0, 2, 4))
    while True:
        edges = drafted_edges(random, "ABCDE", random.randint(1, 3))
        edges = sorted([*edges, random.choice(edges)])
        if sum(count % 2 for count in Counter(end for edge in edges for end in edge).values()) == kind:
            break
    statement = (
        f"Five islands are joined by the bridges {edges_said(edges)}. One pair has two bridges. Can a walk cross every"
        " bridge exactly once, and can it end where it began?"
    )
    return Draft(statement, {"nodes": list("ABCDE"), "edges": edges})


def _merged(problem: Bridges) -> dict[str, Any]:
    graph = problem.graph
    return {
        "edges": list(
            {ends(graph, edge): typed for edge, typed in zip(graph.edges, problem.edges, strict=True)}.values()
        )
    }


MISTAKES: list[Mistake[Bridges]] = [
    Mistake(
        "repeats-merged",
        "That counts a repeated edge once. Each copy has to be walked, so each adds to the degree.",
        "count-degrees",
        _merged,
    ),
    Mistake(
        "direction-ignored",
        "That uses the rule for undirected graphs. Compare the edges in with the edges out.",
        "count-degrees",
        {"directed": False},
    ),
    Mistake(
        "pieces-ignored",
        "The degrees are not enough: the edges must also lie in one piece.",
        "check-connected",
        swaps={euler_rule: lambda loose, _: "none" if loose > 2 else "path" if loose else "circuit"},
    ),
    Mistake(
        "ends-forgotten",
        "Two odd nodes rule out a circuit, but they can be the two ends of a path.",
        "decide",
        swaps={euler_rule: lambda loose, joined: "circuit" if joined and not loose else "none"},
    ),
]

ALGORITHM = Algorithm(
    title="Euler path",
    summary="Decides from the degrees whether a walk can use every edge exactly once, and builds one if so.",
    formula="0 odd nodes ⇒ circuit, 2 ⇒ path, more ⇒ none",
    terms={
        "degree": "The number of edge ends at a node.",
        "Euler path": "A walk that uses every edge exactly once.",
        "Euler circuit": "Such a walk that ends where it starts.",
    },
    references=[
        "Euler, Solutio problematis ad geometriam situs pertinentis, 1741",
        (
            "Hierholzer, Ueber die Möglichkeit, einen Linienzug ohne Wiederholung und ohne Unterbrechung zu umfahren,"
            " Mathematische Annalen 6, 1873"
        ),
    ],
    examples={
        "house": {"edges": pairs_of("AB BC CD DA CE DE")},
        "detour": {"edges": pairs_of("AB BC CA CD DE EC")},
        "too-many-odd": {"edges": pairs_of("AB AB BC BC BD AD CD")},
        "two-pieces": {"edges": pairs_of("AB BC CA DE EF FD")},
        "one-way": {"edges": pairs_of("AB BC AC CD DE EC"), "directed": True},
    },
    problem=Bridges,
    result=Result,
    work=euler_path,
    steps=[steps, More],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, unordered=("odd_nodes",)),
)
