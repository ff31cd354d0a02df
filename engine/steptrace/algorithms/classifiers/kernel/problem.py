from typing import Annotated

from pydantic import BeforeValidator, Field

from steptrace import limits
from steptrace.algorithms.classifiers._kernels import KernelSettings
from steptrace.inputs.fields import Num
from steptrace.inputs.problem import Problem as Base
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.trace.step import Record

Point = Annotated[tuple[Num, ...], Field(min_length=1, max_length=limits.COLUMNS)]
PointOrNumber = Annotated[
    Point, BeforeValidator(lambda x: [x] if type(x) in (int, float) else x, json_schema_input_type=Point | float)
]


class Problem(KernelSettings, Base):
    x: PointOrNumber = Field(description="The first vector, or one number.")
    z: PointOrNumber = Field(description="The second vector, or one number.")


class Result(Record):
    value: Number
    mapped_x: Vector | None
    """φ(x), for a polynomial kernel with few enough features."""
    mapped_z: Vector | None
