from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.optimisers import stepped
from steptrace.algorithms.neural._layers import Layer, indexed
from steptrace.algorithms.neural.backpropagation.backward import delta, weight_gradient, weights_back
from steptrace.algorithms.neural.backpropagation.loss import miss
from steptrace.algorithms.neural.backpropagation.problem import Parameters, Problem, Result
from steptrace.maths.calculation import text_of
from steptrace.maths.linear import Matrix
from steptrace.maths.number import ZERO, Number
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    last = len(problem.layers)
    yield Ask("loss", "What is the loss?", "Work the network forward first.")
    yield Ask(
        ("delta", last, 1),
        f"What is {indexed('δ', last, 0)} = ∂L/∂z for the first output?",
        "Chain the loss's slope with the activation's.",
    )
    for layer in dict.fromkeys((last, 1)):
        name = indexed("w", layer, 0, 0)
        yield Ask(("gradient", layer, 1, 1), f"What is ∂L/∂{name}?", "Find δ for the unit that this weight leads into.")
    if problem.learning_rate is not None:
        yield Ask(
            ("weight", 1, 1, 1),
            f"What is {indexed('w', 1, 0, 0)} after the first update?",
            "Move against the gradient.",
        )


def _already_updated(layer: Layer, gradients: Parameters, rate: Number | None) -> Matrix:
    rows = zip(layer.weights, gradients.weights, strict=True)
    return tuple(tuple(stepped(w, rate or ZERO, g) for w, g in zip(*pair, strict=True)) for pair in rows)


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "gradient-sign",
        "The sign is turned: the loss's slope is output minus target, not target minus output.",
        "find-deltas",
        swaps={miss: lambda a, y: y - a},
    ),
    Mistake(
        "slope-left-out",
        "The activation's slope is missing from δ.",
        "find-deltas",
        swaps={delta: lambda error, _: error},
    ),
    Mistake(
        "input-left-out",
        "That is δ alone. Multiply it by the value that the weight carries.",
        "find-gradients",
        swaps={weight_gradient: lambda delta, _: delta},
    ),
    Mistake(
        "updated-too-early",
        "The deltas went back through weights that were already updated. Use those of the forward pass.",
        "find-deltas",
        swaps={weights_back: _already_updated},
    ),
    Mistake(
        "stepped-uphill",
        "The gradient was added. To lower the loss, subtract it.",
        "update-weights",
        swaps={stepped: lambda x, rate, g: x + rate * g},
    ),
    Mistake(
        "factor-of-2",
        "That is out by a factor of 2: check whether the loss has a half in front.",
        "find-loss",
        lambda problem: (
            {"loss": "squared" if problem.loss == "half-squared" else "half-squared"}
            if "squared" in problem.loss
            else None
        ),
    ),
]


def draft(random: Random) -> Draft:
    x, weights = [random.randint(1, 3), random.randint(1, 3)], [random.choice((-1, -0.5, 0.5, 1, 2)) for _ in range(2)]
    out, y, rate = random.choice((-2, 2, 3)), random.choice((0, 2, 3)), random.choice((0.1, 0.5))
    statement = (
        f"A network with no biases has one sigmoid hidden unit with weights ({weights[0]}, {weights[1]}), and a linear"
        f" output with weight {out}. For x = {text_of(x)}, target y = {y} and L = (1/2)(output − y)², make one update"
        f" with learning rate {rate}."
    ).replace("-", "−")
    layers = [{"weights": [weights], "activation": "sigmoid"}, {"weights": [[out]], "activation": "linear"}]
    return Draft(statement, {"x": x, "y": [y], "layers": layers, "learning_rate": rate, "update_biases": False})


def suits(problem: Problem, result: Result) -> bool:
    return abs(result.gradients[0].weights[0][0].f) > 0.2 and result.loss_after < result.loss


PRACTICE = Practice(asks, MISTAKES, draft, suits)
