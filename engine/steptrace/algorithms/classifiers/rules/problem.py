"""Rules as they are typed, and as they are applied."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from steptrace.algorithms.common.effort import spend
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset, Row
from steptrace.inputs.fields import Cell, Fields, Label
from steptrace.inputs.labels import find, require
from steptrace.inputs.reading import Needs
from steptrace.inputs.table import Table
from steptrace.inputs.tabular import Query, TableProblem
from steptrace.maths.formula import formula
from steptrace.maths.number import Number
from steptrace.maths.words import column_name, listed
from steptrace.trace.step import Context, Record

Op = Literal["=", "!=", "<", "<=", ">", ">=", "in"]
Value = Number | str
MOST_RULES, MOST_CLASSES, MOST_TESTS = 50, 100, 1_000_000
_SIGNS = {"!=": "≠", "<=": "≤", ">=": "≥"}
_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda cell, values: cell in values,
}


class GivenCondition(Fields):
    feature: Label | None = Field(None, description="The column to test.")
    op: Op = Field("=", description="The comparison.")
    value: Annotated[list[Cell], Field(max_length=100)] | Cell = Field(
        None, description="What to compare with: for in, a list."
    )


class GivenRule(GivenCondition):
    all: list[GivenCondition] | None = Field(
        None, min_length=1, max_length=10, description="Conditions that must all hold."
    )
    then: Label = Field(description="The class that the rule gives.")


class Settings(Fields):
    rules: list[GivenRule] | None = Field(
        None,
        min_length=1,
        max_length=MOST_RULES,
        description=(
            f"Tried in order, with up to {MOST_TESTS:,} comparisons over all the rows. Without them, the best rule on"
            f" one feature is learnt, for up to {MOST_CLASSES} classes, from the features with up to {MOST_RULES}"
            " categories."
        ),
    )
    default: Label | None = Field(None, description="The class where no rule matches.")


class Problem(Settings, TableProblem):
    data: Table
    queries: list[Query] = Field(
        default_factory=list, max_length=200, description="The rows to predict. By default, those with no target."
    )

    @property
    def tested(self) -> list[str]:
        return [each.feature for rule in self.rules or () for each in (rule, *(rule.all or ())) if each.feature]

    def needs(self) -> Needs:
        return Needs(used=self.tested or None)

    def _is_asked(self, column: str, count: int) -> bool:
        asked = (
            (
                find(column, query) is not None
                if isinstance(query, dict)
                else isinstance(query, list) and len(query) == count
            )
            for query in self.queries
        )
        return find(column, self.tested) is not None or any(asked)


@formula
def holds(cell: Value, op: str, value: Value | Sequence[Value]) -> bool:
    return _TESTS[op](cell, value)


class Condition(Record):
    feature: str
    op: Op
    value: Value | tuple[Value, ...]
    place: Context[int]

    def __str__(self) -> str:
        if isinstance(self.value, tuple):
            return f"{column_name(self.feature)} is {listed(self.value, last='or')}"
        return f"{column_name(self.feature)} {_SIGNS.get(self.op, self.op)} {self.value}"

    def keep(self, column: Column, rows: Sequence[int]) -> list[int]:
        """The rows that meet it. Each distinct cell is tested once."""
        cells = column.cells
        verdicts = {
            cell: holds(column.value(row), self.op, self.value)
            for cell, row in {cells[row]: row for row in rows}.items()
        }
        spend(3 * len(verdicts) + len(rows) / 5)
        return [row for row in rows if verdicts[cells[row]]]


class Rule(Record):
    """As in the input: one condition stands in the rule itself, and several under `all`."""

    feature: str | None
    op: Op | None
    value: Value | tuple[Value, ...] | None
    all: tuple[Condition, ...] | None
    then: str
    conditions: Context[Sequence[Condition]]

    @classmethod
    def of(cls, conditions: Sequence[Condition], then: str) -> Rule:
        if len(conditions) > 1:
            return cls(None, None, None, tuple(conditions), then, conditions)
        return cls(conditions[0].feature, conditions[0].op, conditions[0].value, None, then, conditions)

    def __str__(self) -> str:
        return f"if {listed(self.conditions, 4)} then {self.then}"


class Result(Record):
    rules: tuple[Rule, ...]
    default: str | None
    accuracy: Number
    predictions: tuple[str | None, ...]


@dataclass(frozen=True)
class RuleList:
    rules: Sequence[Rule]
    default: str | None

    def matching(self, row: Row) -> Iterator[int]:
        """The places of the rules that a row meets. A value that it lacks meets nothing."""
        for place, rule in enumerate(self.rules):
            if all(
                (cell := row[each.place]) is not None and holds(cell, each.op, each.value) for each in rule.conditions
            ):
                yield place

    def answer(self, row: Row) -> str | None:
        return next((self.rules[place].then for place in self.matching(row)), self.default)


def _condition(given: GivenCondition, data: Dataset, *at: str | int) -> Condition:
    if given.feature is None or given.value is None:
        raise InputError("a condition needs a feature and a value", *at)
    names = [column.name for column in data.features]
    place = names.index(require(given.feature, names, "feature", *at, "feature"))
    column = data.features[place]
    if not column.numeric and given.op[0] in "<>":
        raise InputError(
            f"{quoted(column.name)} holds categories such as {quoted(column.cells[0])}, which have no order. Use =, !="
            " or in",
            *at,
            "op",
        )
    if isinstance(given.value, list) != (given.op == "in") or given.value == []:
        raise InputError("in takes a list of values, and the other comparisons take one value", *at, "value")
    alone, cells = data.having([column]), given.value if given.op == "in" else [given.value]
    try:
        values = tuple([value for cell in cells for value in alone.read_row([cell], "value") if value is not None])
    except InputError as error:
        raise InputError(str(error), *at, "value") from None
    return Condition(column.name, given.op, values if given.op == "in" else values[0], place)


def read_rules(given: Sequence[GivenRule], data: Dataset) -> list[Rule]:
    rules = []
    for place, rule in enumerate(given):
        own = [_condition(rule, data, "rules", place)] if rule.all is None or rule.feature is not None else []
        own += [_condition(each, data, "rules", place, "all", i) for i, each in enumerate(rule.all or ())]
        rules.append(Rule.of(own, find(rule.then, data.classes) or rule.then))
    return rules
