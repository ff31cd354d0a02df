"""Outliers, by fences round the quartiles or round the mean."""

from collections.abc import Iterator
from random import Random
from typing import Literal, get_args

from pydantic import Field

from steptrace.algorithms.common.scaling import rescaled
from steptrace.algorithms.preparation import _statistics
from steptrace.algorithms.preparation._sample import WORKED, Quartiles, Sample, dot_id, in_order, other_variance, post
from steptrace.algorithms.preparation._statistics import box, mean_and_std, sorted_quartiles, variance_rule
from steptrace.errors import InputError
from steptrace.inputs.fields import Numbers, Positive, Variance
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, sqrt
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import ONE, Number, ratio
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, answer
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views import marks


class Values(Problem):
    values: Numbers = Field(description="The numbers to check.")
    method: Literal["iqr", "z-score"] = Field("iqr", description="Measure from the quartiles, or from the mean.")
    quartiles: Quartiles = Field(
        "linear", description="Interpolate, or take the medians of the halves, without or with the middle value."
    )
    factor: Positive | None = Field(
        None, description="How far out the fences stand: by default 1.5 IQRs, or 3 standard deviations."
    )
    variance: Variance = Field("population", description="Whether the variance divides by n or by n − 1.")

    @property
    def reach(self) -> Number:
        return self.factor or (ratio(3, 2, True) if self.method == "iqr" else ratio(3))


class Result(Record):
    """The z-score method has no quartiles. Both lists keep the order of the input."""

    q1: Number | None
    q3: Number | None
    lower: Number
    upper: Number
    outliers: Vector
    capped: Vector


@formula
def fences(low: V, high: V, spread: V, factor: V) -> tuple[V, V]:
    return low - factor * spread, high + factor * spread


def find_outliers(problem: Values) -> Steps[Result]:
    sample, factor = Sample.of(problem.values), problem.reach
    if factor > 1000:
        raise InputError(f"factor is {factor}, past the limit of 1,000", "factor")
    if problem.method == "iqr":
        low, high, spread = yield from sorted_quartiles(sample, problem.quartiles)
        lower, upper = fences(low, high, spread, factor)
        gaps = [max(lower - x, x - upper) for x in sample.values]
    else:
        low, spread = yield from mean_and_std(sample, problem.variance)
        high = low
        lower, upper = fences(low, high, spread, factor)
        # Squares are rational where σ is not, so a value on a fence is found exactly.
        most = factor**2 * sample.variance(problem.variance)
        gaps = [(x - low) ** 2 - most for x in sample.values]
    placed = PlaceFences(lower, upper, problem.method, factor, low, high, spread, sample)
    yield placed
    outliers = tuple([x for x, gap in zip(sample.values, gaps, strict=True) if gap > 0])
    borderline = tuple(dict.fromkeys(x for x, gap in zip(sample.values, gaps, strict=True) if not gap and spread))
    yield FlagOutliers(len(outliers), outliers, borderline, placed, problem.variance)
    capped = tuple([x if gap <= 0 else lower if x < low else upper for x, gap in zip(sample.values, gaps, strict=True)])
    if outliers:
        yield CapOutliers(capped, placed)
    q1, q3 = (low, high) if problem.method == "iqr" else (None, None)
    return Result(q1, q3, lower, upper, outliers, capped)


class PlaceFences(Step):
    kind = "place-fences"
    lower: Number
    upper: Number
    method: str
    factor: Number
    low: Context[Number]
    high: Context[Number]
    spread: Context[Number]
    sample: Context[Sample]

    def title(self) -> str:
        return "Place the fences"

    def text(self) -> str:
        unit, start = ("the IQR", "beyond each quartile") if self.method == "iqr" else ("σ", "each side of the mean")
        return sentences(
            f"What counts as far depends on how spread out the data is. So go {self.factor} times {unit} {start}: from"
            f" {self.lower:~} to {self.upper:~} is taken as ordinary.",
            not self.spread and f"As {unit} is 0, the fences meet, and any other value at all counts as an outlier.",
        )

    def working(self) -> Working:
        if self.method == "iqr":
            low, high, spread = (
                named("Q₁", self.low, "q1"),
                named("Q₃", self.high, "q3"),
                named("IQR", self.spread, "iqr"),
            )
        else:
            low = high = named("μ", self.low, "mean")
            spread = named("σ", self.spread, "std")
        lower, upper = fences(low, high, spread, term(self.factor))
        yield calc("lower", "lower fence", lower, self.lower, formula=True)
        yield calc("upper", "upper fence", upper, self.upper, formula=True)

    def drawn(self) -> list[marks.Mark]:
        middle = box(self.low, self.sample.median, self.high) if self.method == "iqr" else post("mean", self.low, "μ")
        return [
            *post("lower", self.lower, f"{self.lower:~}", 1.15),
            *post("upper", self.upper, f"{self.upper:~}", 1.15),
            *middle,
        ]

    def frames(self) -> Frames:
        yield self.sample.line.frame(f"The fences stand at {self.lower:~} and {self.upper:~}.", add=self.drawn())


class FlagOutliers(Step):
    kind = "flag-outliers"
    count: int
    outliers: Context[Vector]
    borderline: Context[Vector]
    fences: Context[PlaceFences]
    variance: Context[Variance]

    def title(self) -> str:
        return "Look beyond the fences"

    def text(self) -> str:
        fences, ordered = self.fences, self.fences.sample.ordered
        below, above = [x for x in self.outliers if x < fences.low], [x for x in self.outliers if x > fences.low]
        return sentences(
            "A value is an outlier only if it lies strictly beyond a fence.",
            bool(below) and f"Below {fences.lower:~} {agree(len(below), 'is', 'are')} {listed(below)}.",
            bool(above) and f"Above {fences.upper:~} {agree(len(above), 'is', 'are')} {listed(above)}.",
            not self.outliers and f"The extremes are {ordered[0]} and {ordered[-1]}, so there is none.",
            bool(self.borderline)
            and f"Notice that {listed(self.borderline)} {agree(len(self.borderline), 'lies', 'lie')} exactly on a"
            " fence, which counts as inside.",
            self._masking(),
        )

    def _masking(self) -> str | None:
        size = len(self.fences.sample)
        if self.fences.method == "iqr" or not self.fences.spread:
            return None
        most = sqrt(ratio(size - 1) if self.variance == "population" else ratio((size - 1) ** 2, size))
        if most > self.fences.factor:
            return None
        return (
            f"This test could never have found one: an extreme value inflates σ itself, and among {size} values no"
            f" z-score can pass {most:~}. The IQR method has no such blind spot."
        )

    def working(self) -> Working:
        fences, ordered = self.fences, self.fences.sample.ordered
        if fences.method == "z-score" and fences.spread:
            mean, std = named("μ", fences.low, "mean"), named("σ", fences.spread, "std")
            for place, x in enumerate(dict.fromkeys((ordered[0], ordered[-1], *self.outliers[:WORKED])), 1):
                yield calc(("z", place), Name("z({})", str(x)), rescaled(term(x), mean, std))

    def frames(self) -> Frames:
        fences, sample, out = self.fences, self.fences.sample, set(self.outliers)
        drawn, inside = fences.drawn(), [x for x in sample.ordered if x not in out]
        said = f"Outliers: {listed(self.outliers)}."
        if fences.method == "iqr" and inside:
            first, last = min(inside[0], fences.low), max(inside[-1], fences.high)
            drawn += [
                marks.line("left", (first, 0.8), (fences.low, 0.8)),
                marks.line("right", (fences.high, 0.8), (last, 0.8)),
            ]
            said = f"A box plot, with whiskers out to {first} and {last}, the furthest ordinary values. {said}"
        yield sample.line.frame(
            said, add=drawn, current=[dot_id(place) for place in sample.drawn if sample.ordered[place] in out]
        )


class CapOutliers(Step):
    kind = "cap-outliers"
    capped: Context[Vector]
    fences: Context[PlaceFences]

    def title(self) -> str:
        return "Cap the outliers"

    def text(self) -> str:
        sample = self.fences.sample
        moves = dict.fromkeys(
            f"{x} becomes {y:~}" for x, y in zip(sample.values, self.capped, strict=True) if x is not y
        )
        before, after = sample.mean, Sample.of(self.capped).mean
        effect = f"stays at {before}" if before == after else f"moves from {before} to {after}"
        return (
            "An outlier may be an error or a real, rare case, so look before deleting it. Capping keeps it but limits"
            f" its pull, by moving it to the fence: {listed(moves)}. The mean {effect}."
        )

    def frames(self) -> Frames:
        fences = [*post("lower", self.fences.lower, "lower fence"), *post("upper", self.fences.upper, "upper fence")]
        plot = Sample.of(self.capped).number_line("capped", "After capping", fences)
        yield plot.frame("Every value now lies on or between the fences.")


_RULES = {
    "linear": "linear interpolation (as in NumPy)",
    "halves": "the medians of the halves, leaving out any middle value",
    "halves-inclusive": "the medians of the halves, with any middle value in both",
}


def _changed(result: Result, other: Result) -> str:
    if len(other.outliers) == len(result.outliers) and other.outliers == result.outliers:
        return "the verdict is the same"
    return (
        f"the outliers would be {listed(other.outliers)}"
        if len(other.outliers) > 1
        else f"the only outlier would be {other.outliers[0]}"
        if other.outliers
        else "there would be no outlier"
    )


def conventions(problem: Values, result: Result) -> Conventions:
    if problem.method == "iqr":
        said, seen = [f"Quartiles are found by {_RULES[problem.quartiles]}."], [(result.q1, result.q3)]
        for rule in get_args(Quartiles):
            other = result if rule == problem.quartiles else answer(find_outliers(problem.but(quartiles=rule)))
            if (other.q1, other.q3) not in seen:
                seen.append((other.q1, other.q3))
                said.append(f"By {_RULES[rule]}, they are {other.q1} and {other.q3}, and {_changed(result, other)}.")
        yield "quartiles", " ".join(said)
    else:
        said = [variance_rule(problem.variance)]
        if result.lower != result.upper:
            other = answer(find_outliers(problem.but(variance=other_variance(problem.variance))))
            said.append(
                f"With the {other_variance(problem.variance)} one, the fences are {other.lower:~} and {other.upper:~},"
                f" and {_changed(result, other)}."
            )
        yield "variance", " ".join(said)
    yield "fences", f"The factor is {problem.reach}, and a value exactly on a fence is not an outlier."


def conclusion(problem: Values, result: Result) -> str:
    count = len(result.outliers)
    found = (
        f"{listed(result.outliers)} {agree(count, 'is an outlier', 'are outliers')}" if count else "there is no outlier"
    )
    return f"With fences at {result.lower:~} and {result.upper:~}, {found}."


def asks(problem: Values, result: Result) -> Iterator[Ask]:
    if problem.method == "iqr":
        yield Ask("q1", "What is the first quartile?", "Sort the values first.")
        yield Ask(
            "q3",
            "What is the third quartile?",
            "It is as far from the top of the sorted list as the first is from the bottom.",
        )
    else:
        yield Ask("std", f"What is the {problem.variance} standard deviation?", "Square each distance from the mean.")
    yield Ask("lower", "Where is the lower fence?", "Multiply the spread by the factor, and go down by that much.")
    yield Ask("upper", "Where is the upper fence?", "Multiply the spread by the factor, and go up by that much.")


def draft(random: Random) -> Draft:
    start = random.randint(10, 30)
    values = [*random.sample(range(start, start + 20), random.choice((6, 10))), start + random.randint(45, 70)]
    random.shuffle(values)
    statement = (
        f"Check {listed(values, 11)} for outliers, with fences 1.5 IQRs beyond the quartiles. Take the quartiles as the"
        " medians of the two halves, leaving out the middle value."
    )
    return Draft(statement, {"values": values, "quartiles": "halves"})


MISTAKES: list[Mistake[Values]] = [
    Mistake(
        "not-sorted",
        "That counts along the list as it was given. Sort it first.",
        "find-median",
        swaps={in_order: lambda values: values},
    ),
    Mistake(
        "other-quartiles",
        "That follows another rule for quartiles. Check whether to interpolate, and whether the halves include the"
        " middle value.",
        "find-quartiles",
        lambda problem: {"quartiles": "linear" if problem.quartiles == "halves" else "halves"},
    ),
    Mistake(
        "factor-left-out",
        "That goes out by the spread just once. Multiply it by the factor.",
        "place-fences",
        {"factor": ONE},
    ),
    Mistake(
        "quartiles-swapped",
        "That starts from the wrong quartile. Go down from Q₁, and up from Q₃.",
        "place-fences",
        swaps={fences: lambda low, high, spread, factor: (high - factor * spread, low + factor * spread)},
    ),
    Mistake(
        "wrong-variance",
        "That uses the other variance. The population variance divides by n, and the sample variance by n − 1.",
        "find-std",
        lambda problem: {"variance": other_variance(problem.variance)},
    ),
]

ALGORITHM = Algorithm(
    title="Outliers",
    summary="Flags values that lie far from the rest, by the interquartile range or by z-scores, and caps them.",
    formula="x < Q₁ − 1.5 IQR or x > Q₃ + 1.5 IQR",
    terms={
        "quartile": "A value with a quarter (Q₁) or three quarters (Q₃) of the data below it.",
        "IQR": "The interquartile range, Q₃ − Q₁.",
        "fence": "A limit beyond which a value is an outlier.",
        "capping": "Moving each outlier to the nearer fence.",
    },
    references=["Tukey, Exploratory Data Analysis, Addison-Wesley, 1977"],
    examples={
        "one-far-value": {"values": [14, 11, 18, 45, 12, 16, 20, 15]},
        "on-the-fence": {"values": [0.1, 0.3, 0.4, 0.5, 0.8]},
        "rules-disagree": {"values": [2, 6, 7, 9, 10, 12, 20], "quartiles": "halves"},
        "z-score-is-masked": {"values": [10, 12, 11, 13, 14, 90], "method": "z-score"},
    },
    problem=Values,
    result=Result,
    work=find_outliers,
    steps=[_statistics, PlaceFences, FlagOutliers, CapOutliers],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: len(result.outliers) == 1, unordered=("outliers",)),
)
