"""The cosine of the angle between two lists of numbers."""

import cmath
import math

from steptrace.algorithms.common.distance import cosine_similarity, squared_distance
from steptrace.algorithms.preparation._pictures import WORKED
from steptrace.algorithms.preparation.distance.problem import Pair, Result
from steptrace.algorithms.preparation.distance.terms import plane, term_table
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, dot, sqrt, total
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term, terms
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks


@formula
def dissimilarity(similarity: V) -> V:
    return 1 - similarity


def from_sine(squared_sine: V, cosine: V) -> V:
    """1 − cos θ, without the subtraction that would leave only rounding error of a tiny angle."""
    return squared_sine / (1 + cosine)


def _squared_sine(x: Vector, y: Vector) -> Number:
    """The squared share of y that lies across x."""
    along = dot(x, y) / dot(x, x)
    return squared_distance(y, [along * a for a in x]) / dot(y, y)


def by_angle(problem: Pair) -> Steps[Result]:
    x, y = problem.vectors()
    product, squares = dot(x, y), (dot(x, x), dot(y, y))
    yield DotProduct(product, x, y)
    lengths = Lengths(sqrt(squares[0]), sqrt(squares[1]), squares, x, y)
    yield lengths
    if not all(squares):
        return Result(None, None)
    similarity = cosine_similarity(x, y)
    distance, squared_sine = dissimilarity(similarity), None
    if not similarity.exact and similarity > 1 - 1e-9:
        squared_sine = _squared_sine(x, y)
        distance = from_sine(squared_sine, similarity)
    yield Cosine(similarity, distance, product, lengths, squared_sine)
    return Result(distance, similarity)


class DotProduct(Step):
    kind = "dot-product"
    product: Number
    x: Context[Vector]
    y: Context[Vector]

    def title(self) -> str:
        return "Find the dot product"

    def text(self) -> str:
        shared = sum(bool(a and b) for a, b in zip(self.x, self.y, strict=True))
        return sentences(
            "Multiply position by position and add. The sum grows where x and y are large together, and here it is"
            f" {self.product}.",
            shared < len(self.x)
            and f"A 0 on either side gives nothing, which leaves {plural(shared, 'position')} of the {len(self.x)}.",
        )

    def working(self) -> Working:
        working = dot(terms(self.x), terms(self.y)) if len(self.x) <= WORKED else term(self.product)
        yield calc("dot", "x·y", working, self.product, expand=True)

    def frames(self) -> Frames:
        products = [a * b for a, b in zip(self.x, self.y, strict=True)]
        yield term_table(
            "products",
            {"x": self.x, "y": self.y, "xy": products, "x²": [a**2 for a in self.x], "y²": [b**2 for b in self.y]},
        )


class Lengths(Step):
    kind = "find-lengths"
    x_length: Number
    y_length: Number
    squares: Context[tuple[Number, Number]]
    x: Context[Vector]
    y: Context[Vector]

    def title(self) -> str:
        return "Find the two lengths"

    def text(self) -> str:
        zeros = [name for name, square in zip("xy", self.squares, strict=True) if not square]
        return sentences(
            "A long vector has a large dot product whichever way it points, so the lengths have to be divided out.",
            (
                f"But there are only zeros in {listed(zeros)}, and so no direction: the cosine would be 0/0, and is"
                " undefined."
                if zeros
                else f"They are {self.x_length} and {self.y_length}."
            ),
        )

    def working(self) -> Working:
        for name, vector, square, length in zip(
            "xy", (self.x, self.y), self.squares, (self.x_length, self.y_length), strict=True
        ):
            inside = total([a**2 for a in terms(vector)]) if len(vector) <= WORKED else term(square)
            yield calc(("length", name), f"‖{name}‖", sqrt(inside), length)


def _arc(x: Vector, y: Vector) -> list[marks.Mark]:
    """Marks the angle between two arrows in the plane. A much shorter one is continued, so that the angle shows."""
    start, end = complex(x[0].f, x[1].f), complex(y[0].f, y[1].f)
    short, long = sorted((start, end), key=abs)
    reach = short if 3 * abs(short) >= abs(long) else cmath.rect(abs(long), cmath.phase(short))
    guide = [marks.line("continued", (0, 0), (reach.real, reach.imag), dashed=True, role="muted")] * (reach != short)
    turn, radius = cmath.phase(end / start), 0.45 * abs(reach)
    points = [cmath.rect(radius, cmath.phase(start) + turn * step / 12) for step in range(13)]
    arc = marks.curve("arc", [each.real for each in points], [each.imag for each in points])
    return [*guide, arc, marks.label("arc:text", (points[6].real, points[6].imag), "θ")]


class Cosine(Step):
    kind = "cosine"
    similarity: Number
    distance: Number
    product: Context[Number]
    lengths: Context[Lengths]
    squared_sine: Context[Number | None]
    """Given where the angle is too small for a rounded cosine to show."""

    def title(self) -> str:
        return "Divide, and take the result from 1"

    def text(self) -> str:
        angle = math.degrees(math.acos(max(-1, min(1, self.similarity.f))))
        if not self.distance:
            meaning = "they point the same way, whatever their lengths"
        elif angle < 0.1:
            meaning = "they point almost the same way"
        elif not self.similarity:
            meaning = "they are at right angles"
        elif self.similarity.rational and self.similarity == -1:
            meaning = "they point in opposite directions"
        else:
            meaning = f"they are about {angle:.1f}° apart"
        return (
            f"What is left is the cosine of the angle between x and y: {meaning}. That is a similarity, highest when"
            " they agree, so take it from 1 to get a distance."
        )

    def working(self) -> Working:
        lengths = named("‖x‖", self.lengths.x_length, "length/x") * named("‖y‖", self.lengths.y_length, "length/y")
        yield calc("similarity", "cos θ", named("x·y", self.product, "dot") / lengths, self.similarity, formula=True)
        cosine = named("cos θ", self.similarity, "similarity")
        working = (
            dissimilarity(cosine) if self.squared_sine is None else from_sine(named("sin²θ", self.squared_sine), cosine)
        )
        yield calc("distance", "d", working, self.distance, formula=True)

    def frames(self) -> Frames:
        x, y = self.lengths.x, self.lengths.y
        if len(x) == 2:
            arrows = [marks.arrow("to-x", (0, 0), x), marks.arrow("to-y", (0, 0), y), *_arc(x, y)]
            yield plane(
                x, y, f"Arrows from the origin to x and y, at an angle whose cosine is {self.similarity:~}.", arrows
            )
