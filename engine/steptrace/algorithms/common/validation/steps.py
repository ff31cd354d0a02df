"""Explains trials."""

from collections.abc import Sequence

from steptrace.algorithms.common.residuals import WORKED
from steptrace.algorithms.common.validation.problem import Judging
from steptrace.algorithms.common.validation.scoring import NAMES, average, direction, known, shown
from steptrace.algorithms.common.validation.split_steps import Layout, laid_out, some_rows
from steptrace.algorithms.common.validation.splits import Plan
from steptrace.algorithms.common.validation.trials import Run, Trial
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import Calculation, calc
from steptrace.maths.functions import total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import Key, named, terms
from steptrace.maths.words import listed, plural, rows, rows_word, sentences, spoken
from steptrace.trace.flow import Close, Event, OpenFold, Skipped, Steps, fold, section
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table


def mean_line(key: Key, label: Name | str, scores: Sequence[Number | None]) -> list[Calculation]:
    """The working of a mean score, if there is one."""
    if not (found := known(scores)):
        return []
    if len(found) > WORKED:
        return [
            calc(
                key,
                label,
                named("sum of the scores", total(found)) / named("k", len(found)),
                average(found),
                formula=True,
            )
        ]
    return [calc(key, label, average(terms(found)) if len(found) > 1 else found[0], average(found))]


class ModelStep(Step):
    """A step of the model's own algorithm, whose kind is `step`."""

    kind = "model-step"
    step: str
    inner: Context[Step]

    def title(self) -> str:
        return self.inner.title()

    def text(self) -> str:
        return self.inner.text()

    def working(self) -> Working:
        return self.inner.working()

    def frames(self) -> Frames:
        return self.inner.frames()

    def notable(self) -> bool:
        return self.inner.notable()


def _wrapped(step: Step) -> ModelStep:
    return ModelStep(step.kind, step)


def _retold(event: Event) -> Event:
    if isinstance(event, OpenFold):
        summary = event.summary
        return event._replace(summary=lambda run: _wrapped(summary(Skipped(run.size, run.first.inner, run.last.inner))))
    if isinstance(event, Close):
        return Close(event.heading and _wrapped(event.heading))
    return _wrapped(event) if isinstance(event, Step) else event


class NoPeeking(Step):
    kind = "no-peeking"
    fitted: tuple[str, ...]
    problem: Context[Judging]
    plan: Context[Plan]

    def title(self) -> str:
        return f"Fit {listed(self.fitted)} on the training {rows_word()} alone"

    def text(self) -> str:
        return sentences(
            f"The numbers behind {listed(self.fitted)} are learnt from data, just as the model is.",
            f"Found from the whole table, they would let the test {rows_word()} shape their own test, a leak that tends"
            " to flatter the score.",
            f"So each {self.plan.unit} finds them afresh from its training {rows_word()}, and applies them unchanged to"
            f" its test {rows_word()}.",
            any(column.numeric for column in self.problem.rows.features)
            and f"Compare what the first {self.plan.unit} may know with what the whole table would have told it.",
        )

    def working(self) -> Working:
        for whole in [column for column in self.problem.rows.features if column.numeric][:1]:
            for key, label, column in (
                ("fair", "training", whole.take(self.plan.train(0))),
                ("leaky", "whole-table", whole),
            ):
                if self.problem.scale == "min-max":
                    low, high = terms(column.extremes)
                    yield calc(key, Name(label + " range({})", str(whole)), high - low)
                else:
                    yield calc(
                        key,
                        Name(label + " mean({})", str(whole)),
                        named("Σx", column.total) / named("n", len(column)),
                        formula=True,
                    )


def set_out(problem: Judging, plan: Plan) -> Steps[Layout]:
    layout = yield from laid_out(plan)
    scales = problem.scale != "none" or any(
        getattr(each.settings, "scale", "none") != "none" for each in problem.candidates
    )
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
    brief: Context[bool]

    def title(self) -> str:
        return f"Train and test fold {self.fold}" if len(self.run.trials) > 1 else "Train, then test"

    def text(self) -> str:
        trial, plan, name = self.trial, self.layout.plan, NAMES[self.trial.test.metric]
        tested = some_rows(plan, trial.tested)
        return sentences(
            (
                f"Train {self.run.candidate} on {rows(trial.trained_on)}, then let it predict {tested}, which it has"
                " not seen."
                if self.fold == 1
                else f"Train a new model from nothing, this time without {tested}."
            ),
            self._misses(),
            (
                f"The {name} is undefined, as {trial.test.why_undefined()}."
                if self.score is None
                else f"The {name} is {self.score:~}."
            ),
        )

    def _misses(self) -> str:
        test, names = self.trial.test, self.layout.plan.named(self.trial.tested)
        if test.metric == "auc":
            return (
                f"Rank the test {rows_word()} by its score for {spoken(test.positive)}, and count the pairs that are in"
                " the right order."
            )
        if test.metric in ("mse", "r2"):
            worst = max(range(len(names)), key=lambda row: abs((test.actual.number(row) - test.said[row]).f))
            if test.said[worst] == test.actual.number(worst):
                return "It predicts exactly."
            return (
                f"{'Its worst miss is' if len(names) > 1 else 'It misses'} {rows_word(1)} {names[worst]}: it says"
                f" {test.said[worst]:~}, and the truth is {test.actual.number(worst):~}."
            )
        if len(test.wrong) == 1:
            row = test.wrong[0]
            return (
                f"It takes {rows_word(1)} {names[row]} for {spoken(test.said[row])}, but that is"
                f" {spoken(test.actual.labels[row])}."
            )
        return (
            f"It gets {some_rows(self.layout.plan, [self.trial.tested[row] for row in test.wrong])} wrong."
            if test.wrong
            else "It makes no mistake."
        )

    def working(self) -> Working:
        if self.score is not None:
            yield calc("score", NAMES[self.trial.test.metric], self.trial.test.working(), self.score, formula=True)

    def frames(self) -> Frames:
        yield from self.layout.at(self.trial.split)
        test, names = self.trial.test, self.layout.plan.named(self.trial.tested[:WORKED])
        if len(names) > 1 and not self.brief:
            lines = [
                table.row(
                    f"row:{name}",
                    [name, test.actual.text(row), shown(said) if isinstance(said := test.said[row], Number) else said],
                )
                for row, name in enumerate(names)
            ]
            wrong = (
                []
                if test.metric in ("auc", "mse", "r2")
                else [lines[row]["id"] for row in test.wrong if row < len(lines)]
            )
            said_ = f"The truth and the model's answer for each test {rows_word(1)}."
            note = f"The first {len(names)} of {len(test.said)}." * (len(test.said) > len(names))
            yield table.Table(
                f"test-{self.fold}",
                f"Test {self.fold}",
                said_,
                [rows_word(1), "actual", "score" if test.metric == "auc" else "predicted"],
                lines,
                note=note,
            ).frame(said_, rejected=wrong)


class MoreFolds(Step):
    kind = "more-folds"
    first: int
    last: int
    run: Context[Run]

    def title(self) -> str:
        return f"Do the same for folds {self.first} to {self.last}"

    def text(self) -> str:
        scores = self.run.scores[self.first - 1 : self.last]
        found = known(scores)
        return sentences(
            "Each is tested by a new model that has not seen it.",
            bool(found)
            and (
                f"The score is {found[0]:~} each time."
                if min(found) == max(found)
                else f"Their scores run from {min(found):~} to {max(found):~}, and add up to {total(found):~}."
            ),
            len(found) < len(scores) and f"The score is undefined in {plural(len(scores) - len(found), 'fold')}.",
        )


def told(run: Run, layout: Layout, *, brief: bool = False) -> Steps[None]:
    """A step for each fold. Unless `brief`, the first holds the model's own working, where that is short."""

    def folds() -> Steps[None]:
        for trial in run.trials:
            inner = (_retold(event) for event in (() if brief else trial.events))
            heading = ScoreFold(trial.split + 1, trial.test.score, trial, run, layout, brief)
            yield from section(inner, heading, f"fold-{trial.split + 1}")

    yield from fold(
        folds(), lambda skipped: MoreFolds(skipped.first.fold, skipped.last.fold, run), first=2 if brief else 4
    )


def judging_conventions(problem: Judging, plan: Plan) -> Conventions:
    metric = problem.measure
    about = f" of class {problem.sought} against the rest" * (metric in ("precision", "recall", "f1", "auc"))
    yield (
        "metric",
        f"The score is the {NAMES[metric]}{about}, and {direction(metric)}."
        + " scikit-learn reports it with a minus sign." * (metric == "mse"),
    )
    yield from plan.conventions()
    if metric not in ("accuracy", "mse"):
        yield (
            "undefined",
            "A fold whose score is 0/0 is left out of the mean."
            + " scikit-learn would count it as 0." * (metric in ("precision", "recall", "f1")),
        )
    if not problem.regresses:
        yield "ties", f"Where a model's vote is tied, the class that comes first in its training {rows_word()} wins."
