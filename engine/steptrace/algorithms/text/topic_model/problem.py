"""The input, the result, and the topics that the words start in."""

from itertools import chain
from random import Random
from typing import Annotated

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.text._corpus import MOST_CHARACTERS, CorpusProblem
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Label, Positive, Seed, between, default
from steptrace.inputs.labels import key_of
from steptrace.maths.number import Number
from steptrace.maths.words import plural
from steptrace.trace.step import Record

MOST_TOPICS = 20
Topics = Annotated[tuple[Label, ...], Field(max_length=MOST_CHARACTERS // 2)]


class Problem(CorpusProblem):
    topics: Annotated[int, between(1, MOST_TOPICS)] | None = Field(
        None,
        description=(
            "How many topics: 2, or as many as assignments names. Each has a share for every document and different"
            f" word, up to {limits.CELLS:,} in all."
        ),
    )
    alpha: Positive = default(
        0.5, "Added to each topic's count in a document, up to 1,000. Less favours few topics a document."
    )
    beta: Positive = default(0.1, "Added to each word's count in a topic, up to 1,000. Less favours few words a topic.")
    iterations: Annotated[int, between(0, limits.ITERATIONS)] | None = Field(
        None,
        description=(
            "Sweeps over all the words: 50, or fewer for a long text, which also has a lower limit. With 0, the start"
            " is kept."
        ),
    )
    assignments: Annotated[tuple[Topics, ...], Field(max_length=limits.ROWS)] | Topics | None = Field(
        None,
        description=(
            "Each word's first topic, in one list or a list for each document. Topics count from 1, or from 0 if 0 is"
            " used; names are taken in alphabetical order."
        ),
    )
    first_word: Annotated[int, between(1, MOST_CHARACTERS)] = Field(
        1,
        description=(
            "The word whose draw is worked in full, counted through all the documents. Each sweep starts there."
        ),
    )
    seed: Seed = Field(0, description="Settles the start and every draw.")

    @property
    def draws(self) -> bool:
        """Whether chance has any part in the result."""
        return self.assignments is None or self.iterations != 0


class Result(Record):
    topic_words: list[dict[str, Number]]
    document_topics: list[tuple[Number, ...]]
    assignments: list[tuple[int, ...]]
    """Each word's last topic, counted from 1."""
    first_draw: tuple[Number, ...]
    """The probability of each topic for `first_word`, given the start."""
    coherence: list[Number | None]


def _given(problem: Problem) -> list[str]:
    given, documents = problem.assignments or (), problem.corpus.documents
    if given and isinstance(given[0], tuple):
        if len(given) != len(documents):
            raise InputError(
                f"assignments has {plural(len(given), 'list')} for {plural(len(documents), 'document')}", "assignments"
            )
        for place, (topics, document) in enumerate(zip(given, documents, strict=True)):
            if len(topics) != len(document):
                raise InputError(
                    f"document {place + 1} has {plural(len(document), 'word')}, but its list has"
                    f" {plural(len(topics), 'topic')}",
                    "assignments",
                    place,
                )
    flat = list(chain.from_iterable(each if isinstance(each, tuple) else (each,) for each in given))
    if len(flat) != problem.corpus.size:
        raise InputError(
            f"assignments has {plural(len(flat), 'topic')} for {plural(problem.corpus.size, 'word')}", "assignments"
        )
    return [key_of(label) for label in flat]


def numbering(problem: Problem) -> dict[str, int]:
    """From each topic that `assignments` names to its place, counted from 0."""
    names = sorted(set(_given(problem)), key=lambda name: (len(name) if name[-1:].isdecimal() else 0, name))
    if all(name.isdecimal() for name in names):
        first = min(1, *map(int, names))
        return {name: int(name) - first for name in names}
    for name in names:
        if not any(char.isalpha() for char in name) and not name.isdecimal():
            raise InputError(f"a topic is a whole number or a name, but got {quoted(name)}", "assignments")
    return {name: place for place, name in enumerate(names)}


def start(problem: Problem, random: Random) -> tuple[int, list[int]]:
    """The number of topics, and each word's first topic."""
    for field in ("alpha", "beta"):
        if getattr(problem, field) > 1000:
            raise InputError(f"{field} is {getattr(problem, field)}, past the limit of 1,000", field)
    if problem.first_word > problem.corpus.size:
        raise InputError(
            f"first_word is {problem.first_word}, but there are {problem.corpus.described()}", "first_word"
        )
    if problem.assignments is None:
        size = problem.topics or 2
        return size, [random.randrange(size) for _ in range(problem.corpus.size)]
    places = numbering(problem)
    needed = max(places.values()) + 1
    if needed > (problem.topics or MOST_TOPICS):
        raise InputError(
            f"assignments needs {needed} topics, but {'topics' if problem.topics else 'the limit'} is"
            f" {problem.topics or MOST_TOPICS}",
            "assignments",
        )
    return problem.topics or max(needed, 2), [places[name] for name in _given(problem)]
