"""Latent Dirichlet allocation, by collapsed Gibbs sampling."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.bayes import smoothed
from steptrace.algorithms.common.normalise import share
from steptrace.algorithms.text._corpus import numbered
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.topic_model import findings, steps
from steptrace.algorithms.text.topic_model.problem import Problem, Result, numbering
from steptrace.algorithms.text.topic_model.sampler import without_itself
from steptrace.algorithms.text.topic_model.work import topic_model
from steptrace.errors import quoted
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import listed, ordinal
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Problem, result: Result) -> str:
    said = []
    for topic, shares in enumerate(result.topic_words[:4], 1):
        least = min(shares.values())
        top = [word for word in sorted(shares, key=lambda word: -shares[word].f)[:3] if shares[word] > least]
        said.append(f"topic {topic} favours {quotes(top) if top else 'no word over another'}")
    source = "In this sample" if problem.draws else "With the given topics"
    return f"{source}, {'; '.join(said)}{'; and so on' * (len(result.topic_words) > len(said))}."


def conventions(problem: Problem, _: Result) -> Conventions:
    how = (
        "No word is redrawn"
        if problem.iterations == 0
        else "Words are redrawn in reading order by collapsed Gibbs sampling"
    )
    seed = f"{'; the start is drawn' if problem.iterations == 0 else ','} with seed {problem.seed}" * problem.draws
    yield (
        "sampler",
        (
            f"{how}{seed}. The shares come"
            f" from the last counts alone, smoothed by α = {problem.alpha} and β = {problem.beta}."
        ),
    )
    if problem.assignments is not None:
        renamed = [
            f"{quoted(name)} is topic {place + 1}"
            for name, place in numbering(problem).items()
            if name != str(place + 1)
        ]
        yield "assignments", f"Topics are counted from 1{f': the given {listed(renamed)}' if renamed else ''}."
    yield "coherence", "Coherence is the UMass measure, over each topic's three leading words."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    word = [word for document in problem.corpus.documents for word in document][problem.first_word - 1]
    yield Ask(
        ("result", "first_draw", 0),
        f"The {ordinal(problem.first_word)} word, “{word}”, is to be redrawn. What is the probability of topic 1?",
        "Take the word out of the counts, weigh every topic, and compare.",
        before="weigh-topics",
    )
    when = (
        "With the topics as they were given"
        if problem.iterations == 0 and problem.assignments
        else "From the last counts"
    )
    yield Ask(
        ("result", "topic_words", 0, word),
        f"{when}, what is the smoothed share of “{word}” in topic 1?",
        "Every word of the vocabulary gains β.",
        before="read-topics",
    )
    yield Ask(
        ("result", "document_topics", 0, 0),
        f"{when}, what is the smoothed share of topic 1 in D1?",
        "Every topic gains α.",
        before="read-documents",
    )


def _at_start(problem: Problem) -> dict[str, object] | None:
    """A slip is replayed only where no random draw comes between it and the answer."""
    return {"alpha": problem.beta, "beta": problem.alpha} if problem.iterations == 0 else None


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "word-left-in",
        "The word was left in the counts, so it voted for its own topic. Take it out first.",
        "take-out",
        swaps={without_itself: lambda count: count},
    ),
    Mistake(
        "priors-swapped",
        "α and β changed places. α goes with a document's topics, and β with a topic's words.",
        "weigh-topics",
        _at_start,
    ),
    Mistake(
        "not-normalised",
        "That is the topic's weight. Divide it by the sum of all the weights.",
        "draw-topic",
        swaps={share: lambda weight, _: weight},
    ),
    Mistake(
        "no-smoothing",
        "That is the raw share. Add the prior to the count, and once for every outcome to the total.",
        "read-topics",
        swaps={smoothed: lambda count, size, *_: count / size},
    ),
]
_THEMES = [("bank", "river", "loan", "fish"), ("bat", "ball", "cave", "wing"), ("star", "film", "moon", "actor")]


def draft(random: Random) -> Draft:
    theme = random.choice(_THEMES)
    documents = [" ".join([theme[0], *random.choices(theme, k=3)]) for _ in range(2)]
    topics = [[random.randint(1, 2) for _ in range(4)] for _ in documents]
    said = " and ".join(", ".join(map(str, each)) + f" in D{place}" for place, each in enumerate(topics, 1))
    return Draft(
        f"A topic model (LDA) has 2 topics, α = 2 and β = 1. The documents are {numbered(documents)}. Their words'"
        f" topics are, in order, {said}. Use collapsed Gibbs sampling.",
        {"documents": documents, "assignments": topics, "alpha": 2, "beta": 1, "iterations": 0},
    )


def suits(problem: Problem, result: Result) -> bool:
    return (
        len(problem.corpus.vocabulary) > 2
        and all(len(set(each)) == 2 for each in result.assignments)
        and len(set(result.first_draw)) == len(set(result.document_topics[0])) == 2
    )


_BANKS = [
    "river bank fish water",
    "loan bank money loan",
    "fish water river fish",
    "money loan bank money",
    "river water money loan",
]

ALGORITHM = Algorithm(
    title="Topic model (LDA)",
    summary=(
        "Finds topics in documents by redrawing each word's topic from its document's topics and the topics' words."
    ),
    formula="P(topic k) ∝ (n_dk + α)/(n_d + K α) × (n_kw + β)/(n_k + V β)",
    terms={
        "topic": "A share for each word of the vocabulary.",
        "latent Dirichlet allocation": (
            "The model in which each document mixes topics, and each word comes from one of them."
        ),
        "Gibbs sampling": "Redrawing one unknown at a time, given all the others.",
        "sweep": "One redraw of every word.",
        "coherence": "How often a topic's leading words share a document.",
    },
    references=[
        "Blei, Ng and Jordan, Latent Dirichlet allocation, Journal of Machine Learning Research 3, 2003",
        "Griffiths and Steyvers, Finding scientific topics, PNAS 101, 2004",
        "Mimno, Wallach, Talley, Leenders and McCallum, Optimizing semantic coherence in topic models, EMNLP, 2011",
    ],
    examples={
        "rivers-and-money": {"documents": _BANKS, "iterations": 30},
        "one-draw-by-hand": {
            "documents": ["bank river fish river", "bank loan bank loan"],
            "assignments": [[2, 1, 1, 1], [2, 2, 2, 1]],
            "alpha": 1,
            "beta": 1,
            "iterations": 0,
        },
        "too-many-topics": {"documents": _BANKS, "topics": 4, "iterations": 30},
    },
    problem=Problem,
    result=Result,
    work=topic_model,
    steps=[steps, findings],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits),
)
