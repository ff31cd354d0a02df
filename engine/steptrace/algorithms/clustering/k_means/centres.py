"""The steps that place the centres."""

from math import dist

from steptrace.algorithms.clustering._choosing import SEEDING
from steptrace.algorithms.clustering.k_means.lloyd import Assignment
from steptrace.algorithms.clustering.k_means.scene import Scene, mu, where
from steptrace.maths.functions import Array
from steptrace.maths.linear import Matrix
from steptrace.maths.words import agree, listed, plural, rows_word, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks


class Start(Step):
    kind = "choose-centres"
    centres: Matrix
    drawn: Context[list[int]]
    """The rows that the seed picked, if it had to."""
    groups: Context[list[Array]]
    """The first split, if that was given."""
    scene: Context[Scene]

    def title(self) -> str:
        return f"Start with {plural(len(self.centres), 'centre')}"

    def _guess(self) -> str:
        cloud = self.scene.cloud
        if self.groups:
            return f"The guess is the means of the clusters that are given, {cloud.sets(self.groups)}"
        return f"The guess is {cloud.each(self.drawn)}, {SEEDING}" if self.drawn else "The guess is given"

    def text(self) -> str:
        return sentences(
            "Good clusters need good centres, and good centres need good clusters. k-means breaks the circle by"
            " guessing the centres, and then improving each in turn.",
            f"{self._guess()}: {where(self.centres)}.",
            len(set(self.centres)) < len(self.centres)
            and f"Some centres coincide, so the first of them will take all their {rows_word()}.",
            self.scene.cloud.caveat,
        )

    def working(self) -> Working:
        return self.scene.averaging("start", self.groups, self.centres)

    def frames(self) -> Frames:
        yield self.scene.cloud.plot.frame(f"Crosses mark {where(self.centres)}.", add=self.scene.crosses(self.centres))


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
        still = [mu(place) for place in range(len(groups)) if place not in moving and len(groups[place])]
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
                f"That gives {where(self.centres)}."
                if moving
                else "No centre moves, so the next round would repeat this one: k-means has converged."
            ),
            bool(moving and still) and f"Here {listed(still)} did not move.",
        )

    def working(self) -> Working:
        return self.scene.averaging(f"round-{self.round}", self.found.groups, self.centres)

    def frames(self) -> Frames:
        scene, cloud = self.scene, self.scene.cloud
        starts, ends = scene.placed(self.found.centres).tolist(), scene.placed(self.centres).tolist()
        arrows = []
        for place, (start, end) in enumerate(zip(starts, ends, strict=True)):
            if length := dist(start, end):
                short = min(0.045 * cloud.span / length, 0.5)  # Or the cross would hide the arrow's head.
                tip = [b - short * (b - a) for a, b in zip(start, end, strict=True)]
                arrows.append(marks.arrow(f"move:{place + 1}", start, tip))
        yield cloud.plot.frame(
            f"Arrows lead from the old centres to {where(self.centres)}.",
            set=cloud.coloured(self.found.owners),
            add=[*arrows, *self.scene.crosses(self.centres)],
        )


class MoreRounds(Step):
    kind = "more-rounds"
    first: int
    last: int
    centres: Context[Matrix]
    """As they stand after the last step that is left out."""

    @classmethod
    def of(cls, skipped: Skipped) -> MoreRounds:
        last = skipped.last
        return cls(skipped.first.round, last.round, last.centres if isinstance(last, Update) else last.found.centres)

    def title(self) -> str:
        return f"Rounds {self.first} to {self.last}" if self.last > self.first else f"Round {self.first}"

    def text(self) -> str:
        return (
            f"The same two moves go on: {rows_word()} near a border change sides, and the centres follow them. That"
            f" leads to {where(self.centres)}."
        )
