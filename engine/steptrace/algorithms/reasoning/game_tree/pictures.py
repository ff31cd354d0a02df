"""The tree, with what is known of each position at any moment."""

from functools import cached_property
from typing import Literal, NamedTuple

from steptrace.algorithms.reasoning.game_tree.problem import Position
from steptrace.maths.number import Number
from steptrace.trace.step import Frames
from steptrace.trace.views import layouts
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.picture import Json

Sign = Literal["=", "≤", "≥"]
_WIDEST, _MOST = 32, 70


class Window(NamedTuple):
    """α and β, with the positions that set them."""

    alpha: Number
    beta: Number
    alpha_from: Position | None = None
    beta_from: Position | None = None

    def __str__(self) -> str:
        return f"α = {self.alpha}, β = {self.beta}"


def _id(position: Position) -> str:
    return position.name.replace(" ", ":")


def _edge_id(position: Position) -> str:
    return f"to:{_id(position)}"


class Scene:
    """Keeps a log of changes. A step holds the length that the log had in its time."""

    def __init__(self, root: Position, pruning: bool) -> None:
        self.root, self.pruning = root, pruning
        levels = [[root], root.children[:_WIDEST]]
        while (
            (below := [child for each in levels[-1] for child in each.children])
            and len(below) <= _WIDEST
            and sum(map(len, levels)) + len(below) <= _MOST
        ):
            levels.append(below)
        self.drawn = dict.fromkeys(each for level in levels for each in level)
        self._log: list[tuple[Position, tuple[Sign, Number] | None, Window | None]] = []
        self._cuts: list[tuple[int, range, int]] = []

    def note(self, position: Position, known: tuple[Sign, Number] | None = None, window: Window | None = None) -> int:
        if position in self.drawn:
            self._log.append((position, known, window))
        return len(self._log)

    def cut(self, position: Position, leaves: range) -> int:
        time = self.note(position)
        if position in self.drawn:
            self._cuts.append((time, leaves, position.depth))
        return time

    @cached_property
    def _diagram(self) -> Diagram:
        nodes = [
            (
                node(_id(each), each.name, "up" if each.maximises else "down", group=each.player)
                if each.children
                else node(_id(each), str(each.worth), "box", note=f"#{each.leaves.start}")
            )
            for each in self.drawn
        ]
        edges = [
            edge(_edge_id(child), _id(each), _id(child))
            for each in self.drawn
            for child in each.children
            if child in self.drawn
        ]
        whole = all(child in self.drawn for each in self.drawn for child in each.children)
        said = (
            f"A game tree. MAX moves at triangles that point up, and MIN at those that point down. {self.root.player}"
            " is at the root."
        )
        return Diagram(
            "tree",
            "The game tree" if whole else "The top of the game tree",
            said,
            nodes,
            edges,
            layouts.tree,
            ("MAX", "MIN"),
        )

    def frames(self, said: str, time: int, at: Position | None = None, line: tuple[Position, ...] = ()) -> Frames:
        if at and at not in self.drawn:
            return
        changes: dict[str, Json] = {}
        for position, known, window in self._log[:time]:
            if known:
                changes.setdefault(_id(position), {})["label"] = f"{position.name}{known[0]}{known[1]}"
            if window and self.pruning:
                changes.setdefault(_id(position), {})["note"] = f"α={window.alpha} β={window.beta}"
        cuts = [(leaves, depth) for when, leaves, depth in self._cuts if when <= time]
        pruned = [
            each
            for each in self.drawn
            if any(each.leaves.start in leaves and each.depth > depth for leaves, depth in cuts)
        ]
        yield self._diagram.frame(
            said,
            current=[_id(at), *[_edge_id(at)] * bool(at.depth)] if at else (),
            chosen=[id for each in line if each in self.drawn for id in (_id(each), _edge_id(each))],
            rejected=[id for each in pruned for id in (_id(each), _edge_id(each))],
            set=changes,
        )
