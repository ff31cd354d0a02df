"""Inputs that hold a table: `data`, `target`, `features`, `id` and `categorical`."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field

from steptrace import limits
from steptrace.errors import InputError
from steptrace.inputs.dataset import Dataset, Row
from steptrace.inputs.fields import Cell, Label
from steptrace.inputs.labels import find, require
from steptrace.inputs.problem import Conventions, Problem
from steptrace.inputs.reading import Needs, Reading, read
from steptrace.inputs.table import Table

_Row = dict[str, Cell] | Annotated[list[Cell], Field(max_length=limits.COLUMNS)] | str


def _listed(query: Any) -> Any:
    """A bare number is the value of the only feature."""
    return [query] if type(query) in (int, float) else query


Query = Annotated[
    _Row,
    BeforeValidator(_listed, json_schema_input_type=_Row | float),
    Field(description="One row: {feature: value}, a list in feature order, or the name of a row of the table."),
]


class PointsProblem(Problem):
    """A table with no target. Where `data` must be given, declare it again as `data: Table`."""

    data: Table | None = Field(None, description="The table: columns and rows, or a list of records.")
    features: list[Label] | None = Field(
        None, min_length=1, description="The columns to use. By default, all but the target and the id."
    )
    id: Label | None = Field(None, description="The column that names the rows.")
    categorical: list[Label] = Field(default_factory=list, description="Numeric columns that are really categories.")

    def needs(self) -> Needs:
        """Override it where the algorithm takes categories, or keeps missing cells."""
        return Needs(features="numbers", target=None)

    def _is_asked(self, column: str, count: int) -> bool:
        query = getattr(self, "query", None)
        if isinstance(query, Mapping):
            return find(column, query) is not None
        return isinstance(query, list) and len(query) == count

    @cached_property
    def table(self) -> Reading:
        if self.data is None:
            raise InputError("data is missing: this needs a table", "data")
        target = getattr(self, "target", None)
        reading = read(self.data, self.needs(), target, self.features, self.id, self.categorical, self._is_asked)
        for name in self.wording.names if self.wording else ():
            if name not in self.data.columns:
                known = require(name, self.data.columns, "column", "wording", "names", name)
                raise InputError(f"write the column's name as the table does: {known}", "wording", "names", name)
        return reading

    @property
    def dataset(self) -> Dataset:
        return self.table.dataset

    def row_of(self, query: Query, *at: str | int, partial: bool = False) -> Row:
        if isinstance(query, str):
            whole = self.table.whole
            index = whole.index(query, *at)
            query = [column.cells[index] for column in whole.features]
        return self.dataset.read_row(query, *at, partial=partial)

    def but(self, **changes: Any) -> Self:
        changed = super().but(**changes)
        same_table = changes.keys().isdisjoint(("data", "target", "features", "id", "categorical", "query"))
        if "table" in self.__dict__ and same_table and changed.needs() == self.needs():
            changed.__dict__["table"] = self.table
        return changed

    def reading(self) -> Conventions:
        if self.data is not None:
            yield from self.table.conventions(takes_query="query" in type(self).model_fields)


class TableProblem(PointsProblem):
    """A table with a target."""

    target: Label | None = Field(None, description="The column to predict. By default, the last.")

    def needs(self) -> Needs:
        return Needs()

    def asked(self, query: Query | None, *, partial: bool = False) -> Row:
        """The query, or without one the first row that has no target."""
        if query is None:
            if not self.table.unlabelled:
                raise InputError("query is missing: give the row to predict", "query")
            query = self.table.whole.names[self.table.unlabelled[0]]
        return self.row_of(query, "query", partial=partial)
