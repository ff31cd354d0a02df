"""Where repeated multiplication by the adjacency matrix leads, on any graph, connected or not."""

from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from steptrace.algorithms.networks._paths import components
from steptrace.algorithms.networks.centrality.network import Network
from steptrace.maths.functions import Array, sqrt, total
from steptrace.maths.number import Number, inexact, number, ratio


class Spectrum:
    def __init__(self, network: Network) -> None:
        self.network, self.groups = network, components(network.links)
        self.matrix = np.zeros((network.size, network.size))
        for node, sources in enumerate(network.back):
            self.matrix[node, sources] = 1
        values: Any = np.linalg.eigvals if network.graph.directed else np.linalg.eigvalsh
        spectra = [values(self.matrix[np.ix_(group, group)]) for group in self.groups]
        self.growths = [float(each.real.max()) for each in spectra]
        self.largest = max(self.growths)
        self.settles = all(np.sum(abs(each) >= self.largest * (1 - 1e-9)) < 2 for each in spectra) and self.largest > 0
        """Whether plain multiplication has a limit. If not, it swings to and fro, or dies out."""

    @cached_property
    def _limit(self) -> Array:
        """The direction of (A + I)ᵏ times all ones, as k grows.

        Each group that grows at the full rate multiplies what flows through it by k, so only the nodes at the end of
        the longest chains of such groups keep a share.
        """
        x, depth = np.zeros(self.network.size), np.zeros(self.network.size, dtype=int)
        for group, growth in zip(self.groups, self.growths, strict=True):
            rows, size = self.matrix[group], len(group)
            level = depth[rows.any(axis=0)].max(initial=0)
            inflow = rows @ np.where(depth == level, x, 0) + (level == 0)
            shifted = self.largest * np.eye(size) - rows[:, group]
            if growth < self.largest * (1 - 1e-11):
                x[group], depth[group] = np.linalg.solve(shifted, inflow), level
            else:
                bordered = np.block([[shifted, np.ones((size, 1))], [np.ones((1, size)), np.zeros((1, 1))]])
                right, left = (np.linalg.solve(m, np.eye(size + 1)[-1])[:-1] for m in (bordered, bordered.T))
                x[group], depth[group] = right * (left @ inflow) / (left @ right), level + 1
        x = np.where(depth == depth.max(), x, 0)
        x = np.where(x > 1e-14 * x.max(), x / x.max(), 0)
        return x / np.linalg.norm(x)

    def eigenpair(self) -> tuple[Number, list[Number]]:
        """Exact where the squares are short fractions: those are guessed from the floats, and then proved."""
        floats, value = self._limit.tolist(), sqrt(ratio(round(self.largest**2)))
        if abs(value.f - self.largest) > 1e-11:
            return inexact(self.largest), list(map(inexact, floats))
        guess = [sqrt(number(Fraction(x * x).limit_denominator(10_000))) for x in floats]
        gaps = (total(guess[i] for i in row) - value * x for row, x in zip(self.network.back, guess, strict=True))
        if np.allclose([x.f for x in guess], floats, rtol=0, atol=1e-12) and all(g.exact and not g for g in gaps):
            return value, guess
        return inexact(self.largest), list(map(inexact, floats))
