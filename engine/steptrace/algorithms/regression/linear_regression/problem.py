from pydantic import Field

from steptrace.algorithms.regression._problem import Fit, LinearProblem
from steptrace.algorithms.regression._summary import Summary
from steptrace.maths.number import Number
from steptrace.trace.step import Context, Record


class Problem(LinearProblem):
    summary: Summary | None = Field(None, description="In place of a table: the totals, or the means and spreads.")


class Result(Record):
    intercept: Number
    coefficients: tuple[Number, ...]
    objective: Number | None
    """None, as are the next three and `bic`, where a summary does not settle it."""
    sse: Number | None
    mse: Number | None
    r2: Number | None
    prediction: Number | None
    bic: Number | None
    fit: Context[Fit | None]
    """Only from a table."""
