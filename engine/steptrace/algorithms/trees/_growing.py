"""The steps of growing a tree, in the order of working by hand: a node, and then each of its branches."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import computed_field

from steptrace.algorithms.trees._criteria import Rows
from steptrace.algorithms.trees._drawing import Scene
from steptrace.algorithms.trees._levels import Bud, Draw, GrowthSettings, sprout
from steptrace.algorithms.trees._scoring import scoring, verdict_on
from steptrace.algorithms.trees._search import Search
from steptrace.algorithms.trees._splits import Contest
from steptrace.algorithms.trees._tree import Node, Place, Tree
from steptrace.inputs.column import Column
from steptrace.maths.calculation import calc
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named
from steptrace.maths.words import column_name, labels, listed, plural, rows, rows_word, sentences, spoken
from steptrace.trace.flow import Skipped, Steps, fold, section
from steptrace.trace.step import Context, Frames, Step, Working


class Decision(Step):
    """What becomes of one node."""

    node: int
    place: Context[Place]
    scene: Context[Scene]

    def drawn(self, said: str) -> Frames:
        yield self.scene.growing(self.place, said)
        if plot := self.scene.plot:
            yield plot.frame(said, add=[self.scene.boxes(self.scene.tree, self.node)])


class SplitNode(Decision):
    kind = "split-node"
    feature: str
    threshold: Number | None
    contest: Context[Contest]
    offered: Context[Sequence[Column] | None]
    """The features that were drawn, where it was not all of them."""

    @computed_field
    def scores(self) -> dict[str, Number]:
        return {each.feature: each.leaders[0].score for each in self.contest.candidates}

    def title(self) -> str:
        return f"Split {'the branch ' * bool(self.place.parent)}{self.place.called} on {column_name(self.feature)}"

    def text(self) -> str:
        criterion, split = self.contest.criterion, self.contest.winners[0]
        return sentences(
            f"Take {self.place.where}: {criterion.mix(self.place.tally)}.",
            (
                "They are mixed, so score each feature."
                if criterion.classes
                else "Their targets differ, so score each feature."
            ),
            self.offered is not None and f"This node may use only {listed(self.offered)}, drawn at random.",
            verdict_on(self.contest),
            f"That gives the branches {listed(split.quoted)}.",
        )

    def frames(self) -> Frames:
        split = self.contest.winners[0]
        return self.drawn(
            f"The node for {self.place.called} now tests {column_name(self.feature)}, with branches"
            f" {listed(split.quoted)}."
        )


class MakeLeaf(Decision):
    kind = "make-leaf"
    prediction: str | Number
    reason: str
    settings: Context[GrowthSettings]

    def title(self) -> str:
        return f"Make a leaf for {self.place.called}"

    def text(self) -> str:
        place, criterion, answer = self.place, self.scene.criterion, spoken(self.prediction)
        size, settings = criterion.size(place.tally), self.settings
        if self.reason == "empty":
            said = (
                f"No {rows_word(1)} comes down this branch, but a query might, so it takes its parent's answer:"
                f" {answer}."
            )
        elif self.reason == "pure":
            held = {1: f"The one {rows_word(1)} here has", 2: f"Both {rows_word()} here have"}.get(
                size, f"All {rows(size)} here have"
            )
            said = (
                f"{held} {self.scene.data.target} = {self.prediction}. The node is pure, so there is nothing left to"
                " ask."
            )
        else:
            why = {
                "depth": f"max_depth = {settings.max_depth} allows no further test",
                "size": f"min_samples_split asks for {settings.min_samples_split}",
                "no-split": (
                    "no feature tells them apart"
                    + f" while leaving {rows(settings.min_samples_leaf)} in each branch"
                    * (settings.min_samples_leaf > 1)
                ),
            }[self.reason]
            held = (
                f"The {rows(size)} here are still mixed ({criterion.mix(place.tally)})"
                if criterion.classes
                else f"The {rows(size)} here still differ"
            )
            said = (
                f"{held}, but {why}. So the leaf gives their {'commonest class' if criterion.classes else 'mean'}:"
                f" {answer}."
            )
        return sentences(
            said,
            len(place.answers) > 1
            and f"It is a tie between {labels(place.answers)}, and the first in the table is shown.",
        )

    def working(self) -> Working:
        criterion, size = self.scene.criterion, self.place.tally[0]
        if not criterion.classes and self.reason not in ("empty", "pure"):
            mean = criterion.mean(self.place.tally)
            yield calc(
                (f"node-{self.node}", "mean"),
                Name("ŷ"),
                named("Σy", mean * size) / named("n", size),
                mean,
                formula=True,
            )

    def frames(self) -> Frames:
        return self.drawn(f"The node for {self.place.called} is now a leaf that says {self.prediction}.")


class MoreNodes(Step):
    kind = "more-nodes"
    skipped: Context[Skipped]

    def title(self) -> str:
        return f"Grow {self.skipped.size} more nodes"

    def text(self) -> str:
        tree = self.skipped.last.scene.tree
        said = (
            f"Nodes {self.skipped.first.node} to {self.skipped.last.node} are decided in the same way, each on its own"
            f" {rows_word()}."
        )
        single = sum(tree.criterion.size(leaf.place.tally) == 1 for leaf in tree.leaves())
        return sentences(
            said,
            f"The tree ends with {plural(len(tree.leaves()), 'leaf', 'leaves')}.",
            single > 2 and f"Of those, {single} hold a single {rows_word(1)}, which is a sign of overfitting.",
        )

    def frames(self) -> Frames:
        last: Decision = self.skipped.last
        return last.drawn(f"The tree after {last.node} nodes.")


@dataclass
class _Growth:
    settings: GrowthSettings
    scene: Scene
    shown: int
    nodes: int = 1

    def grow(self, bud: Bud, place: Place) -> Steps[Node]:
        scene = self.scene
        if bud.contest is None or (split := bud.split) is None:
            yield MakeLeaf(place.number, place, scene, place.answers[0], bud.reason, self.settings)
            return Node(place)
        heading = SplitNode(place.number, place, scene, split.feature, split.threshold, bud.contest, bud.offered)
        if place.number <= self.shown + 1:
            yield from section(scoring(bud.contest), heading, f"node-{place.number}")
        else:
            yield heading
        children = []
        for branch, child in enumerate(bud.children):
            self.nodes += 1
            answers = split.criterion.answers(child.tally) if len(child.rows) else place.answers
            below = Place(self.nodes, place.depth + 1, child.tally, answers, place, split, branch)
            children.append((yield from self.grow(child, below)))
        return Node(place, split, tuple(children))


def grow_tree(
    search: Search,
    settings: GrowthSettings,
    sample: Rows,
    scene: Scene,
    draw: Draw | None = None,
    shown: int = 10,
) -> Steps[Tree]:
    """The nodes after the first `shown` are folded, unless there is only one, and so have no substeps."""
    top = sprout(search, settings, sample, draw)
    place = Place(1, 0, top.tally, search.criterion.answers(top.tally), None, None, 0)
    root = yield from fold(_Growth(settings, scene, shown).grow(top, place), MoreNodes, shown)
    scene.tree = Tree(root, search.data, search.criterion)
    return scene.tree
