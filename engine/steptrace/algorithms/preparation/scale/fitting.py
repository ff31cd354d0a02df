"""The steps that find the range, the deviation or the power of ten to divide by."""

from steptrace.algorithms.preparation._pictures import WORKED, post
from steptrace.algorithms.preparation._sample import Sample
from steptrace.maths.calculation import calc
from steptrace.maths.functions import absolute, total
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named, term
from steptrace.maths.words import plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working


class FindDeviation(Step):
    kind = "find-deviation"
    deviation: Number
    sample: Context[Sample]
    explain: Context[bool]

    def title(self) -> str:
        return "Find the mean absolute deviation"

    def text(self) -> str:
        return sentences(
            f"Average the distances from the mean, ignoring their signs: MAD {self.deviation:=}.",
            self.explain and "Nothing is squared, so an extreme value has less say than it has in σ.",
        )

    def working(self) -> Working:
        sample = self.sample
        if len(sample) <= WORKED:
            distances = total([absolute(term(x) - named("μ", sample.mean, "mean")) for x in sample.values])
        else:
            distances = named("Σ|x − μ|", self.deviation * len(sample))
        yield calc("deviation", "MAD", distances / len(sample), self.deviation, expand=True)


class FindRange(Step):
    kind = "find-range"
    min: Number
    max: Number
    range: Number
    sample: Context[Sample | None]
    explain: Context[bool]

    def title(self) -> str:
        return "Find the range"

    def text(self) -> str:
        ends = "They are given as" if self.sample is None else "Here they are"
        start = f"Min-max scaling depends on the two extremes alone. {ends}" if self.explain else "The extremes are"
        return f"{start} {self.min} and {self.max}, which are {self.range} apart."

    def working(self) -> Working:
        yield calc("range", "range", named("max", self.max) - named("min", self.min), self.range, formula=True)

    def frames(self) -> Frames:
        if self.sample is not None:
            ends = [*post("min", self.min, "min"), *post("max", self.max, "max")]
            yield self.sample.line.frame(f"The values run from {self.min} to {self.max}.", add=ends)


class FindPower(Step):
    kind = "find-power"
    largest: Number
    power: int
    sample: Context[Sample | None]
    explain: Context[bool]

    def title(self) -> str:
        return "Find the power of ten"

    def text(self) -> str:
        what, which = ("both given ends", "larger end") if self.sample is None else ("every value", "largest")
        return sentences(
            self.explain and f"Decimal scaling moves the point just far enough to bring {what} below 1 in size.",
            f"Ignoring signs, the {which} is {self.largest}.",
            f"That takes j = {plural(self.power, 'place')}." if self.power else "That is below 1 already, so j = 0.",
            self.power > 0
            and self.largest == ratio(10 ** (self.power - 1))
            and "One place fewer would leave exactly 1, which is not below 1.",
        )

    def working(self) -> Working:
        yield calc("divisor", "divisor", term(10) ** self.power, ratio(10**self.power))

    def frames(self) -> Frames:
        if self.sample is not None:
            yield self.sample.line.frame(f"No value is further from 0 than {self.largest}.")
