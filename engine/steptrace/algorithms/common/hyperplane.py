"""The line or plane w·x + b = 0, and its margin."""

from collections.abc import Sequence

from steptrace.maths.formula import formula
from steptrace.maths.functions import V, at_least, dot, sqrt, total
from steptrace.maths.names import Name
from steptrace.maths.number import ZERO, Number
from steptrace.maths.terms import Term, combination, relation, unknown
from steptrace.trace.views import marks
from steptrace.trace.views.marks import Mark


@formula
def linear_score(w: Sequence[V], x: Sequence[V], b: V) -> V:
    return dot(w, x) + b


@formula
def norm(w: Sequence[V]) -> V:
    return sqrt(total([weight**2 for weight in w]))


@formula
def margin_width(length: V) -> V:
    return 2 / length


@formula
def hinge(margin: V) -> V:
    return at_least(ZERO, 1 - margin)


def place_of(margin: Number) -> str:
    """Where a row lies, from its y(w·x + b)."""
    if margin >= 1:
        return "on an edge" if margin == 1 else "beyond the margin"
    return "inside the margin" if margin > 0 else "on the wrong side" if margin else "on the boundary"


def equation(w: Sequence[Number], b: Number, features: Sequence[str | Name], level: int = 0) -> Term:
    """w·x + b = level, as algebra is written."""
    unknowns = [unknown(name if isinstance(name, Name) else Name("{}", name)) for name in features]
    return relation(combination([*zip(w, unknowns, strict=True), (b, None)]), "=", level)


def across(w: Sequence[Number], b: Number, near: Sequence[float], width: Number) -> list[Mark]:
    """An arrow from one edge of the margin to the other, on the perpendicular through `near`."""
    (p, q), (x, y) = (*(weight.f for weight in w), 0.0)[:2], (*near, 0.0)[:2]
    moves = [(level - b.f - p * x - q * y) / (p * p + q * q) for level in (-1, 1)]
    start, end = ((x + p * move, y + q * move) for move in moves)
    return [marks.arrow("margin", start, end, role="current"), marks.label("margin:label", end, f"margin {width}")]


def street(w: Sequence[Number], b: Number, id: str = "boundary") -> list[Mark]:
    """The boundary and the two edges of its margin. With one weight, they stand upright."""
    w = (*w, ZERO)[:2]
    return [
        marks.boundary(id, w, b, "0"),
        marks.boundary(f"{id}:+1", w, b - 1, "+1", dashed=True),
        marks.boundary(f"{id}:-1", w, b + 1, "−1", dashed=True),
    ]
