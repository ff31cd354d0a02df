from pydantic import Field

from steptrace.inputs.fields import Numbers, Variance
from steptrace.inputs.problem import Problem
from steptrace.maths.number import Number
from steptrace.trace.step import Record


class Pairs(Problem):
    x: Numbers = Field(description="The first value of each pair.")
    y: Numbers = Field(description="The second value of each pair.")
    variance: Variance = Field("sample", description="Divide by n − 1 (sample) or by n (population).")


class Result(Record):
    covariance: Number
    r: Number | None
