"""The perceptron's input, and its arithmetic: whole numbers over one denominator, so that a score of 0 is exactly 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import lcm
from operator import mul
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.classifiers._linear import NumericProblem
from steptrace.algorithms.common.effort import spend
from steptrace.algorithms.common.scaling import Scale
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.fields import Fields, Flag, Iterations, Label, Num, Positive, default
from steptrace.inputs.table import Table
from steptrace.maths.formula import formula
from steptrace.maths.functions import V
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number, inexact, int_dot, ratio
from steptrace.trace.step import Record

Outcome = Literal["converged", "cycle", "not-separable", "stopped"]
type State = tuple[Any, ...]
"""The weights and then the bias, in the trainer's units."""

MOST_CELLS = 6_000_000


class Settings(Fields):
    positive: Label | None = Field(None, description="The class for which the unit should fire.")
    weights: Annotated[tuple[Num, ...], Field(min_length=1, max_length=limits.COLUMNS)] | None = Field(
        None, description="The starting weights. By default, zeros."
    )
    bias: Num = default(0, "The starting bias. A unit with threshold θ has bias −θ.")
    fit_bias: Flag = Field(True, description="Whether the bias learns too.")
    learning_rate: Positive = default(1, "η, the size of a correction.")
    epochs: Iterations | None = Field(
        None,
        description=(
            "The most passes to make. By default, until one is clean. Passes × rows × (features + 2) may reach"
            f" {MOST_CELLS:,}."
        ),
    )
    rule: Literal["step", "sign"] = Field(
        "step",
        description="step: fires at ≥ 0, and adds η(y − ŷ)x with 0/1. sign: adds ηyx with ±1 when y(w·x + b) ≤ 0.",
    )
    scale: Scale = "none"


class Problem(Settings, NumericProblem):
    data: Table


class Result(Record):
    weights: Vector
    bias: Number
    converged: bool
    updates: int
    epochs: int
    outcome: Outcome
    prediction: str | None
    tied: tuple[str, ...]


@formula
def corrected(weight: V, rate: Any, error: int, x: Any) -> V:
    change: V = rate * error * x
    return weight + change


class Slip(NamedTuple):
    """A row that the unit got wrong, and the state after correcting it."""

    row: int
    after: State


@dataclass(frozen=True, eq=False)
class Trainer:
    settings: Settings
    data: Dataset
    start: Vector
    """The weights and then the bias."""
    positive: str

    @cached_property
    def signs(self) -> list[int]:
        return [1 if label == self.positive else -1 for label in self.data.labels]

    @cached_property
    def _units(self) -> tuple[list[State], Any, int]:
        """The rows with a last input for the bias, the rate, and the states' denominator, which is 0 for floats."""
        rate, columns = self.settings.learning_rate, [column.integers for column in self.data.features]
        if all(columns) and all(each.rational for each in (rate, *self.start)):
            whole = [each for each in columns if each]
            unit = lcm(*[each[1] for each in whole])
            cells = [each[0] if each[1] == unit else [cell * (unit // each[1]) for cell in each[0]] for each in whole]
            common = lcm(unit * rate.d, *[each.d for each in self.start])
            return list(zip(*cells, [unit] * len(self.data), strict=True)), common // (unit * rate.d) * rate.n, common
        return [(*row, 1.0) for row in self.data.floats.tolist()], rate.f, 0

    @cached_property
    def _decimal(self) -> bool:
        typed = any(each.decimal for each in (self.settings.learning_rate, *self.start))
        return typed or any(column.integers and column.integers[2] for column in self.data.features)

    def first(self) -> State:
        unit = self._units[2]
        return tuple([each.n * (unit // each.d) if unit else each.f for each in self.start])

    def numbers(self, state: State) -> Vector:
        unit = self._units[2]
        return tuple([ratio(each, unit, self._decimal) if unit else inexact(each) for each in state])

    def is_wrong(self, score: Any, sign: int) -> bool:
        return bool(score * sign < 0 or (not score and (sign < 0 or self.settings.rule == "sign")))

    def _score(self, state: Sequence[Any], x: State) -> Any:
        score = sum(map(mul, state, x, strict=True))
        return score if self._units[2] or abs(score) > 1e-12 * max(map(abs, map(mul, state, x, strict=True))) else 0.0

    def wrong(self, state: State) -> list[int]:
        return [
            row
            for row, (x, sign) in enumerate(zip(self._units[0], self.signs, strict=True))
            if self.is_wrong(self._score(state, x), sign)
        ]

    def one_pass(self, state: State) -> list[Slip]:
        (rows, rate, exact), slips = self._units, []
        for row, (x, sign) in enumerate(zip(rows, self.signs, strict=True)):
            score = int_dot(state, x) if exact else self._score(state, x)
            if score * sign <= 0 and self.is_wrong(score, sign):
                moved = [corrected(weight, rate, sign, value) for weight, value in zip(state, x, strict=True)]
                if not exact:
                    moved = [new if abs(new) > 1e-12 * abs(old) else 0.0 for new, old in zip(moved, state, strict=True)]
                state = tuple(moved) if self.settings.fit_bias else (*moved[:-1], state[-1])
                slips.append(Slip(row, state))
        spend(len(state) * (len(rows) * (0.07 if exact else 0.2) + len(slips) / 3) + len(rows) / 3 + 2 * len(slips))
        return slips
