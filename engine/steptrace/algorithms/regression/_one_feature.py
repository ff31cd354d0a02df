"""The best straight line, from a table of sums."""

from fractions import Fraction
from typing import Any, NamedTuple

from steptrace.algorithms.common.residuals import WORKED, cancels, summed
from steptrace.algorithms.regression._design import NIL, Line, Y
from steptrace.algorithms.regression._scene import Scene, beta, equation, said
from steptrace.maths.calculation import calc, statement
from steptrace.maths.formula import formula
from steptrace.maths.functions import total
from steptrace.maths.names import symbol
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, rows, rows_word, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks

X = 1
_SUMS = {"Σx": ("sum-x", X, 0), "Σy": ("sum-y", Y, 0), "Σx²": ("sum-xx", X, X), "Σxy": ("sum-xy", X, Y)}
THROUGH_THE_MEANS = (
    "The best line always passes through the means, ({}, {}): otherwise moving it up or down would improve it. Follow"
    " the slope from there to x = 0."
)


class Spreads(NamedTuple):
    """Fractions or terms. `xx` has any ridge penalty added."""

    xx: Any
    xy: Any
    yy: Any


@formula
def slope(spreads: Spreads) -> Any:
    return spreads.xy / spreads.xx


@formula
def height(mean_y: Any, gradient: Any, mean_x: Any) -> Any:
    return mean_y - gradient * mean_x


def effect(gradient: Number, x: str, y: str) -> str:
    if not gradient:
        return f"It is 0, so the line is level: it makes no use of {x}."
    return f"Each extra unit of {x} {'raises' if gradient > 0 else 'lowers'} the predicted {y} by {abs(gradient):~}."


def straight_line(scene: Scene, penalty: Number | None) -> Steps[Line]:
    design, show = scene.design, scene.design.number
    spreads = Spreads(design.spread(X, X), design.spread(X, Y), design.spread(Y, Y))
    damped = spreads._replace(xx=spreads.xx + penalty.fraction()) if penalty else spreads
    if not damped.xx:
        raise design.collinear(X, design.free[:-1])
    sums = {name: design.written_sum(i, j) for name, (_, i, j) in _SUMS.items() if design.intercept or j}
    yield TableOfSums(sums, penalty, scene)
    gradient: Fraction = slope(damped)
    line = Line(design, (height(design.mean(Y), gradient, design.mean(X)) if design.intercept else NIL, gradient))
    shown, means = Spreads(*map(show, spreads)), (design.written_mean(X), design.written_mean(Y))
    if design.intercept:
        yield Centre(*means, shown.xx, shown.xy, sums, scene)
    yield Slope(line.numbers[X], shown, penalty, line, scene)
    if design.intercept:
        yield Intercept(line.numbers[0], means, line, scene)
    return line


class TableOfSums(Step):
    kind = "table-of-sums"
    sums: dict[str, Number]
    penalty: Context[Number | None]
    scene: Context[Scene]

    def title(self) -> str:
        return "Make the table of sums"

    def text(self) -> str:
        design = self.scene.design
        renamed = [f"{own} for {design.name(j)}" for own, j in (("x", X), ("y", Y)) if design.name(j) != own]
        weight = symbol("lambda", "λ")
        return sentences(
            bool(renamed) and f"Write {listed(renamed)}.",
            f"The best line ŷ = {'β₀ + ' * design.intercept}β₁x has the least sum of squared vertical misses"
            + (f" plus the penalty {weight}β₁², which charges for a steep slope." if self.penalty else "."),
            f"Setting the derivatives of that sum to 0 shows that the {rows(len(design.data))} can affect it only"
            f" through {'four' if design.intercept else 'two'} totals,",
            f"so work out x² and xy for each {rows_word(1)} and add up the columns.",
        )

    def working(self) -> Working:
        few = len(self.scene.design.data) <= WORKED
        for (name, (key, _, _)), column in zip(_SUMS.items(), self.scene.sums, strict=True):
            if (value := self.sums.get(name)) is not None:
                parts = column if few else [value]
                yield summed(key, name, total(map(term, parts)), value, *parts)

    def frames(self) -> Frames:
        lines = list(zip(*self.scene.sums, strict=True))
        picture = self.scene.table(
            "sums", "The table of sums", ["x", "y", "x²", "xy"], lines, [self.sums.get(name, "") for name in _SUMS]
        )
        yield picture.frame("The columns x, y, x² and xy, with their totals underneath.", current=["sum"])
        yield self.scene.plot.frame(self.scene.plot.description)


class Centre(Step):
    kind = "centre"
    mean_x: Number
    mean_y: Number
    sxx: Number
    sxy: Number
    sums: Context[dict[str, Number]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Measure the spread about the means"

    def text(self) -> str:
        if self.sxy:
            sign, way = ("positive", "above") if self.sxy > 0 else ("negative", "below")
            found = f"S_xy is {sign}: where x is above its mean, y tends to be {way} its own."
        else:
            found = "S_xy is 0: on balance, y neither rises nor falls with x."
        return sentences(
            "S_xx = Σ(x − x̄)² says how much x varies, and S_xy = Σ(x − x̄)(y − ȳ) how much y varies with it. Both follow"
            " from the totals.",
            found,
            bool(self.sxx)
            and cancels(self.sxx, self.sums["Σx²"])
            and (
                "Here x is large beside its spread, so a calculator would lose the digits that matter: subtract"
                " x̄ from every x first."
            ),
        )

    def working(self) -> Working:
        x, y, xx, xy = (named(name, value, _SUMS[name][0]) for name, value in self.sums.items())
        size = named("n", len(self.scene.design.data))
        yield calc("mean-x", "x̄", x / size, self.mean_x, formula=True)
        yield calc("mean-y", "ȳ", y / size, self.mean_y, formula=True)
        yield summed(
            "sxx", "S_xx", xx - size * named("x̄", self.mean_x, "mean-x") ** 2, self.sxx, self.sums["Σx²"], formula=True
        )
        yield summed(
            "sxy",
            "S_xy",
            xy - size * named("x̄", self.mean_x, "mean-x") * named("ȳ", self.mean_y, "mean-y"),
            self.sxy,
            self.sums["Σxy"],
            formula=True,
        )

    def frames(self) -> Frames:
        x, y = self.scene.design.data.features[0].mean, self.mean_y
        cross = [
            marks.boundary("mean-x", (1, 0), -x, dashed=True),
            marks.boundary("mean-y", (0, 1), -y, dashed=True),
            marks.crosses("means", ["mean"], [x], [y]),
        ]
        yield self.scene.plot.frame(
            f"Dashed lines cross at the means, ({x}, {y}). Points to the upper right and lower left add to S_xy.",
            add=cross,
        )


class Slope(Step):
    kind = "slope"
    slope: Number
    spreads: Context[Spreads]
    penalty: Context[Number | None]
    line: Context[Line]
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the slope"

    def text(self) -> str:
        design, penalty = self.scene.design, symbol("lambda", "λ")
        x, y = design.name(X), design.name(Y)
        rule = (
            "The best slope is how much y varies with x, divided by how much x varies."
            if design.intercept
            else (
                "The line has to pass through the origin, so the sums are taken about 0 and not about the means: the"
                " slope is Σxy over Σx²."
            )
        )
        unit = f"{'scaled ' * bool(design.scaler.shifts)}{x}"
        return sentences(
            rule,
            bool(self.penalty)
            and f"Ridge adds {penalty} = {self.penalty} to the denominator, which pulls the slope towards 0.",
            effect(self.slope, unit, y),
        )

    def working(self) -> Working:
        centred = self.scene.design.intercept
        xx = named("S_xx" if centred else "Σx²", self.spreads.xx, "sxx" if centred else "sum-xx")
        xy = named("S_xy" if centred else "Σxy", self.spreads.xy, "sxy" if centred else "sum-xy")
        xx = xx + named(symbol("lambda", "λ"), self.penalty) if self.penalty else xx
        yield calc(("beta", X), "β₁", slope(Spreads(xx, xy, named("S_yy", self.spreads.yy))), self.slope, formula=True)

    def frames(self) -> Frames:
        return () if self.scene.design.intercept else self.scene.fit(self.line)


class Intercept(Step):
    kind = "intercept"
    intercept: Number
    means: Context[tuple[Number, Number]]
    line: Context[Line]
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the intercept"

    def text(self) -> str:
        return f"{THROUGH_THE_MEANS.format(*self.means)} The line is {said(self.line)}."

    def working(self) -> Working:
        x, y = self.means
        working = height(named("ȳ", y, "mean-y"), beta(self.line, X), named("x̄", x, "mean-x"))
        yield summed(("beta", 0), "β₀", working, self.intercept, y, formula=True)
        yield statement("model", "ŷ", equation(self.line))

    def frames(self) -> Frames:
        return self.scene.fit(self.line)
