"""The rows drawn in the plane, however many features they have, and what to call them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from steptrace.algorithms.common.eigen import float_eigen
from steptrace.algorithms.common.scatter import MOST_CLASSES, MOST_LABELS, row_ids, scatter
from steptrace.inputs.column import FEW_ROWS, Column
from steptrace.inputs.dataset import Dataset
from steptrace.maths.functions import Array
from steptrace.maths.names import Name
from steptrace.maths.words import listed, rows, rows_word
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.picture import Json
from steptrace.trace.views.plot import Plot

_NAMED = 8
_BRIEF = 90


def cluster_names(count: int, word: str = "cluster") -> list[str]:
    return [f"{word} {place}" for place in range(1, count + 1)]


@dataclass(frozen=True, eq=False)
class Cloud:
    original: Dataset
    """Names the rows. It has no features where only distances were given."""
    shown: Dataset | Array
    """The rows after scaling, or else the distances between them."""
    groups: Sequence[str] = ()
    _tags: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.original)

    def tag(self, row: int) -> str:
        """As `Dataset.tag`, but an unnamed point on a line goes by its value."""
        if row not in self._tags:
            data = self.original
            self._tags[row] = data.features[0].text(row) if self._by_value else data.tag(row)
        return self._tags[row]

    @cached_property
    def _by_value(self) -> bool:
        return len(self.original.features) == 1 and not self.original.named

    def called(self, row: int) -> str:
        tag = self.tag(row)
        return f"{rows_word(1)} {tag}" if tag.isdigit() and not self._by_value else tag

    def each(self, members: Sequence[int] | Array, most: int = 6) -> str:
        """Rows in a sentence: "A and B", or "rows 3 and 7"."""
        tags = list(map(self.tag, members[:most]))
        if len(tags) > 1 and not self._by_value and all(map(str.isdigit, tags)):
            return f"{rows_word()} {listed([*tags, *members[most:]], most)}"
        return listed([*map(self.called, members[:most]), *members[most:]], most)

    def set_of(self, members: Sequence[int] | Array, most: int = _NAMED) -> str:
        """As in "{A, B}", or "{A and 40 more}"."""
        if len(members) > most:
            return f"{{{self.tag(members[0])} and {len(members) - 1} more}}"
        return "{" + ", ".join(map(self.tag, members)) + "}"

    def sets(self, clusters: Sequence[Sequence[int] | Array]) -> str:
        if len(self) > FEW_ROWS:
            return f"{'groups' if len(clusters) > 1 else 'one group'} of size {listed(map(len, clusters), 10)}"
        return listed(map(self.set_of, clusters))

    def between(self, symbol: str, a: int, b: int) -> Name:
        return Name(symbol + "({}, {})", self.tag(a), self.tag(b))

    def ids(self, members: Iterable[int]) -> list[str]:
        return row_ids(self.original, list(members))

    @cached_property
    def classes(self) -> Sequence[str]:
        return self.groups[:MOST_CLASSES]

    def group(self, cluster: int) -> str | None:
        return self.classes[cluster] if 0 <= cluster < len(self.classes) else None

    def coloured(self, owners: Array) -> dict[str, Json]:
        """For a frame's `set`. An owner of −1 is no cluster."""
        names = np.array([*self.classes, None], dtype=object)
        return {"rows": {"classes": names[np.minimum(owners, len(self.classes))].tolist()}}

    @cached_property
    def dimensions(self) -> int:
        """0 where there are only distances."""
        return len(self.shown.features) if isinstance(self.shown, Dataset) else 0

    @property
    def caveat(self) -> str:
        """What to say of a picture that is not the data itself."""
        if not self.dimensions:
            return "The map places them so as to match the distances as well as a plane allows."
        return (
            f"The picture shows the flat view that keeps the most spread; distances use all {self.dimensions} features."
            if self.dimensions > 2
            else ""
        )

    @cached_property
    def _view(self) -> tuple[Array, Array]:
        """Where the picture's origin lies among the features, and its two directions."""
        assert isinstance(self.shown, Dataset)
        if self.dimensions <= 2:
            return np.zeros(self.dimensions), np.eye(self.dimensions, 2)
        middle = self.shown.floats.mean(axis=0)
        centred = self.shown.floats - middle
        return middle, float_eigen(centred.T @ centred)[1][:2].T

    def placed(self, points: Sequence[Sequence[object]] | Array) -> Array:
        if self.dimensions == 2:
            return np.array(points, dtype=float)
        middle, directions = self._view
        found: Array = (np.array(points, dtype=float) - middle) @ directions
        return found

    def flattened(self, covariance: Array) -> Array:
        found: Array = self._view[1].T @ covariance @ self._view[1]
        return found

    @cached_property
    def xy(self) -> Array:
        if isinstance(self.shown, Dataset):
            return self.placed(self.shown.floats)
        # Classical scaling, from a sample of the rows where there are many.
        squares = self.shown[:, :: len(self) // 200 + 1] ** 2
        products = squares - squares.mean(axis=0)
        products = (products.mean(axis=1, keepdims=True) - products) / 2
        values, vectors = float_eigen(products[:: len(self) // 200 + 1])
        found = np.zeros((len(self), 2))
        for axis in np.flatnonzero(values[:2] > 1e-9 * values[0]):
            found[:, axis] = products @ vectors[axis] / np.sqrt(values[axis])
        return found

    @cached_property
    def span(self) -> float:
        return float(np.ptp(self.xy, axis=0).max())

    @cached_property
    def plot(self) -> Plot:
        data, title = self.shown, "The data"
        if not isinstance(data, Dataset) or self.dimensions != 2:
            headings = ("first principal axis", "second principal axis") if self.dimensions else ("", "")
            if isinstance(data, Dataset) and self.dimensions == 1:
                headings = (data.features[0].heading, "")
            else:
                title = f"{self.dimensions} features, seen flat" if self.dimensions else "A rough map of the distances"
            axes = zip(headings, self.xy.T, strict=True)
            data = self.original.having([Column(name, axis, True) for name, axis in axes])
        tags = Dataset(list(map(self.tag, range(len(self)))) if len(self) <= MOST_LABELS else (), (), None, True)
        plot = scatter(data, f"The {rows(len(self))} as points.", classes=self.classes, title=title, named_by=tags)
        if self.dimensions == 1:
            plot.y, plot.equal, plot.height = Axis("", -1, 1, names=[]), False, 170
        return plot

    def links(self, id: str, start: Sequence[float], members: Sequence[int] | Array, cluster: int = -1) -> list[Mark]:
        """Faint spokes from a place to some rows, where there are few enough to tell apart."""
        if len(self) > FEW_ROWS or self.dimensions == 1 or not len(members):
            return []
        x, y = [start[0]] * (2 * len(members)), [start[1]] * (2 * len(members))
        x[1::2], y[1::2] = self.xy[members].T.tolist()
        return [marks.curve(id, x, y, group=self.group(cluster), role="muted")]


def clusters_said(data: Dataset, clusters: Sequence[Sequence[str]]) -> str:
    """For a summary: "the clusters {A, B} and {C}", or their sizes where the members would be too many."""
    word = "clusters" if len(clusters) > 1 else "cluster"
    if len(clusters) <= _NAMED // 2 and max(map(len, clusters)) <= _NAMED:
        cloud = Cloud(data, data)
        said = listed([cloud.set_of(list(map(data.names.index, each))) for each in clusters])
        if len(said) <= _BRIEF:
            return f"the {word} {said}"
    return f"{len(clusters)} {word} of size {listed(map(len, clusters), 10)}"
