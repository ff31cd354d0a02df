"""The impurity of one node."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Annotated

import numpy as np
from pydantic import Field

from steptrace.algorithms.common.bars import bar_chart
from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.trees._measures import entropy, error_rate, gini
from steptrace.errors import InputError
from steptrace.inputs.fields import LogBase, NonNegative, base_of, default
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.calculation import calc
from steptrace.maths.formula import original
from steptrace.maths.functions import Array, Base, log, plogp, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import labels, listed, sentences, spoken
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.plot import Plot

_Some = Field(min_length=1, max_length=50)
_MEASURES = ("entropy", "Gini", "error")


class Counts(Problem):
    counts: Annotated[list[NonNegative], _Some] | Annotated[dict[str, NonNegative], _Some] = Field(
        description="How many rows of each class the node holds, or their shares: a list, or {class: n}."
    )
    base: LogBase = default(2, 'The base of the logarithm: 2 gives bits, and "e" nats.')


class Result(Record):
    entropy: Number
    gini: Number
    error: Number


def impurity(problem: Counts) -> Steps[Result]:
    given = problem.counts
    counts = given if isinstance(given, dict) else {f"class {place}": n for place, n in enumerate(given, 1)}
    size = total(counts.values())
    if not size:
        raise InputError("every count is 0, and an empty node has no impurity", "counts")
    node = Node({label: count / size for label, count in counts.items()}, base_of(problem.base))
    shares = list(node.shares.values())
    yield Shares(node.shares, size, counts, node)
    result = Result(entropy(shares, node.base), gini(shares), error_rate(shares))
    yield Entropy(result.entropy, node)
    yield Gini(result.gini, node)
    yield ErrorRate(result.error, node)
    return result


def _measures(shares: list[Array], base: Base) -> dict[str, Array]:
    return dict(zip(_MEASURES, (entropy(shares, base), gini(shares), error_rate(shares)), strict=True))


@dataclass(frozen=True, eq=False)
class Node:
    shares: dict[str, Number]
    base: Base

    def terms(self) -> list[Term]:
        return [named(Name("p({})", label), share, ("share", label)) for label, share in self.shares.items() if share]

    def between(self, value: Number, most: Number) -> str:
        """Where a measure lies between a pure node and an even one."""
        if not value:
            return "It is 0, because the node is pure."
        if value == most:
            return f"It is at its highest for {len(self.shares)} classes, because they are evenly mixed."
        return f"It runs from 0 for a pure node to {most} for an even mix; this node is {value / most:%} of the way."

    @cached_property
    def plot(self) -> Plot:
        """The curves that the node would follow if its first class grew or shrank, and the rest kept their ratio."""
        (label, first), *others = self.shares.items()
        rest = [(share / (1 - first)).f if first != 1 else 1 / len(others) for _, share in others] or [1.0]
        p = np.linspace(0, 1, 41)
        curves = _measures([p, *((1 - p) * share for share in rest)], self.base)
        drawn = [marks.curve(name, p.round(3), curve.round(4), group=name) for name, curve in curves.items()]
        said = (
            f"Entropy, Gini and error against the share of {label}. Each is lowest at the ends, where one class is gone"
            " or alone."
        )
        return Plot(
            "curves",
            "Impurity curves",
            said,
            Axis(f"share of {label}", 0, 1),
            Axis("impurity", low=0),
            drawn,
            _MEASURES,
        )

    def marked(self, measure: str, value: Number) -> Frame:
        share = next(iter(self.shares.values()))
        spot = [
            marks.line("drop", (share, 0), (share, value), dashed=True),
            marks.points("spot", ["node"], [share], [value], [measure]),
            marks.label("value", (share, value), f"{value:~}", side="above"),
        ]
        said = f"The node lies on the {measure} curve at share {share} and height {value}."
        return self.plot.frame(said, add=spot, current=["node"], muted=[name for name in _MEASURES if name != measure])


class Shares(Step):
    kind = "find-shares"
    shares: dict[str, Number]
    total: Number
    counts: Context[dict[str, Number]]
    node: Context[Node]

    def title(self) -> str:
        return "Find each class's share"

    def text(self) -> str:
        top = leaders(self.shares)
        if self.shares[top[0]] == 1:
            said = f"All of it is {spoken(top[0])}: the node is pure."
        elif len(top) == len(self.shares):
            said = "The shares are equal: the node is as mixed as it can be."
        else:
            said = f"The largest share, {self.shares[top[0]]:%}, goes to {labels(top)}."
        return (
            f"Impurity depends on proportions and not on size, so divide each count by the total, {self.total}. {said}"
        )

    def working(self) -> Working:
        for label, share in self.shares.items():
            yield calc(("share", label), Name("p({})", label), term(self.counts[label]) / self.total, share)

    def frames(self) -> Frames:
        names = list(self.shares)[:12]
        bars = {f"class:{name}": self.shares[name] for name in names}
        said = "Bars of the shares: " + listed([f"{name} {self.shares[name]}" for name in names]) + "."
        x, y = Axis("", names=names), Axis("share", 0, 1)
        yield bar_chart("shares", "Shares", said, bars, x, y, classes=names).frame(said)


class Entropy(Step):
    kind = "entropy"
    entropy: Number
    node: Context[Node]

    def title(self) -> str:
        return "Find the entropy"

    def text(self) -> str:
        return sentences(
            "Entropy is the average surprise on learning a row's class: −Σ p log p, as a rare class surprises more.",
            not all(self.node.shares.values()) and "A class with no rows adds nothing, because 0 log 0 counts as 0.",
            self.node.between(self.entropy, log(ratio(len(self.node.shares)), self.node.base)),
        )

    def working(self) -> Working:
        yield calc("entropy", "H", entropy(self.node.terms(), self.node.base), self.entropy, expand=True)

    def frames(self) -> Frames:
        yield self.node.marked("entropy", self.entropy)


class Gini(Step):
    kind = "gini"
    gini: Number
    node: Context[Node]

    def title(self) -> str:
        return "Find the Gini impurity"

    def text(self) -> str:
        return sentences(
            "Gini is the chance that two rows drawn at random, with replacement, differ in class: 1 − Σp².",
            self.node.between(self.gini, 1 - ratio(1, len(self.node.shares))),
        )

    def working(self) -> Working:
        yield calc("gini", "Gini", gini(self.node.terms()), self.gini, expand=True)

    def frames(self) -> Frames:
        yield self.node.marked("Gini", self.gini)


class ErrorRate(Step):
    kind = "error-rate"
    error: Number
    node: Context[Node]

    def title(self) -> str:
        return "Find the error rate"

    def text(self) -> str:
        return (
            f"A leaf here would answer {spoken(leaders(self.node.shares)[0])} for every row, and be wrong on "
            f"{self.error:%} of them. The error looks only at the largest share, so it misses progress that entropy "
            "and Gini see, which is why trees grow by those."
        )

    def working(self) -> Working:
        yield calc("error", "error", error_rate(self.node.terms()), self.error, expand=True)

    def frames(self) -> Frames:
        yield self.node.marked("error", self.error)


def conventions(problem: Counts, result: Result) -> Conventions:
    if problem.base == 2:
        nats = f" With ln it would be {result.entropy * log(ratio(2), None):~} nats." * bool(result.entropy)
        yield "base", f"Entropy is in bits, from log₂.{nats}"
    else:
        bits = result.entropy / log(ratio(2), base_of(problem.base))
        yield "base", f"Entropy uses logarithms to base {problem.base}. With log₂ it would be {bits:~}."


def asks(problem: Counts, result: Result) -> Iterator[Ask]:
    yield Ask("entropy", "What is the entropy?", "Multiply each share by its logarithm, and mind the sign.")
    yield Ask("gini", "What is the Gini impurity?", "Start by squaring each share.")
    yield Ask("error", "What is the error rate?", "A leaf answers with its commonest class.")


def draft(random: Random) -> Draft:
    size = random.choice((5, 8, 10, 12, 16, 20))
    yes = random.choice([count for count in range(1, size) if 2 * count != size])
    statement = (
        f"A node holds {size} rows: {yes} yes and {size - yes} no. Find its entropy in bits, its Gini impurity and its"
        " error rate."
    )
    return Draft(statement, {"counts": {"yes": yes, "no": size - yes}})


MISTAKES: list[Mistake[Counts]] = [
    Mistake("ln-for-log2", "That uses ln. For bits, use log₂, or divide by ln 2.", "entropy", {"base": "e"}),
    Mistake(
        "log10-for-log2",
        "That uses the calculator's log, which is base 10. Divide by log 2.",
        "entropy",
        {"base": ratio(10)},
    ),
    Mistake(
        "sign-lost",
        "The logarithm of a share is negative, so the sum needs a minus sign in front.",
        "entropy",
        swaps={entropy: lambda shares, base: total([plogp(share, base) for share in shares])},
    ),
    Mistake(
        "not-taken-from-1",
        "That is Σp², which measures purity. Take it from 1.",
        "gini",
        swaps={gini: lambda shares: 1 - original(gini)(shares)},
    ),
]

ALGORITHM = Algorithm(
    title="Impurity of a node",
    summary="Measures how mixed the classes in a node are, by entropy, Gini impurity and error rate.",
    formula="H = −Σ p log₂ p, Gini = 1 − Σp², error = 1 − max p",
    terms={
        "share": "The fraction of a node's rows that belong to one class.",
        "pure": "Holding one class only.",
        "entropy": "The average number of yes-or-no questions that it takes to learn a row's class.",
        "Gini impurity": "The chance that two rows drawn at random differ in class.",
    },
    references=["Breiman, Friedman, Olshen and Stone, Classification and Regression Trees, Wadsworth, 1984"],
    examples={
        "nine-and-five": {"counts": {"yes": 9, "no": 5}},
        "even": {"counts": {"crowded": 2, "quiet": 2}},
        "pure": {"counts": [4, 0]},
        "three-classes": {"counts": {"red": 4, "green": 2, "blue": 2}},
    },
    problem=Counts,
    result=Result,
    work=impurity,
    steps=[Shares, Entropy, Gini, ErrorRate],
    conclusion=lambda _, result: f"Entropy {result.entropy:=}, Gini {result.gini:=} and error {result.error:=}.",
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
