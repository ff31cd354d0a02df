"""The hidden layer, the check of every row, and the count."""

from collections.abc import Sequence
from itertools import pairwise

from steptrace.algorithms.common.hyperplane import linear_score
from steptrace.algorithms.neural._layers import Flow
from steptrace.algorithms.neural.parameter_count.network import bias_count, weight_count
from steptrace.algorithms.neural.threshold_logic.hidden import Design
from steptrace.algorithms.neural.threshold_logic.one_unit import bias_between, firing
from steptrace.algorithms.neural.threshold_logic.scene import CLASSES, Scene, gate
from steptrace.algorithms.neural.threshold_logic.truth import Bits
from steptrace.maths.calculation import calc, statement, text_of
from steptrace.maths.functions import V, total
from steptrace.maths.names import sub
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import term, terms
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_WORKED_ROWS = 8
_SHOWN_UNITS = 4
_WRITTEN_UNITS = 12
_PLANS = {
    "all": (
        "Let each hidden unit fire on all the 1s and shut out some of the 0s, until every 0 is shut out by one of them."
    ),
    "any": (
        "Let each hidden unit fire on some of the 1s and on none of the 0s, until every 1 has a unit that fires on it."
    ),
    "count": (
        "This output depends only on how many of the inputs that matter are on. So give a hidden unit to each count at"
        " which the output changes."
    ),
}
_OUTPUTS = {
    "all": (
        "The rows that give 1 are just those on which every hidden unit fires. So the output unit is an AND: weights of"
        " 1, and a threshold that only all of them together reach."
    ),
    "any": (
        "The rows that give 1 are just those on which some hidden unit fires. So the output unit is an OR: weights of"
        " 1, and a threshold that any one of them reaches."
    ),
    "count": (
        "As the count rises, the hidden units come on one after another. Weights of alternating sign make each undo the"
        " one before, so the output flips at each."
    ),
}


def parameters_of(sizes: Sequence[V]) -> V:
    return total([count(*pair) for pair in pairwise(sizes) for count in (weight_count, bias_count)])


class HiddenLayer(Step):
    kind = "hidden-layer"
    units: int
    design: Context[Design]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Add a hidden layer of {self.units} units"

    def text(self) -> str:
        return sentences(
            "One boundary is not enough, but each hidden unit draws its own.",
            _PLANS[self.design.plan],
            (
                "Two are enough here, and one would be no better than the single unit."
                if self.units == 2
                else f"That takes {self.units} here, though another design might need fewer."
            ),
        )

    def frames(self) -> Frames:
        yield from self.scene.lines(
            range(self.units), "Two lines, one for each hidden unit, fence the 1s off from the 0s."
        )
        yield self.scene.network(1)


class HiddenUnit(Step):
    kind = "hidden-unit"
    unit: int
    weights: Bits
    bias: Number
    design: Context[Design]
    scene: Context[Scene]

    @property
    def _fired(self) -> Bits:
        return tuple([int(self.design.hidden[self.unit - 1].fires(row)) for row in self.scene.truth.rows])

    @property
    def _threshold(self) -> Number:
        return ratio(self.design.hidden[self.unit - 1].threshold)

    def title(self) -> str:
        name = gate(self._fired)
        return f"Build hidden unit h{sub(self.unit)}" + (f" as {name}" if name else "")

    def text(self) -> str:
        plan = self.design.plan
        rows = listed([self.scene.row(n) for n, fired in enumerate(self._fired) if fired == (plan != "all")], 4)
        if plan == "count":
            does = f"fires once the count reaches {self._threshold}"
        else:
            does = f"fires on every row but {rows}" if plan == "all" else f"fires only on {rows}"
        return sentences(
            f"With weights {text_of(self.weights)} and bias {self.bias}, it {does}.",
            self.unit == 1
            and f"The bias puts the boundary halfway between w·x = {self._threshold - 1}, which must not fire,"
            f" and {self._threshold}, which must.",
        )

    def working(self) -> Working:
        low, high = term(self._threshold - 1), term(self._threshold)
        yield calc(("bias", self.unit), f"b{sub(self.unit)}", bias_between(low, high), self.bias)
        yield statement(("hidden", self.unit), f"h{sub(self.unit)} fires where", firing(self.scene, 0, self.unit - 1))

    def frames(self) -> Frames:
        if self.scene.truth.inputs == 2:
            return self.scene.lines(
                [self.unit - 1], f"The line of h{sub(self.unit)} cuts one corner off from the other three."
            )
        return self.scene.corners(
            f"The rows on which h{sub(self.unit)} fires are marked.",
            current=[n for n, fired in enumerate(self._fired) if fired],
        )


class MoreUnits(Step):
    kind = "more-units"
    skipped: Context[Skipped]

    def title(self) -> str:
        return f"Build hidden units {self.skipped.first.unit} to {self.skipped.last.unit}"

    def text(self) -> str:
        return f"These {self.skipped.size} units are found in the same way, and the result holds their weights."


class OutputUnit(Step):
    kind = "output-unit"
    weights: Bits
    bias: Number
    design: Context[Design]
    scene: Context[Scene]

    def title(self) -> str:
        return "Join them in the output unit"

    def text(self) -> str:
        return (
            f"{_OUTPUTS[self.design.plan]} The hidden layer has moved the rows to new places, where one boundary does"
            " part them."
        )

    def working(self) -> Working:
        yield statement("unit", "y fires where", firing(self.scene, 1, 0))

    def frames(self) -> Frames:
        scene, truth = self.scene, self.scene.truth
        if len(self.weights) == 2:
            places: dict[Bits, list[int]] = {}
            for n, row in enumerate(truth.rows):
                places.setdefault(tuple([int(unit.fires(row)) for unit in self.design.hidden]), []).append(n)
            x, y = zip(*places, strict=True)
            drawn: list[marks.Mark] = [
                marks.boundary("boundary", self.weights, self.bias, "y"),
                marks.points(
                    "moved",
                    [f"row:{rows[0]}" for rows in places.values()],
                    x,
                    y,
                    [CLASSES[truth.outputs[rows[0]]] for rows in places.values()],
                ),
                *(
                    marks.label(
                        f"label:{rows[0]}",
                        at,
                        listed(map(scene.row, rows)) if len(rows) * truth.inputs <= 4 else plural(len(rows), "row"),
                    )
                    for at, rows in places.items()
                ),
            ]
            said = "Placed by their values of h₁ and h₂, the 1s and the 0s lie on opposite sides of one line."
            axes = Axis("h₁", -0.6, 1.6, whole=True), Axis("h₂", -0.6, 1.6, whole=True)
            yield Plot(
                "hidden", "The rows as the output unit sees them", said, *axes, drawn, CLASSES, equal=True
            ).frame(said)
        yield scene.network(2)


class Check(Step):
    kind = "check"
    rows: int
    right: int
    flows: Context[Sequence[Sequence[Flow]]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Check every row"

    def text(self) -> str:
        hidden = len(self.scene.layers) > 1
        return sentences(
            (
                "Run each row through the hidden units, and their 0s and 1s through the output unit."
                if hidden
                else "Run each row through the unit."
            ),
            f"It fires where z ≥ 0, and that matches the table on {self._score}.",
            self.rows > _WORKED_ROWS and self._written and f"The first {_WORKED_ROWS} rows are written out.",
        )

    @property
    def _score(self) -> str:
        return "every row" if self.right == self.rows else f"{self.right} of the {self.rows} rows"

    @property
    def _written(self) -> bool:
        return len(self.scene.layers[-1].weights[0]) <= _WRITTEN_UNITS

    def working(self) -> Working:
        layers = self.scene.layers
        for n, flows in enumerate(self.flows[: _WORKED_ROWS * self._written]):
            if len(layers) > 1 and self.rows <= 4:
                for unit, (weights, bias) in enumerate(zip(layers[0].weights, layers[0].biases, strict=True)):
                    working = linear_score(terms(weights), terms(flows[0].inputs), term(bias))
                    yield calc(
                        ("sum", n + 1, unit + 1),
                        f"sum of h{sub(unit + 1)} at {self.scene.row(n)}",
                        working,
                        flows[0].sums[unit],
                    )
            working = linear_score(terms(layers[-1].weights[0]), terms(flows[-1].inputs), term(layers[-1].biases[0]))
            yield calc(("z", n + 1), f"z{self.scene.row(n)}", working, flows[-1].sums[0])

    def frames(self) -> Frames:
        scene = self.scene
        units = min(len(scene.layers[0].weights), _SHOWN_UNITS) if len(scene.layers) > 1 else 0
        cells: dict[int, Sequence[object]] = {
            n: [*self.flows[n][0].outputs[:units], *self.flows[n][-1].sums, *self.flows[n][-1].outputs]
            for n in scene.shown
        }
        picture = scene.table(
            "check", "What the network gives", [*(f"h{sub(unit + 1)}" for unit in range(units)), "z", "y"], cells
        )
        yield picture.frame(f"The output y is the one that is wanted on {self._score}.")


class Count(Step):
    kind = "count-parameters"
    parameters: int
    sizes: Context[Sequence[int]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Count the parameters"

    def text(self) -> str:
        if len(self.sizes) == 2:
            return f"The one unit has a weight for each input, and a bias: {self.parameters} numbers in all."
        return (
            f"Each of the {self.sizes[1]} hidden units has {self.sizes[0]} weights and a bias, and the output unit has"
            f" {self.sizes[1]} weights and a bias. That is {self.parameters} numbers, where a single unit would have"
            f" had {self.sizes[0] + 1}."
        )

    def working(self) -> Working:
        yield calc("parameters", "parameters", parameters_of(terms(self.sizes)), self.parameters)

    def frames(self) -> Frames:
        yield self.scene.network(len(self.sizes) - 1)
