from collections import Counter

from steptrace import limits
from steptrace.algorithms.common.bayes import score, smoothed
from steptrace.algorithms.common.normalise import normalised
from steptrace.algorithms.common.winners import leaders, verdict
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.text_naive_bayes import steps
from steptrace.algorithms.text.text_naive_bayes.problem import (
    MOST_CLASSES,
    Evidence,
    Problem,
    Result,
    Tally,
    factor,
    log_factor,
)
from steptrace.algorithms.text.text_naive_bayes.scores import AddLogs, MultiplyScores
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import same_length
from steptrace.inputs.labels import key_of
from steptrace.maths.functions import exp, ln, total
from steptrace.maths.number import INFINITY, Number, ratio
from steptrace.trace.flow import Steps

_LEAST_LOG = -650
"""Below this logarithm, a product nears the smallest float."""


def _check_vocabulary_size(problem: Problem) -> None:
    corpus, size = problem.corpus, problem.vocabulary_size
    if size is None or size == len(corpus.vocabulary):
        return
    if problem.model == "bernoulli":
        raise InputError("the Bernoulli model needs every word of the vocabulary, not just its size", "vocabulary_size")
    if size < len(corpus.vocabulary):
        raise InputError(f"vocabulary_size is {size}, but there are {corpus.described()}", "vocabulary_size")


def _by_class(problem: Problem) -> dict[str, list[Counter[str]]]:
    """Each class's bags of words, under the first spelling of its label."""
    spellings: dict[str, str] = {}
    members: dict[str, list[Counter[str]]] = {}
    for place, (label, counts) in enumerate(zip(problem.labels, problem.corpus.counts, strict=True)):
        if not label:
            raise InputError(f"document {place + 1} has an empty label", "labels", place)
        members.setdefault(spellings.setdefault(key_of(label), label), []).append(counts)
    return members


def gather(problem: Problem) -> Evidence:
    same_length("documents", problem.documents, "labels", problem.labels)
    _check_vocabulary_size(problem)
    corpus, bernoulli, members = problem.corpus, problem.model == "bernoulli", _by_class(problem)
    query = Counter(problem.tokens(problem.query, "query"))
    times = {word: 1 if bernoulli else count for word, count in query.items() if word in corpus.frequencies}
    if bernoulli:
        times |= {word: 0 for word in corpus.vocabulary if word not in query}
    if len(members) > MOST_CLASSES:
        raise InputError(f"there are {len(members):,} classes, past the limit of {MOST_CLASSES}", "labels")
    if len(members) * len(times) > limits.CELLS:
        raise InputError(
            f"{len(members)} classes and {len(times):,} words are past the limit of {limits.CELLS:,} likelihoods",
            "labels",
        )
    tallies = {}
    for label, bags in members.items():
        counts = Counter(word for bag in bags for word in (bag if bernoulli else bag.elements()))
        tallies[label] = Tally(len(bags), counts, len(bags) if bernoulli else counts.total())
        if not tallies[label].size and not problem.alpha:
            raise InputError(f"class {quoted(label)} has no words, so with alpha = 0 its likelihoods are 0/0", "alpha")
    return Evidence(problem, tallies, query, times)


def _priors(problem: Problem, tallies: dict[str, Tally]) -> dict[str, Number]:
    if problem.priors is None:
        return {label: ratio(tally.documents, len(problem.documents)) for label, tally in tallies.items()}
    given = {key_of(label): each for label, each in problem.priors.items()}
    if len(problem.priors) != len(tallies) or set(given) != set(map(key_of, tallies)):
        raise InputError(f"give one prior for each class: {quotes(tallies)}", "priors")
    if (whole := total(given.values())) != 1:
        raise InputError(f"the priors add up to {whole}, and not to 1", "priors")
    return {label: given[key_of(label)] for label in tallies}


def _likelihoods(evidence: Evidence, tally: Tally) -> dict[str, Number]:
    alpha = evidence.problem.alpha
    found = {
        count: smoothed(ratio(count), ratio(tally.size), alpha, alpha * evidence.outcomes)
        for count in {tally.counts[word] for word in evidence.times}
    }
    return {word: found[tally.counts[word]] for word in evidence.times}


def _log_score(prior: Number, likelihoods: dict[str, Number], times: dict[str, int]) -> Number:
    parts = [ln(prior), *[log_factor(each, times[word]) for word, each in likelihoods.items()]]
    return total(parts) if all(part.finite for part in parts) else -INFINITY


def text_naive_bayes(problem: Problem) -> Steps[Result]:
    evidence = gather(problem)
    priors = _priors(problem, evidence.tallies)
    yield steps.CountPriors(priors, evidence)
    yield steps.CountWords(problem.vocabulary_size or len(problem.corpus.vocabulary), evidence)
    likelihoods = {label: _likelihoods(evidence, tally) for label, tally in evidence.tallies.items()}
    logs = {label: _log_score(priors[label], likelihoods[label], evidence.times) for label in priors}
    if evidence.times:
        yield steps.Likelihoods(likelihoods, evidence)
        if len(priors) > 1:
            leading = sorted(logs, key=lambda label: -logs[label].f)[:2]
            first, second = [label for label in priors if label in leading]
            yield steps.WeighWords(first, second, likelihoods, evidence)
    if any(each.finite and each < _LEAST_LOG for each in logs.values()):
        best = max(logs.values())
        scores = {label: exp(each - best) for label, each in logs.items()}
        yield AddLogs(logs, scores, priors, likelihoods, evidence)
    else:
        scores = {
            label: score(
                priors[label], [factor(each, evidence.times[word]) for word, each in likelihoods[label].items()]
            )
            for label in priors
        }
        yield MultiplyScores(scores, priors, likelihoods, evidence)
    step = normalised(scores, given="text")
    yield step
    return Result(
        priors, likelihoods, scores, logs, step.posteriors, *verdict(leaders(scores) if step.posteriors else ())
    )
