"""Cross-validation: a model's score on rows that it has not seen, and how much that score varies."""

from collections.abc import Iterator, Sequence
from random import Random

from pydantic import Field

from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.validation import retelling, split_steps, steps
from steptrace.algorithms.common.validation.candidates import Candidate
from steptrace.algorithms.common.validation.examples import (
    RENTS,
    SORTED_FRUIT,
    STUDENTS,
    noisy_line,
    scored_on_training,
)
from steptrace.algorithms.common.validation.problem import Validating
from steptrace.algorithms.common.validation.scoring import (
    NAMES,
    best_of,
    deviation,
    known,
    shown,
    spread_of,
)
from steptrace.algorithms.common.validation.steps import judging_conventions, set_out, told
from steptrace.algorithms.common.validation.trials import Bench
from steptrace.algorithms.common.variance import with_other_variance
from steptrace.algorithms.evaluation.cross_validation import summary
from steptrace.algorithms.evaluation.cross_validation.summary import (
    CompareModels,
    Summary,
    ValidateModel,
    summarise,
)
from steptrace.errors import InputError
from steptrace.inputs.fields import Numbers
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import listed, plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, section


class Problem(Validating):
    scores: Numbers | None = Field(None, description="The score of each fold, in place of a table and a model.")

    @property
    def score_name(self) -> str:
        return NAMES[self.measure] if self.scores is None else NAMES.get(self.metric or "", "score")

    def reading(self) -> Conventions:
        return super().reading() if self.scores is None else iter(())


class Result(Summary):
    """With several models, the first fields are those of the best."""

    models: list[Summary]

    @classmethod
    def of(cls, best: Summary, models: Sequence[Summary] = ()) -> Result:
        return cls(best.model, best.scores, best.mean, best.std, best.pooled, list(models))


def cross_validation(problem: Problem) -> Steps[Result]:
    if problem.scores is not None:
        if problem.data is not None:
            raise InputError("give either scores, or a table and a model", "scores")
        return Result.of((yield from summarise(None, problem.score_name, problem.scores, problem.variance)))
    if problem.data is None:
        raise InputError("data is missing: give a table and a model, or else the scores of the folds", "data")
    metric, candidates = problem.measure, problem.candidates
    bench = Bench(problem, problem.plan, len(candidates), "method" if problem.method == "leave-one-out" else "folds")
    layout = yield from set_out(problem, problem.plan)

    def validate(candidate: Candidate) -> Steps[Summary]:
        run = bench.run(candidate)
        yield from told(run, layout)
        return (yield from summarise(str(candidate), NAMES[metric], run.scores, problem.variance, run.pooled))

    if len(candidates) == 1:
        return Result.of((yield from validate(candidates[0])))
    summaries: list[Summary] = []
    for place, candidate in enumerate(candidates, 1):
        found = yield from section(
            validate(candidate),
            lambda found: ValidateModel(str(found.model), found.mean, metric, not summaries),
            f"model-{place}",
        )
        summaries.append(found)
    top = best_of([each.mean for each in summaries], metric)
    yield CompareModels([str(summaries[place].model) for place in top], summaries, metric)
    return Result.of(summaries[top[0] if top else 0], summaries)


def conclusion(problem: Problem, result: Result) -> str:
    name = problem.score_name
    if result.mean is None:
        return f"The {name} is undefined in every test."
    tied = len(best_of([each.mean for each in result.models], problem.measure)) > 1 if result.models else False
    lead = f"The {'first of the best models' if tied else 'best model'} is {result.model}. " * bool(result.models)
    if len(result.scores) == 1:
        return f"{lead}On the one test, the {name} is {result.mean:~}."
    spread = "" if result.std is None else f", with a standard deviation of {result.std:~}"
    return f"{lead}Over {plural(len(known(result.scores)), 'fold')} the mean {name} is {result.mean:~}{spread}."


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.scores is None:
        yield from judging_conventions(problem, problem.plan)
    if result.pooled is not None and result.pooled != result.mean:
        yield "mean", f"The folds' scores are averaged. Scoring all their predictions together gives {result.pooled:~}."
    if len(result.scores) == 1:
        return
    ours, theirs, other = ("k", "k − 1", "sample") if problem.variance == "population" else ("k − 1", "k", "population")
    second = spread_of(result.scores, other)
    differs = second is not None and second != result.std
    yield (
        "variance",
        f"The standard deviation of k scores divides by {ours}."
        + f" Dividing by {theirs} gives {shown(second)}." * differs,
    )


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    if result.models or result.mean is None:
        return
    if problem.scores is None and result.scores[0] is not None:
        yield Ask(
            "fold-1/score",
            f"What is the {NAMES[problem.measure]} on the first test?",
            "Train without its rows, then predict them.",
        )
    yield Ask("mean", "What is the mean score?", "Every fold counts alike.")
    if result.std:
        yield Ask(
            "std",
            f"What is the {problem.variance} standard deviation of the scores?",
            "Square each score's distance from the mean, average, and take the root.",
        )


def draft(random: Random) -> Draft:
    if random.random() < 0.5:
        scores, variance = (
            [random.randrange(60, 100, 5) / 100 for _ in range(5)],
            random.choice(("population", "sample")),
        )
        return Draft(
            f"Five folds gave accuracies of {listed(scores)}. Find their mean and their {variance} standard deviation.",
            {"scores": scores, "variance": variance},
        )
    return Draft(
        "Cross-validate 1-nearest-neighbour by accuracy, with three folds of consecutive rows. Of equally near rows,"
        " the earlier counts. Use the population standard deviation.",
        {"data": noisy_line(random, 9), "model": {"algorithm": "knn", "k": 1}, "folds": 3},
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "wrong-variance",
        "That is the other standard deviation. The population form divides by k, and the sample form by k − 1.",
        "spread",
        with_other_variance,
    ),
    Mistake(
        "root-not-taken",
        "That is the variance. Take its square root.",
        "spread",
        swaps={deviation: lambda squares, divisor: squares / divisor},
    ),
    scored_on_training("score-fold"),
]
_NEAREST = {"algorithm": "knn", "k": 1}

ALGORITHM = Algorithm(
    title="Cross-validation",
    summary="Estimates how a model will do on new data, by testing it on k folds, or on one row at a time (LOOCV).",
    formula="CV = (s₁ + s₂ + … + sₖ)/k",
    terms={
        "fold": "One of k parts of the table, each of which is the test in turn.",
        "leak": "Anything that lets the test rows influence training.",
        "leave-one-out": "Cross-validation with one row in each fold, or LOOCV.",
    },
    references=["Stone, Cross-validatory choice and assessment of statistical predictions, JRSS B 36(2), 1974"],
    examples={
        "straight-line": {"data": RENTS, "model": {"algorithm": "linear-regression"}, "folds": 4},
        "given-scores": {"scores": [0.8, 0.9, 0.75, 0.85, 0.7]},
        "sorted-by-class": {"data": SORTED_FRUIT, "model": _NEAREST, "folds": 3},
        "scaling-inside": {"data": SORTED_FRUIT, "model": _NEAREST, "folds": 3, "stratify": True, "scale": "min-max"},
        "leave-one-out": {
            "data": table_of("x, y; 1, 2; 2, 3; 4, 7"),
            "model": {"algorithm": "linear-regression"},
            "method": "leave-one-out",
        },
        "two-models": {"data": STUDENTS, "models": [_NEAREST, {"algorithm": "knn", "k": 3}], "folds": 3},
    },
    problem=Problem,
    result=Result,
    work=cross_validation,
    steps=[split_steps, steps, retelling.ModelStep, summary],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: bool(result.std)),
)
