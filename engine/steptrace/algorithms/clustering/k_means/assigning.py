from functools import cached_property

from steptrace.algorithms.clustering.k_means.lloyd import Assignment
from steptrace.algorithms.clustering.k_means.scene import WORKED, Scene, mu
from steptrace.inputs.column import FEW_ROWS
from steptrace.maths.calculation import calc
from steptrace.maths.functions import Array
from steptrace.maths.names import Name
from steptrace.maths.words import agree, listed, rows, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.picture import Frame


class Assign(Step):
    kind = "assign"
    round: int
    sizes: tuple[int, ...]
    changed: int
    moved: Context[Array]
    found: Context[Assignment]
    before: Context[Assignment | None]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Round {self.round}: assign each {rows_word(1)} to its nearest centre"

    def notable(self) -> bool:
        return bool(self.found.ties) and len(self.scene.cloud) <= FEW_ROWS

    def _moves(self, before: Assignment) -> str:
        cloud, owners = self.scene.cloud, self.found.owners
        if not self.changed:
            return (
                f"Measured from the new centres, no {rows_word(1)} changes cluster. The means would come out the same"
                " again, so k-means has converged."
            )
        if self.changed > 3:
            return f"The centres have moved, so measure again: {rows(self.changed)} change cluster."
        movers: dict[tuple[int, int], list[int]] = {}
        for row in self.moved.tolist():
            movers.setdefault((before.owners[row] + 1, owners[row] + 1), []).append(row)
        moves = [
            f"{cloud.each(those)} {agree(len(those), 'goes', 'go')} from cluster {old} to cluster {new}"
            for (old, new), those in movers.items()
        ]
        return f"The centres have moved, so measure again: {'; '.join(moves)}."

    def _tie(self) -> str:
        (row, centres), *others = self.found.ties.items()
        more = f" The same rule settles {len(others)} more." if others else ""
        return (
            f"There is a tie: {self.scene.cloud.called(row)} is equally far from {listed(map(mu, centres))}, and goes"
            f" to the first.{more}"
        )

    def text(self) -> str:
        metric = self.scene.metric
        return sentences(
            (
                self._moves(self.before)
                if self.before
                else (
                    f"With the centres held still, the best that each {rows_word(1)} can do is to join the nearest, by"
                    f" {'the size of the difference' if self.scene.on_a_line else metric.meaning}."
                )
            ),
            not self.before
            and metric.rooted
            and f"The root cannot change which is nearest, so compare {metric.symbol}.",
            bool(self.changed) and f"That gives {self.scene.cloud.sets(self.found.groups)}.",
            bool(self.found.ties) and self._tie(),
        )

    @cached_property
    def _worked(self) -> list[int]:
        """The rows whose distances are written out: those that move or tie, or at first just the first."""
        if self.before:
            return list(dict.fromkeys([*self.moved[:2].tolist(), *self.found.ties]))[:2]
        points, centres = self.scene.points, self.found.centres
        apart = (row for row in range(len(points.data)) if points.point(row) not in centres)
        return list(dict.fromkeys([next(apart, 0), *self.found.ties]))[:2]

    def working(self) -> Working:
        scene, metric = self.scene, self.scene.metric
        for row in self._worked if len(self.found.centres[0]) <= WORKED else ():
            name, point = scene.points.data.names[row], scene.points.point(row)
            for place, centre in enumerate(self.found.centres[:WORKED]):
                label = Name(f"{metric.symbol}({{}}, {mu(place)})", scene.cloud.tag(row))
                yield calc(
                    (f"round-{self.round}", "distance", name, place + 1),
                    label,
                    metric.working(point, centre),
                    scene.keys(centre, [row])[0],
                )

    def frames(self) -> Frames:
        scene, found = self.scene, self.found
        cloud = scene.cloud
        moved = cloud.ids(self.moved[:FEW_ROWS]) if self.before and self.changed <= FEW_ROWS else []
        said = f"Each {rows_word(1)} has the colour of its nearest centre. The clusters hold {listed(self.sizes, 12)}."
        yield cloud.plot.frame(
            said, current=moved, set=cloud.coloured(found.owners), add=scene.crosses(found.centres, found)
        )
        if len(cloud) <= table.MOST_ROWS and len(found.centres) <= WORKED:
            yield self._distances(moved)

    def _distances(self, moved: list[str]) -> Frame:
        scene, cloud, found, centres = self.scene, self.scene.cloud, self.found, self.found.centres
        ids, owners = cloud.ids(range(len(cloud))), found.owners.tolist()
        keys = zip(*[scene.keys(each, range(len(cloud))) for each in centres], strict=True)
        lines = [
            table.row(ids[row], [cloud.tag(row), *[f"{key:~}" for key in own], owner + 1], group=cloud.group(owner))
            for row, (owner, own) in enumerate(zip(owners, keys, strict=True))
        ]
        columns = [
            rows_word(1),
            *[f"{scene.metric.symbol} to {mu(place)}" for place in range(len(centres))],
            "cluster",
        ]
        said = f"The distance from each {rows_word(1)} to each centre, with the smallest marked."
        picture = table.Table(
            f"round-{self.round}", f"Distances in round {self.round}", said, columns, lines, cloud.classes
        )
        return picture.frame(
            said,
            current=[table.cell(id, len(columns) - 1) for id in moved],
            chosen=[table.cell(id, owner + 1) for id, owner in zip(ids, owners, strict=True)],
        )
