from pydantic import Field

from steptrace.inputs.fields import Numbers
from steptrace.inputs.problem import Problem
from steptrace.maths.number import Number
from steptrace.trace.step import Record


class Predictions(Problem):
    actual: Numbers = Field(description="The true values.")
    predicted: Numbers = Field(description="What the model gave for each.")


class Result(Record):
    sse: Number
    mse: Number
    rmse: Number
    mae: Number
    r2: Number | None
