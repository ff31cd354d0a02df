"""The input and the result of binning."""

from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from steptrace import limits
from steptrace.algorithms.common.choices import implied
from steptrace.errors import InputError
from steptrace.inputs.fields import Num, Numbers, Positive, between
from steptrace.inputs.problem import Problem
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.words import agree, plural
from steptrace.trace.step import Record

MOST_BINS = 1000


class Values(Problem):
    values: Numbers = Field(description="The numbers to put in bins.")
    bins: Annotated[int, between(1, MOST_BINS)] | None = Field(None, description="How many bins to make.")
    method: Literal["width", "frequency"] = Field(
        "width",
        description="Bins of equal width, or with equally many values. Giving depth makes frequency the default.",
    )
    smooth: Literal["none", "mean", "median", "boundary"] = Field(
        "none", description="What replaces each value: its bin's mean, median, or nearer extreme."
    )
    width: Positive | None = Field(
        None, description="In place of bins: the width of each, from the minimum. It may give up to 1,000 bins."
    )
    edges: Annotated[tuple[Num, ...], Field(min_length=2, max_length=MOST_BINS + 1)] | None = Field(
        None, description="In place of bins: every edge, in rising order."
    )
    depth: Annotated[int, between(1, limits.ROWS)] | None = Field(
        None,
        description=(
            "In place of bins: how many values each holds. The last takes what is left. It may give up to 1,000 bins."
        ),
    )

    @model_validator(mode="before")
    @classmethod
    def _implied_method(cls, given: Any) -> Any:
        return implied(given, "method", {"depth": "frequency"})

    def check(self) -> None:
        given = [name for name in ("bins", "width", "edges", "depth") if getattr(self, name) is not None]
        if not given:
            raise InputError("bins is missing: say how many to make, or give their width, edges or depth", "bins")
        if len(given) > 1:
            raise InputError(f"give {given[0]} or {given[1]}, not both", given[1])
        if given[0] != "bins" and (given[0] == "depth") != (self.method == "frequency"):
            raise InputError(f"{given[0]} does not go with the {self.method} method", given[0])
        size = len(self.values)
        if self.method == "frequency" and self.bins and self.bins > size:
            raise InputError(
                f"bins is {self.bins}, but there {agree(size, 'is', 'are')} only {plural(size, 'value')} to share out",
                "bins",
            )
        if self.depth and size > self.depth * MOST_BINS:
            raise InputError(f"a depth of {self.depth} would pass the limit of {MOST_BINS:,} bins", "depth")
        if self.width and max(self.values) - min(self.values) > self.width * MOST_BINS:
            raise InputError(f"a width of {self.width} would pass the limit of {MOST_BINS:,} bins", "width")
        if self.edges:
            self._check_edges(self.edges)

    def _check_edges(self, edges: Vector) -> None:
        for place, (low, high) in enumerate(pairwise(edges), 1):
            if high <= low:
                raise InputError(f"edges must rise, but {high} follows {low}", "edges", place)
        for place, x in enumerate(self.values):
            if not edges[0] <= x <= edges[-1]:
                raise InputError(
                    f"{x} falls in no bin, as the edges run from {edges[0]} to {edges[-1]}", "values", place
                )


class Result(Record):
    bins: Matrix
    smoothed: Matrix
    edges: Vector | None
    """Null for equal frequency, which goes by position."""
