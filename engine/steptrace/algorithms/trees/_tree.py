"""A grown tree, and the way that a row takes through it."""

from collections.abc import Iterator
from dataclasses import dataclass

from steptrace.algorithms.trees._criteria import Criterion, Tally
from steptrace.algorithms.trees._splits import Split
from steptrace.inputs.dataset import Dataset, Row
from steptrace.maths.number import ZERO, Number, ratio
from steptrace.maths.words import listed, rows_word


@dataclass(eq=False, slots=True)
class Place:
    """A node as it is before anything is decided there. Nodes are numbered from 1, in the order that they grow."""

    number: int
    depth: int
    tally: Tally
    answers: tuple[str | Number, ...]
    parent: Place | None
    split: Split | None
    """The parent's split."""
    branch: int

    @property
    def where(self) -> str:
        conditions, place = [], self
        while place.parent and place.split:
            conditions.append(place.split.condition(place.branch))
            place = place.parent
        if len(conditions) > 4:
            return f"the {rows_word()} that come, after {len(conditions) - 1} other tests, to {conditions[0]}"
        return f"the {rows_word()} with {listed(reversed(conditions))}" if conditions else f"all the {rows_word()}"

    @property
    def called(self) -> str:
        return self.split.condition(self.branch) if self.split else "the root"


@dataclass(eq=False, slots=True)
class Node:
    place: Place
    split: Split | None = None
    children: tuple[Node, ...] = ()


@dataclass(frozen=True, eq=False)
class Tree:
    root: Node
    data: Dataset
    criterion: Criterion
    cut: frozenset[Node] = frozenset()
    """Nodes that pruning has made leaves."""

    def below(self, node: Node) -> tuple[Node, ...]:
        return () if node in self.cut else node.children

    def nodes(self, top: Node | None = None) -> Iterator[Node]:
        waiting = [top or self.root]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(self.below(node))

    def leaves(self, top: Node | None = None) -> list[Node]:
        return [node for node in self.nodes(top) if not self.below(node)]

    def value_for(self, split: Split, row: Row) -> Number | str | None:
        return next(
            value for column, value in zip(self.data.features, row, strict=True) if column.name == split.feature
        )

    def path(self, row: Row) -> list[Node]:
        """It ends early at a test whose value the row lacks, or that no branch takes."""
        path = [self.root]
        while (split := path[-1].split) and path[-1] not in self.cut:
            value = self.value_for(split, row)
            if value is None or (branch := split.branch_of(value)) is None:
                break
            path.append(path[-1].children[branch])
        return path

    def predict(self, row: Row) -> str | Number:
        return self.path(row)[-1].place.answers[0]

    def score(self, row: Row, label: str) -> Number:
        tally = next(node.place.tally for node in reversed(self.path(row)) if any(node.place.tally))
        classes = self.criterion.classes
        return ratio(tally[classes.index(label)], sum(tally)) if label in classes else ZERO
