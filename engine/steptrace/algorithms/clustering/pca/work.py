from typing import Annotated

from pydantic import Field

from steptrace.algorithms.clustering._points import Points, prepared, table_field
from steptrace.algorithms.clustering.pca.steps import GivenMatrix, Project
from steptrace.algorithms.common.components.shares import explain, shares_of
from steptrace.algorithms.common.components.work import (
    MOST_FEATURES,
    correlations,
    decomposed,
    kept,
    principal_components,
)
from steptrace.errors import InputError
from steptrace.inputs.fields import Flag, NonNegative, NumberRows, Probability, Size, Variance
from steptrace.inputs.table import Table
from steptrace.maths.linear import Matrix, Vector
from steptrace.trace.flow import Steps
from steptrace.trace.step import Record


class Problem(Points):
    data: Table | None = table_field(f"At most {MOST_FEATURES} features.", None)
    covariance: NumberRows | None = Field(
        None, description=f"A covariance matrix for up to {MOST_FEATURES} features, in place of data."
    )
    eigenvalues: Annotated[tuple[NonNegative, ...], Field(min_length=1, max_length=MOST_FEATURES)] | None = Field(
        None, description="The eigenvalues alone, in place of data."
    )
    components: Size | None = Field(None, description="How many components to keep. By default, all.")
    retain: Probability | None = Field(
        None, description="In place of components: keep the fewest that explain at least this share of the variance."
    )
    standardise: Flag = Field(False, description="Gives each feature variance 1 first, so that C holds correlations.")
    variance: Variance = Field("sample", description="Covariances divide by n − 1 (sample) or by n (population).")

    def units_matter(self) -> bool:
        return not self.standardise


class Result(Record):
    covariance: Matrix | None
    eigenvalues: Vector
    components: Matrix | None
    explained: Vector | None
    projected: Matrix | None
    kept: int


def pca(problem: Problem) -> Steps[Result]:
    given = [name for name in ("data", "covariance", "eigenvalues") if getattr(problem, name) is not None]
    if len(given) != 1:
        raise InputError("give exactly one of data, covariance and eigenvalues", given[-1] if given else "data")
    if problem.data is None and problem.scale != "none":
        raise InputError("scale needs data. For a covariance matrix, use standardise", "scale")
    if problem.retain is not None and problem.components:
        raise InputError("give components or retain, not both", "retain")
    if problem.retain == 0:
        raise InputError("retain is 0, but must be above it: for 95% of the variance, give 0.95", "retain")
    if problem.eigenvalues is not None:
        if problem.standardise:
            raise InputError("eigenvalues alone cannot be standardised: give data or covariance", "standardise")
        values = tuple(sorted(problem.eigenvalues, reverse=True))
        yield (shares := explain(values, kept(problem.components, len(values)), problem.retain))
        return Result(None, values, None, shares.explained, None, shares.kept)
    if problem.covariance is not None:
        return (yield from from_matrix(problem, problem.covariance))
    data = (yield from prepared(problem)).dataset(problem.dataset)
    fitted = yield from principal_components(
        data, problem.components, problem.standardise, problem.variance, problem.retain
    )
    projected = fitted.rows(data)
    yield Project(projected, fitted, data, problem.dataset)
    values, components = fitted.eigenvalues, fitted.components
    return Result(fitted.covariance, values, components, shares_of(values), projected, len(components))


def from_matrix(problem: Problem, given: Matrix) -> Steps[Result]:
    size = len(given)
    if size != len(given[0]) or size > MOST_FEATURES:
        raise InputError(
            f"covariance is {size} × {len(given[0])}, but must be square, with at most {MOST_FEATURES} rows",
            "covariance",
        )
    for i, row in enumerate(given):
        if row[i] < 0:
            raise InputError(
                f"covariance has {row[i]} on its diagonal, but a variance cannot be negative", "covariance", i, i
            )
        for j in range(i):
            if row[j] != given[j][i]:
                raise InputError(
                    f"covariance must be symmetric, but row {i + 1}, column {j + 1} is {row[j]} and row {j + 1}, column"
                    f" {i + 1} is {given[j][i]}",
                    "covariance",
                    i,
                    j,
                )
    count, names = kept(problem.components, size), [f"x{place + 1}" for place in range(size)]
    covariance = correlations(given)[0] if problem.standardise else given
    yield GivenMatrix(problem.standardise, given, covariance, names)
    values, components = yield from decomposed(covariance, count, problem.retain, names, None)
    return Result(covariance, values, components, shares_of(values), None, len(components))
