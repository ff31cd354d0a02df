"""The equations of the free multipliers, and their elimination."""

from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.classifiers.svm.pictures import Scene
from steptrace.inputs.column import FEW_ROWS
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import ONE, ZERO
from steptrace.maths.terms import Term, combination, relation, unknown

BY_HAND = 6
"""The most free multipliers whose equations are written out and solved by elimination."""


def _cancelled(line: Vector, pivot: Vector, place: int) -> Vector:
    if not line[place]:
        return line
    times = line[place] / pivot[place]
    return tuple([a - times * b if b else a for a, b in zip(line, pivot, strict=True)])


@dataclass(frozen=True, eq=False)
class System:
    """An equation for each free row and one for the balance. Its columns are the free α, b and the right side."""

    scene: Scene

    @cached_property
    def rows(self) -> list[int]:
        return list(self.scene.machine.free)

    @property
    def by_hand(self) -> bool:
        """Whether the elimination is worth following. A large table's long decimals teach nothing."""
        return len(self.rows) <= (BY_HAND if len(self.scene.plane.data) <= FEW_ROWS else 3)

    @cached_property
    def gram(self) -> Matrix:
        points, similarity = (
            [self.scene.point(row) for row in self.rows[:BY_HAND]],
            self.scene.machine.task.settings.similarity,
        )
        lower = [[similarity(x, z) for z in points[: i + 1]] for i, x in enumerate(points)]
        return tuple((*line, *(below[i] for below in lower[i + 1 :])) for i, line in enumerate(lower))

    @cached_property
    def unknowns(self) -> list[Term]:
        return [*(unknown(self.scene.alpha(row)) for row in self.rows), unknown("b")]

    @cached_property
    def lines(self) -> list[Vector]:
        machine, signs = self.scene.machine, self.scene.machine.task.signs
        ys = [ONE * signs[row] for row in self.rows]
        found = [
            (
                *(k * y for k, y in zip(line, ys, strict=True)),
                ONE,
                own - machine.held_score(row) if machine.held else own,
            )
            for row, own, line in zip(self.rows, ys, self.gram, strict=True)
        ]
        return [*found, (*ys, ZERO, (machine.c or ZERO) * -sum(signs[row] for row in machine.held))]

    def written(self, line: Vector) -> Term:
        return relation(combination(zip(line, self.unknowns, strict=False)), "=", line[-1])

    @cached_property
    def rounds(self) -> list[tuple[int, Vector, list[Vector]]]:
        """Gaussian elimination, b first: each unknown's place, the equation that removes it, and those left."""
        found, left = [], self.lines
        for place in range(len(self.rows), -1, -1):
            sizes = [abs(line[place].f) for line in left]
            tidy = self.scene.machine.exact and all(each.d for line in left for each in line)
            pivot = left[sizes.index(min(filter(None, sizes), default=0) if tidy else max(sizes))]
            if not pivot[place]:
                return []
            left = [_cancelled(line, pivot, place) for line in left if line is not pivot]
            found.append((place, pivot, left))
        return found
