"""The best straight line, from a summary in place of the data."""

from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.common.residuals import mean_square, r_squared, r_squared_meaning, summed, tidied
from steptrace.algorithms.regression._one_feature import THROUGH_THE_MEANS, Spreads, effect, height, slope
from steptrace.algorithms.regression._summary import ABOUT_MEANS, ABOUT_ORIGIN, AVERAGED, SYMBOLS, Known, ReadSummary
from steptrace.algorithms.regression.linear_regression.problem import Problem, Result
from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset, numbers_in
from steptrace.maths.calculation import calc, statement, text_of
from steptrace.maths.functions import V
from steptrace.maths.number import ZERO, Number
from steptrace.maths.terms import Term, combination, named, unknown
from steptrace.maths.words import sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot

_ONLY_WITH_DATA = ("data", "degree", "interactions", "scale", "coefficients", "intercept", "loss", "features", "target")


def unexplained(yy: V, gradient: V, xy: V) -> V:
    return yy - gradient * xy


def line_from_summary(problem: Problem, known: Known) -> Steps[Result]:
    names, x = _spreads_of(problem, known), _query_of(problem)
    yield ReadSummary(known, names)
    xx, xy, yy = map(known.values.get, names)
    gradient = tidied(slope(Spreads(xx, xy, yy or ZERO)))
    level = tidied(height(known["mean_y"], gradient, known["mean_x"])) if problem.fit_intercept else ZERO
    line = Line(known, names, level, gradient)
    yield SummarySlope(gradient, line)
    if problem.fit_intercept:
        yield SummaryIntercept(level, line)
    sse = mse = r2 = prediction = None
    if yy is not None:
        left = tidied(unexplained(yy, known[names[1]] / known[names[0]], known[names[1]]))
        sse = None if names == AVERAGED else left
        mse = tidied(mean_square(sse, known["n"])) if sse is not None and known.has("n") else None
        r2 = tidied(r_squared(left, yy)) if yy and problem.fit_intercept else None
        yield SummaryJudge(sse, mse, r2, left, line)
    if x is not None:
        prediction = tidied(level + gradient * x)
        yield SummaryPredict(prediction, x, line)
    return Result(level, (gradient,), sse, sse, mse, r2, prediction, None, None)


def _spreads_of(problem: Problem, known: Known) -> tuple[str, str, str]:
    for name in problem.changed(_ONLY_WITH_DATA):
        raise InputError(f"{name} cannot go with a summary, which only fits a straight line to x and y", name)
    names = known.spreads if problem.fit_intercept else ABOUT_ORIGIN
    if problem.fit_intercept and not known.has("mean_x", "mean_y"):
        raise InputError("the intercept needs mean_x and mean_y, or else n, sum_x and sum_y", "summary")
    if not known.has(*names[:2]):
        raise InputError("a line through the origin needs sum_xx and sum_xy", "summary")
    if not known[names[0]]:
        raise InputError(f"{names[0]} is 0: x never varies, so every slope is equally good", "summary")
    if abs(known[names[1]].f) > 1e100 * known[names[0]].f:
        raise InputError("the slope is past the limit of 1e100", "summary")
    return names


def _query_of(problem: Problem) -> Number | None:
    if isinstance(problem.query, str):
        raise InputError('with a summary, query is a value of x, as in [5] or {"x": 5}', "query")
    bare = Dataset((), (Column("x", (), True),), None, False)
    return None if problem.query is None else numbers_in(bare.read_row(problem.query, "query"))[0]


@dataclass(frozen=True, eq=False)
class Line:
    known: Known
    spreads: tuple[str, str, str]
    intercept: Number
    slope: Number

    @property
    def equation(self) -> Term:
        return combination([(self.intercept, None), (self.slope, unknown("x"))])

    @property
    def beta(self) -> Term:
        return named("β₁", self.slope, ("beta", 1))

    @cached_property
    def centre(self) -> tuple[Number, Number]:
        """The point that the line must pass through."""
        return (ZERO, ZERO) if self.spreads == ABOUT_ORIGIN else (self.known["mean_x"], self.known["mean_y"])

    @cached_property
    def reach(self) -> float:
        """Two standard deviations of x, as nearly as the summary tells."""
        count = self.known["n"].f if self.spreads != AVERAGED and self.known.has("n") else 1
        return float(2 * (self.known[self.spreads[0]].f / count) ** 0.5)

    @cached_property
    def plot(self) -> Plot:
        x, y = self.centre
        ends = [x.f - self.reach, x.f + self.reach]
        drawn: list[Mark] = [
            marks.curve("fit", ends, [self.intercept.f + self.slope.f * end for end in ends]),
            marks.crosses("means", ["mean"], [x], [y]),
            marks.label("mean:label", self.centre, f"({x}, {y})"),
        ]
        return Plot("plot", "The line", f"The line, through a cross at ({x}, {y}).", Axis("x"), Axis("y"), drawn)


class SummarySlope(Step):
    kind = "summary-slope"
    slope: Number
    line: Context[Line]

    def title(self) -> str:
        return "Find the slope"

    def text(self) -> str:
        return sentences(
            "The line has to pass through the origin, so the slope is Σxy over Σx²."
            if self.line.spreads == ABOUT_ORIGIN
            else "The best slope is how much y varies with x, divided by how much x varies.",
            self.line.known.has("r", "sd_x", "sd_y")
            and "That comes to r times the standard deviation of y over that of x.",
            effect(self.slope, "x", "y"),
        )

    def working(self) -> Working:
        line, (xx, xy, yy) = self.line, self.line.spreads
        spreads = Spreads(line.known.term(xx), line.known.term(xy), named(SYMBOLS[yy], line.known.values.get(yy, ZERO)))
        yield calc(("beta", 1), "β₁", slope(spreads), self.slope, formula=True)
        if line.spreads == ABOUT_ORIGIN:
            yield statement("model", "ŷ", line.equation)

    def frames(self) -> Frames:
        if self.line.spreads == ABOUT_ORIGIN:
            yield self.line.plot.frame(self.line.plot.description, current=["fit"])


class SummaryIntercept(Step):
    kind = "summary-intercept"
    intercept: Number
    line: Context[Line]

    def title(self) -> str:
        return "Find the intercept"

    def text(self) -> str:
        return f"{THROUGH_THE_MEANS.format(*self.line.centre)} There the line has height {self.intercept}."

    def working(self) -> Working:
        line = self.line
        working = height(line.known.term("mean_y"), line.beta, line.known.term("mean_x"))
        yield summed(("beta", 0), "β₀", working, self.intercept, line.centre[1], formula=True)
        yield statement("model", "ŷ", line.equation)

    def frames(self) -> Frames:
        yield self.line.plot.frame(self.line.plot.description, current=["fit"])


class SummaryJudge(Step):
    kind = "summary-judge-fit"
    sse: Number | None
    mse: Number | None
    r2: Number | None
    left: Context[Number]
    line: Context[Line]

    def title(self) -> str:
        return "Judge the fit"

    def text(self) -> str:
        xy, yy = (SYMBOLS[name].replace("S_", "S") for name in self.line.spreads[1:])
        return sentences(
            f"The residuals are not known one by one, but their {'variance' if self.sse is None else 'sum of squares'}"
            f" is: the line accounts for β₁ times {xy} out of {yy}, and leaves {self.left}.",
            self.line.spreads != ABOUT_ORIGIN and r_squared_meaning(self.r2, "y"),
        )

    def working(self) -> Working:
        known, (_, xy, yy) = self.line.known, self.line.spreads
        key, name = ("sse", "SSE") if self.line.spreads in (ABOUT_MEANS, ABOUT_ORIGIN) else ("left", "var(e)")
        working = unexplained(known.term(yy), self.line.beta, known.term(xy))
        yield summed(key, name, working, self.left, known[yy], formula=True)
        left = named(name, self.left, key)
        if self.mse is not None:
            yield calc("mse", "MSE", mean_square(left, known.term("n")), self.mse, formula=True)
        if self.r2 is not None:
            yield calc("r2", "R²", r_squared(left, known.term(yy)), self.r2, formula=True)


class SummaryPredict(Step):
    kind = "summary-predict"
    prediction: Number
    query: Number
    line: Context[Line]

    def title(self) -> str:
        return "Predict"

    def text(self) -> str:
        return (
            f"Put x = {self.query} into the line: it predicts {self.prediction:~}. A summary does not show whether the"
            " data is really straight, or reaches this x."
        )

    def working(self) -> Working:
        line = self.line
        working = line.beta * named("x", self.query)
        if line.spreads != ABOUT_ORIGIN:
            working = named("β₀", line.intercept, ("beta", 0)) + working
        yield summed("prediction", "ŷ", working, self.prediction, line.intercept)

    def frames(self) -> Frames:
        at = (self.query, self.prediction)
        drawn = [
            marks.line("reach", self.line.centre, at, dashed=True),
            marks.star("query", at),
            marks.label("query:label", at, f"ŷ {self.prediction.as_decimal():=}"),
        ]
        said = f"A star on the line marks the prediction, at {text_of(at)}."
        yield self.line.plot.frame(said, add=drawn, current=["query"])
