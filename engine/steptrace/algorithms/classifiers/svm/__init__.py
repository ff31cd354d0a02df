"""Support vector machines."""

from steptrace.algorithms.classifiers._linear import sides_of
from steptrace.algorithms.classifiers._margin import support_said
from steptrace.algorithms.classifiers.svm import boundary, check, equations, outcomes, overlap
from steptrace.algorithms.classifiers.svm.practice import PRACTICE
from steptrace.algorithms.classifiers.svm.problem import Problem, Result, Settings
from steptrace.algorithms.classifiers.svm.work import fit, support_vector_machine
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import ScaleFeatures, in_scaled_units, scale_convention
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import text_of
from steptrace.maths.words import labels, rows_word, sentences, spoken
from steptrace.trace.algorithm import Algorithm, Learner


def conclusion(problem: Problem, result: Result) -> str:
    if problem.c is None and not result.separable:
        return (
            f"No boundary separates {'every pair of' if result.pairs else 'the'} classes, so there is no hard margin."
        )
    return sentences(
        problem.leave_out is not None and f"This is the fit without {rows_word(1)} {problem.leave_out}.",
        bool(result.pairs) and f"There are {len(result.pairs)} machines, one for each pair of classes.",
        result.w is not None and len(result.w) < 7 and f"The SVM has w = {text_of(result.w)} and b = {result.b}.",
        result.margin is not None and f"The margin is 2/‖w‖ {result.margin:=}.",
        result.margin is not None and in_scaled_units(problem.scale),
        support_said(problem.dataset, result.support_vectors),
        result.prediction is not None and f"The query is in class {spoken(result.prediction)}.",
        bool(result.tied) and f"The query is a tie between {labels(result.tied)}.",
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    if result.pairs:
        yield "classes", "Each pair of classes has its own machine, and they vote. A machine whose score is 0 abstains."
    else:
        yield "positive", f"The positive class is {spoken(sides_of(problem.positive, problem.dataset.classes)[0])}."
    if result.margin is not None:
        yield (
            "margin",
            f"The margin is the whole width, 2/‖w‖. Books that mean one side of it give {result.margin / 2}.",
        )
    yield (
        "c",
        (
            "The margin is hard."
            if problem.c is None
            else f"The cost is ‖w‖²/2 + CΣξ with C = {problem.c}: the slacks are added, not averaged or squared."
        ),
    )
    yield (
        "support-vectors",
        f"Every {rows_word(1)} on or inside the margin counts as a support vector, even if its α is 0.",
    )
    if problem.kernel != "linear":
        yield "kernel", f"K(x, z) = {problem.kernel_formula}."
    yield from scale_convention(problem.scale)
    if problem.leave_out is not None and problem.scale != "none":
        yield "leave_out", f"Both fits use the scale of all the {rows_word()}, so that they can be compared."


_SIX = "x1, x2, class; 1, 1, no; 3, 1, no; 0, 2, no; 3, 4, yes; 5, 2, yes; 5, 5, yes"
_TRIANGLE = table_of("x1, x2, class; 2, 2, no; 1, 1, no; 0, 2, no; 2, 5, yes; 5, 2, yes; 5, 5, yes")
_XOR = table_of("x1, x2, y; 1, 1, -1; -1, -1, -1; 1, -1, 1; -1, 1, 1")
_RING = table_of("x1, x2, place; 0, 0, in; 1, 1, in; 3, 0, out; -2, 0, out; 0, 3, out; 0, -2, out")

ALGORITHM = Algorithm(
    title="Support vector machine",
    summary="Finds the boundary with the widest margin between two classes, from the equations of its support vectors.",
    formula="minimise ‖w‖²/2 + C Σξᵢ subject to yᵢ(w·xᵢ + b) ≥ 1 − ξᵢ",
    terms={
        "margin": "The strip between the places where the score is −1 and +1, or its width, 2/‖w‖.",
        "support vector": "A row on the edge of the margin, inside it, or on the wrong side.",
        "multiplier": "α: how hard a row pushes on the boundary. It is 0 beyond the margin, and at most C.",
        "slack": "ξ: how far a row's y(w·x + b) falls short of 1.",
        "kernel": "A function that gives the dot product of two rows in a space of more features.",
        "SVM": "Short for support vector machine.",
    },
    references=[
        "Cortes and Vapnik, Support-vector networks, Machine Learning 20, 1995",
        (
            "Burges, A tutorial on support vector machines for pattern recognition, Data Mining and Knowledge Discovery"
            " 2, 1998"
        ),
    ],
    examples={
        "hard-margin": {"data": _TRIANGLE, "query": [4, 4]},
        "leave-out-a-support-vector": {"data": _TRIANGLE, "leave_out": 1},
        "leave-out-another-row": {"data": _TRIANGLE, "leave_out": 6},
        "soft-margin": {"data": table_of(_SIX + "; 2, 1, yes"), "c": 1},
        "not-separable": {"data": _XOR},
        "xor-with-a-kernel": {"data": _XOR, "kernel": "polynomial", "query": [2, -1]},
        "rbf": {"data": _RING, "kernel": "rbf", "gamma": 0.25, "query": [1, 0]},
    },
    problem=Problem,
    result=Result,
    work=support_vector_machine,
    steps=[ScaleFeatures, equations, boundary, check, overlap, outcomes],
    conclusion=conclusion,
    conventions=conventions,
    practice=PRACTICE,
    learner=Learner(Settings, fit),
)
