"""The steps of scaling."""

from collections.abc import Sequence
from itertools import pairwise

from steptrace.algorithms.common.scatter import data_table
from steptrace.algorithms.preparation._sample import WORKED, Sample, post
from steptrace.algorithms.preparation.scale.problem import Cells
from steptrace.algorithms.preparation.scale.rule import Rule
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name, sub
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks


def _how(rule: Rule) -> str:
    if rule.method == "min-max" and rule.onto:
        low, high = rule.onto
        return (
            "Subtract the minimum and divide by the range, to see how far along a value lies. Then stretch that to a"
            f" width of {high - low}, starting at {low}."
        )
    return {
        "z-score": (
            "Subtract μ and divide by σ. The result counts standard deviations from the mean, whatever the units were."
        ),
        "min-max": (
            "Subtract the minimum and divide by the range. The result says how far along a value lies, from 0 at the"
            " minimum to 1 at the maximum."
        ),
        "robust": (
            "Subtract the median and divide by the IQR. Extreme values affect neither, so they cannot squash the rest."
        ),
        "decimal": f"Divide by {rule.spread}, which only moves the decimal point.",
        "log": (
            f"Take the {'natural logarithm' if rule.base is None else f'logarithm to base {rule.base}'}. Equal ratios"
            " become equal steps, which pulls in a long tail of large values."
        ),
    }[rule.method]


def _lines(key: str, rule: Rule, before: Sequence[Number], after: Sequence[Number]) -> Working:
    letter = "z" if rule.method == "z-score" else "y"
    for place, (x, y) in enumerate(zip(before[:WORKED], after, strict=False), 1):
        label = Name(f"{letter}({{}})", str(x)) if key == "applied" else Name(letter + sub(place))
        yield calc((key, place), label, rule.working(x), y, formula=place == 1)


def _abridged(count: int) -> str | bool:
    return count > WORKED and f"The first {WORKED} of the {count} are worked here, and the result has them all."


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


class FindRange(Step):
    kind = "find-range"
    min: Number
    max: Number
    range: Number
    sample: Context[Sample | None]

    def title(self) -> str:
        return "Find the range"

    def text(self) -> str:
        ends = "They are given as" if self.sample is None else "Here they are"
        return (
            f"Min-max scaling depends on the two extremes alone. {ends} {self.min} and {self.max}, which are"
            f" {self.range} apart."
        )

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

    def title(self) -> str:
        return "Find the power of ten"

    def text(self) -> str:
        return sentences(
            "Decimal scaling moves the point just far enough to bring every value below 1 in size. Ignoring signs, the"
            f" largest is {self.largest}.",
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


class ScaleValues(Step):
    kind = "scale-values"
    method: str
    rule: Context[Rule]
    sample: Context[Sample]
    scaled: Context[Vector]
    fitted: Context[bool]
    """Whether the rule was found from these values."""

    def title(self) -> str:
        return "Scale each value"

    def text(self) -> str:
        return sentences(_how(self.rule), self._outcome(), _abridged(len(self.scaled)))

    def _outcome(self) -> str:
        ordered = self.sample.ordered
        low, high = self.rule(ordered[0]), self.rule(ordered[-1])
        if not self.rule.spread:
            flat = (
                f"every value becomes {low}, and the feature tells a model nothing"
                if low == high
                else "the values are only shifted"
            )
            return f"But here the divisor would be 0, so divide by 1 instead: {flat}."
        if low == high:
            return f"So {ordered[0]} becomes {low}."
        said = f"The values now run from {low} to {high}"
        if self.method == "z-score" and self.fitted:
            said += ", with mean 0 and standard deviation 1"
        if self.method in ("z-score", "min-max") and len(ordered) > 3:
            gaps = [b - a for a, b in pairwise(ordered)]
            for gap, extreme in ((gaps[-1], ordered[-1]), (gaps[0], ordered[0])):
                if 0.75 < (share := gap / (ordered[-1] - ordered[0])) < 1:
                    return (
                        f"{said}. But {extreme} squeezes all the others into {1 - share:%} of that span; robust scaling"
                        " would keep them apart."
                    )
        if self.method == "log":
            return f"{said}, where the largest was {(ordered[-1] / ordered[0]):~} times the smallest."
        return f"{said}. Only the ruler has changed: their order and the shape of their spread are the same."

    def working(self) -> Working:
        return _lines("scaled", self.rule, self.sample.values, self.scaled)

    def frames(self) -> Frames:
        column = self.sample.column
        after = Sample.of(self.scaled).number_line(f"scaled:{column.name}", "After scaling", axis=f"{column} (scaled)")
        yield self.sample.line.frame(f"Before. {self.sample.line.description}")
        yield after.frame(f"After. {after.description}")


class ApplyScale(Step):
    kind = "apply-scale"
    method: str
    rule: Context[Rule]
    sample: Context[Sample]
    new: Context[Sequence[Number]]
    applied: Context[Vector]

    def title(self) -> str:
        return f"Scale the {'new ' * bool(self.sample)}{agree(len(self.new), 'value', 'values')}"

    def text(self) -> str:
        x, y = self.new[0], self.applied[0]
        low, high = self.rule.onto or (0, 1)
        outside = [x for x, y in zip(self.new, self.applied, strict=True) if not low <= y <= high]
        meaning = f", so it lies {abs(y)} σ {'above' if y > 0 else 'below'} the mean" if y else ", so it is the mean"
        return sentences(
            (
                "New data goes through the very same rule. Fitting it again would put old and new values on different"
                " scales, and let test data leak into training."
                if self.sample
                else _how(self.rule)
            ),
            f"Here {x} becomes {y}{meaning if self.method == 'z-score' and self.rule.spread else ''}.",
            self.method == "min-max"
            and bool(outside)
            and f"As {listed(outside)} {agree(len(outside), 'is', 'are')} beyond the extremes, the result leaves the"
            f" interval from {low} to {high}. It is not clipped.",
            _abridged(len(self.new)),
        )

    def working(self) -> Working:
        return _lines("applied", self.rule, self.new, self.applied)

    def frames(self) -> Frames:
        rule, name = self.rule, self.sample.column.name
        reach = (rule.centre - rule.spread,) * (self.method == "z-score") + (rule.centre, rule.centre + rule.spread)
        known = self.sample.values or (self.new if self.method == "log" else reach)
        for view, title, line, new in (
            ("new", "Before scaling", known, self.new),
            ("applied", "After scaling", list(map(rule, known)), self.applied),
        ):
            stars: list[marks.Mark] = []
            for place, x in enumerate(new[:WORKED]):
                stars += [
                    marks.star(f"new:{place}", (x, 0.8)),
                    marks.label(f"new:{place}:text", (x, 0.8), f"{x:~}", side="above"),
                ]
            plot = Sample.of(line, name).number_line(f"{view}:{name}", title, stars)
            yield plot.frame(f"{title}, stars mark {listed(new[:WORKED])}.")


class ScaleFeature(Step):
    kind = "scale-feature"
    feature: str
    column: Context[Column]

    def title(self) -> str:
        return f"Scale {self.column}"

    def text(self) -> str:
        known = [self.column.number(row) for row, cell in enumerate(self.column.cells) if cell is not None]
        gaps = len(self.column) - len(known)
        return sentences(
            f"Each feature has its own units, so each is scaled on its own. Before scaling, {self.column} runs from"
            f" {min(known)} to {max(known)}.",
            gaps > 0 and f"It has {plural(gaps, 'missing cell')}, which scaling leaves missing.",
        )


class MoreFeatures(Step):
    kind = "more-features"
    count: int

    def title(self) -> str:
        return f"Scale {self.count} more features"

    def text(self) -> str:
        return "Each is scaled in the same way, from its own values. The result has them all."


class ScaledTable(Step):
    kind = "scaled-table"
    data: Context[Dataset]
    scaled: Context[Sequence[Cells]]
    method: str

    def title(self) -> str:
        return "Put the table together again"

    def text(self) -> str:
        if self.method == "log":
            return "In every column, a difference now stands for a ratio between the original values."
        return (
            "The units are gone, so no feature can outweigh another in a distance or a gradient just because its"
            " numbers are larger."
        )

    def frames(self) -> Frames:
        cells = zip(self.data.features, zip(*self.scaled, strict=True), strict=True)
        shown = self.data.having([Column(column.name, values, True) for column, values in cells])
        yield data_table(self.data, "The features before scaling.").frame("The table as it was given.")
        yield data_table(shown, "The features after scaling.", "scaled", "Scaled features").frame(
            f"The table after {self.method} scaling."
        )
