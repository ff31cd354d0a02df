"""The input and the result of a search for outliers."""

from typing import Any, Literal

from pydantic import Field, model_validator

from steptrace.algorithms.common.choices import check_summary, implied
from steptrace.algorithms.preparation._sample import Quartiles
from steptrace.errors import InputError
from steptrace.inputs.fields import Num, Numbers, Positive, Variance
from steptrace.inputs.problem import Problem
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number, ratio
from steptrace.trace.step import Record


class Values(Problem):
    values: Numbers | None = Field(None, description="The numbers to check. A summary alone gives just the fences.")
    method: Literal["iqr", "z-score"] = Field(
        "iqr", description="Measure from the quartiles, or from the mean. Giving mean makes z-score the default."
    )
    quartiles: Quartiles = Field(
        "linear",
        description=(
            "Interpolate; take the medians of the halves, without or with the middle value; or go to position (n +"
            " 1)/4."
        ),
    )
    factor: Positive | None = Field(
        None, description="How far out the fences stand: by default 1.5 IQRs, or 3 standard deviations. At most 1,000."
    )
    variance: Variance = Field("population", description="Whether the variance divides by n or by n − 1.")
    q1: Num | None = Field(None, description="A given first quartile.")
    q3: Num | None = Field(None, description="A given third quartile.")
    mean: Num | None = Field(None, description="A given mean.")
    std: Positive | None = Field(None, description="A given standard deviation.")

    @model_validator(mode="before")
    @classmethod
    def _implied_method(cls, given: Any) -> Any:
        return implied(given, "method", {"mean": "z-score", "std": "z-score"})

    @property
    def reach(self) -> Number:
        return self.factor or (ratio(3, 2, True) if self.method == "iqr" else ratio(3))

    @property
    def summarised(self) -> bool:
        return self.q1 is not None or self.mean is not None

    def check(self) -> None:
        check_summary(self, ("q1", "q3"), self.method, "iqr")
        check_summary(self, ("mean", "std"), self.method, "z-score")
        if self.values is None and not self.summarised:
            raise InputError("values is missing: give values, q1 and q3, or mean and std", "values")
        if self.q1 is not None and self.q3 is not None and self.q3 < self.q1:
            raise InputError(f"q3 is {self.q3}, but cannot be below q1, which is {self.q1}", "q3")
        if self.reach > 1000:
            raise InputError(f"factor is {self.reach}, past the limit of 1,000", "factor")


class Result(Record):
    """The z-score method has no quartiles. Both lists keep the order of the input."""

    q1: Number | None
    q3: Number | None
    iqr: Number | None
    lower: Number
    upper: Number
    outliers: Vector
    capped: Vector
