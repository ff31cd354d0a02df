"""What Bayesian networks and d-separation both ask of a directed graph."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from steptrace.algorithms.common.reach import reached_from
from steptrace.errors import InputError


def parents_first(parents: Mapping[str, Sequence[str]], field: str) -> list[str]:
    """The nodes in their own order if that will do. A cycle is refused."""
    place = {name: index for index, name in enumerate(parents)}
    if all(place[parent] < place[name] for name in parents for parent in parents[name]):
        return list(parents)
    try:
        return list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        cycle = error.args[1]
        shown = " → ".join(cycle if len(cycle) <= 12 else [*cycle[:10], "…", cycle[-1]])
        raise InputError(
            f"{shown} is a cycle, but in a Bayesian network no node can be its own ancestor", field
        ) from None


def ancestors(names: Iterable[str], parents: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """These nodes and all above them, each with the nearest of these nodes that it leads to."""
    return reached_from(names, parents.__getitem__)
