from dataclasses import dataclass

from steptrace.algorithms.classifiers.naive_bayes.evidence import Counted, Evidence, Measured, density
from steptrace.algorithms.classifiers.naive_bayes.gaussians import Densities, FitCurves
from steptrace.algorithms.classifiers.naive_bayes.pictures import Scene
from steptrace.algorithms.classifiers.naive_bayes.problem import Problem, Result, Settings
from steptrace.algorithms.classifiers.naive_bayes.scores import LogScores, Scores, Table, in_logs, underflows
from steptrace.algorithms.classifiers.naive_bayes.sources import Tables, from_counts
from steptrace.algorithms.classifiers.naive_bayes.steps import CountLikelihoods, Priors, Smooth
from steptrace.algorithms.common.bayes import score, smoothed
from steptrace.algorithms.common.choices import check_either
from steptrace.algorithms.common.normalise import normalised
from steptrace.algorithms.common.winners import leaders, verdict
from steptrace.inputs.dataset import Dataset, Row
from steptrace.maths.number import ZERO, Number, ratio
from steptrace.trace.algorithm import Model
from steptrace.trace.flow import Steps, answer


def naive_bayes(problem: Problem) -> Steps[Result]:
    check_either(problem, "data", "counts")
    if problem.counts is not None:
        return classify(from_counts(problem, problem.counts), problem)
    return classify(Tables(problem, problem.dataset).evidence(problem.asked(problem.query, partial=True)), problem)


def classify(evidence: Evidence, settings: Settings) -> Steps[Result]:
    scene, totals, alpha = Scene(evidence), evidence.totals, settings.alpha
    priors = priors_of(totals, alpha if settings.smooth_priors else ZERO)
    yield Priors(totals, priors, alpha if settings.smooth_priors else ZERO, scene)
    found: Table = {label: {} for label in totals}
    if counted := [feature for feature in evidence.features if isinstance(feature, Counted)]:
        found = shares(counted, totals, ZERO)
        yield CountLikelihoods(found, priors, bool(alpha), counted, scene)
        if alpha:
            found = shares(counted, totals, alpha)
            yield Smooth(alpha, found, settings.smooth_priors, counted, scene)
    if measured := [feature for feature in evidence.features if isinstance(feature, Measured)]:
        yield FitCurves.of(measured, scene)
        heights = {c: {f.name: density(f.value, *f.bells[c][:2]) for f in measured} for c in totals}
        yield Densities(heights, measured, scene)
        found = {label: found[label] | heights[label] for label in totals}
    likelihoods = {label: {each.name: found[label][each.name] for each in evidence.features} for label in totals}
    scores = {label: score(priors[label], list(likelihoods[label].values())) for label in totals}
    step: Scores | LogScores = Scores(scores, priors, likelihoods, bool(alpha), scene)
    if underflows(scores, likelihoods):
        step = in_logs(priors, likelihoods, evidence)
    yield step
    final = normalised(step.scores, step.score_id, remark=step.remark())
    yield final
    return Result(
        *verdict(leaders(step.scores)) if final.posteriors else (None, tuple(totals)),
        priors,
        likelihoods,
        scores,
        final.posteriors,
    )


def _share(count: int, size: int, alpha: Number, values: int) -> Number:
    return smoothed(ratio(count), ratio(size), alpha, alpha * values) if alpha else ratio(count, size)


def priors_of(totals: dict[str, int], alpha: Number) -> dict[str, Number]:
    size = sum(totals.values())
    return {label: _share(count, size, alpha, len(totals)) for label, count in totals.items()}


def shares(features: list[Counted], totals: dict[str, int], alpha: Number) -> Table:
    return {c: {f.name: _share(f.counts[c], size, alpha, f.values) for f in features} for c, size in totals.items()}


@dataclass(frozen=True)
class Classifier:
    tables: Tables

    def _result(self, row: Row) -> Result:
        return answer(classify(self.tables.evidence(row), self.tables.settings))

    def predict(self, row: Row) -> str:
        result = self._result(row)
        return result.tied[0] if result.prediction is None else result.prediction

    def score(self, row: Row, label: str) -> Number:
        return (self._result(row).posteriors or {}).get(label, ZERO)


def fit(settings: Settings, data: Dataset) -> Steps[Model]:
    tables, alpha = Tables(settings, data), settings.alpha if settings.smooth_priors else ZERO
    yield Priors(tables.totals, priors_of(tables.totals, alpha), alpha, Scene(Evidence(tables.totals, (), ())))
    return Classifier(tables)
