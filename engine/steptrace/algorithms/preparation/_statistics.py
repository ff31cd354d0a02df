"""The steps that find a sample's mean, standard deviation and quartiles."""

from math import floor
from typing import Any

from steptrace.algorithms.common.variance import with_other_variance
from steptrace.algorithms.preparation._pictures import WORKED, post
from steptrace.algorithms.preparation._sample import Quartiles, Sample, in_order, standard_deviation
from steptrace.inputs.fields import Variance
from steptrace.maths.calculation import Calculation, calc
from steptrace.maths.functions import total
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, ordinal, sentences
from steptrace.trace.exercise import Ask, Mistake
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working


def mean_and_std(sample: Sample, kind: Variance, explain: bool = True) -> Steps[tuple[Number, Number]]:
    """Without `explain`, the steps leave out reasons that an earlier feature has given."""
    yield FindMean(sample.mean, sample, explain)
    std = sample.std(kind)
    yield FindStd(sample.variance(kind), std, kind, sample, explain)
    return sample.mean, std


def sorted_quartiles(sample: Sample, rule: Quartiles, explain: bool = True) -> Steps[tuple[Number, Number, Number]]:
    """Q₁, Q₃ and the IQR."""
    yield FindMedian(sample.median, sample, explain)
    q1, q3 = sample.quartiles(rule)
    iqr = q3 - q1
    yield FindQuartiles(q1, q3, iqr, rule, sample, explain)
    return q1, q3, iqr


def variance_rule(kind: Variance) -> str:
    return f"The standard deviation is the {kind} one, which divides by {'n − 1' if kind == 'sample' else 'n'}."


def std_ask(kind: Variance) -> Ask:
    return Ask("std", f"What is the {kind} standard deviation?", "Square each distance from the mean.")


def not_sorted(step: str) -> Mistake[Any]:
    return Mistake(
        "not-sorted",
        "That counts along the values as they were given. Sort them first.",
        step,
        swaps={in_order: lambda values: values},
    )


STD_MISTAKES: list[Mistake[Any]] = [
    Mistake(
        "wrong-variance",
        "That uses the other variance. The population variance divides by n, and the sample variance by n − 1.",
        "find-std",
        with_other_variance,
    ),
    Mistake(
        "root-left-out",
        "That uses the variance. Take its square root to get the standard deviation.",
        "find-std",
        swaps={standard_deviation: lambda variance: variance},
    ),
]


def place_in_words(place: Number) -> str:
    whole = floor(place)
    if place == whole:
        return f"the {ordinal(whole)} value"
    way = {1: "a quarter of the way", 2: "halfway", 3: "three quarters of the way"}[int(4 * (place - whole))]
    return f"{way} from the {ordinal(whole)} value to the {ordinal(whole + 1)}"


def iqr_line(q1: Number, q3: Number, iqr: Number) -> Calculation:
    return calc("iqr", "IQR", named("Q₃", q3, "q3") - named("Q₁", q1, "q1"), iqr, formula=True)


class FindMean(Step):
    kind = "find-mean"
    mean: Number
    sample: Context[Sample]
    explain: Context[bool]

    def title(self) -> str:
        return "Find the mean"

    def text(self) -> str:
        size, mean = len(self.sample), self.mean
        below, above = sum(x < mean for x in self.sample.values), sum(x > mean for x in self.sample.values)
        side, count, far = ("below", below, "large") if below > above else ("above", above, "small")
        return sentences(
            self.explain and "A z-score measures from the mean, the point where the values balance.",
            f"Add up the {size} values and divide by {size}: μ {mean:=}." if size > 1 else f"The only value is {mean}.",
            size > 3
            and 4 * count >= 3 * size
            and f"Notice that {count} of the {size} lie {side} it: the {far} end has pulled the mean away from most of"
            " the data.",
        )

    def working(self) -> Working:
        yield calc("mean", "μ", self.sample.mean_working(), self.mean, formula=len(self.sample) > WORKED, expand=True)

    def frames(self) -> Frames:
        yield self.sample.line.frame(
            f"The values balance at {self.mean}.", add=post("mean", self.mean, f"μ {self.mean:=}")
        )


class FindStd(Step):
    kind = "find-std"
    variance: Number
    std: Number
    variance_kind: str
    sample: Context[Sample]
    explain: Context[bool]

    @property
    def _shortcut(self) -> bool:
        """Whether the distances would be many or untidy, and the two large sums would not all but cancel."""
        sample = self.sample
        tidy = len(sample) <= WORKED and sample.mean.rational and 100 % sample.mean.d == 0
        return not tidy and sample.squares * 10**6 > sample.column.dot(sample.column)

    def title(self) -> str:
        return "Find the standard deviation"

    def text(self) -> str:
        sample = self.sample
        if self.variance_kind == "sample":
            divide, why = (
                f"n − 1 = {len(sample) - 1}",
                "because a sample lies closer to its own mean than to the true one",
            )
        else:
            divide, why = f"n = {len(sample)}", "taking these values as the whole population"
        said = sentences(
            (
                f"Distances from the mean would cancel, so square them before adding. Divide by {divide}, {why}. The"
                f" square root returns to the original units: σ {self.std:=}."
                if self.explain
                else f"Add the squared distances from the mean, divide by {divide}, and take the root: σ {self.std:=}."
            ),
            self.explain
            and self._shortcut
            and "The sum is quicker to find as Σx² − (Σx)²/n, which needs no rounded mean.",
        )
        if not sample.squares:
            return f"{said} It is 0 because nothing varies."
        furthest = max(sample.ordered[-1], sample.ordered[0], key=lambda x: abs(x - sample.mean))
        share = (furthest - sample.mean) ** 2 / sample.squares
        return sentences(
            said,
            len(sample) > 3 and share > 0.6 and f"One value, {furthest}, supplies {share:%} of the sum of squares.",
        )

    def working(self) -> Working:
        sample, size = self.sample, len(self.sample)
        if shortcut := self._shortcut:
            whole, powers = sample.column.total.as_decimal(), sample.column.dot(sample.column).as_decimal()
            yield calc(
                "sum-of-powers",
                "Σx²",
                total([term(x) ** 2 for x in sample.values]) if size <= WORKED else powers,
                powers,
            )
            squares = named("Σx²", powers, "sum-of-powers") - named("(Σx)", whole) ** 2 / named("n", size)
        elif size <= WORKED:
            squares = total([(term(x) - named("μ", sample.mean, "mean")) ** 2 for x in sample.values])
        else:
            squares = term(sample.squares)
        yield calc("squares", "Σ(x − μ)²", squares, sample.squares, formula=shortcut, expand=not shortcut)
        divisor = term(size) - 1 if self.variance_kind == "sample" else term(size)
        yield calc("variance", "σ²", named("Σ(x − μ)²", sample.squares, "squares") / divisor, self.variance)
        yield calc("std", "σ", standard_deviation(named("σ²", self.variance, "variance")), self.std)

    def frames(self) -> Frames:
        mean = self.sample.mean
        low, high = mean - self.std, mean + self.std
        drawn = post("mean", mean, "μ")
        if self.std:
            drawn += [*post("below", low, "μ − σ", 0.7), *post("above", high, "μ + σ", 0.7)]
        yield self.sample.line.frame(f"One standard deviation each way reaches from {low:~} to {high:~}.", add=drawn)


class FindMedian(Step):
    kind = "find-median"
    median: Number
    sample: Context[Sample]
    explain: Context[bool]

    def title(self) -> str:
        return "Sort the values and find the median"

    def text(self) -> str:
        sample = self.sample
        return sentences(
            self.explain
            and "The median and the quartiles go by position, which makes them hard for an extreme value to drag.",
            (
                f"In order: {listed(sample.ordered, 20)}."
                if len(sample) <= 20
                else f"In order, the values run from {sample.ordered[0]} to {sample.ordered[-1]}."
            ),
            len(sample) > 1
            and f"The middle of {len(sample)} values is {place_in_words(sample.middle)}: {self.median}.",
        )

    def working(self) -> Working:
        yield calc("median", "median", self.sample.working_at(self.sample.middle), self.median)

    def frames(self) -> Frames:
        sample = self.sample
        middle = [(len(sample) - 1) // 2, len(sample) // 2]
        yield sample.line.frame(
            f"The median, {self.median}, splits the values in two.",
            current=middle,
            add=post("median", self.median, f"median {self.median:~}"),
        )


class FindQuartiles(Step):
    kind = "find-quartiles"
    q1: Number
    q3: Number
    iqr: Number
    rule: Quartiles
    sample: Context[Sample]
    explain: Context[bool]

    def title(self) -> str:
        return "Find the quartiles"

    def text(self) -> str:
        first, third = self.sample.quartile_places(self.rule)
        if self.rule == "linear":
            how = (
                f"Go a quarter and three quarters of the way from position 1 to position {len(self.sample)}, which"
                f" gives positions {first} and {third}."
            )
        elif self.rule == "n-plus-one":
            how = f"They stand at positions (n + 1)/4 and 3(n + 1)/4, kept within the list: here {first} and {third}."
        elif len(self.sample) % 2 and len(self.sample) > 1:
            how = (
                "Take the median of each half, with the middle value in"
                f" {'neither half' if self.rule == 'halves' else 'both halves'}."
            )
        else:
            how = "Take the median of the lower half, and of the upper half."
        return sentences(
            self.explain and f"The quartiles enclose the middle half of the data. {how}",
            f"Here Q₁ is {place_in_words(first)}, and Q₃ is {place_in_words(third)}.",
            f"The gap between them, the interquartile range, is {self.iqr}.",
        )

    def working(self) -> Working:
        first, third = self.sample.quartile_places(self.rule)
        yield calc("q1", "Q₁", self.sample.working_at(first), self.q1)
        yield calc("q3", "Q₃", self.sample.working_at(third), self.q3)
        yield iqr_line(self.q1, self.q3, self.iqr)

    def frames(self) -> Frames:
        said = f"A box from {self.q1} to {self.q3} holds the middle half of the values."
        yield self.sample.line.frame(said, add=self.sample.line.box(self.q1, self.sample.median, self.q3))


class GivenSummary(Step):
    kind = "given-summary"
    mean: Number
    std: Number

    def title(self) -> str:
        return "Start from the given summary"

    def text(self) -> str:
        return (
            f"A z-score needs only two things from the data, and both are given: the mean, {self.mean}, is the new"
            f" zero, and the standard deviation, {self.std}, is the new unit."
        )

    def working(self) -> Working:
        yield calc("mean", "μ", self.mean)
        yield calc("std", "σ", self.std)
