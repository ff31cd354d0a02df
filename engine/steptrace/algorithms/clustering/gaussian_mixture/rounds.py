"""The E step and the M step."""

from __future__ import annotations

from collections.abc import Generator

import numpy as np

from steptrace.algorithms.clustering._coordinates import vector
from steptrace.algorithms.clustering.gaussian_mixture.mixture import Mixture
from steptrace.algorithms.clustering.gaussian_mixture.pictures import Scene
from steptrace.algorithms.clustering.gaussian_mixture.steps import WORKED, means_of, shown
from steptrace.maths.calculation import Calculation, apart, calc
from steptrace.maths.functions import exp, pi, sqrt, total
from steptrace.maths.names import Name, sub
from steptrace.maths.number import Number, inexact
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import listed, rows_word, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

_TERMS = 8


class Expect(Step):
    kind = "e-step"
    round: int
    mixture: Context[Mixture]
    scene: Context[Scene]

    @property
    def torn(self) -> int:
        """The row that is least sure."""
        return int(np.round(self.mixture.responsibilities.max(axis=1), 9).argmin())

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
                f"The most torn is {self.scene.cloud.called(self.torn)}, with {listed(parts, WORKED)}."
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
            yield calc(
                (scope, "responsibility", name, place + 1), Name(f"r{sub(place + 1)}({{}})", tag), score / total(scores)
            )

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


class Maximise(Step):
    kind = "m-step"
    round: int
    regularise: Context[Number]
    collapsed: Context[list[int]]
    before: Context[Mixture]
    mixture: Context[Mixture]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Round {self.round}, M step: refit the curves"

    def _sums(self) -> str:
        """What the totals in the working are, where their terms are not written out."""
        size, features = self.mixture.x.shape
        if features == 1:
            return "So μ = Σ rx/nⱼ and σ² = Σ r(x − μ)²/nⱼ." if size > _TERMS else ""
        return "So μ is the sum of rx over nⱼ, and Σ that of r(x − μ)(x − μ)ᵀ over nⱼ."

    def text(self) -> str:
        said = sentences(
            (
                f"Fit each curve j to all the {rows_word()}, each counting by its responsibility. Their sum nⱼ gives"
                " the weight π = nⱼ/n, the mean is a weighted mean, and the spread is measured round the new mean."
                if self.round == 1
                else "Fit the curves to the new responsibilities."
            ),
            self.round == 1 and self._sums(),
            f"That gives {means_of(self.mixture)}.",
            not self.mixture.weights.all()
            and f"A component with no share in any {rows_word(1)} stays as it is, with weight 0.",
        )
        if self.collapsed:
            return f"{said} Component {self.collapsed[0] + 1} now has no spread in some direction."
        old, new = (inexact(each.log_densities.sum()) for each in (self.before, self.mixture))
        if abs(new.f - old.f) < 1e-5:
            return f"{said} The log-likelihood barely moves, at {new}."
        was, now = apart(old, new)
        return (
            f"{said} The log-likelihood {'rises' if new > old else 'falls, as regularise widens the curves,'} from"
            f" {was} to {now}."
        )

    def working(self) -> Working:
        x, mixture, scope = self.mixture.x, self.mixture, f"round-{self.round}"
        size, features = x.shape
        for place in np.flatnonzero(mixture.weights > 1e-100)[:WORKED].tolist():
            shares, index = (
                [term(inexact(each)) for each in self.before.responsibilities[:, place]] if size <= _TERMS else [],
                sub(place + 1),
            )
            # Shares that would not show in three figures are left out of the written sums.
            rows = [
                row
                for row in range(len(shares))
                if self.before.responsibilities[row, place] > 1e-13 * mixture.weights[place]
            ]
            whole, key = inexact(mixture.weights[place] * size), (scope, "count", place + 1)
            yield calc(key, f"n{index}", total([shares[row] for row in rows]) if rows else whole)
            count, mean = named(f"n{index}", whole, key), vector(mixture.means[place])
            yield calc((scope, "weight", place + 1), f"π{index}", count / size)
            if features == 1 and rows:
                values = {row: term(self.scene.points.point(row)[0]) for row in rows}
                yield calc(
                    (scope, "mean", place + 1), f"μ{index}", total([shares[row] * values[row] for row in rows]) / count
                )
                spread = (
                    total(
                        [
                            shares[row] * (values[row] - named("μ", mean[0], (scope, "mean", place + 1))) ** 2
                            for row in rows
                        ]
                    )
                    / count
                )
                yield calc(
                    (scope, "covariance", place + 1),
                    f"σ{index}²",
                    spread + self.regularise if self.regularise else spread,
                )
            elif features <= WORKED:
                sums = vector(mixture.means[place] * whole.f)
                added = self.regularise.f * np.eye(features)
                scatter = [vector(line * whole.f) for line in mixture.covariances[place] - added]
                spread = term(scatter[0][0] if features == 1 else scatter) / count
                if self.regularise:
                    spread += term(self.regularise if features == 1 else [vector(line) for line in added])
                yield calc((scope, "mean", place + 1), f"μ{index}", term(sums[0] if features == 1 else sums) / count)
                yield calc((scope, "covariance", place + 1), f"σ{index}²" if features == 1 else f"Σ{index}", spread)

    def frames(self) -> Frames:
        said = f"The components move from the dashed outlines to {means_of(self.mixture)}."
        yield self.scene.frame(said, self.mixture, self.before.responsibilities, self.before, tuple(self.collapsed))


class MoreRounds(Step):
    kind = "more-rounds"
    first: int
    last: int

    @classmethod
    def of(cls, skipped: Skipped) -> MoreRounds:
        return cls(skipped.first.round, skipped.last.round)

    def title(self) -> str:
        return f"Rounds {self.first} to {self.last}"

    def text(self) -> str:
        return f"The E and M steps go on in turn up to round {self.last}, each fitting the other a little better."
