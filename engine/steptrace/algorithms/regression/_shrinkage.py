"""A penalised fit beside least squares."""

from steptrace.algorithms.common.residuals import WORKED
from steptrace.algorithms.regression._design import Line
from steptrace.algorithms.regression._scene import Scene
from steptrace.maths.calculation import apart
from steptrace.maths.linear import SingularError, Vector
from steptrace.maths.names import symbol
from steptrace.maths.number import Number
from steptrace.maths.words import agree, listed, rows_word, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step
from steptrace.trace.views import table


def compared(line: Line, scene: Scene, name: str) -> Steps[None]:
    try:
        plain = scene.design.solve(scene.design.free)
    except SingularError:
        plain = None
    yield Shrinkage(plain.numbers[1:] if plain else None, name, plain, line, scene)


class Shrinkage(Step):
    kind = "shrinkage"
    least_squares: Vector | None
    name: Context[str]
    plain: Context[Line | None]
    line: Context[Line]
    scene: Context[Scene]

    def title(self) -> str:
        return "Compare with least squares"

    def text(self) -> str:
        design, plain, line = self.scene.design, self.plain, self.line
        if plain is None:
            cause = (
                f"there are too few {rows_word()}"
                if len(design.data) < len(design.free)
                else "the columns are collinear"
            )
            return (
                f"Least squares has no single answer here, because {cause}: many sets of coefficients fit equally well."
                " The penalty settles it, by preferring small ones."
            )
        if plain.betas == line.betas:
            return "The answer is that of least squares: the penalty has nothing to take away."
        slopes = design.slopes
        zeros = [design.name(j) for j in slopes if plain.betas[j] and not line.betas[j]]
        grown = [design.name(j) for j in slopes if abs(line.betas[j]) > abs(plain.betas[j])]
        changes = [
            "{} goes from {} to {}".format(design.name(j), *_apart(plain.numbers[j], line.numbers[j]))
            for j in slopes[:3]
            if plain.betas[j] != line.betas[j]
        ]
        spreads = [size for j in slopes if (size := design.spread(j, j))]
        return sentences(
            bool(changes) and f"The coefficient of {', and that of '.join(changes)}.",
            bool(zeros) and f"So {listed(zeros, 4)} {agree(len(zeros), 'has', 'have')} left the model altogether.",
            not zeros
            and self.name == "ridge"
            and f"A larger {symbol('lambda', 'λ')} would shrink the model further, but never quite to 0.",
            bool(grown)
            and (
                "The penalty is on the total, so one coefficient can grow as another shrinks, as for"
                f" {listed(grown, 3)}."
            ),
            "The price is a worse fit to this data: SSE rises from {} to {}. The gain is a model that moves less when"
            " the data changes.".format(*_apart(design.number(plain.sse), design.number(line.sse))),
            bool(spreads)
            and max(spreads) > 100 * min(spreads)
            and (
                "The columns differ greatly in spread, so the penalty falls hardest on the narrow ones. Setting"
                ' "scale" evens that out.'
            ),
        )

    def frames(self) -> Frames:
        scene, design = self.scene, self.scene.design
        lines = {"least squares": self.plain, self.name: self.line} if self.plain else {self.name: self.line}
        if scene.flat and self.plain:
            drawn = [scene.curve("plain", self.plain, dashed=True), scene.curve("fit", self.line)]
            yield scene.plot.frame(
                f"The {self.name} fit, with least squares dashed beside it.", add=drawn, current=["fit"]
            )
        else:
            yield scene.bars(lines)
        body = [
            table.row(str(j), [design.name(j), *(f"{each.numbers[j]:~}" for each in lines.values())])
            for j in design.free[: 2 * WORKED]
        ]
        words = f"The coefficients of {' and of '.join(lines)}."
        yield table.Table("comparison", "Coefficients", words, ["term", *lines], body).frame(words)


def _apart(a: Number, b: Number) -> tuple[str, str]:
    return apart(a.as_decimal(), b.as_decimal())
