"""Each class's score, as a product or as a sum of logarithms."""

from itertools import islice

from steptrace.algorithms.common.bayes import score
from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.text.text_naive_bayes.problem import Evidence, factor, log_factor
from steptrace.algorithms.text.text_naive_bayes.steps import MOST_WORDS, ByClass, shown_classes
from steptrace.maths.calculation import calc
from steptrace.maths.functions import abridged, exp, ln, product
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import labels, sentences
from steptrace.trace.step import Context, Step, Working


def _first_words(likelihoods: ByClass, label: str) -> list[tuple[str, Term]]:
    return [
        (word, named("P", each, ("likelihood", label, word)))
        for word, each in islice(likelihoods[label].items(), MOST_WORDS)
    ]


class MultiplyScores(Step):
    kind = "multiply-scores"
    scores: dict[str, Number]
    priors: Context[dict[str, Number]]
    likelihoods: Context[ByClass]
    evidence: Context[Evidence]

    def title(self) -> str:
        return "Multiply"

    def text(self) -> str:
        if not self.evidence.times:
            return "The query has no word that the documents hold, so each score is just the prior."
        top, zero = leaders(self.scores), [label for label, each in self.scores.items() if not each]
        how = (
            "P for each word that the query holds, and by 1 − P for each that it lacks"
            if self.evidence.bernoulli
            else "the likelihood of each word of the query, once for each time that it comes"
        )
        overturned = set(top).isdisjoint(leaders(self.priors))
        return sentences(
            f"The naive assumption is that, within a class, words are independent. So multiply the prior by {how}.",
            len(self.evidence.times) > MOST_WORDS and "The last factor stands for all the remaining words.",
            bool(zero) and f"A factor of 0 rules out {labels(zero)}.",
            len(zero) < len(self.scores)
            and f"The highest score goes to {labels(top)}{': the words have overturned the priors' * overturned}.",
        )

    def working(self) -> Working:
        times = self.evidence.times
        for label in shown_classes(self.scores):
            factors = [factor(each, times[word]) for word, each in _first_words(self.likelihoods, label)]
            if rest := [
                factor(each, times[word]) for word, each in islice(self.likelihoods[label].items(), MOST_WORDS, None)
            ]:
                factors.append(term(product(rest)))
            working = score(named("P", self.priors[label], ("prior", label)), factors)
            yield calc(("score", label), Name("score({})", label), working, self.scores[label])


class AddLogs(Step):
    kind = "add-log-scores"
    logs: dict[str, Number]
    scores: dict[str, Number]
    priors: Context[dict[str, Number]]
    likelihoods: Context[ByClass]
    evidence: Context[Evidence]

    def title(self) -> str:
        return "Add the logarithms"

    def text(self) -> str:
        return sentences(
            "A product of so many small factors would round to 0 in a computer, so add their logarithms instead, which"
            f" keeps the order. The highest sum goes to {labels(leaders(self.logs))}.",
            "Subtract it from each sum before undoing the logarithm: that divides every score by the highest, and"
            " changes no probability.",
            len(self.evidence.times) > MOST_WORDS and "The last term of a sum stands for all the remaining words.",
        )

    def working(self) -> Working:
        times, best = self.evidence.times, leaders(self.logs)[0]
        shown = [label for label in shown_classes(self.logs) if self.logs[label].finite]
        for label in shown:
            parts = [log_factor(each, times[word]) for word, each in _first_words(self.likelihoods, label)]
            working = abridged(
                [ln(named("P", self.priors[label], ("prior", label))), *parts],
                self.logs[label],
                len(times) - len(parts),
            )
            yield calc(("log-score", label), Name("ln score({})", label), working, self.logs[label])
        for label in shown:
            own, top = (named("ln", self.logs[each], ("log-score", each)) for each in (label, best))
            yield calc(("score", label), Name("relative score({})", label), exp(own - top), self.scores[label])
