from collections.abc import Sequence
from itertools import combinations

from steptrace.algorithms.common.components import Projection
from steptrace.algorithms.common.components.projection import coordinate
from steptrace.algorithms.common.components.table_steps import WORKED, labelled_matrix, values_table
from steptrace.algorithms.common.scatter import MOST_LABELS, row_ids, scatter
from steptrace.inputs.column import FEW_ROWS, Column
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc
from steptrace.maths.functions import sqrt
from steptrace.maths.linear import Matrix
from steptrace.maths.names import Name, sub
from steptrace.maths.terms import term, terms
from steptrace.maths.words import plural, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot


class GivenMatrix(Step):
    kind = "given-covariance"
    standardised: bool
    given: Context[Matrix]
    covariance: Context[Matrix]
    names: Context[Sequence[str]]

    def title(self) -> str:
        return "Turn the covariances into correlations" if self.standardised else "Read the covariance matrix"

    def text(self) -> str:
        widest = max(range(len(self.given)), key=lambda i: self.given[i][i])
        return sentences(
            "The matrix C holds all that PCA needs: variances on its diagonal, and elsewhere how two features vary"
            " together.",
            f"No single feature has more variance than {self.names[widest]}, with {self.given[widest][widest]}.",
            (
                "To give each an equal say, divide every entry by the standard deviations of its row and its column."
                if self.standardised
                else "The first component will have at least that much."
            ),
        )

    def working(self) -> Working:
        c = self.given
        for i, j in combinations(range(min(len(c), WORKED) * self.standardised), 2):
            if c[i][i] and c[j][j]:
                yield calc(
                    ("correlation", i + 1, j + 1),
                    "r" + sub(i + 1, j + 1),
                    c[i][j] / (sqrt(term(c[i][i])) * sqrt(term(c[j][j]))),
                    self.covariance[i][j],
                )

    def frames(self) -> Frames:
        picture = labelled_matrix("covariance", "The matrix C", self.covariance, self.names, self.names)
        yield picture.frame(f"The {len(self.names)} × {len(self.names)} matrix C.")


class Project(Step):
    kind = "project"
    projected: Context[Matrix]
    fitted: Context[Projection]
    data: Context[Dataset]
    original: Context[Dataset]

    def title(self) -> str:
        return f"Project the {rows_word()}"

    def text(self) -> str:
        count, size = len(self.fitted.components), len(self.data.features)
        lost = any(self.fitted.eigenvalues[count:])
        moved = "standardised" if self.fitted.centring.spreads else "centred"
        return sentences(
            f"A {rows_word(1)}'s coordinate on a component is how far along that axis it lies: the dot product of the"
            f" {moved} {rows_word(1)} with v.",
            f"So {self.original.called(0)} lies at {self.projected[0][0]:~} on the first.",
            (
                f"Each {rows_word(1)} is now {plural(count, 'number')} in place of {size}."
                if count < size
                else (
                    f"With every component kept, this only turns or mirrors the {moved} cloud: all its distances stay,"
                    " and the new features are uncorrelated."
                )
            ),
            count < size
            and (
                "What is lost is its distance from the kept axes, and no other axes would make the sum of those squared"
                " distances smaller."
                if lost
                else "Nothing is lost, as the other directions have no spread."
            ),
        )

    def working(self) -> Working:
        for row in range(2 if len(self.data.features) <= 8 else 0):
            point = terms(self.fitted.centring.point(self.data.point(row)))
            for place, component in enumerate(self.fitted.components[:2]):
                label = Name(f"PC{place + 1}({{}})", self.original.tag(row))
                yield calc(
                    ("projected", self.data.names[row], place + 1),
                    label,
                    coordinate(point, terms(component)),
                    self.projected[row][place],
                )

    def _shadows(self) -> Plot:
        """Two features, falling on to the first axis."""
        xy = self.fitted.centring.floats(self.data)
        axis = [x.f for x in self.fitted.components[0]]
        feet = self.fitted.floats(self.data)[:, :1] * axis
        drawn: list[Mark] = [
            marks.boundary("axis", (axis[1], -axis[0]), 0, "PC1"),
            marks.points(
                "feet", [f"foot:{name}" for name in self.data.names], feet[:, 0], feet[:, 1], group="projected"
            ),
        ]
        if len(xy) <= FEW_ROWS:
            drawn += [
                marks.line(f"drop:{row}", a, b, dashed=True) for row, (a, b) in enumerate(zip(xy, feet, strict=True))
            ]
        moved = self.data.having(
            [
                Column(f"{each} (centred)", cells, True)
                for each, cells in zip(self.data.features, xy.T.tolist(), strict=True)
            ]
        )
        said = f"Each {rows_word(1)} drops at a right angle on to the first axis."
        plot = scatter(
            moved,
            said,
            drawn,
            classes=["projected"],
            name="projected",
            title="Dropping on to the first axis",
            named_by=self.original,
        )
        plot.equal = True
        return plot

    def _turned(self) -> Plot:
        found, said = self.fitted.floats(self.data), f"The {rows_word()} in their new coordinates."
        if found.shape[1] > 1:
            turned = self.data.having([Column(f"PC{place + 1}", found[:, place].tolist(), True) for place in (0, 1)])
            return scatter(turned, said, name="projected", title="In the new coordinates", named_by=self.original)
        drawn: list[Mark] = [marks.points("rows", row_ids(self.data), found[:, 0], [0] * len(found))]
        if len(found) <= MOST_LABELS:
            drawn += [marks.label(f"label:{row}", (x, 0), self.original.tag(row)) for row, x in enumerate(found[:, 0])]
        return Plot(
            "projected", "In the new coordinate", said, Axis("PC1"), Axis("", -1, 1, names=[]), drawn, height=170
        )

    def frames(self) -> Frames:
        plot = self._shadows() if self.data.planar and len(self.fitted.components) == 1 else self._turned()
        yield plot.frame(plot.description)
        if len(self.data) <= table.MOST_ROWS:
            columns = [f"PC{place + 1}" for place in range(len(self.fitted.components))]
            picture = values_table("scores", "The new coordinates", self.data, columns, self.projected)
            yield picture.frame(plot.description)
