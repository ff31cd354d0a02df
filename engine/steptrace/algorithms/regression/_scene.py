"""A linear model, written and drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import mul
from typing import Unpack

from steptrace.algorithms.common.residuals import WORKED, listing
from steptrace.algorithms.common.scatter import row_ids
from steptrace.algorithms.regression._design import Design, Line, Y
from steptrace.maths.calculation import text_of
from steptrace.maths.names import Name, sub
from steptrace.maths.number import Number, number, ratio
from steptrace.maths.terms import Term, combination, named, unknown
from steptrace.maths.words import rows, rows_word
from steptrace.trace.step import Frames
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.picture import Frame, Look
from steptrace.trace.views.plot import Plot

_MOST_DOTS = 300


def beta_name(j: int) -> str:
    return "β" + sub(j)


def beta(line: Line, j: int) -> Term:
    return named(beta_name(j), line.numbers[j], ("beta", j))


def equation(line: Line) -> Term:
    """The right-hand side of ŷ = ..."""
    sizes = [_readable(x) for x in line.numbers]
    parts: list[tuple[Number, Term | None]] = [(sizes[0], None)]
    for j in line.design.slopes:
        name, size = line.design.name(j), sizes[j]
        close = (name[:1].isalpha() and name[0] not in "eE" and not name[1:2].isalpha()) or abs(size) == 1
        parts.append((size, unknown(Name("{}" if close else " {}", name))))
    return combination(parts)


def said(line: Line) -> str:
    """The model in a sentence."""
    text = text_of(equation(line)) if len(line.design.slopes) <= WORKED else ""
    if not 0 < len(text) < 300:
        return f"a sum of {len(line.design.free)} terms" if len(line.design.free) > 1 else "ŷ = β₁x"
    return f"ŷ {'≈' if any(f'{_readable(x):=}'[0] == '≈' for x in line.numbers) else '='} {text}"


def _readable(x: Number) -> Number:
    """Only a small fraction stays one in an equation."""
    return x if 0 < x.d <= 12 and abs(x.n) < 20 else x.as_decimal()


@dataclass(frozen=True, eq=False)
class Scene:
    design: Design

    @cached_property
    def flat(self) -> bool:
        """Whether the model can be drawn as a curve through the data."""
        return len(self.design.data.features) == 1

    @cached_property
    def targets(self) -> list[Number]:
        return self.design.cells(Y, self.design.shown)

    @cached_property
    def sums(self) -> list[list[Number]]:
        """The columns x, y, x² and xy of a model with one term, for the rows that are shown."""
        x, y = self.design.cells(1, self.design.shown), self.targets
        return [x, y, list(map(mul, x, x, strict=True)), list(map(mul, x, y, strict=True))]

    def table(
        self,
        name: str,
        title: str,
        headings: Sequence[str],
        lines: Sequence[Sequence[Number]],
        sums: Sequence[object] = (),
    ) -> table.Table:
        data = self.design.data
        return listing(name, title, headings, lines, sums, len(data), data.names)

    @cached_property
    def plot(self) -> Plot:
        data = self.design.data
        x, y = data.features[0], data.target
        dots = marks.points("rows", row_ids(data), x.floats, y.floats)
        return Plot(
            "plot", "The data", f"The {rows(len(data))} as points: {y} against {x}.", Axis(str(x)), Axis(str(y)), [dots]
        )

    def curve(self, id: str, line: Line, reach: Sequence[Number] = (), **look: Unpack[Look]) -> Mark:
        """The model across the data, and as far as `reach`."""
        ends = (*self.design.data.features[0].extremes, *reach)
        if len(line.betas) == 2 and not self.design.scaler.shifts and min(ends) != max(ends):
            xs = [min(ends), max(ends)]
            return marks.curve(id, xs, [line.numbers[0] + line.numbers[1] * x for x in xs], **look)
        low, high = min(ends).fraction(), max(ends).fraction()
        pieces = min(12 * len(line.design.slopes), 60)
        gap = (high - low) / pieces
        places = [low + gap * k for k in range(pieces + 1)] if gap else [low - 1, low + 1]
        return marks.curve(id, places, [number(line.at([x])) for x in places], **look)

    def fit(self, line: Line, gaps: bool = False) -> Frames:
        """The model against the data, and with `gaps` its residuals."""
        data = self.design.data
        actual, gaps = data.target.floats, gaps and len(data) <= 2 * table.MOST_ROWS
        chosen = slice(None, None, -(-len(data) // _MOST_DOTS))
        fitted = []
        if gaps or not self.flat:
            tops, scale = line.residuals(chosen)
            fitted = [y - _quotient(top, scale) for y, top in zip(actual[chosen].tolist(), tops, strict=True)]
        across = data.features[0].floats.tolist() if self.flat and gaps else fitted
        drops = [
            marks.line(f"gap:{i}", (across[i], actual[i]), (across[i], fitted[i]), dashed=True)
            for i in range(len(data) * gaps)
        ]
        if self.flat:
            words = (
                f"The model as a {'line' if len(line.betas) == 2 else 'curve'} among the points."
                + " A dashed line shows each residual." * gaps
            )
            yield self.plot.frame(words, add=[self.curve("fit", line), *drops], current=["fit"])
            return
        drawn: list[Mark] = [
            marks.boundary("perfect", (1, -1), 0, "y = ŷ"),
            *drops,
            marks.points("rows", row_ids(data, range(len(data))[chosen]), fitted, actual[chosen]),
        ]
        some = f", for one {rows_word(1)} in {chosen.step}" * (chosen.step > 1)
        words = f"Actual against fitted {data.target}{some}. A point's height above the diagonal is its residual."
        yield Plot(
            "fitted", "Actual against fitted", words, Axis(f"fitted {data.target}"), Axis(str(data.target)), drawn
        ).frame(words)

    def bars(self, lines: dict[str, Line]) -> Frame:
        """The coefficients of one or two models, side by side."""
        design = self.design
        shown, width = design.slopes[:WORKED], 0.8 / len(lines)
        drawn: list[Mark] = [marks.line("zero", (-0.5, 0), (len(shown) - 0.5, 0))]
        for place, (name, line) in enumerate(lines.items()):
            left = [k - 0.4 + place * width for k in range(len(shown))]
            bars = marks.bars(
                name, [f"{name}:{j}" for j in shown], [line.numbers[j] for j in shown], [name] * len(shown)
            )
            drawn.append({**bars, "x": left, "x2": [x + width for x in left]})
        words = f"A bar for each coefficient of {' and of '.join(lines)}."
        x = Axis("", names=[design.name(j) for j in shown])
        return Plot(
            "coefficients", "Coefficients", words, x, Axis("coefficient"), drawn, list(lines), height=240
        ).frame(words)


def _quotient(top: int, bottom: int) -> float:
    try:
        return top / bottom
    except OverflowError:
        return ratio(top, bottom).f
