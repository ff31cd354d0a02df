"""From a table to its covariance matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.common.components.projection import Centring
from steptrace.algorithms.common.scatter import row_id, scatter
from steptrace.algorithms.common.winners import foremost
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import mean, sqrt, total
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.names import Name, sub
from steptrace.maths.terms import named, term, terms
from steptrace.maths.words import listed, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.plot import Plot

WORKED = 4
"""The most features whose working is written out."""
_TERMS = 8


@formula
def divisor_of(size: int, variance: str) -> int:
    return size - 1 if variance == "sample" else size


def labelled_matrix(
    name: str, title: str, entries: Matrix, rows: Sequence[object], columns: Sequence[object]
) -> table.Table:
    """A heat map with names down its side and along its top, or the top left of a large one."""
    width = table.MOST_COLUMNS - 1
    shown = [line[:width] for line in entries[: table.MOST_ROWS]]
    top = max(abs(x.f) for line in shown for x in line) or 1
    lines = [table.row(str(i), [rows[i], *line], [None, *[x.f / top for x in line]]) for i, line in enumerate(shown)]
    whole = len(entries) == len(shown) and len(entries[0]) <= width
    note = "" if whole else f"The top left corner of {len(entries)} × {len(entries[0])}."
    return table.Table(name, title, f"{title}, as a table.", ["", *columns[:width]], lines, note=note)


def values_table(name: str, title: str, data: Dataset, columns: Sequence[object], values: Matrix) -> table.Table:
    """New values for the first rows of a table."""
    width = table.MOST_COLUMNS - 2
    lines = [table.row(row_id(data, row), [data.names[row], *line[:width]]) for row, line in enumerate(values)]
    whole = len(values) == len(data) and len(columns) <= width
    note = "" if whole else f"Part of a table of {len(data)} × {len(columns)}."
    return table.Table(name, title, f"{title}.", ["", *columns[:width]], lines, note=note)


@dataclass(frozen=True, eq=False)
class Scene:
    data: Dataset
    centring: Centring

    @cached_property
    def centred(self) -> Matrix:
        """The first rows."""
        return tuple([self.centring.point(self.data.point(row)) for row in range(min(len(self.data), table.MOST_ROWS))])

    @property
    def _word(self) -> str:
        return "standardised" if self.centring.spreads else "centred"

    @cached_property
    def plot(self) -> Plot:
        axes = zip(self.data.features, self.centring.floats(self.data).T.tolist(), strict=True)
        moved = self.data.having([Column(f"{each} ({self._word})", cells, True) for each, cells in axes])
        origin = marks.crosses("mean", ["mean:point"], [0], [0])
        plot = scatter(
            moved,
            f"The {self._word} {rows_word()}, round a cross at the origin.",
            [origin],
            title=f"The {self._word} data",
            named_by=self.data,
        )
        plot.equal = True
        return plot

    @cached_property
    def table(self) -> table.Table:
        return values_table("centred", f"The {self._word} values", self.data, self.data.features, self.centred)


class Centre(Step):
    kind = "centre"
    means: Vector
    spreads: Vector | None
    scene: Context[Scene]

    def title(self) -> str:
        return "Standardise the features" if self.spreads else "Centre the features"

    def text(self) -> str:
        features = self.scene.data.features
        flat = [each for each in features if each.extremes[0] == each.extremes[1]]
        return sentences(
            "PCA looks for the directions in which the cloud spreads, not for where it lies, so subtract each feature's"
            " mean:",
            listed([f"{each:~} from {column}" for each, column in zip(self.means, features, strict=True)], WORKED)
            + ".",
            self.spreads is not None
            and "Then divide by its standard deviation s, so that no feature wins by its units alone.",
            bool(flat) and f"Nothing varies in {listed(flat, WORKED)}, so only zeros are left there.",
        )

    def working(self) -> Working:
        data = self.scene.data
        for place, column in enumerate(data.features[:WORKED]):
            working = (
                mean(terms(column.numbers)) if len(data) <= 12 else named("Σx", column.total) / named("n", len(data))
            )
            yield calc(("mean", column.name), Name("mean({})", str(column)), working, self.means[place])
            if self.spreads and (squares := column.scatter(column)):
                divisor = round((squares / self.spreads[place] ** 2).f)
                yield calc(
                    ("deviation", column.name),
                    Name("s({})", str(column)),
                    sqrt(term(squares) / divisor),
                    self.spreads[place],
                )

    def frames(self) -> Frames:
        if self.scene.data.planar:
            yield self.scene.plot.frame(self.scene.plot.description)
        yield self.scene.table.frame("Every column now adds up to 0.")


class Covariance(Step):
    kind = "covariance"
    covariance: Context[Matrix]
    divisor: int
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the correlation matrix" if self.scene.centring.spreads else "Find the covariance matrix"

    @cached_property
    def _strongest(self) -> str:
        c, features = self.covariance, self.scene.data.features
        links = {
            (j, i): c[i][j].f / c[i][i].f ** 0.5 / c[j][j].f ** 0.5
            for i in range(len(c))
            for j in range(i)
            if c[i][j] and c[i][i] and c[j][j]
        }
        if len(c) == 1:
            return "With one feature, C is just its variance."
        if not links:
            return "No two features vary together, so the features' own axes are already the principal ones."
        place, joint = foremost(round(abs(link), 9) for link in links.values())
        i, j = list(links)[place]
        trend = (
            f"{features[i]} and {features[j]} tend to rise together"
            if c[i][j] > 0
            else f"{features[j]} tends to fall as {features[i]} rises"
        )
        return (
            f"Here {trend} (C{sub(i + 1, j + 1)} {c[i][j]:=}), so one slanted axis can stand for much of both."
            if abs(links[i, j]) > 0.5
            else f"The links are weak here. The {joint}strongest is that {trend} (C{sub(i + 1, j + 1)} {c[i][j]:=})."
        )

    def text(self) -> str:
        size = len(self.scene.data)
        return sentences(
            "Each entry of C multiplies two centred columns, adds up the products and divides by"
            f" {'n' if self.divisor == size else 'n − 1'} = {self.divisor}.",
            "The diagonal holds the variances, and the rest says how two features vary together.",
            self.scene.centring.spreads is not None and "For standardised features, these are the correlations.",
            self._strongest,
        )

    def working(self) -> Working:
        size = min(len(self.covariance), 3)
        for i in range(size):
            for j in range(i, size):
                value = self.covariance[i][j]
                if len(self.scene.data) <= _TERMS:
                    products = total([term(x[i]) ** 2 if i == j else term(x[i]) * x[j] for x in self.scene.centred])
                else:
                    products = term(value * self.divisor)
                yield calc(("covariance", i + 1, j + 1), "C" + sub(i + 1, j + 1), products / self.divisor, value)

    def frames(self) -> Frames:
        names = self.scene.data.features
        yield labelled_matrix("covariance", "The matrix C", self.covariance, names, names).frame(self._strongest)
