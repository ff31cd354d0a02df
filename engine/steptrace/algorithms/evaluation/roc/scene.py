"""The curve, and the table of scores behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from steptrace.algorithms.common.rates import Cut, place_of
from steptrace.algorithms.common.residuals import WORKED
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Json
from steptrace.trace.views.plot import Plot


@dataclass(frozen=True, eq=False)
class Scene:
    cuts: Sequence[Cut]
    positive: str

    @property
    def last(self) -> Cut:
        return self.cuts[-1]

    def path(self, end: int) -> tuple[list[float], list[float]]:
        """The corners of the curve, up to one cut."""
        cuts = self.cuts[: end + 1]
        bends = [
            b
            for a, b, c in zip(cuts, cuts[1:], cuts[2:], strict=False)
            if (b.tp - a.tp) * (c.fp - b.fp) != (c.tp - b.tp) * (b.fp - a.fp)
        ]
        corners = [cuts[0], *bends, cuts[-1]]
        return [round(cut.fp / self.last.fp, 5) for cut in corners], [
            round(cut.tp / self.last.tp, 5) for cut in corners
        ]

    def so_far(self, end: int) -> list[Json]:
        x, y = self.path(end)
        drawn = [marks.curve("curve", x, y), marks.points("head", ["now"], x[-1:], y[-1:])]
        return drawn + self.stops(end)

    def stops(self, end: int) -> list[Json]:
        """On a short curve, each threshold is written by its point."""
        if len(self.cuts) > WORKED + 1:
            return []
        cuts = list(enumerate(self.cuts[1 : end + 1], 1))
        x, y = zip(*(place_of(cut, self.last) for _, cut in cuts), strict=True)
        texts = [marks.label(f"stop:{i}:label", place_of(cut, self.last), str(cut.threshold)) for i, cut in cuts]
        return [marks.points("stops", [f"stop:{i}" for i, _ in cuts], x, y), *texts]

    @cached_property
    def plot(self) -> Plot:
        said = "The true positive rate against the false positive rate. The dashed diagonal is guessing."
        chance = marks.line("chance", (0, 0), (1, 1), dashed=True, role="muted")
        return Plot(
            "roc",
            "ROC curve",
            said,
            Axis("false positive rate", -0.04, 1.04),
            Axis("true positive rate", -0.04, 1.04),
            [chance],
            height=360,
        )

    @cached_property
    def table(self) -> table.Table:
        shown = list(pairwise(self.cuts[: table.MOST_ROWS + 1]))
        lines = [
            table.row(f"cut:{i}", [b.threshold, b.tp - a.tp, b.fp - a.fp, b.tp, b.fp])
            for i, (a, b) in enumerate(shown, 1)
        ]
        note = f"The highest {len(lines)} of {len(self.cuts) - 1} scores." * (len(lines) < len(self.cuts) - 1)
        return table.Table(
            "scores",
            "Highest score first",
            "Each distinct score, what has it, and the running counts.",
            ["score", "positives", "negatives", "TP so far", "FP so far"],
            lines,
            note=note,
        )
