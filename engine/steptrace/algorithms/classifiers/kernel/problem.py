from typing import Annotated

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.classifiers._kernels import KernelSettings
from steptrace.inputs.fields import Num
from steptrace.inputs.problem import Problem as Base
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.trace.step import Record


class Problem(KernelSettings, Base):
    x: Annotated[tuple[Num, ...], Field(min_length=1, max_length=limits.COLUMNS, description="The first vector.")]
    z: Annotated[tuple[Num, ...], Field(min_length=1, max_length=limits.COLUMNS, description="The second vector.")]


class Result(Record):
    value: Number
    mapped_x: Vector | None
    """φ(x), for a polynomial kernel with few enough features."""
    mapped_z: Vector | None
