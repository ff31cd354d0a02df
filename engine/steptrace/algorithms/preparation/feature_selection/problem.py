"""How features are to be chosen, and which were."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from steptrace import limits
from steptrace.algorithms.common.validation.problem import Judging
from steptrace.algorithms.common.validation.splits import HOW, Method, Plan
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.fields import NonNegative, Variance, between
from steptrace.inputs.labels import find
from steptrace.inputs.reading import Needs
from steptrace.inputs.table import Table
from steptrace.maths.number import Number
from steptrace.trace.step import Record


class Problem(Judging):
    data: Table
    method: Literal["variance", "forward", "backward"] | None = Field(
        None, description="By default, forward if there is a model, and else variance."
    )
    threshold: NonNegative | None = Field(
        None,
        description=(
            "The variance that a feature must exceed. In a search with no keep, the gain that an addition must exceed,"
            " or the loss that a removal may cost."
        ),
    )
    keep: Annotated[int, between(1, limits.COLUMNS)] | None = Field(None, description="How many features to keep.")
    split: Method = Field("k-fold", description=HOW)
    variance: Variance = Field("population", description="Whether a variance divides by n or by n − 1.")

    @model_validator(mode="after")
    def _imply_split(self) -> Self:
        return self.implying("split")

    @property
    def way(self) -> str:
        return self.method or ("variance" if self.model is None else "forward")

    @cached_property
    def dataset(self) -> Dataset:
        """With its features in the table's order, however `features` lists them."""
        data = self.table.dataset
        return data.having(sorted(data.features, key=lambda column: self.data.columns.index(column.name)))

    @cached_property
    def plan(self) -> Plan:
        return self.planned(self.split)

    def needs(self) -> Needs:
        """A filter by variance needs no target, so `features` may claim the last column too."""
        if self.way != "variance":
            return super().needs()
        columns = self.data.columns
        claimed = self.target is None and (len(columns) == 1 or find(columns[-1], self.features or ()) is not None)
        return Needs("numbers", None if claimed else "lenient")


class Result(Record):
    selected: list[str]
    order: list[str]
    """The features that a search added or removed, in turn."""
    score: Number | None
    variances: dict[str, Number] | None
