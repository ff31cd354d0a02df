"""The exact minimum. Once the signs of the coefficients are known it solves linear equations, so search over signs."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from steptrace.algorithms.regression._design import NIL, Design, Line
from steptrace.maths.linear import SingularError


def sign(x: Fraction) -> int:
    return (x > 0) - (x < 0)


def settle(design: Design, start: Sequence[Fraction], threshold: Fraction, ridge: Mapping[int, Fraction]) -> Line:
    """Every move lowers the objective, so no pattern of signs comes back, and the search ends."""
    constant = [0] * design.intercept
    betas = list(start)
    signs = {j: sign(betas[j]) for j in design.slopes if betas[j]}
    while True:
        used = [*constant, *signs]
        try:
            line = design.solve(used, ridge, {j: threshold * way for j, way in signs.items()})
        except SingularError as error:
            heading = _level_direction(design, used[: error.column], used[error.column], signs)
        else:
            if all(line.betas[j] * way > 0 for j, way in signs.items()):
                pulls = {j: line.leftover(j) for j in design.slopes if j not in signs}
                strongest = max(pulls, key=lambda j: abs(pulls[j]), default=None)
                if strongest is None or abs(pulls[strongest]) <= threshold:
                    level = [j for j, pull in pulls.items() if abs(pull) == threshold and design.spread(j, j)]
                    if level and not ridge:
                        design.best([*used, *level])
                    return line
                betas, signs[strongest] = list(line.betas), sign(pulls[strongest])
                continue
            heading = [goal - beta for goal, beta in zip(line.betas, betas, strict=True)]
        # Go that way until a coefficient reaches 0, and let it leave.
        reach = {j: -betas[j] / heading[j] for j, way in signs.items() if heading[j] * way < 0}
        distance = min(reach.values(), default=NIL)
        betas = [beta + distance * step for beta, step in zip(betas, heading, strict=True)]
        signs = {j: way for j, way in signs.items() if betas[j] or heading[j] * way > 0}


def _level_direction(design: Design, earlier: list[int], j: int, signs: Mapping[int, int]) -> list[Fraction]:
    """Trades column j for the columns that it is made of: the fit stays the same, and Σ|β| does not grow."""
    heading = list(design.solve(earlier, onto=j).betas)
    heading[j] = Fraction(-1)
    growth = sum((heading[k] * way for k, way in signs.items()), NIL)
    turn = -sign(growth) if growth else signs[j]
    return [step * turn for step in heading]
