"""The steps that find the direction, and project onto it."""

import math

import numpy as np

from steptrace.algorithms.classifiers.lda.model import gap
from steptrace.algorithms.classifiers.lda.pictures import WRITTEN, Scene
from steptrace.algorithms.common.hyperplane import norm
from steptrace.algorithms.common.scatter import MOST_LABELS
from steptrace.maths.calculation import apart, calc
from steptrace.maths.evaluate import evaluate
from steptrace.maths.functions import dot
from steptrace.maths.linear import Vector, inner
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, entries, named, term
from steptrace.maths.words import rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table


def dot_of(scene: Scene, left: Term, right: Term) -> Term:
    """A vector of one entry reads as a number, so it is multiplied as one."""
    return left @ right if scene.size > 1 else term(evaluate(left)[0]) * evaluate(right)[0]


def times_inverse(scene: Scene, vector: Term, found: Vector) -> Term:
    if scene.size == 1:
        return named("S_W⁻¹", scene.model.inverse[0][0], "inverse") * vector
    return named("S_W⁻¹", scene.model.inverse, "inverse") @ vector if scene.size <= WRITTEN else term(found)


class FindDirection(Step):
    kind = "find-direction"
    direction: Vector
    unit_direction: Vector | None
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the direction"

    def text(self) -> str:
        if self.unit_direction is None:
            return (
                "The two means are the same point, so w = S_W⁻¹(μ₁ − μ₂) is 0. No direction tells the classes apart:"
                " LDA sees only means, and not differences in spread."
            )
        step, unit = ([each.f for each in vector] for vector in (self.scene.model.difference, self.unit_direction))
        turn = math.degrees(math.acos(max(-1, min(1, math.sumprod(step, unit) / math.hypot(*step)))))
        return sentences(
            (
                "The obvious direction is the line between the means, μ₁ − μ₂. Multiplying by S_W⁻¹ turns it away from"
                " where the classes are wide, which gives the largest ratio J of the squared gap between the means to"
                " the scatter."
                if len(unit) > 1
                else (
                    "With one feature there is no direction to choose: w is the gap between the means over the scatter,"
                    " and J is the squared gap over the scatter."
                )
            ),
            len(unit) > 1
            and (f"Here it turns by about {turn:.0f}°." if turn >= 1 else "Here it turns by less than 1°, if at all."),
            len(unit) > 1
            and "With S_B = (μ₁ − μ₂)(μ₁ − μ₂)ᵀ, w is an eigenvector of S_W⁻¹S_B, and J is its eigenvalue.",
            "Only the direction matters, so books often scale w to length 1.",
        )

    def working(self) -> Working:
        scene, model = self.scene, self.scene.model
        first, second = (named(scene.symbol("μ", label), mean, ("mean", label)) for label, mean in model.means.items())
        yield calc("difference", "μ₁ − μ₂", gap(first, second), model.difference)
        difference = named("(μ₁ − μ₂)", model.difference, "difference")
        yield calc(
            "direction",
            "w",
            times_inverse(scene, difference, self.direction),
            self.direction,
            formula=scene.size <= WRITTEN,
        )
        if self.unit_direction is not None:
            w, length = named("w", self.direction, "direction"), norm(self.direction)
            yield calc("length", "‖w‖", norm(entries(self.direction, "direction")), length)
            yield calc("unit-direction", "w/‖w‖", w / named("‖w‖", length, "length"), self.unit_direction)
            yield calc("criterion", "J", dot_of(scene, w, difference), model.criterion, formula=scene.size > 1)

    def frames(self) -> Frames:
        scene = self.scene
        if scene.size != 2 or self.unit_direction is None or (scene.plane and not scene.plane.true_angles):
            yield scene.grid(
                "direction",
                "The direction",
                "The gap between the means, and w.",
                [scene.model.difference, self.direction],
                ["μ₁ − μ₂", "w"],
            )
            return
        (centre, unit), (first, second) = scene.axis, scene.middles.tolist()
        tip = (centre + unit * np.linalg.norm(scene.middles[0] - centre)).tolist()
        drawn = [
            marks.line("between", first, second, dashed=True),
            marks.arrow("w", centre.tolist(), tip, role="current"),
            marks.label("w:label", tip, "w"),
        ]
        yield scene.frame("A dashed line joins the means, and an arrow from its middle shows w.", drawn)


class Project(Step):
    kind = "project"
    projected_means: dict[str, Number]
    scene: Context[Scene]

    def title(self) -> str:
        return "Project onto the direction"

    def text(self) -> str:
        scene, (first, second) = self.scene, apart(*self.scene.model.centres)
        said = (
            f"The dot product w·x turns each {rows_word(1)} into one number: where its shadow falls on the line along"
            f" w. The means fall at {first} and {second}."
        )
        if not scene.plane or not any(scene.model.direction):
            return said
        data, codes = scene.plane.data, scene.plane.data.target.code_array
        ends = np.where(codes, np.inf, scene.projections).argmin(), np.where(codes, scene.projections, -np.inf).argmax()
        low, high = (inner(scene.model.direction, data.point(int(row))) for row in ends)
        meet = "touch" if low == high else "overlap"
        verdict = "so one cut parts them" if low > high else f"so the shadows {meet}, and no cut parts them cleanly"
        lowest, highest = apart(low, high)
        return (
            f"{said} The lowest of {spoken(scene.labels[0])} is {lowest} and the highest of {spoken(scene.labels[1])}"
            f" is {highest}, {verdict}."
        )

    def working(self) -> Working:
        scene, w = self.scene, entries(self.scene.model.direction, "direction")
        for label, mean in scene.model.means.items():
            yield calc(
                ("projected-mean", label),
                "w·" + scene.symbol("μ", label),
                dot(w, entries(mean, ("mean", label))),
                self.projected_means[label],
            )

    def frames(self) -> Frames:
        scene = self.scene
        if scene.plane and scene.size == 2 and scene.plane.true_angles and any(scene.model.direction):
            yield scene.frame(f"Each {rows_word(1)} drops at right angles onto the line along w.", scene.shadows())
        yield scene.along.frame("The projections of each class on their own line, with a cross at each mean.")
        if scene.plane and len(data := scene.plane.data) <= MOST_LABELS:
            lines = [
                table.row(
                    str(row),
                    [scene.plane.original.tag(row), label, inner(scene.model.direction, data.point(row))],
                    group=label,
                )
                for row, label in enumerate(data.labels)
            ]
            said = f"The projection of each {rows_word(1)}."
            yield table.Table(
                "projections", "Projections", said, [rows_word(1), data.target, "w·x"], lines, data.classes
            ).frame(said)
