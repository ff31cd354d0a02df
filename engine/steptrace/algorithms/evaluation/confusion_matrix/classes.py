"""Explains the measures of every class, and their averages."""

from steptrace.algorithms.common import rates
from steptrace.algorithms.evaluation.confusion_matrix.measures import RATES, Rates, averaged
from steptrace.algorithms.evaluation.confusion_matrix.scene import SHOWN, Scene
from steptrace.maths.calculation import calc
from steptrace.maths.names import Name
from steptrace.maths.number import ratio
from steptrace.maths.terms import terms
from steptrace.maths.words import labels, listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

_TITLES = {"precision": "precision", "recall": "recall", "f1": "F1"}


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
        note = table.first_of(len(lines), len(counts), "classes")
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
        macro, weighted = self.macro.f1, self.weighted.f1
        return sentences(
            "The macro average counts every class alike, and the weighted one counts each by its real size.",
            "The micro average pools the counts first. Each mistake is one class's FP and another's FN, so micro"
            " precision, recall and F1 all equal the accuracy.",
            macro is not None
            and weighted is not None
            and macro + ratio(1, 20) < weighted
            and f"Macro F1 is only {macro:~} against a weighted {weighted:~}, as the model does worse on small"
            f" classes.",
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
                        if len(parts[0]) <= SHOWN
                        else value
                    )
                    yield calc((kind, name), f"{kind} {title}", working, value)
        yield calc(("micro", "f1"), "micro F1", rates.f1(*terms(found.pooled)), self.micro.f1)
