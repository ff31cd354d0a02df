"""Explains a plan of splits."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from steptrace.algorithms.common.validation.splits import Plan, held_out
from steptrace.algorithms.common.winners import foremost
from steptrace.maths.calculation import calc
from steptrace.maths.functions import ceil
from steptrace.maths.names import Name
from steptrace.maths.number import ratio
from steptrace.maths.terms import named
from steptrace.maths.words import labels, listed, plural, rows, rows_word, sentences, spoken
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame, Json
from steptrace.trace.views.plot import Plot

_DRAWN_SPLITS, _DRAWN_ROWS, _SINGLE_ROWS, _CLASSES = 12, 200, 24, 8


class Layout:
    """The pictures of a plan."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.shown = plan, min(len(plan.tests), _DRAWN_SPLITS)

    def _strip(self, split: int, size: int) -> Json:
        held, y = set(self.plan.tests[split]), self.shown - 1 - split
        if size <= _SINGLE_ROWS:
            runs = [(row - 0.44, row + 0.44, row in held) for row in range(size)]
        else:
            blocks = [(list(run), tested) for tested, run in groupby(range(size), held.__contains__)]
            runs = [(run[0] + 0.5, run[-1] + 1.5, tested) for run, tested in blocks]
        left, right, tested = zip(*runs, strict=True)
        groups = ["test" if each else "train" for each in tested]
        strip = marks.boxes(f"split:{split}", left, [y - 0.35] * len(runs), right, [y + 0.35] * len(runs), groups)
        return {**strip, "type": "bars", "ids": [f"split:{split}:{place}" for place in range(len(runs))]}

    @cached_property
    def plot(self) -> Plot:
        plan, size = self.plan, len(self.plan.names)
        drawn = (
            min(size, _DRAWN_ROWS)
            if plan.settings.shuffle or plan.stratified or plan.method in ("given", "leave-one-out")
            else size
        )
        label = rows_word(1) + f" (the first {drawn} of {size})" * (drawn < size)
        x = Axis(label, names=plan.names) if size <= _SINGLE_ROWS else Axis(label, 0.5, drawn + 0.5, whole=True)
        y = Axis(plan.unit, names=[str(self.shown - split) for split in range(self.shown)])
        strips = [self._strip(split, drawn) for split in range(self.shown)]
        said = f"A strip for each {plan.unit}, showing which {rows_word()} train and which test."
        return Plot(
            "splits", "Who trains and who tests", said, x, y, strips, ("train", "test"), height=90 + 20 * self.shown
        )

    def at(self, split: int) -> list[Frame]:
        if split >= self.shown:
            return []
        others = [
            id
            for place, strip in enumerate(self.plot.marks)
            if place != split and not callable(strip)
            for id in strip["ids"]
        ]
        return [self.plot.frame(f"The strip of {self.plan.unit} {split + 1} stands out.", muted=others)]


def some_rows(plan: Plan, chosen: Sequence[int]) -> str:
    """As in "rows 1, 2 and 5", "rows 1 to 4 and 9 to 12", or "40 rows"."""
    if copies := len(chosen) - len(set(chosen)):
        return f"{some_rows(plan, sorted(set(chosen)))} (plus {plural(copies, 'copy', 'copies')})"
    parts: list[str] = []
    for _, pairs in groupby(enumerate(chosen), lambda pair: pair[1] - pair[0]):
        run = plan.named([row for _, row in pairs])
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 3 else run
    return f"{rows_word(len(chosen))} {listed(parts, 8)}" if len(parts) <= 8 else rows(len(chosen))


def tally(counts: Counter[str]) -> str:
    return listed([f"{count} of class {spoken(label)}" for label, count in counts.items()], 5)


class SplitRows(Step):
    kind = "split-rows"
    method: str
    splits: int
    layout: Context[Layout]

    def title(self) -> str:
        return {
            "holdout": f"Hold some {rows_word()} out",
            "k-fold": f"Cut the {rows_word()} into {self.splits} folds",
            "leave-one-out": f"Leave one {rows_word(1)} out at a time",
            "given": "Take the given folds",
            "test": "Keep the test table aside",
        }[self.method]

    def text(self) -> str:
        plan = self.layout.plan
        shuffled = plan.settings.shuffle and self.method in ("holdout", "k-fold")
        return sentences(
            f"A model can score well on {rows_word()} that it has seen just by remembering them, so it must be tested"
            " on others.",
            shuffled and f"Shuffle the {rows_word()} first, in case the table is sorted in some way.",
            plan.stratified and "Split each class by itself, so that every part gets its fair share of each.",
            self._how(plan),
        )

    def _how(self, plan: Plan) -> str:
        size, first, many = len(plan.names), plan.tests[0], rows_word()
        if self.method == "k-fold":
            sizes = Counter(map(len, plan.tests))
            cut = listed(f"{plural(count, 'fold')} of {each}" for each, count in sizes.items())
            return (
                f"The {size} {many} make {cut}. Each fold takes a turn as the test while the rest train, so every"
                f" {rows_word(1)} is tested exactly once."
            )
        if self.method == "leave-one-out":
            return (
                f"Each of the {size} {many} is the whole test in turn, which leaves {size - 1} to train on. That wastes"
                f" the least data, but takes {size} fits."
            )
        if self.method == "given":
            untested = size - sum(map(len, plan.tests))
            return sentences(
                f"Each listed fold is tested by a model trained on all the other {many}.",
                untested > 0 and f"That leaves {rows(untested)} never tested.",
            )
        return (
            f"The test part is {some_rows(plan, first)}, which leaves {size - len(first)} for training. It takes one"
            f" fit, but the score hangs on which {many} happen to be tested."
        )

    def working(self) -> Working:
        plan = self.layout.plan
        size, tested = named("n", len(plan.names)), len(plan.tests[0])
        if self.method == "holdout":
            yield calc(
                "test-size",
                "test size",
                ceil(held_out(size, named("share", plan.settings.test_share))),
                tested,
                formula=True,
            )
        elif self.method == "k-fold":
            yield calc(
                "test-size", "size of the first fold", ceil(size / named("k", self.splits)), tested, formula=True
            )
        label = "training size" + " for the first fold" * (self.splits > 1)
        yield calc("train-size", label, size - named("test size", tested, "test-size"), formula=True)

    def frames(self) -> Frames:
        plan = self.layout.plan
        yield self.layout.plot.frame(
            f"The first {plan.unit} tests on {some_rows(plan, plan.tests[0])}, and trains on the rest."
        )


class ClassShares(Step):
    kind = "class-shares"
    plan: Context[Plan]

    def title(self) -> str:
        return "Check the class shares"

    def text(self) -> str:
        plan, size = self.plan, len(self.plan.names)
        parts = [plan.counts(test) for test in plan.tests]
        gaps = [
            {label: abs(ratio(part[label], part.total()) - ratio(count, size)) for label, count in plan.classes.items()}
            for part in parts
        ]
        split, joint = foremost(max(each.values()) for each in gaps)
        label, gap = max(gaps[split].items(), key=lambda found: found[1])
        where = f"fold {split + 1}" if len(parts) > 1 else "the test part"
        unseen = next((label for part in parts for label, count in plan.classes.items() if part[label] == count), None)
        if not gap:
            found = "Here the shares match exactly."
        else:
            found = (
                f"The {joint}widest gap is in {where}, where {spoken(label)} is"
                f" {ratio(parts[split][label], parts[split].total()):%} of the {rows_word()}, against"
                f" {ratio(plan.classes[label], size):%} overall."
            )
        return sentences(
            "A test can mislead if its mix of classes is unlike that of the whole table.",
            found,
            unseen is not None
            and f"Worse, one test takes every {rows_word(1)} of {spoken(unseen)}, so that model never meets the class"
            f" and cannot predict it.",
            bool(gap) and plan.stratified and f"Whole {rows_word()} cannot be shared out exactly.",
            (gap * 5 > 1 or unseen is not None)
            and not plan.stratified
            and plan.method in ("holdout", "k-fold")
            and 'Setting "stratify" to true would even the shares out as far as they can be.',
        )

    def frames(self) -> Frames:
        plan, classes = self.plan, list(self.plan.classes)
        parts = [
            ("all", plan.classes),
            *((f"test {i + 1}", plan.counts(test)) for i, test in enumerate(plan.tests[:_DRAWN_SPLITS])),
        ]
        lines = [
            table.row(
                name,
                [name, *(f"{part[c]} ({ratio(part[c], part.total()):%})" for c in classes)],
                [None, *(part[c] / part.total() for c in classes)],
            )
            for name, part in parts
        ]
        said = "How many of each class there are in the whole table, and in each test."
        yield table.Table("shares", "Class shares", said, ["part", *classes], lines).frame(said, current=["all"])


class Resample(Step):
    kind = "resample"
    method: str
    plan: Context[Plan]

    def title(self) -> str:
        return f"{self.method.capitalize()}sample the training {rows_word()}"

    def text(self) -> str:
        plan = self.plan
        before, after = plan.counts(plan.rest(0)), plan.counts(plan.train(0))
        missing = [label for label in plan.classes if label not in before]
        level = "." if missing else ", which is level already."
        return sentences(
            "A model can do well on lopsided classes by ignoring the rare ones.",
            (
                f"So repeat {rows_word()} of the rarer classes at random until all match the commonest."
                if self.method == "over"
                else f"So drop {rows_word()} of the commoner classes at random until all match the rarest."
            ),
            f"The first {plan.unit} trains on {tally(before)}"
            + (level if before == after else f", and that becomes {tally(after)}."),
            bool(missing) and f"It has no {rows_word(1)} of {labels(missing)}, which resampling cannot mend.",
            f"This comes after the split: the test must keep the real shares, and a copy of a test {rows_word(1)} in"
            " training would give its answer away.",
        )

    def working(self) -> Working:
        after = self.plan.counts(self.plan.train(0))
        each = named("largest class" if self.method == "over" else "smallest class", max(after.values()))
        yield calc("resampled-size", Name("resampled size"), named("classes", len(after)) * each, formula=True)


def laid_out(plan: Plan) -> Steps[Layout]:
    layout = Layout(plan)
    yield SplitRows(plan.method, len(plan.tests), layout)
    if 1 < len(plan.classes) <= _CLASSES and max(map(len, plan.tests)) > 1:
        yield ClassShares(plan)
    if plan.settings.resample != "none":
        yield Resample(plan.settings.resample, plan)
    return layout
