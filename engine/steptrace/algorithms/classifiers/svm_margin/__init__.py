"""The margin of a given line or plane."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from steptrace.algorithms.classifiers._margin import ASK_MARGIN, MARGIN_MISTAKES, ask_class, support_said
from steptrace.algorithms.classifiers.svm_margin import steps
from steptrace.algorithms.classifiers.svm_margin.problem import Problem, Result
from steptrace.algorithms.classifiers.svm_margin.steps import (
    CheckRows,
    Classify,
    FindMargin,
    FindNorm,
    HingeLoss,
    Scene,
)
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.hyperplane import hinge, linear_score, margin_width, norm
from steptrace.algorithms.common.scaling import ScaleFeatures, in_scaled_units, scale_convention, scaled
from steptrace.errors import InputError
from steptrace.inputs.dataset import numbers_in
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import text_of
from steptrace.maths.functions import absolute, total
from steptrace.maths.number import ZERO
from steptrace.maths.words import sentences, spoken
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps


def svm_margin(problem: Problem) -> Steps[Result]:
    w, b, (positive, negative), query = problem.w, problem.b, problem.sides, problem.point(len(problem.w))
    if not any(w):
        raise InputError("every weight in w is 0, so there is no boundary and no margin", "w")
    data = None if problem.data is None else problem.dataset
    scene = Scene(w, b, problem.sides, data, data)
    if data is not None:
        scaler = yield from scaled(data, problem.scale, query)
        scene, query = replace(scene, data=scaler.dataset(data)), query and numbers_in(scaler.row(data, query))
    elif problem.scale != "none":
        raise InputError("scale needs a table to take its numbers from", "scale")
    length = norm(w)
    yield FindNorm(length, scene)
    width = FindMargin(margin_width(length), 1 / length, length, scene)
    yield width
    support = loss = prediction = None
    if data is not None and scene.data is not None:
        scores = [linear_score(w, x, b) for x in scene.data.points]
        margins = [score if label == positive else -score for score, label in zip(scores, data.labels, strict=True)]
        support = tuple([name for name, margin in zip(data.names, margins, strict=True) if margin <= 1])
        yield CheckRows(support, margins, data, scene)
        loss = total([hinge(margin) for margin in margins if margin < 1] or [ZERO])
        yield HingeLoss(loss, margins, data)
    if query is not None:
        score = linear_score(w, query, b)
        prediction = positive if score > 0 else negative if score else None
        yield Classify(prediction, query, score, scene)
    tied = problem.sides if query is not None and prediction is None else ()
    return Result(length, width.margin, width.half_margin, support, loss, prediction, tied)


def conclusion(problem: Problem, result: Result) -> str:
    return sentences(
        f"The margin is 2/‖w‖ {result.margin:=}.",
        in_scaled_units(problem.scale),
        result.support_vectors is not None and support_said(problem.dataset, result.support_vectors),
        result.prediction is not None and f"The query is in class {spoken(result.prediction)}.",
        bool(result.tied) and "The query lies on the boundary: a tie.",
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield "margin", f"The margin is the whole width, 2/‖w‖. Books that mean one side of it give {result.half_margin}."
    if problem.data is not None or problem.query is not None:
        yield "positive", f"The positive class is {spoken(problem.sides[0])}."
    if problem.scale != "none":
        yield from scale_convention(problem.scale)


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    yield Ask("norm", "What is ‖w‖?", "It is the length of the vector of weights. The bias plays no part.")
    yield ASK_MARGIN
    if problem.data is not None and len(problem.dataset) <= 12:
        prompt, names = "Which rows are support vectors?", problem.dataset.names
        yield Ask(
            ("result", "support_vectors"),
            prompt,
            "Find y(w·x + b) for each.",
            names,
            unordered=True,
            before="check-rows",
        )
        yield Ask("hinge-loss", "What is the total hinge loss?", "Only rows that fall short of their edge pay.")
    if problem.query is not None:
        yield ask_class(problem.sides)


def draft(random: Random) -> Draft:
    pair = random.choice(((3, 4), (6, 8), (5, 12), (8, 15), (9, 12), (7, 24)))
    w = [weight * random.choice((1, 1, -1)) for weight in random.sample(pair, 2)]
    b, query = random.choice((-9, -7, -5, -3, 2, 4)), [random.randint(-2, 3), random.randint(-2, 3)]
    statement = (
        f"An SVM has w = {text_of(w)} and b = {text_of(b)}. Find its margin, and classify the point {text_of(query)}."
    )
    return Draft(statement, {"w": w, "b": b, "query": query})


MISTAKES: list[Mistake[Problem]] = [
    *MARGIN_MISTAKES,
    Mistake(
        "root-left-out",
        "That uses ‖w‖², the sum of the squares. Take its root.",
        "find-norm",
        swaps={norm: lambda w: total([each**2 for each in w])},
    ),
    Mistake(
        "weights-added",
        "The sizes of the weights were added. Square them, add, and take the root.",
        "find-norm",
        swaps={norm: lambda w: total(map(absolute, w))},
    ),
]
_POINTS = "x1, x2, y; 3, 3, 1; 4, 4, 1; 2, 5, 1; 1, 1, -1; 0, 1, -1; 2, 0, -1"

ALGORITHM = Algorithm(
    title="The margin of an SVM",
    summary="Finds the margin of a given boundary, its support vectors and its hinge loss.",
    formula="margin = 2/‖w‖",
    terms={
        "boundary": "Where the score w·x + b is 0.",
        "margin": "The strip between the places where the score is −1 and +1, or its width.",
        "support vector": "A row on the edge of the margin, inside it, or on the wrong side.",
        "hinge loss": "max(0, 1 − y(w·x + b)): how far a row falls short of its edge.",
    },
    references=["Cortes and Vapnik, Support-vector networks, Machine Learning 20, 1995"],
    examples={
        "six-and-eight": {"w": [6, 8]},
        "support-vectors": {"w": ["1/2", "1/2"], "b": -2, "data": table_of(_POINTS), "query": [4, 1]},
        "soft-margin": {"w": ["1/2", "1/2"], "b": -2, "data": table_of(_POINTS + "; 3, 2, -1; 1, 4, 1")},
        "on-the-boundary": {"w": [1, 2, 2], "b": -5, "query": [1, 1, 1]},
    },
    problem=Problem,
    result=Result,
    work=svm_margin,
    steps=[ScaleFeatures, steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks, MISTAKES, draft, lambda _, result: result.prediction is not None, unordered=("support_vectors",)
    ),
)
