"""Following a query down a tree."""

from collections.abc import Sequence
from itertools import pairwise

from steptrace.algorithms.trees._drawing import GROWN, Scene
from steptrace.algorithms.trees._tree import Node, Tree
from steptrace.errors import InputError, quoted
from steptrace.inputs.dataset import Row, numbers_in
from steptrace.maths.number import Number
from steptrace.maths.words import column_name, labels, listed, plural, sentences, spoken
from steptrace.trace.step import Context, Frames, Step
from steptrace.trace.views import marks


class FollowQuery(Step):
    kind = "follow-query"
    nodes: list[int]
    answers: tuple[str | Number, ...]
    path: Context[Sequence[Node]]
    query: Context[Row]
    tree: Context[Tree]
    scene: Context[Scene]

    def title(self) -> str:
        return "Follow the query down"

    def text(self) -> str:
        turns, end = [], self.path[-1]
        for node, child in pairwise(self.path):
            assert node.split
            said = f"{column_name(node.split.feature)} is {spoken(self.tree.value_for(node.split, self.query))}"
            turns.append(
                said if node.split.threshold is None else f"{said}, which is {node.split.branches[child.place.branch]}"
            )
        answer = f"a tie between {labels(self.answers)}" if len(self.answers) > 1 else spoken(self.answers[0])
        stuck = end.split if self.tree.below(end) else None
        return sentences(
            (
                f"Answer each test from the root down: {'; '.join(turns[:8])}{'; and so on' * (len(turns) > 8)}."
                if turns
                else "Start at the root."
            ),
            (
                f"No branch there takes {column_name(stuck.feature)} = {self.tree.value_for(stuck, self.query)}, so"
                f" stop, and use what that node's rows say: {answer}."
                if stuck
                else f"That ends in a leaf that gives {answer}."
            ),
        )

    def frames(self) -> Frames:
        said = f"The query's path, through {plural(len(self.path) - 1, 'test')}, ends at {listed(self.answers)}."
        yield self.scene.finished(self.tree, said, path=[node.place for node in self.path])
        if (plot := self.scene.plot) and None not in self.query:
            drawn = [self.scene.boxes(self.tree, GROWN), marks.star("query", numbers_in(self.query))]
            yield plot.frame(
                f"The query, a star, lies in a box of {listed(self.answers)}.", add=drawn, current=["query"]
            )


def follow(tree: Tree, query: Row, scene: Scene) -> FollowQuery:
    path = tree.path(query)
    if (split := path[-1].split) and tree.below(path[-1]) and tree.value_for(split, query) is None:
        raise InputError(f"query has no value for {quoted(split.feature)}, which the tree tests", "query")
    return FollowQuery([node.place.number for node in path], path[-1].place.answers, path, query, tree, scene)
