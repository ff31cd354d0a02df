"""The examples, one update in exact numbers, and whole passes in floats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from steptrace.algorithms.common.activations import softmax, surprise
from steptrace.algorithms.common.optimisers import stepped
from steptrace.algorithms.text.word2vec.problem import Vectors
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, V, dot, mean
from steptrace.maths.linear import Vector, transpose
from steptrace.maths.number import Number

_RUNAWAY = 1e9


class Example(NamedTuple):
    given: tuple[str, ...]
    target: str


@formula
def neighbours(document: tuple[str, ...], place: int, window: int) -> tuple[str, ...]:
    return document[max(place - window, 0) : place] + document[place + 1 : place + window + 1]


def windows(documents: Sequence[tuple[str, ...]], window: int) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each centre word that has neighbours, with them."""
    for document in documents:
        for place, centre in enumerate(document):
            if context := neighbours(document, place, window):
                yield centre, context


@formula
def error(probability: V, wanted: int) -> V:
    """The slope of the loss in a word's score. `wanted` is 1 for the target, and else 0."""
    return probability - wanted


@dataclass(frozen=True, eq=False)
class Update:
    example: Example
    rate: Number
    inputs: Vectors
    outputs: Vectors
    hidden: Vector
    scores: dict[str, Number]
    probabilities: dict[str, Number]
    loss: Number
    errors: dict[str, Number]
    gradient: Vector
    """In the hidden vector."""
    new_inputs: Vectors
    """Of the given words only."""
    new_outputs: Vectors


def blame(gradient: V, word: str, given: Sequence[str]) -> V:
    """A given word's part of the gradient in the mean of them all."""
    times = given.count(word)
    return gradient if times == len(given) else (gradient if times == 1 else times * gradient) / len(given)


def update(example: Example, inputs: Vectors, outputs: Vectors, rate: Number) -> Update:
    given, target = example
    hidden = tuple(map(mean, transpose([inputs[word] for word in given])))
    scores = {word: dot(vector, hidden) for word, vector in outputs.items()}
    z = list(scores.values())
    probabilities = dict(zip(scores, softmax(z), strict=True))
    loss = surprise(z, list(scores).index(target), max(z))
    errors = {word: error(each, int(word == target)) for word, each in probabilities.items()}
    gradient = tuple(dot(list(errors.values()), entries) for entries in transpose(list(outputs.values())))
    new_outputs = {
        word: tuple(stepped(u, rate, errors[word] * h) for u, h in zip(vector, hidden, strict=True))
        for word, vector in outputs.items()
    }
    new_inputs = {
        word: tuple(stepped(v, rate, blame(g, word, given)) for v, g in zip(inputs[word], gradient, strict=True))
        for word in given
    }
    return Update(
        example, rate, inputs, outputs, hidden, scores, probabilities, loss, errors, gradient, new_inputs, new_outputs
    )


class Network:
    """`update` on arrays, for the thousands of updates that are not shown."""

    def __init__(self, examples: Sequence[Example], inputs: Vectors, outputs: Vectors) -> None:
        places = {word: place for place, word in enumerate(inputs)}
        self.examples = [([places[word] for word in given], places[target]) for given, target in examples]
        self.inputs, self.outputs = (
            np.array([[x.f for x in vector] for vector in each.values()]) for each in (inputs, outputs)
        )
        self.ran_away = False

    def _predict(self, given: list[int], target: int) -> tuple[Array, Array, float]:
        hidden = self.inputs[given[0]] if len(given) == 1 else self.inputs[given].sum(axis=0) / len(given)
        scores = self.outputs @ hidden
        top = scores.max()
        self.ran_away |= bool(abs(top) > _RUNAWAY)
        powers = np.exp(scores - top)
        whole = powers.sum()
        return hidden, powers / whole, top - scores[target] + np.log(whole)

    def loss(self) -> float:
        return float(np.mean([self._predict(*example)[2] for example in self.examples]))

    def train(self, rate: float) -> float:
        """One pass, or as much of it as comes before the vectors run away. Gives the mean loss that it met."""
        losses = []
        for given, target in self.examples:
            hidden, errors, loss = self._predict(given, target)
            losses.append(loss)
            if self.ran_away:
                break
            errors[target] -= 1
            step = (errors @ self.outputs) * (rate / len(given))
            self.outputs -= errors[:, None] * (rate * hidden)
            for word in given:
                self.inputs[word] -= step
        return float(np.mean(losses))
