"""How features are to be chosen, and which were."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.common.validation.problem import Judging
from steptrace.algorithms.common.validation.splits import Method, Plan
from steptrace.inputs.fields import NonNegative, Variance, between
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
    split: Method = Field("k-fold", description="How the rows are split, to score a set of features.")
    variance: Variance = Field("population", description="Whether a variance divides by n or by n − 1.")

    @property
    def way(self) -> str:
        return self.method or ("variance" if self.model is None else "forward")

    @cached_property
    def plan(self) -> Plan:
        return self.planned(self.split)

    def needs(self) -> Needs:
        return Needs(features="numbers") if self.way == "variance" else super().needs()


class Result(Record):
    selected: list[str]
    order: list[str]
    """The features that a search added or removed, in turn."""
    score: Number | None
    variances: dict[str, Number] | None
