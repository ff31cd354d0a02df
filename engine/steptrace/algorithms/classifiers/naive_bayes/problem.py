from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from steptrace import limits
from steptrace.inputs.fields import Fields, Flag, Label, NonNegative, Num, Size, Variance, default
from steptrace.inputs.tabular import Query, TableProblem
from steptrace.maths.number import Number
from steptrace.trace.step import Record

MOST_CLASSES = 100


def _yes_count(entry: Any) -> Any:
    return {"yes": entry} if type(entry) is int else entry


_Counts = Annotated[dict[str, Num], Field(min_length=1, max_length=limits.ROWS)]


class ClassCounts(Fields):
    total: Size = Field(description="How many rows the class has.")
    features: dict[str, Annotated[_Counts, BeforeValidator(_yes_count, json_schema_input_type=_Counts | int)]] = Field(
        max_length=limits.COLUMNS,
        description='For each feature, {value: count} or {mean, variance}. A bare count is that of "yes".',
    )


class Settings(Fields):
    alpha: NonNegative = default(0, "What is added to every count. 1 is Laplace smoothing.")
    smooth_priors: Flag = Field(False, description="Whether alpha is added to the class counts too.")
    values: dict[str, list[Label]] = Field(
        default_factory=dict, description="All the values that a feature can take, where the data does not show them."
    )
    variance: Variance = Field("sample", description="Whether a numeric feature's variance divides by n − 1 or by n.")


class Problem(Settings, TableProblem):
    counts: dict[str, ClassCounts] | None = Field(
        None, min_length=1, max_length=MOST_CLASSES, description="A summary of each class, in place of data."
    )
    query: Query | None = None


class Result(Record):
    prediction: str | None
    tied: tuple[str, ...]
    priors: dict[str, Number]
    likelihoods: dict[str, dict[str, Number]]
    scores: dict[str, Number]
    posteriors: dict[str, Number] | None
