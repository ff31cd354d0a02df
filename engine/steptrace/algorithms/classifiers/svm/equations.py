"""The steps from the problem to its multipliers."""

from collections.abc import Iterator, Sequence

from steptrace.algorithms.classifiers._linear import Plane, coding
from steptrace.algorithms.classifiers.svm.pictures import WORKED, Scene
from steptrace.algorithms.classifiers.svm.system import BY_HAND, System
from steptrace.algorithms.classifiers.svm.task import Task
from steptrace.algorithms.common.scatter import data_table
from steptrace.maths.calculation import calc, statement
from steptrace.maths.functions import total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import agree, listed, plural, rows, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table


class StateProblem(Step):
    kind = "state-problem"
    positive: str
    negative: str
    task: Context[Task]
    plane: Context[Plane]

    def title(self) -> str:
        return "Ask for the widest margin"

    def text(self) -> str:
        settings, row = self.task.settings, rows_word(1)
        return sentences(
            coding((self.positive, self.negative)),
            "The boundary is w·x + b = 0, and its margin reaches to where that score is ±1, which makes it 2/‖w‖ wide."
            " So the widest margin has the smallest ‖w‖.",
            (
                f"The margin is hard: no {row} may lie inside it or on the wrong side."
                if settings.c is None
                else (
                    f"The margin is soft: a {row} may fall short of its edge by a slack ξ, at a price of C ="
                    f" {settings.c} for each unit."
                )
            ),
            not self.task.linear
            and f"Every dot product is replaced by the kernel K(x, z) = {settings.kernel_formula}. "
            + (
                "With degree 1 that adds no powers or products of the features, so the boundary is still flat."
                if settings.kernel == "polynomial" and settings.degree == 1
                else "That puts a flat boundary in a space of more features, which can look curved in this one."
            ),
        )

    def working(self) -> Working:
        soft = self.task.settings.c is not None
        yield statement("goal", "minimise", Name("‖w‖²/2 + C Σξᵢ" if soft else "‖w‖²/2"))
        score = "w·xᵢ + b" if self.task.linear else "w·φ(xᵢ) + b"
        yield statement("constraint", "subject to", Name(f"yᵢ({score}) ≥ 1" + " − ξᵢ, ξᵢ ≥ 0" * soft))

    def frames(self) -> Frames:
        said = f"The {rows(len(self.plane.data))} of the two classes."
        yield (self.plane.plot if self.plane.flat else data_table(self.plane.data, said, self.plane.name)).frame(said)


class PickSupport(Step):
    kind = "pick-support-vectors"
    support_vectors: tuple[str, ...]
    scene: Context[Scene]

    def title(self) -> str:
        return "Pick out the support vectors"

    def text(self) -> str:
        scene, machine = self.scene, self.scene.machine
        free, held, spare = list(machine.free), machine.held, [row for row in machine.edge if row not in machine.alphas]
        return sentences(
            f"The best w is a weighted sum of the {rows_word()}, Σ αy{'x' if machine.task.linear else 'φ(x)'}, and a"
            f" {rows_word(1)} beyond the margin has the multiplier α = 0.",
            f"So only the {rows_word()} that press on the margin matter. By hand, try those nearest to the other class,"
            " and bring in any that the check then finds on the wrong side of its edge.",
            bool(free) and f"That search ends with {scene.called(free)} on the edges, with α still to be found.",
            bool(held)
            and (
                f"The price C caps every α, and {scene.called(held)} {agree(len(held), 'is', 'are')} held at that cap,"
                f" α = {machine.c}."
            ),
            bool(spare)
            and (
                f"It turns out that {scene.called(spare)} also {agree(len(spare), 'touches', 'touch')} an edge, but"
                " can keep α = 0."
            ),
            "The check at the end proves the choice right.",
        )

    def frames(self) -> Frames:
        support = self.scene.machine.support
        yield self.scene.frame(f"The support vectors are marked: {self.scene.called(support)}.", support, solved=False)


class DotProducts(Step):
    kind = "find-dot-products"
    system: Context[System]

    def title(self) -> str:
        return "Find their dot products" if self.system.scene.machine.task.linear else "Find their kernel values"

    def text(self) -> str:
        system, task = self.system, self.system.scene.machine.task
        return sentences(
            (
                f"Putting w = Σ αyx into w·x + b gives Σ αy(xᵢ·x) + b, so the {rows_word()} enter only through their"
                " dot products."
                if task.linear
                else (
                    "The score is f(x) = Σ αyK(xᵢ, x) + b, so the new features are never needed, only the kernel of"
                    " each pair."
                )
            ),
            "The order within a pair makes no difference, so the table is symmetric.",
            len(system.rows) > 4 and "The first few are worked.",
        )

    def working(self) -> Working:
        system, scene = self.system, self.system.scene
        data, task = scene.plane.original, scene.machine.task
        shown = system.rows[: 4 if len(data.features) < 5 else 2]
        # A point's name is its unscaled values, which would read as the factors.
        mark = "scaled " * (task.settings.scale != "none")
        names = [mark + data.called(row) for row in shown]
        for i, one in enumerate(shown):
            for j, other in enumerate(shown[i:], i):
                label = Name("{}·{}" if task.linear else "K({}, {})", names[i], names[j])
                working = task.settings.similarity(terms(scene.point(one)), terms(scene.point(other)))
                yield calc(("kernel", data.names[one], data.names[other]), label, working, system.gram[i][j])

    def frames(self) -> Frames:
        system, plane = self.system, self.system.scene.plane
        tags = [plane.original.tag(row) for row in system.rows[:BY_HAND]]
        lines = [table.row(str(i), [tag, *line]) for i, (tag, line) in enumerate(zip(tags, system.gram, strict=True))]
        said = f"The value for each pair of {listed(tags)}."
        yield table.Table(f"{plane.name}-gram", "Each pair", said, ["", *tags], lines).frame(said)


class WriteEquations(Step):
    kind = "write-equations"
    system: Context[System]

    def title(self) -> str:
        return "Write their equations"

    def text(self) -> str:
        size, held = len(self.system.rows), self.system.scene.machine.held
        return sentences(
            f"A {rows_word(1)} on an edge scores exactly its own y, which gives one equation each. One more comes from"
            " b: the two classes must push equally hard, Σ αy = 0.",
            bool(held) and f"The part of the {rows(len(held))} held at C is known, and goes to the right side.",
            f"That makes {size + 1} equations in {size + 1} unknowns"
            + (", too many to write out." if size > BY_HAND else "."),
        )

    def working(self) -> Working:
        system, scene = self.system, self.system.scene
        machine, data = scene.machine, scene.plane.original
        if len(system.rows) > BY_HAND:
            yield statement("equation", "on an edge", Name("Σⱼ αⱼyⱼK(xⱼ, xᵢ) + b = yᵢ"))
            return
        for row, line in zip(system.rows, system.lines, strict=False):
            if machine.held:
                known = machine.held_score(row)
                parts = [
                    scene.multiplier(each) * machine.task.settings.similarity(scene.point(each), scene.point(row))
                    for each in (machine.held if len(machine.held) <= BY_HAND else ())
                ]
                working = total(parts) if parts else term(known)
                yield calc(("known", data.names[row]), Name("known part at {}", data.called(row)), working, known)
            yield statement(("equation", data.names[row]), Name("{}", data.called(row)), system.written(line))
        yield statement("balance", "balance", system.written(system.lines[-1]))


class Eliminate(Step):
    kind = "eliminate"
    round: int
    system: Context[System]

    def _name(self) -> str:
        place = len(self.system.rows) - self.round
        return self.system.scene.alpha(self.system.rows[place]).text if self.round else "b"

    def title(self) -> str:
        return f"Eliminate {self._name()}"

    def text(self) -> str:
        left = len(self.system.rows) - self.round
        how = (
            "Subtract from each of the other equations the multiple of the first one below that cancels"
            f" {self._name()}."
            if self.round
            else "Every equation from an edge holds b once, so subtract the first from the others."
        )
        return f"{how} That leaves {plural(left, 'equation')} in {plural(left, 'unknown')}."

    def working(self) -> Working:
        if self.system.rounds:
            _, pivot, left = self.system.rounds[self.round]
            yield statement(("round", self.round + 1, "using"), "using", self.system.written(pivot))
            for place, line in enumerate(left, 1):
                yield statement(("round", self.round + 1, place), "leaves", self.system.written(line))


class SolveEquations(Step):
    kind = "solve-equations"
    alphas: dict[str, Number]
    b: Number
    system: Context[System]

    def title(self) -> str:
        return "Solve for the multipliers"

    def text(self) -> str:
        scene, machine = self.system.scene, self.system.scene.machine
        top = max(machine.free.values())
        hardest = [row for row, alpha in machine.free.items() if alpha == top]
        return sentences(
            (
                "Eliminate one unknown at a time, then work back from the last equation."
                if self.system.by_hand
                else f"Elimination solves them{' exactly' * machine.exact}."
            ),
            len(machine.free) > WORKED and f"The first {WORKED} of the {len(machine.free)} multipliers are shown.",
            "Each α comes out above 0"
            + (f" and below C = {machine.c}" if machine.c else "")
            + f", as it must: a negative one would mean that its {rows_word(1)} is no support vector.",
            len(hardest) == 1
            and not machine.held
            and f"The largest belongs to {scene.called(hardest)}, which pushes hardest on the boundary.",
        )

    def working(self) -> Working:
        system, scene = self.system, self.system.scene
        names = [*map(scene.alpha, system.rows[:WORKED]), Name("b")]
        keys = [*(("alpha", scene.plane.original.names[row]) for row in system.rows[:WORKED]), ("b",)]
        values = [*list(scene.machine.free.values())[:WORKED], self.b]
        workings = dict(self._back(names, keys, values)) if system.by_hand else {}
        for place, (key, name, value) in enumerate(zip(keys, names, values, strict=True)):
            yield calc(key, name, workings.get(place, value), value)

    def _back(
        self, names: Sequence[Name], keys: Sequence[tuple[str, ...]], values: Sequence[Number]
    ) -> Iterator[tuple[int, Term]]:
        """Back substitution. A line in which rounding has eaten the digits is left out."""
        for place, line, _ in self.system.rounds:
            working, rest = term(line[-1]), line[-1]
            for known in range(place):
                if line[known]:
                    part = named(names[known], values[known], keys[known])
                    part = part if abs(line[known]) == 1 else abs(line[known]) * part
                    working, rest = (
                        working - part if line[known] > 0 else working + part,
                        rest - line[known] * values[known],
                    )
            cancels = (
                max(abs((a * b).f) for a, b in zip(line[:place], values, strict=False)) > 1e5 * abs(rest.f) > 0
                if place
                else False
            )
            if not cancels and abs((rest / line[place] - values[place]).f) <= 1e-10 * abs(values[place].f):
                yield place, working if line[place] == 1 else working / line[place]

    def frames(self) -> Frames:
        scene = self.system.scene
        shown, data = list(scene.machine.alphas.items())[: table.MOST_ROWS], scene.plane.original
        lines = [
            table.row(
                str(row),
                [data.tag(row), f"{'+' if scene.machine.task.signs[row] > 0 else '−'}1", alpha],
                group=data.labels[row],
            )
            for row, alpha in shown
        ]
        said, more = "Each multiplier that is above 0.", len(scene.machine.alphas) - len(shown)
        yield table.Table(
            f"{scene.plane.name}-alphas",
            "Multipliers",
            said,
            [rows_word(1), "y", "α"],
            lines,
            data.classes,
            note=table.and_more(more),
        ).frame(said)
