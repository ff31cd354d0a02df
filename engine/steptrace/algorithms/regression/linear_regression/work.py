from steptrace.algorithms.regression._design import Line
from steptrace.algorithms.regression._normal_equations import least_squares
from steptrace.algorithms.regression._problem import Shape
from steptrace.algorithms.regression._scoring import Penalty, fitted_or_given, scored, set_up
from steptrace.algorithms.regression._summary import Known
from steptrace.algorithms.regression.linear_regression.problem import Problem, Result
from steptrace.algorithms.regression.linear_regression.summary_line import line_from_summary
from steptrace.errors import InputError
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc
from steptrace.maths.functions import V, ln
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named
from steptrace.maths.words import plural, sentences
from steptrace.trace.algorithm import Model
from steptrace.trace.flow import Steps, answer
from steptrace.trace.step import Context, Step, Working


def information_criterion(sse: V, size: V, coefficients: V) -> V:
    return size * ln(sse / size) + coefficients * ln(size)


def linear_regression(problem: Problem) -> Steps[Result]:
    if problem.summary is not None:
        return (yield from line_from_summary(problem, Known(problem.summary)))
    if problem.data is None:
        raise InputError("give a table in data, or else a summary", "data")
    line, scene = yield from fitted_or_given(problem, least_squares)
    fit = yield from scored(problem, line, scene, Penalty())
    size, coefficients = len(problem.dataset), len(scene.design.free)
    bic = information_criterion(fit.sse, ratio(size), ratio(coefficients))
    yield Bic(bic, coefficients, size, fit.sse)
    return Result(**vars(fit), bic=bic, fit=fit)


def fit(shape: Shape, data: Dataset) -> Steps[Model]:
    return (yield from least_squares((yield from set_up(shape, data))))


def best_line(data: Dataset) -> Line:
    """The plain least-squares fit with no steps, for another algorithm to build on."""
    return answer(least_squares(answer(set_up(Shape.model_validate({}), data))))


class Bic(Step):
    kind = "bic"
    bic: Number
    coefficients: int
    size: Context[int]
    sse: Context[Number]

    def title(self) -> str:
        return "Weigh the fit against the model's size"

    def text(self) -> str:
        cut = ratio(1) - ratio(self.size) ** ratio(-1, self.size)
        return sentences(
            "Adding a term can never raise the least SSE, so R² always favours the larger model. BIC charges ln n for"
            f" each coefficient, and this model has {self.coefficients}. Among models of the same data, the lowest BIC"
            " wins.",
            (
                f"With {plural(self.size, 'observation')}, another term would have to cut SSE by {cut:%} to pay its"
                " way."
                if self.sse
                else "Here SSE is 0, so its logarithm is −∞, and BIC cannot compare this model with others."
            ),
        )

    def working(self) -> Working:
        working = information_criterion(
            named("SSE", self.sse, "sse"), named("n", self.size), named("p", self.coefficients)
        )
        yield calc("bic", "BIC", working, self.bic, formula=True)
