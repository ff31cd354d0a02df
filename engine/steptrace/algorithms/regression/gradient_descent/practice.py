from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.optimisers import stepped, unbiased
from steptrace.algorithms.regression.gradient_descent.problem import Problem, Result
from steptrace.algorithms.regression.gradient_descent.squared_loss import shared_out
from steptrace.maths.formula import original
from steptrace.maths.number import ratio
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    names = list(result.point)[:3] if result.updates else []
    hint = (
        "Differentiate first, and then put the numbers in."
        if problem.function
        else "Start from each error ŷ − y, and mind the factors in the loss."
    )
    for name in names:
        yield Ask(("gradient", name), f"At the start, what is the slope for {name}?", hint)
    for name in names:
        yield Ask(("update", name), f"What is {name} after the first update?", "The slope points uphill.")
    if result.value is not None and result.value.finite:
        for name in names if result.updates > 1 else ():
            yield Ask(
                ("result", "point", name),
                f"What is {name} after the last update?",
                "Find the slope afresh at each new point.",
                before="iteration",
            )
        what = "function's value" if problem.function else "loss"
        yield Ask("final-value", f"What is the {what} at the end?", "Use the point after the last update.")


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "uphill",
        "That adds the gradient, which climbs. Subtract it.",
        "update",
        swaps={stepped: lambda x, rate, way: x + rate * way},
    ),
    Mistake(
        "rate-left-out",
        "That steps by the whole gradient. Multiply it by the learning rate first.",
        "update",
        swaps={stepped: lambda x, _, way: x - way},
    ),
    Mistake(
        "factor-of-2",
        "A factor of 2 is wrong. The derivative of e² is 2e, and only a half in the loss cancels it.",
        "batch-gradient",
        swaps={shared_out: lambda whole, times, over: original(shared_out)(whole, 3 - times, over)},
    ),
    Mistake(
        "not-averaged",
        "That is the sum over the rows. This loss is a mean, so its gradient is divided by n too.",
        "batch-gradient",
        swaps={shared_out: lambda whole, times, _: original(shared_out)(whole, times, 1)},
    ),
    Mistake(
        "error-backwards",
        "That uses y − ŷ without the minus sign that its derivative brings. Use ŷ − y.",
        "batch-gradient",
        swaps={shared_out: lambda whole, times, over: -original(shared_out)(whole, times, over)},
    ),
    Mistake(
        "no-bias-correction",
        "Adam's averages start from 0, so divide each by 1 − βᵗ before using it.",
        "update",
        swaps={unbiased: lambda average, *_: average},
    ),
    Mistake(
        "one-update-short",
        "That is the answer one update too early.",
        "iteration",
        lambda problem: {"iterations": problem.iterations - 1} if problem.iterations > 1 else None,
    ),
]


def draft(random: Random) -> Draft:
    if random.random() < 0.5:
        a, b, x, y = random.randint(2, 3), random.randint(2, 4), random.randint(1, 4), random.choice((-2, -1, 1, 2, 3))
        function = f"{a}x^2 {random.choice('+-')} xy + {b}y^2"
        return Draft(
            f"Minimise f = {function.replace('^2', '²').replace('-', '−')} by gradient descent from x = {x}, y ="
            f" {ratio(y)}. Make two updates with learning rate 0.1.",
            {"function": function, "start": {"x": x, "y": y}, "learning_rate": 0.1, "iterations": 2},
        )
    rows = [[x, x + random.randint(1, 4)] for x in sorted(random.sample(range(5), 4))]
    return Draft(
        "Fit ŷ = intercept + w × x by gradient descent on the mean squared error, Σ(ŷ − y)²/n. Start from intercept 0"
        " and weight 1 for x, and make one update with learning rate 0.05.",
        {"data": {"columns": ["x", "y"], "rows": rows}, "start": {"intercept": 0, "x": 1}, "learning_rate": 0.05},
    )


PRACTICE = Practice(asks, MISTAKES, draft, lambda _, result: all(result.point.values()))
