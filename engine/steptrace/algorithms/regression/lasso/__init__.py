"""The lasso and the elastic net."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import ScaleFeatures
from steptrace.algorithms.regression import _score_steps
from steptrace.algorithms.regression._lessons import (
    FOUR_POINTS,
    REVISION,
    conclusion,
    model_asks,
    not_centred,
    shared_conventions,
)
from steptrace.algorithms.regression._problem import Fit
from steptrace.algorithms.regression._shrinkage import Shrinkage
from steptrace.algorithms.regression.lasso import settle, steps
from steptrace.algorithms.regression.lasso.problem import Problem, Settings
from steptrace.algorithms.regression.lasso.work import fit, lasso
from steptrace.inputs.problem import Conventions
from steptrace.maths.names import symbol
from steptrace.maths.number import ZERO, Number
from steptrace.trace.algorithm import Algorithm, Learner
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conventions(problem: Problem, result: Fit) -> Conventions:
    size, name = len(problem.dataset), symbol("lambda", "λ")
    first, second = problem.lambdas(size)
    alpha = (first / 2 + second) / size
    same = f"alpha {alpha:=}" + (f" and l1_ratio {first / 2 / size / alpha:=}" if second else "")
    objective = f"the summed error + {name}Σ|β|" + f" + {symbol('lambda2', 'λ₂')}Σβ²" * bool(second)
    yield (
        "lambda",
        (
            f"The objective is {objective}, with {name} = {first}. In scikit-learn that is {same}. If your book has"
            f" ½SSE, double its {name} to give it here."
        ),
    )
    if problem.fit_intercept:
        yield "intercept", "The intercept is not penalised."
    yield from shared_conventions(problem, result)


def asks(problem: Problem, result: Fit) -> Iterator[Ask]:
    if problem.coefficients is None:
        yield Ask(
            "threshold",
            "How strong must a pull be for its coefficient to leave 0?",
            "Compare the slopes of SSE and of the penalty at β = 0.",
        )
    yield from model_asks(
        problem, result.coefficients, result.prediction, "Compare the column's pull with the threshold before dividing."
    )


def _rescaled(problem: Problem, factor: Number | int) -> dict[str, Number | None]:
    first, second = problem.lambdas(len(problem.dataset))
    return {"penalty": first * factor, "lambda2": second, "alpha": None, "l1_ratio": None}


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "threshold-not-halved",
        "That takes λ as the threshold. The derivative of SSE has a factor of 2, so it is λ/2.",
        "threshold",
        lambda problem: _rescaled(problem, 2),
    ),
    Mistake(
        "penalty-left-out",
        "Nothing was taken off the pull. Move it towards 0 by the threshold before dividing.",
        "soft-threshold",
        lambda problem: _rescaled(problem, ZERO),
    ),
    Mistake(
        "lambda-as-alpha",
        "That treats λ as scikit-learn's alpha, which goes with SSE/(2n). Here it is added to SSE itself.",
        "threshold",
        lambda problem: _rescaled(problem, 2 * len(problem.dataset)),
    ),
    not_centred("sum-products"),
]


def draft(random: Random) -> Draft:
    """Two features that are uncorrelated, so that one pass is exact."""
    rows = [[a, b, random.randint(1, 12)] for a in (0, 2) for b in (1, 3)]
    penalty = random.choice((4, 6, 8))
    return Draft(
        f"Fit ŷ = β₀ + β₁x1 + β₂x2 by the lasso: minimise SSE + λ(|β₁| + |β₂|) with λ = {penalty}. The two features are"
        " uncorrelated, so each coefficient can be found on its own.",
        {"data": {"columns": ["x1", "x2", "y"], "rows": rows}, "lambda": penalty},
    )


ALGORITHM = Algorithm(
    title="Lasso",
    summary="Fits a linear model while charging for the sizes of its coefficients, which sets weak ones to exactly 0.",
    formula="minimise SSE + λΣ|β| + λ₂Σβ²; βⱼ = sign(ρⱼ) max(0, |ρⱼ| − λ/2)/(Sⱼⱼ + λ₂)",
    terms={
        "pull": "The sum of a column's products with what the other columns leave unexplained.",
        "soft thresholding": "Moving a number a fixed distance towards 0, and stopping there.",
        "coordinate descent": "Minimising over one coefficient at a time, round and round.",
        "elastic net": "The lasso with ridge's penalty added.",
    },
    references=[
        "Tibshirani, Regression shrinkage and selection via the lasso, J. Royal Statistical Society B 58(1), 1996",
        (
            "Zou and Hastie, Regularization and variable selection via the elastic net, J. Royal Statistical Society B"
            " 67(2), 2005"
        ),
    ],
    examples={
        "one-drops-out": {
            "data": table_of("sun, wind, sales; 1, 2, 3; 2, 1, 5; 3, 4, 8; 4, 3, 8; 5, 5, 11"),
            "lambda": 26,
        },
        "one-feature": {"data": FOUR_POINTS, "lambda": 4},
        "all-zero": {"data": FOUR_POINTS, "lambda": 14},
        "elastic-net": {"data": REVISION, "alpha": 2, "l1_ratio": 0.5},
    },
    problem=Problem,
    result=Fit,
    work=lasso,
    steps=[ScaleFeatures, steps, settle, Shrinkage, _score_steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: sum(map(bool, result.coefficients)) == 1),
    learner=Learner(Settings, fit, lambda _: True),
)
