from collections.abc import Sequence
from functools import cached_property

from steptrace.algorithms.common import rates
from steptrace.algorithms.evaluation.confusion_matrix.problem import (
    RATES,
    Confusion,
    Rates,
    averaged,
    f_beta,
    specificity,
)
from steptrace.maths.calculation import calc
from steptrace.maths.names import Name
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import Term, named, terms
from steptrace.maths.words import labels, listed, rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.picture import Frame

_SHOWN = table.MOST_COLUMNS - 2
_TITLES = {"precision": "precision", "recall": "recall", "f1": "F1"}


class Scene:
    def __init__(self, confusion: Confusion) -> None:
        self.confusion, self.place = confusion, confusion.labels.index(confusion.positive)
        self.shown = sorted({*range(min(len(confusion.labels), _SHOWN - 1)), self.place})

    def kind(self, i: int, j: int) -> str:
        return ("TP" if j == self.place else "FN") if i == self.place else "FP" if j == self.place else "TN"

    def _text(self, i: int, j: int) -> str:
        count = self.confusion.cells[i][j] if self.confusion.complete or self.kind(i, j) != "TN" else "?"
        return f"{self.kind(i, j)} = {count}" if len(self.shown) == 2 else str(count)

    @cached_property
    def table(self) -> table.Table:
        names, cells = self.confusion.labels, self.confusion.cells
        top = max(map(max, cells)) or 1
        lines = [
            table.row(
                str(i),
                [f"actually {names[i]}", *(self._text(i, j) for j in self.shown)],
                [None, *(cells[i][j] / top for j in self.shown)],
            )
            for i in self.shown
        ]
        note = f"{len(self.shown)} of the {len(names)} classes." * (len(self.shown) < len(names))
        return table.Table(
            "matrix",
            "Confusion matrix",
            "A row for each actual class, and a column for each predicted one.",
            ["", *(f"predicted {names[j]}" for j in self.shown)],
            lines,
            note=note,
        )

    def using(self, said: str, top: str, others: Sequence[str]) -> Frame:
        """Marks the cells above a fraction's line, and the others that it uses. `top` may be "right"."""
        parts: dict[str, list[str]] = {"top": [], "used": [], "unused": []}
        for i in self.shown:
            for column, j in enumerate(self.shown, 1):
                above = i == j if top == "right" else self.kind(i, j) == top
                parts["top" if above else "used" if self.kind(i, j) in others else "unused"].append(
                    table.cell(str(i), column)
                )
        return self.table.frame(said, chosen=parts["top"], current=parts["used"], muted=parts["unused"])

    @property
    def counts(self) -> list[Term]:
        return [named(name, count) for name, count in zip(("TP", "FP", "FN"), self.confusion.own, strict=True)]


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
        )

    def frames(self) -> Frames:
        yield self.scene.table.frame("Right answers lie on the diagonal, and mistakes off it.")


class Measure(Step):
    value: Number | None
    scene: Context[Scene]


class Accuracy(Measure):
    kind = "accuracy"

    def title(self) -> str:
        return "Accuracy: how much is right?"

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
            f"The diagonal holds the right answers: {found.pooled.tp} of the {rows(found.size)}, or {self.value:%}.",
            f"Always answering {spoken(commonest)} would score {lazy:%}"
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

    def frames(self) -> Frames:
        if self.value is not None:
            yield self.scene.using("The diagonal, out of every cell.", "right", ("TP", "FP", "FN", "TN"))


class Precision(Measure):
    kind = "precision"

    def title(self) -> str:
        return "Precision: can a positive answer be trusted?"

    def text(self) -> str:
        (tp, fp, _), label = self.scene.confusion.own, spoken(self.scene.confusion.positive)
        if self.value is None:
            return (
                f"Nothing was predicted to be {label}, so precision is 0/0: undefined. Libraries often report 0 here,"
                " with a warning."
            )
        return (
            f"Look only at the column that was predicted to be {label}. Of its {rows(tp + fp)}, the model was right"
            f" about {tp}, or {self.value:%}. False alarms lower this, and misses do not."
        )

    def working(self) -> Working:
        if self.value is not None:
            yield calc("precision", "precision", rates.precision(*self.scene.counts), self.value, formula=True)

    def frames(self) -> Frames:
        yield self.scene.using("TP, out of its column.", "TP", ("FP",))


class Recall(Measure):
    kind = "recall"

    def title(self) -> str:
        return "Recall: how many positives were found?"

    def text(self) -> str:
        (tp, fp, fn), label = self.scene.confusion.own, spoken(self.scene.confusion.positive)
        if self.value is None:
            return f"No {rows_word(1)} really is {label}, so recall is 0/0: undefined."
        return sentences(
            f"Now look only at what really is {label}. Of {rows(tp + fn)}, the model found {tp}, or {self.value:%}."
            " This is also called sensitivity.",
            fn > fp and "It misses more than it raises false alarms, so it errs on the side of saying no.",
            fn < fp and "It raises more false alarms than it misses, so it errs on the side of saying yes.",
        )

    def working(self) -> Working:
        if self.value is not None:
            yield calc("recall", "recall", rates.recall(*self.scene.counts), self.value, formula=True)

    def frames(self) -> Frames:
        yield self.scene.using("TP, out of its row.", "TP", ("FN",))


class Specificity(Measure):
    kind = "specificity"

    def title(self) -> str:
        return "Specificity: how many negatives were left alone?"

    def text(self) -> str:
        if self.value is None:
            return "There are no real negatives, so specificity is 0/0: undefined."
        return (
            "Calling everything positive would give perfect recall, so check the negatives too. The model clears"
            f" {self.value:%} of them, which leaves a false positive rate of {1 - self.value:%}."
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

    def frames(self) -> Frames:
        yield self.scene.using("TN, out of the real negatives.", "TN", ("FP",))


class FScore(Measure):
    kind = "f-score"
    f_beta: Number | None
    beta: Context[Number]
    own: Context[Rates]

    def title(self) -> str:
        return "F1: precision and recall in one number"

    def text(self) -> str:
        p, r = self.own.precision, self.own.recall
        if self.value is None:
            return "There are no positives, real or predicted, so F1 is 0/0: undefined."
        if p is None or r is None:
            found = "One of them is undefined here, but written in counts F1 is plainly 0: nothing was found."
        else:
            found = (
                f"Here they are equal, so F1 is {self.value:~} too."
                if p == r
                else f"It is {self.value:~}, where their plain mean would be {(p + r) / 2:~}."
            )
        return sentences(
            "F1 is the harmonic mean of precision and recall, 2PR/(P + R), which leans towards the weaker, so that"
            " neither can be bought at the other's cost.",
            found,
            self.beta != 1
            and f"With β = {self.beta}, {'recall' if self.beta > 1 else 'precision'} counts for more,"
            f" and the score is {self.f_beta:~}.",
        )

    def working(self) -> Working:
        if self.value is not None:
            tp, fp, fn = self.scene.counts
            yield calc("f1", "F1", rates.f1(tp, fp, fn), self.value, formula=True)
            if self.beta != 1:
                yield calc("f-beta", "Fβ", f_beta(tp, fp, fn, named("β", self.beta)), self.f_beta, formula=True)

    def frames(self) -> Frames:
        yield self.scene.using("F1 uses TP, FP and FN, and never TN.", "TP", ("FP", "FN"))


class PerClass(Step):
    kind = "per-class"
    per_class: dict[str, Rates]
    scene: Context[Scene]

    def title(self) -> str:
        return "Let each class be the positive one"

    def text(self) -> str:
        scores = {label: each.f1 for label, each in self.per_class.items() if each.f1 is not None}
        weakest = [label for label, score in scores.items() if score == min(scores.values())]
        return sentences(
            "These measures change with the class that is looked for. Each class has its TP on the diagonal, its FP in"
            " the rest of its column, and its FN in the rest of its row.",
            len(weakest) < len(scores)
            and f"By F1, the model is weakest on {labels(weakest)}, at {scores[weakest[0]]:~}.",
        )

    def working(self) -> Working:
        found = self.scene.confusion
        for label in found.labels[:4] if len(found.labels) > 2 else ():
            for name, rate in RATES.items():
                if (value := getattr(self.per_class[label], name)) is not None:
                    yield calc(
                        (name, label), Name(_TITLES[name] + "({})", label), rate(*terms(found.counts[label])), value
                    )

    def frames(self) -> Frames:
        counts, said = self.scene.confusion.counts, "The counts and measures of each class against the rest."
        lines = [
            table.row(
                f"class:{label}",
                [
                    label,
                    *counts[label],
                    *("undefined" if value is None else value for value in (each.precision, each.recall, each.f1)),
                ],
            )
            for label, each in list(self.per_class.items())[: table.MOST_ROWS]
        ]
        note = f"The first {len(lines)} of {len(counts)} classes." * (len(lines) < len(counts))
        yield table.Table(
            "classes", "Class by class", said, ["class", "TP", "FP", "FN", *_TITLES.values()], lines, note=note
        ).frame(said)


class Averages(Step):
    kind = "averages"
    macro: Rates
    micro: Rates
    weighted: Rates
    scene: Context[Scene]

    def title(self) -> str:
        return "Average over the classes"

    def text(self) -> str:
        lost = [title for name, title in _TITLES.items() if getattr(self.macro, name) is None]
        macro, micro = self.macro.f1, self.micro.f1
        return sentences(
            "The macro average counts every class alike, and the weighted one counts each by its real size.",
            "The micro average pools the counts first. Each mistake is one class's FP and another's FN, so micro"
            " precision, recall and F1 all equal the accuracy.",
            macro is not None
            and micro is not None
            and macro + ratio(1, 20) < micro
            and f"Macro F1 is only {macro:~} against {micro:~}, because it does not let a large class hide a weak one.",
            bool(lost) and f"A class has no {listed(lost, last='or')}, so that macro average is undefined too.",
        )

    def working(self) -> Working:
        found = self.scene.confusion
        for kind, result in (("macro", self.macro), ("weighted", self.weighted)):
            for name, title in _TITLES.items():
                if parts := found.parts(name, kind == "weighted"):
                    value = getattr(result, name)
                    working = (
                        averaged(terms(parts[0]), terms(parts[1]) if parts[1] else None)
                        if len(parts[0]) <= _SHOWN
                        else value
                    )
                    yield calc((kind, name), f"{kind} {title}", working, value)
        yield calc(("micro", "f1"), "micro F1", rates.f1(*terms(found.pooled)), self.micro.f1)
