"""What finding an SVM and measuring a given one share: the query's side, and the usual slips."""

from collections.abc import Sequence
from typing import Any

from steptrace.algorithms.classifiers._linear import ClassifyQuery
from steptrace.algorithms.common.hyperplane import linear_score, margin_width
from steptrace.algorithms.common.scatter import called
from steptrace.inputs.dataset import Dataset
from steptrace.maths.functions import dot
from steptrace.maths.number import Number
from steptrace.maths.words import agree, sentences, spoken
from steptrace.trace.exercise import Ask, Mistake


class ReadSign(ClassifyQuery):
    score: Number

    def text(self) -> str:
        if self.prediction is None:
            return "The query's score is 0: it lies on the boundary, so it is a tie and neither class is picked."
        size = abs(self.score)
        return sentences(
            f"The sign of the score gives the side. The score is {self.score}, so the class is"
            f" {spoken(self.prediction)}.",
            size < 1 and "That is between −1 and 1, inside the margin, so it is a close call.",
            size == 1 and "The query lies just on the edge of the margin.",
            size > 1 and "The query lies clear of the margin.",
        )


def support_said(data: Dataset, names: Sequence[str]) -> str:
    if not names:
        return "There is no support vector."
    support = set(names)
    found = called(data, [row for row, name in enumerate(data.names) if name in support])
    return f"The support {agree(len(names), 'vector is', 'vectors are')} {found}."


ASK_MARGIN = Ask(
    "margin",
    "What is the full width of the margin, from edge to edge?",
    "It runs from the edge at −1 to the edge at +1.",
)


def ask_class(classes: Sequence[str], before: str = "classify-query") -> Ask:
    prompt = "Which class is the query in?"
    return Ask(("result", "prediction"), prompt, "Look at the sign of its score.", classes, before=before)


MARGIN_MISTAKES: list[Mistake[Any]] = [
    Mistake(
        "half-margin",
        "That is 1/‖w‖, from the boundary to one edge. The margin is twice that.",
        "find-margin",
        swaps={margin_width: lambda length: 1 / length},
    ),
    Mistake(
        "bias-left-out",
        "The score was found without b.",
        "classify-query",
        swaps={linear_score: lambda w, x, _: dot(w, x)},
    ),
]
