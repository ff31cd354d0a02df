"""The textbook, and graphs for examples and fresh problems."""

from collections.abc import Sequence
from random import Random

from steptrace.maths.words import listed

NEWMAN = "Newman, Networks, 2nd edition, Oxford University Press, 2018"


def pairs_of(text: str) -> list[list[str]]:
    """Edges between one-letter nodes: "AB BC"."""
    return [list(pair) for pair in text.split()]


def drafted_edges(random: Random, nodes: str, extra: int) -> list[list[str]]:
    """A connected graph: a random tree, and some more edges."""
    tree = [[random.choice(nodes[:place]), node] for place, node in enumerate(nodes) if place]
    spare = [[a, b] for a in nodes for b in nodes if a < b and [a, b] not in tree]
    return sorted(tree + random.sample(spare, extra))


def edges_said(edges: Sequence[Sequence[str]], link: str = "–") -> str:
    return listed([link.join(edge) for edge in edges], len(edges))
