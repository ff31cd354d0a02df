"""The labels that a problem holds, for options that nobody has declared and for reading answers."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from steptrace.inputs.labels import label_of


def _pools(node: Any) -> Iterator[list[Any]]:
    """The lists in an input that a label may be drawn from: columns, nodes, names."""
    if isinstance(node, dict):
        if isinstance(edges := node.get("edges"), list) and all(isinstance(edge, list) for edge in edges):
            yield [end for edge in edges for end in edge[:2]]
        for part in node.values():
            yield from _pools(part)
        if "rows" in node and isinstance(node["rows"], list):
            yield list(range(1, len(node["rows"]) + 1))
        elif any(not isinstance(part, str | bool | None) for part in node.values()):
            yield list(node)
    elif isinstance(node, list) and node:
        if all(isinstance(row, list) for row in node):
            yield from map(list, reversed(list(zip(*node, strict=False))))
        elif any(isinstance(part, dict) for part in node):
            for part in node:
                yield from _pools(part)
        else:
            yield node


def _labels(pool: list[Any]) -> list[str]:
    found = []
    for cell in pool:
        with suppress(ValueError):
            found.append(label_of(cell))
    return list(dict.fromkeys(found))


def pools_of(input: Mapping[str, Any]) -> list[list[str]]:
    """The names of the input's own fields are not labels."""
    parts = [{"edges": part} if name == "edges" else part for name, part in input.items()]
    return [labels for part in parts for pool in _pools(part) if (labels := _labels(pool)) != ["edges"]]
