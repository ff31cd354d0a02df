"""The steps of imputation."""

from collections.abc import Mapping, Sequence

from steptrace.algorithms.common.scatter import row_id, row_ids
from steptrace.algorithms.preparation._pictures import WORKED
from steptrace.algorithms.preparation._sample import Sample
from steptrace.algorithms.preparation._statistics import place_in_words
from steptrace.algorithms.preparation.impute.scene import Pool, Scene
from steptrace.inputs.column import Column
from steptrace.maths.calculation import calc
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.words import agree, labels, listed, plural, rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working

_TIMES = {1: "once", 2: "twice"}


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
            return f"No cell of {listed(scene.searched, last='or')} is missing, so there is nothing to do."
        return sentences(
            f"The value of {listed(scene.searched, last='or')} is missing in {scene.called(scene.gaps)}: that is"
            f" {len(self.missing)} of the {rows(len(scene.data))}.",
            "A gap is not a 0: the value is unknown, and most models cannot take it.",
            scene.by is not None
            and self.method != "drop"
            and f"A gap will be filled only from {rows_word()} with the same {scene.by}, as those are likely to"
            f" resemble its own {rows_word(1)} most.",
        )

    def frames(self) -> Frames:
        yield self.scene.table.frame(f"With a gap: {listed(self.missing)}.", current=self.scene.empty_cells())


class FindTypical(Step):
    kind = "find-typical"
    group: str | None
    method: str
    value: Number
    known: Context[Sample]
    pool: Context[Pool]
    scene: Context[Scene]
    explain: Context[bool]
    """Whether this is the first group."""

    def title(self) -> str:
        return f"Find the {self.method}{self.scene.within(self.pool)}"

    def text(self) -> str:
        known, scene = self.known, self.scene
        source = (
            f"Use the {agree(len(known), 'one known value', f'{len(known)} known values')}, from"
            f" {scene.called(self.pool.donors)}."
        )
        if self.method == "mean":
            how = (
                f"Divide their total by {len(known)}, not by {len(known) + len(self.pool.gaps)}, since a gap adds"
                " nothing to it."
            )
        else:
            how = (
                f"In order they are {listed(known.ordered, WORKED)}, and the middle is {place_in_words(known.middle)}."
            )
        pulling = [x for x in known.far if (x - known.median) * (known.mean - known.median) > 0]
        extreme = f"The extreme {agree(len(pulling), 'value', 'values')} {listed(pulling)}"
        return sentences(
            source,
            len(known) > 1 and (self.explain or self.method == "median") and how,
            f"Their {self.method}, {self.value}, fills {scene.called(self.pool.gaps)}."
            if len(known) > 1
            else f"So {self.value} fills {scene.called(self.pool.gaps)}.",
            bool(pulling)
            and (
                f"{extreme} {agree(len(pulling), 'pulls', 'pull')} the mean away from the median, {known.median}."
                if self.method == "mean"
                else f"{extreme} would have pulled the mean to {known.mean}."
            ),
        )

    def working(self) -> Working:
        known, group = self.known, () if self.group is None else (self.group,)
        working = known.mean_working() if self.method == "mean" else known.working_at(known.middle)
        label = Name(self.method + "({})" * len(group), *group)
        summed = self.method == "mean" and len(known) > WORKED
        yield calc(("fill", *group), label, working, self.value, formula=summed, expand=True)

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
    explain: Context[bool]
    """Whether this is the first group."""

    def title(self) -> str:
        return f"Find the mode{self.scene.within(self.pool)}"

    def text(self) -> str:
        tally = [
            f"{spoken(value)} ({_TIMES.get(n, f'{n} times')})"
            for value, n in sorted(self.counts.items(), key=lambda pair: -pair[1])
        ]
        gaps = self.pool.gaps
        return sentences(
            self.explain and "The commonest value is the guess that is most often right, and needs no arithmetic.",
            f"The known cells hold {listed(tally)}.",
            len(self.top) > 1 and f"There is a tie between {labels(self.top)}, and the first to appear wins.",
            min(self.top) != self.value and f"Libraries that sort the values would take {spoken(min(self.top))}.",
            f"So {self.scene.called(gaps)} {agree(len(gaps), 'gets', 'get')} {spoken(self.value)}.",
        )

    def frames(self) -> Frames:
        yield self.scene.sources(self.pool)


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
    predictors: Context[Sequence[Column]]

    def title(self) -> str:
        return f"Fill the {agree(len(self.scene.gaps), 'gap', 'gaps')}"

    def text(self) -> str:
        left: dict[str, list[int]] = {}
        for row in self.scene.gaps:
            if row not in self.fills:
                left.setdefault(self._cause(row), []).append(row)
        return sentences(
            bool(self.fills)
            and f"Write {agree(len(self.fills), 'the value', 'the values')} in, remembering that a fill is a guess and"
            f" not a measurement. {self._effect()}",
            *(f"Nothing fills {self.scene.called(own)}, as {cause}." for cause, own in list(left.items())[:4]),
        )

    def _cause(self, row: int) -> str:
        by = self.scene.by
        for column in (*([] if by is None else [by]), *self.predictors):
            if column.cells[row] is None:
                return f"{column} is missing there too"
        source = f"complete {rows_word(1)} to fit to" if self.predictors else "known value"
        return f"there is no {source}" + f" with the same {by}" * (by is not None)

    def _effect(self) -> str:
        column = self.scene.column
        if self.method == "mode":
            if self.scene.by is not None:
                return "What was commonest in a group now looks commoner still there."
            return "What was commonest now looks commoner still."
        if self.method == "regression":
            return (
                "A fill obeys the equation exactly, as real values seldom do, which can make the link between the"
                " columns look too strong."
            )
        known = [column.number(row) for row, cell in enumerate(column.cells) if cell is not None]
        filled = [*known, *(x for x in self.fills.values() if isinstance(x, Number))]
        before, after = Sample.of(known).std("population"), Sample.of(filled).std("population")
        if after < before:
            return (
                f"Typical values add little spread, so the column's standard deviation shrinks from {before} to"
                f" {after}."
            )
        change = f"stays at {before}" if after == before else f"grows from {before} to {after}"
        return f"The column's standard deviation {change}."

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
        kept = size - len(self.dropped)
        lost = sum(column.cells[row] is not None for column in self.scene.data.features for row in self.scene.gaps)
        return sentences(
            "Dropping invents nothing, but leaves "
            + (f"{kept} of the {rows(size)}." if kept else f"no {rows_word(1)} at all."),
            lost > 0 and f"It also throws away {plural(lost, 'known cell')}.",
            kept > 0 and "What is left may be biased unless the gaps fell by chance.",
        )

    def frames(self) -> Frames:
        scene = self.scene
        yield scene.table.frame(
            f"Dropped: {listed(self.dropped)}.",
            rejected=row_ids(scene.data, [row for row in scene.shown if row in scene.gaps]),
        )
