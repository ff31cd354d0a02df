from steptrace.algorithms.common.residuals import WORKED, summed
from steptrace.algorithms.common.winners import foremost
from steptrace.algorithms.regression._design import Y
from steptrace.algorithms.regression._normal_equations import system as system_table
from steptrace.algorithms.regression._scene import beta_name
from steptrace.algorithms.regression.lasso.problem import from_alpha
from steptrace.algorithms.regression.lasso.system import System, excess, soft_threshold
from steptrace.maths.calculation import calc
from steptrace.maths.functions import total
from steptrace.maths.linear import Vector
from steptrace.maths.names import sub, symbol
from steptrace.maths.number import Number
from steptrace.maths.terms import Key, Term, named, term
from steptrace.maths.words import listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks


def _lambda() -> str:
    return symbol("lambda", "λ")


def signs_of(betas: Vector) -> list[int]:
    return [(beta.f > 0) - (beta.f < 0) for beta in betas]


def shrunk(system: System, j: int, pull: Number, source: Key | None = None) -> Term:
    """The working of the coefficient that this pull gives."""
    size = named("S" + sub(j + 1, j + 1), system.spreads[j][j])
    size = size + named(symbol("lambda2", "λ₂"), system.second, "lambda2") if system.second else size
    left = excess(named("ρ" + sub(j + 1), pull, source), named("t", system.threshold, "threshold"))
    return (-left if pull < 0 else left) / size


class ConvertAlpha(Step):
    kind = "convert-alpha"
    lambda1: Number
    lambda2: Number
    alpha: Context[Number]
    share: Context[Number]
    size: Context[int]

    def title(self) -> str:
        return f"Turn alpha into {_lambda()}"

    def text(self) -> str:
        return (
            "With r for l1_ratio, scikit-learn minimises SSE/(2n) + αrΣ|β| + ½α(1 − r)Σβ². Multiplying by 2n ="
            f" {2 * self.size} does not move the minimum, and gives the form used here, with {_lambda()} ="
            f" {self.lambda1}."
        )

    def working(self) -> Working:
        first, second = from_alpha(named("α", self.alpha), named("r", self.share), named("n", self.size))
        yield calc("lambda", _lambda(), first, self.lambda1, formula=True)
        if self.lambda2:
            yield calc("lambda2", symbol("lambda2", "λ₂"), second, self.lambda2, formula=True)


class Sums(Step):
    kind = "sum-products"
    pulls: Vector
    system: Context[System]

    def title(self) -> str:
        return "Sum the products"

    def text(self) -> str:
        system, design = self.system, self.system.scene.design
        top, joint = foremost(map(abs, self.pulls))
        return sentences(
            (
                "The intercept is not penalised, so take each column's mean away and leave the intercept until last."
                if design.intercept
                else "There is no intercept, so the columns are used as they stand."
            ),
            "All that matters is then S, the sums of products of each pair of columns. A column's sum with"
            f" {design.name(Y)} is its pull: how strongly it asks for a coefficient.",
            f"The {joint}{'strongest ' * (len(self.pulls) > 1)}pull is {self.pulls[top]}, from {system.name(top)}.",
        )

    def frames(self) -> Frames:
        design = self.system.scene.design
        corner = tuple(row[:WORKED] for row in self.system.spreads[:WORKED])
        yield system_table(design, design.slopes, corner, self.pulls, "S", design.name(Y))


class Threshold(Step):
    kind = "threshold"
    threshold: Number
    lambda_max: Number
    system: Context[System]

    def title(self) -> str:
        return "Find the threshold"

    def text(self) -> str:
        name = _lambda()
        return sentences(
            "Moving a coefficient off 0 lowers SSE at the rate of twice its pull, but raises the penalty at the rate"
            f" {name}, however small the move.",
            f"So it is worth moving only if the pull is beyond {name}/2 = {self.threshold}. That is why lasso gives"
            " exact zeros, where ridge does not.",
            f"Every coefficient is 0 once {name} reaches {self.lambda_max}"
            + (", as it has here." if self.system.first >= self.lambda_max else "."),
        )

    def working(self) -> Working:
        yield calc("threshold", "t", named(_lambda(), self.system.first, "lambda") / 2, self.threshold, formula=True)


class Pass(Step):
    kind = "coordinate-pass"
    number: int
    coefficients: Vector
    before: Context[Vector]
    system: Context[System]

    @property
    def steady(self) -> bool:
        return signs_of(self.coefficients) == signs_of(self.before)

    def title(self) -> str:
        return f"Pass {self.number}: update each coefficient in turn"

    def text(self) -> str:
        now, before = self.coefficients, self.before
        left = [self.system.name(j) for j, value in enumerate(now) if before[j] and not value]
        joined = [self.system.name(j) for j, value in enumerate(now) if value and not before[j]]
        return sentences(
            (
                "No one formula gives all the coefficients, but there is one for each while the others are held still."
                " Start them all at 0."
                if self.number == 1
                else "An update can change the pull on the others, so go round again."
            ),
            f"They are now {listed([f'{value:~}' for value in now], 8)}.",
            bool(joined) and f"The model takes in {listed(joined, 4)}.",
            bool(left) and f"It drops {listed(left, 4)}, whose work the others have taken over.",
            self.steady and ("Nothing has moved." if now == before else "None has changed sign, left 0 or reached it."),
        )


class SoftThreshold(Step):
    kind = "soft-threshold"
    term: str
    pull: Number
    coefficient: Number
    place: Context[int]
    betas: Context[Vector]
    number: Context[int]
    system: Context[System]

    def title(self) -> str:
        return f"Soft-threshold {self.term}"

    def text(self) -> str:
        edge, others = self.system.threshold, any(beta for k, beta in enumerate(self.betas) if k != self.place)
        opening = (
            f"{'Less what the other terms already explain, the' if others else 'The'} pull ρ on {self.term} is"
            f" {self.pull:~}."
        )
        if not self.coefficient:
            return f"{opening} That is not beyond the threshold of {edge}, so the coefficient is exactly 0."
        by = f"its sum of squares plus {symbol('lambda2', 'λ₂')}" if self.system.second else "its sum of squares"
        return (
            f"{opening} That is beyond the threshold, so move it {edge} towards 0, and divide what is left by {by}:"
            f" {self.coefficient:~}."
        )

    def working(self) -> Working:
        system, j = self.system, self.place
        others = [(system.spreads[j][k], value) for k, value in enumerate(self.betas) if k != j and value]
        working = total([term(system.pulls[j]), *[-(term(size) * value) for size, value in others]])
        rho = "ρ" + sub(j + 1)
        yield summed(
            ("pull", j + 1),
            rho,
            working if len(others) <= WORKED else term(self.pull),
            self.pull,
            system.pulls[j],
            *[size * value for size, value in others],
        )
        if system.spreads[j][j] or system.second:
            working = shrunk(system, j, self.pull, ("pull", j + 1))
            yield calc(("update", j + 1), beta_name(j + 1), working, self.coefficient, formula=True)

    def frames(self) -> Frames:
        if self.number == 1:
            at = (self.pull, soft_threshold(self.pull, self.system.threshold))
            spot = [marks.points("spot", ["pull"], at[:1], at[1:]), marks.label("spot:label", at, self.term)]
            yield self.system.plot.frame(
                f"The threshold turns a pull of {at[0]} into {at[1]}.", add=spot, current=["pull"]
            )
