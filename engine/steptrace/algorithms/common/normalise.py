"""From scores to probabilities that add up to 1."""

from collections.abc import Mapping
from typing import Any

from steptrace.algorithms.common.bars import bar_chart
from steptrace.algorithms.common.winners import best_few, leaders
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, total
from steptrace.maths.names import Name
from steptrace.maths.number import ONE, Number
from steptrace.maths.terms import named
from steptrace.maths.words import listed, sentences, spoken
from steptrace.trace.exercise import Mistake
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.axes import Axis

_MOST = 12


@formula
def share(score: V, whole: V) -> V:
    return score / whole


class Normalise(Step):
    kind = "normalise"
    total: Number
    posteriors: dict[str, Number] | None
    scores: Context[Mapping[str, Number]]
    score_id: Context[str]
    """The scores were found in the calculations `<score_id>/<class>`."""
    given: Context[str]
    """What the probabilities are conditioned on."""
    remark: Context[str]
    """Replaces the sentence on who wins."""

    def title(self) -> str:
        return "Normalise"

    def text(self) -> str:
        if self.posteriors is None:
            return (
                "Every score is 0, so dividing by their sum is 0/0: the probabilities are undefined, and no class can "
                "be picked. " + self.remark
            ).strip()
        top = leaders(self.posteriors)
        best = self.posteriors[top[0]]
        if len(top) > 1:
            outcome = f"It is a tie between {listed(map(spoken, top))}, at {best:%} each, so there is no winner."
        else:
            outcome = f"Dividing cannot change the order, so {spoken(top[0])} wins, with probability {best:%}."
        if self.total != 1:
            how = "The scores do not add up to 1, so divide each by their sum."
        elif self.total.exact:
            how = "The scores happen to add up to 1 already, so dividing by their sum changes nothing."
        else:
            how = "Divide each score by their sum."
        return sentences(how, self.remark or outcome)

    def working(self) -> Working:
        if self.posteriors is None:
            return
        scores = {label: named("score", score, (self.score_id, label)) for label, score in self.scores.items()}
        whole = total(scores.values())
        if len(scores) > 3:
            yield calc("total", "sum of scores", whole, self.total)
            whole = named("sum", self.total, "total")
        for label in best_few(self.scores, _MOST):
            name, posterior = Name("P({} | {})", label, self.given), self.posteriors[label]
            unlike = ONE if 1e-9 < 1 - posterior.f < 0.001 else None
            yield calc(("posterior", label), name, share(scores[label], whole), posterior, unlike=unlike)

    def frames(self) -> Frames:
        if self.posteriors is None:
            return
        labels = best_few(self.scores, _MOST)
        shares = [f"{self.posteriors[label]:%}" for label in labels]
        bars = {f"class:{label}": self.posteriors[label] for label in labels}
        said = "Bars of the probabilities: " + listed([f"{a} {b}" for a, b in zip(labels, shares, strict=True)]) + "."
        x, y = Axis("", names=labels), Axis("probability", 0, 1.15)
        plot = bar_chart("posteriors", "Probabilities", said, bars, x, y, classes=labels, labels=shares)
        yield plot.frame(said, chosen=[f"class:{label}" for label in leaders(self.posteriors) if label in labels])


def normalised(scores: Mapping[str, Number], score_id: str = "score", given: str = "x", remark: str = "") -> Normalise:
    whole = total(scores.values())
    posteriors = {label: share(score, whole) for label, score in scores.items()} if whole else None
    left = [label for label, score in scores.items() if score or not score.exact]
    if posteriors and len(left) == 1 and posteriors[left[0]] == ONE:
        posteriors[left[0]] = ONE  # However the one score is rounded, its share of itself is exact.
    return Normalise(whole, posteriors, scores, score_id, given, remark)


NOT_NORMALISED: Mistake[Any] = Mistake(
    "not-normalised",
    "That is the score. Divide it by the sum of all the scores.",
    "normalise",
    swaps={share: lambda score, _: score},
)
