"""The M step, which ends a round."""

import numpy as np

from steptrace.algorithms.clustering._coordinates import numbers, vector
from steptrace.algorithms.clustering.gaussian_mixture.mixture import Mixture
from steptrace.algorithms.clustering.gaussian_mixture.pictures import Scene
from steptrace.algorithms.clustering.gaussian_mixture.steps import WORKED, fitted_line, means_of
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import Array, total
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.names import sub
from steptrace.maths.number import Number, inexact
from steptrace.maths.terms import Key, Term, named, term
from steptrace.maths.words import rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working

_TERMS = 8


def _entries(values: Array) -> Number | Vector | Matrix:
    """With one feature, a mean or a covariance is a plain number."""
    if values.size == 1:
        return inexact(values.item())
    return vector(values) if values.ndim == 1 else numbers(values)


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

    def _key(self, *parts: str | int) -> Key:
        return (f"round-{self.round}", *parts)

    def _shares(self, place: int) -> dict[int, Term]:
        """By row, if there are few enough to write out. Those that would not show in a sum are left out."""
        if len(self.mixture.x) > _TERMS:
            return {}
        names, least = self.scene.cloud.original.names, 1e-13 * self.mixture.weights[place]
        return {
            row: named("r", inexact(share), self._key("responsibility", names[row], place + 1))
            for row, share in enumerate(self.before.responsibilities[:, place].tolist())
            if share > least
        }

    def _written_out(self, place: int, shares: dict[int, Term]) -> tuple[Term, Term]:
        """Σ rx and Σ r(x − μ)², for a few rows on a line."""
        mean = named("μ", inexact(self.mixture.means[place, 0]), self._key("mean", place + 1))
        pairs = [(share, term(self.scene.points.point(row)[0])) for row, share in shares.items()]
        return total([r * x for r, x in pairs]), total([r * (x - mean) ** 2 for r, x in pairs])

    def _totals(self, place: int, count: float, added: Array) -> tuple[Term, Term]:
        """The same two sums, each as one value."""
        sums, scatter = self.mixture.means[place] * count, (self.mixture.covariances[place] - added) * count
        return term(_entries(sums)), term(_entries(scatter))

    def working(self) -> Working:
        mixture, (size, features) = self.mixture, self.mixture.x.shape
        added = self.regularise.f * np.eye(features)
        for place in np.flatnonzero(mixture.weights > 1e-100)[:WORKED].tolist():
            shares, index = self._shares(place), sub(place + 1)
            whole, key = inexact(mixture.weights[place] * size), self._key("count", place + 1)
            yield calc(key, f"n{index}", total(shares.values()) if shares else whole, whole)
            count = named(f"n{index}", whole, key)
            yield calc(self._key("weight", place + 1), f"π{index}", count / size, inexact(mixture.weights[place]))
            if features > WORKED:
                continue
            on_a_line = features == 1
            sums, scatter = (
                self._written_out(place, shares) if on_a_line and shares else self._totals(place, whole.f, added)
            )
            spread = scatter / count
            if self.regularise:
                spread += term(self.regularise if on_a_line else numbers(added))
            yield fitted_line(self._key("mean", place + 1), f"μ{index}", sums / count, _entries(mixture.means[place]))
            label = f"σ{index}²" if on_a_line else f"Σ{index}"
            yield fitted_line(self._key("covariance", place + 1), label, spread, _entries(mixture.covariances[place]))

    def frames(self) -> Frames:
        said = f"The components move from the dashed outlines to {means_of(self.mixture)}."
        yield self.scene.frame(said, self.mixture, self.before.responsibilities, self.before, tuple(self.collapsed))


class MoreRounds(Step):
    kind = "more-rounds"
    first: int
    last: int
    climbs: Context[bool]

    def title(self) -> str:
        return f"Rounds {self.first} to {self.last}"

    def text(self) -> str:
        return sentences(
            f"The E and M steps go on in turn up to round {self.last}.",
            self.climbs and "No round can lower the log-likelihood.",
        )
