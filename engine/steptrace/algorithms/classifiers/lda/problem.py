from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from steptrace.algorithms.classifiers._linear import NumericProblem
from steptrace.algorithms.classifiers.lda.model import Classes
from steptrace.algorithms.common.scaling import Scale
from steptrace.errors import InputError
from steptrace.inputs.fields import Fields, Label, Num, NumberRows, Positive
from steptrace.inputs.labels import require
from steptrace.inputs.table import Table
from steptrace.maths.functions import total
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import Number
from steptrace.maths.words import listed
from steptrace.trace.step import Context, Record

MOST_CLASSES, MOST_FEATURES = 26, 30


class Settings(Fields):
    scatter: Literal["sum", "population", "sample"] = Field(
        "sum", description="S_W adds the classes' scatter matrices, or those divided by n, or by n − 1."
    )
    priors: Literal["equal", "data"] | Annotated[dict[Label, Positive], Field(max_length=MOST_CLASSES)] = Field(
        "equal", description="Treat the classes alike, go by their shares of the table, or give each one's probability."
    )
    scale: Scale = "none"

    def given_priors(self, labels: Sequence[str]) -> dict[str, Number] | None:
        """In the order of the classes."""
        if isinstance(self.priors, str):
            return None
        given = {require(name, labels, "class", "priors", name): p for name, p in self.priors.items()}
        if len(given) != len(labels) or len(given) != len(self.priors):
            raise InputError(f"priors needs one number for each of {listed(labels)}", "priors")
        if abs((whole := total(given.values())).f - 1) > 0.010001:
            raise InputError(f"the priors add up to {whole}, not 1", "priors")
        return {label: given[label] for label in labels}


class Problem(Settings, NumericProblem):
    data: Table | None = Field(
        None, description=f"The table: up to {MOST_CLASSES} classes and {MOST_FEATURES} features."
    )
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
    classes: Context[Classes | None]
    """Before any scaling. None where the problem gives means."""
