"""The network, its tables, and any other table of probabilities."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

from steptrace.algorithms.common.graphs import GraphPicture
from steptrace.algorithms.reasoning.bayes_net.network import Variable, spelt, worlds
from steptrace.algorithms.reasoning.bayes_net.problem import Problem
from steptrace.inputs.graph import Edge, Graph
from steptrace.maths.names import Name
from steptrace.maths.number import ONE, Number
from steptrace.maths.terms import Key
from steptrace.maths.words import listed
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.table import MOST_COLUMNS, Table, first_of, row

MOST_LINES = 16
_MOST_ROWS = 32


def exactly(value: Number) -> str:
    """In full wherever that is short enough to read."""
    if value.rational and not value.decimal and value.d < 10**9:
        return f"{value.n}/{value.d}".removesuffix("/1")
    figure = value.figure(12)
    return "≈ " + value.figure(6).text if figure.rounded else figure.text


def table_of(
    name: str, title: str, columns: Sequence[str], rows: Iterable[Sequence[object]], size: int, most: int = _MOST_ROWS
) -> Table:
    """The first rows. Of too many columns, the first and the last stay."""

    def narrowed(cells: Sequence[object]) -> list[object]:
        texts = [exactly(each) if isinstance(each, Number) else each for each in cells]
        return texts if len(texts) <= MOST_COLUMNS else [*texts[: MOST_COLUMNS - 4], "…", *texts[-3:]]

    shown = [row(str(place), narrowed(cells)) for place, cells in enumerate(islice(rows, most))]
    said = (
        f"{title}, under the headings {listed(columns)}: "
        + listed([" ".join(each["cells"]) for each in shown], 4)
        + "."
    )
    return Table(name, title, said, narrowed(columns), shown, note=first_of(most, size))


def whole(table: Table, current: Sequence[str] = ()) -> Frame:
    return table.frame(table.description, current=current)


def own_table(variable: Variable) -> Frame:
    columns = [*(parent.name for parent in variable.parents), *(f"P({value})" for value in variable.values)]
    rows = (
        [*world.values(), *chances] for world, chances in zip(worlds(variable.parents), variable.table, strict=True)
    )
    return whole(table_of("table", f"P({variable.term()})", columns, rows, len(variable.table)))


class Scene:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.evidence = spelt(problem.observed)

    def asking(self, value: str | None = None, sign: str = " | ") -> str:
        """What goes inside P( ): "Rain=true | Wet=true"."""
        query = self.problem.asked
        own = "" if query is None else query.name if value is None else f"{query.name}={value}"
        return sign.join(filter(None, (own, self.evidence)))

    def joint(self, value: str) -> tuple[Key, Name]:
        """The id and label of the line for one of the problem's `cases`."""
        if not value:
            return "evidence", Name("P({})", self.evidence)
        return ("joint", value), Name("P({})", self.asking(value, ", "))

    @cached_property
    def network(self) -> GraphPicture:
        problem = self.problem
        links = [(parent.name, each.name) for each in problem.variables.values() for parent in each.parents]
        graph = Graph(
            tuple(problem.variables),
            tuple(Edge(*link, ONE, f"edge:{n}") for n, link in enumerate(links, 1)),
            True,
            False,
        )
        notes = {name: f"= {value}" for name, value in problem.observed.items()}
        return GraphPicture(
            graph, self._groups, title="The network", classes=("query", "evidence"), notes=notes, shape="downward"
        )

    @cached_property
    def _groups(self) -> dict[str, str]:
        query = self.problem.asked
        return ({query.name: "query"} if query else {}) | dict.fromkeys(self.problem.observed, "evidence")

    def frame(
        self, said: str, current: Iterable[str] = (), muted: Iterable[str] = (), values: dict[str, str] | None = None
    ) -> Frame:
        notes = {name: f"= {value}" for name, value in (values or {}).items()}
        return self.network.frame(said, current=current, muted=muted, groups=self._groups, notes=notes)
