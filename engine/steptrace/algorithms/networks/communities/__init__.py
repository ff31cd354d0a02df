"""Communities: groups of nodes with more edges among them than chance would give."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.networks._checks import no_negative_weights, repeats
from steptrace.algorithms.networks._examples import drafted_edges, edges_said, pairs_of
from steptrace.algorithms.networks._paths import pieces
from steptrace.algorithms.networks._wording import More
from steptrace.algorithms.networks.communities import cutting, joining, modularity
from steptrace.algorithms.networks.communities.modularity import Choose, Partition, Plan, Society, excess, groups_said
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Label, Size
from steptrace.inputs.graph import Graph, GraphProblem
from steptrace.inputs.problem import Conventions
from steptrace.maths.number import Number
from steptrace.maths.words import agree, plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Record


class Communities(GraphProblem):
    method: Literal["girvan-newman", "modularity"] = Field(
        "girvan-newman",
        description=(
            f"Whether to remove the busiest edges (nodes × edges² is at most {cutting.MOST_WORK:,}), or to join groups"
            f" greedily by modularity (nodes × (nodes + edges) is at most {joining.MOST_WORK:,}, or less with very long"
            " weights)."
        ),
    )
    k: Size | None = Field(None, description="How many communities. By default, the best modularity decides.")
    groups: list[Annotated[list[Label], Field(min_length=1, max_length=limits.ROWS)]] | None = Field(
        None, min_length=1, max_length=limits.ROWS, description="A split to score, in place of finding one."
    )


class Result(Record):
    communities: list[tuple[str, ...]]
    modularity: Number | None


def _given(graph: Graph, groups: list[list[str]]) -> Partition:
    home: dict[str, int] = {}
    for place, group in enumerate(groups):
        for index, name in enumerate(group):
            if home.setdefault(graph.node(name, "groups", place, index), place) != place:
                raise InputError(f"{quoted(name)} is in two groups", "groups", place, index)
    members: dict[int, list[str]] = {}
    for node in graph.nodes:
        if node not in home:
            raise InputError(f"{quoted(node)} is in no group", "groups")
        members.setdefault(home[node], []).append(node)
    return list(map(tuple, members.values()))


def communities(problem: Communities) -> Steps[Result]:
    graph, k = problem.graph, problem.k
    no_negative_weights(graph, "it is the strength of a tie")
    society, apart = Society(graph), pieces(graph)
    given = _given(graph, problem.groups) if problem.groups else None
    if k and given and k != len(given):
        raise InputError(f"k is {k}, but groups has length {len(given)}", "k")
    if k and k > len(graph.nodes):
        raise InputError(f"k is {k}, but the graph has only {plural(len(graph.nodes), 'node')}", "k")
    if k and not given and k < len(apart):
        raise InputError(f"k is {k}, but the graph is already in {len(apart)} pieces with no edge between them", "k")
    if graph.edges and not society.m:
        raise InputError("every weight is 0, so there are no ties to group the nodes by", "edges")
    yield Plan(society.m, None if given else problem.method, society)
    if not graph.edges:
        return Result(list(given or apart), None)
    find = joining.greedy if problem.method == "modularity" else cutting.girvan_newman
    partition, reason = (
        (given, "The split is given, so it only has to be scored.") if given else (yield from find(society, k))
    )
    value = society.modularity(partition)
    yield Choose(len(partition), value, partition, reason, society)
    return Result(list(partition), value)


def conclusion(problem: Communities, result: Result) -> str:
    value = "is undefined" if result.modularity is None else f"{result.modularity:=}"
    found = agree(len(result.communities), "The one community is", "The communities are")
    return f"{found} {groups_said(result.communities)}, and the modularity {value}."


def conventions(problem: Communities, result: Result) -> Conventions:
    graph, cuts = problem.graph, problem.method == "girvan-newman" and not problem.groups
    if cuts:
        yield (
            "method",
            (
                "One edge is removed at a time, and betweenness is then counted again. At a tie the first edge in the"
                " input goes; some books remove all the tied edges at once."
            ),
        )
    elif not problem.groups:
        yield (
            "method",
            (
                "Linked groups are joined greedily, and never parted again, so a better split may exist. At a tie the"
                " first pair in node order is joined."
            ),
        )
    yield "modularity", "Modularity is Newman and Girvan's, on the whole of the original graph."
    if graph.weighted:
        yield "weights", "Modularity uses the weights." + " Betweenness does not: every edge is one step." * cuts
    if graph.directed:
        yield "directed", "Modularity uses the degrees out and in." + " Paths may use an edge either way." * cuts
    if repeats(graph):
        yield "repeats", "A repeated edge counts each time."


def asks(problem: Communities, result: Result) -> Iterator[Ask]:
    if result.modularity is None:
        return
    start, method = len(pieces(problem.graph)), None if problem.groups else problem.method
    if method == "girvan-newman" and len(result.communities) > start:
        hint = "Count the pairs whose shortest paths use each edge. A pair with several paths divides its unit."
        yield Ask(
            (f"split-{start + 1}", "betweenness", 1), "What is the highest betweenness of any edge at the start?", hint
        )
    elif method == "modularity" and len(result.communities) < len(problem.graph.nodes):
        yield Ask(
            ("join-1", "gain", 1),
            "By how much does the first join change the modularity?",
            "Look for linked nodes of low degree.",
        )
    hint = "For each group, take the share of the edges inside it less the share expected from its degrees."
    yield Ask(
        ("result", "modularity"), "What is the modularity of the final communities?", hint, before="choose-communities"
    )


def draft(random: Random) -> Draft:
    left, right = "ABCD"[: random.randint(3, 4)], "PQRS"[: random.randint(3, 4)]
    inside = [edge for side in (left, right) for edge in drafted_edges(random, side, random.randint(1, len(side) - 2))]
    edges = sorted([*inside, [random.choice(left), random.choice(right)]])
    statement = (
        f"An undirected graph has the edges {edges_said(edges)}. Split it into two communities by the Girvan–Newman"
        " method, counting each pair of nodes once, and find the modularity of the split."
    )
    return Draft(statement, {"edges": edges, "k": 2})


MISTAKES: list[Mistake[Communities]] = [
    Mistake(
        "pairs-counted-twice",
        "That counts each pair of nodes from both ends. Halve it.",
        "remove-edge",
        swaps={cutting.directions: lambda: 1},
    ),
    Mistake(
        "chance-left-out",
        "That is the share of the edges inside groups. Take away the share expected by chance.",
        "choose-communities",
        swaps={excess: lambda inside, degree, m: inside / m},
    ),
    Mistake(
        "degrees-over-m",
        "The degrees add up to 2m, as every edge has two ends, so divide a group's degree by 2m.",
        "choose-communities",
        swaps={excess: lambda inside, degree, m: inside / m - (degree / m) ** 2},
    ),
    Mistake(
        "inside-over-2m",
        "That divides the edges inside a group by 2m. Each is counted once, so divide by m.",
        "choose-communities",
        swaps={excess: lambda inside, degree, m: inside / (2 * m) - (degree / (2 * m)) ** 2},
    ),
]
_FRIENDS = pairs_of("AB AC BC CD DE DF EF EG FG")

ALGORITHM = Algorithm(
    title="Communities",
    summary=(
        "Splits a graph into closely knit groups, by removing its busiest edges (Girvan-Newman) or by joining groups to"
        " raise modularity."
    ),
    formula="Q = Σ (L/m − (D/2m)²)",
    terms={
        "edge betweenness": "How many pairs of nodes use an edge on their shortest paths, with tied paths sharing.",
        "modularity": "The share of the edges that lie inside groups, less the share expected by chance.",
    },
    references=[
        "Newman and Girvan, Finding and evaluating community structure in networks, Physical Review E 69, 2004",
        "Clauset, Newman and Moore, Finding community structure in very large networks, Physical Review E 70, 2004",
    ],
    examples={
        "one-bridge": {"edges": _FRIENDS},
        "two-bridges": {"edges": pairs_of("AB AC BC BD CE DE DF EF"), "k": 2},
        "given-split": {"edges": _FRIENDS, "groups": [list("ABCD"), list("EFG")]},
        "joining": {"edges": _FRIENDS, "method": "modularity"},
        "weighted": {"edges": [["A", "B", 1], ["B", "C", 4], ["C", "D", 1], ["D", "A", 3]], "method": "modularity"},
    },
    problem=Communities,
    result=Result,
    work=communities,
    steps=[modularity, cutting, joining, More],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks, MISTAKES, draft, lambda _, result: {"A", "B", "C"} <= set(result.communities[0]) <= set("ABCD")
    ),
)
