"""The reason why no hard margin exists."""

from collections.abc import Sequence

from steptrace.algorithms.classifiers._linear import Plane
from steptrace.algorithms.classifiers.svm.dual import Overlap
from steptrace.algorithms.classifiers.svm.pictures import WORKED
from steptrace.algorithms.classifiers.svm.task import Task
from steptrace.algorithms.common.scatter import row_ids
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc, text_of
from steptrace.maths.functions import total
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import Number, number
from steptrace.maths.terms import term
from steptrace.maths.words import listed, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.marks import Mark


class NotSeparable(Step):
    kind = "not-separable"
    shares: dict[str, Number]
    """Weights that add up to 1 in each class, and give the same point in both."""
    mixes: Context[Sequence[dict[int, Number]]]
    task: Context[Task]
    plane: Context[Plane]

    @classmethod
    def of(cls, overlap: Overlap, task: Task, plane: Plane) -> NotSeparable:
        mixes = []
        for sign in (1, -1):
            own = {row: weight for row, weight in sorted(overlap.weights.items()) if task.signs[row] == sign}
            whole = sum(own.values())
            mixes.append({row: number(weight / whole if len(own) > 1 else 1) for row, weight in own.items()})
        return cls({task.data.names[row]: share for mix in mixes for row, share in mix.items()}, mixes, task, plane)

    def title(self) -> str:
        return "Show that no boundary separates the classes"

    def _meeting(self, data: Dataset) -> Vector:
        return tuple(
            [total([share * column.number(row) for row, share in self.mixes[0].items()]) for column in data.features]
        )

    def text(self) -> str:
        task = self.task
        one, other = (listed(map(task.original.called, mix)) for mix in self.mixes)
        if len(self.shares) == 2:
            same = (
                "have the same features"
                if task.linear or task.settings.kernel == "rbf"
                else "look the same to this kernel"
            )
            return (
                f"Two {rows_word()} of different classes, {one} and {other}, {same}, so every boundary gives them the"
                " same score. There is no hard margin. Give c for a soft one."
            )
        where = (
            f"the point {text_of(self._meeting(task.original))}"
            + f", which scales to {text_of(self._meeting(task.data))}," * bool(task.scaler.shifts)
            if task.linear and len(task.data.features) < 7
            else "one point" + " among the kernel's features" * (not task.linear)
        )
        return sentences(
            f"A flat boundary that has some {rows_word()} on one side has every weighted average of them on that side"
            " too.",
            f"But {where} is both an average of {one}, of class {spoken(task.sides[0])}, and an average of {other}, of"
            f" class {spoken(task.sides[1])}.",
            "It would have to lie on both sides, so there is no hard margin. Give c for a soft one, or bend the"
            " boundary with",
            "a kernel." if task.linear else "a higher degree or the rbf kernel.",
        )

    def working(self) -> Working:
        data = self.task.data
        for side, mix in zip(self.task.sides, self.mixes, strict=True):
            if self.task.linear and len(data.features) <= WORKED:
                working = total(
                    [
                        share * term(data.point(row)) if len(mix) > 1 else term(data.point(row))
                        for row, share in mix.items()
                    ]
                )
                yield calc(("average", side), Name("average of {}", side), working)
            else:
                yield calc(("shares", side), Name("shares in {}", side), tuple(mix.values())[: 2 * WORKED])

    def frames(self) -> Frames:
        data, rows = self.task.data, [row for mix in self.mixes for row in mix]
        said = f"The marked {rows_word()} of the two classes have a weighted average in common."
        if not self.plane.flat:
            lines = [
                table.row(
                    str(row),
                    [self.task.original.tag(row), data.labels[row], self.shares[data.names[row]]],
                    group=data.labels[row],
                )
                for row in rows[: table.MOST_ROWS]
            ]
            yield table.Table(
                f"{self.plane.name}-overlap",
                "Where the classes overlap",
                said,
                [rows_word(1), data.target, "share"],
                lines,
                data.classes,
            ).frame(said)
            return
        drawn: list[Mark] = []
        if self.task.linear:
            for side, mix in zip(self.task.sides, self.mixes, strict=True):
                corners = [(*data.floats[row].tolist(), 0.0) for row in [*mix, next(iter(mix))]]
                drawn.append(
                    marks.curve(f"hull:{side}", [at[0] for at in corners], [at[1] for at in corners], group=side)
                )
            at = [*(each.f for each in self._meeting(data)), 0.0]
            drawn += [
                marks.crosses("meeting", ["meeting:point"], at[:1], at[1:2]),
                marks.label("meeting:label", at, "in both"),
            ]
        yield self.plane.plot.frame(said, chosen=row_ids(data, rows), add=drawn)
