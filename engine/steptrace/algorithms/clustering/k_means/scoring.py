import numpy as np

from steptrace.algorithms.clustering.k_means.lloyd import Assignment
from steptrace.algorithms.clustering.k_means.scene import WORKED, Scene
from steptrace.maths.calculation import calc
from steptrace.maths.functions import total
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.names import sub
from steptrace.maths.number import Number
from steptrace.maths.terms import named, terms
from steptrace.maths.words import plural, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table


class Score(Step):
    kind = "sum-squared-errors"
    errors: tuple[Number, ...]
    sse: Number
    converged: bool
    rounds: int
    centres: Context[Matrix]
    found: Context[Assignment]
    scene: Context[Scene]

    def title(self) -> str:
        return "Measure how tight the clusters are"

    def text(self) -> str:
        points = self.scene.points
        whole = points.squares(np.arange(len(points.data)))
        return sentences(
            not self.converged
            and (
                f"The run stops after {plural(self.rounds, 'round')}, before it has been seen to settle: these are "
                "the last clusters, with the centres updated from them."
            ),
            f"The sum of squared errors adds up each {rows_word(1)}'s squared distance from its own centre: SSE"
            f" {self.sse:=}.",
            len(self.centres) > 1
            and bool(whole)
            and (
                f"One cluster would leave {whole:~}, so the clusters account for {1 - self.sse / whole:%} of the "
                "spread."
            ),
            self.scene.metric.symbol != "d²"
            and not self.scene.on_a_line
            and "With this metric a round is not sure to lower SSE, as means go with squared Euclidean distance.",
            self.converged
            and len(self.centres) > 1
            and bool(self.sse)
            and "Another start may end with a lower SSE: k-means only finds clusters that no further round changes.",
        )

    def working(self) -> Working:
        points, parts = self.scene.points, []
        for place, (members, error) in enumerate(zip(self.found.groups, self.errors, strict=True)):
            key, label = ("sse", place + 1), "SSE" + sub(place + 1)
            parts.append(named(label, error, key))
            if 0 < len(members) <= WORKED and place < WORKED:
                yield calc(key, label, total(terms(points.squares_from(self.centres[place], members.tolist()))), error)
        yield calc("sse", "SSE", total(parts), self.sse)

    def _mean(self, place: int) -> Vector:
        """In the table's own units."""
        points = self.scene.points
        return points.raw_mean(self.found.groups[place]) if points.scaler.shifts else self.centres[place]

    def frames(self) -> Frames:
        cloud, points, groups = self.scene.cloud, self.scene.points, self.found.groups
        said = f"The clusters are {cloud.sets(groups)}."
        if not self.converged:
            yield cloud.plot.frame(
                said, set=cloud.coloured(self.found.owners), add=self.scene.crosses(self.centres, self.found)
            )
        features = points.original.features[: table.MOST_COLUMNS - 3]
        lines = [
            table.row(
                f"cluster:{place + 1}",
                [
                    place + 1,
                    len(members),
                    *[f"{x:~}" for x in self._mean(place)[: len(features)]],
                    f"{self.errors[place]:~}",
                ],
                group=cloud.group(place),
            )
            for place, members in enumerate(groups[: table.MOST_ROWS])
            if len(members)
        ]
        about = "Each cluster's size, its mean in the table's own units, and its squared error."
        yield table.Table(
            "clusters",
            "The clusters and their means",
            about,
            ["cluster", rows_word(), *features, "SSE"],
            lines,
            cloud.classes,
        ).frame(said)
