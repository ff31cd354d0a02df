"""Distances between two lists of numbers."""

import math

from steptrace.algorithms.common.distance import Metric, cosine_similarity
from steptrace.algorithms.preparation._sample import WORKED
from steptrace.algorithms.preparation.distance.problem import Pair, Result
from steptrace.algorithms.preparation.distance.terms import plane, term_bars, term_table
from steptrace.errors import InputError
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, dot, sqrt, total
from steptrace.maths.linear import Vector
from steptrace.maths.number import ONE, Number
from steptrace.maths.terms import named, term, terms
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks


def by_differences(problem: Pair) -> Steps[Result]:
    (x, y), metric = problem.vectors(), Metric(problem.metric, problem.p)
    if metric.name == "minkowski" and not 0.1 <= metric.p.f <= 100:
        raise InputError(f"p is {metric.p}, but must lie between 0.1 and 100. Its limit is the chebyshev metric", "p")
    yield Differences(x, y)
    key = metric.key(x, y)
    distance = metric.distance(key)
    if not distance.finite or (key.f < 1e-300 and x != y):
        raise InputError(
            "the powers of these differences are too large or too small to hold: use a p nearer to 1, or scale the"
            " numbers",
            "p",
        )
    yield CombineTerms(key, metric, x, y)
    if metric.rooted:
        yield TakeRoot(distance, key, metric, x, y)
    return Result(distance, None)


@formula
def dissimilarity(similarity: V) -> V:
    return 1 - similarity


def by_angle(problem: Pair) -> Steps[Result]:
    x, y = problem.vectors()
    product, squares = dot(x, y), (dot(x, x), dot(y, y))
    yield DotProduct(product, x, y)
    lengths = Lengths(sqrt(squares[0]), sqrt(squares[1]), squares, x, y)
    yield lengths
    if not all(squares):
        return Result(None, None)
    similarity = cosine_similarity(x, y)
    distance = dissimilarity(similarity)
    yield Cosine(similarity, distance, product, lengths)
    return Result(distance, similarity)


class Differences(Step):
    kind = "find-differences"
    x: Context[Vector]
    y: Context[Vector]

    def title(self) -> str:
        return "Subtract, position by position"

    def text(self) -> str:
        gaps = [a - b for a, b in zip(self.x, self.y, strict=True)]
        return sentences(
            "The distance is built from how far apart x and y are in each feature.",
            "Here they agree everywhere." if not any(gaps) else f"The widest gap is {max(map(abs, gaps))}.",
            min(gaps) < 0 < max(gaps)
            and "The differences have both signs, so simply adding them would let them cancel.",
        )

    def frames(self) -> Frames:
        yield term_table(
            "differences", {"x": self.x, "y": self.y, "x − y": [a - b for a, b in zip(self.x, self.y, strict=True)]}
        )


class CombineTerms(Step):
    kind = "combine-terms"
    total: Number
    metric: Context[Metric]
    x: Context[Vector]
    y: Context[Vector]

    @property
    def parts(self) -> list[Number]:
        return [self.metric.key([a], [b]) for a, b in zip(self.x, self.y, strict=True)]

    def title(self) -> str:
        return {"manhattan": "Add the sizes", "chebyshev": "Take the largest", "minkowski": "Add the powers"}.get(
            self.metric.name, "Add the squares"
        )

    def text(self) -> str:
        parts, name = self.parts, self.metric.name
        top = parts.index(max(parts))
        how = {
            "manhattan": "Drop the signs and add, as if walking along a grid of streets, one feature at a time",
            "chebyshev": "Drop the signs and keep only the largest, as if all the features could change at once",
            "minkowski": (
                f"Drop the signs, raise each to the power p = {self.metric.p}, and add. The larger p is, the more the"
                " widest gap decides"
            ),
        }.get(name, "Squaring removes the signs, and makes a wide gap count for more than several narrow ones")
        swamps = name != "chebyshev" and len(parts) > 1 and self.total and 0.9 < parts[top] / self.total < 1
        return sentences(
            f"{how}. That gives {self.total}.",
            bool(swamps)
            and f"Position {top + 1} supplies {parts[top] / self.total:%} of it. If that is only because of its units,"
            " scale the features first.",
            name == "minkowski"
            and self.metric.p < 1
            and "With p below 1 a detour can be shorter than the direct way, so this is not a true metric.",
        )

    def working(self) -> Working:
        key, label, metric = "total" if self.metric.rooted else "distance", self.metric.symbol, self.metric
        if len(self.x) <= WORKED:
            yield calc(key, label, metric.working(self.x, self.y), self.total, expand=True)
        else:
            name = "the largest term" if metric.name == "chebyshev" else f"the sum of {len(self.x)} terms"
            yield calc(key, label, named(name, self.total), self.total, formula=True)

    def frames(self) -> Frames:
        x, y = self.x, self.y
        if len(x) != 2:
            yield term_bars("term", self.parts)
            return
        corner, across, up = (y[0], x[1]), abs(x[0] - y[0]), abs(x[1] - y[1])
        direct = self.metric.name not in ("manhattan", "chebyshev")
        drawn = [
            marks.line("across", x, corner, dashed=direct),
            marks.line("up", corner, y, dashed=direct),
            marks.label("across:text", ((x[0] + y[0]) / 2, x[1]), str(across)),
            marks.label("up:text", (y[0], (x[1] + y[1]) / 2), str(up)),
        ]
        yield plane(
            x,
            y,
            f"From x to y is {across} along one axis and {up} along the other.",
            drawn + [marks.line("direct", x, y)] * direct,
        )


class TakeRoot(Step):
    kind = "take-root"
    distance: Number
    total: Context[Number]
    metric: Context[Metric]
    x: Context[Vector]
    y: Context[Vector]

    def title(self) -> str:
        return "Take the square root" if self.metric.name == "euclidean" else "Undo the power"

    def text(self) -> str:
        how = (
            "The square root returns to the original units, and by Pythagoras gives the length of the straight line"
            if self.metric.name == "euclidean"
            else f"Raising the sum to the power 1/p = {ONE / self.metric.p} returns to the original units"
        )
        least, most = (Metric(name).key(self.x, self.y) for name in ("chebyshev", "manhattan"))
        return sentences(
            f"{how}: d {self.distance:=}.",
            least < self.distance < most
            and f"As a check, it lies between the widest single gap, {least}, and the sum of the gaps, {most}.",
        )

    def working(self) -> Working:
        yield calc("distance", "d", self.metric.distance(named(self.metric.symbol, self.total, "total")), self.distance)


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


class Cosine(Step):
    kind = "cosine"
    similarity: Number
    distance: Number
    product: Context[Number]
    lengths: Context[Lengths]

    def title(self) -> str:
        return "Divide, and take the result from 1"

    def text(self) -> str:
        angle = math.degrees(math.acos(max(-1, min(1, self.similarity.f))))
        if abs(self.similarity) == 1:
            meaning = (
                "they point the same way, so the distance is 0 whatever their lengths"
                if self.similarity > 0
                else "they point in opposite directions"
            )
        else:
            meaning = f"they are about {angle:.1f}° apart" if self.similarity else "they are at right angles"
        return (
            f"What is left is the cosine of the angle between x and y: {meaning}. That is a similarity, highest when"
            " they agree, so take it from 1 to get a distance."
        )

    def working(self) -> Working:
        lengths = named("‖x‖", self.lengths.x_length, "length/x") * named("‖y‖", self.lengths.y_length, "length/y")
        yield calc("similarity", "cos θ", named("x·y", self.product, "dot") / lengths, self.similarity, formula=True)
        yield calc(
            "distance", "d", dissimilarity(named("cos θ", self.similarity, "similarity")), self.distance, formula=True
        )

    def frames(self) -> Frames:
        x, y = self.lengths.x, self.lengths.y
        if len(x) == 2:
            arrows = [marks.arrow("to-x", (0, 0), x), marks.arrow("to-y", (0, 0), y)]
            yield plane(
                x, y, f"Arrows from the origin to x and y, at an angle whose cosine is {self.similarity:~}.", arrows
            )
