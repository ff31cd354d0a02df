"""The rows in order of distance, and their votes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from steptrace.algorithms.classifiers.knn.categories import coded
from steptrace.algorithms.common.distance import Metric, nearest
from steptrace.inputs.dataset import Dataset, Row
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, dot, total
from steptrace.maths.number import ONE, ZERO, Number

LISTED = 10
"""At least this many of the nearest rows are ranked, for the table."""


class Neighbour(NamedTuple):
    row: int
    key: Number
    distance: Number


@dataclass(frozen=True, eq=False)
class Ranking:
    data: Dataset
    query: Row
    metric: Metric
    neighbours: list[Neighbour]

    def level_with(self, k: int) -> list[Neighbour]:
        """The rows beyond the k-th that are no further away than it."""
        last, level = self.neighbours[k - 1].key, []
        for neighbour in self.neighbours[k:]:
            if neighbour.key != last:
                break
            level.append(neighbour)
        return level


@formula
def rank(data: Dataset, query: Row, metric: Metric, count: int) -> Ranking:
    if metric.name != "hamming":
        data, query = coded(data, query)
    found = nearest(data, query, metric, count)
    return Ranking(data, query, metric, [Neighbour(row, key, metric.distance(key)) for key, row in found])


@formula
def weight(distance: V, weights: str) -> V:
    return 1 / distance if weights == "inverse" else 1 / distance**2


def weighted_mean(values: Sequence[V], weights: Sequence[V]) -> V:
    return dot(weights, values) / total(weights)


def weights_of(voters: Sequence[Neighbour], weights: str) -> list[Number]:
    if weights == "uniform":
        return [ONE] * len(voters)
    if not voters[0].distance:
        return [ZERO if voter.distance else ONE for voter in voters]
    return [weight(voter.distance, weights) for voter in voters]


def tally(data: Dataset, voters: Sequence[Neighbour], weights: str) -> dict[str, Number]:
    """The votes of each class that has any, in input order."""
    votes: dict[str, Number] = {}
    for voter, vote in zip(voters, weights_of(voters, weights), strict=True):
        label = data.labels[voter.row]
        votes[label] = votes[label] + vote if label in votes else vote
    return {label: votes[label] for label in data.classes if label in votes}
