"""The steps from the inverse of S_W to the answer."""

import numpy as np

from steptrace.algorithms.classifiers._linear import line_of, star_at
from steptrace.algorithms.classifiers.lda.model import gap, midpoint
from steptrace.algorithms.classifiers.lda.pictures import WRITTEN, Scene
from steptrace.algorithms.common.hyperplane import equation, norm
from steptrace.algorithms.common.scatter import MOST_LABELS
from steptrace.maths.calculation import apart, calc, statement
from steptrace.maths.evaluate import evaluate
from steptrace.maths.functions import dot, ln
from steptrace.maths.linear import Vector, inner
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import agree, listed, rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table

STRAIGHT = (
    "Each class is modelled as a bell of the same shape S_W, so when their distances (x − μ)ᵀS_W⁻¹(x − μ) are compared,"
    " the squared term xᵀS_W⁻¹x is the same for all and cancels. What is left is linear in x, which is why {} straight."
)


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
        step, unit = (
            np.array([each.f for each in vector]) for vector in (self.scene.model.difference, self.unit_direction)
        )
        turn = np.degrees(np.arccos(np.clip(step @ unit / np.linalg.norm(step), -1, 1)))
        return sentences(
            "The obvious direction is the line between the means, μ₁ − μ₂. Multiplying by S_W⁻¹ turns it away from"
            " where the classes are wide, which gives the largest ratio J of the squared gap between the means to the"
            " scatter.",
            len(unit) > 1
            and (f"Here it turns by about {turn:.0f}°." if turn >= 1 else "Here it turns by less than 1°, if at all."),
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
            yield calc("length", "‖w‖", norm(terms(self.direction)), length)
            yield calc("unit-direction", "w/‖w‖", w / named("‖w‖", length, "length"), self.unit_direction)
            yield calc("criterion", "J", dot_of(scene, w, difference), formula=scene.size > 1)

    def frames(self) -> Frames:
        scene = self.scene
        if scene.size != 2 or self.unit_direction is None:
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
        data, codes = scene.plane.data, np.array(scene.plane.data.target.codes)
        ends = np.where(codes, np.inf, scene.projections).argmin(), np.where(codes, scene.projections, -np.inf).argmax()
        low, high = (inner(scene.model.direction, data.point(int(row))) for row in ends)
        verdict = "so one cut parts them" if low > high else "so the shadows overlap, and no cut parts them cleanly"
        lowest, highest = apart(low, high)
        return (
            f"{said} The lowest of {spoken(scene.labels[0])} is {lowest} and the highest of {spoken(scene.labels[1])}"
            f" is {highest}, {verdict}."
        )

    def working(self) -> Working:
        scene, w = self.scene, terms(self.scene.model.direction)
        for label, mean in scene.model.means.items():
            yield calc(
                ("projected-mean", label),
                "w·" + scene.symbol("μ", label),
                dot(w, terms(mean)),
                self.projected_means[label],
            )

    def frames(self) -> Frames:
        scene = self.scene
        if scene.plane and scene.size == 2 and any(scene.model.direction):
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


class SetThreshold(Step):
    kind = "set-threshold"
    threshold: Number
    scene: Context[Scene]

    def title(self) -> str:
        return "Set the threshold"

    def text(self) -> str:
        sizes, (first, second) = self.scene.model.sizes, map(spoken, self.scene.labels)
        lean = "With equal priors, cut halfway between the projected means."
        if sizes:
            larger = max(sizes, key=sizes.__getitem__)
            lean = (
                "The classes are the same size, so the priors are equal and the cut is halfway between the projected"
                " means."
                if len(set(sizes.values())) == 1
                else (
                    f"Start halfway between the projected means. As {spoken(larger)} is commoner, the cut then moves"
                    f" away from it, by the log of the ratio of the priors over {self.scene.model.freedom}, the number"
                    " that turns S_W into a covariance."
                )
            )
        return f"{lean} Above t = {self.threshold} the answer is {first}, and below it {second}."

    def working(self) -> Working:
        scene, model = self.scene, self.scene.model
        working = midpoint(
            *[
                named("w·" + scene.symbol("μ", label), centre, ("projected-mean", label))
                for label, centre in zip(scene.labels, model.centres, strict=True)
            ]
        )
        if model.sizes:
            first, second = model.sizes.values()
            working -= ln(named("n₁", first) / named("n₂", second)) / model.freedom
        yield calc("threshold", "t", working, self.threshold, formula=True)

    def frames(self) -> Frames:
        yield self.scene.along.frame(f"A dashed line cuts the projections at {self.threshold}.", add=self.scene.cut())


class DrawBoundary(Step):
    kind = "draw-boundary"
    scene: Context[Scene]

    def title(self) -> str:
        return "Draw the boundary"

    def text(self) -> str:
        scene = self.scene
        shape = {1: "a single point", 2: "a line at right angles to w"}.get(
            scene.size, "a flat sheet at right angles to w"
        )
        return sentences(
            f"The boundary is where w·x = t: {shape}.",
            STRAIGHT.format(
                "the boundary is" if scene.size > 1 else "there is one cut, and with more features it would be"
            ),
            self._mistakes(),
        )

    def _mistakes(self) -> str:
        scene = self.scene
        if not scene.plane:
            return ""
        data, cut = scene.plane.data, scene.model.threshold
        leads = (scene.projections - cut.f) * (1 - 2 * np.array(data.target.codes))
        blur = 1e-9 * np.abs(scene.projections).max()
        for row in np.flatnonzero(np.abs(leads) <= blur).tolist():
            leads[row] = scene.model.scores(data.point(row))[data.labels[row]].f
        wrong, level = np.flatnonzero(leads < 0).tolist(), int((leads == 0).sum())
        names = listed([*map(scene.plane.original.called, wrong[:6]), *wrong[6:]])
        return sentences(
            (
                f"Of the {rows(len(data))}, {len(wrong)} {agree(len(wrong), 'lies', 'lie')} on the wrong side: {names}."
                if wrong
                else f"No {rows_word(1)} lies on the wrong side."
            ),
            bool(level) and f"The boundary passes through {rows(level)}.",
        )

    def working(self) -> Working:
        model = self.scene.model
        yield statement("boundary", "boundary", equation(model.direction, -model.threshold, self.scene.features))

    def frames(self) -> Frames:
        scene, model = self.scene, self.scene.model
        if scene.flat:
            yield scene.frame(
                "The boundary between the two classes.", line_of("boundary", model.direction, -model.threshold)
            )
        else:
            yield scene.along.frame("Seen along w, the boundary is the cut.", add=scene.cut())


class Classify(Step):
    kind = "classify-query"
    projection: Number
    prediction: str | None
    query: Context[Vector]
    scene: Context[Scene]

    def title(self) -> str:
        return "Classify the query"

    def text(self) -> str:
        model = self.scene.model
        if self.prediction is None:
            return (
                f"The query projects to {self.projection}, exactly the threshold, so it is a tie and neither class is"
                " picked."
            )
        value, cut = apart(self.projection, model.threshold)
        far = {
            label: norm([a - b for a, b in zip(self.query, mean, strict=True)]) for label, mean in model.means.items()
        }
        return sentences(
            f"The query projects to {value}, which is {'above' if self.projection > model.threshold else 'below'} the"
            f" threshold {cut}, so its class is {spoken(self.prediction)}.",
            far[self.prediction] > min(far.values())
            and (
                "By plain distance it is nearer to the other mean: the shape of the"
                f" classes{' and their priors' * bool(model.sizes)} turned the answer."
            ),
        )

    def working(self) -> Working:
        yield calc("projection", "w·x", dot(terms(self.scene.model.direction), terms(self.query)), self.projection)

    def frames(self) -> Frames:
        scene, model = self.scene, self.scene.model
        said = (
            "The query, a star, lies on"
            f" {'the boundary' if self.prediction is None else f'the side of {self.prediction}'}."
        )
        if scene.flat:
            yield scene.frame(said, [*line_of("boundary", model.direction, -model.threshold), star_at(self.query)])
        else:
            yield scene.along.frame(said, add=[*scene.cut(), marks.star("query", (self.projection, 0.5))])
