"""Arithmetic on word vectors: analogies, and the likeness of two sentences."""

from collections.abc import Iterator
from random import Random

import numpy as np

from steptrace.algorithms.common.distance import cosine_similarity
from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.text._vectors import written
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.analogy import sentences, steps
from steptrace.algorithms.text.analogy.pictures import array
from steptrace.algorithms.text.analogy.problem import Problem, Result, combined, eligible
from steptrace.algorithms.text.analogy.work import analogy
from steptrace.errors import quoted
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import dot, total
from steptrace.maths.number import inexact
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Problem, result: Result) -> str:
    if problem.sentences:
        return (
            "The cosine of the sentences is undefined."
            if result.similarity is None
            else f"The two sentences have cosine {result.similarity:=}."
        )
    if result.target is not None and not result.similarities:
        return f"The target is {written(result.target)}, and there is no other word to compare with it."
    if result.nearest is not None:
        return f"The nearest word is {quoted(result.nearest)}, with cosine {result.similarities[result.nearest]:=}."
    return (
        f"It is a tie between {quotes(result.tied)}." if result.tied else "No cosine is defined, so no word is nearest."
    )


def _by_distance(problem: Problem, result: Result) -> str:
    """Where straight-line distance would choose another word."""
    if result.target is None or result.nearest is None:
        return ""
    target = array(result.target)
    nearness = {
        word: -inexact(float(np.linalg.norm(array(problem.vectors[word]) - target))) for word in result.similarities
    }
    top = leaders(nearness)
    return "" if result.nearest in top else f" By Euclidean distance, {quotes(top)} would be nearest."


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.sentences:
        yield "sentences", "A sentence is the plain mean of its words' vectors. Words without a vector are left out."
    else:
        yield (
            "sum",
            "The vectors are added as they are given. gensim first scales each to length 1, so its cosines can differ.",
        )
        yield "nearest", "The nearest word is the one with the highest cosine." + _by_distance(problem, result)
        yield "candidates", "The words that are added or subtracted cannot be the answer."


def asks(_: Problem, result: Result) -> Iterator[Ask]:
    hint = "Divide the dot product by both lengths."
    if result.target is None:
        yield Ask(
            ("mean", 1, 1),
            "What is the first entry of the first sentence's mean?",
            "Use only the words that have a vector.",
        )
        if result.similarity is not None:
            yield Ask("similarity", "What is the cosine of the two means?", hint)
        return
    yield Ask(
        ("target", 1), "What is the first entry of the target vector?", "Work entry by entry, and mind the signs."
    )
    if defined := [word for word, each in result.similarities.items() if each is not None]:
        yield Ask(
            ("result", "similarities", defined[0]),
            f"What is the cosine of the target and “{defined[0]}”?",
            hint,
            before="find-cosines",
        )
    if result.nearest is not None:
        yield Ask(
            ("result", "nearest"),
            "Which word is the answer?",
            "Direction matters, and length does not.",
            list(dict.fromkeys([*defined[:6], result.nearest])),
            before="find-cosines",
        )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "all-added",
        "Every vector was added. Subtract the word that the relation starts from.",
        "combine",
        swaps={combined: lambda added, taken: total([*added, *taken])},
    ),
    Mistake(
        "dot-product-for-cosine",
        "The dot product was not divided by the lengths, which favours long vectors.",
        "find-cosines",
        swaps={cosine_similarity: dot},
    ),
    Mistake(
        "given-word-chosen",
        "That is one of the given words. They are set aside, as the target often stays near one of them.",
        "pick-nearest",
        swaps={eligible: lambda *_: True},
    ),
]
_STORIES = [
    ("man", "king", "woman", "queen", "castle", "child"),
    ("france", "paris", "italy", "rome", "pasta", "river"),
    ("dog", "puppy", "cat", "kitten", "bone", "mouse"),
]


def draft(random: Random) -> Draft:
    a, b, c, answer, *others = random.choice(_STORIES)
    target = random.choice([(3, 4), (4, 3), (6, 8), (8, 6)])
    vectors = {word: [random.randint(1, 5), random.randint(1, 5)] for word in (a, c)}
    vectors[b] = [t + x - y for t, x, y in zip(target, vectors[a], vectors[c], strict=True)]
    found = {
        answer: [target[0] + random.choice((-1, 1)), target[1]],
        **{word: [random.randint(-3, 9), random.randint(0, 9)] for word in others},
    }
    vectors |= dict(random.sample(list(found.items()), len(found)))
    said = ", ".join(f"{word} = ({x}, {y})".replace("-", "−") for word, (x, y) in vectors.items())
    return Draft(
        f"The word vectors are {said}. Find the target {b} − {a} + {c}, and the other word that is nearest to it by"
        " cosine.",
        {"vectors": vectors, "add": [b, c], "subtract": [a]},
    )


def suits(problem: Problem, result: Result) -> bool:
    """The word that makes sense wins clearly."""
    cosines = sorted(each.f for each in result.similarities.values() if each is not None)
    distinct = len(set(problem.vectors.values())) == len(problem.vectors)
    return (
        distinct
        and len(cosines) == 3
        and cosines[2] - cosines[1] > 0.03
        and any(result.nearest == story[3] for story in _STORIES)
    )


_ANIMALS = {"dog": [4, 1], "puppy": [5, 2], "bites": [-1, 3], "nips": [0, 4], "man": [1, -2]}

ALGORITHM = Algorithm(
    title="Word analogies",
    summary=(
        "Adds and subtracts word vectors and finds the nearest word by cosine, or compares two sentences by their mean"
        " vectors."
    ),
    formula="t = b − a + c, cos(t, w) = t · w/(‖t‖ ‖w‖)",
    terms={
        "word vector": "A list of numbers that stands for a word; also called an embedding.",
        "target": "The sum of the added vectors, less the subtracted ones.",
        "cosine similarity": "The dot product of two vectors, divided by both their lengths.",
    },
    references=[
        "Mikolov, Yih and Zweig, Linguistic regularities in continuous space word representations, NAACL-HLT, 2013"
    ],
    examples={
        "king-and-queen": {
            "vectors": {
                "man": [4, 1],
                "woman": [1, 2],
                "king": [6, 3],
                "queen": [3, 5],
                "castle": [8, 5],
                "apple": [-2, 1],
            },
            "add": ["king", "woman"],
            "subtract": ["man"],
        },
        "given-word-is-nearer": {
            "vectors": {
                "walk": [4, 0, 1],
                "walked": [4, 1, 1],
                "swim": [0, 0.5, 5],
                "swam": [1, 3, 5],
                "pool": [-2, 0, 3],
            },
            "add": ["walked", "swim"],
            "subtract": ["walk"],
        },
        "sentences": {"vectors": _ANIMALS, "sentences": ["The dog bites.", "A puppy nips."]},
        "order-is-lost": {"vectors": _ANIMALS, "sentences": ["Dog bites man.", "Man bites dog."]},
    },
    problem=Problem,
    result=Result,
    work=analogy,
    steps=[steps, sentences],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits),
)
