"""The step from the last pass to the exact coefficients."""

from steptrace.algorithms.common.residuals import summed
from steptrace.algorithms.regression._design import Line, Y
from steptrace.algorithms.regression._normal_equations import coefficient_lines, condition
from steptrace.algorithms.regression._scene import beta, beta_name, said
from steptrace.algorithms.regression.lasso.steps import shrunk, signs_of
from steptrace.algorithms.regression.lasso.system import System
from steptrace.maths.calculation import Calculation, calc, statement
from steptrace.maths.functions import total
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name, sub, symbol
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, combination, named, node, relation, term, unknown
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.step import Context, Step, Working

_MOST_INVERTED = 3
_MOST_WRITTEN = 4
"""Equations, terms of the intercept, and checks."""
_ILL_CONDITIONED = 1e4


class Settle(Step):
    kind = "settle"
    intercept: Number
    coefficients: Vector
    reached: Context[Vector]
    line: Context[Line]
    system: Context[System]

    def title(self) -> str:
        return "Solve exactly for the terms that are left" if len(self.reached) > 1 else "Write down the model"

    def text(self) -> str:
        system, design, found = self.system, self.line.design, self.coefficients
        zeros = [system.name(j) for j, value in enumerate(found) if not value]
        moved = [
            system.name(j)
            for j, (a, b) in enumerate(zip(signs_of(found), signs_of(self.reached), strict=True))
            if a != b
        ]
        if len(found) == 1:
            how = "With one coefficient there is nothing to go round for, so that update is final."
        elif not any(found):
            how = "No pull is beyond the threshold, so nothing enters the model."
        else:
            plain = (
                f"ridge, which adds {symbol('lambda2', 'λ₂')} along the diagonal" if system.second else "least squares"
            )
            how = sentences(
                (
                    "The passes have reached the answer, and it can be checked directly."
                    if found == self.reached
                    else "More passes would only creep towards the answer."
                ),
                "Once the signs are known, each |β| is just β or −β, and the minimum solves linear equations: those of"
                f" {plain}, with each pull moved t towards 0.",
                bool(moved)
                and f"The signs so far are not quite final: followed to the end, they change for {listed(moved, 4)}.",
                bool(zeros)
                and (
                    f"As a check, the {agree(len(zeros), 'pull', 'pulls')} on {listed(zeros, 4)}"
                    f" {agree(len(zeros), 'stays', 'stay')} within the threshold, so 0 is right there."
                ),
            )
        return sentences(
            how,
            design.intercept and "The intercept then puts the fit through the means.",
            f"The model is {said(self.line)}.",
        )

    def _solution(self, active: list[int]) -> Calculation | None:
        """The coefficients that are not 0, by an inverse, where a calculator could find one."""
        matrix = self.system.block(active)
        if (
            not self.line.design.exact
            or not all(x.d for row in matrix for x in row)
            or condition(matrix) > _ILL_CONDITIONED
        ):
            return None
        found = tuple([self.coefficients[j] for j in active])
        label = f"({', '.join([beta_name(j + 1) for j in active])})"
        return calc("beta", label, node("Inverse", [matrix]) @ term([self._side(j) for j in active]), found)

    def _side(self, j: int) -> Term:
        """The pull on a term, moved t towards 0."""
        pull, edge = term(self.system.pulls[j]), named("t", self.system.threshold, "threshold")
        return pull - edge if self.coefficients[j] > 0 else pull + edge

    def working(self) -> Working:
        system, line, design = self.system, self.line, self.line.design
        signs = signs_of(self.coefficients)
        active = [j for j, way in enumerate(signs) if way]
        if len(signs) > 1 and len(active) <= _MOST_WRITTEN:
            unknowns = [unknown(beta_name(j + 1)) for j in active]
            for j, row in zip(active, system.block(active), strict=True):
                left = combination(zip(row, unknowns, strict=True))
                yield statement(("equation", j + 1), Name("{}", system.name(j)), relation(left, "=", self._side(j)))
        slopes = {}
        if len(active) == 1:
            slopes[active[0] + 1] = shrunk(system, active[0], system.pulls[active[0]])
        elif 1 < len(active) <= _MOST_INVERTED and (solved := self._solution(active)):
            yield solved
        means = [(j + 1, design.written_mean(j + 1)) for j in active]
        level, intercept = design.written_mean(Y), None
        if len(active) <= _MOST_WRITTEN:
            working = total([named("ȳ", level), *[-(beta(line, j) * named("x̄" + sub(j), mean)) for j, mean in means]])
            parts = [line.numbers[j] * mean for j, mean in means]
            intercept = summed(("beta", 0), "β₀", working, self.intercept, level, *parts, formula=True)
        yield from coefficient_lines(line, intercept, slopes)
        for j in [j for j, way in enumerate(signs) if not way][: _MOST_WRITTEN * (len(signs) > 1)]:
            pull = design.number(line.leftover(j + 1))
            yield calc(
                ("check", j + 1),
                f"|ρ{sub(j + 1)}| ≤ t",
                relation(abs(term(pull)), "<=", named("t", system.threshold, "threshold")),
                True,
            )
