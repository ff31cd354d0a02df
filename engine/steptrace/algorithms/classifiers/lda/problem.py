from typing import Annotated, Literal

from pydantic import Field

from steptrace.algorithms.classifiers._linear import NumericProblem
from steptrace.algorithms.common.scaling import Scale
from steptrace.inputs.fields import Fields, Label, Num, NumberRows
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import Number
from steptrace.trace.step import Record

MOST_CLASSES, MOST_FEATURES = 26, 30


class Settings(Fields):
    scatter: Literal["sum", "population", "sample"] = Field(
        "sum", description="S_W adds the classes' scatter matrices, or those divided by n, or by n − 1."
    )
    priors: Literal["equal", "data"] = Field("equal", description="Treat the classes alike, or favour the commoner.")
    scale: Scale = "none"


class Problem(Settings, NumericProblem):
    means: (
        Annotated[
            dict[Label, Annotated[tuple[Num, ...], Field(min_length=1, max_length=MOST_FEATURES)]],
            Field(min_length=2, max_length=MOST_CLASSES),
        ]
        | None
    ) = Field(None, description="In place of a table: each class's mean.")
    within_scatter: NumberRows | None = Field(None, description="With means: S_W, or the shared covariance matrix.")


class Result(Record):
    means: dict[str, Vector]
    within_scatter: Matrix
    direction: Vector | None
    """For two classes, as are the next two."""
    unit_direction: Vector | None
    threshold: Number | None
    projection: Number | None
    scores: dict[str, Number] | None
    """The query's, for three or more classes."""
    prediction: str | None
    tied: tuple[str, ...]
