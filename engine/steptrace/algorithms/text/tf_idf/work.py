from collections import Counter
from functools import cache

from steptrace.algorithms.common.hyperplane import norm
from steptrace.algorithms.text._cosines import cosine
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
from steptrace.maths.number import ONE, Number, ratio
from steptrace.trace.flow import Steps


def tf_idf(problem: Problem) -> Steps[Result]:
    corpus, base = problem.corpus, problem.log_base

    @cache
    def frequency(count: int, length: int) -> Number:
        return term_frequency(ratio(count), ratio(length), problem.tf, base)

    def frequencies(counts: Counter[str], length: int) -> Weights:
        return {word: frequency(counts[word], length) for word in sorted(counts) if word in problem.holding}

    @cache
    def rarity(holding: int) -> Number:
        return (
            ONE if problem.idf == "none" else inverse_frequency(ratio(problem.size), ratio(holding), problem.idf, base)
        )

    def weighted(tf: Weights) -> Weights:
        return {word: weight(each, idf[word]) for word, each in tf.items()}

    yield steps.CountWords(len(corpus.vocabulary), corpus)
    tf = list(map(frequencies, corpus.counts, problem.word_totals))
    if problem.tf != "count":
        yield steps.TermFrequency(tf, problem)
    idf = {word: rarity(holding) for word, holding in problem.holding.items()}
    weights = [weighted(each) for each in tf]
    if problem.idf != "none":
        yield steps.InverseFrequency(idf, problem)
        yield steps.Multiply(tf, idf, weights, corpus)
    lengths = [norm(list(each.values())) for each in weights] if problem.normalise or problem.query is not None else []
    if problem.normalise:
        raw = weights
        weights = [
            {word: x / length if length else x for word, x in each.items()}
            for each, length in zip(raw, lengths, strict=True)
        ]
        yield steps.UnitLength(raw, lengths, weights, corpus)
        lengths = [ONE if length else length for length in lengths]
    similarities = None
    if problem.query is not None:
        counts = Counter(problem.tokens(problem.query, "query"))
        query = weighted(frequencies(counts, counts.total()))
        size = norm(list(query.values()))
        yield search.WeighQuery(size, query, counts, idf, problem)
        similarities = [
            cosine(total([query[word] * x for word, x in each.items() if word in query]), size, length)
            if size and length
            else None
            for each, length in zip(weights, lengths, strict=True)
        ]
        yield search.Compare(similarities, query, size, weights, lengths, problem.normalise)
    return Result(corpus.vocabulary, [dict(sorted(each.items())) for each in corpus.counts], idf, weights, similarities)
