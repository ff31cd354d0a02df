from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.classifiers._linear import coding
from steptrace.algorithms.classifiers._margin import ReadSign
from steptrace.algorithms.common.hyperplane import (
    across,
    equation,
    hinge,
    linear_score,
    margin_width,
    norm,
    place_of,
    street,
)
from steptrace.algorithms.common.scatter import called, row_ids, scatter
from steptrace.algorithms.common.winners import best_few
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc, statement, text_of
from steptrace.maths.functions import abridged
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name, sub, symbol
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import agree, rows, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Picture
from steptrace.trace.views.plot import Plot

_WORKED = 12


@dataclass(frozen=True, eq=False)
class Scene:
    w: Vector
    b: Number
    sides: tuple[str, str]
    data: Dataset | None
    original: Dataset | None
    """The rows before any scaling, which is how the text names them."""

    @property
    def length(self) -> str:
        return f"‖{symbol('w', 'w')}‖"

    @property
    def score(self) -> str:
        return f"{symbol('w', 'w')}·x + {symbol('b', 'b')}"

    @cached_property
    def features(self) -> list[Name]:
        if self.data is not None:
            return [Name("{}", str(column)) for column in self.data.features]
        return [Name(f"x{sub(place + 1)}") for place in range(len(self.w))]

    def working(self, x: Vector) -> Term:
        return linear_score(terms(self.w), terms(x), term(self.b))

    @cached_property
    def picture(self) -> Picture:
        if len(self.w) > 2:
            cells = [
                table.row(f"w:{i}", [name, weight, weight**2])
                for i, (name, weight) in enumerate(zip(self.features, self.w, strict=True))
            ]
            return table.Table(
                "weights", "The weights", "Each weight and its square.", ["", "w", "w²"], cells[: table.MOST_ROWS]
            )
        said = (
            f"The boundary {text_of(equation(self.w, self.b, self.features))}, between the dashed edges of its margin."
        )
        drawn = street(self.w, self.b)
        if self.data is not None and self.data.planar:
            return scatter(self.data, said, drawn, title="The boundary and its margin", named_by=self.original)
        classes: Sequence[str] = ()
        if self.data is not None:
            x, classes = self.data.features[0].floats, self.data.classes
            drawn.append(marks.points("rows", row_ids(self.data), x, 0 * x, self.data.labels))
        y = Axis(self.features[1].text) if len(self.w) == 2 else Axis("", names=())
        return Plot(
            "plot", "The boundary and its margin", said, Axis(self.features[0].text), y, drawn, classes, equal=True
        )


class FindNorm(Step):
    kind = "find-norm"
    norm: Number
    scene: Context[Scene]

    def title(self) -> str:
        return f"Find the length of {symbol('w', 'w')}"

    def text(self) -> str:
        scene = self.scene
        return (
            f"The boundary is where {scene.score} = 0, and the edges of the margin are where it is +1 and −1. Walking"
            f" straight across the boundary, the score changes by {scene.length} {self.norm:=} for each unit of"
            " distance."
        )

    def working(self) -> Working:
        scene = self.scene
        yield statement("boundary", "boundary", equation(scene.w, scene.b, scene.features))
        yield calc("norm", scene.length, norm(terms(scene.w)), self.norm, expand=True)

    def frames(self) -> Frames:
        yield self.scene.picture.frame(self.scene.picture.description, current=["boundary"] * (len(self.scene.w) < 3))


class FindMargin(Step):
    kind = "find-margin"
    margin: Number
    half_margin: Number
    norm: Context[Number]
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the margin"

    def text(self) -> str:
        return (
            "From one edge to the other the score goes from −1 to +1, a change of 2, so the margin is"
            f" 2/{self.scene.length} {self.margin:=} wide. Each edge lies half of that from the boundary. Smaller"
            " weights give a wider margin; the bias only shifts it."
        )

    def working(self) -> Working:
        length = named(self.scene.length, self.norm, "norm")
        yield calc("margin", "margin", margin_width(length), self.margin, formula=True)
        yield calc("half-margin", "half margin", 1 / length, self.half_margin, formula=True)

    def frames(self) -> Frames:
        if isinstance(self.scene.picture, Plot) and self.scene.picture.equal:
            said = f"An arrow of length {self.margin} crosses the margin at right angles."
            scene = self.scene
            middle = [column.mean.f for column in scene.data.features] if scene.data else [0.0]
            yield scene.picture.frame(said, add=across(scene.w, scene.b, middle, self.margin))


class CheckRows(Step):
    kind = "check-rows"
    support_vectors: tuple[str, ...]
    margins: Context[Sequence[Number]]
    data: Context[Dataset]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Place each {rows_word(1)}"

    def _shown(self) -> list[int]:
        return best_few({row: -margin.f for row, margin in enumerate(self.margins)}, _WORKED)

    def text(self) -> str:
        places: dict[str, list[int]] = {}
        for row, margin in enumerate(self.margins):
            if margin <= 1:
                places.setdefault(place_of(margin), []).append(row)
        found = [f"{called(self.data, own)} {agree(len(own), 'lies', 'lie')} {where}" for where, own in places.items()]
        return sentences(
            coding(self.scene.sides),
            f"Then y({self.scene.score})",
            "is above 1 beyond the margin, exactly 1 on its edge, and negative on the wrong side.",
            (
                f"Here {'; '.join(found)}. Those at 1 or below are the support vectors."
                if found
                else (
                    f"Every {rows_word(1)} lies beyond the margin, so there is no support vector, and a wider margin"
                    " would fit."
                )
            ),
            len(self.data) > _WORKED and f"Of the {rows(len(self.data))}, the {_WORKED} lowest are worked.",
        )

    def working(self) -> Working:
        for row in self._shown():
            y = 1 if self.data.labels[row] == self.scene.sides[0] else -1
            label = Name(f"y({self.scene.score}) at {{}}", self.data.called(row))
            yield calc(
                ("row", self.data.names[row]),
                label,
                y * self.scene.working((self.scene.data or self.data).point(row)),
                self.margins[row],
                expand=True,
            )

    def frames(self) -> Frames:
        data, support = self.data, [row for row, margin in enumerate(self.margins) if margin <= 1]
        said = f"The support vectors are marked: {called(data, support)}."
        if len(self.scene.w) < 3:
            yield self.scene.picture.frame(said, chosen=row_ids(data, support))
        shown = self._shown()
        lines = [
            table.row(
                id,
                [data.tag(row), data.labels[row], self.margins[row], hinge(self.margins[row])],
                group=data.labels[row],
            )
            for id, row in zip(row_ids(data, shown), shown, strict=True)
        ]
        columns = [rows_word(1), data.target, f"y({self.scene.score})", "hinge loss"]
        picture = table.Table(
            "rows", "Where each lies", f"The margin and the loss of each {rows_word(1)}.", columns, lines, data.classes
        )
        yield picture.frame(said, chosen=row_ids(data, [row for row in shown if self.margins[row] <= 1]))


class HingeLoss(Step):
    kind = "add-hinge-loss"
    hinge_loss: Number
    margins: Context[Sequence[Number]]
    data: Context[Dataset]

    def title(self) -> str:
        return "Add up the hinge loss"

    def text(self) -> str:
        short = sum(margin < 1 for margin in self.margins)
        return sentences(
            f"A {rows_word(1)} pays for how far its value falls short of 1, and nothing for going beyond it.",
            (
                f"Here {rows(short)} {agree(short, 'falls', 'fall')} short, so this is a soft margin."
                if short
                else "None falls short, so the loss is 0 and this is a hard margin."
            ),
        )

    def working(self) -> Working:
        short = [row for row, margin in enumerate(self.margins) if margin < 1]
        parts = [hinge(named("m", self.margins[row], ("row", self.data.names[row]))) for row in short[:_WORKED]]
        working = abridged(parts, self.hinge_loss, len(short) - len(parts))
        yield calc("hinge-loss", "hinge loss", working, self.hinge_loss, expand=len(parts) > 1)


class Classify(ReadSign):
    scene: Context[Scene]

    def working(self) -> Working:
        yield calc("score", self.scene.score, self.scene.working(self.query), self.score, expand=True)
        distance = abs(named(self.scene.score, self.score, "score")) / named(
            self.scene.length, norm(self.scene.w), "norm"
        )
        yield calc("distance", "distance to the boundary", distance, formula=True)

    def frames(self) -> Frames:
        if len(self.query) < 3:
            yield self.scene.picture.frame(
                self.star_said, add=[marks.star("query", (*self.query, 0))], current=["query"]
            )
