"""How many numbers a model has to learn."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from steptrace.algorithms.neural.parameter_count import bayes, network
from steptrace.errors import InputError
from steptrace.inputs.fields import Flag, between
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.words import plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Record

Units = Annotated[int, between(1, 1_000_000)]
Kind = Units | Literal["gaussian"]


class Shape(Problem):
    model: Literal["network", "naive-bayes"] = Field("network", description="Which kind of model to count.")
    layers: list[Units] | None = Field(
        None, min_length=2, max_length=200, description="The units in each layer, from the input on."
    )
    bias: Flag = Field(True, description="Whether each unit has a bias.")
    classes: Units | None = Field(None, description="For naive Bayes: how many classes. By default, 2.")
    features: Annotated[int, between(1, 100_000)] | None = Field(
        None, description="For naive Bayes: how many features."
    )
    values: Kind | Annotated[list[Kind], Field(min_length=1, max_length=200)] | None = Field(
        None,
        description=(
            "For naive Bayes: how many values each feature takes, or “gaussian” for a numeric one; or a list of these."
            " By default, 2."
        ),
    )

    def value_counts(self) -> list[bayes.Kind]:
        if not isinstance(self.values, list):
            if self.features is None:
                raise InputError("features is missing: how many features has the model?", "features")
            return [self.values or 2] * self.features
        if self.features not in (None, len(self.values)):
            raise InputError(f"values has length {len(self.values)}, but features is {self.features}", "values")
        return self.values


class Result(Record):
    total: int
    per_layer: list[int]
    free: int


def parameter_count(problem: Shape) -> Steps[Result]:
    for field in ("classes", "features", "values") if problem.model == "network" else ("layers",):
        if getattr(problem, field) is not None:
            other = "naive-bayes" if problem.model == "network" else "network"
            raise InputError(f"{field} has no meaning when model is {problem.model}: set model to {other}", field)
    if problem.model == "naive-bayes":
        counted = yield from bayes.count_naive_bayes(problem.classes or 2, problem.value_counts())
        return Result(counted.total, [], counted.free)
    if problem.layers is None:
        raise InputError("layers is missing: give the units in each layer, as in [10, 5, 1]", "layers")
    per_layer = yield from network.count_network(problem.layers, problem.bias)
    return Result(sum(per_layer), per_layer, sum(per_layer))


def conclusion(problem: Shape, result: Result) -> str:
    if problem.model == "network":
        return f"The network has {plural(result.total, 'parameter')}."
    return f"The model has {plural(result.free, 'free parameter')}."


def conventions(problem: Shape, result: Result) -> Conventions:
    if problem.layers is None:
        yield (
            "free",
            f"Probabilities that follow from the others are not counted. With them it would be {result.total}.",
        )
        if "gaussian" in problem.value_counts():
            yield "gaussian", "Each class has its own mean and its own variance for each Gaussian feature."
    elif problem.bias:
        yield (
            "bias",
            (
                "Every unit but the inputs has a bias. Without biases it would be"
                f" {result.total - sum(problem.layers[1:])}."
            ),
        )
    else:
        yield "bias", f"No unit has a bias. With biases it would be {result.total + sum(problem.layers[1:])}."


def asks(problem: Shape, result: Result) -> Iterator[Ask]:
    if problem.model == "network":
        yield Ask(
            ("layer-1", "parameters"),
            "How many parameters has the first layer after the input?",
            "Count what one unit needs.",
        )
        yield Ask("total", "How many parameters has the network?", "Count layer by layer, and mind the biases.")
    else:
        yield Ask(
            "free", "How many free parameters has the model?", "Probabilities that add up to one are not all free."
        )


def draft(random: Random) -> Draft:
    layers = [random.randint(3, 12), *random.sample(range(2, 9), random.randint(1, 2)), random.randint(1, 3)]
    shape = "-".join(map(str, layers))
    return Draft(
        f"How many parameters has a fully connected {shape} network, in which every unit but the inputs has a bias?",
        {"layers": layers},
    )


MISTAKES: list[Mistake[Shape]] = [
    Mistake(
        "biases-not-counted", "That counts the weights alone. Each unit has a bias too.", "count-layer", {"bias": False}
    ),
    Mistake("biases-counted", "That counts biases, but this network has none.", "count-layer", {"bias": True}),
    Mistake(
        "one-bias-per-layer",
        "That gives a layer one bias. Each unit has its own.",
        "count-layer",
        swaps={network.bias_count: lambda _, units: units / units},
    ),
    Mistake(
        "biases-on-inputs",
        "A bias belongs to the unit that receives, not the one that sends.",
        "count-layer",
        swaps={network.bias_count: lambda inputs, _: inputs},
    ),
    Mistake(
        "sizes-added",
        "The sizes were added. Every unit joins every input, so multiply.",
        "count-layer",
        swaps={network.weight_count: lambda inputs, units: inputs + units},
    ),
    Mistake(
        "all-counted-as-free",
        "That counts every probability, but the last in each set follows from the others.",
        "count-priors",
        swaps={bayes.free_of: lambda outcomes: outcomes},
    ),
]

ALGORITHM = Algorithm(
    title="Counting parameters",
    summary="Counts the weights and biases of a fully connected network, or the free probabilities of naive Bayes.",
    formula="parameters of a layer = inputs × units + units",
    terms={
        "parameter": "A number that training has to find.",
        "weight": "The parameter on one connection.",
        "bias": "The parameter that a unit adds to its weighted sum.",
        "free parameter": "One that does not follow from the others.",
    },
    references=["Goodfellow, Bengio and Courville, Deep Learning, MIT Press, 2016, chapter 6"],
    examples={
        "ten-five-one": {"layers": [10, 5, 1]},
        "no-biases": {"layers": [6, 4, 3, 2], "bias": False},
        "naive-bayes": {"model": "naive-bayes", "classes": 2, "features": 5, "values": 2},
    },
    problem=Shape,
    result=Result,
    work=parameter_count,
    steps=[network, bayes],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
