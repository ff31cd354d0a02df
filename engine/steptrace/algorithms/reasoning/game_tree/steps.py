from typing import Self

from steptrace.algorithms.reasoning.game_tree.pictures import Scene, Sign, Window
from steptrace.algorithms.reasoning.game_tree.problem import Position
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, largest, smallest
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, relation, term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working

_WORTH = {"=": "", "≤": "at most ", "≥": "at least "}


@formula
def preferred(maximises: bool, values: list[V]) -> V:
    return (largest if maximises else smallest)(values)


def _leaves(leaves: range) -> str:
    if len(leaves) > 2:
        return f"leaves {leaves[0]} to {leaves[-1]}"
    return f"{agree(len(leaves), 'leaf', 'leaves')} {listed(leaves)}"


class Begin(Step):
    kind = "begin"
    leaves: int
    time: Context[int]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Start at the root, where {self.scene.root.player} moves"

    def text(self) -> str:
        root = self.scene.root
        return sentences(
            f"{root.player} has {plural(len(root.children), 'move')} at {root.name}. The leaves say what the game is"
            " worth to MAX, so MAX picks the largest value and MIN the smallest. Work depth first, from left to right,"
            " and pass the values up.",
            self.scene.pruning
            and "Carry two bounds along: α, the most that MAX can already be sure of on the way here, and β, the "
            "least that MIN can already hold MAX to. Nothing is known yet, so α = −∞ and β = ∞.",
        )

    def frames(self) -> Frames:
        return self.scene.frames("The tree, with no value yet passed up.", self.time, self.scene.root)


class Visit(Step):
    kind = "visit"
    position: str
    alpha: Number
    beta: Number
    value: Number
    bound: Sign
    child: Context[Position]
    window: Context[Window]
    time: Context[int]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Go down to {self.position}, where {self.child.player} moves"

    def text(self) -> str:
        child, name = self.child, self.position
        said = (
            f"{child.player} will pick the {'largest' if child.maximises else 'smallest'} of"
            f" {plural(len(child.children), 'value')} at {name}."
        )
        if not self.scene.pruning:
            return f"{said} That turns out to be {self.value}."
        limit, source = (self.beta, self.window.beta_from) if child.maximises else (self.alpha, self.window.alpha_from)
        other, past = ("MIN", "above") if child.maximises else ("MAX", "below")
        return sentences(
            f"{name} inherits α = {self.alpha} and β = {self.beta}.",
            said,
            (
                f"{other} can already get {limit} at {source.name}, so one value {past} that would be enough to rule"
                f" {name} out."
                if source
                else (
                    f"{other} has no alternative yet, so no move at {name} can be"
                    f" cut{'' if self.value.finite else ' short of an outright win'}."
                )
            ),
            f"{name} turns out to be worth {_WORTH[self.bound]}{self.value}.",
        )

    def frames(self) -> Frames:
        return self.scene.frames(f"The search is at {self.position}.", self.time, self.child)


class Update(Step):
    kind = "update"
    position: str
    move: int
    offered: Number
    best: Number
    alpha: Number
    beta: Number
    bound: Context[Sign]
    previous: Context[Number | None]
    before: Context[Window]
    parent: Context[Position]
    child: Context[Position]
    idle_cut: Context[bool]
    time: Context[int]
    scene: Context[Scene]

    def title(self) -> str:
        if self.child.children:
            return f"Pass {self.offered} up from {self.child.name} to {self.position}"
        return f"Read {self.child.name}: {self.offered}"

    def _bounds(self) -> str:
        symbol, verb, old, new = (
            ("α", "rises", self.before.alpha, self.alpha)
            if self.parent.maximises
            else ("β", "falls", self.before.beta, self.beta)
        )
        if new != old:
            return f"So {symbol} {verb} from {old} to {new}."
        source = self.before.alpha_from if self.parent.maximises else self.before.beta_from
        return f"{symbol} stays at {old}" + (
            f", which {self.parent.player} can get at {source.name}." if source and source is not self.parent else "."
        )

    def text(self) -> str:
        player, name = self.parent.player, self.position
        if self.previous is None:
            said = f"This is the first move at {name}, so {self.offered} is {player}'s best so far."
        elif self.best != self.previous:
            said = f"{player} prefers {self.offered} to {self.previous}, so this is the best move at {name} so far."
        elif self.offered == self.previous:
            said = f"It is no better than the {self.previous} that {player} has at {name}, so the earlier move stays."
        else:
            said = f"{player} would rather keep {self.previous} than take {self.offered}."
        return sentences(
            self.bound != "="
            and f"{self.child.name} was not searched in full, so {self.offered} is only a bound: it is worth "
            f"{_WORTH[self.bound]}that.",
            said,
            self.scene.pruning and self._bounds(),
            self.idle_cut and f"α has reached β, but {name} has no move left to cut.",
        )

    def working(self) -> Working:
        name, move = self.position, self.move
        offered = named("v", self.offered, ("value", self.child.name))
        if self.previous is not None:
            earlier = named("v", self.previous, ("best", name, move - 1))
            offered = preferred(self.parent.maximises, [earlier, offered])
        last = move == len(self.parent.children)
        yield calc(("value", name) if last else ("best", name, move), Name("v({})", name), offered, self.best)

    def frames(self) -> Frames:
        said = f"After {self.child.name}, the best at {self.position} is {self.best}"
        return self.scene.frames(
            said
            + f", with α = {self.alpha} and β = {self.beta}." * self.scene.pruning
            + "." * (not self.scene.pruning),
            self.time,
            self.child,
        )


class Cut(Step):
    kind = "cut"
    position: str
    alpha: Number
    beta: Number
    first_leaf: int
    last_leaf: int
    parent: Context[Position]
    window: Context[Window]
    strict: Context[bool]
    time: Context[int]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Prune {_leaves(range(self.first_leaf, self.last_leaf + 1))}"

    def text(self) -> str:
        name = self.position
        if self.parent.maximises:
            source, other = self.window.beta_from, "MIN"
            said = (
                f"MAX can get at least {self.alpha} at {name}, and its other moves could only raise that. But MIN can"
                f" already hold MAX to {self.beta}"
            )
        else:
            source, other = self.window.alpha_from, "MAX"
            said = (
                f"MIN can hold {name} to {self.beta} or less, and its other moves could only lower that. But MAX is"
                f" already sure of {self.alpha}"
            )
        if source is None:
            best = self.alpha if self.parent.maximises else self.beta
            return (
                f"{self.parent.player} can get {best} at {name}. Nothing can beat that, so the other moves are not"
                " needed."
            )
        return sentences(
            f"{said} by another move at {source.name}, so {other} has no reason to let the game come here. The cut is"
            f" safe: no value in the rest of {name} could change the choice at {source.name}.",
            self.alpha == self.beta and "The bounds are only equal, but a move that can at best tie is not needed.",
            self.parent.depth - source.depth > 1
            and f"This is a deep cut: the bound comes from {self.parent.depth - source.depth} levels up.",
        )

    def working(self) -> Working:
        label, sign = ("α > β", ">") if self.strict else ("α ≥ β", ">=")
        yield calc(("cut", self.position), label, relation(term(self.alpha), sign, self.beta))

    def frames(self) -> Frames:
        return self.scene.frames(f"The remaining moves of {self.position} are cut.", self.time, self.parent)


class MoreMoves(Step):
    kind = "more-moves"
    first: int
    last: int

    @classmethod
    def of(cls, skipped: Skipped) -> Self:
        return cls(skipped.first.child.move, skipped.last.child.move)

    def title(self) -> str:
        return f"Go on to move {self.last}"

    def text(self) -> str:
        return f"From move {self.first} on, each is searched in the same way, and the best value so far is kept."


class Choose(Step):
    kind = "choose-move"
    value: Number
    move: int
    pruned: int
    reported: Context[tuple[Number, ...]]
    strict: Context[bool]
    time: Context[int]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Choose move {self.move}"

    def _line(self) -> tuple[Position, ...]:
        line = [self.scene.root.children[self.move - 1]]
        while line[-1].children:
            line.append(next(child for child in line[-1].children if child.worth == line[-1].worth))
        return tuple(line)

    def text(self) -> str:
        root, line = self.scene.root, self._line()
        level = [
            child
            for child, value in zip(root.children, self.reported, strict=False)
            if value == self.value and child.move != self.move
        ]
        tied = [child.move for child in level if child.worth == self.value]
        false = [child for child in level if child.worth != self.value]
        count = len(root.leaves)
        if not self.scene.pruning:
            work = "Plain minimax read every leaf."
        elif self.pruned:
            work = (
                f"Pruning skipped {self.pruned:,} of the {count:,} leaves, and the answer is the same as plain minimax"
                " gives."
            )
        else:
            work = (
                f"Nothing could be pruned: α never {'passed' if self.strict else 'reached'} β while a move was left to"
                " skip."
            )
        return sentences(
            f"The root is worth {self.value}, and move {self.move} secures that. With best play on both sides the game"
            f" goes {' → '.join(each.name for each in (root, *line))}.",
            bool(tied) and f"{agree(len(tied), 'Move', 'Moves')} {listed(tied)} would do as well; the first is chosen.",
            bool(false)
            and f"Move {false[0].move} also reported {self.value}, but that was only a bound: it is really worth "
            f"{false[0].worth}, so it must not be chosen.",
            work,
        )

    def frames(self) -> Frames:
        line = self._line()
        return self.scene.frames(
            f"The line of best play ends at {line[-1].name}, worth {self.value}.", self.time, line=line
        )
