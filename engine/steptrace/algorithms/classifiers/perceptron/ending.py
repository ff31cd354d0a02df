"""The steps after the last pass."""

from collections.abc import Sequence

from steptrace.algorithms.classifiers._linear import ClassifyQuery, star_at
from steptrace.algorithms.classifiers.perceptron.steps import Scene
from steptrace.algorithms.classifiers.perceptron.training import Outcome, State
from steptrace.algorithms.common.hyperplane import equation
from steptrace.algorithms.common.scatter import row_ids
from steptrace.maths.calculation import calc, statement
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.maths.words import plural, rows, rows_word, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot


class Finish(Step):
    kind = "finish"
    outcome: Outcome
    weights: Vector
    bias: Number
    counts: Context[Sequence[int]]
    """The mistakes in each pass."""
    repeats: Context[int]
    """In a cycle, the pass that began with the final weights."""
    state: Context[State]
    scene: Context[Scene]

    def title(self) -> str:
        return {"converged": "Read off the boundary", "cycle": "Notice the cycle"}.get(
            self.outcome, "Stop without a clean pass"
        )

    def text(self) -> str:
        scene, passes = self.scene, plural(len(self.counts), "pass", "passes")
        shape = {1: "cut", 2: "line"}.get(len(self.weights), "plane") + " with this bias" * (
            not scene.trainer.settings.fit_bias
        )
        if self.outcome == "converged":
            return (
                f"After {plural(sum(self.counts), 'update')} in {passes}, the unit has"
                f" {scene.said((*self.weights, self.bias))}. It stops at the first {shape} that works, however close"
                f" that comes to a {rows_word(1)}: another order or start can give another."
            )
        wrong = len(scene.trainer.wrong(self.state))
        left = (
            f"The last weights get {rows(wrong)} wrong, and need not be the best that were seen."
            if wrong
            else f"The last weights do get every {rows_word(1)} right, as one more pass would confirm."
        )
        if self.outcome == "cycle":
            why = (
                f"The perceptron always stops if some {shape} has the classes strictly on its two sides, so none does."
                if scene.trainer.settings.fit_bias or not self.bias
                else (
                    f"But the bias is held at {self.bias}, so that does not prove that no {shape} works: the"
                    " corrections may be too coarse to land on one. Try a smaller learning rate, or let the bias"
                    " learn."
                )
            )
            return (
                f"The weights are now just what they were at the start of pass {self.repeats}, so the same mistakes"
                f" will come round for ever. {why} {left}"
            )
        if self.outcome == "not-separable":
            return (
                f"After {passes} there are still mistakes, and there always will be: one point is a weighted average of"
                f" {rows_word()} of each class, so no {shape} separates them. {left}"
            )
        return f"The limit of {passes} is reached before a clean one. {left}"

    def working(self) -> Working:
        yield calc("w", "w", self.weights, self.weights)
        yield calc("b", "b", self.bias, self.bias)
        if any(self.weights):
            yield statement("boundary", "boundary", equation(self.weights, self.bias, self.scene.plane.features))

    def frames(self) -> Frames:
        scene = self.scene
        if scene.plane.flat:
            wrong = row_ids(scene.plane.data, scene.trainer.wrong(self.state))
            yield scene.plane.plot.frame(
                (
                    "The final line, with its positive side shaded, and any point that it gets wrong marked."
                    if any(self.weights)
                    else "The weights end at 0, so there is no line. Any point that is wrong is marked."
                ),
                rejected=wrong if len(wrong) <= 100 else (),
                add=scene.line((*self.weights, self.bias)),
            )
        if len(self.counts) > 1 and (self.outcome != "converged" or not scene.plane.flat):
            said = f"The mistakes in each pass go from {self.counts[0]} to {self.counts[-1]}."
            stride = len(self.counts) // 200 + 1
            curve = marks.curve("mistakes", range(1, len(self.counts) + 1, stride), self.counts[::stride])
            yield Plot(
                "mistakes",
                "Mistakes in each pass",
                said,
                Axis("pass", whole=True),
                Axis("mistakes", low=0, whole=True),
                [curve],
                height=220,
            ).frame(said)


class Classify(ClassifyQuery):
    score: Number
    point: Context[Vector]
    scene: Context[Scene]

    def text(self) -> str:
        if self.prediction is None:
            return "The query's score is exactly 0, which has no sign, so it is a tie and neither class is picked."
        return (
            f"With the final weights the query's score is {self.score}, which is"
            f" {'below 0' if self.score < 0 else 'above 0' if self.score else 'just enough to fire'}, so its class is"
            f" {spoken(self.prediction)}."
        )

    def working(self) -> Working:
        yield self.scene.score("score", self.point, self.query)

    def frames(self) -> Frames:
        if self.scene.plane.flat:
            yield self.scene.plane.plot.frame(
                f"The query, a star, has the score {self.score}.",
                add=[*self.scene.line(self.point), star_at(self.query)],
            )
