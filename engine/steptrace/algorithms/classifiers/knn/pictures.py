from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.classifiers.knn.problem import Settings
from steptrace.algorithms.classifiers.knn.ranking import LISTED, Neighbour, Ranking, weight
from steptrace.algorithms.common.scatter import drawn_classes, row_id, scatter
from steptrace.inputs.column import FEW_ROWS
from steptrace.inputs.dataset import Dataset, numbers_in
from steptrace.maths.functions import Array
from steptrace.maths.words import rows, rows_word
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot


@dataclass(frozen=True, eq=False)
class Scene:
    ranking: Ranking
    settings: Settings
    original: Dataset
    """The rows before any scaling, which is how the text names them."""

    @cached_property
    def listed(self) -> list[Neighbour]:
        return self.ranking.neighbours[: min(max(LISTED, max(self.settings.ks) + 1), table.MOST_ROWS)]

    @cached_property
    def tags(self) -> dict[int, str]:
        return {each.row: self.original.tag(each.row) for each in self.listed}

    @cached_property
    def classes(self) -> Sequence[str]:
        return drawn_classes(self.ranking.data) if self.settings.task == "classify" else ()

    @cached_property
    def flat(self) -> bool:
        """Whether the rows can be drawn where they lie."""
        return self.original.planar

    def ids(self, neighbours: Sequence[Neighbour]) -> list[str]:
        return [row_id(self.original, each.row) for each in neighbours]

    @cached_property
    def table(self) -> table.Table:
        data, metric = self.ranking.data, self.ranking.metric
        lines = [
            table.row(
                row_id(data, row),
                [place, self.tags[row], key, *[f"{distance:~}"] * metric.rooted, data.labels[row]],
                group=data.labels[row] if self.classes else None,
            )
            for place, (row, key, distance) in enumerate(self.listed, 1)
        ]
        further = len(data) - len(lines)
        return table.Table(
            "distances",
            "Nearest first",
            f"The {rows_word()} in order of their distance from the query.",
            ["rank", rows_word(1), metric.symbol, *["d"] * metric.rooted, data.target],
            lines,
            self.classes,
            note=f"And {further} more, none of them nearer." if further else "",
        )

    @cached_property
    def plot(self) -> Plot:
        data = self.ranking.data
        if self.flat:
            query = numbers_in(self.ranking.query)
            said = f"The {rows(len(data))} as points, and the query as a star at ({query[0]}, {query[1]})."
            classes = None if self.settings.task == "classify" else ()
            return scatter(data, said, [marks.star("query", query)], classes=classes, named_by=self.original)
        groups = [data.labels[each.row] for each in self.listed] if self.classes else None
        bars = marks.bars("bars", self.ids(self.listed), [each.distance for each in self.listed], groups)
        said = f"A bar for the distance of each of the nearest {rows_word()}, shortest first."
        x = Axis(rows_word(1), names=list(self.tags.values()))
        return Plot(
            "plot", "Distance from the query", said, x, Axis("distance", low=0), [bars], self.classes, height=240
        )

    def ring(self, k: int) -> list[Mark]:
        """The places as far from the query as its k-th neighbour."""
        reach, metric, text = self.ranking.neighbours[k - 1].distance.f, self.ranking.metric, f"k = {k}"
        if not self.flat:
            end = len(self.listed) - 0.5
            line = marks.line("ring", (-0.5, reach), (end, reach), dashed=True)
            return [line, marks.label("ring:label", (0, reach), text, side="above")]
        if metric.name in ("cosine", "hamming"):
            return []
        x, y = (value.f for value in numbers_in(self.ranking.query))
        radius = reach**0.5 if metric.name == "squared-euclidean" else reach
        xs, ys = (column.floats for column in self.ranking.data.features)
        top_taken = np.count_nonzero(np.hypot(xs - x, ys - (y + radius)) < radius / 4)
        height = y - radius if top_taken else y + radius
        label = marks.label("ring:label", (x, height), text, side="below" if top_taken else "above")
        if metric.symbol == "d²":
            return [marks.circle("ring", (x, y), radius, dashed=True), label]
        angles = np.arange(48) * np.pi / 24
        across, up = np.cos(angles), np.sin(angles)
        stretch = radius / metric.distance(metric.key([across, up], [0, 0]))
        return [marks.polygon("ring", x + stretch * across, y + stretch * up, dashed=True), label]

    def regions(self) -> list[Mark]:
        """What the last k would answer anywhere in the plane."""
        data, metric, k, weights = self.ranking.data, self.ranking.metric, self.settings.ks[-1], self.settings.weights
        if not (self.flat and self.classes) or metric.name == "hamming":
            return []

        def decide(x: Array, y: Array) -> Array:
            keys = metric.key([x[..., None], y[..., None]], [column.floats for column in data.features])
            keys = keys.reshape(-1, len(data))
            votes = (keys <= np.partition(keys, k - 1, axis=1)[:, k - 1 : k]).astype(float)
            if weights != "uniform":
                votes *= weight(metric.distance(keys) + 1e-150, weights)
            totals = np.eye(len(self.classes))[:, data.target.codes] @ votes.T
            winners: Array = np.where((totals == totals.max(axis=0)).sum(axis=0) == 1, totals.argmax(axis=0), -1)
            return winners

        return [marks.regions("regions", decide, self.classes, 32 if len(data) <= 5 * FEW_ROWS else 16)]
