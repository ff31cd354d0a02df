"""The code, the variables, and which names lead to one object."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from steptrace.maths.words import listed
from steptrace.scripts.history import History
from steptrace.scripts.snapshots import State, Variable
from steptrace.scripts.source import Source
from steptrace.trace.views import layouts
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.table import MOST_ROWS, Table, row

_WINDOW = 40
_DEFINITIONS = ("module", "function", "type", "builtin_function_or_method")


def key_of(variable: Variable) -> tuple[str, str]:
    return variable["scope"], variable["name"]


def sharers(state: State, variable: Variable) -> list[str]:
    """The other ways to the same object."""
    name = variable["name"]
    if not variable["scope"] and any(each["name"] == name and each["scope"] for each in state["variables"]):
        name = f"global {name}"
    return [path for paths in state["shared"] if name in paths for path in paths if path != name]


class Scene:
    def __init__(self, source: Source, history: History) -> None:
        self.source, self.history = source, history
        self._diagrams: dict[str, Diagram] = {}

    @cached_property
    def _code(self) -> Table:
        rows = [row(str(number), [number, line.expandtabs(4)]) for number, line in enumerate(self.source.lines, 1)]
        return Table("code", "The script", "The script, with its lines numbered.", (), rows, style="code")

    @cached_property
    def _variables(self) -> Table:
        return Table(
            "variables", "Variables", "The variables and their values.", ["name", "value", "same object as"], []
        )

    def code(self, line: int, failed: bool = False) -> Frame:
        count = len(self.source.lines)
        ids = [str(number) for number in self.source.span(line) if 1 <= number <= count]
        first = max(1, min(line - _WINDOW // 2, count - _WINDOW + 1))
        window = [str(number) for number in range(first, first + _WINDOW)] if count > _WINDOW else None
        return self._code.frame(
            f"Line {line}: {self.source.code(line)}",
            current=() if failed else ids,
            rejected=ids if failed else (),
            rows=window,
        )

    def _sharing(self, state: State) -> Frame:
        """Steps that show the same names and objects use one diagram."""
        known = {each["name"]: each for each in reversed(state["variables"])}
        known |= {f"global {each['name']}": each for each in state["variables"] if not each["scope"]}
        groups = [
            (paths, next((known[path]["text"] for path in paths if path in known), "one object"))
            for paths in state["shared"][:4]
        ]
        said = " ".join(f"{listed(paths)} lead to {text}." for paths, text in groups)
        if said not in self._diagrams:
            links = [
                (f"name:{n}:{m}", path, f"object:{n}")
                for n, (paths, _) in enumerate(groups)
                for m, path in enumerate(paths)
            ]
            names = [node(id, path) for id, path, _ in links]
            objects = [node(f"object:{n}", text, "box") for n, (_, text) in enumerate(groups)]
            edges = [edge(f"to:{id}", id, target, directed=True) for id, _, target in links]
            layout = layouts.layers([[each["id"] for each in column] for column in (names, objects)])
            self._diagrams[said] = Diagram("sharing", "One object, several names", said, names + objects, edges, layout)
        return self._diagrams[said].frame(said)

    def variables(self, state: State, changed: Sequence[Variable] = ()) -> Iterator[Frame]:
        keys = set(map(key_of, changed))
        shown = [each for each in state["variables"] if each["type"] not in _DEFINITIONS or each["scope"]]
        if len(shown) > MOST_ROWS:
            shown = sorted(shown, key=lambda each: key_of(each) not in keys)[:MOST_ROWS]
        rows = []
        for place, each in enumerate(shown):
            name = each["name"] + f" (in {each['scope']})" * (each["scope"] not in ("", "default"))
            rows.append(row(f"variable:{place}", [name, each["text"], ", ".join(sharers(state, each))]))
        if rows:
            said = "; ".join(f"{each['name']} = {each['text']}" for each in shown)
            yield self._variables.frame(
                said, add=rows, current=[r["id"] for r, each in zip(rows, shown, strict=True) if key_of(each) in keys]
            )
        if state["shared"]:
            yield self._sharing(state)
