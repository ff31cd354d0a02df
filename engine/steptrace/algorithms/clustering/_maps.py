"""The pictures that t-SNE and UMAP share: the map, and tables of rows and of pairs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from steptrace.algorithms.clustering._cloud import Cloud
from steptrace.algorithms.clustering._neighbours import nearest_of
from steptrace.algorithms.clustering._space import Space
from steptrace.algorithms.common.scatter import MOST_LABELS
from steptrace.inputs.column import FEW_ROWS
from steptrace.maths.functions import Array
from steptrace.maths.number import Number
from steptrace.maths.words import rows_word
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.plot import Plot

_LISTED = 10


@dataclass(frozen=True, eq=False)
class MapScene:
    space: Space
    cloud: Cloud
    loss_name: ClassVar[str]

    def pair(self, word: str, other: int) -> tuple[str, str, str]:
        """The id of a calculation about the first row and another."""
        return word, self.space.original.names[0], self.space.original.names[other]

    def listing(
        self, name: str, title: str, said: str, columns: Sequence[str], line: Callable[[int], list[str | Number]]
    ) -> Frame:
        """A table with a line for each of the first rows."""
        size = len(self.cloud)
        lines = [table.row(str(row), [self.cloud.tag(row), *line(row)]) for row in range(min(size, _LISTED))]
        note = table.first_of(_LISTED, size)
        return table.Table(name, title, said, [rows_word(1), *columns], lines, note=note).frame(said)


def heat_table(name: str, title: str, values: Array, cloud: Cloud, top: float | None = None) -> Frame:
    size = min(len(cloud), 9)
    tags, shown = list(map(cloud.tag, range(size))), values[:size, :size]
    top = top or float(shown.max()) or 1
    lines = [
        table.row(
            str(a),
            [
                tags[a],
                *[
                    "·" if a == b else f"{x:.3f}" if size == len(cloud) or x > 0.01 else f"{x:.5f}"
                    for b, x in enumerate(line)
                ],
            ],
            [None, *(line / top).tolist()],
        )
        for a, line in enumerate(shown)
    ]
    said = f"{title}, for each pair of {rows_word()}. Darker is larger."
    return table.Table(name, title, said, ["", *tags], lines, note=table.first_of(size, len(cloud))).frame(said)


def map_frame(title: str, places: Array, scene: MapScene, before: Array | None = None) -> Frame:
    """Each map has axes of its own, as its size means nothing."""
    cloud, xy = scene.cloud, (places @ np.eye(places.shape[1], 2)).tolist()
    drawn: list[Mark] = [marks.points("rows", cloud.ids(range(len(cloud))), [x for x, _ in xy], [y for _, y in xy])]
    said = f"Each {rows_word(1)} is a point of the map."
    if len(cloud) <= FEW_ROWS and before is not None:
        drawn += [
            marks.line(f"move:{row}", start, xy[row], dashed=True)
            for row, start in enumerate((before @ np.eye(places.shape[1], 2)).tolist())
        ]
        said += " Dashed lines show where they came from."
    elif len(cloud) <= FEW_ROWS:
        drawn += [
            marks.line(f"nearest:{row}", xy[row], xy[other], role="muted")
            for row, other in enumerate(nearest_of(scene.space.floats))
        ]
        said += " Faint lines join each to its nearest in the data."
    if len(cloud) <= MOST_LABELS:
        drawn += [marks.label(f"label:{row}", at, cloud.tag(row)) for row, at in enumerate(xy)]
    return Plot("map", title, said, Axis("y₁"), Axis("y₂"), drawn, equal=True).frame(said)
