"""How much of the variance each component explains, and so how many to keep."""

from collections.abc import Sequence
from itertools import accumulate

from steptrace.algorithms.common.components.spectrum import eigenvalue_term, plain
from steptrace.algorithms.common.components.table_steps import WORKED
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, total
from steptrace.maths.linear import Vector
from steptrace.maths.names import sub
from steptrace.maths.number import ONE, ZERO, Number, ratio
from steptrace.maths.terms import named
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_BARS = 12
_USUAL = ratio(9, 10)


@formula
def share(value: V, values: Sequence[V]) -> V:
    return value / total(values)


def shares_of(values: Vector) -> Vector | None:
    return tuple([share(value, values) for value in values]) if any(values) else None


def _needed(shares: Vector, wanted: Number) -> int:
    return next((count for count, each in enumerate(accumulate(shares), 1) if each >= wanted), len(shares))


def explain(values: Vector, count: int, retain: Number | None) -> Explain:
    shares = shares_of(values)
    if retain is not None:
        count = _needed(shares, retain) if shares else 1
    return Explain(shares, count, values, retain)


class Explain(Step):
    kind = "explained-variance"
    explained: Vector | None
    kept: int
    eigenvalues: Context[Vector]
    retain: Context[Number | None]

    def title(self) -> str:
        return "See how much each component explains"

    def text(self) -> str:
        shares = self.explained
        if shares is None:
            return "Nothing varies at all, so each component's share of the variance is 0/0, which is undefined."
        wanted = self.retain or _USUAL
        enough, kept = _needed(shares, wanted), total(shares[: self.kept])
        goal = f"the {wanted:%} that is asked for" if self.retain else f"the usual goal of {wanted:%}"
        return sentences(
            "Turning the axes loses nothing, so the eigenvalues add up to the total variance, and each one's share is"
            " what its component explains.",
            f"The first explains {shares[0]:%}.",
            f"It takes {enough} components to reach {goal}."
            if enough > 1
            else len(shares) > 1 and f"That alone reaches {goal}.",
            self.kept < len(shares)
            and f"Keeping {plural(self.kept, 'component')} keeps {kept:%} and loses {ONE - kept:%}.",
        )

    def working(self) -> Working:
        if self.explained is None:
            return
        found = [eigenvalue_term(place, value) for place, value in enumerate(self.eigenvalues)]
        whole = total(self.eigenvalues)
        yield calc("total-variance", "total variance", total(found) if len(found) <= _BARS else whole, whole)
        for place, each in enumerate(self.explained[:WORKED]):
            yield calc(
                ("explained", place + 1),
                "share" + sub(place + 1),
                eigenvalue_term(place, plain(self.eigenvalues[place])) / named("total", whole, "total-variance"),
                plain(each),
            )

    def frames(self) -> Frames:
        shares = (self.explained or [ZERO] * len(self.eigenvalues))[:_BARS]
        names, running = [f"PC{place + 1}" for place in range(len(shares))], list(accumulate(100 * x.f for x in shares))
        drawn = [
            marks.bars("shares", names, [100 * x.f for x in shares]),
            marks.curve("running", range(len(names)), running, dashed=True),
            marks.points("totals", [f"total:{name}" for name in names], range(len(names)), running),
        ]
        said = f"Bars show the shares, {listed([f'{x:%}' for x in shares])}, and dots their running total."
        plot = Plot(
            "scree",
            "Variance explained, and its running total",
            said,
            Axis("component", names=names),
            Axis("% of the variance", 0, 105),
            drawn,
            height=220,
        )
        yield plot.frame(said, muted=names[self.kept :])
