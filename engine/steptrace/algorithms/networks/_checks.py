"""What the algorithms on networks ask of a graph before they start."""

from steptrace.errors import InputError
from steptrace.inputs.graph import Edge, Graph


def within(size: int, limit: int, what: str, field: str = "edges", advice: str = "") -> None:
    if size > limit:
        raise InputError(f"{what} is {size:,}, which is past the limit of {limit:,}{advice}", field)


def no_negative_weights(graph: Graph, why: str) -> None:
    for index, edge in enumerate(graph.edges if graph.weighted else ()):
        if edge.weight < 0:
            raise InputError(f"the weight is {edge.weight}, but must be 0 or more, because {why}", "edges", index, 2)


def ends(graph: Graph, edge: Edge) -> tuple[str, str]:
    """The same for an edge and its repeats."""
    source, target = edge[:2]
    return (source, target) if graph.directed or source < target else (target, source)


def repeats(graph: Graph) -> int:
    return len(graph.edges) - len({ends(graph, edge) for edge in graph.edges})
