"""Least squares and ridge, by the normal equations."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from steptrace.algorithms.common.residuals import WORKED
from steptrace.algorithms.regression._design import Design, Line, Y
from steptrace.algorithms.regression._one_feature import straight_line
from steptrace.algorithms.regression._scene import Scene, beta_name, equation, said
from steptrace.maths.calculation import Calculation, calc, statement
from steptrace.maths.linear import Matrix, Vector, determinant, inverse
from steptrace.maths.names import symbol
from steptrace.maths.number import ZERO, Number
from steptrace.maths.terms import Term, combination, named, relation, term, unknown
from steptrace.maths.words import agree, listed, plural, rows_word, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.picture import Frame

_BY_HAND = 4
"""The most unknowns whose equations are written out."""


def penalties(design: Design, penalty: Number | None, on_intercept: bool = False) -> dict[int, Fraction]:
    return dict.fromkeys(design.free if on_intercept else design.slopes, penalty.fraction()) if penalty else {}


def least_squares(scene: Scene, penalty: Number | None = None, on_intercept: bool = False) -> Steps[Line]:
    design = scene.design
    ridge = penalties(design, penalty, on_intercept)
    if len(design.slopes) == 1 and 0 not in ridge:
        return (yield from straight_line(scene, penalty))
    line = design.best(design.free, ridge)
    yield DesignMatrix(len(design.data), len(design.free), scene)
    shown = design.free[:WORKED]
    gram = tuple([tuple([design.written_sum(i, j) for j in shown]) for i in shown])
    moments = tuple([design.written_sum(i, Y) for i in shown])
    yield NormalEquations(gram, moments, design)
    if penalty:
        added = tuple(tuple(penalty if i == j and i in ridge else ZERO for j in shown) for i in shown)
        plain = gram
        gram = tuple(tuple(map(Number.__add__, *pair, strict=True)) for pair in zip(plain, added, strict=True))
        yield AddPenalty(penalty, gram, plain, added, moments, design)
    yield Solve(line.numbers[0], line.numbers[1:], gram, moments, bool(penalty), line, scene)
    return line


def system(
    design: Design, columns: range, left: Matrix, right: Vector, title: str, side: str, diagonal: bool = False
) -> Frame:
    """A table of a square matrix and its right-hand side."""
    names = [design.name(j) if j else "1" for j in columns[:WORKED]]
    lines = [table.row(str(i), [name, *left[i], right[i]]) for i, name in enumerate(names)]
    note = table.first_of(WORKED, len(columns), "rows and columns")
    words = f"{title}, with a row and a column for each term, and {side} in the last column."
    marked = [table.cell(str(i), i + 1) for i in range(len(names))] if diagonal else [table.column(len(names) + 1)]
    return table.Table("system", f"{title} and {side}", words, ["", *names, side], lines, note=note).frame(
        words, current=marked
    )


class DesignMatrix(Step):
    kind = "design-matrix"
    rows: int
    columns: int
    scene: Context[Scene]

    def title(self) -> str:
        return "Build the design matrix"

    def text(self) -> str:
        design = self.scene.design
        made = [design.name(j) for j in design.slopes if len(design.factors[j]) > 1]
        return sentences(
            f"Give X a line for each {rows_word(1)} and a column for each coefficient, so that all the predictions are"
            f" one product, ŷ = Xβ. It is {self.rows} × {self.columns}.",
            (
                "The first column is all ones, which makes the intercept a coefficient like any other."
                if design.intercept
                else "There is no intercept, and so no column of ones."
            ),
            bool(made)
            and (
                f"Treat {listed(made)} as {agree(len(made), 'one more feature', 'more features')}: the model then"
                " bends, but it is still linear in β, so the same method fits it."
            ),
        )

    def frames(self) -> Frames:
        design = self.scene.design
        shown = [*design.free[:WORKED], Y]
        lines = list(zip(*[design.cells(j, design.shown) for j in shown], strict=True))
        picture = self.scene.table("design", "X and y", [design.name(j) if j else "1" for j in shown], lines)
        more = f" Only its first {WORKED} columns are shown." * (self.columns > WORKED)
        yield picture.frame(f"The design matrix, with the target beside it.{more}", muted=[table.column(len(shown))])


class NormalEquations(Step):
    kind = "normal-equations"
    gram: Context[Matrix]
    moments: Context[Vector]
    design: Context[Design]

    def title(self) -> str:
        return "Form the normal equations"

    def text(self) -> str:
        design, last = self.design, self.design.free[len(self.moments) - 1]
        return sentences(
            "The squared error is least when the residuals have nothing left in common with any column: Xᵀ(y − Xβ) = 0,"
            " or XᵀXβ = Xᵀy.",
            f"Each entry multiplies two columns and adds over the {rows_word()}.",
            design.intercept and f"The ones with themselves give n = {len(design.data)}.",
            f"The column {design.name(last)} gives {self.gram[-1][-1]} with itself, and {self.moments[-1]} with"
            f" {design.name(Y)}.",
        )

    def working(self) -> Working:
        if len(self.design.free) <= _BY_HAND:
            yield calc("gram", "XᵀX", self.gram, self.gram)
            yield calc("moments", "Xᵀy", self.moments, self.moments)

    def frames(self) -> Frames:
        yield system(self.design, self.design.free, self.gram, self.moments, "XᵀX", "Xᵀy")


class AddPenalty(Step):
    kind = "add-penalty"
    penalty: Number
    damped: Context[Matrix]
    gram: Context[Matrix]
    added: Context[Matrix]
    moments: Context[Vector]
    design: Context[Design]

    def title(self) -> str:
        return f"Add {symbol('lambda', 'λ')} to the diagonal"

    def text(self) -> str:
        name = symbol("lambda", "λ")
        return sentences(
            f"The penalty {name}Σβ² adds {name}βⱼ to the equation of each βⱼ, which is {name} = {self.penalty} on the"
            " diagonal of XᵀX. Call the sum A.",
            "It can always be inverted, even where XᵀX cannot, and a larger diagonal means smaller coefficients.",
            self.design.intercept
            and (
                "The intercept is penalised too, so the answer depends on where y has its zero."
                if self.added[0][0]
                else "The first entry is left alone: the intercept only sets the level, so it goes free."
            ),
        )

    def working(self) -> Working:
        if len(self.design.free) <= _BY_HAND:
            yield calc("damped", "A", named("XᵀX", self.gram, "gram") + term(self.added), self.damped)

    def frames(self) -> Frames:
        yield system(self.design, self.design.free, self.damped, self.moments, "A", "Xᵀy", diagonal=True)


def condition(matrix: Matrix) -> float:
    """How many times a solution can magnify rounding, with every column given the same length."""
    floats = np.array(matrix, dtype=float)
    lengths = np.sqrt(floats.diagonal())
    values = np.linalg.eigvalsh(np.nan_to_num(floats / lengths / lengths[:, None], posinf=0, neginf=0))
    return float(values[-1] / max(values[0], 1e-300))


class Solve(Step):
    kind = "solve"
    intercept: Number
    coefficients: Vector
    left: Context[Matrix]
    right: Context[Vector]
    damped: Context[bool]
    line: Context[Line]
    scene: Context[Scene]

    def title(self) -> str:
        return "Solve for the coefficients"

    def text(self) -> str:
        design, slope = self.scene.design, self.coefficients[0]
        plain = len(design.slopes) == len(design.data.features) > 1
        unit = f"{'scaled ' * bool(design.scaler.shifts)}{design.name(1)}"
        return sentences(
            f"That leaves {plural(len(design.free), 'linear equation')} in as many unknowns, with just one solution:"
            f" the model is {said(self.line)}.",
            plain
            and bool(slope)
            and (
                f"A coefficient is an effect with the other features held still: one more unit of {unit}"
                f" {'adds' if slope > 0 else 'takes away'} {abs(slope):~}."
            ),
            condition(self.left) > 1e6
            and (
                "The columns are close to collinear, so rounding on the way would spoil the answer, and a small"
                " change in the data could change it greatly. No rounding was done in solving."
            ),
        )

    def working(self) -> Working:
        free, line = self.scene.design.free, self.line
        if len(free) <= _BY_HAND:
            for place, (row, side) in enumerate(zip(self.left, self.right, strict=True), 1):
                left = combination(zip(row, [unknown(beta_name(j)) for j in free], strict=True))
                yield statement(("equation", place), f"equation {place}", relation(left, "=", side))
            sizes = [row[i].f for i, row in enumerate(self.left)]
            if (
                len(free) < _BY_HAND
                and max(sizes) < 1e4 * min(sizes)
                and condition(self.left) < 1e4
                and self.scene.design.exact
            ):
                name = "A" if self.damped else "XᵀX"
                size = determinant(self.left)
                adjugate = tuple(tuple(entry * size for entry in row) for row in inverse(self.left))
                yield calc("determinant", f"det({name})", size, size)
                if size.d:
                    working = named(f"adj({name})", adjugate) @ named("Xᵀy", self.right, "moments")
                    working /= named(f"det({name})", size, "determinant")
                    yield calc("beta", f"β = ({name})⁻¹Xᵀy", working, line.numbers[free[0] :], formula=True)
        yield from coefficient_lines(line)

    def frames(self) -> Frames:
        if self.scene.flat:
            yield from self.scene.fit(self.line)
        else:
            yield self.scene.bars({"the fit": self.line})


def coefficient_lines(line: Line, intercept: Calculation | None = None, slopes: Mapping[int, Term] = {}) -> Working:
    """`intercept` is the working for β₀, where it is found after the others, and `slopes` that for any of those.

    The rest are read from the line "beta", where there is one.
    """
    for j in (line.design.slopes if intercept else line.design.free)[: 2 * WORKED]:
        found = line.numbers[j]
        yield calc(("beta", j), beta_name(j), slopes.get(j) or named(beta_name(j), found, "beta"), found)
    if intercept and line.design.intercept:
        yield intercept
    if len(line.design.slopes) <= WORKED:
        yield statement("model", "ŷ", equation(line))
