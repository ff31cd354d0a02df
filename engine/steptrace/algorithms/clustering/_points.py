"""The table that every algorithm here starts from: its numeric columns, perhaps scaled."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.common.scaling import Scale, ScaleFeatures, Scaler, scale_convention, scaled
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset, Row, numbers_in
from steptrace.inputs.fields import Cell
from steptrace.inputs.labels import find
from steptrace.inputs.problem import Conventions
from steptrace.inputs.reading import Needs, Reading
from steptrace.inputs.tabular import PointsProblem
from steptrace.maths.linear import Vector
from steptrace.maths.words import agree, listed, plural, rows_word, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Step

Place = Annotated[
    dict[str, Cell] | Annotated[list[Cell], Field(max_length=limits.COLUMNS)] | Cell,
    Field(description="A point's coordinates, or the name or number of a row."),
]
_SWAMPING = 10


def table_field(limit: str, unset: Any = ...) -> Any:
    """The field `data`, with what an algorithm can take beyond the usual limits."""
    return Field(unset, description=f"The table: columns and rows, or a list of records. {limit}")


class Points(PointsProblem):
    scale: Scale = "none"

    def needs(self) -> Needs:
        return Needs(target=None)

    def set_aside(self) -> Sequence[str]:
        """The columns that another input has claimed."""
        return ()

    def takes_words(self) -> bool:
        return False

    def units_matter(self) -> bool:
        """Whether a feature with large numbers outweighs the others, unless it is scaled."""
        return True

    @cached_property
    def worded(self) -> list[Column]:
        """The columns that are left out for holding no numbers."""
        aside = self.set_aside()
        found = [each for each in self.table.whole.features if not each.numeric and each.name not in aside]
        return [] if self.takes_words() else found

    @cached_property
    def usable(self) -> Reading:
        table, aside = self.table, self.set_aside()
        kept = [each.name for each in table.whole.features if each not in self.worded and each.name not in aside]
        if self.worded and (self.features is not None or not kept):
            column = self.worded[0]
            raise InputError(
                (
                    f"column {quoted(column.name)} holds categories such as {quoted(column.levels[0])}, but this needs"
                    " numbers. Leave it out, or code each category as a column of 0s and 1s"
                    if column.levels
                    else f"column {quoted(column.name)} is empty"
                ),
                "data" if self.features is None else "features",
            )
        if not kept:
            raise InputError("the table has no column left to measure distances with", "data", "columns")
        if len(kept) == len(table.whole.features):
            return table
        return replace(self.but(features=kept, id=table.id).table, guessed=table.guessed, unused=table.unused)

    @property
    def dataset(self) -> Dataset:
        return self.usable.dataset

    def reading(self) -> Conventions:
        if self.data is None:
            return
        yield from self.usable.conventions()
        if self.worded:
            yield "text", f"Left out for holding categories, not numbers: {listed(self.worded, 12)}."
        for name, text in scale_convention(self.scale) if self.scale != "none" or self.units_matter() else ():
            yield name, sentences(text, self.scale == "none" and _swamping(self.dataset))

    def place(self, given: Any, *at: str | int) -> Vector:
        """A point that is given by its coordinates or as a row's name."""
        data = self.dataset
        if not isinstance(given, list | dict):
            lone = len(data.features) == 1 and (not isinstance(given, str) or find(given, data.names) is None)
            if not lone:
                return data.point(data.index(str(given), *at))
            given = [given]
        return numbers_in(data.read_row(given, *at))


def _swamping(data: Dataset) -> str:
    spans = {each: each.extremes[1].f - each.extremes[0].f for each in data.features if each.numeric}
    varied = [each for each, span in spans.items() if span]
    if len(varied) < 2:
        return ""
    wide, narrow = max(varied, key=spans.__getitem__), min(varied, key=spans.__getitem__)
    if spans[wide] < _SWAMPING * spans[narrow]:
        return ""
    return (
        f'{wide} ranges at least {_SWAMPING} times as widely as {narrow}, and so all but silences it. "scale":'
        ' "z-score" would give them an equal say.'
    )


def rows_meant(data: Dataset, given: Mapping[tuple[str | int, ...], Any]) -> list[int]:
    """Distinct rows, each given by its name or its coordinates, under its place in the input.

    Unnamed points on a line may also be given as bare values, as the trace calls them.
    """
    lone = len(data.features) == 1 and data.features[0].numeric and not data.named
    bare = lone and not any(isinstance(each, str | list | dict | None) for each in given.values())
    places: dict[Row, list[int]] = {}
    if data.features and (bare or any(isinstance(each, list | dict) for each in given.values())):
        for row in reversed(range(len(data))):
            places.setdefault(data.row(row), []).append(row)
    bare = bare and all(data.read_row([each], *at) in places for at, each in given.items())
    names, found = {name: row for row, name in enumerate(data.names)}, dict[int, None]()
    for at, each in given.items():
        if bare or (isinstance(each, list | dict) and data.features):
            point = data.read_row([each] if bare else each, *at)
            free = places.get(point, [])
            while free and free[-1] in found:
                free.pop()
            if not free:
                where = ", ".join(map(str, point))
                raise InputError(
                    f"{at[0]} must list rows, but there is no row{' left' * (point in places)} at ({where})", *at
                )
            row = free.pop()
        elif (row := names[str(each)] if str(each) in names else data.index(str(each), *at)) in found:
            raise InputError(f"{quoted(data.names[row])} is listed twice", *at)
        found[row] = None
    return list(found)


def at_most_rows(count: int, size: int, field: str) -> None:
    if count > size:
        raise InputError(f"{field} is {count}, but there {agree(size, 'is', 'are')} only {plural(size, 'row')}", field)


def how_many(k: int | None, given: Sequence[object] | None, field: str, size: int) -> int:
    """The number of clusters, from `k` or from the list that starts them off."""
    if given is None:
        if k is None:
            raise InputError(f"give k, the number of clusters, or the {field} to start from", "k")
        at_most_rows(k, size, "k")
        return k
    if k not in (None, len(given)):
        raise InputError(f"k is {k}, but {field} lists {len(given)}", "k")
    return len(given)


class LeaveOutText(Step):
    kind = "leave-out-text"
    columns: tuple[str, ...]
    problem: Context[Points]

    def title(self) -> str:
        return f"Leave out {listed(self.problem.worded, 3)}"

    def text(self) -> str:
        worded = self.problem.worded
        return sentences(
            f"{listed(worded, 4)} {agree(len(worded), 'holds', 'hold')} categories"
            f" ({listed(worded[0].levels[:2])}{', for example' * (len(worded) > 1 or len(worded[0].levels) > 2)}),"
            " which cannot be subtracted or averaged.",
            f"So the {rows_word()} are compared on {listed(self.problem.dataset.features, 4)} alone.",
            "To bring a category in, code it as a column of 0s and 1s and scale the features. To choose other columns,"
            " list them in features.",
        )


PREPARING = (LeaveOutText, ScaleFeatures)


def prepared(problem: Points) -> Steps[Scaler]:
    data = problem.dataset
    if problem.worded:
        yield LeaveOutText(tuple([each.name for each in problem.worded]), problem)
    return (yield from scaled(data, problem.scale))
