"""Predicts the gaps from the other features."""

from collections.abc import Mapping

from steptrace.algorithms.common.scatter import row_ids
from steptrace.algorithms.preparation._pictures import WORKED
from steptrace.algorithms.preparation._sample import Sample
from steptrace.algorithms.preparation.impute.problem import Problem
from steptrace.algorithms.preparation.impute.scene import Pool, Scene
from steptrace.algorithms.regression.linear_regression.work import best_line
from steptrace.errors import InputError, quoted
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc, statement
from steptrace.maths.functions import total
from steptrace.maths.names import Name, sub
from steptrace.maths.number import Number
from steptrace.maths.terms import combination, named, term, unknown
from steptrace.maths.words import listed, rows_word, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot


def regress(problem: Problem, pool: Pool, scene: Scene) -> Steps[dict[int, Number]]:
    data = problem.dataset
    table = Dataset(data.names, tuple(problem.predictors), problem.gappy, data.named)
    try:
        line = best_line(table.take(pool.donors))
    except InputError as error:
        where = "" if pool.group is None else f" in group {quoted(pool.group)}"
        cause = str(error).split(". ")[0]
        raise InputError(
            f"the regression cannot be fitted to the complete rows{where}: {cause}. Choose other features, or another"
            " method",
            "method",
        ) from None
    intercept, *slopes = (x.as_decimal() for x in line.numbers)
    coefficients = {column.name: slope for column, slope in zip(table.features, slopes, strict=True)}
    predictions = {row: line.predict(table.point(row)).as_decimal() for row in pool.gaps}
    yield FitRegression(pool.group, intercept, coefficients, predictions, table, pool, scene)
    return predictions


class FitRegression(Step):
    kind = "fit-regression"
    group: str | None
    intercept: Number
    coefficients: dict[str, Number]
    predictions: Context[Mapping[int, Number]]
    data: Context[Dataset]
    pool: Context[Pool]
    scene: Context[Scene]

    @property
    def symbols(self) -> list[str]:
        count = len(self.coefficients)
        return ["x"] if count == 1 else [f"x{sub(place + 1)}" for place in range(count)]

    def title(self) -> str:
        return f"Predict the gaps by regression{self.scene.within(self.pool)}"

    def text(self) -> str:
        data, pool = self.data, self.pool
        reach = [column.take(pool.donors).extremes for column in data.features]
        beyond = [
            row
            for row in pool.gaps
            if any(not low <= x <= high for x, (low, high) in zip(data.point(row), reach, strict=True))
        ]
        return sentences(
            f"What else is known about each {rows_word(1)} may say something about its {data.target}. Fit y ="
            f" {data.target} to"
            f" {listed([f'{x} = {column}' for x, column in zip(self.symbols, data.features, strict=True)])} by least"
            f" squares, using the complete {self.scene.called(pool.donors)}. Then put {self.scene.called(pool.gaps)}"
            " into the equation.",
            len(data.features) > 1
            and "The coefficients solve the normal equations, which linear-regression works in full.",
            bool(beyond)
            and f"For {self.scene.called(beyond)} this reaches beyond the values that were fitted, so trust it less.",
            len(pool.gaps) > WORKED and f"The first {WORKED} of the {len(pool.gaps)} are worked here.",
        )

    def working(self) -> Working:
        data, slopes, group = self.data, list(self.coefficients.values()), () if self.group is None else (self.group,)
        if len(slopes) == 1:
            x, y = data.features[0].take(self.pool.donors), data.target.take(self.pool.donors)
            yield calc(
                ("slope", *group),
                "slope",
                named("Σ(x − x̄)(y − ȳ)", x.scatter(y).as_decimal()) / named("Σ(x − x̄)²", Sample(x).squares),
                slopes[0],
                formula=True,
            )
            working = named("ȳ", Sample(y).mean) - named("slope", slopes[0], ("slope", *group)) * named(
                "x̄", Sample(x).mean
            )
            yield calc(("intercept", *group), "intercept", working, self.intercept, formula=True)
        if len(slopes) <= WORKED:
            parts = [(slope, unknown(x)) for slope, x in zip(slopes, self.symbols, strict=True)]
            yield statement(("model", *group), "ŷ", combination([(self.intercept, None), *parts]))
        for row in self.pool.gaps[:WORKED]:
            products = [term(slope) * x for slope, x in zip(slopes, data.point(row), strict=True)]
            yield calc(
                ("fill", data.names[row]),
                Name("ŷ({})", self.scene.called([row])),
                total([term(self.intercept), *products]),
                self.predictions[row],
            )

    def frames(self) -> Frames:
        yield self.scene.sources(self.pool)
        if len(self.coefficients) == 1:
            data, (slope,) = self.data, self.coefficients.values()
            x, donors, gaps = data.features[0], self.pool.donors[:200], self.pool.gaps[:200]
            drawn: list[marks.Mark] = [
                marks.boundary("line", (slope, -1), self.intercept),
                marks.points(
                    "known",
                    row_ids(data, donors),
                    x.take(donors).floats,
                    data.target.take(donors).floats,
                    group="known",
                ),
                marks.crosses(
                    "filled",
                    row_ids(data, gaps),
                    x.take(gaps).floats,
                    [self.predictions[row] for row in gaps],
                    group="filled",
                ),
            ]
            said = f"The fills lie on the least-squares line of {data.target} against {x}."
            yield Plot(
                f"line:{self.group or ''}",
                "The regression",
                said,
                Axis(x.heading),
                Axis(data.target.heading),
                drawn,
                ("known", "filled"),
            ).frame(said)
