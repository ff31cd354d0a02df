from typing import Annotated, Literal

from pydantic import Field

from steptrace.algorithms.common.descent import Outcome
from steptrace.algorithms.common.optimisers import OptimiserSettings
from steptrace.algorithms.common.scaling import Scale
from steptrace.algorithms.regression.gradient_descent.grammar import LONGEST
from steptrace.inputs.fields import Flag, Iterations, Label, Num, Positive, Size
from steptrace.inputs.reading import Needs
from steptrace.inputs.tabular import TableProblem
from steptrace.maths.number import Number
from steptrace.trace.step import Record


class Problem(OptimiserSettings, TableProblem):
    function: Annotated[str, Field(max_length=LONGEST)] | None = Field(
        None, description='What to minimise, such as "x^2 + 3xy". Or give data, to fit a linear model.'
    )
    start: Annotated[dict[Label, Num], Field(max_length=101)] = Field(
        default_factory=dict,
        description="Each variable's first value. With data: intercept and the features, by default 0.",
    )
    learning_rate: Positive = Field(description="What multiplies the gradient in each update.")
    iterations: Iterations = Field(
        1,
        description=(
            "How many updates to make. A long function or a large table has a lower limit, which the refusal gives."
        ),
    )
    loss: Literal["mean-squared", "half-mean-squared", "squared", "half-squared"] = Field(
        "mean-squared", description="With data: Σe²/n, Σe²/(2n), Σe² or Σe²/2."
    )
    batch_size: Size | None = Field(None, description="With data: the rows in each update. By default, all.")
    fit_intercept: Flag = Field(True, description="With data: whether the model has a constant term.")
    scale: Scale = "none"

    def needs(self) -> Needs:
        return Needs(features="numbers", target="numbers")


class Result(Record):
    point: dict[str, Number]
    value: Number | None
    """None where the function has no value at the point."""
    outcome: Outcome
    updates: int
