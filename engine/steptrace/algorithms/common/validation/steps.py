"""Explains trials."""

from collections.abc import Sequence

from steptrace.algorithms.common.residuals import WORKED
from steptrace.algorithms.common.scaling import scale_convention
from steptrace.algorithms.common.validation.problem import Judging
from steptrace.algorithms.common.validation.retelling import retold
from steptrace.algorithms.common.validation.scoring import ERRORS, NAMES, alike, average, direction, known, shown
from steptrace.algorithms.common.validation.split_steps import Layout, laid_out, some_rows
from steptrace.algorithms.common.validation.splits import Plan, is_measured
from steptrace.algorithms.common.validation.trials import Run, Trial
from steptrace.algorithms.common.winners import foremost
from steptrace.inputs.column import Column
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import Calculation, calc
from steptrace.maths.evaluate import evaluate
from steptrace.maths.functions import total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import Key, Term, named, term, terms
from steptrace.maths.words import listed, plural, rows_word, sentences, spoken
from steptrace.trace.flow import Steps, fold, section
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.picture import Frame


def mean_line(key: Key, label: Name | str, scores: Sequence[Number | None]) -> list[Calculation]:
    """The working of a mean score, if there is one."""
    if not (found := known(scores)):
        return []
    if len(found) > WORKED:
        working = named("sum of the scores", total(found)) / named("k", len(found))
        return [calc(key, label, working, average(found), formula=True)]
    return [calc(key, label, average(terms(alike(found))) if len(found) > 1 else found[0], average(found))]


class NoPeeking(Step):
    kind = "no-peeking"
    fitted: tuple[str, ...]
    problem: Context[Judging]
    plan: Context[Plan]

    def title(self) -> str:
        return f"Fit {listed(self.fitted)} on the training {rows_word()} alone"

    def _statistic(self, column: Column) -> Term:
        if self.problem.scale == "min-max":
            return term(column.extremes[1]) - column.extremes[0]
        return term(column.total) / len(column)

    def _leak(self) -> tuple[int, Column, Column] | None:
        """An early split and a feature whose training rows tell another story than the whole table."""
        for split in range(min(len(self.plan.tests), WORKED)):
            for whole in [column for column in self.problem.rows.features if column.numeric][:WORKED]:
                part = whole.take(self.plan.train(split))
                if evaluate(self._statistic(part)) != evaluate(self._statistic(whole)):
                    return split, part, whole
        return None

    @property
    def _name(self) -> str:
        return "range" if self.problem.scale == "min-max" else "mean"

    def text(self) -> str:
        unit, leak = self.plan.unit, self._leak()
        return sentences(
            f"The numbers behind {listed(self.fitted)} are learnt from data, just as the model is.",
            f"Found from the whole table, they would let the test {rows_word()} shape their own test, a leak that can"
            " flatter the score.",
            f"So each {unit} finds them from its training {rows_word()}, and applies them unchanged to its test.",
            leak and f"In {unit} {leak[0] + 1}, for one, the test would have changed the {self._name} of {leak[2]}.",
        )

    def working(self) -> Working:
        if leak := self._leak():
            for key, label, column in (("fair", "training", leak[1]), ("leaky", "whole-table", leak[2])):
                yield calc(key, Name(f"{label} {self._name}({{}})", str(column)), self._statistic(column))


def set_out(problem: Judging, plan: Plan) -> Steps[Layout]:
    layout = yield from laid_out(plan)
    scales = problem.scale != "none" or any(
        getattr(each.settings, "scale", "none") != "none" for each in problem.candidates
    )
    scales = scales and any(column.numeric for column in problem.rows.features)
    if fitted := ("the scaling",) * scales + ("PCA",) * any(each.reduction for each in problem.candidates):
        yield NoPeeking(fitted, problem, plan)
    return layout


class ScoreFold(Step):
    kind = "score-fold"
    fold: int
    score: Number | None
    trial: Context[Trial]
    run: Context[Run]
    layout: Context[Layout]

    def title(self) -> str:
        return f"Train and test fold {self.fold}" if len(self.run.trials) > 1 else "Train, then test"

    def text(self) -> str:
        trial, plan, name = self.trial, self.layout.plan, NAMES[self.trial.test.metric]
        tested = some_rows(plan, trial.tested)
        return sentences(
            (
                f"Train {self.run.candidate} on {some_rows(plan, sorted(trial.trained))}, then let it predict"
                f" {tested}, which it has not seen."
                if self.fold == 1
                else f"Train a new model, and test it on {tested}."
            ),
            self._voters(),
            self._misses(),
            (
                f"The {name} is undefined, as {trial.test.why_undefined()}."
                if self.score is None
                else f"The {name} is {self.score:~}."
            ),
        )

    def _voters(self) -> str:
        polls, plan = self.trial.polls(), self.layout.plan
        tied = [row for row, poll in zip(self.trial.tested, polls, strict=False) if len(poll.tied) > 1]
        asked = polls[0].neighbours if len(polls) == len(self.trial.tested) == 1 else ()
        return sentences(
            bool(asked) and f"It asks {rows_word(len(asked))} {listed(asked)}, as no other is nearer.",
            bool(tied)
            and self.trial.test.metric != "auc"
            and f"The vote on {some_rows(plan, tied)} is tied, so the class that comes first in training is taken.",
        )

    def _misses(self) -> str:
        test, names = self.trial.test, self.layout.plan.named(self.trial.tested)
        if test.metric == "auc":
            return (self.fold == 1) * (
                f"Rank the test {rows_word()} by its score for {spoken(test.positive)}, and count the pairs of a"
                " positive and a negative that have the positive ahead."
            )
        if test.metric in ERRORS:
            worst, joint = foremost(abs(test.actual.number(row) - test.said[row]) for row in range(len(names)))
            if test.said[worst] == test.actual.number(worst):
                return "It predicts exactly."
            return (
                f"{f'Its {joint}worst miss is' if len(names) > 1 else 'It misses'} {rows_word(1)} {names[worst]}: it"
                f" says {test.said[worst]:~}, and the truth is {test.actual.number(worst):~}."
            )
        if len(test.wrong) == 1:
            row = test.wrong[0]
            return (
                f"It says {spoken(test.said[row])} for {rows_word(1)} {names[row]}, whose class is really"
                f" {spoken(test.actual.labels[row])}."
            )
        return (
            f"It gets {some_rows(self.layout.plan, [self.trial.tested[row] for row in test.wrong])} wrong."
            if test.wrong
            else "It makes no mistake."
        )

    def working(self) -> Working:
        if self.score is not None:
            yield self.trial.test.working(self.score)

    def frames(self) -> Frames:
        if len(self.trial.trained) == len(self.layout.plan.train(self.trial.split)):  # The strip shows them all train.
            yield from self.layout.at(self.trial.split)
        test, names = self.trial.test, self.layout.plan.named(self.trial.tested[:WORKED])
        if len(names) == 1:
            return
        answers = [shown(said) if isinstance(said, Number) else said for said in test.said[:WORKED]]
        columns = {"actual": [test.actual.text(i) for i in range(len(names))]}
        if polls := self.trial.polls():
            columns[f"nearest {rows_word(len(polls[0].neighbours))}"] = [listed(poll.neighbours) for poll in polls]
        columns["score" if test.metric == "auc" else "predicted"] = answers
        lines = [table.row(f"row:{cells[0]}", cells) for cells in zip(names, *columns.values(), strict=True)]
        wrong = [] if test.metric in ("auc", *ERRORS) else [f"row:{names[i]}" for i in test.wrong if i < len(names)]
        said = f"The truth and the model's answer for each test {rows_word(1)}."
        note = table.first_of(len(names), len(test.said))
        headings = [rows_word(1), *columns]
        picture = table.Table(f"test-{self.fold}", f"Test {self.fold}", said, headings, lines, note=note)
        yield picture.frame(said + " Mistakes are marked." * bool(wrong), current=wrong)


class MoreFolds(Step):
    kind = "more-folds"
    first: int
    last: int
    run: Context[Run]
    plan: Context[Plan]

    def title(self) -> str:
        return f"Do the same for folds {self.first} to {self.last}"

    def text(self) -> str:
        scores = self.run.scores[self.first - 1 : self.last]
        found = known(scores)
        return sentences(
            "Each is tested by a new model that has not seen it.",
            bool(found)
            and (
                f"The score is {found[0]:~} {'each time' if len(found) == len(scores) else 'where it is defined'}."
                if min(found) == max(found)
                else f"Their scores run from {min(found):~} to {max(found):~}, and add up to {total(found):~}."
            ),
            len(found) < len(scores) and f"The score is undefined in {plural(len(scores) - len(found), 'fold')}.",
        )

    def frames(self) -> Frames:
        yield tabled(f"folds-from-{self.first}", self.run, self.plan, slice(self.first - 1, self.last))


def told(run: Run, layout: Layout) -> Steps[None]:
    """A step for each fold. The first holds the model's own working, where that is short."""

    def folds() -> Steps[None]:
        for trial in run.trials:
            heading = ScoreFold(trial.split + 1, trial.test.score, trial, run, layout)
            yield from section((retold(event) for event in trial.events), heading, f"fold-{trial.split + 1}")

    yield from fold(
        folds(), lambda skipped: MoreFolds(skipped.first.fold, skipped.last.fold, run, layout.plan), first=4
    )


def tabled(name: str, run: Run, plan: Plan, part: slice = slice(None)) -> Frame:
    """The folds of a run at a glance, in place of a step for each."""
    folds = run.trials[part]
    trials, metric = folds[:WORKED], run.trials[0].test.metric
    columns = {plan.unit: [str(trial.split + 1) for trial in trials]}
    columns["tested"] = [some_rows(plan, trial.tested) for trial in trials]
    if metric not in ("auc", *ERRORS):
        wrong = [[trial.tested[row] for row in trial.test.wrong] for trial in trials]
        columns["wrong"] = [some_rows(plan, chosen) if chosen else "none" for chosen in wrong]
    if run.training is not None:
        columns["training"] = [shown(trial.training) for trial in trials]
    columns["validation"] = [shown(trial.test.score) for trial in trials]
    lines = [table.row(f"fold:{cells[0]}", cells) for cells in zip(*columns.values(), strict=True)]
    said = f"The {NAMES[metric]} of each {plan.unit}."
    note = table.first_of(len(trials), len(folds), "folds")
    return table.Table(name, said.rstrip("."), said, list(columns), lines, note=note).frame(said)


def judging_conventions(problem: Judging, plan: Plan) -> Conventions:
    metric = problem.measure
    about = f" of the class {spoken(problem.sought)} against the rest" * (metric not in ("accuracy", *ERRORS))
    sign = " scikit-learn reports it with a minus sign." * (metric == "mse")
    yield "metric", f"The score is the {NAMES[metric]}{about}, and {direction(metric)}.{sign}"
    yield from plan.conventions()
    if problem.scale != "none":
        yield from scale_convention(problem.scale)
    if metric not in ("accuracy", "mse"):
        library = " scikit-learn would count it as 0." * (metric in ("precision", "recall", "f1"))
        yield "undefined", f"A fold whose score is 0/0 is left out of the mean.{library}"
    if not problem.regresses:
        if is_measured(problem.rows.target):
            yield "task", "Each distinct number in the target is taken as a class of its own."
        yield (
            "ties",
            (
                f"Where a model's vote is tied, the class that comes first in its training {rows_word()} wins."
                " scikit-learn takes the first in sorted order."
            ),
        )
