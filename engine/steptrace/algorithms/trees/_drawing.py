"""A tree as it grows, and the boxes that it cuts the plane into."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property

from steptrace.algorithms.common.scatter import drawn_classes, scatter
from steptrace.algorithms.trees._criteria import Criterion
from steptrace.algorithms.trees._tree import Node, Place, Tree
from steptrace.inputs.dataset import Dataset
from steptrace.maths.words import column_name, plural, rows
from steptrace.trace.views import layouts, marks
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.marks import Mark, Window
from steptrace.trace.views.picture import Frame, Json
from steptrace.trace.views.plot import Plot

_MOST_NODES = 31
_MOST_CUTS = 40
GROWN = 10**6
"""The stage at which all of a tree shows."""


def node_id(place: Place) -> str:
    return f"node:{place.number}"


class Scene:
    """`tree` is set once the tree has grown, which is before anything is drawn."""

    tree: Tree

    def __init__(self, data: Dataset, criterion: Criterion, title: str = "The tree") -> None:
        self.data, self.criterion, self.title = data, criterion, title
        self.classes = drawn_classes(data) if criterion.classes else ()

    @cached_property
    def drawn(self) -> dict[Place, Node]:
        """The top of the tree, as far as there is room."""
        drawn, waiting = {self.tree.root.place: self.tree.root}, deque([self.tree.root])
        while waiting:
            children = waiting.popleft().children
            if len(drawn) + len(children) <= _MOST_NODES:
                drawn.update({child.place: child for child in children})
                waiting += children
        return drawn

    def _held(self, place: Place) -> str:
        if 0 < len(self.criterion.classes) <= 4:
            return " : ".join(map(str, place.tally))
        return f"n = {self.criterion.size(place.tally)}"

    def as_leaf(self, place: Place) -> Json:
        leaf = {"label": f"{place.answers[0]}\n{self._held(place)}"}
        return {**leaf, "class": str(place.answers[0])} if self.classes else leaf

    @cached_property
    def diagram(self) -> Diagram:
        nodes, edges = [], []
        for place, own in self.drawn.items():
            since = place.parent.number if place.parent else 0
            if own.split is None:
                nodes.append({**node(node_id(place), "", "round", since=since), **self.as_leaf(place)})
            else:
                more = (
                    "" if own.children[0].place in self.drawn else plural(len(self.tree.leaves(own)), "leaf", "leaves")
                )
                nodes.append(
                    node(
                        node_id(place),
                        f"{column_name(own.split.feature)}?\n{self._held(place)}",
                        "box",
                        more,
                        since=since,
                    )
                )
            if place.parent and place.split:
                edges.append(
                    edge(
                        f"to:{place.number}",
                        node_id(place.parent),
                        node_id(place),
                        place.split.branches[place.branch],
                        since=since,
                    )
                )
        counts = f" ({' : '.join(self.criterion.classes)})" if 0 < len(self.criterion.classes) <= 4 else ""
        said = (
            f"A tree with {plural(len(self.tree.leaves()), 'leaf', 'leaves')}. Each node shows how many rows reach"
            f" it{counts}."
        )
        return Diagram("tree", self.title + counts, said, nodes, edges, layouts.tree, self.classes)

    def ids(self, places: Sequence[Place], edges: bool = False) -> list[str]:
        shown = [place for place in places if place in self.drawn]
        return [*map(node_id, shown), *(f"to:{place.number}" for place in shown if edges and place.parent)]

    def growing(self, at: Place, said: str) -> Frame:
        """The tree just after one node is decided. Those still to come show only their rows."""
        waiting = [place for place in self.drawn if place.parent and place.parent.number <= at.number < place.number]
        changes = {node_id(place): {"label": f"…\n{self._held(place)}", "class": None} for place in waiting}
        return self.diagram.frame(said, stage=at.number, current=self.ids([at]), set=changes)

    def finished(self, tree: Tree, said: str, current: Sequence[Place] = (), path: Sequence[Place] = ()) -> Frame:
        """The whole tree, with what pruning has cut off faded."""
        kept = {each.place for each in tree.nodes()} if tree.cut else self.drawn
        return self.diagram.frame(
            said,
            stage=GROWN,
            current=self.ids(current),
            chosen=self.ids(path, edges=True),
            muted=self.ids([place for place in self.drawn if place not in kept], edges=True),
            set={
                node_id(each.place): self.as_leaf(each.place)
                for each in tree.cut
                if each.place in kept and each.place in self.drawn
            },
        )

    @cached_property
    def plot(self) -> Plot | None:
        if not self.data.planar:
            return None
        said = f"The {rows(len(self.data))} as points. Each test of the tree cuts a box in two."
        return scatter(self.data, said, classes=None if self.classes else (), equal=False, title="The tree's boxes")

    def _boxes(self, tree: Tree, window: Window, stage: int) -> Iterator[tuple[Node, Window, bool]]:
        """Each node that shows at this stage, its box, and whether it has been split by then."""
        waiting = deque([(tree.root, window)])
        while waiting:
            own, box = waiting.popleft()
            divided = bool(tree.below(own)) and own.place.number <= stage
            yield own, box, divided
            if divided and own.split and own.split.threshold is not None:
                ends = ("right", "left") if own.split.feature == self.data.features[0].name else ("high", "low")
                waiting += [
                    (child, box._replace(**{end: own.split.threshold.f}))
                    for child, end in zip(own.children, ends, strict=True)
                ]

    def boxes(self, tree: Tree, stage: int) -> Mark:
        def draw(window: Window) -> list[Json]:
            drawn: list[Json] = []
            leaves = []
            for own, box, divided in self._boxes(tree, window, stage):
                if divided and own.split and own.split.threshold is not None and len(drawn) < _MOST_CUTS:
                    at, upright = own.split.threshold, own.split.feature == self.data.features[0].name
                    ends = ((at, box.low), (at, box.high)) if upright else ((box.left, at), (box.right, at))
                    drawn.append(marks.line(f"cut:{own.place.number}", *ends))
                elif not divided and own.place.number <= stage and self.classes:
                    leaves.append((box.left, box.low, box.right, box.high, str(own.place.answers[0])))
            if leaves:
                x, y, x2, y2, groups = zip(*leaves, strict=True)
                drawn.append(marks.boxes("leaves", x, y, x2, y2, groups))
            return drawn

        return draw
