from dataclasses import dataclass

import numpy as np

from steptrace.algorithms.clustering._cloud import Cloud
from steptrace.algorithms.clustering.dbscan.density import Density, Wave, members_of
from steptrace.inputs.column import FEW_ROWS
from steptrace.maths.calculation import calc
from steptrace.maths.functions import Array
from steptrace.maths.names import Name
from steptrace.maths.terms import named, relation
from steptrace.maths.words import agree, plural, rows, rows_word, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.marks import Mark


def _cores_said(cores: Array, density: Density, cloud: Cloud) -> str:
    if not len(cores):
        return (
            f"None is: the fullest neighbourhood holds {density.counts.max()}. A larger ε or a smaller min_points would"
            " find some."
        )
    if len(cores) > 10:
        return f"Of the {rows(len(cloud))}, {len(cores)} are core."
    return f"The core {agree(len(cores), 'point is', 'points are')} {cloud.each(cores, 10)}."


@dataclass(frozen=True, eq=False)
class Scene:
    density: Density
    cloud: Cloud
    owners: Array

    def rings(self, sources: Array, cluster: int = -1) -> list[Mark]:
        """All the places within eps of those rows, where the picture is true to the distances."""
        cloud, metric, eps = self.cloud, self.density.space.metric, self.density.eps.f
        if (
            len(sources) > FEW_ROWS
            or cloud.dimensions not in (1, 2)
            or metric.name == "cosine"
            or eps > 2 * self.density.space.floats.max()
        ):
            return []
        radius, group = eps**0.5 if metric.name == "squared-euclidean" else eps, cloud.group(cluster)
        if cloud.dimensions == 2 and metric.symbol == "d²":
            return [marks.circle(f"ring:{row}", cloud.xy[row], radius, group=group, dashed=True) for row in sources]
        if cloud.dimensions == 1:
            across, up = radius * np.array([-1, 1, 1, -1]), np.array([-0.25, -0.25, 0.25, 0.25])
        else:
            turn = np.arange(24) * np.pi / 12
            stretch = radius / metric.distance(metric.key([np.cos(turn), np.sin(turn)], [0, 0]))
            across, up = stretch * np.cos(turn), stretch * np.sin(turn)
        return [
            marks.polygon(f"ring:{row}", cloud.xy[row, 0] + across, cloud.xy[row, 1] + up, group=group, dashed=True)
            for row in sources
        ]

    def few(self, members: Array) -> list[str]:
        """Ids to mark, unless marks would hide the picture."""
        return self.cloud.ids(members) if len(members) <= FEW_ROWS else []


class FindCores(Step):
    kind = "find-core-points"
    cores: int
    scene: Context[Scene]

    def title(self) -> str:
        return f"Count each {rows_word(1)}'s neighbours"

    def text(self) -> str:
        density, cloud = self.scene.density, self.scene.cloud
        cores, edge = np.flatnonzero(density.core), np.triu(density.edge, 1)
        return sentences(
            f"A {rows_word(1)}'s neighbourhood holds all that lie within ε = {density.eps} of it, itself included. With"
            f" at least {density.min_points} there, it is in a dense place, and is a core point.",
            _cores_said(cores, density, cloud),
            edge.any().item()
            and (
                f"The distance between {cloud.each(divmod(int(edge.argmax()), len(cloud)))} is exactly ε, which "
                "counts as within."
            ),
        )

    def working(self) -> Working:
        density, cloud = self.scene.density, self.scene.cloud
        for row in sorted({int(density.core.argmax()), int(density.core.argmin())}):
            count = named(Name("|N({})|", cloud.tag(row)), int(density.counts[row]))
            yield calc(
                ("core", cloud.original.names[row]),
                Name("core({})", cloud.tag(row)),
                relation(count, ">=", density.min_points),
            )

    def frames(self) -> Frames:
        scene, density, cloud = self.scene, self.scene.density, self.scene.cloud
        cores = np.flatnonzero(density.core)
        said = f"The {plural(len(cores), 'core point')} {agree(len(cores), 'stands', 'stand')} out from the rest."
        yield cloud.plot.frame(
            said,
            chosen=scene.few(cores),
            muted=cloud.ids(np.flatnonzero(~density.core)) if len(cores) > FEW_ROWS else [],
            add=scene.rings(cores[:1] if len(cores) else np.array([density.counts.argmax()])),
        )
        shown = range(min(len(cloud), table.MOST_ROWS if len(cloud) <= table.MOST_ROWS else 8))
        lines = [
            table.row(
                id,
                [
                    cloud.tag(row),
                    cloud.set_of(np.flatnonzero(density.near[row]), 6),
                    density.counts[row],
                    "core" * bool(density.core[row]),
                ],
            )
            for row, id in zip(shown, cloud.ids(shown), strict=True)
        ]
        note = table.first_of(len(shown), len(cloud))
        picture = table.Table(
            "neighbourhoods",
            "Neighbourhoods",
            f"Who lies within ε of each {rows_word(1)}.",
            [rows_word(1), "within ε", "count", ""],
            lines,
            note=note,
        )
        yield picture.frame(said, chosen=cloud.ids([row for row in shown if density.core[row]]))


class Reach(Step):
    kind = "reach-neighbours"
    cluster: int
    wave: int
    waves: Context[list[Wave]]
    earlier: Context[list[int]]
    """The clusters that were grown before."""
    scene: Context[Scene]

    def title(self) -> str:
        return f"Reach out from {self.scene.cloud.each(self.waves[self.wave - 1].sources, 4)}"

    def text(self) -> str:
        cloud, core = self.scene.cloud, self.scene.density.core
        reached = self.waves[self.wave - 1].reached
        if not len(reached):
            return f"No {rows_word(1)} within ε is still free, so the cluster is complete."
        onward, ends = reached[core[reached]], reached[~core[reached]]
        if not len(ends):
            return (
                f"That brings in {cloud.each(reached)}, which {agree(len(reached), 'is', 'are')} core and will pass the"
                " cluster on."
            )
        few = f"{agree(len(ends), 'has', 'have')} too few neighbours to pass the cluster on"
        if not len(onward):
            return f"That brings in {cloud.each(reached)}, which {few}."
        return (
            f"That brings in {cloud.each(reached)}. Being core, {cloud.each(onward)} will reach out next, but"
            f" {cloud.each(ends)} {few}."
        )

    def frames(self) -> Frames:
        scene, (sources, reached) = self.scene, self.waves[self.wave - 1]
        owners = np.where(np.isin(scene.owners, self.earlier), scene.owners, -1)
        owners[members_of(self.waves[: self.wave])] = self.cluster - 1
        if len(owners) <= 300:
            yield scene.cloud.plot.frame(
                f"Cluster {self.cluster} gains {rows(len(reached))}.",
                current=scene.few(reached),
                chosen=scene.few(sources),
                set=scene.cloud.coloured(owners),
                add=scene.rings(sources, self.cluster - 1),
            )


class Grow(Step):
    kind = "grow-cluster"
    cluster: int
    size: int
    waves: Context[list[Wave]]
    earlier: Context[list[int]]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Grow cluster {self.cluster} from {self.scene.cloud.called(self.waves[0].sources[0])}"

    def text(self) -> str:
        scene, members = self.scene, members_of(self.waves)
        taken = np.flatnonzero(
            scene.density.near[members[scene.density.core[members]]].any(axis=0) & (scene.owners != self.cluster - 1)
        )
        return sentences(
            f"The first core point that is in no cluster yet is {scene.cloud.called(self.waves[0].sources[0])}.",
            not self.earlier
            and (
                "A cluster takes in every neighbour of each of its core points, so it follows the dense region "
                "whatever its shape."
            ),
            f"It grows to {scene.cloud.set_of(members, 12)}." if self.size <= 12 else f"It grows to {rows(self.size)}.",
            bool(len(taken))
            and (
                f"It also reaches {scene.cloud.each(taken)}, but a border point stays with the cluster that came "
                "first. In another order of the table it could end up here."
            ),
        )

    def frames(self) -> Frames:
        scene, members = self.scene, members_of(self.waves)
        owners = np.where(np.isin(scene.owners, [*self.earlier, self.cluster - 1]), scene.owners, -1)
        yield scene.cloud.plot.frame(
            f"Cluster {self.cluster} holds {rows(self.size)}.",
            set=scene.cloud.coloured(owners),
            add=scene.rings(members[scene.density.core[members]], self.cluster - 1),
        )


class MoreGrowth(Step):
    kind = "more-growth"
    count: int
    word: Context[str]

    @classmethod
    def of(cls, skipped: Skipped) -> MoreGrowth:
        return cls(skipped.size, "cluster" if isinstance(skipped.first, Grow) else "wave")

    def title(self) -> str:
        return f"{self.count} more {self.word}s"

    def text(self) -> str:
        return f"In the same way, from core point to core point, {self.count} more {self.word}s spread."


class Label(Step):
    kind = "label-points"
    cores: int
    borders: int
    noise: int
    scene: Context[Scene]

    def title(self) -> str:
        return "Tell border points from noise"

    def _those(self, members: Array, kind: str) -> str:
        if not len(members):
            return f"There is no {kind}."
        if len(members) > 8:
            return f"There are {len(members)} {kind}s."
        return f"The {kind}{agree(len(members), ' is', 's are')} {self.scene.cloud.each(members, 8)}."

    def text(self) -> str:
        cloud, owners = self.scene.cloud, self.scene.owners
        border, noise = np.flatnonzero((owners >= 0) & ~self.scene.density.core), np.flatnonzero(owners < 0)
        return sentences(
            f"A {rows_word(1)} that is not core is a border point if a core point reached it, and noise otherwise.",
            self._those(border, "border point"),
            self._those(noise, "noise point"),
            0 < self.noise < len(cloud)
            and "Noise stays out of every cluster, where k-means would have forced it into one.",
            bool(owners.max() == 0 and not self.noise and len(cloud) > 2)
            and "Everything is in one cluster; a smaller ε might find more.",
        )

    def frames(self) -> Frames:
        scene, cloud = self.scene, self.scene.cloud
        cores, noise = np.flatnonzero(scene.density.core), np.flatnonzero(scene.owners < 0)
        said = f"Clusters are in colour: {self.cores} core and {self.borders} border, with {self.noise} as noise."
        yield cloud.plot.frame(
            said,
            chosen=scene.few(cores),
            rejected=scene.few(noise),
            muted=cloud.ids(noise) if self.noise > FEW_ROWS else [],
            set=cloud.coloured(scene.owners),
        )
