"""The input of logistic regression, its model, and the model's loss and gradient."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from steptrace import limits
from steptrace.algorithms.classifiers._linear import NumericProblem
from steptrace.algorithms.common.activations import softmax
from steptrace.algorithms.common.descent import Outcome, Slope
from steptrace.algorithms.common.hyperplane import linear_score
from steptrace.algorithms.common.scaling import Scale
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.fields import Fields, Flag, Label, NonNegative, Num, Positive, Probability, between, default
from steptrace.inputs.table import Table
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, V, dot, sigmoid
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import ZERO, Number, inexact
from steptrace.maths.parse import typed
from steptrace.trace.step import Record

MOST_CLASSES = 12
Weights = Annotated[tuple[Num, ...], Field(min_length=1, max_length=limits.COLUMNS)]
_EXACT_CELLS = 1_000


class Settings(Fields):
    weights: Weights | Annotated[tuple[Weights, ...], Field(min_length=3, max_length=MOST_CLASSES)] | None = Field(
        None, description="The weights, or for three or more classes a row for each. By default, zeros."
    )
    bias: Num | Weights = default(0, "The bias, or one for each class.")
    fit_bias: Flag = Field(True, description="Whether the bias learns too.")
    threshold: Probability = default(0.5, "The probability above which the answer is the positive class.")
    positive: Label | None = Field(None, description="The class whose probability is modelled.")
    learning_rate: Positive | None = Field(None, description="η. By default, 0.1.")
    iterations: Annotated[int, between(0, limits.ITERATIONS)] | None = Field(
        None,
        description=(
            "Updates to make. By default 100, but none where weights are given without a learning rate. A large table"
            " has a lower limit: 2,400 for 10,000 rows of 5 features."
        ),
    )
    reduction: Literal["mean", "sum"] = Field("mean", description="Whether the rows' losses are averaged or added.")
    l2: NonNegative = default(0, "λ: adds λw to the gradient, and λ‖w‖²/2 to the loss.")
    scale: Scale = "none"

    @property
    def rate(self) -> Number:
        return self.learning_rate or typed(0.1)

    @property
    def updates(self) -> int:
        return self.iterations if self.iterations is not None else 0 if self.weights and not self.learning_rate else 100


class Problem(Settings, NumericProblem):
    data: Table | None = Field(None, description=f"The table to train on: up to {MOST_CLASSES} classes.")


class Result(Record):
    classes: tuple[str, ...]
    """The positive class and the other; or three or more, in the order of their weights."""
    weights: Vector | Matrix
    bias: Number | Vector
    probability: Number | None
    """Of the positive class. With three or more classes and no `positive`, of the likeliest."""
    probabilities: dict[str, Number] | None
    prediction: str | None
    tied: tuple[str, ...]
    loss: Number | None
    outcome: Outcome | None


@formula
def chance(z: V) -> V:
    return sigmoid(z)


@formula
def miss(p: V, y: object) -> V:
    return p - y


@dataclass(frozen=True)
class Logistic:
    """One unit for two classes, and else one for each. `point` holds each unit's weights and then its bias."""

    classes: Sequence[str]
    point: Vector

    @property
    def binary(self) -> bool:
        return len(self.classes) == 2

    @cached_property
    def units(self) -> Matrix:
        size = len(self.point) // (1 if self.binary else len(self.classes))
        return tuple(self.point[start : start + size] for start in range(0, len(self.point), size))

    def scores(self, x: Sequence[Number]) -> list[Number]:
        return [linear_score(unit[:-1], x, unit[-1]) for unit in self.units]

    def outputs(self, x: Sequence[Number]) -> Vector:
        """One for each unit."""
        z = self.scores(x)
        return (chance(z[0]),) if self.binary else softmax(z)

    def probabilities(self, x: Sequence[Number]) -> dict[str, Number]:
        found = self.outputs(x)
        return dict(zip(self.classes, (found[0], chance(-self.scores(x)[0])) if self.binary else found, strict=True))

    @cached_property
    def floats(self) -> Array:
        return np.array([[each.f for each in unit] for unit in self.units])


@dataclass(frozen=True, eq=False)
class Objective:
    settings: Settings
    data: Dataset
    classes: Sequence[str]

    @cached_property
    def inputs(self) -> Array:
        """A row for each feature, and one of ones."""
        return np.vstack([self.data.floats.T, np.ones(len(self.data))])

    @cached_property
    def targets(self) -> Array:
        """A row of 0s and 1s for each unit."""
        labels = np.array(self.data.labels, dtype=object)
        return np.array([labels == label for label in self.classes[: 1 if len(self.classes) == 2 else None]], dtype=int)

    @property
    def divisor(self) -> int:
        return len(self.data) if self.settings.reduction == "mean" else 1

    def learning(self, model: Logistic) -> list[int]:
        """The places in the model's point that training moves."""
        size = len(model.units[0])
        return [index for index in range(len(model.point)) if self.settings.fit_bias or (index + 1) % size]

    def forward(self, model: Logistic) -> tuple[Array, Array]:
        """Each unit's output at each row, and each row's loss."""
        z = model.floats @ self.inputs
        if model.binary:
            return chance(z), np.logaddexp(0, np.where(self.targets, -z, z))[0]
        z -= z.max(axis=0)
        powers = np.exp(z)
        whole = powers.sum(axis=0)
        return powers / whole, np.log(whole) - (z * self.targets).sum(axis=0)

    def slope(self, model: Logistic) -> Slope:
        """Its `detail` is the model. The gradient is exact where the weights are, on a table that is not large."""
        outputs, losses = self.forward(model)
        l2, w = self.settings.l2, model.floats[:, :-1]
        loss = inexact(losses.sum() / self.divisor + (l2.f * (w * w).sum() / 2 if l2 else 0))
        if all(each.exact for each in model.point) and len(self.data) * len(model.point) <= _EXACT_CELLS:
            return Slope(loss, self._exact_gradient(model), detail=model)
        errors = miss(outputs, self.targets)
        gradient = errors @ self.inputs.T / self.divisor
        if l2:
            gradient[:, :-1] += l2.f * w
        if not self.settings.fit_bias:
            gradient[:, -1] = 0
        gradient[np.abs(gradient) < 1e-13 * self._reach] = 0
        return Slope(loss, tuple(map(inexact, gradient.ravel().tolist())), detail=model)

    @cached_property
    def _reach(self) -> Array:
        """The most that each gradient could be, beside which what is left of a cancelled sum is noise."""
        found: Array = np.abs(self.inputs).sum(axis=1) / self.divisor
        return found

    def _exact_gradient(self, model: Logistic) -> Vector:
        outputs, gradient = [model.outputs(x) for x in self.data.points], []
        for place, (unit, targets) in enumerate(zip(model.units, self.targets.tolist(), strict=True)):
            errors = [miss(own[place], y) for own, y in zip(outputs, targets, strict=True)]
            gradient += [
                dot(errors, column.numbers) / self.divisor + self.settings.l2 * weight
                for column, weight in zip(self.data.features, unit, strict=False)
            ]
            gradient.append(sum(errors, ZERO) / self.divisor if self.settings.fit_bias else ZERO)
        floors = np.tile(1e-13 * self._reach, len(model.units))
        return tuple(
            [
                each.as_decimal() if each.exact or abs(each.f) >= floor else inexact(0)
                for each, floor in zip(gradient, floors, strict=True)
            ]
        )
