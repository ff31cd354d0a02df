"""The perceptron's learning rule."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.classifiers._linear import sides_of
from steptrace.algorithms.classifiers.perceptron import ending, steps
from steptrace.algorithms.classifiers.perceptron.training import Problem, Result, Settings, corrected
from steptrace.algorithms.classifiers.perceptron.work import fit, perceptron
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import ScaleFeatures, in_scaled_units, scale_convention
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import text_of
from steptrace.maths.words import plural, rows_word, sentences, spoken
from steptrace.trace.algorithm import Algorithm, Learner
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import answer

_ENDINGS = {
    "converged": "converges",
    "cycle": "is in a cycle",
    "not-separable": "is stopped, as it can never converge",
    "stopped": "is stopped without a clean pass",
}


def _model(result: Result) -> str:
    return f"w = {text_of(result.weights)} and b = {result.bias}" if len(result.weights) < 7 else f"b = {result.bias}"


def conclusion(problem: Problem, result: Result) -> str:
    return sentences(
        f"After {plural(result.updates, 'update')} the perceptron {_ENDINGS[result.outcome]}, with {_model(result)}."
        if result.updates
        else f"The perceptron makes no mistake from the start, and keeps {_model(result)}.",
        in_scaled_units(problem.scale),
        result.prediction is not None and f"The query is in class {spoken(result.prediction)}.",
        bool(result.tied) and "The query lies on the boundary: a tie.",
    )


def _other_rule(problem: Problem) -> dict[str, str]:
    return {"rule": "sign" if problem.rule == "step" else "step"}


def conventions(problem: Problem, result: Result) -> Conventions:
    positive, negative = sides_of(problem.positive, problem.dataset.classes)
    yield "positive", f"The positive class is {spoken(positive)}, against {spoken(negative)}."
    said = (
        "Targets are 0 and 1, and a score of exactly 0 fires."
        if problem.rule == "step"
        else "Targets are −1 and +1, and a score of exactly 0 is always a mistake."
    )
    if result.converged and result.epochs * len(problem.dataset) <= 200:
        other = answer(perceptron(problem.but(**_other_rule(problem))))
        if (other.weights, other.bias) != (result.weights, result.bias):
            said += f" The {_other_rule(problem)['rule']} rule would end with {_model(other)}."
    yield "rule", said
    yield "order", f"The {rows_word()} are taken in the order of the table, and the weights change after each mistake."
    yield from scale_convention(problem.scale)


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    data = problem.dataset
    if 1 < len(data) <= steps.FEW:
        yield Ask(
            ("pass-1", "score", data.names[1]),
            f"In the first pass, what is the score of {data.called(1)}?",
            f"Use the weights as the first {rows_word(1)} left them.",
        )
    for place, column in enumerate(data.features[:2]):
        yield Ask(
            ("result", "weights", place),
            f"What is the final weight of {column}?",
            "Only mistakes change the weights.",
            before="pass",
        )
    yield Ask(("result", "bias"), "What is the final bias?", "Its input is always 1.", before="pass")
    yield Ask(
        ("result", "updates"), "How many updates are made in all?", "There is one for each mistake.", before="pass"
    )


def draft(random: Random) -> Draft:
    places = random.sample([[x, y] for x in range(-2, 4) for y in range(-2, 4)], 4)
    rows = [[*place, y] for place, y in zip(places, random.sample((0, 0, 1, 1), 4), strict=True)]
    return Draft(
        "Train a perceptron from w = (0, 0) and b = 0, with η = 1. It fires when w·x + b ≥ 0. Take the rows in order,"
        " adding η(y − ŷ)x to w and η(y − ŷ) to b, until a pass has no mistake.",
        {"data": {"columns": ["x1", "x2", "y"], "rows": rows}, "features": ["x1", "x2"]},
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "sign-flipped",
        "The correction went the wrong way. Add x when the score was too low, and subtract it when too high.",
        "visit-row",
        lambda problem: {"epochs": problem.epochs or 1},
        {corrected: lambda weight, rate, error, x: weight - rate * error * x},
    ),
    Mistake(
        "bias-not-updated",
        "The bias was left as it was. It learns too, with an input of 1.",
        "visit-row",
        lambda problem: {"fit_bias": False, "epochs": problem.epochs or 20} if problem.fit_bias else None,
    ),
    Mistake(
        "zero-score",
        "A score of exactly 0 was treated by the other rule. It fires under the step rule, and is always a mistake"
        " under the sign rule.",
        "visit-row",
        _other_rule,
    ),
    Mistake(
        "one-pass-only",
        "That is where the first pass ends. Go on until a whole pass has no mistake.",
        "pass",
        {"epochs": 1},
    ),
]

ALGORITHM = Algorithm(
    title="The perceptron",
    summary="Learns a straight boundary by nudging the weights after each mistake.",
    formula="w ← w + η(y − ŷ)x",
    terms={
        "score": "w·x + b. The unit's answer depends only on its sign.",
        "pass": "One visit to every row, also called an epoch.",
        "learning rate": "η: how much of a row is added at a mistake.",
        "linearly separable": "Some line, or plane, has each class wholly on its own side.",
    },
    references=[
        "Rosenblatt, The perceptron: a probabilistic model for information storage and organization in the brain,"
        " Psychological Review 65(6), 1958"
    ],
    examples={
        "four-points": {"data": table_of("x1, x2, y; 2, 1, 1; 1, 3, 0; 4, 2, 1; 0, 1, 0"), "query": [3, 1]},
        "and-gate": {"data": table_of("a, b, y; 0, 0, 0; 0, 1, 0; 1, 0, 0; 1, 1, 1"), "learning_rate": 0.5},
        "sign-rule": {"data": table_of("x1, x2, y; 2, 1, 1; 1, 3, -1; 4, 2, 1; 0, 1, -1"), "rule": "sign"},
        "xor-cycles": {"data": table_of("a, b, y; 0, 0, 0; 0, 1, 1; 1, 0, 1; 1, 1, 0")},
    },
    problem=Problem,
    result=Result,
    work=perceptron,
    steps=[ScaleFeatures, steps, ending],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks, MISTAKES, draft, lambda _, result: result.converged and result.epochs == 3 and 3 <= result.updates <= 5
    ),
    learner=Learner(Settings, fit),
)
