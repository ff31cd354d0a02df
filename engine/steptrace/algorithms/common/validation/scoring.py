"""The score of some predictions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from steptrace.algorithms.common import rates
from steptrace.algorithms.common.residuals import cancels, mean_square, r_squared
from steptrace.algorithms.common.variance import divisor_for
from steptrace.inputs.column import Column
from steptrace.maths.calculation import Calculation, calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, mean, sqrt, total
from steptrace.maths.number import Number, number
from steptrace.maths.terms import named, term
from steptrace.maths.words import rows_word, spoken

NAMES = {
    "accuracy": "accuracy",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "auc": "AUC",
    "mse": "MSE",
    "r2": "R²",
}
ERRORS = ("mse", "r2")
"""The metrics of numeric predictions."""
_RATES = {"precision": rates.precision, "recall": rates.recall, "f1": rates.f1}


def alike(values: Sequence[Number]) -> list[Number]:
    """For one line of working: all as decimals, unless every one is a short fraction."""
    return list(values) if all(0 < x.d <= 100 for x in values) else [x.as_decimal() for x in values]


@dataclass(frozen=True, eq=False)
class Marked:
    """`said` is a label or a number for each row; for AUC, it is the model's score for the positive class."""

    metric: str
    positive: str
    actual: Column
    said: Sequence[Any]

    @cached_property
    def wrong(self) -> list[int]:
        return [row for row, (a, b) in enumerate(zip(self.actual.labels, self.said, strict=True)) if a != b]

    @cached_property
    def _parts(self) -> tuple[Callable[..., Any], dict[str, Any]]:
        """The formula, and its arguments by name."""
        actual, size = self.actual, len(self.actual)
        if self.metric in ERRORS:
            sse = total([(y - guess) ** 2 for y, guess in zip(actual.numbers, self.said, strict=True)])
            return (
                (mean_square, {"SSE": sse, "n": size})
                if self.metric == "mse"
                else (r_squared, {"SSE": sse, "SST": actual.scatter(actual)})
            )
        if self.metric == "accuracy":
            return (lambda right, n: right / n), {"right": size - len(self.wrong), "n": size}
        hits = [label == self.positive for label in actual.labels]
        if self.metric == "auc":
            ahead, level = rates.pairs(rates.sweep(hits, self.said))
            return rates.area, {"ahead": ahead, "level": level, "P": sum(hits), "N": size - sum(hits)}
        called = [hit for hit, label in zip(hits, self.said, strict=True) if label == self.positive]
        return _RATES[self.metric], {"TP": sum(called), "FP": len(called) - sum(called), "FN": sum(hits) - sum(called)}

    @cached_property
    def score(self) -> Number | None:
        found = rates.defined(self._parts[0], *self._parts[1].values())
        return found.as_decimal(False) if found is not None and found.d == 1 else found  # So a mean can be a fraction.

    def working(self, score: Number) -> Calculation:
        size = len(self.actual)
        if self.metric == "mse" and size <= 4 and not cancels(score, *self.actual.numbers):
            pairs = zip(self.actual.numbers, alike(self.said), strict=True)
            squares = total([(term(y) - guess) ** 2 for y, guess in pairs])
            return calc("score", "MSE", mean_square(squares, term(size)) if size > 1 else squares, score)
        rule, parts = self._parts
        return calc("score", NAMES[self.metric], rule(*(named(*pair) for pair in parts.items())), score, formula=True)

    def why_undefined(self) -> str:
        row, label = rows_word(1), spoken(self.positive)
        return {
            "precision": f"no tested {row} was predicted to be {label}",
            "recall": f"no tested {row} is {label}",
            "f1": f"no tested {row} is {label}, or was predicted to be",
            "auc": f"it needs a tested {row} that is {label} and another that is not",
            "r2": "the tested targets do not vary, so there is no spread to explain",
        }[self.metric]


@formula
def average(scores: Sequence[V]) -> V:
    return mean(scores)


def known(scores: Sequence[Number | None]) -> list[Number]:
    return [score for score in scores if score is not None]


def mean_of(scores: Sequence[Number | None]) -> Number | None:
    """Over the splits that have a score."""
    return average(found) if (found := known(scores)) else None


@formula
def deviation(squares: V, divisor: V) -> V:
    return sqrt(squares / divisor)


def squares_about(scores: Sequence[Number], centre: Number) -> Number:
    return total([(score - centre) ** 2 for score in scores])


def spread_of(scores: Sequence[Number | None], variance: str) -> Number | None:
    found, centre = known(scores), mean_of(scores)
    divisor = divisor_for(len(found), variance)
    return deviation(squares_about(found, centre), number(divisor)) if centre is not None and divisor else None


def give_or_take(scores: Sequence[Number | None], variance: str) -> str:
    """A sentence on how much the folds differ, if they do."""
    spread = spread_of(scores, variance)
    return (
        f"Over the folds, the {variance} standard deviation of its validation scores is {spread:~}." if spread else ""
    )


@formula
def merit(score: Number, metric: str) -> Number:
    """Higher is better."""
    return -score if metric == "mse" else score


def best_of(scores: Sequence[Number | None], metric: str) -> list[int]:
    """The places of the best score."""
    merits = {place: merit(score, metric) for place, score in enumerate(scores) if score is not None}
    top = max(merits.values(), default=None)
    return [place for place, each in merits.items() if each == top]


def shown(score: Number | None) -> str:
    return "undefined" if score is None else f"{score:~}"


def direction(metric: str) -> str:
    return "lower is better" if metric == "mse" else "higher is better"
