"""Explains the sweep of the threshold, and the area that it leaves."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from steptrace.algorithms.common.rates import area, pairs, place_of
from steptrace.algorithms.common.residuals import WORKED
from steptrace.algorithms.evaluation.roc.scene import Scene
from steptrace.maths.calculation import calc
from steptrace.maths.functions import total
from steptrace.maths.number import HALF, Number, ratio
from steptrace.maths.terms import named, term
from steptrace.maths.words import plural, rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks


class SortScores(Step):
    kind = "sort-scores"
    positives: int
    negatives: int
    scene: Context[Scene]

    def title(self) -> str:
        return "Sort by score"

    def text(self) -> str:
        return sentences(
            f"A score becomes an answer only with a threshold: call a {rows_word(1)} {spoken(self.scene.positive)} if"
            " its score is at least that high. The ROC curve tries every threshold, from the top down.",
            f"The list has {plural(self.positives, 'positive')} and {plural(self.negatives, 'negative')}.",
            (
                "Above the highest score nothing is called positive, so the curve starts at (0, 0). Each positive"
                f" moves it up by {ratio(1, self.positives)}, and each negative moves it right by"
                f" {ratio(1, self.negatives)}."
                if self.positives and self.negatives
                else (
                    "With one side empty, its rate is 0/0 at every threshold, so there is no curve and the area is"
                    " undefined."
                )
            ),
        )

    def frames(self) -> Frames:
        yield self.scene.table.frame("The scores, highest first.")


class Threshold(Step):
    kind = "threshold"
    place: int
    threshold: Number | None
    fpr: Number
    tpr: Number
    scene: Context[Scene]

    def _moves(self) -> tuple[int, int]:
        before, now = self.scene.cuts[self.place - 1 : self.place + 1]
        return now.tp - before.tp, now.fp - before.fp

    def title(self) -> str:
        return f"Lower the threshold to {self.threshold}"

    def text(self) -> str:
        up, right = self._moves()
        if up and right:
            move = (
                f"This score is shared by {plural(up, 'positive')} and {plural(right, 'negative')}. No threshold can"
                " part them, so the curve moves diagonally"
            )
        elif up:
            move = f"That finds {plural(up, 'positive')} and raises no new false alarm, so the curve goes up"
        else:
            move = f"That finds nothing new, and adds {plural(right, 'false alarm')}, so the curve goes right"
        passed = self.scene.last.tp - self.scene.cuts[self.place].tp
        return sentences(
            f"{move}, to ({self.fpr}, {self.tpr}).",
            self.place == 1
            and "Its height is the true positive rate (TPR), the share of the P positives found. Its distance across"
            " is the false positive rate (FPR), the share of the N negatives wrongly flagged.",
            bool(right and passed) and f"That leaves {plural(passed, 'positive')} ranked below a negative.",
            self.place == len(self.scene.cuts) - 1 and "Everything is now called positive, which ends every ROC curve.",
            bool(up)
            and self.tpr == 1
            and self.fpr < 1
            and "Every positive has now been found, so a lower threshold can only do harm.",
        )

    def working(self) -> Working:
        cut, last = self.scene.cuts[self.place], self.scene.last
        yield calc(("tpr", self.place), "TPR", named("TP", cut.tp) / named("P", last.tp), self.tpr, formula=True)
        yield calc(("fpr", self.place), "FPR", named("FP", cut.fp) / named("N", last.fp), self.fpr, formula=True)

    def frames(self) -> Frames:
        yield self.scene.plot.frame(
            f"The curve has reached ({self.fpr}, {self.tpr}).", add=self.scene.so_far(self.place), current=["now"]
        )

    def notable(self) -> bool:
        return all(self._moves()) and len(self.scene.cuts) < 30


class MoreThresholds(Step):
    kind = "more-thresholds"
    size: int
    first: Context[Threshold]
    last: Context[Threshold]

    def title(self) -> str:
        return f"Go on down to {self.last.threshold}"

    def text(self) -> str:
        before, now = self.last.scene.cuts[self.first.place - 1], self.last.scene.cuts[self.last.place]
        return (
            f"The next {self.size} scores bring in {plural(now.tp - before.tp, 'positive')} and"
            f" {plural(now.fp - before.fp, 'negative')}, which takes the curve to ({self.last.fpr}, {self.last.tpr})."
        )

    def frames(self) -> Frames:
        return self.last.frames()


class Area(Step):
    kind = "area"
    auc: Number
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the area under the curve"

    def text(self) -> str:
        (ahead, level), last = pairs(self.scene.cuts), self.scene.last
        return sentences(
            "Each move to the right sweeps out a strip, as high as the share of positives found by then.",
            "So the area is also the chance that a random positive outscores a random negative. The positive is ahead"
            f" in {ahead} of the {plural(last.tp * last.fp, 'pair')}"
            + (f", and tied in {level}. A tie counts half." if level else "."),
            self._verdict(),
        )

    def _verdict(self) -> str:
        if self.auc == 1:
            return "An area of 1 is perfect: some threshold parts the classes completely."
        if self.auc == HALF:
            return "An area of 0.5 is just what guessing gives."
        if self.auc > HALF:
            return f"At {self.auc:~}, the ranking is better than guessing, which gives 0.5."
        return (
            f"At {self.auc:~}, the ranking is worse than guessing. Reversed, it would give {1 - self.auc:~}, so check"
            " which class is positive."
        )

    def working(self) -> Working:
        last, strips = self.scene.last, []
        moves = [(a, b) for a, b in pairwise(self.scene.cuts) if b.fp > a.fp]
        for (low, high), run in groupby(moves, lambda move: (move[0].tp, move[1].tp)):
            width = term(ratio(sum(b.fp - a.fp for a, b in run), last.fp))
            strips.append(
                width * (ratio(low, last.tp) if low == high else (term(ratio(low, last.tp)) + ratio(high, last.tp)) / 2)
            )
        if len(strips) <= WORKED:
            yield calc("strips", "area of the strips", total(strips))
        ahead, level = pairs(self.scene.cuts)
        yield calc(
            "auc",
            "AUC",
            area(named("ahead", ahead), named("tied", level), named("P", last.tp), named("N", last.fp)),
            self.auc,
            formula=True,
        )

    def frames(self) -> Frames:
        x, y = self.scene.path(len(self.scene.cuts) - 1)
        yield self.scene.plot.frame(
            f"The area under the whole curve is {self.auc:~}.",
            add=[
                marks.polygon("area", [*x, 1], [*y, 0]),
                marks.curve("curve", x, y),
                *self.scene.stops(len(self.scene.cuts) - 1),
            ],
        )


class BestThreshold(Step):
    kind = "best-threshold"
    threshold: Number | None
    places: Context[Sequence[int]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Pick a threshold"

    def text(self) -> str:
        cut, last = self.scene.cuts[self.places[0]], self.scene.last
        return sentences(
            "The area judges the ranking, but using the model takes one threshold. If both rates matter equally, take"
            " the point furthest above the diagonal. That height is called Youden's J.",
            f"It is greatest at the threshold {self.threshold}, which flags {rows(cut.tp + cut.fp)}: {cut.tp} of the"
            f" {plural(last.tp, 'positive')}, with {plural(cut.fp, 'false alarm')}.",
            len(self.places) > 1 and f"It ties with {plural(len(self.places) - 1, 'lower threshold')}.",
            cut.tp < last.tp and "If a miss costs more than a false alarm, go lower.",
        )

    def working(self) -> Working:
        fpr, tpr = place_of(self.scene.cuts[self.places[0]], self.scene.last)
        yield calc("youden", "J", named("TPR", tpr) - named("FPR", fpr), formula=True)

    def frames(self) -> Frames:
        fpr, tpr = place_of(self.scene.cuts[self.places[0]], self.scene.last)
        drawn = [
            marks.curve("curve", *self.scene.path(len(self.scene.cuts) - 1)),
            marks.line("lead", (fpr, fpr), (fpr, tpr), dashed=True),
            marks.points("head", ["best"], [fpr], [tpr]),
            marks.label("best:label", (fpr, tpr), f"score ≥ {self.threshold}"),
        ]
        yield self.scene.plot.frame(
            f"The point ({fpr}, {tpr}) lies furthest above the diagonal.", add=drawn, chosen=["best"]
        )
