"""The steps for three or more classes."""

from steptrace.algorithms.classifiers._linear import star_at
from steptrace.algorithms.classifiers.lda.decision import STRAIGHT, weighed
from steptrace.algorithms.classifiers.lda.direction import dot_of, times_inverse
from steptrace.algorithms.classifiers.lda.pictures import WRITTEN, Scene
from steptrace.algorithms.common.hyperplane import linear_score
from steptrace.maths.calculation import apart, calc, statement
from steptrace.maths.functions import ln
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import combination, named, term, terms, unknown
from steptrace.maths.words import labels, listed, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table


class ClassFunctions(Step):
    kind = "find-class-functions"
    weights: dict[str, Vector]
    offsets: dict[str, Number]
    scene: Context[Scene]

    def title(self) -> str:
        return "Give each class a score"

    def text(self) -> str:
        model = self.scene.model
        return sentences(
            f"With {len(self.weights)} classes one cut is not enough, so each gets a score δ(x) = w·x + b, with w ="
            " S_W⁻¹μ and b = −w·μ/2, and the highest wins.",
            bool(model.priors) and f"Each b also gains the log of the class's prior{weighed(model)}.",
            STRAIGHT.format("every boundary is"),
            len(self.weights) > WRITTEN and f"The first {WRITTEN} are worked.",
        )

    def working(self) -> Working:
        scene, model = self.scene, self.scene.model
        for label, (w, offset) in list(model.functions.items())[:WRITTEN]:
            mean, name = named(scene.symbol("μ", label), model.means[label], ("mean", label)), scene.symbol("w", label)
            yield calc(("weights", label), name, times_inverse(scene, mean, w), w)
            working = -dot_of(scene, named(name, w, ("weights", label)), mean) / 2 if any(w) else term(0)
            if model.priors:
                lean = ln(term(model.priors[label]))
                working += lean if model.freedom == 1 else lean / model.freedom
            yield calc(("offset", label), scene.symbol("b", label), working, offset)
            yield statement(
                ("function", label),
                scene.symbol("δ", label) + "(x)",
                combination([*zip(w, map(unknown, scene.features), strict=True), (offset, None)]),
            )

    def frames(self) -> Frames:
        scene = self.scene
        if scene.flat:
            yield scene.frame(
                "The plane, shaded by the class with the highest score. The borders are straight.", [scene.regions()]
            )
        else:
            yield scene.grid(
                "weights", "Weights", "The weights of each class's score.", list(self.weights.values()), scene.labels
            )


class CompareScores(Step):
    kind = "compare-scores"
    scores: dict[str, Number]
    top: Context[tuple[str, ...]]
    query: Context[Vector]
    scene: Context[Scene]

    def title(self) -> str:
        return "Classify the query"

    def text(self) -> str:
        if len(self.top) > 1:
            return (
                f"Put the query into each score. It is a tie between {labels(self.top)}, at {self.scores[self.top[0]]},"
                " so no class is picked."
            )
        best, next_best = sorted(self.scores, key=lambda label: self.scores[label], reverse=True)[:2]
        high, low = apart(self.scores[best], self.scores[next_best])
        return (
            f"Put the query into each score. The highest is {high}, so the class is {spoken(best)}. Next comes"
            f" {spoken(next_best)}, with {low}."
        )

    def working(self) -> Working:
        for label, (w, offset) in self.scene.model.functions.items():
            working = linear_score(terms(w), terms(self.query), named("b", offset, ("offset", label)))
            yield calc(("score", label), Name("δ({})", label), working, self.scores[label])

    def frames(self) -> Frames:
        scene, said = self.scene, f"The query scores highest for {listed(self.top)}."
        if scene.flat:
            yield scene.frame(said, [scene.regions(), star_at(self.query)])
        else:
            lines = [table.row(str(place), pair) for place, pair in enumerate(self.scores.items())]
            yield table.Table("scores", "Scores", "The query's score for each class.", ["class", "δ"], lines).frame(
                said, chosen=[str(scene.labels.index(label)) for label in self.top]
            )
