"""Gathers a generator's steps into a tree, folding long runs as it goes."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from steptrace import limits
from steptrace.maths.terms import Key
from steptrace.trace.flow import Close, OpenFold, OpenSection, Skipped, Steps
from steptrace.trace.step import Step

_MOST_NOTABLE = 6


@dataclass(slots=True)
class Node:
    step: Step
    key: Key | None = None
    children: list[Node] = field(default_factory=list)
    abridged: bool = False
    """Its substeps were left out to keep the trace within its budget."""


class _Section:
    def __init__(self, key: Key | None) -> None:
        self.key = key
        self.nodes: list[Node] = []

    def add(self, nodes: list[Node]) -> None:
        self.nodes += nodes

    def close(self, heading: Step | None) -> list[Node]:
        assert heading is not None
        return [Node(heading, self.key, self.nodes)]


class _Fold:
    """Holds only what it will show, so memory does not grow with the length of the run."""

    def __init__(self, rule: OpenFold) -> None:
        self.rule = rule
        self.nodes: list[Node] = []
        self.recent: deque[Node] = deque()
        self.notable = self.skipped = 0
        self.ends: list[Node] = []

    def add(self, nodes: list[Node]) -> None:
        for node in nodes:
            if len(self.nodes) < self.rule.first:
                self.nodes.append(node)
                continue
            self.recent.append(node)
            if len(self.recent) > self.rule.last:
                self._age(self.recent.popleft())

    def _age(self, node: Node) -> None:
        if self.notable < _MOST_NOTABLE and node.step.notable():
            self.notable += 1
            self._sum_up()
            self.nodes.append(node)
        else:
            self.skipped += 1
            self.ends[1:] = [node]

    def _sum_up(self) -> None:
        if self.skipped == 1:
            self.nodes += self.ends
        elif self.skipped:
            self.nodes.append(Node(self.rule.summary(Skipped(self.skipped, self.ends[0].step, self.ends[1].step))))
        self.skipped, self.ends = 0, []

    def close(self, heading: Step | None) -> list[Node]:
        self._sum_up()
        return [*self.nodes, *self.recent]


def _keep_to_budget(top: list[Node]) -> None:
    """Breadth first, so that what goes is the finest working of the latest sections."""
    left, waiting = limits.SHOWN_STEPS - len(top), deque(top)
    while waiting:
        node = waiting.popleft()
        if len(node.children) > max(left, 0):
            node.children, node.abridged = [], True
        left -= len(node.children)
        waiting += node.children


def collect(steps: Steps[Any]) -> tuple[list[Node], Any]:
    """The steps to show, and the result."""
    top = _Section(None)
    open_: list[_Section | _Fold] = [top]
    while True:
        try:
            event = next(steps)
        except StopIteration as end:
            _keep_to_budget(top.nodes)
            return top.nodes, end.value
        if isinstance(event, Step):
            open_[-1].add([Node(event)])
        elif isinstance(event, Close):
            closed = open_.pop().close(event.heading)
            open_[-1].add(closed)
        else:
            open_.append(_Section(event.key) if isinstance(event, OpenSection) else _Fold(event))


def flatten(steps: Steps[Any]) -> Iterator[Step]:
    """Every step, unfolded. A section's heading can depend on its result, so it follows its substeps."""
    for event in steps:
        if isinstance(event, Step):
            yield event
        elif isinstance(event, Close) and event.heading is not None:
            yield event.heading
