from pydantic import Field

from steptrace.algorithms.classifiers._kernels import KernelSettings
from steptrace.algorithms.classifiers._linear import NumericProblem, check_size
from steptrace.algorithms.common.scaling import Scale
from steptrace.errors import InputError
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.fields import Label, Positive
from steptrace.inputs.table import Table
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.trace.step import Record

MOST_CLASSES, MOST_FEATURES, MOST_KERNEL_ROWS = 10, 60, 2_000


class Settings(KernelSettings):
    positive: Label | None = Field(None, description="The class with y = +1.")
    c: Positive | None = Field(None, description="The price of a unit of slack. Without it, the margin is hard.")
    scale: Scale = "none"

    def check(self, data: Dataset) -> None:
        check_size(data, MOST_CLASSES, MOST_FEATURES)
        if self.kernel != "linear" and len(data) > MOST_KERNEL_ROWS:
            raise InputError(
                f"there are {len(data):,} rows, past the limit of {MOST_KERNEL_ROWS:,} for a kernel other than linear",
                "data",
            )
        if self.kernel == "polynomial" and self.constant < 0:
            raise InputError(
                f"constant is {self.constant}, but below 0 the polynomial is no dot product, so it has no margin",
                "constant",
            )


class Problem(Settings, NumericProblem):
    data: Table = Field(
        description=(
            f"The table: up to {MOST_CLASSES} classes and {MOST_FEATURES} features, and {MOST_KERNEL_ROWS:,} rows with"
            " a kernel other than linear. A margin too thin to find in a few seconds is refused."
        )
    )
    leave_out: Label | None = Field(None, description="The name of a row to leave out, to see what it moves.")


class Pair(Record):
    """One machine of a one-against-one vote."""

    positive: str
    negative: str
    separable: bool | None
    w: Vector | None
    b: Number | None
    margin: Number | None
    support_vectors: tuple[str, ...]


class Result(Record):
    separable: bool | None
    """Whether a hard margin exists. None where a soft margin was found and rounding hides the answer."""
    w: Vector | None
    b: Number | None
    margin: Number | None
    support_vectors: tuple[str, ...]
    alphas: dict[str, Number] | None
    slacks: dict[str, Number] | None
    """Those above 0."""
    score: Number | None
    prediction: str | None
    tied: tuple[str, ...]
    pairs: tuple[Pair, ...] = ()
