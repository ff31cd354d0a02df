from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from steptrace.algorithms.clustering._choosing import Clusters
from steptrace.algorithms.clustering._points import Place, Points, table_field
from steptrace.algorithms.common.distance import Metric
from steptrace.inputs.fields import Positive, Seed, between, default
from steptrace.inputs.table import Table
from steptrace.maths.linear import Matrix
from steptrace.maths.number import Number
from steptrace.trace.step import Record

MOST_CLUSTERS = 100
MOST_ROUNDS = 300
"""Where no `iterations` is given."""
MOST_WORK = 2_000_000
"""Cells times clusters."""
_Members = Annotated[list[Place], Field(min_length=1, max_length=1000)]


class Problem(Points):
    data: Table = table_field(f"Rows × features × clusters is at most {MOST_WORK:,}.")
    centres: Annotated[list[Place], Field(min_length=1, max_length=MOST_CLUSTERS)] | None = Field(
        None, description="Where the centres start: coordinates in the table's units, or names of rows."
    )
    clusters: Annotated[list[_Members], Field(min_length=1, max_length=MOST_CLUSTERS)] | None = Field(
        None, description="In place of centres, a first split: the rows of each cluster, whose mean is its centre."
    )
    k: Annotated[int, between(1, MOST_CLUSTERS)] | None = Field(
        None, description="How many clusters, if no centres are given."
    )
    metric: Literal["euclidean", "squared-euclidean", "manhattan", "chebyshev", "minkowski", "cosine"] = Field(
        "euclidean", description="How a row's nearest centre is found. Centres are always means."
    )
    p: Positive = default(2, "The power of the minkowski metric.")
    iterations: Annotated[int, between(1, 1000)] | None = Field(
        None, description=f"The most rounds. By default, until nothing changes, or {MOST_ROUNDS}."
    )
    seed: Seed = Field(0, description="Picks the starting centres, if none are given.")

    @cached_property
    def measure(self) -> Metric:
        return Metric(self.metric, self.p)


class Result(Record):
    centres: Matrix
    clusters: Clusters
    sse: Number
    converged: bool
    rounds: int
