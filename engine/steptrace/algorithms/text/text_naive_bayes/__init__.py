"""Naive Bayes on the words of a text."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.bayes import PRIOR_LEFT_OUT, smoothed
from steptrace.algorithms.common.bayes import score as score
from steptrace.algorithms.common.normalise import NOT_NORMALISED, Normalise
from steptrace.algorithms.common.normalise import share as share
from steptrace.algorithms.text.text_naive_bayes import scores, steps
from steptrace.algorithms.text.text_naive_bayes.problem import Problem, Result, factor
from steptrace.algorithms.text.text_naive_bayes.work import text_naive_bayes
from steptrace.inputs.problem import Conventions
from steptrace.maths.formula import original
from steptrace.maths.functions import product as product
from steptrace.maths.number import ZERO
from steptrace.maths.words import labels, spoken
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import answer

_CHEAP = 2000
"""Up to this many likelihoods, the other model is tried too."""


def conclusion(_: Problem, result: Result) -> str:
    if result.posteriors is None:
        return "A zero count makes every score 0, so there is no prediction without smoothing."
    if result.prediction is None:
        return f"It is a tie between {labels(result.tied)}: there is no winner."
    return (
        f"The prediction is {spoken(result.prediction)}: P({result.prediction} | text)"
        f" {result.posteriors[result.prediction]:=}."
    )


def _in_logs(result: Result) -> bool:
    return any(each == 1 and result.log_scores[label] < -1 for label, each in result.scores.items())


def _are_texts(problem: Problem) -> bool:
    """Whether the documents are whole, and so fit either model."""
    return problem.vocabulary_size is None and all(isinstance(each, str) for each in problem.documents)


def conventions(problem: Problem, result: Result) -> Conventions:
    bernoulli = problem.model == "bernoulli"
    said = (
        "The Bernoulli model counts whether each word is present or absent."
        if bernoulli
        else "The multinomial model counts every occurrence of a word."
    )
    if problem.alpha and _are_texts(problem) and len(problem.corpus.vocabulary) * len(result.priors) <= _CHEAP:
        other = answer(text_naive_bayes(problem.but(model="multinomial" if bernoulli else "bernoulli"))).prediction
        if other != result.prediction:
            said += (
                f" The {'multinomial' if bernoulli else 'Bernoulli'} model would give"
                f" {spoken(other) if other else 'a tie'}."
            )
    yield "model", said
    yield (
        "alpha",
        (
            f"Smoothing adds {problem.alpha} to the counts of words, but not to the priors."
            if problem.alpha
            else "Counts are not smoothed."
        ),
    )
    yield "unseen", "Words of the query that no document holds are left out."
    if _in_logs(result):
        yield "scores", "The products are too small to hold, so the scores are given as multiples of the highest."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    classes = list(result.priors)
    first, last = classes[0], classes[-1]
    if problem.priors is None:
        yield Ask(
            ("result", "priors", first),
            f"What is the prior P({first})?",
            "Count documents, not words.",
            before="count-priors",
        )
    if found := result.likelihoods[last]:
        word = min(found, key=found.__getitem__)
        yield Ask(
            ("result", "likelihoods", last, word),
            f"What is the likelihood P({word} | {last})?",
            "Count within that class, and apply any smoothing above and below the line.",
            before="find-likelihoods",
        )
    scoring = "add-log-scores" if _in_logs(result) else "multiply-scores"
    if not _in_logs(result):
        yield Ask(
            ("result", "scores", first),
            f"What is the score of {first}, before normalising?",
            "The prior is one of the factors.",
            before=scoring,
        )
    if result.posteriors:
        yield Ask(("result", "prediction"), "Which class is predicted?", "Compare the scores.", classes, before=scoring)
        yield Ask(
            ("result", "posteriors", first),
            f"What is P({first} | text)?",
            "The probabilities must add up to 1.",
            before="normalise",
        )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "no-smoothing", "The raw counts were used. Add alpha to every count first.", "find-likelihoods", {"alpha": ZERO}
    ),
    Mistake(
        "wrong-smoothing-denominator",
        "Only alpha was added to the denominator. Add it once for each word of the vocabulary or, in the Bernoulli"
        " model, twice.",
        "find-likelihoods",
        swaps={smoothed: lambda count, size, alpha, _: original(smoothed)(count, size, alpha, alpha)},
    ),
    Mistake(
        "repeats-counted-once",
        "A repeated word was counted once. In the multinomial model, it is a factor each time that it comes.",
        "multiply-scores",
        swaps={factor: lambda likelihood, times: original(factor)(likelihood, min(times, 1))},
    ),
    Mistake(
        "absent-words-ignored",
        "Only the query's words were used. In the Bernoulli model, each word that it lacks gives a factor of 1 − P.",
        "multiply-scores",
        swaps={factor: lambda likelihood, times: likelihood**times},
    ),
    PRIOR_LEFT_OUT,
    NOT_NORMALISED,
]
_STORIES = [
    (("spam", "genuine"), ("win", "cash", "now", "lunch")),
    (("praise", "complaint"), ("great", "fun", "plot", "dull")),
    (("sport", "politics"), ("goal", "team", "win", "vote")),
]


def draft(random: Random) -> Draft:
    (one, other), words = random.choice(_STORIES)
    documents = [" ".join(random.choices(pool, k=random.choice((2, 3)))) for pool in (words[:3], words[:3], words[1:])]
    twice, once = random.sample(words, 2)
    classes, query = [one, one, other], f"{twice} {once} {twice}"
    said = "; ".join(f"“{text}” is {label}" for text, label in zip(documents, classes, strict=True))
    return Draft(
        f"In the training texts, {said}. Classify “{query}” by multinomial naive Bayes, with Laplace smoothing (alpha ="
        " 1) of the likelihoods.",
        {"documents": documents, "labels": classes, "query": query},
    )


def suits(problem: Problem, result: Result) -> bool:
    """Every word is seen, there is a winner, and smoothing rescues a class."""
    if len(problem.corpus.vocabulary) < 4 or result.prediction is None:
        return False
    return not all(answer(text_naive_bayes(problem.but(alpha=ZERO))).scores.values())


_MAIL = {
    "documents": ["win cash now", "win win prize", "lunch now", "team lunch", "team prize lunch"],
    "labels": ["spam", "spam", "genuine", "genuine", "genuine"],
}

ALGORITHM = Algorithm(
    title="Naive Bayes for text",
    summary="Classifies a text by each class's prior times the likelihood of each of its words.",
    formula="P(c | text) ∝ P(c) × P(w₁ | c) × … × P(wₙ | c)",
    terms={
        "prior": "A class's share of the documents.",
        "likelihood": "How often a class uses a word.",
        "multinomial model": "Counts every occurrence of a word.",
        "Bernoulli model": "Counts whether each word of the vocabulary is present or absent.",
        "Laplace smoothing": "Adding a small number to every count, so that none is 0.",
    },
    references=[
        "Manning, Raghavan and Schütze, Introduction to Information Retrieval, Cambridge University Press, 2008,"
        " chapter 13"
    ],
    examples={
        "spam": {**_MAIL, "query": "Win, win, win a team lunch!"},
        "bernoulli-flips": {**_MAIL, "query": "Win, win, win a team lunch!", "model": "bernoulli"},
        "zero-count": {**_MAIL, "query": "win cash prize lunch", "alpha": 0},
        "from-counts": {
            "documents": [{"free": 20, "meeting": 5, "offer": 25}, {"free": 5, "meeting": 30, "offer": 5}],
            "labels": ["spam", "genuine"],
            "priors": {"spam": 0.3, "genuine": 0.7},
            "vocabulary_size": 10,
            "query": "free meeting offer",
        },
        "long-text": {**_MAIL, "query": "win cash team lunch now " * 80},
    },
    problem=Problem,
    result=Result,
    work=text_naive_bayes,
    steps=[steps, scores, Normalise],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits),
)
