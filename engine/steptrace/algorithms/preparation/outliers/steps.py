"""The steps of a search for outliers."""

from functools import cached_property

from steptrace.algorithms.common.scaling import rescaled
from steptrace.algorithms.preparation._pictures import WORKED, NumberLine, post, whisker
from steptrace.algorithms.preparation._sample import Sample, fences, in_order
from steptrace.algorithms.preparation._statistics import iqr_line
from steptrace.inputs.fields import Variance
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import sqrt
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks


class GivenQuartiles(Step):
    kind = "given-quartiles"
    q1: Number
    q3: Number
    iqr: Number

    def title(self) -> str:
        return "Start from the given quartiles"

    def text(self) -> str:
        return (
            f"The middle half of the data lies between {self.q1} and {self.q3}. Its width, the interquartile range, is"
            f" {self.iqr}, and the fences need nothing more."
        )

    def working(self) -> Working:
        yield calc("q1", "Q₁", self.q1)
        yield calc("q3", "Q₃", self.q3)
        yield iqr_line(self.q1, self.q3, self.iqr)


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
    summarised: Context[bool]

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

    @cached_property
    def line(self) -> NumberLine:
        return NumberLine("fences", "The fences", "value", self.sample.ordered, (self.lower, self.upper))

    def posts(self) -> list[marks.Mark]:
        return [*post("lower", self.lower, f"{self.lower:~}"), *post("upper", self.upper, f"{self.upper:~}")]

    def drawn(self) -> list[marks.Mark]:
        if self.method == "z-score":
            return self.posts() + post("mean", self.low, "μ", 0.7)
        return self.posts() + self.line.box(self.low, None if self.summarised else self.sample.median, self.high)

    def frames(self) -> Frames:
        yield self.line.frame(f"The fences stand at {self.lower:~} and {self.upper:~}.", self.drawn())


class FlagOutliers(Step):
    kind = "flag-outliers"
    count: int
    outliers: Context[Vector]
    fences: Context[PlaceFences]
    variance: Context[Variance]

    def title(self) -> str:
        return "Look beyond the fences"

    def text(self) -> str:
        fences, ordered = self.fences, self.fences.sample.ordered
        below, above = [x for x in self.outliers if x < fences.low], [x for x in self.outliers if x > fences.low]
        found = [
            f"{listed(values)} {agree(len(values), 'lies', 'lie')} {side} {fence:~}"
            for values, side, fence in ((below, "below", fences.lower), (above, "above", fences.upper))
            if values
        ]
        reach = fences.factor * fences.spread
        level = [x for x in dict.fromkeys(ordered) if reach and reach in (fences.low - x, x - fences.high)]
        low, high = apart(ordered[0], ordered[-1])
        span = f"every value is {low}" if low == high else f"the values run from {low} to {high}"
        return sentences(
            "A value is an outlier only if it lies strictly beyond a fence.",
            (f"Here {', while '.join(found)}." if found else f"None does: {span}."),
            bool(level)
            and f"Notice that {listed(level)} {agree(len(level), 'lies', 'lie')} exactly on a fence, which counts as"
            " inside.",
            self._masking(),
        )

    def _masking(self) -> str | None:
        sample, size = self.fences.sample, len(self.fences.sample)
        if self.fences.method == "iqr" or self.fences.summarised or not self.fences.spread:
            return None
        most = sqrt(ratio(size - 1) if self.variance == "population" else ratio((size - 1) ** 2, size))
        if most > self.fences.factor:
            return None
        return sentences(
            f"This test could never have found one: an extreme value inflates σ itself, and among {size} values no"
            f" z-score can pass {most:~}.",
            bool(sample.far) and f"The IQR method would flag {listed(sample.far)}.",
        )

    def working(self) -> Working:
        fences, ordered = self.fences, self.fences.sample.ordered
        if fences.method == "z-score" and fences.spread:
            mean, std = named("μ", fences.low, "mean"), named("σ", fences.spread, "std")
            for place, x in enumerate(dict.fromkeys((ordered[0], ordered[-1], *self.outliers[:WORKED])), 1):
                yield calc(("z", place), Name("z({})", str(x)), rescaled(named("x", x), mean, std), formula=place == 1)

    def frames(self) -> Frames:
        fences, ordered = self.fences, self.fences.sample.ordered
        start = sum(x < fences.low for x in self.outliers)
        end = len(ordered) - (self.count - start)
        drawn, said = fences.drawn(), f"Outliers: {listed(self.outliers)}."
        if fences.method == "iqr" and start < end and not fences.summarised:
            first, last = min(ordered[start], fences.low), max(ordered[end - 1], fences.high)
            drawn += whisker("left", fences.low, first) + whisker("right", fences.high, last)
            said = f"A box plot, with whiskers out to {first} and {last}. {said}"
        yield fences.line.frame(said, drawn, [*range(start), *range(end, len(ordered))])


class CapOutliers(Step):
    kind = "cap-outliers"
    outliers: Context[Vector]
    capped: Context[Vector]
    fences: Context[PlaceFences]

    def title(self) -> str:
        return f"Cap the {agree(len(self.outliers), 'outlier', 'outliers')}"

    def text(self) -> str:
        fences = self.fences
        moves = [
            f"{x} becomes {fences.lower if x < fences.low else fences.upper:~}" for x in dict.fromkeys(self.outliers)
        ]
        before, after = fences.sample.mean, Sample.of(self.capped).mean
        effect = f"stays at {before}" if before == after else f"moves from {before} to {after}"
        return (
            "An outlier may be an error or a real, rare case, so look before deleting it. Capping keeps it but limits"
            f" its pull, by moving it to the fence: {listed(moves)}. The mean of the values {effect}."
        )

    def frames(self) -> Frames:
        fences = self.fences
        line = NumberLine("capped", "After capping", "value", in_order(self.capped), (fences.lower, fences.upper))
        yield line.frame("Every value now lies on or between the fences.", fences.posts())
