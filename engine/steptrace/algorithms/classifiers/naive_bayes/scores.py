"""The steps that multiply the evidence together."""

from typing import ClassVar

from steptrace.algorithms.classifiers.naive_bayes.evidence import Counted, Evidence, Measured, log_density
from steptrace.algorithms.classifiers.naive_bayes.pictures import MOST_CLASSES, Scene
from steptrace.algorithms.common.bayes import score
from steptrace.algorithms.common.winners import leaders
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import exp, ln, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import labels, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

type Table = dict[str, dict[str, Number]]
"""A likelihood for each class and feature."""


class Scores(Step):
    kind = "multiply-scores"
    score_id: ClassVar[str] = "score"
    scores: dict[str, Number]
    priors: Context[dict[str, Number]]
    likelihoods: Context[Table]
    smoothed: Context[bool]
    scene: Context[Scene]

    def title(self) -> str:
        return "Multiply to get the scores"

    def text(self) -> str:
        top, start = leaders(self.scores), leaders(self.priors)
        if len(self.scores) == 1:
            outcome = ""
        elif not any(self.scores.values()):
            outcome = "Every product holds a zero."
        elif len(top) > 1:
            outcome = f"The scores of {labels(top)} are equal."
        else:
            best, second = apart(*sorted(self.scores.values(), reverse=True)[:2])
            turned = "" if top[0] in start else f", so the evidence has overturned the prior lead of {labels(start)}"
            outcome = f"The highest is {spoken(top[0])}, with {best} against {second}{turned}."
        return sentences(
            "By Bayes' rule, a class's probability is in proportion to its prior times its likelihoods.", outcome
        )

    def remark(self) -> str:
        """What normalising should point out, where a zero count is or was at work."""
        counted = [each for each in self.scene.evidence.features if isinstance(each, Counted)]
        spared = [label for label in self.scores if all(each.counts[label] for each in counted)]
        if not spared and not self.smoothed:
            return 'Smoothing ("alpha": 1) would give an answer.'
        if len(spared) != 1 or len(self.scores) == 1 or len(top := leaders(self.scores)) > 1:
            return ""
        if not self.smoothed:
            return f"So {spoken(top[0])} wins with probability 1, but only because a zero count erased all else."
        if top[0] == spared[0]:
            return f"The winner is still {spoken(top[0])}, but no longer with certainty."
        return (
            f"Now {spoken(top[0])} wins: without smoothing, a zero count would have handed it to {spoken(spared[0])}."
        )

    def working(self) -> Working:
        counted = "smoothed" if self.smoothed else "likelihood"
        for label in dict.fromkeys([*self.scene.classes, leaders(self.scores)[0]]):
            factors = [
                named(
                    "P",
                    self.likelihoods[label][each.name],
                    (counted if isinstance(each, Counted) else "density", label, each.name),
                )
                for each in self.scene.evidence.features
            ]
            working = score(named("P", self.priors[label], ("prior", label)), factors)
            yield calc(("score", label), Name("score({})", label), working, self.scores[label])

    def frames(self) -> Frames:
        scene, top = self.scene, leaders(self.scores)
        cells = scene.filled(self.likelihoods)
        cells |= {"prior": scene.line("prior", self.priors), "score": scene.line("score", self.scores)}
        chosen = [table.cell("score", place) for place, label in enumerate(scene.classes, 1) if label in top]
        yield scene.table.frame(
            f"Each column multiplies down to its score. Highest: {labels(top)}.", stage=2, set=cells, chosen=chosen
        )


def underflows(scores: dict[str, Number], likelihoods: Table) -> bool:
    """Whether floats are too short for the scores that are not truly 0."""
    possible = [score for label, score in scores.items() if all(p or not p.exact for p in likelihoods[label].values())]
    return bool(possible) and not (all(score.finite for score in possible) and max(possible).f > 1e-250)


class LogScores(Step):
    kind = "add-log-scores"
    score_id: ClassVar[str] = "relative-score"
    logs: dict[str, Number]
    scores: dict[str, Number]
    """Each score, divided by the highest."""
    parts: Context[dict[str, list[Number]]]

    def title(self) -> str:
        return "Add the logarithms"

    def text(self) -> str:
        return (
            "The products are beyond what any calculator can hold, so add the logarithms of the prior and the "
            f"likelihoods instead. The highest sum belongs to {labels(leaders(self.logs))}. Subtracting it from each "
            "sum divides all the scores by one number, which leaves their proportions as they were."
        )

    def remark(self) -> str:
        return ""

    def working(self) -> Working:
        best = leaders(self.logs)[0]
        shown = [label for label in dict.fromkeys([*list(self.logs)[:MOST_CLASSES], best]) if self.logs[label].finite]
        for label in shown:
            yield calc(
                ("log-score", label), Name("ln score({})", label), total(map(term, self.parts[label])), self.logs[label]
            )
        for label in shown:
            own, top = (named("ln", self.logs[each], ("log-score", each)) for each in (label, best))
            yield calc((self.score_id, label), Name("relative score({})", label), exp(own - top), self.scores[label])


def in_logs(priors: dict[str, Number], likelihoods: Table, evidence: Evidence) -> LogScores:
    def logged(feature: Counted | Measured, label: str) -> Number:
        if isinstance(feature, Counted):
            return ln(likelihoods[label][feature.name])
        return log_density(feature.value, *feature.bells[label][:2])

    parts = {
        label: [ln(prior), *(logged(each, label) for each in evidence.features)] for label, prior in priors.items()
    }
    logs = {label: total(each) for label, each in parts.items()}
    best = max(logs.values())
    return LogScores(logs, {label: exp(each - best) for label, each in logs.items()}, parts)
