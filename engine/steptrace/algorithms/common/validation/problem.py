"""The input that cross-validation and its kin share: a table, models, a way to split, and a metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from steptrace import limits
from steptrace.algorithms.common.scaling import Scale
from steptrace.algorithms.common.validation.splits import Folding, Method, Plan, check_classes, plan_of
from steptrace.errors import Fault, InputError, escape, pointer, quoted
from steptrace.inputs.column import Column, read_column
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.fields import Fields, Label, Text, between
from steptrace.inputs.labels import find, positive_class
from steptrace.inputs.reading import Needs
from steptrace.inputs.table import Table
from steptrace.inputs.tabular import TableProblem
from steptrace.inputs.validation import validate
from steptrace.trace import registry
from steptrace.trace.algorithm import Learner


class ModelChoice(Fields):
    """An algorithm's id, beside any of its settings, as in {"algorithm": "knn", "k": 3}."""

    model_config = ConfigDict(extra="allow")
    algorithm: Text = Field(description="The id of an algorithm that learns from a table.")


class _Reduction(Fields):
    components: Annotated[int, between(1, limits.COLUMNS)] | None = Field(
        None, description="Reduces the features to this many principal components first."
    )


def written(value: Any) -> str:
    """A setting, as it was typed."""
    return (
        "no limit"
        if value is None
        else (
            str(value).lower()
            if isinstance(value, bool)
            else (
                str(value).replace("-", "−")
                if isinstance(value, int)
                else f"{value:.15f}".rstrip("0").rstrip(".")
                if isinstance(value, float)
                else str(value)[:40]
            )
        )
    )


@dataclass(frozen=True, eq=False)
class Candidate:
    """A model to train. `varied` holds its settings from a grid, with the place of each in its list."""

    id: str
    learner: Learner[Any]
    given: Mapping[str, Any]
    at: tuple[str | int, ...]
    components: int | None = None
    varied: Mapping[str, tuple[int, Any]] = field(default_factory=dict)

    @cached_property
    def fields(self) -> list[str]:
        return [each.alias or name for name, each in self.learner.settings.model_fields.items()]

    @cached_property
    def settings(self) -> Any:
        values = {**self.given, **{name: value for name, (_, value) in self.varied.items() if name != "components"}}
        try:
            return validate(self.learner.settings, values)
        except InputError as error:
            raise self.blamed(error, f"{self.id}: ", settings_only=True) from None

    @cached_property
    def reduction(self) -> int | None:
        if "components" not in self.varied:
            return self.components
        try:
            return validate(_Reduction, {"components": self.varied["components"][1]}).components
        except InputError as error:
            raise self.blamed(error, "") from None

    @property
    def tuning(self) -> str:
        return ", ".join(f"{name} = {written(value)}" for name, (_, value) in self.varied.items())

    def __str__(self) -> str:
        said = [
            f"{name} = {written(value)}"
            for name, value in self.given.items()
            if name not in self.varied and not isinstance(value, dict | list)
        ]
        said = [*said[:4], *filter(None, [self.tuning])]
        return f"{self.id} ({', '.join(said)})" if said else self.id

    def blamed(self, error: InputError, preface: str, advice: str = "", *, settings_only: bool = False) -> InputError:
        """The learner's refusal, pointing to where the setting was typed."""
        faults: list[Fault] = []
        for fault in error.errors:
            place = fault["pointer"]
            name = next((name for name in self.varied if f"{place}/".startswith(f"/{escape(name)}/")), None)
            if name is not None:
                place = pointer(("grid", name, self.varied[name][0]))
            elif settings_only or not place or place.split("/")[1] in self.fields:
                place = pointer(self.at) + place
            faults.append({"pointer": place, "message": preface + fault["message"] + advice})
        return InputError.of(faults)


def _candidate(choice: ModelChoice, components: int | None, *at: str | int) -> Candidate:
    try:
        learner = registry.algorithm(choice.algorithm).learner
    except InputError as error:
        raise InputError(str(error), *at, "algorithm") from None
    if learner is None:
        raise InputError(
            f"{choice.algorithm} does not learn to predict a target from a table, so it cannot be trained and tested."
            " Choose a model such as knn, decision-tree or linear-regression",
            *at,
            "algorithm",
        )
    return Candidate(choice.algorithm, learner, choice.model_extra or {}, at, components)


class Judging(_Reduction, Folding, TableProblem):
    model: ModelChoice | None = Field(None, description="The model: its algorithm, and that algorithm's settings.")
    metric: Literal["accuracy", "precision", "recall", "f1", "auc", "mse", "r2"] | None = Field(
        None, description="The score. By default, accuracy for classes and mse for numbers."
    )
    positive: Label | None = Field(None, description="The class that precision, recall, f1 and auc are about.")
    scale: Scale = "none"

    def models_given(self) -> list[Candidate]:
        if self.model is None:
            raise InputError('model is missing: name one, as in {"algorithm": "knn", "k": 3}', "model")
        return [_candidate(self.model, self.components, "model")]

    @cached_property
    def candidates(self) -> Sequence[Candidate]:
        return self.models_given()

    @cached_property
    def regresses(self) -> bool:
        first, *others = self.candidates
        regresses = first.learner.regresses(first.settings)
        for other in others:
            if other.learner.regresses(other.settings) != regresses:
                raise InputError(
                    f"of {first} and {other}, one predicts a class and the other a number, so no score can compare"
                    " them",
                    *other.at,
                )
        return regresses

    def needs(self) -> Needs:
        numeric = any(each.reduction or each.learner.numeric(each.settings) for each in self.candidates)
        return Needs("numbers" if numeric else "either", "numbers" if self.regresses else "lenient")

    @cached_property
    def measure(self) -> str:
        if self.metric is not None and (self.metric in ("mse", "r2")) != self.regresses:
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
        return "" if self.regresses else positive_class(self.positive, self.rows.classes)

    def planned(self, method: str) -> Plan:
        return plan_of(method, self, self.rows.names, None if self.regresses else self.rows.labels)


class Validating(Judging):
    models: Annotated[list[ModelChoice], Field(min_length=1, max_length=12)] | None = Field(
        None, description="Several models to compare, in place of model."
    )
    method: Method = Field("k-fold", description="How the rows are split.")
    test: Table | None = Field(None, description="A separate table to test on, in place of splitting.")

    def models_given(self) -> list[Candidate]:
        if self.models is None:
            return super().models_given()
        if self.model is not None:
            raise InputError("give model or models, not both", "models")
        return [_candidate(each, self.components, "models", i) for i, each in enumerate(self.models)]

    @cached_property
    def rows(self) -> Dataset:
        data, test = self.dataset, self.test
        if test is None:
            return data

        def joined(column: Column) -> Column:
            if (name := find(column.name, test.columns)) is None:
                raise InputError(f"the test table has no column {quoted(column.name)}", "test", "columns")
            place = test.columns.index(name)
            more = read_column(
                name,
                [row[place] for row in test.rows],
                ("test", "rows", place),
                "numbers" if column.numeric else "labels",
            ).cells
            if None in more:
                row = more.index(None)
                raise InputError(
                    f"row {row + 1} of the test table has no value for {quoted(name)}", "test", "rows", row, place
                )
            if not column.numeric:
                known = {label: label for label in column.levels}
                spelt = {label: known.get(label) or find(label, known) or label for label in set(more)}
                more = [spelt[label] for label in more]
            return Column(column.name, [*column.cells, *more], column.numeric)

        mark = "T"
        while any(name.startswith(mark) for name in data.names):
            mark += "′"
        names = [*data.names, *(f"{mark}{row + 1}" for row in range(len(test.rows)))]
        return Dataset(names, tuple(map(joined, data.features)), joined(data.target), data.named)

    @cached_property
    def plan(self) -> Plan:
        if self.test is None:
            return self.planned(self.method)
        size, labels = len(self.dataset), None if self.regresses else self.rows.labels
        check_classes(self, labels)
        order = (
            plan_of("leave-one-out", self, self.dataset.names, labels and labels[:size]).order
            if self.shuffle and size > 1
            else range(size)
        )
        return Plan("test", self, self.rows.names, labels, order, [range(size, len(self.rows))])
