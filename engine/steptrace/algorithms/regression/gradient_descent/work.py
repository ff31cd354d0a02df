import math

from steptrace.algorithms.common.descent import Move, descend
from steptrace.algorithms.common.optimisers import Optimiser
from steptrace.algorithms.regression._problem import Shape
from steptrace.algorithms.regression._scoring import set_up
from steptrace.algorithms.regression.gradient_descent.ending import Finish
from steptrace.algorithms.regression.gradient_descent.function import Differentiate, Function
from steptrace.algorithms.regression.gradient_descent.landscape import Landscape
from steptrace.algorithms.regression.gradient_descent.problem import Problem, Result
from steptrace.algorithms.regression.gradient_descent.squared_loss import DefineLoss, SquaredLoss
from steptrace.algorithms.regression.gradient_descent.steps import HUGE, Iteration, Update
from steptrace.algorithms.regression.gradient_descent.surface import Surface, is_usable
from steptrace.errors import InputError
from steptrace.maths.linear import Vector
from steptrace.trace.flow import Steps

_MOST_OPERATIONS = 3_000_000
_ONLY_WITH_DATA = ("loss", "batch_size", "fit_intercept", "scale", "target", "features", "id")


def gradient_descent(problem: Problem) -> Steps[Result]:
    surface = yield from _surface(problem)
    most = int(_MOST_OPERATIONS / (surface.effort + len(surface.keys) * (4 if problem.optimiser == "plain" else 20)))
    if problem.iterations > most:
        raise InputError(
            f"iterations is {problem.iterations:,}, past the limit of {most:,} for a problem of this size", "iterations"
        )
    landscape = Landscape(surface, [surface.start])

    def update(move: Move) -> Update:
        if is_usable(move.slope):
            landscape.path.append(move.after)
        return Update(landscape.path[-1], move, landscape)

    optimiser = Optimiser(problem.learning_rate, problem)
    descent = yield from descend(
        surface.start,
        surface.slope,
        optimiser,
        problem.iterations,
        update,
        lambda move: Iteration(move, landscape),
        True,
    )
    point, updates = landscape.path[-1], len(landscape.path) - 1
    first, last = surface.value(surface.start), surface.value(point)
    value = None if math.isnan(last.f) else last
    ran_off = (
        value is None or not value.finite or (not descent.last.slope.whole and updates > 2 and value > 100 * first > 0)
    )
    outcome = "diverged" if ran_off else descent.ending_at(last)
    if outcome == "diverged" and value is not None and _will_recover(problem, surface, point):
        outcome = "stopped"
    landed = problem.optimiser == "plain" and descent.last.slope.whole and outcome == "stopped"
    if landed and not surface.steepness(point).any():
        outcome = "converged"
    yield Finish(outcome, updates, value, first, point, descent, landscape)
    return Result(dict(zip(surface.keys, point, strict=True)), value, outcome, updates)


def _will_recover(problem: Problem, surface: Surface, point: Vector) -> bool:
    """In a quadratic bowl, a decaying rate comes under the limit for plain descent, however high it has climbed."""
    if problem.optimiser != "plain" or not problem.decay or not all(abs(x.f) < HUGE for x in point):
        return False
    bends, constant = surface.bends(point)
    return constant and bends[0] >= -1e-12 * bends[-1]


def _surface(problem: Problem) -> Steps[Surface]:
    if (problem.function is None) == (problem.data is None):
        raise InputError("give either a function to minimise or data to fit, and not both", "function")
    if problem.function is None:
        shape = Shape(degree=1, interactions=False, fit_intercept=problem.fit_intercept, scale=problem.scale)
        loss = SquaredLoss(problem, (yield from set_up(shape, problem.dataset)))
        yield DefineLoss(loss)
        return loss
    for name in problem.changed(_ONLY_WITH_DATA):
        raise InputError(f"{name} is for fitting data, and means nothing beside a function", name)
    function = Function(problem.function, problem.start)
    yield Differentiate(function)
    return function
