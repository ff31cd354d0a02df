"""The input, the result, and the vectors that training starts from."""

from random import Random
from typing import Annotated, Literal

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.text._corpus import SIZE, CorpusProblem, Document
from steptrace.algorithms.text._vectors import WordVectors, as_token, spellings
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Positive, Seed, between, default
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number, ratio
from steptrace.trace.step import Record

Vectors = dict[str, Vector]
_MOST_DIMENSIONS = 100
_MOST_WEIGHTS = MOST_PAIRS = 50_000
_LARGEST = 100


class Problem(CorpusProblem):
    documents: tuple[Document, ...] = Field(
        min_length=1,
        max_length=limits.ROWS,
        description=f"The texts, which may give up to {MOST_PAIRS:,} pairs. {SIZE}",
    )
    model: Literal["skip-gram", "cbow"] = Field(
        "skip-gram", description="Whether a word predicts its neighbours, or they predict it."
    )
    window: Annotated[int, between(1, 20)] = Field(2, description="How many words on each side are neighbours.")
    dimensions: Annotated[int, between(1, _MOST_DIMENSIONS)] | None = Field(
        None,
        description=(
            f"The length of a vector: 2, or that of the given vectors. Times the vocabulary, up to {_MOST_WEIGHTS:,}."
        ),
    )
    iterations: Annotated[int, between(0, limits.ITERATIONS)] | None = Field(
        None,
        description=(
            "Passes over the text: 50, or fewer for a long text, which also has a lower limit. With 0, the start is"
            " kept."
        ),
    )
    learning_rate: Positive = default(0.1, f"The size of each step, up to {_LARGEST}.")
    vectors: WordVectors | None = Field(
        None,
        description=(
            f"Each word's input vector at the start, with entries up to {_LARGEST} in size. By default, random."
        ),
    )
    output_vectors: WordVectors | None = Field(
        None, description="Each word's output vector at the start. By default, random."
    )
    seed: Seed = Field(0, description="Settles the vectors that are not given.")


class Result(Record):
    pairs: list[tuple[str, str]]
    vectors: Vectors
    output_vectors: Vectors
    loss: Number
    """The mean over all the examples, with the last vectors."""
    outcome: Literal["stopped", "diverged"]


def _vocabulary(problem: Problem) -> list[str]:
    """The words of the documents, and any others that have a vector."""
    named = {as_token(name) for given in (problem.vectors, problem.output_vectors) for name in given or ()}
    return sorted((named - problem.stops).union(problem.corpus.vocabulary))


def _given(problem: Problem, field: str, vocabulary: list[str], size: int) -> Vectors:
    given: Vectors = getattr(problem, field)
    names, found = spellings(given, field), {}
    for word in vocabulary:
        if word not in names:
            raise InputError(f"there is no vector for {quoted(word)}, which is in the vocabulary", field)
        vector = found[word] = given[names[word]]
        if len(vector) != size:
            raise InputError(f"these vectors have length {len(vector)}, but the model has dimensions = {size}", field)
        if max(map(abs, vector)) > _LARGEST:
            raise InputError(f"an entry is past the limit of {_LARGEST} in size", field, names[word])
    return found


def start(problem: Problem) -> tuple[Vectors, Vectors]:
    """The input vectors and the output vectors. Random entries are tenths, so that the first update is short."""
    random, vocabulary = Random(problem.seed), _vocabulary(problem)
    given = problem.vectors or problem.output_vectors
    size = problem.dimensions or (len(next(iter(given.values()))) if given else 2)
    if problem.learning_rate > _LARGEST:
        raise InputError(f"learning_rate is {problem.learning_rate}, past the limit of {_LARGEST}", "learning_rate")
    if size > _MOST_DIMENSIONS or size * len(vocabulary) > _MOST_WEIGHTS:
        raise InputError(
            f"{len(vocabulary):,} vectors of length {size} are past the limit of {_MOST_DIMENSIONS} dimensions and"
            f" {_MOST_WEIGHTS:,} entries in all",
            "dimensions",
        )
    tenths = [ratio(each, 10, decimal=True) for each in range(-5, 6) if each]
    inputs, outputs = (
        (
            _given(problem, field, vocabulary, size)
            if getattr(problem, field)
            else {word: tuple(random.choices(tenths, k=size)) for word in vocabulary}
        )
        for field in ("vectors", "output_vectors")
    )
    return inputs, outputs
