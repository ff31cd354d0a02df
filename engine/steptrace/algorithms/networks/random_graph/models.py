"""The two ways of making a graph. Both draw in the order that NetworkX does, so a seed gives the same graph."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.networks._checks import within
from steptrace.algorithms.networks._wording import More
from steptrace.algorithms.networks.random_graph.growth import Growth
from steptrace.algorithms.networks.random_graph.steps import Attach, Lattice, Rewire, Rewired, Star
from steptrace.errors import InputError
from steptrace.inputs.fields import Probability, Seed, between, default
from steptrace.inputs.problem import Problem
from steptrace.maths.number import ratio
from steptrace.trace.flow import Skipped, Steps, fold, section

MOST_NODES = 2_000
Node = Annotated[int, between(0, MOST_NODES - 1)]


class Recipe(Problem):
    model: Literal["watts-strogatz", "barabasi-albert"] = Field(
        "watts-strogatz", description="Whether to rewire a ring, or to grow by preferential attachment."
    )
    nodes: Annotated[int, between(2, MOST_NODES)] = Field(12, description="How many nodes. They are numbered from 0.")
    k: Annotated[int, between(2, MOST_NODES)] = Field(
        4,
        description=(
            f"For watts-strogatz: each node's degree in the ring, an even number. At most {limits.ROWS:,} edges."
        ),
    )
    p: Probability = default(0.2, "For watts-strogatz: the chance that an edge is rewired.")
    m: Annotated[int, between(1, MOST_NODES)] = Field(
        2, description=f"For barabasi-albert: the edges of each new node. At most {limits.ROWS:,} in all."
    )
    seed: Seed = Field(0, description="Where the random choices come from.")
    rewirings: list[tuple[Node, Node, Node]] | None = Field(
        None, max_length=limits.ROWS, description="In place of random choices: each is [node, old end, new end]."
    )
    attachments: list[Annotated[list[Node], Field(max_length=MOST_NODES)]] | None = Field(
        None, max_length=MOST_NODES, description="In place of random choices: the m nodes that each new node links to."
    )


def watts_strogatz(recipe: Recipe, growth: Growth) -> Steps[None]:
    size, k = recipe.nodes, recipe.k
    if recipe.attachments is not None:
        raise InputError("these belong to the model barabasi-albert", "attachments")
    if k % 2:
        raise InputError(f"k is {k}, but must be even: a node has k/2 neighbours on each side of the ring", "k")
    if k >= size:
        raise InputError(f"k is {k}, but must be below the number of nodes, {size}", "k")
    within(size * k // 2, limits.ROWS, "the number of edges, nodes × k/2,", "k")
    ring = [(node, (node + reach) % size) for reach in range(1, k // 2 + 1) for node in range(size)]
    for pair in ring:
        growth.add(*pair)
    yield Lattice(len(ring), k, growth)
    moves = _drawn_moves(recipe, ring, growth) if recipe.rewirings is None else _given_moves(recipe.rewirings, growth)
    chance = recipe.p if recipe.rewirings is None else None
    rewiring = fold(_rewire(moves, growth), _more_moves, first=6)
    yield from section(rewiring, lambda _: Rewired(growth.stage, len(ring), chance, growth))


def _drawn_moves(recipe: Recipe, ring: list[tuple[int, int]], growth: Growth) -> Iterator[tuple[int, int, int]]:
    random, size = Random(recipe.seed), recipe.nodes
    for node, old in ring:
        if random.random() < recipe.p.f:
            new, taken = random.randrange(size), growth.neighbours[node]
            if len(taken) == size - 1:
                random.randrange(size)  # NetworkX draws twice before it gives up on a node that is linked to all.
                continue
            while new == node or new in taken:
                new = random.randrange(size)
            yield node, old, new


def _given_moves(moves: list[tuple[int, int, int]], growth: Growth) -> Iterator[tuple[int, int, int]]:
    for index, (node, old, new) in enumerate(moves):
        if max(node, old, new) >= growth.size:
            raise InputError(f"the nodes are numbered from 0 to {growth.size - 1}", "rewirings", index)
        if old not in growth.neighbours[node]:
            raise InputError(f"there is no edge {node}–{old} to move", "rewirings", index)
        if new == node or new in growth.neighbours[node]:
            raise InputError(f"{node}–{new} would be a loop or a repeated edge", "rewirings", index)
        yield node, old, new


def _rewire(moves: Iterator[tuple[int, int, int]], growth: Growth) -> Steps[None]:
    for node, old, new in moves:
        growth.stage += 1
        shared = len(growth.neighbours[node] & growth.neighbours[old])
        growth.remove(node, old)
        growth.add(node, new)
        yield Rewire(str(node), str(old), str(new), shared, growth.stage, growth)


def _more_moves(run: Skipped) -> More:
    return More.of(
        run, "rewirings", "Each edge keeps one end, and moves the other to a node that it is not yet linked to."
    )


def barabasi_albert(recipe: Recipe, growth: Growth) -> Steps[None]:
    size, m = recipe.nodes, recipe.m
    if recipe.rewirings is not None:
        raise InputError("these belong to the model watts-strogatz", "rewirings")
    if m >= size:
        raise InputError(f"m is {m}, but must be below the number of nodes, {size}", "m")
    within(m * (size - m), limits.ROWS, "the number of edges, m × (nodes − m),", "m")
    if recipe.attachments is not None and len(recipe.attachments) != size - m - 1:
        raise InputError(
            f"it has length {len(recipe.attachments)}, but needs one list for each node after the starting star, which"
            f" makes {size - m - 1}",
            "attachments",
        )
    for leaf in range(1, m + 1):
        growth.add(0, leaf)
    yield Star(m, growth)
    yield from fold(_attach(recipe, growth), _more_nodes, first=4)


def _attach(recipe: Recipe, growth: Growth) -> Steps[None]:
    random, m = Random(recipe.seed), recipe.m
    tickets = [0] * m + list(range(1, m + 1))  # One for each end of each edge.
    for index, node in enumerate(range(m + 1, recipe.nodes)):
        targets: set[int] = set()
        if recipe.attachments is not None:
            targets.update(given := recipe.attachments[index])
            if not len(given) == len(targets) == m or max(targets) >= node:
                raise InputError(
                    f"node {node} needs {m} of the nodes 0 to {node - 1}, all different", "attachments", index
                )
        while len(targets) < m:
            targets.add(random.choice(tickets))
        degrees = {str(target): ratio(len(growth.neighbours[target])) for target in sorted(targets)}
        growth.stage += 1
        growth.born[node] = growth.stage
        for target in sorted(targets):
            growth.add(node, target)
        yield Attach(str(node), tuple(degrees), degrees, len(tickets), growth.stage, growth)
        tickets += [*targets, *[node] * m]


def _more_nodes(run: Skipped) -> More:
    return More.of(
        run,
        "nodes",
        f"Nodes {run.first.node} to {run.last.node} join in the same way. Each link that a node wins raises its chance"
        " of winning the next.",
    )
