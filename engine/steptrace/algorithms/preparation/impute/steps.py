"""The steps of imputation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from steptrace.algorithms.common.scatter import row_id, row_ids
from steptrace.algorithms.preparation._sample import WORKED, Sample
from steptrace.algorithms.preparation._statistics import place_in_words
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc, statement
from steptrace.maths.functions import total
from steptrace.maths.names import Name
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import combination, named, term, unknown
from steptrace.maths.words import agree, labels, listed, plural, rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.plot import Plot


class Pool(NamedTuple):
    """The rows of one group that have a value, and those that are to be filled from them."""

    group: str | None
    donors: list[int]
    gaps: list[int]


@dataclass(frozen=True, eq=False)
class Scene:
    data: Dataset
    column: Column
    by: Column | None
    gaps: Sequence[int]

    def called(self, places: Sequence[int]) -> str:
        return f"{rows_word(len(places))} {listed([self.data.names[row] for row in places])}"

    def within(self, pool: Pool) -> str:
        return "" if pool.group is None else f" where {self.by} is {spoken(pool.group)}"

    @cached_property
    def shown(self) -> list[int]:
        """Of a long table, the first gaps and the first rows."""
        return sorted(
            list(dict.fromkeys([*self.gaps[: table.MOST_ROWS // 2], *range(len(self.data))]))[: table.MOST_ROWS]
        )

    @cached_property
    def columns(self) -> list[Column]:
        others = [each for each in self.data.features if each not in (self.column, self.by)]
        return [*([] if self.by is None else [self.by]), *others[: table.MOST_COLUMNS - 3], self.column]

    @cached_property
    def table(self) -> table.Table:
        data = self.data
        lines = [
            table.row(row_id(data, row), [data.names[row], *(each.text(row) for each in self.columns)])
            for row in self.shown
        ]
        whole = len(lines) == len(data) and len(self.columns) == len(data.features)
        note = "" if whole else f"Part of a table of {len(data)} × {len(data.features)}."
        return table.Table(
            "data", "The data", "The table, with ? for each missing cell.", ["", *self.columns], lines, note=note
        )

    def cells(self, places: Sequence[int]) -> list[str]:
        return [table.cell(row_id(self.data, row), len(self.columns)) for row in self.shown if row in places]

    def sources(self, pool: Pool) -> Frame:
        said = f"The fill for {self.called(pool.gaps)} comes from {self.called(pool.donors)}."
        others = [row for row in self.shown if row not in pool.donors and row not in pool.gaps]
        return self.table.frame(
            said, current=self.cells(pool.gaps), chosen=self.cells(pool.donors), muted=row_ids(self.data, others)
        )


class FindGaps(Step):
    kind = "find-gaps"
    missing: tuple[str, ...]
    method: str
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the gaps"

    def text(self) -> str:
        scene = self.scene
        if not self.missing:
            return f"No cell of {scene.column} is missing, so there is nothing to do."
        return sentences(
            f"There is no {scene.column} for {scene.called(scene.gaps)}, which is"
            f" {ratio(len(self.missing), len(scene.data)):%} of the table.",
            "A gap is not a 0: the value is unknown, and most models cannot take it.",
            scene.by is not None
            and self.method != "drop"
            and f"Each will be filled only from {rows_word()} with the same {scene.by}, as those are likely to"
            " resemble it most.",
        )

    def frames(self) -> Frames:
        yield self.scene.table.frame(
            f"Gaps in {self.scene.column}: {listed(self.missing)}.", current=self.scene.cells(self.scene.gaps)
        )


class FindTypical(Step):
    kind = "find-typical"
    group: str | None
    method: str
    value: Number
    known: Context[Sample]
    pool: Context[Pool]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Find the {self.method}{self.scene.within(self.pool)}"

    def text(self) -> str:
        known, scene = self.known, self.scene
        source = f"Use the {plural(len(known), 'known value')}, from {scene.called(self.pool.donors)}."
        if self.method == "mean":
            how = (
                f"Divide their total by {len(known)}, not by {len(known) + len(self.pool.gaps)}, since a gap adds"
                " nothing to it."
            )
        else:
            how = (
                f"In order they are {listed(known.ordered, WORKED)}, and the middle is {place_in_words(known.middle)}."
            )
        skewed = 6 * abs(known.mean - known.median) > known.ordered[-1] - known.ordered[0]
        return sentences(
            source,
            len(known) > 1 and how,
            f"So {scene.called(self.pool.gaps)} {agree(len(self.pool.gaps), 'gets', 'get')} {self.value}.",
            skewed
            and (
                f"Extreme values pull the mean: the median, {known.median}, would be more typical."
                if self.method == "mean"
                else f"Extreme values would have pulled the mean to {known.mean}."
            ),
        )

    def working(self) -> Working:
        working = self.known.mean_working() if self.method == "mean" else self.known.working_at(self.known.middle)
        if self.group is None:
            yield calc("fill", self.method, working, self.value, formula=True, expand=True)
        else:
            yield calc(
                ("fill", self.group), Name(f"{self.method}({{}})", self.group), working, self.value, formula=True
            )

    def frames(self) -> Frames:
        yield self.scene.sources(self.pool)


class FindMode(Step):
    kind = "find-mode"
    group: str | None
    value: str | Number
    counts: Context[Mapping[str | Number, int]]
    top: Context[Sequence[str | Number]]
    pool: Context[Pool]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Find the mode{self.scene.within(self.pool)}"

    def text(self) -> str:
        tally = [
            f"{spoken(value)} {'once' if n == 1 else f'{n} times'}"
            for value, n in sorted(self.counts.items(), key=lambda pair: -pair[1])
        ]
        gaps = self.pool.gaps
        return sentences(
            "The commonest value is the guess that is most often right, and needs no arithmetic. The known cells hold"
            f" {listed(tally)}.",
            len(self.top) > 1
            and f"There is a tie between {labels(self.top)}, and the first to appear wins; scikit-learn would take the"
            f" first in sorted order, {spoken(min(self.top))}.",
            f"So {self.scene.called(gaps)} {agree(len(gaps), 'gets', 'get')} {spoken(self.value)}.",
        )

    def frames(self) -> Frames:
        yield self.scene.sources(self.pool)


class FitRegression(Step):
    kind = "fit-regression"
    group: str | None
    intercept: Number
    coefficients: dict[str, Number]
    predictions: Context[Mapping[int, Number]]
    data: Context[Dataset]
    pool: Context[Pool]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Predict the gaps by regression{self.scene.within(self.pool)}"

    def text(self) -> str:
        data, pool = self.data, self.pool
        reach = [column.take(pool.donors).extremes for column in data.features]
        beyond = [
            row
            for row in pool.gaps
            if any(not low <= x <= high for x, (low, high) in zip(data.point(row), reach, strict=True))
        ]
        return sentences(
            f"What else is known about a {rows_word(1)} says something about its {data.target}. Fit {data.target} to"
            f" {listed(data.features)} by least squares on the complete {self.scene.called(pool.donors)}, then put each"
            " incomplete one into the equation.",
            bool(beyond)
            and f"For {self.scene.called(beyond)} this reaches beyond the values that were fitted, so trust it less.",
            len(pool.gaps) > WORKED and f"The first {WORKED} of the {len(pool.gaps)} are worked here.",
        )

    def working(self) -> Working:
        data, slopes, group = self.data, list(self.coefficients.values()), () if self.group is None else (self.group,)
        if len(slopes) == 1:
            x, y = data.features[0].take(self.pool.donors), data.target.take(self.pool.donors)
            yield calc(
                ("slope", *group),
                "slope",
                named("Σ(x − x̄)(y − ȳ)", x.scatter(y).as_decimal()) / named("Σ(x − x̄)²", Sample(x).squares),
                slopes[0],
                formula=True,
            )
            working = named("ȳ", Sample(y).mean) - named("slope", slopes[0], ("slope", *group)) * named(
                "x̄", Sample(x).mean
            )
            yield calc(("intercept", *group), "intercept", working, self.intercept, formula=True)
        if len(slopes) <= WORKED:
            parts = [
                (slope, unknown(Name("{}", str(column)))) for slope, column in zip(slopes, data.features, strict=True)
            ]
            yield statement(
                ("model", *group), Name("{}", str(data.target)), combination([(self.intercept, None), *parts])
            )
        for row in self.pool.gaps[:WORKED]:
            products = [term(slope) * x for slope, x in zip(slopes, data.point(row), strict=True)]
            yield calc(
                ("fill", data.names[row]),
                Name("{}({})", str(data.target), self.scene.called([row])),
                total([term(self.intercept), *products]),
                self.predictions[row],
            )

    def frames(self) -> Frames:
        yield self.scene.sources(self.pool)
        if len(self.coefficients) == 1:
            data, (slope,) = self.data, self.coefficients.values()
            x, donors, gaps = data.features[0], self.pool.donors[:200], self.pool.gaps[:200]
            drawn: list[marks.Mark] = [
                marks.boundary("line", (slope, -1), self.intercept),
                marks.points(
                    "known",
                    row_ids(data, donors),
                    x.take(donors).floats,
                    data.target.take(donors).floats,
                    group="known",
                ),
                marks.crosses(
                    "filled",
                    row_ids(data, gaps),
                    x.take(gaps).floats,
                    [self.predictions[row] for row in gaps],
                    group="filled",
                ),
            ]
            said = f"The fills lie on the least-squares line of {data.target} against {x}."
            yield Plot(
                f"line:{self.group or ''}",
                "The regression",
                said,
                Axis(x.heading),
                Axis(data.target.heading),
                drawn,
                ("known", "filled"),
            ).frame(said)


class MoreGroups(Step):
    kind = "more-groups"
    count: int

    def title(self) -> str:
        return f"Do the same for {self.count} more groups"

    def text(self) -> str:
        return "Each fills its own gaps from its own known values. The result has them all."


class FillGaps(Step):
    kind = "fill-gaps"
    method: str
    fills: Context[Mapping[int, str | Number]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Fill the gaps"

    def text(self) -> str:
        scene = self.scene
        left = [row for row in scene.gaps if row not in self.fills]
        causes = [f"its {scene.by} is missing too", "its group has no known value"] * (scene.by is not None)
        if self.method == "regression":
            causes = [*causes[:1], "a predictor is missing too", f"there is no complete {rows_word(1)} to fit to"]
        return sentences(
            bool(self.fills)
            and f"Write in the {plural(len(self.fills), 'fill')}, remembering that a fill is a guess and not a"
            f" measurement. {self._effect()}",
            bool(left)
            and f"Nothing can be filled in for {scene.called(left)}: a gap stays where {listed(causes, last='or')}.",
        )

    def _effect(self) -> str:
        column = self.scene.column
        if self.method == "mode":
            return "The commonest value now looks even commoner than it was."
        if self.method == "regression":
            return (
                "Each fits the equation perfectly, so the link between the columns now looks at least as strong as it"
                " really is."
            )
        known = [column.number(row) for row, cell in enumerate(column.cells) if cell is not None]
        filled = [*known, *(x for x in self.fills.values() if isinstance(x, Number))]
        before, after = Sample.of(known).std("population"), Sample.of(filled).std("population")
        if after < before:
            return (
                f"Typical values add little spread, so the column's standard deviation shrinks from {before} to"
                f" {after}."
            )
        return f"The column's standard deviation was {before}, and is now {after}."

    def frames(self) -> Frames:
        scene = self.scene
        done = [row for row in scene.shown if row in self.fills]
        changes = {
            row_id(scene.data, row): {
                "cells": [scene.data.names[row], *(each.text(row) for each in scene.columns[:-1]), str(self.fills[row])]
            }
            for row in done
        }
        yield scene.table.frame(
            f"The table with {plural(len(self.fills), 'gap')} filled.", set=changes, chosen=scene.cells(done)
        )


class DropRows(Step):
    kind = "drop-rows"
    dropped: tuple[str, ...]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Drop the incomplete {rows_word(len(self.dropped))}"

    def text(self) -> str:
        size = len(self.scene.data)
        return (
            f"Dropping invents nothing, but throws away the known cells of {self.scene.called(self.scene.gaps)} too,"
            f" leaving {size - len(self.dropped)} of the {rows(size)}. It biases what is left if the gaps are not there"
            " by chance."
        )

    def frames(self) -> Frames:
        scene = self.scene
        yield scene.table.frame(
            f"Dropped: {listed(self.dropped)}.",
            rejected=row_ids(scene.data, [row for row in scene.shown if row in scene.gaps]),
        )
