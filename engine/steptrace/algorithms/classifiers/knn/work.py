from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.classifiers.knn.pictures import Scene
from steptrace.algorithms.classifiers.knn.problem import Problem, Result, Settings
from steptrace.algorithms.classifiers.knn.ranking import LISTED, Ranking, rank, tally, weighted_mean, weights_of
from steptrace.algorithms.classifiers.knn.steps import Average, Decide, Poll, SortDistances, Vote
from steptrace.algorithms.classifiers.knn.swamping import FeatureSwamps, swamped
from steptrace.algorithms.common.scaling import Scaler, fit_scaler, scaled
from steptrace.algorithms.common.winners import leaders, verdict
from steptrace.inputs.dataset import Dataset, Row
from steptrace.maths.functions import total
from steptrace.maths.number import ZERO, Number
from steptrace.trace.algorithm import Model
from steptrace.trace.flow import Steps


def nearest_neighbours(problem: Problem) -> Steps[Result]:
    data, query = problem.dataset, problem.asked(problem.query)
    problem.check(data)
    scaler = yield from scaled(data, problem.scale, query)
    ranking = rank(scaler.dataset(data), scaler.row(data, query), problem.measure, max(LISTED, *problem.ks) + 1)
    scene = Scene(ranking, problem, data)
    yield SortDistances.of(scene)
    polls: list[Poll] = []
    for k in problem.ks:
        polls.append(poll(scene, k, polls[-1] if polls else None))
        yield polls[-1]
    last = polls[-1]
    if ranges := swamped(data, problem):
        fair = Neighbours(problem, data, fit_scaler(data, "min-max")).poll(query)
        yield FeatureSwamps(ranges, fair.neighbours, fair.prediction, last, fair)
    by_k = {str(each.k): each.prediction for each in polls}
    yield Decide(by_k, polls, scene)
    return Result(last.prediction, last.tied, last.neighbours, by_k)


def poll(scene: Scene, k: int, before: Poll | None = None) -> Poll:
    data, voters, weights = scene.ranking.data, scene.ranking.neighbours[:k], scene.settings.weights
    names = tuple([data.names[voter.row] for voter in voters])
    if scene.settings.task == "regress":
        values = [data.target.number(voter.row) for voter in voters]
        return Average(k, names, weighted_mean(values, weights_of(voters, weights)), (), scene, before)
    votes = tally(data, voters, weights)
    return Vote(k, names, *verdict(leaders(votes)), scene, before, votes)


@dataclass(frozen=True)
class Neighbours:
    settings: Settings
    data: Dataset
    scaler: Scaler

    @cached_property
    def _scaled(self) -> Dataset:
        return self.scaler.dataset(self.data)

    def poll(self, row: Row) -> Poll:
        k = self.settings.ks[-1]
        ranking: Ranking = rank(self._scaled, self.scaler.row(self.data, row), self.settings.measure, k)
        return poll(Scene(ranking, self.settings, self.data), k)

    def predict(self, row: Row) -> str | Number:
        found = self.poll(row)
        return found.tied[0] if found.prediction is None else found.prediction

    def score(self, row: Row, label: str) -> Number:
        found = self.poll(row)
        return found.votes.get(label, ZERO) / total(found.votes.values()) if isinstance(found, Vote) else ZERO


def fit(settings: Settings, data: Dataset) -> Steps[Model]:
    settings.check(data)
    return Neighbours(settings, data, (yield from scaled(data, settings.scale)))
