"""Divergences between two distributions: Kullback-Leibler and Jensen-Shannon."""

import math

from steptrace.algorithms.preparation._pictures import WORKED
from steptrace.algorithms.preparation.distance.problem import Pair, Result
from steptrace.algorithms.preparation.distance.terms import term_bars, term_table
from steptrace.errors import InputError
from steptrace.inputs.fields import base_of
from steptrace.maths.calculation import calc
from steptrace.maths.functions import Base, V, log, mean, total
from steptrace.maths.linear import Vector
from steptrace.maths.number import INFINITY, ZERO, Number, inexact, ratio
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

_ROUNDING = ratio(2, 100)
"""How far probabilities that were rounded may add up from 1."""
_TINY = 1e-4
"""A sum this much smaller than its largest term has lost too many digits."""


def excess(p: V, q: V, base: Base) -> V:
    return p * log(p / q, base)


def divergence(problem: Pair) -> Steps[Result]:
    given, base = problem.vectors(), base_of(problem.base)
    sums = _checked_sum(given[0], "x"), _checked_sum(given[1], "y")
    x, y = (
        side if whole == 1 else tuple([(each / whole).as_decimal(False) for each in side])
        for side, whole in zip(given, sums, strict=True)
    )
    yield CheckDistributions(sums, x, y)
    if problem.metric == "kl":
        return Result((yield from _kl("x", x, "y", y, base)), None)
    middle = tuple([mean(pair) for pair in zip(x, y, strict=True)])
    yield Mixture(x, y, middle)
    halves = (yield from _kl("x", x, "m", middle, base)), (yield from _kl("y", y, "m", middle, base))
    distance = mean(halves)
    yield AverageDivergences(distance, halves, base)
    return Result(distance, None)


def _checked_sum(values: Vector, field: str) -> Number:
    for place, value in enumerate(values):
        if value < 0:
            raise InputError(f"{field} holds {value}, but a probability cannot be negative", field, place)
    if not (whole := total(values)):
        raise InputError(f"{field} is all zeros, so it is not a distribution", field)
    if all(value < 1 for value in values) and abs(whole - 1) > _ROUNDING:
        raise InputError(f"the probabilities in {field} add up to {whole}, but must add up to 1", field)
    return whole


def _near_divergence(p: Vector, q: Vector, base: Base) -> Number:
    """Σ(p ln(p/q) − p + q) is the same sum, but no term of it is negative, so nothing is lost to cancelling."""
    nats = 0.0
    for a, b in zip(p, q, strict=True):
        if a:
            u = ((b - a) / a).f
            nats += a.f * (u * u * (1 / 2 - u / 3 + u * u / 4) if abs(u) < 1e-4 else u - math.log((b / a).f))
        else:
            nats += b.f
    return inexact(nats) * log(inexact(math.e), base)


def _kl(first: str, p: Vector, second: str, q: Vector, base: Base) -> Steps[Number]:
    parts = tuple([ZERO if not a else excess(a, b, base) if b else INFINITY for a, b in zip(p, q, strict=True)])
    found = total(parts)
    if cancels := not found.rational and found.f < _TINY * max(abs(part.f) for part in parts):
        found = _near_divergence(p, q, base)
    yield Divergence(first, second, found, p, q, parts, base, cancels)
    return found


class CheckDistributions(Step):
    kind = "check-distributions"
    sums: tuple[Number, Number]
    x: Context[Vector]
    y: Context[Vector]

    def title(self) -> str:
        return "Check that both are distributions"

    def text(self) -> str:
        off = [
            f"As {name} adds up to {whole}, divide each of its entries by that."
            for name, whole in zip("xy", self.sums, strict=True)
            if whole != 1
        ]
        return sentences(
            "A divergence compares the chances of the same outcomes, so each list must add up to 1.",
            *off or ["Both do."],
        )

    def frames(self) -> Frames:
        yield term_table("distributions", {"x": self.x, "y": self.y})


class Mixture(Step):
    kind = "mixture"
    x: Context[Vector]
    y: Context[Vector]
    middle: Context[Vector]

    def title(self) -> str:
        return "Find the distribution halfway between"

    def text(self) -> str:
        return (
            "Average x and y at each position, to get m. It is above 0 wherever either of them is, so neither"
            " divergence from it can be infinite."
        )

    def frames(self) -> Frames:
        yield term_table("mixture", {"x": self.x, "y": self.y, "m": self.middle})


class Divergence(Step):
    kind = "divergence"
    of: str
    against: str
    divergence: Number
    p: Context[Vector]
    q: Context[Vector]
    parts: Context[Vector]
    base: Context[Base]
    cancels: Context[bool]
    """Whether the terms so nearly cancel that rounded ones would not give the sum."""

    def title(self) -> str:
        return f"Find the divergence of {self.of} from {self.against}"

    def text(self) -> str:
        p, q = self.of, self.against
        impossible = [place for place, part in enumerate(self.parts, 1) if not part.finite]
        return sentences(
            (
                "Do the same with y as the truth."
                if p == "y"
                else (
                    f"Each log ratio, log({p}/{q}), is the extra surprise from expecting {q} when the truth is {p}."
                    f" Weight it by how often that outcome happens, which {p} gives, and add."
                )
            ),
            not all(self.p) and f"Where {p} is 0 the outcome never happens, so its term is 0.",
            (
                f"At position {listed(impossible[:1])}, {q} rules out something that {p} allows, so the divergence is"
                " infinite."
                if impossible
                else (
                    f"A term is negative where {q} is above {p}, but the sum never is: here it is {self.divergence}."
                    if min(self.parts) < 0
                    else f"The sum is {self.divergence}."
                )
            ),
        )

    def working(self) -> Working:
        key, label = "distance" if self.against == "y" else f"kl/{self.of}", f"KL({self.of} ‖ {self.against})"
        if self.divergence.finite and len(self.p) <= WORKED and not self.cancels:
            working = total([excess(term(a), term(b), self.base) for a, b in zip(self.p, self.q, strict=True) if a])
            yield calc(key, label, working, self.divergence, expand=True)
        else:
            yield calc(key, label, self.divergence)

    def frames(self) -> Frames:
        p, q = self.of, self.against
        term_name = f"{p} log({p}/{q})"
        ratios = [a / b if b else "" for a, b in zip(self.p[: table.MOST_ROWS], self.q, strict=False)]
        yield term_table(f"terms:{p}", {p: self.p, q: self.q, f"{p}/{q}": ratios, term_name: self.parts})
        if q == "y" and self.divergence.finite:
            yield term_bars(term_name, self.parts)


class AverageDivergences(Step):
    kind = "average-divergences"
    distance: Number
    halves: Context[tuple[Number, Number]]
    base: Context[Base]

    def title(self) -> str:
        return "Average the two divergences"

    def text(self) -> str:
        return (
            f"Averaging treats x and y alike, so swapping them changes nothing. The result, {self.distance}, lies on a"
            f" scale from 0 for equal distributions to {log(ratio(2), self.base)} for ones with no outcome in common."
        )

    def working(self) -> Working:
        halves = [named(f"KL({name} ‖ m)", half, f"kl/{name}") for name, half in zip("xy", self.halves, strict=True)]
        yield calc("distance", "JS", mean(halves), self.distance, formula=True)
