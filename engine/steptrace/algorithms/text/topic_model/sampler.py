"""Collapsed Gibbs sampling: the counts, and how one word's topic is drawn from them."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from math import fsum, lgamma

from steptrace.algorithms.common.bayes import smoothed
from steptrace.algorithms.text._corpus import Corpus
from steptrace.maths.formula import formula, original
from steptrace.maths.functions import V, ln

_share = original(smoothed)


def pull(in_document: V, length: V, in_topic: V, size: V, priors: Sequence[V]) -> V:
    """The document's share of a topic, times the topic's share of the word. `priors` is α, Kα, β and Vβ."""
    return _share(in_document, length, priors[0], priors[1]) * _share(in_topic, size, priors[2], priors[3])


_pull: Callable[..., float] = pull
"""On plain floats, for the draws that are not shown."""


@formula
def without_itself(count: int) -> int:
    return count - 1


def togetherness(both: V, leading: V) -> V:
    """One pair's part of the UMass coherence, from counts of documents."""
    return ln((both + 1) / leading)


class Sampler:
    def __init__(self, corpus: Corpus, topics: int, assignments: Sequence[int], alpha: float, beta: float) -> None:
        self.tokens = [(place, word) for place, document in enumerate(corpus.documents) for word in document]
        self.lengths = [len(document) for document in corpus.documents]
        self.assignments = list(assignments)
        self.priors = (alpha, topics * alpha, beta, len(corpus.vocabulary) * beta)
        self.by_document = [[0] * topics for _ in corpus.documents]
        self.by_word = {word: [0] * topics for word in corpus.vocabulary}
        self.sizes = [0] * topics
        for (place, word), topic in zip(self.tokens, assignments, strict=True):
            for counts in (self.by_document[place], self.by_word[word], self.sizes):
                counts[topic] += 1

    def redraw(self, token: int, chance: float) -> None:
        """Gives one word the topic that `chance`, between 0 and 1, falls on."""
        (place, word), old = self.tokens[token], self.assignments[token]
        tables = self.by_document[place], self.by_word[word], self.sizes
        for counts in tables:
            counts[old] -= 1
        length = self.lengths[place] - 1
        ends = list(accumulate([_pull(a, length, b, size, self.priors) for a, b, size in zip(*tables, strict=True)]))
        new = self.assignments[token] = bisect_right(ends, chance * ends[-1], hi=len(ends) - 1)
        for counts in tables:
            counts[new] += 1

    def log_probability(self) -> float:
        """ln P(words, topics), with the shares integrated out."""
        alpha, all_alpha, beta, all_beta = self.priors

        def rising(counts: Sequence[int], prior: float) -> float:
            base = lgamma(prior)
            return fsum([lgamma(count + prior) - base for count in counts if count])

        in_documents = [count for counts in self.by_document for count in counts]
        in_topics = [count for counts in self.by_word.values() for count in counts]
        return (
            rising(in_documents, alpha)
            - rising(self.lengths, all_alpha)
            + rising(in_topics, beta)
            - rising(self.sizes, all_beta)
        )
