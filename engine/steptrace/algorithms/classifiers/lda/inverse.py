"""The step that inverts S_W."""

from collections.abc import Sequence

from steptrace.algorithms.classifiers.lda.pictures import WRITTEN, Scene
from steptrace.maths.calculation import calc
from steptrace.maths.functions import dot
from steptrace.maths.linear import Matrix
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, entries, named, term, terms
from steptrace.trace.step import Context, Frames, Step, Working


class InvertScatter(Step):
    kind = "invert-scatter"
    inverse: Matrix
    scene: Context[Scene]

    def title(self) -> str:
        return "Invert S_W"

    def text(self) -> str:
        how = {
            1: "With one feature it is just a reciprocal.",
            2: (
                "For a 2 × 2 matrix, swap the two diagonal entries, negate the other two, and divide by the"
                " determinant."
            ),
            3: (
                "Replace each entry by its cofactor (the signed determinant of what is left without its row and"
                " column), and divide by the determinant."
            ),
        }.get(self.scene.size, "Row operations that turn S_W into the identity turn the identity into its inverse.")
        return (
            "Multiplying by S_W⁻¹ is dividing by the spread: it discounts the directions in which the classes are"
            f" wide. {how}"
        )

    def working(self) -> Working:
        matrix, size = self.scene.model.within, self.scene.size
        if size in (2, 3) and all(1e-90 < matrix[i][i].f < 1e90 for i in range(size)):
            adjugate: Sequence[Sequence[Term | Number]]
            if size == 2:
                (a, b), (c, d) = (entries(row, "within-scatter") for row in matrix)
                across = -b if matrix[0][1] else b
                working, adjugate = a * d - b * c, ((d, across), (across, a))
            else:
                adjugate = cofactors = _cofactors(matrix)
                working = dot(terms(matrix[0]), terms(cofactors[0]))
            line = calc("determinant", "det S_W", working)
            yield line
            yield calc("inverse", "S_W⁻¹", term(adjugate) / named("det S_W", line.value, "determinant"), self.inverse)
        elif size <= WRITTEN:
            reciprocal = term([[1]]) / named("S_W", matrix[0][0], "within-scatter")
            yield calc("inverse", "S_W⁻¹", reciprocal if size == 1 else self.inverse, self.inverse)

    def frames(self) -> Frames:
        if self.scene.size > 2:
            yield self.scene.grid(
                "inverse", "S_W⁻¹", "The inverse of the within-class scatter.", self.inverse, self.scene.features
            )


def _cofactors(m: Matrix) -> Matrix:
    """Of a matrix with three rows."""
    return tuple(
        tuple(m[i - 2][j - 2] * m[i - 1][j - 1] - m[i - 2][j - 1] * m[i - 1][j - 2] for j in range(3)) for i in range(3)
    )
