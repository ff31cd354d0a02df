"""Splits the expected squared error into bias, variance and noise."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.residuals import tidied
from steptrace.algorithms.evaluation.bias_variance.problem import Models, Result
from steptrace.algorithms.evaluation.bias_variance.steps import (
    AddUp,
    AverageModel,
    Bias,
    Grid,
    Variance,
    spread,
    squared_bias,
)
from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import total
from steptrace.maths.number import ZERO, ratio
from steptrace.maths.words import listed, plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps


def bias_variance(problem: Models) -> Steps[Result]:
    truth, models = problem.truth, len(problem.predictions)
    if len(problem.predictions[0]) != len(truth):
        raise InputError(
            f"truth has {plural(len(truth), 'value')}, but each model has"
            f" {plural(len(problem.predictions[0]), 'prediction')}. Give a row for each model and a column for each"
            " point",
            "truth",
        )
    columns = [Column("", cells, True) for cells in zip(*problem.predictions, strict=True)]
    grid = Grid(columns, tuple([tidied(column.mean) for column in columns]), truth)
    yield AverageModel(grid)
    biases = tuple(map(squared_bias, grid.means, truth, strict=True))
    bias = total(biases) / len(truth)
    yield Bias(bias, biases, grid)
    variances = tuple([tidied(spread(column.scatter(column), models)) for column in columns])
    variance = total(variances) / len(truth)
    yield Variance(variance, variances, grid)
    result = Result(bias, variance, bias + variance + problem.noise)
    yield AddUp(result.error, problem.noise, result, grid)
    return result


def conclusion(problem: Models, result: Result) -> str:
    parts = [f"The squared bias is {result.bias_squared:~}", f"the variance {result.variance:~}"]
    parts += [f"the noise {problem.noise}"] * bool(problem.noise)
    return f"{listed(parts)}, so the expected error {result.error:=}."


def conventions(problem: Models, result: Result) -> Conventions:
    models = len(problem.predictions)
    other = (
        f" Dividing by one less would give {result.variance * ratio(models, models - 1):~}." if result.variance else ""
    )
    yield "variance", f"Variance divides by the number of models, so that the parts add up to the error.{other}"
    yield "noise", "Each part is a mean over the points. Noise is a variance, not a standard deviation."


def asks(problem: Models, result: Result) -> Iterator[Ask]:
    yield Ask(
        "bias-squared",
        "What is the squared bias, averaged over the points?",
        "Average the models first, and only then compare with the truth.",
    )
    yield Ask("variance", "What is the variance, averaged over the points?", "Measure from the models' own mean.")
    yield Ask("error", "What is the expected squared error?", "It has three parts.")


MISTAKES: list[Mistake[Models]] = [
    Mistake(
        "bias-not-squared",
        "That is the size of the bias. Square it at each point before averaging.",
        "bias",
        swaps={squared_bias: lambda mean, truth: abs(mean - truth)},
    ),
    Mistake(
        "wrong-variance",
        "That divides by one less than the number of models. The parts add up only if you divide by all of them.",
        "variance",
        swaps={spread: lambda squares, models: squares / (models - 1)},
    ),
    Mistake("noise-left-out", "That is only the models' part. Add the noise.", "add-up", {"noise": ZERO}),
    Mistake(
        "noise-squared",
        "The noise is given as a variance, so it is not squared again.",
        "add-up",
        lambda problem: {"noise": problem.noise**2},
    ),
]


def draft(random: Random) -> Draft:
    truth, noise = [random.randint(6, 9), random.randint(10, 14)], random.choice((0.5, 2))
    columns = []
    for value in truth:
        centre, gaps = (
            value + random.choice((-2, -1, 1, 2)),
            random.choice(((-1, -1, 1, 1), (-2, 0, 0, 2), (-3, 1, 1, 1), (-2, -1, 1, 2))),
        )
        columns.append([centre + gap for gap in random.sample(gaps, 4)])
    first, second = (", ".join(map(str, column)) for column in columns)
    return Draft(
        f"Four models, trained on different samples, predict {first} at a point whose true value is {truth[0]}, and"
        f" {second} at one whose true value is {truth[1]}. The noise has variance {noise}. Averaged over the two"
        " points, find the squared bias, the variance (dividing by the number of models) and the expected squared"
        " error.",
        {"predictions": [list(row) for row in zip(*columns, strict=True)], "truth": truth, "noise": noise},
    )


ALGORITHM = Algorithm(
    title="Bias and variance",
    summary="Splits the squared error of several trained models into squared bias, variance and noise.",
    formula="error = bias² + variance + noise",
    terms={
        "bias": "How far the mean of the models' predictions lies from the truth.",
        "variance": "The mean squared distance of the models' predictions from their own mean.",
        "noise": "The variance of an observed value round the truth.",
    },
    references=[
        "Geman, Bienenstock and Doursat, Neural networks and the bias/variance dilemma, Neural Computation 4(1), 1992"
    ],
    examples={
        "with-noise": {"predictions": [[3, 6], [5, 9], [4, 8], [4, 5]], "truth": [5, 7], "noise": 0.5},
        "underfit": {"predictions": [[5, 5, 5], [6, 6, 6]], "truth": [2, 6, 9]},
        "overfit": {"predictions": [[0, 9, 8], [5, 3, 12], [1, 6, 7]], "truth": [2, 6, 9]},
    },
    problem=Models,
    result=Result,
    work=bias_variance,
    steps=[AverageModel, Bias, Variance, AddUp],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: result.bias_squared not in (1, result.variance)),
)
