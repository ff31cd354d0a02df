"""A mixture of Gaussians, fitted by expectation and maximisation."""

from collections.abc import Iterator
from random import Random

import numpy as np

from steptrace.algorithms.clustering._points import PREPARING
from steptrace.algorithms.clustering.gaussian_mixture import expectation, maximisation, steps
from steptrace.algorithms.clustering.gaussian_mixture.mixture import most_torn, spread_about, weighted
from steptrace.algorithms.clustering.gaussian_mixture.work import SETTLED, Problem, Result, gaussian_mixture
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import in_scaled_units
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import text_of
from steptrace.maths.words import agree, listed, plural, rows_word, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Problem, result: Result) -> str:
    if result.outcome == "collapsed":
        return f"In round {result.rounds} a component collapses, and the likelihood has no maximum."
    ending = "has converged" if result.outcome == "converged" else "is stopped"
    count, found = len(result.weights), []
    if len(result.means[0]) * count <= 2 * steps.WORKED:
        means = [tuple([steps.shown(x.f) for x in mean]) for mean in result.means]
        found.append(f"{agree(count, 'mean', 'means')} {listed(text_of(x if len(x) > 1 else x[0]) for x in means)}")
    if count > 1:
        found.append(f"weights {listed(steps.shown(x.f) for x in result.weights)}")
    found.append(f"log-likelihood {result.log_likelihood:=}")
    return sentences(
        f"After {plural(result.rounds, 'round')} EM {ending}, with {listed(found)}.", in_scaled_units(problem.scale)
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    added = f"{problem.regularise} is" if problem.regularise else "Nothing is"
    yield (
        "covariances",
        (
            f"Each component has a full covariance matrix, measured round its new mean and divided by nⱼ. {added} added"
            " to the variances."
        ),
    )
    if problem.iterations is None:
        yield (
            "stopping",
            (
                f"EM has converged when a round changes the log-likelihood by less than {SETTLED:.8f} for each"
                f" {rows_word(1)}."
            ),
        )
    if problem.scale != "none":
        yield "units", "The start is given in the table's units, and the result is in scaled units."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    last = {"round": result.rounds}
    if result.rounds == 1:
        row = most_torn(np.array(result.responsibilities, dtype=float))
        yield Ask(
            ("result", "responsibilities", row, 0),
            f"What is the first component's responsibility for {problem.dataset.called(row)}?",
            "Multiply each density by its weight, and divide by the sum.",
            before="e-step",
            where=last,
        )
    yield Ask(
        ("result", "weights", 0),
        "What is the first component's weight at the end?",
        "Average its responsibilities.",
        before="m-step",
        where=last,
    )
    yield Ask(
        ("result", "means", 0, 0),
        "What is the first component's mean at the end, in the first feature?",
        "Weigh each row by its responsibility.",
        before="m-step",
        where=last,
    )
    if result.outcome != "collapsed":
        yield Ask(
            ("result", "covariances", 0, 0, 0),
            "What is the first component's variance at the end, in the first feature?",
            "Take the weighted mean of the squared distances from the new mean.",
            before="m-step",
            where=last,
        )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "weights-left-out",
        "The densities were compared alone. Multiply each by its component's weight first.",
        "e-step",
        swaps={weighted: lambda densities, _: densities},
    ),
    Mistake(
        "old-mean-used",
        "The spread was measured round the old mean. Find the new mean first.",
        "m-step",
        swaps={spread_about: lambda _, old: old},
    ),
]


def draft(random: Random) -> Draft:
    low, weight = random.randint(1, 3), random.choice((0.25, 0.4, 0.6, 0.75))
    return Draft(
        f"Two Gaussians start with means {low} and {low + 3}, both with variance 4, and with weights {weight} and"
        f" {1 - weight}. Make one E step and one M step.",
        {
            "data": {"columns": ["x"], "rows": [[x] for x in sorted(random.sample(range(9), 3))]},
            "means": [[low], [low + 3]],
            "covariances": [[[4]], [[4]]],
            "weights": [weight, 1 - weight],
            "iterations": 1,
        },
    )


_STREAKS = table_of("x, y; 0, 1; 1, 1; 2, 3; 3, 3; 4, 5; 2, 2; 6, 4; 7, 4; 7, 2; 8, 2; 9, 0; 8, 1")

ALGORITHM = Algorithm(
    title="Gaussian mixture",
    summary=(
        "Fits a mixture of bell curves (a GMM) by expectation-maximisation (EM), sharing each row among them and"
        " refitting them in turn."
    ),
    formula="rᵢⱼ = πⱼ N(xᵢ | μⱼ, Σⱼ)/Σₖ πₖ N(xᵢ | μₖ, Σₖ)",
    terms={
        "component": "One bell curve of the mixture, with a weight π, a mean μ and a covariance Σ.",
        "responsibility": "The chance that a row came from a component.",
        "E step": "Finds the responsibilities, with the components held still.",
        "M step": "Refits the components, with the responsibilities held still.",
        "log-likelihood": "How probable the mixture makes the data, as a natural logarithm.",
    },
    references=[
        "Dempster, Laird and Rubin, Maximum likelihood from incomplete data via the EM algorithm, Journal of the Royal"
        " Statistical Society B 39(1), 1977"
    ],
    examples={
        "one-round": {
            "data": table_of("x; 1; 2; 4; 6; 7"),
            "means": [[2], [5]],
            "covariances": [[[4]], [[4]]],
            "weights": [0.4, 0.6],
            "iterations": 1,
        },
        "turning-ellipses": {"data": _STREAKS, "means": [[3, 1], [6, 3]], "covariances": [2, 2], "iterations": 6},
        "collapse": {"data": table_of("x; 1; 2; 3; 4; 20"), "means": [[2], [20]], "covariances": [1, 1]},
    },
    problem=Problem,
    result=Result,
    work=gaussian_mixture,
    steps=[*PREPARING, steps, expectation, maximisation],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
