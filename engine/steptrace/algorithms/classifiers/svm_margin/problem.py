from functools import cached_property
from typing import Annotated

from pydantic import Field

from steptrace import limits
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset, numbers_in
from steptrace.inputs.fields import Label, Num, default
from steptrace.inputs.labels import key_of, positive_class
from steptrace.inputs.reading import Needs
from steptrace.inputs.tabular import Query, TableProblem
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.maths.words import listed, plural
from steptrace.trace.step import Record


class Problem(TableProblem):
    w: Annotated[tuple[Num, ...], Field(min_length=1, max_length=limits.COLUMNS, description="The weights.")]
    b: Num = default(0, "The bias.")
    positive: Label | None = Field(None, description="The class with y = +1.")
    query: Query | None = None

    def needs(self) -> Needs:
        return Needs(features="numbers")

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
        if len(data.classes) == 1 and self.positive is None and key_of(data.classes[0]) in ("-1", "0"):
            return "1", data.classes[0]
        positive = positive_class(self.positive, data.classes)
        others = [label for label in data.classes if label != positive]
        return positive, others[0] if others else "-1" if key_of(positive) == "1" else f"not {positive}"

    def point(self) -> Vector | None:
        if self.query is None:
            return None
        if self.data is not None:
            return numbers_in(self.row_of(self.query, "query"))
        if isinstance(self.query, str):
            raise InputError("with no table, query is a list of numbers", "query")
        names = self.query if isinstance(self.query, dict) else [f"x{n + 1}" for n in range(len(self.w))]
        if len(names) != len(self.w):
            raise InputError(f"query has length {len(names)}, but w has length {len(self.w)}", "query")
        return numbers_in(
            Dataset((), tuple(Column(name, (), True) for name in names), None, False).read_row(self.query, "query")
        )


class Result(Record):
    norm: Number
    margin: Number
    half_margin: Number
    support_vectors: tuple[str, ...] | None
    hinge_loss: Number | None
    prediction: str | None
    tied: tuple[str, ...]
