"""The steps for numeric features."""

from collections.abc import Sequence
from typing import Self

from steptrace.algorithms.classifiers.naive_bayes.evidence import Measured, density, log_density
from steptrace.algorithms.classifiers.naive_bayes.pictures import Scene
from steptrace.algorithms.common.winners import leaders
from steptrace.maths.calculation import calc
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named
from steptrace.maths.words import column_name, labels, listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks


class FitCurves(Step):
    kind = "fit-gaussians"
    means: dict[str, dict[str, Number]]
    variances: dict[str, dict[str, Number]]
    features: Context[Sequence[Measured]]
    scene: Context[Scene]

    @classmethod
    def of(cls, features: Sequence[Measured], scene: Scene) -> Self:
        means = {c: {each.name: each.bells[c].mean for each in features} for c in scene.evidence.totals}
        variances = {c: {each.name: each.bells[c].variance for each in features} for c in scene.evidence.totals}
        return cls(means, variances, features, scene)

    def title(self) -> str:
        return "Fit a normal curve to each class"

    def text(self) -> str:
        given = self.features[0].bells[self.scene.classes[0]].total is None
        return sentences(
            f"The values of {listed(column_name(each.name) for each in self.features)} are taken as measurements,"
            " which",
            "can fall anywhere, so counting matches will not do. Describe each class by a normal curve instead,",
            "with the mean μ and variance σ² given." if given else "with that class's mean μ and variance σ².",
            self.scene.partial,
        )

    def working(self) -> Working:
        for label in self.scene.classes:
            size = self.scene.evidence.totals[label]
            for each in self.scene.features:
                if isinstance(each, Measured):
                    mean, variance, total, divisor = each.bells[label]
                    name = column_name(each.name)
                    average = mean if total is None else named("Σx", total) / named("n", size)
                    below = named("n", size) - 1 if divisor < size else named("n", size)
                    spread = variance if total is None else named("Σ(x − μ)²", variance * divisor) / below
                    first = label == self.scene.classes[0] and each is self.features[0]
                    yield calc(
                        ("mean", label, each.name), Name("μ({} | {})", name, label), average, mean, formula=first
                    )
                    yield calc(
                        ("variance", label, each.name),
                        Name("σ²({} | {})", name, label),
                        spread,
                        variance,
                        formula=first,
                    )

    def frames(self) -> Frames:
        return [plot.frame(plot.description) for _, plot in self.scene.curves]


class Densities(Step):
    kind = "gaussian-densities"
    densities: dict[str, dict[str, Number]]
    features: Context[Sequence[Measured]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Read off the densities"

    def _highest(self, feature: Measured) -> str:
        return labels(leaders({label: log_density(feature.value, *bell[:2]) for label, bell in feature.bells.items()}))

    def text(self) -> str:
        favours = [f"{column_name(each.name)} = {each.value} favours {self._highest(each)}" for each in self.features]
        return sentences(
            "The height of a class's curve at the query's value stands in for the likelihood.",
            len(self.densities) > 1 and f"Here {listed(favours, 4)}.",
            any(height > 1 for found in self.densities.values() for height in found.values())
            and "A density is not a probability, so one above 1 is no mistake: that curve is just narrow.",
        )

    def working(self) -> Working:
        for label in self.scene.classes:
            for each in self.scene.features:
                if isinstance(each, Measured):
                    bell, key = each.bells[label], (label, each.name)
                    working = density(
                        named("x", each.value),
                        named("μ", bell.mean, ("mean", *key)),
                        named("σ²", bell.variance, ("variance", *key)),
                    )
                    name = Name("p({} | {})", column_name(each.name), label)
                    first = label == self.scene.classes[0] and each is self.features[0]
                    yield calc(("density", *key), name, working, self.densities[label][each.name], formula=first)

    def frames(self) -> Frames:
        classes = self.scene.classes
        for feature, plot in self.scene.curves:
            x, heights = feature.value, [self.densities[label][feature.name] for label in classes]
            drawn = [
                marks.line("query", (x, 0), (x, plot.y.high or 0), dashed=True),
                marks.points("heights", [f"class:{label}" for label in classes], [x] * len(classes), heights, classes),
            ]
            yield plot.frame(f"At {plot.x.label} = {x}, the curve of {self._highest(feature)} is highest.", add=drawn)
