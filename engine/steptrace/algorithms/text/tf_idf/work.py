from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain

from steptrace.algorithms.common.hyperplane import norm
from steptrace.algorithms.text._cosines import cosine, made_exact
from steptrace.algorithms.text.tf_idf import search, steps
from steptrace.algorithms.text.tf_idf.problem import (
    Problem,
    Result,
    Weights,
    inverse_frequency,
    term_frequency,
    weight,
)
from steptrace.maths.functions import total
from steptrace.maths.number import ONE, ZERO, Number, ratio
from steptrace.trace.flow import Steps


def _frequencies(problem: Problem, bags: Iterable[Counter[str]], totals: Iterable[int]) -> list[Weights]:
    @cache
    def frequency(count: int, length: int) -> Number:
        return term_frequency(ratio(count), ratio(length), problem.tf, problem.log_base)

    return [
        {word: frequency(counts[word], length) for word in sorted(counts) if word in problem.holding}
        for counts, length in zip(bags, totals, strict=True)
    ]


def _rarities(problem: Problem) -> Weights:
    if problem.idf == "none":
        return dict.fromkeys(problem.holding, ONE)
    found = {
        holding: inverse_frequency(ratio(problem.size), ratio(holding), problem.idf, problem.log_base)
        for holding in set(problem.holding.values())
    }
    return {word: found[holding] for word, holding in problem.holding.items()}


def _weighted(tf: Weights, idf: Weights) -> Weights:
    return {word: weight(each, idf[word]) for word, each in tf.items()}


def _length(weights: Weights) -> Number:
    return norm(list(weights.values()))


def _scaled(weights: Weights, length: Number) -> Weights:
    return {word: x / length for word, x in weights.items()} if length else weights


def _similarity(query: Weights, size: Number, document: Weights, length: Number) -> Number | None:
    if not size or not length:
        return None
    overlap = total([query[word] * x for word, x in document.items() if word in query])
    pairs = ((query.get(word, ZERO), document.get(word, ZERO)) for word in chain(query, document))
    return made_exact(cosine(overlap, size, length), pairs)


def _search(problem: Problem, text: str, idf: Weights, weights: list[Weights]) -> Steps[list[Number | None]]:
    counts = Counter(problem.tokens(text, "query"))
    query = _weighted(_frequencies(problem, [counts], [counts.total()])[0], idf)
    size = _length(query)
    yield search.WeighQuery(size, query, counts, idf, problem)
    lengths = [ONE if problem.normalise and any(each.values()) else _length(each) for each in weights]
    similarities = [_similarity(query, size, each, length) for each, length in zip(weights, lengths, strict=True)]
    yield search.Compare(similarities, query, size, weights, lengths, problem)
    return similarities


def tf_idf(problem: Problem) -> Steps[Result]:
    corpus = problem.corpus
    yield steps.CountWords(len(corpus.vocabulary), corpus)
    weights = tf = _frequencies(problem, corpus.counts, problem.word_totals)
    if problem.tf != "count":
        yield steps.TermFrequency(tf, problem)
    idf = _rarities(problem)
    if problem.idf != "none":
        yield steps.InverseFrequency(idf, problem)
        weights = [_weighted(each, idf) for each in tf]
        yield steps.Multiply(tf, idf, weights, corpus)
    if problem.normalise:
        raw, lengths = weights, list(map(_length, weights))
        weights = list(map(_scaled, raw, lengths, strict=True))
        yield steps.UnitLength(raw, lengths, weights, problem)
    similarities = None
    if problem.query is not None:
        similarities = yield from _search(problem, problem.query, idf, weights)
    return Result(corpus.vocabulary, [dict(sorted(each.items())) for each in corpus.counts], idf, weights, similarities)
