import math
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationInfo

from steptrace import limits
from steptrace.algorithms.reasoning._acyclic import ancestors, parents_first
from steptrace.algorithms.reasoning.bayes_net.network import Variable, World, spelt, worlds
from steptrace.errors import InputError, quoted
from steptrace.inputs import problem
from steptrace.inputs.fields import Fields, Iterations, Label, Probability, Seed
from steptrace.inputs.labels import key_of, require
from steptrace.maths.functions import total
from steptrace.maths.number import Number
from steptrace.maths.words import listed, plural
from steptrace.trace.step import Record

MOST_NODES = 200
MOST_ENTRIES = 50_000
MOST_WORK = 500_000
"""Table entries looked up in one run."""
_ROUNDING = 1e-6
_Names = Annotated[list[Label], Field(max_length=MOST_NODES)]
_Values = Annotated[dict[Label, Label], Field(max_length=MOST_NODES)]


def _as_rows(table: Any, node: ValidationInfo) -> Any:
    """A flat list is the one row of a node with no parents, and otherwise the column that textbooks print."""
    if type(table) in (int, float, str):
        return [[table]]
    if not isinstance(table, list) or not table or isinstance(table[0], list | tuple):
        return table
    return [[entry] for entry in table] if node.data.get("parents") else [table]


class Node(Fields):
    name: Label = Field(description="The variable.")
    parents: _Names = Field([], description="The variables that it depends on directly.")
    values: list[Label] = Field(["true", "false"], min_length=1, max_length=50, description="What it can be.")
    table: Annotated[
        list[Annotated[list[Probability], Field(max_length=50)]],
        Field(max_length=limits.ROWS),
        BeforeValidator(_as_rows),
    ] = Field(
        description=(
            "A row of probabilities for each combination of the parents' values, the last parent changing fastest. With"
            " two values, the second probability may be left out, and the first ones given as a flat list, or alone if"
            " there are no parents."
        )
    )


def _distinct(labels: list[str], what: str, *at: str | int) -> None:
    for place, label in enumerate(labels):
        if label in labels[:place]:
            raise InputError(f"{quoted(label)} is listed twice among {what}", *at, place)


def _variable(node: Node, parents: tuple[Variable, ...], place: int) -> Variable:
    name, at = quoted(node.name), ("nodes", place, "table")
    if "" in node.values:
        raise InputError(f"a value of {name} is empty", "nodes", place, "values")
    _distinct(node.values, f"the values of {name}", "nodes", place, "values")
    needed = math.prod(len(parent.values) for parent in parents)
    if len(node.table) != needed:
        why = f"one for each combination of {listed(node.parents)}" if parents else "as it has no parents"
        raise InputError(f"the table of {name} has {plural(len(node.table), 'row')}, but needs {needed:,}, {why}", *at)
    rows = [[row[0], 1 - row[0]] if len(row) == 1 and len(node.values) == 2 else row for row in node.table]
    for index, (row, world) in enumerate(zip(rows, worlds(parents), strict=True)):
        if len(row) != len(node.values):
            fault = f"has length {len(row)}, but its values are {listed(node.values)}"
        elif abs((whole := total(row)).f - 1) > _ROUNDING:
            fault = f"adds up to {whole.in_decimals(7).text}, but must add up to 1"
            fault += '. If it was rounded, write fractions such as "1/3"' * (abs(whole.f - 1) < 0.021)
        else:
            continue
        raise InputError(
            f"row {index + 1} of the table of {name}{f' ({spelt(world)})' * bool(world)} {fault}", *at, index
        )
    return Variable(node.name, tuple(node.values), parents, rows)


def _value(variable: Variable, value: str, *at: str | int) -> str:
    """T, yes and 1 will do for true."""
    if variable.values == ("true", "false"):
        value = {"t": "true", "yes": "true", "1": "true", "f": "false", "no": "false", "0": "false"}.get(
            key_of(value), value
        )
    return require(value, variable.values, f"value of {variable.name} called", *at)


def _few_enough(nodes: Any) -> Any:
    tables = [node.get("table") for node in nodes if isinstance(node, dict)] if isinstance(nodes, list) else []
    if (
        sum(len(row) for table in tables if isinstance(table, list) for row in table if isinstance(row, list))
        > MOST_ENTRIES
    ):
        raise ValueError(f"the tables are past the limit of {MOST_ENTRIES:,} probabilities")
    return nodes


class Problem(problem.Problem):
    nodes: Annotated[list[Node], Field(min_length=1, max_length=MOST_NODES), BeforeValidator(_few_enough)] = Field(
        description="The variables, with their tables."
    )
    query: Label | None = Field(
        None, description="The variable asked about. Without it, only the probability of the evidence is found."
    )
    evidence: _Values = Field({}, description="What has been observed: {variable: value}.")
    method: Literal["elimination", "enumeration", "rejection", "likelihood-weighting", "gibbs"] = Field(
        "elimination", description="The first two are exact, and the others sample."
    )
    order: _Names | None = Field(
        None, description="The order in which variables are eliminated or, for gibbs, resampled."
    )
    samples: Iterations | Annotated[list[_Values | _Names], Field(min_length=1, max_length=limits.ROWS)] = Field(
        1000,
        description=(
            "How many to draw, or the samples themselves: each {variable: value}, or a list in the order of nodes."
        ),
    )
    seed: Seed = Field(0, description="Seeds the draws.")

    @property
    def sampled(self) -> bool:
        return self.method not in ("elimination", "enumeration")

    @property
    def may_stick(self) -> bool:
        """Whether a 0 in a table could keep a Gibbs chain from some states."""
        return self.method == "gibbs" and not all(all(row) for one in self.variables.values() for row in one.table)

    @cached_property
    def variables(self) -> dict[str, Variable]:
        """Parents come before their children."""
        names = [node.name for node in self.nodes]
        _distinct(names, "the nodes", "nodes")
        parents = {}
        for place, node in enumerate(self.nodes):
            parents[node.name] = [
                require(name, names, "node", "nodes", place, "parents", n) for n, name in enumerate(node.parents)
            ]
            _distinct(parents[node.name], f"the parents of {quoted(node.name)}", "nodes", place, "parents")
        found: dict[str, Variable] = {}
        for name in parents_first(parents, "nodes"):
            place = names.index(name)
            found[name] = _variable(self.nodes[place], tuple(found[parent] for parent in parents[name]), place)
        return found

    def variable(self, name: str, *at: str | int) -> Variable:
        return self.variables.get(name) or self.variables[require(name, list(self.variables), "node", *at)]

    def _world(self, given: World, *at: str | int) -> dict[str, str]:
        world: dict[str, str] = {}
        for name, value in given.items():
            variable = self.variable(name, *at, name)
            if variable.name in world:
                raise InputError(f"{quoted(variable.name)} is given twice", *at, name)
            world[variable.name] = _value(variable, value, *at, name)
        return world

    @cached_property
    def observed(self) -> dict[str, str]:
        return self._world(self.evidence, "evidence")

    @cached_property
    def asked(self) -> Variable | None:
        return None if self.query is None else self.variable(self.query, "query")

    @cached_property
    def ordered(self) -> list[Variable]:
        _distinct(self.order or [], "the variables in order", "order")
        return list(dict.fromkeys(self.variable(name, "order", place) for place, name in enumerate(self.order or ())))

    @cached_property
    def relevant(self) -> list[Variable]:
        """The query, the evidence and their ancestors. Every other variable sums out to 1."""
        parents = {name: [parent.name for parent in each.parents] for name, each in self.variables.items()}
        kept = ancestors([*self.observed, *([self.asked.name] if self.asked else [])], parents)
        return [each for name, each in self.variables.items() if name in kept]

    @cached_property
    def hidden(self) -> list[Variable]:
        return [each for each in self.relevant if each is not self.asked and each.name not in self.observed]

    def cases(self) -> dict[str, dict[str, str]]:
        """Each value of the query, as a world. With no query left open, there is one empty case under the key ""."""
        query = self.asked
        if query is None or query.name in self.observed:
            return {"": {}}
        return {value: {query.name: value} for value in query.values}

    def given_sample(self, place: int, sample: dict[str, str] | list[str]) -> dict[str, str]:
        if isinstance(sample, list):
            if len(sample) != len(self.nodes):
                raise InputError(
                    f"sample {place + 1} has length {len(sample)}, but nodes has length {len(self.nodes)}",
                    "samples",
                    place,
                )
            sample = {node.name: value for node, value in zip(self.nodes, sample, strict=True)}
        world = self._world(sample, "samples", place)
        fixed = {} if self.method == "rejection" else self.observed
        if clash := [name for name, value in fixed.items() if world.setdefault(name, value) != value]:
            raise InputError(
                f"sample {place + 1} disagrees with the evidence on {listed(clash)}, which {self.method} holds fixed",
                "samples",
                place,
            )
        weighed = (
            [self.variables[name].parents for name in self.observed] if self.method == "likelihood-weighting" else []
        )
        needed = [
            *self.observed,
            *(parent.name for parents in weighed for parent in parents),
            *([self.asked.name] if self.asked else []),
        ]
        if missing := [name for name in dict.fromkeys(needed) if name not in world]:
            raise InputError(f"sample {place + 1} has no value for {listed(missing)}", "samples", place)
        return world


class Result(Record):
    posterior: dict[str, Number] | None
    """An estimate, if the method samples. Null with no query, or where no sample counts."""
    evidence_probability: Number | None
    """Rejection and likelihood weighting estimate it. Gibbs sampling cannot, so there it is exact."""
    parameters: int
    exact_posterior: dict[str, Number] | None
    """Null also where a network that is sampled is too large to work exactly."""
    exact_evidence_probability: Number | None
