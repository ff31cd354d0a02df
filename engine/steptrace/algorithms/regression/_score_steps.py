"""The steps that score a linear model, and predict with it."""

from fractions import Fraction

from steptrace.algorithms.common.residuals import WORKED, cancels, mean_square, r_squared, r_squared_meaning, summed
from steptrace.algorithms.regression._design import Design, Line, Y
from steptrace.algorithms.regression._normal_equations import coefficient_lines
from steptrace.algorithms.regression._scene import Scene, beta, said
from steptrace.maths.calculation import calc
from steptrace.maths.functions import abridged, total
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name, symbol
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, entries, named, term
from steptrace.maths.words import listed, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks

_MOST_SUBTRACTED = 3
"""The most coefficients with which the residuals are written out."""


class GivenModel(Step):
    kind = "given-model"
    intercept: Number
    coefficients: Vector
    line: Context[Line]
    scene: Context[Scene]

    def title(self) -> str:
        return "Take the model as given"

    def text(self) -> str:
        return f"Nothing is fitted: the model is {said(self.line)}, and the question is how well it suits the data."

    def working(self) -> Working:
        return coefficient_lines(self.line)

    def frames(self) -> Frames:
        return self.scene.fit(self.line) if self.scene.flat else ()


class Residuals(Step):
    kind = "residuals"
    sse: Number
    total: Number
    absolute_error: Number | None
    fitted: Context[bool]
    line: Context[Line]
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the residuals"

    def text(self) -> str:
        design = self.scene.design
        data = design.data
        opening = "A residual is what the model misses, e = y − ŷ."
        if not self.sse:
            forced = self.fitted and len(data) <= len(design.free)
            return sentences(
                opening,
                f"Every one is 0: the model passes through every {rows_word(1)}.",
                forced
                and (
                    f"With as many coefficients as {rows_word()} it had to, whatever the data, so that says nothing"
                    " about new ones."
                ),
            )
        if not self.total:
            balance = "They add up to 0" + (
                ", as they must with a freely fitted intercept, which is a good check."
                if self.fitted and design.intercept
                else "."
            )
        else:
            balance = (
                f"They add up to {self.total}, so on average the model is too {'low' if self.total > 0 else 'high'}."
            )
            balance += " Only a freely fitted intercept forces that sum to 0." * self.fitted
        worst = ""
        if 2 < len(data) == design.shown.stop:
            sizes = list(map(abs, self.line.residuals(slice(None))[0]))
            share = Fraction(max(sizes) ** 2, sum(size * size for size in sizes))
            if sizes.count(max(sizes)) == 1:
                worst = (
                    f"The worst miss, at {data.called(sizes.index(max(sizes)))}, makes {design.number(share):%} of the"
                    " SSE."
                )
        adding = (
            "Squaring them stops misses above and below from cancelling."
            if self.absolute_error is None
            else (
                "The absolute loss adds their sizes, so a large miss counts for less than it does in the sum of"
                " squares."
            )
        )
        return sentences(opening, balance, adding, worst)

    def _subtraction(self) -> Term | None:
        """y − ŷ for all the rows at once, where the model is small and a calculator could redo it."""
        design, line = self.scene.design, self.line
        if len(design.free) > _MOST_SUBTRACTED or not design.exact:
            return None
        columns = {j: design.cells(j, design.shown) for j in design.slopes}
        sizes = [line.numbers[j] * max(map(abs, column)) for j, column in columns.items()]
        if cancels(max([abs(gap) for _, gap in line.misses]), line.numbers[0], *sizes, *self.scene.targets):
            return None
        parts = [beta(line, j) * columns[j] if j else beta(line, j) for j in design.free]
        return term(self.scene.targets) - total(parts)

    def working(self) -> Working:
        misses = tuple([gap for _, gap in self.line.misses]) if len(self.scene.design.data) <= WORKED else ()
        gaps = entries(misses, "residuals")
        if misses and (working := self._subtraction()):
            yield calc("residuals", "e", working, misses)
        if self.absolute_error is not None:
            yield calc(
                "absolute-error", "Σ|e|", total(map(abs, gaps)) if gaps else self.absolute_error, self.absolute_error
            )
        yield calc("sse", "SSE", total([gap**2 for gap in gaps]) if gaps else self.sse, self.sse)

    def frames(self) -> Frames:
        yield from self.scene.fit(self.line, gaps=True)
        lines = [
            (y, guess, gap, gap * gap) for y, (guess, gap) in zip(self.scene.targets, self.line.misses, strict=True)
        ]
        picture = self.scene.table(
            "residuals", "Residuals", ["y", "ŷ", "e", "e²"], lines, ["", "", f"{self.total:~}", f"{self.sse:~}"]
        )
        yield picture.frame(f"Each residual and its square. The squares add up to {self.sse}.", current=["sum"])


class Objective(Step):
    kind = "objective"
    objective: Number
    loss: Number
    absolute: Context[bool]
    parts: Context[list[tuple[int, Number, Number]]]
    """Each penalty's power, weight and sum."""
    charged: Context[range]
    line: Context[Line]

    def title(self) -> str:
        return "Add the penalty"

    def text(self) -> str:
        charge = total([weight * size for _, weight, size in self.parts])
        return (
            "The model is judged on its error and on the size of its coefficients together. Here the error costs"
            f" {self.loss:~} and the coefficients cost {charge:~}."
        )

    def working(self) -> Working:
        whole = [named("Σ|e|", self.loss, "absolute-error") if self.absolute else named("SSE", self.loss, "sse")]
        betas = [beta(self.line, j) for j in self.charged]
        for place, (power, weight, size) in enumerate(self.parts):
            name, key = ("Σ|β|", "sum-of-sizes") if power == 1 else ("Σβ²", "sum-of-squares")
            pieces = [abs(each) if power == 1 else each**2 for each in betas[:WORKED]]
            yield calc(key, name, abridged(pieces, size, len(betas) - len(pieces)), size)
            whole.append(
                named(symbol("lambda2", "λ₂") if place else symbol("lambda", "λ"), weight) * named(name, size, key)
            )
        yield calc("objective", "objective", total(whole), self.objective, formula=True)


class Judge(Step):
    kind = "judge-fit"
    mse: Number
    sst: Number
    r2: Number | None
    sse: Context[Number]
    design: Context[Design]

    def title(self) -> str:
        return "Judge the fit"

    def text(self) -> str:
        return sentences(
            f"SSE grows with the number of {rows_word()}, so MSE takes its mean. R² also removes the units, by"
            " comparing it with SST, the squared error of a level line at ȳ.",
            r_squared_meaning(self.r2, self.design.name(Y)),
        )

    def working(self) -> Working:
        design, sse = self.design, named("SSE", self.sse, "sse")
        size, mean = len(design.data), design.written_mean(Y)
        yield calc("mse", "MSE", mean_square(sse, named("n", size)), self.mse, formula=True)
        squares = design.number(design.sum(Y, Y))
        yield summed(
            "sst",
            "SST",
            named("Σy²", squares) - named("n", size) * named("ȳ", mean, "mean-y") ** 2,
            self.sst,
            squares,
            formula=True,
        )
        if self.r2 is not None:
            yield calc("r2", "R²", r_squared(sse, named("SST", self.sst, "sst")), self.r2, formula=True)


class Predict(Step):
    kind = "predict"
    prediction: Number
    query: Vector
    line: Context[Line]
    scene: Context[Scene]

    def title(self) -> str:
        return "Predict"

    def text(self) -> str:
        data = self.scene.design.data
        pairs = list(zip(data.features, self.query, strict=True))
        outside = [
            f"{column} only from {column.extremes[0]} to {column.extremes[1]}"
            for column, x in pairs
            if not column.extremes[0] <= x <= column.extremes[1]
        ]
        if outside:
            where = (
                f"The data has {listed(outside, 3)}, so this is extrapolation: nothing shows that the pattern holds out"
                " there."
            )
        elif len(pairs) == 1:
            where = "That lies within the range of the data, so this is interpolation."
        else:
            where = "Each value lies within the range that the data has for it."
        return sentences(
            f"Put {listed([f'{column} = {x}' for column, x in pairs], 4)} into the"
            f" model{', after scaling' * bool(self.scene.design.scaler.shifts)}: it predicts {self.prediction:~} for"
            f" {data.target}.",
            where,
        )

    def working(self) -> Working:
        design, line = self.scene.design, self.line
        cells, bottom = design.expand([x.fraction() for x in self.query])
        values = [design.number(cell * each.unit / bottom) for cell, each in zip(cells, design.columns, strict=False)]
        pieces = [
            beta(line, j) * named(Name("{}", design.name(j)), values[j]) if j else beta(line, j)
            for j in design.free[:WORKED]
        ]
        working = abridged(pieces, self.prediction, len(design.free) - len(pieces))
        yield summed(
            "prediction", "ŷ", working, self.prediction, *map(Number.__mul__, line.numbers, values, strict=True)
        )

    def frames(self) -> Frames:
        if self.scene.flat:
            at = (self.query[0], self.prediction)
            drawn = [
                self.scene.curve("fit", self.line, self.query),
                marks.star("query", at),
                marks.label("query:label", at, f"ŷ {self.prediction.as_decimal():=}"),
            ]
            yield self.scene.plot.frame(
                f"A star on the model marks the prediction, at ({at[0]}, {at[1]}).", add=drawn, current=["query"]
            )
