"""The ROC curve, and the area under it."""

from collections.abc import Iterator
from functools import cached_property
from random import Random

from pydantic import Field

from steptrace.algorithms.common.rates import area, auc, place_of, sweep
from steptrace.algorithms.evaluation._labels import Labels, spelt_alike
from steptrace.algorithms.evaluation.roc import steps
from steptrace.algorithms.evaluation.roc.scene import Scene
from steptrace.inputs import problem as base
from steptrace.inputs.fields import Label, Numbers, same_length
from steptrace.inputs.labels import find, positive_class
from steptrace.inputs.problem import Conventions
from steptrace.maths.formula import original
from steptrace.maths.number import HALF, Number
from steptrace.maths.words import listed, spoken
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, each, fold
from steptrace.trace.step import Record


class Problem(base.Problem):
    actual: Labels = Field(description="The true class of each row.")
    scores: Numbers = Field(description="The model's score for each row. Higher means more likely positive.")
    positive: Label | None = Field(None, description="The class that is being looked for. All others are negative.")

    @cached_property
    def labels(self) -> list[str]:
        return spelt_alike(self.actual)

    @cached_property
    def sought(self) -> str:
        classes = list(dict.fromkeys(self.labels))
        if len(classes) == 1 and self.positive:
            return find(self.positive, classes) or self.positive
        return positive_class(self.positive, classes)


class Result(Record):
    auc: Number | None
    points: list[tuple[Number, Number]]
    thresholds: list[Number | None]
    """For each point. The first is above every score."""


def roc(problem: Problem) -> Steps[Result]:
    same_length("actual", problem.actual, "scores", problem.scores)
    cuts = sweep([label == problem.sought for label in problem.labels], problem.scores)
    scene, last = Scene(cuts, problem.sought), cuts[-1]
    yield steps.SortScores(last.tp, last.fp, scene)
    if (found := auc(cuts)) is None:
        return Result(None, [], [])
    points = [place_of(cut, last) for cut in cuts]
    lowered = each(*(steps.Threshold(i, cuts[i].threshold, *points[i], scene) for i in range(1, len(cuts))))
    yield from fold(lowered, lambda run: steps.MoreThresholds(*run), first=6)
    yield steps.Area(found, scene)
    leads = [cut.tp * last.fp - cut.fp * last.tp for cut in cuts]
    if (most := max(leads)) > 0:
        best = [place for place, lead in enumerate(leads) if lead == most]
        yield steps.BestThreshold(cuts[best[0]].threshold, best, scene)
    return Result(found, points, [cut.threshold for cut in cuts])


def conclusion(problem: Problem, result: Result) -> str:
    if result.auc is None:
        return "The area is undefined: a ROC curve needs both positives and negatives."
    return f"AUC {result.auc:=}: the chance that a random positive outscores a random negative."


def conventions(problem: Problem, result: Result) -> Conventions:
    other = (
        f" With the sides exchanged, the area would be {1 - result.auc:~}."
        if result.auc is not None and result.auc != HALF
        else ""
    )
    yield "positive", f"The positive class is {spoken(problem.sought)}, and a higher score speaks for it.{other}"
    yield (
        "threshold",
        (
            "A score equal to the threshold counts as positive. Every distinct score gives a point, even along a"
            " straight stretch."
        ),
    )


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    if result.auc is not None:
        place = min(3, len(result.points) - 1)
        at = f"when scores of {result.thresholds[place]} and above are called positive"
        yield Ask(("tpr", place), f"What is the true positive rate {at}?", "Divide by the number of real positives.")
        yield Ask(("fpr", place), f"What is the false positive rate {at}?", "Divide by the number of real negatives.")
        yield Ask(
            "auc",
            "What is the area under the curve?",
            "Count the pairs of a positive and a negative that are in the right order. A tie counts half.",
        )


def draft(random: Random) -> Draft:
    high, low = (
        [random.randint(*reach) / 10 for _ in range(size)]
        for reach, size in (((3, 9), random.choice((3, 4))), ((1, 7), 4))
    )
    return Draft(
        f"A model gives the positive cases scores of {listed(high)}, and the negative cases {listed(low)}. Draw its ROC"
        " curve.",
        {"actual": ["positive"] * len(high) + ["negative"] * len(low), "scores": high + low},
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "lowest-first",
        "That sweeps from the lowest score up. High scores are called positive first.",
        "sort-scores",
        swaps={sweep: lambda positive, scores: original(sweep)(positive, [-score for score in scores])},
    ),
    Mistake(
        "ties-ignored",
        "A positive and a negative with the same score count as half a pair, not as none.",
        "area",
        swaps={area: lambda ahead, _, p, n: ahead / (p * n)},
    ),
    Mistake(
        "ties-counted-whole",
        "A positive and a negative with the same score count as half a pair, not as a whole one.",
        "area",
        swaps={area: lambda ahead, level, p, n: (ahead + level) / (p * n)},
    ),
]

ALGORITHM = Algorithm(
    title="ROC curve",
    summary="Judges a classifier's scores at every threshold, and sums them up as the area under a curve (AUC).",
    formula="TPR = TP/P, FPR = FP/N, AUC = P(a positive outscores a negative)",
    terms={
        "threshold": "The least score that is called positive.",
        "true positive rate": "The share of real positives that are called positive.",
        "false positive rate": "The share of real negatives that are called positive.",
        "AUC": "The area under the curve: 1 is perfect, and 0.5 is guessing.",
    },
    references=["Fawcett, An introduction to ROC analysis, Pattern Recognition Letters 27(8), 2006"],
    examples={
        "seven-emails": {
            "actual": ["spam", "ham", "spam", "ham", "spam", "ham", "ham"],
            "scores": [0.9, 0.7, 0.8, 0.3, 0.5, 0.4, 0.1],
        },
        "tied-scores": {"actual": [1, 0, 1, 0, 1, 0], "scores": [0.9, 0.6, 0.6, 0.2, 0.6, 0.4]},
        "wrong-way-round": {"actual": ["well", "ill", "well", "ill", "well"], "scores": [2, 8, 5, 4, 1]},
    },
    problem=Problem,
    result=Result,
    work=roc,
    steps=[steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks,
        MISTAKES,
        draft,
        lambda _, result: result.auc is not None and HALF < result.auc < 1 and len(result.points) > 5,
    ),
)
