"""Grid search: cross-validates every combination of some settings."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.validation import retelling, split_steps
from steptrace.algorithms.common.validation import steps as trial_steps
from steptrace.algorithms.common.validation.examples import (
    RENTS,
    STUDENTS,
    noisy_line,
    scored_on_training,
    wrong_direction,
)
from steptrace.algorithms.common.validation.scoring import NAMES, best_of
from steptrace.algorithms.common.validation.steps import judging_conventions, set_out, told
from steptrace.algorithms.common.validation.trials import Bench, Run
from steptrace.algorithms.evaluation.grid_search import steps
from steptrace.algorithms.evaluation.grid_search.problem import Problem, Result
from steptrace.algorithms.evaluation.grid_search.steps import ChooseSetting, ListGrid, MoreSettings, TrySetting, fits_of
from steptrace.errors import InputError
from steptrace.inputs.problem import Conventions
from steptrace.maths.number import Number, number
from steptrace.maths.words import plural, rows_word
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, each, fold, section


def grid_search(problem: Problem) -> Steps[Result]:
    metric, candidates = problem.measure, problem.candidates
    bench = Bench(problem, problem.plan, len(candidates), "grid")
    layout = yield from set_out(problem, problem.plan)
    fits = int(fits_of(number(len(candidates)), number(len(problem.plan.tests))))
    yield ListGrid(len(candidates), fits, problem)
    runs: list[Run] = []
    means: list[Number | None] = []

    def search() -> Steps[None]:
        for place, candidate in enumerate(candidates, 1):
            runs.append(run := bench.run(candidate, stride=problem.stride))
            means.append(run.mean)
            leaders = [runs[i] for i in best_of(means, metric)]
            heading = TrySetting(place, problem.called(candidate), run.mean, run.training, leaders, run, problem)
            yield from section(told(run, layout) if place == 1 else each(), heading, f"setting-{place}")

    yield from fold(search(), lambda run: MoreSettings(run.first.place, run.last.place), first=5)
    top = best_of(means, metric)
    if not top or (score := means[top[0]]) is None:
        raise InputError(
            f"no setting can be chosen, as {NAMES[metric]} is undefined in every fold:"
            f" {runs[0].trials[0].test.why_undefined()}",
            "metric",
        )
    yield ChooseSetting([problem.called(candidates[place]) for place in top], score, runs, problem)
    winner = candidates[top[0]]
    best = {name: value for name, (_, value) in winner.varied.items()}
    return Result({"algorithm": winner.id, **best} if problem.models else best, score, fits, means)


def conclusion(problem: Problem, result: Result) -> str:
    best = problem.called(problem.candidates[best_of(result.scores, problem.measure)[0]])
    return (
        f"After {plural(result.fits, 'fit')}, the best setting is {best}, with a mean {NAMES[problem.measure]} of"
        f" {result.best_score:~}."
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield from judging_conventions(problem, problem.plan)
    yield "fits", f"The count leaves out a last fit on all the {rows_word()}, which would make it {result.fits + 1}."
    if problem.stride > 1:
        yield (
            "training",
            (
                f"Training scores are estimated from a sample of about one in {problem.stride} training {rows_word()}."
                f" Validation scores use all the test {rows_word()}."
            ),
        )


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    yield Ask(
        "fits", "How many models are fitted, leaving out any final refit?", "Every combination meets every split."
    )
    if result.scores[0] is not None:
        yield Ask(
            "setting-1/mean",
            f"What is the mean validation score of {problem.called(problem.candidates[0])}?",
            "Score each fold with a model that has not seen it.",
        )
    yield Ask(
        ("result", "best_score"),
        "What is the best setting's mean validation score?",
        "Compare the means on held-out rows.",
        before="choose-setting",
    )


def draft(random: Random) -> Draft:
    folds = random.choice((3, 4))
    return Draft(
        f"Choose between k = 1 and k = 3 for nearest neighbours by accuracy, with {folds} folds of consecutive rows. Of"
        " equally near rows, the earlier counts.",
        {"data": noisy_line(random, 2 * folds), "model": {"algorithm": "knn"}, "grid": {"k": [1, 3]}, "folds": folds},
    )


def suits(problem: Problem, result: Result) -> bool:
    return result.scores[0] != result.scores[1] and 3 * result.best_score > 2


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "splits-forgotten",
        "That is the number of settings. Each is fitted once for every split.",
        "list-grid",
        swaps={fits_of: lambda settings, _: settings},
    ),
    scored_on_training("try-setting"),
    wrong_direction("choose-setting"),
]

ALGORITHM = Algorithm(
    title="Grid search",
    summary="Chooses a model's settings by cross-validating every combination of them.",
    formula="best = the setting with the best mean validation score; fits = settings × splits",
    terms={
        "setting": "A choice, also called a hyperparameter, that is fixed before training.",
        "validation score": "The mean score on rows that were held out.",
        "overfitting": "Following the training rows so closely that new ones are predicted worse.",
    },
    references=["Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd edition, chapter 7"],
    examples={
        "choose-k": {"data": STUDENTS, "model": {"algorithm": "knn"}, "grid": {"k": [1, 3, 7]}, "folds": 3},
        "overfitting": {
            "data": RENTS,
            "model": {"algorithm": "linear-regression"},
            "grid": {"degree": [1, 2, 3]},
            "folds": 4,
        },
        "two-settings": {
            "data": RENTS,
            "model": {"algorithm": "ridge"},
            "grid": {"degree": [1, 2], "lambda": [0, 1, 10]},
            "folds": 4,
        },
    },
    problem=Problem,
    result=Result,
    work=grid_search,
    steps=[split_steps, trial_steps, retelling.ModelStep, steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits),
)
