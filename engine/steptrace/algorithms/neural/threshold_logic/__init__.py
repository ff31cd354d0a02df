"""A truth table as threshold units: one where that is possible, and else a hidden layer."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from steptrace.algorithms.common.activations import Activation
from steptrace.algorithms.neural._layers import Layer, forward
from steptrace.algorithms.neural.parameter_count.network import bias_count
from steptrace.algorithms.neural.threshold_logic import network, one_unit
from steptrace.algorithms.neural.threshold_logic.hidden import Unit, design
from steptrace.algorithms.neural.threshold_logic.one_unit import bias_between
from steptrace.algorithms.neural.threshold_logic.scene import Scene
from steptrace.algorithms.neural.threshold_logic.truth import MOST_INPUTS, Bits, Clash, Truth, weighted
from steptrace.errors import InputError, quoted
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.calculation import text_of
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import HALF, Number, ratio
from steptrace.maths.words import listed
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, each, fold, section
from steptrace.trace.step import Record

_STEP = Activation("step")


def _output(value: Any) -> int:
    if value not in (0, 1, -1, "0", "1", "-1"):
        raise ValueError(f"it is {'null' if value is None else quoted(value)}, but an output is 0 or 1")
    return int(value)


class Gate(Problem):
    outputs: list[Annotated[int, BeforeValidator(_output, json_schema_input_type=Literal[0, 1, -1] | bool)]] = Field(
        min_length=2,
        max_length=2**MOST_INPUTS,
        description="The output, 0 or 1, for each row in binary order: (0, 0), (0, 1), (1, 0), (1, 1).",
    )

    @cached_property
    def truth(self) -> Truth:
        if (count := len(self.outputs)).bit_count() != 1:
            raise InputError(
                f"outputs has length {count}, but a truth table has 2, 4, 8, 16 or another power of 2 rows", "outputs"
            )
        if {0, -1} <= set(self.outputs):
            raise InputError("outputs holds both 0 and −1, but a unit has only one way to be off", "outputs")
        return Truth(tuple([int(output == 1) for output in self.outputs]))


class StepLayer(Record):
    """As `forward-pass` takes it."""

    weights: Matrix
    biases: Vector
    activation: Literal["step"] = "step"


class Result(Record):
    separable: bool
    layers: list[StepLayer]
    parameters: int


def _layer(weights: Sequence[Bits], biases: Sequence[Number]) -> Layer:
    return Layer(
        tuple([tuple(map(ratio, row)) for row in weights]), tuple([bias.as_decimal() for bias in biases]), _STEP
    )


def _layer_of(units: Sequence[Unit]) -> Layer:
    return _layer(
        [unit.weights for unit in units],
        [bias_between(ratio(unit.threshold - 1), ratio(unit.threshold)) for unit in units],
    )


def _opening(scene: Scene) -> Steps[None]:
    yield one_unit.ReadTable(scene.truth.inputs, scene)
    yield one_unit.Demands(scene)


def _single_unit(truth: Truth) -> Steps[Scene]:
    weights, nearest = truth.smallest_weights(), None
    if truth.constant:
        bias = truth.outputs[0] - HALF
    else:
        sums = [weighted(weights, row) for row in truth.rows]
        nearest = max(truth.giving(0), key=sums.__getitem__), min(truth.giving(1), key=sums.__getitem__)
        bias = bias_between(ratio(sums[nearest[0]]), ratio(sums[nearest[1]]))
    scene = Scene(truth, [_layer([weights], [bias])])
    yield from _opening(scene)
    yield one_unit.Signs(truth.signs, scene)
    yield one_unit.Weights(weights, scene)
    yield one_unit.Bias(scene.layers[0].biases[0], weights, nearest, scene)
    return scene


def _two_layers(truth: Truth, clash: Clash) -> Steps[Scene]:
    plan = design(truth)
    hidden, output = _layer_of(plan.hidden), _layer_of([plan.output])
    scene = Scene(truth, [hidden, output])
    yield from _opening(scene)
    yield one_unit.Contradiction(
        [truth.rows[n] for n in clash.ones], [truth.rows[n] for n in clash.zeros], clash, scene
    )
    units = [
        network.HiddenUnit(n + 1, unit.weights, hidden.biases[n], plan, scene) for n, unit in enumerate(plan.hidden)
    ]
    yield from section(fold(each(*units), network.MoreUnits, first=6), network.HiddenLayer(len(units), plan, scene))
    yield network.OutputUnit(plan.output.weights, output.biases[0], plan, scene)
    return scene


def threshold_logic(problem: Gate) -> Steps[Result]:
    truth = problem.truth
    clash = truth.clash()
    scene = yield from _two_layers(truth, clash) if clash else _single_unit(truth)
    flows = [forward(scene.layers, tuple(map(ratio, row))) for row in truth.rows]
    right = sum(flow[-1].outputs[0] == output for flow, output in zip(flows, truth.outputs, strict=True))
    yield network.Check(len(flows), right, flows, scene)
    sizes = [truth.inputs, *(len(layer.weights) for layer in scene.layers)]
    parameters = int(network.parameters_of(list(map(ratio, sizes))))
    yield network.Count(parameters, sizes, scene)
    return Result(clash is None, [StepLayer(layer.weights, layer.biases) for layer in scene.layers], parameters)


def conclusion(problem: Gate, result: Result) -> str:
    first = result.layers[0]
    if result.separable:
        return f"One unit computes it, with weights {text_of(first.weights[0])} and bias {first.biases[0]}."
    return (
        f"No single unit computes it. A network with {len(first.weights)} hidden units does, with {result.parameters}"
        " parameters."
    )


def conventions(problem: Gate, result: Result) -> Conventions:
    yield "rows", "Rows count up in binary from all 0s, with the last input changing fastest."
    if -1 in problem.outputs:
        yield "outputs", "An output of −1 is read as 0: the unit does not fire. The inputs are 0 and 1."
    yield (
        "step",
        (
            "A unit gives 1 where z ≥ 0. No row lands on exactly 0, so z > 0 would give the same. Many other weights"
            " work too."
        ),
    )
    if not result.separable:
        yield "layers", "The output unit sees only the hidden units, and not the inputs themselves."


def asks(problem: Gate, result: Result) -> Iterator[Ask]:
    yield Ask(
        ("result", "separable"),
        "Can one threshold unit compute this table?",
        "Write an inequality for each row, and see whether they can all hold.",
        before="signs" if result.separable else "contradiction",
    )
    # The later questions read alike whether or not one unit is enough, so that they do not answer the first.
    first = result.layers[0]
    if not problem.truth.constant:
        yield Ask(
            "bias" if result.separable else ("bias", 1),
            f"A unit must fire where w·x is {HALF - first.biases[0]} or more, and not where it is"
            f" {-HALF - first.biases[0]} or less. Which bias b puts w·x + b = 0 halfway between?",
            "Find the threshold, and then move it to the other side of the inequality.",
        )
    yield Ask(
        "parameters",
        f"Take one unit if that is enough, and otherwise {max(2, len(first.weights))} hidden units and an output unit."
        " How many parameters is that?",
        "Count what each unit needs.",
    )


def draft(random: Random) -> Draft:
    if random.random() < 0.5:
        weights, threshold = [random.choice((-2, -1, 1, 2)) for _ in range(3)], random.randint(-1, 2)
        outputs = [int(weighted(weights, row) >= threshold) for row in Truth((0,) * 8).rows]
    else:
        outputs = [random.randint(0, 1) for _ in range(random.choice((4, 8)))]
    truth = Truth(tuple(outputs))
    ones = listed([text_of(truth.rows[n]) for n in truth.giving(1)], 8)
    return Draft(
        f"A function of {truth.inputs} inputs, each 0 or 1, gives 1 on {ones}, and 0 on every other row. Build it from"
        " units that fire where w·x + b ≥ 0.",
        {"outputs": outputs},
    )


MISTAKES: list[Mistake[Gate]] = [
    Mistake(
        "threshold-for-bias",
        "That is the threshold. The bias is on the other side of the inequality, so its sign changes.",
        "bias",
        swaps={bias_between: lambda low, high: (low + high) / 2},
    ),
    Mistake(
        "biases-not-counted",
        "That counts the weights alone. Each unit has a bias too.",
        "count-parameters",
        swaps={bias_count: lambda _, units: 0 * units},
    ),
    Mistake(
        "one-bias-per-layer",
        "That gives a layer one bias. Each unit has its own.",
        "count-parameters",
        swaps={bias_count: lambda _, units: units / units},
    ),
]

ALGORITHM = Algorithm(
    title="Threshold logic",
    summary="Finds one unit that computes a truth table, or proves that none can and builds a hidden layer that does.",
    formula="y = 1 if w·x + b ≥ 0, else 0",
    terms={
        "threshold unit": "A unit that gives 1 when its weighted sum reaches a threshold, and else 0.",
        "linearly separable": "One straight boundary can part the 1s from the 0s.",
        "bias": "The threshold with its sign changed.",
        "hidden layer": "Units between the inputs and the output.",
    },
    references=[
        "Minsky and Papert, Perceptrons, MIT Press, 1969",
        "Muroga, Threshold Logic and Its Applications, Wiley, 1971",
    ],
    examples={
        "and": {"outputs": [0, 0, 0, 1]},
        "xor": {"outputs": [0, 1, 1, 0]},
        "unequal-weights": {"outputs": [0, 0, 1, 0, 1, 1, 1, 1]},
        "parity-of-three": {"outputs": [0, 1, 1, 0, 1, 0, 0, 1]},
        "two-pairs": {"outputs": [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1, 1]},
    },
    problem=Gate,
    result=Result,
    work=threshold_logic,
    steps=[one_unit, network],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks, MISTAKES, draft, lambda problem, result: all(problem.truth.signs) and len(result.layers[0].weights) <= 2
    ),
)
