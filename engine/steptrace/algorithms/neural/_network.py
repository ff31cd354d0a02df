"""A layered network, drawn."""

from collections.abc import Callable, Sequence

from steptrace.maths.words import listed
from steptrace.trace.views import layouts
from steptrace.trace.views.diagram import Diagram, edge, node

MOST_UNITS = 6
MOST_LAYERS = 7


def unit_id(layer: int, unit: int) -> str:
    """Layer 0 is the input, and units count from 0."""
    return f"unit:{layer}:{unit}"


def link_id(layer: int, unit: int, source: int) -> str:
    """The weight into `unit` of `layer`."""
    return f"weight:{layer}:{unit}:{source}"


def drawn_units(size: int) -> range:
    """A large layer shows its first units, and then one node for all the others."""
    return range(size if size <= MOST_UNITS else MOST_UNITS - 1)


def drawn_links(sizes: Sequence[int], layer: int) -> list[tuple[int, int]]:
    """The unit and the source of each weight of a layer that the picture holds."""
    if layer >= MOST_LAYERS:
        return []
    return [(unit, source) for unit in drawn_units(sizes[layer]) for source in drawn_units(sizes[layer - 1])]


def unit_ids(sizes: Sequence[int], layer: int) -> list[str]:
    return [unit_id(layer, unit) for unit in drawn_units(sizes[layer])] if layer < MOST_LAYERS else []


def link_ids(sizes: Sequence[int], layer: int) -> list[str]:
    return [link_id(layer, *link) for link in drawn_links(sizes, layer)]


def network(sizes: Sequence[int], unit_label: Callable[[int, int], str]) -> Diagram:
    groups, nodes = [], []
    for layer, size in enumerate(sizes[:MOST_LAYERS]):
        own = [node(unit_id(layer, unit), unit_label(layer, unit)) for unit in drawn_units(size)]
        if len(own) < size:
            own.append(node(f"others:{layer}", f"+{size - len(own)}", "box", role="muted"))
        groups.append([each["id"] for each in own])
        nodes += own
    edges = [
        edge(link_id(layer, unit, source), unit_id(layer - 1, source), unit_id(layer, unit))
        for layer in range(1, len(groups))
        for unit, source in drawn_links(sizes, layer)
    ]
    said = f"Layers of {listed(sizes, 10)} units, from left to right, with each unit joined to all of the next layer."
    title = "The network" if len(sizes) <= MOST_LAYERS else f"The first {MOST_LAYERS} layers"
    return Diagram("network", title, said, nodes, edges, layouts.layers(groups))
