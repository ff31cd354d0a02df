from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from steptrace.algorithms.common.distance import Metric, MetricName
from steptrace.algorithms.common.scaling import Scale
from steptrace.errors import InputError, quoted
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.fields import Fields, Positive, Size, default
from steptrace.inputs.reading import Needs
from steptrace.inputs.table import Table
from steptrace.inputs.tabular import Query, TableProblem
from steptrace.maths.number import Number
from steptrace.maths.words import agree, plural
from steptrace.trace.step import Record


class Settings(Fields):
    k: Size | Annotated[list[Size], Field(min_length=1, max_length=30)] = Field(
        3, description="How many neighbours vote, or a list of such numbers to compare."
    )
    metric: MetricName = Field(
        "euclidean", description="How distance is measured. A category differs from another by 1."
    )
    p: Positive = default(2, "The power of the minkowski metric.")
    weights: Literal["uniform", "inverse", "inverse-square"] = Field(
        "uniform", description="A neighbour's vote: 1, 1/d or 1/d²."
    )
    task: Literal["classify", "regress"] = Field("classify", description="Vote on a class, or average a number.")
    scale: Scale = "none"

    @cached_property
    def ks(self) -> list[int]:
        """Each k once, with the last one last."""
        return [self.k] if isinstance(self.k, int) else list(dict.fromkeys(reversed(self.k)))[::-1]

    @cached_property
    def measure(self) -> Metric:
        return Metric(self.metric, self.p)

    def check(self, data: Dataset) -> None:
        if (k := max(self.ks)) > len(data):
            raise InputError(
                f"k is {k}, but there {agree(len(data), 'is', 'are')} only {plural(len(data), 'row')}", "k"
            )
        if self.p != 2 and "metric" not in self.model_fields_set:
            raise InputError('p is used only with "metric": "minkowski"', "p")
        if self.metric == "minkowski" and not 0.1 <= self.p.f <= 100:
            raise InputError(f"p is {self.p}, but must lie between 0.1 and 100. Its limit is the chebyshev metric", "p")
        for column in data.features:
            if not column.numeric and self.metric == "cosine":
                raise InputError(
                    f"column {quoted(column.name)} holds categories such as {quoted(column.cells[0])}, which have no "
                    "cosine distance. Leave it out with features, or use another metric",
                    "metric",
                )


class Problem(Settings, TableProblem):
    data: Table
    query: Query | None = None

    def needs(self) -> Needs:
        return Needs(target="numbers" if self.task == "regress" else "lenient")

    def check(self, data: Dataset) -> None:
        super().check(data)
        for column in data.features if self.features is None and self.metric != "hamming" else ():
            if not column.numeric and len(column.levels) == len(data) > 3:
                raise InputError(
                    f"column {quoted(column.name)} is different in every row, so it says nothing of which are alike. "
                    "Give it as id, or list the features to use",
                    "features",
                )


class Result(Record):
    prediction: str | Number | None
    tied: tuple[str, ...]
    neighbours: tuple[str, ...]
    by_k: dict[str, str | Number | None]
