"""Gradient descent, on a typed function or on the squared error of a linear model."""

import re

from steptrace.algorithms.common.descent import MoreUpdates
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.optimisers import Optimiser
from steptrace.algorithms.common.scaling import ScaleFeatures, in_scaled_units, scale_convention
from steptrace.algorithms.regression.gradient_descent import ending, function, squared_loss, steps
from steptrace.algorithms.regression.gradient_descent.practice import PRACTICE
from steptrace.algorithms.regression.gradient_descent.problem import Problem, Result
from steptrace.algorithms.regression.gradient_descent.work import gradient_descent
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import column_name, listed, plural, rows_word, sentences
from steptrace.trace.algorithm import Algorithm

_CONSTANTS = {"momentum": "μ", "nesterov": "μ", "adagrad": "ε", "adadelta": "ρ ε", "rmsprop": "ρ ε", "adam": "β₁ β₂ ε"}


def conclusion(problem: Problem, result: Result) -> str:
    weight = "the weight of " * (problem.function is None)
    point = listed(
        [f"{weight * (name != 'intercept')}{column_name(name)} {x.as_decimal():=}" for name, x in result.point.items()],
        6,
    )
    value = (
        "the function has no value"
        if result.value is None
        else f"the {'value' if problem.function else 'loss'} is "
        + (f"{result.value:~}" if result.value.finite else "too large to work with")
    )
    ending = {"converged": "It has come to rest.", "diverged": "The descent has diverged.", "stopped": ""}
    return sentences(
        f"After {plural(result.updates, 'update')}, {point}, where {value}.",
        in_scaled_units(problem.scale),
        ending[result.outcome],
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.function is None:
        other = (
            "Without the half, each gradient would be twice as large."
            if "half" in problem.loss
            else "Books that put a half in front get half these gradients."
        )
        yield (
            "loss",
            (
                "The squared errors are"
                f" {'averaged' if 'mean' in problem.loss else 'summed'}{' and halved' * ('half' in problem.loss)}."
                f" {other}"
            ),
        )
        if (problem.batch_size or len(problem.dataset)) < len(problem.dataset):
            yield (
                "batches",
                (
                    f"Batches take the {rows_word()} in order, unshuffled; the last of a round may be short. Iterations"
                    " count updates, not rounds."
                ),
            )
        if len(problem.start) < len(result.point):
            yield "start", "A parameter that start leaves out begins at 0."
        yield from scale_convention(problem.scale)
    elif re.search("log(?!2|10)", problem.function, re.IGNORECASE):
        yield "log", "log is the natural logarithm. Write log10 or log2 for the others."
    if problem.optimiser != "plain":
        constants = Optimiser(problem.learning_rate, problem).constants
        used = listed([f"{name} = {constants[name]}" for name in _CONSTANTS[problem.optimiser].split()])
        yield "optimiser", f"The {problem.optimiser} rule is PyTorch's, with {used}. Its memory starts at 0."
    yield "updates", "All parameters move at once, and the final value is found after the last update."


ALGORITHM = Algorithm(
    title="Gradient descent",
    summary=(
        "Minimises a function, or a linear model's error, by stepping against the gradient, whole or in batches (SGD)."
    ),
    formula="x ← x − η∇f(x)",
    terms={
        "gradient": "The slopes along each variable. It points straight uphill.",
        "learning rate": "The number that turns a slope into the length of a step.",
        "overshoot": "A step so long that it passes the low point and ends higher up.",
        "batch": "The rows that one update looks at.",
        "contour": "A line along which the function keeps one value.",
        "SGD": (
            "Stochastic gradient descent: each update looks at one row, or a small batch. Here they are taken in order."
        ),
    },
    references=["Goodfellow, Bengio and Courville, Deep Learning, MIT Press, 2016, section 4.3 and chapter 8"],
    examples={
        "parabola": {"function": "(x - 3)^2 + 1", "start": {"x": 0}, "learning_rate": 0.25, "iterations": 3},
        "diverges": {"function": "x^2", "start": {"x": 1}, "learning_rate": 1.1, "iterations": 4},
        "narrow-valley": {
            "function": "x^2 + xy + 5y^2",
            "start": {"x": 4, "y": 1},
            "learning_rate": 0.18,
            "iterations": 20,
        },
        "fit-a-line": {"data": table_of("x, y; 0, 1; 1, 3; 2, 4; 3, 8"), "learning_rate": 0.1, "iterations": 3},
        "adam": {
            "function": "x^2 + 10y^2",
            "start": {"x": 2, "y": 1},
            "learning_rate": 0.3,
            "iterations": 3,
            "optimiser": "adam",
        },
    },
    problem=Problem,
    result=Result,
    work=gradient_descent,
    steps=[ScaleFeatures, function, squared_loss, steps, MoreUpdates, ending],
    conclusion=conclusion,
    conventions=conventions,
    practice=PRACTICE,
)
