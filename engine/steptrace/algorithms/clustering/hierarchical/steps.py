from itertools import pairwise

from steptrace.algorithms.clustering._measuring import distance_table
from steptrace.algorithms.clustering.hierarchical.dendrogram import Scene
from steptrace.algorithms.clustering.hierarchical.linkage import Cluster, Join, Linkage, updated
from steptrace.algorithms.common.winners import leaders
from steptrace.maths.calculation import calc
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import terms
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

MEANINGS = {
    "single": "that of their nearest two members, so clusters can grow in long chains",
    "complete": "that of their furthest two members, which keeps clusters compact",
    "average": "the mean over all pairs of their members, so each half of a merged cluster counts by its size",
    "weighted": "the plain mean of the distances from the two halves, whatever their sizes",
    "centroid": "that between their means",
    "ward": "√(2 × the rise in squared error if they merged), which favours tight clusters of like size",
}
_SHORTCUTS = {
    "centroid": "d² = (a d(A, C)² + b d(B, C)²)/(a + b) − ab h²/(a + b)²",
    "ward": "d² = ((a + c) d(A, C)² + (b + c) d(B, C)² − c h²)/(a + b + c)",
}
_UPDATES = 6


def spelt(linkage: str) -> str:
    return "Ward" if linkage == "ward" else linkage


class Merge(Step):
    kind = "merge"
    number: int
    height: Number
    inverted: bool
    pair: Context[tuple[Cluster, Cluster]]
    merged: Context[Cluster]
    rival: Context[tuple[Cluster, Cluster] | None]
    before: Context[tuple[Cluster, ...]]
    """The clusters before the merge, once they are few."""
    linkage: Context[Linkage]
    scene: Context[Scene]

    def _name(self, cluster: Cluster, most: int = 4) -> str:
        cloud = self.scene.cloud
        return cloud.tag(cluster.rows[0]) if len(cluster.rows) == 1 else cloud.set_of(cluster.rows, most)

    def _both(self, pair: tuple[Cluster, Cluster]) -> str:
        return " and ".join(
            [self.scene.cloud.called(each.rows[0]) if len(each.rows) == 1 else self._name(each) for each in pair]
        )

    def title(self) -> str:
        return f"Merge {self._both(self.pair)}"

    def text(self) -> str:
        space, name, (a, b) = self.scene.space, self.linkage.name, self.pair
        left = len(space) - self.number
        ends = (
            space.extreme(a.rows, b.rows, 1 if name == "single" else -1)
            if self.linkage.plain and len(self.merged.rows) > 2
            else None
        )
        return sentences(
            f"{'The closest two clusters are' if left > 1 else 'The last two clusters are'} {self._both(self.pair)}, so"
            f" they merge at height h {self.height:=}.",
            ends is not None
            and (
                f"That is the distance between their {'nearest' if name == 'single' else 'furthest'} members, "
                f"{self.scene.cloud.each(ends)}."
            ),
            self.rival is not None
            and f"There is a tie: {self._both(self.rival)} are just as close. The first pair in order goes first"
            + (
                ", and the other choice could give another tree."
                if name != "single" and set(self.rival) & set(self.pair)
                else "."
            ),
            self.inverted
            and (
                "This is lower than the merge before: the new mean lies nearer to a third cluster than either half "
                "did. Such an inversion is a known flaw of centroid linkage."
            ),
            self.number == 1
            and left > 1
            and (
                f"Now measure from the new cluster. In {spelt(name)} linkage the distance between two clusters is "
                f"{MEANINGS[name]}."
            ),
            self.number == 1
            and left > 1
            and bool(self.before)
            and name in _SHORTCUTS
            and (
                "It follows from the old distances: if A and B merge, and a, b and c are sizes, then to any other "
                f"cluster C, {_SHORTCUTS[name]}."
            ),
            self.number > 1 and left > 1 and f"That leaves {left} clusters.",
            self.number == 2 and left > 2 and "Only the distances from the new one change.",
        )

    def working(self) -> Working:
        (a, b), link, names = self.pair, self.linkage, self.scene.space.original.names
        for c in [each for each in self.before if each not in self.pair][:_UPDATES]:
            to_a, to_b, between = terms([link.height(a, c), link.height(b, c), self.height])
            working = updated(link.name, to_a, to_b, between, len(a.rows), len(b.rows), len(c.rows))
            label = Name("d({}, {})", self._name(self.merged), self._name(c))
            yield calc(
                (f"merge-{self.number}", "distance", names[c.rows[0]]), label, working, link.height(self.merged, c)
            )

    def frames(self) -> Frames:
        scene, (a, b) = self.scene, self.pair
        said = f"{self._both(self.pair)} join at {self.height:~}."
        after = [self.merged if each is a else each for each in self.before if each is not b]
        if len(after) > 1:
            picture = distance_table(
                f"The distances after merge {self.number}",
                [self._name(each, 3) for each in after],
                lambda i, j: self.linkage.height(after[i], after[j]),
            )
            new = after.index(self.merged)
            cells = [
                table.cell(str(max(new, other)), min(new, other) + 1) for other in range(len(after)) if other != new
            ]
            yield picture.frame(
                f"The matrix shrinks to {len(after)} clusters. The new distances are marked.", current=cells
            )
        yield from scene.growing(self.number, said) or [
            scene.cloud.plot.frame(said, current=scene.cloud.ids(self.merged.rows))
        ]


class MoreLevels(Step):
    kind = "more-levels"
    count: int
    first: Number
    last: Number
    word: Context[str]

    @classmethod
    def of(cls, skipped: Skipped) -> MoreLevels:
        return cls(skipped.size, skipped.first.height, skipped.last.height, skipped.first.kind)

    def title(self) -> str:
        return f"{self.count} more {self.word}s"

    def text(self) -> str:
        return (
            f"The same rule makes {plural(self.count, f'more {self.word}')}, at heights from {self.first:~} to"
            f" {self.last:~}."
        )


class Cut(Step):
    kind = "cut"
    k: int | None
    cut: Number | None
    sizes: tuple[int, ...]
    groups: Context[list[tuple[int, ...]]]
    joins: Context[tuple[Join, ...]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Read the tree" if self.k is None and self.cut is None else "Cut the tree"

    def _jump(self) -> str:
        rises = {
            len(self.joins) - place: (low.height, high.height)
            for place, (low, high) in enumerate(pairwise(self.joins))
            if high.key > low.key
        }
        if not rises:
            return ""
        top = leaders({count: high - low for count, (low, high) in rises.items()})
        low, high = rises[top[0]]
        if len(top) > 1:
            counts = listed(sorted(top), last="or")
            return f"The largest jumps in height are equal, at {high - low:~}, so {counts} clusters fit equally well."
        verdict = "supports this cut" if top[0] == len(self.groups) else f"suggests {top[0]} clusters"
        return f"The largest jump in height, from {low:~} to {high:~}, {verdict}."

    @staticmethod
    def _undoing(count: int) -> str:
        return f"undo the top {count} forks" if count > 1 else "undo the top fork" if count else "keep every fork"

    def _border(self) -> tuple[Join, Join] | None:
        """The last merge that k keeps, and the first that it undoes."""
        kept = len(self.joins) + 1 - (self.k or 1)
        return (self.joins[kept - 1], self.joins[kept]) if 0 < kept < len(self.joins) else None

    def _at_the_cut(self) -> str:
        """The forks that a look at the height of the cut does not settle."""
        if self.cut is None:
            return ""
        group_of = {row: place for place, group in enumerate(self.groups) for row in group}
        kept: list[Number] = []
        undone: list[Number] = []
        for join in self.joins:
            if join.height <= self.cut:
                (kept if group_of[join.left[0]] == group_of[join.right[0]] else undone).append(join.height)
        return sentences(
            bool(undone) and not self.k and f"A fork at {undone[0]:~} goes too, as it rests on one above the cut.",
            self.cut in kept and "A fork lies exactly at the cut, and is kept.",
        )

    def text(self) -> str:
        found, border = self.scene.cloud.sets(self.groups), self._border()
        if self.k is None and self.cut is None:
            return sentences(
                "The tree holds a clustering for every number of clusters: a cut across it leaves one for each branch."
                " Give k or cut to choose.",
                self._jump(),
            )
        return sentences(
            (
                f"For {plural(self.k, 'cluster')}, {self._undoing(self.k - 1)}, which leaves {found}."
                if self.k
                else f"Keep the forks at height {self.cut} or below, and undo the rest, which leaves {found}."
            ),
            self._at_the_cut(),
            border is not None
            and border[0].key == border[1].key
            and (
                "The last fork kept is as high as the first undone, so no straight cut gives this number: the order "
                "of the tie decided."
            ),
            self._jump(),
        )

    def frames(self) -> Frames:
        scene, border = self.scene, self._border()
        said = f"The tree gives {scene.cloud.sets(self.groups)}."
        height = (
            self.cut.f if self.cut is not None else (border[0].height.f + border[1].height.f) / 2 if border else None
        )
        if self.joins:
            yield scene.cut(self.groups, height, said)
        if len(self.groups) > 1:
            yield scene.cloud.plot.frame(said, set=scene.coloured(self.groups))
