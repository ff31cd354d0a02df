"""Paired data that is known only by its totals, or by its means and spreads."""

from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from steptrace.algorithms.common.residuals import summed, tidied
from steptrace.errors import InputError
from steptrace.inputs.fields import Fields, NonNegative, Num, between
from steptrace.maths.calculation import apart
from steptrace.maths.functions import sqrt
from steptrace.maths.number import Number, number
from steptrace.maths.terms import Term, named
from steptrace.maths.words import listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

SYMBOLS = {
    "n": "n",
    "sum_x": "Σx",
    "sum_y": "Σy",
    "sum_xx": "Σx²",
    "sum_xy": "Σxy",
    "sum_yy": "Σy²",
    "mean_x": "x̄",
    "mean_y": "ȳ",
    "sxx": "S_xx",
    "sxy": "S_xy",
    "syy": "S_yy",
    "sd_x": "s_x",
    "sd_y": "s_y",
    "variance_x": "var(x)",
    "variance_y": "var(y)",
    "covariance": "cov(x, y)",
    "r": "r",
}
ABOUT_MEANS, AVERAGED = ("sxx", "sxy", "syy"), ("variance_x", "covariance", "variance_y")
ABOUT_ORIGIN = ("sum_xx", "sum_xy", "sum_yy")


class _Rule(NamedTuple):
    gives: str
    needs: tuple[str, ...]
    formula: Callable[..., Any]


_RULES = (
    _Rule("mean_x", ("sum_x", "n"), lambda whole, n: whole / n),
    _Rule("mean_y", ("sum_y", "n"), lambda whole, n: whole / n),
    _Rule("sxx", ("sum_xx", "n", "mean_x"), lambda squares, n, mean: squares - n * mean**2),
    _Rule("syy", ("sum_yy", "n", "mean_y"), lambda squares, n, mean: squares - n * mean**2),
    _Rule("sxy", ("sum_xy", "n", "mean_x", "mean_y"), lambda products, n, x, y: products - n * x * y),
    _Rule("sxy", ("r", "sxx", "syy"), lambda r, xx, yy: r * sqrt(xx) * sqrt(yy)),
    _Rule("variance_x", ("sd_x",), lambda sd: sd**2),
    _Rule("variance_y", ("sd_y",), lambda sd: sd**2),
    _Rule("covariance", ("r", "sd_x", "sd_y"), lambda r, x, y: r * x * y),
    _Rule("covariance", ("r", "variance_x", "variance_y"), lambda r, xx, yy: r * sqrt(xx) * sqrt(yy)),
)


class Summary(Fields):
    """Give n and the sums; or the means with sxx and sxy; or the means with the spreads and r or the covariance."""

    n: Annotated[int, between(1, 10**12)] | None = Field(None, description="The number of pairs.")
    sum_x: Num | None = Field(None, description="Σx.")
    sum_y: Num | None = Field(None, description="Σy.")
    sum_xx: NonNegative | None = Field(None, description="Σx².")
    sum_xy: Num | None = Field(None, description="Σxy.")
    sum_yy: NonNegative | None = Field(None, description="Σy².")
    mean_x: Num | None = Field(None, description="x̄.")
    mean_y: Num | None = Field(None, description="ȳ.")
    sxx: NonNegative | None = Field(None, description="Σ(x − x̄)².")
    sxy: Num | None = Field(None, description="Σ(x − x̄)(y − ȳ).")
    syy: NonNegative | None = Field(None, description="Σ(y − ȳ)².")
    sd_x: NonNegative | None = Field(None, description="The standard deviation of x.")
    sd_y: NonNegative | None = Field(None, description="The standard deviation of y.")
    variance_x: NonNegative | None = Field(None, description="The variance of x.")
    variance_y: NonNegative | None = Field(None, description="The variance of y.")
    covariance: Num | None = Field(None, description="The covariance, with the same divisor as the variances.")
    r: Num | None = Field(None, description="The correlation, from −1 to 1.")


class Known:
    """What a summary gives, and all that follows from it."""

    def __init__(self, summary: Summary) -> None:
        self.given = {name: number(x) for name in SYMBOLS if (x := getattr(summary, name)) is not None}
        self.values = dict(self.given)
        self.rules: list[_Rule] = []
        if self.has("r") and abs(self["r"]) > 1:
            raise InputError(f"r is {summary.r}, but a correlation lies between −1 and 1", "summary", "r")
        for rule in _RULES:
            if self.has(*rule.needs):
                self._apply(rule)
        for names in (ABOUT_ORIGIN, ABOUT_MEANS, AVERAGED):
            self._check(*names)
        if self.has("sxx", "sxy", "variance_x", "covariance") and (
            self["sxy"] * self["variance_x"] != self["covariance"] * self["sxx"]
        ):
            raise InputError("the sums and the variances give different slopes. Leave one set out", "summary")

    def _apply(self, rule: _Rule) -> None:
        found, sources = tidied(rule.formula(*map(self.__getitem__, rule.needs))), listed(rule.needs)
        if not found.finite:
            raise InputError(f"{sources} are too large to work with", "summary")
        if rule.gives in ("sxx", "syy") and found < 0:
            raise InputError(
                f"{sources} make {rule.gives} {found}, but a sum of squares cannot be negative. Is {rule.needs[0]} the"
                " sum of the squares?",
                "summary",
                rule.needs[0],
            )
        if not self.has(rule.gives):
            self.values[rule.gives] = found
            self.rules.append(rule)
        elif found != self[rule.gives]:
            stated, implied = apart(self[rule.gives], found)
            raise InputError(f"{rule.gives} is {stated}, but {sources} make it {implied}. Leave one out", "summary")

    def _check(self, xx: str, xy: str, yy: str) -> None:
        """The Cauchy–Schwarz inequality."""
        if not self.has(xy) or not self[xy]:
            return
        if any(self.has(each) and not self[each] for each in (xx, yy)):
            raise InputError(f"x or y has no spread, so {xy} must be 0, but it is {self[xy]}", "summary")
        if self.has(xx, yy) and abs(self[xy] / self[xx]) > abs(self[yy] / self[xy]):
            raise InputError(f"no data has these figures: the square of {xy} is more than {xx} times {yy}", "summary")

    def has(self, *names: str) -> bool:
        return all(name in self.values for name in names)

    def __getitem__(self, name: str) -> Number:
        return self.values[name]

    def term(self, name: str) -> Term:
        return named(SYMBOLS[name], self[name], None if name in self.given else name.replace("_", "-"))

    @cached_property
    def spreads(self) -> tuple[str, str, str]:
        """The names of how x varies, how the two vary together and how y varies. The last may be unknown."""
        for names in (ABOUT_MEANS, AVERAGED):
            if self.has(*names[:2]):
                return names
        raise InputError(
            "the summary is not enough. Give n, sum_x, sum_y, sum_xx and sum_xy; or sxx and sxy; or sd_x, sd_y and r;"
            " or variance_x and covariance",
            "summary",
        )


class ReadSummary(Step):
    kind = "read-summary"
    known: Context[Known]
    spreads: Context[tuple[str, str, str]]

    def title(self) -> str:
        return "Start from the summary"

    def text(self) -> str:
        xx, xy = (SYMBOLS[name].replace("S_", "S") for name in self.spreads[:2])
        together = self.known[self.spreads[1]]
        if self.spreads == ABOUT_ORIGIN:
            return f"The pairs are not needed: a line through the origin depends on them only through {xx} and {xy}."
        return sentences(
            f"The pairs are not needed: what counts is how much each varies, and how much they vary together, {xy}.",
            any(rule.needs[0] in ABOUT_ORIGIN for rule in self.known.rules)
            and "Taking away n times the product of the means turns a raw total into one about the means.",
            any("r" in rule.needs for rule in self.known.rules)
            and f"r is {xy} with the spreads divided out, so multiply them back in.",
            f"Here {xy} is {together}, so y tends to {'rise' if together > 0 else 'fall'} as x rises."
            if together
            else f"Here {xy} is 0: on balance, y neither rises nor falls with x.",
        )

    def working(self) -> Working:
        known = self.known
        for name, needs, formula in () if self.spreads == ABOUT_ORIGIN else known.rules:
            raw = known[needs[0] if needs[0] in ABOUT_ORIGIN else name]
            working = formula(*map(known.term, needs))
            yield summed(name.replace("_", "-"), SYMBOLS[name], working, known[name], raw, formula=True)

    def frames(self) -> Frames:
        said = "The figures that are given."
        lines = [table.row(name, [SYMBOLS[name].replace("S_", "S"), x]) for name, x in self.known.given.items()]
        yield table.Table("summary", "The summary", said, ["figure", "value"], lines).frame(said)
