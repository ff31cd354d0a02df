"""What the classifiers that learn a boundary share: their two sides, their query and their pictures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.common.scatter import drawn_classes, row_ids, scatter
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset, numbers_in
from steptrace.inputs.labels import key_of, positive_class
from steptrace.inputs.reading import Needs
from steptrace.inputs.tabular import Query, TableProblem
from steptrace.maths.functions import Array
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import ZERO, Number
from steptrace.maths.words import plural, rows, spoken
from steptrace.trace.step import Context, Step
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark, Window
from steptrace.trace.views.picture import Json
from steptrace.trace.views.plot import Plot


class NumericProblem(TableProblem):
    """A table of numeric features, and perhaps a query."""

    query: Query | None = None

    def needs(self) -> Needs:
        return Needs(features="numbers")

    def point(self, size: int = 0) -> Vector | None:
        """The query, or else the first row with no target. With no table, it must have `size` numbers."""
        if self.data is not None:
            return numbers_in(self.asked(self.query)) if self.query is not None or self.table.unlabelled else None
        if self.query is None:
            return None
        if isinstance(self.query, str):
            raise InputError("with no table, query is a list of numbers", "query")
        if len(self.query) != size:
            raise InputError(
                f"query has length {len(self.query)}, but the model has {plural(size, 'feature')}", "query"
            )
        names = self.query if isinstance(self.query, dict) else [f"x{place + 1}" for place in range(size)]
        bare = Dataset((), tuple(Column(name, (), True) for name in names), None, False)
        return numbers_in(bare.read_row(self.query, "query"))


def check_size(data: Dataset, classes: int, features: int, fewest: int = 2) -> None:
    target, found = quoted(data.target.name), len(data.classes)
    if found < fewest:
        raise InputError(
            f"the target {target} has only the class {quoted(data.classes[0])}, and a boundary needs two", "target"
        )
    if found > classes:
        raise InputError(
            f"the target {target} has {found} classes, past the limit of {classes}. Is it the right column?", "target"
        )
    if len(data.features) > features:
        raise InputError(f"there are {len(data.features)} features, past the limit of {features}", "features")


def sides_of(positive: str | None, classes: Sequence[str]) -> tuple[str, str]:
    """The positive class, and what to call the rest."""
    if len(classes) == 1 and positive is None and key_of(classes[0]) in ("-1", "0"):
        return "1", classes[0]
    chosen = positive_class(positive, classes)
    others = [label for label in classes if label != chosen]
    if not others and key_of(chosen) == "1":
        return chosen, "-1"
    return chosen, others[0] if len(others) == 1 else f"not {chosen}"


def coding(sides: Sequence[str]) -> str:
    return f"Set y = +1 for class {spoken(sides[0])}, and y = −1 for class {spoken(sides[1])}."


def starting_weights(given: Vector | None, data: Dataset) -> Vector:
    size = len(data.features)
    if given is not None and len(given) != size:
        hint = ". The bias has its own field, bias" * (len(given) == size + 1)
        raise InputError(
            f"weights has length {len(given)}, but the table has {plural(size, 'feature')}{hint}", "weights"
        )
    return given or (ZERO,) * size


@dataclass(frozen=True, eq=False)
class Plane:
    """The rows where they lie, if they have one feature or two, and along a score in any case."""

    data: Dataset
    original: Dataset
    """The rows before any scaling, which is how the text names them."""
    name: str = "plot"

    @property
    def flat(self) -> bool:
        return len(self.data.features) <= 2

    @property
    def true_angles(self) -> bool:
        """Whether a perpendicular can be drawn. With axes in unlike units it would slant, or run far off the data."""
        return self.flat and (not self.data.planar or self.plot.equal)

    @cached_property
    def features(self) -> list[Name]:
        return [Name("{}", str(column)) for column in self.data.features]

    @cached_property
    def plot(self) -> Plot:
        """Only where `flat`."""
        said = f"The {rows(len(self.data))} as points, by class."
        if self.data.planar:
            return scatter(self.data, said, name=self.name, named_by=self.original)
        column, classes = self.data.features[0], drawn_classes(self.data)
        dots = marks.points(
            "rows", row_ids(self.data), column.floats, 0 * column.floats, self.data.labels if classes else None
        )
        return Plot(
            self.name, "The data", said, Axis(column.heading), Axis("", -1, 1, names=()), [dots], classes, height=170
        )

    def along(self, scores: Array, axis: str, more: Sequence[Mark] = (), name: str = "scores") -> Plot:
        """A line for each class, with its rows at their scores."""
        data = self.data
        dots = marks.points("rows", row_ids(data), scores, data.target.codes, data.labels)
        said = f"A line for each class, with each point placed at its value of {axis}."
        y, height = Axis("", names=data.classes), 110 + 35 * len(data.classes)
        return Plot(
            f"{self.name}-{name}", f"Along {axis}", said, Axis(axis), y, [dots, *more], data.classes, height=height
        )


class ClassifyQuery(Step):
    """Each classifier adds the number that decides, and its own working."""

    kind = "classify-query"
    prediction: str | None
    query: Context[Vector]

    @property
    def star_said(self) -> str:
        side = "the boundary" if self.prediction is None else f"the side of {self.prediction}"
        return f"The query, a star, lies on {side}."

    def title(self) -> str:
        return "Classify the query"


def line_of(id: str, w: Sequence[Number], b: Number, text: str = "", before: bool = False) -> list[Mark]:
    """The boundary w·x + b = 0, if there is one. With one weight it stands upright. `before` draws it faintly."""
    if not any(w) or not all(abs(each.f) < 1e150 for each in (*w, b)):
        return []
    w = (*w, ZERO)[:2]
    return [marks.boundary(id, w, b, text, dashed=True, role="muted") if before else marks.boundary(id, w, b, text)]


def side_of(w: Sequence[Number], b: Number, label: str) -> Mark:
    """Shades the side on which w·x + b is positive."""
    p, q, c = (each.f for each in (*(*w, ZERO)[:2], b))

    def draw(window: Window) -> list[Json]:
        left, right, low, high = window
        corners = [(x, y, p * x + q * y + c) for x, y in ((left, low), (right, low), (right, high), (left, high))]
        kept = []
        for (x, y, here), (far_x, far_y, there) in zip(corners, corners[1:] + corners[:1], strict=True):
            kept += [(x, y)] * (here > 0)
            if (here > 0) != (there > 0):
                share = here / (here - there)
                kept.append((x + share * (far_x - x), y + share * (far_y - y)))
        xs, ys = [x for x, _ in kept], [y for _, y in kept]
        return [marks.polygon("side", xs, ys, group=label)] if kept else []

    return draw


def star_at(query: Sequence[Number]) -> Mark:
    return marks.star("query", (*query, 0))
