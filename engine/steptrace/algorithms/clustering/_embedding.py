"""What t-SNE and UMAP share: a map that starts somewhere, moves downhill, and must be read with care."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from steptrace.algorithms.clustering._cloud import Cloud
from steptrace.algorithms.clustering._coordinates import vector
from steptrace.algorithms.clustering._maps import MapScene, map_frame
from steptrace.algorithms.clustering._measuring import Measured, MeasureDistances, space_of
from steptrace.algorithms.clustering._neighbours import nearest_of, squared_gaps
from steptrace.algorithms.clustering._points import table_field
from steptrace.algorithms.clustering._space import Space
from steptrace.errors import InputError
from steptrace.inputs.fields import NumberRows, Seed, between
from steptrace.inputs.table import Table
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import Array, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number, inexact
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import plural, rows_word, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working

MOST_ROWS = 500
MOST_WORK = 150_000_000
"""Rows × rows × iterations."""
WORKED = 6
"""The most other rows whose working is written out."""
_FURTHEST = 1e9
Updates = Annotated[
    int,
    between(0, 5000),
    Field(description=f"How many updates are made. Rows × rows × iterations is at most {MOST_WORK:,}."),
]


class Embedded(Measured):
    data: Table | None = table_field(f"At most {MOST_ROWS} rows.", None)
    start: NumberRows | Literal["pca", "random"] = Field(
        "pca",
        description="The first map: one or two coordinates for each row, of up to a million, or how to make them.",
    )
    seed: Seed = Field(0, description="Draws a random start, or the small shake that is given to a pca one.")

    def check(self, iterations: int) -> None:
        size = len(self.rows)
        if size < 2:
            raise InputError("a map of neighbours needs at least 2 rows", "data")
        if size <= MOST_ROWS and size * size * iterations > MOST_WORK:
            raise InputError(f"rows × rows × iterations is past the limit of {MOST_WORK:,}", "iterations")
        if not isinstance(self.start, str):
            if len(self.start) != size or len(self.start[0]) > 2:
                raise InputError(
                    f"start is {len(self.start)} × {len(self.start[0])}, but needs 1 or 2 coordinates for each of the"
                    f" {size} rows",
                    "start",
                )
            if max(abs(x.f) for row in self.start for x in row) > 1e6:
                raise InputError("start has a coordinate past the limit of 1,000,000", "start")

    def first_map(self, cloud: Cloud, spread: float) -> Array:
        """To two decimals, unless it is given. The shake parts rows that would start at one place."""
        if not isinstance(self.start, str):
            return np.array(self.start, dtype=float)
        random = Random(self.seed)
        shake = np.array([[random.gauss(0, 1), random.gauss(0, 1)] for _ in range(len(cloud))])
        flat = cloud.xy - cloud.xy.mean(axis=0)
        found = shake if self.start == "random" else flat / (flat.std(axis=0).max() or 1) + shake / 20
        return np.asarray(np.round(spread * found, 2) + 0.0)

    @property
    def started(self) -> str:
        if not isinstance(self.start, str):
            return "The map starts where it is told to."
        return (
            "The map starts at random, from the seed."
            if self.start == "random"
            else "The map starts as the flat view that keeps the most spread, slightly shaken."
        )


def measured(problem: Embedded, why: str) -> Steps[tuple[Space, Cloud]]:
    space = yield from space_of(problem, MOST_ROWS)
    cloud = space.cloud()
    yield MeasureDistances(why, space, cloud)
    return space, cloud


def descend(
    places: Array,
    course: Iterable[Array],
    iterations: int,
    loss: Callable[[Array], float],
    first: Callable[[Number, Array, Array], Step],
    scene: MapScene,
    exaggerated: int = 0,
) -> Steps[tuple[Array, Number]]:
    """Follows the maps of a descent, with a step for the `first` update and for a few later stretches.

    `exaggerated` is the last iteration that does not follow the true gradient of the loss.
    """
    shown, cost, stops = 1, inexact(loss(places)), {max(iterations // share, 2) for share in (25, 5, 1)}
    for count, moved in zip(range(1, iterations + 1), course, strict=False):
        if not np.abs(moved).max() < _FURTHEST:
            raise InputError("the map flies apart: use a smaller learning_rate", "learning_rate")
        before, places = places, moved
        if count == 1:
            yield first(cost := inexact(loss(places)), before, places)
        elif count in stops:
            was, cost = cost, inexact(loss(places))
            yield Descend(shown + 1, count, was, cost, places, scene, shown < exaggerated)
            shown = count
    return places, cost


def first_move(cloud: Cloud, springs: list[Term], slope: Array, place: Array, rate: Number) -> Working:
    """The first row's gradient, as the sum of its springs if they are all written out, and where that takes it."""
    tag, value = cloud.tag(0), vector(slope)
    yield calc("gradient", Name("gradient({})", tag), total(springs) if len(springs) == len(cloud) - 1 else value)
    yield calc("moved", Name("y({})", tag), term(vector(place)) - rate * named("g", value, "gradient"))


def _neighbours_kept(places: Array, scene: MapScene) -> str:
    distances, size = scene.space.floats, len(places)
    rows = np.arange(size)
    kept = distances[rows, nearest_of(squared_gaps(places))] <= distances[rows, nearest_of(distances)] * (1 + 1e-9)
    which = f"every {rows_word(1)}" if kept.all() else f"{kept.sum() or 'none'} of the {size} {rows_word()}"
    return f"For {which}, the nearest in the map is also the nearest in the data."


class Descend(Step):
    kind = "more-iterations"
    first: int
    last: int
    before: Number
    loss: Number
    places: Context[Array]
    scene: Context[MapScene]
    exaggerated: Context[bool]

    def title(self) -> str:
        return f"Iterations {self.first} to {self.last}" if self.last > self.first else f"Iteration {self.last}"

    def text(self) -> str:
        said = f"After {plural(self.last - self.first + 1, 'more update')} of the same kind, {self.scene.loss_name}"
        if abs(self.loss.f - self.before.f) <= 1e-4 * abs(self.before.f) + 1e-9:
            return f"{said} has barely changed, at {self.loss}: the pulls and pushes almost balance."
        old, new = apart(self.before, self.loss)
        if self.loss < self.before:
            return f"{said} has fallen from {old} to {new}. {_neighbours_kept(self.places, self.scene)}"
        if self.exaggerated:
            return f"{said} has risen from {old} to {new}, as it may while the steps follow an exaggerated P."
        return (
            f"{said} has risen from {old} to {new}: the steps overshoot, and a smaller learning_rate would be steadier."
        )

    def frames(self) -> Frames:
        yield map_frame(f"The map after iteration {self.last}", self.places, self.scene)


class ReadMap(Step):
    kind = "read-the-map"
    setting: Context[str]

    def title(self) -> str:
        return "Read the map with care"

    def text(self) -> str:
        return sentences(
            "The map tries only to keep neighbours together.",
            f"Do not trust the size of a group, as each {rows_word(1)}'s own σ evens out density, nor the gaps between"
            " groups, as far pairs hardly count. The axes mean nothing.",
            f"Another start or another {self.setting} can give a different picture, even groups in pure noise, so try"
            " several.",
        )
