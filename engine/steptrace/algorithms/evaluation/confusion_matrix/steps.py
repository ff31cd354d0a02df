"""Explains the measures of the positive class."""

from steptrace.algorithms.common import rates
from steptrace.algorithms.evaluation.confusion_matrix.measures import Rates, f_beta, specificity
from steptrace.algorithms.evaluation.confusion_matrix.scene import SHOWN, Scene
from steptrace.maths.calculation import calc
from steptrace.maths.functions import total
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named, terms
from steptrace.maths.words import rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working


class CountOutcomes(Step):
    kind = "count-outcomes"
    tp: int
    fp: int
    fn: int
    tn: int | None
    scene: Context[Scene]

    def title(self) -> str:
        return "Sort the predictions into four outcomes"

    def text(self) -> str:
        found = self.scene.confusion
        return sentences(
            "Set what is true against what was predicted, because the two ways of being wrong seldom cost the same.",
            found.positive != "positive"
            and f"The positive class is {spoken(found.positive)}"
            + (", and all the others count as negative." if len(found.labels) > 2 else "."),
            f"Of the real positives, the model found {self.tp} (TP) and missed {self.fn} (FN).",
            (
                f"It raised a false alarm on {self.fp} (FP). The true negatives (TN) are not given."
                if self.tn is None
                else (
                    f"Of the negatives, it raised a false alarm on {self.fp} (FP) and rightly passed over {self.tn}"
                    " (TN)."
                )
            ),
            len(found.labels) > 2
            and found.size > 0
            and not any(tp or (fp and fn) for tp, fp, fn in found.counts.values())
            and "No class is both real and predicted, so check that the two sides spell the classes alike.",
        )

    def working(self) -> Working:
        """With more than two classes, each count gathers several cells."""
        found = self.scene.confusion
        if 2 < len(found.labels) <= SHOWN:
            own = found.labels.index(found.positive)
            for name, line in (("FP", [row[own] for row in found.cells]), ("FN", found.cells[own])):
                yield calc(name.lower(), name, total(terms(line[:own] + line[own + 1 :])))
            rest = (
                named("n", found.size) - named("TP", self.tp) - named("FP", self.fp, "fp") - named("FN", self.fn, "fn")
            )
            yield calc("tn", "TN", rest, formula=True)

    def frames(self) -> Frames:
        yield self.scene.table.frame("Right answers lie on the diagonal, and mistakes off it.")


class Measure(Step):
    value: Number | None
    scene: Context[Scene]


class Accuracy(Measure):
    kind = "accuracy"

    def title(self) -> str:
        return "Find the accuracy"

    def text(self) -> str:
        found = self.scene.confusion
        if self.value is None:
            return (
                "Nothing was counted, so accuracy is 0/0: undefined."
                if found.complete
                else (
                    "Accuracy and specificity both need TN, so neither can be found. Precision, recall and F1 do"
                    " without it."
                )
            )
        commonest = max(found.counts, key=lambda label: found.counts[label].tp + found.counts[label].fn)
        lazy = ratio(found.counts[commonest].tp + found.counts[commonest].fn, found.size)
        return sentences(
            f"Accuracy is the share of answers that are right, and those lie on the diagonal: {found.pooled.tp} of the"
            f" {rows(found.size)}, or {self.value:%}.",
            f"Always answering “{commonest}” would score {lazy:%}"
            + (", so this accuracy is no achievement." if lazy >= self.value else ", which is the mark to beat."),
        )

    def working(self) -> Working:
        if self.value is not None:
            found = self.scene.confusion
            right = (
                named("TP", found.own.tp) + named("TN", found.tn)
                if len(found.labels) == 2
                else named("diagonal", found.pooled.tp)
            )
            yield calc("accuracy", "accuracy", right / named("n", found.size), self.value, formula=True)
            yield calc("error-rate", "error rate", 1 - named("accuracy", self.value, "accuracy"), formula=True)

    def frames(self) -> Frames:
        if self.value is not None:
            yield self.scene.using("The diagonal, out of every cell.", "right", ("TP", "FP", "FN", "TN"))


class Precision(Measure):
    kind = "precision"

    def title(self) -> str:
        return "Find the precision"

    def text(self) -> str:
        (tp, fp, _), label = self.scene.confusion.own, spoken(self.scene.confusion.positive)
        if self.value is None:
            return (
                f"Nothing was predicted to be {label}, so precision is 0/0: undefined. Libraries often report 0 here,"
                " with a warning."
            )
        return (
            "Precision says how far a positive answer can be trusted, so look only at the column predicted to be"
            f" {label}. Of its {rows(tp + fp)}, the model was right about {tp}, or {self.value:%}. False alarms lower"
            " this, and misses do not."
        )

    def working(self) -> Working:
        if self.value is not None:
            yield calc("precision", "precision", rates.precision(*self.scene.counts), self.value, formula=True)

    def frames(self) -> Frames:
        yield self.scene.using("TP, out of its column.", "TP", ("FP",))


class Recall(Measure):
    kind = "recall"

    def title(self) -> str:
        return "Find the recall"

    def text(self) -> str:
        (tp, fp, fn), label = self.scene.confusion.own, spoken(self.scene.confusion.positive)
        if self.value is None:
            return f"No {rows_word(1)} really is {label}, so recall is 0/0: undefined."
        return sentences(
            f"Recall says how many of the positives were found, so look only at what really is {label}. Of"
            f" {rows(tp + fn)}, the model found {tp}, or {self.value:%}. It is also called sensitivity, or the true"
            " positive rate.",
            fn > fp and "Misses outnumber false alarms, so the model errs on the side of saying no.",
            fn < fp and "False alarms outnumber misses, so the model errs on the side of saying yes.",
        )

    def working(self) -> Working:
        if self.value is not None:
            yield calc("recall", "recall", rates.recall(*self.scene.counts), self.value, formula=True)

    def frames(self) -> Frames:
        yield self.scene.using("TP, out of its row.", "TP", ("FN",))


class Specificity(Measure):
    kind = "specificity"
    npv: Number | None

    def title(self) -> str:
        return "Find the specificity"

    def text(self) -> str:
        return sentences(
            (
                "There are no real negatives, so specificity is 0/0: undefined."
                if self.value is None
                else (
                    "Calling everything positive would miss nothing, so check the negatives too. The model clears"
                    f" {self.value:%} of them, which leaves a false positive rate of {1 - self.value:%}."
                )
            ),
            (
                "It never answers negative, so the negative predictive value (NPV) is undefined."
                if self.npv is None
                else f"Of its negative answers, {self.npv:%} are right: the negative predictive value (NPV)."
            ),
        )

    def working(self) -> Working:
        if self.value is not None:
            found = self.scene.confusion
            yield calc(
                "specificity",
                "specificity",
                specificity(named("TN", found.tn), named("FP", found.own.fp)),
                self.value,
                formula=True,
            )
            rest = 1 - named("specificity", self.value, "specificity")
            yield calc("false-positive-rate", "false positive rate", rest, formula=True)
        if self.npv is not None:
            tn, fn = named("TN", self.scene.confusion.tn), named("FN", self.scene.confusion.own.fn)
            yield calc("npv", "NPV", tn / (tn + fn), self.npv, formula=True)

    def frames(self) -> Frames:
        yield self.scene.using("TN, out of the real negatives.", "TN", ("FP",))


class FScore(Measure):
    kind = "f-score"
    f_beta: Number | None
    beta: Context[Number]
    own: Context[Rates]

    def title(self) -> str:
        return "Combine precision and recall in F1"

    def text(self) -> str:
        p, r = self.own.precision, self.own.recall
        if self.value is None:
            return "There are no positives, real or predicted, so F1 is 0/0: undefined."
        if p is None or r is None:
            found = f"Here {'precision' if p is None else 'recall'} is undefined, but the counts give 0, as TP is 0."
        else:
            found = (
                f"Here they are equal, so F1 is {self.value:~} too."
                if p == r
                else f"Here it is {self.value:~}, where their plain mean would be {(p + r) / 2:~}."
            )
        return sentences(
            "F1 is the harmonic mean of precision P and recall R. It leans towards the weaker, so a model must do well"
            " at both. It can also be found straight from the counts.",
            found,
            self.beta != 1
            and f"With β = {self.beta}, {'recall' if self.beta > 1 else 'precision'} counts for more, and the"
            f" score is {self.f_beta:~}.",
        )

    def working(self) -> Working:
        if self.value is not None:
            tp, fp, fn = self.scene.counts
            counted = rates.f1(tp, fp, fn)
            if self.own.precision and self.own.recall:
                p, r = named("P", self.own.precision, "precision"), named("R", self.own.recall, "recall")
                yield calc("f1", "F1", 2 * p * r / (p + r), self.value, formula=True)
                yield calc("f1-from-counts", "F1", counted, self.value, formula=True)
            else:
                yield calc("f1", "F1", counted, self.value, formula=True)
            if self.beta != 1:
                yield calc("f-beta", "Fβ", f_beta(tp, fp, fn, named("β", self.beta)), self.f_beta, formula=True)

    def frames(self) -> Frames:
        yield self.scene.using("F1 uses TP, FP and FN, and never TN.", "TP", ("FP", "FN"))
