"""A truth table as a table, as the corners of a square or a cube, and as a network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.neural import _forward
from steptrace.algorithms.neural._layers import Layer
from steptrace.algorithms.neural._network import network, unit_ids
from steptrace.algorithms.neural.threshold_logic.truth import Bits, Truth
from steptrace.maths.names import sub
from steptrace.maths.number import Number
from steptrace.trace.step import Frames
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.diagram import Diagram
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.picture import Frame, Json
from steptrace.trace.views.plot import Plot

SHOWN_ROWS = 16
CLASSES = ("output 0", "output 1")
_GATES = {
    (1, 0): "NOT",
    (0, 0, 0, 1): "AND",
    (0, 1, 1, 1): "OR",
    (1, 1, 1, 0): "NAND",
    (1, 0, 0, 0): "NOR",
    (0, 1, 1, 0): "XOR",
    (1, 0, 0, 1): "XNOR",
    (0, 0, 1, 0): "x₁ AND NOT x₂",
    (0, 1, 0, 0): "x₂ AND NOT x₁",
    (1, 0, 1, 1): "x₁ OR NOT x₂",
    (1, 1, 0, 1): "x₂ OR NOT x₁",
    (0, 0, 0, 1, 0, 1, 1, 1): "the majority of three",
    (0, 1, 1, 0, 1, 0, 0, 1): "the parity of three inputs",
}


def gate(outputs: Bits) -> str | None:
    return _GATES.get(outputs)


@dataclass(frozen=True, eq=False)
class Scene:
    truth: Truth
    layers: Sequence[Layer]

    def row(self, index: int) -> str:
        return f"({', '.join(map(str, self.truth.rows[index]))})"

    def table(self, name: str, title: str, more: Sequence[str], cells: dict[int, Sequence[object]]) -> table.Table:
        """Some rows, with more columns between the inputs and the output."""
        truth = self.truth
        lines = [
            table.row(f"row:{n}", [*truth.rows[n], *extra, truth.outputs[n]], group=CLASSES[truth.outputs[n]])
            for n, extra in cells.items()
        ]
        columns = [*(f"x{sub(i + 1)}" for i in range(truth.inputs)), *more, "wanted" if more else "output"]
        note = f"{len(lines)} of the {len(truth.rows)} rows." * (len(lines) < len(truth.rows))
        return table.Table(
            name, title, f"{title}, with a row for each setting of the inputs.", columns, lines, CLASSES, note=note
        )

    @property
    def shown(self) -> range:
        return range(min(len(self.truth.rows), SHOWN_ROWS))

    def at(self, index: int) -> tuple[float, float]:
        """The third input runs into the page."""
        x, y, z = (*self.truth.rows[index], 0, 0)[:3]
        return x + 0.45 * z, y + 0.3 * z

    @cached_property
    def _corners(self) -> Plot:
        truth, rows = self.truth, range(len(self.truth.rows))
        bits = list(map(truth.bit, range(truth.inputs)))
        drawn: list[Mark] = [
            marks.line(f"edge:{n}:{bit}", self.at(n), self.at(n | bit), role="muted")
            for n in rows
            for bit in bits
            if not n & bit and truth.inputs > 2
        ]
        x, y = zip(*map(self.at, rows), strict=True)
        drawn.append(
            marks.points("corners", [f"row:{n}" for n in rows], x, y, [CLASSES[output] for output in truth.outputs])
        )
        drawn += [marks.label(f"label:{n}", self.at(n), self.row(n)) for n in rows]
        if truth.inputs == 3:
            axes = Axis("x₁, with x₃ into the page", -0.4, 1.85, names=[]), Axis("x₂", -0.25, 1.55, names=[])
        else:
            upright = Axis("x₂", -0.6, 1.6, whole=True) if truth.inputs == 2 else Axis("", -0.6, 0.6, names=[])
            axes = Axis("x₁", -0.6, 1.6, whole=True), upright
        shape = ("ends of a line", "corners of a square", "corners of a cube, with x₃ running into the page")[
            truth.inputs - 1
        ]
        return Plot(
            "corners",
            "The rows as points",
            f"The rows as the {shape}, marked by their outputs.",
            *axes,
            drawn,
            CLASSES,
            equal=True,
        )

    def corners(self, said: str = "", add: Sequence[Mark] = (), current: Sequence[int] = ()) -> Frames:
        if self.truth.inputs <= 3:
            yield self._corners.frame(said or self._corners.description, add=add, current=[f"row:{n}" for n in current])

    def lines(self, units: Sequence[int], said: str) -> Frames:
        """The boundaries of these units of the first layer, where the inputs lie in a plane."""
        if self.truth.inputs <= 2:
            layer, hidden = self.layers[0], len(self.layers) > 1
            weights: list[Sequence[Number | int]] = [[*row, 0] for row in layer.weights]
            yield from self.corners(
                said,
                [
                    marks.boundary(f"line:{n}", weights[n], layer.biases[n], f"h{sub(n + 1)}" if hidden else "z = 0")
                    for n in units
                ],
            )

    def _name(self, layer: int, unit: int) -> str:
        return "y" if layer == len(self.layers) else f"{'h' if layer else 'x'}{sub(unit + 1)}"

    @cached_property
    def _network(self) -> tuple[_forward.Scene, Diagram]:
        scene = _forward.Scene.of(self.layers)
        return scene, network(scene.sizes, self._name)

    def network(self, depth: int) -> Frame:
        """With the weights of this many layers, and the last of them marked."""
        scene, diagram = self._network
        changes: dict[str, Json] = {}
        for n, layer in enumerate(self.layers[:depth], 1):
            changes |= {
                id: {**link, "weight": 0.3 * link["weight"]} for id, link in scene.links(n, layer.weights).items()
            }
            for unit, id in enumerate(unit_ids(scene.sizes, n)):
                changes[id] = {"label": f"{self._name(n, unit)}\nb = {layer.biases[unit]}"}
        said = "The network, with weights on its edges and each bias in its unit."
        return diagram.frame(said, current=unit_ids(scene.sizes, depth), set=changes)
