from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.clustering._choosing import grouped
from steptrace.algorithms.clustering._measuring import TABLED, Measured, MeasureDistances, space_of
from steptrace.algorithms.clustering.cluster_quality.outside import Crossing
from steptrace.algorithms.clustering.cluster_quality.silhouettes import (
    Clustering,
    MeanSilhouette,
    MoreSilhouettes,
    Silhouettes,
)
from steptrace.algorithms.clustering.cluster_quality.squares import SumsOfSquares
from steptrace.errors import InputError
from steptrace.inputs.column import Column, read_column
from steptrace.inputs.fields import Label
from steptrace.inputs.labels import require
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import mean, total
from steptrace.maths.number import Number
from steptrace.maths.words import plural, rows_word
from steptrace.trace.flow import Steps, each, fold, section
from steptrace.trace.step import Record

Labels = Annotated[list[Label], Field(min_length=1, max_length=limits.ROWS)] | str


class Problem(Measured):
    labels: Labels = Field(description="Each row's cluster, or the name of the column that holds them.")
    truth: Labels | None = Field(None, description="Each row's true class, or the name of the column that holds them.")

    def set_aside(self) -> Sequence[str]:
        return [
            self._column(field, given)
            for field, given in (("labels", self.labels), ("truth", self.truth))
            if isinstance(given, str)
        ]

    def _column(self, field: str, name: str) -> str:
        if self.data is None:
            raise InputError(f"{field} names a column, but there is no data. Give a list, with one for each row", field)
        return require(name, self.data.columns, "column", field)

    @cached_property
    def measurable(self) -> bool:
        if self.data is None or self.features is not None:
            return self.data is not None or self.distances is not None
        return self.truth is None or any(each.name not in self.set_aside() for each in self.table.whole.features)

    def reading(self) -> Conventions:
        if self.measurable:
            yield from super().reading()

    def read(self, field: str, given: list[str] | str) -> Column:
        """A label for each row that is used."""
        if isinstance(given, str):
            name = self._column(field, given)
            assert self.data is not None
            place = self.data.columns.index(name)
            column = read_column(name, [row[place] for row in self.data.rows], ("data", "rows", place), "labels")
        else:
            column = read_column(field, given, (field,), "labels")
        if self.data is not None or self.distances is not None:
            names = self.rows.names if self.distances is not None else self.table.whole.names
            if len(column) != len(names):
                raise InputError(
                    f"{field} has length {len(column)}, but the problem has {plural(len(names), 'row')}", field
                )
            used = set(self.rows.names if self.measurable else names)
            column = column.take([row for row, name in enumerate(names) if name in used])
        if None in column.cells:
            raise InputError(f"{field} has no value for row {column.cells.index(None) + 1}", field)
        return column


class Result(Record):
    silhouettes: dict[str, Number] | None
    silhouette: Number | None
    wss: Number | None
    bss: Number | None
    purity: Number | None
    rand: Number | None


def cluster_quality(problem: Problem) -> Steps[Result]:
    if not problem.measurable and problem.truth is None:
        raise InputError("labels alone cannot be judged: give data or distances, or the true classes as truth", "data")
    labels = problem.read("labels", problem.labels)
    truth = None if problem.truth is None else problem.read("truth", problem.truth)
    if truth is not None and len(truth) != len(labels):
        raise InputError(f"truth has length {len(truth)}, but labels has length {len(labels)}", "truth")
    inside = (yield from from_distances(problem, labels)) if problem.measurable else (None, None, None, None)
    if truth is None:
        return Result(*inside, None, None)
    crossing = Crossing(labels.labels, truth.labels)
    yield (purity := crossing.purity())
    yield (rand := crossing.rand())
    return Result(*inside, purity.purity, rand.rand)


def from_distances(
    problem: Problem, labels: Column
) -> Steps[tuple[dict[str, Number] | None, Number | None, Number | None, Number | None]]:
    space = yield from space_of(problem)
    owners, size = labels.code_array, len(space)
    found = Clustering(space, space.cloud(labels.levels), labels.levels, owners, grouped(owners, len(labels.levels)))
    yield MeasureDistances(
        f"Good clusters are tight and far apart, which the distances between the {rows_word()} can show.",
        space,
        found.cloud,
    )
    steps = [found.score(row) for row in range(size)] if len(found.groups) > 1 else []
    scores = [step.s for step in steps]
    if steps:
        yield from section(
            fold(each(*steps), MoreSilhouettes.of, TABLED if size <= TABLED else 2, 0), Silhouettes(scores, found)
        )
    average = mean(scores) if scores else None
    yield MeanSilhouette(average, scores, found)
    by_row = {step.name: step.s for step in steps} or None
    if (points := space.points) is None or not all(column.numeric for column in space.original.features):
        return by_row, average, None, None
    parts = list(map(points.squares, found.groups))
    wss = total(parts)
    bss = points.squares(range(size)) - wss
    yield SumsOfSquares(wss, bss, parts, points, found)
    return by_row, average, wss, bss
