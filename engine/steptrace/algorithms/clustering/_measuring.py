"""Inputs that are points or a matrix of distances, and the step that measures them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations, islice
from typing import Annotated, Any

from pydantic import Field

from steptrace.algorithms.clustering._cloud import Cloud
from steptrace.algorithms.clustering._coordinates import Coordinates
from steptrace.algorithms.clustering._points import PREPARING, Points, prepared, table_field
from steptrace.algorithms.clustering._space import GivenSpace, PointSpace, Space
from steptrace.algorithms.common.distance import Metric, MetricName
from steptrace.errors import InputError, quoted
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.fields import Label, NonNegative, Positive, default
from steptrace.inputs.problem import Conventions
from steptrace.inputs.table import Table
from steptrace.maths.calculation import calc
from steptrace.maths.linear import Matrix
from steptrace.maths.number import ZERO, Number
from steptrace.maths.words import plural, rows_word, sentences
from steptrace.trace.exercise import Mistake
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

MOST_ROWS = 3000
MOST_GIVEN = 400
MOST_WORK = 300_000_000
"""Rows × rows × features."""
TABLED = 12
"""The most rows whose whole matrix is shown."""

_Line = Annotated[list[NonNegative | None], Field(max_length=MOST_GIVEN)]


def measured_table(rows: int = MOST_ROWS) -> Any:
    return table_field(f"At most {rows:,} rows, and {MOST_WORK:,} for rows × rows × features.", None)


class Measured(Points):
    data: Table | None = measured_table()
    distances: Annotated[list[_Line], Field(min_length=1, max_length=MOST_GIVEN)] | None = Field(
        None, description="The distance between every two rows, in place of data: a square matrix, or one triangle."
    )
    names: Annotated[list[Label], Field(min_length=1, max_length=MOST_GIVEN)] | None = Field(
        None, description="The names of the rows of distances."
    )
    metric: MetricName = Field("euclidean", description="How distance is measured. Only hamming takes categories.")
    p: Positive = default(2, "The power of the minkowski metric.")

    def takes_words(self) -> bool:
        return self.metric == "hamming"

    def units_matter(self) -> bool:
        return self.metric != "hamming"

    @cached_property
    def rows(self) -> Dataset:
        """The table, or just the names of the rows of `distances`."""
        if (self.data is None) == (self.distances is None):
            raise InputError("give either data or distances", "data" if self.data is None else "distances")
        if self.distances is None:
            if self.names is not None:
                raise InputError("names goes with distances. To name the rows of data, give id", "names")
            return self.dataset
        if self.scale != "none":
            raise InputError("scale needs data: distances have no features to scale", "scale")
        size = len(_with_diagonal(self.distances))
        names = self.names or [str(place + 1) for place in range(size)]
        if len(names) != size:
            raise InputError(f"distances is for {plural(size, 'row')}, but names lists {len(names)}", "names")
        for place, name in enumerate(names):
            if not name or name in names[:place]:
                raise InputError(f"{quoted(name)} names two rows" if name else "a name is empty", "names", place)
        return Dataset(names, (), None, self.names is not None)

    def reading(self) -> Conventions:
        yield from super().reading()
        if self.data is not None:
            yield "metric", f"Nearness is measured by {Metric(self.metric, self.p).meaning}."


def _with_diagonal(given: Sequence[Sequence[Number | None]]) -> list[list[Number | None]]:
    """A square matrix, with None where a triangle leaves an entry out."""
    lines = [list(line) for line in given if line]
    size, lengths = len(lines), list(map(len, lines))
    if lengths == list(range(1, size + 1)):
        if any(line[-1] for line in lines) or len(lines) < len(given):
            lines = [[ZERO], *[[*line, ZERO] for line in lines]]
        return [line + [None] * (len(lines) - len(line)) for line in lines] or [[ZERO]]
    if lengths == list(range(size, 0, -1)):
        if any(line[0] for line in lines) or len(lines) < len(given):
            lines = [*[[ZERO, *line] for line in lines], [ZERO]]
        return [[None] * (len(lines) - len(line)) + line for line in lines]
    for place, line in enumerate(given):
        if len(line) != len(given):
            raise InputError(
                f"distances must be square or a triangle, but it has {plural(len(given), 'row')} and row {place + 1}"
                f" has length {len(line)}",
                "distances",
                place,
            )
    return lines


def _symmetric(given: Sequence[Sequence[Number | None]], names: Sequence[str]) -> Matrix:
    lines = _with_diagonal(given)
    found = [[ZERO] * len(lines) for _ in lines]
    for a, name in enumerate(names):
        if lines[a][a]:
            raise InputError(
                f"the distance from {name} to itself is {lines[a][a]}, but must be 0. If these are similarities, turn"
                " them into distances first",
                "distances",
                a,
            )
        for b in range(a):
            there, back = lines[b][a], lines[a][b]
            if there is not None and back is not None and there != back:
                raise InputError(
                    f"the distance from {names[b]} to {name} is {there}, but from {name} to {names[b]} it is {back}."
                    " They must be the same",
                    "distances",
                    a,
                )
            known = back if there is None else there
            if known is None:
                raise InputError(f"the distance between {names[b]} and {name} is missing", "distances", a)
            found[a][b] = found[b][a] = known
    return tuple(map(tuple, found))


def space_of(problem: Measured, most: int = MOST_ROWS) -> Steps[Space]:
    data = problem.rows
    if len(data) > most:
        raise InputError(
            f"{len(data):,} rows are past the limit of {most:,}, as every two of them are compared",
            "data" if problem.distances is None else "distances",
        )
    if problem.distances is not None:
        return GivenSpace(data, _symmetric(problem.distances, data.names))
    if len(data) ** 2 * len(data.features) > MOST_WORK:
        raise InputError(f"rows × rows × features is past the limit of {MOST_WORK:,}", "data")
    return PointSpace(Coordinates(data, (yield from prepared(problem))), Metric(problem.metric, problem.p))


def distance_table(
    title: str, labels: Sequence[str], entry: Callable[[int, int], Number], ids: Sequence[str] | None = None
) -> table.Table:
    """The lower triangle. The entry for a > b is `cell(ids[a], b + 1)`."""
    size = len(labels)
    ids = ids or list(map(str, range(size)))
    lines = [
        table.row(ids[a], [labels[a], *[f"{entry(b, a):~}" for b in range(a)], "0", *[""] * (size - a - 1)])
        for a in range(size)
    ]
    return table.Table("distances", title, f"{title}, as the lower half of a matrix.", ["", *labels], lines)


class MeasureDistances(Step):
    kind = "measure-distances"
    why: Context[str]
    space: Context[Space]
    cloud: Context[Cloud]

    def title(self) -> str:
        return "Measure every distance" if self.space.points else "Read the distances"

    def text(self) -> str:
        space, cloud, size = self.space, self.cloud, len(self.space)
        if size == 1:
            return f"There is only one {rows_word(1)}, and so nothing to measure."
        apart = space.floats.copy()
        apart.flat[:: size + 1] = float("inf")
        near, far = (
            divmod(int(each), size)
            for each in (
                (apart <= apart.min() * (1 + 1e-14)).argmax(),
                (space.floats >= space.floats.max() * (1 - 1e-14)).argmax(),
            )
        )
        return sentences(
            self.why,
            (
                f"So measure {'the one pair' if size == 2 else f'all {size * (size - 1) // 2:,} pairs'}, by"
                f" {space.metric.meaning}."
                if space.points
                else "Here they are given, so no coordinates are needed."
            ),
            size > 2
            and space.floats.any().item()
            and (
                f"They run from {space.distance(*near):~}, between {cloud.each(near)}, to {space.distance(*far):~}, "
                f"between {cloud.each(far)}."
            ),
            cloud.caveat,
        )

    def working(self) -> Working:
        space, names = self.space, self.space.original.names
        if space.points and len(space.points.spreads) <= 8:
            # On a line, a root only undoes the power.
            metric = Metric("manhattan") if len(space.points.spreads) == 1 and space.metric.rooted else space.metric
            for a, b in islice(combinations(range(min(len(space), 4)), 2), 3):
                working = metric.distance(metric.working(space.points.point(a), space.points.point(b)))
                yield calc(
                    ("distance", names[a], names[b]), self.cloud.between("d", a, b), working, space.distance(a, b)
                )

    def frames(self) -> Frames:
        cloud = self.cloud
        yield cloud.plot.frame(cloud.plot.description)
        if len(cloud) <= TABLED:
            picture = distance_table("The distances", list(map(cloud.tag, range(len(cloud)))), self.space.distance)
            yield picture.frame(picture.description)


MEASURING = (*PREPARING, MeasureDistances)


def _other_metric(problem: Measured) -> dict[str, str] | None:
    if problem.data is None or problem.metric == "hamming":
        return None
    return {"metric": "euclidean" if problem.metric == "manhattan" else "manhattan"}


WRONG_METRIC: Mistake = Mistake(  # type: ignore[type-arg]
    "wrong-metric",
    "That comes from another metric. Euclidean distance squares the differences; Manhattan adds their sizes.",
    "measure-distances",
    _other_metric,
)
