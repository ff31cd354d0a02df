from functools import cached_property
from typing import Annotated

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.classifiers._linear import NumericProblem, sides_of
from steptrace.algorithms.common.scaling import Scale
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Label, Num, default
from steptrace.maths.number import Number
from steptrace.maths.words import listed, plural
from steptrace.trace.step import Record


class Problem(NumericProblem):
    w: Annotated[tuple[Num, ...], Field(min_length=1, max_length=limits.COLUMNS, description="The weights.")]
    b: Num = default(0, "The bias.")
    positive: Label | None = Field(None, description="The class with y = +1.")
    scale: Scale = Field(
        "none", description="Puts the table's features on one scale first: w and b are for that scale."
    )

    @cached_property
    def sides(self) -> tuple[str, str]:
        """The positive class and the negative one."""
        if self.data is None:
            return self.positive or "1", "-1" if self.positive in (None, "1") else f"not {self.positive}"
        data = self.dataset
        if len(data.features) != len(self.w):
            found = f"{plural(len(data.features), 'feature')} ({listed(data.features)})"
            raise InputError(f"w has {plural(len(self.w), 'weight')}, but the table has {found}", "w")
        if len(data.classes) > 2:
            cause = f"has {len(data.classes)} classes ({listed(data.classes)}), but one boundary has two sides"
            raise InputError(f"the target {quoted(data.target.name)} {cause}", "target")
        return sides_of(self.positive, data.classes)


class Result(Record):
    norm: Number
    margin: Number
    half_margin: Number
    support_vectors: tuple[str, ...] | None
    hinge_loss: Number | None
    prediction: str | None
    tied: tuple[str, ...]
