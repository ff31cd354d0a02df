"""Grid search: cross-validates every combination of some settings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import prod
from random import Random
from typing import Annotated, Any

from pydantic import Field

from steptrace.algorithms.common.validation import split_steps, steps
from steptrace.algorithms.common.validation.curves import curves
from steptrace.algorithms.common.validation.examples import (
    RENTS,
    STUDENTS,
    noisy_line,
    scored_on_training,
    wrong_direction,
)
from steptrace.algorithms.common.validation.problem import Candidate, Validating, written
from steptrace.algorithms.common.validation.scoring import NAMES, best_of, direction, shown
from steptrace.algorithms.common.validation.steps import judging_conventions, mean_line, set_out, told
from steptrace.algorithms.common.validation.trials import Bench, Run
from steptrace.errors import InputError, quoted, suggestion
from steptrace.inputs.fields import Text
from steptrace.inputs.problem import Conventions
from steptrace.inputs.table import Table
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V
from steptrace.maths.number import Number, number
from steptrace.maths.terms import named
from steptrace.maths.words import listed, plural, rows_word, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, fold, section
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.axes import Axis

MOST_SETTINGS = 500
_TRAINING_PREDICTIONS = 3_000


class Problem(Validating):
    data: Table
    grid: dict[Text, Annotated[list[Any], Field(min_length=1, max_length=MOST_SETTINGS)]] = Field(
        min_length=1,
        max_length=8,
        description='The values to try for each setting, or for components, as in {"k": [1, 3, 5]}.',
    )

    @cached_property
    def candidates(self) -> Sequence[Candidate]:
        models, found = self.models_given(), list[Candidate]()
        settings = [*(name for model in models for name in model.fields), "components"]
        for name in self.grid:
            if name not in settings:
                raise InputError(
                    f"{listed(dict.fromkeys(model.id for model in models), last='or')} has no setting {quoted(name)}."
                    f" {suggestion(name, settings)}",
                    "grid",
                    name,
                )
        for model in models:
            own = {name: values for name, values in self.grid.items() if name in (*model.fields, "components")}
            if (size := len(found) + prod(map(len, own.values()))) > MOST_SETTINGS:
                raise InputError(f"the grid has {size:,} combinations, past the limit of {MOST_SETTINGS}", "grid")
            found += [
                replace(model, varied=dict(zip(own, picks, strict=True)))
                for picks in product(*map(enumerate, own.values()))
            ]
        return found

    def called(self, candidate: Candidate) -> str:
        return str(candidate) if self.models else candidate.tuning

    @property
    def stride(self) -> int:
        """The training score is only a guide, so a large search takes it from some of the rows."""
        fits = len(self.candidates) * len(self.plan.tests)
        return -(-fits * len(self.rows) // _TRAINING_PREDICTIONS)


class Result(Record):
    best: dict[str, Any]
    best_score: Number
    fits: int
    scores: list[Number | None]
    """For each combination, with the last setting changing fastest."""


@formula
def fits_of(settings: V, splits: V) -> V:
    return settings * splits


class ListGrid(Step):
    kind = "list-grid"
    settings: int
    fits: int
    problem: Context[Problem]

    def title(self) -> str:
        return "Lay out the grid"

    def text(self) -> str:
        tried = listed(f"{name} ({listed(map(written, values))})" for name, values in self.problem.grid.items())
        return sentences(
            f"Training cannot choose {tried}: {'these are' if len(self.problem.grid) > 1 else 'that is'} fixed before"
            " it starts.",
            f"So try every {'combination' if len(self.problem.grid) > 1 else 'value'} on the same splits, which takes"
            f" {plural(self.fits, 'fit')}.",
            len(self.problem.grid) > 1
            and "The numbers of values multiply, so each further setting makes the search several times dearer.",
        )

    def working(self) -> Working:
        yield calc(
            "fits",
            "fits",
            fits_of(named("settings", self.settings), named("splits", len(self.problem.plan.tests))),
            self.fits,
            formula=True,
        )


class TrySetting(Step):
    kind = "try-setting"
    place: int
    setting: str
    score: Number | None
    training: Number | None
    record: Context[bool]
    run: Context[Run]

    def title(self) -> str:
        return f"Try {self.setting}"

    def text(self) -> str:
        return sentences(
            f"The mean {NAMES[self.run.trials[0].test.metric]} is {shown(self.score)} on held-out {rows_word()},"
            f" against {shown(self.training)} on the training {rows_word()}.",
            (
                "Only the first figure counts, as a model can learn its training data by heart."
                if self.place == 1
                else "That is the best so far."
                if self.record
                else "That does not beat the best so far."
            ),
        )

    def working(self) -> Working:
        return mean_line("mean", "validation score", self.run.scores)

    def notable(self) -> bool:
        return self.record


class MoreSettings(Step):
    kind = "more-settings"
    first: int
    last: int

    def title(self) -> str:
        return f"Try combinations {self.first} to {self.last}"

    def text(self) -> str:
        return f"These {self.last - self.first + 1} are validated in the same way, on the same splits."


class ChooseSetting(Step):
    kind = "choose-setting"
    best: list[str]
    score: Number
    runs: Context[Sequence[Run]]
    problem: Context[Problem]

    def title(self) -> str:
        return "Choose the best setting"

    def text(self) -> str:
        metric, runs = self.problem.measure, self.runs
        top, flattered = best_of([run.mean for run in runs], metric), best_of([run.training for run in runs], metric)
        return sentences(
            f"For {NAMES[metric]}, {direction(metric)}, so the winner is {self.best[0]}, at {self.score:~}.",
            len(top) > 1 and f"It ties with {listed(self.best[1:], 4)}, and wins only by being listed first.",
            bool(flattered)
            and top[0] not in flattered
            and f"The training score would have picked {self.problem.called(runs[flattered[0]].candidate)}, which fits the {rows_word()} that it has seen more closely, but scores {shown(runs[flattered[0]].mean)} on new ones.",
            len(runs) > 1
            and f"The winning score is a little hopeful, as these same tests picked it. Refit on all the {rows_word()}, and judge that model on fresh ones.",
        )

    def frames(self) -> Frames:
        problem, runs = self.problem, self.runs
        means = [run.mean for run in runs]
        winner, name = best_of(means, problem.measure)[0], NAMES[problem.measure]
        places = sorted({*range(min(len(runs), table.MOST_ROWS - 1)), winner})
        lines = [
            table.row(f"setting:{i}", [problem.called(runs[i].candidate), shown(runs[i].training), shown(means[i])])
            for i in places
        ]
        said, note = (
            f"The mean {name} of each setting.",
            f"{len(lines)} of the {len(runs)} combinations." * (len(lines) < len(runs)),
        )
        yield table.Table("grid", "The grid", said, ["setting", "training", "validation"], lines, note=note).frame(
            f"The best is {self.best[0]}.", chosen=[f"setting:{winner}"]
        )
        best = runs[winner].candidate
        for setting in [each for each in best.varied if len(problem.grid[each]) > 1][:2]:
            along = [
                run
                for run in runs
                if run.candidate.at == best.at
                and all(
                    run.candidate.varied[other][0] == place
                    for other, (place, _) in best.varied.items()
                    if other != setting
                )
            ]
            x = Axis(setting, names=[written(value) for value in problem.grid[setting]])
            plot = curves(
                f"curve-{list(best.varied).index(setting)}",
                f"{name[0].upper()}{name[1:]} against {setting}",
                x,
                name,
                range(len(along)),
                along,
            )
            yield plot.frame(
                f"Training and validation scores as {setting} changes, with the best marked.",
                chosen=[f"validation:{best.varied[setting][0]}"],
            )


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
            heading = TrySetting(
                place, problem.called(candidate), means[-1], run.training, best_of(means, metric) == [place - 1], run
            )
            yield from section(told(run, layout, brief=place > 1), heading, f"setting-{place}")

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
                f"Training scores are estimated from one in every {problem.stride} training {rows_word()}. Validation"
                f" scores use all the test {rows_word()}."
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
            "data": STUDENTS,
            "model": {"algorithm": "knn"},
            "grid": {"k": [1, 3], "metric": ["euclidean", "manhattan"]},
            "folds": 3,
        },
    },
    problem=Problem,
    result=Result,
    work=grid_search,
    steps=[split_steps, steps, ListGrid, TrySetting, MoreSettings, ChooseSetting],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: result.scores[0] != result.scores[1]),
)
