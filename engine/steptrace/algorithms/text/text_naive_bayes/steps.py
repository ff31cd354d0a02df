"""The priors, the counts and the likelihoods."""

from collections.abc import Mapping
from itertools import islice

from steptrace.algorithms.common.bayes import smoothed
from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.text._pictures import MOST_BARS, bar_chart, word_table
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.text_naive_bayes.problem import Evidence, factor
from steptrace.errors import quoted
from steptrace.maths.calculation import calc
from steptrace.maths.functions import ln, log
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, labels, listed, plural, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.table import MOST_ROWS

type ByClass = dict[str, dict[str, Number]]
MOST_WORDS = 15
_MOST_CLASSES = 6


def shown_classes(scores: Mapping[str, Number]) -> list[str]:
    return list(dict.fromkeys([*islice(scores, _MOST_CLASSES), leaders(scores)[0]]))


class CountPriors(Step):
    kind = "count-priors"
    priors: dict[str, Number]
    evidence: Context[Evidence]

    def title(self) -> str:
        return "Find the priors"

    def text(self) -> str:
        top = leaders(self.priors)
        if len(self.priors) == 1:
            outcome = "There is only one class, so it must win."
        else:
            outcome = "The classes start level." if len(top) == len(self.priors) else f"That puts {labels(top)} ahead."
        if self.evidence.problem.priors:
            return f"The priors are given: they say how likely each class is before the query is read. {outcome}"
        return f"Before the query is read, a class is as likely as its share of the documents. {outcome}"

    def working(self) -> Working:
        problem = self.evidence.problem
        for label in shown_classes(self.priors):
            share = term(self.evidence.tallies[label].documents) / len(problem.documents)
            prior = self.priors[label]
            yield calc(("prior", label), Name("P({})", label), prior if problem.priors else share, prior)


class CountWords(Step):
    kind = "count-words"
    vocabulary_size: int
    evidence: Context[Evidence]

    def title(self) -> str:
        return "Count the documents that hold each word" if self.evidence.bernoulli else "Count the words of each class"

    def text(self) -> str:
        evidence = self.evidence
        unit = "document" if evidence.bernoulli else "word"
        sizes = listed(
            [f"{spoken(label)} has {plural(tally.size, unit)}" for label, tally in evidence.tallies.items()], 4
        )
        unseen = [word for word in evidence.query if word not in evidence.times]
        return sentences(
            (
                f"The Bernoulli model asks only whether a document holds a word, so repeats count once: {sizes}."
                if evidence.bernoulli
                else f"Pour each class's documents into one bag, and count every occurrence: {sizes}."
            ),
            f"The vocabulary, over all classes, has {plural(self.vocabulary_size, 'different word')}.",
            bool(unseen)
            and f"No document holds the query's {quotes(unseen)}, so {agree(len(unseen), 'it says', 'they say')}"
            f" nothing of any class and {agree(len(unseen), 'is', 'are')} left out.",
        )

    def frames(self) -> Frames:
        evidence = self.evidence
        asked = [word for word, times in evidence.times.items() if times][:MOST_ROWS]
        shown = list(dict.fromkeys([*asked, *evidence.problem.corpus.shown]))[:MOST_ROWS]
        picture = word_table(
            "counts",
            "Counts by class",
            shown,
            [(label, tally.counts) for label, tally in evidence.tallies.items()],
            self.vocabulary_size,
        )
        yield picture.frame(
            "Each word's count in each class, with the query's words first.", current=[f"w:{word}/0" for word in asked]
        )


class Likelihoods(Step):
    kind = "find-likelihoods"
    likelihoods: Context[ByClass]
    evidence: Context[Evidence]

    def title(self) -> str:
        return "Find each word's likelihood"

    def text(self) -> str:
        evidence, alpha = self.evidence, self.evidence.problem.alpha
        zeros = (
            (word, label)
            for label, tally in evidence.tallies.items()
            for word, times in evidence.times.items()
            if times and not tally.counts[word]
        )
        zero = next(zeros, None)
        gain = (
            f"Add {alpha} to the documents with a word, and {alpha} to those without"
            if evidence.bernoulli
            else f"Add {alpha} to the count of every word, seen in that class or not"
        )
        return sentences(
            "A word's likelihood is its count in a class, out of that class's"
            f" {'documents' if evidence.bernoulli else 'words'}.",
            zero
            and f"Class {spoken(zero[1])} never uses {quoted(zero[0])}, and "
            + ("that one zero would erase it." if alpha else "with no smoothing that one zero erases it."),
            bool(alpha) and f"{gain}, so every denominator grows by {alpha} × {evidence.outcomes}.",
            0 in evidence.times.values() and "Words that the query lacks are needed too: their absence is evidence.",
            len(evidence.times) > MOST_WORDS
            and f"The first {MOST_WORDS} of the {len(evidence.times):,} words are worked here.",
        )

    def working(self) -> Working:
        evidence, alpha = self.evidence, self.evidence.problem.alpha
        added = term(evidence.outcomes) if alpha == 1 else term(alpha) * evidence.outcomes
        for label, tally in islice(evidence.tallies.items(), _MOST_CLASSES):
            for word, each in islice(self.likelihoods[label].items(), MOST_WORDS):
                count, size = term(tally.counts[word]), term(tally.size)
                working = smoothed(count, size, term(alpha), added) if alpha else count / size
                yield calc(("likelihood", label, word), Name("P({} | {})", word, label), working, each)


class WeighWords(Step):
    kind = "weigh-words"
    first: str
    second: str
    likelihoods: Context[ByClass]
    evidence: Context[Evidence]

    def title(self) -> str:
        return "See which way each word points"

    def _ratios(self) -> dict[str, Number]:
        """The most telling words that both classes can give, from the highest ratio down."""
        pairs = {
            word: [factor(self.likelihoods[label][word], min(times, 1)) for label in (self.first, self.second)]
            for word, times in self.evidence.times.items()
        }
        ratios = {word: a / b for word, (a, b) in pairs.items() if a and b}
        telling = sorted(ratios, key=lambda word: -round(abs(ln(ratios[word]).f), 10))[:MOST_BARS]
        return {word: ratios[word] for word in sorted(telling, key=lambda word: -ratios[word].f)}

    def _name(self, word: str) -> str:
        return word if self.evidence.times[word] else f"{word} absent"

    def text(self) -> str:
        ratios, first, second = self._ratios(), spoken(self.first), spoken(self.second)
        said = [
            f"Divide a word's likelihood in {first} by that in"
            f" {second}{', the two leading classes' * (len(self.likelihoods) > 2)}. A ratio above 1 speaks for {first},"
            f" and one below 1 for {second}."
        ]
        for label, odds in ((first, ratios), (second, {word: 1 / each for word, each in ratios.items()})):
            if odds and odds[word := leaders(odds)[0]] > 1:
                sign = quoted(word) if self.evidence.times[word] else f"the absence of {quoted(word)}"
                joint = "joint " * (len(leaders(odds)) > 1)
                said.append(
                    f"The {joint}strongest ratio for {label} comes from {sign}, which is {odds[word]:~} times as likely"
                    " there."
                )
        repeated = [word for word, times in self.evidence.times.items() if times > 1]
        return sentences(
            *said,
            len(said) == 1 and bool(ratios) and "Here every ratio is 1.",
            0 in self.evidence.times.values() and "For a word that the query lacks, compare 1 − P.",
            len(ratios) == MOST_BARS < len(self.evidence.times) and f"The {MOST_BARS} most telling are shown.",
            bool(repeated)
            and f"The query repeats {quotes(repeated, 3)}, and a ratio applies once for each occurrence.",
            len(ratios) < min(len(self.evidence.times), MOST_BARS)
            and "A factor of 0 has no ratio here: it rules a class out.",
        )

    def working(self) -> Working:
        for word, ratio in self._ratios().items():
            a, b = (
                factor(
                    named("P", self.likelihoods[label][word], ("likelihood", label, word)),
                    min(self.evidence.times[word], 1),
                )
                for label in (self.first, self.second)
            )
            yield calc(("ratio", word), Name("ratio({})", self._name(word)), a / b, ratio)

    def frames(self) -> Frames:
        if ratios := self._ratios():
            pulls = {self._name(word): log(each, 2) for word, each in ratios.items()}
            yield bar_chart(
                "ratios",
                "Which way each word points",
                "log₂ of the ratio",
                pulls,
                groups=[self.first if each >= 1 else self.second for each in ratios.values()],
            )
