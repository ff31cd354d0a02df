from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.clustering._choosing import SEEDING
from steptrace.algorithms.clustering._cloud import Cloud
from steptrace.algorithms.clustering._coordinates import Coordinates
from steptrace.algorithms.clustering.k_means.lloyd import Assignment
from steptrace.algorithms.common.distance import Metric, squared_distance
from steptrace.inputs.column import FEW_ROWS
from steptrace.maths.calculation import calc, text_of
from steptrace.maths.functions import Array, mean, total
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.names import Name, sub
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term, terms
from steptrace.maths.words import agree, listed, plural, rows, rows_word, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.marks import Mark

WORKED = 8
"""The most centres, and the most rows of a cluster, that are worked in full."""


def _mu(cluster: int) -> str:
    return "μ" + sub(cluster + 1)


def _flat(point: Vector) -> Vector | Number:
    return point if len(point) > 1 else point[0]


def _where(centres: Matrix) -> str:
    if len(centres[0]) > 4:
        return plural(len(centres), "centre")
    return listed([f"{_mu(place)} = {text_of(_flat(each))}" for place, each in enumerate(centres)])


@dataclass(frozen=True, eq=False)
class Scene:
    points: Coordinates
    cloud: Cloud
    metric: Metric

    def crosses(self, centres: Matrix, found: Assignment | None = None) -> list[Mark]:
        """The centres, with a spoke to each of their rows."""
        cloud, at = self.cloud, self.cloud.placed(centres)
        places = range(len(centres))
        drawn: list[Mark] = [
            marks.crosses(
                "centres", [f"centre:{i + 1}" for i in places], at[:, 0], at[:, 1], list(map(cloud.group, places))
            )
        ]
        for place, members in enumerate(found.groups if found else ()):
            drawn += cloud.links(f"spokes:{place + 1}", at[place], members, place)
        return drawn


class Start(Step):
    kind = "choose-centres"
    centres: Matrix
    rows: Context[tuple[int | None, ...]]
    drawn: Context[bool]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Start with {plural(len(self.centres), 'centre')}"

    def text(self) -> str:
        cloud = self.scene.cloud
        on = [row for row in self.rows if row is not None]
        return sentences(
            "Good clusters need good centres, and good centres need good clusters. k-means breaks the circle by"
            " guessing the centres, and then improving each in turn.",
            (
                f"The guess is {cloud.each(on)}, {SEEDING}: {_where(self.centres)}."
                if self.drawn
                else f"The guess is given: {_where(self.centres)}."
            ),
            len(set(self.centres)) < len(self.centres)
            and f"Some centres coincide, so the first of them will take all their {rows_word()}.",
            cloud.dimensions > 2
            and (
                f"The picture shows the flat view that keeps the most spread; distances use all {cloud.dimensions} "
                "features."
            ),
        )

    def frames(self) -> Frames:
        yield self.scene.cloud.plot.frame(f"Crosses mark {_where(self.centres)}.", add=self.scene.crosses(self.centres))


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
            return (
                f"The centres have moved, so measure again: {rows(self.changed)} are now nearer to another centre, and"
                " change cluster."
            )
        moves = [
            f"{cloud.called(row)} goes from cluster {before.owners[row] + 1} to cluster {owners[row] + 1}"
            for row in self.moved
        ]
        return f"The centres have moved, so measure again: {listed(moves)}."

    def _tie(self) -> str:
        (row, centres), *others = self.found.ties.items()
        more = f" The same rule settles {rows(len(others))} more." if others else ""
        return (
            f"There is a tie: {self.scene.cloud.called(row)} is equally far from {listed(map(_mu, centres))}, and goes"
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
                    f" {metric.meaning}."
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
                label = Name(f"{metric.symbol}({{}}, {_mu(place)})", scene.cloud.tag(row))
                yield calc(
                    (f"round-{self.round}", "distance", name, place + 1),
                    label,
                    metric.working(point, centre),
                    metric.key(point, centre),
                )

    def frames(self) -> Frames:
        scene, found = self.scene, self.found
        cloud, centres = scene.cloud, found.centres[:WORKED]
        moved = cloud.ids(self.moved[:FEW_ROWS]) if self.before and self.changed <= FEW_ROWS else []
        said = f"Each {rows_word(1)} has the colour of its nearest centre. The clusters hold {listed(self.sizes, 12)}."
        yield cloud.plot.frame(
            said, current=moved, set=cloud.coloured(found.owners), add=scene.crosses(found.centres, found)
        )
        if len(cloud) > table.MOST_ROWS or len(found.centres) > WORKED:
            return
        ids, owners = cloud.ids(range(len(cloud))), found.owners.tolist()
        lines = [
            table.row(
                ids[row],
                [
                    cloud.tag(row),
                    *[f"{scene.metric.key(scene.points.point(row), each):~}" for each in centres],
                    owner + 1,
                ],
                group=cloud.group(owner),
            )
            for row, owner in enumerate(owners)
        ]
        columns = [
            rows_word(1),
            *[f"{scene.metric.symbol} to {_mu(place)}" for place in range(len(centres))],
            "cluster",
        ]
        said = f"The distance from each {rows_word(1)} to each centre, with the smallest marked."
        picture = table.Table(
            f"round-{self.round}", f"Distances in round {self.round}", said, columns, lines, cloud.classes
        )
        yield picture.frame(
            said,
            current=[table.cell(id, len(columns) - 1) for id in moved],
            chosen=[table.cell(id, owner + 1) for id, owner in zip(ids, owners, strict=True)],
        )


class Update(Step):
    kind = "update-centres"
    round: int
    centres: Matrix
    found: Context[Assignment]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Round {self.round}: move each centre to the mean of its cluster"

    def text(self) -> str:
        groups = self.found.groups
        empty = [place + 1 for place, members in enumerate(groups) if not len(members)]
        moving = [
            place for place, (new, old) in enumerate(zip(self.centres, self.found.centres, strict=True)) if new != old
        ]
        still = [_mu(place) for place in range(len(groups)) if place not in moving and len(groups[place])]
        return sentences(
            (
                "With the clusters held still, the mean is the place with the least total squared distance to a"
                f" cluster's {rows_word()}. The old centre takes no part in it."
                if self.round == 1
                else "The clusters have changed, so their means must be found again."
            ),
            bool(empty)
            and (
                f"{agree(len(empty), 'Cluster', 'Clusters')} {listed(empty)} {agree(len(empty), 'is', 'are')} empty. "
                f"The mean of nothing is 0/0, so such a centre stays where it is, and may win {rows_word()} later."
            ),
            (
                f"That gives {_where(self.centres)}."
                if moving
                else "No centre moves, so the next round would repeat this one: k-means has converged."
            ),
            bool(moving and still) and f"{listed(still)} did not move.",
        )

    def working(self) -> Working:
        points = self.scene.points
        for place, (members, centre) in enumerate(list(zip(self.found.groups, self.centres, strict=True))[:WORKED]):
            size = len(members)
            if not size or len(centre) > WORKED:
                continue
            if size * len(centre) <= 2 * WORKED:
                columns = zip(*map(points.point, members.tolist()), strict=True)
                parts = [mean(terms(each)) if size > 1 else term(each[0]) for each in columns]
            else:
                parts = [term(each * size) / size for each in centre]
            yield calc(
                (f"round-{self.round}", "centre", place + 1),
                _mu(place),
                parts if len(parts) > 1 else parts[0],
                _flat(centre),
            )

    def frames(self) -> Frames:
        cloud = self.scene.cloud
        start, end = cloud.placed(self.found.centres), cloud.placed(self.centres)
        # An arrow stops short, or the cross would hide its head.
        lengths = np.hypot(*(end - start).T)[:, None]
        short = np.minimum(0.045 * cloud.span / np.where(lengths > 0, lengths, 1), 0.5)
        old, new = start.tolist(), (end - short * (end - start)).tolist()
        arrows = [
            marks.arrow(f"move:{place + 1}", a, b) for place, (a, b) in enumerate(zip(old, new, strict=True)) if a != b
        ]
        yield cloud.plot.frame(
            f"Arrows lead from the old centres to {_where(self.centres)}.",
            set=cloud.coloured(self.found.owners),
            add=[*arrows, *self.scene.crosses(self.centres)],
        )


class MoreRounds(Step):
    kind = "more-rounds"
    first: int
    last: int

    @classmethod
    def of(cls, skipped: Skipped) -> MoreRounds:
        return cls(skipped.first.round, skipped.last.round)

    def title(self) -> str:
        return f"Rounds {self.first} to {self.last}" if self.last > self.first else f"Round {self.first}"

    def text(self) -> str:
        return (
            f"The same two moves repeat up to round {self.last}: {rows_word()} near a border change sides, and the"
            " centres follow them."
        )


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
        whole = points.squares(range(len(points.data)))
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
            and "With this metric a round is not sure to lower it, as means go with squared Euclidean distance.",
            self.converged
            and len(self.centres) > 1
            and bool(self.sse)
            and "Another start may end lower: k-means only finds clusters that no further round improves.",
        )

    def working(self) -> Working:
        points, parts = self.scene.points, []
        for place, (members, error) in enumerate(zip(self.found.groups, self.errors, strict=True)):
            key, label = ("sse", place + 1), "SSE" + sub(place + 1)
            parts.append(named(label, error, key))
            if 0 < len(members) <= WORKED and place < WORKED:
                yield calc(
                    key,
                    label,
                    total([term(squared_distance(points.point(row), self.centres[place])) for row in members.tolist()]),
                    error,
                )
        yield calc("sse", "SSE", total(parts), self.sse)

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
                    *[f"{x:~}" for x in points.raw_mean(members)[: len(features)]],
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
