"""Learning curves: how the scores change as a model is given more rows."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.validation import retelling, split_steps
from steptrace.algorithms.common.validation import steps as trial_steps
from steptrace.algorithms.common.validation.candidates import Candidate
from steptrace.algorithms.common.validation.examples import RENTS, STUDENTS, noisy_line, scored_on_training
from steptrace.algorithms.common.validation.scoring import NAMES, best_of, merit, shown
from steptrace.algorithms.common.validation.steps import judging_conventions, set_out, told
from steptrace.algorithms.common.validation.trials import Bench, Run
from steptrace.algorithms.evaluation.learning_curve import steps
from steptrace.algorithms.evaluation.learning_curve.problem import Curve, Problem, Result
from steptrace.algorithms.evaluation.learning_curve.steps import CurveOfModel, MoreSizes, ReadCurves, TrySize
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import listed, plural, rows, rows_word
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Practice
from steptrace.trace.flow import Steps, each, fold, section


def _sizes(problem: Problem, bench: Bench) -> list[int]:
    """Sizes that were asked for all stay. Of the default ones, those go that some model cannot be fitted to."""
    *smaller, last = problem.counts
    if problem.sizes is not None:
        return problem.counts
    return [*(size for size in smaller if all(bench.can_fit(each, size) for each in problem.candidates)), last]


def learning_curve(problem: Problem) -> Steps[Result]:
    metric, candidates = problem.measure, problem.candidates
    trained = len(candidates) * len(problem.plan.tests) * sum(problem.counts)
    bench = Bench(problem, problem.plan, len(problem.counts) * len(candidates), "sizes", trained)
    layout = yield from set_out(problem, problem.plan)
    sizes = _sizes(problem, bench)
    last = sizes.index(max(sizes))

    def grow(candidate: Candidate) -> Steps[list[Run]]:
        runs = []
        for place, size in enumerate(sizes):
            runs.append(run := bench.run(candidate, size, stride=1))
            heading = TrySize(size, run.training, run.mean, runs[-2] if place else None, run, problem)
            in_full = place == 0 and candidate is candidates[0]
            yield from section(told(run, layout) if in_full else each(), heading, f"size-{place + 1}")
        return runs

    def draw(candidate: Candidate) -> Steps[Curve]:
        runs = yield from fold(grow(candidate), lambda run: MoreSizes(run.first.size, run.last.size), first=4)
        curve = Curve(str(candidate), sizes, [run.training for run in runs], [run.mean for run in runs])
        train, validation = curve.train[last], curve.validation[last]
        gap = None if train is None or validation is None else merit(train, metric) - merit(validation, metric)
        yield ReadCurves(gap, curve, runs, problem)
        return curve

    def heading(curve: Curve) -> CurveOfModel:
        return CurveOfModel(curve.model, curve.validation[last])

    found = []
    for place, candidate in enumerate(candidates, 1):
        one = draw(candidate)
        found.append((yield from section(one, heading, f"model-{place}") if len(candidates) > 1 else one))
    best = found[next(iter(best_of([curve.validation[last] for curve in found], metric)), 0)]
    return Result(best.model, sizes, best.train, best.validation, found if len(found) > 1 else [])


def conclusion(problem: Problem, result: Result) -> str:
    last = result.sizes.index(max(result.sizes))
    lead = f"No model ends with a better validation score than {result.model}. " * bool(result.models)
    return (
        f"{lead}Trained on {rows(result.sizes[last])}, {result.model} has a mean {NAMES[problem.measure]} of"
        f" {shown(result.train[last])} in training and {shown(result.validation[last])} in validation."
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield from judging_conventions(problem, problem.plan)
    yield (
        "sizes",
        f"A size n takes the first n training {rows_word()} of each split, and each curve is the mean over the splits.",
    )
    if dropped := [size for size in problem.counts if size not in result.sizes]:
        yield (
            "too-few",
            f"With only {listed(dropped, last='or')} to train on, a model could not be fitted in every split.",
        )
    yield (
        "reading",
        (
            "As rules of thumb, a gap above 0.1 is called wide, and a training score more than 0.2 from perfect weak."
            + " MSE is first divided by the variance of the target." * (problem.measure == "mse")
        ),
    )


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    for place in () if result.models else range(min(len(result.sizes), 2)):
        if result.validation[place] is not None:
            yield Ask(
                f"size-{place + 1}/validation",
                f"What is the validation score after training on {plural(result.sizes[place], 'row')}?",
                "Train on only the first rows, but score the whole test.",
            )
    if result.train[0] is not None and not result.models:
        yield Ask(
            "size-1/train",
            "What is the training score at the first size?",
            "Score the very rows that the model was trained on.",
        )


def draft(random: Random) -> Draft:
    return Draft(
        "Hold out the last four rows. Train 1-nearest-neighbour on the first two rows, and then on the first six, and"
        " score it by accuracy. Of equally near rows, the earlier counts.",
        {
            "data": noisy_line(random, 10),
            "model": {"algorithm": "knn", "k": 1},
            "method": "holdout",
            "test_share": 0.4,
            "sizes": [2, 6],
        },
    )


ALGORITHM = Algorithm(
    title="Learning curve",
    summary="Shows whether more data would help, by scoring a model trained on more and more of the rows.",
    formula="gap(n) = training score(n) − validation score(n)",
    terms={
        "high variance": "The model follows its training rows too closely: the curves stay apart.",
        "high bias": "The model is too simple: the curves meet at a poor score.",
    },
    references=["Abu-Mostafa, Magdon-Ismail and Lin, Learning from Data, 2012, section 2.3"],
    examples={
        "straight-line": {"data": RENTS, "model": {"algorithm": "linear-regression"}, "folds": 4, "sizes": [2, 4, 6]},
        "overfitting": {"data": STUDENTS, "model": {"algorithm": "knn", "k": 1}, "folds": 3, "sizes": [2, 5, 8]},
        "underfitting": {
            "data": STUDENTS,
            "model": {"algorithm": "decision-tree", "max_depth": 0},
            "folds": 3,
            "sizes": [2, 4, 8],
        },
    },
    problem=Problem,
    result=Result,
    work=learning_curve,
    steps=[split_steps, trial_steps, retelling.ModelStep, steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks, [scored_on_training("try-size")], draft, lambda _, result: result.validation[0] != result.validation[1]
    ),
)
