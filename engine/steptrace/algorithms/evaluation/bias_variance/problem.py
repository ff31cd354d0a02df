from pydantic import Field

from steptrace.inputs.fields import NonNegative, NumberRows, Numbers, default
from steptrace.inputs.problem import Problem
from steptrace.maths.number import Number
from steptrace.trace.step import Record


class Models(Problem):
    predictions: NumberRows = Field(
        description="A row for each model, trained on its own sample, and a column for each point."
    )
    truth: Numbers = Field(description="The true value at each point, without noise.")
    noise: NonNegative = default(0, "The variance of the noise in an observed value.")


class Result(Record):
    bias_squared: Number
    variance: Number
    error: Number
