"""Forward, back, update, and again."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from steptrace.algorithms.common.descent import Move, Outcome, Slope, descend
from steptrace.algorithms.common.optimisers import Optimiser
from steptrace.algorithms.neural._forward import OVERFLOW, MoreLayers, Scene, forward_steps
from steptrace.algorithms.neural._layers import Layer, forward
from steptrace.algorithms.neural.backpropagation.backward import Blame, blame, output_errors
from steptrace.algorithms.neural.backpropagation.checks import CheckGradient, GradientsVanish, vanishing
from steptrace.algorithms.neural.backpropagation.gradients import Gradients, InputGradients
from steptrace.algorithms.neural.backpropagation.headings import AllBack, AllForward
from steptrace.algorithms.neural.backpropagation.loss import Loss
from steptrace.algorithms.neural.backpropagation.problem import Parameters, Problem, Result, Trained
from steptrace.algorithms.neural.backpropagation.steps import Deltas, FindLoss, Pass
from steptrace.algorithms.neural.backpropagation.updates import AnotherPass, LossAfter, Update
from steptrace.errors import InputError
from steptrace.maths.linear import Vector
from steptrace.trace.flow import Steps, answer, fold, section

_FLAT_LAYERS = 2
"""A deeper network's layers are substeps."""


def backpropagation(problem: Problem) -> Steps[Result]:
    problem.check()
    start, loss, scene = problem.network, Loss(problem.loss, problem.y or (), problem.l2), Scene.of(problem.network)

    def slope_at(point: Vector, number: int) -> Steps[Slope]:
        layers = _rebuilt(start, point, problem.update_biases)
        nested = number == 1 and len(layers) > _FLAT_LAYERS
        forwards = forward_steps(layers, problem.x, scene, number > 1)
        flows = yield from section(forwards, lambda flows: AllForward(flows, scene)) if nested else forwards
        state = Pass(layers, flows, loss, loss.value(layers, flows[-1]), scene, number > 1)
        yield FindLoss(state.value, state)
        backwards = fold(backward(state, problem), MoreLayers, first=8, last=2)
        if nested:
            backwards = section(backwards, lambda blames: AllBack(blames, state))
        # Working with an overflowed loss in it would say nothing.
        blames = (yield from backwards) if state.value.finite else answer(backwards)
        if number == 1:
            yield from look_over(blames, state)
        return Slope(
            state.value, _flat([each.gradients for each in blames], problem.update_biases), True, (state, blames)
        )

    def update(move: Move) -> Update:
        return Update(
            move, move.slope.detail[0], _rebuilt(start, move.after, problem.update_biases), problem.update_biases
        )

    point, layers = _flat(start, problem.update_biases), start
    outcome: Outcome = "stopped"
    if problem.learning_rate is None:
        first = yield from slope_at(point, 1)
        after = first.value
    else:
        run = yield from descend(
            point, slope_at, Optimiser(problem.learning_rate), problem.iterations, update, AnotherPass, True
        )
        first, layers, outcome = run.first.slope, _rebuilt(start, run.point, problem.update_biases), run.outcome
        flows = forward(layers, problem.x)
        after = loss.value(layers, flows[-1])
        yield LossAfter(after, flows[-1].outputs, run, Pass(layers, flows, loss, after, scene))
    state, blames = first.detail
    learnt = [
        Trained(new.weights, new.biases, old.activation, old.slope)
        for new, old in zip(layers, problem.layers, strict=True)
    ]
    return Result(
        state.flows[-1].outputs,
        first.value,
        [each.gradients for each in blames],
        blames[0].passed,
        learnt,
        after,
        outcome,
    )


def backward(state: Pass, problem: Problem) -> Steps[list[Blame]]:
    blames: list[Blame] = []
    errors, above = output_errors(state.loss, state.layers[-1], state.flows[-1]), None
    for layer in range(len(state.layers), 0, -1):
        found = blame(errors, state.loss, state.layers[layer - 1], state.flows[layer - 1], problem.learning_rate)
        yield Deltas(layer, found.deltas, found, above, state)
        yield Gradients(layer, found, state)
        errors, above = found.passed, found
        blames.insert(0, found)
    return blames


def look_over(blames: Sequence[Blame], state: Pass) -> Steps[None]:
    """What only the first pass does."""
    gradients = _flat([each.gradients for each in blames], True)
    if not all(x.finite for x in (state.value, *blames[0].passed, *gradients)):
        raise InputError(OVERFLOW, "layers")
    yield InputGradients(blames[0].passed, blames[0], state)
    if sizes := vanishing(blames):
        yield GradientsVanish(sizes, blames, state)
    yield CheckGradient(blames, state)


def _flat(layers: Sequence[Layer | Parameters], biases: bool) -> Vector:
    return tuple([x for layer in layers for row in (*layer.weights, layer.biases if biases else ()) for x in row])


def _rebuilt(like: Sequence[Layer], point: Vector, biases: bool) -> tuple[Layer, ...]:
    values, layers = iter(point), []
    for layer in like:
        weights = tuple([tuple(islice(values, len(row))) for row in layer.weights])
        layers.append(
            replace(layer, weights=weights, biases=tuple(islice(values, len(weights))) if biases else layer.biases)
        )
    return tuple(layers)
