"""The steps that find a sample's mean, standard deviation and quartiles."""

from math import floor

from steptrace.algorithms.preparation._sample import WORKED, Quartiles, Sample, dot_id, post, standard_deviation
from steptrace.inputs.fields import Variance
from steptrace.maths.calculation import calc
from steptrace.maths.functions import total
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, ordinal, plural, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks


def mean_and_std(sample: Sample, kind: Variance) -> Steps[tuple[Number, Number]]:
    yield FindMean(sample.mean, sample)
    std = sample.std(kind)
    yield FindStd(sample.variance(kind), std, kind, sample)
    return sample.mean, std


def sorted_quartiles(sample: Sample, rule: Quartiles) -> Steps[tuple[Number, Number, Number]]:
    """Q₁, Q₃ and the IQR."""
    yield FindMedian(sample.median, sample)
    q1, q3 = sample.quartiles(rule)
    iqr = q3 - q1
    yield FindQuartiles(q1, q3, iqr, rule, sample)
    return q1, q3, iqr


def variance_rule(kind: Variance) -> str:
    return f"The standard deviation is the {kind} one, which divides by {'n − 1' if kind == 'sample' else 'n'}."


def place_in_words(place: Number) -> str:
    whole = floor(place)
    if place == whole:
        return f"the {ordinal(whole)} value"
    way = {1: "a quarter of the way", 2: "halfway", 3: "three quarters of the way"}[int(4 * (place - whole))]
    return f"{way} from the {ordinal(whole)} value to the {ordinal(whole + 1)}"


class FindMean(Step):
    kind = "find-mean"
    mean: Number
    sample: Context[Sample]

    def title(self) -> str:
        return "Find the mean"

    def text(self) -> str:
        size, mean = len(self.sample), self.mean
        below, above = sum(x < mean for x in self.sample.values), sum(x > mean for x in self.sample.values)
        side, count, far = ("below", below, "large") if below > above else ("above", above, "small")
        return sentences(
            f"A z-score measures from the mean, the point where the values balance. Add up the {plural(size, 'value')}"
            f" and divide by {size}: μ {mean:=}.",
            size > 3
            and 4 * count >= 3 * size
            and f"Notice that {count} of the {size} lie {side} it: the {far} end has pulled the mean away from most of"
            " the data.",
        )

    def working(self) -> Working:
        yield calc("mean", "μ", self.sample.mean_working(), self.mean, formula=True, expand=True)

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

    def title(self) -> str:
        return "Find the standard deviation"

    def text(self) -> str:
        sample = self.sample
        said = sentences(
            "Distances from the mean would cancel, so square them before adding.",
            (
                f"Divide by n − 1 = {len(sample) - 1}, because a sample lies closer to its own mean than to the true"
                " one."
                if self.variance_kind == "sample"
                else f"Divide by n = {len(sample)}, taking these values as the whole population."
            ),
            f"The square root returns to the original units: σ {self.std:=}.",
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
        squares = term(sample.squares)
        if size <= WORKED:
            squares = total([(term(x) - named("μ", sample.mean, "mean")) ** 2 for x in sample.values])
        yield calc("squares", "Σ(x − μ)²", squares, sample.squares, expand=True)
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

    def title(self) -> str:
        return "Sort the values and find the median"

    def text(self) -> str:
        sample = self.sample
        return sentences(
            "The median and the quartiles go by position, so an extreme value cannot drag them.",
            (
                f"In order: {listed(sample.ordered, 20)}."
                if len(sample) <= 20
                else f"In order, the values run from {sample.ordered[0]} to {sample.ordered[-1]}."
            ),
            f"The middle of {plural(len(sample), 'value')} is {place_in_words(sample.middle)}: {self.median}.",
        )

    def working(self) -> Working:
        yield calc("median", "median", self.sample.working_at(self.sample.middle), self.median, formula=True)

    def frames(self) -> Frames:
        sample = self.sample
        middle = [dot_id(place) for place in sample.drawn if abs(place + 1 - sample.middle.f) < 1]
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

    def title(self) -> str:
        return "Find the quartiles"

    def text(self) -> str:
        first, third = self.sample.quartile_places(self.rule)
        if self.rule == "linear":
            how = (
                f"Go a quarter and three quarters of the way from position 1 to position {len(self.sample)}, which"
                f" gives positions {first} and {third}."
            )
        elif len(self.sample) % 2 and len(self.sample) > 1:
            how = (
                "Take the median of each half, with the middle value in"
                f" {'neither half' if self.rule == 'halves' else 'both halves'}."
            )
        else:
            how = "Take the median of the lower half, and of the upper half."
        return sentences(
            f"The quartiles enclose the middle half of the data. {how}",
            f"So Q₁ is {place_in_words(first)}, and Q₃ is {place_in_words(third)}.",
            f"The gap between them, the interquartile range, is {self.iqr}.",
        )

    def working(self) -> Working:
        first, third = self.sample.quartile_places(self.rule)
        yield calc("q1", "Q₁", self.sample.working_at(first), self.q1, formula=True)
        yield calc("q3", "Q₃", self.sample.working_at(third), self.q3, formula=True)
        yield calc("iqr", "IQR", named("Q₃", self.q3, "q3") - named("Q₁", self.q1, "q1"), self.iqr, formula=True)

    def frames(self) -> Frames:
        said = f"A box from {self.q1} to {self.q3} holds the middle half of the values."
        yield self.sample.line.frame(said, add=box(self.q1, self.sample.median, self.q3))


def box(q1: Number, median: Number, q3: Number) -> list[marks.Mark]:
    """The box of a box plot, above the dots of a number line. Its whiskers belong at height 0.8."""
    return [
        marks.polygon("box", [q1, q3, q3, q1], [0.6, 0.6, 1, 1]),
        marks.line("median", (median, 0.6), (median, 1)),
        marks.label("q1", (q1, 1), "Q₁", side="above"),
        marks.label("q3", (q3, 1), "Q₃", side="above"),
    ]
