"""The steps from the projections to the answer."""

import numpy as np

from steptrace.algorithms.classifiers._linear import ClassifyQuery, line_of, star_at
from steptrace.algorithms.classifiers.lda.model import Discriminant, is_uneven, midpoint
from steptrace.algorithms.classifiers.lda.pictures import Scene
from steptrace.algorithms.common.distance import squared_distance
from steptrace.algorithms.common.hyperplane import equation
from steptrace.algorithms.common.scatter import called
from steptrace.maths.calculation import apart, calc, statement
from steptrace.maths.functions import dot, ln
from steptrace.maths.number import Number
from steptrace.maths.terms import entries, named, terms
from steptrace.maths.words import agree, rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks

STRAIGHT = (
    "Each class is modelled as a bell of the same shape S_W, so when their distances (x − μ)ᵀS_W⁻¹(x − μ) are compared,"
    " the squared term xᵀS_W⁻¹x is the same for all and cancels. What is left is linear in x, which is why {} straight."
)


def weighed(model: Discriminant) -> str:
    """What the log of a prior is scaled by, to end a sentence."""
    if model.variance is not None:
        return ", times the pooled variance s² of the projections, over the gap J between their means"
    return "" if model.freedom == 1 else f" over {model.freedom}, the number that turns S_W into the shared covariance"


class SetThreshold(Step):
    kind = "set-threshold"
    threshold: Number
    scene: Context[Scene]

    def title(self) -> str:
        return "Set the threshold"

    def text(self) -> str:
        model, (first, second) = self.scene.model, map(spoken, self.scene.labels)
        lean = "With equal priors, cut halfway between the projected means."
        if model.priors and is_uneven(model.priors):
            likelier = spoken(max(model.priors, key=model.priors.__getitem__))
            if not any(model.direction):
                return f"Every projection is 0, so the priors alone decide, and the answer is always {likelier}."
            lean = (
                f"Start halfway between the projected means. As {likelier} has the higher prior, the cut then moves"
                f" away from it, by the log of the ratio of the priors{weighed(model)}."
            )
        elif not any(model.direction):
            return "Every projection is 0, and so is the threshold: every query is a tie."
        return f"{lean} Above t = {self.threshold} the answer is {first}, and below it {second}."

    def working(self) -> Working:
        scene, model = self.scene, self.scene.model
        working = midpoint(
            *[
                named("w·" + scene.symbol("μ", label), centre, ("projected-mean", label))
                for label, centre in zip(scene.labels, model.centres, strict=True)
            ]
        )
        if model.priors and is_uneven(model.priors):
            first, second = model.priors.values()
            lean = ln(named("P₁", first) / named("P₂", second))
            if model.variance is not None and scene.classes:
                spread = named("wᵀ(S₁ + S₂)w", model.variance * scene.classes.spare)
                yield calc(
                    "variance", "s²", spread / named("(n − 2)", scene.classes.spare), model.variance, formula=True
                )
                lean = lean * named("s²", model.variance, "variance") / named("J", model.criterion, "criterion")
            elif model.freedom != 1:
                lean /= model.freedom
            working -= lean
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
        leads = (scene.projections - cut.f) * (1 - 2 * data.target.code_array)
        blur = 1e-9 * np.abs(scene.projections).max()
        for row in np.flatnonzero(np.abs(leads) <= blur).tolist():
            leads[row] = scene.model.scores(data.point(row))[data.labels[row]].f
        wrong, level = np.flatnonzero(leads < 0).tolist(), int((leads == 0).sum())
        names = called(scene.plane.original, wrong)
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


class Classify(ClassifyQuery):
    projection: Number
    scene: Context[Scene]

    def text(self) -> str:
        model = self.scene.model
        if self.prediction is None:
            return (
                f"The query projects to {self.projection}, exactly the threshold, so it is a tie and neither class is"
                " picked."
            )
        value, cut = apart(self.projection, model.threshold)
        far = {label: squared_distance(self.query, mean) for label, mean in model.means.items()}
        middle = midpoint(*model.centres)
        by_shape = self.projection != middle and (self.projection > middle) == (self.projection > model.threshold)
        return sentences(
            f"The query projects to {value}, which is {'above' if self.projection > model.threshold else 'below'} the"
            f" threshold {cut}, so its class is {spoken(self.prediction)}.",
            far[self.prediction] > min(far.values())
            and (
                "By plain distance it is nearer to the other mean: the"
                f" {'shape of the classes' if by_shape else 'priors'} turned the answer."
            ),
        )

    def working(self) -> Working:
        w = entries(self.scene.model.direction, "direction")
        yield calc("projection", "w·x", dot(w, terms(self.query)), self.projection)

    def frames(self) -> Frames:
        scene, model, said = self.scene, self.scene.model, self.star_said
        if scene.flat:
            yield scene.frame(said, [*line_of("boundary", model.direction, -model.threshold), star_at(self.query)])
        else:
            yield scene.along.frame(said, add=[*scene.cut(), marks.star("query", (self.projection, 0.5))])
