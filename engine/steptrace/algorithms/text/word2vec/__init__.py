"""Word vectors, learnt by predicting neighbours."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.optimisers import stepped
from steptrace.algorithms.text.word2vec import one_update, steps
from steptrace.algorithms.text.word2vec.network import error, neighbours
from steptrace.algorithms.text.word2vec.problem import Problem, Result
from steptrace.algorithms.text.word2vec.work import word2vec
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Problem, result: Result) -> str:
    if result.outcome == "diverged":
        return f"Training diverged, to a mean loss of {result.loss:~}: lower the learning rate."
    trained = "untrained" if problem.iterations == 0 else "learnt"
    return (
        f"The text gives {plural(len(result.pairs), 'pair')}, on which the {trained} vectors have a mean loss of"
        f" {result.loss:~}."
    )


def conventions(problem: Problem, _: Result) -> Conventions:
    yield (
        "window",
        (
            f"The window is {plural(problem.window, 'word')} on each side, and never crosses from one document to the"
            " next."
        ),
    )
    yield (
        "softmax",
        (
            "The softmax is over the whole vocabulary. On real texts that is too slow, and word2vec compares the right"
            " word with a few random ones instead (negative sampling)."
        ),
    )
    yield (
        "iterations",
        (
            "An iteration is one pass over the examples in reading order, with an update after each and a constant"
            " learning rate."
        ),
    )
    if problem.model == "cbow":
        yield "model", "CBOW takes the mean of the neighbours' vectors, so they share the gradient."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    centre, neighbour = result.pairs[0]
    given, target = (neighbour, centre) if problem.model == "cbow" else (centre, neighbour)
    yield Ask(
        "pairs", "How many (centre, neighbour) pairs does the text give?", "Words near an end have fewer neighbours."
    )
    yield Ask(
        ("probability", target),
        f"In the first example, what probability does the model give to “{target}”?",
        "Take the softmax of the dot products with the output vectors.",
    )
    yield Ask("loss", "What is the loss on the first example?", "Use the natural logarithm.")
    if problem.iterations != 0:
        yield Ask(
            ("output", target, 1),
            f"After the update on the first example, what is the first entry of the output vector of “{target}”?",
            "Its gradient is its error times the hidden vector.",
        )
        yield Ask(
            ("input", given, 1),
            f"After the update on the first example, what is the first entry of the input vector of “{given}”?",
            "Use the output vectors as they were before the update.",
        )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "one-side-only",
        "Only the words after the centre were paired with it. The window counts both sides.",
        "make-pairs",
        swaps={neighbours: lambda document, place, window: document[place + 1 : place + window + 1]},
    ),
    Mistake(
        "target-not-subtracted",
        "The probability was used as the error. For the right word, subtract 1 from it.",
        "find-errors",
        swaps={error: lambda probability, _: probability},
    ),
    Mistake(
        "wrong-sign",
        "The step went up the gradient. Subtract it, to make the loss fall.",
        "move-vectors",
        swaps={stepped: lambda x, rate, slope: x + rate * slope},
    ),
    Mistake(
        "rate-left-out",
        "The whole gradient was subtracted. Multiply it by the learning rate first.",
        "move-vectors",
        swaps={stepped: lambda x, _, slope: x - slope},
    ),
]
_TEXTS = ["cats chase mice", "bees make honey", "owls hunt voles", "cows eat grass", "rain feeds rivers"]


def draft(random: Random) -> Draft:
    text, window = random.choice(_TEXTS), random.choice((1, 2))
    words = text.split()
    inputs = dict(zip(words, random.sample([[1, 0], [1, 1], [1, -1], [-1, 1]], 3), strict=True))
    outputs = dict(zip(words, random.sample([[1, 0], [0, 1], [1, 1], [-1, 0], [0, -1]], 3), strict=True))
    said = [
        ", ".join(f"{word} = ({x}, {y})".replace("-", "−") for word, (x, y) in each.items())
        for each in (inputs, outputs)
    ]
    return Draft(
        f"Train skip-gram on “{text}”, with a window of {plural(window, 'word')} on each side, a full softmax and a"
        f" learning rate of 0.5. The input vectors are {said[0]}. The output vectors are {said[1]}. In the first"
        f" example, “{words[0]}” predicts “{words[1]}”.",
        {
            "documents": [text],
            "window": window,
            "vectors": inputs,
            "output_vectors": outputs,
            "learning_rate": 0.5,
            "iterations": 1,
        },
    )


_PETS = ["cats drink milk", "dogs drink milk", "cats chase balls", "dogs chase balls"]

ALGORITHM = Algorithm(
    title="word2vec",
    summary="Learns a vector for each word by training it to predict its neighbours, or to be predicted by them.",
    formula="P(w | h) = exp(u_w · h)/Σ exp(u · h)",
    terms={
        "window": "The words on each side of a centre word that count as its neighbours.",
        "skip-gram": "The centre word predicts each neighbour.",
        "CBOW": "Continuous bag of words: the mean of the neighbours predicts the centre word.",
        "input vector": "A word's vector when it predicts; the embedding that is kept.",
        "output vector": "A word's vector when it is predicted.",
    },
    references=[
        "Mikolov, Chen, Corrado and Dean, Efficient estimation of word representations in vector space, 2013",
        "Rong, word2vec parameter learning explained, 2014",
    ],
    examples={
        "cats-and-dogs": {"documents": _PETS, "window": 1, "iterations": 30},
        "cbow": {"documents": _PETS, "model": "cbow", "iterations": 30},
        "opposites-look-alike": {
            "documents": ["very hot tea", "very cold tea", "too hot today", "too cold today"],
            "window": 1,
            "iterations": 30,
        },
        "rate-too-high": {"documents": _PETS, "window": 1, "learning_rate": 5, "iterations": 10},
    },
    problem=Problem,
    result=Result,
    work=word2vec,
    steps=[steps, one_update],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
    # At a high learning rate, training magnifies the last digit of a float.
    chaotic=("vectors", "output_vectors", "loss", "pass", "more-passes", "read-vectors"),
)
