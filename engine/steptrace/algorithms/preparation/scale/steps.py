"""The steps of scaling."""

from collections.abc import Sequence

from steptrace.algorithms.common.scatter import data_table
from steptrace.algorithms.preparation._pictures import WORKED, NumberLine, post
from steptrace.algorithms.preparation._sample import Sample, in_order
from steptrace.algorithms.preparation.scale.problem import Cells
from steptrace.algorithms.preparation.scale.rule import Rule
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.words import agree, labels, listed, plural, sentences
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
        "mean-deviation": "Subtract μ and divide by the MAD. The result counts average distances from the mean.",
        "min-max": (
            "Subtract the minimum and divide by the range. The result says how far along a value lies, from 0 at the"
            " minimum to 1 at the maximum."
        ),
        "robust": (
            "Subtract the median and divide by the IQR. Both come from the middle of the data, so an extreme value has"
            " far less power to squash the rest."
        ),
        "decimal": (
            f"Divide by {rule.spread}, which "
            + ("changes nothing." if rule.spread == 1 else "only moves the decimal point.")
        ),
        "log": (
            f"Take the {'natural logarithm' if rule.base is None else f'logarithm to base {rule.base}'}. Equal ratios"
            " become equal steps, which pulls in a long tail of large values."
        ),
    }[rule.method]


def _lines(key: str, rule: Rule, before: Sequence[Number], after: Sequence[Number]) -> Working:
    letter = "z" if rule.method in ("z-score", "mean-deviation") else "y"
    for place, (x, y) in enumerate(zip(before[:WORKED], after, strict=False), 1):
        yield calc((key, place), Name(f"{letter}({{}})", str(x)), rule.working(x), y, formula=place == 1)


def _landmarks(rule: Rule) -> dict[str, Number]:
    """What to draw of a summary that stands in for the values."""
    if rule.method == "z-score":
        return {"μ − σ": rule.centre - rule.spread, "μ": rule.centre, "μ + σ": rule.centre + rule.spread}
    return {"min": rule.centre, "max": rule.centre + rule.spread} if rule.method == "min-max" else {}


def _abridged(count: int) -> str | bool:
    return count > WORKED and f"The first {WORKED} of the {count} are worked here, and the result has them all."


def _beyond(rule: Rule, before: Sequence[Number], after: Sequence[Number]) -> str | bool:
    """The values that the rule's two ends do not cover."""
    if rule.method == "decimal":
        cause = "without the new data" if rule.fitted else "from the given ends alone"
        return any(abs(y) >= 1 for y in after) and (
            f"The divisor was chosen {cause}, so not every result is below 1 in size."
        )
    if rule.method != "min-max":
        return False
    low, high = rule.onto or (0, 1)
    outside = [x for x, y in zip(before, after, strict=True) if not low <= y <= high]
    return bool(outside) and (
        f"As {listed(outside)} {agree(len(outside), 'is', 'are')} beyond the extremes, the result leaves the"
        f" interval from {low} to {high}. It is not clipped."
    )


class ScaleValues(Step):
    kind = "scale-values"
    method: str
    rule: Context[Rule]
    sample: Context[Sample]
    scaled: Context[Vector]
    explain: Context[bool]

    def title(self) -> str:
        return "Scale each value"

    def text(self) -> str:
        return sentences(
            (self.explain or self.method == "decimal") and _how(self.rule),
            self._outcome(),
            not self.rule.fitted and _beyond(self.rule, self.sample.values, self.scaled),
            _abridged(len(self.scaled)),
        )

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
        if self.method == "z-score" and self.rule.fitted:
            said += ", with mean 0 and standard deviation 1"
        if self.method in ("z-score", "min-max") and len(ordered) > 3:
            for near, extreme in ((ordered[-2], ordered[-1]), (ordered[1], ordered[0])):
                if 0.75 < (share := abs(extreme - near) / (ordered[-1] - ordered[0])) < 1:
                    q1, q3 = self.sample.quartiles("linear")
                    advice = "; robust scaling would keep them apart" * (q1 != q3)
                    return f"{said}. But {extreme} squeezes all the others into {1 - share:%} of that span{advice}."
        if self.method == "log":
            return (
                f"{said}: a ratio of {(ordered[-1] / ordered[0]):~} between the extremes has become a gap of"
                f" {high - low}."
            )
        if not self.explain or (low, high) == (ordered[0], ordered[-1]):
            return f"{said}."
        return f"{said}. Only the ruler has changed: their order and the shape of their spread are the same."

    def working(self) -> Working:
        return _lines("scaled", self.rule, self.sample.values, self.scaled)

    def frames(self) -> Frames:
        column = self.sample.column
        after = NumberLine(f"scaled:{column.name}", "After scaling", f"{column} (scaled)", in_order(self.scaled))
        yield self.sample.line.frame(f"Before. {self.sample.line.plot.description}")
        yield after.frame(f"After. {after.plot.description}")


class ApplyScale(Step):
    kind = "apply-scale"
    method: str
    rule: Context[Rule]
    sample: Context[Sample]
    new: Context[Sequence[Number]]
    applied: Context[Vector]
    explain: Context[bool]

    def title(self) -> str:
        return f"Scale the {'new ' * bool(self.sample)}{agree(len(self.new), 'value', 'values')}"

    def text(self) -> str:
        x, y = self.new[0], self.applied[0]
        meaning = (
            f", so it lies {plural(abs(y), 'standard deviation')} {'above' if y > 0 else 'below'} the mean"
            if y
            else ", so it is the mean"
        )
        return sentences(
            not self.sample and _how(self.rule),
            bool(self.sample) and self.explain and "New data goes through the very same rule.",
            self.rule.fitted
            and self.explain
            and "Fitting it afresh would put old and new values on different scales, and fitting it to both would leak"
            " test data into training.",
            f"Here {x} becomes {y}{meaning if self.method == 'z-score' and self.rule.spread else ''}.",
            _beyond(self.rule, self.new, self.applied),
            _abridged(len(self.new)),
        )

    def working(self) -> Working:
        return _lines("applied", self.rule, self.new, self.applied)

    def frames(self) -> Frames:
        rule, column, old = self.rule, self.sample.column, self.sample.ordered
        landmarks = {} if old else _landmarks(rule)
        for view, title, axis, move in (
            ("new", "Before scaling", column.heading, Number.as_decimal),
            ("applied", "After scaling", f"{column} (scaled)", rule),
        ):
            new = list(map(move, self.new[:WORKED]))
            drawn = [mark for name, x in landmarks.items() for mark in post(name, move(x), name)]
            height = 0.7 if old else 0
            for place, x in enumerate(new):
                drawn.append(marks.star(f"new:{place}", (x, height)))
                drawn.append(marks.label(f"new:{place}:text", (x, height), f"{x:~}", side="above" if old else "below"))
            line = NumberLine(f"{view}:{column.name}", title, axis, tuple(map(move, old)), new)
            yield line.frame(f"{title}, {agree(len(new), 'a star marks', 'stars mark')} {listed(new)}.", drawn)


class LeaveOutText(Step):
    kind = "leave-out-text"
    columns: tuple[str, ...]
    worded: Context[Sequence[Column]]

    def title(self) -> str:
        return f"Leave out {listed(self.worded, 3)}"

    def text(self) -> str:
        return (
            f"Only numbers can be scaled, and {listed(self.worded, 4)} {agree(len(self.worded), 'holds', 'hold')}"
            f" categories, such as {labels(self.worded[0].levels[:2])}. To give a model those, encode them instead."
        )


class ScaleFeature(Step):
    kind = "scale-feature"
    feature: str
    column: Context[Column]
    explain: Context[bool]

    def title(self) -> str:
        return f"Scale {self.column}"

    def text(self) -> str:
        known = self.column.take([row for row, cell in enumerate(self.column.cells) if cell is not None])
        (low, high), gaps = known.extremes, len(self.column) - len(known)
        return sentences(
            self.explain and "Each feature has its own units, so each is scaled on its own.",
            f"Before scaling, {self.column} runs from {low} to {high}.",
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
    shifted: Context[Sequence[Column]]
    """Those that vary, but had no divisor."""

    def title(self) -> str:
        return "Put the table together again"

    def text(self) -> str:
        if self.method == "log":
            return "In every column, a difference now stands for a ratio between the original values."
        if self.method == "decimal":
            return "Every value is now below 1 in size, though the columns may still differ widely in spread."
        if self.shifted:
            keeps = agree(len(self.shifted), "it keeps its", "they keep their")
            return (
                f"With an IQR of 0, {listed(self.shifted)} could only be shifted, so {keeps} units, and may still"
                " outweigh other features in a distance or a gradient."
            )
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
