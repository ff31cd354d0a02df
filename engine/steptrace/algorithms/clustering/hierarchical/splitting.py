"""The step of divisive clustering."""

from steptrace.algorithms.clustering._measuring import TABLED
from steptrace.algorithms.clustering.hierarchical.dendrogram import Scene
from steptrace.algorithms.clustering.hierarchical.diana import Splinter, average
from steptrace.maths.calculation import calc
from steptrace.maths.functions import mean
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import term, terms
from steptrace.maths.words import rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working


class Split(Step):
    kind = "split"
    number: int
    height: Number
    rows: Context[tuple[int, ...]]
    ends: Context[tuple[int, int]]
    splinter: Context[Splinter]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Split {self.scene.cloud.set_of(self.rows, 5)}"

    def text(self) -> str:
        cloud, (leavers, stayers, tied) = self.scene.cloud, self.splinter
        if len(self.rows) == 2:
            return f"No cluster left is wider than this pair, with diameter {self.height:=}. It can split only one way."
        return sentences(
            (
                "Split the cluster with the largest diameter, which is the distance between its furthest two members:"
                if self.number == 1
                else "No cluster now has a larger diameter than this one:"
            ),
            f"{cloud.between('d', *self.ends)} {self.height:=}.",
            f"The furthest from the others on average is {cloud.called(leavers[0])}, which starts a splinter group.",
            self.number == 1
            and (
                f"A {rows_word(1)}'s pull is its mean distance from those left behind, less that from the splinter. "
                "One at a time, the one with the largest pull follows, for as long as that is above 0."
            ),
            (
                f"It is followed by {cloud.each(leavers[1:])}."
                if leavers[1:]
                else "None is nearer to it than to the rest, so it leaves alone."
            ),
            tied and "Where there was a tie, the first in order went.",
            f"That gives {cloud.set_of(sorted(leavers))} and {cloud.set_of(stayers)}.",
        )

    def working(self) -> Working:
        space, cloud, leavers = self.scene.space, self.scene.cloud, self.splinter.leavers
        if not 2 < len(self.rows) <= TABLED:
            return
        scope, names = f"split-{self.number}", space.original.names
        for row in self.rows:
            distances = terms([space.distance(row, other) for other in self.rows if other != row])
            yield calc((scope, "average", names[row]), Name("mean d({})", cloud.tag(row)), mean(distances))
        for gone in range(1, min(len(leavers) + 1, len(self.rows) - 1)):
            staying, left = [row for row in self.rows if row not in leavers[:gone]], list(leavers[:gone])
            pulls = {row: term(average(space, row, staying)) - average(space, row, left) for row in staying}
            row = (
                leavers[gone]
                if gone < len(leavers)
                else max(staying, key=lambda row: average(space, row, staying) - average(space, row, left))
            )
            yield calc((scope, "pull", gone), Name("pull({})", cloud.tag(row)), pulls[row])

    def frames(self) -> Frames:
        scene, (leavers, stayers, _) = self.scene, self.splinter
        said = f"{scene.cloud.set_of(sorted(leavers))} parts from {scene.cloud.set_of(stayers)}."
        if len(self.rows) > 2:
            others = sorted(set(range(len(scene.space))) - set(self.rows))
            yield scene.cloud.plot.frame(
                said,
                current=scene.cloud.ids(leavers[:1]),
                muted=scene.cloud.ids(others),
                set=scene.coloured(sorted([sorted(leavers), list(stayers)])),
            )
        yield from scene.growing(self.number, said)
