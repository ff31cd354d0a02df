from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise
from operator import ne
from random import Random

from steptrace import limits
from steptrace.algorithms.common.bayes import smoothed
from steptrace.algorithms.common.normalise import share
from steptrace.algorithms.text._corpus import Corpus, passes_within
from steptrace.algorithms.text.topic_model import findings, steps
from steptrace.algorithms.text.topic_model.pictures import Scene
from steptrace.algorithms.text.topic_model.problem import Problem, Result, start
from steptrace.algorithms.text.topic_model.sampler import Sampler, pull, togetherness, without_itself
from steptrace.errors import InputError
from steptrace.maths.functions import total
from steptrace.maths.number import Number, inexact, ratio
from steptrace.maths.words import plural
from steptrace.trace.flow import Steps, fold

_MOST_WORK = 6_000_000
"""Sweeps × (words + documents) × (topics + 4)."""
_TOP_WORDS = 3


def _coherence(corpus: Corpus, counts: dict[str, int]) -> findings.Coherent:
    top = sorted((word for word in counts if counts[word]), key=lambda word: -counts[word])[:_TOP_WORDS]
    pairs = [
        (sum(a in bag and b in bag for bag in corpus.counts), corpus.frequencies[a]) for a, b in combinations(top, 2)
    ]
    return findings.Coherent(
        top, pairs, total([togetherness(ratio(both), ratio(leading)) for both, leading in pairs]) if pairs else None
    )


def _one_draw(problem: Problem, sampler: Sampler, scene: Scene, chance: float | None) -> Steps[tuple[Number, ...]]:
    """Works one word's draw in exact numbers, and makes it if there is a `chance`. Gives each topic's probability."""
    token = problem.first_word - 1
    (place, word), old = sampler.tokens[token], sampler.assignments[token]
    in_document, in_topic, sizes = (
        tuple(without_itself(count) if topic == old else count for topic, count in enumerate(counts))
        for counts in (sampler.by_document[place], sampler.by_word[word], sampler.sizes)
    )
    position = token - sum(sampler.lengths[:place]) + 1
    draw = steps.Draw(place + 1, position, word, old + 1, in_document, in_topic, sizes)
    yield steps.TakeOut(draw, scene.seen(sampler.assignments), scene)
    priors = problem.alpha, problem.alpha * len(sizes), problem.beta, problem.beta * len(sampler.by_word)
    pulls = tuple(
        pull(ratio(a), ratio(sum(in_document)), ratio(b), ratio(size), priors)
        for a, b, size in zip(in_document, in_topic, sizes, strict=True)
    )
    yield steps.WeighTopics(pulls, draw, scene)
    whole = total(pulls)
    probabilities = tuple(share(each, whole) for each in pulls)
    if chance is None:
        yield steps.DrawTopic(probabilities, None, None, pulls, draw)
    else:
        sampler.redraw(token, chance)
        yield steps.DrawTopic(probabilities, sampler.assignments[token] + 1, inexact(chance), pulls, draw)
    return probabilities


def _sweeps(sweeps: int, sampler: Sampler, scene: Scene, before: Sequence[int], random: Random) -> Steps[None]:
    """The first sweep's first word has been drawn already. `before` is the topics before that."""
    first = scene.problem.first_word - 1
    order = [*range(first, len(before)), *range(first)]
    for number in range(1, sweeps + 1):
        for token in order[1:] if number == 1 else order:
            sampler.redraw(token, random.random())
        moved, before = sum(map(ne, before, sampler.assignments, strict=True)), list(sampler.assignments)
        scene.fits.append(sampler.log_probability())
        old, new = map(inexact, scene.fits[-2:])
        yield steps.Sweep(number, moved, new, old, number == sweeps, scene.seen(before), scene)


def _read_off(problem: Problem, sampler: Sampler, first_draw: tuple[Number, ...]) -> Steps[Result]:
    corpus, alpha, beta = problem.corpus, problem.alpha, problem.beta
    topics, words = len(sampler.sizes), len(corpus.vocabulary)
    counts = [{word: each[topic] for word, each in sampler.by_word.items()} for topic in range(topics)]
    topic_words = [
        {word: smoothed(ratio(count), ratio(size), beta, beta * words) for word, count in each.items()}
        for each, size in zip(counts, sampler.sizes, strict=True)
    ]
    coherence = [_coherence(corpus, each) for each in counts]
    yield findings.TopicWords(topic_words, counts, [each.top for each in coherence], problem)
    mixes = [
        tuple(smoothed(ratio(count), ratio(sum(each)), alpha, alpha * topics) for count in each)
        for each in sampler.by_document
    ]
    yield findings.DocumentTopics(mixes, sampler.by_document, problem)
    yield findings.Coherence(coherence)
    last = [
        tuple(topic + 1 for topic in sampler.assignments[a:b])
        for a, b in pairwise(accumulate(sampler.lengths, initial=0))
    ]
    return Result(topic_words, mixes, last, first_draw, [each.value for each in coherence])


def topic_model(problem: Problem) -> Steps[Result]:
    corpus, random, alpha, beta = problem.corpus, Random(problem.seed), problem.alpha, problem.beta
    topics, first = start(problem, random)
    words = len(corpus.vocabulary)
    if topics * (words + len(corpus.documents)) > limits.CELLS:
        raise InputError(
            f"{topics} topics for {corpus.described()} are past the limit of {limits.CELLS:,} shares", "topics"
        )
    most = _MOST_WORK // ((corpus.size + len(corpus.documents)) * (topics + 4))
    sweeps = passes_within(problem.iterations, most, f"{plural(corpus.size, 'word')} in {plural(topics, 'topic')}")
    sampler = Sampler(corpus, topics, first, alpha.f, beta.f)
    scene = Scene(problem, topics, [sampler.log_probability()])
    yield steps.Start(
        tuple(sampler.sizes), scene.seen(first), {word: tuple(sampler.by_word[word]) for word in corpus.shown}, scene
    )

    first_draw = yield from _one_draw(problem, sampler, scene, random.random() if sweeps else None)
    yield from fold(_sweeps(sweeps, sampler, scene, first, random), steps.MoreSweeps, first=2)
    return (yield from _read_off(problem, sampler, first_draw))
