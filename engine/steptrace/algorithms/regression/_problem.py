"""The input and the result that least squares, ridge and lasso share."""

from typing import Annotated, Literal

from pydantic import Field

from steptrace.algorithms.common.scaling import Scale
from steptrace.inputs.dataset import Row
from steptrace.inputs.fields import Fields, Flag, Num, between
from steptrace.inputs.reading import Needs
from steptrace.inputs.tabular import Query, TableProblem
from steptrace.maths.number import Number
from steptrace.trace.step import Record

MOST_COEFFICIENTS = 100


class Shape(Fields):
    degree: Annotated[int, between(1, 20)] = Field(
        1,
        description=(
            f"The highest power of each feature. The model may have {MOST_COEFFICIENTS} terms, each below 1e100 in"
            " size, and fewer where the cells have many digits."
        ),
    )
    interactions: Flag = Field(False, description="Adds the product of each pair of features, after the powers.")
    fit_intercept: Flag = Field(True, description="Whether the model has a constant term.")
    scale: Scale = "none"


class LinearProblem(Shape, TableProblem):
    query: Query | None = None
    coefficients: Annotated[list[Num], Field(min_length=1, max_length=MOST_COEFFICIENTS)] | None = Field(
        None, description="A model to score, in place of fitting one: its coefficients, without the intercept."
    )
    intercept: Num | None = Field(None, description="The intercept of the given model. By default, 0.")
    loss: Literal["squared", "absolute"] = Field("squared", description="How a given model's residuals are added up.")

    def needs(self) -> Needs:
        return Needs(features="numbers", target="numbers")

    def point(self) -> Row | None:
        """The query, or else the first row with no target."""
        return self.asked(self.query) if self.query is not None or self.table.unlabelled else None


class Fit(Record):
    intercept: Number
    coefficients: tuple[Number, ...]
    objective: Number
    sse: Number
    mse: Number
    r2: Number | None
    prediction: Number | None
