"""Softmax, which acts on all the inputs together."""

from collections.abc import Sequence

from steptrace.algorithms.common.activations import exponentials, shift_of, sigmoid_slope, softmax
from steptrace.algorithms.neural.activation.curve import WORKED, first_few
from steptrace.maths.calculation import calc
from steptrace.maths.functions import abridged, total
from steptrace.maths.linear import Vector
from steptrace.maths.names import sub
from steptrace.maths.number import Number
from steptrace.maths.terms import named, terms
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.plot import Plot

_NEARLY_ALL = 0.9999


def _bars(name: str, title: str, values: Sequence[Number]) -> Frame:
    shown = values[:WORKED]
    places = [str(n) for n in range(1, len(shown) + 1)]
    labels = [marks.label(f"label:{n}", (n, value), str(value), "above") for n, value in enumerate(shown)]
    said = f"{title}: bars of {listed(values, WORKED)}."
    return Plot(
        name, title, said, Axis("input", names=places), Axis(name, low=0), [marks.bars("bars", places, shown), *labels]
    ).frame(said)


class Exponentials(Step):
    kind = "exponentials"
    total: Number
    x: Context[Vector]
    powers: Context[Sequence[Number]]

    def title(self) -> str:
        return "Take the exponentials"

    def text(self) -> str:
        return sentences(
            "Softmax turns scores into shares. First exp makes every score positive and keeps their order: a lead of 1"
            " becomes a factor of e, about 2.718.",
            bool(shift := shift_of(self.x))
            and f"Scores of this size could overflow or vanish, so take the largest, {shift}, off each."
            " Only their differences matter, so no share changes.",
            first_few(len(self.x)),
        )

    def working(self) -> Working:
        parts = []
        for n, working in enumerate(exponentials(terms(self.x[:WORKED]), shift_of(self.x)), 1):
            yield calc(("exponential", n), f"e{sub(n)}", working, self.powers[n - 1])
            parts.append(named(f"e{sub(n)}", self.powers[n - 1], ("exponential", n)))
        yield calc("total", "Σe", abridged(parts, self.total, len(self.x) - len(parts)), self.total)

    def frames(self) -> Frames:
        yield _bars("exponential", "The exponentials", self.powers)


class Shares(Step):
    kind = "shares"
    values: Context[Vector]
    before: Context[Exponentials]

    def title(self) -> str:
        return "Divide by their sum"

    def text(self) -> str:
        x, best = self.before.x, max(self.before.x)
        top = [n for n, each in enumerate(x, 1) if each == best]
        if len(top) == len(x):
            found = (
                "A lone score takes everything, whatever it is."
                if len(x) == 1
                else "The scores are all equal, so the shares are too."
            )
        else:
            found = (
                f"{agree(len(top), 'Input', 'Inputs')} {listed(top)}"
                f" {agree(len(top), 'has the highest score, and takes', 'tie for the highest score, and each takes')}"
                f" {self.values[top[0] - 1]:%}."
            )
        return f"Now the values add up to 1, and can be read as probabilities. {found}"

    def working(self) -> Working:
        whole = named("Σe", self.before.total, "total")
        for n, (power, value) in enumerate(zip(self.before.powers[:WORKED], self.values, strict=False), 1):
            yield calc(("value", n), f"a{sub(n)}", named(f"e{sub(n)}", power, ("exponential", n)) / whole, value)

    def frames(self) -> Frames:
        yield _bars("share", "The shares", self.values)


class ShareSlopes(Step):
    kind = "share-slopes"
    values: Context[Vector]
    slopes: Context[Vector]

    def title(self) -> str:
        return "Find the slopes"

    def text(self) -> str:
        return sentences(
            "Raising a score raises its own share a at the rate a(1 − a), which is the slope given here.",
            len(self.values) > 1
            and "The shares must still add up to 1, so every other share falls, at the rate of the two shares"
            " multiplied: those are the entries off the diagonal.",
            max(self.values) > 0.99
            and len(self.values) > 1
            and "One score takes over 99%, so softmax is saturated and every slope is near 0.",
            first_few(len(self.values)),
        )

    def working(self) -> Working:
        shares = [named(f"a{sub(n)}", value, ("value", n)) for n, value in enumerate(self.values[:WORKED], 1)]
        for n, (a, value, slope) in enumerate(zip(shares, self.values, self.slopes, strict=False), 1):
            working = a * named("the other shares", slope / value) if _is_nearly_all(value) else sigmoid_slope(a)
            yield calc(("slope", n), f"∂a{sub(n)}/∂x{sub(n)}", working, slope, formula=True)
        if len(shares) > 1 and self.values[1]:
            yield calc("cross-slope", "∂a₂/∂x₁", -(shares[1] * shares[0]), formula=True)

    def frames(self) -> Frames:
        shown = list(enumerate(self.values[:WORKED]))
        entries = [[self.slopes[i] if i == j else -(a * b) for j, b in shown] for i, a in shown]
        said = "Row i, column j holds how fast share i grows with score j. The diagonal holds the slopes."
        yield table.matrix("jacobian", "Each share against each score", said, entries, heat=True).frame(
            said, chosen=[table.cell(str(i), i) for i, _ in shown]
        )


def _is_nearly_all(share: Number) -> bool:
    """Then 1 − a would lose the digits that the other shares still hold."""
    return not share.exact and share > _NEARLY_ALL


def shares_of(x: Vector) -> Steps[Vector]:
    powers = exponentials(x, shift_of(x))
    first, values = Exponentials(total(powers), x, powers), softmax(x)
    yield first
    yield Shares(values, first)
    return values


def slopes_of(values: Vector) -> Steps[Vector]:
    slopes = tuple(
        [
            a * total([other for other in values if other is not a]) if _is_nearly_all(a) else sigmoid_slope(a)
            for a in values
        ]
    )
    yield ShareSlopes(values, slopes)
    return slopes
