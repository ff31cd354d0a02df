"""Distances between two lists of numbers."""

from steptrace.algorithms.common.distance import Metric
from steptrace.algorithms.preparation._pictures import WORKED
from steptrace.algorithms.preparation.distance.problem import Pair, Result
from steptrace.algorithms.preparation.distance.terms import plane, term_bars, term_table
from steptrace.errors import InputError
from steptrace.maths.calculation import calc
from steptrace.maths.linear import Vector
from steptrace.maths.number import ONE, Number
from steptrace.maths.terms import named
from steptrace.maths.words import sentences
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
        }.get(
            name, "Squaring removes the signs, and makes one wide gap count for more than narrow ones of the same total"
        )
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
