"""The grid, and every combination in it."""

from dataclasses import replace
from itertools import product
from math import prod
from typing import Annotated, Any

from pydantic import Field

from steptrace.algorithms.common.validation.candidates import Candidate
from steptrace.algorithms.common.validation.problem import Validating
from steptrace.errors import InputError, quoted, suggestion
from steptrace.inputs.fields import Text
from steptrace.inputs.table import Table
from steptrace.maths.number import Number
from steptrace.maths.words import listed
from steptrace.trace.step import Record

MOST_SETTINGS = 500
_TRAINING_PREDICTIONS = 5_000


class Problem(Validating):
    data: Table
    grid: dict[Text, Annotated[list[Any], Field(min_length=1, max_length=MOST_SETTINGS)]] = Field(
        min_length=1,
        max_length=8,
        description='The values to try for each setting, or for components, as in {"k": [1, 3, 5]}.'
        f" They may make {MOST_SETTINGS} combinations.",
    )

    def to_try(self) -> list[Candidate]:
        models, found = self.models_given(), list[Candidate]()
        settings = [*(name for model in models for name in model.fields), "components"]
        for name in self.grid:
            if name not in settings:
                raise InputError(
                    f"{listed(dict.fromkeys(model.id for model in models), last='or')} has no setting {quoted(name)}."
                    f" {suggestion(name, settings)}",
                    "grid",
                    name,
                )
        for model in models:
            own = {name: values for name, values in self.grid.items() if name in (*model.fields, "components")}
            if (size := len(found) + prod(map(len, own.values()))) > MOST_SETTINGS:
                raise InputError(f"the grid has {size:,} combinations, past the limit of {MOST_SETTINGS}", "grid")
            found += [
                replace(model, varied=dict(zip(own, picks, strict=True)))
                for picks in product(*map(enumerate, own.values()))
            ]
        return found

    def called(self, candidate: Candidate) -> str:
        return str(candidate) if self.models else candidate.tuning

    @property
    def stride(self) -> int:
        """The training score is only a guide, so a large search takes it from some of the rows."""
        fits = len(self.candidates) * len(self.plan.tests)
        return -(-fits * len(self.rows) // _TRAINING_PREDICTIONS)


class Result(Record):
    best: dict[str, Any]
    best_score: Number
    fits: int
    scores: list[Number | None]
    """For each combination, with the last setting changing fastest."""
