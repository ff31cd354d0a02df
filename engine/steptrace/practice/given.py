"""Any input as plain tables, so that a problem can be solved from the page alone."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from steptrace.inputs.labels import label_of
from steptrace.inputs.problem import Problem
from steptrace.inputs.table import TableData
from steptrace.inputs.tabular import PointsProblem
from steptrace.practice.records import GivenTable
from steptrace.practice.values import TRUTHS

_IN_FEATURES = ("queries", "means", "centres")
_PAIRED = (("actual", "predicted"), ("actual", "scores"), ("documents", "labels"))


def _text(value: Any, inner: bool = False) -> str:
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_text(part, True) for part in value) + "]"
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{name} = {_text(part, True)}" for name, part in value.items())
        return f"({pairs})" if inner else pairs
    return "?" if value is None else value if isinstance(value, str) else label_of(value)


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value)


def _is_plain(value: Any) -> bool:
    return not isinstance(value, list | tuple | Mapping)


def _is_matrix(value: Any) -> bool:
    rows = _is_list(value) and all(_is_list(row) and all(map(_is_plain, row)) for row in value)
    return rows and len(set(map(len, value))) == 1


def _is_line(value: Any) -> bool:
    """Whether it reads well in one cell."""
    parts = list(value.values()) if isinstance(value, Mapping) else [] if _is_plain(value) else value
    prose = not isinstance(value, Mapping) and any(isinstance(part, str) and " " in part for part in parts)
    return all(map(_is_plain, parts)) and not prose


def _table(title: str, columns: Any, rows: Any) -> GivenTable:
    return {"title": title, "columns": list(map(_text, columns)), "rows": [list(map(_text, row)) for row in rows]}


def _tables(title: str, value: Any) -> Iterator[GivenTable]:
    parts = dict(value) if isinstance(value, Mapping) else dict(enumerate(value, 1))
    if {"columns", "rows"} <= parts.keys():
        yield _table(title, parts["columns"], parts["rows"])
    elif _is_matrix(value):
        yield _table(title, (), value)
    elif all(isinstance(part, Mapping) and all(map(_is_line, part.values())) for part in parts.values()):
        columns = list(dict.fromkeys(name for part in parts.values() for name in part))
        rows = [[name, *(part.get(column, "") for column in columns)] for name, part in parts.items()]
        yield _table(title, ["", *columns], rows)
    else:
        if lines := [pair for pair in parts.items() if _is_line(pair[1])]:
            yield _table(title, (), lines)
        for name, part in parts.items():
            if not _is_line(part):
                yield from _tables(f"{title} {name}" if isinstance(name, int) else f"{title}: {name}", part)


def _probabilities(nodes: Sequence[Mapping[str, Any]]) -> Iterator[GivenTable]:
    """A Bayesian network's tables, with the values of the parents beside each row."""
    values = {node["name"]: node.get("values", TRUTHS) for node in nodes}
    for node in nodes:
        name, parents = node["name"], node.get("parents", [])
        heads = [f"{name} = {value}" for value in values[name]][: len(node["table"][0])]
        cases = product(*(values[parent] for parent in parents))
        rows = [[*case, *row] for case, row in zip(cases, node["table"], strict=True)]
        yield _table(f"P({name}{' | ' * bool(parents)}{', '.join(parents)})", [*parents, *heads], rows)


def _headed(name: str, matrix: Any, problem: Problem) -> GivenTable | None:
    """A matrix that goes with the data, under the names of its features or beside those of its rows."""
    if not isinstance(problem, PointsProblem) or problem.data is None:
        return None
    rows = problem.dataset
    if name in _IN_FEATURES and len(matrix[0]) == len(rows.features):
        return _table(
            name, ["", *(each.name for each in rows.features)], [[at, *row] for at, row in enumerate(matrix, 1)]
        )
    if name == "start" and len(matrix) == len(rows):
        return _table(name, (), [[own, *row] for own, row in zip(rows.names, matrix, strict=True)])
    return None


def _side_by_side(input: Mapping[str, Any]) -> Sequence[str]:
    """The fields that each hold one entry for every case."""
    for names in _PAIRED:
        lists: list[Any] = [input.get(name) for name in names]
        if all(_is_list(each) and all(map(_is_plain, each)) for each in lists) and len(set(map(len, lists))) == 1:
            return names
    return ()


def _data(data: TableData, problem: Problem) -> GivenTable:
    """Questions call rows by their names, so the table shows them."""
    names = problem.table.whole.names if isinstance(problem, PointsProblem) else range(1, len(data.rows) + 1)
    table = _table("data", data.columns, data.rows)
    if len(names) != len(data.rows) or tuple(map(str, names)) in zip(*table["rows"], strict=True):
        return table
    return _table("data", ["row", *data.columns], [[name, *row] for name, row in zip(names, data.rows, strict=True)])


def given_tables(input: Mapping[str, Any], problem: Problem) -> list[GivenTable]:
    tables: list[GivenTable] = []
    settings: list[tuple[str, Any]] = []
    names, paired = input.get("names") or input.get("labels") or (), _side_by_side(input)
    if paired:
        cases = enumerate(zip(*(input[name] for name in paired), strict=True), 1)
        tables.append(_table("data", ["", *paired], [[place, *case] for place, case in cases]))
    for name, value in input.items():
        title, read = name.replace("_", " "), getattr(problem, name, None)
        if name in ("wording", *paired) or value is None:
            continue
        if isinstance(read, TableData):
            tables.append(_data(read, problem) if name == "data" else _table(title, read.columns, read.rows))
        elif name == "edges" and value:
            ends = ["from", "to"] if getattr(problem, "directed", False) else ["between", "and"]
            weighted = any(len(edge) == 3 for edge in value)
            tables.append(_table(title, ends + ["weight"] * weighted, [[*edge, 1][: 2 + weighted] for edge in value]))
        elif name in ("distances", "matrix") and _is_matrix(value) and len(names) == len(value) == len(value[0]):
            tables.append(_table(title, ["", *names], [[own, *row] for own, row in zip(names, value, strict=True)]))
        elif (
            name == "nodes"
            and _is_list(value)
            and all(isinstance(node, Mapping) and _is_matrix(node.get("table")) for node in value)
        ):
            tables += _probabilities(value)
        elif _is_matrix(value) and (headed := _headed(name, value, problem)):
            tables.append(headed)
        elif name == "tree" or _is_line(value):
            settings.append((title, value))
        else:
            tables += _tables(title, value)
    return tables + ([_table("given", (), settings)] if settings else [])
