from itertools import accumulate, combinations, pairwise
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
from steptrace.maths.number import inexact, ratio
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

    (place, word), old = sampler.tokens[0], first[0]
    tables = sampler.by_document[place], sampler.by_word[word], sampler.sizes
    in_document, in_topic, sizes = (
        tuple(without_itself(count) if topic == old else count for topic, count in enumerate(counts))
        for counts in tables
    )
    draw = steps.Draw(place + 1, word, old + 1, in_document, in_topic, sizes)
    yield steps.TakeOut(draw, scene.seen(first), scene)
    priors = alpha, alpha * topics, beta, beta * words
    pulls = tuple(
        pull(ratio(a), ratio(sum(in_document)), ratio(b), ratio(size), priors)
        for a, b, size in zip(in_document, in_topic, sizes, strict=True)
    )
    yield steps.WeighTopics(pulls, draw, scene)
    whole = total(pulls)
    probabilities = tuple(share(each, whole) for each in pulls)
    chance = random.random()
    moved = bool(sweeps) and sampler.redraw(0, chance)
    yield steps.DrawTopic(probabilities, sampler.assignments[0] + 1 if sweeps else None, inexact(chance), pulls, draw)

    def sweep_all() -> Steps[None]:
        for number in range(1, sweeps + 1):
            changes = sum([sampler.redraw(token, random.random()) for token in range(number == 1, corpus.size)])
            scene.fits.append(sampler.log_probability())
            before, after = map(inexact, scene.fits[-2:])
            yield steps.Sweep(
                number,
                changes + (moved and number == 1),
                after,
                before,
                number == sweeps,
                scene.seen(sampler.assignments),
                scene,
            )

    yield from fold(sweep_all(), steps.MoreSweeps, first=2)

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
    return Result(topic_words, mixes, last, probabilities, [each.value for each in coherence])
