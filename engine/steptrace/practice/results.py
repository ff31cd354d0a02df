"""Paths into a result, such as result/posteriors/crowded."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from steptrace.maths.number import Number, inexact, number
from steptrace.maths.terms import identifier
from steptrace.practice.values import NONE, TIE
from steptrace.trace.step import Record

type Path = tuple[str, ...]


def path_of(id: str) -> Path | None:
    """None where the id is not a path."""
    first, *parts = id.split("/")
    return tuple(part.replace("~1", "/").replace("~0", "~") for part in parts) if first == "result" else None


def id_of(path: Path) -> str:
    return identifier(("result", *path))


def _with_numbers(plain: Any, source: Any) -> Any:
    if isinstance(source, Number):
        return source
    if isinstance(plain, list):
        parts = source if isinstance(source, Sequence) and len(source) == len(plain) else [None] * len(plain)
        return list(map(_with_numbers, plain, parts, strict=True))
    if not isinstance(plain, dict):
        return plain
    if plain.get("type") == "number" and "exact" in plain:
        return number(Fraction(plain["exact"])) if plain["exact"] else inexact(_float_of(plain))
    if isinstance(source, Mapping) and len(source) == len(plain):
        return dict(zip(plain, map(_with_numbers, plain.values(), source.values(), strict=True), strict=True))
    return {name: _with_numbers(part, getattr(source, name, None)) for name, part in plain.items()}


def _float_of(record: Mapping[str, Any]) -> float:
    return float(record.get("special", record["value"]) if record.get("special") != "undefined" else "nan")


def parts_of(node: Any) -> Mapping[str, Any]:
    if isinstance(node, list):
        return {str(place): part for place, part in enumerate(node)}
    return node if isinstance(node, dict) else {}


class Results:
    """A result in its JSON shape, holding the very Numbers that the algorithm found."""

    def __init__(self, result: Record) -> None:
        self.tree: dict[str, Any] = _with_numbers(result.facts(), result)

    def at(self, path: Path) -> Any:
        """Raises KeyError. All that lies inside an undefined value is undefined."""
        node: Any = self.tree
        for part in path:
            if node is None:
                return None
            in_list = isinstance(node, list) and part.isascii() and part.isdigit() and len(part) < 9
            if in_list and int(part) < len(node):
                node = node[int(part)]
            elif isinstance(node, dict):
                node = node[part]
            else:
                raise KeyError(part)
        if node is None and self.may_tie(path):
            return NONE if path == ("prediction",) and not self.tree["tied"] else TIE
        return node

    def may_tie(self, path: Path) -> bool:
        """Whether it is a predicted label: the main one, or one of several, as for each k."""
        if "tied" not in self.tree or len(path) != 2:
            return "tied" in self.tree and path == ("prediction",)
        several = self.tree.get(path[0])
        return isinstance(several, dict) and all(isinstance(each, str | None) for each in several.values())

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, Any]]:
        """Every value and list of values at or below a path."""
        waiting = [(path, self.at(path))]
        while waiting:
            path, node = waiting.pop()
            if askable(node):
                yield path, node
            waiting += [((*path, name), part) for name, part in reversed(list(parts_of(node).items()))]

    def nearest(self, path: Path) -> Iterator[str]:
        """The ids round the point where a path goes astray."""
        node: Any = self.tree
        for depth, part in enumerate(path):
            parts = parts_of(node)
            if part not in parts:
                yield from (id_of((*path[:depth], name, *path[depth + 1 :])) for name in list(parts)[:500])
                if not parts:
                    yield id_of(path[:depth])
                return
            node = parts[part]


def askable(node: Any) -> bool:
    return all(map(askable, node)) if isinstance(node, list) else not isinstance(node, dict)
