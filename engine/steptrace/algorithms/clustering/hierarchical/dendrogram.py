from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from steptrace.algorithms.clustering._cloud import Cloud
from steptrace.algorithms.clustering._space import Space
from steptrace.algorithms.clustering.hierarchical.linkage import Join
from steptrace.maths.words import rows_word
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.picture import Frame, Json
from steptrace.trace.views.plot import Plot

LEAVES = 14
"""A larger tree is drawn only from this many clusters up."""


@dataclass(eq=False)
class Scene:
    space: Space
    cloud: Cloud
    divisive: bool
    joins: list[Join] = field(default_factory=list)
    """Lowest first. It is filled in when the run ends."""

    @cached_property
    def drawn(self) -> dict[int, Join]:
        """The forks that are drawn, by the number of the step that makes each."""
        count = len(self.joins)
        return {
            count - place if self.divisive else place + 1: self.joins[place]
            for place in range(max(0, count - LEAVES + 1), count)
        }

    @cached_property
    def leaves(self) -> list[tuple[int, ...]]:
        """From left to right, so that no lines cross."""
        order = [tuple(range(len(self.space)))]
        for join in reversed(self.drawn.values()):
            place = order.index(join.rows)
            order[place : place + 1] = join.left, join.right
        return order

    @cached_property
    def plot(self) -> Plot:
        """On its side, so that names have room."""
        count = len(self.leaves)
        tips = {rows: (0.0, count - 1.0 - place) for place, rows in enumerate(self.leaves)}
        drawn: list[Mark] = []
        for number, join in self.drawn.items():
            (left, top), (right, bottom), height = tips[join.left], tips[join.right], join.height.f
            tips[join.rows] = height, (top + bottom) / 2
            drawn.append(
                marks.curve(f"fork:{number}", [left, height, height, right], [top, top, bottom, bottom], since=number)
            )
        names = [
            self.cloud.tag(rows[0]) if len(rows) == 1 else f"{len(rows)} {rows_word()}"
            for rows in reversed(self.leaves)
        ]
        title = "The dendrogram" if count == len(self.space) else "The top of the dendrogram"
        about = "A tree on its side. Each fork joins two clusters, at a height that says how far apart they are."
        return Plot(
            "dendrogram",
            title,
            about,
            Axis("diameter" if self.divisive else "height", low=0),
            Axis("", names=names),
            drawn,
            self.cloud.classes,
            height=max(160, 60 + 20 * count),
        )

    def growing(self, number: int, said: str) -> list[Frame]:
        if number not in self.drawn:
            return []
        return [self.plot.frame(said, stage=number, current=[f"fork:{number}"])]

    def coloured(self, groups: Sequence[Sequence[int]]) -> dict[str, Json]:
        owners = np.full(len(self.space), -1)
        for place, rows in enumerate(groups):
            owners[list(rows)] = place
        return self.cloud.coloured(owners)

    def cut(self, groups: Sequence[Sequence[int]], height: float | None, said: str) -> Frame:
        owner = {row: place for place, rows in enumerate(groups) for row in rows}
        kept = {
            f"fork:{number}": {"class": group}
            for number, join in self.drawn.items()
            if len({owner[row] for row in join.rows}) == 1
            and len(groups) > 1
            and (group := self.cloud.group(owner[join.left[0]]))
        }
        line: list[Mark] = (
            [] if height is None else [marks.line("cut", (height, -0.6), (height, len(self.leaves) - 0.4), dashed=True)]
        )
        return self.plot.frame(said, stage=len(self.joins), set=kept, add=line)
