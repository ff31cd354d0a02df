"""Logistic regression, and softmax regression for three or more classes."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.classifiers.logistic_regression import ending, query, training
from steptrace.algorithms.classifiers.logistic_regression.model import Problem, Result, Settings, chance, miss
from steptrace.algorithms.classifiers.logistic_regression.work import fit, logistic_regression
from steptrace.algorithms.common.descent import MoreUpdates
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.hyperplane import linear_score
from steptrace.algorithms.common.scaling import ScaleFeatures, in_scaled_units, scale_convention
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import text_of
from steptrace.maths.functions import dot, sigmoid
from steptrace.maths.words import labels, listed, plural, rows_word, sentences, spoken
from steptrace.trace.algorithm import Algorithm, Learner
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Problem, result: Result) -> str:
    binary = len(result.classes) == 2
    trained = result.outcome is not None and binary and len(result.weights) < 7
    return sentences(
        trained and f"Training gives w = {text_of(result.weights)} and b = {result.bias}.",
        trained and in_scaled_units(problem.scale),
        not binary
        and f"Each of the {len(result.classes)} classes has a linear score, which softmax turns into a probability.",
        result.loss is not None and f"The loss is {result.loss}.",
        result.outcome == "diverged" and "It has risen: the learning rate is too large.",
        binary
        and result.probability is not None
        and f"The query has probability {result.probability} of being {spoken(result.classes[0])}.",
        result.prediction is not None
        and f"{'Its class is' if binary else 'The query is in class'} {spoken(result.prediction)}.",
        bool(result.tied) and f"The query is a tie between {labels(result.tied)}.",
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    if len(result.classes) == 2:
        yield (
            "positive",
            f"p is the probability of {spoken(result.classes[0])}, which is the answer above {problem.threshold}.",
        )
    else:
        yield (
            "classes",
            (
                f"Softmax has a row of weights for each class, in the order {listed(result.classes, 12)}. The likeliest"
                " wins, with no threshold."
            ),
        )
    if problem.data is not None:
        yield (
            "loss",
            sentences(
                f"The loss is the {problem.reduction} over the {rows_word()} of the log loss, in natural logarithms.",
                bool(problem.l2) and f"It includes λ‖w‖²/2 with λ = {problem.l2}, which leaves out the bias.",
            ),
        )
        yield (
            "training",
            (
                f"Gradient descent uses all the {rows_word()} for each update, with η = {problem.rate}, for at most"
                f" {plural(problem.updates, 'update')}."
                if problem.updates
                else "The weights are used as given. Set iterations to train them."
            ),
        )
        yield from scale_convention(problem.scale)


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    if result.outcome is not None:
        yield Ask(
            ("gradient", 1),
            "At the start, what is the gradient of the first weight?",
            f"Find each {rows_word(1)}'s error, and weigh it by that input.",
        )
        yield Ask(("new", 1), "What is the first weight after one update?", "Step against the gradient.")
    if result.probability is not None:
        if len(result.classes) == 2:
            yield Ask("z", "What is the query's log-odds z?", "It is a weighted sum. Do not forget the bias.")
            yield Ask(
                "probability",
                f"What is the probability that the query is {spoken(result.classes[0])}?",
                "Put z through the sigmoid.",
            )
        yield Ask(
            ("result", "prediction"),
            "Which class is the query in?",
            "Find its probability first.",
            result.classes,
            before="find-log-odds",
        )
    if result.outcome is None and result.loss is not None:
        yield Ask("loss", "What is the loss?", "Use the probability that each true class is given.")


def draft(random: Random) -> Draft:
    if random.random() < 0.5:
        w, b = [random.choice((-1, -0.5, 0.5, 0.8, 1.5)) for _ in range(2)], random.choice((-3, -2, -1, 1))
        x = [random.randint(1, 4), random.randint(1, 4)]
        shown = ", ".join(str(each).replace("-", "−") for each in w)
        return Draft(
            f"A logistic regression has w = ({shown}) and b = {text_of(b)}. Find the probability of class 1 at x ="
            f" {text_of(x)}, and the class at a threshold of 0.5.",
            {"weights": w, "bias": b, "query": x},
        )
    rows = [
        [x, y]
        for x, y in zip(
            sorted(random.sample(range(1, 9), 4)),
            random.choice(((0, 0, 1, 1), (0, 1, 1, 1), (0, 1, 0, 1))),
            strict=True,
        )
    ]
    x, rate = [random.randint(2, 6)], random.choice((0.2, 0.4, 1))
    return Draft(
        "Start a logistic regression at w = 0 and b = 0. Make one update of gradient descent on the mean log loss,"
        f" with η = {rate}. Then find the probability of y = 1 at x = {x[0]}, and the class at a threshold of 0.5.",
        {"data": {"columns": ["x", "y"], "rows": rows}, "learning_rate": rate, "iterations": 1, "query": x},
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "minus-left-out",
        "That is 1/(1 + exp(z)), the probability of the other class. The exponent is −z.",
        "apply-sigmoid",
        swaps={chance: lambda z: sigmoid(-z)},
    ),
    Mistake(
        "bias-left-out",
        "The log-odds was found without b.",
        "find-log-odds",
        swaps={linear_score: lambda w, x, _: dot(w, x)},
    ),
    Mistake(
        "gradient-sign",
        "The error was taken as y − p. The gradient has p − y, and the update subtracts it.",
        "find-gradient",
        swaps={miss: lambda p, y: -p + y},
    ),
    Mistake(
        "sum-for-mean",
        "The sum and the mean were mixed up. Check whether the loss divides by the number of rows.",
        "find-gradient",
        lambda problem: {"reduction": "sum" if problem.reduction == "mean" else "mean"} if problem.data else None,
    ),
]
_HOURS = table_of("hours, passed; 1, no; 2, no; 3, yes; 4, no; 5, yes; 6, yes")
_POINTS = table_of("x1, x2, y; 1, 2, 0; 2, 4, 0; 3, 1, 1; 4, 3, 1")
_THREE = table_of("x1, x2, class; 0, 0, A; 1, 0, A; 3, 0, B; 4, 1, B; 0, 3, C; 1, 4, C")

ALGORITHM = Algorithm(
    title="Logistic regression",
    summary="Turns a weighted sum into a probability with the sigmoid, and learns the weights by gradient descent.",
    formula="p = σ(w·x + b) = 1/(1 + exp(−(w·x + b)))",
    terms={
        "odds": "p/(1 − p).",
        "log-odds": "ln(p/(1 − p)), also called the logit. The model makes it w·x + b.",
        "log loss": "−ln of the probability given to the true class, also called cross-entropy.",
        "softmax": "The sigmoid for three or more classes: each gets exp(z) over the sum of them all.",
    },
    references=[
        "Cox, The regression analysis of binary sequences, Journal of the Royal Statistical Society B 20(2), 1958"
    ],
    examples={
        "one-prediction": {"weights": [0.8, -0.5], "bias": -1, "query": [4, 2]},
        "one-update": {"data": _POINTS, "learning_rate": 0.5, "iterations": 1, "query": [3, 2]},
        "training": {"data": _HOURS, "learning_rate": 0.5, "iterations": 200, "query": [4], "threshold": 0.7},
        "rate-too-large": {"data": _HOURS, "learning_rate": 5, "iterations": 6},
        "softmax": {"data": _THREE, "learning_rate": 0.5, "iterations": 20, "query": [2, 1]},
    },
    problem=Problem,
    result=Result,
    work=logistic_regression,
    steps=[ScaleFeatures, training, MoreUpdates, ending, query],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks,
        MISTAKES,
        draft,
        lambda _, result: result.prediction is not None and 0.05 < float(result.probability or 0) < 0.95,
    ),
    learner=Learner(Settings, fit),
)
