"""The confusion matrix, and the measures that are read from it."""

from collections.abc import Iterator
from operator import truediv
from random import Random

from steptrace.algorithms.common import rates
from steptrace.algorithms.evaluation.confusion_matrix import classes, steps
from steptrace.algorithms.evaluation.confusion_matrix.measures import RATES, averaged, f_beta, rates_of, specificity
from steptrace.algorithms.evaluation.confusion_matrix.problem import Problem, Result
from steptrace.algorithms.evaluation.confusion_matrix.scene import Scene
from steptrace.inputs.problem import Conventions
from steptrace.maths.formula import original
from steptrace.maths.number import ZERO, Number, number, ratio
from steptrace.maths.words import listed, ordinal, spoken
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps


def confusion_matrix(problem: Problem) -> Steps[Result]:
    found = problem.confusion
    scene, own, complete = Scene(found), rates_of(found.own), found.complete
    yield steps.CountOutcomes(*found.own, found.tn if complete else None, scene)
    accuracy = ratio(found.pooled.tp, found.size) if complete and found.size else None
    yield steps.Accuracy(accuracy, scene)
    yield steps.Precision(own.precision, scene)
    yield steps.Recall(own.recall, scene)
    cleared = npv = None
    if complete:
        cleared, npv = (
            rates.defined(specificity, found.tn, found.own.fp),
            rates.defined(truediv, found.tn, found.tn + found.own.fn),
        )
        yield steps.Specificity(cleared, scene, npv)
    weighed = rates.defined(f_beta, *found.own, problem.beta)
    yield steps.FScore(own.f1, scene, weighed, problem.beta, own)
    measures = accuracy, own.precision, own.recall, cleared, own.f1, weighed, _rest(accuracy), _rest(cleared), npv
    if not complete:
        return Result(*measures, {found.positive: own}, None, None, None, found.labels, None)
    per_class = {label: rates_of(counts) for label, counts in found.counts.items()}
    averages = found.average(weighted=False), rates_of(found.pooled), found.average(weighted=True)
    if found.size and len(found.labels) > 1:
        yield classes.PerClass(per_class, scene)
        yield classes.Averages(*averages, scene)
    return Result(*measures, per_class, *averages, found.labels, found.cells)


def _rest(share: Number | None) -> Number | None:
    return None if share is None else 1 - share


def conclusion(problem: Problem, result: Result) -> str:
    parts = [
        f"{name} is {'undefined' if value is None else f'{value:~}'}"
        for name, value in (("precision", result.precision), ("recall", result.recall), ("F1", result.f1))
    ]
    return (
        "" if result.accuracy is None else f"Accuracy is {result.accuracy:~}. "
    ) + f"For the class “{problem.confusion.positive}”, {listed(parts)}."


def conventions(problem: Problem, result: Result) -> Conventions:
    found = problem.confusion
    said = f"The positive class is {spoken(found.positive)}."
    if problem.matrix is not None and problem.labels is None and found.labels == ["positive", "negative"]:
        said = (
            f"The positive class is the {ordinal(found.labels.index(found.positive) + 1)}. scikit-learn prints the"
            " negative one first, so give labels if the matrix came from there."
        )
    yield "positive", said
    turned = " The matrix was given the other way round, and has been turned." * (
        problem.matrix is not None and problem.rows == "predicted"
    )
    swap = " Read the other way round, precision and recall would change places." * (
        problem.matrix is not None and result.precision != result.recall
    )
    yield "rows", f"Rows are the actual classes and columns the predicted ones.{turned}{swap}"
    for name in RATES:
        values = [getattr(each, name) for label, each in result.per_class.items() if any(found.counts[label])]
        if values and result.macro and getattr(result.macro, name) is None:
            sizes = [number(each.tp + each.fn) for each in found.counts.values() if any(each)]
            zeroed = [value or ZERO for value in values]
            yield (
                "undefined",
                (
                    f"0/0 is left undefined. Counting it as 0, as scikit-learn does, gives a macro {name} of"
                    f" {averaged(zeroed, None):~} and a weighted one of {averaged(zeroed, sizes):~}."
                ),
            )
    if result.macro and not all(map(any, found.counts.values())):
        yield "absent", "A class that never occurs and is never predicted is left out of the averages."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    label = spoken(problem.confusion.positive)
    for name, prompt, hint in (
        ("accuracy", "What is the accuracy?", "Count every right answer, of any class."),
        (
            "precision",
            f"What is the precision for the class {label}?",
            "Look only at what was predicted to be in the class.",
        ),
        ("recall", f"What is the recall for the class {label}?", "Look only at what really is in the class."),
        ("specificity", "What is the specificity?", "Look only at the real negatives."),
        ("f1", f"What is F1 for the class {label}?", "Take the harmonic mean of precision and recall."),
    ):
        if getattr(result, name) is not None:
            yield Ask(name, prompt, hint)
    if len(result.labels) > 2 and result.macro and result.macro.recall is not None:
        yield Ask(("macro", "recall"), "What is the macro-averaged recall?", "Every class counts alike.")


def draft(random: Random) -> Draft:
    what, thing = random.choice(
        (("A spam filter", "spam"), ("A screening test", "ill"), ("A factory camera", "faulty"))
    )
    tp, fp, fn = random.randrange(20, 65, 5), *random.sample(range(5, 30, 5), 2)
    tn = 200 - tp - fp - fn
    return Draft(
        f"{what} looks at 200 cases and flags {tp + fp} as {thing}, of which {tp} really are. Of those that it does not"
        f" flag, {fn} are {thing} and {tn} are not.",
        {"tp": tp, "fp": fp, "fn": fn, "tn": tn, "positive": thing},
    )


_PRECISION, _RECALL = original(rates.precision), original(rates.recall)
MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "precision-and-recall-swapped",
        "Precision and recall have changed places. Precision divides by what was predicted positive, and recall by what"
        " really is.",
        "precision",
        swaps={rates.precision: _RECALL, rates.recall: _PRECISION},
    ),
    Mistake(
        "plain-mean",
        "That is the plain mean of precision and recall. F1 is their harmonic mean.",
        "f-score",
        swaps={rates.f1: lambda *counts: (_PRECISION(*counts) + _RECALL(*counts)) / 2},
    ),
    Mistake(
        "factor-of-2-lost",
        "That is PR/(P + R). F1 is twice that.",
        "f-score",
        swaps={rates.f1: lambda tp, fp, fn: tp / (2 * tp + fp + fn)},
    ),
    Mistake(
        "false-positive-rate",
        "That is the false positive rate. Specificity is the share of negatives that are cleared.",
        "specificity",
        swaps={specificity: lambda tn, fp: fp / (tn + fp)},
    ),
]

ALGORITHM = Algorithm(
    title="Confusion matrix",
    summary="Counts a classifier's hits and misses, and reads accuracy, precision, recall and F1 from them.",
    formula="precision = TP/(TP + FP), recall = TP/(TP + FN), F1 = 2TP/(2TP + FP + FN)",
    terms={
        "false positive": "A false alarm: predicted positive, but really negative.",
        "false negative": "A miss: predicted negative, but really positive.",
        "precision": "The share of positive predictions that are right.",
        "recall": "The share of real positives that are found.",
        "specificity": "The share of real negatives that are predicted negative.",
    },
    references=[
        "Sokolova and Lapalme, A systematic analysis of performance measures for classification tasks, Information"
        " Processing and Management 45(4), 2009"
    ],
    examples={
        "spam-filter": {"tp": 30, "fp": 10, "fn": 20, "tn": 140, "positive": "spam"},
        "rare-disease": {"tp": 2, "fp": 6, "fn": 8, "tn": 984, "positive": "ill", "beta": 2},
        "nothing-flagged": {"actual": ["no", "yes", "no", "no", "yes"], "predicted": ["no"] * 5},
        "three-classes": {"matrix": [[18, 2, 0], [3, 6, 1], [2, 2, 1]], "labels": ["cat", "dog", "fox"]},
        "rows-are-predictions": {"matrix": [[12, 8], [3, 27]], "labels": ["pass", "fail"], "rows": "predicted"},
    },
    problem=Problem,
    result=Result,
    work=confusion_matrix,
    steps=[steps, classes],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
