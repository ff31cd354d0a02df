"""The E step."""

from collections.abc import Generator
from functools import cached_property

import numpy as np

from steptrace.algorithms.clustering.gaussian_mixture.mixture import Mixture, most_torn
from steptrace.algorithms.clustering.gaussian_mixture.pictures import Scene
from steptrace.algorithms.clustering.gaussian_mixture.steps import WORKED, fitted_line, shown
from steptrace.maths.calculation import Calculation, calc
from steptrace.maths.functions import exp, pi, sqrt, total
from steptrace.maths.names import Name, sub
from steptrace.maths.number import inexact
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import listed, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table


class Expect(Step):
    kind = "e-step"
    round: int
    mixture: Context[Mixture]
    scene: Context[Scene]

    @cached_property
    def torn(self) -> int:
        return most_torn(self.mixture.responsibilities)

    def title(self) -> str:
        return f"Round {self.round}, E step: share out the {rows_word()}"

    def text(self) -> str:
        shares = self.mixture.responsibilities[self.torn]
        parts = [f"{inexact(x):%} to component {place}" for place, x in enumerate(shares, 1) if x > 0.001]
        return sentences(
            (
                f"By Bayes' rule, a component's responsibility r for a {rows_word(1)} is its weight times its density"
                f" there, as a share of the sum over all components. Unlike in k-means, a {rows_word(1)} can belong"
                " partly to each."
                if self.round == 1
                else "The curves have moved, so find the responsibilities again."
            ),
            self.round == 1
            and self.mixture.x.shape[1] > 1
            and (
                "The density N falls with D² = (x − μ)ᵀΣ⁻¹(x − μ), the squared distance from the mean in standard "
                "deviations, and with det Σ, as a wider curve is lower."
            ),
            (
                f"None is more torn than {self.scene.cloud.called(self.torn)}, with {listed(parts, WORKED)}."
                if shares.max() < 0.999
                else f"Here every {rows_word(1)} belongs almost wholly to one component."
            ),
        )

    def _bell(self, place: int) -> Term:
        """The density on a line."""
        mixture = self.mixture
        x, mean, variance = (
            term(shown(float(each)))
            for each in (mixture.x[self.torn, 0], mixture.means[place, 0], mixture.covariances[place, 0, 0])
        )
        return term(exp(-((x - mean) ** 2 / (2 * variance))) / sqrt(2 * pi(x) * variance))

    def _density(self, place: int, scope: str) -> Generator[Calculation, None, Term]:
        """The density, after the lines that it builds on."""
        mixture, size, index = self.mixture, self.mixture.x.shape[1], sub(place + 1)
        if size == 1:
            return self._bell(place)
        keys = (scope, "mahalanobis", place + 1), (scope, "determinant", place + 1)
        distance = inexact(mixture.distances(mixture.x[[self.torn]])[0, place])
        determinant = inexact(np.exp(mixture.log_determinants[place]))
        workings = term(distance), term(determinant)
        (a, b), (_, d) = mixture.covariances[place, :2, :2].tolist()
        if size == 2 and determinant.f > 1e-6 * a * d:  # Any flatter, and a calculator could not redo it.
            pairs = zip(mixture.x[self.torn].tolist(), mixture.means[place].tolist(), strict=True)
            u, v = (term(gap if (gap := shown(x) - shown(mean)).d else inexact(x - mean)) for x, mean in pairs)
            xx, xy, yy = (term(shown(each)) for each in (a, b, d))
            if (exact := shown(a) * shown(d) - shown(b) ** 2).d:
                determinant = exact
            form = yy * u**2 - 2 * xy * u * v + xx * v**2
            workings = form / named("det", determinant, keys[1]), xx * yy - xy**2
        yield calc(keys[1], f"det Σ{index}", workings[1], determinant)
        yield calc(keys[0], f"D{index}²", workings[0], distance)
        height = exp(-(named("D²", distance, keys[0]) / 2)) if distance else term(1)
        return term(height / sqrt((2 * pi(height)) ** size * named("det", determinant, keys[1])))

    def working(self) -> Working:
        mixture, scope = self.mixture, f"round-{self.round}"
        tag, name = self.scene.cloud.tag(self.torn), self.scene.cloud.original.names[self.torn]
        if (
            len(mixture.means) > WORKED
            or abs(mixture.log_densities[self.torn]) > 200
            or np.abs(mixture.log_determinants).max() > 200
        ):
            return
        scores = []
        for place, weight in enumerate(mixture.weights.tolist()):
            key, density = (scope, "score", name, place + 1), (yield from self._density(place, scope))
            line = calc(key, Name(f"π{sub(place + 1)} N{sub(place + 1)}({{}})", tag), shown(weight) * density)
            yield line
            scores.append(named("score", line.value, key))
        for place, score in enumerate(scores):
            label, share = Name(f"r{sub(place + 1)}({{}})", tag), inexact(mixture.responsibilities[self.torn, place])
            yield fitted_line((scope, "responsibility", name, place + 1), label, score / total(scores), share)

    def frames(self) -> Frames:
        cloud, shares = self.scene.cloud, self.mixture.responsibilities
        said = f"Each {rows_word(1)} has the colour of the component that holds more than half of it."
        yield self.scene.frame(said, self.mixture, shares)
        if len(cloud) <= table.MOST_ROWS and shares.shape[1] < table.MOST_COLUMNS:
            lines = [
                table.row(id, [cloud.tag(row), *[f"{x:.3f}" for x in shares[row]]], [None, *shares[row].tolist()])
                for row, id in enumerate(cloud.ids(range(len(cloud))))
            ]
            about = f"Each {rows_word(1)}'s shares, which add up to 1."
            yield table.Table(
                "responsibilities",
                "Responsibilities",
                about,
                [rows_word(1), *[f"r{sub(place + 1)}" for place in range(shares.shape[1])]],
                lines,
            ).frame(about)
