"""A mixture of Gaussians, and the two halves of EM."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.maths.formula import formula
from steptrace.maths.functions import Array


@formula
def weighted(log_densities: Array, weights: Array) -> Array:
    found: Array = log_densities + np.log(weights)
    return found


@formula
def spread_about(new_mean: Array, old_mean: Array) -> Array:
    """The point that a new covariance is measured from."""
    return new_mean


def most_torn(responsibilities: Array) -> int:
    """The row that is least sure of its component."""
    return int(np.round(responsibilities.max(axis=1), 9).argmin())


def flat(covariance: Array, sizes: Array) -> bool:
    """Whether a covariance matrix has no spread, or less than none, in some direction, beside those sizes."""
    return not (sizes.all() and np.linalg.eigvalsh(covariance / sizes / sizes[:, None])[0] > 1e-13)


@dataclass(frozen=True, eq=False)
class Mixture:
    x: Array
    """The rows that it is fitted to."""
    weights: Array
    means: Array
    covariances: Array

    @cached_property
    def _factors(self) -> Array:
        return np.linalg.cholesky(self.covariances)

    @cached_property
    def log_determinants(self) -> Array:
        found: Array = 2 * np.log(np.diagonal(self._factors, axis1=1, axis2=2)).sum(axis=1)
        return found

    def distances(self, x: Array) -> Array:
        """The squared Mahalanobis distance of each row from each component."""
        whitened = np.linalg.inv(self._factors) @ (x.T - self.means[:, :, None])
        found: Array = (whitened**2).sum(axis=1).T
        return found

    def log_scores(self, x: Array) -> Array:
        return weighted(-(self.distances(x) + self.log_determinants + x.shape[1] * np.log(2 * np.pi)) / 2, self.weights)

    @cached_property
    def _expectation(self) -> tuple[Array, Array]:
        """In logarithms, so that a row far from every component still has its shares."""
        scores = self.log_scores(self.x)
        top = scores.max(axis=1, keepdims=True)
        shares = np.exp(scores - top)
        sums = shares.sum(axis=1, keepdims=True)
        return shares / sums, (top + np.log(sums))[:, 0]

    @property
    def responsibilities(self) -> Array:
        return self._expectation[0]

    @property
    def log_densities(self) -> Array:
        return self._expectation[1]

    def refitted(self, regularise: float) -> Mixture:
        """A component with no share in any row keeps its place and shape."""
        counts, means, covariances = self.responsibilities.sum(axis=0), self.means.copy(), self.covariances.copy()
        for place in np.flatnonzero(counts):
            shares = self.responsibilities[:, place] / counts[place]
            # Measured from the row with the largest share, so that equal values have exactly that mean.
            anchor = self.x[shares.argmax()]
            means[place] = anchor + shares @ (self.x - anchor)
            gaps = self.x - spread_about(means[place], self.means[place])
            found = (gaps.T * shares) @ gaps
            covariances[place] = (found + found.T) / 2 + regularise * np.eye(len(found))
        return Mixture(self.x, counts / len(self.x), means, covariances)
