"""What a fit costs, in the units of `effort`. A learner adds the part that depends on how its search goes."""

from steptrace.algorithms.common.validation.candidates import Candidate
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset


def _is_long(column: Column) -> bool:
    return column.numeric and (not column.integers or column.integers[1] > 10**9)


def fitting(candidate: Candidate, whole: Dataset, train: Dataset, steps: int) -> float:
    rows, width = len(train), len(train.features)
    effort = 100 + 8 * steps + rows / 2 + width * (20 + rows / 15)
    if candidate.reduction:
        effort += rows * width * (1 + candidate.reduction) / 2 + width**3
    match candidate.id:
        case "decision-tree":
            values = sum(1 if column.numeric else 4 + len(column.levels) for column in train.features)
            return (
                effort + steps * (30 + values) + rows * width * (2 if candidate.regresses else len(train.classes) / 2)
            )
        case "lda":
            solving = width**3 * 7 + len(train.classes) * width**2 * (5 + width / 2)
            return effort + solving * (5 if any(map(_is_long, whole.features)) else 1)
        case "naive-bayes":
            return effort + len(train.classes) * width * 60 + rows * width / 10
        case "rules":
            return effort + rows * width / 5
    return effort


def predicting(candidate: Candidate, train: Dataset, scaled: bool) -> float:
    """For one row."""
    width, numeric = len(train.features), sum(column.numeric for column in train.features)
    effort = 20 + width * (1 + 3 * scaled + 2 * (candidate.reduction or 0))
    match candidate.id:
        case "knn":
            return effort + 10 * (width - numeric)
        case "naive-bayes":
            return effort + len(train.classes) * (6 * width + 10 * numeric)
        case "lda" | "logistic-regression":
            return effort + len(train.classes) * width * 1.5
    return effort
