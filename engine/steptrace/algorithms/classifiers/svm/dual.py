"""The dual problem of an SVM, solved by an active-set method in whole numbers or in floats.

Each multiplier is 0, held at C, or free. The free rows lie on the edges of the margin and are affinely independent, so
their equations have one solution. A row that breaks its condition moves off its bound until it meets the margin or some
multiplier meets a bound. If nothing ever stops it, no boundary separates the classes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from steptrace.algorithms.classifiers.svm.space import Space
from steptrace.algorithms.common.effort import spend
from steptrace.maths.functions import Array

BUDGET = 1.5e9
"""The work that one search may do, in rough nanoseconds. It is counted, not timed, so that runs repeat."""
_COMPARED = 12


class TooHardError(ArithmeticError):
    """The search ran out of work, or out of digits."""


@dataclass(frozen=True)
class Overlap:
    """Weights on rows of both classes whose two weighted means are one point."""

    weights: dict[int, Any]


class Search:
    """Starts from a guess at the free and the held rows. Any guess will do: a good one only saves work."""

    def __init__(
        self, space: Space, free: Sequence[int] = (), held: Sequence[int] = (), budget: float = BUDGET
    ) -> None:
        self.space, self.budget, self.free = space, budget, list(free)
        self.held = np.zeros(len(space.signs), dtype=bool)
        self.held[list(held)] = True
        left, right = space.left, space.left if space.right is None else space.right
        self.size = (
            float(np.abs(left).max() * (1 if space.right is None else np.abs(right).max() * left.shape[1]))
            if not space.exact
            else 0.0
        )
        self.digits = 1 + (int(space.block([0], [0])[0, 0]).bit_length() / 100 if space.exact else 0)
        self._spend(len(held) if space.lift else 1)
        self.pull = space.scores(list(held), 1) if len(held) else 0 * space.y
        """The scores that the held rows give, for each unit of C."""
        self.alphas: list[Any] = []
        self.b: Any = 0
        self.excess, self.unit, self.blur = space.y, 1, 0.0
        """Each row's y·f(x) − 1, times `unit`; within `blur` of 0 counts as 0."""

    def _spend(self, columns: int) -> None:
        space, free = self.space, len(self.free)
        width = 1 if space.right is None else space.left.shape[1]
        products = len(space.signs) * (8 + (columns * width if space.lift or space.right is None else width))
        work = 1e5 + (
            100 * self.digits * (products + free**3 * (2 + free * self.digits / 8))
            if space.exact
            else 2 * products + 15 * free**2 + free**3 / 20
        )
        self.budget -= work
        spend(work / 1800)
        if self.budget < 0:
            raise TooHardError

    def _hold(self, row: int, held: bool) -> None:
        if self.held[row] != held:
            self.held[row] = held
            self.pull = self.pull + self.space.scores([row], 1 if held else -1)

    def _frame(self) -> Array:
        """Sets the matrix of the free rows' equations, and gives their signs."""
        self._spend(len(self.free))
        space, free = self.space, self.free
        y = space.y[free]
        self.matrix = np.zeros((len(free) + 1,) * 2, dtype=y.dtype)
        self.matrix[0, 1:] = self.matrix[1:, 0] = y
        self.matrix[1:, 1:] = space.block(free, free) * y * y[:, None]
        return y

    def _aim(self) -> list[Any]:
        """The multipliers that put every free row on its edge. It also sets b."""
        space, free, c, y = self.space, self.free, self.space.c or 0, self._frame()
        right = (
            [-c * int(space.y[self.held].sum()), *(1 - c * pull for pull in (y * self.pull[free]).tolist())]
            if c
            else [0] + [1] * len(free)
        )
        self.b, *alphas = space.solve(self.matrix, right)
        return alphas

    def _begin(self) -> None:
        """Drops from the guess whatever falls outside its bounds."""
        c = self.space.c
        while self.free:
            try:
                self.alphas = self._aim()
            except np.linalg.LinAlgError:
                break
            noise = 0 if self.space.exact else 1e-12 * max(map(abs, self.alphas))
            out = {row: a for row, a in zip(self.free, self.alphas, strict=True) if a < -noise or (c and a > c + noise)}
            if not out:
                return
            for row, alpha in out.items():
                self._hold(row, alpha > 0)
            self.free = [row for row in self.free if row not in out]
        surplus = int(self.space.y[self.held].sum())
        for row in [*np.flatnonzero(self.held & (self.space.y * surplus > 0))[: abs(surplus)].tolist(), 0]:
            self._hold(row, False)
        self.free = [0]
        self.alphas = self._aim()

    def _first_stop(self, moves: Sequence[Any]) -> tuple[Any, int, int] | None:
        """How far the free multipliers can go along `moves`, and the row and place of the first to meet a bound."""
        c, noise = self.space.c, 0 if self.space.exact else 1e-11 * max(map(abs, moves))
        stops = [
            (max((c - alpha if move > 0 else -alpha) / move, 0), row, place)
            for place, (row, alpha, move) in enumerate(zip(self.free, self.alphas, moves, strict=True))
            if move < -noise or (c and move > noise)
        ]
        return min(stops, default=None)

    def _advance(self, moves: Sequence[Any], length: Any, stopped: int | None) -> None:
        self.alphas = [alpha + length * move for alpha, move in zip(self.alphas, moves, strict=True)]
        if stopped is not None:
            self._hold(self.free.pop(stopped), moves[stopped] > 0)
            del self.alphas[stopped]

    def _settle(self) -> None:
        while True:
            aim = self._aim()
            moves = [new - old for new, old in zip(aim, self.alphas, strict=True)]
            stop = self._first_stop(moves) if len(aim) > 1 else None
            if stop is None or stop[0] >= 1:
                self.alphas = aim
                return
            self._advance(moves, stop[0], stop[2])

    def measure(self) -> None:
        space = self.space
        (c, b, *alphas), self.unit = space.whole([space.c or 0, self.b, *self.alphas])
        scores = space.scores(self.free, alphas) + b
        self.excess = space.y * (scores + c * self.pull if c else scores) - self.unit
        if not space.exact:
            self.blur = 1e-10 + 1e-15 * self.size * (sum(alphas) + c * int(self.held.sum()))
            if not self.blur < 1e-4:
                raise TooHardError

    def run(self) -> Overlap | None:
        space, stalled = self.space, False
        self._begin()
        while True:
            self.measure()
            faults = np.where(self.held, self.excess, -self.excess)
            faults[self.free] = 0
            # After a move of no length, taking the first fault and not the worst prevents a cycle (Bland's rule).
            row = int((faults > self.blur).argmax() if stalled else faults.argmax())
            if not faults[row] > self.blur:
                return None
            way, sign = -1 if self.held[row] else 1, space.signs[row]
            *column, own = (space.block([*self.free, row], [row])[:, 0] * space.y[[*self.free, row]] * sign).tolist()
            shift, *moves = space.solve(self.matrix, [-way * each for each in (sign, *column)])
            curve = own + way * (sign * shift + sum(a * b for a, b in zip(column, moves, strict=True)))
            flat = curve <= (0 if space.exact else 1e-15 * self.size * (1 + sum(map(abs, moves))) ** 2)
            self.alphas.append(space.c if self.held[row] else 0)
            self.free.append(row)
            self._hold(row, False)
            moves.append(space.over(way, 1))
            stop = self._first_stop(moves)
            length = None if flat else space.over(faults[row], self.unit) / curve
            if stop is not None and (length is None or stop[0] < length):
                self._advance(moves, stop[0], stop[2])
                stalled = not stop[0]
            elif length is None:
                return Overlap(
                    {
                        each: move
                        for each, move in zip(self.free, moves, strict=True)
                        if move > (0 if space.exact else 1e-9)
                    }
                )
            else:
                self._advance(moves, length, None)
                stalled = False
                if space.exact:  # Every free row is now on its edge, and there is no rounding to clear away.
                    self.b += length * shift
                    self._frame()
                    continue
            self._settle()

    def release(self) -> None:
        """Once solved: leaves as free only the multipliers strictly between their bounds, in the order of the rows."""
        c, noise = self.space.c, 0 if self.space.exact else 1e-10 * max(self.alphas)
        if c and not self.space.exact and self.held.any():
            noise = 1e-10 * c
        inside = {}
        for row, alpha in sorted(zip(self.free, self.alphas, strict=True)):
            if c and alpha >= c - noise:
                self._hold(row, True)
            elif alpha > noise:
                inside[row] = alpha
        self.free, self.alphas = list(inside), list(inside.values())

    def centre_bias(self) -> tuple[tuple[int, Any], tuple[int, Any]]:
        """With no free row, b has a range. Moves b to its middle, and gives each end with the row that sets it."""
        space = self.space
        room, below = -space.y * self.excess, (space.y > 0) != self.held
        lower, upper = np.flatnonzero(below), np.flatnonzero(~below)
        rows = int(lower[room[lower].argmax()]), int(upper[room[upper].argmin()])
        low, high = (self.b + space.over(room[row], self.unit) for row in rows)
        self.b = (low + high) / 2
        self.excess = self.excess * 2 + space.y * (room.item(rows[0]) + room.item(rows[1]))
        self.unit, self.blur = 2 * self.unit, 2 * self.blur
        return (rows[0], low), (rows[1], high)

    def unique(self, edge: Sequence[int]) -> bool | None:
        """Whether no other multipliers give this boundary; None if too many rows lie on the edges to be sure.

        Others exist if some rows on the edges can leave their bounds while the free rows make up the difference. With
        the span of the free rows taken out, that asks whether a boundary can part those rows from the origin.
        """
        space, free = self.space, self.free
        bound = sorted(set(edge) - set(free))
        rows = [row for held in (False, True) for row in [r for r in bound if self.held[r] == held][:_COMPARED]]
        if not rows:
            return True
        rest = space.block(rows, rows) + 1
        if free:
            cross, base = space.block(rows, free) + 1, space.block(free, free) + 1
            rest = rest - cross @ np.array([space.solve(base, each) for each in cross.tolist()], dtype=rest.dtype).T
        ways = np.where(self.held[rows], -space.y[rows], space.y[rows])
        entries = space.whole((rest * ways * ways[:, None]).ravel().tolist())[0]
        gram = np.zeros((len(rows) + 1,) * 2, dtype=rest.dtype)
        gram[1:, 1:] = np.array(entries, dtype=rest.dtype).reshape(rest.shape)
        if not space.exact:
            gram[np.abs(gram) < 1e-9 * (1 + self.size)] = 0
        try:
            if Search(Space([-1] + [1] * len(rows), None, gram), budget=BUDGET / 10).run():
                return False
        except TooHardError, np.linalg.LinAlgError:
            return None
        return True if len(rows) == len(bound) else None
