"""Feature selection: by variance, or by adding or removing one feature at a time."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.validation import split_steps
from steptrace.algorithms.common.validation import steps as trial_steps
from steptrace.algorithms.common.validation.examples import wrong_direction
from steptrace.algorithms.common.validation.problem import Judging
from steptrace.algorithms.common.validation.scoring import NAMES, best_of, merit, shown
from steptrace.algorithms.common.validation.steps import judging_conventions, set_out, told
from steptrace.algorithms.common.validation.trials import Bench
from steptrace.algorithms.preparation.feature_selection import steps
from steptrace.algorithms.preparation.feature_selection.steps import (
    Filter,
    MoreTries,
    Round,
    Selected,
    TryFeatures,
    Variances,
    names,
    variance_of,
)
from steptrace.errors import InputError
from steptrace.inputs.fields import NonNegative, Variance, between
from steptrace.inputs.problem import Conventions
from steptrace.inputs.reading import Needs
from steptrace.inputs.table import Table
from steptrace.maths.functions import sqrt
from steptrace.maths.number import ZERO, Number, number
from steptrace.maths.words import plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, answer, each, fold, section
from steptrace.trace.step import Record


class Problem(Judging):
    data: Table
    method: Literal["variance", "forward", "backward"] | None = Field(
        None, description="By default, forward if there is a model, and else variance."
    )
    threshold: NonNegative | None = Field(
        None,
        description=(
            "The variance that a feature must exceed. In a search with no keep, the gain that an addition must exceed,"
            " or the loss that a removal may cost."
        ),
    )
    keep: Annotated[int, between(1, limits.COLUMNS)] | None = Field(None, description="How many features to keep.")
    variance: Variance = Field("population", description="Whether a variance divides by n or by n − 1.")

    @property
    def way(self) -> str:
        return self.method or ("variance" if self.model is None else "forward")

    def needs(self) -> Needs:
        return Needs(features="numbers") if self.way == "variance" else super().needs()


class Result(Record):
    selected: list[str]
    order: list[str]
    """The features that a search added or removed, in turn."""
    score: Number | None
    variances: dict[str, Number] | None


def by_variance(problem: Problem) -> Steps[Result]:
    data, sample = problem.dataset, problem.variance == "sample"
    if sample and len(data) == 1:
        raise InputError("a sample variance needs at least 2 rows", "variance")
    variances = {
        column.name: variance_of(column.scatter(column), number(len(data) - sample)) for column in data.features
    }
    yield Variances(variances, data, sample)
    threshold = ZERO if problem.threshold is None and problem.keep is None else problem.threshold
    top = sorted(variances, key=variances.__getitem__, reverse=True)[: problem.keep]
    selected = [name for name in variances if name in top and (threshold is None or variances[name] > threshold)]
    yield Filter(selected, threshold, variances, problem.keep)
    return Result(selected, [], None, variances)


class Search:
    """Greedy, in either direction: each round toggles the one feature that gives the best score."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.forward, self.metric = problem, problem.way == "forward", problem.measure
        self.names = [column.name for column in problem.rows.features]
        size = len(self.names)
        self.goal = problem.keep or (size if self.forward else 1)
        rounds = self.goal if self.forward else size - self.goal
        self.bench = Bench(
            problem, problem.planned("k-fold"), sum(range(size - rounds + 1, size + 1)) + (not self.forward), "keep"
        )
        self.held = set() if self.forward else set(range(size))
        self.score: Number | None = None
        self.order: list[str] = []
        self.tried = 0

    def named(self, features: set[int]) -> list[str]:
        return [self.names[place] for place in sorted(features)]

    def _try(self, features: set[int], key: str | tuple[str, str]) -> Steps[Number | None]:
        run = self.bench.run(self.problem.candidates[0], features=sorted(features))
        self.tried += 1
        heading = TryFeatures(self.named(features), run.mean, run, key == "all")
        yield from section(told(run, self.layout) if self.tried == 1 else each(), heading, key)
        return heading.score

    def _tries(self, options: list[int]) -> Steps[list[Number | None]]:
        scores = []
        for place in options:
            scores.append((yield from self._try(self.held ^ {place}, ("try", self.names[place]))))
        return scores

    def _round(self) -> Steps[Round]:
        options = [place for place in range(len(self.names)) if (place in self.held) != self.forward]
        scores = yield from fold(self._tries(options), lambda run: MoreTries(run.size, "subsets"), first=5)
        top = best_of(scores, self.metric)
        if not top or (score := scores[top[0]]) is None:
            raise InputError(
                f"no feature can be chosen, as {NAMES[self.metric]} is undefined in every fold. Use fewer or stratified"
                " folds, or another metric",
                "metric",
            )
        gain = None if self.score is None else merit(score, self.metric) - merit(self.score, self.metric)
        margin = self.problem.threshold or ZERO
        taken = self.problem.keep is not None or gain is None or (gain > margin if self.forward else gain >= -margin)
        tried = [self.names[place] for place in options]
        worse = self.problem.keep is not None and gain is not None and gain < 0
        found = Round(
            len(self.order) + 1,
            dict(zip(tried, scores, strict=True)),
            [tried[i] for i in top],
            taken,
            self.score,
            self.named(self.held),
            self.forward,
            self.metric,
            worse,
        )
        if taken:
            self.held, self.score = self.held ^ {options[top[0]]}, score
            self.order.append(found.best[0])
        return found

    def _rounds(self) -> Steps[None]:
        while len(self.held) != self.goal:
            if not (yield from section(self._round(), lambda found: found, f"round-{len(self.order) + 1}")).taken:
                return

    def run(self) -> Steps[Result]:
        self.layout = yield from set_out(self.problem, self.bench.plan)
        if not self.forward:
            self.score = yield from self._try(self.held, "all")
        yield from fold(self._rounds(), lambda run: MoreTries(run.size, "rounds"), first=5)
        yield Selected(self.named(self.held), self.tried, len(self.names))
        return Result(self.named(self.held), self.order, self.score, None)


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


def _other_variance(problem: Problem) -> dict[str, str]:
    return {"variance": "sample" if problem.variance == "population" else "population"}


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.way != "variance":
        yield from judging_conventions(problem, problem.planned("k-fold"))
        rule = (
            "when no addition improves the score"
            if problem.way == "forward"
            else "when every removal makes the score worse"
        )
        yield (
            "stop",
            f"The search is {problem.way}, and stops "
            + (
                f"at {plural(problem.keep, 'feature')}."
                if problem.keep
                else rule + f" by more than {problem.threshold}" * bool(problem.threshold) + "."
            ),
        )
        return
    ours, theirs = ("n", "n − 1") if problem.variance == "population" else ("n − 1", "n")
    other = (
        answer(by_variance(problem.but(**_other_variance(problem)))).selected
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
            "Square each distance from the mean, then average.",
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
        _other_variance,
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
    area, rooms, floor, rent
    4, 2, 3, 11; 9, 4, 1, 19; 6, 3, 5, 17; 3, 1, 2, 8
    8, 4, 4, 20; 5, 2, 1, 11; 7, 3, 2, 16; 2, 1, 4, 8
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
        "backward": {**_SEARCH, "method": "backward", "keep": 1},
        "variance": {
            "data": table_of("doors, wheels, seats, sold; 2, 4, 2, yes; 4, 4, 5, no; 4, 4, 7, yes; 2, 4, 2, no"),
            "method": "variance",
            "threshold": 1,
        },
    },
    problem=Problem,
    result=Result,
    work=feature_selection,
    steps=[split_steps, trial_steps, steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits, unordered=("selected",)),
)
