"""What a table asks of one unit: weights that meet it, or the proof that none do."""

from collections.abc import Sequence
from itertools import permutations

from steptrace.algorithms.neural.threshold_logic.scene import SHOWN_ROWS, Scene, gate
from steptrace.algorithms.neural.threshold_logic.truth import Bits, Clash, weighted
from steptrace.maths.calculation import Calculation, calc, statement, text_of
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, dot
from steptrace.maths.names import Name, sub
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, combination, named, relation, terms, unknown
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks


@formula
def bias_between(low: V, high: V) -> V:
    return -((low + high) / 2)


def _score(scene: Scene, rows: Sequence[int]) -> Term:
    """The sum z of these rows together, in the unknown weights."""
    counts = [sum(column) for column in zip(*(scene.truth.rows[row] for row in rows), strict=True)]
    return combination(
        [*((count, unknown(f"w{sub(i)}")) for i, count in enumerate(counts, 1)), (len(rows), unknown("b"))]
    )


def _demand(scene: Scene, name: str, row: int) -> Calculation:
    output = scene.truth.outputs[row]
    return statement(
        (name, row + 1), f"{scene.row(row)} → {output}", relation(_score(scene, [row]), ">=" if output else "<", 0)
    )


def firing(scene: Scene, layer: int, unit: int) -> Term:
    """Where a unit of the network fires, as an inequality in its inputs."""
    weights, bias = scene.layers[layer].weights[unit], scene.layers[layer].biases[unit]
    inputs = [unknown(f"{'h' if layer else 'x'}{sub(i + 1)}") for i in range(len(weights))]
    return relation(combination([*zip(weights, inputs, strict=True), (bias, None)]), ">=", 0)


class ReadTable(Step):
    kind = "truth-table"
    inputs: int
    scene: Context[Scene]

    def title(self) -> str:
        return "Lay out the truth table"

    def text(self) -> str:
        truth, ones = self.scene.truth, len(self.scene.truth.giving(1))
        name, cut = gate(truth.outputs), ("point", "straight line", "plane", "hyperplane")[min(self.inputs, 4) - 1]
        return sentences(
            f"With {plural(self.inputs, 'input')} there are {len(truth.rows)} rows, and {ones or 'none'} of them"
            f" {agree(ones, 'gives', 'give')} 1{f': this is {name}' if name else ''}.",
            f"A threshold unit fires where z = w·x + b ≥ 0, which is one side of a {cut}. So it can compute the table"
            f" only if one {cut} parts the 1s from the 0s.",
        )

    def frames(self) -> Frames:
        picture = self.scene.table("truth", "The truth table", [], dict.fromkeys(self.scene.shown, ()))
        yield picture.frame(picture.description)
        yield from self.scene.corners()


class Demands(Step):
    kind = "inequalities"
    scene: Context[Scene]

    def title(self) -> str:
        return "Turn each row into an inequality"

    def text(self) -> str:
        count = len(self.scene.truth.rows)
        return sentences(
            "Put each row into z. An input of 1 leaves its weight, and an input of 0 leaves nothing. The sum must reach"
            " 0 where the output is 1, and stay below 0 elsewhere.",
            f"One set of weights has to meet {'both' if count == 2 else f'all {count}'} at once.",
            count > SHOWN_ROWS and f"The first {SHOWN_ROWS} are written.",
        )

    def working(self) -> Working:
        return [_demand(self.scene, "row", row) for row in self.scene.shown]

    def frames(self) -> Frames:
        return self.scene.corners()


class Contradiction(Step):
    kind = "contradiction"
    ones: list[Bits]
    zeros: list[Bits]
    clash: Context[Clash]
    scene: Context[Scene]

    def title(self) -> str:
        return "Find inequalities that contradict each other"

    def text(self) -> str:
        ones, zeros = (listed(map(self.scene.row, pair)) for pair in self.clash)
        return (
            f"Add the inequalities of {ones}, which must fire. Then add those of {zeros}, which must not. Both pairs"
            " hold the same inputs between them, so both sums have the same left side, and it cannot be at least 0 and"
            " below 0 at once. So no weights exist, however long training runs. Seen as points, the line between the"
            " two 1s crosses the line between the two 0s, and that crossing would have to lie on both sides of the"
            " boundary."
        )

    def working(self) -> Working:
        for pair, key, name, sign in (
            (self.clash.ones, "ones", "the 1s added", ">="),
            (self.clash.zeros, "zeros", "the 0s added", "<"),
        ):
            yield from [_demand(self.scene, "clash", row) for row in pair]
            yield statement(("added", key), Name("{}", name), relation(_score(self.scene, pair), sign, 0))

    def frames(self) -> Frames:
        scene, rows = self.scene, [*self.clash.ones, *self.clash.zeros]
        if scene.truth.inputs > 3:
            picture = scene.table("clash", "The four rows that clash", [], dict.fromkeys(rows, ()))
            yield picture.frame("Column by column, the first two rows add up to the same as the last two.")
        joins = [
            marks.line(f"join:{output}", *map(scene.at, pair), group=f"output {output}")
            for output, pair in zip((1, 0), self.clash, strict=True)
        ]
        yield from scene.corners(
            "The line between the two 1s and the line between the two 0s cross at their middles.", joins, rows
        )


class Signs(Step):
    kind = "signs"
    signs: Bits
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the sign of each weight"

    def text(self) -> str:
        def those(sign: int, one: str, many: str) -> str:
            names = [f"x{sub(i)}" for i, each in enumerate(self.signs, 1) if each == sign]
            return f"Switching on {listed(names, 8, 'or')} {agree(len(names), one, many)}." * bool(names)

        return sentences(
            "Compare two rows that differ in one input: their sums differ by just that input's weight.",
            those(
                1,
                "can turn the output on and never off, so its weight is positive",
                "can turn the output on and never off, so their weights are positive",
            ),
            those(
                -1,
                "can turn the output off and never on, so its weight is negative",
                "can turn the output off and never on, so their weights are negative",
            ),
            those(
                0,
                "never changes the output, so its weight can be 0",
                "never changes the output, so their weights can be 0",
            ),
        )

    def working(self) -> Working:
        scene = self.scene
        for i, sign in enumerate(self.signs):
            if pair := scene.truth.switch(i):
                because = ", ".join(f"{scene.row(row)} → {scene.truth.outputs[row]}" for row in pair)
                yield statement(
                    ("sign", i + 1), because, relation(unknown(f"w{sub(i + 1)}"), ">" if sign > 0 else "<", 0)
                )

    def frames(self) -> Frames:
        rows = {row for i in range(len(self.signs)) for row in self.scene.truth.switch(i) or ()}
        return self.scene.corners("The rows that are compared are marked.", current=sorted(rows))


class Weights(Step):
    kind = "weights"
    weights: Bits
    scene: Context[Scene]

    def title(self) -> str:
        return "Choose small whole weights"

    def text(self) -> str:
        if self.scene.truth.constant:
            return "No input matters, so every weight is 0 and every row has the sum 0. The bias alone will decide."
        return sentences(
            "The weights must give every row that fires a larger w·x than any row that does not.",
            self._why_unequal()
            or "Here no input that matters needs more say than another, so weights of size 1 will do.",
            f"With w = {text_of(self.weights)}, sorting the rows by w·x puts all the 0s before all the 1s.",
        )

    def _why_unequal(self) -> str:
        """Two rows that trade one input's help for another's, and differ in output."""
        scene, truth, w = self.scene, self.scene.truth, self.weights
        pairs = [(i, j) for i, j in permutations(range(len(w)), 2) if abs(w[i]) > abs(w[j]) > 0]
        for i, j in pairs:
            for row in truth.giving(1):
                other = row ^ truth.bit(i) ^ truth.bit(j)
                if truth.rows[row][i] == (w[i] > 0) and truth.rows[row][j] != (w[j] > 0) and not truth.outputs[other]:
                    return (
                        f"They cannot all be the same size: {scene.row(row)} fires and {scene.row(other)} does not, so"
                        f" x{sub(i + 1)} counts for more than x{sub(j + 1)}. Raise the sizes only as far as the"
                        " inequalities demand."
                    )
        return ""

    def working(self) -> Working:
        yield calc("weights", "w", self.weights)

    def frames(self) -> Frames:
        truth = self.scene.truth
        sums = [weighted(self.weights, row) for row in truth.rows]
        order = sorted(range(len(sums)), key=sums.__getitem__)
        start = max(0, min(len(truth.giving(0)) - SHOWN_ROWS // 2, len(sums) - SHOWN_ROWS))
        picture = self.scene.table(
            "sums",
            "The rows in order of w·x",
            ["w·x"],
            {n: [text_of(sums[n])] for n in order[start : start + SHOWN_ROWS]},
        )
        yield picture.frame("In order of their sums, the rows that give 0 all come first.")


class Bias(Step):
    kind = "bias"
    bias: Number
    weights: Context[Bits]
    nearest: Context[tuple[int, int] | None]
    """The row that gives 0 with the highest sum, and the row that gives 1 with the lowest."""
    scene: Context[Scene]

    def title(self) -> str:
        return "Put the threshold in the gap"

    def text(self) -> str:
        if self.nearest is None:
            return (
                f"The unit must {'always' if self.bias > 0 else 'never'} fire, so any bias"
                f" {'above' if self.bias > 0 else 'below'} 0 will do. Take {self.bias}."
            )
        low, high = (text_of(weighted(self.weights, self.scene.truth.rows[row])) for row in self.nearest)
        return (
            f"The highest sum that must not fire is {low}, at {self.scene.row(self.nearest[0])}, and the lowest that"
            f" must is {high}, at {self.scene.row(self.nearest[1])}. Any threshold above {low} and up to {high} works,"
            " and halfway leaves no row on the boundary. The bias is the threshold with its sign changed."
        )

    def working(self) -> Working:
        if self.nearest is None:
            yield calc("bias", "b", self.bias)
            return
        ends = []
        for key, name, row in zip(
            ("highest-off", "lowest-on"), ("highest off", "lowest on"), self.nearest, strict=True
        ):
            line = calc(key, name, dot(terms(self.weights), terms(self.scene.truth.rows[row])))
            ends.append(named(name, line.value, key))
            yield line
        yield calc("bias", "b", bias_between(*ends), self.bias)
        yield statement("unit", "fires where", firing(self.scene, 0, 0))

    def frames(self) -> Frames:
        if self.nearest:
            yield from self.scene.lines([0], "The boundary z = 0 has the 1s on one side and the 0s on the other.")
        yield self.scene.network(1)
