"""The steps from the multipliers to the boundary, its check and its margin."""

import numpy as np

from steptrace.algorithms.classifiers._kernels import MOST_FEATURES
from steptrace.algorithms.classifiers.svm.pictures import Scene
from steptrace.algorithms.common.hyperplane import across, equation, linear_score, margin_width, norm
from steptrace.maths.calculation import calc, statement, text_of
from steptrace.maths.evaluate import evaluate
from steptrace.maths.functions import abridged, sqrt, total
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import ZERO, Number
from steptrace.maths.terms import Term, combination, entries, named, term, terms, unknown
from steptrace.maths.words import rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working

_TERMS = 6


def score_at(scene: Scene, x: Vector, score: Number) -> Term:
    """The working of a score that is already known."""
    machine, b = scene.machine, named("b", scene.machine.b, "b")
    if machine.w is not None:
        return linear_score(entries(machine.w, "w"), terms(x), b)
    first = [
        scene.multiplier(row) * machine.task.settings.similarity(scene.point(row), x)
        for row in list(machine.alphas)[:_TERMS]
    ]
    if max(abs(evaluate(each).f) for each in first) > 1e9 * max(abs(score.f), 1):
        return term(score)  # No calculator could redo a sum in which so many digits cancel.
    return abridged(first, score - machine.b, len(machine.alphas) - len(first)) + b


def known(working: Term, value: Number) -> tuple[Term | Number, Number | None]:
    """A line's working and its value. Where large terms cancel and rounding would swamp it, the value stands alone."""
    if value.exact and all(leaf.exact for leaf in working.leaves if isinstance(leaf, Number)):
        return working, value
    gap, size = abs(evaluate(working).f - value.f), max(abs(value.f), not value)
    return (value, value) if gap > 1e-6 * size else (working, value if gap <= 1e-10 * size else None)


class ChooseBias(Step):
    kind = "choose-bias"
    low: Number
    high: Number
    b: Number
    scene: Context[Scene]

    def title(self) -> str:
        return "Find b from the inequalities"

    def text(self) -> str:
        lower, upper = (self.scene.called([row]) for row, _ in self.scene.machine.bias_range)
        return sentences(
            f"Every α is 0 or C, so no {rows_word(1)} is bound to lie on an edge, and there is no equation for b.",
            f"What is left are inequalities: a {rows_word(1)} with α = 0 must reach its edge, and one with α = C must"
            f" not pass it. The tightest come from {lower} and {upper}.",
            (
                f"They leave just one value, b = {self.b}."
                if self.low == self.high
                else (
                    f"So b is not unique: any value from {self.low} to {self.high} costs the same. Take the middle,"
                    f" {self.b}."
                )
            ),
        )

    def working(self) -> Working:
        machine, ends = self.scene.machine, []
        for (row, end), name in zip(machine.bias_range, ("lowest", "highest"), strict=True):
            y = machine.task.signs[row]
            yield calc(f"{name}-b", f"{name} b", named("y", y) - named("Σ αyK", y - end), end, formula=True)
            ends.append(named(name, end, f"{name}-b"))
        yield calc("b", "b", (ends[0] + ends[1]) / 2, self.b)


class BuildBoundary(Step):
    kind = "build-boundary"
    w: Vector | None
    b: Number
    scene: Context[Scene]

    def title(self) -> str:
        return "Build the score" if self.w is None else "Build w"

    def _expansion(self) -> Term | None:
        """A polynomial kernel's score, multiplied out."""
        scene, task = self.scene, self.scene.machine.task
        size, alphas = len(task.data.features), scene.machine.alphas
        if task.settings.kernel != "polynomial" or task.settings.dimensions(size) > MOST_FEATURES or len(alphas) > 50:
            return None
        names = [str(column) for column in task.data.features]
        parts = [
            (
                each.weight
                * total([alpha * task.signs[row] * each.at(scene.point(row)) for row, alpha in alphas.items()]),
                unknown(each.name(names)),
            )
            for each in task.settings.monomials(size)
            if each.powers
        ]
        return combination([*parts, (self.b, None)])

    def text(self) -> str:
        machine = self.scene.machine
        if machine.margin is None:
            return (
                f"The pushes of the two classes cancel exactly, so w = 0 and every score is b = {self.b}. No boundary"
                " does better than none at all: every point gets the same answer."
            )
        if self.w is None:
            return sentences(
                "Here w lives among the kernel's features, so it is not written down. Each support vector adds αy times"
                " its kernel with x to the score, and the boundary is where f(x) = 0.",
                machine.task.settings.kernel == "rbf"
                and (
                    "Each is a bump centred on that support vector, up for one class and down for the other, and far"
                    " from them all the score is just b."
                ),
                self._expansion() is not None and "Multiplying the kernels out shows which polynomial that is.",
            )
        unused = [str(column) for column, weight in zip(machine.task.data.features, self.w, strict=True) if not weight]
        return sentences(
            "Add up the support vectors, each times its αy.",
            f"That gives w = {text_of(self.w)}," if len(self.w) < 7 else "That gives w,",
            "which stands at right angles to the boundary and points to the positive side.",
            len(unused) == 1 and f"The weight of {unused[0]} is 0, so it plays no part.",
        )

    def working(self) -> Working:
        scene, alphas = self.scene, self.scene.machine.alphas
        if self.w is None:
            signs, data = scene.machine.task.signs, scene.plane.original
            parts: list[tuple[Number | int, Term | None]] = [
                (alphas[row] * signs[row], unknown(Name("K({}, x)", data.called(row)))) for row in list(alphas)[:_TERMS]
            ]
            more = [(1, unknown("…"))] * (len(alphas) > _TERMS)
            yield statement("score-function", "f(x)", combination([*parts, *more, (self.b, None)]))
            if (expansion := self._expansion()) is not None:
                yield statement("expanded", "f(x)", expansion)
            return
        first = [scene.multiplier(row) * scene.point(row) for row in list(alphas)[: _TERMS if len(self.w) < 7 else 2]]
        if len(alphas) > len(first):
            first.append(named(f"the other {len(alphas) - len(first)}", evaluate(term(self.w) - total(first))))
        # Where large terms all but cancel, no calculator could redo the sum.
        sizes = np.abs(scene.plane.data.floats[list(alphas)]).max(axis=0) * max(alpha.f for alpha in alphas.values())
        cancels = any(size > 1e4 * max(abs(weight.f), 1) for size, weight in zip(sizes, self.w, strict=True))
        yield calc("w", "w", self.w if cancels else total(first), self.w)
        if any(self.w):
            yield statement("boundary", "boundary", equation(self.w, self.b, scene.plane.features))

    def frames(self) -> Frames:
        said = (
            "There is no boundary to draw."
            if self.scene.machine.margin is None
            else "The boundary, between the dashed edges of its margin, with the support vectors marked."
        )
        yield self.scene.frame(said, self.scene.machine.support)


class FindMargin(Step):
    kind = "find-margin"
    margin: Number | None
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the margin"

    def text(self) -> str:
        machine = self.scene.machine
        if self.margin is None:
            return "With w = 0 the score never reaches either edge, so the margin 2/‖w‖ has no value."
        return sentences(
            "The score climbs by ‖w‖ for each unit of distance, and by 2 from edge to edge, so the margin is 2/‖w‖"
            f" {self.margin:=}.",
            f"Multiplying each {rows_word(1)}'s condition by its α and adding shows that ‖w‖² ="
            f" Σα{' − CΣξ' * bool(machine.inside)},",
            (
                "which gives the length without w. This width is measured among the kernel's features, not in the"
                " picture."
                if machine.w is None
                else "which checks the working."
            ),
        )

    def working(self) -> Working:
        machine = self.scene.machine
        if self.margin is None:
            return
        first = [term(alpha) for alpha in list(machine.alphas.values())[:_TERMS]]
        squared = abridged(first, machine.alpha_total, len(machine.alphas) - len(first))
        squared = squared - term(machine.c or ZERO) * named("Σξ", machine.slack, "slack") if machine.inside else squared
        length = sqrt(machine.squared_norm)
        yield calc("squared-norm", "‖w‖²", *known(squared, machine.squared_norm))
        working = (
            sqrt(named("‖w‖²", machine.squared_norm, "squared-norm"))
            if machine.w is None
            else norm(entries(machine.w, "w"))
        )
        yield calc("norm", "‖w‖", working, length)
        yield calc("margin", "margin", margin_width(named("‖w‖", length, "norm")), self.margin, formula=True)

    def frames(self) -> Frames:
        scene, machine = self.scene, self.scene.machine
        if self.margin is None or machine.w is None or not scene.plane.true_angles:
            yield scene.frame("The support vectors are marked.", machine.support)
            return
        drawn = across(
            machine.w, machine.b, scene.plane.data.floats[machine.support].mean(axis=0).tolist(), self.margin
        )
        yield scene.frame(
            f"An arrow of length {self.margin} crosses the margin at right angles.", machine.support, add=drawn
        )
