"""A registered model with its settings, ready to be trained on any rows."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from steptrace import limits
from steptrace.errors import Fault, InputError, escape, pointer
from steptrace.inputs.fields import Fields, Text, between
from steptrace.inputs.validation import validate
from steptrace.maths.parse import typed
from steptrace.trace import registry
from steptrace.trace.algorithm import Learner

_TO_REGRESS = {"task": "regress", "criterion": "variance"}
"""The settings that turn a classifier into a regressor, where it has one of them."""


class ModelChoice(Fields):
    """An algorithm's id, beside any of its settings, as in {"algorithm": "knn", "k": 3}."""

    model_config = ConfigDict(extra="allow")
    algorithm: Text = Field(description="The id of an algorithm that learns from a table.")


class Reduction(Fields):
    components: Annotated[int, between(1, limits.COLUMNS)] | None = Field(
        None, description="Reduces the features to this many principal components first."
    )


def written(value: Any) -> str:
    """A setting, as it was typed."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return f"({', '.join(map(written, value[:6]))}{', …' * (len(value) > 6)})"
    with suppress(ValueError):
        if isinstance(value, int | float):
            return str(typed(value))
    return "a table" if isinstance(value, dict) else str(value)[:40]


@dataclass(frozen=True, eq=False)
class Candidate:
    """`at` is where it was typed. `varied` holds its settings from a grid, with the place of each in its list."""

    id: str
    learner: Learner[Any]
    given: Mapping[str, Any]
    at: tuple[str | int, ...]
    components: int | None = None
    varied: Mapping[str, tuple[int, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, choice: ModelChoice, components: int | None, *at: str | int) -> Candidate:
        try:
            learner = registry.algorithm(choice.algorithm).learner
        except InputError as error:
            raise InputError(str(error), *at, "algorithm") from None
        if learner is None:
            raise InputError(
                f"{choice.algorithm} does not learn to predict a target from a table, so it cannot be trained and"
                " tested. Choose a model such as knn, decision-tree or linear-regression",
                *at,
                "algorithm",
            )
        return cls(choice.algorithm, learner, choice.model_extra or {}, at, components)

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
            return validate(Reduction, {"components": self.varied["components"][1]}).components
        except InputError as error:
            raise self.blamed(error, "") from None

    @property
    def regresses(self) -> bool:
        return self.learner.regresses(self.settings)

    def as_regressor(self) -> Candidate:
        """Set to predict numbers, if it can and was not told otherwise."""
        open_ = set(self.fields) - {*self.given, *self.varied}
        added = {name: value for name, value in _TO_REGRESS.items() if name in open_}
        return replace(self, given={**self.given, **added}) if added and not self.regresses else self

    @property
    def tuning(self) -> str:
        return ", ".join(f"{name} = {written(value)}" for name, (_, value) in self.varied.items())

    def __str__(self) -> str:
        said = [f"{name} = {written(value)}" for name, value in self.given.items() if name not in self.varied]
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
