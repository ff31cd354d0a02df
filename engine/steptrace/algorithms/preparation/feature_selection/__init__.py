"""Feature selection: by variance, or by adding or removing one feature at a time."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import ScaleFeatures, scale_convention, scaled
from steptrace.algorithms.common.validation import retelling, split_steps
from steptrace.algorithms.common.validation import steps as trial_steps
from steptrace.algorithms.common.validation.examples import wrong_direction
from steptrace.algorithms.common.validation.scoring import NAMES, shown
from steptrace.algorithms.common.validation.steps import judging_conventions
from steptrace.algorithms.common.variance import divisor_for, with_other_variance
from steptrace.algorithms.preparation.feature_selection import steps
from steptrace.algorithms.preparation.feature_selection.problem import Problem, Result
from steptrace.algorithms.preparation.feature_selection.search import Search
from steptrace.algorithms.preparation.feature_selection.steps import (
    Filter,
    Variances,
    names,
    variance_of,
)
from steptrace.errors import InputError
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import sqrt
from steptrace.maths.number import ZERO, number
from steptrace.maths.words import listed, plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, answer

_FOR_MODELS = ("model", "metric", "positive", "folds", "test_share", "split", "stratify", "shuffle", "seed")


def by_variance(problem: Problem) -> Steps[Result]:
    data = problem.dataset
    for field in problem.changed(("components", "resample")):
        raise InputError(
            f"{field} prepares a model's training data, but the variance method trains no model. Leave it out, or"
            " search forward or backward with a model",
            field,
        )
    if not (divisor := divisor_for(len(data), problem.variance)):
        raise InputError("a sample variance needs at least 2 rows", "variance")
    data = (yield from scaled(data, problem.scale)).dataset(data)
    squares = {column.name: column.scatter(column) for column in data.features}
    if problem.scale == "z-score":  # Their squares add up to just n, and a rounded σ must not break that tie.
        squares = {name: number(len(data)) if each else ZERO for name, each in squares.items()}
    variances = {name: variance_of(each, number(divisor)) for name, each in squares.items()}
    yield Variances(variances, data, problem.variance == "sample")
    threshold = ZERO if problem.threshold is None and problem.keep is None else problem.threshold
    top = sorted(variances, key=variances.__getitem__, reverse=True)[: problem.keep]
    selected = [name for name in variances if name in top and (threshold is None or variances[name] > threshold)]
    yield Filter(selected, threshold, variances, problem.keep, problem.scale)
    return Result(selected, [], None, variances)


def feature_selection(problem: Problem) -> Steps[Result]:
    if (problem.keep or 0) > (size := len(problem.dataset.features)):
        raise InputError(f"keep is {problem.keep}, but the table has only {plural(size, 'feature')}", "keep")
    return (yield from by_variance(problem) if problem.way == "variance" else Search(problem).run())


def conclusion(problem: Problem, result: Result) -> str:
    if not result.selected:
        return "No feature varies enough to be kept."
    return f"Keep {names(result.selected)}" + (
        "." if result.score is None else f", for a mean {NAMES[problem.measure]} of {shown(result.score)}."
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.way != "variance":
        yield from judging_conventions(problem, problem.plan)
        change = "no addition improves" if problem.way == "forward" else "every removal worsens"
        rule = f"when {change} the score" + f" by more than {problem.threshold}" * bool(problem.threshold)
        end = f"at {plural(problem.keep, 'feature')}" if problem.keep else rule
        yield "stop", f"The search is {problem.way}, and stops {end}. It never ends with no features."
        if problem.keep and problem.threshold:
            yield "threshold", "With keep given, the search does not use the threshold."
        return
    if problem.scale != "none":
        yield from scale_convention(problem.scale)
    if unused := problem.changed(_FOR_MODELS):
        yield "method", f"The variance method validates no model, so it does not use {listed(unused, 9, 'or')}."
    if problem.target is None and problem.dataset.outcome is not None and problem.dataset.target.numeric:
        yield "target", "The last column is taken as the target. If it is a feature too, list it under features."
    ours, theirs = ("n", "n − 1") if problem.variance == "population" else ("n − 1", "n")
    other = (
        answer(by_variance(problem.but(**with_other_variance(problem)))).selected
        if len(problem.dataset) > 1
        else result.selected
    )
    yield (
        "variance",
        f"Variances divide by {ours}."
        + f" Dividing by {theirs} would keep {names(other)}." * (other != result.selected),
    )


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    features = [column.name for column in problem.dataset.features]
    if result.variances:
        yield Ask(
            ("variance", features[0]),
            f"What is the {problem.variance} variance of {features[0]}?",
            "Scale the feature first. " * (problem.scale != "none")
            + "Square each distance from the mean, then average.",
        )
    if result.selected and len(features) <= 12:
        hint = (
            "Compare the variances."
            if result.variances
            else "In each round, make the one change that gives the best validation score."
        )
        yield Ask(
            ("result", "selected"),
            "Which features are kept?",
            hint,
            features,
            unordered=True,
            before="filter" if result.variances else "round" if result.order else "selected",
        )


def draft(random: Random) -> Draft:
    threshold, reaches = random.choice((1, 2, 3)), random.sample((1, 2, 3, 5), 3)
    rows = [[*(5 + random.randint(-reach, reach) for reach in reaches), label] for label in ("yes", "no", "no", "yes")]
    columns = ["length", "width", "depth", "sold"]
    return Draft(
        f"Keep the features whose population variance is above {threshold}. The last column is the target.",
        {
            "data": {"columns": columns, "rows": rows},
            "features": columns[:3],
            "method": "variance",
            "threshold": threshold,
        },
    )


def suits(problem: Problem, result: Result) -> bool:
    return 0 < len(result.selected) < 3 and all(
        each and each != problem.threshold and each.d <= 4 for each in (result.variances or {}).values()
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "wrong-variance",
        "That is the other variance. The population form divides by n, and the sample form by n − 1.",
        "variances",
        with_other_variance,
    ),
    Mistake(
        "standard-deviation",
        "That is the standard deviation. Do not take the root.",
        "variances",
        swaps={variance_of: lambda squares, divisor: sqrt(squares / divisor)},
    ),
    wrong_direction("round"),
]
_FLATS = table_of("""
    area, door, floor, rent
    4, 7, 3, 11; 9, 9, 1, 19; 6, 1, 5, 18; 3, 3, 2, 8
    8, 5, 4, 20; 5, 4, 1, 11; 7, 2, 2, 15; 2, 6, 4, 7
""")
_SEARCH = {"data": _FLATS, "model": {"algorithm": "linear-regression"}, "folds": 4}

ALGORITHM = Algorithm(
    title="Feature selection",
    summary="Keeps the features that vary, or those that a model validates best with, chosen one at a time.",
    formula="keep x if Var(x) > threshold; or add, or remove, the feature that gives the best validation score",
    terms={
        "filter": "A test of each feature that needs no model.",
        "forward selection": "Starts with no features, and adds the most useful in each round.",
        "backward elimination": "Starts with all the features, and removes the least useful in each round.",
    },
    references=["Guyon and Elisseeff, An introduction to variable and feature selection, JMLR 3, 2003"],
    examples={
        "forward": {**_SEARCH, "method": "forward"},
        "backward": {**_SEARCH, "method": "backward"},
        "keep-one": {**_SEARCH, "method": "backward", "keep": 1},
        "variance": {
            "data": table_of("doors, wheels, seats, sold; 2, 4, 2, yes; 4, 4, 5, no; 4, 4, 7, yes; 2, 4, 2, no"),
            "method": "variance",
            "threshold": 1,
        },
    },
    problem=Problem,
    result=Result,
    work=feature_selection,
    steps=[ScaleFeatures, split_steps, trial_steps, retelling.ModelStep, steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits, unordered=("selected",)),
)
