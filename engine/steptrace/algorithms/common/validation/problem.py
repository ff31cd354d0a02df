"""The input that cross-validation and its kin share: a table, models, a way to split, and a metric."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from steptrace.algorithms.common.scaling import Scale
from steptrace.algorithms.common.validation.candidates import Candidate, ModelChoice, Reduction
from steptrace.algorithms.common.validation.scoring import ERRORS
from steptrace.algorithms.common.validation.splits import Folding, Plan, Splitting, is_measured, plan_of, plan_with_test
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column, read_column
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.fields import Label, Variance
from steptrace.inputs.labels import find, key_of, positive_class
from steptrace.inputs.reading import Needs
from steptrace.inputs.table import Table, TableData
from steptrace.inputs.tabular import TableProblem

MOST_FITS = 2_500
MOST_PREDICTIONS = 20_000
MOST_ROWS = 400_000
"""Fits times rows."""
MOST_CELLS = 8_000_000
PCA_COST = 8
"""How many times a cell counts towards MOST_CELLS when every fit starts with PCA."""
MOST_CUBES = 6_000_000
"""Fits times features cubed, where each fit solves a system of equations."""
MOST_STEPS = 150_000
"""The steps of all the fits, which is what sets a slow model apart from a quick one."""


class Judging(Reduction, Folding, TableProblem):
    model: ModelChoice | None = Field(
        None,
        description=(
            "The model: its algorithm, and that algorithm's settings. Over all splits and settings there may be"
            f" {MOST_FITS:,} fits, {MOST_PREDICTIONS:,} predictions and {MOST_STEPS:,} steps of training, with fits ×"
            f" rows up to {MOST_ROWS:,} and fits × rows × features up to {MOST_CELLS:,} ({MOST_CELLS // PCA_COST:,}"
            f" with components). PCA and linear regressions allow fits × features³ up to {MOST_CUBES:,}."
            " A model that is slow on this table is refused as soon as its first fits show it."
        ),
    )
    metric: Literal["accuracy", "precision", "recall", "f1", "auc", "mse", "r2"] | None = Field(
        None, description="The score. By default, accuracy for classes and mse for numbers."
    )
    positive: Label | None = Field(None, description="The class that precision, recall, f1 and auc are about.")
    scale: Scale = "none"

    def models_given(self) -> list[Candidate]:
        if self.model is None:
            raise InputError('model is missing: name one, as in {"algorithm": "knn", "k": 3}', "model")
        return [Candidate.of(self.model, self.components, "model")]

    def to_try(self) -> list[Candidate]:
        """Each model that is to be validated, as it was typed."""
        return self.models_given()

    @cached_property
    def _typed(self) -> list[Candidate]:
        return self.to_try()

    @cached_property
    def _asks_for_numbers(self) -> bool:
        return any(each.regresses for each in self._typed) or self.metric in ERRORS

    def needs(self) -> Needs:
        numeric = any(each.reduction or each.learner.numeric(each.settings) for each in self._typed)
        return Needs("numbers" if numeric else "either", "numbers" if self._asks_for_numbers else "lenient")

    @cached_property
    def candidates(self) -> Sequence[Candidate]:
        """A model that can do either predicts numbers where the metric, another model or the target calls for them."""
        regressors = [each.as_regressor() for each in self._typed]
        if self._asks_for_numbers:
            return regressors
        free = self.metric is None and self.positive is None and not self.needs_classes
        able = free and all(each.regresses for each in regressors)
        return regressors if able and is_measured(self.dataset.target) else self._typed

    @cached_property
    def regresses(self) -> bool:
        first, *others = self.candidates
        for other in others:
            if other.regresses != first.regresses:
                raise InputError(
                    f"of {first} and {other}, one predicts a class and the other a number, so no score can compare"
                    " them",
                    *other.at,
                )
        return first.regresses

    @cached_property
    def measure(self) -> str:
        if self.metric is not None and (self.metric in ERRORS) != self.regresses:
            advice = (
                "a number. Use mse or r2"
                if self.regresses
                else "a class. Use accuracy, precision, recall, f1 or auc, or set the model to regress"
            )
            raise InputError(f"metric is {self.metric}, but {self.candidates[0]} predicts {advice}", "metric")
        return self.metric or ("mse" if self.regresses else "accuracy")

    @cached_property
    def rows(self) -> Dataset:
        """All that trains or tests."""
        return self.dataset

    @cached_property
    def sought(self) -> str:
        """The positive class, which is the model's own unless `positive` is given."""
        if self.regresses:
            return ""
        own = find(getattr(self.candidates[0].settings, "positive", None) or "", self.rows.classes)
        return positive_class(self.positive or own, self.rows.classes)

    def planned(self, method: str) -> Plan:
        return plan_of(method, self, self.rows.names, None if self.regresses else self.rows.labels)


def _extended(column: Column, test: TableData) -> Column:
    """The column, followed by its cells in the test table."""
    if (name := find(column.name, test.columns)) is None:
        raise InputError(f"the test table has no column {quoted(column.name)}", "test", "columns")
    place, kind = test.columns.index(name), "numbers" if column.numeric else "labels"
    more = read_column(name, [row[place] for row in test.rows], ("test", "rows", place), kind).cells
    if None in more:
        row = more.index(None)
        raise InputError(f"row {row + 1} of the test table has no value for {quoted(name)}", "test", "rows", row, place)
    if not column.numeric:
        known = {key_of(label): label for label in column.levels}
        more = [known.get(key_of(label), label) for label in more]
    return Column(column.name, [*column.cells, *more], column.numeric)


class Validating(Splitting, Judging):
    models: Annotated[list[ModelChoice], Field(min_length=1, max_length=12)] | None = Field(
        None, description="Several models to compare, in place of model."
    )
    test: Table | None = Field(None, description="A separate table to test on, in place of splitting.")
    variance: Variance = Field("population", description="Whether the spread of k scores divides by k or by k − 1.")

    def models_given(self) -> list[Candidate]:
        if self.models is None:
            return super().models_given()
        if self.model is not None:
            raise InputError("give model or models, not both", "models")
        return [Candidate.of(each, self.components, "models", i) for i, each in enumerate(self.models)]

    @cached_property
    def rows(self) -> Dataset:
        data, test = self.dataset, self.test
        if test is None:
            return data
        mark = "T"
        while any(name.startswith(mark) for name in data.names):
            mark += "′"
        names = [*data.names, *(f"{mark}{row + 1}" for row in range(len(test.rows)))]
        *features, target = (_extended(column, test) for column in (*data.features, data.target))
        return Dataset(names, tuple(features), target, data.named)

    @cached_property
    def plan(self) -> Plan:
        if self.test is None:
            return self.planned(self.method)
        return plan_with_test(self, self.rows.names, None if self.regresses else self.rows.labels, len(self.dataset))
