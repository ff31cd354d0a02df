"""Putting features on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from steptrace.algorithms.common.scatter import data_table
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset, Row
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, V, sqrt
from steptrace.maths.names import Name
from steptrace.maths.number import ONE, Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, rows_word, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working

Scale = Annotated[
    Literal["none", "z-score", "min-max"], Field(description="Puts the numeric features on one scale first.")
]
_WORKED = 6


@formula
def rescaled(x: V, centre: V | Number, spread: V | Number) -> V:
    return (x - centre) / spread


class _Rescaled(Column):
    """Works out only the cells that are asked for."""

    def __init__(self, source: Column, centre: Number, spread: Number) -> None:
        self.name, self.numeric, self.merged = source.name, True, {}
        self.source, self.centre, self.spread = source, centre, spread

    def __len__(self) -> int:
        return len(self.source)

    def number(self, row: int) -> Number:
        return rescaled(self.source.number(row), self.centre, self.spread)

    @property
    def heading(self) -> str:
        return f"{self} (scaled)"

    def text(self, row: int) -> str:
        return str(self.number(row))

    @cached_property
    def cells(self) -> Sequence[Any]:  # type: ignore[override]
        return [self.number(row) for row in range(len(self))]

    @cached_property
    def floats(self) -> Array:
        if abs(self.centre.f) > 1000 * self.spread.f:  # As with timestamps: in floats, the leading digits would cancel.
            return np.array(self.cells, dtype=float)
        return rescaled(self.source.floats, self.centre, self.spread)

    def scatter(self, other: Column) -> Number:
        """From the unscaled cells, whose sums are quick."""
        return other.scatter(self.source) / self.spread


@dataclass(frozen=True)
class Scaler:
    """The centre and spread of each feature that is scaled."""

    shifts: dict[str, tuple[Number, Number]]

    def dataset(self, data: Dataset) -> Dataset:
        if not self.shifts:
            return data
        return data.having([_Rescaled(c, *self.shifts[c.name]) if c.name in self.shifts else c for c in data.features])

    def row(self, data: Dataset, row: Row) -> Row:
        if not self.shifts:
            return row
        return tuple(
            rescaled(value, *self.shifts[column.name]) if isinstance(value, Number) else value
            for column, value in zip(data.features, row, strict=True)
        )


def fit_scaler(data: Dataset, method: str) -> Scaler:
    shifts = {}
    for column in data.features if method != "none" else ():
        if column.numeric:
            if method == "z-score":
                centre, spread = column.mean, sqrt(column.scatter(column) / len(column))
            else:
                centre, spread = column.extremes[0], column.extremes[1] - column.extremes[0]
            shifts[column.name] = centre.as_decimal(), (spread or ONE).as_decimal()
    return Scaler(shifts)


class ScaleFeatures(Step):
    kind = "scale-features"
    method: str
    centres: dict[str, Number]
    spreads: dict[str, Number]
    data: Context[Dataset]
    scaler: Context[Scaler]
    query: Context[Row | None]

    def title(self) -> str:
        return "Scale the features"

    def text(self) -> str:
        flat = [c for c in self.data.features if c.numeric and c.extremes[0] == c.extremes[1]]
        return sentences(
            "Features in different units are not comparable: large numbers outweigh small ones in any distance or"
            " gradient.",
            (
                "So subtract each feature's mean μ and divide by its standard deviation σ."
                if self.method == "z-score"
                else "So subtract each feature's minimum and divide by its range, which puts it between 0 and 1."
            ),
            self.query is not None
            and f"The query is scaled with the same numbers, found from the {rows_word()} alone.",
            bool(flat) and f"Nothing varies in {listed(flat)}, so divide by 1 there: every value becomes 0.",
            "From here on, a feature means its scaled value.",
            self.data.planar and not self.data.named and "Each point keeps its unscaled values as its name.",
        )

    def working(self) -> Working:
        size = len(self.data)
        values = self.query or self.data.row(0)
        whose = "query" if self.query else self.data.called(0)
        for column, value in list(zip(self.data.features, values, strict=True))[:_WORKED]:
            if not isinstance(value, Number):
                continue
            name, (low, high) = str(column), column.extremes
            centre, spread = self.scaler.shifts[column.name]
            keys = ("centre", column.name), ("spread", column.name)
            if self.method == "z-score":
                yield calc(
                    keys[0], Name("μ({})", name), named("Σx", column.total) / named("n", size), centre, formula=True
                )
                squares = named("Σ(x − μ)²", column.scatter(column).as_decimal())
                if low != high:
                    yield calc(keys[1], Name("σ({})", name), sqrt(squares / named("n", size)), spread, formula=True)
            elif low != high:
                yield calc(keys[1], Name("range({})", name), term(high) - low, spread)
            working = rescaled(term(value), named("μ", centre, keys[0]), named("σ", spread, keys[1]))
            yield calc(("scaled", column.name), Name("scaled {}({})", name, whose), working)

    def frames(self) -> Frames:
        shown = self.scaler.dataset(self.data)
        picture = data_table(shown, "The features after scaling.", "scaled", "Scaled features", self.data.tag)
        yield picture.frame(f"Each feature is now on the {self.method} scale.")


def scaled(data: Dataset, method: str, query: Row | None = None) -> Steps[Scaler]:
    scaler = fit_scaler(data, method)
    if scaler.shifts:
        centres, spreads = ({name: pair[side] for name, pair in scaler.shifts.items()} for side in (0, 1))
        yield ScaleFeatures(method, centres, spreads, data, scaler, query)
    return scaler


def in_scaled_units(method: str) -> str:
    """For a summary, after the numbers that depend on the scale."""
    return "" if method == "none" else "This is measured on the scaled features."


def scale_convention(method: str) -> Conventions:
    if method == "z-score":
        yield "scale", "Features are scaled to z-scores, with the population standard deviation (dividing by n)."
    else:
        yield "scale", "Features are scaled to run from 0 to 1." if method == "min-max" else "Features are not scaled."
