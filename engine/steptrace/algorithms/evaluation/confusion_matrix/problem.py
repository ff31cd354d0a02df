"""The three ways to give a confusion matrix."""

import re
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from steptrace.algorithms.evaluation._labels import Labels, spelt_alike
from steptrace.algorithms.evaluation.confusion_matrix.measures import Confusion, Rates
from steptrace.errors import InputError, quoted
from steptrace.inputs import problem
from steptrace.inputs.fields import Count, Label, Positive, default, same_length
from steptrace.inputs.labels import find, key_of, positive_class
from steptrace.maths.number import Number
from steptrace.trace.step import Record

MOST_CLASSES = 100
_FORMS = (("tp", "fp", "fn", "tn"), ("actual", "predicted"), ("matrix",))
_DECIMAL = re.compile(r"-?[0-9]*\.[0-9]*[1-9][0-9]*")


def _refuse_scores(predicted: list[str], classes: set[str]) -> None:
    """Probabilities, typed in place of predicted classes, would each count as a class that is always wrong."""
    if not any(map(_DECIMAL.fullmatch, classes)):
        for place, label in enumerate(predicted):
            if _DECIMAL.fullmatch(label):
                raise InputError(
                    f"predicted holds {label}, which is a score and not a class. Turn each score into a class with a"
                    " threshold, or give them to roc, which tries every threshold",
                    "predicted",
                    place,
                )


class Problem(problem.Problem):
    tp: Count | None = Field(None, description="True positives.")
    fp: Count | None = Field(None, description="False positives.")
    fn: Count | None = Field(None, description="False negatives.")
    tn: Count | None = Field(None, description="True negatives, if they are known.")
    actual: Labels | None = Field(
        None, description=f"The true class of each row, out of at most {MOST_CLASSES} classes."
    )
    predicted: Labels | None = Field(None, description="The predicted class of each row.")
    matrix: (
        Annotated[
            list[Annotated[list[Count], Field(max_length=MOST_CLASSES)]], Field(min_length=2, max_length=MOST_CLASSES)
        ]
        | None
    ) = Field(None, description="The counts, as a square table with a row for each class.")
    labels: Annotated[list[Label], Field(min_length=1, max_length=MOST_CLASSES)] | None = Field(
        None, description="The classes, in the matrix's order."
    )
    rows: Literal["actual", "predicted"] = Field("actual", description="What the rows of matrix stand for.")
    positive: Label | None = Field(None, description="The class that is being looked for.")
    beta: Positive = default(1, "How many times as much recall matters as precision, in f_beta.")

    def _check_form(self) -> None:
        """One of the three ways is used, and in full."""
        forms = [form for form in _FORMS if any(getattr(self, name) is not None for name in form)]
        if len(forms) != 1:
            raise InputError(
                "give one of these: tp, fp and fn; actual and predicted; or matrix", forms[1][0] if forms else "matrix"
            )
        for name in forms[0]:
            if name != "tn" and getattr(self, name) is None:
                raise InputError(f"{name} is missing", name)

    @cached_property
    def confusion(self) -> Confusion:
        self._check_form()
        keys = [key_of(label) for label in self.labels or ()]
        for place, key in enumerate(keys):
            if key in keys[:place]:
                raise InputError(f"labels holds {quoted(key)} twice", "labels", place)
        if self.actual and self.predicted:
            return self._counted(self.actual, self.predicted)
        return self._tabled()

    def _tabled(self) -> Confusion:
        cells = self.matrix or [[self.tp or 0, self.fn or 0], [self.fp or 0, self.tn or 0]]
        for place, row in enumerate(cells):
            if len(row) != len(cells):
                raise InputError(
                    f"matrix must be square: it has {len(cells)} rows, but row {place + 1} has length {len(row)}",
                    "matrix",
                    place,
                )
        labels = self.labels or (
            ["positive", "negative"] if len(cells) == 2 else [str(i + 1) for i in range(len(cells))]
        )
        if len(labels) != len(cells):
            raise InputError(f"labels has length {len(labels)}, but there are {len(cells)} classes", "labels")
        if self.matrix is None:
            if self.labels is None and self.positive:
                labels = [self.positive, f"not {self.positive}"]
            positive = positive_class(self.positive, labels)
            return Confusion(sorted(labels, key=lambda label: label != positive), cells, positive, self.tn is not None)
        cells = cells if self.rows == "actual" else list(map(list, zip(*cells, strict=True)))
        return Confusion(labels, cells, positive_class(self.positive, labels))

    def _counted(self, actual: list[str], predicted: list[str]) -> Confusion:
        same_length("actual", actual, "predicted", predicted)
        given = self.labels or []
        _refuse_scores(predicted, {*actual, *given})
        spelt = spelt_alike([*given, *actual, *predicted])
        labels = list(dict.fromkeys(spelt))
        if len(set(spelt[: len(given)])) < len(given):
            raise InputError("labels holds one class twice: true and false are 1 and 0 here", "labels")
        if given and len(labels) > len(given):
            raise InputError(f"labels lacks the class {quoted(labels[len(given)])}", "labels")
        if len(labels) > MOST_CLASSES:
            raise InputError(
                f"there are {len(labels):,} classes, past the limit of {MOST_CLASSES}. For numbers, use"
                " regression-metrics",
                "actual",
            )
        if len(labels) == 1 and self.positive is not None and find(self.positive, labels) is None:
            labels.append(self.positive)
        places, cells = {label: i for i, label in enumerate(labels)}, [[0] * len(labels) for _ in labels]
        for truth, guess in zip(spelt[len(given) :], spelt[-len(actual) :], strict=False):
            cells[places[truth]][places[guess]] += 1
        return Confusion(labels, cells, positive_class(self.positive, labels))


class Result(Record):
    accuracy: Number | None
    precision: Number | None
    recall: Number | None
    specificity: Number | None
    f1: Number | None
    f_beta: Number | None
    error_rate: Number | None
    false_positive_rate: Number | None
    npv: Number | None
    """The negative predictive value."""
    per_class: dict[str, Rates]
    macro: Rates | None
    micro: Rates | None
    weighted: Rates | None
    labels: list[str]
    matrix: list[list[int]] | None
    """A row for each actual class."""
