"""The input and the result of imputation."""

from functools import cached_property
from typing import Literal

from pydantic import Field

from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column
from steptrace.inputs.fields import Label
from steptrace.inputs.labels import find, require
from steptrace.inputs.reading import Needs, Reading
from steptrace.inputs.table import Table
from steptrace.inputs.tabular import PointsProblem
from steptrace.maths.number import Number
from steptrace.maths.words import listed
from steptrace.trace.step import Record


class Problem(PointsProblem):
    data: Table
    column: Label | None = Field(
        None,
        description="The column to fill. By default, the only one with missing cells, or for drop all that have any.",
    )
    method: Literal["mean", "median", "mode", "regression", "drop"] = Field(
        "mean",
        description=(
            "What fills a gap. Regression predicts it from the other numeric features, with up to 100 coefficients."
        ),
    )
    by: Label | None = Field(None, description="A column of groups. A gap is then filled from its own group alone.")

    def needs(self) -> Needs:
        return Needs(features="either", target=None, keep_missing=True)

    def _is_asked(self, column: str, count: int) -> bool:
        return find(column, [name for name in (self.column, self.by) if name is not None]) is not None

    @cached_property
    def table(self) -> Reading:
        """`column` and `by` are read even where `features` leaves them out."""
        for field, name in (("column", self.column), ("by", self.by)):
            if name is not None:
                known = require(name, self.data.columns, "column", field)
                if self.features is not None and find(known, self.features) is None:
                    return self.but(features=[*self.features, known]).table
        return super().table

    def _feature(self, name: str, field: str) -> Column:
        features = {column.name: column for column in self.dataset.features}
        if (known := find(name, features)) is None:
            raise InputError(f"{quoted(name)} names the rows, so it cannot be {field} too", field)
        return features[known]

    @cached_property
    def groups(self) -> Column | None:
        return None if self.by is None else self._feature(self.by, "by")

    @cached_property
    def searched(self) -> list[Column]:
        """The columns in which a gap counts: the one that was named, else those that have any, else all."""
        if self.column is not None:
            return [self._feature(self.column, "column")]
        features = self.dataset.features
        others = [each for each in features if each is not self.groups] or list(features)
        return [each for each in others if None in each.cells] or others

    @cached_property
    def gaps(self) -> list[int]:
        return sorted({row for each in self.searched for row, cell in enumerate(each.cells) if cell is None})

    @property
    def gappy(self) -> Column:
        """The column to fill."""
        return self.searched[0]

    @property
    def predictors(self) -> list[Column]:
        return [each for each in self.dataset.features if each.numeric and each not in (self.gappy, self.groups)]

    def check(self) -> None:
        column = self.gappy
        if not self.gaps:
            return
        if column is self.groups:
            raise InputError(f"{quoted(column.name)} is the column to fill, so it cannot give the groups too", "by")
        if self.method == "drop":
            return
        if len(self.searched) > 1:
            names = listed([quoted(each.name) for each in self.searched])
            raise InputError(f"column is missing, and {names} have missing cells: say which to fill", "column")
        if all(cell is None for cell in column.cells):
            raise InputError(f"column {quoted(column.name)} is empty, so there is nothing to fill it from", "column")
        if self.method != "mode" and not column.numeric:
            raise InputError(
                f'column {quoted(column.name)} holds categories, but the {self.method} needs numbers. Use "method":'
                ' "mode"',
                "method",
            )
        if self.method == "regression" and not self.predictors:
            raise InputError(f"regression needs another numeric column to predict {quoted(column.name)} from", "method")


class Result(Record):
    filled: dict[str, str | Number | None]
    """Null for a gap that there is nothing to fill from."""
    dropped: tuple[str, ...]
