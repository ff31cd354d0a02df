from pydantic import Field

from steptrace.algorithms.regression._summary import Summary
from steptrace.inputs.fields import Numbers, Variance
from steptrace.inputs.problem import Problem
from steptrace.maths.number import Number
from steptrace.trace.step import Record


class Pairs(Problem):
    x: Numbers | None = Field(None, description="The first value of each pair.")
    y: Numbers | None = Field(None, description="The second value of each pair.")
    summary: Summary | None = Field(None, description="In place of x and y: their totals, or their spreads.")
    variance: Variance = Field("sample", description="Divide by n − 1 (sample) or by n (population).")


class Result(Record):
    covariance: Number | None
    """None for a summary that does not give n."""
    r: Number | None
