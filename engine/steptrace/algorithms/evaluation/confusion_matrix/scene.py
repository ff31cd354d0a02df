"""The matrix, with the cells that a measure uses."""

from collections.abc import Sequence
from functools import cached_property

from steptrace.algorithms.evaluation.confusion_matrix.measures import Confusion
from steptrace.maths.terms import Term, named
from steptrace.trace.views import table
from steptrace.trace.views.picture import Frame

SHOWN = table.MOST_COLUMNS - 2


class Scene:
    def __init__(self, confusion: Confusion) -> None:
        self.confusion, self.place = confusion, confusion.labels.index(confusion.positive)
        self.shown = sorted({*range(min(len(confusion.labels), SHOWN - 1)), self.place})

    def kind(self, i: int, j: int) -> str:
        return ("TP" if j == self.place else "FN") if i == self.place else "FP" if j == self.place else "TN"

    def _text(self, i: int, j: int) -> str:
        count = self.confusion.cells[i][j] if self.confusion.complete or self.kind(i, j) != "TN" else "?"
        return f"{self.kind(i, j)} = {count}" if len(self.shown) == 2 else str(count)

    @cached_property
    def table(self) -> table.Table:
        names, cells = self.confusion.labels, self.confusion.cells
        top = max(map(max, cells)) or 1
        lines = [
            table.row(
                str(i),
                [f"actually {names[i]}", *(self._text(i, j) for j in self.shown)],
                [None, *(cells[i][j] / top for j in self.shown)],
            )
            for i in self.shown
        ]
        note = f"{len(self.shown)} of the {len(names)} classes." * (len(self.shown) < len(names))
        return table.Table(
            "matrix",
            "Confusion matrix",
            "A row for each actual class, and a column for each predicted one.",
            ["", *(f"predicted {names[j]}" for j in self.shown)],
            lines,
            note=note,
        )

    def using(self, said: str, top: str, others: Sequence[str]) -> Frame:
        """Marks the cells above a fraction's line, and the others that it uses. `top` may be "right"."""
        parts: dict[str, list[str]] = {"top": [], "used": [], "unused": []}
        for i in self.shown:
            for column, j in enumerate(self.shown, 1):
                above = i == j if top == "right" else self.kind(i, j) == top
                parts["top" if above else "used" if self.kind(i, j) in others else "unused"].append(
                    table.cell(str(i), column)
                )
        return self.table.frame(said, chosen=parts["top"], current=parts["used"], muted=parts["unused"])

    @property
    def counts(self) -> list[Term]:
        return [named(name, count) for name, count in zip(("TP", "FP", "FN"), self.confusion.own, strict=True)]
