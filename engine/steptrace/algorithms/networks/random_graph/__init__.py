"""Random graphs: small worlds by rewiring a ring, and hubs by preferential attachment."""

from collections.abc import Iterator
from itertools import zip_longest
from random import Random

from steptrace.algorithms.networks._paths import rings
from steptrace.algorithms.networks._wording import More
from steptrace.algorithms.networks.random_graph import steps
from steptrace.algorithms.networks.random_graph.growth import Growth
from steptrace.algorithms.networks.random_graph.models import Recipe, barabasi_albert, watts_strogatz
from steptrace.algorithms.networks.random_graph.steps import chance, local_clustering, mean_distance
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import mean
from steptrace.maths.number import ZERO, Number, ratio
from steptrace.maths.words import listed, plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Record


class Result(Record):
    edges: list[tuple[str, str]]
    clustering: Number
    path_length: Number | None


def random_graph(recipe: Recipe) -> Steps[Result]:
    size, ring = recipe.nodes, recipe.model == "watts-strogatz"
    growth = Growth(size, ring)
    yield from (watts_strogatz if ring else barabasi_albert)(recipe, growth)
    neighbours = growth.neighbours
    yield steps.Degrees(max(map(len, neighbours)), growth)
    before = _of_ring(size, recipe.k) if ring and growth.stage else (None, None)

    links = [sum(len(around & neighbours[other]) for other in around) // 2 for around in neighbours]
    local = [
        local_clustering(ratio(count), ratio(len(around))) if len(around) > 1 else ZERO
        for count, around in zip(links, neighbours, strict=True)
    ]
    clustering = mean(local)
    yield steps.Clustering(clustering, links, local, before[0], growth)

    pairs = [sum(counts) // 2 for counts in zip_longest(*rings(list(map(list, neighbours))), fillvalue=0)]
    distances = ratio(sum(far * count for far, count in enumerate(pairs, 1)))
    length = mean_distance(distances, ratio(size)) if 2 * sum(pairs) == size * (size - 1) else None
    yield steps.PathLength(length, pairs, clustering, before[1], growth)
    return Result([(str(a), str(b)) for a, b in sorted(map(sorted, growth.alive))], clustering, length)


def _of_ring(size: int, k: int) -> tuple[Number, Number]:
    """The clustering and the path length before any rewiring. Every node is alike, so node 0 speaks for all."""
    hops = [-(-min(node, size - node) // (k // 2)) for node in range(size)]
    around = [node for node in range(size) if hops[node] == 1]
    links = sum(hops[b - a] == 1 for a in around for b in around if a < b)
    return local_clustering(ratio(links), ratio(k)), ratio(sum(hops), size - 1)


def conclusion(recipe: Recipe, result: Result) -> str:
    length = (
        "no mean path length, as it is in pieces"
        if result.path_length is None
        else f"mean path length {result.path_length:=}"
    )
    return (
        f"The graph has {recipe.nodes} nodes and {plural(len(result.edges), 'edge')}, with clustering"
        f" {result.clustering:=} and {length}."
    )


def conventions(recipe: Recipe, result: Result) -> Conventions:
    if recipe.model == "watts-strogatz":
        yield "k", f"k is the degree, so a node starts with {recipe.k // 2} on each side. Some books call that half k."
    else:
        yield (
            "start",
            f"Growth starts from a star of m + 1 = {recipe.m + 1} nodes. Some books start from a complete graph.",
        )
    if recipe.rewirings is None and recipe.attachments is None:
        yield "seed", f"The random choices come from seed {recipe.seed}. Another seed may give another graph."
    yield (
        "clustering",
        "Clustering is the mean of the nodes' own coefficients, not the share of all triples that are closed.",
    )


def asks(recipe: Recipe, result: Result) -> Iterator[Ask]:
    if recipe.attachments:
        node, target = recipe.nodes - 1, min(recipe.attachments[-1])
        yield Ask(
            ("chance", node, target),
            f"When node {node} arrives, what is the chance that its first draw picks node {target}?",
            "Compare that node's degree with all the degrees at that moment.",
        )
    yield Ask(
        ("clustering", 0),
        "What is the clustering coefficient of node 0?",
        "List its neighbours, and see which pairs of them are linked.",
    )
    yield Ask("clustering", "What is the mean clustering coefficient?", "Find each node's coefficient first.")
    if result.path_length is not None:
        yield Ask("path-length", "What is the mean path length?", "Count the pairs of nodes at each distance.")


def draft(random: Random) -> Draft:
    task = "Find the clustering coefficients and the mean path length."
    if random.random() < 0.5:
        size = random.choice((7, 8))
        node = random.randrange(size)
        old, new = (node + random.randint(1, 2)) % size, (node + random.randint(3, size - 3)) % size
        statement = (
            f"Nodes 0 to {size - 1} form a ring, each linked to the two nearest on either side. The edge {node}–{old}"
            f" is then rewired to {node}–{new}. {task}"
        )
        return Draft(statement, {"nodes": size, "k": 4, "rewirings": [[node, old, new]]})
    chosen = [sorted(random.sample(range(node), 2)) for node in range(3, 6)]
    arrivals = listed([f"node {node} links to {a} and {b}" for node, (a, b) in enumerate(chosen, 3)], last="and then")
    statement = f"A graph grows by preferential attachment from the edges 0–1 and 0–2. In turn, {arrivals}. {task}"
    return Draft(statement, {"model": "barabasi-albert", "nodes": 6, "m": 2, "attachments": chosen})


MISTAKES: list[Mistake[Recipe]] = [
    Mistake(
        "neighbour-pairs-doubled",
        "That counts each pair of neighbours twice. With degree d there are d(d − 1)/2 pairs.",
        "find-clustering",
        swaps={local_clustering: lambda links, degree: links / (degree * (degree - 1))},
    ),
    Mistake(
        "divided-by-degree",
        "That divides by the number of neighbours. Divide by the number of pairs of them.",
        "find-clustering",
        swaps={local_clustering: lambda links, degree: links / degree},
    ),
    Mistake(
        "own-distance-counted",
        "That counts each node's distance of 0 to itself. Average over pairs of different nodes.",
        "find-path-length",
        swaps={mean_distance: lambda distances, size: 2 * distances / size**2},
    ),
    Mistake(
        "divided-by-edges",
        "That divides by the number of edges. The degrees add up to twice that.",
        "attach",
        swaps={chance: lambda degree, ends: degree / (ends // 2)},
    ),
]

ALGORITHM = Algorithm(
    title="Random graphs",
    summary=(
        "Makes a small world by rewiring a ring (Watts-Strogatz), or a graph with hubs by preferential attachment"
        " (Barabási-Albert), and measures it."
    ),
    formula="C(v) = links among neighbours/(d(d − 1)/2), P(v) = d(v)/Σd",
    terms={
        "clustering coefficient": "The share of the pairs of a node's neighbours that are linked.",
        "mean path length": "The shortest distance between two nodes, averaged over all pairs.",
        "small world": "A graph with high clustering and short paths.",
        "preferential attachment": "Picking a node with a chance in proportion to its degree.",
    },
    references=[
        "Watts and Strogatz, Collective dynamics of 'small-world' networks, Nature 393, 1998",
        "Barabási and Albert, Emergence of scaling in random networks, Science 286, 1999",
    ],
    examples={
        "small-world": {"nodes": 16, "k": 4, "p": 0.15, "seed": 1},
        "hubs": {"model": "barabasi-albert", "nodes": 10, "m": 2},
        "no-rewiring": {"nodes": 8, "k": 4, "p": 0},
        "cut-apart": {"nodes": 6, "k": 2, "rewirings": [[2, 3, 0], [5, 0, 3]]},
    },
    problem=Recipe,
    result=Result,
    work=random_graph,
    steps=[steps, More],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: bool(result.clustering)),
)
